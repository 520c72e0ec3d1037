//! Groups of parameters in the panel.

use super::bench::*;

#[test]
fn a_group_folds_and_then_names_what_has_changed_in_it() {
    let mut bench = Bench::new();
    let toggle = |bench: &mut Bench, group| bench.slowly(click(bench.find(group).unwrap()));
    assert!(bench.find("Dashes").is_some() && bench.find("Bloom").is_none());
    toggle(&mut bench, "Rim");
    toggle(&mut bench, "Finish");
    assert!(bench.find("Dashes").is_none());
    bench.slowly([click(bench.row("bloom", 60.0)), click(bench.row("vignette", 30.0))].concat());
    assert!(bench.setting("finish.bloom") != "0" && bench.find("Bloom, Vignette").is_none());
    toggle(&mut bench, "Finish");
    assert!(bench.find("Grain").is_none() && bench.find("Bloom, Vignette").is_some());
    ["Edit", "Reset the parameters"].into_iter().for_each(|text| bench.press(text));
    assert!(bench.find("Bloom, Vignette").is_none());
}

#[test]
fn colours_come_first_and_what_has_no_effect_says_why() {
    let mut bench = Bench::new();
    assert!(bench.row("palette", 0.0).y < bench.row("size", 0.0).y);
    let why = |bench: &Bench| {
        crate::studio::idle::why(bench.status(), bench.status().sketch.index_of("dashes").unwrap())
    };
    assert_eq!(why(&bench).unwrap(), "It has no effect while Filled is Off.");
    bench.slowly(click(bench.row("filled", 5.0)));
    assert_eq!(why(&bench), None);
}
