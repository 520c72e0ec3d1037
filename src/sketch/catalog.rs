//! Sketches with their types erased, so that one program can hold a list of them.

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

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Preset {
    pub name: &'static str,
    /// The text of a piece file.
    pub text: &'static str,
}

impl Preset {
    /// The comment on its first line.
    pub fn description(self) -> &'static str {
        let first = self.text.trim_start_matches('\u{feff}').trim_start().lines().next();
        first.and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}

/// What a program offers.
#[derive(Debug, Clone, Default)]
pub(crate) struct Catalog {
    /// The default one comes first.
    pub sketches: Vec<Arc<Entry>>,
    pub presets: Vec<Preset>,
    /// The names and text of its own source files, if it carries them.
    pub source: &'static [(&'static str, &'static str)],
}

impl Catalog {
    pub fn of(sketches: impl IntoIterator<Item = Arc<Entry>>) -> Self {
        Self { sketches: sketches.into_iter().collect(), ..Self::default() }
    }

    /// Fails unless it has sketches, and each thing in it has a name of its own.
    pub fn check(&self) -> Result<()> {
        let names: Vec<_> = self.sketches.iter().map(|entry| entry.name).collect();
        let presets = &self.presets;
        for (index, Preset { name, .. }) in presets.iter().enumerate() {
            let mut taken = names.iter().chain(presets[..index].iter().map(|other| &other.name));
            if taken.any(|other| other.eq_ignore_ascii_case(name)) {
                return Err(Error::failure(format!(
                    "the preset {name:?} has the name of a sketch or of another preset; give it its own"
                )));
            }
        }
        let problem = match (0..names.len()).find(|&i| names[..i].contains(&names[i])) {
            Some(i) => format!("two sketches are named {:?}; give each its own NAME", names[i]),
            None if names.is_empty() => {
                "this program has no sketches; add one with App::sketch".into()
            }
            None => return Ok(()),
        };
        Err(Error::failure(problem))
    }

    /// The sketch that takes the place of a sketch from earlier code: the one of that name, else the first.
    pub fn successor_of(&self, sketch: &Entry) -> &Arc<Entry> {
        self.sketches.iter().find(|entry| entry.name == sketch.name).unwrap_or(&self.sketches[0])
    }

    pub fn preset(&self, name: &str) -> Option<Preset> {
        self.presets.iter().copied().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()))
    }

    pub fn find(&self, name: &str) -> Result<&Arc<Entry>> {
        let names = self.sketches.iter().map(|entry| entry.name);
        let entry = &self.sketches[find_name("sketch", name, names)?];
        entry.check().map(|()| entry)
    }
}
