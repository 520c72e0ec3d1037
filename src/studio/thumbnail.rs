//! A small picture from the engine, as one of egui's textures.

use std::sync::Arc;

use egui::{Color32, ColorImage, Pos2, Rect, TextureHandle, Ui};

use crate::playback::Picture;

/// The pixels that it was last given, and the same as a texture.
#[derive(Default, Clone)]
pub(super) struct Thumbnail(Option<(Arc<Vec<u8>>, TextureHandle)>);

impl Thumbnail {
    /// As large as fits in the middle of a frame. It returns what it covers.
    pub fn paint(&mut self, ui: &Ui, picture: &Picture, frame: Rect, tint: Color32) -> Rect {
        self.0.take_if(|(pixels, _)| !Arc::ptr_eq(pixels, &picture.pixels));
        let (_, texture) = self.0.get_or_insert_with(|| {
            let size = picture.size.map(|side| side as usize);
            let image = ColorImage::from_rgba_premultiplied(size, &picture.pixels);
            let texture = ui.load_texture("thumbnail", image, egui::TextureOptions::LINEAR);
            (picture.pixels.clone(), texture)
        });
        let size = texture.size_vec2() * (frame.size() / texture.size_vec2()).min_elem();
        let whole = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
        let place = Rect::from_center_size(frame.center(), size);
        ui.painter().image(texture.id(), place, whole, tint);
        place
    }
}
