//! Drawing a fluid's dye. Amounts are filtered first and coloured afterwards, so filaments stay crisp at any size.

mod resample;
mod shading;
mod style;

use self::resample::{Footprint, SIDE, Samples};
use self::shading::Shading;
pub use self::style::DyeStyle;
use super::{Canvas, Patch, TILE};
use crate::math::simd::prefetch;
use crate::sim::{Fluid, OPEN};

/// An amount of dye that shows in no style.
const FAINTEST: f32 = 1e-5;

impl Canvas {
    /// Draws the dye in a fluid, smoothly at any size. Clear water and obstacles are transparent. A pen
    /// cannot draw this, so SVG leaves it out.
    ///
    /// ```
    /// # use flowfield::prelude::*;
    /// # fn draw(ink: &Fluid, palette: &Palette, canvas: &mut Canvas) {
    /// canvas.background(WHITE);
    /// canvas.dye(ink, DyeStyle::new(palette).blend(Blend::Multiply).edges(1.0));
    /// # }
    /// ```
    pub fn dye(&mut self, fluid: &Fluid, style: impl Into<DyeStyle>) {
        let shading = Shading::new(&style.into());
        self.shade(|patch| paint(patch, fluid, &shading));
    }
}

fn paint(patch: &mut Patch, fluid: &Fluid, shading: &Shading) {
    let layout = fluid.inks.layout;
    let footprint = Footprint::new(patch, layout);
    let [xs, ys] = footprint.spans.clone();
    let cells = &fluid.inks.cells[ys.start * layout.columns + xs.start..];
    let mut rows =
        cells.chunks(layout.columns).take(ys.len()).map(|row| row[..xs.len()].as_flattened());
    rows.clone().for_each(|row| prefetch(row, size_of_val(row) / 64 + 1));
    if rows.all(|row| row.iter().fold(true, |all, &amount| all & (amount < FAINTEST))) {
        return;
    }
    let mut samples = [[0.0; SIDE * SIDE]; 4];
    footprint.resample(cells, layout.columns, &mut samples);
    let shore = reach_walls(fluid, &footprint, &mut samples);
    let sureness = shore.as_ref().map(|shore| &shore.sureness[..]);
    shading.paint(&samples, footprint.pixel() * layout.cell, sureness, patch.planes());
    if let Some(shore) = shore {
        patch.opacity(&shore.opacity);
    }
}

/// What a wall does to each pixel of a patch, from 0 to 1.
struct Shore {
    /// How much of the pixel is outside the wall.
    opacity: Vec<f32>,
    /// How much of the slope counts. It means nothing where a neighbour lies deep in the wall.
    sureness: Vec<f32>,
}

/// If a wall is near, carries the dye on into it. Solid cells are empty, so it would otherwise end in their staircase.
fn reach_walls(fluid: &Fluid, footprint: &Footprint, samples: &mut Samples) -> Option<Shore> {
    let (walls, columns, [xs, ys]) = (&fluid.walls, fluid.inks.layout.columns, &footprint.spans);
    let rows = ys.clone().map(|y| y * columns + xs.start..y * columns + xs.end);
    if rows.clone().all(|row| walls.openness[row].iter().fold(OPEN, |all, open| all & open) == OPEN)
    {
        return None;
    }
    let cell = |i: usize| {
        [f32::from(!walls.is_solid(i)), f32::from(walls.openness[i]) / f32::from(OPEN), 0.0, 0.0]
    };
    let mut filtered = [[0.0; SIDE * SIDE]; 4];
    let mut cells = Vec::with_capacity(xs.len() * ys.len());
    rows.for_each(|row| cells.extend(row.map(cell)));
    footprint.resample(&cells, xs.len(), &mut filtered);
    let [wet, open, ..] = &filtered;
    for plane in samples {
        plane.iter_mut().zip(wet).for_each(|(amount, wet)| *amount /= wet.max(0.05));
    }
    // The filter leaves an edge about a cell and a half wide. It is to be a pixel wide.
    let contrast = (1.4 / footprint.pixel().max(1e-3)).max(1.0);

    let mut opacity = Vec::with_capacity(TILE * TILE);
    for row in open.chunks(SIDE).skip(1).take(TILE) {
        opacity.extend(
            row[1..=TILE].iter().map(|open| (0.5 + (open - 0.5) * contrast).clamp(0.0, 1.0)),
        );
    }
    let mut sureness = Vec::with_capacity(TILE * TILE);
    for row in (1..=TILE).map(|y| y * SIDE + 1) {
        let driest = |i: usize| wet[i - 1].min(wet[i + 1]).min(wet[i - SIDE]).min(wet[i + SIDE]);
        sureness.extend((row..row + TILE).map(|i| (2.0 * driest(i) - 0.8).clamp(0.0, 1.0)));
    }
    Some(Shore { opacity, sureness })
}
