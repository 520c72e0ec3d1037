//! The rows that run the real program: seeking, glides, plots, series, sound, PNG frames and memory. They need
//! ffmpeg, and GNU `time` for the peak memory.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::{print_pair, take_turns, worker};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_flowfield");

/// The sketches that cannot reach a late frame without running up to it, each with its preset.
pub const SIMULATIONS: [(&str, &str); 3] =
    [("fluid", "billow"), ("slime", "tissue"), ("growth", "coral")];

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let render = |arguments: &str| {
        command(folder.path(), PROGRAM, &format!("render --seed 7 --quiet --threads 2 {arguments}"))
    };
    let list = Command::new(PROGRAM).arg("list").output().expect("the program runs");
    let list = String::from_utf8_lossy(&list.stdout);
    let forgets = |sketch: &&str| SIMULATIONS.iter().all(|own| own.0 != *sketch);
    for sketch in list.lines().filter_map(|line| line.split(' ').next()).filter(forgets) {
        let name = format!("seek: frame 216,000 / frame 2,000, {sketch}");
        if wanted(&name) {
            print_pair(
                &name,
                take_turns(
                    [216_000, 2000].map(|frame| render(&format!("{sketch} --frame {frame} -o -"))),
                    wall_seconds,
                ),
            );
        }
    }
    let name = "seek: frame 216,000 / frame 2,000, a driven drift and fade";
    if wanted(name) {
        let drives = "--drive drift=0.003+0.002*wave(4) --drive fade=0.05+0.04*wave(3)";
        let sides = [216_000, 2000].map(|frame| render(&format!("{drives} --frame {frame} -o -")));
        print_pair(name, take_turns(sides, wall_seconds));
    }
    // A take that glides to a new seed and scale at every so many steps.
    let take = |name: &str, count: u32, apart: u32, seconds: u32| {
        let event = |number: u32| {
            let (step, scale) = (number * apart, [0.004, 0.008][number as usize % 2]);
            format!(
                "[[events]]\nstep = {step}\nseed = {number}\nglide = {seconds}\nset.scale = {scale}\n"
            )
        };
        let events: String = (1..=count).map(event).collect();
        let text = format!("sketch = 'flowfield'\n{events}");
        std::fs::write(folder.path().join(name), text).expect("a temporary folder");
    };
    let name = "stage: seeking in a take's 2,000th glide / in its third";
    if wanted(name) {
        take("set.toml", 2000, 600, 2);
        let seek = |glide: u32| render(&format!("set.toml --frame {} -o -", glide * 600 + 60));
        print_pair(name, take_turns([2000, 3].map(seek), wall_seconds));
    }
    let name = "stage: a cross-fade / one picture, at 1080p";
    if wanted(name) {
        take("fade.toml", 1, 60, 10);
        let play = |source| render(&format!("{source} --canvas 1920x1080 --frames 60..660 -o -"));
        print_pair(name, take_turns(["fade.toml", "flowfield"].map(play), wall_seconds));
    }
    let name = "cliff: a driven layout / a still one";
    if wanted(name) {
        let shore =
            |drive: &str| render(&format!("--set layout=shore {drive}--frames 0..600 -o -"));
        print_pair(
            name,
            take_turns(["--drive cover=0.5+0.2*wave(4) ", ""].map(shore), wall_seconds),
        );
    }
    let name = "cliff: 4K frames long before five cross-fades / with none";
    if wanted(name) {
        let fade = |number: u32| {
            format!("[[events]]\nstep = {}\nseed = {number}\nglide = 2\n", 9000 + 20 * number)
        };
        let sides = [("late.toml", 5), ("plain.toml", 0)].map(|(name, count)| {
            let events: String = (0..count).map(fade).collect();
            let text = format!("sketch = 'flowfield'\ncanvas = [960, 540]\nparams.particles = 100\nparams.accents = 5\n{events}");
            std::fs::write(folder.path().join(name), text).expect("a temporary folder");
            render(&format!("{name} --size 3840 --frames 500..520 -o -"))
        });
        print_pair(name, take_turns(sides, wall_seconds));
    }
    let plot = |flags: &str| render(&format!("--paper A3 --margin 15mm {flags}-o plot.svg"));
    let series = |threads: u32| {
        let flags =
            format!("render --seeds 0..24 --force --quiet --threads {threads} -o {{seed}}.png");
        command(folder.path(), PROGRAM, &flags)
    };
    let clip = |source: &str, threads: u32| {
        let flags = format!("render {source} --seed 7 --frames 0..200 --quiet --threads {threads}");
        command(folder.path(), PROGRAM, &flags)
    };
    let (nib, crowd) = ("--nib 0.4mm ", "--nib 0.4mm --set particles=12000 ");
    let fine =
        |lines: u32| plot(&format!("ridgelines --nib 0.1mm --set width=0.2 --set lines={lines} "));
    let spot = |count: u32, frame: u32| {
        plot(&format!(
            "--nib none --set layout=disc --set cover=0.01 --set speed=0.05 --set particles={count} --frame {frame} "
        ))
    };
    for (name, sides) in [
        (
            "plot: 100,000 short trails / 10,000, in one small part",
            [spot(100_000, 20), spot(10_000, 20)],
        ),
        (
            "plot: 50,000 whole trails / 5,000, in one small part",
            [spot(50_000, 300), spot(5000, 300)],
        ),
        ("plot: with a nib / without, the default sketch on A3", [plot(nib), plot("--nib none ")]),
        ("plot: 12,000 trails / 1200, with a nib", [plot(crowd), plot(nib)]),
        ("plot: 500 ridgelines / 50, with a nib too fine to leave any out", [fine(500), fine(50)]),
        ("series: one thread / two, 24 seeds", [series(1), series(2)]),
        (
            "clip: one thread / two, ridgelines",
            [1, 2].map(|threads| clip("ridgelines -o -", threads)),
        ),
        (
            "clip: 16 threads / two, ridgelines",
            [16, 2].map(|threads| clip("ridgelines -o -", threads)),
        ),
        (
            "clip: an MP4 of the default sketch / only its frames",
            ["-o clip.mp4", "-o -"].map(|out| clip(out, 2)),
        ),
    ] {
        if wanted(name) {
            print_pair(name, take_turns(sides, wall_seconds));
        }
    }
    let ffmpeg =
        |arguments: &str| command(folder.path(), "ffmpeg", &format!("-v error -y {arguments}"));
    for kind in ["wav", "mp3", "flac", "ogg", "m4a"] {
        let name = format!("sound: analysing five minutes / ffmpeg only decoding them, {kind}");
        if wanted(&name) {
            let noise = |seed| format!("anoisesrc=c=pink:r=44100:d=300:seed={seed}");
            let stereo = format!("{}[left];{}[right];[left][right]amerge", noise(1), noise(2));
            wall_seconds(&mut ffmpeg(&format!("-filter_complex {stereo} song.{kind}")));
            let ours = render(&format!("--sound song.{kind} -o song.toml"));
            print_pair(
                &name,
                take_turns([ours, ffmpeg(&format!("-i song.{kind} -f null -"))], wall_seconds),
            );
        }
    }

    println!(
        "\n| 60 PNG frames at 1080p | ffmpeg, s | ours with drawing, s | speed ratio | size ratio | speed ratio at its level 1 | size ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for source in ["flowfield", "flowfield --set particles=20000", "contours"]
        .into_iter()
        .filter(|_| wanted("png"))
    {
        let frames = format!("{source} --canvas 1920x1080 --frames 100..160");
        wall_seconds(&mut render(&format!("{frames} --force -o ours/")));
        wall_seconds(&mut ffmpeg(
            "-start_number 100 -i ours/%05d.png -f rawvideo -pix_fmt rgb24 raw",
        ));
        let [usual, fastest] = [("usual", ""), ("fastest", "-compression_level 1 ")].map(|(name, level)| {
            std::fs::create_dir_all(folder.path().join(name)).expect("a temporary folder");
            ffmpeg(&format!("-f rawvideo -pix_fmt rgb24 -s 1920x1080 -i raw -threads 2 {level}{name}/%05d.png"))
        });
        let [usual, fastest, ours] =
            take_turns([usual, fastest, render(&format!("{frames} -o ours/"))], wall_seconds);
        let bytes = |name: &str| {
            let files = folder.path().join(name).read_dir().expect("the frames").flatten();
            files.map(|file| file.metadata().expect("a frame").len()).sum::<u64>() as f64
        };
        let [to_usual, to_fastest] = ["usual", "fastest"].map(|name| bytes("ours") / bytes(name));
        println!(
            "| {source} | {usual:.2} | {ours:.2} | **{:.2}** | {to_usual:.2} | {:.2} | {to_fastest:.2} |",
            usual / ours,
            fastest / ours
        );
    }

    println!("\n| render | peak memory, MB |\n|---|--:|");
    for arguments in [
        "--canvas 1920x1080 --set particles=1000000 --frames 0..200 -o -",
        "--size 200 --frames 0..3600 -o -",
        "--size 200 --frames 0..216000 -o -",
        "--frames 0..120 -o clip.mp4",
        "--frames 0..1200 -o clip.mp4",
        "--size 16000x12000 -o large.png",
    ]
    .into_iter()
    .filter(|_| wanted("memory"))
    {
        print_peak(folder.path(), &format!("`{arguments}`"), &render(arguments));
    }
    for (kind, count) in
        [("triangles", 10_000), ("outlines", 20)].into_iter().filter(|_| wanted("memory, shapes"))
    {
        for count in [count, 10 * count] {
            let work = worker(&format!("shapes 1920 1080 kind={kind} count={count}"), 2);
            print_peak(folder.path(), &format!("{count} {kind}"), &work);
        }
    }
    for letters in [1000, 10_000].into_iter().filter(|_| wanted("memory, text")) {
        let text = "lettering\\n".repeat(letters / 10);
        print_peak(
            folder.path(),
            &format!("{letters} letters"),
            &render(&format!("lettering --set text={text} -o text.png")),
        );
    }
    if wanted("memory, layers") {
        let mut print = Command::new(std::env::current_exe().expect("this program has a path"));
        print_peak(
            folder.path(),
            "16000x12000, two layers and a finish",
            print.arg("print-layers"),
        );
    }
}

pub fn print_peak(folder: &Path, name: &str, work: &Command) {
    println!("| {name} | {:.0} |", peak_megabytes(folder, work));
}

pub fn peak_megabytes(folder: &Path, work: &Command) -> f64 {
    let mut timed = command(folder, "time", "-f %M");
    let output = timed
        .arg(work.get_program())
        .args(work.get_args())
        .output()
        .expect("GNU time is installed");
    let kilobytes: f64 =
        String::from_utf8_lossy(&output.stderr).trim().parse().expect("only the peak is printed");
    kilobytes * 1.024e-3
}

pub fn command(folder: &Path, program: &str, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::null());
    command
}

pub fn wall_seconds(command: &mut Command) -> f64 {
    let start = Instant::now();
    assert!(command.status().expect("it is installed").success(), "{command:?} failed");
    start.elapsed().as_secs_f64()
}
