use egui::{Context, Key};

use crate::live::{Collection, Command, Move};

/// A key, and what it does.
type Line = (&'static str, &'static str);

const CLICK: Line = ("Click", "new seed");
const STIR: Line = ("Right button", "hold to stir");

const HELP: [Line; 25] = [
    CLICK,
    ("Left, Right", "walk through the seeds seen"),
    ("G", "a grid of the next seeds"),
    ("P", "the presets"),
    ("Up, Down", "scale × or ÷ 1.25, and clear"),
    STIR,
    ("Space", "pause or play"),
    (", and .", "one step back, or on"),
    ("Home", "to the start of the range"),
    ("End", "to the last step of the range"),
    ("Backspace", "restart with the same seed"),
    ("1 to 9", "recall a look"),
    ("Ctrl+1 to 9", "store a look"),
    ("B", "fade to black, or back"),
    ("S", "save a PNG"),
    ("Ctrl+S", "save the piece as TOML"),
    ("R", "start or stop recording"),
    ("Ctrl+Z", "undo; with Shift, redo"),
    ("Tab", "show or hide the panel"),
    ("T", "show or hide the timeline"),
    ("F", "full screen"),
    ("Shift+Esc", "go on stage, or leave it"),
    ("?", "this list"),
    ("Esc", "close a grid, or leave full screen"),
    ("Ctrl+Q", "quit, also on stage"),
];

/// The list that `?` shows: what works with this sketch, and with or without a projector.
pub(super) fn help(stirs: bool, projects: bool) -> impl Iterator<Item = Line> {
    HELP.into_iter().filter(move |&line| (line != STIR || stirs) && (line != CLICK || !projects))
}

/// Keys as this system's keyboard has them: on a Mac, the shortcuts are on Cmd.
pub(super) fn spell(context: &Context, keys: &str) -> String {
    keys.replace("Ctrl+", if context.os().is_mac() { "Cmd+" } else { "Ctrl+" })
}

/// What a key or a button asks for.
#[derive(Clone)]
pub(super) enum Action {
    Engine(Command),
    Panel,
    Timeline,
    Layers,
    ExportForm,
    /// Opens it, or closes it.
    ThumbnailPage(Collection),
    FullScreen,
    /// Gives the canvas the shape of the stage's screen.
    ScreenAspect,
    /// Shows the picture alone, or the studio again.
    Stage,
    /// Opens it, or closes it.
    Projector,
    Help,
    /// Closes whatever is in front, but never the window.
    Escape,
    Quit,
}

impl Action {
    /// Whether it leaves the picture alone on stage, and the show running.
    pub fn suits_a_stage(&self) -> bool {
        matches!(self, Self::Engine(_) | Self::FullScreen | Self::Stage | Self::Quit)
    }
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
    if holder == Holder::TextBox {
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

/// The look that a key stands for. It goes by the key's place, since some layouts have other signs
/// there, and their digits only with Shift.
fn digit(key: Key, place: Option<Key>) -> Option<usize> {
    use Key::*;
    let digits = [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9];
    // Without Num Lock, the keypad has these.
    let moves = [ArrowUp, ArrowDown, ArrowLeft, ArrowRight, Home, End, PageUp, PageDown];
    let position = |key| digits.iter().position(|&digit| digit == key);
    place.filter(|_| !moves.contains(&key)).and_then(position).or_else(|| position(key))
}

/// The action for an input event. Only the keys that are worth holding down repeat.
fn action(event: &egui::Event) -> Option<Action> {
    let &egui::Event::Key { key, physical_key, pressed: true, repeat, modifiers, .. } = event
    else {
        // Where the question mark is depends on the keyboard, so it is taken as text.
        return matches!(event, egui::Event::Text(text) if text == "?").then_some(Action::Help);
    };
    if let Some(slot) = digit(key, physical_key) {
        let made = if modifiers.command { Move::Store(slot) } else { Move::Recall(slot) };
        return (!repeat).then_some(Action::Engine(Command::Make(made)));
    }
    Some(Action::Engine(match (key, modifiers.command) {
        (Key::ArrowUp, false) => Command::Scale(1.25),
        (Key::ArrowDown, false) => Command::Scale(0.8),
        (Key::Period, false) => Command::Step,
        (Key::Comma, false) => Command::StepBack,
        (Key::Z, true) if modifiers.shift => Command::Redo,
        (Key::Z, true) => Command::Undo,
        _ if repeat => return None,
        (Key::S, true) => Command::SavePiece,
        (Key::Q, true) => return Some(Action::Quit),
        (_, true) => return None,
        (Key::ArrowLeft | Key::ArrowRight, _) => Command::Walk { forward: key == Key::ArrowRight },
        (Key::Space, _) => Command::Pause,
        (Key::Backspace, _) => Command::Restart,
        (Key::S, _) => Command::SavePicture,
        (Key::R, _) => Command::Record,
        (Key::B, _) => Command::Make(Move::Blackout(None)),
        (Key::Tab, _) => return Some(Action::Panel),
        (Key::T, _) => return Some(Action::Timeline),
        (Key::G, _) => return Some(Action::ThumbnailPage(Collection::Seeds)),
        (Key::P, _) => return Some(Action::ThumbnailPage(Collection::Presets)),
        (Key::Home, _) => Command::Rewind,
        (Key::End, _) => Command::SeekLast,
        (Key::F, _) => return Some(Action::FullScreen),
        (Key::Escape, _) if modifiers.shift => return Some(Action::Stage),
        (Key::Escape, _) => return Some(Action::Escape),
        _ => return None,
    }))
}
