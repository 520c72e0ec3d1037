//! What comes out of the engine.

use std::sync::Arc;

use super::browse::{Collection, ThumbnailPage};
use super::control::Learning;
use super::document::DocumentStatus;
use super::export_preview::ExportView;
use super::export_queue::QueuedExport;
use super::messages::Message;
use super::record_button::Medium;
use super::stage::Staging;
use crate::code::Crates;
use crate::piece::{EventItems, Piece};
use crate::sketch::{Catalog, Entry, Value};
use crate::sound::Heard;

/// What the window shows of the engine's state.
#[derive(Clone)]
pub(crate) struct Status {
    pub catalog: Catalog,
    pub sketch: Arc<Entry>,
    /// The position of the selected layer.
    pub layer: usize,
    pub seed: u32,
    pub canvas: [u32; 2],
    pub settings: Vec<Value>,
    /// The settings after the drives.
    pub driven: Vec<Value>,
    /// The piece without its events.
    pub plan: Arc<Piece>,
    /// The steps of the first event and of the last.
    pub performed: Option<[u32; 2]>,
    pub items: Arc<EventItems>,
    /// Whether a clip has the live changes, or only the values that they led to.
    pub plays_its_events: bool,
    /// Whether the range plays round and round.
    pub repeats: bool,
    /// The current step, as keyframes count it.
    pub key_step: u32,
    /// The current step, counted from the start of the whole piece.
    pub position: u32,
    pub heard: Heard,
    pub playing: bool,
    /// Whether the sketch reads the pointer.
    pub stirs: bool,
    /// How far a replay has come, from 0 to 1.
    pub replay: Option<f32>,
    /// How many frames the recording has.
    pub recorded: Option<u32>,
    pub medium: Medium,
    pub exports: Vec<QueuedExport>,
    pub export_view: Option<Arc<ExportView>>,
    pub document: Arc<DocumentStatus>,
    /// The thumbnails that stand in the picture's place.
    pub grid: Option<Arc<ThumbnailPage>>,
    /// None if there are no controllers.
    pub learning: Option<Learning>,
    pub staging: Staging,
    pub can_undo: bool,
    pub can_redo: bool,
    pub message: Option<Message>,
    /// Whether live code is being built, and how far that is.
    pub building: Option<Crates>,
    /// Why the picture is not that of the code as it is saved. It stays for as long as that holds.
    pub trouble: Option<String>,
    /// How many commands have been carried out.
    pub handled: u64,
}

impl Status {
    /// Whether thumbnails or a preview stand in the picture's place.
    pub fn is_covered(&self) -> bool {
        self.grid.is_some() || self.export_view.is_some() && !self.playing
    }

    /// What the grid of thumbnails shows, while it is open.
    pub fn browsing(&self) -> Option<Collection> {
        self.grid.as_ref().map(|grid| grid.collection)
    }
}
