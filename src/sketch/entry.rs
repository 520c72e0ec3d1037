//! A sketch with its type erased, so that one program can hold a list of sketches.

use std::any::{Any, TypeId};
use std::ops::Range;
use std::sync::Arc;

use super::{
    Group, GuideEntry, GuideKind, Kind, LayerSettings, Memory, Origin, Params, Sketch, Snapshot,
    Source, Spec, Tiling, Value,
};
use crate::canvas::Canvas;
use crate::error::{Error, Result, find_name, nearest_name};
use crate::flow::{Call, Context};
use crate::math::Point;
use crate::units::check_pair;

/// A sketch that has been set up.
pub(crate) trait Running: Any + Send {
    /// It returns the longest lifetime of the particles that it moved. The values of the `draw` block may be left out.
    fn update(&mut self, cx: &Context, values: &[Value]) -> Option<u32>;
    fn draw(&self, cx: &Context, values: &[Value], canvas: &mut Canvas);

    /// Updates it, and draws it if there is a canvas. It returns what `update` does.
    fn step(&mut self, cx: &Context, values: &[Value], canvas: Option<&mut Canvas>) -> Option<u32> {
        let lifetime = self.update(cx, values);
        if let Some(canvas) = canvas {
            self.draw(cx, values, canvas);
        }
        lifetime
    }
}

impl<S: Sketch> Running for S {
    fn update(&mut self, cx: &Context, values: &[Value]) -> Option<u32> {
        // What `new` or `draw` does to particles is done again at any start.
        cx.take_lifetime();
        cx.begin(Call::Update);
        Sketch::update(self, cx, &params(values));
        cx.take_lifetime()
    }

    fn draw(&self, cx: &Context, values: &[Value], canvas: &mut Canvas) {
        cx.begin(Call::Draw);
        Sketch::draw(self, cx, &params(values), canvas);
    }
}

fn params<P: Params>(values: &[Value]) -> P {
    P::read(&mut Source(values.iter()))
}

/// A sketch's parameters, and then those of its `draw` block.
fn declared<P: Params>() -> Vec<Spec> {
    let mut specs = P::specs();
    let drawn = P::Draw::specs().into_iter().skip(specs.len());
    specs.extend(drawn.map(|spec| Spec { draw: true, ..spec }));
    specs
}

/// The error for a parameter that `new` is said to read, and cannot.
fn restart_in_draw(sketch: &str, specs: &[Spec]) -> Option<Error> {
    let name = specs.iter().find(|spec| spec.draw && spec.restart)?.name;
    Some(Error::failure(format!(
        "the parameter {name:?} of the sketch {sketch:?} is marked `restart`, but `new` cannot see it; \
         move it out of the `draw` block"
    )))
}

/// The error for two parameters of one name, which groups can bring together.
fn duplicate_names(sketch: &str, specs: &[Spec]) -> Option<Error> {
    let path = |spec: &Spec| {
        spec.groups.iter().map(|group| group.name).chain([spec.name]).collect::<Vec<_>>().join(".")
    };
    specs.iter().enumerate().find_map(|(index, second)| {
        let first = specs[..index].iter().find(|first| first.name == second.name)?;
        Some(Error::failure(format!(
            "the sketch {sketch:?} has two parameters named {:?}, in the fields {} and {}; \
             a group's parameters keep their own names, so rename one",
            first.name,
            path(first),
            path(second)
        )))
    })
}

/// All that is known of one sketch, or of a stack of them.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    pub canvas: [u32; 2],
    /// The sketch's own parameters, then those of any guides, then those of the finish.
    pub specs: Vec<Spec>,
    pub origin: Origin,
    /// From the bottom up. A single sketch has none.
    pub layers: Vec<Layer>,
    pub guides: Vec<GuideEntry>,
    /// If it has guides: the same without them.
    pub(super) unguided: Option<Arc<Self>>,
    /// The first mistake in the declarations, which is reported when the sketch is used.
    error: Option<Error>,
    /// None for a stack, and for a sketch that runs in another process.
    functions: Option<Functions>,
}

/// One sketch of a stack, and the positions of its parameters among the stack's.
#[derive(Debug, Clone)]
pub(crate) struct Layer {
    pub name: &'static str,
    pub sketch: Arc<Entry>,
    /// The sketch's own.
    pub params: Range<usize>,
    /// The [`LayerSettings`], which follow. A single sketch has none.
    pub settings: Range<usize>,
}

impl Layer {
    pub fn all(&self) -> Range<usize> {
        self.params.start..self.settings.end
    }

    /// The sketch's parameters without those of its `draw` block.
    pub fn update_params(&self) -> Range<usize> {
        let drawn = self.sketch.specs.iter().filter(|spec| spec.draw).count();
        self.params.start..self.params.end - drawn
    }

    /// Whether one of those has this short name.
    pub fn is_update_param(&self, name: &str) -> bool {
        self.sketch.specs[..self.update_params().len()].iter().any(|spec| spec.name == name)
    }

    /// The position of its sketch's parameter that has this name and this kind.
    pub fn parameter(&self, name: &str, kind: Kind) -> Option<usize> {
        let is_it = |spec: &Spec| spec.name == name && spec.kind == kind;
        Some(self.params.start + self.sketch.specs.iter().position(is_it)?)
    }

    /// The position of one of its settings.
    pub fn setting(&self, name: &str) -> Option<usize> {
        let named = self.settings.clone().zip(LayerSettings::declared());
        named.into_iter().find(|(_, spec)| spec.name == name).map(|found| found.0)
    }

    /// A name without this layer's in front.
    pub fn short<'a>(&self, name: &'a str) -> &'a str {
        let rest = name.strip_prefix(self.name).and_then(|rest| rest.strip_prefix('.'));
        rest.filter(|_| !self.settings.is_empty()).unwrap_or(name)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Functions {
    pub memory: fn(&[Value]) -> Memory,
    pub tiling: fn(&[Value], Point) -> Tiling,
    pub start: fn(&Context, &[Value]) -> Box<dyn Running>,
    /// It panics unless the snapshot is of this sketch.
    pub resume: fn(Snapshot) -> Box<dyn Running>,
    pub type_id: TypeId,
}

impl Entry {
    pub fn of<S: Sketch>() -> Arc<Self> {
        let specs = declared::<S::Params>().into_iter().chain(super::finish::specs());
        let specs = Spec::with_scope(specs.collect());
        let checked: Result<Vec<_>> = super::condition::check(&specs)
            .and_then(|()| specs.into_iter().map(Spec::checked).collect());
        let canvas = check_pair(S::CANVAS).map_err(|error| error.at("CANVAS"));
        let wrong = checked.as_ref().err().or(canvas.as_ref().err()).map(|error| {
            Error::failure(format!("a default of the sketch {:?} is wrong: {error}", S::NAME))
        });
        Arc::new(Self {
            origin: Origin::Program,
            layers: Vec::new(),
            guides: Vec::new(),
            unguided: None,
            name: S::NAME,
            description: S::DESCRIPTION,
            canvas: S::CANVAS,
            error: wrong.or_else(|| {
                let specs = checked.as_ref().ok()?;
                duplicate_names(S::NAME, specs).or_else(|| restart_in_draw(S::NAME, specs))
            }),
            specs: checked.unwrap_or_default(),
            functions: Some(Functions {
                memory: |values| S::memory(&params(values)),
                tiling: |values, size| S::tiling(&params(values), size),
                start: |cx, values| Box::new(S::new(cx, &params(values))),
                resume: |snapshot| snapshot.downcast::<S>().expect("a checkpoint is of one sketch"),
                type_id: TypeId::of::<S>(),
            }),
        })
    }

    pub fn bundled<S: Sketch>() -> Arc<Self> {
        Arc::new(Self { origin: Origin::Bundled, ..Arc::unwrap_or_clone(Self::of::<S>()) })
    }

    /// A sketch that runs in another process, which has checked these declarations.
    pub fn elsewhere(
        name: &'static str,
        description: &'static str,
        canvas: [u32; 2],
        specs: Vec<Spec>,
        origin: Origin,
    ) -> Self {
        let (layers, guides, unguided, error, functions) = Default::default();
        Self {
            name,
            description,
            canvas,
            specs,
            origin,
            layers,
            guides,
            unguided,
            error,
            functions,
        }
    }

    /// What runs the sketch, if its declarations are right.
    pub(crate) fn functions(&self) -> Result<Functions> {
        self.check()?;
        let absent =
            || Error::failure(format!("the sketch {:?} is not in this program", self.name));
        self.functions.ok_or_else(absent)
    }

    /// Fails if the sketch's declarations are wrong.
    pub fn check(&self) -> Result<()> {
        self.error.clone().map_or(Ok(()), Err)
    }

    /// The names of its parameters, in order.
    pub fn names(&self) -> Vec<&'static str> {
        self.specs.iter().map(|spec| spec.name).collect()
    }

    /// The position of the parameter that has exactly this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.specs.iter().position(|spec| spec.name == name)
    }

    /// The position of a parameter in `specs`, from its name as it was typed. The layer's name may be
    /// left out if only one layer has such a parameter.
    pub fn index_of(&self, name: &str) -> Result<usize> {
        self.check()?;
        let names = self.names();
        let error = match find_name("parameter", name, names.iter().copied()) {
            Err(error) if self.has_layers() => error,
            found => return found,
        };
        let ends_so = |end: &str| -> Vec<usize> {
            let all =
                self.layers.iter().flat_map(|layer| layer.all().map(move |index| (layer, index)));
            let fitting =
                all.filter(|(layer, index)| layer.short(names[*index]).eq_ignore_ascii_case(end));
            fitting.map(|found| found.1).collect()
        };
        let found = ends_so(name.trim());
        if let [only] = found[..] {
            return Ok(only);
        }
        if !found.is_empty() {
            let whole: Vec<_> = found.iter().map(|&index| names[index]).collect();
            let problem = format!(
                "{:?} could be of several layers; choose from {}",
                name.trim(),
                whole.join(", ")
            );
            return Err(Error::usage(problem));
        }
        let Some((first, rest)) =
            name.trim().split_once('.').filter(|parts| parts.0 != Group::FINISH)
        else {
            // Every name of every layer would be too long a list.
            let short = self
                .layers
                .iter()
                .flat_map(|layer| layer.params.clone().map(|index| layer.short(names[index])));
            return Err(
                match nearest_name(name, names[self.finish()].iter().copied().chain(short)) {
                    Some(near) => {
                        Error::usage(format!("unknown parameter {name:?}; did you mean {near:?}?"))
                    }
                    None => Error::usage(format!(
                        "unknown parameter {name:?}; name a layer's, as in {}",
                        names[0]
                    )),
                },
            );
        };
        if self.guides.iter().any(|guide| guide.name.eq_ignore_ascii_case(first)) {
            return Err(error);
        }
        let layer = &self.layers[self.layer_named(first)?];
        let own = layer.all().map(|index| layer.short(names[index]));
        Err(find_name("parameter", rest, own).err().map_or(error, |error| error.at(layer.name)))
    }

    pub fn has_layers(&self) -> bool {
        !self.layers.is_empty()
    }

    pub fn unguided(self: &Arc<Self>) -> &Arc<Self> {
        self.unguided.as_ref().unwrap_or(self)
    }

    /// Each guide's name and kind.
    pub fn guide_names(&self) -> Vec<(&'static str, GuideKind)> {
        self.guides.iter().map(|guide| (guide.name, guide.kind)).collect()
    }

    /// Its layers, where a single sketch counts as one.
    pub fn stack(self: &Arc<Self>) -> Vec<Layer> {
        let (name, end) = (self.name, self.unguided().finish().start);
        let alone =
            || Layer { name, sketch: self.unguided().clone(), params: 0..end, settings: end..end };
        if self.has_layers() { self.layers.clone() } else { vec![alone()] }
    }

    /// The positions of the finish's parameters.
    pub fn finish(&self) -> Range<usize> {
        self.specs.len().saturating_sub(super::finish::COUNT)..self.specs.len()
    }

    /// Whether the parameter at this position belongs to the finish.
    pub fn is_finish(&self, index: usize) -> bool {
        self.finish().contains(&index)
    }

    /// The position of the lowest layer's colour named `background`.
    pub fn background(self: &Arc<Self>) -> Option<usize> {
        self.stack().first()?.parameter("background", Kind::Color)
    }

    /// The position of the number named `scale`: in this layer, or else in the topmost that has one.
    pub fn scale(self: &Arc<Self>, preferred: Option<usize>) -> Option<usize> {
        let stack = self.stack();
        let own = |layer: &Layer| layer.parameter("scale", Kind::Number);
        preferred
            .and_then(|layer| stack.get(layer))
            .into_iter()
            .chain(stack.iter().rev())
            .find_map(own)
    }

    /// The change that Up or Down makes to these settings, while a layer is selected.
    pub fn scaled(
        self: &Arc<Self>,
        settings: &[Value],
        layer: Option<usize>,
        factor: f64,
    ) -> Result<(usize, Value)> {
        let index = self.scale(layer).ok_or_else(|| {
            Error::usage("Up and Down change a parameter named scale, and this sketch has none")
        })?;
        Ok((index, self.specs[index].nearest(settings[index].number().unwrap_or(0.0) * factor, 6)))
    }
}
