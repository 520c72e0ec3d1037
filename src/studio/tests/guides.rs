//! Drawing guides on the picture, and dragging them.

use egui::{Event, Key, Pos2, Vec2};

use super::bench::*;

impl Bench {
    fn guiding() -> Self {
        let mut bench = Self::new();
        bench.press("Guides");
        bench
    }

    /// Where a point of the canvas is in the window.
    fn on_picture(&self, x: f32, y: f32) -> Pos2 {
        Pos2::new(x, y - 300.0 + self.window.inner_rect.unwrap().height() / 2.0)
    }

    fn drag_along(&self, path: &[[f32; 2]]) -> Vec<Event> {
        let path: Vec<_> = path.iter().map(|&[x, y]| self.on_picture(x, y)).collect();
        let mut events = drag(path[0], path[path.len() - 1]);
        events.splice(2..2, path.into_iter().map(Event::PointerMoved));
        events
    }

    fn stroke(&mut self, path: &[[f32; 2]]) {
        self.slowly(self.drag_along(path));
        self.linger();
    }

    fn guides(&self) -> Vec<&'static str> {
        self.status().sketch.guides.iter().map(|guide| guide.name).collect()
    }
}

#[test]
fn a_curve_is_drawn_dragged_and_deleted_and_each_is_one_undo() {
    let mut bench = Bench::guiding();
    bench.stroke(&[[80.0, 300.0], [200.0, 301.0], [400.0, 299.0], [720.0, 300.0]]);
    let drawn = "10%,50%; 90%,50%";
    assert_eq!((bench.guides(), &*bench.setting("curve.points")), (vec!["curve"], drawn));
    bench.stroke(&[[720.0, 300.0], [700.0, 200.0], [720.0, 240.0]]);
    assert_eq!(bench.setting("curve.points"), "10%,50%; 90%,40%");
    bench.press("Undo");
    // The reach's handle stands off the middle of the curve.
    bench.stroke(&[[400.0, 180.0], [400.0, 150.0]]);
    assert_eq!(bench.setting("curve.reach"), "150");
    bench.stroke(&[[240.0, 300.0], [280.0, 360.0]]);
    assert_eq!(bench.setting("curve.points"), "15%,60%; 95%,60%");
    let twice = |bench: &mut Bench| {
        bench.slowly(
            [click(bench.on_picture(240.0, 360.0)), click(bench.on_picture(240.0, 360.0))].concat(),
        );
        bench.linger();
        bench.setting("curve.points")
    };
    assert_eq!(twice(&mut bench), "15%,60%; 30%,60%; 95%,60%");
    assert_eq!(twice(&mut bench), "15%,60%; 95%,60%");
    bench.slowly(key(Key::Delete));
    assert!(bench.guides().is_empty());
    (0..5).for_each(|_| bench.press("Undo"));
    assert_eq!((&*bench.setting("curve.points"), &*bench.setting("curve.reach")), (drawn, "120"));
    bench.press("Undo");
    assert_eq!((bench.guides(), bench.status().seed), (vec![], 1));
}

#[test]
fn a_stroke_keeps_its_shape_when_it_all_arrives_in_one_frame() {
    let arch = [[100.0, 450.0], [280.0, 230.0], [400.0, 200.0], [520.0, 230.0], [700.0, 450.0]];
    let ring = [[300.0, 200.0], [500.0, 200.0], [500.0, 400.0], [300.0, 400.0], [300.0, 202.0]];
    for (tool, setting, path) in
        [("Curve", "curve.points", arch), ("Obstacle", "obstacle.points", ring)]
    {
        let (mut slow, mut quick) = (Bench::guiding(), Bench::guiding());
        slow.press(tool);
        slow.stroke(&path);
        quick.press(tool);
        let elsewhere = vec![Event::PointerMoved(quick.on_picture(20.0, 20.0))];
        quick.quickly([elsewhere.clone(), quick.drag_along(&path), elsewhere].concat());
        assert_eq!(quick.setting(setting), slow.setting(setting));
    }
}

#[test]
fn the_other_tools_place_their_guides_and_the_list_renames_them() {
    let mut bench = Bench::guiding();
    bench.press("Vortex");
    bench.stroke(&[[200.0, 150.0], [230.0, 190.0]]);
    assert_eq!((&*bench.setting("vortex.at"), &*bench.setting("vortex.reach")), ("25%,25%", "50"));
    bench.slowly(enter(bench.row("name", 100.0), "swirl"));
    bench.press("Attractor");
    bench.slowly(click(bench.on_picture(600.0, 150.0)));
    bench.press("Obstacle");
    bench.stroke(&[[300.0, 400.0], [500.0, 400.0], [500.0, 500.0], [300.0, 500.0]]);
    assert_eq!(bench.guides(), ["swirl", "attractor", "obstacle"]);
    assert_eq!(bench.setting("attractor.at"), "75%,25%");
    assert!(bench.setting("obstacle.points").matches(';').count() >= 3);
    let from = bench.on_picture(200.0, 150.0);
    bench.slowly(drag(from, from + Vec2::new(80.0, 0.0)));
    assert_eq!(bench.setting("swirl.at"), "35%,25%");
}

#[test]
fn a_title_becomes_an_obstacle_and_stays_one_under_a_new_name() {
    let mut bench = Bench::new();
    for text in ["Layers", "Add", "text", "Guides", "Flow round…", "The layer text", "Layers"] {
        bench.press(text);
    }
    bench.slowly(enter(bench.row("name", 100.0), "title"));
    assert_eq!(bench.setting("obstacle.file"), "title");
    bench.press("Delete");
    assert_eq!((&*bench.setting("obstacle.file"), bench.status().sketch.has_layers()), ("", false));
}
