//! Files in: images, SVG, fonts, palettes, sounds and measured fields, and those inside a page.

mod bundle;
mod checksum;
mod convert;
mod field;
mod font;
pub(crate) mod footage;
mod graphic;
mod image;
mod image_file;
mod image_foreign;
mod image_profile;
mod image_table;
mod mask;
mod mask_artwork;
mod palette;
mod samples;
mod sound;
mod sound_delay;
#[cfg(not(target_family = "wasm"))]
mod strip;
mod svg;
mod swatches;

#[cfg(not(target_family = "wasm"))]
pub(crate) use bundle::open as open_named;
pub(crate) use bundle::{Bundle, decode_text, is_page, place};
pub(crate) use checksum::Checksum;
#[cfg(not(target_family = "wasm"))]
pub(crate) use field::stripped_field;
pub(crate) use palette::palette_file;
pub(crate) use sound::{SOUND_HOURS, SoundFile};
#[cfg(not(target_family = "wasm"))]
pub(crate) use strip::{stripped_picture, stripped_shape, unpacked_font};
pub(crate) use svg::{is_svg, svg_pixels};
