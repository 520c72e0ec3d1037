//! A layer's field, as arrows over the picture.

use egui::{Color32, Painter, Pos2, Rect, Vec2};

use crate::flow::guides::Arrows;
use crate::live::Status;
use crate::math::{Point, Transform};
use crate::sketch::LayerSettings;
use crate::studio::handles::to_screen;

/// Draws the selected layer's field, or else that of the topmost layer that has one.
pub fn show(painter: &Painter, status: &Status, fields: &[Option<Arrows>], picture: Rect) {
    let stack = status.sketch.stack();
    let mut places = [status.layer].into_iter().chain((0..stack.len()).rev());
    let Some((layer, arrows)) =
        places.find_map(|place| Some((&stack[place], fields.get(place)?.as_ref()?)))
    else {
        return;
    };
    let settings = LayerSettings::of(&status.driven[layer.settings.clone()], status.canvas);
    let placing = settings.placement(status.canvas).then(to_screen(status.canvas, picture));
    let painter = painter.with_clip_rect(picture);
    for (place, vector) in arrows.iter().filter(|arrow| arrow.1 != Point::ZERO) {
        // A slow flow still has to show its direction, and a fast one must not reach its neighbour.
        let half = vector.normalize() * arrows.spacing() * (0.14 + 0.2 * vector.length()).min(0.48);
        let [tail, tip] = [place - half, place + half].map(|end| on_screen(placing, end));
        outlined(&painter, &[vec![tail, tip], head(tip, (tip - tail) * 0.35)], 1.0, Color32::WHITE);
    }
}

pub(super) fn on_screen(transform: Transform, point: Point) -> Pos2 {
    <[f32; 2]>::from(transform.apply(point)).into()
}

/// The two barbs of an arrow that points along `way`, and are about as long as that.
pub(super) fn head(tip: Pos2, way: Vec2) -> Vec<Pos2> {
    vec![tip - way + way.rot90() * 0.55, tip, tip - way - way.rot90() * 0.55]
}

/// Lines with a dark edge, which shows on any picture. It is opaque, since nannou blends in linear light.
pub(super) fn outlined(painter: &Painter, lines: &[Vec<Pos2>], width: f32, color: Color32) {
    for stroke in [(width + 2.0, Color32::BLACK), (width, color)] {
        lines.iter().for_each(|line| _ = painter.line(line.clone(), stroke));
    }
}
