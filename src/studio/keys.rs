//! The keyboard: who gets a key, and what it asks for.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::action::{Action, TimeAction};
use super::commands::{digit, shortcuts};
use crate::live::{Command, Move};

/// The list that `?` shows, of keys and what they do: what works with this sketch, and with or without a projector.
pub(super) fn help(context: &Context, stirs: bool, projects: bool) -> Vec<[String; 2]> {
    let mouse = [
        (!projects).then_some(["Click", "New seed, on the picture"]),
        stirs.then_some(["Right button", "Hold to stir"]),
    ];
    let mut lines: Vec<_> =
        mouse.into_iter().flatten().map(|line| line.map(String::from)).collect();
    for (text, key, action) in shortcuts() {
        match action {
            Action::Engine(Command::Make(Move::Recall(0) | Move::Store(0))) => {
                lines.push([name_of(context, key) + " to 9", text.replace("look 1", "a look")])
            }
            Action::Engine(Command::Make(Move::Recall(_) | Move::Store(_))) => {}
            _ => lines.push([name_of(context, key), text]),
        }
    }
    lines.push(["Esc".into(), "Close what is in front".into()]);
    lines
}

pub(super) fn name_of(
    context: &Context,
    KeyboardShortcut { modifiers, logical_key }: KeyboardShortcut,
) -> String {
    let held = [(modifiers.command, "Ctrl+"), (modifiers.alt, "Alt+"), (modifiers.shift, "Shift+")];
    let held: String =
        held.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)).collect();
    let name = match logical_key {
        Key::Escape => "Esc",
        Key::Questionmark => "?",
        Key::PageUp => "Page Up",
        Key::PageDown => "Page Down",
        other => other.name(),
    };
    spell(context, &(held + name))
}

/// Keys as this system's keyboard has them: on a Mac, the shortcuts are on Cmd.
pub(super) fn spell(context: &Context, keys: &str) -> String {
    keys.replace("Ctrl+", if context.os().is_mac() { "Cmd+" } else { "Ctrl+" })
}

/// What has first call on the keys.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Nothing,
    /// It takes only Esc, which ends it.
    Drag,
    /// A list or a picker. It too takes only Esc.
    Popup,
    TextBox,
    /// A question or a file dialog.
    Dialog,
}

impl Holder {
    /// As a pass has left things. By the start of the next, Esc has already taken the focus away.
    pub fn after_pass(context: &Context) -> Self {
        if context.text_edit_focused() {
            Self::TextBox
        } else if egui::Popup::is_any_open(context) {
            Self::Popup
        } else if context.dragged_id().is_some() {
            Self::Drag
        } else {
            Self::Nothing
        }
    }
}

/// What this pass's keys ask for, apart from those that are the holder's.
pub(super) fn actions(context: &Context, holder: Holder) -> Vec<Action> {
    if matches!(holder, Holder::TextBox | Holder::Dialog) {
        return Vec::new();
    }
    let mut actions: Vec<_> =
        context.input(|input| input.events.iter().filter_map(action).collect());
    actions.retain(|action| holder == Holder::Nothing || !matches!(action, Action::Escape));
    // Tab out of a box gives a button or a slider the focus, and that would act on the keys too.
    context.memory_mut(|memory| {
        memory.move_focus(egui::FocusDirection::None);
        if let Some(focused) = memory.focused().filter(|_| !actions.is_empty()) {
            memory.surrender_focus(focused);
        }
    });
    actions
}

/// The action for an input event.
fn action(event: &Event) -> Option<Action> {
    let (key, modifiers, repeat) = match *event {
        // Where the question mark is depends on the keyboard, so it is taken as text.
        Event::Key { key: Key::Questionmark, .. } => return None,
        Event::Text(ref text) if text == "?" => (Key::Questionmark, Modifiers::NONE, false),
        Event::Key { key, physical_key, pressed: true, repeat, modifiers, .. } => {
            (digit(key, physical_key).unwrap_or(key), modifiers, repeat)
        }
        Event::Cut => (Key::X, Modifiers::COMMAND, false),
        Event::Copy => (Key::C, Modifiers::COMMAND, false),
        Event::Paste(_) => (Key::V, Modifiers::COMMAND, false),
        _ => return None,
    };
    // Some layouts need Shift for a key that has no meaning with it.
    let fits = |own: &KeyboardShortcut| {
        own.logical_key == key
            && (own.modifiers.command, own.modifiers.alt) == (modifiers.command, modifiers.alt)
            && (modifiers.shift || !own.modifiers.shift)
    };
    let found = shortcuts()
        .into_iter()
        .filter(|line| fits(&line.1))
        .max_by_key(|line| line.1.modifiers.shift);
    let action = found.map(|line| line.2).or((key == Key::Escape).then_some(Action::Escape))?;
    (!repeat || is_worth_holding(&action)).then_some(action)
}

fn is_worth_holding(action: &Action) -> bool {
    use Command::{Redo, Scale, Step, StepBack, Undo};
    matches!(
        action,
        Action::Engine(Scale(_) | Step | StepBack | Undo | Redo)
            | Action::Time(TimeAction::Beat { .. })
    )
}
