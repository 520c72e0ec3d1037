//! The piece as XMP, which is the metadata of a PDF, a TIFF and a JPEG.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use quick_xml::escape::{partial_escape, unescape};

use crate::error::{Error, Result};
use crate::limits;
use crate::piece::Piece;

const HEAD: &str = concat!(
    "<?xpacket begin=\"\u{feff}\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n",
    "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\">",
    "<rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">",
    "<rdf:Description rdf:about=\"\" xmlns:xmp=\"http://ns.adobe.com/xap/1.0/\" xmlns:flowfield=\"urn:flowfield:\">",
    "<xmp:CreatorTool>flowfield</xmp:CreatorTool>"
);
const OPENING: &str = "<flowfield:piece>";
const TAIL: &str =
    "</flowfield:piece></rdf:Description></rdf:RDF></x:xmpmeta>\n<?xpacket end=\"r\"?>";
/// Our own packet begins within this many bytes of a file's start.
const FRONT: u64 = 512;

pub(super) fn packet(piece: &str) -> String {
    format!("{HEAD}{OPENING}{}{TAIL}", partial_escape(piece))
}

/// The text of the piece in a file, wherever its packet lies. XMP is meant to be found so, by programs
/// that know nothing of the format round it.
pub(super) fn piece_in(path: &Path) -> Result<Option<String>> {
    let failed = |cause| Error::reading(path, cause);
    let mut file = BufReader::with_capacity(1 << 16, File::open(path).map_err(failed)?);
    // Escaping makes a text at most five times as long.
    let most = 5 * limits::PIECE_BYTES as u64;
    while file.skip_until(b'<').map_err(failed)? > 0 {
        let mut name = Vec::new();
        (&mut file).take(OPENING.len() as u64 - 1).read_until(b'>', &mut name).map_err(failed)?;
        if name != OPENING.as_bytes()[1..] {
            // Another tag may begin among the bytes that were read.
            file.seek_relative(-(name.len() as i64)).map_err(failed)?;
            continue;
        }
        let mut text = Vec::new();
        file.take(most).read_until(b'<', &mut text).map_err(failed)?;
        let text =
            text.strip_suffix(b"<").and_then(|text| unescape(str::from_utf8(text).ok()?).ok());
        let text = text.ok_or_else(|| Error::reading(path, "its piece is damaged"))?;
        return match text.len() > limits::PIECE_BYTES {
            true => Err(Piece::too_long(path)),
            false => Ok(Some(text.into())),
        };
    }
    Ok(None)
}

/// Whether a file begins with our packet, word for word. Editors keep XMP, and a layout program keeps that of
/// each picture that is placed in it. So a piece inside does not show that a file is only an export.
pub(super) fn is_as_written(path: &Path) -> bool {
    let mut front = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take(FRONT + HEAD.len() as u64).read_to_end(&mut front));
    read.is_ok() && front.windows(HEAD.len()).any(|bytes| bytes == HEAD.as_bytes())
}
