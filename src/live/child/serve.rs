//! The child's side: it draws what it is asked to, until its input closes.

use std::path::Path;
use std::sync::mpsc::{SendError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::describe::Declarations;
use super::wire::{Reply, Request, VERSION};
use super::{OUT_OF_MEMORY, memory_limit};
use crate::error::{Error, Result};

use crate::live::exporter::cancelled;
use crate::piece::Piece;
use crate::playback::{LocalRenderer, RenderState, Renderer};
use crate::render::Progress;
use crate::sketch::{Catalog, Value};

/// How long a replay runs before it reports.
const SLICE: Duration = Duration::from_millis(8);

struct Server<'a> {
    catalog: &'a Catalog,
    renderer: LocalRenderer,
    /// The files that have been read, so that a replay need not read them again.
    files: Vec<Value>,
    /// Why the last piece cannot be drawn.
    refusal: Option<Error>,
    window: Window,
}

/// The process that started this one, as it waits for an export.
struct Window {
    /// It ends when the input closes.
    reader: JoinHandle<Result<(), SendError<Request>>>,
}

fn send(reply: Reply) -> Result<()> {
    reply.write(&mut std::io::stdout().lock()).map_err(Error::failure)
}

impl Progress for Window {
    fn check(&self) -> Result<()> {
        if self.reader.is_finished() { Err(cancelled()) } else { Ok(()) }
    }

    fn report(&self, what: &'static str, done: u64, total: u64) -> Result<()> {
        self.check().and_then(|()| send(Reply::Count { what: what.into(), done, total }))
    }

    fn note(&self, text: &str) {
        // If the window has gone, `check` says so.
        let _ = send(Reply::Note(text.into()));
    }
}

/// Draws for the window that started this process, or tells it what is wrong with the sketches.
pub(crate) fn serve(catalog: Result<&Catalog>) -> Result<()> {
    let checked = catalog.and_then(|catalog| {
        catalog.sketches.iter().try_for_each(|entry| entry.check())?;
        Ok((catalog, memory_limit()?))
    });
    let (catalog, limit) = match checked {
        Ok(checked) => checked,
        Err(error) => return send(Reply::Failed(error.to_string())),
    };
    send(Reply::Hello { version: VERSION, sketches: Declarations::of(catalog) })?;
    std::thread::spawn(move || guard_memory(limit << 20));
    // A thread of its own reads, so that the window can always write, whatever the sketch is doing.
    let (sender, requests) = channel();
    let reader = std::thread::spawn(move || {
        let lines = std::io::stdin().lines().map_while(Result::ok);
        let mut requests = lines.map_while(|line| serde_json::from_str(&line).ok());
        requests.try_for_each(|request| sender.send(request))
    });
    let (renderer, window) = (LocalRenderer::default(), Window { reader });
    let mut server = Server { catalog, renderer, files: Vec::new(), refusal: None, window };
    requests.into_iter().filter_map(|request| server.handle(request)).try_for_each(send)
}

fn guard_memory(limit: u64) {
    while let Some(used) = memory_stats::memory_stats() {
        if used.physical_mem as u64 > limit {
            std::process::exit(OUT_OF_MEMORY);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Server<'_> {
    fn handle(&mut self, request: Request) -> Option<Reply> {
        let failed = |error: Error| Reply::Failed(error.to_string());
        match request {
            Request::Load { piece, size } => {
                let piece = self.read(&piece, true);
                self.refusal = piece.and_then(|piece| self.renderer.load(&piece, size)).err();
            }
            Request::Perform(piece) => match self.read(&piece, false) {
                Ok(piece) => piece.events.iter().for_each(|event| self.renderer.perform(event)),
                Err(error) => self.refusal = Some(error),
            },
            Request::Export { piece, job } => {
                let written = (self.read(&piece, true))
                    .and_then(|piece| self.renderer.export(&piece, &job, &self.window));
                return Some(written.map_or_else(failed, |()| Reply::Written));
            }
            Request::Approach(step) => return Some(self.approach(step).unwrap_or_else(failed)),
        }
        None
    }

    /// Reads a piece and its files. If it replaces the last, that one's files are let go.
    fn read(&mut self, text: &str, replaces: bool) -> Result<Piece> {
        let mut piece =
            Piece::parse(text, Path::new("the window's piece"), &self.catalog.for_layers())?;
        let (sketch, mut used) = (piece.sketch().clone(), Vec::new());
        for (index, value) in piece.values_mut().filter(|(_, value)| value.file().is_some()) {
            match self.files.iter().chain(&used).find(|known| *known == value) {
                Some(known) => *value = known.clone(),
                None => sketch.specs[index].load(value)?,
            }
            used.push(value.clone());
        }
        self.files.retain(|_| !replaces);
        self.files.extend(used);
        Ok(piece)
    }

    fn approach(&mut self, step: u32) -> Result<Reply> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        let start = Instant::now();
        loop {
            match self.renderer.approach(step)? {
                RenderState::Done(picture) => return Ok(Reply::Done(picture)),
                RenderState::Left(steps) if start.elapsed() > SLICE => {
                    return Ok(Reply::Left(steps));
                }
                RenderState::Left(_) | RenderState::Busy => {}
            }
        }
    }
}
