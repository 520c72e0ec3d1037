//! Palette files: GIMP's `.gpl`, `.hex` with one colour a line, and pictures of swatches.

use std::path::Path;

use crate::canvas::{Color, MAX_COLORS};
use crate::error::{Error, Result};

/// The colours in the file that this text names from `folder`, if it names a palette file.
pub(crate) fn palette_file(name: &str, folder: &Path) -> Option<Result<Vec<Color>>> {
    let path = folder.join(name.trim());
    let read_line = match path.extension()?.to_ascii_lowercase().to_str()? {
        "gpl" => gimp_line,
        "hex" => hex_line,
        // A page's player is spared the decoders.
        "png" | "jpg" | "jpeg" | "webp" | "gif" if cfg!(not(target_family = "wasm")) => {
            return Some(super::swatches::colors(&path));
        }
        _ => return None,
    };
    Some(colors(&path, read_line))
}

fn colors(path: &Path, read_line: fn(&str) -> Result<Option<Color>>) -> Result<Vec<Color>> {
    let bytes = super::bundle::read(path, 1 << 20)?;
    // Only the colours' names can be other than ASCII, and those are not used.
    let text = super::decode_text(&bytes).0;
    if text.contains('\0') {
        return Err(Error::reading(path, "it is not UTF-8 text; save it as UTF-8"));
    }
    let mut colors = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let lines = line.split('\r').map(|line| line.trim_start_matches('\u{feff}').trim());
        for line in lines.filter(|line| !line.is_empty()) {
            let at_line = |error: Error| error.at(format_args!("{}:{number}", path.display()));
            colors.extend(read_line(line).map_err(at_line)?);
        }
    }
    let (file, count) = (path.display(), colors.len());
    let problem = || format!("{file} has {count} colours, and a palette takes 1 to {MAX_COLORS}");
    if (1..=MAX_COLORS).contains(&count) { Ok(colors) } else { Err(Error::usage(problem())) }
}

/// A header, a comment, or three levels and perhaps a name.
fn gimp_line(line: &str) -> Result<Option<Color>> {
    let lower = line.to_lowercase();
    let starts = ["gimp palette", "name:", "columns:", "channels:", "#"];
    if starts.iter().any(|start| lower.starts_with(start)) {
        return Ok(None);
    }
    match line.split_whitespace().take(3).map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(red), Ok(green), Ok(blue)] => Ok(Some(Color::rgb8(red, green, blue))),
        _ => Err(Error::usage("expected three levels from 0 to 255, as in 11 57 84")),
    }
}

fn hex_line(line: &str) -> Result<Option<Color>> {
    let is_comment = ["# ", ";", "//"].iter().any(|start| line.starts_with(start));
    (!is_comment).then(|| line.parse()).transpose()
}
