use std::cell::RefCell;
use std::sync::OnceLock;

use super::op::finite;
use super::program::{Id, Node, Outputs, run};
use super::tile::{self, Growth};
use crate::flow::{Field, Flow, Flows};
use crate::math::Point;
use crate::noise::Noise;

/// How many points pass through each node together: few enough to stay in the first cache.
const RUN: usize = 256;

thread_local! {
    /// The value of each node, or a run of them.
    static VALUES: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
}

/// A [`Formula`](super::Formula) at one step. A number is a heading in turns, and a pair is the vector.
#[derive(Debug, Clone)]
#[must_use]
pub struct FormulaField {
    /// Those that do not depend on the place are numbers.
    nodes: Vec<Node>,
    outputs: Outputs,
    noise: Noise,
    /// On a tile, each node's growth, and for each node that reads the noise a noise that repeats.
    growths: Vec<Growth>,
    periodic: Vec<(Id, Noise)>,
    number_repeats: OnceLock<bool>,
}

impl FormulaField {
    pub(super) fn new(bound: &[Node], outputs: Outputs, noise: Noise) -> Self {
        let (mut values, mut nodes) = (Vec::new(), Vec::with_capacity(bound.len()));
        run(bound, [0.0; 2], |_| 0.0, |_| &noise, &mut values);
        for (node, value) in bound.iter().zip(values) {
            let varies = matches!(node, Node::Place(_))
                || node.operands().iter().any(|&id| !matches!(nodes[id], Node::Number(_)));
            nodes.push(if varies { node.clone() } else { Node::Number(value) });
        }
        let growths = noise.wrap().tile().map_or(Vec::new(), |size| tile::growths(&nodes, size));
        let periodic = |(id, node): (Id, &Node)| match node {
            Node::Noise(at) => Some((id, noise.clone().periodic(tile::periods(at, &growths)))),
            _ => None,
        };
        let periodic = nodes[..growths.len()].iter().enumerate().filter_map(periodic).collect();
        Self { nodes, outputs, noise, growths, periodic, number_repeats: OnceLock::new() }
    }

    fn noise(&self, node: Id) -> &Noise {
        self.periodic.iter().find(|(id, _)| *id == node).map_or(&self.noise, |(_, noise)| noise)
    }

    /// Whether its flow goes on across the edges, if the canvas is a tile.
    pub(crate) fn flow_repeats(&self) -> bool {
        self.repeats(self.outputs.flow)
    }

    fn repeats<const N: usize>(&self, wanted: [Id; N]) -> bool {
        self.noise.wrap().tile().is_none_or(|size| {
            wanted.iter().all(|&id| self.growths[id].surely_repeats())
                || tile::edges_meet(size, |place| self.read(place, wanted))
        })
    }

    /// The formula's own value at a point, for one that is a size or a weight and not a direction.
    /// For a pair it is the length. It is always finite.
    ///
    /// # Panics
    ///
    /// On a tile, if the value jumps at an edge. The player has only seen to it that the flow does
    /// not, and a heading may jump by a whole turn.
    pub fn number(&self, point: impl Into<Point>) -> f32 {
        assert!(
            *self.number_repeats.get_or_init(|| self.repeats([self.outputs.number])),
            "a formula's value differs at opposite edges, so it cannot make a tile"
        );
        self.read(self.noise.wrap().point(point.into()), [self.outputs.number])[0]
    }

    fn read<const N: usize>(&self, point: Point, wanted: [Id; N]) -> [f32; N] {
        VALUES.with_borrow_mut(|values| {
            run(&self.nodes, point.into(), |_| 0.0, |id| self.noise(id), values);
            wanted.map(|id| values[id])
        })
    }

    /// Works out each node for a run of points, in a row of `stride` values.
    fn run_rows(&self, place: [&[f32]; 2], stride: usize, rows: &mut [f32]) {
        let (count, wrap) = (place[0].len(), self.noise.wrap());
        for (id, node) in self.nodes.iter().enumerate() {
            let (earlier, rest) = rows.split_at_mut(id * stride);
            let (row, out) = (|id: Id| &earlier[id * stride..][..count], &mut rest[..count]);
            match node {
                Node::Place(axis) if wrap.tile().is_some() => {
                    for ((out, &x), &y) in out.iter_mut().zip(place[0]).zip(place[1]) {
                        *out = finite(<[f32; 2]>::from(wrap.point(Point::new(x, y)))[*axis]);
                    }
                }
                Node::Place(axis) => {
                    out.iter_mut().zip(place[*axis]).for_each(|(out, given)| *out = finite(*given));
                }
                Node::Apply(op, operands) => op.fill(operands.map(row), out),
                Node::Noise(at) => match at[..] {
                    [x, y, z] => self.noise(id).fill([x, y, z].map(row), out),
                    _ => self.noise(id).fill([at[0], at[1]].map(row), out),
                },
                Node::Number(_) | Node::Input(_) | Node::Nudge | Node::Steepness => {}
            }
        }
    }
}

impl Field for FormulaField {
    fn at(&self, point: Point) -> Flow {
        let [dx, dy, value] = self.read(self.noise.wrap().point(point), self.outputs.flow);
        Flow::new(Point::new(dx, dy), value)
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        let (stride, mut results) = (xs.len().clamp(1, RUN), [out.dx, out.dy, out.value]);
        VALUES.with_borrow_mut(|rows| {
            rows.resize(self.nodes.len() * stride, 0.0);
            for (node, row) in self.nodes.iter().zip(rows.chunks_mut(stride)) {
                if let Node::Number(number) = node {
                    row.fill(*number);
                }
            }
            for (index, (xs, ys)) in xs.chunks(stride).zip(ys.chunks(stride)).enumerate() {
                self.run_rows([xs, ys], stride, rows);
                for (result, id) in results.iter_mut().zip(self.outputs.flow) {
                    result[index * stride..][..xs.len()]
                        .copy_from_slice(&rows[id * stride..][..xs.len()]);
                }
            }
        });
    }
}
