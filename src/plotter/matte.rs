//! Mattes on paper: a pen lifts where its layer's matte is less than half there.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::canvas::{Figure, Line, MatteMode, split_line};
use crate::error::Result;
use crate::flow::{Context, Mask};
use crate::math::{Point, Shape};
use crate::piece::Piece;
use crate::player::Player;
use crate::render::{Progress, seek};

/// Where each layer that has a matte may be drawn, by the layer's position.
pub(super) type Mattes = BTreeMap<usize, Arc<Shape>>;

/// `plot` is at the piece's moment.
/// A matte may be any ink, so it is drawn as pixels and traced.
pub(super) fn areas(piece: &Piece, plot: &Player, progress: &dyn Progress) -> Result<Mattes> {
    let mattes: Vec<_> =
        plot.visible().filter_map(|(place, _, showing, _)| Some((place, showing.matte?))).collect();
    if mattes.is_empty() {
        return Ok(BTreeMap::new());
    }
    let cx = Context::new(piece.seed, piece.canvas, 0);
    let mut player = Player::new(plot.piece(), Mask::size_for(cx.size()).map(|side| side as u32))?;
    seek(&mut player, piece.moment() as u32, progress)?;
    let area = |(place, (matte, MatteMode { is_luma, is_inverse }))| {
        let image = player.matte(matte);
        let inked = if is_luma { image.brightness() } else { image.coverage() }.shape(&cx);
        let around = Shape::rect(-cx.size(), cx.size() * 3.0);
        (place, Arc::new(if is_inverse { around.cut(&inked) } else { inked }))
    };
    Ok(mattes.into_iter().map(area).collect())
}

/// The parts of a line that lie in an area.
pub(super) fn parts_inside(line: Line, area: Option<&Arc<Shape>>) -> Vec<Line> {
    let Some(area) = area else { return vec![line] };
    let parts = split_line(&line.points, |from, to| area.spans_inside(from, to), Point::lerp);
    parts.into_iter().map(|points| Line { points, ..line }).collect()
}

/// As [`Figure::spans`], for a copy of the figure that lies `shift` further on. The figure's clip moves
/// with it, and the matte stays.
pub(super) fn spans(
    figure: &Figure,
    matte: Option<&Arc<Shape>>,
    [from, to]: [Point; 2],
    shift: Point,
) -> Option<Vec<[f32; 2]>> {
    let clipped = figure.spans(from - shift, to - shift);
    let Some(matte) = matte else { return clipped };
    let within = |[first, last]: [f32; 2]| {
        let spans = matte.spans_inside(from, to).into_iter();
        spans.map(move |span| [span[0].max(first), span[1].min(last)])
    };
    let both = clipped.unwrap_or_else(|| vec![[0.0, 1.0]]).into_iter().flat_map(within);
    Some(both.filter(|span| span[0] < span[1]).collect())
}
