//! Masks as artists have them.

use flowfield::prelude::*;
use image::{Rgba, RgbaImage};

use crate::support::*;

const BLACK: [u8; 4] = [0, 0, 0, 255];

/// The brightness of the ground, the middle of a square and a dot in its corner.
fn brightness(side: u32, [ground, square, dot]: [[u8; 4]; 3], margin: u32) -> [f32; 3] {
    let pixel = |x: u32, y: u32| match [x, y].map(|at| at * 100 / side) {
        [30..33, 30..33] => Rgba(dot),
        place if place.iter().all(|at| (margin..100 - margin).contains(at)) => Rgba(square),
        _ => Rgba(ground),
    };
    let desk = Desk::new();
    RgbaImage::from_fn(side, side, pixel).save(desk.path("m.png")).unwrap();
    let (mask, cx) = (Mask::open(desk.path("m.png")).unwrap(), Context::new(0, [100, 100], 0));
    [0.5, 50.0, 31.5].map(|at| (mask.brightness(&cx, Point::new(at, at)) * 100.0).round())
}

#[test]
fn a_black_logo_on_a_clear_ground_counts_whole() {
    for (side, colors) in [
        (2100, [[255, 255, 255, 0], BLACK, BLACK]),
        (200, [[0; 4], BLACK, [220, 30, 30, 255]]),
        (200, [[0; 4], BLACK, [1, 1, 1, 255]]),
        (200, [[0; 4], [1, 1, 1, 255], [255; 4]]),
    ] {
        assert_eq!(brightness(side, colors, 20), [0.0, 100.0, 100.0], "{colors:?}");
    }
    // A white dot on a black card is still a white dot, and a grey shape is still grey.
    assert_eq!(brightness(200, [[0; 4], BLACK, [255; 4]], 1), [0.0, 0.0, 100.0]);
    assert_eq!(brightness(200, [[0; 4], [51, 51, 51, 255], [255; 4]], 20), [0.0, 20.0, 100.0]);
}

#[test]
fn every_format_gives_the_same_mask_and_none_may_be_cut_short() {
    let desk = Desk::new();
    let blocks =
        |x: u32, y: u32| Rgba([if (x / 8 * 7 + y / 8).is_multiple_of(3) { 255 } else { 0 }; 4]);
    let image = image::DynamicImage::from(RgbaImage::from_fn(160, 120, blocks)).into_rgb8();
    let render = |name: &str| format!("--seed 1 --size 80 --frame 9 --set mask={name}");
    image.save(desk.path("m.png")).unwrap();
    let clean = desk.still(&render("m.png"));
    for name in ["m.png", "m.webp", "m.gif", "m.tiff", "m.jpg"] {
        image.save(desk.path(name)).unwrap();
        assert!(desk.still(&render(name)) == clean, "{name}");
        let bytes = desk.read(name);
        desk.write(name, &bytes[..bytes.len() * 3 / 4]);
        desk.fails(&format!("render {} -o a.png", render(name)), 1, &[name, "cut short"]);
    }
    // A thumbnail's end is not the picture's, and a phone puts a clip after the picture's.
    let jpeg = std::fs::read(project("tests/masks/progressive.jpg")).unwrap();
    let with_thumbnail = [&jpeg[..2], b"\xff\xe5\0\x04\xff\xd9", &jpeg[2..]].concat();
    desk.write("m.jpg", [&with_thumbnail[..], b"ftypmp42"].concat());
    desk.still(&render("m.jpg"));
    desk.write("m.jpg", &with_thumbnail[..jpeg.len() - 20]);
    desk.fails(&format!("render {} -o a.png", render("m.jpg")), 1, &["cut short"]);
}

#[test]
fn info_names_a_mask_from_the_file_that_it_is_sent_to() {
    let desk = Desk::new();
    desk.write("m.png", std::fs::read(project("tests/masks/gray.png")).unwrap());
    desk.sh(
        "mkdir -p out/deep; flowfield render --size 80 --frame 9 --set mask=m.png -o out/a.png",
    );
    for file in ["a.toml", "out/a.toml", "out/deep/a.toml"] {
        desk.run(&format!("info out/a.png > {file}"));
        assert!(desk.still(file) == desk.picture("out/a.png"), "{file}");
    }
}

#[test]
fn a_mask_from_a_shape_knows_its_inside_its_edge_and_its_outline() {
    let (cx, center) = (Context::new(0, [400, 300], 0), Point::new(170.0, 140.0));
    let ring = Shape::circle(center, 100.0).cut(&Shape::circle(center, 40.0));
    let exact = |point: Point| (point.distance(center) - 70.0).abs() - 30.0;
    let mut random = cx.random(0);
    let dim = Mask::from_fn(&cx, |point| 0.2 * (0.5 - exact(point)).clamp(0.0, 1.0));
    for mask in [Mask::from_shape(&cx, &ring), dim] {
        let distance = mask.distance(&cx);
        for point in (0..2000).map(|_| random.point(cx.size())) {
            assert!((distance(point) - exact(point)).abs() < 0.3, "{point:?}");
            assert!(exact(point).abs() < 0.1 || mask.contains(&cx, point) == (exact(point) < 0.0));
        }
        let picked: Vec<_> = (0..2000).map(|_| mask.random_point(&cx, &mut random)).collect();
        assert!(picked.iter().all(|&point| exact(point) < 1.0));
        let inner = picked.iter().filter(|point| point.distance(center) < 70.0).count();
        assert!(inner.abs_diff(2000 * (49 - 16) / (100 - 16)) < 70, "{inner}");
        let outline = mask.shape(&cx);
        assert!((outline.area() / ring.area() - 1.0).abs() < 0.002 && !outline.contains(center));
        assert!(outline.points_along(100).into_iter().all(|point| exact(point).abs() < 0.15));

        let twice = Context::new(0, [800, 600], 0);
        assert!((mask.distance(&twice)(center * 2.0) - 80.0).abs() < 0.6);
    }
}

#[test]
fn a_large_mask_is_as_bright_whatever_its_samples_are() {
    let (desk, cx) = (Desk::new(), Context::new(0, [100, 100], 0));
    let ramp = image::Rgb32FImage::from_fn(2100, 30, |x, _| [x as f32 / 2100.0; 3].into());
    let ramp = image::DynamicImage::from(ramp);
    for image in [ramp.to_luma8().into(), ramp.to_rgba16().into(), ramp] {
        image.save(desk.path("ramp.tif")).unwrap();
        let mask = Mask::open(desk.path("ramp.tif")).unwrap();
        for x in [10.0, 40.0, 80.0] {
            let seen = mask.brightness(&cx, Point::new(x, 50.0));
            assert!((seen - x / 100.0).abs() < 0.01, "{:?}: {seen} at {x}", image.color());
        }
    }
}

#[test]
fn an_empty_mask_starts_no_line_and_stops_no_particle() {
    let cx = Context::new(0, [80, 60], 0);
    let mask = Mask::from_shape(&cx, &Shape::new());
    let wind = |_: Point| Point::new(1.0, 0.0);
    assert!(Streamlines::new(&cx).mask(Some(&mask)).trace(&wind).is_empty());
    assert!(mask.shape(&cx).is_empty() && mask.distance(&cx)(cx.center()) > 100.0);
    let mut particles = Particles::scatter(&cx, 50);
    particles.set_mask(Some(&mask)).advance(&cx, &wind);
    assert!(particles.iter().any(|particle| particle.position.x > 60.0));
}

#[test]
fn an_svg_gives_its_logo_whatever_the_colours_of_it_and_its_page() {
    let (desk, cx) = (Desk::new(), Context::new(0, [100, 100], 0));
    let square = |from: u32, to: u32, fill: &str| {
        format!("<path d='M{from} {from}H{to}V{to}H{from}z' fill='{fill}'/>")
    };
    let save = |parts: &[String]| {
        let start = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>";
        desk.write("logo.svg", format!("{start}{}</svg>", parts.concat()));
        desk.path("logo.svg")
    };
    // A frame with a hole painted in it, and a dot that stands apart.
    for (page, frame, hole, dot) in [
        ("none", "black", "white", "black"),
        ("white", "#123", "white", "orange"),
        ("#f4efe2", "crimson", "#f4efe2", "navy"),
        ("black", "white", "black", "red"),
        ("none", "teal", "white", "white"),
    ] {
        let parts = [
            square(0, 100, page),
            square(10, 60, frame),
            square(25, 45, hole),
            square(70, 90, dot),
        ];
        let mask = Mask::open(save(&parts)).unwrap();
        let seen = [5.0, 15.0, 35.0, 65.0, 80.0].map(|at| mask.brightness(&cx, [at, at]));
        assert_eq!(seen, [0.0, 1.0, 0.0, 0.0, 1.0], "{frame} on {page}");
    }
    let white = Mask::open(save(&[square(10, 60, "white")])).unwrap();
    assert!((white.shape(&cx).area() - 2500.0).abs() < 5.0);

    let photo = Image::open(save(&[square(10, 60, "#c83")])).unwrap().fit(&cx).over(WHITE);
    assert_eq!(
        [photo.color(cx.center()), photo.color([80.0, 80.0])].map(Color::to_rgb8),
        [[0xcc, 0x88, 0x33], [255; 3]]
    );
}
