//! Offers that lie over the picture until they are answered, and stop nothing: work that a crash left, and a missing file.

use std::path::PathBuf;

use egui::{Align2, Context, Rect, Ui, Vec2};

use super::action::{Action, Next, Purpose};
use crate::live::{Command, FileCommand, Status};
use crate::piece::Edit;

#[derive(Default)]
pub(super) struct Notices {
    /// The missing files that were left for later, each with its document's number.
    pub postponed: Vec<(usize, PathBuf)>,
}

impl Notices {
    pub fn show(&mut self, context: &Context, status: &Status, room: Rect) -> Option<Action> {
        let document = &status.document;
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
        if let Some(lost) = &document.lost {
            let what = lost.home.as_ref().map_or("a piece".into(), |home| name(&home.path));
            let text = format!("The last window closed with unsaved changes to {what}.");
            return match notice(context, room, &text, &["Restore", "No, thanks"])? {
                0 => Some(Action::Leave(Next::Open(FileCommand::Recover(true)))),
                _ => Some(Action::Engine(Command::File(FileCommand::Recover(false)))),
            };
        }
        let file = document
            .missing
            .iter()
            .find(|file| !self.postponed.contains(&(document.number, file.path.clone())))?;
        let (text, answers) = match file.has_changed {
            true => (
                format!("{} has changed since this piece was saved.", name(&file.path)),
                &["Find the old one…", "Later", "Use it as it is now"][..],
            ),
            false => (
                format!("{} is missing. Where is it?", name(&file.path)),
                &["Find it…", "Later"][..],
            ),
        };
        match notice(context, room, &text, answers)? {
            0 => Some(Action::Choose(Purpose::Missing(file.path.clone(), file.kind))),
            1 => {
                self.postponed.push((document.number, file.path.clone()));
                None
            }
            _ => Some(Action::Engine(Command::Edit {
                sketch: status.sketch.clone(),
                edit: Edit::Relink(file.path.clone(), file.path.clone()),
                gesture: None,
            })),
        }
    }
}

/// Returns the position of the answer that was clicked.
fn notice(context: &Context, room: Rect, text: &str, answers: &[&str]) -> Option<usize> {
    let contents = |ui: &mut Ui| {
        ui.set_max_width((room.width() - 40.0).clamp(100.0, 420.0));
        ui.strong(text);
        ui.horizontal_wrapped(|ui| {
            (0..answers.len()).filter(|&own| ui.button(answers[own]).clicked()).last()
        })
        .inner
    };
    let area = egui::Area::new("notice".into())
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(room.center_bottom() + Vec2::UP * 44.0);
    area.show(context, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(10.0).show(ui, contents).inner
    })
    .inner
}
