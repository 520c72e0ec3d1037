//! The panel's part for guides: the tools, the list, and the selected guide's values.

use egui::{Button, Color32, RichText, Ui};

use super::selection::Guiding;
use crate::flow::guides::Arrows;
use crate::live::Status;
use crate::sketch::{GuideEntry, GuideKind, Value};
use crate::studio::action::{Action, Part, Purpose};
use crate::studio::controls::{self, HEIGHT, WRONG};
use crate::studio::menu_bar::Menus;
use crate::studio::row::Row;
use crate::studio::words::words;

/// The rows that show before the list scrolls.
const ROWS: f32 = 4.5;

/// `fields` has the field of each layer that has one, once there is a picture.
pub fn show(
    ui: &mut Ui,
    guiding: &mut Guiding,
    menus: &Menus,
    fields: &[Option<Arrows>],
    gesture: u64,
    actions: &mut Vec<Action>,
) {
    let status = menus.status;
    tools(ui, guiding);
    if !fields.is_empty() && fields.iter().all(Option::is_none) {
        ui.colored_label(WRONG, "Nothing in this picture follows a field. Try the sketch flowfield, streamlines or ribbons.");
    }
    // A click on another guide ends the typing, and the name is for the one that was selected.
    let clicked = list(ui, guiding, status);
    ui.horizontal(|ui| {
        actions.extend(flow_round(ui, guiding, status, fields));
        let delete = guiding.delete(status);
        let is_pressed = ui
            .add_enabled(delete.is_some(), Button::new("Delete"))
            .on_hover_text("Delete")
            .clicked();
        actions.extend(delete.filter(|_| is_pressed).map(Action::Engine));
        let arrows = Button::new("Arrows").selected(menus.shown.contains(&Part::Arrows));
        let is_pressed = ui.add(arrows).on_hover_text("Show the field as arrows: A").clicked();
        actions.extend(is_pressed.then_some(Action::Toggle(Part::Arrows)));
    });
    if let Some(guide) = guiding.place(status).map(|place| &status.sketch.guides[place]) {
        let rows = egui::ScrollArea::vertical().id_salt(guide.name).min_scrolled_height(0.0);
        rows.max_height(ui.available_height() - 3.0 * HEIGHT).show(ui, |ui| {
            let typed = ui.horizontal(|ui| {
                controls::name(ui, "Name", false)
                    .on_hover_text("What formulas and the timeline call the guide.");
                controls::typed(ui, guide.name, controls::whole(ui), "")
            });
            actions.extend(
                typed
                    .inner
                    .and_then(|name| guiding.rename(status, name.trim()))
                    .map(Action::Engine),
            );
            for index in guide.params.clone().filter(|&index| has_effect(status, guide, index)) {
                let row = Row::new(status, index, gesture, menus.shown.contains(&Part::Timeline));
                actions.extend(ui.push_id(index, |ui| row.show(ui)).inner);
            }
        });
    }
    clicked.inspect(|name| guiding.selected = name.to_string());
}

fn tools(ui: &mut Ui, guiding: &mut Guiding) {
    let width = controls::share(ui, GuideKind::ALL.len());
    ui.horizontal(|ui| {
        for kind in GuideKind::ALL {
            if controls::toggle(
                ui,
                width,
                &words(kind.name()),
                kind.description(),
                guiding.tool == kind,
            ) {
                guiding.tool = kind;
            }
        }
    });
    ui.weak(match guiding.tool {
        GuideKind::Curve => "Drag on the picture, the way that the flow should go.",
        GuideKind::Vortex | GuideKind::Attractor => {
            "Click the picture, or drag outward for its reach."
        }
        GuideKind::Obstacle => "Draw round what the flow should keep out of.",
    });
}

/// It returns the name that was clicked.
fn list(ui: &mut Ui, guiding: &Guiding, status: &Status) -> Option<&'static str> {
    let (pitch, mut clicked) = (HEIGHT + ui.spacing().item_spacing.y, None);
    egui::ScrollArea::vertical().id_salt("guides").max_height(ROWS * pitch).show(ui, |ui| {
        for guide in &status.sketch.guides {
            let source = guide.setting("file").map(|index| &status.settings[index]);
            let note = match source {
                Some(Value::Layer(name)) => format!("round {name}"),
                _ if guide.name.starts_with(guide.kind.name()) => String::new(),
                _ => guide.kind.name().into(),
            };
            let button = Button::selectable(guide.name == guiding.selected, guide.name)
                .right_text(RichText::new(note).color(Color32::from_gray(170)));
            if ui.add_sized([ui.available_width(), HEIGHT], button.truncate()).clicked() {
                clicked = Some(guide.name);
            }
        }
    });
    clicked
}

/// The menu that makes an obstacle of an SVG, or of a layer that does not flow itself.
fn flow_round(
    ui: &mut Ui,
    guiding: &mut Guiding,
    status: &Status,
    fields: &[Option<Arrows>],
) -> Option<Action> {
    let offers = |ui: &mut Ui| {
        let is_still = |place: usize| fields.get(place).is_none_or(Option::is_none);
        let mut picked = None;
        for (_, layer) in
            status.sketch.layers.iter().enumerate().rev().filter(|own| is_still(own.0))
        {
            if ui.button(format!("The layer {}", layer.name)).clicked() {
                picked = Some(Action::Engine(guiding.flow_round(status, layer.name)));
            }
        }
        ui.button("An SVG file…").clicked().then_some(Action::Choose(Purpose::Obstacle)).or(picked)
    };
    ui.menu_button("Flow round…", offers).inner.flatten()
}

/// An obstacle has rows for each of the things that it can be made of, and shows those that it uses.
fn has_effect(status: &Status, guide: &GuideEntry, index: usize) -> bool {
    let value = |name| guide.setting(name).map(|index| &status.settings[index]);
    let is_drawn = matches!(value("points"), Some(Value::Points(points)) if !points.0.is_empty());
    match guide.kind.declared()[index - guide.params.start].name {
        "on" => status.sketch.has_layers(),
        "points" | "smooth" => is_drawn,
        "file" => !is_drawn || value("file") != Some(&Value::File(None)),
        "at" | "width" | "turn" => value("file").is_none_or(|file| file.file().is_some()),
        _ => true,
    }
}
