//! Files as other programs show them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

const DARK: &str =
    "warp --seed 7 --set scale=0.001 --set warp=0.5 --set octaves=1 --set palette=#0a0a0a,#1a1a2e";
const PAPER: [u8; 4] = [0xf4, 0xef, 0xe2, 0xff];

fn decode(desk: &Desk, input: &str) -> Vec<u8> {
    desk.sh(&format!("ffmpeg -v error {input} -fps_mode passthrough -f rawvideo -pix_fmt rgba -"))
        .stdout
}

/// Mixes levels, as a browser does.
fn over(clear: &[u8], ground: [u8; 4]) -> Vec<u8> {
    let mix = |pixel: &[u8], c: usize| {
        let alpha = f64::from(pixel[3]) / 255.0;
        (f64::from(pixel[c]) * alpha + f64::from(ground[c]) * (1.0 - alpha)).round() as u8
    };
    clear.chunks(4).flat_map(|pixel| [mix(pixel, 0), mix(pixel, 1), mix(pixel, 2), 255]).collect()
}

fn contrast(pixels: &[u8], ground: [u8; 4]) -> f64 {
    mean_change(pixels, &ground.repeat(pixels.len() / 4))
}

#[test]
fn a_transparent_picture_over_its_background_is_the_picture_in_a_browser() {
    let desk = Desk::new();
    for (flags, ground) in [
        ("", BACKGROUND),
        ("--set background=#f4efe2 --set palette=ink", PAPER),
        ("--set blend=add --set particles=9000 --set finish.bloom=0.4", BACKGROUND),
        ("streamlines --fps 24", PAPER),
    ] {
        let flags = format!("{flags} --seed 7 --size 400 --frame 41");
        let (clear, opaque) = (desk.still(&format!("{flags} --transparent")), desk.still(&flags));
        let laid = over(&clear.bytes, ground);
        let kept = contrast(&laid, ground) / contrast(&opaque.bytes, ground);
        assert!(
            (0.98..1.02).contains(&kept) && largest_change(&laid, &opaque.bytes) <= 2,
            "{flags}: {kept}"
        );
        assert!(
            flags.contains("bloom")
                || clear.pixels().iter().filter(|pixel| pixel[3] == 0).count() > 9000
        );
    }
    // The ink keeps its colour on any ground, and ink in the background's own colour is still there.
    for background in ["#0c0e14", "#c83214"] {
        let flags = format!(
            "--set palette=#c83214 --set background={background} --set width=9 --set opacity=1"
        );
        let clear = desk.still(&format!("{flags} --seed 7 --size 200 --frame 40 --transparent"));
        let inked: Vec<_> = clear.pixels().iter().filter(|pixel| pixel[3] > 128).collect();
        let off = inked.iter().map(|pixel| mean_change(&pixel[..3], &[0xc8, 0x32, 0x14]));
        assert!(inked.len() > 3000 && mean(off) < 5.0, "{background}");
    }
}

#[test]
fn a_linear_alpha_over_the_background_is_the_picture_in_a_compositor() {
    let desk = Desk::new();
    let opaque = desk.still("--seed 7 --size 400");
    let clear = desk.still("--seed 7 --size 400 --transparent=linear");
    assert!(clear.pixels().iter().filter(|pixel| (1..255).contains(&pixel[3])).count() > 9000);
    let mix = |pixel: &[u8; 4], c: usize| {
        let alpha = f64::from(pixel[3]) / 255.0;
        level(light(pixel[c]) * alpha + light(BACKGROUND[c]) * (1.0 - alpha)).round() as u8
    };
    let laid =
        clear.pixels().iter().flat_map(|pixel| [mix(pixel, 0), mix(pixel, 1), mix(pixel, 2), 255]);
    assert!(largest_change(&laid.collect::<Vec<_>>(), &opaque.bytes) <= 5);
    assert!(desk.still("still.png") == clear);
}

/// The error of each channel's mean over each 8 × 8 pixels.
fn banding(levels: &[f64], exact: &[f64], width: usize, channels: usize) -> Vec<f64> {
    let mut sums = vec![0.0; levels.len() / 64];
    for (i, (level, exact)) in levels.iter().zip(exact).enumerate() {
        let (x, y) = (i / channels % width, i / channels / width);
        sums[(y / 8 * (width / 8) + x / 8) * channels + i % channels] += (level - exact) / 64.0;
    }
    sums
}

#[test]
fn dither_keeps_a_dark_gradient_true_stands_still_and_loops() {
    let desk = Desk::new();
    let flags = format!("{DARK} --size 320");
    desk.run(&format!("render {flags} --depth 16 -o deep.png"));
    let deep = image::open(desk.path("deep.png")).unwrap().into_rgba16();
    let exact: Vec<f64> = deep.iter().map(|&level| f64::from(level) / 257.0).collect();
    let worst = |more: &str| {
        let levels: Vec<f64> =
            desk.still(&format!("{flags} {more}")).bytes.into_iter().map(f64::from).collect();
        banding(&levels, &exact, 320, 4).into_iter().map(f64::abs).fold(0.0, f64::max)
    };
    assert!(worst("") > 0.4 && worst("--dither") <= 0.1, "{}", worst("--dither"));
    let first = desk.picture("still.png");
    for level in levels() {
        desk.sh(&format!(
            "FLOWFIELD_SIMD={level} flowfield render still.png --threads 3 -o again.png"
        ));
        assert!(desk.picture("again.png") == first, "{level}");
    }
    let lap = desk.run(&format!("render {DARK} --size 80 --dither --loop 0.5 --frames 0..31 -o -"));
    let frames: Vec<_> = lap.chunks(4 * 80 * 60).collect();
    assert!(frames[0] == frames[30] && frames[0] != frames[15]);
    let at =
        |frame| desk.still(&format!("{DARK} --size 80 --dither --set drift=0 --frame {frame}"));
    assert!(at(1) == at(2));

    let luma = |pixel: &[f64]| {
        16.0 + (0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2]) * 219.0 / 255.0
    };
    let exact: Vec<f64> = exact.chunks(4).map(luma).collect();
    let spread = |more: &str| {
        desk.run(&format!("render {flags} --frames 300..305 {more} -o a.mp4"));
        let planes =
            desk.sh("ffmpeg -v error -i a.mp4 -frames:v 1 -f rawvideo -pix_fmt yuv420p -").stdout;
        let levels: Vec<f64> = planes[..320 * 240].iter().copied().map(f64::from).collect();
        mean(banding(&levels, &exact, 320, 1).into_iter().map(f64::abs))
    };
    assert!(spread("--dither") < 0.1 && spread("") > 0.2, "{} {}", spread("--dither"), spread(""));
}

#[test]
fn a_gif_has_honest_delays_an_exact_background_and_needs_no_ffmpeg() {
    let desk = Desk::new();
    for (flags, count) in [("", 50), ("--fps 30 --dither", 60), ("--fps 50", 100)] {
        desk.sh(&format!("PATH= '{PROGRAM}' render --seed 1 --canvas 200x150 --set particles=60 --loop 2 {flags} -o a.gif"));
        let (bytes, exact) = (desk.read("a.gif"), desk.run("render a.gif -o -"));
        let (mut decoder, mut delays) = (gif::Decoder::new(&bytes[..]).unwrap(), Vec::new());
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            delays.push(frame.delay);
        }
        assert!(delays.iter().all(|&delay| delay >= 2));
        assert_eq!(
            (delays.len(), delays.iter().sum::<u16>(), decoder.repeat()),
            (count, 200, gif::Repeat::Infinite)
        );
        let shown = decode(&desk, "-i a.gif");
        assert!(mean_change(&shown, &exact) < 0.5, "{flags}");
        let mut pairs = shown.chunks(4).zip(exact.chunks(4));
        assert!(pairs.all(|(shown, exact)| exact != BACKGROUND || shown == BACKGROUND), "{flags}");
    }
    desk.fails("render --fps 60 -o a.gif", 2, &["--fps 50"]);
}

#[test]
fn a_gifs_background_fades_without_jumps() {
    let desk = Desk::new();
    desk.write(
        "dawn.toml",
        "sketch = 'flowfield'\nseed = 3\n[[keyframes]]\nat = 3.0\nset = { background = '#5a1f3a' }",
    );
    desk.run("render dawn.toml --size 240 --frames 0..80 -o a.gif");
    let (shown, exact) = (decode(&desk, "-i a.gif"), desk.run("render a.gif -o -"));
    let ground = |frame: &[u8]| {
        let mut pixels: Vec<&[u8]> = frame.chunks(4).collect();
        pixels.sort_unstable();
        pixels.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).unwrap()[0].to_vec()
    };
    let grounds: Vec<_> = shown.chunks(4 * 240 * 180).map(ground).collect();
    assert_eq!((grounds.len(), &grounds[79][..3]), (80, &[0x5a, 0x1f, 0x3a][..]));
    assert!(grounds.windows(2).all(|pair| largest_change(&pair[0], &pair[1]) <= 4), "{grounds:?}");
    assert!(mean_change(&shown, &exact) < 0.7);
}

#[test]
fn a_gif_stores_only_what_changes() {
    let desk = Desk::new();
    let size = |flags: &str| {
        desk.run(&format!("render {flags} --seed 7 --size 300 -o a.gif"));
        assert!(
            mean_change(&decode(&desk, "-i a.gif"), &desk.run("render a.gif -o -")) < 1.0,
            "{flags}"
        );
        desk.read("a.gif").len()
    };
    assert!(size("ribbons --frames 0..20") < size("ribbons --frames 0..1") + 19 * 30);
    // Trails that never fade: each frame adds a few specks to a full picture.
    let creeping = "--set particles=40 --set fade=0 --frames";
    assert!(size(&format!("{creeping} 200..220")) < 2 * size(&format!("{creeping} 200..201")));
}

#[test]
fn a_video_loop_has_no_jump_at_its_seam_or_on_the_way_there() {
    let desk = Desk::new();
    let sources = ["flowfield --loop 2", "warp --loop 2 --fps 30", "contours --loop 0.5"];
    for (source, out) in
        sources.into_iter().flat_map(|source| [(source, "a.mp4"), (source, "a.webm")])
    {
        desk.run(&format!("render {source} --seed 7 --size 240 -o {out}"));
        let pixels = decode(&desk, &format!("-i {out}"));
        let frames: Vec<_> = pixels.chunks(4 * 240 * 180).collect();
        let change = |i: usize| mean_change(frames[i], frames[(i + 1) % frames.len()]);
        let mut steps: Vec<f64> = (0..frames.len()).map(change).collect();
        steps.sort_by(f64::total_cmp);
        let worst = steps[steps.len() - 1] / steps[steps.len() / 2];
        assert!(worst <= 1.3, "{source} in {out}: {worst}");
    }
}

#[test]
fn a_transparent_webm_plays_with_its_alpha_in_chromium() {
    let desk = Desk::new();
    desk.run("render --seed 7 --size 320 --transparent --frames 100..112 -o a.webm");
    let exact = desk.run("render a.webm -o -");
    let kept = contrast(&over(&decode(&desk, "-c:v libvpx-vp9 -i a.webm"), BACKGROUND), BACKGROUND)
        / contrast(&over(&exact, BACKGROUND), BACKGROUND);
    assert!((0.9..1.1).contains(&kept), "{kept}");
    let script = "const video = document.querySelector('video');
        video.onerror = () => console.log('alpha: failed;');
        video.onended = () => {
            const pen = new OffscreenCanvas(320, 240).getContext('2d');
            pen.drawImage(video, 0, 0);
            const alphas = pen.getImageData(0, 0, 320, 240).data.filter((_, i) => i % 4 == 3);
            console.log(`alpha: ${alphas.reduce((a, b) => a + b, 0) / alphas.length};`);
        };";
    let video = text(&desk.sh("base64 -w0 a.webm").stdout);
    desk.write("a.html", format!("<video muted autoplay src='data:video/webm;base64,{video}'></video><script>{script}</script>"));
    let line = "exec timeout 100 chromium --headless --disable-gpu --disable-quic --no-first-run \
                --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile \
                $( ((EUID)) || echo --no-sandbox) --enable-logging=stderr --remote-debugging-pipe \
                \"file://$PWD/a.html\" 3<&0 4>/dev/null";
    // The browser runs until its pipe closes.
    let mut browser =
        desk.shell(line).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(browser.stderr.take().unwrap()).lines().map(Result::unwrap);
    let alpha =
        said.find_map(|line| Some(line.split_once("alpha: ")?.1.split_once(';')?.0.to_owned()));
    browser.wait().unwrap();
    let wanted = mean(exact[exact.len() - 4 * 320 * 240..].chunks(4).map(|pixel| pixel[3].into()));
    let ratio = alpha.expect("the video ends").parse::<f64>().unwrap() / wanted;
    assert!(wanted < 100.0 && (0.9..1.1).contains(&ratio), "{ratio}");
}
