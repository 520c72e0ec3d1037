//! A child's process, which a renderer and some exports may share. It ends when the last of them lets go.

use std::collections::BTreeMap;
use std::io::{BufReader, Write, stdout};
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::wire::{ExportReply, Reply, Request};
use super::{FLAG, OUT_OF_MEMORY, memory_limit};
use crate::child_guard::GuardedChild;
use crate::code::Program;
use crate::error::{Error, Result};
use crate::export::Job;

/// Who waits for the replies to each export. It is `None` once the process has stopped replying.
type Listeners = Mutex<Option<BTreeMap<u64, Sender<ExportReply>>>>;

pub(super) struct Process {
    guarded: Mutex<GuardedChild>,
    listeners: Arc<Listeners>,
    exports: AtomicU64,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Process {
    /// The process, and all its replies but those to exports.
    pub fn start(program: &Program) -> Result<(Arc<Self>, Receiver<Reply>)> {
        let mut command = program.command();
        command.arg(format!("--{FLAG}")).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env("RAYON_NUM_THREADS", rayon::current_num_threads().to_string());
        let mut guarded = GuardedChild::spawn(&mut command).map_err(|cause| {
            Error::failure(format!("cannot start the sketch: {cause}; save it again"))
        })?;
        let mut output = BufReader::new(guarded.child.stdout.take().expect("it was piped"));
        let (sender, replies) = channel();
        let listeners: Arc<Listeners> = Mutex::new(Some(BTreeMap::new())).into();
        let waiting = listeners.clone();
        std::thread::spawn(move || {
            // If the terminal has gone, the sketch still runs.
            let print = |text: &[u8]| _ = stdout().write_all(text).and_then(|()| stdout().flush());
            while let Ok(reply) = Reply::read(&mut output, print) {
                match reply {
                    Reply::Export(id, reply) => {
                        _ = lock(&waiting).as_ref().and_then(|all| all.get(&id)?.send(reply).ok());
                    }
                    reply => _ = sender.send(reply),
                }
            }
            *lock(&waiting) = None;
        });
        Ok((Arc::new(Self { guarded: guarded.into(), listeners, exports: 0.into() }), replies))
    }

    pub fn send(&self, request: &Request) {
        // If it has died, that shows when its replies end.
        let line = serde_json::to_string(request).expect("a request is plain data") + "\n";
        let _ =
            lock(&self.guarded).child.stdin.as_mut().map(|input| input.write_all(line.as_bytes()));
    }

    /// Starts an export, and gives its number and its replies.
    pub fn export(&self, piece: String, job: Job) -> (u64, Receiver<ExportReply>) {
        let (id, (sender, replies)) = (self.exports.fetch_add(1, Ordering::Relaxed), channel());
        lock(&self.listeners).as_mut().map(|all| all.insert(id, sender));
        self.send(&Request::Export { id, piece, job });
        (id, replies)
    }

    /// Why its replies have ended.
    pub fn end(&self) -> String {
        let deadline = Instant::now() + Duration::from_secs(2);
        let status = loop {
            let ended = lock(&self.guarded).child.try_wait();
            match ended {
                Ok(Some(status)) => break status,
                Ok(None) if Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_millis(2))
                }
                _ => return "stopped answering".into(),
            }
        };
        match (status.code(), memory_limit()) {
            (Some(OUT_OF_MEMORY), Ok(limit)) => format!(
                "was stopped for taking more than {limit} MB of memory; FLOWFIELD_MEMORY_MB sets that limit"
            ),
            _ => format!("ended with {status}"),
        }
    }
}
