use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::code::{Stamp, stamp};
use crate::error::Result;
use crate::export;
use crate::piece::Piece;
use crate::sketch::Catalog;

const INTERVAL: Duration = Duration::from_millis(80);

/// Reads a piece for the sketches that there are by then.
pub(crate) type Load = dyn Fn(&Catalog) -> Result<Piece> + Send;

/// A file that is read again whenever it is saved.
pub(crate) struct Followed {
    path: PathBuf,
    load: Box<Load>,
    loaded: Stamp,
    seen: Stamp,
    checked: Option<Instant>,
}

impl Followed {
    pub fn new(path: PathBuf, load: impl Fn(&Catalog) -> Result<Piece> + Send + 'static) -> Self {
        Self { loaded: stamp(&path), path, load: Box::new(load), seen: None, checked: None }
    }

    /// A piece file or an export, with nothing to override it.
    pub(super) fn file(path: PathBuf) -> Self {
        Self::new(path.clone(), move |catalog| export::open_for_window(&path, catalog))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The new piece, once the file has changed and then stayed as it is for a moment.
    pub(super) fn poll(&mut self, now: Instant, catalog: &Catalog) -> Option<Result<Piece>> {
        if self.checked.is_some_and(|checked| now < checked + INTERVAL) {
            return None;
        }
        let stamp = stamp(&self.path);
        let settled = std::mem::replace(&mut self.seen, stamp) == stamp;
        self.checked = Some(now);
        (settled && stamp.is_some() && stamp != self.loaded).then(|| {
            self.loaded = stamp;
            (self.load)(catalog)
        })
    }
}
