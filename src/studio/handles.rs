//! Handles on the picture, for dragging the points of the selected layer.

use egui::{Color32, CursorIcon, PointerButton, Pos2, Rect, Sense, Ui, Vec2};

use super::controls::MOVING;
use super::row::Row;
use super::words;
use crate::live::{Command, Status};
use crate::math::{Point, Transform};
use crate::sketch::{Kind, LayerSettings, Position, Value};

/// In points: a handle's radius, and how near to a middle line of the canvas it snaps to that.
const RADIUS: f32 = 6.0;
const SNAP: f32 = 4.0;

/// How things stood when a drag began.
#[derive(Clone, Copy)]
struct Start {
    setting: Position,
    /// Where the handle was on the screen.
    handle: Pos2,
    pointer: Pos2,
}

/// Shows the handles while the pointer is over the picture, and returns what a drag asks for. A layer whose
/// sketch has no points has a handle for its own middle.
pub(super) fn show(
    ui: &Ui,
    status: &Status,
    picture: Rect,
    gesture: u64,
    has_timeline: bool,
) -> Vec<Command> {
    let (layer, canvas) = (&status.sketch.stack()[status.layer], status.canvas);
    let is_point = |&index: &usize| status.sketch.specs[index].kind == Kind::Point;
    let mut points: Vec<_> = layer.params.clone().filter(is_point).collect();
    let mut placement =
        LayerSettings::of(&status.driven[layer.settings.clone()], canvas).placement(canvas);
    if points.is_empty() {
        (points, placement) = (layer.setting("at").into_iter().collect(), Transform::IDENTITY);
    }
    let to_screen = placement.then(to_screen(canvas, picture));
    let handle = |index: usize| {
        let text = drag(ui, status, index, picture, to_screen)?;
        Some(Row::new(status, index, gesture, has_timeline).ask(&text))
    };
    points.into_iter().filter_map(handle).flatten().collect()
}

/// From the canvas to the picture's place in the window.
pub(super) fn to_screen(canvas: [u32; 2], picture: Rect) -> Transform {
    let zoom = [picture.width() / canvas[0] as f32, picture.height() / canvas[1] as f32];
    Transform::stretch(zoom).then(Transform::translate(<[f32; 2]>::from(picture.min)))
}

/// Shows one handle, and returns the text of any value that it has been dragged to.
fn drag(
    ui: &Ui,
    status: &Status,
    index: usize,
    picture: Rect,
    to_screen: Transform,
) -> Option<String> {
    let drive = status.plan.drives.get(&index);
    let shown = if drive.is_some() { &status.driven } else { &status.settings };
    let (&Value::Point(setting), Value::Point(shown)) = (&status.settings[index], &shown[index])
    else {
        return None;
    };
    // A drive that does not name its point leaves nothing to drag.
    drive.is_none_or(|drive| drive.parameters().any(|read| read == index)).then_some(())?;
    let at = Pos2::from(<[f32; 2]>::from(to_screen.apply(shown.on(status.canvas))));
    // A point that has left the canvas can still be brought back.
    let (middle, spec) = (picture.clamp(at), &status.sketch.specs[index]);
    let id = ui.id().with(("handle", spec.name));
    let response = ui.interact(
        Rect::from_center_size(middle, Vec2::splat(4.0 * RADIUS)),
        id,
        Sense::CLICK | Sense::DRAG,
    );
    let response = response.on_hover_cursor(CursorIcon::Grab).on_hover_text(words::label(spec));
    if response.dragged() || ui.rect_contains_pointer(picture) {
        let color = if response.hovered() || response.dragged() { MOVING } else { Color32::WHITE };
        ui.painter().circle_stroke(middle, RADIUS - 1.0, (4.0, Color32::from_black_alpha(200)));
        ui.painter().circle_stroke(middle, RADIUS, (2.0, color));
    }
    let pointer = response.interact_pointer_pos()?;
    if response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_pressed()) {
        ui.data_mut(|data| {
            data.insert_temp(id, Start { setting, handle: at, pointer: pointer + (at - middle) })
        });
    }
    let is_held = response.dragged_by(PointerButton::Primary)
        || response.drag_stopped_by(PointerButton::Primary);
    let start: Start = ui.data(|data| data.get_temp(id)).filter(|_| is_held)?;
    let mut goal = start.handle + (pointer - start.pointer);
    for axis in 0..2 {
        if (goal[axis] - picture.center()[axis]).abs() < SNAP {
            goal[axis] = picture.center()[axis];
        }
    }
    let by = to_screen.inverse().vector(Point::from(<[f32; 2]>::from(goal - start.handle)));
    Some(start.setting.moved(by, status.canvas).to_string())
}
