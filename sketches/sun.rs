//! A sun or a moon for the landscapes, which the seed places.

use std::ops::Range;

use flowfield::prelude::*;

params! {
    pub struct Sun {
        /// The radius of a disc in the sky, in canvas units. 0 is none.
        sun_size: f32 = 0.0, 0.0..=400.0, added;
        /// Its colour.
        sun_color: Color = "#e8402a", added;
    }
}

impl Sun {
    /// Draws it at one of these heights, and one of these shares of the width to either side of the middle.
    pub fn draw(&self, cx: &Context, canvas: &mut Canvas, aside: Range<f32>, heights: Range<f32>) {
        let mut random = cx.random(u64::MAX);
        let aside = random.range(aside) * random.pick(&[-1.0, 1.0]) * cx.size().x;
        let middle = Point::new(cx.center().x + aside, random.range(heights));
        canvas.circle(middle, self.sun_size, self.sun_color);
    }
}
