//! A swatch, and the picker that it opens.

use egui::color_picker::{Alpha, color_picker_color32};
use egui::{Color32, Popup, PopupCloseBehavior, Sense, StrokeKind, Ui};

use super::controls::{WRONG, typed};
use crate::canvas::Color;

/// The picker's width, in points.
const WIDTH: f32 = 275.0;

/// Shows a swatch, and returns the colour that was just picked or typed in its place.
pub(super) fn pick(ui: &mut Ui, color: Color) -> Option<Color> {
    let (area, swatch) = ui.allocate_exact_size(ui.spacing().interact_size, Sense::click());
    let edge = (1.0, ui.style().interact(&swatch).bg_fill);
    let [red, green, blue] = color.to_rgb8();
    let mut shown = Color32::from_rgb(red, green, blue);
    ui.painter().rect(area, 2.0, shown, edge, StrokeKind::Inside);

    let complaint = swatch.id.with("complaint");
    let picker = |ui: &mut Ui| {
        ui.set_max_width(WIDTH);
        ui.spacing_mut().slider_width = WIDTH;
        let is_picked = color_picker_color32(ui, &mut shown, Alpha::Opaque);
        let picked = is_picked.then(|| Ok(Color::rgb8(shown.r(), shown.g(), shown.b())));
        let written = typed(ui, &color.to_string(), WIDTH, "#c33, navy, oklch(0.6 0.2 30)");
        let result = picked.or(written.map(|text| text.parse::<Color>()));
        if let Some(result) = &result {
            let error = result.as_ref().err().map(ToString::to_string);
            ui.data_mut(|data| data.insert_temp(complaint, error));
        }
        if let Some(Some(error)) = ui.data(|data| data.get_temp::<Option<String>>(complaint)) {
            ui.colored_label(WRONG, error);
        }
        result?.ok()
    };
    if swatch.clicked() {
        ui.data_mut(|data| data.remove::<Option<String>>(complaint));
    }
    Popup::menu(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(picker)?.inner
}
