//! The buttons and boxes above the lanes.

use egui::Ui;

use super::clock::time_box;
use super::pass::Pass;
use crate::live::Command;
use crate::piece::Edit;
use crate::studio::action::{Action, Purpose, TimeAction};
use crate::studio::commands::cuts;
use crate::studio::controls::{self, button};
use crate::studio::menu_bar::Menus;

/// The range with one of its ends moved. A start that is past the end takes the end along.
pub(super) fn range_with([first, end]: [u32; 2], from: Option<u32>, to: Option<u32>) -> Edit {
    let end = from.filter(|&from| from >= end).map_or(end, |from| from + end - first);
    Edit::Range(Some([from.unwrap_or(first), to.unwrap_or(end)]))
}

/// The moment and the range.
pub(super) fn transport(ui: &mut Ui, pass: &mut Pass) {
    let (status, range @ [first, end]) = (pass.status, pass.range());
    let moves = [
        ("|<", "To the start of the range (Home)", Command::Seek(first)),
        ("<", "One step back (the , key)", Command::StepBack),
        (">", "One step on (the . key)", Command::Step),
    ];
    for (text, tip, command) in moves {
        if button(ui, text, tip) {
            pass.send(command);
        }
    }
    time_box(ui, pass, "Time", status.position)
        .into_iter()
        .for_each(|step| pass.send(Command::Seek(step)));
    ui.separator();
    let from = time_box(ui, pass, "Range", first);
    let to = time_box(ui, pass, "to", end);
    if from.is_some() || to.is_some() {
        pass.edit(range_with(range, from, to));
    }
    let buttons = [
        ("[", "Start the range at this moment (I)", false, TimeAction::StartRange),
        ("]", "End the range at this moment (O)", false, TimeAction::EndRange),
        ("Repeat", "Play the range round and round (L)", status.repeats, TimeAction::Repeat),
    ];
    for (text, tip, is_on, action) in buttons {
        if ui.add(egui::Button::new(text).selected(is_on)).on_hover_text(tip).clicked() {
            pass.actions.push(Action::Time(action));
        }
    }
}

/// The song, and what can be added.
pub(super) fn adding(ui: &mut Ui, pass: &mut Pass, menus: &Menus) {
    menus.menu(ui, "Add a cut", cuts(), &mut pass.actions);
    let sound = pass.status.plan.sound.as_ref();
    if button(ui, "Song…", "Choose a song, for cuts to fall on its beats and for a video to carry")
    {
        pass.actions.push(Action::Choose(Purpose::Song));
    }
    if let Some(sound) = sound
        && pass.selected.is_empty()
        && let Some(path) = controls::choose_file(
            ui,
            Some(sound.path.as_deref().unwrap_or("the piece's own".as_ref())),
            170.0,
        )
    {
        pass.edit(Edit::Sound(path.trim().into()));
    }
}
