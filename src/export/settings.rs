//! Fitting a piece's output settings to a format.

use super::format::Format;
use crate::canvas::Alpha;
use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::piece::{Nib, Output, Piece};
use crate::units::Rate;

/// Browsers slow down a GIF whose frames last less than 20 ms.
const FASTEST_GIF: f64 = 50.0;
const GIF_RATE: Rate = Rate::whole(25);

impl Piece {
    /// Keeps those of its output settings that a format can use.
    pub(crate) fn keep_output_for(&mut self, format: Format) {
        let (old, uses) = (self.output.clone(), |key| format.check_setting(key).is_ok());
        let too_fast = |rate: &Rate| format == Format::Gif && rate.per_second() > FASTEST_GIF;
        let is_plot = matches!(format, Format::Svg | Format::Piece);
        let nib = if is_plot || old.nib.is_given() && uses("nib") { old.nib } else { Nib::Unset };
        self.output = Output {
            size: old.size.filter(|_| uses("size")),
            fps: old
                .fps
                .filter(|rate| !too_fast(rate))
                .or((format == Format::Gif).then_some(GIF_RATE)),
            deep: old.deep && uses("depth"),
            alpha: if uses("transparent") { old.alpha } else { Alpha::Opaque },
            dither: old.dither && uses("dither"),
            paper: old.paper.filter(|_| uses("paper")),
            margin: old.margin.filter(|_| uses("margin")),
            dpi: old.dpi.filter(|_| uses("dpi")),
            pens: old.pens.filter(|_| uses("pens") || nib.is_given()),
            nib,
        };
    }

    /// Writes out the defaults, so that the same settings always give the same bytes, and checks
    /// the rate.
    pub(crate) fn settle_output_for(&mut self, format: Format) -> Result<()> {
        let has_pixels = format.check_setting("size").is_ok() && format != Format::Piece;
        if has_pixels && self.output.paper.is_none() {
            self.output.size.get_or_insert(self.canvas);
        }
        if format.moves() {
            self.output.fps.get_or_insert(Rate::FULL);
            check_rate(self, format)?;
        }
        Ok(())
    }
}

fn check_rate(piece: &Piece, format: Format) -> Result<()> {
    let rate = piece.rate();
    if format == Format::Gif && rate.per_second() > FASTEST_GIF {
        return Err(Error::usage(format!(
            "browsers slow down a GIF of {rate} frames a second; use --fps 50 or less"
        )));
    }
    let whole = |steps: u32| {
        (u64::from(steps) * u64::from(rate.frames))
            .is_multiple_of(u64::from(STEPS_PER_SECOND * rate.seconds))
    };
    let Some(steps) = piece.loop_steps.filter(|&steps| !whole(steps)) else {
        return Ok(());
    };
    let seconds = |steps: u32| (f64::from(steps) / f64::from(STEPS_PER_SECOND) * 1e4).round() / 1e4;
    let nearest = (1..)
        .flat_map(|off| [steps.saturating_sub(off), steps + off])
        .find(|&other| other > 0 && whole(other));
    Err(Error::usage(format!(
        "a loop of {} seconds is not a whole number of frames at {rate} a second; use --loop {}, or another --fps",
        seconds(steps),
        seconds(nearest.unwrap_or(steps))
    )))
}
