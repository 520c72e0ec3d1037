use super::clip_mask::draw_through;
use super::ink::Ink;
use super::shading::{BRIGHTEST, Shading};
use super::tile::{TILE, Tile, TilePosition, interleave};
use crate::canvas::{Blend, Color, Palette};
use crate::math::simd::*;
use crate::math::{Point, Transform};
use crate::noise::Noise;

const PIXELS: usize = TILE * TILE;

/// A block of pixels for [`Canvas::shade`](crate::Canvas::shade) to colour. It starts transparent.
///
/// Lists of values have one for each pixel, row by row. A patch at the edge may reach past the
/// canvas. The size and place of patches may change, so let a colour depend only on its own pixel.
/// Under a transform that turns or mirrors, [`points`](Self::points) and [`noise`](Self::noise) follow
/// it. [`xs`](Self::xs) and [`ys`](Self::ys) cannot, and stay the canvas's own.
///
/// ```
/// # use flowfield::prelude::*;
/// # fn draw(cx: &Context, palette: &Palette, canvas: &mut Canvas) {
/// let noise = cx.noise();
/// canvas.shade(|patch| {
///     let heights = patch.noise(&noise, 0.01);
///     patch.paint(palette, &heights);
/// });
/// # }
/// ```
#[derive(Debug)]
pub struct Patch {
    xs: [f32; TILE],
    ys: [f32; TILE],
    /// What leads from `xs` and `ys` to the sketch's points, if those are no upright grid.
    turn: Option<Transform>,
    /// Whether its pixels are for a sketch to read, so that its noise may take no short cuts.
    is_data: bool,
    light: [Vec<f32>; 3],
    alpha: Vec<f32>,
    /// Whether `light` and `alpha` mean anything yet.
    has_pixels: bool,
    /// While it has a palette, it stands for `light`.
    shading: Shading,
}

impl Patch {
    /// The middle of each column of pixels, in canvas units.
    pub fn xs(&self) -> &[f32] {
        &self.xs
    }

    /// The middle of each row of pixels, in canvas units.
    pub fn ys(&self) -> &[f32] {
        &self.ys
    }

    /// The middle of each pixel, in canvas units.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Point> + use<> {
        let Self { xs, ys, turn, .. } = *self;
        let points = (0..PIXELS).map(move |i| Point::new(xs[i % TILE], ys[i / TILE]));
        points.map(move |point| turn.map_or(point, |turn| turn.apply(point)))
    }

    /// The middle of one pixel, in canvas units.
    pub(crate) fn point(&self, column: usize, row: usize) -> Point {
        let point = Point::new(self.xs[column], self.ys[row]);
        self.turn.map_or(point, |turn| turn.apply(point))
    }

    /// The red, green and blue light and the opacity of every pixel, all of which the caller must set.
    pub(crate) fn planes(&mut self) -> [&mut [f32]; 4] {
        (self.has_pixels, self.shading.palette) = (true, None);
        let [red, green, blue] = &mut self.light;
        [red, green, blue, &mut self.alpha].map(|plane| {
            plane.resize(PIXELS, 0.0);
            &mut plane[..]
        })
    }

    /// Whether the pixels' points are other than the crossings of `xs` and `ys`.
    pub(crate) fn is_turned(&self) -> bool {
        self.turn.is_some()
    }

    /// The noise at each pixel, at `scale` cells to a canvas unit. Where warped or simplex noise
    /// changes slowly, it is worked out at every second pixel, and may be about 0.004 from
    /// [`Noise::get`]. For exact values, give [`xs`](Self::xs) and [`ys`](Self::ys) to [`Noise::grid`].
    pub fn noise(&self, noise: &Noise, scale: f32) -> Vec<f32> {
        self.noise_beside(noise, scale, Point::ZERO)
    }

    /// The noise `offset` canvas units from each pixel. The difference from
    /// [`noise`](Self::noise) is the slope in that direction, which is what lighting needs.
    pub fn noise_beside(&self, noise: &Noise, scale: f32, offset: impl Into<Point>) -> Vec<f32> {
        let (offset, (noise, scale)) = (offset.into(), noise.repeating(scale));
        let mut values = vec![0.0; PIXELS];
        if self.turn.is_some() {
            let places = self.points().map(|point| (point + offset) * scale);
            let (xs, ys): (Vec<_>, Vec<_>) = places.map(|place| (place.x, place.y)).unzip();
            noise.fill([&xs, &ys], &mut values);
            return values;
        }
        let xs = self.xs.map(|x| (x + offset.x) * scale);
        let ys = self.ys.map(|y| (y + offset.y) * scale);
        if self.is_data {
            noise.grid(&xs, &ys, &mut values)
        } else {
            noise.tile_grid([xs, ys], &mut values)
        }
        values
    }

    /// Colours each pixel by its value in a palette.
    ///
    /// # Panics
    ///
    /// Unless there is one value for each pixel.
    pub fn paint(&mut self, palette: &Palette, values: &[f32]) {
        assert_eq!(values.len(), PIXELS, "Patch::paint needs one value for each pixel");
        values.clone_into(&mut self.shading.values);
        self.shading.factors.clear();
        (self.shading.palette, self.shading.is_data) = (Some(palette.clone()), self.is_data);
    }

    /// Colours each pixel by a function of its number and its place. It may be translucent.
    pub fn pixels(&mut self, mut color: impl FnMut(usize, Point) -> Color) {
        let (points, [red, green, blue, alpha]) = (self.points(), self.planes());
        for (i, point) in points.enumerate() {
            [red[i], green[i], blue[i], alpha[i]] = color(i, point).into();
        }
    }

    /// Multiplies each pixel's light: below 1 is shadow, and above 1 rolls off to white.
    ///
    /// # Panics
    ///
    /// Unless there is one factor for each pixel.
    pub fn light(&mut self, factors: &[f32]) {
        assert_eq!(factors.len(), PIXELS, "Patch::light needs one factor for each pixel");
        let multiply = |plane: &mut Vec<f32>| {
            plane.iter_mut().zip(factors).for_each(|(light, factor)| *light *= factor);
        };
        match self.shading.palette {
            Some(_) if self.shading.factors.is_empty() => self.shading.factors.extend(factors),
            Some(_) => multiply(&mut self.shading.factors),
            None => self.light.iter_mut().for_each(multiply),
        }
    }

    /// Multiplies each pixel's opacity, so that what is under the patch shows through. Call it after
    /// [`paint`](Self::paint) or [`pixels`](Self::pixels).
    ///
    /// # Panics
    ///
    /// Unless there is one factor for each pixel.
    pub fn opacity(&mut self, factors: &[f32]) {
        assert_eq!(factors.len(), PIXELS, "Patch::opacity needs one factor for each pixel");
        if factors.iter().all(|&factor| factor == 1.0) {
            return;
        }
        if let Some(palette) = self.shading.palette.take() {
            self.light.iter_mut().for_each(|plane| plane.resize(PIXELS, 0.0));
            palette.fill(&self.shading.values, self.light.each_mut().map(|plane| &mut plane[..]));
            for plane in &mut self.light {
                plane
                    .iter_mut()
                    .zip(&self.shading.factors)
                    .for_each(|(light, factor)| *light *= factor);
            }
            (self.alpha, self.has_pixels) = (vec![1.0; PIXELS], true);
        }
        self.alpha.iter_mut().zip(factors).for_each(|(alpha, factor)| *alpha *= factor);
    }

    /// Shows the sketch its own points in place of the canvas's.
    fn look_through(&mut self, from_canvas: Transform) {
        self.turn = Some(from_canvas).filter(|transform| !transform.is_upright());
        if self.turn.is_none() {
            self.xs = self.xs.map(|x| from_canvas.apply(Point::new(x, 0.0)).x);
            self.ys = self.ys.map(|y| from_canvas.apply(Point::new(0.0, y)).y);
        }
    }

    /// Lays what was painted on a tile.
    fn draw_on(&mut self, tile: &mut Tile, unfade: f32) {
        if self.shading.palette.is_some() {
            tile.shade(&mut self.shading);
            if unfade != 1.0 {
                tile.open().iter_mut().for_each(|value| *value *= unfade);
            }
        } else if self.has_pixels {
            let (light, pixels) = (self.light.each_ref().map(|plane| &plane[..]), tile.open());
            blend_planes(light, &self.alpha, unfade, Blend::Over, pixels);
        }
    }
}

/// Blends planes of light into whole vectors of pixels.
pub(super) fn blend_planes(
    [red, green, blue]: [&[f32]; 3],
    alphas: &[f32],
    unfade: f32,
    blend: Blend,
    pixels: &mut [f32],
) {
    vectorized!(simd => blend_vectors(simd, [red, green, blue, alphas], unfade, blend, pixels));
}

#[inline(always)]
fn blend_vectors<S: Simd>(
    simd: S,
    [red, green, blue, alphas]: [&[f32]; 4],
    unfade: f32,
    blend: Blend,
    pixels: &mut [f32],
) {
    let (lanes, zero) = (Floats::<S>::LEN, Floats::<S>::splat(simd, 0.0));
    for (index, pixels) in pixels.chunks_exact_mut(4 * lanes).enumerate() {
        let alpha = nth(simd, alphas, index).clamped(1.0);
        let (weight, hides) = (alpha * unfade, if blend.has_alpha() { alpha } else { zero });
        let new = interleave::<S>([
            nth(simd, red, index).clamped(BRIGHTEST) * weight,
            nth(simd, green, index).clamped(BRIGHTEST) * weight,
            nth(simd, blue, index).clamped(BRIGHTEST) * weight,
            hides * unfade,
        ]);
        let kept = interleave::<S>([-hides + 1.0; 4]);
        for (part, pixels) in pixels.chunks_exact_mut(lanes).enumerate() {
            (Floats::<S>::from_slice(simd, pixels) * kept[part] + new[part]).store_slice(pixels);
        }
    }
}

impl Ink {
    /// Lets `paint` colour a patch for each tile. `from_canvas` leads to the points that it is to see.
    pub(super) fn shade(&mut self, from_canvas: Transform, paint: &(dyn Fn(&mut Patch) + Sync)) {
        let (zoom, unfade, clip) = (self.zoom, 1.0 / self.fade_factor, self.clip.clone());
        let is_data = self.is_data;
        let blank = || Patch {
            xs: [0.0; TILE],
            ys: [0.0; TILE],
            turn: None,
            is_data,
            light: Default::default(),
            alpha: Vec::new(),
            has_pixels: false,
            shading: Shading::default(),
        };
        self.tiles_mut().for_each_init(blank, |patch, (at @ TilePosition { origin, .. }, tile)| {
            draw_through(clip.as_deref(), at, tile, |tile| {
                patch.xs = std::array::from_fn(|i| ((origin[0] + i as u32) as f32 + 0.5) / zoom.x);
                patch.ys = std::array::from_fn(|i| ((origin[1] + i as u32) as f32 + 0.5) / zoom.y);
                patch.has_pixels = false;
                patch.look_through(from_canvas);
                paint(patch);
                patch.draw_on(tile, unfade);
            });
        });
    }
}
