//! Groups of parameters in the panel.

use super::bench::*;

#[test]
fn a_group_folds_and_then_names_what_has_changed_in_it() {
    let mut bench = Bench::new();
    let toggle = |bench: &mut Bench, group| bench.slowly(click(bench.find(group).unwrap()));
    assert!(bench.find("dashes").is_some() && bench.find("bloom").is_none());
    toggle(&mut bench, "rim");
    toggle(&mut bench, "finish");
    assert!(bench.find("dashes").is_none());
    bench.slowly([click(bench.row("bloom", 60.0)), click(bench.row("vignette", 30.0))].concat());
    assert!(bench.setting("finish.bloom") != "0" && bench.find("bloom, vignette").is_none());
    toggle(&mut bench, "finish");
    assert!(bench.find("grain").is_none() && bench.find("bloom, vignette").is_some());
    bench.slowly(click(bench.find("Reset").unwrap()));
    assert!(bench.find("bloom, vignette").is_none());
}
