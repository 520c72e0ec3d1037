//! Limits, full disks and closed pipes.

use crate::support::*;

/// A PNG's header and text, with hardly any picture.
fn hollow_png(size: u32, piece: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, size, size).write_header().unwrap();
    let mut chunk = png::text_metadata::ITXtChunk::new("flowfield", piece);
    chunk.compressed = true;
    writer.write_text_chunk(&chunk).unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    bytes
}

#[test]
fn what_is_past_a_limit_is_refused_before_it_is_allocated() {
    let desk = Desk::new();
    desk.write("bomb.png", hollow_png(1, &"#".repeat((64 << 20) + 1)));
    desk.write("vast.png", hollow_png(14_200, ""));
    std::fs::File::create(desk.path("long.toml")).unwrap().set_len((64 << 20) + 1).unwrap();
    for (flags, status, limit) in [
        ("--size 32769", 2, "32768"),
        ("--canvas 10x40000", 2, "32768"),
        ("--canvas 10x1000 --size 1000", 2, "32768"),
        ("--paper A0 --dpi 1200", 2, "32768"),
        ("--set particles=10000001", 2, "10000000"),
        ("--set octaves=17", 2, "1 to 16"),
        ("--frame 5184000", 2, "5183999"),
        ("streamlines --canvas 32768x32768 --size 64", 1, "larger spacing"),
        ("--loop 86401", 2, "86400"),
        ("long.toml", 2, "64 MiB"),
        ("bomb.png", 1, "64 MiB"),
        ("--set mask=vast.png", 1, "200 megapixels"),
    ] {
        // Less than any of them would take.
        let line = format!(
            "ulimit -v 700000; MALLOC_ARENA_MAX=1 flowfield render {flags} --threads 2 -o a.png"
        );
        desk.sh_fails(&line, status, &[limit]);
    }
    assert_eq!(desk.still("--frame 5183999 --canvas 32768x1").size, [32_768, 1]);
}

#[test]
fn what_does_not_fit_in_memory_is_refused_and_never_aborts() {
    let desk = Desk::new();
    for (flags, status, part) in [
        (
            "contours --canvas 8000x8000 --size 99 --set scale=0.05 --set levels=100 -o a.png",
            1,
            "fewer levels",
        ),
        ("--set particles=10000000 -o a.svg", 1, "fewer lines"),
        ("--size 32768 -o a.gif", 1, "smaller size"),
        ("--size 32768 -o - > /dev/null", 1, "smaller size"),
        ("--size 32768 -o a.mp4", 2, "264 megapixels"),
        ("--size 18000 -o a.mov", 1, "smaller size"),
    ] {
        let line = format!("ulimit -v 2500000; flowfield render --seed 1 --threads 2 {flags}");
        desk.sh_fails(&line, status, &[part]);
    }
    assert!(desk.list("").is_empty());
}

#[test]
fn a_mask_that_is_named_again_and_again_is_held_once() {
    let desk = Desk::new();
    image::GrayImage::from_pixel(2000, 2000, [255].into()).save(desk.path("m.png")).unwrap();
    let events = "[[events]]\nstep = 1\nset = { mask = 'm.png' }\n".repeat(500);
    desk.write("a.toml", format!("sketch = 'flowfield'\n{events}"));
    desk.sh("ulimit -v 2000000; flowfield render a.toml --threads 2 --frame 2 -o a.png");
    assert_eq!(desk.piece("a.png")["events"].as_array().unwrap().len(), 500);
}

#[test]
fn a_panic_shows_its_backtrace_when_asked() {
    for (setting, is_shown) in [(0, false), (1, true)] {
        let line = "flowfield render streamlines --canvas 32768x32768 --size 8 -o a.png";
        let output = Desk::new().shell(&format!("RUST_BACKTRACE={setting} {line}")).output();
        assert_eq!(text(&output.unwrap().stderr).contains("Streamlines"), is_shown);
    }
}

#[test]
fn a_full_disk_or_closed_pipe_is_a_message_and_spares_older_files() {
    let desk = Desk::new();
    let files = ["a.gif", "a.mov", "a.png", "a.svg"];
    for file in files {
        desk.write(file, "older");
        let frames = if file == "a.mov" { "--frames 60..90" } else { "--frame 60" };
        desk.sh_fails(
            &format!("trap '' XFSZ; ulimit -f 16; flowfield render {frames} -o {file}"),
            1,
            &[],
        );
        assert_eq!(desk.read(file), b"older");
    }
    assert_eq!(desk.list(""), files);
    desk.sh_fails(
        "trap '' XFSZ; ulimit -f 16; flowfield render --frames 60..90 -o frames/",
        1,
        &["cannot write frames/000"],
    );
    assert!(desk.list("frames").is_empty());
    desk.fails("render -o - | head -c 10", 1, &["standard output"]);
    desk.fails("list > /dev/full", 1, &["standard output"]);
}

#[test]
fn no_output_replaces_a_file_that_the_piece_reads() {
    let (desk, logo) = (Desk::new(), std::fs::read(project("tests/masks/gray.png")).unwrap());
    desk.write("art/logo.png", &logo);
    desk.write("art/00002.png", &logo);
    desk.sh("ln -s art same; ln -s art/logo.png link.png");
    let later = "[[events]]\nstep = 900\nset = { mask = 'art/logo.png' }";
    desk.write("take.toml", format!("sketch = 'flowfield'\ncanvas = [8, 6]\n{later}"));
    desk.run("render take.toml --frames 0..1 -o frames/");
    let take = desk.read("frames/take.toml");
    for line in [
        "render --set mask=art/logo.png -o art/logo.png",
        "render --set mask=art/logo.png -o $PWD/art/../same/./logo.png",
        "render --set mask=link.png -o art/logo.png",
        "render take.toml -o art/logo.png",
        "sheet --set mask=art/logo.png -o same/logo.png",
        "render --set mask=art/00002.png --force --frames 0..3 -o same/",
        "render frames/00000.png --set speed=1 -o frames/take.toml",
    ] {
        desk.fails(line, 2, &["which the piece reads"]);
    }
    assert!(desk.list("art").iter().all(|name| desk.read(&format!("art/{name}")) == logo));
    assert!(desk.read("frames/take.toml") == take);
}

#[test]
fn work_that_cannot_take_the_place_of_the_older_file_is_kept_beside_it() {
    let desk = Desk::new();
    // A folder gets in the way once the render has begun.
    desk.write("bin/ffmpeg", "#!/bin/sh\nmkdir -p a.mp4/in\nPATH=${PATH#bin:} exec ffmpeg \"$@\"");
    let line = "chmod +x bin/*; PATH=bin:$PATH flowfield render --size 32 --frames 0..9 -o a.mp4";
    desk.sh_fails(line, 1, &["cannot write a.mp4", "the new file is a-new.mp4"]);
    assert_eq!(desk.count_frames("a-new.mp4"), 9);
}
