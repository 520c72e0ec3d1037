//! Videos, animated GIFs and folders of frames in the place of an image.

use flowfield::prelude::*;
use flowfield::{Piece, Player};

use crate::support::*;

/// A test card in which no two frames are alike: 50 frames, at 25 a second.
const CARD: &str = "-f lavfi -i testsrc2=s=64x48:r=25:d=2";
const CARD_BYTES: usize = 64 * 48 * 4;

params! {
    struct Params {
        image: Option<Image> = None;
    }
}

/// A sketch that knows nothing of footage.
struct Screen;

impl Sketch for Screen {
    const NAME: &str = "screen";
    const CANVAS: [u32; 2] = [64, 48];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        canvas.background(Color::hex(0x0000ff));
        canvas.image(p.image.as_ref().unwrap(), Point::ZERO, cx.size());
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}

fn ffmpeg(desk: &Desk, arguments: &str) -> Vec<u8> {
    desk.sh(&format!("ffmpeg -v error -y {arguments}")).stdout
}

fn player(desk: &Desk, name: &str) -> Player {
    let mut piece = Piece::new::<Screen>(0);
    piece.set("image", desk.path(name).to_str().unwrap()).unwrap();
    Player::new(&piece, Screen::CANVAS).unwrap()
}

fn shown(player: &mut Player, step: u32) -> Vec<u8> {
    player.seek(step).unwrap();
    player.pixels()
}

/// A piece that shows a file, pixel for pixel if it is the size of the test card.
fn write_piece(desk: &Desk, first_line: &str, image: &str) {
    let stage = "sketch = \"picture\"\nseed = 1\ncanvas = [64, 48]";
    desk.write("p.toml", format!("{first_line}\n{stage}\n[params]\nimage = {image}\n"));
}

fn write_greys(desk: &Desk, frames: &[(&str, u8)]) {
    for &(name, level) in frames {
        std::fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
        let grey = image::GrayImage::from_pixel(64, 48, [level].into());
        grey.save(desk.path(name)).unwrap();
    }
}

/// The first sample of each frame of a raw export of `p.toml`.
fn levels_of(desk: &Desk, flags: &str) -> Vec<u8> {
    desk.run(&format!("render p.toml {flags} -o -")).into_iter().step_by(CARD_BYTES).collect()
}

#[test]
fn a_frame_is_the_same_whether_it_is_played_to_or_sought() {
    let desk = Desk::new();
    let open_groups = "-c:v libx264 -g 12 -x264-params open-gop=1";
    for (name, options) in [
        ("a.mp4", open_groups),
        ("a.mkv", "-c:v libx265 -g 12 -x265-params log-level=error -pix_fmt yuv420p10le"),
        ("a.ts", open_groups),
        ("a.mpg", "-c:v mpeg2video -g 12 -bf 2 -q:v 2"),
        ("a.avi", "-c:v mpeg4 -g 12 -bf 2 -q:v 2"),
        ("a.webm", "-g 12"),
        ("a.mov", "-c:v prores"),
        ("a.gif", ""),
    ] {
        ffmpeg(&desk, &format!("{CARD} {options} {name}"));
        let theirs = "-sws_flags bicubic+accurate_rnd+full_chroma_int -pix_fmt rgba -f rawvideo -";
        let theirs = ffmpeg(&desk, &format!("-i {name} -vsync passthrough {theirs}"));
        let mut player = player(&desk, name);
        let step_of = |frame: usize| frame as u32 * 12 / 5;
        let played: Vec<_> = (0..50).map(|frame| shown(&mut player, step_of(frame))).collect();
        for (frame, ours) in played.iter().enumerate() {
            let change = mean_change(ours, &theirs[frame * CARD_BYTES..][..CARD_BYTES]);
            assert!(change < 0.6, "{name} {frame} {change}");
        }
        for frame in [47, 35, 23, 24, 11, 49, 0] {
            assert!(shown(&mut player, step_of(frame)) == played[frame], "{name} {frame}");
        }
        assert!(shown(&mut player, 120 + step_of(7)) == played[7], "{name} starts again");
    }
}

#[test]
fn a_clip_that_was_trimmed_without_encoding_starts_where_it_was_cut() {
    let desk = Desk::new();
    ffmpeg(&desk, &format!("{CARD} -g 25 whole.mp4"));
    ffmpeg(&desk, "-ss 0.4 -i whole.mp4 -c copy trimmed.mp4");
    let [mut whole, mut trimmed] = ["whole.mp4", "trimmed.mp4"].map(|name| player(&desk, name));
    for step in [60, 0, 12, 95] {
        assert!(shown(&mut trimmed, step) == shown(&mut whole, step + 24), "{step}");
    }
}

#[test]
fn a_video_is_turned_as_it_was_shot_and_its_pixels_are_made_square() {
    let desk = Desk::new();
    ffmpeg(&desk, &format!("{CARD} -t 0.2 -vf setsar=2 -pix_fmt yuv444p flat.mp4"));
    let flat = desk.read("flat.mp4");
    let matrix = flat.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    let shot = |name| desk.still(&format!("picture --set image={name} --size 128x128 --frame 0"));
    // Four turns, and their mirror images.
    for [a, b, c, d] in [[1, 0, 0, 1], [0, 1, -1, 0], [-1, 0, 0, -1], [0, -1, 1, 0_i32]] {
        for mirror in [1, -1] {
            let numbers = [a * mirror, b, 0, c * mirror, d].map(|unit| (unit << 16).to_be_bytes());
            let mut turned = flat.clone();
            turned[matrix..][..20].copy_from_slice(numbers.as_flattened());
            desk.write("turned.mp4", turned);
            let size = if a == 0 { "48:128" } else { "128:48" };
            ffmpeg(&desk, &format!("-i turned.mp4 -frames:v 1 -vf scale={size} theirs.png"));
            let change = mean_change(&shot("turned.mp4").bytes, &shot("theirs.png").bytes);
            assert!(change < 0.5, "{a} {b} {c} {d} {mirror}: {change}");
        }
    }
}

#[test]
fn frames_of_varying_lengths_keep_their_times() {
    let desk = Desk::new();
    write_greys(
        &desk,
        &[("0.png", 0), ("1.png", 60), ("2.png", 120), ("3.png", 180), ("4.png", 240)],
    );
    // They begin at 0, 0.1, 0.4, 0.9 and 1.6 seconds.
    let uneven = "-r 10 -i %d.png -vf setpts=N*N -vsync vfr";
    for (name, options) in [("a.mp4", "-qp 0"), ("a.mkv", "-qp 0"), ("a.gif", "-pix_fmt gray")] {
        ffmpeg(&desk, &format!("{uneven} {options} {name}"));
        write_piece(&desk, "", &format!("{name:?}"));
        let frames = levels_of(&desk, "--frames 0..100").into_iter().map(|level| (level + 5) / 60);
        let frames: Vec<_> = frames.collect();
        let starts = [0, 1, 2, 3, 4].map(|frame| frames.iter().position(|&own| own == frame));
        assert_eq!(starts, [0, 6, 24, 54, 96].map(Some), "{name}");
    }
}

#[test]
fn colours_follow_the_range_and_the_matrix_that_a_video_has() {
    let desk = Desk::new();
    for (size, matrix, range, tags) in [
        ("64x48", "bt709", "tv", "-colorspace bt709"),
        ("64x48", "bt709", "pc", "-colorspace bt709 -color_range pc"),
        ("64x48", "bt601", "tv", ""),
        ("1280x720", "bt709", "tv", ""),
        ("1280x720", "bt601", "tv", "-colorspace smpte170m"),
        ("64x48", "bt709", "tv", "-colorspace bt709 -pix_fmt yuv420p10le"),
    ] {
        let source = format!("-f lavfi -i color=0xd04020:s={size}:d=0.08,format=rgb24");
        let stored =
            format!("-vf scale=out_color_matrix={matrix}:out_range={range} -pix_fmt yuv420p");
        ffmpeg(&desk, &format!("{source} {stored} {tags} -qp 0 a.mp4"));
        let pixels = shown(&mut player(&desk, "a.mp4"), 0);
        assert!(
            largest_change(&pixels[..3], &[0xd0, 0x40, 0x20]) <= 2,
            "{size} {tags}: {:?}",
            &pixels[..3]
        );
    }
}

#[test]
fn a_high_dynamic_range_keeps_its_greys_and_does_not_clip_its_highlights() {
    let desk = Desk::new();
    // The signals for an 18% grey card and for white, by ITU-R BT.2408; and one that is brighter.
    for (transfer, signals) in
        [("smpte2084", [0.38, 0.58, 0.7]), ("arib-std-b67", [0.38, 0.75, 0.95])]
    {
        let [grey, white, bright] = signals.map(|signal: f64| {
            let planes =
                format!("format=yuv420p10le,geq={}:512:512", (64.0 + 876.0 * signal).round());
            let tags =
                format!("-color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc");
            ffmpeg(&desk, &format!("-f lavfi -i color=s=64x48:d=0.08,{planes} {tags} -qp 0 a.mp4"));
            let pixels = shown(&mut player(&desk, "a.mp4"), 0);
            assert!(largest_change(&pixels[..2], &pixels[1..3]) <= 1, "{:?}", &pixels[..3]);
            pixels[1]
        });
        assert!((f64::from(grey) - level(26.0 / 203.0)).abs() < 3.0, "{transfer} {grey}");
        assert!(
            (215..235).contains(&white) && (white + 10..255).contains(&bright),
            "{white} {bright}"
        );
    }
}

#[test]
fn transparency_shows_what_is_behind() {
    let desk = Desk::new();
    let half = "-f lavfi -i \"color=s=64x48:d=0.2,format=rgba,geq=r=255:g=N:b=0:a='255*lt(X,32)'\"";
    let gif = "-vf split[a][b]\\;[a]palettegen[p]\\;[b][p]paletteuse a.gif";
    for output in ["-pix_fmt yuva420p a.webm", "-c:v prores_ks -pix_fmt yuva444p10le a.mov", gif] {
        ffmpeg(&desk, &format!("{half} {output}"));
        let bytes = shown(&mut player(&desk, output.rsplit(' ').next().unwrap()), 6);
        let picture = Picture { size: [64, 48], bytes };
        assert!(picture.at(8, 8)[0] > 245 && picture.at(56, 8) == [0, 0, 255, 255], "{output}");
    }
}

#[test]
fn a_folder_plays_its_pictures_in_the_order_of_their_numbers() {
    let desk = Desk::new();
    let frames = [("f/frame10.png", 30), ("f/Frame2.PNG", 20), ("f/frame1.png", 10)];
    write_greys(&desk, &frames);
    write_greys(&desk, &[("f/._frame1.png", 99), ("f/old.png/frame0.png", 99)]);
    desk.write("f/notes.txt", "a note");
    write_piece(&desk, "", "\"f\"");
    assert_eq!(levels_of(&desk, ""), [10, 10, 20, 20, 30, 30]);
    write_piece(&desk, "", "{ path = \"f\", fps = 20 }");
    desk.sh(&format!("PATH= {PROGRAM} render p.toml --frame 3 -o a.png"));
    assert_eq!(desk.picture("a.png").at(0, 0)[0], 20);

    desk.write("f/notes.txt", "another note");
    desk.run("render a.png -o p.toml --force");
    assert_eq!(levels_of(&desk, "--frames 2..5"), [10, 20, 20]);
    for output in ["f/", "f/frame4.png"] {
        desk.fails(&format!("render p.toml --force -o {output}"), 2, &["change the frames of f"]);
    }
    desk.sh("mv f/frame1.png f/frame11.png");
    desk.fails("render a.png -o b.png", 1, &["f has changed"]);
}

#[test]
fn a_video_is_as_long_as_its_footage_and_a_loop_starts_that_again() {
    let desk = Desk::new();
    write_greys(&desk, &[("0.png", 0), ("1.png", 100), ("2.png", 200)]);
    for (rate, name) in [("24", "a.mp4"), ("25", "a.mkv"), ("30", "a.mkv"), ("23.976", "a.mov")] {
        ffmpeg(&desk, &format!("-r {rate} -stream_loop 3 -i %d.png -c:v png {name}"));
        write_piece(&desk, "", &format!("{name:?}"));
        // At its own rate no frame is mixed with another.
        assert_eq!(levels_of(&desk, &format!("--fps {rate}")), [0, 100, 200].repeat(4), "{rate}");
    }
    write_piece(&desk, "", "{ path = \"a.mp4\", fps = 10 }");
    assert_eq!(levels_of(&desk, "--fps 10 --loop 0.2 --frames 0..4"), [0, 100, 0, 100]);
    let said =
        |seconds| text(&desk.sh(&format!("flowfield render p.toml --loop {seconds} -o -")).stderr);
    assert!(said(1.0).contains("a.mp4 lasts 1.2 seconds") && !said(2.4).contains("lasts"));
}

#[test]
fn footage_goes_on_through_a_cut_and_so_does_a_still_of_that_moment() {
    let desk = Desk::new();
    ffmpeg(&desk, &format!("{CARD} a.mp4"));
    write_piece(&desk, "", "\"a.mp4\"");
    let uncut = desk.still("p.toml --frame 50");
    write_piece(&desk, "", "\"a.mp4\"\n[[events]]\nstep = 30\nseed = 2");
    assert!(desk.still("p.toml --frame 50") == uncut && desk.still("still.png") == uncut);
    assert!(desk.still("p.toml --frame 20") != uncut);
}

#[test]
fn a_mask_follows_its_footage_and_may_be_black_for_a_while() {
    let desk = Desk::new();
    let side = "geq='255*gt(N,0)*eq(gt(X,32),N-1)'";
    ffmpeg(
        &desk,
        &format!("-f lavfi -i \"color=s=64x48:r=1:d=3,format=gray,{side}\" -c:v png a.mov"),
    );
    let inks = [30, 90, 150].map(|frame| {
        let flags = format!("--set mask=a.mov --set confine=true --size 80x60 --frame {frame}");
        let picture = desk.still(&format!("streamlines --seed 1 {flags}"));
        let is_inked = |x| (0..60).any(|y| picture.at(x, y) != picture.at(40, 0) && y > 5);
        [is_inked(20), is_inked(60)]
    });
    assert_eq!(inks[1..], [[true, false], [false, true]]);
}

#[test]
fn every_number_of_threads_gives_the_same_frames_from_a_few_processes() {
    let desk = Desk::new();
    ffmpeg(&desk, &format!("{CARD} -g 5 a.mp4"));
    write_piece(&desk, "", "\"a.mp4\"");
    let real = text(&desk.sh("command -v ffmpeg").stdout);
    desk.write("bin/ffmpeg", format!("#!/bin/sh\necho >> starts\nexec {} \"$@\"\n", real.trim()));
    let clips = [1, 2, 7].map(|threads| {
        let line =
            format!("PATH=$PWD/bin:$PATH RAYON_NUM_THREADS={threads} flowfield render p.toml");
        let clip =
            desk.sh(&format!("chmod +x bin/ffmpeg; : > starts; {line} --fps 25 -o -")).stdout;
        assert!(
            (1..=3).contains(&desk.read("starts").len()),
            "{threads}: {}",
            desk.read("starts").len()
        );
        clip
    });
    assert!(clips[0].len() == 50 * CARD_BYTES && clips.iter().all(|clip| *clip == clips[0]));
}

#[test]
fn a_portrait_of_footage_has_the_same_bits_on_any_threads_and_simd_level() {
    let desk = Desk::new();
    ffmpeg(&desk, &format!("{CARD} -t 0.2 a.mp4"));
    let render =
        "flowfield render portrait --seed 1 --canvas 200x160 --set image=a.mp4 --fps 25 -o -";
    let first = desk.sh(&format!("RAYON_NUM_THREADS=1 {render}")).stdout;
    for (level, threads) in levels().into_iter().zip(2..) {
        let other =
            desk.sh(&format!("FLOWFIELD_SIMD={level} RAYON_NUM_THREADS={threads} {render}"));
        assert!(other.stdout == first, "{level} {threads}");
    }
}

#[test]
fn exports_reopen_until_the_footage_changes() {
    let desk = Desk::new();
    // ffmpeg must not take any of this name for a protocol, an option or a pattern.
    ffmpeg(&desk, &format!("{CARD} a.mp4"));
    desk.sh("mv a.mp4 './-tee:a %d,b.MP4'");
    write_piece(&desk, "", "\"-tee:a %d,b.MP4\"");
    let still = desk.still("p.toml --frame 36");
    for output in ["out.mp4", "out.gif", "out/"] {
        desk.run(&format!("render p.toml --fps 10 -o {output}"));
        assert!(desk.still(&format!("{output} --frame 6")) == still, "{output}");
    }
    assert_eq!(desk.count_frames("out.mp4"), 20);
    desk.fails("render p.toml --force -o './-tee:a %d,b.MP4'", 2, &["which the piece reads"]);
    desk.sh("cp out.mp4 './-tee:a %d,b.MP4'");
    desk.fails("render out.gif -o a.png", 1, &["has changed"]);
}

#[test]
fn an_older_piece_keeps_the_first_frame_of_its_gif() {
    let desk = Desk::new();
    ffmpeg(&desk, &format!("{CARD} a.gif"));
    image::open(desk.path("a.gif")).unwrap().save(desk.path("first.png")).unwrap();
    let drawn = |format, image: &str| {
        let stage = "sketch = \"portrait\"\nseed = 1\ncanvas = [160, 120]";
        desk.write("p.toml", format!("format = {format}\n{stage}\n[params]\nimage = {image:?}\n"));
        desk.still("p.toml --frame 30")
    };
    let first = drawn(3, "first.png");
    assert!(drawn(3, "a.gif") != first);
    for format in [1, 2] {
        assert!(drawn(format, "a.gif") == first);
        // Saved again, it is of the newest format. It still needs no ffmpeg.
        desk.sh(&format!("PATH= {PROGRAM} render still.png -o again.png"));
        assert!(desk.picture("again.png") == first);
    }
}

#[test]
fn footage_that_cannot_be_played_is_refused_with_the_cause() {
    let desk = Desk::new();
    for (name, options) in [
        ("a.mp4", ""),
        ("b.mp4", "-movflags faststart"),
        ("a.mkv", ""),
        ("a.avi", ""),
        ("a.gif", ""),
    ] {
        ffmpeg(&desk, &format!("{CARD} {options} {name}"));
        let whole = desk.read(name);
        desk.write(&format!("cut-{name}"), &whole[..whole.len() * 2 / 3]);
    }
    ffmpeg(&desk, "-f lavfi -i sine=d=0.2 song.mp4");
    desk.sh("mkdir none; touch none/notes.txt empty.mov; mkfifo pipe.mp4");
    desk.write("list.mp4", "ffconcat version 1.0\nfile a.mp4\n");
    for (name, cause) in [
        ("cut-a.mp4", "it is cut short"),
        ("cut-b.mp4", "it is cut short"),
        ("cut-a.mkv", "it is cut short"),
        ("cut-a.avi", "it is cut short"),
        ("cut-a.gif", "cut short"),
        ("song.mp4", "it has no picture"),
        ("none", "a folder with no pictures"),
        ("empty.mov", "it is empty"),
        ("pipe.mp4", "it is not a file"),
        ("gone.mp4", "No such file"),
        ("list.mp4", "is not an MP4"),
    ] {
        desk.fails(&format!("render portrait --set image={name} -o a.png"), 1, &[name, cause]);
    }
    let without = format!("PATH= {PROGRAM} render portrait --set image=a.mp4 -o a.png");
    desk.sh_fails(&without, 1, &["a.mp4", "footage needs ffmpeg", "apt install"]);
    desk.fails("render portrait --set image=a.gif -o a.html", 2, &["a page cannot play a.gif"]);

    let mut damaged = desk.read("a.mp4");
    let middle = damaged.len() / 2;
    damaged[middle..middle + 600].fill(0x55);
    desk.write("damaged.mp4", damaged);
    write_piece(&desk, "", "\"damaged.mp4\"");
    desk.fails("render p.toml -o out.mp4", 1, &["damaged.mp4", "damaged or cut short at about"]);
    assert!(!desk.path("out.mp4").exists());
}

#[test]
fn a_portrait_of_footage_flickers_far_less_than_lines_that_are_laid_afresh() {
    let desk = Desk::new();
    desk.run("render clouds --seed 2 --canvas 260x200 --set scale=0.012 --frame 0 -o scene.png");
    for (name, filter) in
        [("grain", "crop=200:200,noise=alls=10:allf=t"), ("pan", "crop=200:200:n:0")]
    {
        ffmpeg(
            &desk,
            &format!("-loop 1 -i scene.png -frames:v 5 -vf {filter} -c:v png {name}.mov"),
        );
        let [afresh, smooth] = ["false", "auto"].map(|smooth| {
            let flags = format!("--set image={name}.mov --set smooth={smooth} --set margin=0");
            desk.run(&format!("render portrait --seed 1 --canvas 200x200 {flags} --fps 25 -o -"))
        });
        let flicker =
            |clip: &[u8]| mean_change(&clip[clip.len() / 5..], &clip[..clip.len() / 5 * 4]);
        let (afresh, smooth) = (flicker(&afresh), flicker(&smooth));
        assert!(smooth > 0.0 && smooth < afresh / 3.0, "{name}: {smooth} {afresh}");
    }
}

#[test]
fn what_enters_a_portrait_on_one_side_leaves_the_other_side_alone() {
    let desk = Desk::new();
    let scene = "geq='if(gt(N,0)*lt(X,30),255*gt(Y,50),128+50*sin(X/17+Y/11))'";
    ffmpeg(
        &desk,
        &format!("-f lavfi -i \"color=s=400x100:d=0.08,format=gray,{scene}\" -c:v png a.mov"),
    );
    let flags = "--seed 1 --canvas 400x100 --set image=a.mov --set margin=0";
    let frames = [0, 3].map(|frame| desk.still(&format!("portrait {flags} --frame {frame}")));
    let [left, right] = [0..160, 1200..1600].map(|part| {
        let rows = frames[0].bytes.chunks(1600).zip(frames[1].bytes.chunks(1600));
        mean(rows.map(|(a, b)| mean_change(&a[part.clone()], &b[part.clone()])))
    });
    assert!(left > 30.0 && right < 0.1, "{left} {right}");
}

#[test]
fn smooth_shaded_lines_cover_the_share_of_the_paper_that_is_asked_for() {
    let cx = Context::new(5, [240, 160], 0);
    let field = CurlField::new(cx.noise()).scale(0.01);
    for (spacing, cover) in [(2.0, 0.5), (4.0, 0.15), (4.0, 0.5), (8.0, 0.8)] {
        let layout = Streamlines::new(&cx).spacing(spacing).margin(20.0);
        let lines = layout.trace_smooth_shaded(&field, 12.0 * spacing, |_| cover);
        let ink = Image::drawn([960, 640], |canvas| {
            canvas.with(Transform::stretch([4.0, 4.0]), |canvas| {
                for line in &lines {
                    canvas.path(&line.points, Stroke::new(1.0, WHITE).widths(line.widths.clone()));
                }
            });
        });
        let share = |at: [f32; 2], radius| ink.fit(&cx).soften(radius).color(at).alpha();
        for at in [[65.0, 65.0], [120.0, 80.0], [175.0, 95.0]] {
            assert!(
                (share(at, 40.0) - cover).abs() < 0.08,
                "{spacing} {cover}: {}",
                share(at, 40.0)
            );
        }
        assert!((0..160).all(|y| share([20.0 - 1.5 * spacing, y as f32], 0.0) == 0.0), "{spacing}");
    }
}
