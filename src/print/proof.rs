//! A small picture of a still, for what has to be known before the large one is drawn: the paper's colour, and
//! whether the inks can print it.

use std::sync::Arc;

use super::colors::{Colors, Conversion};
use super::press::Press;
use super::separation::Separation;
use crate::canvas::Color;
use crate::error::{Error, Result};
use crate::piece::{Inks, Output, Piece};
use crate::player::Player;
use crate::render::{Progress, seek};

/// Its longer side, in pixels.
const SIDE: f64 = 256.0;
/// A background that is at least this light is taken for the paper.
const PAPER_LIGHTNESS: f32 = 0.8;
/// A colour has changed plainly if it has moved this far in Oklab.
const PLAIN_CHANGE: f32 = 0.07;

pub(crate) struct Proof {
    pub player: Player,
}

/// Fails unless a piece's inks, profile and depth go together. It returns the press, if there is one.
fn press_for(still: &Piece) -> Result<Option<Press>> {
    let Output { inks, profile, deep, alpha, .. } = &still.output;
    let flag = match (inks, profile) {
        (None, None) => return Ok(None),
        (Some(_), None) => "--inks",
        (None, Some(_)) => "--profile",
        (Some(_), Some(_)) => {
            return Err(Error::usage(
                "--inks is for spot colours and --profile for CMYK; choose one",
            ));
        }
    };
    if *deep || *alpha != Default::default() {
        let other = if *deep { "--depth 16" } else { "--transparent" };
        return Err(Error::usage(format!(
            "{flag} makes an opaque file of 8 bits; leave out {other}"
        )));
    }
    profile.as_ref().map(Press::open).transpose()
}

/// Fails as [`colors_for`] would, without drawing anything.
pub(crate) fn check_colors(still: &Piece) -> Result<()> {
    press_for(still).map(drop)
}

/// The colours of a still's file. `plate` is the position of the ink whose plate the file is.
pub(crate) fn colors_for(
    still: &Piece,
    plate: Option<usize>,
    progress: &dyn Progress,
) -> Result<Colors> {
    let (press, inks) = (press_for(still)?.map(Arc::new), &still.output.inks);
    if press.is_none() && inks.is_none() {
        return Ok(Colors::default());
    }
    let proof = Proof::of(still, progress)?;
    // The plates of one print would all say the same.
    let progress = if plate.unwrap_or(0) == 0 { progress } else { &() };
    if let Some(press) = press {
        proof.check_gamut("the press", |colors| press.preview(&press.separate(colors)), progress);
        return Ok(Colors::new(Conversion::Cmyk(press)));
    }
    let inks = inks.clone().expect("it has no profile");
    let paper = proof.paper(&inks, progress);
    let own = Arc::new(Separation::new(inks, paper));
    let print = |&color: &[u8; 3]| own.overprint(own.separate(color));
    proof.check_gamut("these inks", |colors| colors.iter().map(print).collect(), progress);
    Ok(Colors::new(match plate {
        Some(ink) => Conversion::Plate(own, ink),
        None => Conversion::Overprint(own),
    }))
}

impl Proof {
    pub fn of(still: &Piece, progress: &dyn Progress) -> Result<Self> {
        let mut player = Player::new(still, Output::size_within([SIDE; 2], still.canvas))?;
        seek(&mut player, still.moment() as u32, progress).map(|()| Self { player })
    }

    /// The paper that was named, or else a light background, which then needs no ink, or else white.
    fn paper(&self, inks: &Inks, progress: &dyn Progress) -> Color {
        let [red, green, blue] = self.player.background().to_rgb8();
        let background = Color::rgb8(red, green, blue);
        let is_paper = background.lightness() >= PAPER_LIGHTNESS
            && !self.player.lies_on_bare_paper()
            && inks.all.iter().all(|ink| ink.color != background);
        let paper = inks.paper.unwrap_or(if is_paper { background } else { Color::WHITE });
        if inks.paper.is_none() && paper != Color::WHITE {
            progress.note(&format!(
                "taking the background, {paper}, for the paper; to print it instead, add paper=white to --inks"
            ));
        }
        for ink in inks.all.iter().filter(|ink| ink.color.lightness() >= paper.lightness()) {
            progress.note(&format!(
                "{} is no darker than the paper, so its plate is right but a preview cannot show it",
                ink.name
            ));
        }
        paper
    }

    /// Says how much of the picture will plainly change, if that is much.
    fn check_gamut(
        &self,
        by: &str,
        print: impl Fn(&[[u8; 3]]) -> Vec<[u8; 3]>,
        progress: &dyn Progress,
    ) {
        let pixels = self.player.pixels();
        let pixels = pixels.as_chunks().0.iter().step_by(7);
        let colors: Vec<_> = pixels.map(|&[red, green, blue, _]| [red, green, blue]).collect();
        // Nothing prints a screen's black, and nobody expects it.
        let seen = |&[red, green, blue]: &[u8; 3]| {
            let [lightness, a, b] = Color::rgb8(red, green, blue).to_oklab();
            [lightness.max(0.3), a, b]
        };
        let has_changed = |(own, printed): &([f32; 3], [f32; 3])| {
            (0..3).map(|i| (own[i] - printed[i]) * (own[i] - printed[i])).sum::<f32>().sqrt()
                > PLAIN_CHANGE
        };
        let changed = colors
            .iter()
            .map(seen)
            .zip(print(&colors).iter().map(seen))
            .filter(has_changed)
            .count();
        let percent = 100 * changed / colors.len();
        if percent >= 2 {
            progress.note(&format!(
                "about {percent}% of the picture has colours that {by} cannot print; they get the nearest that can be"
            ));
        }
    }
}
