//! A sketch with its type erased, so that one program can hold a list of sketches.

use std::sync::Arc;

use super::{Kind, Memory, Origin, Params, Sketch, Source, Spec, Value};
use crate::canvas::Canvas;
use crate::error::{Error, Result, find_name};
use crate::flow::Context;
use crate::units::check_pair;

/// A sketch that has been set up.
pub(crate) trait Running: Send {
    /// Updates it, and draws it if there is a canvas. It returns the longest lifetime of the particles
    /// that `update` moved.
    fn step(&mut self, cx: &Context, values: &[Value], canvas: Option<&mut Canvas>) -> Option<u32>;
}

impl<S: Sketch> Running for S {
    fn step(&mut self, cx: &Context, values: &[Value], canvas: Option<&mut Canvas>) -> Option<u32> {
        let params = params::<S>(values);
        // What `new` or `draw` does to particles is done again at any start.
        cx.take_lifetime();
        self.update(cx, &params);
        let lifetime = cx.take_lifetime();
        if let Some(canvas) = canvas {
            self.draw(cx, &params, canvas);
        }
        lifetime
    }
}

fn params<S: Sketch>(values: &[Value]) -> S::Params {
    S::Params::read(&mut Source(values.iter()))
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

/// All that is known of one sketch.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    pub canvas: [u32; 2],
    /// The sketch's own parameters, then those of the finish.
    pub specs: Vec<Spec>,
    pub origin: Origin,
    /// The first mistake in the declarations, which is reported when the sketch is used.
    error: Option<Error>,
    /// None for a sketch that runs in another process.
    functions: Option<Functions>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Functions {
    pub memory: fn(&[Value]) -> Memory,
    pub start: fn(&Context, &[Value]) -> Box<dyn Running>,
}

impl Entry {
    pub fn of<S: Sketch>() -> Arc<Self> {
        let specs = S::Params::specs().into_iter().chain(super::finish::specs());
        let specs = Spec::with_scope(specs.collect());
        let checked: Result<Vec<_>> = specs.into_iter().map(Spec::checked).collect();
        let canvas = check_pair(S::CANVAS).map_err(|error| error.at("CANVAS"));
        let wrong = checked.as_ref().err().or(canvas.as_ref().err()).map(|error| {
            Error::failure(format!("a default of the sketch {:?} is wrong: {error}", S::NAME))
        });
        // The bundled sketches are those of the crate named flowfield.
        let bundled = std::any::type_name::<S>().strip_prefix("flowfield::");
        Arc::new(Self {
            origin: bundled.map_or(Origin::Program, Origin::Bundled),
            name: S::NAME,
            description: S::DESCRIPTION,
            canvas: S::CANVAS,
            error: wrong.or_else(|| duplicate_names(S::NAME, checked.as_ref().ok()?)),
            specs: checked.unwrap_or_default(),
            functions: Some(Functions {
                memory: |values| S::memory(&params::<S>(values)),
                start: |cx, values| Box::new(S::new(cx, &params::<S>(values))),
            }),
        })
    }

    /// A sketch that runs in another process, which has checked these declarations.
    pub fn elsewhere(
        name: &'static str,
        description: &'static str,
        canvas: [u32; 2],
        specs: Vec<Spec>,
        origin: Origin,
    ) -> Self {
        Self { name, description, canvas, specs, origin, error: None, functions: None }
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

    /// The position of a parameter in `specs`, from its name as it was typed.
    pub fn index_of(&self, name: &str) -> Result<usize> {
        self.check()?;
        find_name("parameter", name, self.specs.iter().map(|spec| spec.name))
    }

    /// Whether the parameter at this position belongs to the finish.
    pub fn is_finish(&self, index: usize) -> bool {
        self.specs[index].name.starts_with("finish.")
    }

    /// The change that Up or Down makes to these settings.
    pub fn scaled(&self, settings: &[Value], factor: f64) -> Result<(usize, Value)> {
        let is_scale = |spec: &Spec| spec.name == "scale" && spec.kind == Kind::Number;
        let index = self.specs.iter().position(is_scale).ok_or_else(|| {
            Error::usage("Up and Down change a parameter named scale, and this sketch has none")
        })?;
        Ok((index, self.specs[index].nearest(settings[index].number().unwrap_or(0.0) * factor, 6)))
    }
}
