//! A series: one piece at many seeds, with a file for each. Each core draws one of the files.
//!
//! A piece's values are always those that its seed draws, and an event with a seed sets them
//! outright. So the timeline and the player know nothing of traits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::description::Export;
use super::format::Format;
use super::inventory::of_another_piece;
use super::lock::SharedClaim;
use super::open::{has_piece, holds_piece, open};
use super::replace::Existing;
use super::seeds::{fill_in, series_folder};
use super::still::{self, files_of};
use super::write::{render, with_files};
use super::{file, png, traits};
use crate::error::{Error, Fault, Result};
use crate::piece::Piece;
use crate::render::{Page, Progress, in_parallel};
use crate::sketch::Origin;

pub(super) struct Series<'a> {
    pub piece: Piece,
    pub export: &'a Export,
    /// Each seed, and where it goes. There is at least one.
    pub outputs: Vec<(u32, PathBuf)>,
}

/// Puts an output's name before each note about it.
struct About<'a> {
    path: &'a Path,
    is_brief: bool,
    progress: &'a dyn Progress,
}

impl Progress for About<'_> {
    fn check(&self) -> Result<()> {
        self.progress.check()
    }

    fn note(&self, text: &str) {
        let name = self.path.file_name().filter(|_| self.is_brief).map_or(self.path, Path::new);
        self.progress.note(&format!("{}: {text}", name.display()));
    }

    fn summarise(&self, text: &str) {
        if !self.is_brief {
            self.note(text);
        }
    }
}

impl Series<'_> {
    fn piece_for(&self, seed: u32) -> Result<Piece> {
        let mut piece = self.piece.clone();
        piece.set_seed(seed);
        self.export.settle(piece)
    }

    /// Renders the outputs that are missing, and says how many were there already.
    pub fn render(&self, progress: &dyn Progress) -> Result<()> {
        let Export { format, mut existing, is_brief, .. } = *self.export;
        let traits = self.export.traits.as_deref();
        let first = with_files(self.piece_for(self.outputs[0].0)?, progress)?;
        let size = Page::of(&first)?.size;
        if format != Format::Piece {
            still::check(&first, progress)?;
        }
        // Nothing in a file tells whether a program's own code has changed since it was written.
        existing.resume |= !existing.force && !matches!(first.sketch().origin, Origin::Program);
        let _claim = self.claim(progress)?;
        if !existing.force {
            self.check_neighbour(progress)?;
        }
        let missing = self.missing(existing, progress)?;
        let files = missing.iter().map(|output| &*output.1).chain(traits);
        for folder in files.map(file::folder_of).collect::<BTreeSet<_>>() {
            std::fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
        }
        traits.map_or(Ok(()), |path| traits::write(&first, &self.outputs, path, existing.force))?;
        let job = |index: usize, progress: &dyn Progress| {
            let (seed, path) = missing[index];
            // `missing` has already looked at each file, but not into a folder.
            let existing =
                Existing { force: existing.force || format != Format::Folder, ..existing };
            let about = About { path, is_brief, progress };
            let made = render(&self.piece_for(*seed)?, format, path, existing, &about);
            // Only a job's own error tells where a stopped clip's frames are kept.
            if let Err(why) = &made
                && why.fault == Fault::Interrupted
                && format.moves()
            {
                progress.note(&format!("{}: {why}", path.display()));
            }
            made.map_err(|error| error.at(format!("seed {seed}")))
        };
        let (total, kept) = (self.outputs.len(), self.outputs.len() - missing.len());
        let mut done = 0;
        let outcome = in_parallel(missing.len(), size, progress, job, |finished| {
            done += usize::from(finished.is_some());
            progress.report("seeds", done as u64, missing.len() as u64)
        });
        outcome.map_err(|why| {
            let advice = match (why.fault, existing.resume) {
                (Fault::Interrupted, true) => ", and the same command goes on from there",
                (Fault::Interrupted, false) => "; add --resume to go on from there",
                _ => "",
            };
            let all = kept + done;
            if all == 0 { why } else { why.and(format!("{all} of the {total} are done{advice}")) }
        })?;
        let earlier =
            if kept > 0 { format!(", and kept {kept} that were done") } else { String::new() };
        if !is_brief {
            progress.note(&format!("wrote {done} as {}{earlier}", self.export.path.display()));
        }
        Ok(())
    }

    /// Keeps another series from these names while this one runs, and before it has any file there.
    fn claim(&self, progress: &dyn Progress) -> Result<SharedClaim> {
        let (folder, first) = (series_folder(&self.export.path), fill_in(&self.export.path, 0));
        std::fs::create_dir_all(&folder).map_err(|cause| Error::writing(&folder, cause))?;
        let names = first.strip_prefix(&folder).unwrap_or(&first).to_string_lossy();
        let piece = self.piece_for(0)?;
        // Seed 0 may draw a file that is missing, and that these seeds do not need.
        let purpose = with_files(piece.clone(), progress).unwrap_or(piece).to_export_toml(&folder);
        SharedClaim::take(&Path::new(".").join(&folder), &names, &purpose)?.ok_or_else(|| {
            Error::failure(format!(
                "another piece, size or rate is being rendered as {}; choose another folder",
                self.outputs[0].1.display()
            ))
        })
    }

    /// Fails if an earlier batch under these names, with other seeds, is of another series.
    fn check_neighbour(&self, progress: &dyn Progress) -> Result<()> {
        let folder = Path::new(".").join(series_folder(&self.export.path));
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let numbers = |name: String| -> Vec<u32> {
            name.split(|letter: char| !letter.is_ascii_digit()).flat_map(str::parse).collect()
        };
        let mut seeds: BTreeSet<u32> =
            entries.flat_map(|entry| entry.file_name().into_string()).flat_map(numbers).collect();
        self.outputs.iter().for_each(|output| _ = seeds.remove(&output.0));
        let first =
            files_of(&self.piece_for(self.outputs[0].0)?, &self.export.path)?.swap_remove(0);
        let mut others = seeds.into_iter().map(|seed| (seed, fill_in(&first, seed)));
        let found = others.find(|(_, path)| path.is_file() && has_piece(path));
        let Some((seed, path)) = found else { return Ok(()) };
        if self.holds(&path, seed, progress)? { Ok(()) } else { Err(of_another_piece(&path)) }
    }

    /// The outputs to render. It fails if one would replace something else.
    fn missing(&self, existing: Existing, progress: &dyn Progress) -> Result<Vec<&(u32, PathBuf)>> {
        let (first, mut missing) = (self.piece_for(self.outputs[0].0)?, Vec::new());
        for (done, output @ (seed, path)) in (0..).zip(&self.outputs) {
            progress.report("files to look at", done, self.outputs.len() as u64)?;
            let mut is_done = existing.resume;
            for path in &files_of(&first, path)? {
                // A folder of frames looks after itself.
                let is_there = self.export.format != Format::Folder
                    && path.exists()
                    && !(self.export.format == Format::Png
                        && png::is_cut_short(path).unwrap_or(false));
                let is_own = is_there && self.holds(path, *seed, progress)?;
                if is_there && !is_own && !existing.force {
                    return Err(of_another_piece(path));
                }
                is_done &= is_own;
            }
            missing.extend((!is_done).then_some(output));
        }
        Ok(missing)
    }

    /// Whether a file is the output that a seed would get.
    fn holds(&self, path: &Path, seed: u32, progress: &dyn Progress) -> Result<bool> {
        let (piece, format) = (with_files(self.piece_for(seed)?, progress)?, self.export.format);
        let piece = if format.is_still() { piece.still(piece.moment()) } else { piece };
        let saved = open(path, &piece.catalog()).ok();
        let Some(saved) = saved.filter(|_| !holds_piece(path) || has_piece(path)) else {
            return Ok(false);
        };
        let has_same_time = match format.moves() {
            true => saved.frames() == piece.frames(),
            false => (saved.step, saved.steps) == (piece.step, piece.steps),
        };
        Ok(has_same_time && saved.draws_as(&piece))
    }
}
