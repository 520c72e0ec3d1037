//! What winit does not ask of an X server. On any other system, nothing is asked.

use winit::window::Window;
#[cfg(target_os = "linux")]
use x11rb::rust_connection::RustConnection;

use super::monitor::Monitor;

/// The server, and its number for the window.
#[cfg(target_os = "linux")]
fn server(window: &Window) -> Option<(&'static RustConnection, u32)> {
    use std::sync::LazyLock;

    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};

    static SERVER: LazyLock<Option<RustConnection>> =
        LazyLock::new(|| Some(RustConnection::connect(None).ok()?.0));
    let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
    Some((SERVER.as_ref()?, handle.window as u32))
}

/// Each monitor, and whether it is the main one. On X11, winit never hears that one has come or gone.
#[cfg(target_os = "linux")]
pub(super) fn monitors(window: &Window, known: &[Monitor]) -> Option<Vec<(bool, Monitor)>> {
    use egui::{Pos2, Vec2};
    use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
    use x11rb::protocol::xproto::ConnectionExt as _;

    let (server, window) = server(window)?;
    let monitor = |info: &MonitorInfo| {
        let name = server.get_atom_name(info.name).ok()?.reply().ok()?.name;
        let corner = Pos2::new(info.x.into(), info.y.into());
        let size = Vec2::new(info.width.into(), info.height.into());
        let is_known = known.iter().any(|known| (known.corner, known.size) == (corner, size));
        let name = String::from_utf8_lossy(&name).into();
        Some((info.primary, Monitor { name, corner, size, is_known }))
    };
    let listed = server.randr_get_monitors(window, true).ok()?.reply().ok()?;
    listed.monitors.iter().map(monitor).collect()
}

/// Starts the screen saver's wait again, as a key would. No setting changes, so none has to be put back.
#[cfg(target_os = "linux")]
pub(super) fn keep_awake(window: &Window) {
    use x11rb::protocol::xproto::{ConnectionExt as _, ScreenSaver};

    if let Some((server, _)) = server(window) {
        _ = server.force_screen_saver(ScreenSaver::RESET).map(|asked| asked.check());
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn monitors(_: &Window, _: &[Monitor]) -> Option<Vec<(bool, Monitor)>> {
    None
}

#[cfg(not(target_os = "linux"))]
pub(super) fn keep_awake(_: &Window) {}
