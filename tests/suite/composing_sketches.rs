//! `text`, `picture` and `gather`, and a layer in the place of a file.

use crate::support::*;

/// Three colours, a gradient, and a hole.
const LOGO: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='10 10 80 40'>\
    <linearGradient id='a'><stop stop-color='#000'/><stop offset='1' stop-color='#0f0'/></linearGradient>\
    <path d='M10 10h40v20h-40z' fill='#e4002b'/><path d='M50 10h40v20h-40z' fill='#0033a0'/>\
    <path d='M10 30h40v20h-40z' fill='url(#a)'/><circle cx='70' cy='40' r='8' fill='#fff'/></svg>";

/// The left, top, right and bottom of the pixels that pass a test.
fn bounds(picture: &Picture, counts: impl Fn([u8; 4]) -> bool) -> [usize; 4] {
    let inked = picture.pixels().iter().enumerate().filter(|(_, pixel)| counts(**pixel));
    inked.fold([usize::MAX, usize::MAX, 0, 0], |[left, top, right, bottom], (index, _)| {
        let (x, y) = (index % picture.size[0], index / picture.size[0]);
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

fn inked(picture: &Picture) -> [usize; 4] {
    bounds(picture, |pixel| pixel[3] > 127)
}

#[test]
fn text_lies_about_its_point_and_follows_its_settings() {
    let desk = Desk::new();
    desk.write("font.ttf", epaint_default_fonts::UBUNTU_LIGHT);
    let set = |flags: &str| {
        inked(&desk.still(&format!("text --transparent --set at=300,200 --set text=HHH {flags}")))
    };
    let plain @ [left, top, right, bottom] = set("");
    assert!((left + right).abs_diff(600) <= 1 && (top + bottom).abs_diff(400) <= 1, "{plain:?}");
    let width = |[left, _, right, _]: [usize; 4]| right - left;
    assert!(width(set("--set tracking=0.5")).abs_diff(width(plain) + 96) <= 1);
    assert!(width(set("--set size=192")).abs_diff(2 * width(plain)) <= 2);
    assert!(width(set("--set font=font.ttf")).abs_diff(width(plain)) > 5);
    assert_eq!((set("--set anchor=left")[0], set("--set anchor=right")[2]), (300, 300));
    let [_, above, _, below] = set("--set 'text=H\\nH' --set leading=2");
    assert!(
        (below - above).abs_diff(bottom - top + 192) <= 1 && (above + below).abs_diff(400) <= 1
    );
    assert_eq!((width(set("--set fit=0.1")), set("--set fit=0.9")), (80, plain));
    assert!(width(set("--set turn=0.25")).abs_diff(bottom - top) <= 1);
}

#[test]
fn an_svg_keeps_its_colours_and_has_edges_of_one_pixel_at_any_size() {
    let desk = Desk::new();
    desk.write("logo.svg", LOGO);
    let logo = desk.still("picture --set image=logo.svg --set width=400 --transparent");
    assert_eq!(inked(&logo), [200, 200, 600, 400]);
    let colors = [(300, 250), (500, 250), (500, 350), (410, 390)].map(|(x, y)| logo.at(x, y));
    assert_eq!(colors[..3], [[0xe4, 0, 0x2b, 255], [0, 0x33, 0xa0, 255], [255; 4]]);
    assert_eq!(colors[3][3], 0);
    assert!(
        (200..400)
            .all(|x| (f64::from(logo.at(x, 350)[1]) - (x as f64 - 199.5) * 1.275).abs() < 2.0)
    );
    // The page is 100,000 pixels across.
    let close = desk.still("picture --set image=logo.svg --set width=10000 --set at=400.03,1000 --canvas 800x8 --size 8000");
    assert!((0..close.size[0]).filter(|&x| !colors[..2].contains(&close.at(x, 30))).count() <= 1);
    // A translucent part is mixed as a browser mixes it.
    desk.write(
        "veiled.svg",
        LOGO.replace("</svg>", "<path d='M10 10h40v20h-40z' fill='#fff' opacity='0.5'/></svg>"),
    );
    let veiled = desk.still("picture --set image=veiled.svg --set width=400").at(300, 250);
    assert!(largest_change(&veiled, &[242, 128, 149, 255]) <= 1, "{veiled:?}");
}

#[test]
fn a_photograph_fits_or_covers_the_canvas() {
    let desk = Desk::new();
    image::RgbImage::from_pixel(30, 60, [200, 90, 10].into()).save(desk.path("photo.png")).unwrap();
    let show =
        |flags: &str| desk.still(&format!("picture --set image=photo.png --transparent {flags}"));
    assert_eq!((inked(&show("")), show("").at(400, 9)), ([250, 0, 550, 600], [200, 90, 10, 255]));
    assert_eq!(inked(&show("--set cover=true")), [0, 0, 800, 600]);
}

/// Writes `veil.png`, whose alpha rises from left to right, and `photo.png`, of the same size.
fn veil_and_photo(desk: &Desk) -> [Picture; 2] {
    let mut random = flowfield::Random::new(3, 0);
    [("veil.png", true), ("photo.png", false)].map(|(name, is_veil)| {
        let pixel = |x: u32, y: u32| {
            // Greys, pure colours, and then any.
            let mut channel = |bit: u32| match y {
                ..8 => 255 * (y >> bit & 1) as u8,
                _ => random.index(256) as u8,
            };
            let rgb = if is_veil { [0, 1, 2] } else { [2, 2, 1] }.map(&mut channel);
            [rgb[0], rgb[1], rgb[2], if is_veil { x as u8 } else { 255 }].into()
        };
        image::RgbaImage::from_fn(256, 32, pixel).save(desk.path(name)).unwrap();
        desk.picture(name)
    })
}

/// One picture over an opaque one, by the plain formula on sRGB levels.
fn as_in_a_browser(top: &Picture, bottom: &[[u8; 4]]) -> Vec<u8> {
    let mixed = |(top, bottom): (&[u8; 4], &[u8; 4])| {
        let alpha = f64::from(top[3]) / 255.0;
        let mix = |i: usize| alpha * f64::from(top[i]) + (1.0 - alpha) * f64::from(bottom[i]);
        [mix(0), mix(1), mix(2), 255.0].map(|level| level.round() as u8)
    };
    top.pixels().iter().zip(bottom.iter().cycle()).flat_map(mixed).collect()
}

const VEIL: &str = "name = 'veil', sketch = 'picture', params = { image = 'veil.png' }";

#[test]
fn a_translucent_picture_mixes_with_the_layers_under_it_by_srgb_levels() {
    let desk = Desk::new();
    let [veil, photo] = veil_and_photo(&desk);
    let expected = as_in_a_browser(&veil, photo.pixels());
    let under = "{ name = 'photo', sketch = 'picture', params = { image = 'photo.png' } }";
    let gather = |target: &str| {
        format!("{{ sketch = 'gather', params = {{ target = '{target}', span = 1, land = 0 }} }}")
    };
    for layers in [
        format!("{{ {VEIL} }}"),
        format!("{{ {VEIL}, matte = 'photo' }}"),
        format!("{{ {VEIL}, finish = false }}"),
        format!("{{ {VEIL}, hidden = true }}, {}", gather("veil")),
        gather("veil.png"),
    ] {
        desk.write("a.toml", format!("canvas = [256, 32]\nlayers = [{under}, {layers}]"));
        // At 24 frames a second, the second frame lies between two steps.
        let frames = desk.run("render a.toml --fps 24 --frames 0..2 -o -");
        assert_eq!(frames.len(), 2 * expected.len());
        for frame in frames.chunks(expected.len()) {
            assert!(largest_change(frame, &expected) <= 1, "{layers}");
        }
    }
    let deep = |prefix: &str, flags: &str| {
        desk.sh(&format!("{prefix} flowfield render a.toml {flags} --depth 16 -o deep.png"));
        image::open(desk.path("deep.png")).unwrap()
    };
    let plain = deep("", "--threads 1");
    assert!(levels().iter().all(|level| deep(&format!("FLOWFIELD_SIMD={level}"), "") == plain));
}

#[test]
fn a_translucent_picture_mixes_with_its_background_by_srgb_levels_in_any_export() {
    let desk = Desk::new();
    let [veil, _] = veil_and_photo(&desk);
    for ground @ [red, green, blue, _] in [[255; 4], BACKGROUND, [200, 90, 10, 255]] {
        let show = |flags: &str| {
            desk.still(&format!(
                "picture --canvas 256x32 --set image=veil.png --set background={red:02x}{green:02x}{blue:02x} {flags}"
            ))
        };
        let expected = as_in_a_browser(&veil, &[ground]);
        assert!(largest_change(&show("").bytes, &expected) <= 1, "{ground:?}");
        assert!(
            largest_change(&as_in_a_browser(&show("--transparent"), &[ground]), &expected) <= 1
        );
        // A linear export has the file's own alpha and colour, and so is right on any ground.
        let own = show("--transparent=linear");
        assert!(own.pixels().iter().zip(veil.pixels()).all(|(own, file)| own[3] == file[3]));
        assert!(largest_change(&as_in_a_browser(&own, &[ground]), &expected) <= 1, "{ground:?}");
    }
}

#[test]
fn a_reveal_starts_empty_takes_the_logos_colours_and_ends_on_the_logo() {
    let desk = Desk::new();
    desk.write("logo.svg", LOGO);
    let logo = "{ name = 'logo', sketch = 'picture', hidden = true, params = { image = 'logo.svg', width = 200, at = [170, 120] } }";
    let gather =
        "{ sketch = 'gather', params = { target = 'logo', land = 2.5, particles = 4000 } }";
    desk.write("a.toml", format!("canvas = [320, 240]\nlayers = [{logo}, {gather}]"));
    let frame = |flags: &str| desk.still(&format!("a.toml --transparent {flags}"));
    let mark = frame("--set logo.layer.solo=true");
    assert!(frame("--frame 0").pixels().iter().all(|pixel| pixel[3] == 0));
    assert!(frame("--frame 150") == mark && frame("--frame 9000") == mark);
    let alphas =
        |picture: &Picture| picture.pixels().iter().map(|pixel| pixel[3]).collect::<Vec<_>>();
    let distances = [50, 100, 130, 149]
        .map(|step| mean_change(&alphas(&frame(&format!("--frame {step}"))), &alphas(&mark)));
    assert!(distances.is_sorted_by(|a, b| a > b) && distances[3] < 0.5, "{distances:?}");
    // The mark has yet to come through, so this is all strands.
    let strands = frame("--frame 100");
    let [_, _, right, _] = bounds(&strands, |pixel| {
        pixel[3] > 200 && largest_change(&pixel[..3], &[0xe4, 0, 0x2b]) < 4
    });
    assert!((120..200).contains(&right), "{right}");
}

#[test]
fn particles_are_born_in_a_layer_that_is_their_mask_and_follow_it_when_it_moves() {
    let desk = Desk::new();
    let title = "{ name = 'title', sketch = 'text', hidden = true, params = { text = 'OK', at = [200, 150], color = 'black' } }";
    let flow = "{ sketch = 'flowfield', params = { mask = 'title', speed = 0.3, lifetime = 5, fade = 1, opacity = 1 } }";
    let moved = "events = [{ step = 20, set = { title.at = [600, 400] } }]";
    desk.write("a.toml", format!("layers = [{title}, {flow}]\n{moved}"));
    for frame in [19, 40] {
        let shown =
            |flags: &str| desk.still(&format!("a.toml --transparent --frame {frame} {flags}"));
        let (trails, letters) = (
            bounds(&shown(""), |pixel| pixel[3] > 0),
            inked(&shown("--set title.layer.solo=true")),
        );
        assert!(
            trails.iter().zip(letters).all(|(own, edge)| own.abs_diff(edge) <= 4),
            "{trails:?} {letters:?}"
        );
    }
}

#[test]
fn a_photograph_that_is_a_mask_counts_by_its_light() {
    let desk = Desk::new();
    image::GrayImage::from_fn(80, 60, |x, _| [if x < 40 { 0 } else { 255 }].into())
        .save(desk.path("photo.png"))
        .unwrap();
    let photo = "{ name = 'photo', sketch = 'picture', hidden = true, params = { image = 'photo.png', width = 400 } }";
    desk.write("a.toml", format!("layers = [{photo}, {{ sketch = 'flowfield', params = {{ mask = 'photo', speed = 0.2, lifetime = 5 }} }}]"));
    let [left, _, right, _] = bounds(&desk.still("a.toml --transparent"), |pixel| pixel[3] > 0);
    assert!(left.abs_diff(400) <= 5 && right.abs_diff(600) <= 3, "{left} {right}");
}
