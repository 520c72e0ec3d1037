//! Which layers of a still a PDF holds as paths, and which as images.
//!
//! The lowest layers that need pixels become one opaque image. Paths and other images lie over that.

use super::pile_up::piles_up;
use crate::canvas::{Blend, Canvas, Color, PathLayer};
use crate::player::{Player, Slice};
use crate::print::{Colors, Space};

/// A part of the picture. The parts are painted in order.
pub(super) struct Part<'a> {
    pub content: Content<'a>,
    /// The names of the piece's layers that are in it.
    pub name: String,
    /// Why it is pixels, if it is.
    pub reason: Option<&'static str>,
}

pub(super) enum Content<'a> {
    Paths(Paths<'a>),
    Image(Image),
}

/// Numbers count the plan's slices.
#[derive(Clone, Copy)]
pub(super) enum Image {
    /// Opaque, with the background.
    Base(Stage),
    /// One slice with its alpha.
    Cutout(usize),
    /// What turns the first picture into the second, under the blend that PDF calls Hard Light. So a finish or a
    /// blend is exact, and the paths beneath it stay sharp.
    Change(Stage, Stage),
}

/// The picture on its way to being whole.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub slices: usize,
    pub is_finished: bool,
}

pub(super) struct Paths<'a> {
    /// The number of its slice.
    pub slice: usize,
    pub layers: Vec<PathLayer<'a>>,
    pub opacity: f32,
    pub blend: Blend,
    pub matte: Option<Matte<'a>>,
}

#[derive(Clone)]
pub(super) struct Matte<'a> {
    /// All their ink is opaque.
    pub layers: Vec<PathLayer<'a>>,
    pub is_inverse: bool,
}

pub(super) struct Plan<'a> {
    /// From the bottom up.
    pub slices: Vec<Slice>,
    pub parts: Vec<Part<'a>>,
    pub background: Color,
}

/// A slice, and what is known of it from its paths.
struct Candidate<'a> {
    name: &'static str,
    is_under_finish: bool,
    paths: Paths<'a>,
    reason: Option<&'static str>,
}

fn is_opaque(layer: &PathLayer) -> bool {
    let is_plain = |opacity: f32, blend| opacity >= 1.0 && blend == Blend::Over;
    is_plain(layer.opacity, layer.blend)
        && layer.list.paths.iter().all(|own| is_plain(own.opacity, own.blend))
}

/// A canvas's layers that show, each with its position among them all.
fn inked(canvas: &Canvas) -> Vec<(usize, PathLayer<'_>)> {
    canvas
        .path_layers()
        .enumerate()
        .filter(|(_, own)| own.opacity > 0.0 && !own.list.is_empty())
        .collect()
}

impl Paths<'_> {
    /// Whether it does more to what lies beneath than cover it.
    fn blends(&self) -> bool {
        self.blend != Blend::Over
            || self.layers.iter().any(|own| own.blend != Blend::Over || own.list.adds_light)
    }

    /// Why it cannot be paths in these colours. Blends and tints of ink are not those of light.
    fn obstacle(&self, colors: &Colors, is_under_finish: bool) -> Option<&'static str> {
        let marks_blend =
            |own: &PathLayer| own.list.paths.iter().any(|path| path.blend != Blend::Over);
        let is_opaque = self.opacity >= 1.0 && self.layers.iter().all(is_opaque);
        self.layers.iter().find_map(|own| own.list.needs_pixels).or(match () {
            () if self.blends() && !(colors.is_srgb() && is_under_finish) => Some("a blend"),
            () if colors.space() == Space::Cmyk && self.layers.iter().any(marks_blend) => {
                Some("a blend")
            }
            () if colors.inks().is_some() && !is_opaque => Some("tints"),
            () => None,
        })
    }
}

/// The matte of a layer, if it has one. It fails if that has more than a hard edge to it.
fn matte_of(player: &Player, place: usize) -> Result<Option<Matte<'_>>, &'static str> {
    let Some((place, mode)) = player.showing(place).0.matte else { return Ok(None) };
    let (showing, canvas) = player.showing(place);
    let layers: Vec<_> = inked(canvas).into_iter().map(|own| own.1).collect();
    let is_hard = layers.iter().all(|own| own.list.needs_pixels.is_none() && is_opaque(own));
    match is_hard
        && !mode.is_luma
        && showing.matte.is_none()
        && showing.opacity() >= 1.0
        && showing.settings.blend() == Blend::Over
    {
        true => Ok(Some(Matte { layers, is_inverse: mode.is_inverse })),
        false => Err("a soft matte"),
    }
}

/// Cuts the picture as finely as its layers allow, so that type in an overlay is paths though its sketch has trails.
fn candidates<'a>(player: &'a Player, colors: &Colors) -> (Vec<Slice>, Vec<Candidate<'a>>) {
    let (mut slices, mut all, mut is_under_finish) = (Vec::new(), Vec::new(), true);
    for (place, layer, showing, canvas) in player.visible() {
        is_under_finish &= showing.settings.finish;
        let (opacity, blend) = (showing.opacity(), showing.settings.blend());
        let (matte, layers) = (matte_of(player, place), inked(canvas));
        let passes_through = opacity >= 1.0 && blend == Blend::Over && matte.is_ok();
        for own in
            layers.chunks(if passes_through { 1 } else { usize::MAX }).filter(|_| opacity > 0.0)
        {
            let layers = own.iter().map(|own| own.1).collect();
            let paths = Paths {
                slice: slices.len(),
                layers,
                opacity,
                blend,
                matte: matte.clone().ok().flatten(),
            };
            let reason = paths.obstacle(colors, is_under_finish).or(matte.as_ref().err().copied());
            let has_pile = |own: &PathLayer| {
                piles_up(&own.list.paths, player.piece().canvas, player.background())
            };
            let reason = reason.or_else(|| {
                paths.layers.iter().any(has_pile).then_some("translucent marks that pile up")
            });
            slices.push(Slice {
                place,
                layers: own[0].0..own[own.len() - 1].0 + 1,
                is_under_finish,
            });
            all.push(Candidate { name: layer.name, is_under_finish, paths, reason });
        }
    }
    (slices, all)
}

impl<'a> Plan<'a> {
    /// The player must have display lists for canvases, and be at the whole step before `moment`.
    pub fn of(player: &'a Player, moment: f64, colors: &Colors) -> Self {
        let (slices, mut all) = candidates(player, colors);
        let finish = player.finish_at(moment as u32);
        let has_finish =
            [finish.bloom, finish.grain, finish.vignette, finish.blur, finish.exposure] != [0.0; 5];
        let finished = all.iter().take_while(|own| own.is_under_finish).count();
        let is_blended = moment.fract() != 0.0 || player.piece().exposure() > 0.0;
        let is_mixed = is_blended || player.is_cross_fading() || finish.dimming > 0.0;
        let highest_image =
            all.iter().rposition(|own| own.reason.is_some()).map_or(0, |last| last + 1);
        let (least, why) = match () {
            () if is_mixed => (all.len(), "a mix of two pictures"),
            () if colors.is_srgb() => (if finish.blur > 0.0 { finished } else { 0 }, "a blur"),
            () if has_finish && finished >= highest_image => (finished, "the finish"),
            () => (highest_image, "pixels above it"),
        };
        all[..least].iter_mut().for_each(|own| _ = own.reason.get_or_insert(why));
        let above = all.split_off(all.iter().take_while(|own| own.reason.is_some()).count());
        let stage = |slices| Stage { slices, is_finished: slices >= finished };
        let mut parts = Vec::new();
        if !all.is_empty() || is_mixed || has_finish && finished == 0 {
            let mut names: Vec<_> = all.iter().map(|own| own.name).collect();
            names.dedup();
            let name = if names.is_empty() { "background".into() } else { names.join(", ") };
            let reason = all.last().map_or(Some("the finish"), |own| own.reason);
            parts.push(Part {
                content: Content::Image(Image::Base(stage(all.len()))),
                name,
                reason,
            });
        }
        for Candidate { name, is_under_finish, paths, reason } in above {
            let slice = paths.slice;
            let [before, after] =
                [slice, slice + 1].map(|slices| Stage { slices, is_finished: !is_under_finish });
            let content = match reason {
                None => Content::Paths(paths),
                Some(_) if paths.blends() => Content::Image(Image::Change(before, after)),
                Some(_) => Content::Image(Image::Cutout(slice)),
            };
            parts.push(Part { content, name: name.into(), reason });
            if has_finish && slice + 1 == finished {
                let content = Content::Image(Image::Change(after, stage(finished)));
                parts.push(Part { content, name: "finish".into(), reason: Some("") });
            }
        }
        Self { slices, parts, background: player.background() }
    }

    /// Says what is paths and what is pixels.
    pub fn summary(&self, dpi: u32) -> String {
        let names = |are_pixels: bool| {
            let own = self.parts.iter().filter(|part| part.reason.is_some() == are_pixels);
            let name = |part: &Part| match part.reason {
                None | Some("") => part.name.clone(),
                Some(reason) => format!("{} ({reason})", part.name),
            };
            let mut names: Vec<_> = own.map(name).collect();
            names.dedup();
            Some(names.join(", ")).filter(|names| !names.is_empty())
        };
        let paths = names(false).map(|names| format!("vector: {names}"));
        let pixels = names(true).map(|names| format!("pixels at {dpi} dpi: {names}"));
        paths.into_iter().chain(pixels).collect::<Vec<_>>().join("; ")
    }
}
