//! A piece that is too long for other programs to read as one entry is kept as several.

/// The name of the entry that holds a whole piece.
pub(super) const WHOLE: &str = "flowfield";
/// The most bytes in a part. Pillow inflates no more than 1 MiB of one PNG chunk.
pub(super) const PART: usize = 1_000_000;

pub(super) struct Entry {
    pub name: String,
    pub text: String,
}

/// One entry if the text has at most `most` bytes. Otherwise parts named `flowfield_1_of_9` and
/// so on, so that no reader can take some of them for the whole.
pub(super) fn split(text: &str, most: usize) -> Vec<Entry> {
    if text.len() <= most {
        return vec![Entry { name: WHOLE.into(), text: text.into() }];
    }
    let (mut rest, mut parts) = (text, Vec::new());
    while !rest.is_empty() {
        let (part, later) = rest.split_at(rest.floor_char_boundary(PART));
        parts.push(part);
        rest = later;
    }
    let entry = |(number, &text): (usize, &&str)| Entry {
        name: format!("{WHOLE}_{number}_of_{}", parts.len()),
        text: text.into(),
    };
    (1..).zip(&parts).map(entry).collect()
}

/// Whether an entry is one of ours. Some containers change the letter case.
pub(super) fn is_ours(name: &str) -> bool {
    name.eq_ignore_ascii_case(WHOLE) || place(name).is_some()
}

/// A part's number, and how many there are.
fn place(name: &str) -> Option<[usize; 2]> {
    let name = name.to_ascii_lowercase();
    let (number, count) = name.strip_prefix(WHOLE)?.strip_prefix('_')?.split_once("_of_")?;
    Some([number.parse().ok()?, count.parse().ok()?])
}

/// The text of the piece among these entries, in any order, if all of it is there.
pub(super) fn join(mut entries: Vec<Entry>) -> Option<String> {
    if let Some(whole) = entries.iter().position(|entry| entry.name.eq_ignore_ascii_case(WHOLE)) {
        return Some(entries.swap_remove(whole).text);
    }
    entries.retain(|entry| place(&entry.name).is_some());
    entries.sort_by_key(|entry| place(&entry.name));
    let count = entries.len();
    let is_whole = (1..).zip(&entries).all(|(i, entry)| place(&entry.name) == Some([i, count]));
    (count > 0 && is_whole).then(|| entries.into_iter().map(|entry| entry.text).collect())
}
