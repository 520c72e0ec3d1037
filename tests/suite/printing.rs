//! TIFF, JPEG, bleed, marks, spot inks and CMYK.

use crate::support::*;

const INKS: &str = "--inks 'blue=#0078bf, pink=#ff48b0'";

fn tags(desk: &Desk, name: &str) -> String {
    let output = desk.sh(&format!("tiffinfo -D {name}"));
    assert_eq!(text(&output.stderr), "");
    text(&output.stdout)
}

#[test]
fn a_tiff_has_the_pixels_of_the_png_and_a_jpeg_nearly() {
    let desk = Desk::new();
    for flags in ["--depth 16 --transparent", "--transparent", "--depth 16 --marks", "--marks"] {
        for name in ["a.png", "a.tif"] {
            desk.run(&format!("render --seed 4 --frame 40 --paper A6 --dpi 73 {flags} -o {name}"));
        }
        let [png, tiff] = ["a.png", "a.tif"].map(|name| image::open(desk.path(name)).unwrap());
        assert!(png == tiff, "{flags}");
        let said = tags(&desk, "a.tif");
        assert!(said.contains("73, 73 pixels/inch") && said.contains("ICC Profile"), "{said}");
    }
    desk.run("render a.tif -o a.JPEG");
    assert!(mean_change(&desk.picture("a.JPEG").bytes, &desk.picture("a.png").bytes) < 2.0);
    let jpeg = desk.read("a.JPEG");
    assert!(
        jpeg[13..18] == [1, 0, 73, 0, 73]
            && jpeg.windows(12).any(|bytes| bytes == b"ICC_PROFILE\0")
    );
    assert!(desk.still("a.JPEG") == desk.picture("a.png"));
}

#[test]
fn a_piece_of_any_length_comes_back_from_a_jpeg() {
    let desk = Desk::new();
    let keys: String = (0..4000)
        .map(|n| format!("[[keyframes]]\nat = {n}\nset.width = {}\n", 1 + n % 7))
        .collect();
    desk.write("long.toml", format!("sketch = 'flowfield'\nstep = 5\n{keys}"));
    for name in ["a.png", "a.jpg", "a.tif"] {
        desk.run(&format!("render long.toml --size 64 -o {name}"));
        assert_eq!(desk.piece(name), desk.piece("a.png"));
    }
    assert!(desk.read("a.jpg").len() > 150_000 && desk.picture("a.jpg").size == [64, 48]);
    desk.sh("ffmpeg -v error -i a.png photo.jpg");
    desk.fails("info photo.jpg", 1, &["has no piece inside"]);
    desk.fails("render a.png -o photo.jpg", 1, &["is there already"]);
}

#[test]
fn a_bleed_enlarges_the_same_composition() {
    let desk = Desk::new();
    // At ten pixels to a millimetre, the page and its bleed are 600 by 600.
    let page = "--paper 54x54mm --bleed 3mm --dpi 254";
    let said = desk
        .sh(&format!("flowfield render streamlines --canvas 800x600 --seed 4 {page} -o a.png"))
        .stderr;
    assert!(text(&said).contains("loses 25% of its width"));
    let (bled, whole) =
        (desk.picture("a.png"), desk.still("streamlines --canvas 800x600 --seed 4"));
    assert_eq!((bled.size, whole.size), ([600, 600], [800, 600]));
    assert!((0..600).all(|y| (0..600).all(|x| bled.at(x, y) == whole.at(x + 100, y))));

    let marked = desk.still("a.png --marks");
    assert!(
        marked.size == [780, 780]
            && (0..600).all(|at| marked.at(at + 90, at + 90) == bled.at(at, at))
    );
    let dark: Vec<_> = (0..780).filter(|&x| marked.at(x, 50)[0] < 128).collect();
    assert_eq!(dark, [119, 120, 659, 660]);

    let framed = desk.still("a.png --margin 7mm");
    let small = desk.still("streamlines --canvas 800x600 --seed 4 --size 400");
    assert!(framed.size == [600, 600] && framed.at(0, 0) == small.at(0, 0));
    assert!((0..300).all(|at| framed.at(at + 100, at + 150) == small.at(at, at)));
    assert_eq!(desk.still("a.png --bleed 0").size, [540, 540]);
    assert_eq!(desk.still("a.png --size 80").size, [80, 60]);
}

#[test]
fn plates_multiply_to_the_preview() {
    let desk = Desk::new();
    let poster = "streamlines --seed 2 --set background=#f5f0e1 --set 'palette=#0078bf,#ff48b0' --paper A6 --dpi 120";
    desk.run(&format!("render {poster} --marks {INKS} -o 'plates/{{ink}}.png'"));
    assert_eq!(desk.list("plates"), ["blue.png", "pink.png"]);
    let plates = ["blue", "pink"].map(|ink| desk.picture(&format!("plates/{ink}.png")));
    let preview = desk.still("plates/pink.png");
    let mut overprinted = 0;
    for (index, pixel) in preview.pixels().iter().enumerate() {
        let covered =
            plates.each_ref().map(|plate| 1.0 - f64::from(plate.pixels()[index][0]) / 255.0);
        overprinted += usize::from(covered.iter().all(|&share| share > 0.1));
        for (channel, paper) in [245.0, 240.0, 225.0].into_iter().enumerate() {
            let inks = [[0.0, 120.0, 191.0], [255.0, 72.0, 176.0]].map(|ink| ink[channel] / 255.0);
            let left = |ink: usize| 1.0 - covered[ink] * (1.0 - inks[ink]);
            assert!((paper * left(0) * left(1) - f64::from(pixel[channel])).abs() < 0.51);
        }
    }
    assert!(overprinted > 10_000);
    let picture = desk.still("plates/pink.png --inks none");
    let [width, height] = picture.size;
    let inside = |picture: &Picture| -> Vec<u8> {
        (60..height - 60)
            .flat_map(|y| (60..width - 60).flat_map(move |x| picture.at(x, y)))
            .collect()
    };
    assert!(mean_change(&inside(&picture), &inside(&preview)) < 10.0);
    // Each plate has the registration marks.
    assert!(plates.iter().all(|plate| {
        (0..width).filter(|&x| (20..28).any(|y| plate.at(x, y)[0] < 200)).count() > 25
    }));
}

#[test]
fn a_colour_that_is_an_ink_is_on_that_plate_alone() {
    let desk = Desk::new();
    desk.run(&format!(
        "render text --set color=#0078bf --set background=#f5f0e1 {INKS} -o '{{ink}}.tif'"
    ));
    assert!(tags(&desk, "blue.tif").contains("min-is-black"));
    let [blue, pink] = ["blue.tif", "pink.tif"].map(|name| desk.picture(name));
    assert!(pink.bytes.iter().all(|&level| level == 255));
    let picture = desk.still("blue.tif --inks none");
    let solid =
        picture.pixels().iter().zip(blue.pixels()).filter(|(own, _)| **own == [0, 0x78, 0xbf, 255]);
    assert!(solid.clone().count() > 1000 && solid.clone().all(|(_, plate)| plate[0] == 0));
    assert_eq!(blue.at(0, 0)[0], 255);
    // On white paper, the background has to be printed.
    assert!(desk.still("blue.tif --inks 'yellow=#ffe800, black, paper=white'").at(0, 0)[2] < 240);
    let said = desk.sh("flowfield render blue.tif --set background=green -o a.png").stderr;
    assert!(text(&said).contains("these inks cannot print"));
}

#[test]
fn a_series_of_plates_goes_on_where_it_stopped() {
    let desk = Desk::new();
    let series = format!(
        "flowfield render ribbons --seeds 1..3 --size 80 {INKS} -o 'set/{{seed}}-{{ink}}.jpg'"
    );
    desk.sh(&format!("{series}; rm set/2-pink.jpg"));
    assert!(text(&desk.sh(&series).stderr).contains("kept 1"));
    assert_eq!(desk.list("set"), ["1-blue.jpg", "1-pink.jpg", "2-blue.jpg", "2-pink.jpg"]);
}

#[test]
fn cmyk_agrees_with_little_cms_and_carries_its_profile() {
    let desk = Desk::new();
    desk.sh(&format!("mkdir client; cp {CMYK_PROFILE} client/press.icc"));
    desk.run("render warp --seed 1 --set 'palette=black,red,yellow,green,blue,white' --paper A6 --margin 5mm --dpi 60 -o rgb.tif");
    desk.run("render rgb.tif --profile client/press.icc -o cmyk.tif");
    assert!(tags(&desk, "cmyk.tif").contains("separated"));
    desk.sh("tificc -t1 -b -c0 -o client/press.icc rgb.tif theirs.tif; tificc -scarried.icc cmyk.tif back.tif");
    assert!(desk.read("carried.icc") == desk.read("client/press.icc"));
    let [ours, theirs] = ["cmyk.tif", "theirs.tif"].map(|name| {
        let mut decoder =
            tiff::decoder::Decoder::new(std::io::Cursor::new(desk.read(name))).unwrap();
        let tiff::decoder::DecodingResult::U8(inks) = decoder.read_image().unwrap() else {
            panic!()
        };
        inks
    });
    let gap = (mean_change(&ours, &theirs), largest_change(&ours, &theirs));
    assert!(gap.0 < 1.0 && gap.1 < 13, "{gap:?}");
    assert_eq!(ours[..4], [0; 4]);

    assert!(!text(&desk.read("cmyk.tif")).contains("client"));
    desk.run("render cmyk.tif -o again.tif");
    assert!(desk.read("again.tif") == desk.read("cmyk.tif"));
    assert!(desk.still("cmyk.tif") == desk.picture("rgb.tif"));
    desk.sh("echo >>client/press.icc");
    desk.fails("render cmyk.tif -o a.tif", 1, &["press.icc has changed"]);
}

#[test]
fn bad_input_is_named_before_anything_is_written() {
    let (desk, profile) = (Desk::new(), std::fs::read(CMYK_PROFILE).unwrap());
    desk.write("in/text.icc", "not a profile");
    desk.write("in/short.icc", &profile[..profile.len() / 2]);
    desk.write("in/blank.icc", [&profile[..2000], &vec![0; profile.len() - 2000]].concat());
    desk.sh(&format!("cp {} in/rgb.icc", CMYK_PROFILE.replace("default_cmyk", "srgb")));
    for (flags, status, cause) in [
        ("--profile in/text.icc -o a.tif", 1, "not an ICC profile"),
        ("--profile in/short.icc -o a.pdf", 1, "damaged"),
        ("--profile in/blank.icc -o a.pdf", 1, "blank.icc"),
        ("--profile in/rgb.icc -o a.tif", 1, "for RGB, and not for CMYK"),
        ("--profile in/gone.icc -o a.tif", 1, "gone.icc"),
        ("--profile in/gone.icc --seeds 0..2 -o 'set/{seed}.tif'", 1, "gone.icc"),
        ("--profile in/rgb.icc -o a.png", 2, "only for TIFF and PDF"),
        ("--profile in/rgb.icc --inks black -o a.tif", 2, "choose one"),
        ("--bleed 3mm -o a.pdf", 2, "a bleed needs a page"),
        ("--marks -o a.png", 2, "crop marks need a page"),
        ("--paper A4 --bleed 0.125 -o a.pdf", 2, "0.125in or 0.125mm"),
        ("--paper A4 --bleed -3mm -o a.pdf", 2, "out of range"),
        ("--paper A4 --bleed 3mm -o a.svg", 2, "--bleed is only for"),
        ("--paper A4 --bleed 3mm --tile -o a.pdf", 2, "would not repeat"),
        ("--paper 20x20cm --tile -o a.pdf", 2, "--aspect 200:200"),
        ("--paper 600x600cm --dpi 10 -o a.pdf", 2, "at most 5080mm"),
        ("--size 800 -o a.pdf", 2, "with --paper"),
        ("--inks 'blue=#0078bf, fluo' -o a.png", 2, "unknown ink \"fluo\""),
        ("--inks 'blue=#0078bf, Blue=red' -o a.png", 2, "named twice"),
        ("--inks 'a=red, b=#f00' -o a.png", 2, "are both #ff0000"),
        ("--inks 'a=red b=blue' -o a.png", 2, "put a comma"),
        ("--inks '../up=red' -o 'in/{ink}.png'", 2, "cannot name an ink"),
        ("--inks 'paper=white' -o a.png", 2, "expected 1 to 8 inks"),
        ("--inks black --transparent -o 'set/{ink}.png'", 2, "leave out --transparent"),
        ("--inks black -o '{ink}/a.png'", 2, "not in a folder's"),
        ("-o 'plate-{ink}.png'", 2, "names the plates"),
    ] {
        desk.fails(&format!("render ribbons {flags}"), status, &[cause]);
        assert_eq!((desk.list(""), desk.list("in").len()), (vec!["in".to_owned()], 4), "{flags}");
    }
}

#[test]
fn a_profile_with_wrong_bytes_gives_a_file_or_an_error() {
    let (desk, mut random) = (Desk::new(), flowfield::Random::new(8, 0));
    for _ in sample(0..60, 6) {
        let mut profile = std::fs::read(CMYK_PROFILE).unwrap();
        // The header, the list of tags and the start of the first table.
        (0..4).for_each(|_| profile[random.index(500)] = random.index(256) as u8);
        desk.write("a.icc", profile);
        let output =
            desk.shell("flowfield render text --size 8 --profile a.icc -o a.tif").output().unwrap();
        let said = text(&output.stderr);
        assert!(
            output.status.success() || said.contains("cannot read") && !said.contains("a bug"),
            "{said}"
        );
    }
}

#[test]
fn an_interrupted_print_leaves_no_file() {
    for out in ["a.pdf", "a.tif", "a.jpg", &format!("'{{ink}}.png' {INKS}")] {
        let desk = Desk::new();
        let render =
            desk.spawn(&format!("render --frame 5000000 --set fade=0 --set lifetime=0 -o {out}"));
        wait_for("a hidden file", || desk.list("").pop());
        signal(&render, "INT");
        assert_eq!(render.wait_with_output().unwrap().status.code(), Some(130));
        assert!(desk.list("").is_empty(), "{out}");
    }
}

#[test]
fn settings_mean_the_same_however_they_are_written() {
    let desk = Desk::new();
    let outputs = [
        "bleed = '3.175mm'\ninks = ['Hot Pink=#ff48b0', 'blue=#0078bf']",
        "bleed = '1/8 in'\ninks = { 'Hot Pink' = '#FF48B0', blue = 0x0078bf }",
        "bleed = '0.125\"'\ninks = ' Hot Pink = FF48B0; blue = rgb(0, 120, 191),'",
    ];
    let [plain, others @ ..] = outputs.map(|output| {
        desk.write("a.toml", format!("sketch = 'text'\n[output]\npaper = 'A4'\n{output}"));
        desk.piece("a.toml")
    });
    assert_eq!(plain["output"]["bleed"].as_str(), Some("3.175mm"));
    assert!(others.iter().all(|other| *other == plain), "{others:?}");
}
