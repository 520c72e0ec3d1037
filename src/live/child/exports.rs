//! The child's exports. Each has a thread, so the child goes on drawing for the window.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use super::wire::{ExportReply, Reply};
use crate::error::{Error, Result, describe_panic};
use crate::live::exporter::cancelled;
use crate::render::Progress;

/// Dropping it cancels them all, and waits until they have tidied up.
#[derive(Default)]
pub(super) struct Exports(BTreeMap<u64, (Arc<Window>, JoinHandle<()>)>);

/// The process that started this one, as it waits for an export.
struct Window {
    id: u64,
    is_cancelled: AtomicBool,
}

impl Window {
    fn tell(&self, reply: ExportReply) -> Result<()> {
        Reply::Export(self.id, reply).send()
    }
}

impl Progress for Window {
    fn check(&self) -> Result<()> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(cancelled()) } else { Ok(()) }
    }

    fn report(&self, what: &'static str, done: u64, total: u64) -> Result<()> {
        self.check().and_then(|()| self.tell(ExportReply::Count { what: what.into(), done, total }))
    }

    fn note(&self, text: &str) {
        // If the window has gone, `check` says so.
        let _ = self.tell(ExportReply::Note(text.into()));
    }
}

impl Exports {
    pub fn start(
        &mut self,
        id: u64,
        export: impl FnOnce(&dyn Progress) -> Result<()> + Send + 'static,
    ) {
        self.0.retain(|_, (_, thread)| !thread.is_finished());
        let window = Arc::new(Window { id, is_cancelled: false.into() });
        let progress = window.clone();
        let thread = std::thread::spawn(move || {
            let written = catch_unwind(AssertUnwindSafe(|| export(&*progress)))
                .unwrap_or_else(|panic| Err(Error::failure(describe_panic(&*panic))));
            let failed = |error: Error| ExportReply::Failed(error.to_string());
            _ = progress.tell(written.map_or_else(failed, |()| ExportReply::Written));
        });
        self.0.insert(id, (window, thread));
    }

    pub fn cancel(&self, id: u64) {
        if let Some((window, _)) = self.0.get(&id) {
            window.is_cancelled.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for Exports {
    fn drop(&mut self) {
        self.0.keys().for_each(|&id| self.cancel(id));
        std::mem::take(&mut self.0).into_values().for_each(|(_, thread)| _ = thread.join());
    }
}
