//! What an export changes in its piece, and fitting the piece's output to a format.

use std::ops::Range;

use super::format::Format;
use crate::canvas::Alpha;
use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::piece::{Inks, Nib, Output, Pens, Piece, ProfileFile};
use crate::units::{Paper, Rate, reshape};

/// The settings of an export. Each one that is `None` is left as the piece has it.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    /// The length of a seamless loop that starts from the piece's moment.
    pub loop_steps: Option<u32>,
    pub canvas: Option<[u32; 2]>,
    /// In pixels, in place of any paper. A size of another shape reshapes the canvas.
    pub size: Option<[u32; 2]>,
    pub fps: Option<Rate>,
    /// In degrees. 0 takes it away.
    pub shutter: Option<f64>,
    pub samples: Option<u32>,
    pub deep: Option<bool>,
    pub alpha: Option<Alpha>,
    pub dither: Option<bool>,
    pub paper: Option<Paper>,
    /// In millimetres.
    pub margin: Option<f64>,
    pub dpi: Option<u32>,
    pub pens: Option<Pens>,
    pub nib: Option<Nib>,
    /// In millimetres. 0 takes it away.
    pub bleed: Option<f64>,
    pub marks: Option<bool>,
    pub inks: Option<Option<Inks>>,
    pub profile: Option<Option<ProfileFile>>,
    /// The moment, counted at the export's rate. A format that moves gets this one frame.
    pub frame: Option<u32>,
    /// The range, counted at the export's rate.
    pub frames: Option<Range<u32>>,
}

impl Settings {
    /// The piece as it is exported in a format. The defaults are written out, so that the same
    /// settings always give the same bytes.
    pub fn apply(&self, mut piece: Piece, format: Format) -> Result<Piece> {
        if let Some(steps) = self.loop_steps {
            piece.set_loop(f64::from(steps) / f64::from(STEPS_PER_SECOND))?;
        }
        self.canvas.map_or(Ok(()), |canvas| piece.set_canvas(canvas))?;
        let mut kept = format.inherit(piece.output.clone(), self.nib);
        if let Some(size @ [width, height]) = self.size {
            if !Output::fits(size, piece.canvas) {
                piece.canvas = reshape(piece.canvas, &format!("{width}:{height}"))?;
            }
            kept.set_size(size);
        }
        self.drop_conflicts(&mut kept);
        let has_pixels = format.uses("size") && format != Format::Piece;
        let paper = self.paper.or(kept.paper);
        let usual_size = (has_pixels && paper.is_none()).then_some(piece.canvas);
        let shutter = self.shutter.or(kept.shutter).filter(|&degrees| degrees > 0.0);
        piece.output = Output {
            size: kept.size.filter(|_| self.paper.is_none()).or(usual_size),
            fps: self.fps.or(kept.fps).or(format.moves().then_some(Rate::FULL)),
            shutter,
            samples: self.samples.or(kept.samples).filter(|_| shutter.is_some()),
            deep: self.deep.unwrap_or(kept.deep),
            alpha: self.alpha.unwrap_or(kept.alpha),
            dither: self.dither.unwrap_or(kept.dither),
            paper,
            margin: self.margin.or(kept.margin),
            dpi: self.dpi.or(kept.dpi),
            pens: self.pens.clone().or(kept.pens),
            nib: kept.nib,
            bleed: self.bleed.or(kept.bleed).filter(|&bleed| bleed > 0.0),
            marks: self.marks.unwrap_or(kept.marks),
            inks: self.inks.clone().unwrap_or(kept.inks),
            profile: self.profile.clone().unwrap_or(kept.profile),
        };
        piece.step = self.frame.map(|frame| piece.rate().step_of(frame)).or(piece.step);
        let one_frame = self.frame.filter(|_| format.moves()).map(|frame| frame..frame + 1);
        if let Some(frames) = self.frames.clone().or(one_frame) {
            piece.set_frames(frames);
        }
        if format.moves() { check_rate(&piece, format).map(|()| piece) } else { Ok(piece) }
    }

    /// A file has spot inks, or CMYK, or else alpha and 16 bits. What is asked for now ousts what the piece had.
    fn drop_conflicts(&self, kept: &mut Output) {
        let (has_inks, has_profile) =
            (matches!(self.inks, Some(Some(_))), matches!(self.profile, Some(Some(_))));
        let needs_rgb =
            self.deep == Some(true) || self.alpha.is_some_and(|alpha| alpha != Alpha::Opaque);
        kept.inks.take_if(|_| has_profile || needs_rgb);
        kept.profile.take_if(|_| has_inks || needs_rgb);
        if has_inks || has_profile {
            (kept.deep, kept.alpha) = (false, Alpha::Opaque);
        }
    }
}

fn check_rate(piece: &Piece, format: Format) -> Result<()> {
    let rate = piece.rate();
    if !format.can_play(rate) {
        return Err(Error::usage(format!(
            "browsers slow down a GIF of {rate} frames a second; use --fps 50 or less"
        )));
    }
    let period = u64::from(STEPS_PER_SECOND * rate.seconds);
    let whole = |steps: u32| (u64::from(steps) * u64::from(rate.frames)).is_multiple_of(period);
    let Some(steps) = piece.loop_steps.filter(|&steps| !whole(steps)) else { return Ok(()) };
    let seconds = |steps: u32| (f64::from(steps) / f64::from(STEPS_PER_SECOND) * 1e4).round() / 1e4;
    let mut around = (1..).flat_map(|off| [steps.saturating_sub(off), steps + off]);
    let nearest = around.find(|&other| other > 0 && whole(other));
    Err(Error::usage(format!(
        "a loop of {} seconds is not a whole number of frames at {rate} a second; use --loop {}, or another --fps",
        seconds(steps),
        seconds(nearest.unwrap_or(steps))
    )))
}
