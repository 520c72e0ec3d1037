//! The list of layers, and the handles on the picture.

use egui::{Event, Pos2, Vec2};

use super::bench::*;

impl Bench {
    fn with_title() -> Self {
        let mut bench = Self::new();
        ["Layers", "Add", "text"].into_iter().for_each(|text| bench.press(text));
        bench
    }

    fn names(&self) -> Vec<&'static str> {
        self.status().sketch.stack().iter().map(|layer| layer.name).collect()
    }
}

#[test]
fn the_list_adds_renames_hides_moves_and_selects_and_the_panel_follows() {
    let mut bench = Bench::with_title();
    assert!(bench.find("Tracking").is_some() && bench.find("Count").is_none());
    bench.slowly(enter(bench.row("name", 100.0), "title"));
    bench.press("Hide");
    assert_eq!(
        (bench.names(), &*bench.setting("title.layer.hidden")),
        (vec!["dot", "title"], "true")
    );
    let [top, bottom] = ["title", "dot"].map(|name| bench.find(name).unwrap());
    bench.slowly(drag(top, bottom));
    assert_eq!((bench.names(), bench.status().layer), (vec!["title", "dot"], 0));
    bench.press("dot");
    assert!(bench.find("Tracking").is_none() && bench.find("Count").is_some());
    ["Duplicate", "Lower", "Lower"].into_iter().for_each(|text| bench.press(text));
    assert_eq!(bench.names(), ["dot2", "title", "dot"]);
    ["Delete", "Delete", "Undo"].into_iter().for_each(|text| bench.press(text));
    assert_eq!(bench.names(), ["title", "dot"]);
}

#[test]
fn a_point_is_dragged_on_the_picture_in_one_undo_and_does_not_reseed() {
    let mut bench = Bench::with_title();
    let middle = Pos2::new(400.0, bench.window.inner_rect.unwrap().height() / 2.0);
    let mut events = drag(middle, middle + Vec2::new(2.0, 60.0));
    events.insert(2, Event::PointerMoved(middle + Vec2::new(50.0, 20.0)));
    bench.slowly(events);
    // Across, it has snapped back to the middle.
    assert_eq!((&*bench.setting("text.at"), bench.status().seed), ("50%,60%", 1));
    bench.press("Undo");
    assert_eq!(bench.setting("text.at"), "50%,50%");
    bench.press("dot");
    bench.slowly(drag(middle, middle + Vec2::new(-80.0, 0.0)));
    assert_eq!(bench.setting("dot.layer.at"), "40%,50%");
}
