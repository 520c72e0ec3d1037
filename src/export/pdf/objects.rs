//! A PDF's objects, written as they come. `pdf-writer` spells each, but would hold them all in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::write::ZlibEncoder;
use pdf_writer::{Chunk, Ref};

use crate::export::deflate::LEVEL;
use crate::export::file::Sink;

pub(super) const CATALOG: Ref = Ref::new(1);
/// What our trailers end with.
const ROOT: &str = "/Root 1 0 R>>\nstartxref\n";

pub(super) struct Objects<'a> {
    out: &'a mut dyn Sink,
    /// Where each object begins, from the first on.
    offsets: Vec<u64>,
}

impl<'a> Objects<'a> {
    pub fn new(out: &'a mut dyn Sink) -> io::Result<Self> {
        out.write_all(b"%PDF-1.7\n%\x80\x80\x80\x80\n")?;
        Ok(Self { out, offsets: vec![0] })
    }

    /// The number of an object that is written later.
    pub fn reserve(&mut self) -> Ref {
        self.offsets.push(0);
        Ref::new(self.offsets.len() as i32)
    }

    fn begin(&mut self, id: Ref) -> io::Result<()> {
        self.out.stream_position().map(|offset| self.offsets[id.get() as usize - 1] = offset)
    }

    /// `write` must write that one object and no other.
    pub fn put(&mut self, id: Ref, write: &mut dyn FnMut(&mut Chunk, Ref)) -> io::Result<Ref> {
        let mut chunk = Chunk::new();
        write(&mut chunk, id);
        self.begin(id)?;
        self.out.write_all(chunk.as_bytes()).map(|()| id)
    }

    pub fn add(&mut self, write: &mut dyn FnMut(&mut Chunk, Ref)) -> io::Result<Ref> {
        let id = self.reserve();
        self.put(id, write)
    }

    /// Adds an image from a file of its deflated rows. `more` has the rest of its dictionary, with its colour space.
    pub fn add_image(
        &mut self,
        mut rows: File,
        size: [usize; 2],
        channels: usize,
        more: &str,
    ) -> io::Result<Ref> {
        let (id, length, [width, height]) = (self.reserve(), rows.stream_position()?, size);
        self.begin(id)?;
        write!(
            self.out,
            "{} 0 obj\n<</Type/XObject/Subtype/Image/Width {width}/Height {height}/BitsPerComponent 8{more}\
             /Filter/FlateDecode/DecodeParms<</Predictor 2/Colors {channels}/Columns {width}>>/Length {length}>>\nstream\n",
            id.get()
        )?;
        rows.rewind()?;
        io::copy(&mut rows, self.out)?;
        self.out.write_all(b"\nendstream\nendobj\n").map(|()| id)
    }

    /// Writes the table of the objects. `identity` tells this document from others.
    pub fn finish(self, info: Ref, identity: u32) -> io::Result<()> {
        let (start, count, info) =
            (self.out.stream_position()?, self.offsets.len() + 1, info.get());
        if start >= 10_000_000_000 {
            return Err(io::Error::other(
                "a PDF holds at most 10 GB; use fewer pages, or a lower --dpi",
            ));
        }
        write!(self.out, "xref\n0 {count}\n0000000000 65535 f \n")?;
        self.offsets.iter().try_for_each(|offset| writeln!(self.out, "{offset:010} 00000 n "))?;
        let id = format!("<{start:024x}{identity:08x}>");
        write!(
            self.out,
            "trailer\n<</Size {count}/Info {info} 0 R/ID[{id}{id}]{ROOT}{start}\n%%EOF\n"
        )
    }
}

pub(super) fn deflated(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut out = ZlibEncoder::new(Vec::new(), LEVEL);
    out.write_all(bytes).and_then(|()| out.finish())
}

/// Whether a PDF ends as ours do. An editor may leave all the rest alone, and add its changes at the end.
pub(in crate::export) fn has_our_trailer(path: &Path) -> bool {
    let read = |mut file: File| {
        file.seek(SeekFrom::End(-64))?;
        let mut end = Vec::new();
        file.read_to_end(&mut end)
            .map(|_| String::from_utf8_lossy(&end).contains(&format!("]{ROOT}")))
    };
    File::open(path).and_then(read).unwrap_or(false)
}
