//! Whether the window is in full screen, which its system can change too.

use egui::{Context, ViewportCommand};

/// On X11, winit knows only of the changes that it was asked for. So the window's size counts as
/// evidence too, and whichever changed last is believed.
#[derive(Default)]
pub(super) struct FullScreen {
    pub is_on: bool,
    /// What winit says.
    reported: bool,
    /// Whether the window is as large as its screen.
    pub covers: bool,
}

impl FullScreen {
    pub fn observe(&mut self, context: &Context) {
        let (reported, screen) =
            context.input(|input| (input.viewport().fullscreen, input.viewport().monitor_size));
        let size = context.viewport_rect().size();
        let covers = screen.is_some_and(|screen| (screen - size).abs().max_elem() < 1.0);
        let reported = reported == Some(true);
        for (known, now) in [(&mut self.covers, covers), (&mut self.reported, reported)] {
            if std::mem::replace(known, now) != now {
                self.is_on = now;
            }
        }
    }

    pub fn toggle(&mut self, context: &Context) {
        self.is_on ^= true;
        // winit ignores a request for the state that it believes the window is in.
        if self.reported == self.is_on {
            context.send_viewport_cmd(ViewportCommand::Fullscreen(!self.is_on));
        }
        context.send_viewport_cmd(ViewportCommand::Fullscreen(self.is_on));
    }
}
