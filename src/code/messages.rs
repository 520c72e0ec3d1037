//! The parts of Cargo's JSON messages that we read. `cargo_metadata` has them all, but the light
//! window's build budget has no room for it.

use std::path::PathBuf;

use serde::Deserialize;

/// One line of Cargo's output: a compiler's message, a built crate, or the run of a build script.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message {
    pub message: Option<CompilerMessage>,
    pub package_id: String,
    pub manifest_path: PathBuf,
    pub target: Target,
    pub filenames: Vec<String>,
    pub executable: Option<String>,
    pub fresh: bool,
    pub out_dir: Option<String>,
}

#[derive(Default, Deserialize)]
pub(super) struct Target {
    pub kind: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct CompilerMessage {
    pub level: String,
    pub message: String,
    pub rendered: Option<String>,
    pub code: Option<ErrorCode>,
    pub spans: Vec<Span>,
}

#[derive(Deserialize)]
pub(super) struct ErrorCode {
    pub code: String,
}

#[derive(Clone, Deserialize)]
pub(super) struct Span {
    pub file_name: String,
    pub line_start: usize,
    pub is_primary: bool,
    pub label: Option<String>,
    pub text: Vec<SpanLine>,
    pub expansion: Option<Expansion>,
}

#[derive(Clone, Deserialize)]
pub(super) struct SpanLine {
    pub text: String,
    pub highlight_start: usize,
    pub highlight_end: usize,
}

/// Where a macro was called.
#[derive(Clone, Deserialize)]
pub(super) struct Expansion {
    pub span: Box<Span>,
}
