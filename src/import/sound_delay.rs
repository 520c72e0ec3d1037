//! The silence that an AAC encoder puts before a sound, which is one to three steps long. Players skip
//! it, and symphonia does so for MP3 and Ogg, but not for MP4.

use std::cell::RefCell;
use std::io::SeekFrom;
use std::ops::Range;
use std::path::Path;

use symphonia::core::formats::FormatReader;
use symphonia::core::io::MediaSource;

/// The seconds to skip in one of an MP4's tracks, from its edit list or else from iTunes' tag.
pub(super) fn mp4_delay(path: &Path, track: u32, reader: &mut dyn FormatReader) -> Option<f64> {
    let (file, length) = super::bundle::open(path).ok()?;
    let file = RefCell::new(file);
    let movie = Atom { file: &file, body: 0..length }.child(b"moov")?;
    let is_ours =
        |atom: &Atom| atom.child(b"tkhd").and_then(|head| head.field([12, 20])) == Some(track);
    let ours = movie.children(b"trak").find(is_ours)?;
    let scale = ours.child(b"mdia")?.child(b"mdhd")?.field([12, 20])?;
    let edited = || {
        let list = ours.child(b"edts")?.child(b"elst")?;
        // An entry of -1 is a pause, and the one after it has the start.
        let start = list.field([12, 20]).filter(|&start| start != u32::MAX);
        start.or_else(|| list.field([24, 40])).filter(|&start| start > 0)
    };
    let tagged = || {
        let mut metadata = reader.metadata();
        let tags = &metadata.skip_to_latest()?.media.tags;
        let text = tags.iter().find(|tag| tag.raw.key.ends_with("iTunSMPB"))?.raw.value.to_string();
        u32::from_str_radix(text.split_whitespace().nth(1)?, 16).ok()
    };
    Some(f64::from(edited().or_else(tagged)?) / f64::from(scale.max(1)))
}

/// A box of the file, which may hold others.
struct Atom<'a> {
    file: &'a RefCell<dyn MediaSource>,
    body: Range<u64>,
}

impl<'a> Atom<'a> {
    fn bytes<const N: usize>(&self, at: u64) -> Option<[u8; N]> {
        let (mut file, mut bytes) = (self.file.borrow_mut(), [0; N]);
        file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        (at + N as u64 <= self.body.end).then_some(bytes)
    }

    /// The low 32 bits of a number, which lie at one offset in version 0 and at another in version 1.
    fn field(&self, offsets: [u64; 2]) -> Option<u32> {
        let [version] = self.bytes(self.body.start)?;
        self.bytes(self.body.start + offsets.get(usize::from(version))?).map(u32::from_be_bytes)
    }

    fn children(&self, name: &[u8; 4]) -> impl Iterator<Item = Atom<'a>> {
        let mut at = self.body.start;
        let all = std::iter::from_fn(move || {
            let (head, length) = match u32::from_be_bytes(self.bytes(at)?) {
                0 => (8, self.body.end - at),
                1 => (16, u64::from_be_bytes(self.bytes(at + 8)?)),
                length => (8, length.into()),
            };
            let (own, body) = (self.bytes(at + 4)?, at + head..at.checked_add(length.max(head))?);
            at = body.end;
            Some((own, Atom { file: self.file, body }))
        });
        all.filter(move |(own, _)| own == name).map(|(_, atom)| atom)
    }

    fn child(&self, name: &[u8; 4]) -> Option<Atom<'a>> {
        self.children(name).next()
    }
}
