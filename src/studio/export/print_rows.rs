//! The parts of the export panel that only a print has: its inks, its profile, and the ways to see it.

use std::path::Path;

use egui::Ui;

use crate::live::{Command, Status};
use crate::piece::{Edit, Inks, MAX_INKS, SpotInk};
use crate::studio::action::{Action, Part, Purpose};
use crate::studio::controls;
use crate::units::is_none;

/// What an ink that is added starts as.
const SPARE_INKS: &str = "black=#000000, yellow=#ffe800, green=#00a95c, blue=#0078bf, pink=#ff48b0, \
    orange=#ff6c2f, purple=#765ba7, teal=#00838a";

/// A swatch for each ink. It returns the list with any change to them.
pub(super) fn ink_swatches(ui: &mut Ui, inks: &Inks) -> Option<String> {
    let colors = controls::swatches(ui, &inks.all.iter().map(|ink| ink.color).collect::<Vec<_>>())?;
    let recolor = |(ink, &color): (&SpotInk, _)| SpotInk { color, ..ink.clone() };
    let mut all: Vec<_> = inks.all.iter().zip(&colors).map(recolor).collect();
    if colors.len() > all.len() {
        let spare = Inks::parse(SPARE_INKS).map_or(Vec::new(), |spare| spare.all);
        let is_new =
            |new: &SpotInk| all.iter().all(|ink| ink.name != new.name && ink.color != new.color);
        all.extend(spare.into_iter().find(is_new).filter(|_| inks.all.len() < MAX_INKS));
    }
    Some(Inks { all, paper: inks.paper }.to_string())
}

/// The name of a profile's file, and a button to choose one.
pub(super) fn profile(ui: &mut Ui, text: &str, actions: &mut Vec<Action>) -> Option<String> {
    let width = controls::whole(ui) - controls::BROWSE - ui.spacing().item_spacing.x;
    let typed = controls::choose_file(ui, Some(Path::new(text)).filter(|_| !is_none(text)), width);
    if controls::browse(ui, "Choose the ICC profile that the printer gave you") {
        actions.push(Action::Choose(Purpose::Profile));
    }
    typed.map(|typed| match std::path::absolute(typed.trim()) {
        Ok(path) if !is_none(&typed) => path.display().to_string(),
        _ => "none".into(),
    })
}

/// A checkbox for one of the ways to frame the picture.
pub(super) fn view(ui: &mut Ui, text: &str, part: Part, shown: &[Part]) -> Option<Action> {
    ui.checkbox(&mut shown.contains(&part), text).changed().then_some(Action::Toggle(part))
}

/// Whether the piece repeats. Unlike the rest of the panel, it changes the picture.
pub(super) fn tile(ui: &mut Ui, status: &Status, shown: &[Part]) -> Option<Action> {
    let row = ui.horizontal(|ui| {
        controls::name(ui, "Tile", false)
            .on_hover_text("Makes the picture repeat in both directions, with no seam");
        let mut repeats = status.plan.tile;
        let edit = ui.checkbox(&mut repeats, "").changed().then(|| Command::Edit {
            sketch: status.sketch.clone(),
            edit: Edit::Tile(repeats),
            gesture: None,
        });
        view(ui, "Show it repeated", Part::Repeat, shown).or(edit.map(Action::Engine))
    });
    row.inner
}
