//! The foot of the panel, for performing: the stage's buttons, the looks, the glide and the cycle.

use std::time::Duration;

use egui::{Align2, Color32, FontId, Rect, Sense, StrokeKind, Ui, Vec2};

use super::action::Action;
use super::controls::{self, MOVING, TYPED, share};
use super::keys::spell;

use super::thumbnail::Thumbnail;
use crate::flow::STEPS_PER_SECOND;
use crate::live::{Command, Move, Status, Timing, parse_cycle};
use crate::piece::LOOKS;
use crate::units::parse_glide;

/// The cells of a row, and their height in points. The last of all is the button that stores.
const COLUMNS: usize = 5;
const CELL: f32 = 36.0;

#[derive(Default)]
pub(super) struct Desk {
    /// Whether it shows more than its buttons.
    pub is_open: bool,
    /// Whether the next click on a look stores it.
    is_storing: bool,
    thumbnails: [Thumbnail; LOOKS.len()],
}

impl Desk {
    /// Takes its room from the bottom of the panel, and returns what the user asks for.
    pub fn show(&mut self, ui: &mut Ui, status: &Status, projects: bool) -> Vec<Action> {
        let mut actions = Vec::new();
        let frame = egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 5));
        let height = 30.0 + if self.is_open { 2.0 * (CELL + controls::HEIGHT) + 12.0 } else { 0.0 };
        let panel = egui::Panel::bottom("desk").frame(frame).exact_size(height).resizable(false);
        panel.show_inside(ui, |ui| {
            if self.is_open {
                let mut made = None;
                for first in (0..LOOKS.len()).step_by(COLUMNS) {
                    ui.horizontal(|ui| made = self.row(ui, status, first).or(made));
                }
                actions.extend(made.map(Command::Make).map(Action::Engine));
                actions.extend(timing(ui, status.staging.timing).map(Action::Engine));
            }
            ui.horizontal(|ui| self.buttons(ui, status, projects, &mut actions));
        });
        actions
    }

    fn buttons(&mut self, ui: &mut Ui, status: &Status, projects: bool, actions: &mut Vec<Action>) {
        let width = share(ui, 4);
        ui.spacing_mut().button_padding.x = 2.0;
        let mut button = |text, tip, is_on| controls::toggle(ui, width, text, tip, is_on);
        let stage = button("Stage", "The picture alone. Shift+Esc comes back", false);
        actions.extend(stage.then_some(Action::Stage));
        let projector = button("Projector", "The stage in a second window", projects);
        actions.extend(projector.then_some(Action::Projector));
        let blackout = Action::Engine(Command::Make(Move::Blackout(None)));
        actions.extend(button("Blackout", "B", status.staging.is_black).then_some(blackout));
        self.is_open ^= button("Looks", "Nine looks, the glide and the cycle", self.is_open);
    }

    fn row(&mut self, ui: &mut Ui, status: &Status, first: usize) -> Option<Move> {
        ui.spacing_mut().item_spacing.x = 3.0;
        let (size, mut made) = (Vec2::new(share(ui, COLUMNS), CELL), None);
        for slot in first..first + COLUMNS {
            if slot < LOOKS.len() {
                made = self.cell(ui, status, slot, size).or(made);
            } else {
                let store =
                    ui.add_sized(size, egui::Button::new("Store").selected(self.is_storing));
                let tip =
                    spell(ui, "Then click where the seed and values go. Or press Ctrl+1 to 9");
                self.is_storing ^= store.on_hover_text(tip).clicked();
            }
        }
        made
    }

    fn cell(&mut self, ui: &mut Ui, status: &Status, slot: usize, size: Vec2) -> Option<Move> {
        let (frame, response) = ui.allocate_exact_size(size, Sense::CLICK);
        let is_stored = status.plan.looks[slot].is_some();
        let ground = Color32::from_gray(if is_stored { 12 } else { 44 });
        ui.painter().rect_filled(frame, 2.0, ground);
        if let Some(picture) = &status.staging.thumbnails[slot] {
            self.thumbnails[slot].paint(ui, picture, frame, Color32::WHITE);
        }
        let tab = Rect::from_min_size(frame.min, Vec2::new(11.0, 13.0));
        ui.painter().rect_filled(tab, 2.0, ground);
        let ink = Color32::from_gray(if is_stored { 235 } else { 130 });
        let font = FontId::monospace(10.0);
        ui.painter().text(tab.center(), Align2::CENTER_CENTER, LOOKS[slot], font, ink);
        let is_offered = response.hovered() || self.is_storing;
        if is_offered || is_stored && status.staging.look == Some(slot) {
            let rim = if is_offered { MOVING } else { controls::ink(true) };
            ui.painter().rect_stroke(frame, 2.0, (1.5, rim), StrokeKind::Inside);
        }
        let mut made = response.clicked().then(|| {
            let stores =
                std::mem::take(&mut self.is_storing) || ui.input(|input| input.modifiers.command);
            if stores { Move::Store(slot) } else { Move::Recall(slot) }
        });
        response.context_menu(|ui| {
            let store = ui.button("Store here").clicked().then_some(Move::Store(slot));
            let empty = ui.add_enabled(is_stored, egui::Button::new("Empty it")).clicked();
            made = store.or(empty.then_some(Move::Forget(slot))).or(made);
        });
        made
    }
}

fn timing(ui: &mut Ui, now: Timing) -> Option<Command> {
    let glide = f64::from(now.glide) / f64::from(STEPS_PER_SECOND);
    let glide = seconds(ui, "Glide", "Seconds that a look or a seed takes to arrive.", glide, 30.0);
    let cycle = now.cycle.as_ref().map_or(0.0, Duration::as_secs_f64);
    let cycle =
        seconds(ui, "Cycle", "Seconds until the next look, or seed. 0 is never.", cycle, 600.0);
    let (name, asked) = match glide {
        Some(text) => ("Glide", parse_glide(&text).map(|glide| Timing { glide, ..now })),
        None => ("Cycle", parse_cycle(&cycle?).map(|cycle| Timing { cycle, ..now })),
    };
    Some(asked.map_or_else(|error| Command::Complain(error.at(name)), Command::Time))
}

/// A row for a time. It returns the text of any time that was just asked for.
fn seconds(ui: &mut Ui, name: &str, tip: &str, now: f64, most: f64) -> Option<String> {
    let row = ui.horizontal(|ui| {
        controls::name(ui, name, now > 0.0).on_hover_text(tip);
        // Short times need the most room.
        let mut share = (now / most).min(1.0).sqrt();
        let slid = ui.add(egui::Slider::new(&mut share, 0.0..=1.0).show_value(false)).changed();
        let digits = if most > 60.0 { 0 } else { 1 };
        let typed = controls::typed(ui, &format!("{} s", (now * 100.0).round() / 100.0), TYPED, "");
        typed.or(slid.then(|| format!("{:.digits$}", share * share * most)))
    });
    row.inner
}
