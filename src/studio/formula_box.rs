//! A box in which a formula takes effect as it is typed, and a mistake is marked where it stands.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, Id, Key, KeyboardShortcut, Modifiers, TextBuffer, Ui};

use super::controls::WRONG;
use crate::formula::{Formula, Mistake, Purpose, Scope};

/// What has been typed. It outlasts the focus while it is wrong or refused, so that no work is lost.
#[derive(Clone)]
struct Draft {
    text: String,
    /// The formula that was running meanwhile. If another comes, as by undo, the draft gives way.
    beside: String,
}

pub(super) struct FormulaBox<'a> {
    pub id: Id,
    /// The last good formula.
    pub running: &'a str,
    pub scope: &'a Scope,
    pub purpose: Purpose,
    pub hint: &'a str,
}

impl FormulaBox<'_> {
    /// Whether it has anything to show, or is about to.
    pub fn is_in_use(&self, ui: &Ui) -> bool {
        !self.running.is_empty() || ui.data(|data| data.get_temp::<Draft>(self.id).is_some())
    }

    /// Has it show this text for as long as that is not what runs.
    pub fn keep(&self, ui: &Ui, text: &str) {
        let draft = Draft { text: text.into(), beside: self.running.into() };
        ui.data_mut(|data| data.insert_temp(self.id, draft));
    }

    /// Has it take the focus when it is next shown.
    pub fn open(&self, ui: &Ui) {
        self.keep(ui, self.running);
        ui.data_mut(|data| data.insert_temp(self.id.with("opening"), true));
    }

    fn mistake(&self, text: &str) -> Option<Mistake> {
        Formula::parse(text, self.scope, self.purpose).err()
    }

    /// Fills the width, and returns the text whenever an edit leaves it right.
    pub fn show(&self, ui: &mut Ui) -> Option<String> {
        let is_opening =
            ui.data_mut(|data| data.remove_temp(self.id.with("opening"))).unwrap_or(false);
        let had_focus = ui.memory(|memory| memory.had_focus_last_frame(self.id));
        let draft = ui.data(|data| data.get_temp::<Draft>(self.id));
        let draft = draft.filter(|draft| had_focus || draft.beside == self.running);
        let mut text = draft.map_or_else(|| self.running.into(), |draft| draft.text);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = marked(text.as_str(), self.mistake(text.as_str()));
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let edit = egui::TextEdit::multiline(&mut text).id(self.id).hint_text(self.hint);
        let edit = edit.return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter));
        let response =
            ui.add(edit.desired_rows(1).desired_width(f32::INFINITY).layouter(&mut layouter));
        let pressed = |key| ui.input(|input| input.key_pressed(key) && !input.modifiers.shift);
        if is_opening {
            response.request_focus();
        } else if pressed(Key::Enter) {
            response.surrender_focus();
        }
        let (mistake, is_given_up) = (self.mistake(&text), had_focus && pressed(Key::Escape));
        let is_kept = (response.has_focus() || text.trim() != self.running) && !is_given_up;
        match is_kept {
            true => self.keep(ui, &text),
            false => ui.data_mut(|data| data.remove::<Draft>(self.id)),
        }
        let Some(mistake) = mistake else { return response.changed().then_some(text) };
        let problem = egui::RichText::new(mistake.problem).color(WRONG).size(11.0);
        ui.add(egui::Label::new(problem).wrap());
        None
    }
}

/// Something that is missing is marked by the character before it.
fn marked(text: &str, mistake: Option<Mistake>) -> LayoutJob {
    let place = mistake.map_or(0..0, |Mistake { place, .. }| {
        place.start.min(place.end.saturating_sub(1))..place.end
    });
    let [start, end] = [place.start, place.end]
        .map(|count| text.char_indices().nth(count).map_or(text.len(), |found| found.0));
    let plain = TextFormat::simple(FontId::monospace(11.0), Color32::from_gray(225));
    let wrong = TextFormat { color: Color32::BLACK, background: WRONG, ..plain.clone() };
    let mut job = LayoutJob::default();
    job.append(&text[..start], 0.0, plain.clone());
    job.append(&text[start..end], 0.0, wrong);
    job.append(&text[end..], 0.0, plain);
    job
}
