//! What holds for every simulation: one picture by any route, and checkpoints within their limit.

use flowfield::prelude::*;
use flowfield::{Piece, Player};

use crate::support::*;

/// A simulation over a ground, round a word, with every kind of guide and some stirring.
fn directed(sketch: &str) -> String {
    format!(
        r##"canvas = [320, 200]
seed = 3
events = [{{ step = 10, pointer = [60, 150] }}, {{ step = 30, pointer = false }}]
layers = [
    {{ name = "word", sketch = "text", params = {{ text = "Ab", size = 70, background = "#402030" }} }},
    {{ name = "it", sketch = "{sketch}", params.palette = "lagoon" }},
]
guides = [
    {{ kind = "curve", points = [[0, 190], [150, 30], [320, 20]], reach = 50 }},
    {{ kind = "vortex", at = [260, 140], reach = 50 }},
    {{ kind = "attractor", at = [40, 40], reach = 40 }},
    {{ kind = "obstacle", layer = "word" }},
]
"##
    )
}

#[test]
fn a_frame_has_the_same_bits_played_sought_or_from_a_checkpoint_on_any_threads_and_level() {
    const FRAME: usize = 4 * 320 * 200;
    let desk = Desk::new();
    for sketch in SIMULATIONS {
        desk.write("a.toml", directed(sketch));
        let render = |level: &str, flags: &str| {
            desk.sh(&format!("FLOWFIELD_SIMD={level} flowfield render a.toml {flags} -o -")).stdout
        };
        let played = render("", "--frames 0..45");
        let last = &played[44 * FRAME..];
        assert!(last != &played[43 * FRAME..44 * FRAME], "{sketch}");
        let ways = levels().into_iter().map(|level| (level, 2)).chain([("", 1), ("", 7)]);
        for (level, threads) in ways {
            assert!(
                render(level, &format!("--frame 44 --threads {threads}")) == last,
                "{sketch} {level}"
            );
            // The second cell has the first one's checkpoint.
            let sweep = "--seed 3 --frame 44 --size 320 --sweep it.palette=ember,lagoon";
            desk.sh(&format!(
                "FLOWFIELD_SIMD={level} flowfield sheet a.toml {sweep} --threads {threads} -o a.png"
            ));
            let sheet = desk.picture("a.png");
            let cell = (12..212).flat_map(|y| (344..664).map(move |x| (x, y)));
            assert!(
                cell.flat_map(|(x, y)| sheet.at(x, y)).eq(last.iter().copied()),
                "{sketch} {level}"
            );
        }
    }
}

#[test]
fn a_drive_acts_from_the_step_at_which_it_differs() {
    let desk = Desk::new();
    for sketch in SIMULATIONS {
        let still = |drive: &str, frame: u32| {
            desk.still(&format!(
                "{sketch} --seed 1 --canvas 240x160 --drive 'speed={drive}' --frame {frame}"
            ))
        };
        let faster = "1 + 2 * clamp(t - 1, 0, 1)";
        assert!(
            still(faster, 60) == still("1", 60) && still(faster, 90) != still("1", 90),
            "{sketch}"
        );
    }
}

#[test]
fn four_times_the_size_shows_the_same_state() {
    let desk = Desk::new();
    for sketch in SIMULATIONS {
        let shrunk = |flags: &str, factor: usize| {
            desk.still(&format!(
                "{sketch} --canvas 480x320 --frame 150 --size {} {flags}",
                480 * factor
            ))
            .shrunk(factor)
        };
        let small = shrunk("--seed 7", 1);
        let [large, other] = [shrunk("--seed 7", 4), shrunk("--seed 8", 1)].map(|lights| {
            mean(small.iter().zip(lights).map(|(&a, b)| (level(a) - level(b)).abs()))
        });
        println!(
            "{sketch}: {large:.2} levels from the large picture, {other:.2} from another seed"
        );
        assert!(large < other / 4.0, "{sketch}");
    }
}

#[test]
fn a_loop_closes_says_that_it_cross_fades_and_reopens() {
    let desk = Desk::new();
    for sketch in SIMULATIONS {
        let flags = format!("{sketch} --seed 2 --canvas 240x160 --frame 100");
        desk.run(&format!("render {flags} -o moment.png"));
        let output = desk.sh("flowfield render moment.png --loop 1.5 --frames 0..91 -o -");
        assert!(text(&output.stderr).contains("cross-fades its end into its start"));
        let frames: Vec<_> = output.stdout.chunks(4 * 240 * 160).collect();
        let changes: Vec<_> = frames.windows(2).map(|pair| mean_change(pair[0], pair[1])).collect();
        assert!(frames[0] == frames[90] && changes[89] < 1.5 * changes[0], "{sketch}: {changes:?}");
        assert!(mean_change(frames[0], frames[59]) > 2.0 * changes[89], "{sketch}");
        desk.run("render moment.png --loop 1.5 --frame 75 -o loop.png");
        assert!(desk.still("loop.png").bytes == frames[75], "{sketch}");
    }
}

#[test]
fn a_long_seek_shows_its_progress_and_can_be_cancelled() {
    let desk = Desk::new();
    let line = "exec script -qefc 'echo $$ > pid; exec flowfield render slime --frame 5000000 -o a.png' screen > /dev/null";
    let mut terminal = desk.shell(line).env("TERM", "xterm").spawn().unwrap();
    wait_for("the bar", || {
        std::fs::read(desk.path("screen"))
            .ok()
            .filter(|shown| text(shown).contains("/5000000 steps"))
    });
    desk.sh("kill -INT $(cat pid)");
    assert_eq!(wait_for("the end", || terminal.try_wait().unwrap()).code(), Some(130));
    assert_eq!(desk.list(""), ["pid", "screen"]);
}

#[test]
fn an_export_reopens() {
    let desk = Desk::new();
    for sketch in SIMULATIONS {
        desk.write("a.toml", directed(sketch));
        desk.sh("flowfield render a.toml --frame 35 -o a.png; flowfield render a.png -o b.png");
        assert!(desk.read("a.png") == desk.read("b.png"), "{sketch}");
    }
}

#[test]
fn the_manuals_pieces_draw() {
    let (desk, blocks) = (Desk::new(), code_blocks("docs/simulations.md", "toml"));
    assert!(!blocks.is_empty());
    for block in blocks {
        desk.write("a.toml", &block);
        let said = desk.sh("flowfield render a.toml --frame 30 --size 80 -o a.png").stderr;
        assert_eq!(text(&said), "wrote a.png\n");
    }
}

/// Eight megabytes of state, of which the library knows nothing.
#[derive(Clone)]
struct Heavy(Vec<u8>);

impl Sketch for Heavy {
    const NAME: &str = "heavy";
    type Params = ();

    fn new(_: &Context, (): &()) -> Self {
        Self(vec![1; 8 << 20])
    }

    fn update(&mut self, cx: &Context, (): &()) {
        self.0[0] ^= cx.step_random(0).index(256) as u8;
    }

    fn draw(&self, _: &Context, (): &(), canvas: &mut Canvas) {
        canvas.background(Color::hex(self.0[0].into()));
    }

    fn memory((): &()) -> Memory {
        Memory::checkpoints::<Self>()
    }
}

#[test]
fn checkpoints_stay_within_their_limit() {
    const NAME: &str = "simulations::checkpoints_stay_within_their_limit";
    let held = || memory_stats::memory_stats().unwrap().physical_mem >> 20;
    if std::env::var_os("FLOWFIELD_CHECKPOINT_MB").is_some() {
        let before = held();
        for seed in 0..6 {
            let mut player = Player::new(&Piece::new::<Heavy>(seed), [8, 6]).unwrap();
            [1500, 700, 1499].into_iter().for_each(|step| player.seek(step).unwrap());
        }
        return println!("grew by {}.", held() - before);
    }
    // With no limit it would keep 2,400 MB.
    let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
    alone.args(["--exact", NAME, "--nocapture"]).env("FLOWFIELD_CHECKPOINT_MB", "100");
    let said = text(&alone.output().unwrap().stdout);
    let grown: u32 =
        said.split("grew by ").nth(1).unwrap().split('.').next().unwrap().parse().unwrap();
    assert!((80..140).contains(&grown), "{grown} MB");
}
