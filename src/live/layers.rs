//! The list of layers: which one is selected, and what its commands do to the piece.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::piece::{Edit, LayerEdit, Piece};
use crate::playback::Session;
use crate::sketch::{Catalog, FileKind, Kind, NamedFile, Origin, Value};

/// The bundled sketch that shows a file.
const PICTURE: &str = "picture";
/// The one that sets type, and the share of the canvas within which a new layer keeps it.
const TEXT: &str = "text";
const TEXT_FIT: &str = "0.85";

/// All but `Select` and `Move` act on the selected layer.
#[derive(Clone)]
pub(crate) enum LayerCommand {
    /// By its position, from the bottom up.
    Select(usize),
    /// A sketch or a preset, by its name, just above it.
    Add(String),
    /// A photograph or an SVG, just above it.
    AddPicture(PathBuf),
    /// Gives it another sketch.
    Replace(String),
    Duplicate,
    Delete,
    Raise,
    Lower,
    Rename(String),
    Move {
        from: usize,
        to: usize,
    },
}

/// The selected layer is known by its name, so it stays selected through an undo.
#[derive(Default)]
pub(super) struct Selection(&'static str);

impl Selection {
    /// Its position. Until one is selected, that is the top.
    pub fn place(&self, piece: &Piece) -> usize {
        let layers = &piece.sketch.layers;
        layers
            .iter()
            .position(|layer| layer.name == self.0)
            .unwrap_or(layers.len().saturating_sub(1))
    }

    /// Carries out a command, and returns anything that the artist should be told.
    pub fn handle(
        &mut self,
        command: LayerCommand,
        session: &mut Session,
    ) -> Result<Option<String>> {
        let (place, stack) = (self.place(session.piece()), session.piece().sketch.stack());
        let mut remark = None;
        let (edit, selected) = match command {
            // The list that the window showed may be out of date.
            LayerCommand::Select(chosen) => (None, chosen.min(stack.len() - 1)),
            LayerCommand::Move { from, to } if from == to || from.max(to) >= stack.len() => {
                (None, place)
            }
            LayerCommand::Move { from, to } => (Some(LayerEdit::Move(from, to)), to),
            LayerCommand::Raise => {
                return self.handle(LayerCommand::Move { from: place, to: place + 1 }, session);
            }
            LayerCommand::Lower => {
                return self.handle(
                    LayerCommand::Move { from: place, to: place.saturating_sub(1) },
                    session,
                );
            }
            LayerCommand::Add(name) => {
                let mut source = source(session.catalog(), &name)?;
                if name == TEXT && matches!(source.sketch.origin, Origin::Bundled) {
                    source.set("fit", TEXT_FIT)?;
                }
                (Some(LayerEdit::Insert(place + 1, name, source.into())), place + 1)
            }
            LayerCommand::AddPicture(path) => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
                let source = picture(session.catalog(), &path, session.piece().canvas)?.into();
                (Some(LayerEdit::Insert(place + 1, name, source)), place + 1)
            }
            LayerCommand::Replace(name) => {
                (Some(LayerEdit::Replace(place, source(session.catalog(), &name)?.into())), place)
            }
            LayerCommand::Duplicate => (Some(LayerEdit::Duplicate(place)), place + 1),
            LayerCommand::Rename(name) if name.trim() == stack[place].name => (None, place),
            LayerCommand::Rename(name) => {
                (Some(LayerEdit::Rename(place, name.trim().into())), place)
            }
            LayerCommand::Delete => {
                let (name, users) = (stack[place].name, session.piece().users_of(&stack[place]));
                remark = (!users.is_empty()).then(|| {
                    format!(
                        "deleted {name}, which {} used; Undo brings it back",
                        users.join(" and ")
                    )
                });
                (Some(LayerEdit::Remove(place)), place.saturating_sub(1))
            }
        };
        edit.map_or(Ok(()), |edit| session.edit(Edit::Layer(edit), None))?;
        self.0 = session.piece().sketch.stack()[selected].name;
        Ok(remark)
    }
}

/// What a layer of this sketch or preset starts from.
fn source(catalog: &Catalog, name: &str) -> Result<Piece> {
    let all = catalog.for_layers();
    let piece = match all.preset(name) {
        Some(preset) => preset.piece(catalog)?,
        None => Piece::of(all.find(name)?, 0),
    };
    match piece.sketch.has_layers() || !piece.sketch.guides.is_empty() {
        true => Err(Error::usage(format!(
            "{name} has layers or guides of its own, so it cannot be a layer; open it from Presets"
        ))),
        false => Ok(piece),
    }
}

/// A photograph is as large as fits. An SVG is taken to be a logo, and is a third as wide as the canvas.
fn picture(catalog: &Catalog, path: &Path, canvas: [u32; 2]) -> Result<Piece> {
    let mut piece = source(catalog.bundled.as_deref().unwrap_or(catalog), PICTURE)?;
    let index =
        piece.parameters().find(|&index| piece.spec(index).kind == Kind::File(FileKind::Graphic));
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
        piece.set("width", &(canvas[0] / 3).clamp(1, 10_000).to_string())?;
    }
    let file = NamedFile::at(FileKind::Graphic, Path::new(""), path)?;
    piece
        .apply(Edit::Set(index.expect("it shows a graphic"), Value::File(Some(file.into()))), 0)?;
    Ok(piece)
}
