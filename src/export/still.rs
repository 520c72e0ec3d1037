//! Writing a still: one file, or a plate for each of its inks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::{self, Sink};
use super::format::Format;
use super::seeds::INK;
use super::{jpeg, pdf, plot_preview, png, svg, tiff};
use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::player::Player;
use crate::print::{Marks, Printout, check_colors, colors_for};
use crate::render::{Page, PaperLayout, Progress, in_background};

pub(crate) const OVERPRINT_NOTE: &str = "this is a preview of the overprint; {ink} in the file's name gives the plates, and --inks none the picture";
/// A bleed trims a little from any picture. More than this share is worth saying.
const NOTABLE_CROP: f64 = 0.03;

fn names_plates(path: &Path) -> bool {
    path.to_string_lossy().contains(INK)
}

/// The files that a piece is written to under a name: that one, or its plates.
pub(crate) fn files_of(piece: &Piece, path: &Path) -> Result<Vec<PathBuf>> {
    if !names_plates(path) {
        return Ok(vec![path.into()]);
    }
    if names_plates(file::folder_of(path)) {
        return Err(Error::usage(format!("put {INK} in the file's name and not in a folder's")));
    }
    let inks = piece.output.inks.as_ref().ok_or_else(|| {
        Error::usage(format!(
            "{INK} names the plates of a PNG, a TIFF, a JPEG or a PDF with inks, as in --inks \"blue=#0078bf, pink=#ff48b0\""
        ))
    })?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(inks.all.iter().map(|ink| path.with_file_name(name.replace(INK, &ink.name))).collect())
}

/// Fails if a piece's page, colours or tile are wrong. It is for an export that has to make a folder first.
pub(super) fn check(piece: &Piece, progress: &dyn Progress) -> Result<()> {
    Page::of(piece).and_then(|_| check_colors(piece))?;
    let Some(tile) = piece.tile.then(|| piece.clone()) else { return Ok(()) };
    in_background(progress, move |_| Player::new(&tile, [1, 1]).map(drop))
}

/// Writes a piece's moment. A PDF takes several pieces, for its pages. No plate appears until all are whole.
pub(super) fn write(
    pieces: &[Piece],
    format: Format,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let stills: Arc<[Piece]> = pieces.iter().map(|piece| piece.still(piece.moment())).collect();
    let (has_plates, mut done) = (names_plates(path), Vec::new());
    crop_note(&stills[0])?.inspect(|note| progress.note(note));
    if stills[0].output.inks.is_some() && !has_plates {
        progress.note(OVERPRINT_NOTE);
    }
    let (files, folder) = (files_of(&stills[0], path)?, file::folder_of(path));
    if has_plates {
        check(&stills[0], progress)?;
        std::fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
    }
    for (ink, path) in files.into_iter().enumerate() {
        let (stills, plate) = (stills.clone(), has_plates.then_some(ink));
        let temp = file::fill_in_background(&path, progress, move |out, path, progress| {
            encode(&stills, format, plate, out, path, progress)
        })?;
        done.push((temp, path));
    }
    done.into_iter().try_for_each(|(temp, path)| file::keep(temp, &path))
}

fn encode(
    stills: &[Piece],
    format: Format,
    plate: Option<usize>,
    out: &mut dyn Sink,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let still = &stills[0];
    let text = || {
        let text = still.to_export_toml(file::folder_of(path));
        file::check_length(&text, path).map(|()| text)
    };
    let encode_rows = match format {
        Format::Svg => return svg::plot(still, out, path, progress),
        Format::Pdf => return pdf::encode(stills, plate, &text()?, out, path, progress),
        Format::Png if still.output.nib.is_given() => {
            return plot_preview::preview(still, out, path, progress);
        }
        Format::Tiff => tiff::encode,
        Format::Jpeg => jpeg::encode,
        _ => png::encode_printout,
    };
    let colors = colors_for(still, plate, progress)?;
    let marks = Marks::of(still, &colors)?;
    encode_rows(Printout::new(still, colors, marks)?, &text()?, out, path, progress)
}

/// What to say if the canvas has so different a shape from the page that a bleed cuts much of it off.
pub(crate) fn crop_note(still: &Piece) -> Result<Option<String>> {
    let layout = still.output.bleed.map(|_| PaperLayout::of(still)).transpose()?.flatten();
    let Some(layout @ PaperLayout { trim, picture, .. }) = layout else { return Ok(None) };
    let printed = layout.bleed_box();
    let sides = [
        ("width", printed.width() / picture.width()),
        ("height", printed.height() / picture.height()),
    ];
    Ok(sides.into_iter().find(|side| side.1 < 1.0 - NOTABLE_CROP).map(|(side, kept)| {
        let [width, height] =
            [trim.width(), trim.height()].map(|side| (side * 10.0).round() / 10.0);
        format!(
            "to reach the bleed, the picture loses {:.0}% of its {side}; --margin keeps it whole, \
             and --aspect {width}:{height} makes another in the page's shape",
            100.0 * (1.0 - kept)
        )
    }))
}
