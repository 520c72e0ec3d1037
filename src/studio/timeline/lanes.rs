//! A lane for each parameter that has keyframes, and one for the changes that were made live.

use egui::{Color32, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2};

use super::axis::{Axis, lane};
use super::pass::{KeyName, Pass};
use crate::live::{Command, Status};
use crate::piece::{Edit, Key, KeyEdit};
use crate::studio::controls::{MOVING, ink};

const HEIGHT: f32 = 16.0;

/// The sign of a keyframe.
pub(crate) fn diamond(ui: &Ui, middle: Pos2, is_filled: bool, color: Color32) {
    let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| middle + 4.5 * way);
    let fill = if is_filled { color } else { Color32::from_gray(16) };
    ui.painter().add(Shape::convex_polygon(corners.to_vec(), fill, Stroke::new(1.0, color)));
}

/// It has room for the live changes in any case, so that the first does not resize the picture.
pub(super) fn height(status: &Status) -> f32 {
    let keyed = (0..status.settings.len()).filter(|&index| !status.plan.keys(index).is_empty());
    (keyed.count().max(1) + 1) as f32 * (HEIGHT + 1.0)
}

pub(super) fn show(ui: &mut Ui, pass: &mut Pass, axis: &Axis) {
    let status = pass.status;
    for (index, spec) in status.sketch.specs.iter().enumerate() {
        let keys = status.plan.keys(index);
        if !keys.is_empty() {
            let area = lane(ui, axis, spec.name, HEIGHT);
            show_keys(ui, pass, axis, area.center().y, index, &keys);
        }
    }
    if let Some(steps) = status.performed {
        let (area, [left, right]) =
            (lane(ui, axis, "live changes", HEIGHT), steps.map(|step| axis.x(step.into())));
        let bar = Rect::from_x_y_ranges(left - 1.0..=right + 1.0, area.y_range().shrink(5.0));
        ui.painter().rect_filled(bar.intersect(area), 1.0, Color32::from_gray(120));
    }
    if status.plan.keyframes.is_empty() {
        ui.add_space(4.0);
        ui.label("To animate a parameter, click the diamond by its name. Then go to another moment, and change it.");
    }
}

fn show_keys(ui: &Ui, pass: &mut Pass, axis: &Axis, y: f32, index: usize, keys: &[Key]) {
    let start = pass.start();
    let x = |at: u32| axis.x((start + at).into());
    let [left, right] = [0, keys[keys.len() - 1].step()].map(|at| axis.across.clamp(x(at)));
    ui.painter().hline(left..=right, y, Stroke::new(1.0, Color32::from_gray(90)));
    for key in keys.iter().filter(|key| axis.across.expand(1.0).contains(x(key.step()))) {
        let mut name = KeyName { index, at: key.step() };
        let grip = Rect::from_center_size(Pos2::new(x(name.at), y), [12.0, HEIGHT].into());
        let response =
            ui.interact(grip, ui.id().with((index, name.at)), Sense::CLICK | Sense::DRAG);
        let response = response.on_hover_text(format!("{}, {}", key.value, key.ease.name()));
        let is_held = response.dragged() || response.drag_stopped();
        let held = response.interact_pointer_pos().filter(|_| is_held);
        let at = held.map_or(name.at, |place| axis.step(place.x).saturating_sub(start));
        if response.drag_stopped() && at != name.at {
            pass.edit(Edit::Key { index, at: name.at, edit: KeyEdit::Move(at) });
            name.at = at;
        }
        if response.clicked() {
            pass.commands.push(Command::Seek(start + at));
        }
        if response.clicked() || response.drag_stopped() {
            pass.selected = Some(name);
        }
        let color = if pass.selected == Some(name) || held.is_some() { MOVING } else { ink(true) };
        diamond(ui, Pos2::new(x(at), y), true, color);
    }
}
