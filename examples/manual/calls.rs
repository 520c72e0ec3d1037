//! What draws the pictures in `docs/drawing.md`, whose blocks of code are parts of this file.

use std::sync::LazyLock;

use flowfield::prelude::*;

params! {
    pub struct Params {
        /// Which of the manual's pictures to draw.
        call: String = "layer";
        /// The font of the text.
        font: Font = None;
        /// An SVG file.
        logo: Option<Shape> = None;
    }
}

const LIFETIME: u32 = 30;
const SLOWEST_FADE: f32 = 0.08;

pub struct Manual {
    particles: Particles,
    photo: Image,
}

static SUNSET: LazyLock<Image> = LazyLock::new(sunset);

/// A sun over hills, in place of a photograph.
fn sunset() -> Image {
    let sky = Palette::new([0x1b1f4b, 0x8a3070, 0xf2683c, 0xffd27a].map(Color::hex));
    Image::drawn([640, 400], |c| {
        let horizon = Point::new(0.0, 300.0);
        c.rect(Point::ZERO, Point::new(640.0, 400.0), Fill::linear(Point::ZERO, horizon, &sky));
        c.circle(Point::new(400.0, 190.0), 85.0, Color::hex(0xfff3d0));
        c.fill(&Shape::ellipse([560.0, 420.0], [380.0, 170.0]), Color::hex(0x6b2a55));
        c.fill(&Shape::ellipse([100.0, 430.0], [330.0, 200.0]), Color::hex(0x1d1435));
    })
}

impl Sketch for Manual {
    const NAME: &str = "manual";
    const CANVAS: [u32; 2] = [320, 200];
    type Params = Params;

    fn new(cx: &Context, _: &Params) -> Self {
        Self { particles: Particles::scatter(cx, 700).lifetime(LIFETIME), photo: SUNSET.clone() }
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let (particles, field) = (&mut self.particles, field(cx));
        if p.call == "field" {
            let symmetry = Symmetry::mirrored(5);
            particles.set_count(100).advance(cx, &symmetry.field(cx, field));
            return;
        }
        if p.call == "targets" {
            let ring = Shape::circle(cx.center(), 70.0).points_along(700);
            particles.set_targets(ring.into_iter().map(|at| (at, at.x / 260.0)));
        }
        particles.advance(cx, &field);
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let (Self { particles, photo }, field, middle) = (self, field(cx), cx.center());
        let [red, gold, teal] = [0xf0533a, 0xffc24a, 0x35b8b0].map(Color::hex);
        let warm = Palette::new([teal, WHITE, gold, red]);
        canvas.background(Color::hex(0x12141c));
        if ["layer", "backdrop", "clip", "field", "targets"].contains(&&*p.call) {
            canvas.fade(SLOWEST_FADE);
        } else {
            canvas.clear();
        }
        match &*p.call {
            "layer" => {
                canvas.trails(particles, Stroke::new(0.8, teal));
                canvas.layer("sparks", |c| {
                    c.fade(0.6);
                    c.opacity(0.8);
                    c.trails(particles, Stroke::new(2.0, gold));
                });
            }
            "blend" => {
                use Blend::*;
                canvas.rect(Point::ZERO, Point::new(320.0, 100.0), teal);
                for (i, mode) in [Over, Add, Multiply, Screen].into_iter().enumerate() {
                    canvas.layer(&format!("disc {i}"), |c| {
                        c.blend(mode);
                        c.clear();
                        c.circle(Point::new(46.0 + 76.0 * i as f32, 100.0), 34.0, red);
                    });
                }
            }
            "backdrop" => {
                let sky = Palette::new([0x7a2a55, 0x12141c].map(Color::hex));
                canvas.backdrop(|c| c.circle(middle, 200.0, Fill::radial(middle, 200.0, &sky)));
                canvas.trails(particles, Stroke::new(0.8, gold));
                canvas.overlay(|c| c.ring(middle, 60.0, Stroke::new(12.0, WHITE.with_alpha(0.6))));
            }
            "with" => {
                for i in 0..14 {
                    let t = i as f32 / 14.0;
                    let turn = Transform::rotate(t / 4.0).then(Transform::scale(1.0 - t));
                    canvas.with(turn.then(Transform::translate(middle)), |c| {
                        c.rect(Point::new(-80.0, -80.0), Point::new(160.0, 160.0), warm.at(t));
                    });
                }
            }
            "clip" => {
                let ring = Shape::circle(middle, 90.0).cut(&Shape::circle(middle, 35.0));
                canvas.clip(&ring, |c| c.trails(particles, Stroke::new(3.0, &warm)));
            }
            "symmetry" => {
                canvas.symmetry(Symmetry::mirrored(5), |c| {
                    c.line(middle, middle + Point::new(25.0, -85.0), Stroke::new(7.0, teal));
                    c.circle(middle + Point::new(12.0, -50.0), 8.0, gold);
                });
            }
            "field" => {
                canvas.symmetry(Symmetry::mirrored(5), |c| {
                    c.trails(particles, Stroke::new(0.8, &warm))
                });
            }
            "wedges" => {
                let noise = cx.noise().octaves(2).equalized();
                canvas.symmetry(Symmetry::mirrored(6).wedges(), |c| {
                    c.shade(|patch| patch.paint(&warm, &patch.noise(&noise, 0.025)));
                });
            }
            "shape" => {
                let leaf = Shape::new()
                    .move_to([40.0, 160.0])
                    .quad_to([80.0, 10.0], [280.0, 40.0])
                    .curve_to([250.0, 170.0], [120.0, 190.0], [40.0, 160.0])
                    .close();
                canvas.fill(&leaf, teal);
                canvas.stroke(&leaf, Stroke::new(4.0, WHITE));
            }
            "combine" => {
                let a = Shape::circle([0.0, -15.0], 45.0);
                let b = Shape::rect([-20.0, -20.0], [40.0, 80.0]);
                for (i, shape) in [a.join(&b), a.cut(&b), a.intersect(&b)].iter().enumerate() {
                    let place = Point::new(55.0 + 105.0 * i as f32, 100.0);
                    canvas.fill(&shape.transform(Transform::translate(place)), gold);
                }
            }
            "hatch" => {
                let egg = Shape::ellipse(middle, [130.0, 75.0]);
                canvas.stroke(&egg.hatch(8.0, 0.125), Stroke::new(1.5, teal));
                canvas.stroke(&egg.dash(16.0, 10.0, 0.0), Stroke::new(4.0, gold));
            }
            "points" => {
                let (disc, mut random) = (Shape::circle(middle, 80.0), cx.random(0));
                canvas.dots(disc.points_along(40), 4.0, WHITE);
                let left = Shape::rect([0.0, 0.0], [150.0, 200.0]);
                for at in disc.points_inside(300, &mut random) {
                    canvas.circle(at, 2.0, if left.contains(at) { red } else { teal });
                }
            }
            "gradient" => {
                let (top, bottom) = (Point::new(0.0, 30.0), Point::new(0.0, 170.0));
                let card = Shape::rect([20.0, 30.0], [120.0, 140.0]);
                canvas.fill(&card, Fill::linear(top, bottom, &warm));
                let sun = Point::new(230.0, 100.0);
                canvas.fill(&Shape::circle(sun, 70.0), Fill::radial(sun, 70.0, &warm));
            }
            "logo" => {
                if let Some(logo) = &p.logo {
                    canvas.fill(&logo.fit([20.0, 20.0], [280.0, 160.0]), gold);
                }
            }
            "widths" => {
                let arm = |t: f32| Point::new(0.0, 55.0).rotate(t / 60.0);
                let coil = |t: f32| Point::new(65.0 + t, 100.0) + arm(t);
                let points: Vec<Point> = (0..200).map(|i| coil(i as f32)).collect();
                let stroke = Stroke::new(1.0, WHITE)
                    .widths(points.iter().map(|at| (at.y - 40.0) / 6.0))
                    .colors(points.iter().map(|at| warm.at(at.x / 320.0)));
                canvas.path(&points, stroke.opacity(0.6));
            }
            "segments" => {
                canvas.segments(particles.iter().map(|one| {
                    let at = one.position;
                    let moved = one.velocity * (at.x - 100.0).max(0.0) / 20.0;
                    Segment::new(at - moved, at, 3.0, warm.at(one.value)).cap(Cap::Round)
                }));
            }
            "write" => {
                let text = Text::new("Wave\noffice").font(&p.font).size(64.0).leading(1.0);
                let text = text.align(Align::Center).anchor(Anchor::Middle);
                canvas.with(Transform::rotate(-0.02).about(middle), |c| {
                    c.write(&text, middle, WHITE)
                });
            }
            "letters" => {
                let text = Text::new("AROUND AND AROUND").font(&p.font).size(30.0).tracking(0.1);
                for letter in text.letters() {
                    let up = Transform::translate(middle - Point::new(0.0, 62.0));
                    let turn = Transform::rotate(letter.place.x / 410.0).about(middle);
                    canvas.fill(&letter.shape.transform(up.then(turn)), gold);
                }
            }
            "along" => {
                let text = Text::new("slow water ".repeat(9)).font(&p.font).size(13.0);
                let text = text.anchor(Anchor::Middle);
                for line in Streamlines::new(cx).spacing(14.0).trace(&field) {
                    canvas.fill(&text.along(&line.points), warm.at(line.value));
                }
            }
            "image" => {
                canvas.image(photo, Point::new(15.0, 50.0), Point::new(160.0, 100.0));
                let fill = Fill::image(photo, Point::new(90.0, 20.0), Point::new(256.0, 160.0));
                canvas.circle(Point::new(248.0, 100.0), 60.0, fill.opacity(0.9));
            }
            "sample" => {
                let picture = photo.cover(cx).soften(2.0);
                for i in 0..1000 {
                    let at = Point::new((i % 40) as f32 + 0.5, (i / 40) as f32 + 0.5) * 8.0;
                    canvas.circle(at, 4.5 * picture.lightness(at), picture.color(at));
                }
            }
            "follow" => {
                let picture = photo.cover(cx).soften(2.0);
                let edges = ImageField::new(cx, 4.0, |at| picture.lightness(at)).or(&field, 0.3);
                let lines = Streamlines::new(cx).spacing(1.0);
                for line in lines.trace_shaded(&edges, |_| 4.0, |at| picture.lightness(at)) {
                    let colors = line.points.iter().map(|&at| picture.color(at));
                    let stroke = Stroke::new(1.0, WHITE).widths(line.widths).colors(colors);
                    canvas.path(&line.points, stroke);
                }
            }
            "confine" => {
                let mask = Mask::from_shape(cx, &Shape::circle(middle, 88.0));
                let lines = Streamlines::new(cx).spacing(4.0).mask(Some(&mask)).confine(true);
                for line in lines.trace(&field) {
                    canvas.path(&line.points, Stroke::new(2.0, teal));
                }
            }
            "targets" => canvas.dots(particles.iter().map(|one| one.position), 0.8, gold),
            "finish" => {
                canvas.image(photo, Point::ZERO, cx.size());
                canvas.ring(Point::new(90.0, 70.0), 40.0, Stroke::new(2.0, teal.mix(WHITE, 0.5)));
            }
            other => panic!("the manual has no picture named {other:?}"),
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::trails(LIFETIME, SLOWEST_FADE)
    }
}

fn field(cx: &Context) -> AngleField {
    AngleField::new(cx.noise().octaves(2)).scale(0.006).turns(1.0)
}
