//! Type that stays sharp and still: a title, a caption or a paragraph.

use flowfield::prelude::*;

choice! {
    pub enum Lines { Auto = "auto", Left = "left", Center = "center", Right = "right" }
}

choice! {
    pub enum Side { Center = "center", Left = "left", Right = "right" }
}

params! {
    pub struct Params {
        /// The words. \n starts another line.
        text: String = "Title";
        /// A TTF, OTF or WOFF file to set them in.
        font: Font = None;
        /// Which font of a .ttc collection: its name, such as Bold, or its number. Empty is the first.
        face: String = "", when("font");
        /// How heavy a variable font is: 400 is regular, and 700 is bold.
        weight: u32 = 400, 1..=1000, when("font");
        /// Thickens the letters by this share of their size, for a font that has only one weight.
        bold: f32 = 0.0, 0.0..=0.15;
        /// The size of the type, in canvas units. Capitals are about 0.7 of it.
        size: f32 = 96.0, 1.0..=5000.0, log;
        /// Shrinks a text that is wider than this share of the canvas. At 0 it may have any width.
        fit: f32 = 0.0, 0.0..=1.0;
        /// Where the middle of the text is.
        at: Point = "50%,50%";
        /// Puts the text's left or right edge at that point instead, to line it up with a margin.
        anchor: Side = Side::Center;
        /// How several lines line up with each other. With auto it is at the anchor's side.
        align: Lines = Lines::Auto;
        /// More room between the letters, as a share of the size.
        tracking: f32 = 0.0, -0.3..=2.0;
        /// The distance from one line to the next, as a share of the size.
        leading: f32 = 1.15, 0.3..=4.0;
        /// How far it is turned about its point, in turns.
        turn: f32 = 0.0, -2.0..=2.0;
        /// The colour of the letters.
        color: Color = "#ffffff";
        /// The colour behind them, when this is the lowest layer.
        background: Color = "#0c0e14";
    }
}

pub struct Type;

impl Sketch for Type {
    const NAME: &str = "text";
    const DESCRIPTION: &str = "Sharp type in your own font, on one line or several";
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let text = Text::new(p.text.replace("\\n", "\n")).font(&p.font.select(&p.face));
        let text =
            text.size(p.size).weight(p.weight as f32).tracking(p.tracking).leading(p.leading);
        let align = match (p.align, p.anchor) {
            (Lines::Left, _) | (Lines::Auto, Side::Left) => Align::Left,
            (Lines::Center, _) | (Lines::Auto, Side::Center) => Align::Center,
            (Lines::Right, _) | (Lines::Auto, Side::Right) => Align::Right,
        };
        let mut letters = text.align(align).anchor(Anchor::Middle).shape();
        if p.bold > 0.0 {
            letters = letters.join(&letters.widen(p.size * p.bold));
        }
        // Across, it goes by the ink, so that texts of any size share an edge. Down, it goes by the capitals.
        let Bounds { corner, size, .. } = letters.bounds();
        let left = match p.anchor {
            Side::Left => corner.x,
            Side::Center => corner.x + size.x / 2.0,
            Side::Right => corner.x + size.x,
        };
        let zoom = if p.fit > 0.0 { (p.fit * cx.size().x / size.x).min(1.0) } else { 1.0 };
        let turned = Transform::translate([-left, 0.0])
            .then(Transform::scale(zoom))
            .then(Transform::rotate(p.turn));
        canvas.background(p.background);
        canvas.fill(&letters.transform(turned.then(Transform::translate(p.at))), p.color);
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Motif
    }
}
