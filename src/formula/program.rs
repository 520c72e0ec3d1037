//! A formula as a list of nodes, each worked out from earlier ones. Running it is one pass, with no
//! recursion and no loop of its own.

use super::op::{Op, finite};
use crate::noise::Noise;

/// What a formula is told of a moment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Input {
    Seconds,
    Phase,
    Step,
    /// 0 outside a loop.
    LoopSteps,
    /// The canvas's width, or its height.
    Side(usize),
    /// By its position among the sound's bands.
    Band(usize),
    /// By its position among the sketch's parameters.
    Parameter(usize),
    /// The position of a point among those, and an axis.
    Coordinate(usize, usize),
}

/// A node's position in its list.
pub(super) type Id = usize;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Node {
    Number(f32),
    /// A coordinate of the point, in canvas units.
    Place(usize),
    Input(Input),
    /// An operation with fewer operands repeats the last.
    Apply(Op, [Id; 3]),
    /// At two or three coordinates.
    Noise(Vec<Id>),
    /// How far to either side the noise is read for its slope.
    Nudge,
    /// The noise's usual slope.
    Steepness,
}

impl Node {
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Apply(_, operands) => operands,
            Self::Noise(coordinates) => coordinates,
            _ => &[],
        }
    }
}

/// The nodes that hold the results.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Outputs {
    /// The formula's number, or its pair's length.
    pub number: Id,
    /// The two parts of the vector, and the value to colour by.
    pub flow: [Id; 3],
}

/// A formula that has been read and checked.
#[derive(Debug)]
pub(crate) struct Program {
    pub text: String,
    pub(super) nodes: Vec<Node>,
    pub(super) outputs: Outputs,
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Program {
    pub fn reads(&self, input: Input) -> bool {
        self.nodes.contains(&Node::Input(input))
    }

    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Input(input) => Some(*input),
            _ => None,
        })
    }

    /// The positions of the parameters that it names.
    pub fn parameters(&self) -> impl Iterator<Item = usize> {
        self.inputs().filter_map(|input| match input {
            Input::Parameter(index) | Input::Coordinate(index, _) => Some(index),
            _ => None,
        })
    }

    pub fn follows_sound(&self) -> bool {
        self.inputs().any(|input| matches!(input, Input::Band(_)))
    }

    pub fn uses_noise(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::Noise(_)))
    }

    /// The number of a formula that names no place.
    pub fn number(&self, input: impl Fn(Input) -> f32, noise: &Noise) -> f32 {
        let mut values = Vec::with_capacity(self.nodes.len());
        run(&self.nodes[..=self.outputs.number], [0.0; 2], input, |_| noise, &mut values);
        values[self.outputs.number]
    }

    /// The pair of a formula that drives a point.
    pub fn pair(&self, input: impl Fn(Input) -> f32, noise: &Noise) -> [f32; 2] {
        let mut values = Vec::with_capacity(self.nodes.len());
        run(&self.nodes, [0.0; 2], input, |_| noise, &mut values);
        [0, 1].map(|axis| values[self.outputs.flow[axis]])
    }

    pub(super) fn bind(&self, input: impl Fn(Input) -> f32) -> Vec<Node> {
        let bound = |node: &Node| match *node {
            Node::Input(which) => Node::Number(finite(input(which))),
            _ => node.clone(),
        };
        self.nodes.iter().map(bound).collect()
    }
}

/// Works out every node at one point, into `values`. `noise` gives the noise that a node reads.
pub(super) fn run<'a>(
    nodes: &[Node],
    place: [f32; 2],
    input: impl Fn(Input) -> f32,
    noise: impl Fn(Id) -> &'a Noise,
    values: &mut Vec<f32>,
) {
    values.clear();
    for (id, node) in nodes.iter().enumerate() {
        let value = match node {
            Node::Number(number) => *number,
            Node::Place(axis) => finite(place[*axis]),
            Node::Input(which) => finite(input(*which)),
            Node::Apply(op, operands) => op.of(operands.map(|id| values[id])),
            Node::Noise(at) => match at[..] {
                [x, y, z] => noise(id).get([values[x], values[y], values[z]]),
                _ => noise(id).get([values[at[0]], values[at[1]]]),
            },
            Node::Nudge => noise(id).gradient_step(),
            Node::Steepness => noise(id).steepness(),
        };
        values.push(value);
    }
}
