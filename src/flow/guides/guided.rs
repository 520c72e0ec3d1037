//! A sketch's field with the guides and the pointer's stirring in it.

use std::sync::Arc;

use super::steering::Steering;
use crate::flow::{Barrier, Context, Field, Flow, Flows, Obstacle, Vortex};
use crate::math::Point;

impl Context {
    /// A field as the artist directs it: stirred by the pointer, and steered by the piece's guides. Particles
    /// and streamlines that follow it keep out of the obstacles. Call it at each step, since guides may move.
    ///
    /// ```
    /// use flowfield::prelude::*;
    ///
    /// fn update(particles: &mut Particles, cx: &Context) {
    ///     particles.advance(cx, &cx.guided(CurlField::new(cx.noise())));
    /// }
    /// ```
    pub fn guided<'a>(&self, field: impl Field + 'a) -> Box<dyn Field + 'a> {
        self.direct(Box::new(field))
    }

    fn direct<'a>(&self, mut field: Box<dyn Field + 'a>) -> Box<dyn Field + 'a> {
        let stir = Vortex::stirring(self);
        if let Some(steering) = self.guides().map(|guides| guides.steering()) {
            steering.prefetch();
            field = Box::new(Guided { is_two_way: field.is_two_way(), field, steering });
        }
        if let Some(stir) = stir {
            field = Box::new(field.plus(stir));
        }
        self.probe().inspect(|probe| probe.sample(self.size(), &field));
        field
    }
}

struct Guided<'a> {
    field: Box<dyn Field + 'a>,
    is_two_way: bool,
    steering: Arc<Steering>,
}

impl Field for Guided<'_> {
    fn at(&self, point: Point) -> Flow {
        let own = self.field.at(point);
        Flow::new(self.steering.steer(point, own.vector, self.is_two_way), own.value)
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        self.field.fill(xs, ys, Flows::new(out.dx, out.dy, out.value));
        if !self.is_two_way {
            return out
                .in_batches(xs, ys, |xs, ys, out| self.steering.steer_all(xs, ys, out.dx, out.dy));
        }
        for (i, (dx, dy)) in out.dx.iter_mut().zip(out.dy).enumerate() {
            [*dx, *dy] =
                self.steering.steer(Point::new(xs[i], ys[i]), Point::new(*dx, *dy), true).into();
        }
    }

    fn obstacles(&self) -> Vec<Obstacle> {
        self.field.obstacles()
    }

    fn barriers(&self) -> Vec<Barrier> {
        self.field.barriers().into_iter().chain(self.steering.barrier()).collect()
    }

    fn is_two_way(&self) -> bool {
        self.is_two_way
    }
}
