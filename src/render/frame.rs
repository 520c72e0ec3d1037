//! Finished pixels for any moment of a piece, in bands when the picture is large.

use std::ops::Range;

use super::page::Page;
use super::progress::{Progress, seek, seek_between};
use super::shutter;
use crate::canvas::{Canvas, Finisher, FrameMean, LayerStack, TILE};
use crate::error::Result;
use crate::memory_check;
use crate::piece::Piece;
use crate::player::Player;
use crate::warning::warn;

/// The most pixels of one layer that are held at once: a buffer of 512 MiB, and just room for 8K.
/// All the layers together may have twice as many. A browser, which may be a phone's, has an eighth.
const BAND_PIXELS: usize = if cfg!(target_family = "wasm") { 1 << 22 } else { 1 << 25 };

/// The frames of a clip with layers are drawn whole up to this size, which is 4K, since each band of a
/// frame would replay the trails. Type and logos take little of the memory that is allowed for them.
const WHOLE_FRAME_PIXELS: usize = 4096 * 2304;

/// Takes whole rows of finished pixels, from the top down.
pub(crate) type Rows<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Takes a band's rows, their finished pixels, and the pixel of the page around them.
type Bands<'a> = &'a mut dyn FnMut(Range<u32>, &[u8], &[u8]) -> Result<()>;

/// Reads some rows of a player's picture.
type ReadRows<'a, T> = &'a mut dyn FnMut(&Player, &LayerStack, Range<u32>) -> Result<T>;

/// Some rows of a picture, drawn and ready to be finished.
pub(crate) struct Band<'a> {
    pub player: &'a Player,
    pub stack: &'a LayerStack<'a>,
    pub finisher: &'a Finisher,
    /// They start on a tile.
    pub rows: Range<u32>,
}

/// A renderer learns how many layers a sketch has from the step that runs out of room for them, and
/// then starts that band again, shorter.
pub(crate) struct FrameRenderer {
    pub page: Page,
    piece: Piece,
    band_pixels: usize,
    /// The most layers that the sketch has been seen to open.
    layers: usize,
    /// The pictures that the latest frame cross-fades, each with its layers.
    scenes: usize,
    /// The rows that the player draws. It carries on from frame to frame if they are all of them.
    band: Range<u32>,
    player: Player,
}

/// How many copies of the picture are held besides the layers: a frame between two steps or with a shutter needs one,
/// and another for any layers that lie over the finish.
fn copies(piece: &Piece) -> usize {
    let is_between = piece.moment().fract() != 0.0 || piece.rate().step_of(1).fract() != 0.0;
    usize::from(is_between || piece.exposure() > 0.0) * (1 + usize::from(piece.sketch.has_layers()))
}

impl FrameRenderer {
    /// The caller holds `held` whole frames at once, or 0 if it takes the picture row by row.
    pub fn new(piece: &Piece, held: usize) -> Result<Self> {
        let renderer = Self::with_bands(piece, BAND_PIXELS)?;
        renderer.check_memory(held).map(|()| renderer)
    }

    /// Fails unless there is memory for a band, and for this many whole frames.
    pub fn check_memory(&self, held: usize) -> Result<()> {
        let [width, height] = self.page.size;
        let what = format_args!("a picture of {width}x{height} in this format");
        memory_check::check(self.bytes(held), what).map_err(|error| error.and("use a smaller size"))
    }

    /// The memory that a band and `held` whole frames take.
    pub fn bytes(&self, held: usize) -> usize {
        let (buffers, rows) =
            (self.scenes * self.layers + copies(&self.piece), self.band_rows() as usize);
        let buffer_bytes = size_of::<[f32; 4]>() * buffers * self.page.picture[0] as usize * rows;
        buffer_bytes + self.page.row_bytes() * (held * self.page.size[1] as usize + rows)
    }

    pub fn footage_bytes(&self) -> usize {
        self.player.piece().footage_bytes()
    }

    /// A second renderer for the piece, which shares the files that this one has read.
    pub fn another(&self) -> Result<Self> {
        Self::with_bands(self.player.piece(), self.band_pixels)
    }

    /// Whether each frame is drawn without those before it, judging by the latest frame.
    pub fn has_independent_frames(&self) -> bool {
        !self.is_banded() && self.player.draws_each_step_afresh()
    }

    /// Gets ready for a frame some way on, when other renderers have drawn the frames between.
    pub fn skip_to(&mut self, frame: u32) {
        self.player.skip_to(self.piece.rate().step_of(frame) as u32);
    }

    fn with_bands(piece: &Piece, band_pixels: usize) -> Result<Self> {
        let page = Page::of(piece)?;
        let player = Player::on(piece, Canvas::raster(piece.canvas, page.picture, 0..0))?;
        let piece = piece.clone();
        Ok(Self { page, piece, band_pixels, layers: 1, scenes: 1, band: 0..0, player })
    }

    /// The most pixels that all the layers together may have.
    fn all_pixels(&self) -> usize {
        let pixels = self.page.picture.map(|side| side as usize).iter().product::<usize>();
        let is_clip = self.piece.sketch.has_layers() && self.piece.output.fps.is_some();
        let is_whole = is_clip && pixels <= WHOLE_FRAME_PIXELS;
        self.band_pixels * if is_whole { 8 } else { 2 }
    }

    fn band_rows(&self) -> u32 {
        let [width, height] = self.page.picture;
        let (most, copies) = (self.band_pixels, copies(&self.piece));
        let buffers = self.scenes * self.layers + copies;
        let fitting = (most / (1 + copies)).min(self.all_pixels() / buffers) / width as usize;
        let whole_tiles = (fitting / TILE * TILE).max(TILE) as u32;
        if fitting >= height as usize { height } else { height.min(whole_tiles) }
    }

    /// Gets ready for as many pictures as show at a step.
    fn count_scenes(&mut self, step: f64) -> Result<()> {
        let steps = step as u32..=(step + self.piece.exposure()).ceil() as u32;
        let scenes = steps.map(|step| self.player.shares(step).len()).fold(1, usize::max);
        let has_more = scenes > std::mem::replace(&mut self.scenes, scenes);
        if has_more { self.check_memory(0) } else { Ok(()) }
    }

    pub fn is_banded(&self) -> bool {
        self.band_rows() < self.page.picture[1]
    }

    /// Hands over the page at a step. The two steps that it lies between, or a shutter's samples, are blended in linear light.
    pub fn render_rows(&mut self, step: f64, progress: &dyn Progress, rows: Rows) -> Result<()> {
        let Page { size, picture, .. } = self.page;
        let [(across, left), (down, top)] = [0, 1].map(|axis| self.page.shown(axis));
        self.render_bands(step, progress, &mut Vec::new(), &mut |band, pixels, blank| {
            let (margin, bytes) = (blank.repeat(size[0] as usize), blank.len());
            (0..if band.start == 0 { top } else { 0 }).try_for_each(|_| rows(&margin))?;
            let mut row = margin.clone();
            let numbered = band.clone().zip(pixels.chunks(picture[0] as usize * bytes));
            for (_, drawn) in numbered.filter(|(number, _)| down.contains(number)) {
                let drawn = &drawn[across.start as usize * bytes..across.end as usize * bytes];
                row[left as usize * bytes..][..drawn.len()].copy_from_slice(drawn);
                rows(&row)?;
            }
            let below = if band.end == picture[1] { size[1] - top - down.len() as u32 } else { 0 };
            (0..below).try_for_each(|_| rows(&margin))
        })
    }

    /// Replaces `pixels` with the whole page of a frame.
    pub fn render_frame(
        &mut self,
        frame: u32,
        progress: &dyn Progress,
        pixels: &mut Vec<u8>,
    ) -> Result<()> {
        let step = self.piece.rate().step_of(frame);
        self.count_scenes(step)?;
        if !self.is_banded() && self.page.size == self.page.picture {
            self.render_bands(step, progress, pixels, &mut |_, _, _| Ok(()))?;
            // Its layers may have turned out too many for one band.
            if !self.is_banded() {
                return Ok(());
            }
        }
        pixels.clear();
        pixels.reserve_exact(self.page.row_bytes() * self.page.size[1] as usize);
        self.render_rows(step, progress, &mut |rows| {
            pixels.extend_from_slice(rows);
            Ok(())
        })
    }

    /// Finishes one band after another into `pixels`.
    fn render_bands(
        &mut self,
        step: f64,
        progress: &dyn Progress,
        pixels: &mut Vec<u8>,
        take: Bands,
    ) -> Result<()> {
        let encoding = self.page.encoding;
        let mut is_opaque = encoding.is_transparent();
        self.read_bands(step, progress, &mut |Band { player, stack, finisher, rows }| {
            stack.resolve_rows(finisher, rows.clone(), encoding, pixels);
            let mut blank = stack.blank_pixel(encoding);
            if player.lies_on_bare_paper() && !encoding.is_transparent() {
                blank.fill(u8::MAX);
            }
            is_opaque =
                is_opaque && pixels.chunks(blank.len()).all(|pixel| pixel.ends_with(&[u8::MAX]));
            take(rows, pixels, &blank)
        })?;
        let shaded = self.player.visible().find(|(.., canvas)| canvas.is_shaded());
        if let Some((_, layer, ..)) = shaded.filter(|_| is_opaque) {
            warn(format_args!(
                "the picture is opaque: transparency leaves out only the background, and {} shades every pixel",
                layer.name
            ));
        }
        Ok(())
    }

    /// Hands over each band of the picture at a step, from the top down. A finish that needs the
    /// whole picture has every band drawn twice, unless there is only one.
    pub fn read_bands(
        &mut self,
        step: f64,
        progress: &dyn Progress,
        read: &mut dyn FnMut(Band) -> Result<()>,
    ) -> Result<()> {
        self.count_scenes(step)?;
        let Page { picture: size @ [_, height], encoding, .. } = self.page;
        let [now, next] = [0, 1].map(|later| self.player.finish_at(step as u32 + later));
        let mut finisher =
            Finisher::new(now.toward(next, step.fract() as f32), self.piece.canvas, size);
        let mut first = 0;
        while first < height {
            let margin = finisher.margin();
            first =
                self.render_band(first, margin, step, progress, &mut |player, stack, rows| {
                    let end = rows.end;
                    if !finisher.is_ready() {
                        finisher.downsample(stack, rows.clone(), encoding.alpha);
                        if rows != (0..height) {
                            return Ok(end % height);
                        }
                    }
                    read(Band { player, stack, finisher: &finisher, rows }).map(|()| end)
                })?;
        }
        Ok(())
    }

    /// Reads the band that starts at the row `first`, drawn with a margin of rows above and below.
    /// It is as tall as the layers leave room for.
    fn render_band<T>(
        &mut self,
        first: u32,
        margin: u32,
        step: f64,
        progress: &dyn Progress,
        read: ReadRows<T>,
    ) -> Result<T> {
        loop {
            let [width, height] = self.page.picture;
            let own = first..height.min(first + self.band_rows());
            let band = first.saturating_sub(margin)..height.min(own.end + margin);
            if band != self.band || self.player.excess_layers().is_some() {
                let buffers = self.all_pixels() / (width * self.band_rows()) as usize;
                let layers =
                    (buffers.saturating_sub(copies(&self.piece)) / self.scenes).max(self.layers);
                let canvas = Canvas::raster(self.piece.canvas, self.page.picture, band.clone());
                self.player = Player::on(&self.piece, canvas.with_room_for(layers))?;
                self.band = band;
            }
            let outcome =
                self.read_at(step, progress, &mut |player, stack| read(player, stack, own.clone()));
            let Some(layers) = self.player.excess_layers() else {
                self.layers = self.layers.max(self.player.layer_count());
                return outcome;
            };
            self.layers = layers;
            self.check_memory(0)?;
        }
    }

    fn read_at<T>(
        &mut self,
        step: f64,
        progress: &dyn Progress,
        read: &mut dyn FnMut(&Player, &LayerStack) -> Result<T>,
    ) -> Result<T> {
        if self.piece.exposure() > 0.0 {
            return self.read_exposure(step, progress, read);
        }
        seek(&mut self.player, step as u32, progress)?;
        let (later, stack) = (step.fract() as f32, self.player.stack());
        if later == 0.0 {
            return read(&self.player, &stack);
        }
        let mut mean = FrameMean::new(&stack, 1.0 - later, self.page.encoding.alpha);
        self.player.seek(step as u32 + 1)?;
        mean.add(&self.player.stack(), later);
        read(&self.player, &mean.stack())
    }

    /// Reads the mean of the shutter's samples. A run of samples that are all one picture is added once.
    fn read_exposure<T>(
        &mut self,
        step: f64,
        progress: &dyn Progress,
        read: &mut dyn FnMut(&Player, &LayerStack) -> Result<T>,
    ) -> Result<T> {
        let (samples, player) = (shutter::samples(&self.piece, step), &mut self.player);
        let (mut mean, mut rest) = (None::<FrameMean>, &samples[..]);
        while let Some(&sample) = rest.first() {
            progress.check()?;
            seek_between(player, sample, progress)?;
            let mut count = 1;
            while count < rest.len() && !player.changes_by(rest[count])? {
                count += 1;
            }
            let (stack, share) = (player.stack(), count as f32 / samples.len() as f32);
            match &mut mean {
                _ if count == samples.len() => return read(player, &stack),
                Some(mean) => mean.add(&stack, share),
                None => mean = Some(FrameMean::new(&stack, share, self.page.encoding.alpha)),
            }
            rest = &rest[count..];
        }
        read(player, &mean.expect("there are samples").stack())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;

    struct Everything(Particles);

    impl Sketch for Everything {
        const NAME: &str = "everything";
        type Params = ();

        fn new(cx: &Context, (): &()) -> Self {
            Self(Particles::scatter(cx, 500))
        }

        fn update(&mut self, cx: &Context, (): &()) {
            self.0.advance(cx, &AngleField::new(cx.noise()));
        }

        fn draw(&self, cx: &Context, (): &(), canvas: &mut Canvas) {
            let (noise, palette) = (cx.noise(), "ember".parse().unwrap());
            if cx.step() == 0 {
                canvas.shade(|patch| patch.paint(&palette, &patch.noise(&noise, 0.01)));
            }
            canvas.fade(0.1);
            canvas.trails(&self.0, Stroke::new(1.0, WHITE));
            canvas.trails(&self.0, Stroke::new(9.0, &palette).opacity(0.2));
            let zigzag = [[9.0, 9.0], [400.0, 590.0], [420.0, 9.0]].map(Point::from);
            canvas.path(&zigzag, Stroke::new(30.0, WHITE).opacity(0.3));
            canvas.ring(cx.center(), 200.0, Stroke::new(5.0, WHITE));
            canvas.ring(cx.center(), 190.0, Stroke::new(40.0, &palette).blend(Blend::Multiply));
            canvas.write(
                &Text::new("bands").size(250.0),
                Point::new(10.0, 400.0),
                Fill::radial(cx.center(), 300.0, &palette),
            );
            let blue = Stroke::new(24.0, Color::hex(0x3060c0));
            for (medium, x) in [(Medium::Charcoal, 500.0), (Medium::Watercolor, 560.0)] {
                canvas.brush(
                    &[Point::new(x, 9.0), Point::new(x + 90.0, 590.0)],
                    Brush::new(medium, blue.clone()),
                );
            }
            canvas.brush_fill(
                &Shape::circle([700.0, 300.0], 80.0),
                Brush::new(Medium::Watercolor, blue.clone()),
            );
            canvas.camera(&Camera::orbit(3.0, 0.1).aperture(20.0), |c| {
                c.line([0.0, -0.8, 1.0], [0.2, 0.8, -1.0], blue);
            });
            let image = Image::from_fn([9, 9], |at| palette.at(at.y / 9.0));
            canvas.backdrop(|c| c.image(&image, Point::ZERO, cx.size()));
            // A layer that comes late must shrink the bands too.
            if cx.step() > 4 {
                canvas.layer("turned", |c| {
                    c.blend(Blend::Screen);
                    c.symmetry(Symmetry::mirrored(3).wedges(), |c| {
                        c.trails(&self.0, Stroke::new(3.0, WHITE));
                        c.path(
                            &zigzag,
                            Stroke::new(9.0, WHITE).widths([1.0, 4.0, 0.5]).colors([WHITE, BLACK]),
                        );
                    });
                });
            }
            canvas.overlay(|c| {
                c.clip(&Text::new("OK").size(500.0).anchor(Anchor::Top).shape(), |c| {
                    c.with(Transform::rotate(0.1), |c| {
                        c.shade(|patch| patch.paint(&palette, &patch.noise(&noise, 0.02)));
                    });
                });
            });
        }

        fn memory(_: &()) -> Memory {
            Memory::UNKNOWN
        }

        fn tiling((): &(), _: Point) -> Tiling {
            Tiling::Motif
        }
    }

    #[test]
    fn bands_have_the_pixels_of_a_whole_render() {
        let mut piece = Piece::new::<Everything>(3);
        for (key, value) in
            [("paper", "A6"), ("margin", "9mm"), ("dpi", "131"), ("depth", "16"), ("fps", "24")]
        {
            piece.output.set(key, value, "".as_ref()).unwrap();
        }
        // Blurs of both kinds, and no finish.
        for (amount, blur) in [("0", "0"), ("0.5", "6"), ("0.5", "30")] {
            for setting in ["bloom", "grain", "vignette", "exposure"] {
                piece.set(&format!("finish.{setting}"), amount).unwrap();
            }
            piece.set("finish.blur", blur).unwrap();
            piece.output.dither = blur == "6";
            piece.output.shutter = (blur == "30").then_some(270.0);
            // The last holds the whole picture, until the layers turn up.
            let [whole, banded @ ..] = [BAND_PIXELS, 90_000, 600_000].map(|band_pixels| {
                let (mut renderer, mut pixels) =
                    (FrameRenderer::with_bands(&piece, band_pixels).unwrap(), Vec::new());
                assert_eq!(renderer.is_banded(), band_pixels == 90_000);
                renderer.render_frame(5, &(), &mut pixels).unwrap();
                assert_eq!(renderer.is_banded(), band_pixels < BAND_PIXELS);
                assert_eq!(
                    pixels.len(),
                    renderer.page.row_bytes() * renderer.page.size[1] as usize
                );
                pixels
            });
            assert!(banded.iter().all(|banded| *banded == whole), "{blur}");
        }
    }

    #[test]
    fn the_bands_of_a_tile_have_the_pixels_of_a_whole_render() {
        let mut piece = Piece::new::<Everything>(3);
        piece.set_tile(true);
        // The last row of tiles is shorter than a narrow blur's reach.
        piece.output.set("size", "348x261", "".as_ref()).unwrap();
        for (bloom, blur) in [("0", "0"), ("0", "9"), ("0.5", "40")] {
            piece.set("finish.bloom", bloom).unwrap();
            piece.set("finish.grain", bloom).unwrap();
            piece.set("finish.blur", blur).unwrap();
            let [whole, banded] = [BAND_PIXELS, 30_000].map(|band_pixels| {
                let (mut renderer, mut pixels) =
                    (FrameRenderer::with_bands(&piece, band_pixels).unwrap(), Vec::new());
                renderer.render_frame(6, &(), &mut pixels).unwrap();
                assert_eq!(renderer.is_banded(), band_pixels < BAND_PIXELS);
                pixels
            });
            assert!(whole == banded, "{blur}");
        }
    }

    #[test]
    fn only_the_frames_of_a_cross_fade_make_room_for_it() {
        let text = "sketch = 'everything'\ncanvas = [400, 300]\nevents = [{ step = 3, seed = 4, glide = 1 }, { step = 4, seed = 5, glide = 1 }]";
        let mut renderer =
            FrameRenderer::with_bands(&Piece::from_toml::<Everything>(text).unwrap(), 400 * 500)
                .unwrap();
        let banded = [0, 5].map(|frame| {
            renderer
                .render_frame(frame, &(), &mut Vec::new())
                .map(|()| renderer.is_banded())
                .unwrap()
        });
        assert_eq!(banded, [false, true]);
    }

    #[test]
    fn the_bands_of_a_cross_fade_have_the_pixels_of_a_whole_render() {
        let events = "{ step = 2, seed = 4, glide = 0.2 }, { step = 5, black = true, glide = 0.5 }";
        let text = format!("sketch = 'everything'\nevents = [{events}]\noutput.fps = 24");
        let piece = Piece::from_toml::<Everything>(&text).unwrap();
        let [whole, banded] = [BAND_PIXELS, 200_000].map(|band_pixels| {
            let (mut renderer, mut pixels) =
                (FrameRenderer::with_bands(&piece, band_pixels).unwrap(), Vec::new());
            renderer.render_frame(3, &(), &mut pixels).unwrap();
            assert_eq!(renderer.is_banded(), band_pixels < BAND_PIXELS);
            pixels
        });
        assert!(whole == banded);
    }
}
