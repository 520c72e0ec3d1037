//! A PDF's drawing operators, with the resources that they name.

use std::collections::BTreeSet;
use std::io;

use kurbo::{Affine, BezPath, PathEl, Rect};
use pdf_writer::writers::Resources;
use pdf_writer::{Content, Filter, Name, Ref};

use super::objects::{Objects, deflated};
use crate::print::Space;

/// What sort of thing a stream names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Resource {
    ColorSpace,
    ExtGState,
    Properties,
    Shading,
    XObject,
}

/// The colour space of a document, or of a mask in it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColorSpace {
    Gray,
    Cmyk,
    /// The object that says so.
    Srgb(Ref),
}

impl ColorSpace {
    pub fn new(space: Space, srgb: impl FnOnce() -> io::Result<Ref>) -> io::Result<Self> {
        Ok(match space {
            Space::Gray => Self::Gray,
            Space::Cmyk => Self::Cmyk,
            Space::Rgb => Self::Srgb(srgb()?),
        })
    }

    pub fn write(self, value: pdf_writer::Obj) {
        match self {
            Self::Gray => value.primitive(Name(b"DeviceGray")),
            Self::Cmyk => value.primitive(Name(b"DeviceCMYK")),
            Self::Srgb(id) => value.primitive(id),
        }
    }

    pub fn text(self) -> String {
        match self {
            Self::Gray => "/DeviceGray".into(),
            Self::Cmyk => "/DeviceCMYK".into(),
            Self::Srgb(id) => format!("{} 0 R", id.get()),
        }
    }
}

/// Three decimals of a canvas unit are finer than any press, and keep the file short.
fn short(value: f64) -> f32 {
    ((value.clamp(-1e6, 1e6) * 1e3).round() / 1e3) as f32
}

pub(super) fn rect(area: Rect) -> pdf_writer::Rect {
    pdf_writer::Rect::new(short(area.x0), short(area.y0), short(area.x1), short(area.y1))
}

pub(super) struct Stream {
    pub content: Content,
    pub space: ColorSpace,
    named: BTreeSet<(Resource, Ref)>,
}

impl Stream {
    pub fn new(space: ColorSpace) -> Self {
        let mut stream = Self { content: Content::new(), space, named: BTreeSet::new() };
        if let ColorSpace::Srgb(id) = space {
            let name = stream.name(Resource::ColorSpace, id);
            stream.content.set_fill_color_space(Name(&name)).set_stroke_color_space(Name(&name));
        }
        stream
    }

    pub fn name(&mut self, resource: Resource, id: Ref) -> Vec<u8> {
        self.named.insert((resource, id));
        name_of(id)
    }

    pub fn transform(&mut self, transform: Affine) {
        self.content.transform(transform.as_coeffs().map(|value| value as f32));
    }

    pub fn set_state(&mut self, state: Ref) {
        let name = self.name(Resource::ExtGState, state);
        self.content.set_parameters(Name(&name));
    }

    pub fn draw(&mut self, object: Ref) {
        let name = self.name(Resource::XObject, object);
        self.content.x_object(Name(&name));
    }

    pub fn set_color(&mut self, levels: &[u8], is_stroke: bool) {
        let operator = match self.space {
            ColorSpace::Gray => ["g", "G"],
            ColorSpace::Cmyk => ["k", "K"],
            ColorSpace::Srgb(_) => ["scn", "SCN"],
        };
        // Rounded up, a level survives a viewer that rounds down.
        let shares = levels.iter().map(|&level| (f32::from(level) / 0.0255).ceil().min(1e4) / 1e4);
        self.content.op(operator[usize::from(is_stroke)]).operands(shares);
    }

    pub fn path(&mut self, path: &BezPath) {
        let mut last = kurbo::Point::ZERO;
        for &element in path.elements() {
            let (operator, points) = match element {
                PathEl::MoveTo(to) => ("m", &[to][..]),
                PathEl::LineTo(to) => ("l", &[to][..]),
                PathEl::QuadTo(by, to) => {
                    ("c", &[last.lerp(by, 2.0 / 3.0), to.lerp(by, 2.0 / 3.0), to][..])
                }
                PathEl::CurveTo(first, second, to) => ("c", &[first, second, to][..]),
                PathEl::ClosePath => ("h", &[][..]),
            };
            self.content
                .op(operator)
                .operands(points.iter().flat_map(|at| [short(at.x), short(at.y)]));
            last = points.last().copied().unwrap_or(last);
        }
    }

    pub fn clip(&mut self, path: &BezPath) {
        // An empty path would clip nothing.
        match path.is_empty() {
            true => _ = self.content.rect(0.0, 0.0, 0.0, 0.0),
            false => self.path(path),
        }
        self.content.clip_nonzero().end_path();
    }

    pub fn fill(&mut self, path: &BezPath, levels: &[u8]) {
        self.set_color(levels, false);
        self.path(path);
        self.content.fill_nonzero();
    }

    /// Its deflated operators, and a way to write its resources.
    pub fn finish(self) -> io::Result<(Vec<u8>, impl Fn(Resources))> {
        let named: Vec<_> = self.named.into_iter().collect();
        let resources = move |mut resources: Resources| {
            for all in named.chunk_by(|one, other| one.0 == other.0) {
                let key = ["ColorSpace", "ExtGState", "Properties", "Shading", "XObject"]
                    [all[0].0 as usize];
                let mut entries = resources.insert(Name(key.as_bytes())).dict();
                all.iter().for_each(|&(_, id)| _ = entries.pair(Name(&name_of(id)), id));
            }
        };
        Ok((deflated(&self.content.finish())?, resources))
    }

    /// Adds it as a transparency group. What is in an isolated group blends with nothing outside it.
    pub fn into_group(
        self,
        objects: &mut Objects,
        bounds: Rect,
        is_isolated: bool,
    ) -> io::Result<Ref> {
        let (space, (operators, resources)) = (self.space, self.finish()?);
        objects.add(&mut |chunk, id| {
            let mut form = chunk.form_xobject(id, &operators);
            form.filter(Filter::FlateDecode);
            resources(form.bbox(rect(bounds)).resources());
            let mut group = form.group();
            group.transparency().isolated(is_isolated);
            if is_isolated {
                space.write(group.insert(Name(b"CS")));
            }
        })
    }
}

fn name_of(id: Ref) -> Vec<u8> {
    format!("R{}", id.get()).into()
}
