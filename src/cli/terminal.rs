//! Messages and the progress bar. Data goes to standard output, all else to standard error.

use std::cell::{Cell, OnceCell};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::interrupt;
use crate::error::{Error, Result};
use crate::render::Progress;

pub fn print(data: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    let written = out.write_all(data.as_bytes()).and_then(|()| out.flush());
    written.map_err(|cause| Error::failure(format!("cannot write to standard output: {cause}")))
}

/// The folder of the file that standard output goes to, or else the current one.
pub fn output_folder() -> PathBuf {
    #[cfg(target_os = "macos")]
    let file = rustix::fs::getpath(std::io::stdout()).ok().and_then(|path| path.into_string().ok());
    #[cfg(not(target_os = "macos"))]
    let file = std::fs::canonicalize("/dev/stdout").ok();
    let file = file.as_ref().map(Path::new).filter(|file| file.is_file());
    file.and_then(Path::parent).unwrap_or(Path::new(".")).into()
}

pub fn say(text: &str) {
    // If standard error is closed there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub struct Terminal {
    pub quiet: bool,
    started: Instant,
    bar: OnceCell<ProgressBar>,
    counting: Cell<&'static str>,
}

impl Terminal {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, started: Instant::now(), bar: OnceCell::new(), counting: Cell::new("") }
    }

    /// Progress through things so unequal that the time left cannot be told.
    pub fn count(&self, what: &'static str, done: u64, total: u64) {
        self.show_bar("{wide_bar} {pos}/{len} {msg}, {elapsed}", what, done, total);
    }

    fn show_bar(&self, template: &str, what: &'static str, done: u64, total: u64) {
        if self.quiet || self.started.elapsed() < Duration::from_millis(400) {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        if self.counting.replace(what) != what {
            bar.set_message(what);
            bar.reset_eta();
        }
        bar.set_length(total);
        bar.set_position(done);
    }

    fn show(&self, text: &str) {
        match self.bar.get() {
            _ if self.quiet => {}
            Some(bar) => bar.suspend(|| say(text)),
            None => say(text),
        }
    }

    fn show_warnings(&self) {
        crate::warning::take_message().inspect(|text| self.show(text));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.show_warnings();
    }
}

impl Progress for Terminal {
    fn check(&self) -> Result<()> {
        if interrupt::happened() { Err(Error::interrupted("interrupted")) } else { Ok(()) }
    }

    fn report(&self, what: &'static str, done: u64, total: u64) -> Result<()> {
        self.check()?;
        self.show_warnings();
        self.show_bar("{wide_bar} {pos}/{len} {msg}, {eta} left", what, done, total);
        Ok(())
    }

    fn note(&self, text: &str) {
        self.show_warnings();
        self.show(text);
    }
}
