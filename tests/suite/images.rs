//! Colour images as people save them, and the sketch that redraws one.

use flowfield::prelude::*;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageEncoder, Rgb, RgbImage, Rgba, RgbaImage};
use moxcms::ColorProfile;

use crate::support::*;

fn context() -> Context {
    Context::new(0, [100, 100], 0)
}

/// The sRGB levels at a place in the picture, which is from 0 to 1 each way.
fn levels(image: &Image, x: f32, y: f32) -> [u8; 3] {
    image.place(Point::ZERO, Point::new(1.0, 1.0)).color(Point::new(x, y)).to_rgb8()
}

/// Opens a PNG of one row, after `add` has given it its metadata.
fn tagged(
    row: &[u8],
    kind: ExtendedColorType,
    add: impl Fn(&mut PngEncoder<&mut Vec<u8>>),
) -> Image {
    let (desk, mut bytes) = (Desk::new(), Vec::new());
    let mut encoder = PngEncoder::new(&mut bytes);
    add(&mut encoder);
    encoder
        .write_image(row, 8 * row.len() as u32 / u32::from(kind.bits_per_pixel()), 1, kind)
        .unwrap();
    desk.write("a.png", bytes);
    Image::open(desk.path("a.png")).unwrap()
}

#[test]
fn every_format_and_depth_gives_the_same_colours() {
    let desk = Desk::new();
    let (left, right) = ([200, 90, 30], [12, 140, 250]);
    let halves = RgbImage::from_fn(64, 32, |x, _| Rgb(if x < 32 { left } else { right }));
    let halves = DynamicImage::from(halves);
    let (deep, float) = (halves.to_rgba16().into(), halves.to_rgb32f().into());
    let plain = ["a.png", "a.webp", "a.gif", "a.tiff", "a.jpg"].map(|name| (name, &halves));
    for (name, pixels) in plain.into_iter().chain([("b.png", &deep), ("b.tiff", &float)]) {
        pixels.save(desk.path(name)).unwrap();
        let image = Image::open(desk.path(name)).unwrap();
        let seen = [levels(&image, 0.2, 0.5), levels(&image, 0.8, 0.5)].concat();
        let allowed = if name == "a.jpg" { 3 } else { 0 };
        assert!(largest_change(&seen, &[left, right].concat()) <= allowed, "{name}: {seen:?}");
    }
    image::GrayImage::from_pixel(9, 9, [77].into()).save(desk.path("gray.jpg")).unwrap();
    assert_eq!(levels(&Image::open(desk.path("gray.jpg")).unwrap(), 0.5, 0.5), [77; 3]);
    // Cyan beside half black, with the inverted levels that Photoshop writes.
    let cmyk = Image::open(project("tests/images/cmyk.jpg")).unwrap();
    let seen = [levels(&cmyk, 0.2, 0.5), levels(&cmyk, 0.8, 0.5)].concat();
    assert!(largest_change(&seen, &[0, 255, 255, 127, 127, 127]) <= 2, "{seen:?}");

    let fine = tagged(
        [32_768u16, 32_800].map(u16::to_ne_bytes).as_flattened(),
        ExtendedColorType::L16,
        |_| {},
    );
    let [less, more] = [20.0, 80.0].map(|x| fine.fit(&context()).lightness(Point::new(x, 50.0)));
    assert!((3e-4..6e-4).contains(&(more - less)), "an eighth of an 8-bit level is kept");
}

#[test]
fn a_photograph_is_turned_upright() {
    for (turn, size, red) in [
        (1, [2, 1], [0.0, 0.5]),
        (3, [2, 1], [1.0, 0.5]),
        (6, [1, 2], [0.5, 0.0]),
        (8, [1, 2], [0.5, 1.0]),
    ] {
        let exif =
            [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[turn], &[0; 7]].concat();
        let image = tagged(&[255, 0, 0, 0, 0, 255], ExtendedColorType::Rgb8, |png| {
            png.set_exif_metadata(exif.clone()).unwrap();
        });
        assert_eq!((image.size(), levels(&image, red[0], red[1])), (size, [255, 0, 0]), "{turn}");
    }
}

#[test]
fn a_colour_profile_is_converted_to_srgb() {
    let read = |pixel: &[u8], icc: Vec<u8>| {
        let kind = if pixel.len() == 1 { ExtendedColorType::L8 } else { ExtendedColorType::Rgb8 };
        levels(&tagged(pixel, kind, |png| png.set_icc_profile(icc.clone()).unwrap()), 0.5, 0.5)
    };
    let pixel = [200, 110, 70];
    for profile in [ColorProfile::new_display_p3(), ColorProfile::new_adobe_rgb()] {
        let (rgb, mut expected) = (moxcms::Layout::Rgb, [0; 3]);
        let theirs =
            profile.create_transform_8bit(rgb, &ColorProfile::new_srgb(), rgb, <_>::default());
        theirs.unwrap().transform(&pixel, &mut expected).unwrap();
        let seen = read(&pixel, profile.encode().unwrap());
        assert!(
            largest_change(&seen, &expected) <= 1 && largest_change(&seen, &pixel) > 8,
            "{seen:?}"
        );
    }
    assert_eq!(read(&pixel, ColorProfile::new_srgb().encode().unwrap()), pixel);
    assert_eq!(read(&pixel, b"not a profile".to_vec()), pixel);
    assert_eq!(read(&[128], ColorProfile::new_gray_with_gamma(1.0).encode().unwrap()), [188; 3]);
}

#[test]
fn a_large_image_is_averaged_in_linear_light_and_clear_pixels_lend_no_colour() {
    let desk = Desk::new();
    let stripes = |x: u32, _| Rgba([[255, 0, 0, 255], [0, 255, 0, 0]][x as usize % 2]);
    RgbaImage::from_fn(12_288, 4, stripes).save(desk.path("a.png")).unwrap();
    let image = Image::open(desk.path("a.png")).unwrap();
    assert_eq!(image.size(), [6144, 2]);
    let (photo, middle) = (image.cover(&context()), context().center());
    let [red, green, _, alpha] = photo.color(middle).into();
    assert!(red == 1.0 && green == 0.0 && (alpha - 0.5).abs() < 1e-3);
    assert_eq!(photo.over(WHITE).color(middle).to_rgb8(), [255, 188, 188]);
}

#[test]
fn an_image_is_fitted_or_covers_and_softening_moves_nothing() {
    let ramp = |at: Point| Color::from([at.x / 301.0, at.y / 150.5, 0.0, 1.0]);
    let (image, cx) = (Image::from_fn([301, 151], ramp), Context::new(0, [602, 602], 0));
    let (fitted, covering) = (image.fit(&cx), image.cover(&cx));
    assert_eq!([fitted.corner(), fitted.size()], [[0.0, 150.0].into(), [602.0, 302.0].into()]);
    assert!(covering.corner().x < -298.0 && (covering.size().y - 602.0).abs() < 1e-3);
    assert_eq!(<[f32; 4]>::from(fitted.color(Point::new(300.0, 149.0)))[3], 0.0);
    let mut random = cx.random(0);
    for radius in [0.0, 1.0, 3.0, 7.0, 20.0, 45.0] {
        let soft = fitted.clone().soften(radius);
        for _ in 0..200 {
            let offset = Point::new(70.0, 70.0) + random.point(Point::new(460.0, 160.0));
            let [red, green, _, _] = soft.color(soft.corner() + offset).into();
            let miss = Point::new(red * 602.0, green * 301.0).distance(offset);
            assert!(miss < 0.05 + radius / 20.0, "{miss} at {radius}");
        }
    }
    for odd in [f32::NAN, f32::INFINITY, -1.0, 1e30] {
        let soft = fitted.clone().soften(odd);
        assert!([cx.center(), [odd, odd].into()].iter().all(|&at| soft.lightness(at).is_finite()));
    }
}

#[test]
fn softening_removes_grain_and_normalizing_restores_contrast() {
    let checks =
        |at: Point| if (at.x as u32 + at.y as u32).is_multiple_of(2) { WHITE } else { BLACK };
    let soft = Image::from_fn([400, 400], checks).fit(&context()).soften(2.0);
    assert!((10..90).all(|i| soft.color([i as f32 * 1.01, 50.0]).to_rgb8()[0].abs_diff(188) <= 1));

    let ramp = |from: f32, to| {
        Image::from_fn([100, 100], move |at| Color::oklch(lerp(from, to, at.x / 100.0), 0.0, 0.0))
    };
    let lightness = |image: Image| {
        let photo = image.fit(&context()).normalized(&context());
        [0.0, 50.0, 100.0].map(|x| photo.lightness(Point::new(x, 50.0)))
    };
    let [dark, middle, light] = lightness(ramp(0.5, 0.6));
    assert!(dark < 0.01 && (0.5..0.7).contains(&middle) && light > 0.99, "{dark} {middle} {light}");
    assert!(lightness(ramp(0.4, 0.4)).iter().all(|level| (level - 0.4).abs() < 1e-3));
}

#[test]
fn a_drawn_image_gives_masks_of_its_light_and_dark_parts() {
    let image = Image::drawn([300, 100], |canvas| {
        canvas.rect(Point::ZERO, Point::new(100.0, 100.0), WHITE);
        canvas.rect(
            Point::new(100.0, 0.0),
            Point::new(100.0, 100.0),
            Color::oklch(0.25, 0.03, 0.1),
        );
    });
    let (cx, photo) = (context(), image.fit(&context()));
    let thirds =
        |mask: Mask| [15.0, 50.0, 85.0].map(|x| (100.0 * mask.brightness(&cx, [x, 50.0])).round());
    assert_eq!(thirds(photo.light_parts(&cx)), [100.0, 25.0, 0.0]);
    assert_eq!(thirds(photo.dark_parts(&cx)), [0.0, 75.0, 0.0]);
}

#[test]
fn a_bad_image_gets_one_message_that_names_it() {
    let desk = Desk::new();
    let grain = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y * 37) as u8; 3]));
    for name in ["cut.png", "cut.jpg"] {
        grain.save(desk.path(name)).unwrap();
        desk.write(name, &desk.read(name)[..900]);
    }
    desk.write("empty.png", "");
    desk.write("words.jpg", "a photograph");
    desk.write("cut.svg", "<svg xmlns='http://www.w3.org/2000/svg'><rect");
    desk.write(
        "vast.gif",
        b"GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;",
    );
    std::fs::File::create(desk.path("film.png")).unwrap().set_len(3 << 30).unwrap();
    for (name, cause) in [
        ("missing.png", "No such file"),
        ("empty.png", "it is empty"),
        ("words.jpg", "not a PNG"),
        ("cut.png", "cut short"),
        ("cut.jpg", "cut short"),
        ("cut.svg", "cut short"),
        ("vast.gif", "200 megapixels"),
        ("film.png", "2048 MiB"),
    ] {
        desk.fails(&format!("render portrait --set image={name} -o a.png"), 1, &[name, cause]);
    }
}

/// How alike two lists are, from -1 to 1, whatever their mean and their scale.
fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let centered = |all: &[f64]| {
        let middle = mean(all.iter().copied());
        all.iter().map(|one| one - middle).collect::<Vec<_>>()
    };
    let dot = |a: &[f64], b: &[f64]| mean(a.iter().zip(b).map(|(a, b)| a * b));
    let (a, b) = (centered(a), centered(b));
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

#[test]
fn a_portrait_has_the_tones_and_hues_of_its_photograph() {
    let (desk, noise) = (Desk::new(), Noise::new(3).octaves(2).equalized());
    for (name, darkest, range) in [("bold.png", 10.0, 240.0), ("faint.png", 110.0, 40.0)] {
        let pixel = |x: u32, y: u32| {
            let level = darkest + range * noise.get([x as f32 / 90.0, y as f32 / 90.0]);
            let [more, less] = [level as u8, (level - 0.2 * range).max(0.0) as u8];
            Rgb(if x < 160 { [more, less, less] } else { [less, less, more] })
        };
        RgbImage::from_fn(320, 320, pixel).save(desk.path(name)).unwrap();
    }
    let tones = |picture: &Picture| picture.shrunk(16).into_iter().map(level).collect::<Vec<_>>();
    let photograph = tones(&desk.picture("bold.png"));
    for flags in [
        "--seed 1 --set image=bold.png",
        "--seed 2 --set image=faint.png",
        "--seed 3 --set image=bold.png --set background=#101018",
        "--seed 4 --set image=bold.png --set swell=0 --set spread=8 --set spacing=1.5",
    ] {
        let drawn =
            tones(&desk.still(&format!("portrait --canvas 320x320 --set margin=0 {flags}")));
        let likeness = correlation(&drawn, &photograph);
        let warmth = |left: bool| {
            let half = drawn.chunks(3).enumerate().filter(|(i, _)| (i % 20 < 10) == left);
            mean(half.map(|(_, rgb)| rgb[0] - rgb[2]))
        };
        println!("{flags}: {likeness:.3}, {:.1} and {:.1}", warmth(true), warmth(false));
        assert!(likeness > 0.85 && warmth(true) > warmth(false) + 10.0, "{flags}");
    }
}
