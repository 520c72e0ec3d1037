//! The sound's envelopes, a lane for each band, with a meter of the moment beside its name.

use std::sync::{Arc, Weak};

use egui::{Color32, Mesh, Rect, Ui};

use super::axis::{Axis, lane};
use crate::live::Status;
use crate::piece::Piece;
use crate::sound::{BANDS, Heard};
use crate::timeline::Sound;

const HEIGHT: f32 = 11.0;
const COLORS: [Color32; BANDS.len()] = [
    Color32::from_gray(170),
    Color32::from_rgb(240, 120, 90),
    Color32::from_rgb(120, 200, 140),
    Color32::from_rgb(110, 180, 250),
    Color32::from_rgb(230, 150, 230),
];

/// A height for each band at each point along the axis, and what they were worked out for.
#[derive(Default)]
pub(super) struct Cache {
    plan: Weak<Piece>,
    steps: [f64; 2],
    columns: Vec<Heard>,
    /// What a microphone has heard while the timeline was open.
    live: Sound,
}

impl Cache {
    pub fn height(&self, status: &Status) -> f32 {
        let is_shown = status.plan.sound.is_some() || self.live.length() > 0;
        if is_shown { BANDS.len() as f32 * (HEIGHT + 1.0) } else { 0.0 }
    }

    pub fn show(&mut self, ui: &mut Ui, status: &Status, axis: &Axis) {
        if status.plan.sound.is_some() || status.performed.is_none() {
            self.live = Sound::default();
        } else if status.heard != Heard::default() || self.live.length() > 0 {
            let steps = Arc::make_mut(&mut self.live.steps);
            // Steps pass between frames, and those few are taken to be alike.
            let silent_until = status.position.saturating_sub(3) as usize;
            steps.resize(steps.len().max(silent_until), Heard::default());
            steps.resize(steps.len().max(status.position as usize + 1), status.heard);
        }
        let sound = status.plan.sound.as_ref().unwrap_or(&self.live);
        if sound.steps.is_empty() {
            return;
        }
        let count = axis.across.span() as usize;
        let is_fresh = (self.plan.as_ptr(), self.steps, self.columns.len())
            == (Arc::as_ptr(&status.plan), axis.steps, count);
        (self.plan, self.steps) = (Arc::downgrade(&status.plan), axis.steps);
        self.columns.resize(count, Heard::default());
        let now = (axis.x(status.position.into()) - axis.across.min) as usize;
        let recent = now.saturating_sub(8 + (8.0 * axis.points_a_step()) as usize);
        let stale = if is_fresh { recent..count.min(now + 1) } else { 0..count };
        stale.for_each(|x| self.columns[x] = column(sound, axis, x as f32));
        for (band, name) in BANDS.into_iter().enumerate() {
            let (area, mut mesh) = (lane(ui, axis, name, HEIGHT), Mesh::default());
            let share = |heard: &Heard| f32::from(heard[band]) / 255.0;
            for (x, heard) in (0..).map(|x| area.left() + x as f32).zip(&self.columns) {
                let top = area.bottom() - HEIGHT * share(heard);
                let bar = Rect::from_x_y_ranges(x..=x + 1.0, top..=area.bottom());
                mesh.add_colored_rect(bar, COLORS[band]);
            }
            let start = area.left() - 38.0;
            let end = start + 32.0 * share(&status.heard);
            let meter = Rect::from_x_y_ranges(start..=end, area.y_range().shrink(3.0));
            mesh.add_colored_rect(meter, COLORS[band]);
            ui.painter().add(mesh);
        }
    }
}

/// The mean over one point's steps. The peak would be the top all along a whole song.
fn column(sound: &Sound, axis: &Axis, x: f32) -> Heard {
    let [first, end] = [x, x + 1.0].map(|x| axis.exact_step(axis.across.min + x) as u32);
    let steps = first..end.max(first + 1);
    let sum =
        |band: usize| steps.clone().map(|step| usize::from(sound.at(step)[band])).sum::<usize>();
    std::array::from_fn(|band| (sum(band) / steps.len()) as u8)
}
