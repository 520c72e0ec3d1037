//! What is asked before work could be lost: on leaving a document, and on saving over another program's changes.

use egui::{Context, Id, Key, Modal};

use super::action::{Action, Next, Purpose};
use crate::live::{Command, FileCommand, Status};

/// The engine runs behind the window, so each decision waits until it has caught up.
#[derive(Default)]
pub(super) enum Question {
    #[default]
    None,
    /// Waits to know whether anything is unsaved.
    Leaving(Next),
    Unsaved(Next),
    /// Waits to know how a save went.
    Saving(Option<Next>),
    Conflict(Option<Next>),
    Exporting,
}

fn file(command: FileCommand) -> Action {
    Action::Engine(Command::File(command))
}

pub(super) fn is_exporting(status: &Status) -> bool {
    status.exports.iter().any(|export| !export.has_ended())
}

impl Question {
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Unsaved(_) | Self::Conflict(_) | Self::Exporting)
    }

    /// `is_ready` says that the engine has done all that was asked of it.
    pub fn show(&mut self, context: &Context, status: &Status, is_ready: bool) -> Vec<Action> {
        let (document, mut actions) = (&status.document, Vec::new());
        let path = document.path.clone().unwrap_or_default();
        let name = path.file_name().unwrap_or_default().display();
        let before = std::mem::discriminant(self);
        *self = match std::mem::take(self) {
            waiting @ (Self::Leaving(_) | Self::Saving(_)) if !is_ready => waiting,
            Self::None => Self::None,
            Self::Leaving(next) if document.is_unsaved && document.path.is_some() => {
                Self::Unsaved(next)
            }
            Self::Leaving(next) => go_on(next, status, &mut actions),
            Self::Saving(next) if document.has_conflict => Self::Conflict(next),
            Self::Saving(next) => match next
                .filter(|_| !status.message.as_ref().is_some_and(|message| message.is_error))
            {
                Some(next) => go_on(next, status, &mut actions),
                None => Self::None,
            },
            Self::Unsaved(next @ Next::Open(FileCommand::Revert)) => {
                match ask(
                    context,
                    &format!("Go back to {name} as it is saved?"),
                    "Undo brings your changes back.",
                    &["Revert", "Cancel"],
                ) {
                    None => Self::Unsaved(next),
                    Some(0) => go_on(next, status, &mut actions),
                    Some(_) => Self::None,
                }
            }
            Self::Unsaved(next) => match ask(
                context,
                &format!("Save the changes to {name}?"),
                "",
                &["Save", "Don't save", "Cancel"],
            ) {
                None => Self::Unsaved(next),
                Some(0) => {
                    actions.push(file(FileCommand::Save));
                    Self::Saving(Some(next))
                }
                Some(1) => go_on(next, status, &mut actions),
                Some(_) => Self::None,
            },
            Self::Conflict(next) => {
                let more =
                    "Save under another name to keep both, or replace its changes with yours.";
                match ask(
                    context,
                    &format!("Another program has changed {name}."),
                    more,
                    &["Save as…", "Replace", "Cancel"],
                ) {
                    None => Self::Conflict(next),
                    Some(0) => {
                        actions.push(Action::Choose(Purpose::SaveAs(next)));
                        Self::None
                    }
                    Some(1) => {
                        actions.push(file(FileCommand::SaveAs(path.clone())));
                        Self::Saving(next)
                    }
                    Some(_) => Self::None,
                }
            }
            Self::Exporting => {
                let more = "Quitting stops it. The finished frames of a clip are kept.";
                match ask(context, "An export is still running.", more, &["Keep exporting", "Quit"])
                {
                    None => Self::Exporting,
                    Some(1) => {
                        actions.extend([file(FileCommand::Abandon), Action::Close]);
                        Self::None
                    }
                    Some(_) => Self::None,
                }
            }
        };
        if std::mem::discriminant(self) != before {
            context.request_repaint();
        }
        actions
    }
}

fn go_on(next: Next, status: &Status, actions: &mut Vec<Action>) -> Question {
    match next {
        Next::Quit if is_exporting(status) => return Question::Exporting,
        Next::Quit => actions.extend([file(FileCommand::Abandon), Action::Close]),
        Next::Open(command) => actions.push(file(command)),
    }
    Question::None
}

/// Returns the position of the answer. Enter gives the first, and Esc one past the last.
fn ask(context: &Context, question: &str, more: &str, answers: &[&str]) -> Option<usize> {
    let modal = Modal::new(Id::new("question")).show(context, |ui| {
        ui.set_width(320.0);
        ui.spacing_mut().button_padding = [12.0, 4.0].into();
        ui.label(egui::RichText::new(question).strong().size(15.0));
        if !more.is_empty() {
            ui.label(more);
        }
        ui.add_space(10.0);
        let buttons = |ui: &mut egui::Ui| {
            let clicked = |own: &usize| {
                ui.add(egui::Button::new(answers[*own]).selected(*own == 0)).clicked()
            };
            (0..answers.len()).filter(clicked).last()
        };
        ui.horizontal(buttons).inner
    });
    let pressed = |key| context.input(|input| input.key_pressed(key));
    modal
        .inner
        .or(pressed(Key::Enter).then_some(0))
        .or(pressed(Key::Escape).then_some(answers.len()))
}
