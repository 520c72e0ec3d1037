use std::path::Path;

use super::codec::Codec;
use crate::error::{Error, Result};

/// What a piece can be rendered to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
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
    const FILES: [Self; 7] = [
        Self::Png,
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
        Self::FILES.into_iter().find(|format| format.extension() == Some(&given))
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
                "cannot tell what to make of {text:?}; end it with .png, .svg, .gif, .mp4, .webm, .mov, .html or .toml, \
                 or with / for a folder of frames, or give - for raw frames"
            ))),
        }
    }

    /// What its file's name ends with, if it is one file.
    pub fn extension(self) -> Option<&'static str> {
        Some(match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Gif => "gif",
            Self::Video(codec) => codec.container(),
            Self::Piece => "toml",
            Self::Folder | Self::Raw => return None,
        })
    }

    /// Whether it shows one moment of a piece.
    pub fn is_still(self) -> bool {
        matches!(self, Self::Png | Self::Svg)
    }

    /// Whether it has many frames.
    pub fn moves(self) -> bool {
        !self.is_still() && self != Self::Piece
    }

    /// Fails, naming the formats that would work, unless this one uses the output setting.
    pub fn check_setting(self, key: &str) -> Result<()> {
        let png = matches!(self, Self::Png | Self::Folder);
        let (used, by) = match key {
            "size" => (self != Self::Svg, "pixels; size an SVG with --paper"),
            "depth" | "dpi" => (png, "PNG"),
            "transparent" => (
                png || matches!(self, Self::Raw | Self::Video(Codec::ProRes | Codec::Vp9)),
                "PNG, .webm, .mov and raw frames",
            ),
            "dither" => (self != Self::Svg, "pixels, and an SVG has none"),
            "paper" | "margin" => (png || self == Self::Svg, "PNG and SVG"),
            "pens" => (self == Self::Svg, "SVG, and for a PNG with --nib"),
            "nib" => {
                (matches!(self, Self::Svg | Self::Png), "SVG, and for a PNG that previews one")
            }
            _ => (true, ""),
        };
        if used || self == Self::Piece {
            Ok(())
        } else {
            Err(Error::usage(format!("--{key} is only for {by}")))
        }
    }
}
