//! The sound's envelopes, a lane for each band, with a meter of the moment beside its name.

use std::sync::{Arc, Weak};

use egui::{Color32, Mesh, Rect, Ui};

use super::{Axis, lane};
use crate::live::Status;
use crate::sketch::{Piece, Sound};
use crate::sound::{BANDS, Heard};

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
    /// Whether anything has been heard, as from a microphone.
    has_heard: bool,
}

impl Cache {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, axis: &Axis) {
        let sound = status.plan.sound.as_ref();
        self.has_heard |= sound.is_none() && status.heard != Heard::default();
        if sound.is_none() && !self.has_heard {
            return;
        }
        let count = axis.across.span() as usize;
        if (self.plan.as_ptr(), self.steps, self.columns.len())
            != (Arc::as_ptr(&status.plan), axis.steps, count)
        {
            let column =
                |x: usize| sound.map_or(Heard::default(), |sound| column(sound, axis, x as f32));
            (self.plan, self.steps) = (Arc::downgrade(&status.plan), axis.steps);
            self.columns = (0..count).map(column).collect();
        }
        for (band, name) in BANDS.into_iter().enumerate() {
            let (area, mut mesh) = (lane(ui, axis, name, HEIGHT), Mesh::default());
            let share = |heard: &Heard| f32::from(heard[band]) / 255.0;
            for (x, heard) in (0..).map(|x| area.left() + x as f32).zip(&self.columns) {
                let top = area.bottom() - HEIGHT * share(heard);
                mesh.add_colored_rect(
                    Rect::from_x_y_ranges(x..=x + 1.0, top..=area.bottom()),
                    COLORS[band],
                );
            }
            let start = area.left() - 38.0;
            let meter = Rect::from_x_y_ranges(
                start..=start + 32.0 * share(&status.heard),
                area.y_range().shrink(3.0),
            );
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
