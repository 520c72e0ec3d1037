//! Files in: images, SVG, fonts, palettes and sounds, and those inside a page.

mod checksum;
mod convert;
mod font;
mod image;
mod image_file;
mod image_foreign;
mod image_profile;
mod image_table;
mod mask;
mod mask_artwork;
mod palette;
mod parcel;
mod samples;
mod sound;
mod sound_delay;
#[cfg(not(target_family = "wasm"))]
mod strip;
mod svg;
mod swatches;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

pub(crate) use checksum::Checksum;
pub(crate) use palette::palette_file;
pub(crate) use parcel::{Parcel, is_page, place};
pub(crate) use sound::{SOUND_HOURS, SoundFile};
#[cfg(not(target_family = "wasm"))]
pub(crate) use strip::{stripped_picture, stripped_shape, unpacked_font};
pub(crate) use svg::{is_svg, svg_pixels};

use crate::error::{Error, Result};

/// A whole file of at most this many bytes. A piece may name anything, such as a device that never ends.
fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let failed = |cause| Error::reading(path, cause);
    let (file, mut bytes) = (parcel::open(path).map_err(failed)?.0, Vec::new());
    if file.take(most + 1).read_to_end(&mut bytes).map_err(failed)? as u64 > most {
        return Err(Error::reading(path, format!("it is past the limit of {} MiB", most >> 20)));
    }
    Ok(bytes)
}

/// UTF-8, or UTF-16 with its mark, as text; and whether any bytes had to be replaced.
pub(crate) fn decode_text(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    cfg_select! {
        // A page holds only UTF-8.
        target_family = "wasm" => (String::from_utf8_lossy(bytes), false),
        _ => {{
            let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
            (text, is_damaged)
        }}
    }
}
