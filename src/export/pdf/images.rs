//! The pixels of a PDF's page. One pass over the picture's bands makes all its images, which wait on the disk.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use super::plan::{Image, Plan, Stage};
use crate::canvas::{Alpha, Color, Encoding, Finisher, TILE};
use crate::error::{Error, Result};
use crate::export::deflate::RowDeflater;
use crate::export::file::folder_of;
use crate::piece::Piece;
use crate::player::Slice;
use crate::print::Colors;
use crate::render::{Band, FrameRenderer, Page, Progress};

/// The rows that are finished at once.
const STRIP: u32 = 4 * TILE as u32;

/// Deflated rows, in files that have no name and so cannot be left behind.
pub(super) struct Samples {
    pub colors: File,
    pub alpha: Option<File>,
}

/// The picture's pixels that an image has along each axis. They reach just past the page.
pub(super) fn crop(page: &Page) -> [Range<u32>; 2] {
    [0, 1].map(|axis| {
        let (shown, _) = page.shown(axis);
        shown.start.saturating_sub(1)..page.picture[axis].min(shown.end + 1)
    })
}

struct Spool {
    image: Image,
    /// The colour that most likely lies beneath it.
    backdrop: Color,
    colors: RowDeflater<File>,
    alpha: Option<RowDeflater<File>>,
    /// The colour of the latest pixel that had any ink.
    inked: [u8; 3],
}

/// Draws images, each with the colour beneath it.
pub(super) fn draw(
    still: &Piece,
    plan: &Plan,
    images: &[(Image, Color)],
    colors: &mut Colors,
    path: &Path,
    progress: &dyn Progress,
) -> Result<Vec<Samples>> {
    if images.is_empty() {
        return Ok(Vec::new());
    }
    let failed = |cause| Error::writing(path, cause);
    let deflater = |channels| {
        tempfile::tempfile_in(folder_of(path)).map(|file| RowDeflater::new(file, channels, false))
    };
    let spool = |&(image, backdrop): &(Image, Color)| -> io::Result<Spool> {
        let alpha = matches!(image, Image::Cutout(_)).then(|| deflater(1)).transpose()?;
        Ok(Spool {
            image,
            backdrop,
            colors: deflater(colors.space().channels())?,
            alpha,
            inked: backdrop.to_rgb8(),
        })
    };
    let mut spools = images.iter().map(spool).collect::<io::Result<Vec<_>>>().map_err(failed)?;
    let mut renderer = FrameRenderer::new(still, 0)?;
    let page = renderer.page.clone();
    let [_, down] = crop(&page);
    renderer.read_bands(still.moment(), progress, &mut |band| {
        for first in band.rows.clone().step_by(STRIP as usize) {
            progress.report("rows", first.into(), page.picture[1].into())?;
            let rows = first..band.rows.end.min(first + STRIP);
            let strip = Strip { band: &band, slices: &plan.slices, page: &page, rows };
            if strip.rows.end > down.start && first < down.end {
                spools
                    .iter_mut()
                    .try_for_each(|spool| spool.add(&strip, colors))
                    .map_err(failed)?;
            }
        }
        Ok(())
    })?;
    let finish = |Spool { colors, alpha, .. }| {
        Ok(Samples { colors: colors.finish()?, alpha: alpha.map(RowDeflater::finish).transpose()? })
    };
    spools.into_iter().map(finish).collect::<io::Result<_>>().map_err(failed)
}

/// Some rows of a band.
struct Strip<'a> {
    band: &'a Band<'a>,
    slices: &'a [Slice],
    page: &'a Page,
    rows: Range<u32>,
}

impl Strip<'_> {
    fn picture(&self, Stage { slices, is_finished }: Stage) -> Vec<u8> {
        let (Band { player, stack, finisher, .. }, mut pixels) = (self.band, Vec::new());
        let finisher = if is_finished { finisher } else { &Finisher::default() };
        let stack = match slices == self.slices.len() {
            true => *stack,
            false => &player.stack_of(&self.slices[..slices]),
        };
        // Dither would only be noise in a change.
        let dither = self.page.encoding.dither && is_finished;
        stack.resolve_rows(
            finisher,
            self.rows.clone(),
            Encoding { dither, ..Encoding::default() },
            &mut pixels,
        );
        pixels
    }

    fn cutout(&self, slice: usize, backdrop: Color) -> Vec<u8> {
        let alone = Slice { is_under_finish: true, ..self.slices[slice].clone() };
        let (mut stack, mut pixels) = (self.band.player.stack_of(&[alone]), Vec::new());
        stack.background = backdrop;
        let encoding = Encoding { alpha: Alpha::Srgb, ..self.page.encoding };
        stack.resolve_rows(&Finisher::default(), self.rows.clone(), encoding, &mut pixels);
        pixels
    }
}

/// The level that Hard Light needs, to make `after` of `before`. Below a half it multiplies, and above it screens.
fn hard_light(before: u8, after: u8) -> u8 {
    let [before, after] = [before, after].map(f32::from);
    let room = if after > before { 255.0 - before } else { before };
    (128.0 + 127.5 * (after - before) / room.max(1.0)) as u8
}

impl Spool {
    fn add(&mut self, strip: &Strip, colors: &mut Colors) -> io::Result<()> {
        let mut pixels = match self.image {
            Image::Base(stage) => strip.picture(stage),
            Image::Cutout(slice) => strip.cutout(slice, self.backdrop),
            Image::Change(before, after) => {
                let mut pixels = strip.picture(before);
                pixels
                    .iter_mut()
                    .zip(strip.picture(after))
                    .for_each(|(own, after)| *own = hard_light(*own, after));
                pixels
            }
        };
        let ([across, down], mut samples) = (crop(strip.page), Vec::new());
        let rows = strip.rows.clone().zip(pixels.chunks_mut(4 * strip.page.picture[0] as usize));
        for (_, row) in rows.filter(|(number, _)| down.contains(number)) {
            let row = &mut row[4 * across.start as usize..4 * across.end as usize];
            if let Some(alpha) = &mut self.alpha {
                samples.clear();
                // Viewers shrink the colours and the alpha apart, so a clear pixel's colour would show as a fringe.
                for [color @ .., alpha] in row.as_chunks_mut::<4>().0 {
                    if *alpha == 0 {
                        *color = self.inked
                    } else {
                        self.inked = *color
                    }
                    samples.push(*alpha);
                }
                alpha.push(&samples)?;
            }
            samples.clear();
            colors.convert(row, &mut samples);
            self.colors.push(&samples)?;
        }
        Ok(())
    }
}
