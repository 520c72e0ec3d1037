//! The timeline under the picture: the moment, the range, the song, and the lanes of layers, cuts, keyframes and live changes.

mod axis;
mod clock;
mod drag;
mod inspector;
mod lanes;
mod pass;
mod ruler;
mod snap;
mod song;
mod tools;

use egui::{Context, Rect, ScrollArea, Sense, Stroke, Ui, scroll_area::ScrollSource};

use super::action::{Action, TimeAction};
use super::commands;
use super::controls::button;
use super::menu_bar::Menus;
use crate::live::{Command, Status, TimelineCommand};
use crate::piece::{Edit, FOR_EVER, Item, ItemEdit};
use crate::timeline::Sound;
use axis::{Axis, GUTTER};
use drag::Drag;
pub(super) use lanes::diamond;
use pass::{Pass, is_endless};

/// In points: the least height, and what the ruler and the margins take of it.
const HEIGHT: f32 = 176.0;
const RULER: f32 = 36.0;

#[derive(Default)]
pub(super) struct Timeline {
    pub is_open: bool,
    /// The steps that are in view, once the user has zoomed in or out.
    view: Option<[f64; 2]>,
    selected: Vec<Item>,
    /// What was last copied, and the step at which it started.
    copied: Option<(Vec<Item>, u32)>,
    drag: Option<Drag>,
    moves_freely: bool,
    /// The step that a drag on the ruler is at.
    scrubbed: Option<u32>,
    /// The last step that the drag has asked for.
    asked: Option<u32>,
    song: song::Cache,
    /// The song's beats, and the sound that they were found in.
    beats: (Vec<u32>, Option<Sound>),
    /// The height that the buttons last took, which in a narrow window is more lines.
    tools_height: f32,
}

impl Timeline {
    pub fn has_selection(&self) -> bool {
        self.is_open && !self.selected.is_empty()
    }

    pub fn snaps(&self) -> bool {
        !self.moves_freely
    }

    pub fn deselect(&mut self) {
        self.selected.clear();
    }

    /// Keeps up with the piece. `is_ready` says that the engine has heard all that was sent.
    pub fn update(&mut self, status: &Status, is_ready: bool) {
        if self.beats.1 != status.plan.sound {
            self.beats = (
                status.plan.sound.as_ref().map(Sound::beats).unwrap_or_default(),
                status.plan.sound.clone(),
            );
        }
        if !self.selected.is_empty() {
            let mut none = Vec::new();
            let all =
                Pass { status, selected: &mut none, beats: &[], snaps: false, actions: Vec::new() }
                    .items();
            // Until the engine has made an edit, the selection is ahead of the piece.
            self.selected.retain(|item| {
                all.iter().any(|own| own == item || !is_ready && own.lane == item.lane)
            });
        }
    }

    /// Returns what the user asks for.
    pub fn show(&mut self, ui: &mut Ui, menus: &Menus, is_ready: bool) -> Vec<Action> {
        let (status, mut selected, beats) =
            (menus.status, std::mem::take(&mut self.selected), std::mem::take(&mut self.beats.0));
        let snaps = self.moves_freely == ui.input(|input| input.modifiers.alt);
        let mut pass =
            Pass { status, selected: &mut selected, beats: &beats, snaps, actions: Vec::new() };
        let items = pass.items();
        let needed = self.tools_height + RULER + self.song.height(status) + lanes::height(&items);
        let height = needed.max(HEIGHT).min(0.55 * ui.available_height()).round();
        egui::Panel::bottom("timeline").exact_size(height).resizable(false).show_inside(ui, |ui| {
            ui.spacing_mut().item_spacing = [6.0, 3.0].into();
            ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
            ui.add_space(4.0);
            let right = ui.max_rect().right();
            self.tools(ui, &mut pass, menus);

            let area = ui.available_rect_before_wrap().with_max_x(right);
            // A tiling window manager may leave it no room at all.
            let left = area.left() + GUTTER;
            let track = area.with_min_x(left).with_max_x((area.right() - 10.0).max(left + 1.0));
            let axis = Axis::new(ui, track, &pass, &mut self.view);
            // The ruler's handles and the lanes come later, so they have first call on the pointer.
            self.scrub(ui, &mut pass, &axis, track, is_ready);
            ruler::show(ui, &mut pass, &axis);
            ui.spacing_mut().item_spacing.y = 1.0;
            self.song.show(ui, status, &axis, &beats);

            let open = track.with_min_y(ui.cursor().top()).expand2([5.0, 0.0].into());
            let response = ui.interact(open, ui.id().with("lanes"), Sense::CLICK | Sense::DRAG);
            let sources = ScrollSource::MOUSE_WHEEL | ScrollSource::SCROLL_BAR;
            let lanes = ScrollArea::vertical()
                .auto_shrink(false)
                .min_scrolled_height(0.0)
                .scroll_source(sources)
                .show(ui, |ui| {
                    let shown =
                        |item| self.drag.map_or(item, |drag| drag.shows(item, pass.selected));
                    let grips = lanes::show(ui, &pass, &axis, &items, &shown);
                    drag::update(&mut self.drag, ui, &response, &mut pass, &axis, &grips);
                    let bottom = ui.cursor().top();
                    lanes::hint(ui, &items);
                    bottom
                });
            response.context_menu(|ui| menus.lines(ui, commands::selection(), &mut pass.actions));

            let x = axis.x(self.scrubbed.unwrap_or(status.position).into());
            let painter = ui.painter().with_clip_rect(track.expand(1.0));
            painter.vline(x, track.top()..=lanes.inner, Stroke::new(1.5, egui::Color32::WHITE));
        });
        let actions = pass.actions;
        (self.selected, self.beats.0) = (selected, beats);
        actions
    }

    fn tools(&mut self, ui: &mut Ui, pass: &mut Pass, menus: &Menus) {
        let top = ui.cursor().top();
        ui.horizontal_wrapped(|ui| {
            tools::transport(ui, pass);
            ui.separator();
            let snap = ui.add(egui::Button::new("Snap").selected(!self.moves_freely));
            if snap
                .on_hover_text("To beats, cuts and the moment. Hold Alt for the opposite")
                .clicked()
            {
                pass.actions.push(Action::Time(TimeAction::Snap));
            }
            let text = if self.view.is_some() { "Show all" } else { "Zoom to range" };
            if button(ui, text, "Z. Ctrl and the wheel zoom too, and Shift and the wheel scroll") {
                pass.actions.push(Action::Time(TimeAction::Zoom));
            }
        });
        ui.horizontal_wrapped(|ui| {
            tools::adding(ui, pass, menus);
            inspector::show(ui, pass);
        });
        // It only grows, or the picture would change its size with every selection.
        self.tools_height = self.tools_height.max(ui.cursor().top() - top).min(90.0);
    }

    /// Each step that is asked for starts a replay afresh. So during a drag the next waits until the
    /// last is shown, or there would be no picture until the pointer rested.
    fn scrub(&mut self, ui: &Ui, pass: &mut Pass, axis: &Axis, track: Rect, is_ready: bool) {
        let response = ui.interact(track, ui.id().with("scrub"), Sense::CLICK | Sense::DRAG);
        let Some(step) =
            response.interact_pointer_pos().map(|place| snap::step_at(pass, axis, place.x, &[]))
        else {
            return (self.scrubbed, self.asked) = (None, None);
        };
        let (step, is_held) = (step.min(axis.last()), response.is_pointer_button_down_on());
        let is_due = !is_held || is_ready && pass.status.replay.is_none();
        if is_due && self.asked.replace(step) != Some(step) {
            pass.send(Command::Seek(step));
        }
        self.scrubbed = Some(step);
    }

    /// Carries out a command from a key or a menu. One that edits what the timeline shows opens it.
    pub fn act(&mut self, action: TimeAction, context: &Context, status: &Status) -> Vec<Action> {
        self.selected.retain(|_| self.is_open);
        let mut pass = Pass {
            status,
            selected: &mut self.selected,
            beats: &self.beats.0,
            snaps: false,
            actions: Vec::new(),
        };
        let (now, range, chosen) = (status.position, pass.range(), pass.selected.clone());
        let ends =
            || chosen.iter().flat_map(|&item| pass.ends(item)).filter(|&end| end != FOR_EVER);
        let (first, last) = (ends().min().unwrap_or(0), ends().max().unwrap_or(0));
        let shifted = |items: &[Item], by: i64| items.iter().map(|item| item.shifted(by)).collect();
        match action {
            TimeAction::Cut | TimeAction::Copy | TimeAction::Delete | TimeAction::Duplicate
                if chosen.is_empty() => {}
            TimeAction::Cut | TimeAction::Copy | TimeAction::Delete => {
                if !matches!(action, TimeAction::Delete) {
                    // The keys for pasting reach a window only while the system's clipboard holds some text.
                    context.copy_text(format!("{} items of a timeline", chosen.len()));
                    pass.send(Command::Timeline(TimelineCommand::Copy(chosen.clone())));
                    self.copied = Some((chosen.clone(), first));
                }
                if !matches!(action, TimeAction::Copy) {
                    pass.edit(Edit::Items(ItemEdit::Delete(chosen)));
                    pass.selected.clear();
                }
            }
            TimeAction::Paste => {
                let (items, from) = self.copied.clone().unwrap_or_default();
                let by = i64::from(now) - i64::from(from);
                pass.send(Command::Timeline(TimelineCommand::Paste(by)));
                *pass.selected = shifted(&items, by);
            }
            TimeAction::Duplicate => {
                // The copy starts on the next beat after the selection, or a second after it.
                let start = pass
                    .beats
                    .iter()
                    .copied()
                    .find(|&beat| beat > last)
                    .unwrap_or(last + crate::flow::STEPS_PER_SECOND);
                let by = i64::from(start - first);
                *pass.selected = shifted(&chosen, by);
                pass.send(Command::Timeline(TimelineCommand::Duplicate(chosen, by)));
            }
            TimeAction::SelectAll => {
                *pass.selected =
                    pass.items().into_iter().filter(|&item| !is_endless(item)).collect()
            }
            TimeAction::Beat { forward } => {
                let mut beats = pass.beats.iter().copied();
                let beat = if forward {
                    beats.find(|&beat| beat > now)
                } else {
                    beats.rfind(|&beat| beat < now)
                };
                beat.into_iter().for_each(|beat| pass.send(Command::Seek(beat)));
            }
            TimeAction::StartRange => pass.edit(tools::range_with(range, Some(now), None)),
            TimeAction::EndRange => pass.edit(tools::range_with(range, None, Some(now))),
            TimeAction::NoRange => pass.edit(Edit::Range(None)),
            TimeAction::Settle => pass.edit(Edit::Settle),
            TimeAction::Repeat => pass.send(Command::Repeat(!status.repeats)),
            TimeAction::Snap => self.moves_freely ^= true,
            TimeAction::Zoom => {
                let [first, end] = range.map(f64::from);
                let margin = 0.03 * (end - first);
                self.view =
                    self.view.is_none().then_some([(first - margin).max(0.0), end + margin]);
            }
            TimeAction::Add(command) => pass.send(Command::Timeline(command)),
        }
        self.is_open |= !pass.actions.is_empty() || !pass.selected.is_empty();
        pass.actions
    }
}
