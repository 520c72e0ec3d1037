//! Files as phones, drawing programs, sites and shells save them.

use base64::Engine;
use flowfield::prelude::*;
use image::ImageEncoder;

use crate::support::*;

fn band(desk: &Desk, file: &str, name: &str) -> Vec<u8> {
    let said =
        desk.sh(&format!("flowfield render --sound {file} --drive width=1+bass -o a.toml")).stderr;
    assert!(!text(&said).contains("warning"), "{}", text(&said));
    let piece = desk.piece("a.toml");
    base64::engine::general_purpose::STANDARD
        .decode(piece["sound"][name].as_str().unwrap())
        .unwrap()
}

#[test]
fn a_sound_is_heard_whole() {
    let desk = Desk::new();
    let noise =
        "ffmpeg -v error -f lavfi -i \"aevalsrc='if(lt(t,0.5),random(0)-0.5,0.3*sin(500*t))':d=2\"";
    for output in [
        "-q:a 2 -write_xing 0 vbr.mp3",
        "part.mp3",
        "-ac 6 surround.m4a",
        "-rf64 always long.wav",
        "voice.opus",
    ] {
        desk.sh(&format!("{noise} {output}"));
    }
    desk.sh("cat part.mp3 part.mp3 > joined.mp3");
    for (file, steps) in [
        ("vbr.mp3", 120),
        ("joined.mp3", 240),
        ("surround.m4a", 120),
        ("long.wav", 120),
        ("voice.opus", 120),
    ] {
        let level = band(&desk, file, "level");
        assert!(
            level.len().abs_diff(steps + 3) <= 5 && level[steps - 10] > 100,
            "{file}: {}",
            level.len()
        );
    }
    let line = format!("PATH= '{PROGRAM}' render --sound voice.opus -o a.toml");
    desk.sh_fails(&line, 1, &["voice.opus", "need ffmpeg"]);
}

#[test]
fn a_quiet_passage_has_its_beats() {
    let desk = Desk::new();
    let kicks = "if(between(t,2,4),0.8,0.06)*exp(-18*mod(t+0.25,0.5))*gte(t,0.25)*sin(2*PI*60*t)";
    desk.sh(&format!("ffmpeg -v error -f lavfi -i \"aevalsrc='{kicks}':d=6\" a.wav"));
    let beats = band(&desk, "a.wav", "beat");
    let found = |kick: &usize| beats[15 + 30 * kick..][..3].contains(&255);
    assert_eq!((0..12).filter(found).count(), 12);
}

fn color_at(desk: &Desk, file: &str, [x, y]: [f32; 2]) -> [u8; 3] {
    let image = Image::open(desk.path(file)).unwrap();
    image.fit(&Context::new(0, [100, 100], 0)).over(WHITE).color(Point::new(x, y)).to_rgb8()
}

fn assert_near(found: [u8; 3], expected: [u8; 3], what: &str) {
    assert!(largest_change(&found, &expected) <= 5, "{what}: {found:?}");
}

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>"#)
}

#[test]
fn an_svg_has_the_colours_that_a_browser_gives_it() {
    let desk = Desk::new();
    let line =
        |attributes: &str| format!(r#"<path d="M10 50H90" stroke-width="30" {attributes}/>"#);
    let themed = "<style>:root{--ink:#080} @media (prefers-color-scheme:dark){:root{--ink:#fff}} .a{--w:1;stroke:var(--ink)}</style>";
    for (body, expected) in [
        (line(r#"style="stroke:#f00;stroke:color(display-p3 0.2 0.4 0.8)""#), [27, 104, 211]),
        (line(r#"stroke="oklch(62.8% 0.2577 29.23)""#), [255, 0, 0]),
        (line(r##"stroke="var(--ink, #00f)""##), [0, 0, 255]),
        (
            format!(
                r#"<g style="--ink: rgb(255 128 0 / 100%)">{}</g>"#,
                line(r#"stroke="var(--ink, red)""#)
            ),
            [255, 128, 0],
        ),
        (format!("{themed}{}", line(r#"class="a""#)), [0, 136, 0]),
    ] {
        desk.write("a.svg", svg(&body));
        assert_near(color_at(&desk, "a.svg", [50.0; 2]), expected, &body);
    }
    desk.write("a.svg", svg(&line(r#"style="--a: var(--a) var(--a); stroke: var(--a)""#)));
    assert!(Shape::open(desk.path("a.svg")).unwrap_err().to_string().contains("CSS variables"));
}

#[test]
fn a_group_and_a_soft_mask_have_their_opacity_as_a_whole() {
    let (desk, cx) = (Desk::new(), Context::new(0, [100, 100], 0));
    let square = r#"<rect x="20" y="20" width="60" height="60" fill="red"/>"#;
    let mask = r##"<mask id="m"><rect width="100" height="100" fill="#444"/></mask>"##;
    for (body, alpha) in [
        (format!(r#"<g opacity=".4">{square}{square}</g>"#), 0.4),
        (format!(r#"{mask}<g mask="url(#m)">{square}</g>"#), 0.267),
    ] {
        desk.write("a.svg", svg(&body));
        let found =
            <[f32; 4]>::from(Image::open(desk.path("a.svg")).unwrap().fit(&cx).color(cx.center()))
                [3];
        assert!((found - alpha).abs() < 0.01, "{body}: {found}");
    }
}

#[test]
fn an_svg_has_its_shadows_patterns_arrowheads_and_photographs() {
    let desk = Desk::new();
    image::RgbImage::from_pixel(2, 2, image::Rgb([0, 0, 255])).save(desk.path("a.png")).unwrap();
    let photo = base64::engine::general_purpose::STANDARD.encode(desk.read("a.png"));
    let blue = r#"<rect width="30" height="30" fill="blue"/>"#;
    let arrow = format!(
        r##"<marker id="m" overflow="visible">{blue}</marker><path d="M0 35H35" stroke="red" marker-end="url(#m)"/>"##
    );
    for body in [
        r##"<filter id="f" width="4" height="4"><feDropShadow dx="35" dy="35" stdDeviation="1" flood-color="blue"/></filter><rect width="30" height="30" filter="url(#f)"/>"##.into(),
        format!(r##"<pattern id="p" width=".4" height=".4">{blue}</pattern><rect width="100" height="100" fill="url(#p)"/>"##),
        format!(r#"<image width="100" height="100" href="data:image/png;base64,{photo}"/>"#),
        arrow.clone(),
    ] {
        desk.write("a.svg", svg(&body));
        assert_near(color_at(&desk, "a.svg", [50.0; 2]), [0, 0, 255], &body);
    }
    assert!(Shape::open(desk.path("a.svg")).unwrap().contains(Point::new(50.0, 50.0)));

    // Each arrowhead would have a hundred of its own.
    let zigzag =
        format!(r##"<path d="M0 0{}" stroke="red" marker-mid="url(#n)"/>"##, "l1 1".repeat(100));
    desk.write(
        "a.svg",
        svg(&format!(r#"<marker id="n">{blue}</marker>{}"#, arrow.replace(blue, &zigzag))),
    );
    let said =
        text(&desk.sh("flowfield render --size 16 --frame 0 --set mask=a.svg -o b.png").stderr);
    assert!(said.contains("markers, which are not read"), "{said}");
}

#[test]
fn a_logo_is_the_mark_that_a_person_sees() {
    let desk = Desk::new();
    for (body, area) in [
        (
            r##"<rect x="10" y="10" width="80" height="80" fill="#fd0"/><rect x="40" y="40" width="20" height="20"/>"##,
            6000.0,
        ),
        (
            r##"<path d="M10 10H90V90H60V40H40V90H10Z" fill="#c03"/><path d="M40 40H60V95H40Z" fill="#fff"/>"##,
            5400.0,
        ),
    ] {
        desk.write("a.svg", svg(body));
        assert!((Shape::open(desk.path("a.svg")).unwrap().area() - area).abs() < 1.0, "{body}");
    }
}

#[test]
fn a_photograph_is_read_whatever_it_was_saved_as() {
    let desk = Desk::new();
    let (red, blue) = ([200, 40, 40], [40, 80, 200]);
    image::RgbImage::from_fn(64, 64, |x, _| image::Rgb(if x < 32 { red } else { blue }))
        .save(desk.path("a.png"))
        .unwrap();
    desk.write("a.heic", std::fs::read(project("tests/data/halves.heic")).unwrap());
    desk.sh("ffmpeg -v error -i a.png -crf 5 a.avif a.bmp -pix_fmt ya8 grey.tif");
    desk.sh(
        "ffmpeg -v error -i a.png -vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse' indexed.tif",
    );
    for file in ["a.heic", "a.avif", "a.bmp", "indexed.tif"] {
        assert_near(color_at(&desk, file, [25.0, 50.0]), red, file);
        assert_near(color_at(&desk, file, [75.0, 50.0]), blue, file);
    }
    assert_near(color_at(&desk, "grey.tif", [25.0, 50.0]), [88; 3], "grey");
    desk.sh_fails(
        &format!("PATH= '{PROGRAM}' render portrait --set image=a.avif -o b.png"),
        1,
        &["needs ffmpeg"],
    );
}

#[test]
fn a_small_tiff_has_its_profiles_colours() {
    let (desk, profile) =
        (Desk::new(), moxcms::ColorProfile::new_pro_photo_rgb().encode().unwrap());
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut encoder = image::codecs::tiff::TiffEncoder::new(&mut bytes);
    encoder.set_icc_profile(profile).unwrap();
    encoder.write_image(&[100; 3 * 16], 4, 4, image::ExtendedColorType::Rgb8).unwrap();
    desk.write("a.tif", bytes.into_inner());
    // Its gamma is 1.8.
    assert_near(color_at(&desk, "a.tif", [50.0; 2]), [119; 3], "ProPhoto");
}

#[test]
fn a_picture_for_print_has_its_profiles_colours() {
    use moxcms::{DataColorSpace, LutDataType, LutStore, LutType, LutWarehouse};

    // A press whose cyan is sRGB's #0080c0, and whose other inks are all black.
    let corner = |inks: u16| match inks {
        0 => [255, 128, 128],
        8 => [129, 115, 86],
        _ => [0, 128, 128],
    };
    let straight = |channels: usize| LutStore::Store16([0, u16::MAX].repeat(channels));
    let mut press = moxcms::ColorProfile::default();
    (press.color_space, press.pcs) = (DataColorSpace::Cmyk, DataColorSpace::Lab);
    press.lut_a_to_b_perceptual = Some(LutWarehouse::Lut(LutDataType {
        num_input_channels: 4,
        num_output_channels: 3,
        num_clut_grid_points: 2,
        matrix: moxcms::Matrix3d::IDENTITY,
        num_input_table_entries: 2,
        num_output_table_entries: 2,
        input_table: straight(4),
        clut_table: LutStore::Store16((0..16).flat_map(corner).map(|n: u16| n << 8).collect()),
        output_table: straight(3),
        lut_type: LutType::Lut16,
    }));
    let (desk, mut bytes) = (Desk::new(), std::io::Cursor::new(Vec::new()));
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
    let mut page = encoder.new_image::<tiff::encoder::colortype::CMYK8>(4, 4).unwrap();
    page.encoder().write_tag(tiff::tags::Tag::IccProfile, &press.encode().unwrap()[..]).unwrap();
    page.write_data(&[255, 0, 0, 0].repeat(16)).unwrap();
    desk.write("a.tif", bytes.into_inner());
    assert_near(color_at(&desk, "a.tif", [50.0; 2]), [0, 128, 192], "cyan");
}

#[test]
fn a_picture_of_swatches_is_a_palette() {
    let desk = Desk::new();
    let colors = [[0xe9, 0xc4, 0x6a], [0x26, 0x46, 0x53], [0xf4, 0xf4, 0xe0], [0xe7, 0x6f, 0x51]];
    // With a white page round them, and a label on each in the colour of the last.
    let pixel = |x: u32, y: u32| match (x, y) {
        (..20 | 420.., _) | (_, ..20 | 180..) => [255; 3],
        _ if (x % 100 == 60) && (20..30).contains(&y) => colors[3],
        _ => colors[(x as usize - 20) / 100],
    };
    image::RgbImage::from_fn(440, 200, |x, y| image::Rgb(pixel(x, y)))
        .save(desk.path("a.png"))
        .unwrap();
    image::RgbImage::from_fn(4, 1, |x, _| image::Rgb(colors[x as usize]))
        .save(desk.path("b.png"))
        .unwrap();
    for file in ["a.png", "b.png"] {
        desk.run(&format!("render --set palette={file} -o a.toml"));
        let palette = desk.piece("a.toml")["params"]["palette"].as_str().unwrap().replace(' ', "");
        assert_eq!(palette, "#e9c46a,#264653,#f4f4e0,#e76f51", "{file}");
    }
    desk.run("render warp --size 100 -o c.png");
    desk.fails("render --set palette=c.png -o d.png", 1, &["flat swatches"]);
}

#[test]
fn a_web_font_a_face_and_a_weight_can_be_chosen() {
    let open = |name: &str| Font::open(project(&format!("tests/data/{name}"))).unwrap();
    let width = |font: &Font, weight: f32| {
        Text::new("I").font(font).size(100.0).weight(weight).bounds().size.x.round()
    };
    for name in ["bar.woff", "bar.woff2"] {
        assert_eq!([400.0, 900.0].map(|weight| width(&open(name), weight)), [10.0, 30.0], "{name}");
    }
    assert_eq!(
        ["", "bold", "Bar Bold", "2"].map(|face| width(&open("bar.ttc").select(face), 400.0)),
        [10.0, 30.0, 30.0, 30.0]
    );
    let desk = Desk::new();
    let drawn = |font: &str, flags: &str| {
        let font = project(&format!("tests/data/{font}"));
        desk.still(&format!(
            "lettering --seed 1 --size 60 --set particles=300 --set text=I --set 'font={}' {flags}",
            font.display()
        ))
    };
    let bold = drawn("bar.ttc", "--set face=Bold");
    assert!(bold == drawn("bar.woff2", "--set weight=900") && bold != drawn("bar.ttc", ""));
}

#[test]
fn text_files_are_read_in_utf16_and_an_svg_compressed() {
    let desk = Desk::new();
    desk.write("a.toml", "sketch = 'flowfield'\ncanvas = [30, 30]\nstep = 9\n[params]\npalette = 'a.hex'\nmask = 'a.svg'\n");
    desk.write("a.hex", "ff0000\n00ff00\n");
    desk.write("a.svg", svg(r#"<circle cx="50" cy="50" r="30"/>"#));
    let expected = desk.still("a.toml");
    desk.sh("gzip -c a.svg > a.svgz; flowfield render a.toml -o plot.svg");
    for file in ["a.toml", "a.hex", "a.svg", "plot.svg"] {
        let text = format!("\u{feff}{}", text(&desk.read(file)).replace('\n', "\r\n"));
        desk.write(file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
    for source in ["a.toml", "plot.svg", "a.toml --set mask=a.svgz"] {
        assert!(desk.still(source) == expected, "{source}");
    }
}

#[test]
fn a_field_from_a_shader_is_the_same_as_in_our_form() {
    let desk = Desk::new();
    let drawn = |formula: &str| {
        desk.still(&format!("--seed 1 --canvas 40x40 --frame 9 --set 'formula={formula}'"))
    };
    let expected = drawn("[-0.5*v, length(u, v)]");
    for glsl in [
        "vec2(-.5*p.y, length(p)) // a swirl",
        "v.x = -.5*p.y; /* and */ v.y = distance(p, vec2(0.));",
        "vec2 get_velocity(vec2 at) {\n  vec2 v = vec2(0., 1.);\n  const float k = .5;\n  v.x -= k*at.yx.x;\n  v.y *= length(at);\n  return v;\n}",
    ] {
        assert!(drawn(glsl) == expected, "{glsl}");
    }
    desk.fails("render --set 'formula=vec3(p, 1.)' -o a.png", 2, &["[-v, u]"]);
}
