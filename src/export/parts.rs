//! A piece that is too long for other programs to read as one tag is kept as several.

use crate::sort;
/// The name of the tag that holds a whole piece.
pub(super) const WHOLE: &str = "flowfield";
/// The most bytes in a part. Pillow inflates no more than 1 MiB of one PNG chunk.
pub(super) const PART: usize = 1_000_000;

pub(super) struct Tag {
    pub name: String,
    pub text: String,
}

/// One tag if the text has at most `most` bytes. Otherwise parts named `flowfield_1_of_9` and
/// so on, so that no reader can take some of them for the whole.
pub(super) fn split(text: &str, most: usize) -> Vec<Tag> {
    if text.len() <= most {
        return vec![Tag { name: WHOLE.into(), text: text.into() }];
    }
    let (mut rest, mut parts) = (text, Vec::new());
    while !rest.is_empty() {
        let (part, later) = rest.split_at(rest.floor_char_boundary(PART.min(most)));
        parts.push(part);
        rest = later;
    }
    let tag = |(number, &text): (usize, &&str)| Tag {
        name: format!("{WHOLE}_{number}_of_{}", parts.len()),
        text: text.into(),
    };
    (1..).zip(&parts).map(tag).collect()
}

/// Whether a tag is one of ours. Some containers change the letter case.
pub(super) fn is_ours(name: &str) -> bool {
    name.eq_ignore_ascii_case(WHOLE) || place(name).is_some()
}

/// A part's number, and how many there are.
fn place(name: &str) -> Option<[usize; 2]> {
    let name = name.to_ascii_lowercase();
    let (number, count) = name.strip_prefix(WHOLE)?.strip_prefix('_')?.split_once("_of_")?;
    Some([number.parse().ok()?, count.parse().ok()?])
}

/// The text of the piece among these tags, in any order, if all of it is there.
pub(super) fn join(mut tags: Vec<Tag>) -> Option<String> {
    if let Some(whole) = tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(WHOLE)) {
        return Some(tags.swap_remove(whole).text);
    }
    tags.retain(|tag| place(&tag.name).is_some());
    sort::by_key(&mut tags, |tag| place(&tag.name));
    let count = tags.len();
    let is_whole = (1..).zip(&tags).all(|(i, tag)| place(&tag.name) == Some([i, count]));
    (count > 0 && is_whole).then(|| tags.into_iter().map(|tag| tag.text).collect())
}
