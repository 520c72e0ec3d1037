//! Which steps are in view, and where each lies.

use egui::{Rangef, Rect, Ui};

use super::pass::Pass;
use crate::flow::STEPS_PER_SECOND;
use crate::limits;
use crate::studio::controls::ink;

/// The fewest steps in view.
const CLOSEST: f64 = 20.0;

pub(super) struct Axis {
    /// In points.
    pub across: Rangef,
    /// The steps at its two ends.
    pub steps: [f64; 2],
}

impl Axis {
    /// It shows all of the piece, until the user zooms or pans and so sets `view`.
    pub fn new(ui: &Ui, track: Rect, pass: &Pass, view: &mut Option<[f64; 2]>) -> Self {
        let (whole, moment) = (whole(pass), f64::from(pass.status.position));
        let mut axis = Self { across: track.x_range(), steps: view.unwrap_or([0.0, whole]) };
        let [first, end] = axis.steps;
        let (mut from, mut span) = (first, end - first);
        if let Some(pointer) = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(track)) {
            let (zoom, pan) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
            let widest = pass.status.plan.loop_steps.unwrap_or(limits::STEPS).into();
            if zoom != 1.0 || pan != 0.0 {
                span = (span / f64::from(zoom)).max(CLOSEST).min(widest);
                let share = |x: f32| f64::from(x / axis.across.span());
                from = axis.exact_step(pointer.x) - span * share(pointer.x - track.left() + pan);
                from = from.clamp(0.0, widest - span);
                *view = Some([from, from + span]);
            }
        }
        if view.is_some() && pass.status.playing && !(from..from + span).contains(&moment) {
            (from, *view) = (moment, Some([moment, moment + span]));
        }
        axis.steps = [from, from + span];
        axis
    }

    pub fn x(&self, step: f64) -> f32 {
        self.across.min + ((step - self.steps[0]) * self.points_a_step()) as f32
    }

    pub fn points_a_step(&self) -> f64 {
        f64::from(self.across.span().max(1.0)) / (self.steps[1] - self.steps[0])
    }

    pub fn exact_step(&self, x: f32) -> f64 {
        self.steps[0] + f64::from(self.across.clamp(x) - self.across.min) / self.points_a_step()
    }

    pub fn step(&self, x: f32) -> u32 {
        self.exact_step(x).round() as u32
    }

    /// The last step that is wholly in view.
    pub fn last(&self) -> u32 {
        (self.steps[1].ceil() as u32).saturating_sub(1)
    }
}

/// The steps that hold all there is to see. It grows by doubling, so that it is mostly still.
fn whole(pass: &Pass) -> f64 {
    let (status, plan) = (pass.status, &pass.status.plan);
    if let Some(length) = plan.loop_steps {
        return length.into();
    }
    let last_key = plan.keyframes.last().map(|last| last.seconds * f64::from(STEPS_PER_SECOND));
    let keys = last_key.map_or(0, |step| status.position - status.key_step + step as u32);
    let ends =
        [pass.range()[1], keys, status.position + 1, status.performed.map_or(0, |steps| steps[1])];
    let mut length = plan.sound.as_ref().map_or(600, |sound| sound.length().max(60));
    while ends.iter().any(|&end| end > length) {
        length *= 2;
    }
    length.into()
}

/// The width of the lanes' names.
pub(super) const GUTTER: f32 = 104.0;

/// Takes the next line for a lane, writes its name, and returns the part that lies along the axis.
pub(super) fn lane(ui: &mut Ui, axis: &Axis, name: &str, height: f32) -> Rect {
    let line = ui.allocate_space([ui.available_width(), height].into()).1;
    let (font, color) = (egui::FontId::proportional(11.0), ink(false));
    let mut job = egui::text::LayoutJob::simple_singleline(name.into(), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(GUTTER - 6.0);
    let text = ui.painter().layout_job(job);
    ui.painter().galley(line.left_center() - egui::Vec2::DOWN * text.size().y / 2.0, text, color);
    let area = Rect::from_x_y_ranges(axis.across, line.y_range());
    ui.painter().rect_filled(area, 0.0, egui::Color32::from_gray(16));
    area
}
