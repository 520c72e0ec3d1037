//! What the panel's list of guides and the picture's handles share.

use crate::live::{Command, Status};
use crate::piece::{Edit, GuideEdit};
use crate::sketch::{GuideKind, free_layer_name};

pub struct Guiding {
    pub is_open: bool,
    /// What a drag on the picture draws.
    pub(super) tool: GuideKind,
    /// The selected guide is known by its name, so it stays selected through an undo.
    pub(super) selected: String,
}

impl Default for Guiding {
    fn default() -> Self {
        Self { is_open: false, tool: GuideKind::Curve, selected: String::new() }
    }
}

impl Guiding {
    /// The position of the selected guide, while guides are being drawn.
    pub fn place(&self, status: &Status) -> Option<usize> {
        status.sketch.guides.iter().position(|guide| self.is_open && guide.name == self.selected)
    }

    /// Asks for a new guide with some values, and selects it.
    pub(super) fn add(
        &mut self,
        status: &Status,
        kind: GuideKind,
        values: Vec<(&'static str, String)>,
    ) -> Command {
        let sketch = status.sketch.stack().into_iter().map(|layer| layer.name);
        let taken: Vec<_> = sketch.chain(status.sketch.taken_names()).collect();
        self.selected = free_layer_name(kind.name(), &taken);
        edit(status, GuideEdit::Add(self.selected.clone(), kind, values))
    }

    /// The same for an obstacle that is a layer, by its name, or a file.
    pub fn flow_round(&mut self, status: &Status, source: &str) -> Command {
        // With so wide a gap, the flow passes smoothly over the tops of the letters.
        let (reach, gap) = (("reach", length(status, 0.15)), ("gap", length(status, 0.3)));
        self.add(status, GuideKind::Obstacle, vec![("file", source.into()), reach, gap])
    }

    pub fn delete(&self, status: &Status) -> Option<Command> {
        Some(edit(status, GuideEdit::Remove(self.place(status)?)))
    }

    pub(super) fn rename(&mut self, status: &Status, name: &str) -> Option<Command> {
        let place = self.place(status).filter(|_| name != self.selected)?;
        self.selected = name.into();
        Some(edit(status, GuideEdit::Rename(place, name.into())))
    }
}

fn edit(status: &Status, edit: GuideEdit) -> Command {
    Command::Edit { sketch: status.sketch.clone(), edit: Edit::Guide(edit), gesture: None }
}

/// The text of a length that is this share of the canvas's longer side, within what every length of a guide may be.
pub(super) fn length(status: &Status, share: f32) -> String {
    let longer = status.canvas[0].max(status.canvas[1]) as f32;
    (longer * share).round().clamp(1.0, 2000.0).to_string()
}
