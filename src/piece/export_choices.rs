//! What was chosen in the window's export panel. It is kept in a piece file as `[export]`, and has no part in
//! the picture, in an export, or in what `render` does.

use std::collections::BTreeMap;

/// What the panel can make.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
pub(crate) enum ExportKind {
    #[default]
    Picture,
    Print,
    Plot,
    Video,
    Gif,
    Frames,
    Sheet,
    Page,
}

impl ExportKind {
    pub const ALL: [Self; 8] = [
        Self::Picture,
        Self::Print,
        Self::Plot,
        Self::Video,
        Self::Gif,
        Self::Frames,
        Self::Sheet,
        Self::Page,
    ];
    pub const NAMES: [&str; 8] =
        ["picture", "print", "plot", "video", "gif", "frames", "sheet", "page"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Its settings. Most are named as the flag that takes the same text.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Picture => &[
                "size",
                "format",
                "shutter",
                "samples",
                "depth",
                "transparent",
                "dither",
                "seeds",
                "traits",
            ],
            Self::Print => &[
                "format",
                "paper",
                "margin",
                "bleed",
                "marks",
                "dpi",
                "inks",
                "plates",
                "profile",
                "depth",
                "transparent",
                "dither",
                "shutter",
                "samples",
                "seeds",
                "pages",
                "traits",
            ],
            Self::Plot => &["paper", "margin", "pens", "nib", "format", "dpi", "seeds", "traits"],
            Self::Video => &[
                "size",
                "format",
                "fps",
                "shutter",
                "samples",
                "loop",
                "sound",
                "transparent",
                "dither",
                "seeds",
                "traits",
            ],
            Self::Gif => {
                &["size", "fps", "shutter", "samples", "loop", "dither", "seeds", "traits"]
            }
            Self::Frames => &[
                "size",
                "fps",
                "shutter",
                "samples",
                "loop",
                "depth",
                "transparent",
                "dither",
                "seeds",
                "traits",
            ],
            Self::Sheet => &["seeds", "across", "down", "size"],
            Self::Page => &["loop", "sound", "panel"],
        }
    }
}

/// Each kind has settings of its own, so that a GIF's size is not a video's.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ExportChoices {
    /// As they were typed or picked.
    pub values: BTreeMap<(ExportKind, &'static str), String>,
}

impl ExportChoices {
    pub fn get(&self, kind: ExportKind, key: &'static str) -> Option<&str> {
        self.values.get(&(kind, key)).map(String::as_str)
    }

    pub fn set(&mut self, kind: ExportKind, key: &'static str, text: &str) {
        self.values.insert((kind, key), text.trim().into());
    }
}
