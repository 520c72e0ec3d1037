//! Connects egui to winit's window just as eframe does, and leaves only the painting to Bevy.
//!
//! bevy_egui's own input loses the order of a frame's events: each click gets the pointer's last
//! place, and each key the last modifiers.

use bevy_winit::{RawWinitWindowEvent, WINIT_WINDOWS};
use egui::{Context, FullOutput, RawInput, ViewportEvent, ViewportId};
use nannou::prelude::Entity;
use winit::event::WindowEvent;
use winit::window::Window;

pub(super) struct Bridge {
    window: Entity,
    state: egui_winit::State,
}

/// Does something with winit's window, if that is open.
pub(super) fn with_window<T>(window: Entity, action: impl FnOnce(&Window) -> T) -> Option<T> {
    WINIT_WINDOWS.with_borrow(|windows| windows.get_window(window).map(|window| action(window)))
}

impl Bridge {
    pub fn new(context: &Context, window: Entity) -> Option<Self> {
        let state = with_window(window, |window| {
            egui_winit::State::new(context.clone(), ViewportId::ROOT, window, None, None, None)
        })?;
        Some(Self { window, state })
    }

    /// What has happened since the last frame, unless the window has gone.
    pub fn input(&mut self, events: &[RawWinitWindowEvent]) -> Option<RawInput> {
        with_window(self.window, |window| {
            let mut info = egui::ViewportInfo::default();
            for RawWinitWindowEvent { event, .. } in
                events.iter().filter(|event| event.window_id == window.id())
            {
                match event {
                    WindowEvent::Destroyed => return None,
                    WindowEvent::CloseRequested => info.events.push(ViewportEvent::Close),
                    event => _ = self.state.on_window_event(window, event),
                }
            }
            egui_winit::update_viewport_info(&mut info, self.state.egui_ctx(), window, false);
            let mut input = self.state.take_egui_input(window);
            input.viewports.insert(ViewportId::ROOT, info);
            Some(input)
        })?
    }

    /// Does what a frame asks of the window, and returns whether that is to close.
    pub fn handle(&mut self, output: &mut FullOutput) -> bool {
        let (mut info, context) = (egui::ViewportInfo::default(), self.state.egui_ctx().clone());
        with_window(self.window, |window| {
            self.state.handle_platform_output(window, output.platform_output.take());
            let viewports = std::mem::take(&mut output.viewport_output).into_values();
            let commands = viewports.flat_map(|viewport| viewport.commands);
            egui_winit::process_viewport_commands(
                &context,
                &mut info,
                commands,
                window,
                &mut vec![],
            );
        });
        info.close_requested()
    }
}
