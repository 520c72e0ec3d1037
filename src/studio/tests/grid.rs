use egui::{Key, Vec2};

use super::bench::*;

#[test]
fn a_die_varies_a_value_and_a_double_click_takes_one_seed() {
    let mut bench = Bench::new();
    bench.slowly(key(Key::G));
    assert!(bench.find("from").is_none());
    bench.slowly(click(bench.row("size", -12.0)));
    let size: f32 = bench.setting("size").parse().unwrap();
    assert!(bench.find("from").is_some() && size != 10.0 && (0.0..=25.0).contains(&size));

    let cell = bench.find("7").unwrap() + Vec2::new(40.0, -40.0);
    bench.slowly(click(cell));
    bench.slowly(click(cell));
    assert!(bench.status().seed == 7 && bench.status().grid.is_none());
    assert_ne!(bench.setting("size"), size.to_string());

    bench.slowly(click(bench.row("size", -12.0)));
    assert!(bench.status().plan.traits.is_empty());
    bench.slowly(key(Key::G));
    bench.slowly(key(Key::Escape));
    assert!(bench.status().grid.is_none() && !bench.asked.contains(&egui::ViewportCommand::Close));
}
