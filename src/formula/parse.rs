//! The grammar, and what names stand for.

use std::f32::consts::{E, PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use super::Mistake;
use super::functions::{Builder, FUNCTIONS, Term};
use super::op::Op;
use super::program::{Id, Input, Node, Outputs, Program};
use super::token::{Token, Word, tokens, unwrap_function};
use crate::error::{find_name, nearest_name};
use crate::sound::BANDS;

/// How many brackets, signs and powers may be open at once. It is what bounds the recursion.
pub(super) const DEEPEST: usize = 32;

/// What must follow a definition.
const DEFINED: &str = "a ; and then the result";

/// GLSL's words before a definition, which say nothing that the value does not.
const TYPES: [&str; 4] = ["const", "float", "vec2", "int"];

/// The signs that give a name a value, and what each does with its old one.
#[rustfmt::skip]
const ASSIGNMENTS: [(&str, Option<Op>); 5] = [
    ("=", None), ("+=", Some(Op::Add)), ("-=", Some(Op::Subtract)), ("*=", Some(Op::Multiply)), ("/=", Some(Op::Divide)),
];

/// The signs between two values, the loosest first.
const LEVELS: [&[&str]; 5] =
    [&["||"], &["&&"], &["<", "<=", ">", ">=", "==", "!="], &["+", "-"], &["*", "/", "%"]];

#[derive(Clone, Copy)]
enum Meaning {
    Known(Term),
    Constant(f32),
    Place(usize),
    Centred(usize),
    /// Both of those, as a pair.
    Position,
    Input(Input),
}

#[rustfmt::skip]
const NAMES: [(&str, Meaning); 12] = [
    ("x", Meaning::Place(0)), ("y", Meaning::Place(1)), ("u", Meaning::Centred(0)), ("v", Meaning::Centred(1)),
    ("p", Meaning::Position), ("t", Meaning::Input(Input::Seconds)), ("phase", Meaning::Input(Input::Phase)),
    ("pi", Meaning::Constant(PI)), ("tau", Meaning::Constant(TAU)), ("e", Meaning::Constant(E)),
    ("π", Meaning::Constant(PI)), ("τ", Meaning::Constant(TAU)),
];

/// The numbers and points among a sketch's parameters, by name. A point is given as its first coordinate.
pub(crate) type Scope = Arc<[(&'static str, Input)]>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// A number or a pair at each place.
    Field,
    /// One number.
    Drive,
    /// One pair.
    Point,
}

struct Parser {
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    purpose: Purpose,
    /// The first of a name counts: the formula's own, then the sketch's, then the language's. So a
    /// name that the language gains later cannot change a formula.
    names: Vec<(String, Meaning)>,
    builder: Builder,
}

type Parsed<T = Term> = Result<T, Mistake>;

pub(super) fn parse(text: &str, scope: &Scope, purpose: Purpose) -> Parsed<Program> {
    let parameters = scope.iter().map(|&(name, input)| (name, Meaning::Input(input)));
    let bands = (0..).zip(BANDS).map(|(band, name)| (name, Meaning::Input(Input::Band(band))));
    let names = parameters.chain(NAMES).chain(bands).map(|(name, meaning)| (name.into(), meaning));
    let (mut tokens, builder) = (tokens(text)?, Builder::default());
    let argument = unwrap_function(&mut tokens)?.map(|name| (name, Meaning::Position));
    let names = argument.into_iter().chain(names).collect();
    let mut parser = Parser { tokens, next: 0, depth: 0, purpose, names, builder };
    let (color, latest) = parser.definitions()?;
    parser.next += usize::from(parser.is_keyword(&["return"]));
    let first = parser.next;
    let result = match (purpose, latest) {
        // A shader's field often ends by setting the parts of its velocity.
        (Purpose::Field, Some(pair @ Term::Pair(_))) if parser.peek().word == Word::End => pair,
        (Purpose::Field | Purpose::Point, _) => parser.expression()?,
        (Purpose::Drive, _) => Term::Number(parser.number("a drive")?),
    };
    parser.take(";");
    if parser.peek().word != Word::End {
        return Err(parser.unexpected("the end"));
    }
    let outputs = match (purpose, result) {
        (Purpose::Point, Term::Pair([x, y])) => Outputs { number: x, flow: [x, y, x] },
        (Purpose::Point, Term::Number(_)) => {
            let problem = "a point's drive is a pair, as in [400 + 50*wave(4), 300]";
            return Err(Mistake::new(&parser.since(first), problem));
        }
        _ => parser.builder.outputs(result, color),
    };
    Ok(Program { text: text.trim().into(), nodes: parser.builder.nodes, outputs })
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.next]
    }

    fn take(&mut self, sign: &'static str) -> bool {
        let is_next = self.peek().word == Word::Sign(sign);
        self.next += usize::from(is_next);
        is_next
    }

    /// From a token to the last that was taken.
    fn since(&self, first: usize) -> Range<usize> {
        self.tokens[first].place.start..self.tokens[self.next - 1].place.end
    }

    /// For a token that follows a whole value.
    fn unexpected(&self, wanted: &str) -> Mistake {
        let Token { word, place } = self.peek();
        let is_number = |token: &Token| matches!(token.word, Word::Number(_));
        let problem = match word {
            Word::Sign(",") if wanted == "]" => {
                "a pair has two parts, and decimals have a point".into()
            }
            Word::Sign(",")
                if is_number(&self.tokens[self.next - 1])
                    && is_number(&self.tokens[self.next + 1])
                    && self.tokens[self.next + 1].place.start == place.end =>
            {
                "write decimals with a point, as in 0.5, and a pair as in [1, 0]".into()
            }
            Word::Sign(",") => format!("expected {wanted}; write a pair as in [-v, u]"),
            Word::Sign("=") => {
                "= only gives a name at the start, as in r = 2; r*x. To compare, write ==".into()
            }
            Word::Name(name) if ["and", "or"].contains(&name.as_str()) => {
                "write && for and, and || for or".into()
            }
            Word::Sign("[") if wanted != DEFINED => {
                "a sign is missing before this; the parts of a pair named p are p.x and p.y".into()
            }
            Word::Number(_) | Word::Name(_) | Word::Sign("(" | "[") => {
                let or = if wanted == DEFINED { ", and to end a definition, ;" } else { "" };
                format!("a sign is missing before this; to multiply, write *{or}")
            }
            Word::Sign(sign) => format!("expected {wanted}, not {sign}"),
            Word::End => format!("expected {wanted}"),
        };
        Mistake::new(place, problem)
    }

    /// Whether the next word is one of these, and is not a name of the formula's own or the sketch's.
    fn is_keyword(&self, keywords: &[&str]) -> bool {
        matches!(&self.peek().word, Word::Name(word)
            if keywords.contains(&word.as_str()) && self.names.iter().all(|known| known.0 != *word))
    }

    /// Any `name = value;` at the start. It returns the one named `color`, and the latest.
    fn definitions(&mut self) -> Parsed<(Option<Id>, Option<Term>)> {
        let (mut color, mut latest) = (None, None);
        loop {
            let first = self.next;
            while self.is_keyword(&TYPES)
                && matches!(self.tokens[self.next + 1].word, Word::Name(_))
            {
                self.next += 1;
            }
            let [Token { word: Word::Name(name), place }, Token { word: Word::Sign(sign), .. }, ..] =
                &self.tokens[self.next..]
            else {
                return Ok((color, latest));
            };
            let (name, place) = (name.clone(), place.clone());
            let term = match ASSIGNMENTS.into_iter().find(|known| known.0 == *sign) {
                Some((_, op)) => {
                    self.next += 2;
                    let new = if ["color", "colour"].contains(&name.as_str()) {
                        Term::Number(self.number("a colour's place in the palette")?)
                    } else if name.ends_with(".x") || name.ends_with(".y") {
                        Term::Number(self.number("a part of a pair")?)
                    } else {
                        self.expression()?
                    };
                    let old = op.map(|_| self.name(&name, &place)).transpose()?;
                    op.zip(old).map_or(new, |(op, old)| self.builder.each(op, &[old, new]))
                }
                // As in `vec2 v;`.
                None if *sign == ";" && self.next > first => {
                    self.next += 1;
                    Term::Number(self.builder.number(0.0))
                }
                None => return Ok((color, latest)),
            };
            if !self.take(";") {
                return Err(self.unexpected(DEFINED));
            }
            if let ("color" | "colour", Term::Number(id)) = (name.as_str(), term) {
                color = Some(id);
            }
            latest = Some(self.define(name, term, &place));
        }
    }

    /// Gives a value to a name, or to a part of a pair. It returns the whole.
    fn define(&mut self, name: String, term: Term, place: &Range<usize>) -> Term {
        let (name, term) = match (name.rsplit_once('.'), term) {
            (Some((whole, part @ ("x" | "y"))), Term::Number(id)) => {
                let mut parts = match self.name(whole, place) {
                    Ok(Term::Pair(parts)) => parts,
                    _ => [self.builder.number(0.0); 2],
                };
                parts[usize::from(part == "y")] = id;
                (whole.into(), Term::Pair(parts))
            }
            _ => (name, term),
        };
        self.names.insert(0, (name, Meaning::Known(term)));
        term
    }

    fn expression(&mut self) -> Parsed {
        self.chain(0)
    }

    fn number(&mut self, what: &str) -> Parsed<Id> {
        let first = self.next;
        if let Term::Number(id) = self.expression()? {
            return Ok(id);
        }
        Err(Mistake::new(&self.since(first), format!("{what} is one number, not a pair")))
    }

    /// Values with signs of one level between them.
    fn chain(&mut self, level: usize) -> Parsed {
        let Some(signs) = LEVELS.get(level) else { return self.signed() };
        let (mut left, mut is_comparison) = (self.chain(level + 1)?, false);
        while let Some(&sign) = signs.iter().find(|sign| self.take(sign)) {
            if std::mem::replace(&mut is_comparison, signs.contains(&"<")) {
                let problem = "compare two values at a time, as in 0 < u && u < 1";
                return Err(Mistake::new(&self.since(self.next - 1), problem));
            }
            let right = self.chain(level + 1)?;
            let op = match sign {
                "||" => Op::Or,
                "&&" => Op::And,
                "<" | ">" => Op::Less,
                "<=" | ">=" => Op::AtMost,
                "==" | "!=" => Op::Equal,
                "+" => Op::Add,
                "-" => Op::Subtract,
                "*" => Op::Multiply,
                "/" => Op::Divide,
                _ => Op::Modulo,
            };
            let terms = if sign.starts_with('>') { [right, left] } else { [left, right] };
            left = self.builder.each(op, &terms);
            if sign == "!=" {
                left = self.builder.each(Op::Not, &[left]);
            }
        }
        Ok(left)
    }

    /// A value with its signs and powers. Every way into a deeper value leads through here.
    fn signed(&mut self) -> Parsed {
        if self.depth > DEEPEST {
            let problem = format!("a formula may be nested at most {DEEPEST} deep");
            return Err(Mistake::new(&self.peek().place, problem));
        }
        self.depth += 1;
        let term = match ["+", "-", "!"].into_iter().find(|sign| self.take(sign)) {
            Some("+") => self.signed()?,
            Some(sign) => {
                let term = self.signed()?;
                self.builder.each(if sign == "-" { Op::Negate } else { Op::Not }, &[term])
            }
            None => match (self.single()?, self.take("^")) {
                (base, true) => self.signed().map(|exponent| self.builder.power(base, exponent))?,
                (term, false) => term,
            },
        };
        self.depth -= 1;
        Ok(term)
    }

    fn single(&mut self) -> Parsed {
        let Token { word, place } = self.peek().clone();
        self.next += usize::from(word != Word::End);
        match word {
            Word::Number(number) => Ok(Term::Number(self.builder.number(number))),
            Word::Name(name) if self.take("(") => self.call(&name, &place),
            Word::Name(name) => self.name(&name, &place),
            Word::Sign("(") => {
                let inner = self.expression()?;
                self.close(")", &place).map(|()| inner)
            }
            Word::Sign("[") => {
                let first = self.number("a part of a pair")?;
                if !self.take(",") {
                    return Err(self.unexpected("a comma and the pair's second part"));
                }
                let second = self.number("a part of a pair")?;
                self.close("]", &place).map(|()| Term::Pair([first, second]))
            }
            Word::Sign(sign) => Err(Mistake::new(&place, format!("expected a value, not {sign}"))),
            Word::End => Err(Mistake::new(&place, "a value is missing at the end")),
        }
    }

    fn close(&mut self, sign: &'static str, opening: &Range<usize>) -> Parsed<()> {
        match self.take(sign) {
            true => Ok(()),
            false if self.peek().word == Word::End => {
                Err(Mistake::new(opening, format!("this is never closed; add a {sign}")))
            }
            false => Err(self.unexpected(sign)),
        }
    }

    fn call(&mut self, name: &str, place: &Range<usize>) -> Parsed {
        let found = find_name("function", name, FUNCTIONS.map(|function| function.0));
        let (name, function) = FUNCTIONS[found.map_err(|_| self.unknown(name, true, place))?];
        let (opening, mut terms) = (self.since(self.next - 1), Vec::new());
        while self.peek().word != Word::Sign(")") && terms.is_empty() || self.take(",") {
            terms.push(self.expression()?);
        }
        self.close(")", &opening)?;
        let takes = |what| Mistake::new(place, format!("{name} takes {what}"));
        self.builder.call(function, &terms).map_err(takes)
    }

    /// For a name that is no function, if it `is_called`, or else no value.
    fn unknown(&self, name: &str, is_called: bool, place: &Range<usize>) -> Mistake {
        let values = self.names.iter().map(|known| known.0.as_str());
        let functions = FUNCTIONS.iter().map(|known| known.0);
        let near = match is_called {
            true => nearest_name(name, functions.chain(values.filter(|known| *known == name))),
            false => nearest_name(name, values.chain(functions)),
        };
        let advice = match (near, is_called) {
            _ if name.starts_with("vec") || name.starts_with("mat") => {
                "there are only numbers and pairs, as in vec2(-p.y, p.x) or [-v, u]".into()
            }
            _ if ["time", "iTime", "u_time", "frame"].contains(&name) => "the seconds are t".into(),
            (Some(near), true) if near == name => "to multiply, write *".into(),
            (Some(near), false) if near == name => format!("it is a function, so write {name}(…)"),
            (Some(near), _) => format!("did you mean {near:?}?"),
            (None, true) => "there are noise, curl, wave, length, if, sin and the like".into(),
            (None, false) => {
                "there are x, y, u, v, t, the sound's bands and the sketch's numbers".into()
            }
        };
        let what = if is_called { "function" } else { "name" };
        Mistake::new(place, format!("unknown {what} {name:?}; {advice}"))
    }

    fn name(&mut self, name: &str, place: &Range<usize>) -> Parsed {
        let known = self.names.iter().map(|known| known.0.as_str());
        let found = find_name("name", name, known);
        // As in `p.x` or `p.yx`.
        if let Some((whole, parts)) = name.rsplit_once('.').filter(|_| found.is_err())
            && let Ok(Term::Pair([x, y])) = self.name(whole, place)
        {
            match parts {
                "x" => return Ok(Term::Number(x)),
                "y" => return Ok(Term::Number(y)),
                "xy" => return Ok(Term::Pair([x, y])),
                "yx" => return Ok(Term::Pair([y, x])),
                _ => {}
            }
        }
        let found = found.map_err(|_| self.unknown(name, false, place))?;
        Ok(Term::Number(match self.names[found].1 {
            Meaning::Known(term) => return Ok(term),
            Meaning::Place(_) | Meaning::Centred(_) | Meaning::Position
                if self.purpose != Purpose::Field =>
            {
                let problem =
                    format!("a drive is one number for the whole picture, so it has no {name}");
                return Err(Mistake::new(place, problem));
            }
            Meaning::Position => {
                return Ok(Term::Pair([0, 1].map(|axis| self.builder.centred(axis))));
            }
            Meaning::Input(Input::Coordinate(index, _)) => {
                let part = |axis| self.builder.add(Node::Input(Input::Coordinate(index, axis)));
                return Ok(Term::Pair([0, 1].map(part)));
            }
            Meaning::Constant(number) => self.builder.number(number),
            Meaning::Place(axis) => self.builder.add(Node::Place(axis)),
            Meaning::Centred(axis) => self.builder.centred(axis),
            Meaning::Input(input) => self.builder.add(Node::Input(input)),
        }))
    }
}
