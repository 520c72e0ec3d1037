//! The menus, at the top of the panel.

use std::time::SystemTime;

use egui::{Button, Ui};

use super::action::{Action, Next, Part, Purpose, TimeAction};
use super::commands::{Line, menus};
use super::keys::name_of;
use crate::live::{
    Collection, Command, FileCommand, LayerCommand, Learning, Medium, Move, Status, TimelineCommand,
};

/// What decides which commands can be given, and which are on.
pub(super) struct Menus<'a> {
    pub status: &'a Status,
    pub shown: &'a [Part],
    pub has_selection: bool,
    pub snaps: bool,
    pub projects: bool,
}

impl Menus<'_> {
    pub fn bar(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 14.0;
            for (title, lines) in menus() {
                self.menu(ui, title, lines, actions);
            }
        });
    }

    pub fn menu(&self, ui: &mut Ui, title: &str, lines: Vec<Line>, actions: &mut Vec<Action>) {
        ui.menu_button(title, |ui| {
            let height = ui.ctx().content_rect().height() - 48.0;
            let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            area.show(ui, |ui| self.lines(ui, lines, actions));
        });
    }

    pub fn lines(&self, ui: &mut Ui, lines: Vec<Line>, actions: &mut Vec<Action>) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for line in lines {
            self.line(ui, line, actions);
        }
    }

    fn line(&self, ui: &mut Ui, line: Line, actions: &mut Vec<Action>) {
        match line {
            Line::Command(text, key, action) => {
                let key = key.map_or(String::new(), |key| name_of(ui, key));
                let button = Button::new(text).shortcut_text(key).selected(self.is_on(&action));
                if ui.add_enabled(self.can(&action), button).clicked() {
                    actions.push(action);
                }
            }
            Line::Menu(title, lines) => self.menu(ui, title, lines, actions),
            Line::Recent => {
                let lines = self.recent();
                ui.add_enabled_ui(!lines.is_empty(), |ui| {
                    self.menu(ui, "Open recent", lines, actions)
                });
            }
            Line::Rule => _ = ui.separator(),
        }
    }

    fn recent(&self) -> Vec<Line> {
        let document = &self.status.document;
        let line = |text, command| Line::Command(text, None, Action::Leave(Next::Open(command)));
        let mut lines = Vec::new();
        for path in &document.recent {
            let [name, folder] = [path, &path.with_file_name("")]
                .map(|path| path.file_name().unwrap_or_default().display().to_string());
            lines.push(line(format!("{name}, in {folder}"), FileCommand::Open(path.clone())));
        }
        lines.extend((!lines.is_empty() && !document.copies.is_empty()).then_some(Line::Rule));
        for (path, time, caption) in &document.copies {
            lines.push(line(
                format!("{caption}, {} ago", age(*time)),
                FileCommand::OpenCopy(path.clone()),
            ));
        }
        lines
    }

    pub fn is_on(&self, action: &Action) -> bool {
        let status = self.status;
        match action {
            Action::Toggle(part) => *part != Part::Panel && self.shown.contains(part),
            Action::ThumbnailPage(collection) => status.browsing() == Some(*collection),
            Action::Time(TimeAction::Repeat) => status.repeats,
            Action::Time(TimeAction::Snap) => self.snaps,
            Action::Projector => self.projects,
            Action::Engine(Command::Learn(_)) => {
                status.learning.is_some_and(|now| now != Learning::Off)
            }
            Action::Engine(Command::Record) => status.recorded.is_some(),
            Action::Engine(Command::RecordAs(medium)) => {
                (*medium == Medium::Video) == (status.medium == Medium::Video)
            }
            Action::Engine(Command::Make(Move::Blackout(_))) => status.staging.is_black,
            _ => false,
        }
    }

    pub fn can(&self, action: &Action) -> bool {
        use TimeAction::*;
        let (status, plan) = (self.status, &self.status.plan);
        match action {
            Action::Leave(Next::Open(FileCommand::Revert)) => status.document.path.is_some(),
            Action::ThumbnailPage(Collection::Presets) => !status.catalog.presets.is_empty(),
            Action::FindMissing => !status.document.missing.is_empty(),
            Action::Choose(Purpose::Picture | Purpose::Song) => status.recorded.is_none(),
            Action::Time(Cut | Copy | Duplicate | Delete) => self.has_selection,
            Action::Time(Beat { .. } | Add(TimelineCommand::CutOnBeats(_))) => plan.sound.is_some(),
            Action::Time(NoRange) => plan.steps.is_some(),
            Action::Time(Settle) => status.performed.is_some(),
            Action::Time(Add(TimelineCommand::CutToLook(slot)))
            | Action::Engine(Command::Make(Move::Recall(slot))) => plan.looks[*slot].is_some(),
            Action::Engine(Command::Undo) => status.can_undo,
            Action::Engine(Command::Redo) => status.can_redo,
            Action::Engine(Command::Learn(_)) => status.learning.is_some(),
            Action::Engine(Command::RecordAs(_)) => {
                status.medium != Medium::OnlyFrames && status.recorded.is_none()
            }
            Action::Engine(Command::Layer(
                LayerCommand::Delete | LayerCommand::Raise | LayerCommand::Lower,
            )) => status.sketch.layers.len() > 1,
            _ => true,
        }
    }
}

fn age(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or_default().as_secs();
    let units = [("day", 86_400), ("hour", 3600), ("minute", 60)];
    let (unit, length) = units.into_iter().find(|unit| seconds >= unit.1).unwrap_or(("second", 1));
    let count = seconds / length;
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}
