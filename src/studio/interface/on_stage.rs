//! The interface's part in a performance: the stage's frames, in either window.

use egui::{Context, TextureId, Vec2, ViewportCommand};
use winit::window::Window;

use super::{Interface, Place, whole};
use crate::live::Command;
use crate::studio::action::Action;
use crate::studio::keys::{self, Holder};
use crate::studio::monitors::Monitors;
use crate::studio::viewer;

impl Interface {
    /// The size to open the projector's window at, for as long as that is to be open.
    pub fn projector_size(&self) -> Option<Vec2> {
        self.stage.projector.as_ref().map(|projector| projector.first_size)
    }

    pub fn see(&mut self, monitors: Monitors) {
        match self.stage.see(monitors) {
            Ok(news) => news.into_iter().for_each(|text| self.send(Command::Say(text))),
            Err(error) => self.close(Err(error)),
        }
    }

    pub fn close_projector(&mut self) {
        if self.stage.projector.take().is_some() {
            self.point(Place::Projector, None);
            self.send(Command::Say("the projector is closed; its button opens it again".into()));
        }
    }

    /// Keeps the engine and the cursor up with the stage.
    pub(super) fn tell_of_audience(&mut self, context: &Context) {
        let now @ [has_audience, is_bare] = [self.stage.has_audience(), self.stage.is_bare];
        let [had_audience, was_bare] = std::mem::replace(&mut self.told, now);
        if has_audience != had_audience {
            self.send(Command::OnStage(has_audience));
        }
        if is_bare != was_bare {
            context.send_viewport_cmd(ViewportCommand::CursorVisible(!is_bare));
        }
    }

    /// Lays out one frame of the projector's window, and acts on its input.
    pub fn project(
        &mut self,
        context: &Context,
        window: Option<&Window>,
        texture: Option<TextureId>,
    ) {
        let actions = self.show_stage(context, texture, Place::Projector);
        let Some(projector) = &mut self.stage.projector else { return };
        projector.full_screen.observe(context);
        projector.placing.go_on(context, window, &mut projector.full_screen);
        if projector.full_screen.covers {
            projector.shape = Some(context.viewport_rect().size());
        }
        for action in actions {
            match (action, &mut self.stage.projector) {
                (Action::Engine(command), _) => self.send(command),
                (Action::FullScreen, Some(projector)) => projector.full_screen.toggle(context),
                (Action::Stage, _) => self.close_projector(),
                (Action::Save, _) => self.save(),
                (Action::Leave(_), _) => self.close(Ok(())),
                _ => {}
            }
        }
        if context.input(|input| input.viewport().close_requested()) {
            self.close_projector();
        }
    }

    /// The picture alone, in one of the two windows. It returns what the user asked for.
    pub(super) fn show_stage(
        &mut self,
        context: &Context,
        texture: Option<TextureId>,

        window: Place,
    ) -> Vec<Action> {
        let mut actions = keys::actions(context, Holder::Nothing);
        actions.retain(Action::suits_a_stage);
        let mut ui = whole(context, ("stage", window as u8));
        let viewer =
            viewer::show(&mut ui, &self.status, self.shown, texture, Default::default(), true);
        // While there is a projector, its window sets the picture's size.
        if matches!(window, Place::Projector) == self.stage.projector.is_some() {
            self.resize(viewer.room);
        }
        self.point(window, viewer.pointer);
        actions
    }
}
