//! The formats of an export: their extensions, and the output settings that each can use.

use std::path::Path;

use super::codec::Codec;
use crate::canvas::Alpha;
use crate::error::{Error, Result};
use crate::piece::{Nib, Output};
use crate::units::Rate;

/// Browsers slow down a GIF whose frames last less than 20 ms.
const FASTEST_GIF: f64 = 50.0;
const GIF_RATE: Rate = Rate::whole(25);

/// What a piece can be rendered to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
    Jpeg,
    Tiff,
    Pdf,
    Svg,
    Gif,
    Video(Codec),
    /// Numbered PNG frames.
    Folder,
    /// RGBA8 frames on standard output.
    Raw,
    /// The piece alone.
    Piece,
}

impl Format {
    /// The formats that are one file each.
    const FILES: [Self; 10] = [
        Self::Png,
        Self::Jpeg,
        Self::Tiff,
        Self::Pdf,
        Self::Svg,
        Self::Gif,
        Self::Video(Codec::H264),
        Self::Video(Codec::Vp9),
        Self::Video(Codec::ProRes),
        Self::Piece,
    ];

    /// The format that a file's extension stands for.
    pub(super) fn by_extension(path: &Path) -> Option<Self> {
        let given = path.extension()?.to_str()?.to_ascii_lowercase();
        match &*given {
            "jpeg" => Some(Self::Jpeg),
            "tiff" => Some(Self::Tiff),
            _ => Self::FILES.into_iter().find(|format| format.extension() == Some(&given)),
        }
    }

    /// The format that an output path asks for.
    pub fn of(path: &Path) -> Result<Self> {
        let text = path.to_string_lossy();
        if text == "-" {
            return Ok(Self::Raw);
        }
        match Self::by_extension(path) {
            _ if text.ends_with(std::path::is_separator) => Ok(Self::Folder),
            Some(_) if path.is_dir() => {
                Err(Error::writing(path, "it is a folder; end it with / to put frames in it"))
            }
            Some(format) => Ok(format),
            None if path.is_dir() => Ok(Self::Folder),
            None if crate::import::is_page(path) => Err(Error::usage("only `render` makes a page")),
            None => Err(Error::usage(format!(
                "cannot tell what to make of {text:?}; end it with .png, .jpg, .tif, .pdf, .svg, .gif, .mp4, .webm, .mov, .html or .toml, \
                 or with / for a folder of frames, or give - for raw frames"
            ))),
        }
    }

    /// What its file's name ends with, if it is one file.
    pub fn extension(self) -> Option<&'static str> {
        Some(match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Tiff => "tif",
            Self::Pdf => "pdf",
            Self::Svg => "svg",
            Self::Gif => "gif",
            Self::Video(codec) => codec.container(),
            Self::Piece => "toml",
            Self::Folder | Self::Raw => return None,
        })
    }

    /// Whether it shows one moment of a piece.
    pub fn is_still(self) -> bool {
        self.is_for_print() || self == Self::Svg
    }

    fn is_for_print(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Tiff | Self::Pdf)
    }

    /// Whether it has many frames.
    pub fn moves(self) -> bool {
        !self.is_still() && self != Self::Piece
    }

    pub fn can_play(self, rate: Rate) -> bool {
        self != Self::Gif || rate.per_second() <= FASTEST_GIF
    }

    /// The output settings of a piece that this format can use. `nib` takes the place of the
    /// piece's nib first, because with a nib a PNG previews a plot, and so uses the pens.
    pub fn inherit(self, old: Output, nib: Option<Nib>) -> Output {
        let (nib, is_plot) = (nib.unwrap_or(old.nib), matches!(self, Self::Svg | Self::Piece));
        let nib = if is_plot || nib.is_given() && self.uses("nib") { nib } else { Nib::Unset };
        let usual_rate = (self == Self::Gif).then_some(GIF_RATE);
        let prints = |key| self.uses(key) && !(self == Self::Png && nib.is_given());
        Output {
            size: old.size.filter(|_| self.uses("size")),
            fps: old.fps.filter(|&rate| self.can_play(rate)).or(usual_rate),
            shutter: old.shutter.filter(|_| prints("shutter")),
            samples: old.samples.filter(|_| prints("samples")),
            deep: old.deep && self.uses("depth"),
            alpha: if self.uses("transparent") { old.alpha } else { Alpha::Opaque },
            dither: old.dither && self.uses("dither"),
            paper: old.paper.filter(|_| self.uses("paper")),
            margin: old.margin.filter(|_| self.uses("margin")),
            dpi: old.dpi.filter(|_| self.uses("dpi")),
            pens: old.pens.filter(|_| self.uses("pens") || nib.is_given()),
            nib,
            bleed: old.bleed.filter(|_| prints("bleed")),
            marks: old.marks && prints("marks"),
            inks: old.inks.filter(|_| prints("inks")),
            profile: old.profile.filter(|_| prints("profile")),
        }
    }

    /// Whether it uses one of [`Output::KEYS`].
    pub fn uses(self, key: &str) -> bool {
        self.check_setting(key).is_ok()
    }

    /// Fails, naming the formats that would work, unless this one uses the output setting.
    pub fn check_setting(self, key: &str) -> Result<()> {
        let png = matches!(self, Self::Png | Self::Folder);
        let (used, by) = match key {
            "size" => (
                !matches!(self, Self::Svg | Self::Pdf),
                "pixels; size an SVG or a PDF with --paper",
            ),
            "depth" => (png || self == Self::Tiff, "PNG and TIFF"),
            "dpi" => (png || self.is_for_print(), "PNG, JPEG, TIFF and PDF"),
            "bleed" | "marks" | "inks" => (self.is_for_print(), "a still PNG, JPEG, TIFF or PDF"),
            "profile" => (matches!(self, Self::Tiff | Self::Pdf), "TIFF and PDF"),
            "transparent" => (
                png || matches!(
                    self,
                    Self::Tiff | Self::Raw | Self::Video(Codec::ProRes | Codec::Vp9)
                ),
                "PNG, TIFF, .webm, .mov and raw frames",
            ),
            "dither" | "shutter" | "samples" => (self != Self::Svg, "pixels, and an SVG has none"),
            "paper" | "margin" => (png || self.is_still(), "PNG, JPEG, TIFF, PDF and SVG"),
            "pens" => (self == Self::Svg, "SVG, and for a PNG with --nib"),
            "nib" => {
                (matches!(self, Self::Svg | Self::Png), "SVG, and for a PNG that previews one")
            }
            _ => (true, ""),
        };
        let is_allowed = used || self == Self::Piece;
        if is_allowed { Ok(()) } else { Err(Error::usage(format!("--{key} is only for {by}"))) }
    }
}
