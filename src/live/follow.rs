use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use crate::error::Result;
use crate::sketch::{Catalog, Piece};

const INTERVAL: Duration = Duration::from_millis(80);

/// Reads a piece for the sketches that there are by then.
pub(crate) type Load = dyn Fn(&Catalog) -> Result<Piece> + Send;

/// When a file was last written, and its length.
type Stamp = Option<(SystemTime, u64)>;

/// A file that is read again whenever it is saved. It is polled by its name, which follows
/// editors that save by renaming, and works on any file system.
pub(crate) struct Followed {
    path: PathBuf,
    load: Box<Load>,
    loaded: Stamp,
    seen: Stamp,
    checked: Option<Instant>,
}

impl Followed {
    pub fn new(path: PathBuf, load: impl Fn(&Catalog) -> Result<Piece> + Send + 'static) -> Self {
        let mut followed =
            Self { path, load: Box::new(load), loaded: None, seen: None, checked: None };
        followed.loaded = followed.stamp();
        followed
    }

    fn stamp(&self) -> Stamp {
        let metadata = self.path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    pub(super) fn name(&self) -> std::path::Display<'_> {
        self.path.display()
    }

    /// The new piece, once the file has changed and then stayed as it is for a moment.
    pub(super) fn poll(&mut self, now: Instant, catalog: &Catalog) -> Option<Result<Piece>> {
        if self.checked.is_some_and(|checked| now < checked + INTERVAL) {
            return None;
        }
        let stamp = self.stamp();
        let settled = std::mem::replace(&mut self.seen, stamp) == stamp;
        self.checked = Some(now);
        (settled && stamp.is_some() && stamp != self.loaded).then(|| {
            self.loaded = stamp;
            (self.load)(catalog)
        })
    }
}
