//! Our speed as ratios to peers, taken side by side.
//!
//! `cargo bench --no-default-features [-- WORD]` runs the rows whose names hold WORD. Each side of
//! a row is a process of its own, the sides take turns, and the median of the rounds is printed.
//! The ratios to peers are also drawn as a chart.

mod commands;
mod ours;
mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

const ROUNDS: usize = 5;
/// For the rows against quick-noise, where the sides differ by less than a busy machine's rounds do.
const CLOSE_ROUNDS: usize = 25;

/// The name, our work, our threads, the peer's work, and the ratio that it must reach.
#[rustfmt::skip]
const AGAINST_PEERS: [(&str, &str, u32, &str, f64); 10] = [
    ("scattered 3D noise / quick-noise", "scattered", 1, "quick-scattered", 1.0),
    ("scattered 3D noise / noise", "scattered", 1, "noise", 30.0),
    ("1080p noise slice / quick-noise", "slice", 1, "quick-slice", 1.0),
    ("1200 particles / baseline", "flowfield 800 600", 2, "baseline 1200 800 600", 5.0),
    ("100,000 particles / baseline", "flowfield 1920 1080 particles=100000", 2, "baseline 100000 1920 1080", 25.0),
    ("1,000,000 particles / baseline", MILLION, 2, "baseline 1000000 1920 1080", 50.0),
    ("warp / pixel loop", "warp 1920 1080", 2, "warp", 20.0),
    ("ridged / pixel loop", "ridged 1920 1080", 2, "ridged", 20.0),
    ("contours / pixel loop", "contours 1920 1080", 2, "contours", 20.0),
    ("clouds / pixel loop", "clouds 1920 1080", 2, "clouds", 20.0),
];

const MILLION: &str = "flowfield 1920 1080 particles=1000000";
const RIDGED: &str = "ridged 1920 1080";
const USUAL: &str = "flowfield 1920 1080 particles=100000";

/// The name, then two pieces of our own work with their threads.
#[rustfmt::skip]
const AGAINST_OURSELVES: [(&str, [(&str, u32); 2]); 10] = [
    ("scaling: one thread / two, a million particles", [(MILLION, 1), (MILLION, 2)]),
    ("scaling: a million particles / 100,000", [(MILLION, 2), (USUAL, 2)]),
    ("cliff: scale=0.05 / usual, 100,000 particles", [("flowfield 1920 1080 particles=100000 scale=0.05", 2), (USUAL, 2)]),
    ("cliff: scale=0.05 / usual, contours", [("contours 1920 1080 scale=0.05", 2), ("contours 1920 1080", 2)]),
    ("cliff: width=12 / usual, 100,000 particles", [("flowfield 1920 1080 particles=100000 width=12", 2), (USUAL, 2)]),
    ("cliff: all in one sink / usual, 100,000 particles", [("sink 1920 1080", 2), (USUAL, 2)]),
    ("finish: bloom and grain / none, ridged", [("ridged 1920 1080 finish.bloom=0.5 finish.grain=0.5", 2), (RIDGED, 2)]),
    ("finish: blur of 8 pixels, the slowest / none, ridged", [("ridged 1920 1080 finish.blur=8", 2), (RIDGED, 2)]),
    ("symmetry: 12 copies / none, 100,000 trails in all", [("flowfield 1920 1080 particles=100000 symmetry=6 mirror=true", 2), (USUAL, 2)]),
    ("formula: typed / built in, 200,000 particles", [("flowfield 1920 1080 particles=200000 formula=noise(x*scale,y*scale)*turns", 2), ("flowfield 1920 1080 particles=200000", 2)]),
];

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let Some(("work", words)) =
        arguments.split_first().map(|(first, rest)| (first.as_str(), rest))
    {
        return println!("{}", ours::time(words).expect("the work is valid"));
    }
    if arguments == ["print-layers"] {
        return ours::print_layers().expect("the print is saved");
    }
    let wanted = |name: &str| arguments.iter().all(|word| name.contains(word));
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let peers = build_peers(scratch);
    let mut bars = Vec::new();
    println!(
        "| work / peer | peer, ms | ours, ms | ratio | ratio at AVX2 | must reach | rounds that do |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for (name, work, threads, peer, least) in AGAINST_PEERS.into_iter().filter(|row| wanted(row.0))
    {
        let mut theirs = Command::new(&peers);
        theirs.args(peer.split(' '));
        let mut capped = worker(work, threads);
        capped.env("FLOWFIELD_SIMD", "avx2");
        let count = if peer.starts_with("quick") { CLOSE_ROUNDS } else { ROUNDS };
        let rounds = run_rounds(count, [theirs, worker(work, threads), capped], printed_seconds);
        let reached = rounds.iter().filter(|[theirs, best, _]| theirs / best >= least).count();
        let [theirs, best, capped] = medians(&rounds);
        println!(
            "| {name} | {:.2} | {:.2} | **{:.2}** | {:.2} | {least} | {reached} of {count} |",
            theirs * 1e3,
            best * 1e3,
            theirs / best,
            theirs / capped
        );
        bars.push((name, theirs / best, least));
    }
    println!("\n| first / second | first, ms | second, ms | ratio |\n|---|--:|--:|--:|");
    for (name, sides) in AGAINST_OURSELVES.into_iter().filter(|row| wanted(row.0)) {
        print_pair(
            name,
            take_turns(sides.map(|(work, threads)| worker(work, threads)), printed_seconds),
        );
    }
    commands::run(&wanted);
    std::fs::write(scratch.join("speed.svg"), chart(&bars)).expect("the build folder is writable");
    println!("\nThe chart is {}", scratch.join("speed.svg").display());
}

fn print_pair(name: &str, [first, second]: [f64; 2]) {
    println!("| {name} | {:.1} | {:.1} | {:.2} |", first * 1e3, second * 1e3, first / second);
}

fn build_peers(scratch: &Path) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--locked", "--target-dir"]).arg(scratch.join("peers"));
    // RUSTFLAGS would replace the peers' own flags.
    cargo
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers"))
        .env_remove("RUSTFLAGS");
    assert!(cargo.status().expect("cargo runs").success(), "the peers did not build");
    scratch.join("peers/release/peers")
}

fn worker(work: &str, threads: u32) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
    command.arg("work").args(work.split(' ')).env("RAYON_NUM_THREADS", threads.to_string());
    command
}

fn printed_seconds(command: &mut Command) -> f64 {
    let output = command.output().expect("it starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().parse().expect("it prints seconds")
}

/// Each command's median over the rounds.
fn take_turns<const N: usize>(
    commands: [Command; N],
    measure: impl Fn(&mut Command) -> f64,
) -> [f64; N] {
    medians(&run_rounds(ROUNDS, commands, measure))
}

fn run_rounds<const N: usize>(
    count: usize,
    mut commands: [Command; N],
    measure: impl Fn(&mut Command) -> f64,
) -> Vec<[f64; N]> {
    (0..count).map(|_| commands.each_mut().map(&measure)).collect()
}

fn medians<const N: usize>(rounds: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|side| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[side]).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

/// Bars on a logarithmic scale, each with a tick at the ratio that it must reach.
fn chart(bars: &[(&str, f64, f64)]) -> String {
    let x = |ratio: f64| 250.0 + 170.0 * (ratio * 2.0).log10().max(0.0);
    let height = 28 * bars.len() + 44;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='{height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='800' height='{height}' fill='white'/>\n\
         <text x='250' y='20'>Times as fast as the peer (logarithmic). Ticks: the least we accept.</text>\n"
    );
    for (y, &(name, ratio, least)) in (34..).step_by(28).zip(bars) {
        svg += &format!(
            "<g transform='translate(0 {y})'><text x='242' y='14' text-anchor='end'>{name}</text>\
             <rect x='250' width='{:.0}' height='19' fill='#7fa6f5'/><rect x='{:.0}' y='-2' width='2' height='23'/>\
             <text x='{:.0}' y='14'>{ratio:.1}×</text></g>\n",
            x(ratio) - 250.0,
            x(least),
            x(ratio.max(least)) + 8.0
        );
    }
    svg + "</svg>\n"
}
