//! Layers of paths as a PDF's operators, with their gradients, opacity, blends and mattes.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use kurbo::{Rect, Shape as _};
use pdf_writer::types::{BlendMode, FunctionShadingType, LineCapStyle, LineJoinStyle, MaskType};
use pdf_writer::{Name, Ref};

use super::objects::Objects;
use super::opacity::Blending;
use super::plan::{Matte, Paths};
use super::stream::{ColorSpace, Resource, Stream};
use crate::canvas::{Blend, Cap, Color, Gradient, PaintedPath, PathLayer};
use crate::print::Colors;

/// Writes the objects that a page's operators name.
pub(super) struct Painter<'a, 'b> {
    pub objects: &'a mut Objects<'b>,
    pub colors: &'a mut Colors,
    /// In canvas units.
    pub canvas: Rect,
    /// The graphics states so far, by their opacity in thousandths and their blend.
    pub states: BTreeMap<(u16, u8), Ref>,
}

/// The colours and the opacity that a path is written with.
struct Paint {
    levels: Vec<u8>,
    opacity: f32,
}

/// How opaque a group is on the canvas, and in the PDF. Both count the groups round it.
#[derive(Clone, Copy)]
struct Opacity {
    own: f32,
    stored: f32,
}

impl Opacity {
    const FULL: Self = Self { own: 1.0, stored: 1.0 };

    /// That of something inside, which has this opacity and these colours.
    fn inside<'c>(
        self,
        opacity: f32,
        blending: Blending,
        colors: impl Iterator<Item = &'c Color>,
    ) -> Self {
        if opacity >= 1.0 {
            return self;
        }
        let own = self.own * opacity;
        let needed = colors.map(|&color| blending.opacity(color, own)).fold(1e-3, f32::max);
        Self { own, stored: needed.min(self.stored) }
    }
}

fn colors_of<'c>(layers: &'c [PathLayer]) -> impl Iterator<Item = &'c Color> {
    layers.iter().flat_map(|layer| &layer.list.paths).flat_map(|path| &path.colors)
}

/// PDF cannot add. A screen is the nearest, and [`Blending`] makes up the difference.
fn mode_of(blend: Blend) -> BlendMode {
    match blend {
        Blend::Over => BlendMode::Normal,
        Blend::Multiply => BlendMode::Multiply,
        Blend::Screen | Blend::Add => BlendMode::Screen,
    }
}

impl Painter<'_, '_> {
    pub fn state(&mut self, opacity: f32, mode: BlendMode) -> io::Result<Ref> {
        let thousandths = (opacity * 1e3).round() as u16;
        if let Some(&known) = self.states.get(&(thousandths, mode as u8)) {
            return Ok(known);
        }
        let opacity = f32::from(thousandths) / 1e3;
        let id = self.objects.add(&mut |chunk, id| {
            chunk
                .ext_graphics(id)
                .non_stroking_alpha(opacity)
                .stroking_alpha(opacity)
                .blend_mode(mode);
        })?;
        self.states.insert((thousandths, mode as u8), id);
        Ok(id)
    }

    /// Draws some layers over a backdrop of about this colour.
    pub fn draw(&mut self, stream: &mut Stream, paths: &Paths, backdrop: Color) -> io::Result<()> {
        let Paths { layers, opacity, blend, matte, .. } = paths;
        let whole =
            Opacity::FULL.inside(*opacity, Blending { backdrop, blend: *blend }, colors_of(layers));
        let mask = matte.as_ref().map(|matte| self.mask(matte)).transpose()?;
        let is_direct = mask.is_none() && (whole.stored, *blend) == (1.0, Blend::Over);
        // Under a matte, a lone layer's blend still has to reach what lies beneath.
        let lifted = match layers[..] {
            [only] if !is_direct && *blend == Blend::Over => only.blend,
            _ => *blend,
        };
        let is_isolated =
            lifted != Blend::Over || layers.iter().all(|own| own.blend == Blend::Over);
        let group = (!is_direct).then_some((whole.stored, lifted, is_isolated));
        stream.content.save_state();
        mask.inspect(|&mask| stream.set_state(mask));
        self.in_group(stream, group, &mut |painter, stream| {
            layers.iter().try_for_each(|layer| {
                let blend = if *blend == Blend::Over { layer.blend } else { *blend };
                painter.layer(stream, layer, Blending { backdrop, blend }, whole)
            })
        })?;
        stream.content.restore_state();
        Ok(())
    }

    /// Draws straight on a stream, or in a group with an opacity and a blend, which may be isolated.
    fn in_group(
        &mut self,
        stream: &mut Stream,
        group: Option<(f32, Blend, bool)>,
        draw: &mut dyn FnMut(&mut Self, &mut Stream) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some((opacity, blend, is_isolated)) = group else { return draw(self, stream) };
        let mut inner = Stream::new(stream.space);
        draw(self, &mut inner)?;
        let group = inner.into_group(self.objects, self.canvas, is_isolated)?;
        stream.content.save_state();
        stream.set_state(self.state(opacity, mode_of(blend))?);
        stream.draw(group);
        stream.content.restore_state();
        Ok(())
    }

    fn layer(
        &mut self,
        stream: &mut Stream,
        layer: &PathLayer,
        blending: Blending,
        outer: Opacity,
    ) -> io::Result<()> {
        let whole = outer.inside(layer.opacity, blending, colors_of(std::slice::from_ref(layer)));
        let opacity = whole.stored / outer.stored;
        let paths = &layer.list.paths;
        let is_direct = opacity == 1.0
            && layer.blend == Blend::Over
            && paths.iter().all(|own| own.blend == Blend::Over);
        self.in_group(
            stream,
            (!is_direct).then_some((opacity, layer.blend, true)),
            &mut |painter, stream| {
                painter.paths(stream, paths, &|colors, path| {
                    let Opacity { own, stored } =
                        whole.inside(path.opacity, blending, path.colors.iter());
                    let levels = path
                        .colors
                        .iter()
                        .flat_map(|&color| colors.of(blending.color(color, own, stored)));
                    Paint { levels: levels.collect(), opacity: stored / whole.stored }
                })
            },
        )
    }

    /// The graphics state that shows things only inside a matte's ink, or only outside it.
    fn mask(&mut self, Matte { layers, is_inverse }: &Matte) -> io::Result<Ref> {
        let (mut stream, ink) = (Stream::new(ColorSpace::Gray), if *is_inverse { 0 } else { 255 });
        stream.fill(&self.canvas.to_path(0.0), &[255 - ink]);
        for layer in layers {
            self.paths(&mut stream, &layer.list.paths, &|_, _| Paint {
                levels: vec![ink],
                opacity: 1.0,
            })?;
        }
        let group = stream.into_group(self.objects, self.canvas, true)?;
        self.objects.add(&mut |chunk, id| {
            chunk.ext_graphics(id).soft_mask().subtype(MaskType::Luminosity).group(group);
        })
    }

    fn paths(
        &mut self,
        stream: &mut Stream,
        paths: &[PaintedPath],
        paint: &dyn Fn(&mut Colors, &PaintedPath) -> Paint,
    ) -> io::Result<()> {
        for run in paths.chunk_by(|one, next| Arc::ptr_eq(&one.clips, &next.clips)) {
            stream.content.save_state().set_line_join(LineJoinStyle::RoundJoin);
            run[0].clips.iter().for_each(|clip| stream.clip(clip.path()));
            let (mut state, mut pen, mut inks) =
                ((1.0, Blend::Over), None, [Vec::new(), Vec::new()]);
            for painted in run {
                let Paint { levels, opacity } = paint(self.colors, painted);
                if std::mem::replace(&mut state, (opacity, painted.blend)) != state {
                    stream.set_state(self.state(opacity, mode_of(painted.blend))?);
                }
                if let Some(gradient) = painted.gradient.as_ref().filter(|_| levels.len() > 4) {
                    self.shade(stream, painted, gradient, &levels)?;
                    continue;
                }
                let is_stroke = painted.stroke.is_some();
                if inks[usize::from(is_stroke)] != levels {
                    stream.set_color(&levels, is_stroke);
                    inks[usize::from(is_stroke)] = levels;
                }
                if let Some((width, cap)) =
                    painted.stroke.filter(|&own| pen.replace(own) != Some(own))
                {
                    let cap = if cap == Cap::Round {
                        LineCapStyle::RoundCap
                    } else {
                        LineCapStyle::ButtCap
                    };
                    stream.content.set_line_width(width).set_line_cap(cap);
                }
                stream.path(&painted.path);
                stream.content.op(if is_stroke { "S" } else { "f" });
            }
            stream.content.restore_state();
        }
        Ok(())
    }

    /// Fills a path with a gradient through these colours.
    fn shade(
        &mut self,
        stream: &mut Stream,
        painted: &PaintedPath,
        gradient: &Gradient,
        levels: &[u8],
    ) -> io::Result<()> {
        let (count, space) = (painted.colors.len(), stream.space);
        let function = self.objects.add(&mut |chunk, id| {
            let range = [0.0, 1.0].repeat(levels.len() / count);
            chunk
                .sampled_function(id, levels)
                .domain([0.0, 1.0])
                .range(range)
                .size([count as i32])
                .bits_per_sample(8);
        })?;
        let Gradient { from, to, is_radial, to_canvas } = *gradient;
        let id = self.objects.add(&mut |chunk, id| {
            let mut shading = chunk.function_shading(id);
            match is_radial {
                true => shading.shading_type(FunctionShadingType::Radial).coords([
                    from.x,
                    from.y,
                    0.0,
                    from.x,
                    from.y,
                    from.distance(to),
                ]),
                false => shading
                    .shading_type(FunctionShadingType::Axial)
                    .coords([from.x, from.y, to.x, to.y]),
            };
            space.write(shading.function(function).extend([true; 2]).insert(Name(b"ColorSpace")));
        })?;
        stream.content.save_state();
        stream.clip(&painted.path);
        stream.transform(to_canvas);
        let name = stream.name(Resource::Shading, id);
        stream.content.shading(Name(&name)).restore_state();
        Ok(())
    }
}
