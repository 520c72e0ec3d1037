//! The rows for `Fluid`: a step against the same step in Taichi.

use std::path::Path;
use std::process::Command;

use flowfield::prelude::*;

use crate::timing::median_seconds;
use crate::{print_pair, printed_seconds, take_turns, worker};

const CANVAS: [u32; 2] = [1280, 720];
const JETS: u8 = 8;
const WARM_UP: u32 = 120;

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    for threads in [1, 2] {
        let name = format!("fluid: Taichi / Fluid, a step at 1280 x 720, threads: {threads}");
        if wanted(&name) {
            let sides = [taichi(threads), worker("fluid-step", threads)];
            print_pair(&name, take_turns(sides, printed_seconds));
        }
    }
}

/// It needs `pip install taichi`.
fn taichi(threads: u32) -> Command {
    let mut command = Command::new("python3");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/fluid.py"));
    command.args([CANVAS[0], CANVAS[1], threads].map(|number| number.to_string()));
    command
}

/// The seconds of a step, with a ring of jets that point inwards.
pub fn step_seconds() -> f64 {
    let cx = Context::new(0, CANVAS, 0);
    let mut fluid = Fluid::new(&cx);
    let mut step = || {
        for jet in 0..JETS {
            let way = Point::from_turns((f32::from(jet) + 0.3) / f32::from(JETS));
            let at = cx.center() - Point::new(way.x * cx.size().x, way.y * cx.size().y) * 0.4;
            fluid.pour(at, 24.0, way * 5.0, f32::from(jet % 4) / 3.0);
        }
        fluid.step(&cx);
    };
    (0..WARM_UP).for_each(|_| step());
    median_seconds(step)
}
