//! A list of seeds, and the names of a series' files.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::format::Format;
use crate::error::{Error, Result};
use crate::units::{parse_range, parse_whole};

/// What stands for an ink's name in the name of its plate.
pub(crate) const INK: &str = "{ink}";
/// The most seeds in a series.
const MAX_SEEDS: u64 = 1_000_000;
/// The most in one PDF.
const MAX_PAGES: u64 = 5000;

/// Ranges and single seeds, in the order in which they were given.
#[derive(Clone)]
pub(crate) struct Seeds(Vec<Range<u64>>);

impl Seeds {
    /// As in `0..100` or `3,17,40..50`.
    pub fn parse(text: &str) -> Result<Self> {
        let is_grouped =
            |item: &&str| item.len() == 3 && item.starts_with('0') && !item.contains('.');
        if let Some(group) = text.split(',').skip(1).find(is_grouped) {
            return Err(Error::usage(format!(
                "the comma before {group} may mark thousands; write numbers with no separators"
            )));
        }
        let item = |item: &str| match parse_whole(item, 0..=u32::MAX) {
            // One number alone could be a count.
            Ok(seed) if text.contains(',') => Ok(u64::from(seed)..u64::from(seed) + 1),
            _ => parse_range(item, u32::MAX).map(|range| range.start.into()..range.end.into()),
        };
        text.split(',').map(item).collect::<Result<_>>().map(Self)
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    pub fn largest(&self) -> u64 {
        self.0.iter().map(|range| range.end - 1).max().unwrap_or(0)
    }

    /// The one at a position below [`count`](Self::count).
    pub fn get(&self, position: u64) -> u32 {
        self.0.iter().cloned().flatten().nth(position as usize).unwrap_or(0) as u32
    }

    /// Fails unless a series of these seeds can be written to `out`, which must name each apart.
    pub fn check(&self, out: &Path) -> Result<()> {
        let most = if is_book(out) { MAX_PAGES } else { MAX_SEEDS };
        if self.count() > most {
            let problem = format!("that is {} seeds, past the limit of {most}", self.count());
            return Err(Error::usage(problem).at("--seeds"));
        }
        let pattern =
            out.to_str().ok_or_else(|| Error::usage("-o must be Unicode, to take {seed}"))?;
        let filled = fill_in(out, 0).display().to_string();
        let name = filled.rsplit(std::path::is_separator).next();
        if let Some(rest) = name.filter(|name| name.replace(INK, "").contains('{')) {
            return Err(Error::usage(format!(
                "-o: only {{seed}} is filled in, or {{seed:04}} for four digits, which leaves {rest}"
            )));
        }
        if filled == pattern && !is_book(out) {
            return Err(Error::usage(format!(
                "every seed would be written to {pattern}; put {{seed}} in -o, as in -o 'set/{{seed}}.png'"
            )));
        }
        Ok(())
    }

    /// Each seed once, with `out` filled in for it.
    pub(super) fn outputs(&self, out: &Path) -> Vec<(u32, PathBuf)> {
        let mut seen = std::collections::HashSet::new();
        let seeds = self.0.iter().cloned().flatten().filter(|&seed| seen.insert(seed));
        seeds.map(|seed| (seed as u32, fill_in(out, seed as u32))).collect()
    }
}

/// Whether a series under this name is one PDF, with a page for each seed.
pub(super) fn is_book(out: &Path) -> bool {
    Format::by_extension(out) == Some(Format::Pdf) && fill_in(out, 0) == out
}

/// Puts a seed in the place of `{seed}`, and of `{seed:04}` with that many digits.
pub(super) fn fill_in(out: &Path, seed: u32) -> PathBuf {
    let padded = |name: String, digits: usize| {
        name.replace(&format!("{{seed:0{digits}}}"), &format!("{seed:0digits$}"))
    };
    (1..=10).fold(out.to_string_lossy().replace("{seed}", &seed.to_string()), padded).into()
}

/// The folder that holds the outputs of all the seeds.
pub(crate) fn series_folder(out: &Path) -> PathBuf {
    let [one, other] = [0, 1].map(|seed| fill_in(out, seed));
    let shared = one.components().zip(other.components()).take_while(|(a, b)| a == b);
    shared.map(|(part, _)| part).collect()
}
