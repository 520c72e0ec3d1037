//! What each action does.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;

use super::Interface;
use crate::export::Job;
use crate::live::{Command, FileCommand, LayerCommand};
use crate::piece::{Edit, ExportKind};
use crate::studio::action::{Action, Next, Part, Purpose, TimeAction};
use crate::studio::keys::{self, Holder};
use crate::studio::questions::{Question, is_exporting};
use crate::studio::row::Row;

impl Interface {
    pub(super) fn act(&mut self, context: &Context, action: Action) {
        match action {
            Action::Engine(command) => {
                // A new layer's controls are what is wanted next.
                if matches!(
                    command,
                    Command::Layer(LayerCommand::Add(_) | LayerCommand::AddPicture(_))
                ) {
                    (self.exporting, self.guiding.is_open) = (false, false);
                }
                return self.send(command);
            }
            Action::Toggle(part) => self.toggle(part),
            Action::ThumbnailPage(collection) => {
                let is_open = self.status.browsing() == Some(collection);
                self.exporting &= is_open;
                self.send(Command::Browse((!is_open).then_some(collection)))
            }
            Action::Time(TimeAction::Delete)
                if self.panel
                    && !self.exporting
                    && !self.timeline.has_selection()
                    && let Some(delete) = self.guiding.delete(&self.status) =>
            {
                self.send(delete)
            }
            Action::Time(action) => {
                for action in self.timeline.act(action, context, &self.status) {
                    self.act(context, action);
                }
            }
            Action::Save if self.stage.is_bare || self.status.document.path.is_some() => {
                self.save()
            }
            Action::Save => return self.act(context, Action::Choose(Purpose::SaveAs(None))),
            Action::Leave(next) => self.leave(next),
            Action::Choose(Purpose::Collect) if !self.status.document.missing.is_empty() => {
                return self.act(context, Action::FindMissing);
            }
            Action::Choose(purpose) => {
                self.chooser.open(purpose, &self.status);
                self.holder = Holder::Dialog;
            }
            Action::FindMissing => self.notices.postponed.clear(),
            Action::Escape if self.help => self.help = false,
            Action::Escape if self.status.grid.is_some() => self.send(Command::Browse(None)),
            Action::Escape if self.timeline.has_selection() => self.timeline.deselect(),
            Action::Escape if self.exporting => self.exporting = false,
            Action::Escape if self.panel && self.guiding.is_open => self.guiding.is_open = false,
            Action::Escape if self.full_screen.is_on => self.full_screen.toggle(context),
            Action::Escape => {
                self.send(Command::Say(format!("{} quits", keys::spell(context, "Ctrl+Q"))))
            }
            Action::Close => self.close(Ok(())),
            Action::FullScreen => self.full_screen.toggle(context),
            Action::ScreenAspect => {
                if let Some(aspect) = self.stage.aspect(context) {
                    self.send(Command::Aspect(Some(aspect)));
                }
            }
            Action::Stage => {
                (self.stage.is_bare, self.holder) = (!self.stage.is_bare, Holder::Nothing);
                self.status.grid.is_some().then(|| self.send(Command::Browse(None)));
            }
            Action::Projector if self.stage.projector.is_some() => self.close_projector(),
            Action::Projector => {
                self.stage.open_projector();
                self.desk.is_open = true;
            }
        }
        context.request_repaint();
    }

    /// A part that was out of sight with the panel, or behind the export panel or the guides, is brought into sight.
    fn toggle(&mut self, part: Part) {
        let is_under_export = matches!(part, Part::Layers | Part::Guides | Part::Looks);
        let is_under_guides = part == Part::Layers && std::mem::take(&mut self.guiding.is_open);
        let is_covered = !self.panel || self.exporting && is_under_export || is_under_guides;
        let is_shown = match part {
            Part::Panel => return self.panel ^= true,
            Part::Keys => return self.help ^= true,
            Part::Arrows => return self.arrows ^= true,
            Part::Repeat | Part::Trim => {
                return self.framing = Some(part).filter(|_| self.framing != Some(part));
            }
            Part::Timeline => &mut self.timeline.is_open,
            Part::Layers => &mut self.layers,
            Part::Guides => &mut self.guiding.is_open,
            Part::Export => &mut self.exporting,
            Part::Looks => &mut self.desk.is_open,
        };
        *is_shown = !*is_shown || is_covered;
        self.panel = true;
        self.exporting &= !is_under_export;
        if self.exporting && part == Part::Export && self.status.grid.is_some() {
            self.send(Command::Browse(None));
        }
    }

    /// It asks for no name, since an audience may be watching: a piece that has none gets a number.
    pub(super) fn save(&mut self) {
        let has_name = self.status.document.path.is_some();
        self.send(if has_name { Command::File(FileCommand::Save) } else { Command::SavePiece });
        self.question = Question::Saving(None);
    }

    /// On stage nothing is asked, and unsaved work is offered when the next window opens.
    pub(super) fn leave(&mut self, next: Next) {
        let has_nothing_to_lose =
            self.status.document.path.is_none() && !is_exporting(&self.status);
        match next {
            Next::Quit if self.stage.is_bare || has_nothing_to_lose => self.close(Ok(())),
            next => self.question = Question::Leaving(next),
        }
    }

    /// What comes of a file that has been chosen.
    pub(super) fn use_file(&mut self, purpose: Purpose, path: PathBuf) -> Vec<Action> {
        let edit = |edit| Command::Edit { sketch: self.status.sketch.clone(), edit, gesture: None };
        let commands = match purpose {
            Purpose::Open => return vec![Action::Leave(Next::Open(FileCommand::Open(path)))],
            Purpose::SaveAs(next) => {
                self.question = Question::Saving(next);
                vec![Command::File(FileCommand::SaveAs(path))]
            }
            Purpose::Collect => vec![Command::File(FileCommand::Collect(path))],
            Purpose::Export(kind) => {
                vec![Command::Export(Job { kind, replaces: path.is_file(), path })]
            }
            Purpose::Parameter(sketch, _) if !Arc::ptr_eq(&sketch, &self.status.sketch) => {
                Vec::new()
            }
            Purpose::Parameter(_, index) => {
                Row::new(&self.status, index, self.gesture, false).ask(&path.to_string_lossy())
            }
            Purpose::Picture => vec![Command::Layer(LayerCommand::AddPicture(path))],
            Purpose::Obstacle => {
                vec![self.guiding.flow_round(&self.status, &path.to_string_lossy())]
            }
            Purpose::Profile => {
                vec![edit(Edit::Export(ExportKind::Print, "profile", path.display().to_string()))]
            }
            Purpose::Song => vec![edit(Edit::Sound(path))],
            Purpose::Missing(old, _) => vec![edit(Edit::Relink(old, path))],
        };
        commands.into_iter().map(Action::Engine).collect()
    }
}
