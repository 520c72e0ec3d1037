//! Putting a window on a monitor, and having it fill that.

use egui::{Context, Pos2, Rect, ViewportCommand, WindowLevel};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window};

use super::full_screen::FullScreen;
use super::monitor::{Monitor, pixels_to_a_unit};

/// In seconds: between looks at a window that is being moved, and until one is surely in full screen.
const MOVING: f64 = 0.15;
const SETTLING: f64 = 1.0;
/// How often a window is asked to move.
const TRIES: u32 = 10;

/// Full screen is on whichever monitor has the window, so it moves first.
pub(super) struct Placing {
    monitor: Option<Monitor>,
    fills: bool,
    /// What comes next, and its time in egui's seconds.
    next: Option<(Next, f64)>,
}

#[derive(Clone, Copy)]
enum Next {
    /// With the tries so far.
    Move(u32),
    /// It has arrived. winit hears of that a frame later.
    Fill,
    Check,
}

impl Placing {
    pub fn new(monitor: Option<Monitor>, fills: bool) -> Self {
        Self { monitor, fills, next: Some((Next::Move(0), 0.0)) }
    }

    /// Call it in each of the window's frames. eframe does not give out a second window's handle.
    pub fn go_on(
        &mut self,
        context: &Context,
        window: Option<&Window>,
        full_screen: &mut FullScreen,
    ) {
        let now = context.input(|input| input.time);
        if let Some((next, _)) = self.next.filter(|next| next.1 <= now) {
            let after = self.take(next, context, window, full_screen);
            self.next = after.map(|(next, wait)| (next, now + wait));
        }
        self.next.inspect(|next| context.request_repaint_after_secs((next.1 - now) as f32));
    }

    /// Does one thing, and returns the next and the wait before it.
    fn take(
        &self,
        next: Next,
        context: &Context,
        window: Option<&Window>,
        full_screen: &mut FullScreen,
    ) -> Option<(Next, f64)> {
        let (frame, screen) =
            context.input(|input| (input.viewport().outer_rect, input.viewport().monitor_size));
        let unit = pixels_to_a_unit(context.native_pixels_per_point().unwrap_or(1.0));
        let area =
            self.monitor.as_ref().map(|monitor| monitor.area() * unit / context.pixels_per_point());
        match next {
            Next::Move(tries) => match area.zip(frame).filter(|_| tries < TRIES) {
                Some((area, frame)) if !area.contains(frame.center()) => {
                    let size = frame.size().min(area.size());
                    context.send_viewport_cmd(ViewportCommand::InnerSize(size));
                    context.send_viewport_cmd(ViewportCommand::OuterPosition(area.min));
                    Some((Next::Move(tries + 1), MOVING))
                }
                _ => self.fills.then_some((Next::Fill, MOVING)),
            },
            Next::Fill if self.monitor.as_ref().is_some_and(|monitor| !monitor.is_known) => {
                cover(context, area?);
                None
            }
            Next::Fill => {
                // Wayland moves no window, but lets one name its monitor.
                let meant = self.monitor.as_ref().map(Monitor::area);
                let is_meant = |handle: &MonitorHandle| Some(Monitor::of(handle).area()) == meant;
                let handle = window.and_then(|window| window.available_monitors().find(is_meant));
                match window.zip(handle) {
                    Some((window, handle)) => {
                        window.set_fullscreen(Some(Fullscreen::Borderless(Some(handle))))
                    }
                    None => context.send_viewport_cmd(ViewportCommand::Fullscreen(true)),
                }
                full_screen.is_on = true;
                Some((Next::Check, SETTLING))
            }
            Next::Check => {
                // A bare X server, as in a kiosk, has no window manager to grant full screen.
                if cfg!(target_os = "linux") && full_screen.is_on && !full_screen.covers {
                    cover(context, area.unwrap_or(Rect::from_min_size(Pos2::ZERO, screen?)));
                }
                None
            }
        }
    }
}

/// The next best thing to full screen.
fn cover(context: &Context, area: Rect) {
    use ViewportCommand::{Decorations, InnerSize, OuterPosition};
    let on_top = ViewportCommand::WindowLevel(WindowLevel::AlwaysOnTop);
    for command in [Decorations(false), on_top, InnerSize(area.size()), OuterPosition(area.min)] {
        context.send_viewport_cmd(command);
    }
}
