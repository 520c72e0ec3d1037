//! What winit does not ask an X server. Elsewhere there is no answer.

use winit::window::Window;

use super::monitor::Monitor;

/// Each monitor, and whether it is the main one. On X11, winit never hears that one has come or gone.
#[cfg(target_os = "linux")]
pub(super) fn monitors(window: &Window, known: &[Monitor]) -> Option<Vec<(bool, Monitor)>> {
    use std::sync::LazyLock;

    use egui::{Pos2, Vec2};
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
    use x11rb::protocol::xproto::ConnectionExt as _;
    use x11rb::rust_connection::RustConnection;

    static SERVER: LazyLock<Option<RustConnection>> =
        LazyLock::new(|| Some(RustConnection::connect(None).ok()?.0));
    let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
    let server = SERVER.as_ref()?;
    let monitor = |info: &MonitorInfo| {
        let name = server.get_atom_name(info.name).ok()?.reply().ok()?.name;
        let corner = Pos2::new(info.x.into(), info.y.into());
        let size = Vec2::new(info.width.into(), info.height.into());
        let is_known = known.iter().any(|known| (known.corner, known.size) == (corner, size));
        Some((
            info.primary,
            Monitor { name: String::from_utf8_lossy(&name).into(), corner, size, is_known },
        ))
    };
    let listed = server.randr_get_monitors(handle.window as u32, true).ok()?.reply().ok()?;
    listed.monitors.iter().map(monitor).collect()
}

#[cfg(not(target_os = "linux"))]
pub(super) fn monitors(_: &Window, _: &[Monitor]) -> Option<Vec<(bool, Monitor)>> {
    None
}
