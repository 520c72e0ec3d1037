//! Several sketches as one entry. Its parameters are those of all its layers, each under the layer's
//! name, and then the finish. So whatever works on a parameter works on a layer.

use std::sync::Arc;

use super::entry::{Entry, Layer};
use super::finish;
use super::layer_settings::{LayerSettings, Matte};
use super::names::{intern, intern_list};
use super::origin::Origin;
use super::spec::{Group, Spec};
use super::value::{Kind, Value};
use crate::error::{Error, Result, find_name};
use crate::formula::Scope;
use crate::limits;

/// They mean something else where a layer's name can stand.
const RESERVED: [&str; 6] = [Group::FINISH, Group::LAYER, Matte::NONE, "seed", "set", "params"];
const LONGEST_NAME: usize = 40;

/// Fails unless one more layer can have this name, beside the `count` that there are. `taken` has their
/// names, and those of the guides.
pub(crate) fn check_layer_name(name: &str, taken: &[&str], count: usize) -> Result<()> {
    check_count("layer", count, limits::LAYERS).and_then(|()| check_name("layer", name, taken))
}

/// The same for a guide.
pub(crate) fn check_guide_name(name: &str, taken: &[&str], count: usize) -> Result<()> {
    check_count("guide", count, limits::GUIDES).and_then(|()| check_name("guide", name, taken))
}

fn check_count(what: &str, count: usize, most: usize) -> Result<()> {
    match count < most {
        true => Ok(()),
        false => Err(Error::usage(format!("a piece may have at most {most} {what}s"))),
    }
}

fn check_name(what: &str, name: &str, taken: &[&str]) -> Result<()> {
    let is_plain = |c: char| c.is_alphanumeric() || " _-".contains(c);
    let (lower, shown) = (name.to_lowercase(), String::from_iter(name.chars().take(60)));
    let problem = if !(1..=LONGEST_NAME).contains(&name.chars().count())
        || !name.chars().all(is_plain)
    {
        format!(
            "{shown:?} cannot be a {what}'s name; use 1 to {LONGEST_NAME} letters, digits, spaces, _ and -"
        )
    } else if RESERVED.contains(&&*lower) {
        format!("{name:?} means something else in a piece; give the {what} another name")
    } else if taken.iter().any(|other| other.to_lowercase() == lower) {
        format!("two layers or guides are named {name:?}; give each its own name")
    } else {
        return Ok(());
    };
    Err(Error::usage(problem))
}

/// A whole table of parameters, each told what its formulas may name. A layer's know its own
/// parameters by their short names too.
pub(super) fn give_scopes(specs: Vec<Spec>, layers: &[Layer]) -> Vec<Spec> {
    let mut specs = Spec::with_scope(specs);
    for layer in layers {
        let short =
            |index: usize| Some((layer.short(specs[index].name), specs[index].input(index)?));
        let whole = specs[0].scope.iter().copied().filter(|known| known.0.contains('.'));
        let scope: Scope = layer.all().filter_map(short).chain(whole).collect();
        specs[layer.all()].iter_mut().for_each(|spec| spec.scope = scope.clone());
    }
    for spec in specs.iter_mut().filter(|spec| spec.kind == Kind::Formula) {
        let again = spec.parse(&spec.default.to_string(), "".as_ref());
        spec.default = again.expect("the scope has only grown");
    }
    specs
}

/// A name for one more layer or guide that is as near to `wanted` as may be.
pub(crate) fn free_layer_name(wanted: &str, taken: &[&str]) -> String {
    let plain = wanted.trim().chars().map(|c| if c.is_alphanumeric() { c } else { '_' });
    let stem: String = plain.take(LONGEST_NAME - 3).collect();
    let is_free = |name: &String| check_name("layer", name, taken).is_ok();
    let numbered =
        (2..).map(|number| format!("{}{number}", stem.trim_end_matches(char::is_numeric)));
    std::iter::once(stem.clone()).chain(numbered).find(is_free).expect("the numbers go on")
}

impl Entry {
    /// The entry for these layers, from the bottom up. There is at least one, and their names have been checked.
    pub fn layered(stack: &[(&str, Arc<Entry>)]) -> Arc<Self> {
        let names = intern_list(stack.iter().map(|layer| intern(layer.0)).collect());
        let (mut specs, mut layers) = (Vec::new(), Vec::new());
        for (&name, (_, sketch)) in names.iter().zip(stack) {
            let (first, own) = (specs.len(), &sketch.specs[..sketch.finish().start]);
            let others = names.iter().filter(|other| **other != name);
            let mattes = others.flat_map(|other| [*other, intern(&format!("!{other}"))]);
            let mattes = intern_list([Matte::NONE].into_iter().chain(mattes).collect());
            let setting = |spec: &Spec| {
                let kind = if spec.name == "matte" { Kind::Choice(mattes) } else { spec.kind };
                let name = intern(&format!("{}.{}", Group::LAYER, spec.name));
                let doc = ["How, where and when the whole layer shows."];
                Spec { name, kind, ..spec.clone() }.within(Group::LAYER, &doc)
            };
            let all = own.iter().cloned().chain(LayerSettings::declared().iter().map(setting));
            specs.extend(all.map(|spec| {
                let whole = intern(&format!("{name}.{}", spec.name));
                Spec { name: whole, layers: names, ..spec }.within(name, &[sketch.description])
            }));
            let (params, settings) = (first..first + own.len(), first + own.len()..specs.len());
            layers.push(Layer { name, sketch: sketch.clone(), params, settings });
        }
        let specs = give_scopes(specs.into_iter().chain(finish::specs()).collect(), &layers);
        let origins = || stack.iter().map(|layer| &layer.1.origin);
        let own = origins().find(|origin| !matches!(origin, Origin::Bundled));
        let origin = own.cloned().unwrap_or(Origin::Bundled);
        let (description, canvas) = ("A stack of sketches", stack[0].1.canvas);
        let mut entry = Self::elsewhere("layers", description, canvas, specs, origin);
        entry.layers = layers;
        entry.into()
    }

    /// The position of a layer, from its name as it was typed.
    pub fn layer_named(&self, name: &str) -> Result<usize> {
        find_name("layer", name, self.layers.iter().map(|layer| layer.name))
    }

    /// Whether both have the same parameters, unless their code has changed.
    pub fn is_like(&self, other: &Self) -> bool {
        self.has_layers_of(other) && self.guide_names() == other.guide_names()
    }

    /// The same, whatever their guides.
    pub fn has_layers_of(&self, other: &Self) -> bool {
        let outline = |layer: &Layer| (layer.name, layer.sketch.name);
        self.name == other.name
            && self.layers.iter().map(outline).eq(other.layers.iter().map(outline))
    }

    /// Whether the parameter at this position is a layer's matte.
    pub fn is_matte(&self, index: usize) -> bool {
        self.layers.iter().any(|layer| layer.setting("matte") == Some(index))
    }

    /// The layers that a layer takes as its matte, or else as its masks and pictures, each after the
    /// position of the parameter that names it.
    fn links(&self, layer: &Layer, values: &[Value], is_matte: bool) -> Vec<(usize, usize)> {
        let link = |index: usize| {
            let name = match values[index] {
                Value::Choice(name) if is_matte && Some(index) == layer.setting("matte") => {
                    Matte(name).layer()?.0
                }
                Value::Layer(name) if !is_matte => name,
                _ => return None,
            };
            Some((index, self.layer_named(name).ok()?))
        };
        layer.all().filter_map(link).collect()
    }

    /// Fails if these values make a layer depend on itself. With the error comes the position of a
    /// parameter that is part of the circle.
    pub fn check_links(&self, values: &[Value]) -> Result<(), (usize, Error)> {
        for is_matte in [true, false] {
            let links: Vec<_> =
                self.layers.iter().map(|layer| self.links(layer, values, is_matte)).collect();
            // Layers that lead only to sound ones are sound. Each of the rest leads into a circle.
            let mut is_sound = vec![false; links.len()];
            let unsound = |is_sound: &[bool], layer: usize| {
                links[layer].iter().copied().find(|link| !is_sound[link.1])
            };
            while let Some(next) =
                (0..links.len()).find(|&own| !is_sound[own] && unsound(&is_sound, own).is_none())
            {
                is_sound[next] = true;
            }
            let Some(start) = is_sound.iter().position(|sound| !sound) else { continue };
            let onward = |layer| unsound(&is_sound, layer).expect("it is not sound");
            let first = (0..links.len()).fold(start, |layer, _| onward(layer).1);
            let rest = |&layer: &usize| Some(onward(layer).1).filter(|&next| next != first);
            let circle = std::iter::successors(Some(first), rest).chain([first]);
            let names: Vec<_> = circle.map(|layer| self.layers[layer].name).collect();
            let (index, what) = (onward(first).0, if is_matte { "mattes" } else { "layers" });
            let problem = match names[..] {
                [own, _] => format!("{own} cannot use itself; name another layer"),
                _ => format!("the {what} make a circle, {}; take one away", names.join(" → ")),
            };
            return Err((index, Error::usage(problem).at(self.specs[index].name)));
        }
        Ok(())
    }
}
