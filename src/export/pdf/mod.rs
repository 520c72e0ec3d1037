//! PDF: pages in real units, with paths wherever a layer has only lines and fills, and the piece in their XMP.

mod document;
mod images;
mod objects;
mod opacity;
mod page;
mod paths;
mod pile_up;
mod plan;
mod stream;

use std::path::Path;

use super::file::Sink;
use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::print::colors_for;
use crate::render::Progress;
use document::Document;
pub(super) use objects::has_our_trailer;

/// Counts pages in place of the rows of each. Their notes would all be alike, so only the first has any.
struct OnPage<'a> {
    number: usize,
    count: usize,
    progress: &'a dyn Progress,
}

impl Progress for OnPage<'_> {
    fn check(&self) -> Result<()> {
        self.progress.check()
    }

    fn report(&self, what: &'static str, done: u64, total: u64) -> Result<()> {
        match self.count {
            1 => self.progress.report(what, done, total),
            count => self.progress.report("pages", self.number as u64, count as u64),
        }
    }

    fn note(&self, text: &str) {
        if self.number == 0 {
            self.progress.note(text);
        }
    }
}

/// Writes a page for each still. `plate` is the position of the ink whose plate the file is.
pub(super) fn encode(
    stills: &[Piece],
    plate: Option<usize>,
    piece: &str,
    out: &mut dyn Sink,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let failed = |cause| Error::writing(path, cause);
    let mut document = Document::new(out, piece).map_err(failed)?;
    for (number, still) in stills.iter().enumerate() {
        let on_page = OnPage { number, count: stills.len(), progress };
        on_page.report("rows", 0, 1)?;
        let mut colors = colors_for(still, plate, &on_page)?;
        let summary = page::add(&mut document, still, &mut colors, path, &on_page)?;
        if number == 0 && plate.unwrap_or(0) == 0 && !summary.is_empty() {
            progress.summarise(&summary);
        }
    }
    let labels =
        stills.iter().filter(|_| stills.len() > 1).map(|still| format!("seed {}", still.seed));
    document.finish(&labels.collect::<Vec<_>>()).map_err(failed)
}
