//! The rows for measured fields: `lic` against rlic, and reading ten times as many rows of a table.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use flowfield::prelude::*;

use crate::timing::uniform;
use crate::{print_pair, printed_seconds, take_turns, worker};

/// The side of the picture and the length of the kernel, in pixels.
const LIC_SIZES: [[u32; 2]; 3] = [[1024, 31], [1024, 65], [2048, 129]];
/// The nodes along a side of the field that both convolve along.
const NODES: usize = 128;

/// Eddies, on a square from 0 to 1.
fn flow(at: Point) -> Point {
    CurlField::new(Noise::new(7).octaves(2)).scale(3.0).at(at).vector
}

fn node(index: usize, side: usize) -> Point {
    Point::new((index % side) as f32, (index / side) as f32) / (side - 1) as f32
}

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let write = |name: &str, contents: &[u8]| {
        std::fs::write(folder.path().join(name), contents).expect("a temporary folder");
    };
    let in_folder = |mut command: Command| {
        command.current_dir(folder.path());
        command
    };
    for [side, length] in LIC_SIZES {
        let name = format!("measured: rlic / lic, {side} pixels square, a kernel of {length}");
        if wanted(&name) {
            write("field.npy", &array());
            let settings = format!("data=field.npy grain=1 length={length} stretch=0 speed=0.01");
            let ours = worker(&format!("lic {side} {side} {settings}"), 1);
            print_pair(
                &name,
                take_turns([rlic(side, length), ours].map(in_folder), printed_seconds),
            );
        }
    }
    for (kind, is_scattered) in [("on a grid", false), ("scattered", true)] {
        let name = format!("measured: reading 1,000,000 rows / 100,000, {kind}");
        if wanted(&name) {
            let sides = [1000, 316].map(|side| {
                write(&format!("{side}.csv"), table(side, is_scattered).as_bytes());
                in_folder(worker(&format!("table {side}.csv"), 1))
            });
            print_pair(&name, take_turns(sides, printed_seconds));
        }
    }
}

/// It needs `pip install rlic`, and works on one thread.
fn rlic(side: u32, length: u32) -> Command {
    let mut command = Command::new("python3");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/lic.py"));
    command.args(["field.npy".into(), side.to_string(), length.to_string()]);
    command
}

fn array() -> Vec<u8> {
    let header =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({NODES}, {NODES}, 2)}}\n");
    let mut bytes = [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes()].concat();
    let parts = (0..NODES * NODES).flat_map(|index| <[f32; 2]>::from(flow(node(index, NODES))));
    bytes.extend(parts.flat_map(f32::to_le_bytes));
    bytes
}

/// `side` × `side` rows, with a round hole.
fn table(side: usize, is_scattered: bool) -> String {
    let (mut text, mut random) = (String::from("x,y,u,v\n"), uniform(1));
    for index in 0..side * side {
        let at = if is_scattered { Point::new(random(), random()) } else { node(index, side) };
        let is_hole = at.distance(Point::new(0.4, 0.5)) < 0.1;
        let Point { x: u, y: v } = flow(at) * if is_hole { f32::NAN } else { 1.0 };
        _ = writeln!(text, "{},{},{u:.4},{v:.4}", at.x, at.y);
    }
    text
}
