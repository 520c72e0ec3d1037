//! The camera of each window.

use bevy_egui::{EguiContext, EguiContextSettings};
use egui::Color32;
use nannou::prelude::bevy_render::view::Msaa;
use nannou::prelude::camera::{Camera, Camera2d};
use nannou::prelude::{Bundle, ClearColorConfig, Srgba};

/// It only paints what its egui context has laid out.
pub(super) fn camera(backdrop: Color32) -> (impl Bundle, egui::Context) {
    // nannou's own camera is for lit 3D scenes, and preparing one takes most of a frame. The picture
    // is already smooth, and multisampling halves the frame rate without a GPU.
    let backdrop = Srgba::rgb_u8(backdrop.r(), backdrop.g(), backdrop.b());
    let plain =
        Camera { clear_color: ClearColorConfig::Custom(backdrop.into()), ..Camera::default() };
    let mut egui = EguiContext::default();
    let context = egui.get_mut().clone();
    let only_paint = EguiContextSettings {
        run_manually: true,
        enable_cursor_icon_updates: false,
        enable_ime: false,
        ..EguiContextSettings::default()
    };
    ((Camera2d, plain, Msaa::Off, egui, only_paint), context)
}
