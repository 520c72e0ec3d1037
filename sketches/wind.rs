//! Strands that slide along the streamline through a home of their own. So they arrive exactly, with
//! nothing to steer them, and any step can be drawn by itself.

use flowfield::{Flows, prelude::*};

/// Strands shorter than this, in canvas units, are nearly straight.
const SHORT: f32 = 20.0;

pub struct Strand {
    pub home: Point,
    /// How far downwind of home its tail is.
    pub tail: f32,
    pub length: f32,
    pub width: f32,
    pub color: Color,
    pub opacity: f32,
}

/// A wind with swirls in it, which guides steer and the pointer stirs.
pub struct Wind {
    field: Box<dyn Field>,
}

/// A field with its vectors turned.
struct Turned(AngleField, Transform);

impl Field for Turned {
    fn at(&self, point: Point) -> Flow {
        let flow = self.0.at(point);
        Flow::new(self.1.apply(flow.vector), flow.value)
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        self.0.fill(xs, ys, Flows::new(out.dx, out.dy, out.value));
        for (dx, dy) in out.dx.iter_mut().zip(out.dy) {
            [*dx, *dy] = self.1.apply([*dx, *dy]).into();
        }
    }
}

impl Wind {
    /// It blows toward `heading`, and the noise turns it by up to `turns`.
    pub fn new(cx: &Context, noise: &NoiseParams, heading: f32, turns: f32) -> Self {
        let field = AngleField::new(noise.drifting(cx)).scale(noise.scale).turns(turns);
        Self { field: cx.guided(Turned(field, Transform::rotate(heading - turns / 2.0))) }
    }

    /// Draws strands, each strongest in its middle.
    pub fn draw(&self, strands: impl Iterator<Item = Strand>, blend: Blend, canvas: &mut Canvas) {
        let barriers = self.field.barriers();
        let is_free = |strand: &Strand| !barriers.iter().any(|own| own.contains(strand.home));
        let strands = strands.filter(is_free);
        let (short, long): (Vec<_>, Vec<_>) = strands.partition(|strand| strand.length < SHORT);
        for (strands, parts) in [(long, 24), (short, 3)] {
            let homes = strands.iter().map(|strand| strand.home).collect();
            let tails = self.follow(homes, parts, |i| strands[i].tail).swap_remove(parts);
            let points = self.follow(tails, parts, |i| strands[i].length);
            let swell = |part| Point::from_turns((part as f32 + 0.5) / (2 * parts) as f32).y;
            let swells: Vec<_> = (0..parts).map(swell).collect();
            canvas.segments((0..strands.len() * parts).map(|count| {
                let (i, part) = (count / parts, count % parts);
                let color = strands[i].color.with_alpha(strands[i].opacity * swells[part]);
                let (from, to) = (points[part][i], points[part + 1][i]);
                Segment::new(from, to, strands[i].width, color).blend(blend)
            }));
        }
    }

    /// Where the points are at first, and after each part of their distances along the wind.
    fn follow(
        &self,
        starts: Vec<Point>,
        parts: usize,
        distance: impl Fn(usize) -> f32,
    ) -> Vec<Vec<Point>> {
        let strides: Vec<_> = (0..starts.len()).map(|i| distance(i) / parts as f32).collect();
        let [mut dx, mut dy, mut value] = [(); 3].map(|()| vec![0.0; starts.len()]);
        let (mut xs, mut ys): (Vec<_>, Vec<_>) = starts.iter().map(|at| (at.x, at.y)).unzip();
        let mut stages = vec![starts];
        for _ in 0..parts {
            self.field.fill(&xs, &ys, Flows::new(&mut dx, &mut dy, &mut value));
            let moves = dx.iter().zip(&dy).zip(&strides);
            for ((x, y), ((&dx, &dy), &stride)) in xs.iter_mut().zip(&mut ys).zip(moves) {
                [*x, *y] = (Point::new(*x, *y) + Point::new(dx, dy) * stride).into();
            }
            stages.push(xs.iter().zip(&ys).map(|(&x, &y)| Point::new(x, y)).collect());
        }
        stages
    }
}
