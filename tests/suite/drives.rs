//! Formulas that set numbers, and palettes that ease.

use crate::support::*;

const SMALL: &str = "--seed 7 --canvas 96x72";
const FRAME: usize = 4 * 96 * 72;

#[test]
fn a_drive_sets_its_number_within_its_range_from_the_undriven_values() {
    let desk = Desk::new();
    let terrain = |flags: &str| desk.still(&format!("terrain {SMALL} --set drift=0 {flags}"));
    for (driven, fixed) in [
        ("--drive 'frequency=2 + t' --frame 90", "--set frequency=3.5"),
        ("--drive 'frequency=frequency + wave(4)' --frame 60", "--set frequency=4"),
        ("--drive octaves=2.6 --drive 'frequency=1/0 + 2'", "--set octaves=3 --set frequency=2"),
        ("--drive octaves=-1e9", "--set octaves=1"),
        (
            "--drive octaves=frequency --drive frequency=octaves",
            "--set octaves=3 --set frequency=4",
        ),
    ] {
        assert!(terrain(driven) == terrain(fixed), "{driven}");
    }
    let driven = terrain("--drive 'frequency=5 + 3*noise(t)' --drive finish.exposure=-1");
    assert!(desk.still("still.png") == driven);
    assert!(desk.still("still.png --set frequency=3 --drive finish.exposure=") == terrain(""));
    assert!(!desk.piece("still.png").contains_key("drive"));
}

#[test]
fn a_wrong_drive_is_refused() {
    let desk = Desk::new();
    for (drive, part) in [
        ("width=1 + bas", "width: column 5: unknown name \"bas\"; did you mean \"bass\""),
        ("width=x", "has no x"),
        ("width=[1, 2]", "one number, not a pair"),
        ("palette=1", "only numbers"),
        ("widht=1", "did you mean \"width\""),
        ("width", "NAME=FORMULA"),
    ] {
        desk.fails(&format!("render --drive '{drive}' -o a.png"), 2, &[part]);
    }
    desk.fails("render --set width=1+bass -o a.png", 2, &["goes after --drive"]);
    desk.fails("render --drive width=1+t --loop 2 -o a.gif", 2, &["width uses t"]);
    desk.write("a.toml", "sketch = 'flowfield'\n[drive]\nspeed = '2'\nwidth = '1 +'");
    desk.fails("render a.toml -o a.png", 2, &["a.toml:4: width: column 4"]);
}

#[test]
fn seeking_a_driven_piece_gives_the_pixels_of_replaying() {
    let desk = Desk::new();
    let drives = "[drive]\nfade = 'max(0, 0.4*wave(1.3))'\ndrift = 'drift + 0.004*noise(t)^2'\n\
        particles = '300 + 200*wave(0.7)'\nwidth = '2 + wave(3)'";
    let events = "[[events]]\nstep = 200\nseed = 3\n[[events]]\nstep = 500\nset = { drift = 0.01 }";
    for rest in ["", events, "lifetime = '40 + 30*wave(2)'"] {
        desk.write("a.toml", format!("sketch = 'flowfield'\n{drives}\n{rest}"));
        let whole = desk.run(&format!("render a.toml {SMALL} --frames 0..1300 -o -"));
        for frame in [700, 1299] {
            let alone = desk.still(&format!("a.toml {SMALL} --frame {frame}"));
            assert!(alone.bytes == whole[frame * FRAME..][..FRAME], "{rest} {frame}");
        }
    }
}

mod counted {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use flowfield::{Piece, Player, prelude::*};

    static STEPS: AtomicU32 = AtomicU32::new(0);

    params! {
        struct Params {
            fade: f32 = 0.1, 0.0..=1.0;
        }
    }

    struct Counter;

    impl Sketch for Counter {
        const NAME: &str = "counter";
        type Params = Params;

        fn new(_: &Context, _: &Params) -> Self {
            Self
        }

        fn draw(&self, _: &Context, _: &Params, _: &mut Canvas) {
            STEPS.fetch_add(1, Relaxed);
        }

        fn memory(p: &Params) -> Memory {
            Memory::trails(90, p.fade)
        }
    }

    #[test]
    fn a_far_step_takes_a_bounded_number_of_steps_although_the_fade_never_rests() {
        let mut piece = Piece::new::<Counter>(0);
        piece.set_drive("fade", "0.05 + 0.05*wave(1)").unwrap();
        Player::new(&piece, [4, 3]).unwrap().seek(5_000_000).unwrap();
        assert!((700..1200).contains(&STEPS.load(Relaxed)), "{STEPS:?}");
    }
}

#[test]
fn a_driven_drift_is_summed_and_drives_loop() {
    let desk = Desk::new();
    let clouds = |flags: &str| desk.still(&format!("clouds {SMALL} {flags}")).bytes;
    // A whole wave adds up to nothing, and half of one does not.
    for (frame, is_same) in [(6000, true), (6060, false)] {
        let driven = clouds(&format!("--drive 'drift=0.01 + 0.008*wave(2)' --frame {frame}"));
        let change = largest_change(&driven, &clouds(&format!("--set drift=0.01 --frame {frame}")));
        assert_eq!(change <= 1, is_same, "{change}");
    }
    let drives = "--drive 'drift=0.003 + 0.002*wave(0.9)' --drive 'width=1 + 2*noise(0)' \
        --drive 'fade=0.2 + 0.1*sin(tau*phase)' --set 'formula=noise(u, v) + 0.2*wave(0.7)'";
    let laps = desk.run(&format!("render {SMALL} {drives} --loop 1 --frames 0..120 -o -"));
    assert!(largest_change(&laps[..60 * FRAME], &laps[60 * FRAME..]) <= 1);
    assert!(largest_change(&laps[..FRAME], &laps[FRAME..2 * FRAME]) > 20);
    // Two laps are alike even if a drive jumps between them, so the seam is measured too.
    let flags = "--set drift=0 --drive 'finish.exposure=wave(0.8)' --loop 1";
    let lap = desk.run(&format!("render clouds {SMALL} {flags} -o -"));
    let frames: Vec<_> = lap.chunks(FRAME).collect();
    let change = |frame: usize| mean_change(frames[frame], frames[(frame + 1) % 60]);
    assert!(change(59) > 0.0 && change(59) <= 1.25 * (0..59).map(change).fold(0.0, f64::max));
}

#[test]
fn a_palette_eases_without_a_jump_whatever_its_length() {
    let desk = Desk::new();
    for (from, to) in [("ember", "lagoon"), ("gray", "dusk"), ("#fc0", "ink")] {
        let keys =
            format!("params.palette = '{from}'\n[[keyframes]]\nat = 1\nset.palette = '{to}'");
        desk.write("a.toml", format!("sketch = 'warp'\nparams.drift = 0\n{keys}"));
        let clip = desk.run(&format!("render a.toml {SMALL} --frames 0..61 -o -"));
        let frames: Vec<_> = clip.chunks(FRAME).collect();
        let whole = mean_change(frames[0], frames[60]);
        assert!(
            frames.windows(2).all(|pair| mean_change(pair[0], pair[1]) < whole / 15.0),
            "{from}"
        );
        assert!(mean_change(frames[0], frames[30]) > whole / 4.0);
        assert!(desk.still(&format!("a.toml {SMALL} --set 'palette={to}'")).bytes == frames[60]);
    }
    desk.run("render a.toml -o b.toml");
    assert_eq!(desk.piece("b.toml")["format"], 3.into());
}
