//! Input that arrives faster than frames.
//!
//! egui takes all of a pass's input at once: it knows one place for the pointer, one state of each
//! button, and one widget with the focus. So a frame's input is cut into turns within which those
//! hold. Each turn gets a pass, and only the last pass is painted.

use egui::{Context, Event, FullOutput, Key, RawInput};

/// What the unpainted passes asked for, such as glyphs. It goes out with the next pass's output.
#[derive(Default)]
struct Unpainted(Option<FullOutput>);

impl egui::Plugin for Unpainted {
    fn debug_name(&self) -> &'static str {
        "unpainted"
    }

    fn output_hook(&mut self, output: &mut FullOutput) {
        if let Some(earlier) = self.0.take() {
            let latest = std::mem::replace(output, earlier);
            output.append(latest);
        }
    }
}

/// Runs `pass` for every turn but the last, which stays in `input`.
pub(super) fn catch_up(context: &Context, input: &mut RawInput, mut pass: impl FnMut(&Context)) {
    let mut turns = split(std::mem::take(&mut input.events));
    let last = turns.pop().unwrap_or_default();
    for events in turns {
        let turn = RawInput { events, dropped_files: Vec::new(), ..input.clone() };
        let output = context.run_ui(turn, |ui| pass(ui));
        context.plugin_or_default::<Unpainted>().lock().0 = Some(output);
    }
    input.events = last;
}

/// Whether an event can change which widget gets the next. Delete counts too, because a later
/// key in the same pass would act on the timeline as it was before.
fn is_decisive(event: &Event) -> bool {
    match event {
        Event::PointerButton { .. } => true,
        Event::Key { key, pressed: true, modifiers, .. } => {
            modifiers.command
                || matches!(key, Key::Enter | Key::Escape | Key::Tab | Key::T | Key::Delete)
        }
        _ => false,
    }
}

/// A decisive event has a turn to itself. An empty one follows, because egui spends a popup's first
/// pass on measuring it.
fn split(events: Vec<Event>) -> Vec<Vec<Event>> {
    let runs = events.chunk_by(|first, second| !is_decisive(first) && !is_decisive(second));
    let mut turns = Vec::new();
    for run in runs {
        turns.push(run.to_vec());
        turns.extend(is_decisive(&run[0]).then(Vec::new));
    }
    turns
}
