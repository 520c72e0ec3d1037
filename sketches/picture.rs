//! A photograph, or a logo in its own colours.

use flowfield::prelude::*;

use super::emblem::EMBLEM;

params! {
    pub struct Params {
        /// A photograph, or an SVG, which stays sharp at any size. Without one it shows a sample logo.
        image: Option<Graphic> = None;
        /// Where its middle is.
        at: Point = "50%,50%";
        /// How wide it is, in canvas units. At 0 it is as large as fits on the canvas.
        width: f32 = 0.0, 0.0..=10_000.0, log;
        /// With a width of 0, makes it large enough to cover the canvas instead.
        cover: bool = false, when("!width");
        /// How far it is turned about its middle, in turns.
        turn: f32 = 0.0, -2.0..=2.0;
        /// The colour behind it, when this is the lowest layer.
        background: Color = "#0c0e14";
    }
}

pub struct Picture;

impl Sketch for Picture {
    const NAME: &str = "picture";
    const DESCRIPTION: &str = "A photograph, or an SVG in its own colours";
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let graphic = p.image.as_ref().unwrap_or(&EMBLEM);
        let own = graphic.size();
        let size = match p.cover {
            _ if p.width > 0.0 => own * (p.width / own.x),
            true => own * (cx.size().x / own.x).max(cx.size().y / own.y),
            false => graphic.size_within(cx.size()),
        };
        canvas.background(p.background);
        if graphic.is_translucent() {
            canvas.mix_in_srgb();
        }
        canvas.with(Transform::rotate(p.turn).about(p.at), |canvas| {
            canvas.graphic(graphic, p.at - size / 2.0, size);
        });
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(p: &Params, _: Point) -> Tiling {
        if p.cover && p.width == 0.0 {
            Tiling::Never(
                "a picture that covers the canvas is cut off at its edges; turn cover off",
            )
        } else {
            Tiling::Motif
        }
    }
}
