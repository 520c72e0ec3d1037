//! The boxes for what is selected.

use std::path::Path;

use egui::Ui;

use super::clock::{time_box, time_box_or_end};
use super::lanes;
use super::pass::Pass;
use crate::error::Result;
use crate::live::{Command, PREROLL};
use crate::piece::{Edit, FOR_EVER, Item, ItemEdit, KeyEdit, Lane, Subject};
use crate::sketch::Value;
use crate::studio::action::{Action, TimeAction};
use crate::studio::controls::{self, button};
use crate::studio::words::words;
use crate::timeline::{Ease, seconds};
use crate::units::{parse_glide, parse_whole};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass) {
    let Some(first) = pass.selected.iter().copied().min_by_key(|&item| pass.ends(item)[0]) else {
        return;
    };
    ui.separator();
    let name = match pass.selected[..] {
        [Item { lane: Lane::Cuts, .. }] => "Cut at".into(),
        [Item { lane: lane @ Lane::Layer(_), .. }] => {
            format!("{} from", lanes::name(pass.status, lane))
        }
        [item] => format!("{} at", lanes::name(pass.status, item.lane)),
        _ => format!("{} items from", pass.selected.len()),
    };
    let start = pass.ends(first)[0];
    match (time_box(ui, pass, &name, start), first.lane) {
        (Some(step), Lane::Layer(_)) if pass.selected.len() == 1 => {
            trim(pass, first, [step.saturating_sub(pass.origin(first)), first.steps[1]])
        }
        (Some(step), _) => pass.move_selected(i64::from(step) - i64::from(start)),
        (None, _) => {}
    }
    let edit = match pass.selected.len() {
        1 => details(ui, pass, first),
        _ => arrival(ui, pass),
    };
    match edit {
        Some(Ok(edit)) => pass.edit(edit),
        Some(Err(error)) => pass.send(Command::Complain(error)),
        None => {}
    }
    if button(ui, "Delete", "The Delete key") {
        pass.actions.push(Action::Time(TimeAction::Delete));
    }
}

fn trim(pass: &mut Pass, bar: Item, steps: [u32; 2]) {
    pass.edit(Edit::Items(ItemEdit::Trim(bar, steps)));
    *pass.selected = vec![Item { steps, ..bar }];
}

fn text_box(ui: &mut Ui, name: &str, shown: &str, width: f32) -> Option<String> {
    ui.label(name);
    controls::typed(ui, shown, width, "")
}

fn details(ui: &mut Ui, pass: &mut Pass, item: Item) -> Option<Result<Edit>> {
    let (status, step) = (pass.status, item.steps[0]);
    let value_box = |ui: &mut Ui, name: &str, index: usize, value: &Value| {
        let text = text_box(ui, name, &value.to_string(), 56.0)?;
        Some(status.sketch.specs[index].parse(&text, Path::new("")))
    };
    match item.lane {
        Lane::Layer(show) => {
            let end = Some(pass.ends(item)[1]).filter(|&end| end != FOR_EVER);
            time_box_or_end(ui, pass, "to", end)
                .into_iter()
                .for_each(|end| trim(pass, item, [step, end.saturating_sub(pass.origin(item))]));
            let fade = status
                .sketch
                .layers
                .iter()
                .find(|layer| layer.settings.contains(&show))?
                .setting("fade")?;
            Some(
                value_box(ui, "Fade, in seconds", fade, &status.settings[fade])?
                    .map(|value| Edit::Replace(fade, value)),
            )
        }
        Lane::Cuts => {
            let seed = status.items.event_of(item)?.seed;
            let typed = seed.and_then(|seed| text_box(ui, "Seed", &seed.to_string(), 56.0));
            let other = (seed.is_some() && button(ui, "Another", "A new seed for this shot"))
                .then(|| Ok(crate::piece::Piece::random_seed()));
            let seed = typed
                .map(|text| parse_whole(&text, 0..=u32::MAX).map_err(|error| error.at("Seed")))
                .or(other);
            arrival(ui, pass)
                .or(seed.map(|seed| seed.map(|seed| Edit::Items(ItemEdit::Seed(step, seed)))))
        }
        Lane::Keys(index) => {
            let key = status.plan.keys(index).into_iter().find(|key| key.step() == step)?;
            let value =
                value_box(ui, "Value", index, &key.value).map(|value| value.map(KeyEdit::Set));
            ui.label("Ease").on_hover_text("How the value comes here from the keyframe before");
            let offers = Ease::ALL.map(|ease| (words(ease.name()), ease.name().to_string()));
            let picked = controls::offer(ui, &words(key.ease.name()), 72.0, &offers, false);
            let eased = Ease::ALL.into_iter().find(|ease| picked.as_deref() == Some(ease.name()));
            Some(value.or(eased.map(|ease| Ok(KeyEdit::Ease(ease))))?.map(|edit| Edit::Key {
                index,
                at: step,
                edit,
            }))
        }
        Lane::Live(Subject::Parameter(index)) => {
            let value =
                value_box(ui, "Value", index, &status.items.event_of(item)?.set.first()?.1)?;
            Some(value.map(|value| Edit::Items(ItemEdit::Value(item, value))))
        }
        Lane::Live(_) => None,
    }
}

/// How all the selected cuts arrive.
fn arrival(ui: &mut Ui, pass: &Pass) -> Option<Result<Edit>> {
    let cuts: Vec<_> =
        pass.selected.iter().copied().filter(|item| item.lane == Lane::Cuts).collect();
    let (cut, steps) = (
        pass.status.items.event_of(*cuts.first()?)?,
        cuts.iter().map(|cut| cut.steps[0]).collect(),
    );
    let text = text_box(
        ui,
        "Cross-fade",
        &format!("{} s", (seconds(cut.glide) * 100.0).round() / 100.0),
        36.0,
    );
    let mut is_drawn = cut.preroll > 0;
    if ui
        .checkbox(&mut is_drawn, "Pre-roll")
        .on_hover_text("The shot starts already drawn, and not on an empty canvas")
        .changed()
    {
        return Some(Ok(Edit::Items(ItemEdit::Preroll(steps, if is_drawn { PREROLL } else { 0 }))));
    }
    Some(
        parse_glide(&text?)
            .map(|glide| Edit::Items(ItemEdit::CrossFade(steps, glide)))
            .map_err(|error| error.at("Cross-fade")),
    )
}
