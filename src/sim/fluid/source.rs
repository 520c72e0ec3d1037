//! The cells in which a mask lets dye in. Reading a mask is slow, and most masks stay the same from step to step.

use super::layout::Layout;
use crate::flow::{Context, Mask};
use crate::math::Point;
use crate::parallel::InParallel;

pub(super) struct Source {
    pub mask: Mask,
    /// For each fine row, the column and the brightness of each cell that is not black.
    pub rows: Vec<Vec<(u32, f32)>>,
}

impl Source {
    pub fn new(cx: &Context, mask: &Mask, layout: Layout) -> Self {
        let row = |y: usize| {
            let cell = |x: usize| {
                // A mask is finer than the cells, and one sample would leave steps on a slanting edge.
                let under = |aside: [f32; 2]| {
                    mask.brightness(cx, layout.center(x, y) + Point::from(aside) * layout.cell)
                };
                let samples = [[-0.25, -0.25], [0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]];
                (x as u32, 0.25 * samples.map(under).iter().sum::<f32>())
            };
            (0..layout.columns).map(cell).filter(|cell| cell.1 > 0.0).collect()
        };
        Self { mask: mask.clone(), rows: (0..layout.rows).in_parallel().map(row) }
    }
}
