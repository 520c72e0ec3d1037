//! The widgets for each kind of parameter.

use std::path::Path;

use egui::color_picker::{Alpha, color_picker_color32};
use egui::{Button, Color32, ComboBox, Popup, PopupCloseBehavior, Sense, StrokeKind, Ui};

use super::words;
use crate::canvas::{Color, MAX_COLORS, Palette};
use crate::sketch::{Kind, Spec, Value};

/// Widths in points: of a row's name, of the box for typing at its end, and of what lies between.
pub(super) const NAME: f32 = 108.0;
pub(super) const TYPED: f32 = 62.0;
pub(super) const WIDGET: f32 = 116.0;
pub(super) const HEIGHT: f32 = 18.0;
/// The width of the list of layers that can stand for a file.
const LAYER: f32 = 60.0;
pub(super) const BROWSE: f32 = 22.0;
const PICKER: f32 = 275.0;

/// The colours of what is wrong, and of what moves by itself.
pub(super) const WRONG: Color32 = Color32::from_rgb(255, 140, 120);
pub(super) const MOVING: Color32 = Color32::from_rgb(120, 160, 255);

/// The width of all that follows a row's name.
pub(super) fn whole(ui: &Ui) -> f32 {
    WIDGET + ui.spacing().item_spacing.x + TYPED
}

/// The width of one of this many buttons on a line.
pub(super) fn share(ui: &Ui, count: usize) -> f32 {
    (ui.available_width() - (count - 1) as f32 * ui.spacing().item_spacing.x) / count as f32
}

/// The colour of a name.
pub(super) fn ink(changed: bool) -> Color32 {
    if changed { Color32::from_rgb(255, 214, 140) } else { Color32::from_gray(190) }
}

/// A row's name. It is also a button, and returns its response.
pub(super) fn name(ui: &mut Ui, text: &str, changed: bool) -> egui::Response {
    name_within(ui, text, changed, NAME)
}

pub(super) fn name_within(ui: &mut Ui, text: &str, changed: bool, width: f32) -> egui::Response {
    let text = egui::RichText::new(text).color(ink(changed));
    let label = |ui: &mut Ui| {
        ui.set_min_width(width);
        ui.add(egui::Label::new(text).truncate().selectable(false).sense(Sense::click()))
    };
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout([width, HEIGHT].into(), layout, label).inner
}

/// A button with a tooltip. It returns whether it was clicked.
pub(super) fn button(ui: &mut Ui, text: &str, tip: &str) -> bool {
    ui.button(text).on_hover_text(tip).clicked()
}

/// A button that stays down. It returns whether it was clicked.
pub(super) fn toggle(ui: &mut Ui, width: f32, text: &str, tip: &str, is_on: bool) -> bool {
    ui.add_sized([width, 20.0], Button::new(text).selected(is_on)).on_hover_text(tip).clicked()
}

/// The id of the next box for typing.
fn typed_id(ui: &Ui) -> egui::Id {
    ui.next_auto_id().with("typed")
}

/// Selects the text of a box, which has this many characters.
pub(super) fn select_all(context: &egui::Context, id: egui::Id, length: usize) {
    let mut state = egui::TextEdit::load_state(context, id).unwrap_or_default();
    let ends = [0, length].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
    state.store(context, id);
}

/// A box that shows a value, and returns what was typed in its place once that is confirmed.
pub(super) fn typed(ui: &mut Ui, shown: &str, width: f32, hint: &str) -> Option<String> {
    let id = typed_id(ui);
    let draft = ui.data(|data| data.get_temp::<String>(id));
    let mut text = draft.clone().unwrap_or_else(|| shown.into());
    let editor = match shown.contains('\n') {
        true => egui::TextEdit::multiline(&mut text).desired_rows(2),
        false => egui::TextEdit::singleline(&mut text),
    };
    let response = ui.add_sized([width, HEIGHT], editor.id(id).hint_text(hint));
    if response.has_focus() {
        // The first click selects everything, and a second places the cursor.
        if response.clicked() && !ui.data(|data| data.get_temp(id.with("entered")).unwrap_or(false))
        {
            select_all(ui, id, text.chars().count());
            ui.data_mut(|data| data.insert_temp(id.with("entered"), true));
        }
        if response.changed() {
            ui.data_mut(|data| data.insert_temp(id, text));
        }
        return None;
    }
    ui.data_mut(|data| {
        data.remove::<String>(id);
        data.remove::<bool>(id.with("entered"));
    });
    let edited = draft.is_some() || response.changed();
    (edited && !ui.input(|input| input.key_pressed(egui::Key::Escape))).then_some(text)
}

/// What a drive makes of a number.
#[derive(Clone, Copy)]
pub(super) struct Drive<'a> {
    pub value: &'a Value,
    /// Whether the drive names the number that it sets. If not, setting that does nothing.
    pub reads_setting: bool,
}

/// Shows what follows a parameter's name, and returns the text of any value that was just asked for.
pub(super) fn widget(
    ui: &mut Ui,
    spec: &Spec,
    value: &Value,
    driven: Option<Drive>,
) -> Option<String> {
    let (whole, gap, text) = (whole(ui), ui.spacing().item_spacing.x, value.to_string());
    match (value, spec.kind) {
        (_, Kind::Choice(names)) => {
            let offers: Vec<_> =
                names.iter().map(|&name| (words::choice(spec, name), name.into())).collect();
            offer(ui, &words::choice(spec, &text), whole, &offers, false)
        }
        (Value::Switch(on), _) => {
            ui.checkbox(&mut on.clone(), "").changed().then(|| (!on).to_string())
        }
        (Value::Color(color), _) => {
            ui.spacing_mut().interact_size.x = WIDGET;
            pick(ui, *color).map(|color| color.to_string()).or(typed(ui, &text, TYPED, ""))
        }
        (Value::Palette(palette), _) => choose_palette(ui, palette, whole - BROWSE - gap),
        (_, Kind::Text | Kind::Point | Kind::Points) => typed(ui, &text, whole, ""),
        (&Value::Layers(chosen), _) => choose_layers(ui, spec.layers, chosen, whole),
        (_, Kind::Times) => typed(ui, &text, whole, "always, or seconds: 2,6"),
        (_, Kind::Seed) => typed(ui, &text, whole, "the piece's"),
        (_, Kind::File(kind)) => {
            if value.file().is_some_and(|file| file.is_missing()) {
                ui.visuals_mut().override_text_color = Some(WRONG);
            }
            let has_layers = kind.takes_layer() && !spec.layers.is_empty();
            let room = whole - BROWSE - gap - if has_layers { LAYER + gap } else { 0.0 } - gap;
            let file = choose_file(ui, (!text.is_empty()).then_some(Path::new(&text)), room);
            let own = spec.groups.first().map(|layer| layer.name);
            let others = spec.layers.iter().copied().filter(|&layer| Some(layer) != own);
            has_layers.then(|| choose(ui, "Layer", LAYER, others)).flatten().or(file)
        }
        _ => {
            let overriding = driven.filter(|driven| !driven.reads_setting);
            let result = overriding.and_then(|driven| driven.value.number());
            let text = result.map_or(text, |number| spec.nearest(number, 3).to_string());
            slide(ui, spec, value, driven).or(typed(ui, &text, TYPED, ""))
        }
    }
}

/// A driven slider moves by itself, except under the pointer if it has a setting to show.
fn slide(ui: &mut Ui, spec: &Spec, value: &Value, driven: Option<Drive>) -> Option<String> {
    let is_free = driven.is_none_or(|driven| driven.reads_setting);
    let slider = |ui: &mut Ui| {
        let last = ui.read_response(ui.next_auto_id());
        let is_held = is_free && last.is_some_and(|last| last.hovered() || last.dragged());
        let shown = driven.filter(|_| !is_held).map_or(value, |driven| driven.value);
        let ([min, max], mut number) = (spec.range, shown.number()?);
        ui.visuals_mut().selection.bg_fill = MOVING;
        let slider = egui::Slider::new(&mut number, min..=max).logarithmic(spec.log);
        let slider =
            slider.smallest_positive(spec.least_positive()).trailing_fill(driven.is_some());
        let response =
            ui.add(slider.show_value(false).smart_aim(false).clamping(egui::SliderClamping::Edits));
        let response = response.on_hover_text(&spec.doc).on_disabled_hover_text(format!(
            "The drive sets it. Name {} in the drive, and the slider counts again.",
            spec.name
        ));
        response.changed().then(|| spec.nearest(number, 3).to_string())
    };
    ui.add_enabled_ui(is_free, slider).inner
}

/// The button that opens a file dialog. It returns whether it was clicked.
pub(super) fn browse(ui: &mut Ui, tip: &str) -> bool {
    ui.add_sized([BROWSE, HEIGHT], Button::new("…")).on_hover_text(tip).clicked()
}

/// A box with a file's name, which gives way to its path for typing, and a button to clear it.
pub(super) fn choose_file(ui: &mut Ui, file: Option<&Path>, width: f32) -> Option<String> {
    let path = file.unwrap_or(Path::new(""));
    let is_typing = ui.memory(|memory| memory.has_focus(typed_id(ui)));
    let shown = path.file_name().filter(|_| !is_typing).unwrap_or(path.as_os_str());
    let room = if file.is_some() { width - HEIGHT - ui.spacing().item_spacing.x } else { width };
    let typed = typed(ui, &shown.to_string_lossy(), room, "no file");
    let clear = |ui: &mut Ui| {
        ui.add_sized([HEIGHT; 2], Button::new("×"))
            .on_hover_text(format!("Do without {}", path.display()))
    };
    (file.is_some() && clear(ui).clicked()).then(String::new).or(typed)
}

/// A drop-down list of names, each with the text that it stands for. It returns the text that was picked.
pub(super) fn offer(
    ui: &mut Ui,
    current: &str,
    width: f32,
    offers: &[(String, String)],
    shows_texts: bool,
) -> Option<String> {
    let list = |ui: &mut Ui| {
        let mut picked = None;
        for (name, text) in offers {
            let beside = egui::RichText::new(if shows_texts {
                text.replace('x', " × ")
            } else {
                String::new()
            })
            .weak();
            picked = ui
                .add(Button::selectable(name == current, name).right_text(beside))
                .clicked()
                .then(|| text.clone())
                .or(picked);
        }
        picked
    };
    // A list would grow with its text.
    ui.allocate_ui([width, HEIGHT].into(), |ui| {
        combo_box(ui, current, width).truncate().show_ui(ui, list).inner
    })
    .inner?
}

/// A drop-down list. It returns the item that was picked.
pub(super) fn choose<'a>(
    ui: &mut Ui,
    current: &str,
    width: f32,
    items: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let offers: Vec<_> = items.map(|item| (item.into(), item.into())).collect();
    offer(ui, current, width, &offers, false)
}

/// A drop-down list with a box to tick for each layer. It returns the text of the list, if that has changed.
fn choose_layers(ui: &mut Ui, all: &[&str], chosen: Option<&[&str]>, width: f32) -> Option<String> {
    let old = chosen.unwrap_or(all);
    let list = |ui: &mut Ui| {
        let is_ticked = |name: &&str| {
            let mut is_ticked = old.contains(name);
            ui.checkbox(&mut is_ticked, *name);
            is_ticked
        };
        all.iter().rev().copied().filter(is_ticked).collect::<Vec<_>>()
    };
    let text = match chosen {
        None => "every layer".into(),
        Some([]) => "no layer".into(),
        Some(names) => names.join(", "),
    };
    let combo = combo_box(ui, &text, width)
        .truncate()
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let new = combo.show_ui(ui, list).inner.filter(|new| new.len() != old.len())?;
    Some(if new.len() == all.len() {
        String::new()
    } else {
        format!("{},{}", Value::NO_LAYERS, new.join(","))
    })
}

fn combo_box(ui: &Ui, text: &str, width: f32) -> ComboBox {
    ComboBox::from_id_salt(ui.next_auto_id()).width(width).height(400.0).selected_text(text)
}

/// Shows a swatch, and returns the colour that was just picked or typed in its place.
fn pick(ui: &mut Ui, color: Color) -> Option<Color> {
    let (area, swatch) = ui.allocate_exact_size(ui.spacing().interact_size, Sense::click());
    let edge = (1.0, ui.style().interact(&swatch).bg_fill);
    let [red, green, blue] = color.to_rgb8();
    let mut shown = Color32::from_rgb(red, green, blue);
    ui.painter().rect(area, 2.0, shown, edge, StrokeKind::Inside);

    let complaint = swatch.id.with("complaint");
    let picker = |ui: &mut Ui| {
        ui.set_max_width(PICKER);
        ui.spacing_mut().slider_width = PICKER;
        let is_picked = color_picker_color32(ui, &mut shown, Alpha::Opaque);
        let picked = is_picked.then(|| Ok(Color::rgb8(shown.r(), shown.g(), shown.b())));
        let written = typed(ui, &color.to_string(), PICKER, "#c33, navy, oklch(0.6 0.2 30)");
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

fn choose_palette(ui: &mut Ui, current: &Palette, width: f32) -> Option<String> {
    let list = |ui: &mut Ui| {
        let mut picked = None;
        for palette in Palette::named() {
            let button = Button::selectable(palette == *current, palette.to_string());
            let button = ui.add(button.min_size([width + BROWSE, HEIGHT].into()));
            let area = button.rect.shrink(2.0).with_min_x(button.rect.left() + 70.0);
            let step = area.width() / palette.colors().len() as f32;
            for (i, color) in palette.colors().iter().enumerate() {
                let [red, green, blue] = color.to_rgb8();
                let swatch = area.with_min_x(area.left() + step * i as f32);
                ui.painter().rect_filled(swatch, 0.0, Color32::from_rgb(red, green, blue));
            }
            picked = picked.or(button.clicked().then(|| palette.to_string()));
        }
        ui.separator();
        // A click does not close this list by itself, because one in the box has to leave it open.
        picked.or(typed(ui, &current.to_string(), width, "#111, #c33, …")).inspect(|_| ui.close())
    };
    let text = current.to_string();
    let combo = combo_box(ui, if text.starts_with('#') { "custom" } else { &text }, width);
    combo.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, list).inner?
}

/// A line with a swatch for each colour, which opens a picker, and buttons for one colour fewer or more. It returns the
/// colours if they have changed.
pub(super) fn swatches(ui: &mut Ui, old: &[Color]) -> Option<Vec<Color>> {
    let (width, mut colors) = (whole(ui), old.to_vec());
    ui.horizontal(|ui| {
        name_within(ui, "", false, NAME - 2.0 * (HEIGHT + ui.spacing().item_spacing.x));
        let mut press = |text, tip, is_enabled| {
            let button = |ui: &mut Ui| {
                ui.add_sized([HEIGHT; 2], Button::new(text).frame_when_inactive(false))
            };
            ui.add_enabled_ui(is_enabled, button).inner.on_hover_text(tip).clicked()
        };
        if press("−", "Take the last colour away", old.len() > 1) {
            colors.pop();
        }
        if press("+", "Add a colour", old.len() < MAX_COLORS) {
            colors.extend(old.last());
        }
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().interact_size.x = width / colors.len() as f32;
        colors.iter_mut().for_each(|color| *color = pick(ui, *color).unwrap_or(*color));
    });
    (colors != old).then_some(colors)
}
