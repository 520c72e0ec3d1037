//! A folder of numbered PNG frames. A frame's bytes never depend on the range it was rendered in,
//! so many processes can fill one folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::camera::{Camera, Rows};
use super::page::Page;
use super::queue::Queue;
use super::{Existing, Watcher, file, png};
use crate::error::{Error, Result};
use crate::sketch::{Catalog, Piece};

/// The file that holds the events, which the frames name instead of repeating.
pub(crate) const TAKE: &str = "take.toml";

pub(crate) struct Folder {
    path: PathBuf,
    page: Page,
    /// Without a moment, a range or events.
    piece: Piece,
    /// If the frames name a take: the line that they end with.
    take_line: Option<String>,
}

impl Folder {
    /// A folder for a take that is still being performed.
    pub fn live(piece: &Piece, path: &Path) -> Result<Self> {
        Self::new(piece, path, Some(String::new()))
    }

    /// Makes the folder if it is missing.
    fn new(piece: &Piece, path: &Path, take_line: Option<String>) -> Result<Self> {
        let page = Page::of(piece)?;
        std::fs::create_dir_all(path).map_err(|cause| Error::writing(path, cause))?;
        let piece = Piece { step: None, steps: None, events: Vec::new(), ..piece.clone() };
        Ok(Self { path: path.into(), page, piece, take_line })
    }

    /// A queue that encodes frames on every thread.
    pub fn into_queue(self) -> Queue {
        let folder = Arc::new(self);
        let write = move |frame, pixels: &[u8]| {
            folder.write(frame, png::Effort::for_frame(&folder.page, pixels), |rows| rows(pixels))
        };
        Queue::new(std::iter::repeat_n(write, rayon::current_num_threads()))
    }

    fn file(&self, frame: u32) -> PathBuf {
        self.path.join(format!("{frame:05}.png"))
    }

    fn text(&self, frame: u32) -> String {
        let step = self.piece.rate().step_of(frame);
        match &self.take_line {
            Some(line) => self.piece.to_frame_toml(&self.path, TAKE, step) + line,
            None => Piece { step: Some(step), ..self.piece.clone() }.to_toml(&self.path),
        }
    }

    fn write(
        &self,
        frame: u32,
        effort: png::Effort,
        draw: impl FnOnce(Rows) -> Result<()>,
    ) -> Result<()> {
        let path = self.file(frame);
        let draft = file::own_draft(&path)?;
        file::fill(&draft, &path, |out| {
            png::encode(out, &path, &self.page, &self.text(frame), effort, draw)
        })?;
        file::keep(draft, &path)
    }

    /// The frames here that are this piece's, and one that is not.
    fn survey(&self) -> Result<(BTreeSet<u32>, Option<PathBuf>)> {
        let (mut own, mut foreign) = (BTreeSet::new(), None);
        for frame in frames_in(&self.path)? {
            let path = self.file(frame);
            if png::piece_in(&path).is_ok_and(|text| text == Some(self.text(frame))) {
                own.insert(frame);
            } else {
                foreign.get_or_insert(path);
            }
        }
        Ok((own, foreign))
    }
}

/// The numbers of the frames in a folder.
pub(super) fn frames_in(folder: &Path) -> Result<BTreeSet<u32>> {
    let entries = std::fs::read_dir(folder).map_err(|cause| Error::reading(folder, cause))?;
    let number = |name: String| {
        name.strip_suffix(".png")?.parse().ok().filter(|frame| name == format!("{frame:05}.png"))
    };
    Ok(entries
        .flatten()
        .filter_map(|entry| number(entry.file_name().into_string().ok()?))
        .collect())
}

pub(crate) fn has_frames(folder: &Path) -> bool {
    frames_in(folder).is_ok_and(|frames| !frames.is_empty())
}

pub(super) fn render(
    piece: &Piece,
    path: &Path,
    existing: Existing,
    watcher: &dyn Watcher,
) -> Result<()> {
    let mut camera = Camera::new(piece)?;
    let mut folder = Folder::new(piece, path, None)?;
    let whole = |piece: &Piece| Piece { step: None, steps: None, ..piece.clone() };
    let (take, has_take, text) =
        (path.join(TAKE), !piece.events.is_empty(), whole(piece).to_toml(path));
    // This tells the frames of two takes apart, even after `--force` has replaced the take's file.
    folder.take_line = has_take
        .then(|| format!("\n# The take's checksum: {:08x}\n", crc32fast::hash(text.as_bytes())));
    let saved = (has_take && take.exists())
        .then(|| Piece::read(&take, &Catalog(vec![piece.sketch.clone()])));
    let same_take = saved.map(|saved| saved.is_ok_and(|saved| whole(&saved).to_toml(path) == text));
    let (own, foreign) = folder.survey()?;
    let foreign = foreign.or((same_take == Some(false)).then(|| take.clone()));
    if let Some(foreign) = foreign.filter(|_| !existing.force) {
        return Err(Error::failure(format!(
            "{} is of another piece, size or rate; choose another folder, or add --force to write over it",
            foreign.display()
        )));
    }
    if has_take && same_take != Some(true) {
        file::write_piece(&whole(piece), &take)?;
    }
    let missing: Vec<u32> =
        piece.frames().filter(|frame| !(existing.resume && own.contains(frame))).collect();
    if existing.resume {
        watcher.note(&format!("{} of {} frames are missing", missing.len(), piece.frames().len()));
    }
    if !camera.is_banded() {
        return camera
            .film_some(missing.len(), missing.into_iter(), folder.into_queue(), watcher)
            .1;
    }
    missing.iter().zip(0..).try_for_each(|(&frame, done)| {
        watcher.progress("frames", done, missing.len() as u64)?;
        folder.write(frame, png::Effort::Some, |rows| {
            camera.shoot(piece.rate().step_of(frame), watcher, rows)
        })
    })
}
