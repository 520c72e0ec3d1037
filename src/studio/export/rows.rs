//! A row of the export panel for each setting.

use std::path::Path;

use egui::Ui;

use super::offers::{describe, next_seeds, offers};
use super::print_rows;
use crate::canvas::{Color, Palette};
use crate::export::{Form, Seeds};
use crate::live::{Collection, Command, Status};
use crate::piece::{Edit, ExportKind, Inks, Output, Pen, Pens};
use crate::sketch::Kind;
use crate::studio::action::{Action, Part};
use crate::studio::controls::{self, NAME};
use crate::studio::row::Row;
use crate::studio::words;
use crate::units::{Paper, parse_length, parse_switch};

/// The width of a box for typing, in points.
const TYPED: f32 = 72.0;
const OWN_PENS: &str = "My own colours";

pub(super) fn show(
    ui: &mut Ui,
    status: &Status,
    form: Form,
    key: &'static str,
    gesture: u64,
    actions: &mut Vec<Action>,
) {
    let text = form.text(key);
    let picked = ui.horizontal(|ui| {
        let (name, tip) = describe(form.kind, key);
        controls::name(ui, name, false).on_hover_text(tip);
        match key {
            "profile" => print_rows::profile(ui, &text, actions),
            _ => widget(ui, status, form, key, &text),
        }
    });
    let below = match key {
        "pens" => {
            let pens = own_pens(ui, &text);
            if let Ok(Pens::Owned(pens)) = Pens::parse(&text, Path::new("")) {
                let tip = "Each line goes to the pen nearest its colour, so this gives every pen its share";
                actions.extend(as_palette(
                    ui,
                    status,
                    pens.iter().map(|pen| pen.color).collect(),
                    tip,
                    gesture,
                ));
            }
            pens
        }
        "inks" if form.has("inks") => {
            let typed = indented(ui, |ui| controls::typed(ui, &text, controls::whole(ui), ""));
            let swatches = Inks::parse(&text).ok().and_then(|inks| {
                let changed = print_rows::ink_swatches(ui, &inks);
                let tip =
                    "A colour that is one of the inks goes to that plate alone, and prints solid";
                actions.extend(as_palette(
                    ui,
                    status,
                    inks.all.iter().map(|ink| ink.color).collect(),
                    tip,
                    gesture,
                ));
                changed
            });
            typed.or(swatches)
        }
        "paper" if form.kind == ExportKind::Plot => {
            // It stands for the paper's colour.
            let background = status.sketch.background();
            actions.extend(
                background
                    .into_iter()
                    .flat_map(|index| Row::new(status, index, gesture, false).show(ui)),
            );
            None
        }
        "across" | "down" if !text.is_empty() => {
            indented(ui, |ui| controls::typed(ui, &text, controls::whole(ui), ""))
        }
        "margin" => {
            actions.extend(fill_page(ui, status, form));
            None
        }
        "traits" => {
            actions.extend(traits(ui, status));
            None
        }
        _ => None,
    };
    if let Some(text) = picked.inner.or(below) {
        actions.extend(choose(status, form, key, text).into_iter().map(Action::Engine));
    }
}

pub(super) fn indented<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.horizontal(|ui| {
        ui.add_space(NAME + ui.spacing().item_spacing.x);
        contents(ui)
    })
    .inner
}

fn widget(ui: &mut Ui, status: &Status, form: Form, key: &str, text: &str) -> Option<String> {
    let mut offers = offers(status, form, key);
    if offers.is_empty() {
        let mut is_on = parse_switch(text).unwrap_or(true);
        return ui.checkbox(&mut is_on, "").changed().then(|| is_on.to_string());
    }
    if key == "pens" {
        let count = text.parse().unwrap_or(0);
        let colors = ["#111111", "#cc3333", "#2255bb", "#2f8f4f", "#e0a020", "#8844aa"];
        offers.push((
            OWN_PENS.into(),
            if count == 0 { text.into() } else { colors[..count.min(colors.len())].join(", ") },
        ));
    }
    let name = match offers.iter().find(|offer| offer.1 == text) {
        Some(offer) => offer.0.clone(),
        None if key == "seeds"
            && let Ok(seeds) = Seeds::parse(text) =>
        {
            format!("{} seeds", seeds.count())
        }
        None => "Other".into(),
    };
    let is_typed =
        !["format", "depth", "transparent", "pens", "inks", "across", "down"].contains(&key);
    let width =
        controls::whole(ui) - if is_typed { TYPED + ui.spacing().item_spacing.x } else { 0.0 };
    let picked = controls::offer(ui, &name, width, &offers, key == "size");
    // A range leaves its second number out, which would puzzle. The summary names the seeds.
    let count = Seeds::parse(text)
        .ok()
        .filter(|_| key == "seeds" && !text.contains(','))
        .map(|seeds| seeds.count().to_string());
    picked.or(is_typed
        .then(|| controls::typed(ui, count.as_deref().unwrap_or(text), TYPED, ""))
        .flatten())
}

/// The commands that make a choice, with whatever has to change along with it.
fn choose(status: &Status, form: Form, key: &'static str, mut text: String) -> Vec<Command> {
    let set = |key, text| Command::Edit {
        sketch: status.sketch.clone(),
        edit: Edit::Export(form.kind, key, text),
        gesture: None,
    };
    let mut commands = Vec::new();
    match key {
        "size" => match Output::parse_size(&text, status.canvas) {
            Ok(size @ [width, height]) => {
                commands.extend(
                    (!Output::fits(size, status.canvas))
                        .then(|| Command::Aspect(Some(format!("{width}:{height}")))),
                );
                text = format!("{width}x{height}");
            }
            Err(error) => return vec![Command::Complain(error.at("Size"))],
        },
        "seeds" if let Ok(count) = text.trim().parse::<u32>() => text = next_seeds(status, count),
        "nib" if text.trim().parse::<f64>().is_ok() => text += "mm",
        // A sheet has two directions, and its seeds take one.
        "down" if !text.is_empty() && !form.text("across").is_empty() => {
            commands.push(set("seeds", String::new()))
        }
        "across" | "down" if form.piece.exports.get(ExportKind::Sheet, "seeds").is_none() => {
            commands.push(set("seeds", next_seeds(status, 4)))
        }
        _ => {}
    }
    commands.push(set(key, text));
    commands
}

/// A swatch for each pen, if the pens have colours of their own.
fn own_pens(ui: &mut Ui, text: &str) -> Option<String> {
    let Pens::Owned(pens) = Pens::parse(text, Path::new("")).ok()? else { return None };
    let colors = controls::swatches(ui, &pens.iter().map(|pen| pen.color).collect::<Vec<Color>>())?;
    let names = pens.into_iter().map(|pen| pen.name).chain(std::iter::repeat(None));
    Some(
        Pens::Owned(
            colors.into_iter().zip(names).map(|(color, name)| Pen { name, color }).collect(),
        )
        .text(),
    )
}

/// Offers to colour the selected layer with the pens or the inks.
fn as_palette(
    ui: &mut Ui,
    status: &Status,
    colors: Vec<Color>,
    tip: &str,
    gesture: u64,
) -> Vec<Action> {
    let index = status.sketch.stack()[status.layer].parameter("palette", Kind::Palette);
    let Some(index) = index else { return Vec::new() };
    let palette = Palette::new(colors).to_string();
    let is_clicked = indented(ui, |ui| controls::button(ui, "Use them as the palette", tip));
    let commands = is_clicked.then(|| Row::new(status, index, gesture, false).ask(&palette));
    commands.into_iter().flatten().map(Action::Engine).collect()
}

/// Offers to give the canvas the shape of the page inside its margin.
fn fill_page(ui: &mut Ui, status: &Status, form: Form) -> Option<Action> {
    let margin = parse_length(&form.text("margin"), 0.0).ok()?;
    let [width, height] = Paper::parse(&form.text("paper"))
        .ok()?
        .for_canvas(status.canvas)
        .map(|side| side - 2.0 * margin);
    let mismatch = width / height * f64::from(status.canvas[1]) / f64::from(status.canvas[0]);
    let would_change = width.min(height) > 0.0 && (mismatch - 1.0).abs() > 0.005;
    let button = |ui: &mut Ui| ui.add_enabled(would_change, egui::Button::new("Fill the page"));
    let is_clicked = indented(ui, button)
        .on_hover_text("Gives the canvas the shape of the page inside its margin")
        .clicked();
    is_clicked.then(|| Action::Engine(Command::Aspect(Some(format!("{width}:{height}")))))
}

/// Says what varies from seed to seed, and leads to where that is chosen.
fn traits(ui: &mut Ui, status: &Status) -> Vec<Action> {
    let names: Vec<_> = status
        .plan
        .traits
        .iter()
        .map(|known| words::words(known.name.rsplit('.').next().unwrap_or_default()))
        .collect();
    ui.weak(if names.is_empty() {
        "No parameter varies with the seed yet.".into()
    } else {
        format!("With the seed vary: {}.", names.join(", "))
    });
    let is_clicked = indented(ui, |ui| {
        controls::button(
            ui,
            "Choose what varies",
            "Shows the seeds, and a die beside each parameter",
        )
    });
    if is_clicked {
        vec![Action::Toggle(Part::Export), Action::Engine(Command::Browse(Some(Collection::Seeds)))]
    } else {
        Vec::new()
    }
}
