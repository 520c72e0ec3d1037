//! Motion blur.

use flowfield::Piece;
use flowfield::prelude::*;

use crate::support::*;

choice! {
    pub enum Mover { Time = "time", Phase = "phase", Update = "update", Parameter = "parameter" }
}

params! {
    pub struct Params {
        /// What moves the bar.
        mover: Mover = Mover::Time;
        /// Where the bar starts.
        left: f32 = 0.0, -1000.0..=1000.0;
    }
}

/// A white bar 4 wide that moves 24 a step, over a square that stands still.
struct Bar(f32);

impl Sketch for Bar {
    const NAME: &str = "bar";
    const CANVAS: [u32; 2] = [240, 8];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self(-24.0)
    }

    fn update(&mut self, _: &Context, _: &Params) {
        self.0 += 24.0;
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let moved = match p.mover {
            Mover::Time => 24.0 * 60.0 * cx.time(),
            Mover::Phase => 240.0 * cx.phase().unwrap(),
            Mover::Update => self.0 + 24.0 * cx.fraction(),
            Mover::Parameter => 0.0,
        };
        canvas.clear();
        canvas.rect([p.left + moved, 0.0], [4.0, 4.0], WHITE);
        canvas.rect([100.0, 4.0], [4.0, 4.0], WHITE);
    }

    fn memory(p: &Params) -> Memory {
        if p.mover == Mover::Update { Memory::UNKNOWN } else { Memory::NONE }
    }
}

/// The light along the bar's row of a still. It checks that the square is sharp.
fn streak(text: &str) -> Vec<f64> {
    let desk = Desk::new();
    Piece::from_toml::<Bar>(&format!("sketch = 'bar'\n{text}"))
        .unwrap()
        .save(desk.path("a.png"))
        .unwrap();
    let picture = desk.picture("a.png");
    assert_eq!([99, 100, 103, 104].map(|x| picture.at(x, 6)[0]), [0, 255, 255, 0]);
    (0..240).map(|x| light(picture.at(x, 1)[0])).collect()
}

/// Asserts that the bar's light is spread evenly over a move.
#[track_caller]
fn assert_smeared(streak: &[f64], from: usize, length: usize) {
    for (x, &light) in streak.iter().enumerate() {
        let covered = |t: f64| ((x as f64 + 1.0).min(t + 4.0) - (x as f64).max(t)).max(0.0);
        let exact = mean(
            (0..1000).map(|i| covered(from as f64 + length as f64 * (f64::from(i) + 0.5) / 1e3)),
        );
        assert!((light - exact).abs() < 0.02, "{x}: {light} for {exact}");
    }
}

#[test]
fn whatever_moves_a_mark_its_light_is_spread_over_the_time_that_the_shutter_is_open() {
    let keyframes = "keyframes = [{ at = 0.5, ease = 'linear', set = { left = 720 } }]";
    for mover in [
        "params.mover = 'time'",
        "params.mover = 'update'",
        "params.mover = 'parameter'\ndrive.left = '1440 * t'",
        &format!("params.mover = 'parameter'\n{keyframes}"),
    ] {
        for (fps, degrees, frame, from, length) in
            [(60, 180, 2, 48, 12), (30, 180, 1, 48, 24), (24, 360, 1, 60, 60), (24, 90, 1, 60, 15)]
        {
            let step = f64::from(frame * 60) / f64::from(fps);
            let output = format!("output = {{ fps = {fps}, shutter = {degrees}, samples = 64 }}");
            assert_smeared(&streak(&format!("step = {step}\n{output}\n{mover}")), from, length);
        }
    }
}

#[test]
fn a_jump_at_the_next_frame_leaves_no_trace() {
    let output = "step = 9\noutput = { shutter = 360, samples = 64 }";
    let lap = format!("{output}\nloop = {}", 10.0 / 60.0);
    assert_smeared(&streak(&format!("{lap}\nparams.mover = 'phase'")), 216, 24);
    assert_smeared(
        &streak(&format!("{lap}\nparams.mover = 'parameter'\ndrive.left = '240 * fract(phase)'")),
        216,
        24,
    );
    let cut = "params.mover = 'update'\nevents = [{ step = 10, seed = 3 }]";
    assert_smeared(&streak(&format!("{output}\n{cut}")), 216, 24);
}

#[test]
fn a_picture_that_stands_still_keeps_its_pixels() {
    let desk = Desk::new();
    let [sharp, blurred] = ["", "--shutter 360"]
        .map(|flags| desk.still(&format!("ribbons --seed 3 --size 160 {flags}")));
    assert!(sharp == blurred);
}

#[test]
fn trails_drifts_and_simulations_are_near_the_mean_of_their_steps_in_linear_light() {
    let desk = Desk::new();
    for sketch in ["flowfield --set speed=8", "ridged --set drift=0.01", "slime"] {
        let clip = format!("render {sketch} --seed 3 --canvas 160x120");
        let sharp = desk.run(&format!("{clip} --frames 20..25 -o -"));
        let sharp: Vec<_> = sharp.chunks(4 * 160 * 120).collect();
        let blurred = desk.run(&format!("{clip} --fps 15 --shutter 360 --frames 5..6 -o -"));
        let weights = [0.125, 0.25, 0.25, 0.25, 0.125];
        let exact = |i: usize| {
            level(sharp.iter().zip(weights).map(|(own, weight)| weight * light(own[i])).sum())
        };
        let error =
            mean(blurred.iter().enumerate().map(|(i, &own)| (f64::from(own) - exact(i)).abs()));
        let change = mean_change(&blurred, sharp[2]);
        assert!(error < change / 3.0, "{sketch}: {error} {change}");
    }
}

#[test]
fn a_blurred_loop_closes_and_a_frame_is_the_same_by_any_route() {
    let desk = Desk::new();
    desk.write("a.toml", "canvas = [120, 90]\n[[layers]]\nsketch = 'flowfield'\nparams = { fade = 0.3, lifetime = 20 }\n[[layers]]\nsketch = 'text'\n");
    let piece = "a.toml --seed 3 --loop 0.5 --fps 24 --shutter 360 --drive 'text.turn=phase'";
    let clip = desk.run(&format!("render {piece} --frames 0..13 -o -"));
    let frames: Vec<_> = clip.chunks(4 * 120 * 90).collect();
    assert!(largest_change(frames[0], frames[12]) <= 1 && frames[0] != frames[6]);
    for (level, threads) in levels().into_iter().zip([1, 3, 2].into_iter().cycle()) {
        desk.sh(&format!(
            "FLOWFIELD_SIMD={level} flowfield render {piece} --frame 5 --threads {threads} -o a.png"
        ));
        assert!(desk.picture("a.png").bytes == frames[5], "{level}");
    }
    assert_eq!(desk.piece("a.png")["output"]["shutter"].as_integer(), Some(360));
    assert!(desk.still("a.png").bytes == frames[5]);
    assert!(desk.still("a.png --shutter 0").bytes != frames[5]);
}

#[test]
fn a_pdf_with_a_shutter_is_pixels() {
    let desk = Desk::new();
    desk.run("render text --drive turn=t --shutter 180 --paper A6 --dpi 50 -o a.pdf");
    assert!(text(&desk.sh("pdfimages -list a.pdf").stdout).contains(" image "));
}

#[test]
fn a_wrong_shutter_is_refused() {
    let desk = Desk::new();
    for (flags, said) in [
        ("--shutter 400 -o a.png", "out of range; use 0 to 360"),
        ("--shutter -1 -o a.png", "out of range; use 0 to 360"),
        ("--shutter 1/50 -o a.png", "give degrees of a frame"),
        ("--shutter 180 --samples 1 -o a.png", "use 2 to 1024"),
        ("--samples 32 -o a.png", "add --shutter 180"),
        ("--shutter 180 -o a.svg", "only for pixels"),
    ] {
        desk.fails(&format!("render {flags}"), 2, &[said]);
    }
}
