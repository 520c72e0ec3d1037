//! An A0 print at 300 dpi in each format: its peak memory, and its time as a ratio to the PNG's.

use std::path::Path;
use std::time::Instant;

use crate::commands::{PROGRAM, command, peak_megabytes};

/// Shading, paths under a finish, and type over trails.
const SOURCES: [&str; 3] = ["agate", "poster", "nocturne"];
const ROUNDS: usize = 3;
/// Ghostscript's, unless `FLOWFIELD_BENCH_PROFILE` names another.
const PROFILE: &str = "/usr/share/color/icc/ghostscript/default_cmyk.icc";
const INKS: &str = "--inks blue=#0078bf,pink=#ff48b0";

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    let profile = std::env::var("FLOWFIELD_BENCH_PROFILE").unwrap_or(PROFILE.into());
    let cmyk = |name: &str| format!("--profile press.icc -o {name}");
    let formats = [
        ("PNG", "-o a.png".into()),
        ("JPEG", "-o a.jpg".into()),
        ("TIFF", "-o a.tif".into()),
        ("PDF", "-o a.pdf".into()),
        ("CMYK TIFF", cmyk("a.tif")),
        ("CMYK PDF", cmyk("a.pdf")),
        ("overprint", format!("{INKS} -o a.png")),
        ("two plates", format!("{INKS} -o {{ink}}.png")),
    ];
    let sources = SOURCES.into_iter().filter(|source| wanted(&format!("print: {source}")));
    for source in sources {
        let folder = tempfile::tempdir().expect("a temporary folder");
        std::fs::copy(&profile, folder.path().join("press.icc")).expect("a CMYK profile");
        let mut runs = vec![Vec::new(); formats.len()];
        for _ in 0..ROUNDS {
            for ((_, flags), runs) in formats.iter().zip(&mut runs) {
                runs.push(measure(folder.path(), source, flags));
            }
        }
        runs.iter_mut().for_each(|runs| runs.sort_by(|one, other| one[0].total_cmp(&other[0])));
        println!(
            "\n| A0 of `{source}` | seconds | times the PNG's | peak memory, MB |\n|---|--:|--:|--:|"
        );
        for ((name, _), own) in formats.iter().zip(&runs) {
            let (seconds, png) = (own[ROUNDS / 2][0], runs[0][ROUNDS / 2][0]);
            let peak = own.iter().map(|run| run[1]).fold(0.0, f64::max);
            println!("| {name} | {seconds:.1} | **{:.2}** | {peak:.0} |", seconds / png);
        }
    }
}

/// The seconds and the megabytes of one render.
fn measure(folder: &Path, source: &str, flags: &str) -> [f64; 2] {
    let page = "--aspect 841:1189 --paper A0 --dpi 300 --bleed 3mm --marks";
    let work =
        command(folder, PROGRAM, &format!("render {source} {page} --quiet --threads 2 {flags}"));
    let start = Instant::now();
    let peak = peak_megabytes(folder, &work);
    [start.elapsed().as_secs_f64(), peak]
}
