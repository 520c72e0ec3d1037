//! One page of a PDF: its boxes, its picture and its marks.

use std::io;
use std::path::Path;

use kurbo::{Affine, Rect, Shape as _};
use pdf_writer::types::BlendMode;
use pdf_writer::{Filter, Name, Ref};

use super::document::Document;
use super::images::{self, Samples};
use super::paths::Painter;
use super::plan::{Content, Image, Part, Plan};
use super::stream::{ColorSpace, Resource, Stream, rect};
use crate::canvas::{Canvas, Color, Encoding, Finisher};
use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::player::Player;
use crate::print::{Colors, Marks, Proof};
use crate::render::{MILLIMETRES_PER_INCH, PRINT_DPI, Page, PaperLayout, Progress, seek};
use crate::units::Paper;

const POINTS_PER_MILLIMETRE: f64 = 72.0 / MILLIMETRES_PER_INCH;
/// Acrobat opens no larger page. It is 200 inches.
const LONGEST_SIDE: f64 = 5080.0;

/// The still with a paper. If it has none, a canvas unit is a point.
fn on_paper(still: &Piece) -> Result<(Piece, PaperLayout)> {
    let mut still = still.clone();
    if PaperLayout::of(&still)?.is_none() {
        let sides = still.canvas.map(|side| f64::from(side) / POINTS_PER_MILLIMETRE);
        still.output.paper = Some(Paper::sized(sides));
    }
    let layout = PaperLayout::of(&still)?.expect("it has a paper");
    Ok((still, layout))
}

/// For each part, the mean colour of the picture beneath it, if that matters to it.
fn backdrops(still: &Piece, plan: &Plan, progress: &dyn Progress) -> Result<Vec<Color>> {
    let beneath = |part: &Part| match &part.content {
        Content::Paths(paths) => paths.slice,
        Content::Image(Image::Cutout(slice)) => *slice,
        Content::Image(_) => 0,
    };
    if plan.parts.iter().all(|part| beneath(part) == 0) {
        return Ok(vec![plan.background; plan.parts.len()]);
    }
    let (Proof { player }, mut pixels) = (Proof::of(still, progress)?, Vec::new());
    let mean = |part: &Part| {
        let stack = player.stack_of(&plan.slices[..beneath(part)]);
        stack.resolve(Finisher::default(), Encoding::default(), &mut pixels);
        let sum = |channel: usize| {
            pixels.iter().skip(channel).step_by(4).map(|&level| usize::from(level)).sum::<usize>()
        };
        let [red, green, blue] = [0, 1, 2].map(|channel| (4 * sum(channel) / pixels.len()) as u8);
        Color::rgb8(red, green, blue)
    };
    Ok(plan.parts.iter().map(mean).collect())
}

/// All that is needed to write a page. Its lengths are in millimetres from the top left corner of the trim.
struct Sheet<'a> {
    canvas: Rect,
    page: Page,
    layout: PaperLayout,
    /// All of the paper.
    media: Rect,
    marks: Option<Marks>,
    /// The colour round the picture.
    margin: Color,
    has_layers: bool,
    plan: Plan<'a>,
    backdrops: Vec<Color>,
}

/// Draws a still, and adds it to a document. It returns what is vector there and what is pixels.
pub(super) fn add(
    document: &mut Document,
    still: &Piece,
    colors: &mut Colors,
    path: &Path,
    progress: &dyn Progress,
) -> Result<String> {
    let (still, layout) = on_paper(still)?;
    let (page, marks) = (Page::of(&still)?, Marks::of(&still, colors)?);
    let slug = marks.as_ref().map_or(0.0, |marks| marks.slug);
    let media = layout.bleed_box().inflate(slug, slug);
    if media.size().max_side() > LONGEST_SIDE {
        return Err(Error::usage(format!(
            "a page of a PDF is at most {LONGEST_SIDE}mm a side; use a smaller --paper, and have it printed enlarged"
        )));
    }
    let mut player = Player::on(&still, Canvas::display_lists(still.canvas))?;
    seek(&mut player, still.moment() as u32, progress)?;
    let plan = Plan::of(&player, still.moment(), colors);
    let backdrops = backdrops(&still, &plan, progress)?;
    let image = |(part, &backdrop): (&Part, _)| match part.content {
        Content::Image(image) => Some((image, backdrop)),
        Content::Paths(_) => None,
    };
    let images: Vec<_> = plan.parts.iter().zip(&backdrops).filter_map(image).collect();
    let samples = images::draw(&still, &plan, &images, colors, path, progress)?;
    let summary = plan.summary(page.dpi.unwrap_or(PRINT_DPI));
    let margin = if player.lies_on_bare_paper() { Color::WHITE } else { plan.background };
    let canvas = Rect::new(0.0, 0.0, still.canvas[0].into(), still.canvas[1].into());
    let has_layers = still.sketch.has_layers();
    let sheet = Sheet { canvas, page, layout, media, marks, margin, has_layers, plan, backdrops };
    sheet.write(document, samples, colors).map_err(|cause| Error::writing(path, cause))?;
    Ok(summary)
}

/// The transform that lays one rectangle on another.
fn fitting(from: Rect, to: Rect) -> Affine {
    Affine::translate(-from.origin().to_vec2())
        .then_scale_non_uniform(to.width() / from.width(), to.height() / from.height())
        .then_translate(to.origin().to_vec2())
}

impl Sheet<'_> {
    fn write(
        &self,
        document: &mut Document,
        samples: Vec<Samples>,
        colors: &mut Colors,
    ) -> io::Result<()> {
        let Self { canvas, layout, media, .. } = *self;
        let space = document.space(colors)?;
        let mut stream = Stream::new(space);
        let to_points = Affine::translate((-media.x0, -media.y1))
            .then_scale_non_uniform(POINTS_PER_MILLIMETRE, -POINTS_PER_MILLIMETRE);
        stream.content.save_state();
        stream.transform(to_points);
        self.marks(&mut stream, document, colors)?;
        stream.fill(&layout.bleed_box().to_path(0.0), &colors.of(self.margin.to_rgb8()));
        stream.clip(&layout.bleed_box().intersect(layout.picture).to_path(0.0));
        stream.transform(fitting(canvas, layout.picture));
        if self.margin != self.plan.background {
            stream.fill(&canvas.to_path(0.0), &colors.of(self.plan.background.to_rgb8()));
        }
        self.picture(&mut stream, document, samples, colors)?;
        stream.content.restore_state();

        let (operators, resources) = stream.finish()?;
        let contents = document
            .objects
            .add(&mut |chunk, id| _ = chunk.stream(id, &operators).filter(Filter::FlateDecode))?;
        let [media, bleed, trim] = [media, layout.bleed_box(), layout.trim]
            .map(|area| rect(to_points.transform_rect_bbox(area)));
        document.add_page(&mut |mut page| {
            page.media_box(media).bleed_box(bleed).trim_box(trim).contents(contents);
            resources(page.resources());
            space.write(page.group().transparency().insert(Name(b"CS")));
        })
    }

    fn marks(
        &self,
        stream: &mut Stream,
        document: &mut Document,
        colors: &Colors,
    ) -> io::Result<()> {
        let Some(marks) = &self.marks else { return Ok(()) };
        stream.content.save_state();
        if stream.space == ColorSpace::Cmyk {
            let name = stream.name(Resource::ColorSpace, document.registration()?);
            stream.content.set_fill_color_space(Name(&name)).set_fill_color([1.0]);
            marks.all.iter().for_each(|mark| stream.path(&mark.outline));
            stream.content.fill_nonzero();
        } else {
            stream.fill(&self.media.to_path(0.0), &colors.mark(None, 0));
            marks
                .all
                .iter()
                .for_each(|mark| stream.fill(&mark.outline, &colors.mark(mark.ink, u8::MAX)));
        }
        stream.content.restore_state();
        Ok(())
    }

    /// Draws the parts, in canvas units.
    fn picture(
        &self,
        stream: &mut Stream,
        document: &mut Document,
        samples: Vec<Samples>,
        colors: &mut Colors,
    ) -> io::Result<()> {
        let layer = |part: &Part| self.has_layers.then(|| document.layer(&part.name)).transpose();
        let layers = self.plan.parts.iter().map(layer).collect::<io::Result<Vec<_>>>()?;
        let (objects, canvas) = (&mut document.objects, self.canvas);
        let (mut painter, mut samples) =
            (Painter { objects, colors, canvas, states: Default::default() }, samples.into_iter());
        for ((part, layer), &backdrop) in self.plan.parts.iter().zip(layers).zip(&self.backdrops) {
            if let Some(layer) = layer {
                let name = stream.name(Resource::Properties, layer);
                stream
                    .content
                    .begin_marked_content_with_properties(Name(b"OC"))
                    .properties_named(Name(&name));
            }
            match &part.content {
                Content::Paths(paths) => painter.draw(stream, paths, backdrop)?,
                Content::Image(image) => {
                    let object = self.image(
                        &mut painter,
                        samples.next().expect("each was drawn"),
                        stream.space,
                    )?;
                    stream.content.save_state();
                    if matches!(image, Image::Change(..)) {
                        stream.set_state(painter.state(1.0, BlendMode::HardLight)?);
                    }
                    stream.transform(self.image_place());
                    stream.draw(object);
                    stream.content.restore_state();
                }
            }
            layer.inspect(|_| _ = stream.content.end_marked_content());
        }
        Ok(())
    }

    fn image(
        &self,
        painter: &mut Painter,
        Samples { colors, alpha }: Samples,
        space: ColorSpace,
    ) -> io::Result<Ref> {
        let size = images::crop(&self.page).map(|pixels| pixels.len());
        let mut more = format!("/ColorSpace {}", space.text());
        if let Some(alpha) = alpha {
            let mask = painter.objects.add_image(alpha, size, 1, "/ColorSpace/DeviceGray")?;
            more += &format!("/SMask {} 0 R", mask.get());
        }
        painter.objects.add_image(colors, size, painter.colors.space().channels(), &more)
    }

    /// From an image's unit square, whose first row is at the top, to the canvas.
    fn image_place(&self) -> Affine {
        let ([across, down], [width, height]) =
            (images::crop(&self.page), self.page.picture.map(f64::from));
        let pixels =
            Rect::new(across.start.into(), down.end.into(), across.end.into(), down.start.into());
        fitting(Rect::new(0.0, 0.0, width, height), self.canvas)
            * fitting(Rect::new(0.0, 0.0, 1.0, 1.0), pixels)
    }
}
