//! The light host: eframe opens the window, and the picture is one of egui's textures.

use std::time::Duration;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions};

use super::Lack;
use super::interface::{BACKDROP, Interface};
use super::size::SMALLEST;
use crate::live::Picture;

/// How often a hidden window looks whether it is back, since no event has to say so.
const HIDDEN: Duration = Duration::from_millis(250);

struct Host {
    interface: Interface,
    texture: Option<TextureHandle>,
}

pub(super) fn run(interface: Interface) -> Result<(), Lack> {
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size(interface.first_size())
        .with_min_inner_size(SMALLEST)
        .with_icon(egui::IconData::default());
    // Dithering would change the picture's pixels.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let host = Box::new(Host { interface, texture: None });
    let mut opened = false;
    let start: eframe::AppCreator = Box::new(|creation| {
        host.interface.attach(&creation.egui_ctx);
        opened = true;
        Ok(host)
    });
    eframe::run_native("flowfield", options, start).map_err(|error| match error {
        // The display and the driver were there, so this is a fault in one of them.
        _ if opened => Lack::Other(error.to_string()),
        eframe::Error::WinitEventLoop(cause) if !cause.to_string().contains("library") => {
            Lack::Display
        }
        eframe::Error::Glutin(_)
        | eframe::Error::NoGlutinConfigs(..)
        | eframe::Error::OpenGL(_) => Lack::Driver("libgl1-mesa-dri"),
        other => Lack::Other(other.to_string()),
    })
}

fn to_image(Picture { size, pixels, .. }: Picture) -> ColorImage {
    let color = |&[red, green, blue, _]: &[u8; 4]| Color32::from_rgb(red, green, blue);
    ColorImage::new(
        size.map(|side| side as usize),
        pixels.as_chunks().0.iter().map(color).collect(),
    )
}

impl eframe::App for Host {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        // eframe throws away a hidden window's output, and any new glyphs would go with it.
        if input.viewport().visible() != Some(false) {
            self.interface.catch_up(context, input);
        }
    }

    /// Unlike `ui`, this also runs while the window is hidden.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.interface.attend(context);
        if context.input(|input| input.viewport().visible() == Some(false)) {
            context.request_repaint_after(HIDDEN);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let context = ui.ctx();
        match (self.interface.receive().map(to_image), &mut self.texture) {
            (Some(image), Some(texture)) => texture.set(image, TextureOptions::LINEAR),
            (Some(image), none) => {
                *none = Some(context.load_texture("picture", image, TextureOptions::LINEAR))
            }
            (None, _) => {}
        }
        self.interface.frame(context, self.texture.as_ref().map(TextureHandle::id));
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        BACKDROP.to_normalized_gamma_f32()
    }
}
