//! Turning a piece into files, and finding the piece in those files again.
//!
//! An [`Export`] describes what to make, and [`run`] makes it. A new format needs a variant in
//! `format`, a file with its encoder, and an arm in each of `write` and `open`.

mod book;
mod code;
mod codec;
mod deflate;
mod description;
mod file;
mod folder;
#[cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code))]
mod form;
mod format;
mod frame_files;
mod gif;
mod inventory;
mod jpeg;
mod lock;
mod open;
mod parts;
mod pdf;
mod plot_preview;
mod png;
mod raw;
mod replace;
mod save;
mod seeds;
mod series;
mod settings;
mod sheet;
mod soundtrack;
mod still;
mod svg;
mod sweep;
mod tiff;
mod traits;
mod video;
mod write;
mod xmp;

pub(crate) use self::png::write_still;
pub(crate) use code::{copy_code, file_stem, folder_of_copy, keep_code};
pub(crate) use codec::Codec;
pub(crate) use description::Export;
pub(crate) use file::{try_writing, write_piece, write_text};
pub(crate) use folder::Folder;
pub(crate) use format::Format;
pub(crate) use frame_files::{TAKE, has_frames};
pub(crate) use open::{has_piece, open};
pub(crate) use replace::{Existing, check_replacing, protect_inputs};
pub(crate) use save::run;
pub(crate) use seeds::{Seeds, series_folder};
pub(crate) use settings::Settings;
pub(crate) use sheet::sheet;
pub(crate) use soundtrack::song_for_page;
pub(crate) use still::files_of;
pub(crate) use sweep::Sweeps;
pub(crate) use video::Video;
#[cfg(test)]
pub(crate) use write::render;
pub(crate) use write::{drawable, with_files};
#[cfg(target_family = "wasm")]
pub(crate) use write::{picture_size, png_of};
#[cfg_attr(not(any(feature = "window", feature = "light")), allow(unused_imports))]
pub(crate) use {
    self::png::pixels_in,
    form::{Form, Job, TRAITS, size_with_side},
    plot_preview::PREVIEW_NOTE,
    still::{OVERPRINT_NOTE, crop_note},
};
#[cfg(not(target_family = "wasm"))]
pub(crate) use {file::write_document, open::open_for_window};
