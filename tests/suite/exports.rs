use std::collections::HashSet;

use crate::support::*;

fn probe(desk: &Desk, file: &str) -> serde_json::Value {
    let report =
        desk.sh(&format!("ffprobe -v error -count_frames -show_streams -of json {file}")).stdout;
    serde_json::from_slice::<serde_json::Value>(&report).unwrap()["streams"][0].take()
}

fn decode(desk: &Desk, file: &str) -> Vec<u8> {
    desk.sh(&format!("ffmpeg -v error -i {file} -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -")).stdout
}

#[test]
fn videos_are_what_was_asked_for() {
    let desk = Desk::new();
    for (file, codec, fps, rate) in [
        ("a.mp4", "h264", "29.97", "30000/1001"),
        ("a.webm", "vp9", "24", "24/1"),
        ("a.mov", "prores", "60", "60/1"),
    ] {
        desk.run(&format!("render --size 160 --fps {fps} --frames 10..47 -o {file}"));
        let stream = probe(&desk, file);
        let reported = [
            "codec_name",
            "nb_read_frames",
            "r_frame_rate",
            "color_space",
            "color_primaries",
            "color_transfer",
        ]
        .map(|key| stream[key].as_str().unwrap());
        assert_eq!(reported, [codec, "37", rate, "bt709", "bt709", "iec61966-2-1"]);
        assert!(stream["width"] == 160 && stream["height"] == 120);
        let again = desk.run(&format!("render {file} -o -"));
        assert!(mean_change(&again, &decode(&desk, file)) < 2.5, "{file}");
    }
    let mp4 = desk.read("a.mp4");
    let place = |name: &[u8]| mp4.windows(4).position(|bytes| bytes == name).unwrap();
    assert!(place(b"moov") < place(b"mdat") && probe(&desk, "a.mp4")["pix_fmt"] == "yuv420p");
    desk.run("render --size 160 --transparent --frame 60 -o clear.mov");
    assert!(decode(&desk, "clear.mov").chunks(4).filter(|pixel| pixel[3] == 0).count() > 1000);
}

#[test]
fn flat_colours_survive_mp4_and_odd_sides_are_repeated() {
    let desk = Desk::new();
    for color in [0x0c0e14u32, 0xff0000, 0x20c040, 0x508cff, 0xffffff] {
        let said = desk.sh(&format!("flowfield render --canvas 63x47 --set opacity=0 --set background={color:06x} --frames 0..3 -o a.mp4")).stderr;
        assert!(text(&said).contains("63x47 becomes 64x48"));
        let flat = (color << 8 | 255).to_be_bytes().repeat(3 * 64 * 48);
        assert!(largest_change(&decode(&desk, "a.mp4"), &flat) <= 3, "{color:06x}");
    }
}

#[test]
fn a_large_piece_with_awkward_text_comes_back_from_every_format() {
    let desk = Desk::new();
    let mask = "-a ]]> <b>&amp; \"é\" =;#\\ %d\n.png";
    desk.write(mask, std::fs::read(project("tests/masks/gray.png")).unwrap());
    let events: String = (0..24_000)
        .map(|i| {
            format!("[[events]]\nstep = {}\npointer = [{}.5, 20.25]\n", 1 + i / 2000, 1000 + i)
        })
        .collect();
    desk.write(
        "big.toml",
        format!(
            "sketch = 'flowfield'\ncanvas = [64, 48]\nstep = 20\n[params]\nmask = {}\n{events}",
            toml::Value::from(mask)
        ),
    );
    desk.run("render big.toml -o whole.toml");
    assert!(desk.read("whole.toml").len() > 1 << 20);
    let whole = desk.piece("whole.toml");
    assert_eq!(whole["params"]["mask"]["path"].as_str(), Some(mask));
    for file in ["a.png", "a.svg", "a.gif", "a.mp4", "a.webm", "a.mov", "frames/"] {
        desk.run(&format!("render big.toml --frame 20 -o {file}"));
        let back = desk.piece(file);
        assert!(back["events"] == whole["events"] && back["params"] == whole["params"], "{file}");
    }
    assert!(desk.read("frames/00020.png").len() < 20_000);
    desk.sh("rm frames/take.toml");
    desk.fails("info frames/00020.png", 1, &["take.toml", "needs the take"]);
}

#[test]
fn a_very_long_take_is_kept_in_a_form_that_other_programs_read() {
    let desk = Desk::new();
    let take = |masks: usize, events: u32| {
        let event = |i| format!("[[events]]\nstep = 1\npointer = [{i}.5, 20.25]\n");
        let mask =
            format!("[[events]]\nstep = 1\nset = {{ mask = 'm/{}é.png' }}\n", "m".repeat(240));
        desk.write(
            &format!("m/{}é.png", "m".repeat(240)),
            std::fs::read(project("tests/masks/gray.png")).unwrap(),
        );
        let events: String = (0..events).map(event).chain([mask.repeat(masks)]).collect();
        desk.write("a.toml", format!("sketch = 'flowfield'\ncanvas = [64, 48]\n{events}"));
        desk.run("render a.toml --frame 2 --force -o a.toml");
        let whole = text(&desk.read("a.toml"));
        whole[whole.find("[[events]]").unwrap()..].to_owned()
    };
    let assert_holds = |file: &str, events: &str| {
        desk.run(&format!("render a.toml --frame 2 -o {file}"));
        assert!(text(&desk.run(&format!("info {file}"))).ends_with(events), "{file}");
    };
    // Pillow inflates at most 1 MiB of a chunk, and libpng drops one of more than 8 MB.
    let assert_chunks_fit = || {
        let limits = png::Limits { bytes: 1 << 28 };
        let bytes = std::io::Cursor::new(desk.read("a.png"));
        let reader = png::Decoder::new_with_limits(bytes, limits).read_info().unwrap();
        for chunk in &reader.info().utf8_text {
            let most = if chunk.compressed { 1 << 20 } else { 8_000_000 };
            assert!(chunk.get_text().unwrap().len() < most);
        }
    };
    assert_holds("a.png", &take(0, 30_000));
    assert_chunks_fit();
    let events = take(57_000, 0);
    assert!(events.len() > 17 << 20);
    ["a.png", "a.webm", "a.svg"].into_iter().for_each(|file| assert_holds(file, &events));
    assert_chunks_fit();
    // libxml2 reads at most ten million bytes as one text.
    assert!(desk.read("a.svg").split(|&byte| byte == b'<').all(|text| text.len() < 10_000_000));
    // ffmpeg 5 takes time that grows with the square of the lines in a tag.
    assert!(desk.read("a.webm").iter().filter(|&&byte| byte == b'\n').count() < 1000);
}

#[test]
fn a_print_has_its_page_resolution_and_colour_space() {
    let desk = Desk::new();
    let page = desk.still("clouds --paper a4 --margin 1in --dpi 100");
    assert_eq!(page.size, [1169, 827]);
    let inked = |x, y| page.at(x, y) != [255; 4];
    assert!(
        !inked(584, 99)
            && inked(584, 100)
            && inked(584, 726)
            && !inked(584, 727)
            && !inked(165, 400)
            && inked(167, 400)
    );
    let reader =
        png::Decoder::new(std::io::Cursor::new(desk.read("still.png"))).read_info().unwrap();
    assert!(reader.info().pixel_dims.unwrap().xppu == 3937 && reader.info().srgb.is_some());
    assert!(desk.still("still.png") == page);
    let said = desk.sh("flowfield render clouds --paper 50x70 -o a.png").stderr;
    assert!(text(&said).contains("50x70mm; add cm"));
    for paper in ["2x3in", "2inx3", "'2\" x 3\"'", "50.8x76.2", "5.08cmx3inches"] {
        assert_eq!(desk.still(&format!("clouds --paper {paper} --dpi 50dpi")).size, [100, 150]);
    }
}

#[test]
fn height_maps_have_real_16_bit_precision() {
    let desk = Desk::new();
    for source in ["clouds", "ridged --set relief=0 --set palette=gray"] {
        desk.run(&format!("render {source} --seed 1 --depth 16 -o a.png"));
        let heights: HashSet<u16> = image::open(desk.path("a.png"))
            .unwrap()
            .into_rgb16()
            .pixels()
            .map(|pixel| pixel[0])
            .collect();
        assert!(heights.len() > 20_000, "{source}");
    }
}
