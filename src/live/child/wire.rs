//! What passes between the window and a child. A request is a line of JSON on the child's standard
//! input. A reply is a mark, a line of JSON and any pixels on its standard output, where it may
//! stand between the things that the sketch prints.

use std::io::{self, BufRead, ErrorKind, Write};

use serde::{Deserialize, Serialize};

use super::describe::Declarations;
use crate::error::{Error, Result};
use crate::export::Job;
use crate::playback::Picture;
use crate::warning;

/// A crate may have another release of the library than the window. Raise this when an old
/// child could misread a request, or an old window a reply.
pub(super) const VERSION: u64 = 8;
/// Text in UTF-8 never has its first byte.
const MARK: &[u8] = b"\xffflowfield";

/// Pieces go as their TOML, with paths from the current folder.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Request {
    Load {
        piece: String,
        size: [u32; 2],
    },
    /// A piece that holds just the event.
    Perform(String),
    /// It has one reply.
    Approach(u32),
    /// Its replies come among the others. Closing the child's input cancels it.
    Export {
        id: u64,
        piece: String,
        job: Job,
    },
    /// The export still replies, once it has tidied up.
    Cancel(u64),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reply {
    /// Comes first, unasked.
    Hello {
        version: u64,
        sketches: Declarations,
    },
    Left(u64),
    Done(Picture),
    Failed(String),
    Export(u64, ExportReply),
}

/// Counts and notes, and then that it is written or has failed.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ExportReply {
    Count { what: String, done: u64, total: u64 },
    Note(String),
    Written,
    Failed(String),
}

impl Reply {
    pub fn send(&self) -> Result<()> {
        self.write(&mut io::stdout().lock()).map_err(Error::failure)
    }

    /// The child's new warnings go along with it.
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let json = serde_json::to_vec(&(self, warning::take()))?;
        out.write_all(&[MARK, &json, b"\n"].concat())?;
        if let Self::Done(picture) = self {
            out.write_all(&picture.pixels)?;
        }
        out.flush()
    }

    /// The next reply. What comes before it goes to `printed`, and its warnings become ours.
    pub fn read(input: &mut impl BufRead, mut printed: impl FnMut(&[u8])) -> io::Result<Self> {
        let mut matched = 0;
        while matched < MARK.len() {
            let bytes = input.fill_buf()?;
            if bytes.first() == Some(&MARK[matched]) {
                matched += 1;
                input.consume(1);
            } else if matched > 0 {
                printed(&MARK[..std::mem::take(&mut matched)]);
            } else if bytes.is_empty() {
                return Err(ErrorKind::UnexpectedEof.into());
            } else {
                let text = bytes.iter().position(|&byte| byte == MARK[0]).unwrap_or(bytes.len());
                printed(&bytes[..text]);
                input.consume(text);
            }
        }
        let mut line = String::new();
        input.read_line(&mut line)?;
        let (mut reply, warnings): (Self, Vec<String>) = serde_json::from_str(&line)?;
        warnings.iter().for_each(warning::warn);
        if let Self::Done(Picture { size, pixels, .. }) = &mut reply {
            let mut bytes = vec![0; 4 * size[0] as usize * size[1] as usize];
            input.read_exact(&mut bytes)?;
            *pixels = bytes.into();
        }
        Ok(reply)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch::Past;

    #[test]
    fn replies_and_whatever_a_sketch_prints_come_apart_again() {
        let texts: [&[u8]; 4] =
            [b"no new line", b"", b"\xff\xffflow\n{\"left\":1}\n", b"\xffflowfiel"];
        let picture = Picture {
            size: [1, 5],
            pixels: MARK.repeat(2).into(),
            stirs: true,
            past: Past::Fades,
            arrows: Vec::new(),
        };
        let mut stream = Vec::new();
        for text in texts {
            stream.extend(text);
            Reply::Done(picture.clone()).write(&mut stream).unwrap();
        }
        for capacity in [1, 3, 4096] {
            let mut input = io::BufReader::with_capacity(capacity, &stream[..]);
            for text in texts {
                let mut printed = Vec::<u8>::new();
                let reply = Reply::read(&mut input, |bytes| printed.extend(bytes)).unwrap();
                assert!(
                    matches!(reply, Reply::Done(got) if got.stirs && got.past == Past::Fades && got.pixels == picture.pixels)
                );
                assert_eq!(printed, text);
            }
            assert!(Reply::read(&mut input, |_| ()).is_err());
        }
    }
}
