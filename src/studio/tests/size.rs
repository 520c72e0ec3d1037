//! The size that the window opens at.

use egui::{Vec2, ViewportCommand};

use super::bench::*;

/// The size and the least size that a window ends up with on a screen, in points.
fn opened(canvas: [u32; 2], screen: Vec2) -> (Vec2, Vec2) {
    let mut bench = Bench::unopened(canvas, || false);
    // On Wayland, a window has no screen until it is shown.
    bench.window.monitor_size = None;
    bench.slowly([]);
    bench.window.monitor_size = Some(screen);
    bench.slowly([]);
    let first = (bench.window.inner_rect.unwrap().size(), Vec2::new(480.0, 320.0));
    bench.asked.iter().fold(first, |(size, least), command| match *command {
        ViewportCommand::InnerSize(size) => (size.max(least), least),
        ViewportCommand::MinInnerSize(least) => (size, least),
        _ => (size, least),
    })
}

#[test]
fn the_window_fits_its_screen_with_room_for_the_bars() {
    for canvas in [[800, 600], [1200, 720], [640, 840], [4000, 100]] {
        for density in [1.0, 1.5, 2.0, 3.0] {
            let screen = Vec2::new(1280.0, 720.0) / density;
            let (size, least) = opened(canvas, screen);
            let spare = screen - size.max(least);
            assert!(spare.x > 0.0 && spare.y >= 70.0, "{canvas:?} at {density}: {size}");
            assert!((size / screen).max_elem() > 0.8, "{canvas:?} at {density}: {size}");
        }
    }
}

#[test]
fn a_window_that_fits_keeps_a_point_for_each_canvas_unit() {
    assert_eq!(opened([800, 600], [1280.0, 720.0].into()).0, [1130.0, 600.0].into());
    assert_eq!(opened([1200, 720], [1920.0, 1080.0].into()).0, [1530.0, 720.0].into());
}
