//! Which of the frames in a folder are a piece's own. They are compared by meaning, since another
//! release, or a sketch that has gained a parameter, writes the same piece with different text.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::frame_files::{TAKE, frame_file, frames_in};
use super::png;
use crate::canvas::Alpha;
use crate::error::{Error, Result};
use crate::piece::Piece;

/// What a frame of a take ends with, before the CRC-32 of the take's text. That tells the frames of
/// two takes apart, even after `--force` has replaced the take's file.
const CHECKSUM: &str = "\n# The take's checksum: ";

pub(super) struct Inventory {
    /// The frames that are the piece's, and whole.
    pub own: BTreeSet<u32>,
    /// A file that is of something else.
    pub foreign: Option<PathBuf>,
    /// Whether the piece has a take, and the folder holds it already.
    pub has_take: bool,
    /// If the piece has a take: the line that new frames end with.
    pub take_line: Option<String>,
}

fn checksum_line(take: &[u8]) -> String {
    format!("{CHECKSUM}{:08x}\n", crc32fast::hash(take))
}

/// Whether a transparent frame has a linear alpha, as it does in format 1 unless a comment follows
/// the `format` key.
fn has_linear_alpha(text: &str) -> bool {
    text.starts_with("format = 1\n") && text.contains("\ntransparent = true\n")
}

impl Inventory {
    pub fn of(piece: &Piece, folder: &Path) -> Result<Self> {
        let (catalog, take) = (piece.catalog(), folder.join(TAKE));
        let (mut has_take, mut other_take) = (false, None);
        let line = || checksum_line(piece.timeless().to_file_toml(folder).as_bytes());
        let mut take_line = piece.needs_take().then(line);
        // What the frames of this take may end with.
        let mut endings = Vec::from_iter(take_line.clone());
        if piece.needs_take() && take.exists() {
            match Piece::read(&take, &catalog).ok().filter(|saved| saved.draws_as(piece)) {
                Some(saved) => {
                    let text =
                        std::fs::read(&take).map_err(|cause| Error::reading(&take, cause))?;
                    endings.push(take_line.insert(checksum_line(&text)).clone());
                    // The window records frames before it knows their take.
                    endings.extend(saved.steps.map(|_| String::new()));
                    has_take = true;
                }
                None => other_take = Some(take.clone()),
            }
        }
        let is_alike = |text: &str, path: &Path| {
            let ending = text.find(CHECKSUM).map_or("", |start| &text[start..]);
            let is_known = endings.iter().any(|known| known == ending);
            if piece.output.alpha == Alpha::Srgb && has_linear_alpha(text) {
                false
            } else if !piece.needs_take() || has_take {
                let saved = Piece::parse(text, path, &catalog);
                saved.is_ok_and(|saved| saved.draws_as(piece)) && (!piece.needs_take() || is_known)
            } else {
                // The take's file is gone, and its checksum covers the output too.
                is_known
            }
        };
        // Frames differ only in their step, so one reading serves for all that are written alike.
        let (mut verdicts, mut own, mut foreign) = (HashMap::new(), BTreeSet::new(), None);
        for frame in frames_in(folder)? {
            let path = frame_file(folder, frame);
            let step = format!("\nstep = {}\n", piece.rate().step_of(frame));
            let is_ours = png::piece_in(&path).map(|text| {
                text.filter(|text| text.contains(&step)).is_some_and(|text| {
                    let rest = text.replacen(&step, "\n", 1);
                    *verdicts.entry(rest).or_insert_with(|| is_alike(&text, &path))
                })
            });
            match (is_ours, png::is_cut_short(&path).unwrap_or(false)) {
                (Ok(true) | Err(_), true) => {}
                (Ok(true), false) => _ = own.insert(frame),
                _ => _ = foreign.get_or_insert(path),
            }
        }
        Ok(Self { own, foreign: foreign.or(other_take), has_take, take_line })
    }

    pub fn refuse_foreign(&self) -> Result<()> {
        self.foreign.as_deref().map_or(Ok(()), |foreign| Err(of_another_piece(foreign)))
    }
}

pub(super) fn of_another_piece(file: &Path) -> Error {
    Error::failure(format!(
        "{} is of another piece, size or rate; choose another folder, or add --force to write over it",
        file.display()
    ))
}
