//! PDF, as qpdf, poppler and mupdf read it.

use flowfield::prelude::*;

use crate::support::*;

/// A page that is a whole number of pixels for every viewer.
const PAGE: &str = "--paper 4x4in --margin 0.1in --dpi 400";

/// What poppler and mupdf draw of a PDF's first page, once qpdf has passed it.
fn drawn(desk: &Desk, name: &str, dpi: u32) -> [Picture; 2] {
    let said = desk.sh(&format!(
        "qpdf --check {name} >/dev/null; pdftoppm -r {dpi} -png -singlefile {name} poppler; \
         mutool draw -q -r {dpi} -o mupdf.png {name} 1"
    ));
    assert_eq!(text(&said.stderr).replace("warning: ICC support is not available\n", ""), "");
    ["poppler.png", "mupdf.png"].map(|name| desk.picture(name))
}

/// The mean and the largest difference in levels, between blocks of a millimetre.
fn difference(one: &Picture, other: &Picture) -> [f64; 2] {
    assert_eq!(one.size, other.size);
    let gaps: Vec<_> = one
        .shrunk(16)
        .into_iter()
        .zip(other.shrunk(16))
        .map(|(a, b)| (level(a) - level(b)).abs())
        .collect();
    [mean(gaps.iter().copied()), gaps.into_iter().fold(0.0, f64::max)]
}

/// Checks that both viewers draw `a.pdf` as `a.png` looks. They blend edges by sRGB levels, so fine lines differ most.
fn assert_looks_the_same(desk: &Desk, what: &str, most: [f64; 2]) {
    for picture in drawn(desk, "a.pdf", 400) {
        let gap = difference(&picture, &desk.picture("a.png"));
        assert!(gap[0] < most[0] && gap[1] < most[1], "{what}: {gap:?}");
    }
}

/// Renders `a.pdf` and `a.png`, and returns what was said of the PDF.
fn render_both(desk: &Desk, source: &str) -> String {
    desk.run(&format!("render {source} {PAGE} -o a.png"));
    text(&desk.sh(&format!("flowfield render {source} {PAGE} -o a.pdf")).stderr)
}

fn count_images(desk: &Desk, name: &str) -> usize {
    let list = text(&desk.sh(&format!("pdfimages -list {name}")).stdout);
    list.lines().filter(|line| line.split_whitespace().nth(2) == Some("image")).count()
}

#[test]
fn every_preset_is_drawn_as_its_png_looks() {
    let desk = Desk::new();
    let presets = text(&desk.run("list --presets"));
    for name in sample(presets.lines().filter_map(|line| line.split(' ').next()), 4) {
        render_both(&desk, name);
        assert_looks_the_same(&desk, name, [7.0, 45.0]);
    }
}

const LAYERS: &str = r##"
seed = 2
canvas = [400, 400]
[[layers]]
name = "ground"
sketch = "shape"
params = { form = "ellipse", width = 300, height = 200, color = "#e8b84a", background = "#e9e4d6" }
[[layers]]
name = "wind"
sketch = "flowfield"
hidden = true
params = { particles = 80, width = 4, palette = "#204080, #802040" }
[[layers]]
name = "art"
sketch = "ribbons"
params = { palette = "#2f6f86, #d8432a", shadow = 3, barred = 0.3, width = 40 }
[[layers]]
name = "title"
sketch = "text"
params = { text = "INK", size = 190, bold = 0.08, color = "#12233b" }
"##;

#[test]
fn blends_opacity_and_mattes_stay_vector_and_look_the_same() {
    let desk = Desk::new();
    desk.write("p.toml", LAYERS);
    for (settings, images) in [
        ("art.layer.opacity=1", 0),
        ("art.layer.opacity=0.5 title.layer.opacity=0.8", 0),
        ("art.layer.blend=multiply title.layer.blend=multiply title.layer.opacity=0.6", 0),
        (
            "ground.background=#203040 ground.color=#402030 art.layer.blend=screen title.layer.blend=add title.color=#a08060",
            0,
        ),
        ("art.layer.matte=title title.layer.hidden=true art.layer.opaque=true", 0),
        ("art.layer.matte=!title title.layer.hidden=true art.layer.size=0.7 art.layer.turn=0.1", 0),
        ("finish.vignette=0.6 finish.bloom=0.3 title.layer.finish=false", 1),
        ("finish.blur=3 title.layer.finish=false", 1),
        ("wind.layer.hidden=false", 1),
        ("wind.layer.hidden=false wind.layer.blend=multiply finish.exposure=-0.5", 2),
        ("art.layer.matte=wind", 1),
    ] {
        let settings = settings.replace(' ', " --set ");
        let said = render_both(&desk, &format!("p.toml --frame 60 --set {settings}"));
        assert_eq!(count_images(&desk, "a.pdf"), images, "{settings}: {said}");
        assert!(said.contains("vector: "), "{settings}: {said}");
        assert_looks_the_same(&desk, &settings, [2.0, 30.0]);
    }
    // The measure can tell two pictures apart.
    let other = desk.still(&format!("p.toml --frame 60 {PAGE}"));
    assert!(difference(&other, &desk.picture("a.png"))[0] > 4.0);
}

struct Marks;

impl Sketch for Marks {
    const NAME: &str = "marks";
    type Params = ();

    fn new(_: &Context, (): &()) -> Self {
        Self
    }

    fn draw(&self, _: &Context, (): &(), canvas: &mut Canvas) {
        let (palette, blue): (Palette, _) = ("ember".parse().unwrap(), Color::hex(0x2255bb));
        canvas.background(Color::hex(0xf0ece0));
        let zigzag = |top: f32| {
            [[40.0, 0.0], [200.0, 70.0], [210.0, 0.0], [370.0, 40.0]]
                .map(|[x, y]| Point::new(x, top + y))
        };
        canvas.path(&zigzag(30.0), Stroke::new(24.0, blue).cap(Cap::Square));
        canvas.path(&zigzag(130.0), Stroke::new(40.0, blue).taper(0.3, 0.2));
        canvas.path(&zigzag(240.0), Stroke::new(30.0, &palette).widths([1.0, 0.3, 1.5]));
        canvas.path(&zigzag(350.0), Stroke::new(30.0, blue).widths([1.0, 0.5]).opacity(0.4));
        for slice in zigzag(470.0).windows(2).step_by(2) {
            canvas.path(slice, Stroke::new(30.0, BLACK).cap(Cap::Butt));
        }
        canvas.ring([520.0, 100.0], 60.0, Stroke::new(20.0, &palette));
        canvas.circle([690.0, 100.0], 80.0, Fill::radial([690.0, 80.0], 90.0, &palette));
        canvas.dots(
            [Point::new(460.0, 240.0), Point::new(500.0, 240.0)],
            30.0,
            Fill::from(blue).blend(Blend::Multiply),
        );
        canvas.with(Transform::rotate(0.05).about([600.0, 400.0]), |canvas| {
            canvas.clip(&Shape::circle([600.0, 420.0], 130.0), |canvas| {
                canvas.rect(
                    [480.0, 320.0],
                    [300.0, 200.0],
                    Fill::linear([500.0, 0.0], [700.0, 90.0], &palette).opacity(0.8),
                );
            });
        });
    }

    fn memory(_: &()) -> Memory {
        Memory::NONE
    }
}

#[test]
fn every_kind_of_line_and_fill_is_a_path() {
    let (desk, mut piece) = (Desk::new(), flowfield::Piece::new::<Marks>(0));
    piece.set_output("paper", "4x3in").unwrap();
    piece.set_output("dpi", "400").unwrap();
    ["a.pdf", "a.png"].into_iter().for_each(|name| _ = piece.save(desk.path(name)).unwrap());
    assert_eq!(count_images(&desk, "a.pdf"), 0);
    assert_looks_the_same(&desk, "marks", [0.6, 14.0]);
}

#[test]
fn a_sleeve_has_its_boxes_and_ink_to_the_edge_of_its_bleed() {
    let desk = Desk::new();
    let sleeve = "warp --seed 3 --aspect 1:1 --paper 12x12in --bleed 3mm --marks --dpi 50";
    desk.run(&format!("render {sleeve} -o a.pdf"));
    let poppler = text(&desk.sh("pdfinfo -box a.pdf").stdout);
    let mupdf = text(&desk.sh("mutool pages a.pdf").stdout);
    for (name, inset) in [("MediaBox", 0.0), ("BleedBox", 9.0), ("TrimBox", 12.0)] {
        for said in [&poppler, &mupdf] {
            let line = said.lines().find(|line| line.contains(name)).unwrap();
            let points: Vec<f64> = line.split([' ', '"']).flat_map(str::parse).collect();
            assert_eq!(points.len(), 4, "{line}");
            for (point, wanted) in
                points.into_iter().zip([inset, inset, 328.8 - inset, 328.8 - inset])
            {
                assert!((point * 25.4 / 72.0 - wanted).abs() < 0.01, "{line}");
            }
        }
    }
    // At ten pixels to a millimetre.
    for picture in drawn(&desk, "a.pdf", 254) {
        let is_bare = |x, y| picture.at(x, y)[..3].iter().all(|&level| level > 252);
        for along in (92..3196).step_by(50) {
            assert!(
                [(91, along), (along, 91), (3196, along), (along, 3196)]
                    .iter()
                    .all(|&(x, y)| !is_bare(x, y))
            );
            assert!(
                [(87, along), (along, 87), (3200, along), (along, 3200)]
                    .iter()
                    .all(|&(x, y)| is_bare(x, y))
            );
        }
        assert!(picture.at(120, 50)[0] < 80 && picture.at(3240, 3167)[0] < 80 && is_bare(124, 50));
    }
}

#[test]
fn it_reopens_with_its_layers_and_its_text_stays_text() {
    let desk = Desk::new();
    let nasty = r#"</flowfield:piece> ]]> (a) \\ &amp; endstream é"#;
    desk.write("p.toml", LAYERS.replace("\"INK\"", &format!("'{nasty}'")));
    desk.run("render p.toml --paper A6 -o a.pdf");
    desk.run("render a.pdf -o b.pdf");
    assert!(desk.read("a.pdf") == desk.read("b.pdf"));
    desk.sh("qpdf --check a.pdf; qpdf --linearize a.pdf c.pdf");
    assert_eq!(desk.piece("c.pdf")["layers"][3]["params"]["text"].as_str(), Some(nasty));
    let metadata = text(&desk.sh("pdfinfo -meta a.pdf").stdout);
    assert!(
        metadata.contains("&lt;/flowfield:piece&gt; ]]&gt;")
            && metadata.matches("</flowfield:piece>").count() == 1
    );
    let layers = text(&desk.sh("mutool show a.pdf 'Root/OCProperties/D/Order/*/Name'").stdout);
    assert_eq!(layers.split_whitespace().collect::<Vec<_>>(), ["(title)", "(art)", "(ground)"]);
    // Another program has been at these, so they are more than exports.
    desk.sh("cp a.pdf d.pdf; printf 'xref\\n0 0\\ntrailer\\n<</Root 1 0 R/Prev 9>>\\nstartxref\\n9\\n%%%%EOF\\n' >>d.pdf");
    for name in ["c.pdf", "d.pdf"] {
        desk.fails(&format!("render a.pdf -o {name}"), 1, &["is there already"]);
    }
}

#[test]
fn a_series_is_one_pdf_unless_its_name_has_the_seed() {
    let desk = Desk::new();
    let series = "render ribbons --seeds 7,3,9 --paper A6";
    desk.run(&format!("{series} --traits traits.csv -o book.pdf"));
    desk.run(&format!("{series} -o '{{seed}}.pdf'"));
    desk.sh("qpdf --check book.pdf; pdftoppm -r 40 -png book.pdf page");
    for (page, seed) in (1..).zip([7, 3, 9]) {
        desk.sh(&format!("pdftoppm -r 40 -png -singlefile {seed}.pdf alone"));
        assert!(desk.picture(&format!("page-{page}.png")) == desk.picture("alone.png"));
    }
    assert!(
        desk.picture("page-1.png") != desk.picture("page-2.png")
            && !desk.path("page-4.png").exists()
    );
    assert_eq!(desk.piece("book.pdf")["seed"].as_integer(), Some(7));
    assert_eq!(text(&desk.read("traits.csv")).lines().count(), 4);
}

#[test]
fn plates_and_cmyk_have_no_rgb_in_them() {
    let desk = Desk::new();
    desk.write("p.toml", LAYERS);
    let page = "p.toml --frame 60 --set wind.layer.hidden=false --set art.shadow=0 --paper A6 --marks --dpi 100";
    desk.run(&format!("render {page} --profile {CMYK_PROFILE} -o cmyk.pdf"));
    desk.run(&format!("render {page} --inks 'navy=#12233b, red=#d8432a' -o '{{ink}}.pdf'"));
    for (name, space) in [("cmyk.pdf", " cmyk "), ("navy.pdf", " gray ")] {
        let objects = text(&desk.sh(&format!("qpdf --qdf {name} -")).stdout);
        assert!(
            !["DeviceRGB", "ICCBased", " rg\n"].iter().any(|word| objects.contains(word)),
            "{name}"
        );
        assert!(text(&desk.sh(&format!("pdfimages -list {name}")).stdout).contains(space));
        assert_eq!(objects.contains("/All"), name == "cmyk.pdf");
    }
    let carried =
        desk.sh("mutool show -b cmyk.pdf 'Root/OutputIntents/1/DestOutputProfile'").stdout;
    assert!(carried == std::fs::read(CMYK_PROFILE).unwrap());
    desk.run(&format!("render navy.pdf {PAGE} --marks=false -o 'a{{ink}}.png'"));
    desk.sh(&format!("flowfield render navy.pdf {PAGE} --marks=false -o 'a{{ink}}.pdf'; mv anavy.pdf a.pdf; mv anavy.png a.png"));
    assert_looks_the_same(&desk, "a plate", [2.0, 30.0]);
}

struct Scribble;

impl Sketch for Scribble {
    const NAME: &str = "scribble";
    type Params = ();

    fn new(_: &Context, (): &()) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, (): &(), canvas: &mut Canvas) {
        let mut random = cx.random(0);
        for _ in 0..3000 {
            let [from, to] =
                [(); 2].map(|()| Point::new(800.0 * random.unit(), 600.0 * random.unit()));
            canvas.line(from, to, Stroke::new(1.5, WHITE).opacity(0.05));
        }
    }

    fn memory(_: &()) -> Memory {
        Memory::NONE
    }
}

#[test]
fn faint_lines_that_pile_up_do_not_burn_out() {
    let (desk, mut piece) = (Desk::new(), flowfield::Piece::new::<Scribble>(0));
    piece.set_output("paper", "4x3in").unwrap();
    piece.set_output("dpi", "400").unwrap();
    piece.save(desk.path("a.png")).unwrap();
    assert!(piece.save(desk.path("a.pdf")).unwrap().concat().contains("pile up"));
    assert_looks_the_same(&desk, "scribble", [1.5, 14.0]);
}
