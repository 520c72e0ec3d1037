//! The marks of time, and the range with its two handles.

use egui::{Align2, Color32, CursorIcon, FontId, Pos2, Rect, Sense, Stroke, Ui};

use super::axis::{Axis, lane};
use super::clock::clock;
use super::pass::Pass;
use super::snap;

use crate::piece::Edit;
use crate::studio::controls::MOVING;

const HEIGHT: f32 = 22.0;
/// The steps that may lie between two marks, and the fewest points.
const PITCHES: [u32; 15] =
    [3, 6, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 18_000, 36_000, 108_000, 648_000];
const APART: f64 = 52.0;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass, axis: &Axis) {
    let area = lane(ui, axis, &clock(pass.status.position, true), HEIGHT);
    let (painter, mut range) = (ui.painter().with_clip_rect(area.expand(4.0)), pass.range());
    for end in 0..2 {
        let middle = Pos2::new(axis.x(range[end].into()), area.bottom() - 5.0);
        let grip = Rect::from_center_size(middle, [12.0, 12.0].into()).intersect(area.expand(5.0));
        let handle = ui.interact(grip, ui.id().with(end), Sense::DRAG);
        let handle = handle
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text("An end of the range");
        if let Some(step) = handle
            .interact_pointer_pos()
            .map(|place| snap::step_at(pass, axis, place.x, &[pass.status.position]))
        {
            range[end] = if end == 0 { step.min(range[1] - 1) } else { step.max(range[0] + 1) };
        }
        if handle.drag_stopped() && range != pass.range() {
            pass.edit(Edit::Range(Some(range)));
        }
    }
    let [left, right] = range.map(|end| axis.x(end.into()));
    let color = if pass.status.plan.steps.is_some() { MOVING } else { Color32::from_gray(90) };
    painter.hline(left..=right, area.bottom() - 2.0, Stroke::new(3.0, color));
    for x in [left, right] {
        painter.vline(x, area.bottom() - 9.0..=area.bottom(), Stroke::new(4.0, color));
    }
    let is_clear = |&pitch: &u32| f64::from(pitch) * axis.points_a_step() >= APART;
    let pitch = PITCHES.into_iter().find(is_clear).unwrap_or(PITCHES[PITCHES.len() - 1]);
    let first = (axis.steps[0] as u32).next_multiple_of(pitch);
    for step in (first..=axis.last()).step_by(pitch as usize) {
        let (x, color) = (axis.x(step.into()), Color32::from_gray(150));
        painter.vline(x, area.top()..=area.top() + 12.0, Stroke::new(1.0, Color32::from_gray(70)));
        let (corner, font) = (Pos2::new(x + 3.0, area.top()), FontId::proportional(10.0));
        painter.text(corner, Align2::LEFT_TOP, clock(step, false), font, color);
    }
}
