//! The timeline under the picture: the moment, the range, the sound and the keyframes.

mod axis;
mod envelopes;
mod lanes;
mod pass;
mod ruler;
mod tools;

use egui::{Rect, ScrollArea, Sense, Stroke, Ui, scroll_area::ScrollSource};

use crate::live::{Command, Status};
use axis::{Axis, GUTTER};
pub(super) use lanes::diamond;
use pass::{KeyName, Pass};

/// The least height in points, and what the buttons and the ruler take of it.
const HEIGHT: f32 = 176.0;
const HEAD: f32 = 80.0;

#[derive(Default)]
pub(super) struct Timeline {
    pub is_open: bool,
    /// The steps that are in view, once the user has zoomed in or out.
    view: Option<[f64; 2]>,
    selected: Option<KeyName>,
    /// The step that a drag is at.
    scrubbed: Option<u32>,
    /// The last step that the drag has asked for.
    asked: Option<u32>,
    envelopes: envelopes::Cache,
}

impl Timeline {
    /// Returns what the user asks for. `is_ready` says that the engine has heard all that was sent.
    pub fn show(&mut self, ui: &mut Ui, status: &Status, is_ready: bool) -> Vec<Command> {
        let mut pass = Pass { status, selected: self.selected, commands: Vec::new() };
        let needed = HEAD + self.envelopes.height(status) + lanes::height(status);
        let height = needed.min(0.45 * ui.available_height()).max(HEIGHT).round();
        egui::Panel::bottom("timeline").exact_size(height).resizable(false).show_inside(ui, |ui| {
            ui.spacing_mut().item_spacing = [6.0, 3.0].into();
            ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
            ui.add_space(4.0);
            let right = ui.max_rect().right();
            tools::transport(ui, &mut pass);
            tools::selection(ui, &mut pass);
            let area = ui.available_rect_before_wrap().with_max_x(right);
            // A tiling window manager may leave it no room at all.
            let left = area.left() + GUTTER;
            let track = area.with_min_x(left).with_max_x((area.right() - 6.0).max(left + 1.0));
            let axis = Axis::new(ui, track, &pass, &mut self.view);
            // The ruler's handles and the keys come later, so they have first call on the pointer.
            self.scrub(ui, &mut pass, &axis, track, is_ready);
            ruler::show(ui, &mut pass, &axis);
            let sources = ScrollSource::MOUSE_WHEEL | ScrollSource::SCROLL_BAR;
            ScrollArea::vertical().auto_shrink(false).scroll_source(sources).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                self.envelopes.show(ui, status, &axis);
                lanes::show(ui, &mut pass, &axis);
            });
            let x = axis.x(self.scrubbed.unwrap_or(status.position).into());
            let painter = ui.painter().with_clip_rect(track.expand(1.0));
            painter.vline(x, track.y_range(), Stroke::new(1.5, egui::Color32::WHITE));
        });
        self.selected = pass.selected;
        pass.commands
    }

    /// Each step that is asked for starts a replay afresh. So during a drag the next waits until the
    /// last is shown, or there would be no picture until the pointer rested.
    fn scrub(&mut self, ui: &Ui, pass: &mut Pass, axis: &Axis, track: Rect, is_ready: bool) {
        let response = ui.interact(track, ui.id().with("scrub"), Sense::CLICK | Sense::DRAG);
        let Some(step) = response.interact_pointer_pos().map(|place| axis.step(place.x)) else {
            return (self.scrubbed, self.asked) = (None, None);
        };
        let (step, is_held) = (step.min(axis.last()), response.is_pointer_button_down_on());
        let is_due = !is_held || is_ready && pass.status.replay.is_none();
        if is_due && self.asked.replace(step) != Some(step) {
            pass.commands.push(Command::Seek(step));
        }
        self.scrubbed = Some(step);
    }
}
