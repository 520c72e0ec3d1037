//! The export panel.

use super::bench::*;
use crate::piece::ExportKind;

#[test]
fn a_named_size_reshapes_the_canvas_and_each_kind_keeps_its_own() {
    let mut bench = Bench::new();
    ["Export", "Video", "Large", "Story, 9:16"].into_iter().for_each(|text| bench.press(text));
    assert_eq!(bench.status().canvas, [520, 924]);
    assert!(bench.find("The first 10 seconds, at 1080 × 1920 pixels.").is_some());
    bench.press("GIF");
    assert!(
        bench.find("Small").is_some()
            && bench.status().plan.exports.get(ExportKind::Gif, "size").is_none()
    );
}

#[test]
fn a_count_makes_a_series_and_a_wrong_setting_is_named_in_its_place() {
    let mut bench = Bench::new();
    bench.press("Export");
    bench.slowly(enter(bench.row("Series", 150.0), "7"));
    assert!(bench.find("7 seeds").is_some() && bench.find("List the traits").is_some());
    bench.press("Print");
    bench.slowly(enter(bench.row("Resolution", 150.0), "lots"));
    assert!(bench.find("Resolution: \"lots\" is not a number; use 1 to 10000").is_some());
}

#[test]
fn ones_own_pens_become_the_palette() {
    let mut bench = Bench::new();
    let clicks = [
        "Export",
        "Plot",
        "4 pens",
        "2 pens",
        "2 pens",
        "My own colours",
        "Use them as the palette",
    ];
    clicks.into_iter().for_each(|text| bench.press(text));
    assert_eq!(bench.setting("palette").replace(' ', ""), "#111111,#cc3333");
}

#[test]
fn inks_give_a_preview_and_become_the_palette() {
    let mut bench = Bench::new();
    let clicks = ["Export", "Print", "Full colour", "Blue and pink", "Use them as the palette"];
    clicks.into_iter().for_each(|text| bench.press(text));
    assert_eq!(bench.setting("palette").replace(' ', ""), "#0078bf,#ff48b0");
    assert!(bench.status().export_view.is_some() && bench.find("Bit depth").is_none());
    bench.press("Show the trim");
    assert!(bench.status().export_view.is_none());
}

#[test]
fn a_tile_is_an_edit_that_can_be_undone() {
    let mut bench = Bench::new();
    bench.press("Export");
    bench.slowly(click(bench.row("Tile", 4.0)));
    assert!(bench.status().plan.tile);
    bench.press("Undo");
    assert!(!bench.status().plan.tile);
}
