//! The panel's list of layers. The topmost comes first, as it does in other design programs.

use egui::{Button, Color32, Sense, Ui};

use super::controls::{self, HEIGHT, MOVING};
use super::row::Row;
use crate::live::{Command, LayerCommand, Status};
use crate::sketch::{Layer, Value};

/// The rows that show before the list scrolls.
const ROWS: f32 = 7.5;
/// The width of the buttons that hide a layer and show it alone, in points.
const SWITCH: f32 = 36.0;

/// Shows the list, and returns what the user has just asked for.
pub(super) fn show(ui: &mut Ui, status: &Status, gesture: u64) -> Vec<Command> {
    let (stack, mut asked) = (status.sketch.stack(), Vec::new());
    let pitch = HEIGHT + ui.spacing().item_spacing.y;
    egui::ScrollArea::vertical().id_salt("layers").max_height(ROWS * pitch).show(ui, |ui| {
        for (place, layer) in stack.iter().enumerate().rev() {
            ui.horizontal(|ui| {
                asked.extend(name(ui, status, &stack, place, pitch).map(Command::Layer));
                asked.extend(switches(ui, status, layer, gesture));
            });
        }
    });
    asked.extend(ui.horizontal(|ui| buttons(ui, status, stack.len())).inner.map(Command::Layer));
    let renamed = ui.horizontal(|ui| {
        controls::name(ui, "Name", false)
            .on_hover_text("What mattes, formulas and the timeline call the layer.");
        controls::typed(ui, stack[status.layer].name, controls::whole(ui), "")
    });
    // A click on another layer ends the typing, and the name is for the one that was selected.
    let renamed = renamed.inner.map(|name| Command::Layer(LayerCommand::Rename(name)));
    renamed.into_iter().chain(asked).collect()
}

/// A click selects the layer, and a drag moves it.
fn name(
    ui: &mut Ui,
    status: &Status,
    stack: &[Layer],
    place: usize,
    pitch: f32,
) -> Option<LayerCommand> {
    let (layer, gap) = (&stack[place], ui.spacing().item_spacing.x);
    let sketch = if layer.name == layer.sketch.name { "" } else { layer.sketch.name };
    let button = Button::selectable(place == status.layer, layer.name).right_text(
        egui::RichText::new(sketch).color(Color32::from_gray(if place == status.layer {
            200
        } else {
            130
        })),
    );
    let size = [ui.available_width() - 2.0 * (SWITCH + gap), HEIGHT];
    let response = ui.add_sized(size, button.truncate().sense(Sense::click_and_drag()));
    let (area, pointer) = (response.rect, response.interact_pointer_pos());
    let rows = pointer.map_or(0.0, |pointer| ((area.center().y - pointer.y) / pitch).round());
    let to = place.saturating_add_signed(rows as isize).min(stack.len() - 1);
    if response.dragged() && to != place {
        let rows = to as f32 - place as f32;
        let y = area.center().y - (rows + 0.5 * rows.signum()) * pitch;
        ui.painter().hline(area.x_range(), y, (2.0, MOVING));
    }
    match response.drag_stopped() && to != place {
        true => Some(LayerCommand::Move { from: place, to }),
        false => {
            (response.clicked() || response.drag_stopped()).then_some(LayerCommand::Select(place))
        }
    }
}

fn switches(ui: &mut Ui, status: &Status, layer: &Layer, gesture: u64) -> Vec<Command> {
    let all =
        [("hidden", "Hide", "Leave it out of the picture"), ("solo", "Solo", "Show it alone")];
    let switch = |(setting, text, tip)| {
        let index = layer.setting(setting)?;
        let is_on = status.settings[index] == Value::Switch(true);
        let button = ui.add_sized([SWITCH, HEIGHT], Button::new(text).small().selected(is_on));
        let row = Row::new(status, index, gesture, false);
        button.on_hover_text(tip).clicked().then(|| row.ask(&(!is_on).to_string()))
    };
    all.into_iter().filter_map(switch).flatten().collect()
}

fn buttons(ui: &mut Ui, status: &Status, count: usize) -> Option<LayerCommand> {
    ui.spacing_mut().button_padding.x = 5.0;
    let added = ui.menu_button("Add", |ui| {
        let all = status.catalog.for_layers();
        let sketches = all.sketches.iter().map(|entry| (entry.name, entry.description));
        let is_plain = |preset: &&crate::sketch::Preset| !preset.is_composed();
        let presets =
            all.presets.iter().filter(is_plain).map(|preset| (preset.name, preset.description()));
        let sketch = menu(ui, sketches.collect());
        sketch.or(ui.menu_button("Preset", |ui| menu(ui, presets.collect())).inner.flatten())
    });
    let from = status.layer;
    let all = [
        ("Duplicate", true, LayerCommand::Duplicate),
        ("Delete", count > 1, LayerCommand::Delete),
        ("Raise", from + 1 < count, LayerCommand::Raise),
        ("Lower", from > 0, LayerCommand::Lower),
    ];
    all.into_iter().fold(added.inner.flatten(), |asked, (text, is_enabled, command)| {
        ui.add_enabled(is_enabled, Button::new(text)).clicked().then_some(command).or(asked)
    })
}

/// A button for each name, with its description.
fn menu(ui: &mut Ui, items: Vec<(&str, &str)>) -> Option<LayerCommand> {
    let list = |ui: &mut Ui| {
        items.into_iter().fold(None, |picked, (name, tip)| {
            controls::button(ui, name, tip).then(|| LayerCommand::Add(name.into())).or(picked)
        })
    };
    egui::ScrollArea::vertical().max_height(420.0).show(ui, list).inner
}
