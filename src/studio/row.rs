//! One parameter in the panel: its name, its widget, its keyframe and its drive.

use std::path::Path;

use egui::{Sense, Ui};

use super::action::{Action, Purpose};
use super::controls::{self, Drive, HEIGHT, NAME};
use super::formula_box::FormulaBox;
use super::timeline::diamond;
use super::{die, idle, words};
use crate::canvas::Palette;
use crate::error::{Error, Result};
use crate::live::{Collection, Command, Learning, Status};
use crate::piece::{Edit, Key, KeyEdit};
use crate::sketch::{Kind, Layer, Spec, Value};

/// The width of the button for a keyframe, in points.
const KEY: f32 = 12.0;

pub(super) struct Row<'a> {
    status: &'a Status,
    index: usize,
    spec: &'a Spec,
    value: &'a Value,
    gesture: u64,
    /// The parameter's keys, while the timeline is open.
    keys: Option<Vec<Key>>,
}

impl<'a> Row<'a> {
    pub fn new(status: &'a Status, index: usize, gesture: u64, has_timeline: bool) -> Self {
        let (spec, value) = (&status.sketch.specs[index], &status.settings[index]);
        let keys = (has_timeline && spec.eases()).then(|| status.plan.keys(index));
        // Each parameter has gestures of its own: one press may end typing and start a drag.
        Self { status, index, spec, value, gesture: gesture << 16 | index as u64, keys }
    }

    /// Returns what the user has just asked for.
    pub fn show(&self, ui: &mut Ui) -> Vec<Action> {
        let Self { spec, value, .. } = *self;
        let (idle, mut browses) = (idle::why(self.status, self.index), false);
        if idle.is_some() {
            ui.multiply_opacity(0.5);
        }
        let drive = self.status.plan.drives.get(&self.index);
        let (is_formula, text) = (spec.kind == Kind::Formula, value.to_string());
        let formula = FormulaBox {
            id: ui.id().with("formula"),
            running: if is_formula { &text } else { drive.map_or("", |drive| &drive.text) },
            scope: &spec.scope,
            purpose: spec.purpose(),
            hint: match spec.kind {
                Kind::Formula => "such as [-v, u]",
                Kind::Point => "such as [400 + 50*wave(4), 300]",
                _ => "such as 2 + wave(4), or 1 + 6*bass",
            },
        };
        ui.set_max_width(NAME + ui.spacing().item_spacing.x + controls::whole(ui));
        let is_typed = formula.is_in_use(ui);
        let line = ui.horizontal(|ui| {
            let named = self.name(ui, &formula, idle.as_deref());
            if let Kind::File(kind) = spec.kind {
                browses = controls::browse(ui, &format!("Choose {}", kind.allowed()));
            }
            let asked = match is_formula {
                true if is_typed => None,
                true => ui.vertical(|ui| formula.show(ui)).inner,
                false => {
                    let driven = drive.map(|drive| Drive {
                        value: &self.status.driven[self.index],
                        reads_setting: drive.parameters().any(|read| read == self.index),
                    });
                    controls::widget(ui, spec, value, driven)
                }
            };
            if spec.kind == Kind::Palette {
                browses = controls::browse(
                    ui,
                    "Take the colours from a palette file, or from a picture of swatches",
                );
            }
            asked.and_then(|text| self.handle(ui, &formula, &text)).or(named)
        });
        let below = match value {
            Value::Palette(palette) => controls::swatches(ui, palette.colors())
                .and_then(|colors| self.set(&Palette::new(colors).to_string())),
            _ if !is_typed => None,
            _ if is_formula => formula.show(ui).and_then(|text| self.set(&text)),
            _ => formula.show(ui).map(|text| self.drive(&text)),
        };
        let shows_seeds = self.status.browsing() == Some(Collection::Seeds);
        let known = self.status.plan.trait_of(self.index).filter(|_| shows_seeds);
        let range = known.and_then(|known| die::range(ui, spec, known));
        let commands = self.at_rest(line.inner.or(below).or(range.map(|edit| self.edit(edit))));
        let dialog = browses
            .then(|| Action::Choose(Purpose::Parameter(self.status.sketch.clone(), self.index)));
        commands.into_iter().map(Action::Engine).chain(dialog).collect()
    }

    /// The commands that give the parameter a value, as typing it would.
    pub fn ask(&self, text: &str) -> Vec<Command> {
        self.at_rest(self.set(text))
    }

    /// Changing a keyframe pauses the piece, or a drag would leave a keyframe at every step.
    fn at_rest(&self, asked: Option<Command>) -> Vec<Command> {
        let rests = matches!(&asked, Some(Command::Edit { edit: Edit::Key { edit: KeyEdit::Set(new), .. }, .. }) if new != self.value);
        let rest = (rests && self.status.playing).then_some(Command::RestAt(self.status.position));
        rest.into_iter().chain(asked).collect()
    }

    /// The name, with its menu, and the buttons for varying and for a keyframe.
    fn name(&self, ui: &mut Ui, formula: &FormulaBox, idle: Option<&str>) -> Option<Command> {
        let Self { spec, status, .. } = *self;
        let is_driven = status.plan.drives.contains_key(&self.index);
        let known = status.plan.trait_of(self.index);
        let may_vary = known.is_some()
            || !matches!(
                spec.kind,
                Kind::Text
                    | Kind::Formula
                    | Kind::File(_)
                    | Kind::Times
                    | Kind::Seed
                    | Kind::Points
                    | Kind::Layers
            );
        let has_die = known.is_some() || may_vary && status.browsing() == Some(Collection::Seeds);
        let buttons = [self.keys.is_some().then_some(KEY), has_die.then_some(die::WIDTH)];
        let gap = ui.spacing().item_spacing.x;
        let room = NAME - buttons.iter().flatten().map(|width| width + gap).sum::<f32>();
        let is_changed = *self.value != spec.default || is_driven;
        let name = controls::name_within(ui, &words::label(spec), is_changed, room)
            .on_hover_text(self.tip(idle));
        let mut asked =
            name.double_clicked().then(|| self.set(&spec.default.to_string())).flatten();
        let here = self.keys.iter().flatten().any(|key| key.step() == status.key_step);
        if may_vary {
            name.context_menu(|ui| {
                if spec.takes_drive() {
                    if ui.button("Drive with a formula").clicked() {
                        formula.open(ui);
                    }
                    if ui.add_enabled(is_driven, egui::Button::new("Stop the drive")).clicked() {
                        asked = Some(self.drive(""));
                    }
                }
                let (text, edit) = die::switch(self.index, known);
                if ui.button(text).clicked() {
                    asked = Some(self.edit(Ok(edit)));
                }
            });
        }
        if let Some(edit) = has_die.then(|| die::show(ui, self.index, known)).flatten() {
            asked = Some(self.edit(Ok(edit)));
        }
        if let Some(keys) = &self.keys {
            let (area, button) = ui.allocate_exact_size([KEY, HEIGHT].into(), Sense::CLICK);
            let is_lit = !keys.is_empty() || button.hovered();
            let color = if is_lit { controls::ink(true) } else { egui::Color32::from_gray(110) };
            diamond(ui, area.center(), here, color);
            let (tip, edit) = match here {
                true => ("Delete this moment's keyframe", KeyEdit::Delete),
                false => ("Add a keyframe at this moment", KeyEdit::Set(self.value.clone())),
            };
            asked = button.on_hover_text(tip).clicked().then(|| self.key(edit)).or(asked);
        }
        asked
    }

    fn tip(&self, idle: Option<&str>) -> String {
        let Spec { name, doc, default, .. } = self.spec;
        let idle = idle.map_or(String::new(), |why| format!("\n\n{why}"));
        let (allowed, default) = (self.spec.allowed(), default.to_string());
        let default = if default.is_empty() { "none" } else { &default };
        let driving = if self.spec.takes_drive() { " Right-click it for a drive." } else { "" };
        let reset = format!("Double-click the name for the default, {default}.");
        format!("{doc}{idle}\n\n{allowed}. {reset}{driving} Formulas and files call it {name}.")
            .trim()
            .into()
    }

    /// As in a spreadsheet, a number's box takes a formula after an equals sign.
    fn handle(&self, ui: &Ui, formula: &FormulaBox, text: &str) -> Option<Command> {
        match text.trim_start().strip_prefix('=').filter(|_| self.spec.input(0).is_some()) {
            Some(drive) => {
                formula.keep(ui, drive);
                Some(self.drive(drive))
            }
            None => self.set(text),
        }
    }

    /// While the timeline is open, a parameter that has keyframes gets one here.
    fn set(&self, text: &str) -> Option<Command> {
        let Self { status, index, gesture, .. } = *self;
        let is_keyed = self.keys.as_ref().is_some_and(|keys| !keys.is_empty());
        Some(match self.spec.parse(text, Path::new("")) {
            Err(error) => Command::Complain(Error::usage(error.to_string().replacen(
                self.spec.name,
                &words::label(self.spec),
                1,
            ))),
            Ok(value) if value == *self.value => return None,
            Ok(value) if is_keyed && status.recorded.is_none() => self.key(KeyEdit::Set(value)),
            Ok(value) if self.is_for_all_time() => self.edit(Ok(Edit::Replace(index, value))),
            Ok(value) => Command::Set { sketch: status.sketch.clone(), index, value, gesture },
        })
    }

    /// Whether it is part of how the piece is put together, and so no live change: how a layer is arranged,
    /// what it says or shows, or anything about type, a picture or a shape, or what a guide is made of and acts on. Only a recording, or teaching a knob,
    /// performs one of those.
    fn is_for_all_time(&self) -> bool {
        let Self { status, index, spec, .. } = *self;
        let arranges = |layer: &Layer| {
            let is_artwork =
                idle::is_artwork(layer) || matches!(spec.kind, Kind::Text | Kind::File(_));
            layer.settings.contains(&index) && !spec.eases()
                || layer.setting("fade") == Some(index)
                || is_artwork && layer.all().contains(&index)
        };
        let is_learning = status.learning.is_some_and(|now| now != Learning::Off);
        let is_of_guide = status.sketch.guide_of(index).is_some() && !spec.eases();
        (is_of_guide || status.sketch.layers.iter().any(arranges))
            && status.recorded.is_none()
            && !is_learning
            && status.plan.keys(index).is_empty()
    }

    fn key(&self, edit: KeyEdit) -> Command {
        self.edit(Ok(Edit::Key { index: self.index, at: self.status.key_step, edit }))
    }

    fn drive(&self, text: &str) -> Command {
        self.edit(self.spec.parse_drive(text).map(|drive| Edit::Drive(self.index, drive)))
    }

    fn edit(&self, edit: Result<Edit>) -> Command {
        let (sketch, gesture) = (self.status.sketch.clone(), Some(self.gesture));
        edit.map_or_else(Command::Complain, |edit| Command::Edit { sketch, edit, gesture })
    }
}
