//! Ctrl-C, and the signals that mean the same.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::error::Fault;

/// `timeout` signals both a process and its group, which is one request and not two.
const ECHO: Duration = Duration::from_millis(300);

static FIRST: OnceLock<Instant> = OnceLock::new();

pub fn happened() -> bool {
    FIRST.get().is_some()
}

fn on_signal() {
    if FIRST.get_or_init(Instant::now).elapsed() > ECHO {
        std::process::exit(Fault::Interrupted as i32);
    }
}

/// From now on the first Ctrl-C lets the work end tidily, and a second ends it at once.
#[cfg(unix)]
pub fn catch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // A signal that we were started to ignore, as by `nohup`, must stay ignored. Asking the system
    // takes unsafe code. A shell inherits the same settings, and cannot trap such a signal.
    let script = r#"for s in HUP INT TERM; do trap "echo $s" $s; kill -s $s $$; done"#;
    let printed = std::process::Command::new("/bin/sh").args(["-c", script]).output();
    let printed = printed.map(|output| String::from_utf8_lossy(&output.stdout).into_owned());
    let trapped = [("HUP", SIGHUP), ("INT", SIGINT), ("TERM", SIGTERM)]
        .into_iter()
        .filter(|(name, _)| printed.as_ref().map_or(true, |printed| printed.contains(name)));
    // Without a handler the signals still end the program, only less tidily.
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(trapped.map(|signal| signal.1)) {
        std::thread::spawn(move || signals.forever().for_each(|_| on_signal()));
    }
}

#[cfg(not(unix))]
pub fn catch() {
    // If the program has a handler of its own, that one stays in charge.
    let _ = ctrlc::set_handler(on_signal);
}
