//! The two lines of buttons and boxes above the lanes.

use egui::Ui;

use super::pass::{KeyName, Pass};
use super::ruler::clock;
use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::limits;
use crate::live::Command;
use crate::piece::{Edit, KeyEdit};
use crate::studio::controls::{self, button};
use crate::timeline::Ease;
use crate::units::{parse_number, without_unit};

/// Seconds, or minutes and seconds as in `1:30.5`, as a step.
fn parse_time(text: &str) -> Result<u32> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", without_unit(text, "s")));
    let most = f64::from(limits::STEPS / STEPS_PER_SECOND);
    let seconds =
        60.0 * parse_number(minutes, 0.0..=most / 60.0)? + parse_number(seconds, 0.0..=most)?;
    Ok((seconds.min(most) * f64::from(STEPS_PER_SECOND)).round() as u32)
}

/// A box that shows a step as a time, and returns one that is typed in its place.
fn time_box(ui: &mut Ui, pass: &mut Pass, what: &str, step: u32) -> Option<u32> {
    ui.label(what);
    let typed = parse_time(&controls::typed(ui, &clock(step, true), 54.0, "")?);
    let explain = |error: Error| error.at(what).and("write seconds as in 2.5, or 1:30");
    typed.map_err(|error| pass.commands.push(Command::Complain(explain(error)))).ok()
}

/// The moment and the range.
pub(super) fn transport(ui: &mut Ui, pass: &mut Pass) {
    let (status, [first, end]) = (pass.status, pass.range());
    ui.horizontal_wrapped(|ui| {
        let moves = [
            ("|<", "To the start of the range (Home)", Command::Seek(first)),
            ("<", "One step back (the , key)", Command::StepBack),
            (">", "One step on (the . key)", Command::Step),
        ];
        for (text, tip, command) in moves {
            pass.commands.extend(button(ui, text, tip).then_some(command));
        }
        let moment = time_box(ui, pass, "time", status.position);
        pass.commands.extend(moment.map(Command::Seek));
        ui.separator();
        let from = time_box(ui, pass, "from", first);
        let from =
            button(ui, "[", "Start the range at this moment").then_some(status.position).or(from);
        let to = time_box(ui, pass, "to", end);
        let to =
            button(ui, "]", "End the range with this moment").then_some(status.position + 1).or(to);
        if from.is_some() || to.is_some() {
            // A start that is past the end takes the end along.
            let end = from.filter(|&from| from >= end).map_or(end, |from| from + end - first);
            pass.edit(Edit::Range(Some([from.unwrap_or(first), to.unwrap_or(end)])));
        }
        let tip = "Back to the whole sound, one loop, or ten seconds";
        if status.plan.steps.is_some() && button(ui, "No range", tip) {
            pass.edit(Edit::Range(None));
        }
        let tip = "Play the range and record it, with whatever you change meanwhile";
        if status.recorded.is_none() && button(ui, "Record range", tip) {
            pass.commands.push(Command::RecordRange);
        }
        let tip = "Drop the live changes, and keep the values that they end on";
        if status.performed.is_some() && button(ui, "Settle", tip) {
            pass.edit(Edit::Settle);
        }
    });
}

/// The sound, and the key that is selected.
pub(super) fn selection(ui: &mut Ui, pass: &mut Pass) {
    let plan = &pass.status.plan;
    ui.horizontal_wrapped(|ui| {
        let own = "the piece's own".as_ref();
        let file = plan.sound.as_ref().map(|sound| sound.path.as_deref().unwrap_or(own));
        if let Some(path) = controls::choose_file(ui, "sound", file, 190.0) {
            pass.edit(Edit::Sound(path.trim().into()));
        }
        let Some(KeyName { index, at }) = pass.selected else { return };
        let Some(key) = plan.keys(index).into_iter().find(|key| key.step() == at) else { return };
        ui.separator();
        let moved = time_box(ui, pass, &format!("{} at", plan.spec(index).name), pass.start() + at);
        let moved = moved.map(|step| step.saturating_sub(pass.start()));
        pass.selected = Some(KeyName { index, at: moved.unwrap_or(at) });
        ui.label("ease").on_hover_text("How the value comes here from the keyframe before");
        let eased =
            controls::choose(ui, key.ease.name(), 72.0, Ease::ALL.map(Ease::name).into_iter());
        let eased = Ease::ALL.into_iter().find(|ease| eased.as_deref() == Some(ease.name()));
        let is_deleted = button(ui, "Delete", "The Delete key")
            || !ui.text_edit_focused() && ui.input(|input| input.key_pressed(egui::Key::Delete));
        let deleted = is_deleted.then_some(KeyEdit::Delete);
        if let Some(edit) = moved.map(KeyEdit::Move).or(eased.map(KeyEdit::Ease)).or(deleted) {
            pass.edit(Edit::Key { index, at, edit });
        }
    });
}
