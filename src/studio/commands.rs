//! Every command, with its place in the menus and its key. The menus, the keyboard and the list of keys all read this.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::action::{Action, Next, Part, Purpose, TimeAction};
use crate::live::{Collection, Command, FileCommand, LayerCommand, Medium, Move, TimelineCommand};
use crate::piece::LOOKS;

pub(super) enum Line {
    Command(String, Option<KeyboardShortcut>, Action),
    Menu(&'static str, Vec<Line>),
    /// The recent documents.
    Recent,
    Rule,
}

const DIGITS: [Key; 9] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];
const BARE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;

fn plain(text: &str, action: Action) -> Line {
    Line::Command(text.into(), None, action)
}

fn keyed(text: &str, modifiers: Modifiers, key: Key, action: Action) -> Line {
    Line::Command(text.into(), Some(KeyboardShortcut::new(modifiers, key)), action)
}

pub(super) fn menus() -> [(&'static str, Vec<Line>); 6] {
    let keys = keyed("Keys", BARE, Key::Questionmark, Action::Toggle(Part::Keys));
    [
        ("File", file()),
        ("Edit", edit()),
        ("Layer", layer()),
        ("Time", time()),
        ("View", view()),
        ("Help", vec![keys]),
    ]
}

/// Every command that has a key, in the order of the menus.
pub(super) fn shortcuts() -> Vec<(String, KeyboardShortcut, Action)> {
    fn gather(lines: Vec<Line>, all: &mut Vec<(String, KeyboardShortcut, Action)>) {
        for line in lines {
            match line {
                Line::Command(text, Some(key), action) => all.push((text, key, action)),
                Line::Menu(_, lines) => gather(lines, all),
                _ => {}
            }
        }
    }
    let mut all = Vec::new();
    for (_, lines) in menus() {
        gather(lines, &mut all);
    }
    all
}

fn file() -> Vec<Line> {
    use Action::{Choose, Engine};
    vec![
        keyed("New", CTRL, Key::N, Action::Leave(Next::Open(FileCommand::New))),
        keyed("Open…", CTRL, Key::O, Choose(Purpose::Open)),
        Line::Recent,
        plain("Revert", Action::Leave(Next::Open(FileCommand::Revert))),
        Line::Rule,
        keyed("Save", CTRL, Key::S, Action::Save),
        keyed("Save as…", CTRL | SHIFT, Key::S, Choose(Purpose::SaveAs(None))),
        keyed("Save a numbered copy", CTRL | Modifiers::ALT, Key::S, Engine(Command::SavePiece)),
        plain("Collect in one folder…", Choose(Purpose::Collect)),
        Line::Rule,
        plain("Choose a song…", Choose(Purpose::Song)),
        plain("Find missing files", Action::FindMissing),
        Line::Rule,
        keyed("Export", CTRL, Key::E, Action::Toggle(Part::Export)),
        keyed("Save a snapshot", BARE, Key::S, Engine(Command::SavePicture)),
        keyed("Record", BARE, Key::R, Engine(Command::Record)),
        Line::Menu(
            "Record as",
            vec![
                plain("MP4 video", Engine(Command::RecordAs(Medium::Video))),
                plain("PNG frames", Engine(Command::RecordAs(Medium::Frames))),
            ],
        ),
        Line::Rule,
        keyed("Quit", CTRL, Key::Q, Action::Leave(Next::Quit)),
    ]
}

fn edit() -> Vec<Line> {
    use Action::Engine;

    let mut lines = vec![
        keyed("Undo", CTRL, Key::Z, Engine(Command::Undo)),
        keyed("Redo", CTRL | SHIFT, Key::Z, Engine(Command::Redo)),
        Line::Rule,
    ];
    lines.extend(selection());
    lines.extend([
        Line::Rule,
        keyed("New seed", BARE, Key::N, Engine(Command::Seed(None))),
        keyed("Previous seed", BARE, Key::ArrowLeft, Engine(Command::Walk { forward: false })),
        keyed("Next seed", BARE, Key::ArrowRight, Engine(Command::Walk { forward: true })),
        keyed("Scale up", BARE, Key::ArrowUp, Engine(Command::Scale(1.25))),
        keyed("Scale down", BARE, Key::ArrowDown, Engine(Command::Scale(0.8))),
        plain("Reset the parameters", Engine(Command::Reset)),
    ]);
    lines
}

/// What can be done with the items that are selected on the timeline.
pub(super) fn selection() -> Vec<Line> {
    use Action::Time;

    vec![
        keyed("Cut", CTRL, Key::X, Time(TimeAction::Cut)),
        keyed("Copy", CTRL, Key::C, Time(TimeAction::Copy)),
        keyed("Paste", CTRL, Key::V, Time(TimeAction::Paste)),
        keyed("Duplicate", CTRL, Key::D, Time(TimeAction::Duplicate)),
        keyed("Delete", BARE, Key::Delete, Time(TimeAction::Delete)),
        keyed("Select all", CTRL, Key::A, Time(TimeAction::SelectAll)),
    ]
}

fn layer() -> Vec<Line> {
    let line = |text, command| plain(text, Action::Engine(Command::Layer(command)));
    vec![
        line("Add text", LayerCommand::Add("text".into())),
        plain("Add a picture…", Action::Choose(Purpose::Picture)),
        line("Add a shape", LayerCommand::Add("shape".into())),
        keyed("List the layers", CTRL, Key::L, Action::Toggle(Part::Layers)),
        Line::Rule,
        line("Duplicate the layer", LayerCommand::Duplicate),
        line("Delete the layer", LayerCommand::Delete),
        line("Raise the layer", LayerCommand::Raise),
        line("Lower the layer", LayerCommand::Lower),
        Line::Rule,
        keyed("Draw guides", BARE, Key::D, Action::Toggle(Part::Guides)),
    ]
}

/// What can be added to the timeline. It has a button there too.
pub(super) fn cuts() -> Vec<Line> {
    let add = |command| Action::Time(TimeAction::Add(command));
    let look = |slot: usize| {
        plain(&format!("Look {}", LOOKS[slot]), add(TimelineCommand::CutToLook(slot)))
    };
    let beats = [
        ("Every beat", 1),
        ("Every 2 beats", 2),
        ("Every 4 beats", 4),
        ("Every 8 beats", 8),
        ("Every 16 beats", 16),
    ];
    vec![
        keyed("Cut to a new seed", BARE, Key::C, add(TimelineCommand::CutToNewSeed)),
        keyed("Cut to the same seed", SHIFT, Key::C, add(TimelineCommand::Cut)),
        Line::Menu("Cut to a look", (0..LOOKS.len()).map(look).collect()),
        Line::Menu(
            "Cut on the beats",
            beats.map(|(text, every)| plain(text, add(TimelineCommand::CutOnBeats(every)))).into(),
        ),
    ]
}

fn time() -> Vec<Line> {
    use Action::{Engine, Time};
    let mut lines = vec![
        keyed("Play or pause", BARE, Key::Space, Engine(Command::Pause)),
        keyed("Restart", BARE, Key::Backspace, Engine(Command::Restart)),
        Line::Menu(
            "Go to",
            vec![
                keyed("Previous step", BARE, Key::Comma, Engine(Command::StepBack)),
                keyed("Next step", BARE, Key::Period, Engine(Command::Step)),
                keyed(
                    "Previous beat",
                    BARE,
                    Key::PageUp,
                    Time(TimeAction::Beat { forward: false }),
                ),
                keyed("Next beat", BARE, Key::PageDown, Time(TimeAction::Beat { forward: true })),
                keyed("Start of the range", BARE, Key::Home, Engine(Command::Rewind)),
                keyed("End of the range", BARE, Key::End, Engine(Command::SeekLast)),
            ],
        ),
        Line::Rule,
        keyed("Start the range here", BARE, Key::I, Time(TimeAction::StartRange)),
        keyed("End the range here", BARE, Key::O, Time(TimeAction::EndRange)),
        plain("Remove the range", Time(TimeAction::NoRange)),
        keyed("Repeat the range", BARE, Key::L, Time(TimeAction::Repeat)),
        plain("Snap", Time(TimeAction::Snap)),
        keyed("Zoom to the range, or out", BARE, Key::Z, Time(TimeAction::Zoom)),
        plain("Record the range", Engine(Command::RecordRange)),
        Line::Rule,
    ];
    lines.extend(cuts());
    lines.push(plain("Settle the live changes", Time(TimeAction::Settle)));
    lines
}

fn view() -> Vec<Line> {
    use Action::{Engine, Toggle};
    let looks = |verb: &str, modifiers, made: fn(usize) -> Move| {
        let line = |slot: usize| {
            keyed(
                &format!("{verb} look {}", LOOKS[slot]),
                modifiers,
                DIGITS[slot],
                Engine(Command::Make(made(slot))),
            )
        };
        (0..LOOKS.len()).map(line).collect()
    };
    vec![
        keyed("Panel", BARE, Key::Tab, Toggle(Part::Panel)),
        keyed("Timeline", BARE, Key::T, Toggle(Part::Timeline)),
        keyed("Seeds", BARE, Key::G, Action::ThumbnailPage(Collection::Seeds)),
        keyed("Presets", BARE, Key::P, Action::ThumbnailPage(Collection::Presets)),
        Line::Rule,
        keyed("Field as arrows", BARE, Key::A, Toggle(Part::Arrows)),
        plain("Repeat the tile", Toggle(Part::Repeat)),
        plain("Trim and safe margin", Toggle(Part::Trim)),
        Line::Rule,
        plain("Looks", Toggle(Part::Looks)),
        Line::Menu("Recall a look", looks("Recall", BARE, Move::Recall)),
        Line::Menu("Store a look", looks("Store", CTRL, Move::Store)),
        plain("Teach a knob", Engine(Command::Learn(true))),
        Line::Rule,
        keyed("Full screen", BARE, Key::F, Action::FullScreen),
        keyed("Stage", SHIFT, Key::Escape, Action::Stage),
        plain("Projector", Action::Projector),
        keyed("Blackout", BARE, Key::B, Engine(Command::Make(Move::Blackout(None)))),
    ]
}

/// The digit that a key stands for. It goes by the key's place, since some layouts have other signs
/// there, and their digits only with Shift.
pub(super) fn digit(key: Key, place: Option<Key>) -> Option<Key> {
    use Key::*;
    // Without Num Lock, the keypad has these.
    let moves = [ArrowUp, ArrowDown, ArrowLeft, ArrowRight, Home, End, PageUp, PageDown];
    place.filter(|place| DIGITS.contains(place) && !moves.contains(&key))
}
