//! Lets Bevy sleep until there is input, or until egui wants a frame.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use bevy_app::Last;
use bevy_window::RequestRedraw;
use bevy_winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use nannou::prelude::{Messages, ResMut, World};

/// Bevy keeps the mouse's motion until the next frame, so there has to be one now and then.
const LONGEST: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut bevy_app::App) {
    let mode = UpdateMode::reactive_low_power(LONGEST);
    app.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode });
    // bevy_egui asks for the next frame at once whenever egui has a timer running.
    app.add_systems(Last, |mut requests: ResMut<Messages<RequestRedraw>>| requests.clear());
}

pub(super) fn wake(world: &World) {
    _ = world.resource::<EventLoopProxyWrapper>().send_event(WinitUserEvent::WakeUp);
}

/// Wakes Bevy at the times that egui asks for. It replaces what bevy_egui sets up in the first
/// frame, which ignores timers.
pub(super) fn wake_for(context: &egui::Context, world: &World) {
    let proxy = (**world.resource::<EventLoopProxyWrapper>()).clone();
    let wake = move || _ = proxy.send_event(WinitUserEvent::WakeUp);
    let ((alarms, received), ring) = (channel(), wake.clone());
    std::thread::spawn(move || keep_time(&received, ring));
    context.set_request_repaint_callback(move |request| match request.delay {
        Duration::ZERO => wake(),
        delay => _ = alarms.send(Instant::now() + delay.min(LONGEST)),
    });
}

/// Rings for the earliest alarm and forgets the others, since every frame sets its own again.
fn keep_time(alarms: &Receiver<Instant>, ring: impl Fn()) {
    while let Ok(mut due) = alarms.recv() {
        loop {
            match alarms.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(another) => due = due.min(another),
                Err(RecvTimeoutError::Timeout) => break ring(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }
}
