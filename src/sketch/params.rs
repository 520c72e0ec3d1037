//! The `params!` and `choice!` macros, and the hidden items that they expand to.

use std::convert::identity;
use std::ops::RangeInclusive;
use std::path::Path;

use super::files::{Contents, FileKind};
use super::spec::{Group, Spec};
use super::value::{Kind, Value};
use crate::canvas::{Blend, Color, Graphic, Image, Medium, Palette};
use crate::flow::{Edge, FieldData, Mask};
use crate::formula::Formula;
use crate::math::{Point, Shape};
use crate::noise::{Basis, Drift, Fractal};
use crate::text::Font;

/// Declares a sketch's parameters, once, for the panel, `--set`, piece files and `params`.
///
/// Each is `name: Type = default`, then for a number its range, then any of `log` (a logarithmic
/// slider) and `restart` (only [`Sketch::new`](crate::Sketch::new) reads it, so a change starts
/// the sketch again). The doc comment is its tooltip.
///
/// `when("…")` says when a parameter has an effect, and the panel dims it otherwise. `when("mask")` holds if `mask`
/// is on, is not 0 or is not empty, and `when("!mask")` if not. `when("weather=storm")` and `when("weather!=calm")`
/// compare with a value, and `|` is *or*. Of several `when`, all must hold.
///
/// A piece that lacks a parameter gets its default. So when you give one to a sketch that is already
/// in use, let its default draw what the sketch drew without it.
///
/// ```
/// use flowfield::prelude::*;
///
/// choice! {
///     pub enum Weather { Calm = "calm", Storm = "storm" }
/// }
///
/// params! {
///     pub struct Params {
///         /// Smaller values give wider swirls.
///         scale: f32 = 0.004, 0.0005..=0.05, log;
///         /// How quickly the field itself changes.
///         drift: Drift = 0.002, 0.0..=0.05;
///         stars: u32 = 200, 1..=10_000, restart;
///         sun: Point = "50%, 120"; // shares of the canvas, or canvas units
///         glow: bool = false;
///         halo: f32 = 8.0, 0.0..=50.0, when("glow");
///         weather: Weather = Weather::Calm;
///         basis: Basis = Basis::Perlin; // also Fractal, Edge, Blend and Medium
///         background: Color = "#0c0e14";
///         palette: Palette = "dusk";
///         title: String = "Wind";
///         wind: Formula = "[1, 0] + scale * [-v, u]";
///         mask: Option<Mask> = None;
///         photo: Option<Image> = None;
///         logo: Option<Shape> = None; // an SVG file
///         badge: Option<Graphic> = None; // an SVG in its own colours, or a photograph
///         font: Font = None; // the built-in one, until a file is named
///     }
/// }
/// ```
///
/// # Groups
///
/// A field with no default is a group: another struct that was declared here. Its parameters keep
/// their own names, in pieces and for `--set`, and the panel folds them under the field's name. Braces
/// give some of them another default, and with it another tooltip or range.
///
/// ```
/// use flowfield::prelude::*;
///
/// params! {
///     pub struct Pen {
///         width: f32 = 1.0, 0.1..=20.0, log;
///         color: Color = "white";
///     }
/// }
///
/// params! {
///     pub struct Params {
///         /// The shape of the hills.
///         noise: NoiseParams {
///             /// Smaller values give broader hills.
///             scale = 0.002;
///             octaves = 3, 1..=6;
///         };
///         pen: Pen;
///     }
/// }
///
/// fn stroke(p: &Params) -> Stroke {
///     Stroke::new(p.pen.width, p.pen.color)
/// }
/// ```
///
/// # Parameters that only draw
///
/// Those in a `draw` block after the struct are no fields of it, so `new` and `update` cannot read them, and
/// changing one replays no [simulation](crate::Memory::checkpoints). The sketch's other methods take
/// [`DrawParams`](crate::DrawParams), which has both kinds.
///
/// ```
/// use flowfield::prelude::*;
///
/// params! {
///     pub struct Params {
///         speed: f32 = 1.0, 0.0..=10.0;
///     }
///     draw {
///         width: f32 = 2.0, 0.1..=20.0;
///     }
/// }
///
/// fn stroke(p: &DrawParams<Params>) -> Stroke {
///     Stroke::new(p.width * p.speed, WHITE)
/// }
/// ```
///
/// ```compile_fail,E0609
/// # use flowfield::prelude::*;
/// # params! {
/// #     pub struct Params { speed: f32 = 1.0, 0.0..=10.0; }
/// #     draw { width: f32 = 2.0, 0.1..=20.0; }
/// # }
/// fn stride(p: &Params) -> f32 {
///     p.width * p.speed // no field `width`
/// }
/// ```
#[macro_export]
macro_rules! params {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[doc = $doc:literal])* $field:ident: $kind:ty
            $({ $($own:tt)* })? $(= $default:expr)? $(, $modifier:expr)*;)*
    } $(draw { $($draw:tt)* })?) => {
        $(#[$meta])*
        $vis struct $name {
            $($(#[doc = $doc])* pub $field: $kind,)*
        }

        const _: () = {
            $crate::params!(@draw $vis $name $({ $($draw)* })?);

            impl $crate::Params for $name {
                type Draw = $crate::params!(@draw_type $({ $($draw)* })?);
                const NAMES_FILES: bool = false $(|| $crate::params!(@files $kind $(= $default)?))*;

                fn specs() -> ::std::vec::Vec<$crate::__private::Spec> {
                    let mut _specs = ::std::vec::Vec::new();
                    $($crate::params!(@modify
                        $crate::params!(@declare _specs $field [$($doc),*] $kind $({ $($own)* })? $(= $default)?)
                        $(, $modifier)*
                    );)*
                    _specs
                }

                fn read(_source: &mut $crate::__private::Source<'_>) -> Self {
                    Self { $($field: $crate::params!(@read _source $kind $(= $default)?),)* }
                }
            }
        };
    };
    (@draw $vis:vis $name:ident) => {};
    (@draw $vis:vis $name:ident { $($draw:tt)* }) => {
        $crate::params! {
            #[allow(missing_docs, missing_debug_implementations)]
            $vis struct DrawParams { __update: $name; $($draw)* }
        }

        impl ::std::ops::Deref for DrawParams {
            type Target = $name;

            fn deref(&self) -> &$name {
                &self.__update
            }
        }
    };
    (@draw_type) => { Self };
    (@draw_type $draw:tt) => { DrawParams };
    (@declare $specs:ident $field:ident $doc:tt $kind:ty = $default:expr) => {
        $crate::__private::declare::<$kind>(&mut $specs, stringify!($field), &$doc, $default)
    };
    (@declare $specs:ident $field:ident $doc:tt $kind:ty $({
        $($(#[doc = $own:literal])* $($path:ident).+ = $default:expr $(, $modifier:expr)*;)*
    })?) => {{
        let members = <$kind as $crate::Params>::specs();
        let members = $crate::__private::declare_group(&mut $specs, stringify!($field), &$doc, members);
        $($($crate::params!(@modify
            $crate::__private::redeclare(
                members,
                |group: &$kind| &group$(.$path)+,
                &[$(stringify!($path)),+],
                &[$($own),*],
                $default,
            )
            $(, $modifier)*
        );)*)?
        members
    }};
    (@modify $specs:expr $(, $modifier:expr)*) => {{
        let _specs = $specs;
        $({
            #[allow(unused_imports)]
            use $crate::__private::{log, restart, when};
            $crate::__private::Modifier::apply($modifier, _specs);
        })*
    }};
    (@files $kind:ty = $default:expr) => {
        <$kind as $crate::__private::Param>::IS_FILE
    };
    (@files $kind:ty) => {
        <$kind as $crate::Params>::NAMES_FILES
    };
    (@read $source:ident $kind:ty = $default:expr) => {
        <$kind as $crate::__private::Param>::read($source)
    };
    (@read $source:ident $kind:ty) => {
        <$kind as $crate::Params>::read($source)
    };
}

/// Declares an enum that can be a parameter, with the name that users type for each variant.
/// See [`params!`] for an example.
#[macro_export]
macro_rules! choice {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        $vis enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        $crate::choice!(@names $name { $($variant = $text),+ });
    };
    (@names $name:ident { $($variant:ident = $text:literal),+ }) => {
        impl $crate::__private::Param for $name {
            type Default = Self;

            fn spec(default: Self) -> $crate::__private::Spec {
                $crate::__private::Spec::choice(&[$($text),+], match default { $(Self::$variant => $text,)+ })
            }

            fn read(source: &mut $crate::__private::Source<'_>) -> Self {
                match source.choice() {
                    $($text => Self::$variant,)+
                    other => ::std::unreachable!("{other} was checked against these choices"),
                }
            }
        }
    };
}

choice!(@names Basis { Perlin = "perlin", Simplex = "simplex", Classic = "classic", P5 = "p5" });
choice!(@names Fractal { Smooth = "smooth", Ridged = "ridged", Billow = "billow" });
choice!(@names Edge { Respawn = "respawn", Wrap = "wrap", Bounce = "bounce" });
choice!(@names Medium {
    Clean = "clean",
    Pencil = "pencil",
    Charcoal = "charcoal",
    Dry = "dry",
    Marker = "marker",
    Watercolor = "watercolor"
});
choice!(@names Blend { Over = "over", Add = "add", Multiply = "multiply", Screen = "screen" });

/// A sketch's parameters. Only [`params!`](crate::params) implements it; `()` is no parameters.
#[diagnostic::on_unimplemented(
    message = "`{Self}` was not declared with `params!`",
    note = "a parameter needs a default, as in `size: f32 = 1.0;`, and only a group has none"
)]
pub trait Params: Sized {
    /// These, and then those of the `draw` block.
    #[doc(hidden)]
    type Draw: Params;
    #[doc(hidden)]
    const NAMES_FILES: bool = true;
    #[doc(hidden)]
    fn specs() -> Vec<Spec>;
    #[doc(hidden)]
    fn read(source: &mut Source<'_>) -> Self;
}

/// All of a sketch's parameters: those of `P`, and those of its [`draw` block](crate::params#parameters-that-only-draw).
/// If it has no such block, this is `P` itself.
pub type DrawParams<P> = <P as Params>::Draw;

impl Params for () {
    type Draw = ();
    const NAMES_FILES: bool = false;

    fn specs() -> Vec<Spec> {
        Vec::new()
    }

    fn read(_: &mut Source<'_>) {}
}

/// The values of one step, in the order of their declarations.
#[doc(hidden)]
#[derive(Debug)]
pub struct Source<'a>(pub(crate) std::slice::Iter<'a, Value>);

impl Source<'_> {
    pub fn choice(&mut self) -> &'static str {
        match self.0.next() {
            Some(Value::Choice(name)) => name,
            other => unreachable!("{other:?} is not a choice"),
        }
    }
}

/// A type that a parameter can have.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "a parameter cannot be a `{Self}`",
    note = "an enum is declared with `choice!`, and a group takes no `=`, as in `noise: NoiseParams;`"
)]
pub trait Param {
    const IS_FILE: bool = false;
    type Default;
    fn spec(default: Self::Default) -> Spec;
    fn read(source: &mut Source<'_>) -> Self;
}

macro_rules! param {
    ($type:ty: $kind:ident, |$default:tt: $given:ty| $make:expr, $pattern:pat => $read:expr) => {
        impl Param for $type {
            type Default = $given;

            fn spec($default: $given) -> Spec {
                Spec::new(Kind::$kind, $make)
            }

            fn read(source: &mut Source<'_>) -> Self {
                match source.0.next() {
                    Some($pattern) => $read,
                    other => unreachable!("{other:?} is not a {}", stringify!($type)),
                }
            }
        }
    };
}

param!(f32: Number, |n: f32| Value::Number(n), Value::Number(n) => *n);
param!(Drift: Drift, |rate: f32| Value::Number(rate), Value::Drift(drift) => *drift);
param!(u32: Integer, |n: u32| Value::Integer(n), Value::Integer(n) => *n);
param!(bool: Switch, |on: bool| Value::Switch(on), Value::Switch(on) => *on);
// Defaults that are written as text stay text until `Spec::checked` reads them.
param!(Point: Point, |text: &'static str| Value::Text(text.into()), Value::Point(position) => position.units);
param!(Color: Color, |text: &'static str| Value::Text(text.into()), Value::Color(color) => *color);
param!(Palette: Palette, |text: &'static str| Value::Text(text.into()), Value::Palette(palette) => palette.clone());
param!(String: Text, |text: &'static str| Value::Text(text.into()), Value::Text(text) => text.to_string());
param!(Formula: Formula, |text: &'static str| Value::Text(text.into()), Value::Formula(formula) => formula.clone());

/// A file is never a default: it would be missing wherever else the sketch is run.
macro_rules! file_param {
    ($type:ty: $kind:ident, $finish:expr) => {
        impl Param for $type {
            const IS_FILE: bool = true;
            type Default = Option<std::convert::Infallible>;

            fn spec(_: Self::Default) -> Spec {
                Spec::new(Kind::File(FileKind::$kind), Value::File(None))
            }

            fn read(source: &mut Source<'_>) -> Self {
                $finish(match source.0.next().and_then(|value| value.file()?.for_sketch()) {
                    Some(Contents::$kind(contents)) => Some(contents.clone()),
                    _ => None,
                })
            }
        }
    };
}

file_param!(Option<Mask>: Mask, identity);
file_param!(Option<Image>: Image, identity);
file_param!(Option<Shape>: Shape, identity);
file_param!(Option<Graphic>: Graphic, identity);
file_param!(Option<FieldData>: Field, identity);
file_param!(Font: Font, Option::unwrap_or_default);

impl Spec {
    pub(super) fn new(kind: Kind, default: Value) -> Self {
        let range = [if kind == Kind::Integer { 0.0 } else { -1e6 }, 1e6];
        let (name, doc, log, restart, draw, conditions, groups, scope, layers) = Default::default();
        Self {
            name,
            doc,
            kind,
            default,
            range,
            log,
            restart,
            draw,
            conditions,
            groups,
            scope,
            layers,
        }
    }

    pub fn choice(names: &'static [&'static str], default: &'static str) -> Self {
        Self::new(Kind::Choice(names), Value::Choice(default))
    }

    #[must_use]
    pub(super) fn within(mut self, field: &'static str, doc: &[&str]) -> Self {
        self.groups.insert(0, Group { name: field.trim_start_matches("r#"), doc: tooltip(doc) });
        self
    }

    /// Holds the default to the same check as any other value.
    pub(crate) fn checked(mut self) -> crate::error::Result<Self> {
        self.default = self.parse(&self.default.to_string(), Path::new(""))?;
        Ok(self)
    }
}

/// The lines of a doc comment as one.
pub(super) fn tooltip(doc: &[&str]) -> String {
    doc.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ")
}

// These change a list in place and are never inlined. So a sketch's `specs` is a row of plain calls,
// with no `Spec` of its own to drop if one unwinds, and is quick to compile.

/// Adds a parameter to a list, and returns it.
#[doc(hidden)]
#[inline(never)]
pub fn declare<'a, P: Param>(
    specs: &'a mut Vec<Spec>,
    field: &'static str,
    doc: &[&str],
    default: P::Default,
) -> &'a mut [Spec] {
    push(specs, field, doc, P::spec(default))
}

#[inline(never)]
fn push<'a>(
    specs: &'a mut Vec<Spec>,
    field: &'static str,
    doc: &[&str],
    spec: Spec,
) -> &'a mut [Spec] {
    let spec = Spec { name: field.trim_start_matches("r#"), doc: tooltip(doc), ..spec };
    std::slice::from_mut(specs.push_mut(spec))
}

/// Adds a group's parameters to a list, and returns them.
#[doc(hidden)]
#[inline(never)]
pub fn declare_group<'a>(
    specs: &'a mut Vec<Spec>,
    field: &'static str,
    doc: &[&str],
    members: Vec<Spec>,
) -> &'a mut [Spec] {
    let first = specs.len();
    specs.extend(members.into_iter().map(|spec| spec.within(field, doc)));
    &mut specs[first..]
}

/// Gives one of a group's parameters another default, and another tooltip if there is one, and returns
/// it. `path` is the names of the fields that lead to it, and `_field` has the compiler check them.
#[doc(hidden)]
#[inline(never)]
pub fn redeclare<'a, G, P: Param>(
    members: &'a mut [Spec],
    _field: fn(&G) -> &P,
    path: &[&str],
    doc: &[&str],
    default: P::Default,
) -> &'a mut [Spec] {
    replace(members, path, doc, P::spec(default))
}

#[inline(never)]
fn replace<'a>(members: &'a mut [Spec], path: &[&str], doc: &[&str], new: Spec) -> &'a mut [Spec] {
    let name = path.last().map(|name| name.trim_start_matches("r#"));
    let Some(spec) = members.iter_mut().find(|spec| Some(spec.name) == name) else {
        return &mut [];
    };
    spec.default = new.default;
    if !doc.is_empty() {
        spec.doc = tooltip(doc);
    }
    std::slice::from_mut(spec)
}

/// What may follow a parameter's default, or a group.
#[doc(hidden)]
pub trait Modifier {
    fn apply(self, specs: &mut [Spec]);
}

impl Modifier for RangeInclusive<f64> {
    #[inline(never)]
    fn apply(self, specs: &mut [Spec]) {
        specs.iter_mut().for_each(|spec| spec.range = [*self.start(), *self.end()]);
    }
}

impl Modifier for RangeInclusive<u32> {
    fn apply(self, specs: &mut [Spec]) {
        (f64::from(*self.start())..=f64::from(*self.end())).apply(specs);
    }
}

impl<F: Fn(&mut Spec)> Modifier for F {
    #[inline(never)]
    fn apply(self, specs: &mut [Spec]) {
        specs.iter_mut().for_each(self);
    }
}

#[doc(hidden)]
pub fn log(spec: &mut Spec) {
    spec.log = true;
}

#[doc(hidden)]
pub fn restart(spec: &mut Spec) {
    spec.restart = true;
}

#[doc(hidden)]
pub fn when(condition: &str) -> impl Fn(&mut Spec) {
    move |spec| spec.conditions.push(condition.into())
}
