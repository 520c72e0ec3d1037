//! What passes between the window and a child. A request is a line of JSON on the child's standard
//! input. A reply is a mark, a line of JSON and any pixels on its standard output, where it may
//! stand between the things that the sketch prints.

use std::io::{self, BufRead, ErrorKind, Write};

use serde_json::{Value, json};

use crate::playback::Picture;
use crate::sketch::Past;
use crate::warning;

/// A crate may have another release of the library than the window. Raise this when an old
/// child could misread a request, or an old window a reply.
pub(super) const VERSION: u64 = 3;
/// Text in UTF-8 never has its first byte.
const MARK: &[u8] = b"\xffflowfield";

/// Pieces go as their TOML, with paths from the current folder.
pub(super) enum Request {
    Load {
        piece: String,
        size: [u32; 2],
    },
    /// A piece that holds just the event.
    Perform(String),
    /// It has one reply.
    Approach(u32),
    /// Its replies are counts and notes, and then that it is written or has failed. Closing the
    /// child's input cancels it.
    Export {
        piece: String,
        path: String,
    },
}

pub(super) enum Reply {
    /// Comes first, unasked.
    Hello {
        version: u64,
        sketches: Value,
    },
    Left(u64),
    Done(Picture),
    Count {
        what: &'static str,
        done: u64,
        total: u64,
    },
    Note(String),
    Written,
    Failed(String),
}

pub(super) fn pair(json: &Value) -> Option<[u32; 2]> {
    serde_json::from_value(json.clone()).ok()
}

impl Request {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let json = match self {
            Self::Load { piece, size } => json!({ "load": piece, "size": size }),
            Self::Perform(piece) => json!({ "perform": piece }),
            Self::Approach(step) => json!({ "approach": step }),
            Self::Export { piece, path } => json!({ "export": piece, "path": path }),
        };
        out.write_all(format!("{json}\n").as_bytes())
    }

    pub fn read(line: &str) -> Option<Self> {
        let json: Value = line.parse().ok()?;
        Some(match (json["load"].as_str(), json["perform"].as_str()) {
            (Some(piece), _) => Self::Load { piece: piece.into(), size: pair(&json["size"])? },
            (_, Some(piece)) => Self::Perform(piece.into()),
            _ if let Some(piece) = json["export"].as_str() => {
                Self::Export { piece: piece.into(), path: json["path"].as_str()?.into() }
            }
            _ => Self::Approach(json["approach"].as_u64()?.try_into().ok()?),
        })
    }
}

impl Reply {
    /// The child's new warnings go along with it. A window that knows of none passes over them.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut json = match self {
            Self::Hello { version, sketches } => {
                json!({ "version": version, "sketches": sketches })
            }
            Self::Left(steps) => json!({ "left": steps }),
            Self::Done(picture) => {
                json!({ "done": picture.size, "stirs": picture.stirs, "past": picture.past as u8 })
            }
            Self::Count { what, done, total } => {
                json!({ "counting": what, "count": [done, total] })
            }
            Self::Note(text) => json!({ "note": text }),
            Self::Written => json!({ "written": true }),
            Self::Failed(why) => json!({ "failed": why }),
        };
        json["warnings"] = warning::take().into();
        out.write_all(&[MARK, format!("{json}\n").as_bytes()].concat())?;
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
        let mut json: Value = line.parse()?;
        let warnings = json["warnings"].as_array().into_iter().flatten();
        warnings.filter_map(Value::as_str).for_each(warning::warn);
        if let Some(size) = pair(&json["done"]) {
            let mut pixels = vec![0; 4 * size[0] as usize * size[1] as usize];
            input.read_exact(&mut pixels)?;
            return Ok(Self::Done(Picture {
                size,
                pixels: pixels.into(),
                stirs: json["stirs"] == true,
                past: [Past::Gone, Past::Fades]
                    .into_iter()
                    .find(|&past| json["past"] == past as u8)
                    .unwrap_or(Past::Stays),
            }));
        }
        match (json["left"].as_u64(), json["failed"].as_str(), json["version"].as_u64()) {
            (Some(steps), ..) => Ok(Self::Left(steps)),
            (_, Some(why), _) => Ok(Self::Failed(why.into())),
            (.., Some(version)) => Ok(Self::Hello { version, sketches: json["sketches"].take() }),
            _ if let Some(text) = json["note"].as_str() => Ok(Self::Note(text.into())),
            _ if json["written"] == true => Ok(Self::Written),
            _ if let Ok([done, total]) =
                serde_json::from_value::<[u64; 2]>(json["count"].clone()) =>
            {
                let what = ["frames", "rows", "samples", "steps"]
                    .into_iter()
                    .find(|what| json["counting"] == *what);
                Ok(Self::Count { what: what.unwrap_or("parts"), done, total })
            }
            _ => Err(ErrorKind::InvalidData.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_and_whatever_a_sketch_prints_come_apart_again() {
        let texts: [&[u8]; 4] =
            [b"no new line", b"", b"\xff\xffflow\n{\"left\":1}\n", b"\xffflowfiel"];
        let picture =
            Picture { size: [1, 5], pixels: MARK.repeat(2).into(), stirs: true, past: Past::Fades };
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
