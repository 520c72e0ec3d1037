use std::path::{Path, PathBuf};

use super::inks::Inks;
use super::pens::Pens;
use crate::canvas::Alpha;
use crate::error::{Error, Result, find_name};
use crate::import::{Checksum, place};
use crate::limits;
use crate::units::{
    Paper, Rate, SWITCH, check_pair, is_none, parse_length, parse_nib, parse_number, parse_pair,
    parse_switch, parse_whole, reshape, without_unit,
};

/// The shapes of screens, film, photographs and posts.
#[rustfmt::skip]
const ASPECTS: [[u32; 2]; 16] = [
    [16, 9], [4, 3], [3, 2], [5, 4], [16, 10], [2, 1], [3, 1], [4, 1], [7, 5], [21, 9], [64, 27], [32, 9],
    [185, 100], [191, 100], [239, 100], [256, 135],
];

/// How a piece was exported, and so how `render` exports it unless told otherwise.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Output {
    /// In pixels.
    pub size: Option<[u32; 2]>,
    pub fps: Option<Rate>,
    /// For how much of each frame the shutter is open, in degrees: more than 0, and at most 360.
    pub shutter: Option<f64>,
    /// See [`Self::samples`].
    pub samples: Option<u32>,
    /// Whether channels have 16 bits instead of 8.
    pub deep: bool,
    pub alpha: Alpha,
    pub dither: bool,
    pub paper: Option<Paper>,
    /// In millimetres.
    pub margin: Option<f64>,
    pub dpi: Option<u32>,
    pub pens: Option<Pens>,
    pub nib: Nib,
    /// In millimetres, and more than 0.
    pub bleed: Option<f64>,
    /// Whether a page has crop marks.
    pub marks: bool,
    pub inks: Option<Inks>,
    pub profile: Option<ProfileFile>,
}

/// The ICC profile of a press.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ProfileFile {
    pub path: PathBuf,
    /// That of the file when it was named, if it could be read.
    pub checksum: Option<u32>,
}

impl ProfileFile {
    fn at(path: &Path) -> Result<Self> {
        let path = place(path).map_err(Error::usage)?;
        Ok(Self { checksum: Checksum::of(&path).map(|own| own.value), path })
    }
}

/// The pen that a plot is planned for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Nib {
    /// Nothing was said: a plot is planned for a fineliner, and a PNG is the picture.
    #[default]
    Unset,
    /// A plot has the lines as the sketch drew them.
    Raw,
    /// The width of its line, in millimetres. A PNG is a preview of the plan.
    Width(f64),
}

impl Nib {
    /// Saved plots depend on it.
    const USUAL_WIDTH: f64 = 0.4;

    /// The width that a plot is planned for.
    pub fn width(self) -> Option<f64> {
        match self {
            Self::Unset => Some(Self::USUAL_WIDTH),
            Self::Raw => None,
            Self::Width(width) => Some(width),
        }
    }

    pub fn is_given(self) -> bool {
        matches!(self, Self::Width(_))
    }
}

/// A bleed in millimetres. Printers in America ask for 1/8 or 0.125, and mean inches.
fn parse_bleed(text: &str) -> Result<f64> {
    let (bleed, last) = match text.split_once('/') {
        Some((above, below)) => {
            let unit = below.trim().trim_start_matches(|digit: char| digit.is_ascii_digit());
            let parts = parse_whole(&below.trim()[..below.trim().len() - unit.len()], 1..=64)?;
            (parse_length(&format!("{above}{unit}"), 0.0)? / f64::from(parts), below)
        }
        None => (parse_length(text, 0.0)?, text),
    };
    if last.trim().parse::<f64>().is_ok() && 0.0 < bleed && bleed < 1.0 {
        return Err(Error::usage(format!("{bleed} has no unit; write {bleed}in or {bleed}mm")));
    }
    Ok((bleed * 1e4).round() / 1e4)
}

impl Output {
    /// Saved work with a shutter depends on it.
    pub const USUAL_SAMPLES: u32 = 16;

    /// The keys of a piece's `[output]` table, which are also the names of flags.
    pub const KEYS: [&str; 16] = [
        "size",
        "fps",
        "shutter",
        "samples",
        "depth",
        "transparent",
        "dither",
        "paper",
        "margin",
        "dpi",
        "pens",
        "nib",
        "bleed",
        "marks",
        "inks",
        "profile",
    ];

    /// Sets one of [`Self::KEYS`] from text, in which a path is taken from `folder`.
    pub fn set(&mut self, key: &str, text: &str, folder: &Path) -> Result<()> {
        match key {
            "size" => self.size = Some(parse_pair(text)?),
            "fps" => self.fps = Some(Rate::parse(text)?),
            "shutter" => self.shutter = Self::parse_shutter(text)?,
            "samples" => self.samples = Some(parse_whole(text, 2..=limits::SAMPLES)?),
            "depth" => {
                self.deep = match parse_whole(text, 0..=u32::MAX) {
                    Ok(bits @ (8 | 16)) => bits == 16,
                    _ => return Err(Error::usage(format!("{text:?} is not a depth; use 8 or 16"))),
                }
            }
            "transparent" => {
                let words = SWITCH.into_iter().chain(["linear"]);
                self.alpha = match find_name("switch position", text, words)? {
                    index if index == SWITCH.len() => Alpha::Linear,
                    index => [Alpha::Srgb, Alpha::Opaque][index % 2],
                }
            }
            "dither" => self.dither = parse_switch(text)?,
            "paper" => self.paper = Some(Paper::parse(text)?),
            "margin" => self.margin = Some(parse_length(text, 0.0)?),
            "dpi" => self.dpi = Some(parse_whole(without_unit(text, "dpi"), 1..=10_000)?),
            "pens" => self.pens = Some(Pens::parse(text, folder)?),
            "nib" => self.nib = parse_nib(text)?.map_or(Nib::Raw, Nib::Width),
            "bleed" if is_none(text) => self.bleed = None,
            "bleed" => self.bleed = Some(parse_bleed(text)?).filter(|&bleed| bleed > 0.0),
            "marks" => self.marks = parse_switch(text)?,
            "inks" if is_none(text) => self.inks = None,
            "inks" => self.inks = Some(Inks::parse(text)?),
            "profile" if is_none(text) => self.profile = None,
            "profile" => self.profile = Some(ProfileFile::at(&folder.join(text.trim()))?),
            _ => unreachable!("{key} is not an output setting"),
        }
        Ok(())
    }

    /// An angle in degrees, or `None` for no shutter.
    pub fn parse_shutter(text: &str) -> Result<Option<f64>> {
        if is_none(text) {
            return Ok(None);
        }
        if text.contains('/') {
            let problem =
                format!("{text:?} is a time; give degrees of a frame, such as 180 for half of it");
            return Err(Error::usage(problem));
        }
        let degrees = parse_number(without_unit(without_unit(text, "°"), "deg"), 0.0..=360.0)?;
        Ok(Some(degrees).filter(|&degrees| degrees > 0.0))
    }

    /// How many pictures an open shutter blends into a frame.
    pub fn samples(&self) -> u32 {
        self.samples.unwrap_or(Self::USUAL_SAMPLES)
    }

    /// The pixels that `WxH` stands for, or a width alone on this canvas.
    pub fn parse_size(text: &str, canvas: [u32; 2]) -> Result<[u32; 2]> {
        let width = without_unit(text, "px");
        check_pair(match width.trim().parse::<f64>() {
            Ok(_) => Self::size_for_width(parse_whole(width, 1..=limits::SIDE)?, canvas),
            Err(_) => parse_pair(text)?,
        })
    }

    /// Sets the pixels, in place of any page.
    pub fn set_size(&mut self, size: [u32; 2]) {
        (self.size, self.paper, self.margin) = (Some(size), None, None);
        (self.bleed, self.marks) = (None, false);
    }

    /// Fails unless these pixels have the canvas's shape.
    pub fn check_fit(size: [u32; 2], canvas: [u32; 2]) -> Result<()> {
        if Self::fits(size, canvas) {
            return Ok(());
        }
        let [width, height] = Self::size_for_width(size[0], canvas);
        Err(Error::usage(format!("it has another shape than the canvas; [{width}, {height}] fits")))
    }

    /// Whether these pixels have the canvas's shape, as nearly as rounding either allows.
    pub fn fits(size: [u32; 2], canvas: [u32; 2]) -> bool {
        let ([w, h], [cw, ch]) = (size.map(f64::from), canvas.map(f64::from));
        let slack = 0.5 * (w + h).max(cw + ch);
        (w * ch - h * cw).abs() <= slack
    }

    /// The size of the canvas's shape that is this many pixels wide.
    pub fn size_for_width(width: u32, canvas: [u32; 2]) -> [u32; 2] {
        let height =
            |[across, down]: [u32; 2]| f64::from(width) * f64::from(down) / f64::from(across);
        // A canvas has whole sides, so it may be only the nearest to the shape that was meant.
        let is_meant = |&[across, down]: &[u32; 2]| {
            reshape(canvas, &format!("{across}:{down}")).is_ok_and(|nearest| nearest == canvas)
        };
        let usual = ASPECTS.into_iter().flat_map(|[long, short]| [[long, short], [short, long]]);
        let mut heights = [canvas].into_iter().chain(usual.filter(is_meant)).map(height);
        let exact = heights.find(|height| height.fract() == 0.0);
        [width, exact.unwrap_or(height(canvas)).round().max(1.0) as u32]
    }

    /// The size for a window's `room`. On stage, a canvas that was given the screen's shape is
    /// rounded, which must not leave a black line.
    pub fn size_to_show(room: [u32; 2], canvas: [u32; 2], is_on_stage: bool) -> [u32; 2] {
        match is_on_stage && Self::fits(room, canvas) {
            true => room,
            false => Self::size_within(room.map(f64::from), canvas),
        }
    }

    /// The largest size of the canvas's shape that fits in `room`.
    pub fn size_within(room: [f64; 2], canvas: [u32; 2]) -> [u32; 2] {
        let zoom = (room[0] / f64::from(canvas[0])).min(room[1] / f64::from(canvas[1]));
        canvas.map(|side| (f64::from(side) * zoom).round().max(1.0) as u32)
    }
}
