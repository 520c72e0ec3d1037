//! What the parts of the timeline share.

use crate::live::{Command, Status};
use crate::piece::{Edit, FOR_EVER, Item, ItemEdit, Lane};
use crate::studio::action::Action;

/// What the parts of the timeline share in one pass.
pub(super) struct Pass<'a> {
    pub status: &'a Status,
    pub selected: &'a mut Vec<Item>,
    /// The steps of the song's beats.
    pub beats: &'a [u32],
    pub snaps: bool,
    pub actions: Vec<Action>,
}

impl Pass<'_> {
    pub fn send(&mut self, command: Command) {
        self.actions.push(Action::Engine(command));
    }

    pub fn edit(&mut self, edit: Edit) {
        self.send(Command::Edit { sketch: self.status.sketch.clone(), edit, gesture: None });
    }

    /// Moves the selected items by some steps, as far as the start of the piece allows.
    pub fn move_selected(&mut self, by: i64) {
        let by = self.allowed(by);
        if by != 0 {
            self.edit(Edit::Items(ItemEdit::Move(self.selected.clone(), by)));
            let mut others = self.items();
            others.retain(|other| {
                !self.selected.contains(other) && matches!(other.lane, Lane::Cuts | Lane::Keys(_))
            });
            self.selected.iter_mut().for_each(|item| *item = item.shifted(by));
            if self.selected.iter().any(|item| others.contains(item)) {
                self.send(Command::Say("that replaced what was there; Undo brings it back".into()));
            }
        }
    }

    pub fn allowed(&self, by: i64) -> i64 {
        self.selected.iter().fold(by, |by, item| by.max(-i64::from(item.steps[0])))
    }

    /// The step of the piece from which an item's steps count.
    pub fn origin(&self, item: Item) -> u32 {
        if item.is_scheduled() { self.status.position - self.status.key_step } else { 0 }
    }

    /// An item's ends, as steps of the piece.
    pub fn ends(&self, item: Item) -> [u32; 2] {
        item.steps.map(|step| step.saturating_add(self.origin(item)))
    }

    pub fn range(&self) -> [u32; 2] {
        self.status.plan.whole_range()
    }

    /// Every item: the layers from the top down, the keyframes, and then the events.
    pub fn items(&self) -> Vec<Item> {
        let Status { sketch, settings, plan, items, .. } = self.status;
        let shows = sketch.layers.iter().rev().filter_map(|layer| layer.setting("show"));
        let mut all: Vec<_> = shows.flat_map(|index| Item::bars(index, &settings[index])).collect();
        for index in plan.parameters() {
            all.extend(plan.keys(index).iter().map(|key| Item::at(Lane::Keys(index), key.step())));
        }
        all.extend(&items.all);
        all
    }
}

/// Whether it is the bar of a layer that is always there. Only a click selects that.
pub(super) fn is_endless(item: Item) -> bool {
    item.steps == [0, FOR_EVER]
}
