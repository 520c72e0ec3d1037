//! A cell of a table as a number, with a decimal point or a decimal comma.

/// What people and programs write where there is no number.
const MISSING: [&str; 14] = [
    "", "na", "n/a", "n.a.", "#n/a", "#nv", "<na>", "null", "none", "missing", "-", "--", "—", "_",
];
/// What may stand between thousands, besides a point or a comma.
const SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Debug, PartialEq)]
pub(super) enum Unreadable {
    NotANumber,
    /// As `1,234` is in a table with decimal points.
    Ambiguous,
}

/// Whether a mark could stand between thousands.
fn could_group(cell: &str, mark: char) -> bool {
    let mut groups = cell.trim_start_matches(['-', '+', '−']).split(mark);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_first = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
    groups.next().is_some_and(|first| is_first(first) && is_digits(first))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The decimal mark that a cell shows its table to have, if it leaves no doubt.
pub(super) fn decimal_mark(cell: &str) -> Option<char> {
    let mark = cell.chars().rfind(|c| matches!(c, '.' | ','))?;
    (!could_group(cell, mark) && parse(cell, mark).is_ok()).then_some(mark)
}

/// A missing number is NaN. `decimal` is the table's decimal mark.
pub(super) fn parse(cell: &str, decimal: char) -> Result<f64, Unreadable> {
    if (decimal == '.' || !cell.contains('.'))
        && let Ok(number) = cell.parse()
    {
        return Ok(number);
    }
    if MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
        return Ok(f64::NAN);
    }
    let cell = cell.trim_end_matches('°').replace('−', "-");
    let last =
        cell.rmatch_indices(['.', ',']).next().map(|(at, _)| (at, char::from(cell.as_bytes()[at])));
    let (whole, fraction) = match last {
        Some((at, mark)) if cell[..at].contains(mark) => (&*cell, ""),
        Some((_, mark)) if mark != decimal && could_group(&cell, mark) => {
            return Err(Unreadable::Ambiguous);
        }
        Some((at, _)) => (&cell[..at], &cell[at + 1..]),
        None => (&*cell, ""),
    };
    let plain = match whole.chars().find(|c| matches!(c, '.' | ',') || SPACES.contains(c)) {
        Some(mark) if could_group(whole, mark) => whole.replace(mark, ""),
        Some(_) => return Err(Unreadable::NotANumber),
        None => whole.into(),
    };
    let text = if fraction.is_empty() { plain } else { format!("{plain}.{fraction}") };
    text.parse().map_err(|_| Unreadable::NotANumber)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_spreadsheets_write_them() {
        for (cell, decimal, number) in [
            ("1.234", '.', 1.234),
            ("1,234", ',', 1.234),
            ("-0,5", '.', -0.5),
            ("−2,5E-01", ',', -0.25),
            ("1,234.5", '.', 1234.5),
            ("1.234,5", ',', 1234.5),
            ("1 234,5", ',', 1234.5),
            ("1,234,567", '.', 1_234_567.0),
            ("12.5°", '.', 12.5),
        ] {
            assert_eq!(parse(cell, decimal), Ok(number), "{cell}");
        }
        assert!(["", "NaN", "#N/A", "null"].iter().all(|cell| parse(cell, ',').unwrap().is_nan()));
    }

    #[test]
    fn what_could_be_two_numbers_or_none_is_refused() {
        assert_eq!(parse("1,234", '.'), Err(Unreadable::Ambiguous));
        assert_eq!(parse("-12.500", ','), Err(Unreadable::Ambiguous));
        for cell in ["1.2.3", "12 N", "1 2", "east", "3.1.2024"] {
            assert_eq!(parse(cell, '.'), Err(Unreadable::NotANumber), "{cell}");
        }
        assert_eq!(
            ["1,234", "0,234", "1.5", "7"].map(decimal_mark),
            [None, Some(','), Some('.'), None]
        );
    }
}
