//! Typing a formula, and a drive.

use egui::{Key, Rect, Shape};

use super::bench::*;
use crate::studio::controls::WRONG;

/// The text that is marked as a mistake.
fn marked(bench: &Bench) -> Option<String> {
    bench.output.shapes.iter().find_map(|clipped| {
        let Shape::Text(shape) = &clipped.shape else { return None };
        let mut sections = shape.galley.job.sections.iter();
        let wrong =
            sections.find(|part| part.format.background == WRONG && !part.byte_range.is_empty())?;
        Some(shape.galley.text()[wrong.byte_range.clone()].into())
    })
}

#[test]
fn a_formula_runs_as_it_is_typed_and_the_last_good_one_while_it_is_wrong() {
    let mut bench = Bench::new();
    bench.slowly([click(bench.row("wind", 30.0)), text("π"), text(" * size")].concat());
    assert!(bench.setting("wind") == "π * size" && marked(&bench).is_none());
    bench.slowly([text(" + nosie(x)"), key(Key::Enter)].concat());
    assert!(bench.setting("wind") == "π * size" && marked(&bench).as_deref() == Some("nosie"));
    assert!(bench.find("unknown function \"nosie\"; did you mean \"noise\"?").is_some());
    bench.slowly(click(bench.find("Undo").unwrap()));
    assert!(bench.setting("wind").is_empty() && marked(&bench).is_none());
    bench.slowly([click(bench.row("wind", 30.0)), text("1"), text(" +")].concat());
    assert_eq!(marked(&bench).as_deref(), Some("+"));
    bench.slowly(key(Key::Escape));
    assert!(bench.setting("wind") == "1" && marked(&bench).is_none() && bench.asked.is_empty());
}

#[test]
fn a_number_s_box_takes_a_drive_and_then_its_slider_moves() {
    let mut bench = Bench::new();
    let handle = |bench: &Bench| {
        let row = bench.row("size", 0.0);
        let is_handle = |area: &Rect| {
            let is_on_slider = area.left() >= row.x - 3.0 && area.right() < row.x + 120.0;
            area.y_range().contains(row.y) && is_on_slider && area.width() < 15.0
        };
        let shapes = bench.output.shapes.iter();
        shapes.map(|clipped| clipped.shape.visual_bounding_rect()).rfind(is_handle).unwrap().left()
    };
    bench.slowly(enter(bench.row("size", 150.0), "=600*t"));
    let before = handle(&bench);
    bench.slowly(vec![key(Key::Period); 5].concat());
    assert!(bench.find("50").is_some() && handle(&bench) > before + 40.0);
    let erase = [key(Key::End), vec![key(Key::Backspace); 5].concat()].concat();
    bench.slowly([click(bench.find("600*t").unwrap()), erase, key(Key::Enter)].concat());
    assert!(bench.status().plan.drives.is_empty() && bench.find("10").is_some());
}
