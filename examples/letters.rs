//! Words drift down the streamlines of a field, and each letter turns with it.

use flowfield::prelude::*;

params! {
    pub struct Params {
        /// What is written, over and over.
        text: String = "the wind writes on the water and the water forgets ";
        /// A TTF or OTF file to set it in.
        font: Font = None;
        /// Smaller values give wider bends.
        scale: f32 = 0.0016, 0.0005..=0.01, log, restart;
        /// The colours, from the smallest words to the largest.
        palette: Palette = "#005f7a, #0a1430, #c8321e";
    }
}

/// Each line, and the size of its letters.
struct Letters(Vec<(Shape, f32)>);

impl Sketch for Letters {
    const NAME: &str = "letters";
    const CANVAS: [u32; 2] = [720, 900];
    type Params = Params;

    fn new(cx: &Context, p: &Params) -> Self {
        // With a wind to the right, so that the words are seldom upside down.
        let eddies = CurlField::new(cx.noise().octaves(1)).scale(p.scale);
        let field = eddies.plus(|_| Point::new(1.0, -0.3));
        let size = |line: usize, _: &mut Random| 7.0 + 44.0 / (1.0 + 0.35 * line as f32);
        let lines = Streamlines::new(cx).spacing(0.5).margin(45.0).length(70.0..=2000.0);
        let lines = lines.scatter(30).trace_wide(&field, size);
        Self(lines.iter().map(|line| (Shape::curve(&line.points), line.width)).collect())
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        canvas.background(Color::hex(0xf4eee2));
        let (phase, mut random) = (cx.phase().unwrap_or(cx.time() / 30.0), cx.random(0));
        for (line, size) in &self.0 {
            let text = Text::new(&p.text).font(&p.font).size(*size).anchor(Anchor::Middle);
            let (length, period) = (line.length(), text.width().max(*size));
            let (start, mut words) = ((phase + random.unit()) * period, Vec::new());
            for letter in text.letters() {
                let first = (start + letter.place.x).rem_euclid(period);
                for n in 0..((length - first) / period).ceil() as u32 {
                    let far = first + n as f32 * period;
                    // They grow out of one end of the line, and shrink into the other.
                    let grown = Transform::scale(smoothstep(far.min(length - far) / size));
                    let turn = Transform::rotate(line.heading_at(far / length));
                    let place = Transform::translate(line.point_at(far / length));
                    words.push(letter.shape.transform(grown.then(turn).then(place)));
                }
            }
            canvas.fill(&words.into_iter().collect(), p.palette.at(size / 36.0));
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}

fn main() -> ExitCode {
    App::new().sketch::<Letters>().run()
}
