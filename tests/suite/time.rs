//! Seeking, frame rates, events, keyframes and loops.

use crate::support::*;

const SMALL: &str = "--seed 7 --canvas 200x150";
const FRAME: usize = 4 * 200 * 150;

fn changes(frames: &[u8]) -> Vec<f64> {
    frames.chunks(FRAME).zip(frames.chunks(FRAME).skip(1)).map(|(a, b)| mean_change(a, b)).collect()
}

#[test]
fn a_range_has_the_pixels_of_a_longer_run() {
    let desk = Desk::new();
    for sketch in sample(SKETCHES, 2) {
        let whole = desk.run(&format!("render {sketch} {SMALL} --frames 0..200 -o -"));
        assert!(
            desk.run(&format!("render {sketch} {SMALL} --frames 100..110 -o -"))
                == whole[100 * FRAME..110 * FRAME],
            "{sketch}"
        );
    }
}

#[test]
fn seeking_gives_the_16_bit_pixels_of_replaying() {
    let desk = Desk::new();
    let changing = "[[events]]\nstep = 300\nset = { lifetime = 31, particles = 900 }\n[[events]]\nstep = 1100\npointer = [50, 50]\n\
        [[events]]\nstep = 1130\npointer = false\nset = { fade = 0.2, drift = 0.01 }\n[[keyframes]]\nat = 25\nset = { speed = 3 }";
    for (index, rest) in
        ["", "[params]\nblend = 'add'\nfade = 0.6\ninertia = 0.8", changing].into_iter().enumerate()
    {
        desk.write("piece.toml", format!("sketch = 'flowfield'\ncanvas = [96, 72]\n{rest}"));
        // Its frames are 20 steps apart, far less than its memory, so every step between them is run.
        let render = "render piece.toml --depth 16 --fps 3";
        desk.run(&format!("{render} --frames 0..86 -o {index}/"));
        for frame in [52, 60, 85] {
            desk.run(&format!("{render} --frame {frame} -o alone{index}/"));
            assert!(
                desk.read(&format!("alone{index}/{frame:05}.png"))
                    == desk.read(&format!("{index}/{frame:05}.png")),
                "{index} {frame}"
            );
        }
    }
}

#[test]
fn lower_rates_keep_the_speed() {
    let desk = Desk::new();
    let at = |fps: &str, frames: &str| {
        desk.run(&format!("render {SMALL} --fps {fps} --frames {frames} -o -"))
    };
    assert!(at("60", "200..240").chunks(FRAME).step_by(2).eq(at("30", "100..120").chunks(FRAME)));
    // At 24, a frame is two and a half steps. Rounding to two and three in turn would judder.
    let film = changes(
        &desk.run(&format!("render clouds {SMALL} --set drift=0.01 --fps 24 --frames 0..25 -o -")),
    );
    assert!(film.windows(2).all(|pair| (pair[0] / pair[1] - 1.0).abs() < 0.05), "{film:?}");
    let (between, steps) = (at("24", "81..82"), at("60", "202..204"));
    let blend: Vec<u8> = (0..FRAME)
        .map(|i| level((light(steps[i]) + light(steps[FRAME + i])) / 2.0).round() as u8)
        .collect();
    assert!(largest_change(&between, &blend) <= 1);
}

#[test]
fn keyframes_hit_their_values_on_time() {
    let desk = Desk::new();
    let keys = "[[keyframes]]\nat = 0.5\nset = { frequency = 7, octaves = 8 }\nease = 'linear'\n[[keyframes]]\nat = 1.1\nset = { frequency = 2 }";
    desk.write("eased.toml", format!("sketch = 'terrain'\n{keys}"));
    for (frame, frequency, octaves) in
        [(0, 3.0, 4), (15, 5.0, 6), (30, 7.0, 8), (48, 4.5, 8), (66, 2.0, 8), (200, 2.0, 8)]
    {
        let fixed = desk.still(&format!(
            "terrain --seed 0 --frame {frame} --set frequency={frequency} --set octaves={octaves}"
        ));
        assert!(desk.still(&format!("eased.toml --frame {frame}")) == fixed, "{frame}");
    }
    desk.write("dawn.toml", "sketch = 'flowfield'\n[params]\nopacity = 0\n[[keyframes]]\nat = 1\nset = { background = '#f80' }");
    let [start, middle, end] = [0, 30, 60]
        .map(|frame| desk.still(&format!("dawn.toml --size 8 --frame {frame}")).at(0, 0));
    assert!(start == BACKGROUND && end == [255, 0x88, 0, 255] && (80..180).contains(&middle[0]));
    assert_eq!(desk.still("dawn.toml --size 8 --set background=red").at(0, 0), [255, 0, 0, 255]);
}

#[test]
fn changing_the_drift_never_makes_the_field_jump() {
    let desk = Desk::new();
    let fastest =
        changes(&desk.run(&format!("render clouds {SMALL} --set drift=0.02 --frames 0..20 -o -")))
            .into_iter()
            .fold(0.0, f64::max);
    for change in [
        "[[keyframes]]\nat = 100\nset = { drift = 0.004 }\n[[keyframes]]\nat = 100.5",
        "[[events]]\nstep = 6010",
    ] {
        desk.write("piece.toml", format!("sketch = 'clouds'\n{change}\nset = {{ drift = 0.02 }}"));
        let moves =
            changes(&desk.run(&format!("render piece.toml {SMALL} --frames 5990..6040 -o -")));
        assert!(
            moves.iter().all(|&moved| moved < 1.4 * fastest) && moves[48] > 3.0 * moves[0],
            "{moves:?}"
        );
    }
}

#[test]
fn every_sketch_and_basis_loops() {
    let desk = Desk::new();
    let bases = ["simplex", "classic", "p5"]
        .map(|basis| format!("flowfield --set basis={basis} --set particles=300"));
    for source in sample(SKETCHES.into_iter().chain(bases.iter().map(String::as_str)), 2) {
        // Many cells on the canvas, so that its speed is the field's average and not one spot's.
        let cells = match source {
            "terrain" => "frequency=10",
            // A loop has one gathering, so it is compared with a period of the same length.
            "lettering" => "scale=0.025 --set period=2",
            // And one orbit.
            "tendrils" => "period=2",
            _ => "scale=0.025",
        };
        let moving = format!("render {source} {SMALL} --set drift=0.002 --set {cells}");
        let frames = desk.run(&format!("{moving} --loop 2 --frames 0..240 -o -"));
        assert!(largest_change(&frames[..120 * FRAME], &frames[120 * FRAME..]) <= 1, "{source}");
        let inside = changes(&frames[..120 * FRAME]);
        let seam = mean_change(&frames[119 * FRAME..120 * FRAME], &frames[..FRAME]);
        assert!(
            seam > 0.0 && seam <= 1.25 * inside.iter().copied().fold(0.0, f64::max),
            "{source}"
        );
        if ["streamlines", "ribbons", "portrait"].contains(&source) {
            // Laid afresh at each step, they change as much at any speed. But twice the drift must
            // go round the same circle in half the time.
            desk.write("start.toml", format!("sketch = '{source}'\nstep = 0"));
            let [slow, fast] = ["0.002 --loop 2 --fps 30", "0.004 --loop 1"].map(|flags| {
                desk.run(&format!("render start.toml {SMALL} --set drift={flags} -o -"))
            });
            assert!(slow == fast && slow[..FRAME] != slow[30 * FRAME..][..FRAME], "{source}");
            continue;
        }
        let speed = mean(inside.into_iter())
            / mean(changes(&desk.run(&format!("{moving} --frames 240..360 -o -"))).into_iter());
        println!("{source}: {speed:.2} of the speed without a loop");
        assert!((0.8..1.25).contains(&speed), "{source}");
    }
}

#[test]
fn a_loop_starts_from_the_moment_and_drops_the_events() {
    let desk = Desk::new();
    desk.write("live.toml", "sketch = 'warp'\nstep = 500\n[[events]]\nstep = 90\nseed = 4\n[[events]]\nstep = 200\nset = { drift = 0.01, warp = 1 }");
    assert!(desk.still("live.toml --size 200") == desk.still("live.toml --size 200 --loop 3"));
    let piece = desk.piece("still.png");
    assert!(
        !piece.contains_key("events")
            && piece["loop"].as_float() == Some(3.0)
            && piece["seed"].as_integer() == Some(4)
    );
    assert_eq!(desk.run("render still.png -o -").len(), 180 * FRAME);
}

#[test]
fn what_cannot_loop_says_what_would() {
    let desk = Desk::new();
    desk.fails("render --loop 2 --set fade=0 -o a.gif", 2, &["fade=0", "fade=0.05"]);
    desk.fails("render --loop 2 --set fade=0.00001 -o a.gif", 2, &["larger fade"]);
    desk.fails("render --loop 2 --set lifetime=0 -o a.gif", 2, &["lifetime=0", "lifetime=90"]);
    desk.fails("render --loop 2.01 -o a.mp4", 2, &["whole number of frames"]);
    desk.fails("render --loop 2.5 -o a.gif", 2, &["whole number of frames", "--loop 2.4"]);
    desk.write("open.toml", "sketch = 'clouds'\n[[keyframes]]\nat = 1\nset = { falloff = 0.9 }");
    desk.fails("render open.toml --loop 2 -o a.gif", 2, &["falloff", "at 2 seconds"]);
    assert_eq!(desk.list(""), ["open.toml"]);
}

#[test]
fn a_seed_replaces_every_seed_of_a_take_and_a_loop_says_where_it_starts() {
    let desk = Desk::new();
    let take = |first: u32, second: u32| {
        format!(
            "sketch = 'clouds'\nseed = {first}\nstep = 40\n[[events]]\nstep = 10\nseed = {second}"
        )
    };
    desk.write("take.toml", take(1, 2));
    desk.write("fives.toml", take(5, 5));
    for flags in ["--frames 0..20", "--loop 0.5"] {
        let frames = |source: &str| desk.run(&format!("render {source} --size 40 {flags} -o -"));
        assert!(frames("take.toml --seed 5") == frames("fives.toml"), "{flags}");
    }
    assert!(
        text(&desk.sh("flowfield render take.toml --loop 1 -o a.toml").stderr).contains("step 40")
    );
    desk.write("frame.toml", "take = 'take.toml'\nloop = 1");
    desk.fails("render frame.toml -o a.png", 2, &["frame.toml:2", "--loop"]);
}
