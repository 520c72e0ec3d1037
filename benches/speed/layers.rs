//! The rows for pieces with layers: their time against that of the layers alone, and a print's memory.

use std::path::Path;
use std::process::Command;

use crate::commands::{PROGRAM, command, print_peak, wall_seconds};
use crate::{ROUNDS, medians, print_pair, run_rounds};

/// Each is three sketches, from the bottom up, with the settings of its layer.
#[rustfmt::skip]
const STACKS: [(&str, [(&str, &str); 3]); 3] = [
    ("shading, trails and type", [("clouds", ""), ("flowfield", "blend = 'add'"), ("text", "")]),
    ("three that move", [("warp", ""), ("ridged", "blend = 'multiply', opacity = 0.7"), ("flowfield", "")]),
    ("still lines, trails inside type", [("ribbons", ""), ("flowfield", "matte = 'text'"), ("text", "opacity = 0.3")]),
];

/// All but the type have ink all over the page.
const PRINT: &str = "layers = [
    { sketch = 'clouds' },
    { sketch = 'ribbons', blend = 'multiply', params.margin = 0 },
    { sketch = 'flowfield', matte = '!text', params.accents = 50 },
    { sketch = 'picture', opacity = 0.3, params.cover = true },
    { sketch = 'text', params.size = 300 },
]
params.finish = { bloom = 0.3, grain = 0.2 }";

fn render(folder: &Path, arguments: &str) -> Command {
    command(folder, PROGRAM, &format!("render --seed 7 --quiet --threads 2 {arguments}"))
}

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let write = |text: &str| {
        std::fs::write(folder.path().join("a.toml"), text).expect("a temporary folder")
    };
    for (what, stack) in STACKS {
        let name = format!("layers: together / the sum of each alone, {what}");
        if !wanted(&name) {
            continue;
        }
        let table = |(sketch, settings)| {
            format!("[[layers]]\nsketch = '{sketch}'\n{}\n", str::replace(settings, ", ", "\n"))
        };
        write(&stack.map(table).concat());
        let clip = |source| {
            render(folder.path(), &format!("{source} --canvas 1920x1080 --frames 0..200 -o -"))
        };
        let sides = ["a.toml", stack[0].0, stack[1].0, stack[2].0].map(clip);
        let [together, alone @ ..] = medians(&run_rounds(ROUNDS, sides, wall_seconds));
        print_pair(&name, [together, alone.iter().sum()]);
    }
    if wanted("layers: memory") {
        write(PRINT);
        println!("\n| render | peak memory, MB |\n|---|--:|");
        let print = render(folder.path(), "a.toml --aspect 841:594 --paper A1 --dpi 300 -o a.png");
        print_peak(folder.path(), "five layers on A1 at 300 dpi", &print);
    }
}
