//! The plot or the print that the export panel describes, as its pens or its inks would make it. It is an export to a
//! temporary file, so it is made just as the real one is, also for live code.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::exporter::Exporter;
use super::wording::for_window;
use crate::error::{Error, Result};
use crate::export::{self, Form, Job};
use crate::piece::ExportKind;
use crate::playback::{Picture, Revision, Session};
use crate::sketch::Past;
use crate::units::Paper;

const FILE: &str = "preview.png";
/// The pixels along the page's longer side.
const SIDE: f64 = 1400.0;
/// How long the piece must stay as it is before it is previewed again.
const REST: Duration = Duration::from_millis(200);

/// What the window shows in the picture's place.
#[derive(Clone, Default)]
pub(crate) struct ExportView {
    pub picture: Option<Picture>,
    /// What the export says of it, or why there is none.
    pub remark: String,
    pub is_stale: bool,
}

#[derive(Default)]
pub(super) struct ExportPreview {
    /// None while it is not wanted.
    pub view: Option<Arc<ExportView>>,
    kind: ExportKind,
    /// The piece and the step that it is of.
    subject: Option<(Revision, u32)>,
    due: Option<Instant>,
    work: Option<(Exporter, TempDir)>,
}

impl ExportPreview {
    pub fn want(&mut self, kind: Option<ExportKind>) {
        (self.view, self.subject) = (kind.map(|_| Arc::default()), None);
        self.kind = kind.unwrap_or_default();
    }

    pub fn update(&mut self, session: &Session, now: Instant) {
        let subject =
            (self.view.is_some() && !session.playing).then(|| (session.revision(), session.step));
        if subject != self.subject {
            (self.due, self.subject) = (subject.is_some().then_some(now + REST), subject);
            self.work.iter().for_each(|work| work.0.cancel());
            self.view.iter_mut().for_each(|view| Arc::make_mut(view).is_stale = true);
        }
        let mut outcome = None;
        if let Some((exporter, folder)) = self.work.take_if(|work| work.0.has_ended()) {
            let (made, state, notes) = exporter.finish();
            let pixels = made.and_then(|()| export::pixels_in(&folder.path().join(FILE)));
            outcome = (!state.is_cancelled).then(|| pixels.map(|pixels| (pixels, notes)));
        } else if self.work.is_none() && self.due.take_if(|due| *due <= now).is_some() {
            match start(session, self.kind) {
                Ok(work) => self.work = Some(work),
                Err(error) => outcome = Some(Err(error)),
            }
        }
        if let Some((view, outcome)) = self.view.as_mut().zip(outcome) {
            let (picture, remark) = match outcome {
                Ok(((size, pixels), mut notes)) => {
                    notes.retain(|note| {
                        ![export::PREVIEW_NOTE, export::OVERPRINT_NOTE].contains(&&**note)
                    });
                    (
                        Some(Picture {
                            size,
                            pixels: pixels.into(),
                            stirs: false,
                            past: Past::Gone,
                            arrows: Vec::new(),
                        }),
                        notes.join("\n"),
                    )
                }
                Err(error) => (None, error.to_string()),
            };
            *view = ExportView { picture, remark: for_window(&remark), is_stale: false }.into();
        }
    }
}

fn start(session: &Session, kind: ExportKind) -> Result<(Exporter, TempDir)> {
    let mut piece = session.document();
    let paper = Paper::parse(&Form { piece: &piece, kind }.text("paper"))?;
    let [width, height] = paper.for_canvas(piece.canvas);
    let dpi = (SIDE * 25.4 / width.max(height)).clamp(1.0, 1200.0).round().to_string();
    for (key, text) in [("format", "png"), ("seeds", ""), ("plates", "false"), ("dpi", &dpi)] {
        kind.keys().contains(&key).then(|| piece.exports.set(kind, key, text));
    }
    let folder =
        tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
    let job = Job { kind, path: folder.path().join(FILE), replaces: false };
    Ok((Exporter::start(piece, job, session.preview.another_renderer()), folder))
}
