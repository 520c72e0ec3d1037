//! What the engine can be asked to do.

use std::path::PathBuf;
use std::sync::Arc;

use super::browse::{Choice, Collection};
use super::document::FileCommand;
use super::layers::LayerCommand;
use super::record_button::Medium;
use super::stage::{Move, Timing};
use super::timeline::TimelineCommand;
use crate::error::Error;
use crate::export::Job;
use crate::math::Point;
use crate::piece::{Edit, ExportKind};
use crate::sketch::{Entry, Value};

#[derive(Clone)]
pub(crate) enum Command {
    /// It is ignored if the sketch is another by now. Changes with the same `gesture` are undone together.
    Set {
        sketch: Arc<Entry>,
        index: usize,
        value: Value,
        gesture: u64,
    },
    /// It is ignored and undone as `Set` is.
    Edit {
        sketch: Arc<Entry>,
        edit: Edit,
        gesture: Option<u64>,
    },
    /// Every parameter of the piece but its guides', or of its selected layer, to its default, with no drive, trait or keyframe.
    Reset,
    /// Multiplies the parameter named `scale`, and clears unless there is a glide.
    Scale(f64),
    /// A seed, or a random one.
    Seed(Option<u32>),
    /// Opens a grid of thumbnails, or closes it.
    Browse(Option<Collection>),
    /// Takes the seed or the preset of a thumbnail.
    Choose(Choice),
    /// To the next seed that was seen, or the one before; in a grid, to the next page.
    Walk {
        forward: bool,
    },
    Restart,
    Pointer(Option<Point>),
    /// Another sketch for the piece, or for the selected layer if it has layers.
    Sketch(String),
    Layer(LayerCommand),
    /// A shape for the canvas, or the sketch's own.
    Aspect(Option<String>),
    /// A piece, or a file for one of the parameters.
    Open(PathBuf),
    /// The same, but a picture becomes a new layer unless the selected one is waiting for it.
    Place(PathBuf),
    Pause,
    /// Pauses at a step of the whole piece, whether it is playing or not.
    RestAt(u32),
    Step,
    StepBack,
    /// To a step of the whole piece.
    Seek(u32),
    /// To the start of the range.
    Rewind,
    /// To the last step of the range.
    SeekLast,
    Undo,
    Redo,
    SavePicture,
    /// A numbered copy under `out/`.
    SavePiece,
    Record,
    /// Plays the piece's range from its start, and records until its end.
    RecordRange,
    RecordAs(Medium),
    File(FileCommand),
    Export(Job),
    /// By its number in the queue.
    CancelExport(u64),
    /// The export that the window wants to show in the picture's place, as the export panel describes it.
    PreviewExport(Option<ExportKind>),
    Timeline(TimelineCommand),
    /// Whether the range plays round and round.
    Repeat(bool),
    /// Whether the next knob that moves is given to the parameter that was set last, or to the move that was made.
    Learn(bool),
    Make(Move),
    Time(Timing),
    /// Whether an audience is watching.
    OnStage(bool),
    /// The pixels that the picture has room for.
    Resize([u32; 2]),
    Complain(Error),
    Say(String),
}
