//! What comes out of the engine.

use std::sync::Arc;
use std::time::Instant;

use crate::sketch::{Entry, Value};

/// What the window shows of the engine's state.
#[derive(Clone)]
pub(crate) struct Status {
    pub sketch: Arc<Entry>,
    pub seed: u32,
    pub canvas: [u32; 2],
    pub settings: Vec<Value>,
    pub step: u32,
    pub playing: bool,
    /// How far a replay has come, from 0 to 1.
    pub replay: Option<f32>,
    /// How many frames the recording has.
    pub recorded: Option<u32>,
    /// Whether recordings are videos; `None` without ffmpeg.
    pub video: Option<bool>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub message: Option<Message>,
    /// How many commands have been carried out.
    pub obeyed: u64,
}

#[derive(Clone)]
pub(crate) struct Message {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

#[derive(Clone)]
pub(crate) struct Picture {
    pub size: [u32; 2],
    /// Rows of sRGB red, green, blue and alpha.
    pub pixels: Arc<Vec<u8>>,
}
