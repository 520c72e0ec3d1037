//! The parameters that a layer has besides its sketch's, such as `flow.layer.opacity`. A piece file
//! leaves out those that have their defaults, so the defaults are part of the format.

use super::params::{Param, Params, Source};
use super::spec::Spec;
use super::times::Times;
use super::value::{Kind, Value};
use crate::canvas::Blend;
use crate::math::{Point, Transform};

crate::choice! {
    pub(crate) enum LayerBlend { Normal = "normal", Add = "add", Multiply = "multiply", Screen = "screen" }
}

crate::choice! {
    pub(crate) enum Fades { Both = "both", In = "in", Out = "out" }
}

crate::params! {
    #[derive(Clone, PartialEq)]
    pub(crate) struct LayerSettings {
        /// How it meets the layers under it. Add and screen lighten them, and multiply darkens them.
        blend: LayerBlend = LayerBlend::Normal;
        /// How strongly the whole layer shows.
        opacity: f32 = 1.0, 0.0..=1.0;
        /// Where the middle of its canvas lies.
        at: Point = "50%,50%";
        /// How large it is: at 1 it fills the canvas.
        size: f32 = 1.0, 0.01..=100.0, log;
        /// How far it is turned about its middle, in turns.
        turn: f32 = 0.0, -2.0..=2.0;
        /// The seconds at which it comes and goes, as in 2,6. With one number it stays, and with none it is always there.
        show: Times = ();
        /// The seconds that it takes to fade in, and to fade out.
        fade: f32 = 0.0, 0.0..=60.0, log, when("show");
        /// Whether it fades as it comes, as it goes, or both. The other end is a cut.
        fades: Fades = Fades::Both, when("show"), when("fade");
        /// Shows it only where another layer has ink. With ! it shows only where that layer has none.
        matte: Matte = ();
        /// Goes by how light the matte is, and not by where it has ink. That suits a photograph or clouds.
        luma: bool = false, when("matte");
        /// Paints its own background under its ink.
        opaque: bool = false;
        /// Off lays it, and all above it, over the finished picture, with no bloom, blur or grain.
        finish: bool = true;
        /// A seed of its own, which a new seed for the piece leaves alone.
        seed: OwnSeed = (), restart;
        /// Leaves it out of the picture. It can still be a matte or a mask.
        hidden: bool = false;
        /// Leaves every layer out of the picture but those that have this on.
        solo: bool = false;
    }
}

/// The name of a layer, with `!` before it for where that is not, or [`Self::NONE`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Matte(pub &'static str);

impl Matte {
    pub const NONE: &str = "none";

    /// The layer's name, and whether the matte is its inverse.
    pub fn layer(self) -> Option<(&'static str, bool)> {
        let name = self.0.trim_start_matches('!');
        (self.0 != Self::NONE).then_some((name, name != self.0))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct OwnSeed(pub Option<u32>);

impl Param for Matte {
    type Default = ();

    fn spec((): ()) -> Spec {
        Spec::choice(&[Self::NONE], Self::NONE)
    }

    fn read(source: &mut Source<'_>) -> Self {
        Self(source.choice())
    }
}

impl Param for Times {
    type Default = ();

    fn spec((): ()) -> Spec {
        Spec::new(Kind::Times, Value::Times(Self::default()))
    }

    fn read(source: &mut Source<'_>) -> Self {
        match source.0.next() {
            Some(Value::Times(times)) => times.clone(),
            other => unreachable!("{other:?} is not a list of times"),
        }
    }
}

impl Param for OwnSeed {
    type Default = ();

    fn spec((): ()) -> Spec {
        Spec::new(Kind::Seed, Value::Seed(None))
    }

    fn read(source: &mut Source<'_>) -> Self {
        Self(source.0.next().and_then(Value::seed))
    }
}

impl LayerSettings {
    /// Their declarations, under their own short names.
    pub fn declared() -> &'static [Spec] {
        static SPECS: std::sync::LazyLock<Vec<Spec>> = std::sync::LazyLock::new(|| {
            let checked = LayerSettings::specs().into_iter().map(Spec::checked);
            checked.collect::<Result<_, _>>().expect("the defaults are right")
        });
        &SPECS
    }

    /// From a layer's values for them. The only layer of a piece may have none, and gets the defaults.
    pub fn of(values: &[Value], canvas: [u32; 2]) -> Self {
        let value = |(place, spec): (usize, &Spec)| match values.get(place).unwrap_or(&spec.default)
        {
            Value::Point(position) => Value::Point(position.on(canvas).into()),
            other => other.clone(),
        };
        let all: Vec<_> = Self::declared().iter().enumerate().map(value).collect();
        Self::read(&mut Source(all.iter()))
    }

    /// How far the layer has faded in at a step of the piece's clock, or `None` outside its times.
    pub fn presence(&self, step: u32) -> Option<f32> {
        self.show.presence(step, self.fade_seconds())
    }

    /// How long it takes to fade in, and to fade out.
    pub fn fade_seconds(&self) -> [f32; 2] {
        [Fades::Out, Fades::In].map(|other| if self.fades == other { 0.0 } else { self.fade })
    }

    pub fn blend(&self) -> Blend {
        match self.blend {
            LayerBlend::Normal => Blend::Over,
            LayerBlend::Add => Blend::Add,
            LayerBlend::Multiply => Blend::Multiply,
            LayerBlend::Screen => Blend::Screen,
        }
    }

    /// From the layer's canvas to the piece's.
    pub fn placement(&self, canvas: [u32; 2]) -> Transform {
        let middle = Point::from(canvas.map(|side| side as f32)) / 2.0;
        if (self.at, self.size, self.turn) == (middle, 1.0, 0.0) {
            return Transform::IDENTITY;
        }
        let turned = Transform::scale(self.size).then(Transform::rotate(self.turn));
        Transform::translate(-middle).then(turned).then(Transform::translate(self.at))
    }
}
