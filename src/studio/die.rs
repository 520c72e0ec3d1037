//! A parameter's controls for varying with the seed: the die beside its name, and its range.

use egui::{Color32, Rect, Sense, StrokeKind, Ui, Vec2};

use super::controls::{self, HEIGHT, MOVING};
use crate::error::Result;
use crate::piece::{Edit, Spread, Trait};
use crate::sketch::Spec;

/// In points.
pub(super) const WIDTH: f32 = 12.0;

/// What turns a parameter's varying on or off, and the words for that.
pub(super) fn switch(index: usize, known: Option<&Trait>) -> (&'static str, Edit) {
    match known {
        Some(_) => ("Lock it at this value", Edit::Lock(index)),
        None => ("Vary it with the seed", Edit::VaryAround(index)),
    }
}

/// Shows the die, which is lit while the parameter varies.
pub(super) fn show(ui: &mut Ui, index: usize, known: Option<&Trait>) -> Option<Edit> {
    let (area, button) = ui.allocate_exact_size([WIDTH, HEIGHT].into(), Sense::CLICK);
    let face = Rect::from_center_size(area.center(), Vec2::splat(WIDTH - 1.0));
    let pips = |color| {
        for off in [-2.8, 0.0, 2.8] {
            ui.painter().circle_filled(face.center() + Vec2::splat(off), 1.1, color);
        }
    };
    if known.is_some() {
        ui.painter().rect_filled(face, 2.0, MOVING);
        pips(Color32::BLACK);
    } else {
        let color = if button.hovered() { MOVING } else { Color32::from_gray(110) };
        ui.painter().rect_stroke(face, 2.0, (1.0, color), StrokeKind::Inside);
        pips(color);
    }
    let (action, edit) = switch(index, known);
    let state = known.map_or(String::new(), |known| match &known.spread {
        Spread::Between(_, [from, to]) => format!("The seed draws it from {from} to {to}. "),
        Spread::Among(all) => format!("The seed draws {} from {} options. ", known.name, all.len()),
    });
    button.on_hover_text(format!("{state}{action}.")).clicked().then_some(edit)
}

/// A line with a box for each end, if the trait has a range.
pub(super) fn range(ui: &mut Ui, spec: &Spec, known: &Trait) -> Option<Result<Edit>> {
    let Spread::Between(index, ends) = &known.spread else { return None };
    let line = ui.horizontal(|ui| {
        controls::name(ui, "", false);
        let typed = [0, 1].map(|end| {
            ui.label(["from", "to"][end]);
            controls::typed(ui, &ends[end].to_string(), controls::TYPED, "").map(|text| (end, text))
        });
        let (end, text) = typed.into_iter().flatten().next()?;
        Some(spec.parse(&text, "".as_ref()).and_then(|value| {
            let mut ends = ends.clone();
            // An end that passes the other takes it along.
            let numbers = value.number().zip(ends[1 - end].number());
            if numbers.is_some_and(|(new, other)| (new > other) == (end == 0)) {
                ends[1 - end] = value.clone();
            }
            ends[end] = value;
            Trait::between(spec, *index, ends).map(Edit::Vary)
        }))
    });
    line.inner
}
