//! Whether a formula repeats on a tile, and after how many cells each of its noises has to.

use super::op::Op;
use super::program::{Id, Node};
use crate::math::Point;

/// What becomes of a node's value when the place moves on by a whole tile.
#[derive(Debug, Clone, Copy)]
pub(super) struct Growth {
    /// What is added to it by a move across, and by a move down.
    gain: Point,
    /// If not, the gain is a guess, and only trying some places can tell.
    is_certain: bool,
}

impl Growth {
    const NONE: Self = Self { gain: Point::ZERO, is_certain: true };

    pub fn surely_repeats(self) -> bool {
        self.is_certain && self.gain == Point::ZERO
    }
}

/// The growth of each node. Those that do not depend on the place must be numbers.
pub(super) fn growths(nodes: &[Node], tile: Point) -> Vec<Growth> {
    let mut all: Vec<Growth> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let is_certain = node.operands().iter().all(|&id| all[id].is_certain);
        let sure = |gain| Growth { gain, is_certain };
        let guess = |gain| Growth { gain, is_certain: false };
        let number =
            |id: Id| if let Node::Number(number) = nodes[id] { Some(number) } else { None };
        all.push(match *node {
            Node::Place(0) => sure(Point::new(tile.x, 0.0)),
            Node::Place(_) => sure(Point::new(0.0, tile.y)),
            _ if node.operands().iter().all(|&id| all[id].gain == Point::ZERO) => sure(Point::ZERO),
            Node::Apply(op, [a, b, c]) => match (op, [a, b, c].map(|id| all[id].gain)) {
                (Op::Add, [a, b, _]) => sure(a + b),
                (Op::Subtract, [a, b, _]) => sure(a - b),
                (Op::Negate, [a, ..]) => sure(-a),
                (Op::Multiply, [gain, ..]) if let Some(factor) = number(b) => sure(gain * factor),
                (Op::Multiply, [_, gain, _]) if let Some(factor) = number(a) => sure(gain * factor),
                (Op::Divide, [gain, ..]) if let Some(by) = number(b) => sure(gain / by),
                (Op::Mix, [a, b, _]) if let Some(share) = number(c) => sure(a.lerp(b, share)),
                (Op::Floor | Op::Ceil | Op::Round, [gain, ..]) => guess(gain),
                _ => guess(Point::ZERO),
            },
            Node::Noise(ref at) => {
                let periods = periods(at, &all).into_iter().chain([0.0]);
                let fits = |(&id, period): (&Id, f32)| {
                    let Point { x, y } = all[id].gain;
                    [x, y]
                        .iter()
                        .all(|gain| *gain == 0.0 || gain.abs() == period && period.is_finite())
                };
                if at.iter().zip(periods).all(fits) {
                    sure(Point::ZERO)
                } else {
                    guess(Point::ZERO)
                }
            }
            _ => Growth::NONE,
        });
    }
    all
}

/// The periods for a noise that is read at these nodes. A coordinate that grows both ways gets the
/// smaller gain, which serves if the larger is a multiple of it.
pub(super) fn periods(at: &[Id], growths: &[Growth]) -> [f32; 2] {
    [0, 1].map(|axis| {
        let Point { x, y } = growths[at[axis]].gain;
        if x == 0.0 || y == 0.0 { (x + y).abs() } else { x.abs().min(y.abs()) }
    })
}

/// Whether some values are the same a tile further on, at places on both sides of two edges. Looking
/// to the sides finds a crease too, where the values meet but their slopes do not.
pub(super) fn edges_meet<const N: usize>(tile: Point, values: impl Fn(Point) -> [f32; N]) -> bool {
    const PLACES: u16 = 96;
    /// Rounding can put a place on the other side of a step.
    const EXCUSED: usize = 1;
    let differs = |place: Point, shift: Point| {
        let mut pairs = values(place).into_iter().zip(values(place + shift));
        pairs.any(|(here, there)| (here - there).abs() > 0.01 * here.abs().max(1.0))
    };
    let failures = (0..PLACES).map(f32::from).flat_map(|i| {
        let along = (i + 0.382) / f32::from(PLACES);
        let aside = 0.06 * ((i * 0.618_034 + 0.2).fract() - 0.5);
        [
            differs(Point::new(aside * tile.x, along * tile.y), Point::new(tile.x, 0.0)),
            differs(Point::new(along * tile.x, aside * tile.y), Point::new(0.0, tile.y)),
        ]
    });
    failures.filter(|&fails| fails).count() <= EXCUSED
}
