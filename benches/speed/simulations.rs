//! The rows for simulations that run the real program: recolouring a late frame, and playing the presets.

use crate::commands::{PROGRAM, SIMULATIONS, command, wall_seconds};
use crate::{print_pair, take_turns};

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let program = |arguments: String| {
        command(folder.path(), PROGRAM, &format!("{arguments} --seed 7 --quiet --threads 2"))
    };
    for (sketch, preset) in SIMULATIONS {
        let name = format!("simulations: six palettes / one, frame 1200 of {sketch}");
        if wanted(&name) {
            let sheet = |palettes: &str| {
                program(format!("sheet {sketch} --frame 1200 --sweep palette={palettes} -o a.png"))
            };
            let sides = ["ember,lagoon,dusk,aurora,ink,atlas", "ember"].map(sheet);
            print_pair(&name, take_turns(sides, wall_seconds));
        }
        let name = format!("simulations: 600 frames of {preset} at 1280 x 720 / their ten seconds");
        if wanted(&name) {
            let play = program(format!("render {preset} --size 1280x720 --frames 0..600 -o -"));
            print_pair(&name, [take_turns([play], wall_seconds)[0], 10.0]);
        }
    }
}
