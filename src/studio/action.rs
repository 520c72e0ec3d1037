//! What a key, a menu or a button asks for.

use std::path::PathBuf;
use std::sync::Arc;

use crate::live::{Collection, Command, FileCommand, TimelineCommand};
use crate::piece::ExportKind;
use crate::sketch::{Entry, FileKind};

#[derive(Clone)]
pub(super) enum Action {
    Engine(Command),
    /// Shows it, or hides it.
    Toggle(Part),
    /// Opens it, or closes it.
    ThumbnailPage(Collection),
    Time(TimeAction),
    Save,
    /// Asks first, if that would leave unsaved work.
    Leave(Next),
    /// Opens a file dialog.
    Choose(Purpose),
    /// Offers the missing files again.
    FindMissing,
    FullScreen,
    /// Gives the canvas the shape of the stage's screen.
    ScreenAspect,
    /// Shows the picture alone, or the studio again.
    Stage,
    /// Opens it, or closes it.
    Projector,
    /// Closes whatever is in front, but never the window.
    Escape,
    /// Closes the window, with nothing more asked.
    Close,
}

/// The parts of the window that come and go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Panel,
    Timeline,
    Layers,
    Guides,
    /// The field, over the picture.
    Arrows,
    Export,
    Looks,
    Keys,
    /// The copies of the picture round it.
    Repeat,
    /// The page round the picture, with its cut and its safe margin.
    Trim,
}

#[derive(Clone)]
pub(super) enum TimeAction {
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    /// Goes to the next beat, or to the one before.
    Beat {
        forward: bool,
    },
    StartRange,
    EndRange,
    NoRange,
    Settle,
    Repeat,
    Snap,
    /// To the range, or back to all of the piece.
    Zoom,
    Add(TimelineCommand),
}

/// What comes after the present document.
#[derive(Clone)]
pub(super) enum Next {
    Quit,
    Open(FileCommand),
}

/// What a file is being chosen for.
#[derive(Clone)]
pub(super) enum Purpose {
    Open,
    /// With whatever is to follow the save.
    SaveAs(Option<Next>),
    Collect,
    Export(ExportKind),
    /// By its position in this sketch.
    Parameter(Arc<Entry>, usize),
    /// A new layer.
    Picture,
    /// An SVG for the flow to go round.
    Obstacle,
    Song,
    /// That of a press, for a print.
    Profile,
    /// In the place of this one. None is the kind of the sound.
    Missing(PathBuf, Option<FileKind>),
}

impl Action {
    /// Whether it leaves the picture alone on stage, and the show running.
    pub fn suits_a_stage(&self) -> bool {
        matches!(
            self,
            Self::Engine(_) | Self::Save | Self::FullScreen | Self::Stage | Self::Leave(Next::Quit)
        )
    }
}
