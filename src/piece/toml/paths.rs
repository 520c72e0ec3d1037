//! How a piece names its files: by the way from its own folder, with the names of folders hidden.
//!
//! A folder's name could give away a user, a client or a project. A hidden name is written as `*3f`: one byte of
//! its name's CRC-32, which is enough to find it among its neighbours and far too little to name it.

use std::path::{Path, PathBuf};

use crate::import::is_page;
use crate::paths::relative;
use crate::sort;

/// The most folders that are tried for each hidden name.
const MAX_TRIED: usize = 64;

/// Which folders keep their names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NamesShown {
    All,
    /// The folders under the piece's own folder.
    Inside,
    None,
}

/// The folder that a piece is written for.
#[derive(Clone, Copy)]
pub(super) struct Base<'a> {
    pub folder: &'a Path,
    pub shown: NamesShown,
}

fn hidden(name: &str) -> String {
    format!("*{:02x}", crc32fast::hash(name.as_bytes()) as u8)
}

fn is_hidden(name: &str) -> bool {
    matches!(name.as_bytes(), [b'*', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit())
}

impl Base<'_> {
    pub fn name(self, file: &Path) -> String {
        let way = relative(file, self.folder);
        let is_inside = !way.starts_with("..") && Path::new(&way).is_relative();
        let Some((folders, name)) = way.rsplit_once('/') else { return way };
        if self.shown == NamesShown::All || self.shown == NamesShown::Inside && is_inside {
            return way;
        }
        let hide = |part: &str| {
            // A drive has a colon, and a page stands for the file's folder.
            let stays = ["", ".."].contains(&part) || part.ends_with(':') || is_page(part.as_ref());
            if stays || is_hidden(part) { part.into() } else { hidden(part) }
        };
        folders.split('/').map(hide).chain([name.into()]).collect::<Vec<String>>().join("/")
    }
}

/// A way from `folder` with its hidden names filled in, as far as they lead to anything. Of several
/// files it takes the one that `is_meant`.
pub(super) fn locate(folder: &Path, way: &str, is_meant: impl Fn(&Path) -> bool) -> String {
    if !way.split('/').any(is_hidden) || folder.join(way).exists() {
        return way.into();
    }
    let (parts, mut ways) = (way.split('/').collect::<Vec<_>>(), vec![String::new()]);
    for (count, part) in parts.iter().enumerate() {
        let onward = |so_far: &String| {
            let names = match is_hidden(part) {
                true => folders_for(&folder.join(so_far), part),
                false => vec![part.to_string()],
            };
            names.into_iter().map(|name| format!("{so_far}{name}/")).collect::<Vec<_>>()
        };
        let found: Vec<_> = ways.iter().flat_map(onward).take(MAX_TRIED).collect();
        if found.is_empty() {
            return format!("{}{}", ways[0], parts[count..].join("/"));
        }
        ways = found;
    }
    let mut ways: Vec<_> = ways.iter().map(|way| way.trim_end_matches('/')).collect();
    if ways.len() > 1 {
        sort::by_key(&mut ways, |way| (!is_meant(&folder.join(way)), !folder.join(way).exists()));
    }
    ways[0].into()
}

/// The folders in `parent` that a hidden name may stand for.
fn folders_for(parent: &Path, name: &str) -> Vec<String> {
    let parent = Path::new(".").join(parent);
    let listed = parent.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    // The folder of all users often cannot be listed.
    let known = [std::env::home_dir(), std::env::current_dir().ok()].map(Option::unwrap_or_default);
    let all = listed.chain(known.iter().flat_map(PathBuf::as_path).map(Into::into));
    let fitting = all.filter_map(|own| own.into_string().ok()).filter(|own| hidden(own) == name);
    let folders = fitting.filter(|own| parent.join(own).is_dir() && Path::new(own).is_relative());
    std::collections::BTreeSet::from_iter(folders).into_iter().collect()
}
