//! The pens of a plot, as they are typed.

use std::path::Path;

use crate::canvas::{Color, MAX_COLORS, parse_colors};
use crate::error::{Error, Result};
use crate::import::palette_file;
use crate::units::parse_whole;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Pens {
    /// At most this many, in colours that suit the drawing.
    Count(u32),
    Owned(Vec<Pen>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pen {
    pub name: Option<String>,
    pub color: Color,
}

/// The items of a list of named colours, in which a colour may have commas of its own.
pub(super) fn list_items(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let items = text.split(move |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth <= 0 && ",;\n".contains(c)
    });
    items.filter(|item| !item.trim().is_empty())
}

impl Pens {
    /// As they are typed.
    pub fn text(&self) -> String {
        match self {
            Self::Count(count) => count.to_string(),
            Self::Owned(pens) => pens.iter().map(Pen::text).collect::<Vec<_>>().join(", "),
        }
    }

    /// A number, colours, a palette file, or a list such as `Micron black=#111, Posca red=#c33`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        if text.trim().parse::<f64>().is_ok() {
            return parse_whole(text, 1..=MAX_COLORS as u32).map(Self::Count);
        }
        let unnamed = |color| Pen { name: None, color };
        let plain = palette_file(text, folder)
            .or_else(|| (!text.contains('=')).then(|| parse_colors(text)));
        if let Some(colors) = plain {
            return Ok(Self::Owned(colors?.into_iter().map(unnamed).collect()));
        }
        let pens = list_items(text).map(Pen::parse).collect::<Result<Vec<_>>>()?;
        if pens.len() > MAX_COLORS {
            let problem = format!("expected at most {MAX_COLORS} pens, and not {}", pens.len());
            return Err(Error::usage(problem));
        }
        Ok(Self::Owned(pens))
    }
}

impl Pen {
    fn parse(text: &str) -> Result<Self> {
        let (name, color) = text.rsplit_once('=').unwrap_or(("", text));
        let name = name.trim();
        if name.contains(|c: char| c.is_control() || "=\u{fffe}\u{ffff}".contains(c)) {
            return Err(Error::usage(format!(
                "{name:?} cannot be a pen's name; put commas between pens, as in \"black=#111, red=#c33\""
            )));
        }
        Ok(Self { name: (!name.is_empty()).then(|| name.into()), color: color.parse()? })
    }

    /// What it is called: by its name, or else by its colour.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or(self.color.to_string())
    }

    /// As it is typed.
    pub(super) fn text(&self) -> String {
        self.name.as_ref().map_or(self.color.to_string(), |name| format!("{name}={}", self.color))
    }
}
