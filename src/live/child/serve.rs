//! The child's side: it draws what it is asked to, until its input closes.

use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use super::describe::Declarations;
use super::exports::Exports;
use super::wire::{Reply, Request, VERSION};
use super::{OUT_OF_MEMORY, memory_limit};
use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::playback::{LocalRenderer, RenderState, Renderer};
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
}

/// Draws for the window that started this process, or tells it what is wrong with the sketches.
pub(crate) fn serve(catalog: Result<&Catalog>) -> Result<()> {
    let checked = catalog.and_then(|catalog| {
        catalog.sketches.iter().try_for_each(|entry| entry.check())?;
        Ok((catalog, memory_limit()?))
    });
    let (catalog, limit) = match checked {
        Ok(checked) => checked,
        Err(error) => return Reply::Failed(error.to_string()).send(),
    };
    Reply::Hello { version: VERSION, sketches: Declarations::of(catalog) }.send()?;
    std::thread::spawn(move || guard_memory(limit << 20));
    // A thread of its own reads, so that the window can always write, whatever the sketch is doing.
    let (sender, requests) = channel();
    let all = catalog.for_layers();
    std::thread::spawn(move || listen(&all, &sender));
    let renderer = LocalRenderer::default();
    let mut server = Server { catalog, renderer, files: Vec::new(), refusal: None };
    requests
        .into_iter()
        .filter_map(|request| server.handle(request))
        .try_for_each(|reply| reply.send())
}

/// Starts and cancels exports, and passes on all other requests.
fn listen(catalog: &Catalog, others: &Sender<Request>) {
    let (lines, mut exports) = (std::io::stdin().lines().map_while(Result::ok), Exports::default());
    for request in lines.map_while(|line| serde_json::from_str(&line).ok()) {
        match request {
            Request::Export { id, piece, job } => {
                let catalog = catalog.clone();
                exports
                    .start(id, move |progress| job.run(&read(&piece, &catalog, &[])?.0, progress));
            }
            Request::Cancel(id) => exports.cancel(id),
            other => _ = others.send(other),
        }
    }
}

/// Reads a piece, and those of its files that are not among the `known`. It returns all its files too.
fn read(text: &str, catalog: &Catalog, known: &[Value]) -> Result<(Piece, Vec<Value>)> {
    let mut piece = Piece::parse(text, Path::new("the window's piece"), catalog)?;
    let (sketch, mut used) = (piece.sketch().clone(), Vec::new());
    for (index, value) in piece.values_mut().filter(|(_, value)| value.file().is_some()) {
        match known.iter().chain(&used).find(|known| *known == value) {
            Some(known) => *value = known.clone(),
            None => sketch.specs[index].load(value)?,
        }
        used.push(value.clone());
    }
    Ok((piece, used))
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
            Request::Export { .. } | Request::Cancel(_) => unreachable!("`listen` keeps these"),
            Request::Approach(step) => return Some(self.approach(step).unwrap_or_else(failed)),
        }
        None
    }

    /// Reads a piece and its files. If it replaces the last, that one's files are let go.
    fn read(&mut self, text: &str, replaces: bool) -> Result<Piece> {
        let (piece, used) = read(text, &self.catalog.for_layers(), &self.files)?;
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
