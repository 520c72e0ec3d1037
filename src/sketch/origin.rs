//! Where a sketch's code comes from, and how a piece names it. Nothing here runs any.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::paths::{as_typed, relative};

/// Where a sketch comes from.
#[derive(Debug, Clone)]
pub(crate) enum Origin {
    /// The library.
    Bundled,
    /// A program of the user's own.
    Program,
    /// Code that was named on the command line.
    Code(Arc<Sources>),
}

/// A piece's `code`: a file or a crate's folder.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CodeName {
    /// Absolute. It is made relative when a piece is written.
    pub path: PathBuf,
    pub checksum: Option<u32>,
}

/// Code as it was when it was built.
#[derive(Debug)]
pub(crate) struct Sources {
    pub name: CodeName,
    /// Each file's contents, by its absolute path.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Sources {
    /// The checksum leaves out names and carriage returns, so that a copy has the same one, also
    /// after a trip through another system.
    pub fn new(path: PathBuf, files: BTreeMap<PathBuf, Vec<u8>>) -> Self {
        let mut checksum = crc32fast::Hasher::new();
        for contents in files.values() {
            contents.split(|&byte| byte == b'\r').for_each(|part| checksum.update(part));
        }
        Self { name: CodeName { path, checksum: Some(checksum.finalize()) }, files }
    }
}

impl CodeName {
    /// The path as it would be typed in the current folder.
    pub fn typed(&self) -> String {
        as_typed(&relative(&self.path, Path::new("")))
    }
}

impl Origin {
    pub fn sources(&self) -> Option<&Arc<Sources>> {
        match self {
            Self::Code(sources) => Some(sources),
            Self::Bundled | Self::Program => None,
        }
    }

    pub fn code(&self) -> Option<CodeName> {
        self.sources().map(|sources| sources.name.clone())
    }
}

/// Tells the code that a piece was saved with from the code that is running.
pub(crate) fn other_code(saved: &CodeName, running: &CodeName) -> String {
    let (saved, running) = (saved.typed(), running.typed());
    if saved == running {
        format!("{running} has changed since the piece was saved")
    } else {
        format!("the piece was saved with the code in {saved}, and {running} is not the same")
    }
}
