//! What a web page carries: a piece and its files. A path that goes through a page, as in
//! `page.html/logo.svg`, names one of those files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::iter::once;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::error::{Error, Result};

/// How its JSON begins. It is found by this, and not by the HTML around it, which hosts rewrite.
const JSON_START: &str = r#"{"flowfield":"#;
/// All of a page's files together. A browser holds them as one string, which cannot be much longer.
pub(crate) const MAX_BUNDLE_BYTES: u64 = 200 << 20;

#[derive(Default)]
pub(crate) struct Bundle {
    pub piece: String,
    /// Each in Base64, by its name.
    files: BTreeMap<String, String>,
    /// Those of the files that they were made from, by the same names.
    checksums: BTreeMap<String, u32>,
}

pub(crate) fn is_page(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["html", "htm"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

impl Bundle {
    /// The one in a page, if it has one.
    pub fn open(page: &Path) -> Result<Option<Self>> {
        let bytes = read(page, 2 * MAX_BUNDLE_BYTES)?;
        let text = decode_text(&bytes).0;
        if text.contains('\0') {
            return Err(Error::reading(page, "it is not UTF-8 text; save it as UTF-8"));
        }
        let Some(start) = text.find(JSON_START) else { return Ok(None) };
        let json = serde_json::Deserializer::from_str(&text[start..]).into_iter().next();
        let bundle = json.and_then(|json| Self::from_json(&json.ok()?));
        bundle.map(Some).ok_or_else(|| Error::reading(page, "its piece is damaged or cut short"))
    }

    pub fn from_json(json: &Value) -> Option<Self> {
        let file = |(name, text): (&String, &Value)| Some((name.clone(), text.as_str()?.into()));
        let files = json["files"].as_object()?.iter().map(file).collect::<Option<_>>()?;
        let checksum = |(name, sum): (&String, &Value)| Some((name.clone(), sum.as_u64()? as u32));
        let checksums =
            json["checksums"].as_object().into_iter().flatten().filter_map(checksum).collect();
        Some(Self { piece: json["piece"].as_str()?.into(), files, checksums })
    }

    /// JSON that can stand in a `<script>`. `page` is for the page's own script.
    pub fn to_json(&self, page: &Value) -> String {
        let (piece, checksums, files) =
            (json!(self.piece), json!(self.checksums), json!(self.files));
        format!(
            r#"{JSON_START}1,"page":{page},"piece":{piece},"checksums":{checksums},"files":{files}}}"#
        )
        .replace('<', "\\u003c")
    }

    /// Adds what stands for a file, and returns its name here: its own, with a number if that is taken.
    pub fn add(&mut self, path: &Path, contents: &[u8], checksum: Option<u32>) -> Result<String> {
        let text = STANDARD.encode(contents);
        let held: usize = self.files.values().map(String::len).sum();
        if (held + text.len()) as u64 / 4 * 3 > MAX_BUNDLE_BYTES {
            let limit = MAX_BUNDLE_BYTES >> 20;
            return Err(Error::reading(path, format!("a page has room for {limit} MiB of files")));
        }
        let own = path.file_name().unwrap_or_default().to_string_lossy().replace('\\', "-");
        let mut names = once(own.clone()).chain((2..).map(|count| format!("{count}-{own}")));
        let name = names.find(|name| !self.files.contains_key(name)).unwrap_or(own);
        self.files.insert(name.clone(), text);
        self.checksums.extend(checksum.map(|checksum| (name.clone(), checksum)));
        Ok(name)
    }

    fn checksum(&self, path: &Path) -> Option<u32> {
        self.checksums.get(path.file_name()?.to_str()?).copied()
    }

    fn file(&self, path: &Path) -> io::Result<Vec<u8>> {
        let text = path.file_name().and_then(|name| self.files.get(name.to_str()?));
        let text = text.ok_or_else(|| io::Error::other("the page has no such file"))?;
        STANDARD.decode(text).map_err(|_| io::Error::other("the page's copy of it is damaged"))
    }
}

/// A whole file of at most this many bytes. A piece may name anything, such as a device that never ends.
pub(super) fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let failed = |cause| Error::reading(path, cause);
    let (file, mut bytes) = (open(path).map_err(failed)?.0, Vec::new());
    if file.take(most + 1).read_to_end(&mut bytes).map_err(failed)? as u64 > most {
        return Err(Error::reading(path, format!("it is past the limit of {} MiB", most >> 20)));
    }
    Ok(bytes)
}

/// UTF-8, or UTF-16 with its mark, as text; and whether any bytes had to be replaced.
pub(crate) fn decode_text(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    cfg_select! {
        // A page holds only UTF-8.
        target_family = "wasm" => (String::from_utf8_lossy(bytes), false),
        _ => {{
            let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
            (text, is_damaged)
        }}
    }
}

#[cfg(not(target_family = "wasm"))]
fn page_of(path: &Path) -> Option<&Path> {
    path.parent().filter(|page| is_page(page) && page.is_file())
}

/// For a file in a page, the checksum of the file that it was made from.
#[cfg(not(target_family = "wasm"))]
pub(super) fn original_checksum(path: &Path) -> Option<u32> {
    Bundle::open(page_of(path)?).ok()??.checksum(path)
}

/// A file that a piece names, to be read from its start, and its length.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn open(path: &Path) -> io::Result<(std::fs::File, u64)> {
    use std::io::{Seek, Write};

    let Some(page) = page_of(path) else {
        let file = std::fs::File::open(path)?;
        return file.metadata().map(|found| (file, found.len()));
    };
    let bytes = Bundle::open(page).map_err(io::Error::other)?.unwrap_or_default().file(path)?;
    let mut copy = tempfile::tempfile()?;
    copy.write_all(&bytes)?;
    copy.rewind().map(|()| (copy, bytes.len() as u64))
}

/// The path by which a piece holds a file.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn place(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    std::path::absolute(path)
}

#[cfg(target_family = "wasm")]
pub(crate) use in_browser::*;

/// There are no folders here, and no files but the page's.
#[cfg(target_family = "wasm")]
mod in_browser {
    use super::*;

    static OURS: std::sync::OnceLock<Bundle> = std::sync::OnceLock::new();

    impl Bundle {
        pub fn unpack(self) {
            OURS.get_or_init(|| self);
        }
    }

    pub fn open(path: &Path) -> io::Result<(io::Cursor<Vec<u8>>, u64)> {
        let bytes = OURS.get().unwrap_or(&Bundle::default()).file(path)?;
        let length = bytes.len() as u64;
        Ok((io::Cursor::new(bytes), length))
    }

    pub fn original_checksum(path: &Path) -> Option<u32> {
        OURS.get()?.checksum(path)
    }

    pub fn place(path: impl AsRef<Path>) -> io::Result<PathBuf> {
        Ok(path.as_ref().file_name().unwrap_or_default().into())
    }
}
