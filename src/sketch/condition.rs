//! When a parameter has an effect. That is only for the panel to show: the sketch gets every value in any case.

use super::spec::Spec;
#[cfg(any(feature = "window", feature = "light", test))]
use super::value::Value;
use crate::error::{Result, find_name};

/// One of the alternatives of a condition, as in `field!=curl`.
struct Clause<'a> {
    name: &'a str,
    /// Without one it asks whether the parameter is on, is not 0 or is not empty.
    value: Option<&'a str>,
    #[cfg_attr(not(any(feature = "window", feature = "light", test)), expect(dead_code))]
    is_negated: bool,
}

fn clauses<'a>(condition: &'a str) -> impl Iterator<Item = Clause<'a>> {
    condition.split('|').map(|text| {
        let (name, value) =
            text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value.trim())));
        Clause { name: name.trim_matches([' ', '!']), value, is_negated: name.contains('!') }
    })
}

/// Fails if a condition names a parameter that is not among these, or a value that it cannot have.
pub(super) fn check(specs: &[Spec]) -> Result<()> {
    for spec in specs {
        for Clause { name, value, .. } in
            spec.conditions.iter().flat_map(|condition| clauses(condition))
        {
            let other = find_name("parameter", name, specs.iter().map(|spec| spec.name));
            let read = |other: usize| {
                value.map_or(Ok(()), |text| specs[other].parse(text, "".as_ref()).map(drop))
            };
            other.and_then(read).map_err(|error| error.at(format!("{}: when", spec.name)))?;
        }
    }
    Ok(())
}

impl Spec {
    /// The position of a parameter that keeps this one from having an effect, if any does. `specs` and `values` are those
    /// of its own sketch, and `varies` says whether the one at a position has other values at other times.
    #[cfg(any(feature = "window", feature = "light", test))]
    pub(crate) fn blocked_by(
        &self,
        specs: &[Spec],
        values: &[Value],
        varies: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        let fails = |Clause { name, value, is_negated }: Clause| {
            let other = specs.iter().position(|spec| spec.name.eq_ignore_ascii_case(name))?;
            let is_met = match value {
                Some(text) => {
                    specs[other].parse(text, "".as_ref()).is_ok_and(|value| value == values[other])
                }
                None => !["", "0", "false", "none"].contains(&values[other].to_string().trim()),
            };
            (is_met == is_negated && !varies(other)).then_some(other)
        };
        self.conditions.iter().find_map(|condition| {
            clauses(condition).map(fails).reduce(|first, next| next.and(first))?
        })
    }
}
