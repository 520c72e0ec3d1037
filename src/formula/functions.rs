//! What operators, functions and a formula's result come to, as nodes.

use std::ops::RangeInclusive;

use super::op::Op;
use super::program::{Id, Input, Node, Outputs};
use crate::flow::USUAL_SPAN;

/// The longest vector. Near a pole a formula gives any length, and that would streak the canvas.
const FASTEST: f32 = 50.0;

/// The value of a part of a formula.
#[derive(Debug, Clone, Copy)]
pub(super) enum Term {
    Number(Id),
    Pair([Id; 2]),
}

impl Term {
    /// A number stands for both parts of a pair.
    fn part(self, axis: usize) -> Id {
        match self {
            Self::Number(id) => id,
            Self::Pair(parts) => parts[axis],
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Function {
    /// It takes this many operands, and works on each part of a pair.
    Each(Op, usize),
    /// It takes any number, two at a time.
    Among(Op),
    Power,
    /// An operation on the two parts of one vector.
    OfVector(Op),
    /// The first operation on each part of two pairs, and the second on the two results.
    OfPairs(Op, Op),
    Unit,
    Heading,
    Noise,
    Curl,
    Wave,
    Pair,
    Number,
}

use Function::{Among, Each, OfPairs, OfVector};

#[rustfmt::skip]
pub(super) const FUNCTIONS: [(&str, Function); 45] = [
    ("noise", Function::Noise), ("curl", Function::Curl), ("wave", Function::Wave),
    ("turn", OfVector(Op::Turn)), ("heading", Function::Heading), ("length", OfVector(Op::Hypot)),
    ("hypot", OfVector(Op::Hypot)), ("unit", Function::Unit), ("normalize", Function::Unit),
    ("dot", OfPairs(Op::Multiply, Op::Add)), ("if", Each(Op::If, 3)),
    ("min", Among(Op::Min)), ("max", Among(Op::Max)),
    ("clamp", Each(Op::Clamp, 3)), ("mix", Each(Op::Mix, 3)), ("lerp", Each(Op::Mix, 3)),
    ("smoothstep", Each(Op::Smoothstep, 3)), ("step", Each(Op::AtMost, 2)), ("abs", Each(Op::Abs, 1)),
    ("sign", Each(Op::Sign, 1)), ("floor", Each(Op::Floor, 1)), ("ceil", Each(Op::Ceil, 1)),
    ("round", Each(Op::Round, 1)), ("fract", Each(Op::Fract, 1)), ("mod", Each(Op::Modulo, 2)),
    ("sqrt", Each(Op::Sqrt, 1)), ("pow", Function::Power), ("exp", Each(Op::Exp, 1)),
    ("log", Each(Op::Log, 1)), ("ln", Each(Op::Log, 1)), ("log2", Each(Op::Log2, 1)),
    ("log10", Each(Op::Log10, 1)), ("sin", Each(Op::Sin, 1)), ("cos", Each(Op::Cos, 1)),
    ("tan", Each(Op::Tan, 1)), ("asin", Each(Op::Asin, 1)), ("acos", Each(Op::Acos, 1)),
    ("atan", Each(Op::Atan, 1)), ("atan2", Each(Op::Atan2, 2)), ("sinh", Each(Op::Sinh, 1)),
    ("cosh", Each(Op::Cosh, 1)), ("tanh", Each(Op::Tanh, 1)),
    ("vec2", Function::Pair), ("float", Function::Number), ("distance", OfPairs(Op::Subtract, Op::Hypot)),
];

/// The nodes so far. None is there twice.
#[derive(Default)]
pub(super) struct Builder {
    pub nodes: Vec<Node>,
}

impl Builder {
    pub fn add(&mut self, node: Node) -> Id {
        self.nodes.iter().position(|known| *known == node).unwrap_or_else(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn number(&mut self, number: f32) -> Id {
        self.add(Node::Number(number))
    }

    fn apply(&mut self, op: Op, operands: &[Id]) -> Id {
        self.add(Node::Apply(op, [0, 1, 2].map(|place| operands[place.min(operands.len() - 1)])))
    }

    fn apply_with(&mut self, op: Op, first: Id, second: f32) -> Id {
        let second = self.number(second);
        self.apply(op, &[first, second])
    }

    /// An operation on numbers, or on each part if any is a pair.
    pub fn each(&mut self, op: Op, terms: &[Term]) -> Term {
        let parts = [0, 1].map(|axis| {
            self.apply(op, &terms.iter().map(|term| term.part(axis)).collect::<Vec<_>>())
        });
        match terms.iter().any(|term| matches!(term, Term::Pair(_))) {
            true => Term::Pair(parts),
            false => Term::Number(parts[0]),
        }
    }

    /// A square, a cube and a fourth power are products, which are many times as quick.
    pub fn power(&mut self, base: Term, exponent: Term) -> Term {
        if let Term::Number(id) = exponent
            && let Node::Number(count @ (2.0 | 3.0 | 4.0)) = self.nodes[id]
        {
            return (1..count as u32).fold(base, |all, _| self.each(Op::Multiply, &[all, base]));
        }
        self.each(Op::Power, &[base, exponent])
    }

    /// `u` or `v`.
    pub fn centred(&mut self, axis: usize) -> Id {
        let halves = [0, 1].map(|axis| {
            let side = self.add(Node::Input(Input::Side(axis)));
            self.apply_with(Op::Multiply, side, 0.5)
        });
        let (place, shorter) = (self.add(Node::Place(axis)), self.apply(Op::Min, &halves));
        let offset = self.apply(Op::Subtract, &[place, halves[axis]]);
        self.apply(Op::Divide, &[offset, shorter])
    }

    /// Fails with what the function takes.
    pub fn call(&mut self, function: Function, terms: &[Term]) -> Result<Term, &'static str> {
        const VECTOR: &str = "two numbers, or a pair";
        let parts = |term: &Term| match *term {
            Term::Number(id) => vec![id],
            Term::Pair(parts) => parts.to_vec(),
        };
        let flat: Vec<Id> = terms.iter().flat_map(parts).collect();
        let needs = |count: RangeInclusive<usize>, what| {
            if count.contains(&flat.len()) { Ok(()) } else { Err(what) }
        };
        Ok(match function {
            Each(op, count) if terms.len() == count => self.each(op, terms),
            Each(Op::Atan, _) if terms.len() == 2 => self.each(Op::Atan2, terms),
            Each(Op::Atan, _) => return Err("one value, or two as atan2 does"),
            Each(_, count) => return Err(["one value", "two values", "three values"][count - 1]),
            Among(_) if terms.len() < 2 => return Err("two values or more"),
            Among(op) => {
                terms[1..].iter().fold(terms[0], |best, &next| self.each(op, &[best, next]))
            }
            Function::Power => match *terms {
                [base, exponent] => self.power(base, exponent),
                _ => return Err("two values"),
            },
            OfVector(op) => needs(2..=2, VECTOR).map(|()| Term::Number(self.apply(op, &flat)))?,
            Function::Unit => {
                needs(2..=2, VECTOR)?;
                let length = Term::Number(self.apply(Op::Hypot, &flat));
                self.each(Op::Divide, &[Term::Pair([flat[0], flat[1]]), length])
            }
            OfPairs(each, join) => {
                let [Term::Pair(_), Term::Pair(_)] = terms else { return Err("two pairs") };
                let pair = self.each(each, terms);
                Term::Number(self.apply(join, &parts(&pair)))
            }
            Function::Pair => needs(1..=2, "one number or two")
                .map(|()| Term::Pair([flat[0], flat[flat.len() - 1]]))?,
            Function::Number => needs(1..=1, "one number").map(|()| Term::Number(flat[0]))?,

            Function::Heading => {
                needs(1..=1, "one number, in turns").map(|()| Term::Pair(self.heading(flat[0])))?
            }
            Function::Noise => needs(1..=3, "one to three numbers")
                .map(|()| Term::Number(self.noise(flat.clone())))?,
            Function::Curl => needs(2..=2, VECTOR).map(|()| self.curl(flat[0], flat[1]))?,
            Function::Wave => {
                needs(1..=1, "one number, its period in seconds")?;
                let [step, length] =
                    [Input::Step, Input::LoopSteps].map(|input| self.add(Node::Input(input)));
                Term::Number(self.apply(Op::Wave, &[flat[0], step, length]))
            }
        })
    }

    fn heading(&mut self, turns: Id) -> [Id; 2] {
        [Op::Across, Op::Down].map(|op| self.apply(op, &[turns]))
    }

    /// Stretched as an `AngleField` stretches it, so that the two give the same headings.
    fn noise(&mut self, mut at: Vec<Id>) -> Id {
        if at.len() == 1 {
            // Along a line of the lattice, noise comes back to the middle at every whole number.
            at.push(self.number(0.37));
        }
        let ([low, high], raw) = (USUAL_SPAN, self.add(Node::Noise(at)));
        let risen = self.apply_with(Op::Subtract, raw, low);
        self.apply_with(Op::Multiply, risen, 1.0 / (high - low))
    }

    /// As a `CurlField` has it.
    fn curl(&mut self, x: Id, y: Id) -> Term {
        let [nudge, steepness] = [Node::Nudge, Node::Steepness].map(|node| self.add(node));
        let [[right, left], [below, above]] = [0, 1].map(|axis| {
            [Op::Add, Op::Subtract].map(|op| {
                let mut at = vec![x, y];
                at[axis] = self.apply(op, &[at[axis], nudge]);
                self.add(Node::Noise(at))
            })
        });
        let rises = [[below, above], [left, right]].map(|ends| self.apply(Op::Subtract, &ends));
        let run = self.apply_with(Op::Multiply, nudge, 2.0);
        let usual = self.apply(Op::Multiply, &[run, steepness]);
        self.each(Op::Divide, &[Term::Pair(rises), Term::Number(usual)])
    }

    /// What a formula with this result gives. Without a `color` of its own it is coloured by its
    /// first noise, else by its speed or its heading.
    pub fn outputs(&mut self, result: Term, color: Option<Id>) -> Outputs {
        let (number, [dx, dy]) = match result {
            Term::Number(turns) => (turns, self.heading(turns)),
            Term::Pair(parts) => {
                let (length, fastest) = (self.apply(Op::Hypot, &parts), self.number(FASTEST));
                // A length too great to work out is 0, and then the vector is too.
                let held = self.apply(Op::Min, &[length, fastest]);
                let share = self.apply(Op::Divide, &[held, length]);
                (length, parts.map(|part| self.apply(Op::Multiply, &[part, share])))
            }
        };
        let noise = self.nodes.iter().position(|node| matches!(node, Node::Noise(_)));
        let color = color.or(noise).unwrap_or_else(|| match result {
            Term::Number(_) => {
                let swing = self.apply_with(Op::Multiply, dy, 0.25);
                self.apply_with(Op::Add, swing, 0.5)
            }
            Term::Pair(_) => {
                let more = self.apply_with(Op::Add, number, 1.0);
                self.apply(Op::Divide, &[number, more])
            }
        });
        let [low, high] = [0.0, 1.0].map(|end| self.number(end));
        Outputs { number, flow: [dx, dy, self.apply(Op::Clamp, &[color, low, high])] }
    }
}
