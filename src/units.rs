//! Numbers, sizes, ranges, rates and paper, read as people type them.

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};

use crate::error::{Error, Result, find_name};
use crate::flow::STEPS_PER_SECOND;
use crate::limits;

/// A finite number within a range.
pub(crate) fn parse_number(text: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let text = text.trim();
    let (min, max) = range.clone().into_inner();
    let problem = match text.replace('−', "-").parse::<f64>() {
        Ok(number) if range.contains(&number) => return Ok(number),
        Ok(number) if number.is_finite() => format!("{text} is out of range; use {min} to {max}"),
        _ if text.contains(',') => format!(
            "{text:?} has a comma, which could mean two things; \
             write decimals with a point and no separators, as in 0.004 or 1200"
        ),
        _ => format!("{text:?} is not a number; use {min} to {max}"),
    };
    Err(Error::usage(problem))
}

/// A whole number within a range. `1200.0` and `1e3` count, but not `10.000` if ten thousand
/// is in the range too.
pub(crate) fn parse_whole(text: &str, range: RangeInclusive<u32>) -> Result<u32> {
    if let Some(large) = with_dotted_thousands(text.trim()).filter(|large| range.contains(large)) {
        let small = text.trim().parse::<f64>().ok().filter(|small| small.fract() == 0.0);
        return Err(Error::usage(format!(
            "the point in {} may mark thousands; write {large}{}",
            text.trim(),
            small.map_or(String::new(), |small| format!(" or {small}"))
        )));
    }
    let number = parse_number(text, f64::from(*range.start())..=f64::from(*range.end()))?;
    if number.fract() != 0.0 {
        let (below, above) = (number.floor(), number.ceil());
        let problem = format!("{number} is not a whole number; use {below} or {above}");
        return Err(Error::usage(problem));
    }
    Ok(number as u32)
}

/// The number that `10.000` is where a point marks the thousands.
fn with_dotted_thousands(text: &str) -> Option<u32> {
    let (first, rest) = text.split_once('.')?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split('.').all(|group| group.len() == 3);
    text.replace('.', "").parse().ok().filter(|_| is_grouped)
}

/// The text without a unit that goes without saying, as in `1920px`.
pub(crate) fn without_unit<'a>(text: &'a str, unit: &str) -> &'a str {
    let text = text.trim();
    match text.split_at_checked(text.len().saturating_sub(unit.len())) {
        Some((number, end)) if end.eq_ignore_ascii_case(unit) && !number.is_empty() => number,
        _ => text,
    }
}

const TIMES: [char; 4] = ['x', 'X', '×', '*'];

/// A width and a height, as in `1920x1080`.
pub(crate) fn parse_pair(text: &str) -> Result<[u32; 2]> {
    let bare = text.to_lowercase().replace("px", "");
    let (width, height) = bare.split_once(TIMES).ok_or_else(|| {
        Error::usage(format!("{text:?} is not a width and a height; write them as in 1920x1080"))
    })?;
    Ok([parse_whole(width, 1..=limits::SIDE)?, parse_whole(height, 1..=limits::SIDE)?])
}

/// Fails unless both sides are within the limit.
pub(crate) fn check_pair(sides: [u32; 2]) -> Result<[u32; 2]> {
    let most = limits::SIDE;
    match sides.into_iter().find(|side| !(1..=most).contains(side)) {
        Some(side) => Err(Error::usage(format!("{side} is out of range; use 1 to {most}"))),
        None => Ok(sides),
    }
}

/// `A..B`: from A up to but not including B, which is at most `end`.
pub(crate) fn parse_range(text: &str, end: u32) -> Result<Range<u32>> {
    let Some((from, to)) = text.split_once("..").filter(|(_, to)| !to.starts_with(['.', '=']))
    else {
        let problem =
            format!("{text:?} is not a range; 0..600 means 0 up to but not including 600");
        return Err(Error::usage(problem));
    };
    let range = parse_whole(from, 0..=end)?..parse_whole(to, 0..=end)?;
    if range.is_empty() {
        return Err(Error::usage(format!("{text} is empty; the second number must be the larger")));
    }
    Ok(range)
}

/// The canvas of the same area in the shape `aspect`, as in `9:16`, `1.5` or `1080x1920`.
pub(crate) fn reshape(canvas: [u32; 2], aspect: &str) -> Result<[u32; 2]> {
    let (across, down) =
        aspect.split_once([':', '/']).or(aspect.split_once(TIMES)).unwrap_or((aspect, "1"));
    let ratio = parse_number(across, 0.001..=1e5)? / parse_number(down, 0.001..=1e5)?;
    let area = f64::from(canvas[0]) * f64::from(canvas[1]);
    let sides = [(area * ratio).sqrt().round(), (area / ratio).sqrt().round()];
    if sides.iter().any(|side| !(1.0..=f64::from(limits::SIDE)).contains(side)) {
        let ([width, height], most) = (sides, limits::SIDE);
        let problem = format!("the canvas would be {width}x{height}; a side must be 1 to {most}");
        return Err(Error::usage(problem));
    }
    Ok(sides.map(|side| side as u32))
}

/// A length in millimetres, from `15mm`, `1.5cm`, `0.5in` or a bare number of millimetres.
pub(crate) fn parse_length(text: &str, least: f64) -> Result<f64> {
    let (number, unit) = split_unit(text)?;
    in_millimetres(number, unit.unwrap_or(1.0), least)
}

/// Whether it is a word that turns a setting off.
pub(crate) fn is_none(text: &str) -> bool {
    ["none", "off", "false"].iter().any(|word| text.trim().eq_ignore_ascii_case(word))
}

/// A pen's width in millimetres, or `none`. It must have a unit, since pens are sold by numbers
/// that are not their widths.
pub(crate) fn parse_nib(text: &str) -> Result<Option<f64>> {
    if is_none(text) {
        return Ok(None);
    }
    let (number, unit) = split_unit(text)?;
    let unit = unit.ok_or_else(|| {
        Error::usage(format!("{text:?} has no unit; give the width of the pen's line, as in 0.4mm"))
    })?;
    let width = parse_number(number, f64::MIN..=f64::MAX).map_err(|error| {
        let unreadable = Error::usage(format!("{text:?} is not a width; write it as in 0.4mm"));
        if number.contains(',') { error } else { unreadable }
    })?;
    let millimetres = (width * unit * 1e4).round() / 1e4;
    match (0.03..=30.0).contains(&millimetres) {
        true => Ok(Some(millimetres)),
        false => Err(Error::usage(format!("{} is out of range; use 0.03mm to 30mm", text.trim()))),
    }
}

fn in_millimetres(number: &str, unit: f64, least: f64) -> Result<f64> {
    Ok(parse_number(number, least / unit..=100_000.0 / unit)? * unit)
}

/// The number, and the millimetres in its unit if it has one.
fn split_unit(text: &str) -> Result<(&str, Option<f64>)> {
    const INCH_MARKS: [char; 3] = ['"', '”', '″'];
    let number =
        text.trim().trim_end_matches(|c: char| c.is_alphabetic() || INCH_MARKS.contains(&c));
    let unit = match text.trim()[number.len()..].to_lowercase().as_str() {
        "" => return Ok((number, None)),
        "inch" | "inches" => 2,
        mark if mark.trim_matches(INCH_MARKS).is_empty() => 2,
        name => find_name("unit", name, ["mm", "cm", "in"])?,
    };
    Ok((number, Some([1.0, 10.0, 25.4][unit])))
}

/// Frames a second, as an exact fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rate {
    pub frames: u32,
    pub seconds: u32,
}

impl Rate {
    /// One frame for each step.
    pub const FULL: Self = Self::whole(STEPS_PER_SECOND);

    pub const fn whole(frames: u32) -> Self {
        Self { frames, seconds: 1 }
    }

    /// 23.976, 29.97 and 59.94 mean the television rates that they are short for.
    pub fn parse(text: &str) -> Result<Self> {
        let rate = parse_number(without_unit(text, "fps"), 1.0..=60.0)?;
        let television = [24_000, 30_000, 60_000].map(|frames| Self { frames, seconds: 1001 });
        if let Some(&found) = television.iter().find(|tv| (tv.per_second() - rate).abs() < 0.005) {
            return Ok(found);
        }
        let fits = |&seconds: &u32| {
            (rate * f64::from(seconds) - (rate * f64::from(seconds)).round()).abs() < 1e-6
        };
        let seconds = (1..=1000).find(fits).ok_or_else(|| {
            Error::usage(format!("{rate} has too many decimals; use at most three"))
        })?;
        Ok(Self { frames: (rate * f64::from(seconds)).round() as u32, seconds })
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// The step that a frame shows. It may lie between two.
    pub fn step_of(self, frame: u32) -> f64 {
        f64::from(frame) * f64::from(STEPS_PER_SECOND * self.seconds) / f64::from(self.frames)
    }

    /// The first frame at or after a step.
    pub fn frame_from(self, step: f64) -> u32 {
        (step * self.per_second() / f64::from(STEPS_PER_SECOND) - 1e-6).ceil() as u32
    }
}

impl Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.seconds {
            1001 => write!(f, "{}", (self.per_second() * 1000.0).round() / 1000.0),
            _ => write!(f, "{}", self.per_second()),
        }
    }
}

/// A sheet of paper.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Paper {
    name: Option<&'static str>,
    millimetres: [f64; 2],
}

const SHEETS: [(&str, [f64; 2]); 10] = [
    ("A0", [841.0, 1189.0]),
    ("A1", [594.0, 841.0]),
    ("A2", [420.0, 594.0]),
    ("A3", [297.0, 420.0]),
    ("A4", [210.0, 297.0]),
    ("A5", [148.0, 210.0]),
    ("A6", [105.0, 148.0]),
    ("letter", [215.9, 279.4]),
    ("legal", [215.9, 355.6]),
    ("tabloid", [279.4, 431.8]),
];

/// A8, the smallest common card, rounded down. A page with no unit that is smaller both ways was
/// hardly meant in millimetres.
const SMALLEST_BARE: [f64; 2] = [50.0, 74.0];

impl Paper {
    /// A name such as `A3`, or a size such as `210x297mm` or `8inx10in`.
    pub fn parse(text: &str) -> Result<Self> {
        let Some((width, height)) = text.split_once(TIMES) else {
            let (name, millimetres) =
                SHEETS[find_name("paper", text, SHEETS.map(|sheet| sheet.0))?];
            return Ok(Self { name: Some(name), millimetres });
        };
        let ((width, first), (height, second)) = (split_unit(width)?, split_unit(height)?);
        let unit = first.or(second);
        let [width, height] = [(width, first), (height, second)]
            .map(|(side, own)| in_millimetres(side, own.or(unit).unwrap_or(1.0), 1.0));
        let millimetres @ [width, height] = [width?, height?];
        let is_tiny = width.min(height) < SMALLEST_BARE[0] && width.max(height) < SMALLEST_BARE[1];
        if unit.is_none() && is_tiny {
            let size = format!("{width}x{height}");
            return Err(Error::usage(format!(
                "{size} has no unit, and would be tiny in millimetres; write {size}in, {size}cm or {size}mm"
            )));
        }
        Ok(Self { name: None, millimetres })
    }

    pub fn sized(millimetres: [f64; 2]) -> Self {
        Self { name: None, millimetres }
    }

    /// Whether it was typed with no unit, and would also be a poster in centimetres.
    pub fn is_doubtful(self, typed: &str) -> bool {
        let is_bare = typed.split(TIMES).all(|side| side.trim().parse::<f64>().is_ok());
        is_bare && self.millimetres.iter().all(|&side| side <= 120.0)
    }

    /// Width and height in millimetres. A named size turns to suit the canvas.
    pub fn for_canvas(self, canvas: [u32; 2]) -> [f64; 2] {
        let [width, height] = self.millimetres;
        if self.name.is_some() && canvas[0] > canvas[1] { [height, width] } else { [width, height] }
    }
}

impl Display for Paper {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.name {
            Some(name) => f.write_str(name),
            None => write!(f, "{}x{}mm", self.millimetres[0], self.millimetres[1]),
        }
    }
}

/// The two sides of a flag's value, which should have this form.
pub(crate) fn assignment<'a>(flag: &str, text: &'a str, form: &str) -> Result<(&'a str, &'a str)> {
    let (name, value) = text.split_once('=').ok_or_else(|| {
        Error::usage(format!("{flag} {text}: expected {form}, in quotes if it has spaces"))
    })?;
    Ok((name, value.trim()))
}

/// The words for on and for off, in turn.
pub(crate) const SWITCH: [&str; 8] = ["true", "false", "on", "off", "yes", "no", "1", "0"];

pub(crate) fn parse_switch(text: &str) -> Result<bool> {
    Ok(find_name("switch position", text, SWITCH)? % 2 == 0)
}

/// The steps in a loop of this many seconds.
pub(crate) fn parse_loop(seconds: &str) -> Result<u32> {
    let per_second = f64::from(STEPS_PER_SECOND);
    let seconds =
        parse_number(without_unit(seconds, "s"), 0.01..=f64::from(limits::STEPS) / per_second)?;
    let steps = seconds * per_second;
    if (steps - steps.round()).abs() > 0.01 {
        let near = (seconds * 20.0).round().max(1.0) / 20.0;
        return Err(Error::usage(format!(
            "{seconds} seconds is not a whole number of frames at 60 a second; {near} is"
        )));
    }
    Ok(steps.round() as u32)
}

/// The steps in a glide of this many seconds.
pub(crate) fn parse_glide(seconds: &str) -> Result<u32> {
    let seconds = parse_number(without_unit(seconds, "s"), 0.0..=limits::GLIDE_SECONDS.into())?;
    Ok((seconds * f64::from(STEPS_PER_SECOND)).round() as u32)
}
