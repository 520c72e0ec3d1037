//! The song with its beats. A click on its name shows a lane for each band, with a meter of the moment.

use std::sync::{Arc, Weak};

use egui::{Color32, Mesh, Rect, Ui};

use super::axis::{Axis, lane};
use crate::live::Status;
use crate::piece::Piece;
use crate::sound::{BANDS, Heard};
use crate::timeline::Sound;

/// In points: of a band's lane, and of the whole song's.
const HEIGHT: f32 = 11.0;
const SONG: f32 = 28.0;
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
    shows_bands: bool,
}

impl Cache {
    pub fn height(&self, status: &Status) -> f32 {
        let is_shown = status.plan.sound.is_some() || self.live.length() > 0;
        let bands = if self.shows_bands { BANDS.len() as f32 * (HEIGHT + 1.0) } else { 0.0 };
        if is_shown { SONG + 1.0 + bands } else { 0.0 }
    }

    pub fn show(&mut self, ui: &mut Ui, status: &Status, axis: &Axis, beats: &[u32]) {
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
        let (area, mut mesh) = (
            lane(ui, axis, if self.shows_bands { "Song  ⏷" } else { "Song  ⏵" }, SONG),
            Mesh::default(),
        );
        for (x, heard) in (0..).map(|x| area.left() + x as f32).zip(&self.columns) {
            let reach = (SONG / 2.0 - 3.0) * f32::from(heard[0]) / 255.0;
            mesh.add_colored_rect(
                Rect::from_x_y_ranges(
                    x..=x + 1.0,
                    area.center().y - reach..=area.center().y + reach,
                ),
                Color32::from_gray(110),
            );
        }
        ui.painter().add(mesh);
        for x in places(axis, beats, 2.0) {
            ui.painter().vline(x, area.y_range(), (1.0, COLORS[4]));
        }
        let name = Rect::from_x_y_ranges(ui.max_rect().left()..=area.left(), area.y_range());
        self.shows_bands ^= ui
            .interact(name, ui.id().with("bands"), egui::Sense::CLICK)
            .on_hover_text("Show the bands that drives can follow")
            .clicked();

        for (band, name) in BANDS.into_iter().enumerate().filter(|_| self.shows_bands) {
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

/// Where the beats in view are. If they would be fewer points apart than `least`, on the whole, none is drawn.
fn places(axis: &Axis, beats: &[u32], least: f32) -> Vec<f32> {
    let all: Vec<_> = beats
        .iter()
        .map(|&beat| axis.x(beat.into()))
        .filter(|&x| axis.across.contains(x))
        .collect();
    if all.len() as f32 * least <= axis.across.span() { all } else { Vec::new() }
}

/// Faint lines at the beats, behind a lane.
pub(super) fn grid(painter: &egui::Painter, area: Rect, axis: &Axis, beats: &[u32]) {
    for x in places(axis, beats, 6.0) {
        painter.vline(x, area.y_range(), (1.0, Color32::from_gray(40)));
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
