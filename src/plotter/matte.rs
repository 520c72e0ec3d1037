//! Mattes on paper: a pen lifts where its layer's matte is less than half there.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::canvas::{Line, MatteMode, split_line};
use crate::error::Result;
use crate::flow::{Context, Mask};
use crate::math::{Point, Shape};
use crate::piece::Piece;
use crate::player::Player;
use crate::render::{Progress, seek};

/// Where each layer that has a matte may be drawn, by the layer's position. `plot` is at the piece's moment.
/// A matte may be any ink, so it is drawn as pixels and traced.
pub(super) fn areas(
    piece: &Piece,
    plot: &Player,
    progress: &dyn Progress,
) -> Result<BTreeMap<usize, Arc<Shape>>> {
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
