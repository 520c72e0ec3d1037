//! TIFF, in deflated strips, with the piece in its XMP.

use std::path::Path;

use tiff::encoder::{Rational, TiffEncoder};
use tiff::tags::{
    CompressionMethod, ExtraSamples, PhotometricInterpretation, Predictor, ResolutionUnit, Tag,
    Type,
};
use tiff::{Directory, TiffResult};

use super::deflate::RowDeflater;
use super::file::Sink;
use super::xmp;
use crate::error::{Error, Result};
use crate::print::{Printout, RowFormat, Space};
use crate::render::Progress;

const STRIP_ROWS: u32 = 32;
const XMP: Tag = Tag::Unknown(700);
/// What programs assume of a picture that has no resolution. A TIFF must state one.
const SCREEN_DPI: u32 = 72;

type Tags<'a, 'b> =
    tiff::encoder::DirectoryEncoder<'a, &'b mut dyn Sink, tiff::encoder::TiffKindStandard>;

pub(super) fn encode(
    mut printout: Printout,
    piece: &str,
    out: &mut dyn Sink,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let failed = |cause: tiff::TiffError| match cause {
        tiff::TiffError::IntSizeError => {
            Error::writing(path, "a TIFF holds at most 4 GB; use a PNG, or a lower --dpi")
        }
        _ => Error::writing(path, cause),
    };
    let format = printout.format;
    let mut encoder = TiffEncoder::new(out).map_err(failed)?;
    let mut tags = encoder.image_directory().map_err(failed)?;
    describe(&mut tags, format, piece, printout.colors.profile()).map_err(failed)?;
    // The crate's own strips are compressed only if it is given the whole picture at once.
    let new_strip = || RowDeflater::new(Vec::new(), format.pixel_bytes(), format.is_deep);
    let (mut strip, mut done, mut offsets, mut lengths) = (new_strip(), 0, Vec::new(), Vec::new());
    let mut push = |row: &[u8]| -> TiffResult<()> {
        strip.push(row)?;
        done += 1;
        if done % STRIP_ROWS == 0 || done == format.size[1] {
            let bytes = std::mem::replace(&mut strip, new_strip()).finish()?;
            offsets.push(u32::try_from(tags.write_data(&bytes[..])?)?);
            lengths.push(bytes.len() as u32);
        }
        Ok(())
    };
    printout.render(progress, &mut |row| push(row).map_err(failed))?;
    let finish = || {
        align(&mut tags)?;
        tags.write_tag(Tag::StripOffsets, &offsets[..])?;
        tags.write_tag(Tag::StripByteCounts, &lengths[..])?;
        tags.finish()
    };
    finish().map_err(failed)
}

/// Pads the file, since a tag's values must begin at an even offset.
fn align(tags: &mut Tags) -> TiffResult<()> {
    let offset = tags.write_data(&[0_u8; 0][..])?;
    tags.write_data(&[0_u8][..offset as usize % 2]).map(drop)
}

fn describe(
    tags: &mut Tags,
    format: RowFormat,
    piece: &str,
    profile: Option<Vec<u8>>,
) -> TiffResult<()> {
    tags.write_tag(XMP, xmp::packet(piece).as_bytes())?;
    align(tags)?;
    if let Some(profile) = profile {
        let entry = tags.write_entry_bytes(Type::UNDEFINED, &profile)?;
        tags.extend_from(&Directory::from_iter([(Tag::IccProfile, entry)]));
        align(tags)?;
    }
    let meaning = match format.space {
        Space::Gray => PhotometricInterpretation::BlackIsZero,
        Space::Rgb => PhotometricInterpretation::RGB,
        Space::Cmyk => PhotometricInterpretation::CMYK,
    };
    let bits: u16 = if format.is_deep { 16 } else { 8 };
    tags.write_tag(Tag::BitsPerSample, &vec![bits; format.channels()][..])?;
    for (tag, value) in [
        (Tag::ImageWidth, format.size[0]),
        (Tag::ImageLength, format.size[1]),
        (Tag::RowsPerStrip, STRIP_ROWS),
    ] {
        tags.write_tag(tag, value)?;
    }
    let alpha =
        format.has_alpha.then_some((Tag::ExtraSamples, ExtraSamples::UnassociatedAlpha.to_u16()));
    let choices = [
        (Tag::SamplesPerPixel, format.channels() as u16),
        (Tag::PhotometricInterpretation, meaning.to_u16()),
        (Tag::Compression, CompressionMethod::Deflate.to_u16()),
        (Tag::Predictor, Predictor::Horizontal.to_u16()),
        (Tag::PlanarConfiguration, 1),
        (Tag::ResolutionUnit, ResolutionUnit::Inch.to_u16()),
    ];
    choices.into_iter().chain(alpha).try_for_each(|(tag, value)| tags.write_tag(tag, value))?;
    let resolution =
        |tag| tags.write_tag(tag, Rational { n: format.dpi.unwrap_or(SCREEN_DPI), d: 1 });
    [Tag::XResolution, Tag::YResolution].into_iter().try_for_each(resolution)
}
