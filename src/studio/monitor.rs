//! One monitor, and where it lies on the desktop.

use egui::{Pos2, Rect, Vec2};
use winit::monitor::MonitorHandle;

/// In the desktop's own units: points on macOS, and pixels elsewhere.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Monitor {
    pub name: String,
    pub corner: Pos2,
    pub size: Vec2,
    /// Whether winit knows of it, and so can give a window all of it.
    pub is_known: bool,
}

/// macOS lays its monitors out in points, which winit multiplies by each one's own scale.
pub(super) fn pixels_to_a_unit(scale: f32) -> f32 {
    if cfg!(target_os = "macos") { scale } else { 1.0 }
}

impl Monitor {
    pub fn of(handle: &MonitorHandle) -> Self {
        let unit = pixels_to_a_unit(handle.scale_factor() as f32);
        Self {
            name: handle.name().unwrap_or_default(),
            corner: Pos2::from(<[f32; 2]>::from(handle.position())) / unit,
            size: Vec2::from(<[f32; 2]>::from(handle.size())) / unit,
            is_known: true,
        }
    }

    pub fn area(&self) -> Rect {
        Rect::from_min_size(self.corner, self.size)
    }
}
