//! Our speed as ratios to peers, taken side by side.
//!
//! `cargo bench --no-default-features [-- WORD]` runs the rows whose names hold WORD. Each side of
//! a row is a process of its own, the sides take turns, and the median of the rounds is printed.
//! The ratios to peers are also drawn as a chart.

mod brushes;
mod commands;
mod fluid;
mod guides;
mod layers;
mod measured;
mod ours;
mod printing;
mod release;
mod scenes;
mod shapes;
mod simulations;
mod slime;
mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

const ROUNDS: usize = 5;
/// For the rows against quick-noise, where the sides differ by less than a busy machine's rounds do.
const CLOSE_ROUNDS: usize = 25;

/// The name, our work, our threads, the peer's work, and the ratio that it must reach.
#[rustfmt::skip]
const AGAINST_PEERS: [(&str, &str, u32, &str, Option<f64>); 20] = [
    ("one point / fastnoise-lite", "get", 1, "fastnoise", Some(1.5)),
    ("one point, P5 / fastnoise-lite", "get-p5", 1, "fastnoise", Some(1.0)),
    ("scattered 3D noise / quick-noise", "scattered", 1, "quick-scattered", Some(1.1)),
    ("scattered 3D noise / noise", "scattered", 1, "noise", Some(30.0)),
    ("1080p noise slice / quick-noise", "slice", 1, "quick-slice", Some(1.0)),
    ("10,000 squares / tiny-skia", SQUARES, 1, "tiny-skia squares 10000", Some(1.5)),
    ("10,000 squares / vello_cpu", SQUARES, 1, "vello squares 10000", None),
    ("10,000 triangles / tiny-skia", TRIANGLES, 1, "tiny-skia triangles 10000", Some(1.5)),
    ("10,000 triangles / vello_cpu", TRIANGLES, 1, "vello triangles 10000", None),
    ("20 outlines / tiny-skia", OUTLINES, 1, "tiny-skia outlines 20", Some(1.5)),
    ("20 outlines / vello_cpu", OUTLINES, 1, "vello outlines 20", Some(1.0)),
    ("10,000 curved lenses / tiny-skia", LENSES, 1, "tiny-skia lenses 10000", None),
    ("10,000 curved lenses / vello_cpu", LENSES, 1, "vello lenses 10000", Some(1.0)),
    ("1200 particles / baseline", FEW, 2, "baseline 1200 800 600", Some(14.0)),
    ("100,000 particles / baseline", USUAL, 2, "baseline 100000 1920 1080", Some(45.0)),
    ("1,000,000 particles / baseline", MILLION, 2, "baseline 1000000 1920 1080", Some(110.0)),
    ("warp / pixel loop", WARP, 2, "warp", Some(30.0)),
    ("ridged / pixel loop", RIDGED, 2, "ridged", Some(20.0)),
    ("contours / pixel loop", CONTOURS, 2, "contours", Some(22.0)),
    ("clouds / pixel loop", "clouds 1920 1080", 2, "clouds", Some(20.0)),
];

const SQUARES: &str = "shapes 1920 1080 kind=squares count=10000";
const TRIANGLES: &str = "shapes 1920 1080 kind=triangles count=10000";
const OUTLINES: &str = "shapes 1920 1080 kind=outlines count=20";
const LENSES: &str = "shapes 1920 1080 kind=lenses count=10000";
const FEW: &str = "flowfield 800 600";
const WARP: &str = "warp 1920 1080";
const CONTOURS: &str = "contours 1920 1080";
const MILLION: &str = "flowfield 1920 1080 particles=1000000";
const RIDGED: &str = "ridged 1920 1080";
const USUAL: &str = "flowfield 1920 1080 particles=100000";

/// The name, then two pieces of our own work with their threads.
#[rustfmt::skip]
const AGAINST_OURSELVES: [(&str, [(&str, u32); 2]); 16] = [
    ("scaling: 100,000 squares / 10,000", [("shapes 1920 1080 kind=squares count=100000", 1), (SQUARES, 1)]),
    ("scaling: 100,000 triangles / 10,000", [("shapes 1920 1080 kind=triangles count=100000", 1), (TRIANGLES, 1)]),
    ("scaling: 200 outlines / 20", [("shapes 1920 1080 kind=outlines count=200", 1), (OUTLINES, 1)]),
    ("threads: 16 / 2, a million particles", [(MILLION, 16), (MILLION, 2)]),
    ("threads: 16 / 2, 1200 particles", [(FEW, 16), (FEW, 2)]),
    ("threads: 16 / 2, warp", [(WARP, 16), (WARP, 2)]),
    ("scaling: one thread / two, a million particles", [(MILLION, 1), (MILLION, 2)]),
    ("scaling: a million particles / 100,000", [(MILLION, 2), (USUAL, 2)]),
    ("cliff: scale=0.05 / usual, 100,000 particles", [("flowfield 1920 1080 particles=100000 scale=0.05", 2), (USUAL, 2)]),
    ("cliff: scale=0.05 / usual, contours", [("contours 1920 1080 scale=0.05", 2), (CONTOURS, 2)]),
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
    // The second is for comparing at one instruction set, whatever else the processor has.
    let cpus = ["native", if has_avx2() { "x86-64-v3" } else { "native" }];
    let peers = std::cell::LazyCell::new(|| cpus.map(|cpu| build_peers(scratch, cpu)));
    let mut bars = Vec::new();
    println!(
        "| work / peer | peer, ms | ours, ms | ratio | both at AVX2 | must reach | rounds that do |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for (name, work, threads, peer, least) in AGAINST_PEERS.into_iter().filter(|row| wanted(row.0))
    {
        let [mut theirs, mut theirs_capped] = peers.each_ref().map(Command::new);
        theirs.args(peer.split(' '));
        theirs_capped.args(peer.split(' '));
        let mut capped = worker(work, threads);
        capped.env("FLOWFIELD_SIMD", "avx2");
        let count = if peer.starts_with("quick") { CLOSE_ROUNDS } else { ROUNDS };
        let sides = [theirs, worker(work, threads), theirs_capped, capped];
        let mut rounds = run_rounds(count, sides, printed_seconds);
        // The native build is not always the faster, and the peer gets whichever is.
        if let [native, _, plain, _] = medians(&rounds)
            && plain < native
        {
            rounds.iter_mut().for_each(|round| round[0] = round[2]);
        }
        let [theirs, best, theirs_capped, capped] = medians(&rounds);
        let target = least.map_or("| ".into(), |least| {
            let reached = rounds.iter().filter(|[theirs, best, ..]| theirs / best >= least);
            format!("{least} | {} of {count} ", reached.count())
        });
        let even = Some(format!("{:.2}", theirs_capped / capped)).filter(|_| has_avx2());
        println!(
            "| {name} | {:.2} | {:.2} | **{:.2}** | {} | {target}|",
            theirs * 1e3,
            best * 1e3,
            theirs / best,
            even.unwrap_or_default()
        );
        bars.extend(least.map(|least| (name, theirs / best, least)));
    }
    std::fs::write(scratch.join("speed.svg"), chart(&bars)).expect("the build folder is writable");
    println!("\nThe chart is {}", scratch.join("speed.svg").display());
    println!("\n| frame | serial share |\n|---|--:|");
    for work in [MILLION, USUAL, FEW, WARP, CONTOURS, SQUARES] {
        if wanted(&format!("serial: {work}")) {
            let [share] = take_turns([worker(&format!("serial {work}"), 2)], printed_seconds);
            println!("| {work} | {:.1}% |", 100.0 * share);
        }
    }
    println!("\n| first / second | first, ms | second, ms | ratio |\n|---|--:|--:|--:|");
    for (name, sides) in AGAINST_OURSELVES.into_iter().filter(|row| wanted(row.0)) {
        print_pair(
            name,
            take_turns(sides.map(|(work, threads)| worker(work, threads)), printed_seconds),
        );
    }
    brushes::run(&wanted);
    guides::run(&wanted);
    measured::run(&wanted);
    fluid::run(&wanted);
    slime::run(&wanted);
    simulations::run(&wanted);
    layers::run(&wanted);
    printing::run(&wanted);
    release::run(scratch, &wanted);
    commands::run(&wanted);
}

fn print_pair(name: &str, [first, second]: [f64; 2]) {
    println!("| {name} | {:.1} | {:.1} | {:.2} |", first * 1e3, second * 1e3, first / second);
}

fn has_avx2() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx2"),
        _ => false,
    }
}

fn build_peers(scratch: &Path, cpu: &str) -> PathBuf {
    let (mut cargo, folder) = (Command::new(env!("CARGO")), scratch.join("peers").join(cpu));
    cargo.args(["build", "--release", "--locked", "--target-dir"]).arg(&folder);
    cargo
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers"))
        .env("RUSTFLAGS", format!("-C target-cpu={cpu}"));
    assert!(cargo.status().expect("cargo runs").success(), "the peers did not build");
    folder.join("release/peers")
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
