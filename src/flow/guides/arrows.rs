//! A field at a few hundred places, for the window to show as arrows.

use std::sync::{Mutex, PoisonError};

use crate::flow::field::{Field, Flows};
use crate::math::Point;

/// How many arrows there are along the longer side of the canvas.
const ALONG: f32 = 36.0;
/// The number that stands for a speed of 1.
const UNIT: f32 = 50.0;

/// The vectors are bytes, since live code sends them with every picture.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Arrows {
    canvas: [f32; 2],
    vectors: Vec<[i8; 2]>,
}

impl Arrows {
    fn of(canvas: Point, field: &(impl Field + ?Sized)) -> Self {
        let (xs, ys): (Vec<_>, Vec<_>) = places(canvas).map(|place| (place.x, place.y)).unzip();
        let [mut dx, mut dy, mut value] = [(); 3].map(|()| vec![0.0; xs.len()]);
        field.fill(&xs, &ys, Flows::new(&mut dx, &mut dy, &mut value));
        let barriers = field.barriers();
        let vector = |(i, place): (usize, Point)| {
            let is_open = !barriers.iter().any(|barrier| barrier.contains(place));
            let vector = Point::new(dx[i], dy[i]).limit(2.5) * UNIT * f32::from(is_open);
            [vector.x, vector.y].map(|part| part.round() as i8)
        };
        Self { canvas: canvas.into(), vectors: places(canvas).enumerate().map(vector).collect() }
    }

    /// The canvas units from one to the next.
    #[cfg(any(feature = "window", feature = "light"))]
    pub fn spacing(&self) -> f32 {
        spacing(self.canvas.into())
    }

    /// Each place, with the vector there.
    #[cfg(any(feature = "window", feature = "light", test))]
    pub fn iter(&self) -> impl Iterator<Item = (Point, Point)> {
        let vectors = self.vectors.iter().map(|vector| Point::from(vector.map(f32::from)) / UNIT);
        places(self.canvas.into()).zip(vectors)
    }
}

fn spacing(canvas: Point) -> f32 {
    canvas.x.max(canvas.y) / ALONG
}

fn places(canvas: Point) -> impl Iterator<Item = Point> {
    let along = move |side: f32| {
        let count = (side / spacing(canvas)).round().max(1.0);
        (0..count as u32).map(move |i| (i as f32 + 0.5) / count * side)
    };
    along(canvas.y).flat_map(move |y| along(canvas.x).map(move |x| Point::new(x, y)))
}

/// Keeps the arrows of the last field that a sketch has used in a step.
#[derive(Debug, Default)]
pub(crate) struct Probe(Mutex<Option<Arrows>>);

impl Probe {
    pub fn sample(&self, canvas: Point, field: &(impl Field + ?Sized)) {
        let arrows = Arrows::of(canvas, field);
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(arrows);
    }

    pub fn take(&self) -> Option<Arrows> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
