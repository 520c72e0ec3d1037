//! The parameters of a guide, such as `swirl.strength`. A piece file leaves out most of those that have their
//! defaults, so the defaults are part of the format.

use std::ops::Range;
use std::sync::LazyLock;

use super::params::{Param, Params, Source};
use super::points::Points;
use super::spec::Spec;
use super::value::{Kind, Value};
use crate::flow::guides::{Form, Guide, Solid};
use crate::math::{Point, Shape, Transform};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum GuideKind {
    Curve,
    Vortex,
    Attractor,
    Obstacle,
}

impl GuideKind {
    pub const ALL: [Self; 4] = [Self::Curve, Self::Vortex, Self::Attractor, Self::Obstacle];

    pub fn name(self) -> &'static str {
        ["curve", "vortex", "attractor", "obstacle"][self as usize]
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Curve => "The flow runs along it, from its first point.",
            Self::Vortex => "The flow turns round it, clockwise.",
            Self::Attractor => "The flow runs into it.",
            Self::Obstacle => "The flow bends round it, and nothing is born inside.",
        }
    }

    /// The declarations of its parameters, under their own short names.
    pub fn declared(self) -> &'static [Spec] {
        static SPECS: LazyLock<[Vec<Spec>; 4]> =
            LazyLock::new(|| GuideKind::ALL.map(GuideKind::declare));
        &SPECS[self as usize]
    }

    fn declare(self) -> Vec<Spec> {
        let (names, reach): (&[_], _) = match self {
            Self::Curve => (&["points", "reach", "strength", "on", "enabled"], 120.0),
            Self::Vortex | Self::Attractor => (&["at", "reach", "strength", "on", "enabled"], 90.0),
            Self::Obstacle => (
                &[
                    "points", "smooth", "file", "at", "width", "turn", "margin", "gap", "reach",
                    "on", "enabled",
                ],
                60.0,
            ),
        };
        let own = |spec: &Spec| match (spec.name, self) {
            ("reach", _) => Spec { default: Value::Number(reach), ..spec.clone() },
            ("points", Self::Curve) => {
                let default = Value::Points("10%,50%; 90%,50%".parse().expect("they are points"));
                Spec { default, range: [2.0, spec.range[1]], ..spec.clone() }
            }
            _ => spec.clone(),
        };
        GuideSettings::declared()
            .iter()
            .filter(|spec| names.contains(&spec.name))
            .map(own)
            .collect()
    }
}

/// One of a piece's guides, and the positions of its parameters among the piece's.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct GuideEntry {
    pub name: &'static str,
    pub kind: GuideKind,
    pub params: Range<usize>,
}

impl GuideEntry {
    /// The position of one of its parameters.
    pub fn setting(&self, name: &str) -> Option<usize> {
        Some(self.params.start + self.kind.declared().iter().position(|spec| spec.name == name)?)
    }
}

crate::params! {
    /// Each kind of guide has some of these.
    pub(crate) struct GuideSettings {
        /// The points that it passes through.
        points: Points = ();
        /// Rounds the corners of the outline.
        smooth: bool = false, when("points");
        /// An SVG, or a layer such as a title, whose ink the flow goes round. It takes the place of the points.
        file: Option<Shape> = None;
        /// Where its middle is.
        at: Point = "50%,50%";
        /// How wide the SVG is, in canvas units. At 0 it fits half of the canvas.
        width: f32 = 0.0, 0.0..=10_000.0, log;
        /// How far the SVG is turned about its middle, in turns.
        turn: f32 = 0.0, -2.0..=2.0;
        /// Canvas units kept clear round it.
        margin: f32 = 8.0, 0.0..=500.0, log;
        /// Gaps narrower than this are closed, so that the flow passes round a word and not between its letters.
        gap: f32 = 40.0, 0.0..=2000.0, log;
        /// The canvas units over which it gives way to the sketch's own field.
        reach: f32 = 120.0, 1.0..=10_000.0, log;
        /// Up to 1, how fully it takes over. More speeds the flow up, and a negative one reverses it.
        strength: f32 = 1.0, -4.0..=4.0;
        /// The layers that it acts on.
        on: LayerList = ();
        /// Off, it stays in the piece but does nothing.
        enabled: bool = true;
    }
}

/// The names of some layers, or `None` for all.
pub(crate) struct LayerList(pub Option<&'static [&'static str]>);

impl Param for LayerList {
    type Default = ();

    fn spec((): ()) -> Spec {
        Spec::new(Kind::Layers, Value::Layers(None))
    }

    fn read(source: &mut Source<'_>) -> Self {
        match source.0.next() {
            Some(Value::Layers(names)) => Self(*names),
            other => unreachable!("{other:?} is not a list of layers"),
        }
    }
}

impl Param for Points {
    type Default = ();

    fn spec((): ()) -> Spec {
        let spec = Spec::new(Kind::Points, Value::Points(Self::default()));
        Spec { range: [3.0, crate::limits::GUIDE_POINTS as f64], ..spec }
    }

    fn read(source: &mut Source<'_>) -> Self {
        match source.0.next() {
            Some(Value::Points(points)) => points.clone(),
            other => unreachable!("{other:?} is not a list of points"),
        }
    }
}

impl GuideSettings {
    fn declared() -> &'static [Spec] {
        static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
            let checked = GuideSettings::specs().into_iter().map(Spec::checked);
            checked.collect::<Result<_, _>>().expect("the defaults are right")
        });
        &SPECS
    }

    /// From a guide's values.
    pub fn of(kind: GuideKind, values: &[Value], canvas: [u32; 2]) -> Self {
        let value = |spec: &Spec| {
            let own = kind.declared().iter().position(|own| own.name == spec.name);
            match own.map_or(&spec.default, |place| &values[place]) {
                Value::Point(position) => Value::Point(position.on(canvas).into()),
                other => other.clone(),
            }
        };
        let all: Vec<_> = Self::declared().iter().map(value).collect();
        Self::read(&mut Source(all.iter()))
    }

    pub fn acts_on(&self, layer: &str) -> bool {
        self.enabled && self.on.0.is_none_or(|names| names.contains(&layer))
    }

    /// An obstacle's SVG, or else its drawn outline, on the piece's canvas.
    pub fn outline(&self, canvas: [u32; 2]) -> Shape {
        let Some(file) = &self.file else {
            let points = self.points.on(canvas);
            return match points.first() {
                Some(&first) if self.smooth => Shape::curve(&[&points[..], &[first]].concat()),
                _ => Shape::polygon(&points),
            };
        };
        let size = match self.width {
            0.0 => Point::from(canvas.map(|side| side as f32 / 2.0)),
            width => Point::new(width, 1e6),
        };
        let placing = Transform::rotate(self.turn).then(Transform::translate(self.at));
        file.fit(size * -0.5, size).transform(placing)
    }

    /// The guide as a layer has it. `to_layer` goes from the piece's canvas to the layer's, and `ink` is
    /// what an obstacle's layer has drawn there.
    pub fn guide(
        &self,
        kind: GuideKind,
        canvas: [u32; 2],
        to_layer: Transform,
        ink: Option<Shape>,
    ) -> Guide {
        let (at, zoom) = (to_layer.apply(self.at), to_layer.zoom());
        let form = match kind {
            GuideKind::Curve => Form::Curve(
                self.points.on(canvas).into_iter().map(|point| to_layer.apply(point)).collect(),
            ),
            GuideKind::Vortex => Form::Vortex(at),
            GuideKind::Attractor => Form::Attractor(at),
            GuideKind::Obstacle => {
                let shape = ink.unwrap_or_else(|| self.outline(canvas).transform(to_layer));
                Form::Obstacle(Solid { shape, margin: self.margin * zoom, gap: self.gap * zoom })
            }
        };
        Guide { form, reach: self.reach * zoom, strength: self.strength }
    }
}
