//! `doctor`: what this system has of the things that flowfield can use.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::export::Codec;
use crate::install::Package;
use crate::{code, ffmpeg, live};

#[derive(Default)]
struct Report {
    text: String,
    lacks_any: bool,
}

impl Report {
    /// Adds a thing, and says whether it is there. `purpose` is what cannot be done without it.
    fn add(&mut self, name: &str, purpose: &str, found: Result<String>) -> bool {
        let (verdict, details) = match &found {
            Ok(found) => ("ok", found.clone()),
            // Each sentence has a line, so that a command is easy to copy.
            Err(problem) => ("missing", format!("for {purpose}\n{problem}").replace(". ", "\n")),
        };
        let mut start = format!("{verdict:9}{name:13}");
        for line in details.lines() {
            self.text += &format!("{start}{line}\n");
            start = " ".repeat(start.len());
        }
        self.lacks_any |= found.is_err();
        found.is_ok()
    }

    fn add_window(&mut self) {
        cfg_select! {
            any(feature = "window", feature = "light") => {
                self.add("display", "the window", crate::studio::find_display());
                self.add("graphics", "the window", crate::studio::find_graphics());
            }
            _ => {
                self.add("window", "the studio", Err(Error::failure(super::window::NO_WINDOW)));
            }
        }
    }

    fn add_video(&mut self) {
        let purpose = "video, footage, and the rarer kinds of picture and sound file";
        let version = match ffmpeg::is_missing() {
            true => Err(Error::failure(Package::Ffmpeg.advice())),
            false => ffmpeg::version(),
        };
        if self.add("ffmpeg", purpose, version) {
            let known = ffmpeg::encoders();
            for (name, purpose, codec) in [
                ("MP4", "videos that end in .mp4", Codec::H264),
                ("WebM", "videos that end in .webm", Codec::Vp9),
                ("ProRes", "videos that end in .mov", Codec::ProRes),
            ] {
                let checked = known.clone().and_then(|known| codec.check_encoders(&known));
                self.add(name, purpose, checked.map(|()| codec.encoders().join(" and ")));
            }
        }
    }

    fn add_sound(&mut self) {
        let [speakers, microphone, midi] = without_alsa_messages(live::find_devices);
        self.add("speakers", "hearing a song in the window; exports have it anyway", speakers);
        self.add("microphone", "--mic", microphone);
        self.add("MIDI", "--midi", midi);
    }

    fn add_rust(&mut self) {
        let (rust, pages) = match code::carries_players() {
            true => ("sketches of your own", "web pages of your own sketches"),
            false => ("sketches of your own, and web pages", "web pages"),
        };
        if self.add("Rust", rust, code::find_rust()) {
            self.add("web target", pages, code::check_page_tools().map(|()| "installed".into()));
            self.add("cache", rust, writable(code::cache_folder(), Some("FLOWFIELD_CACHE")));
        }
    }
}

pub fn report() -> String {
    let mut report = Report::default();
    report.add_window();
    report.add_video();
    report.add_sound();
    report.add_rust();
    let variable = cfg_select! {
        target_os = "linux" => Some("XDG_STATE_HOME"),
        windows => None,
        _ => Some("HOME"),
    };
    let state = live::state_folder().ok_or_else(|| Error::failure("there is no home folder"));
    report.add("autosave", "recent pieces, and recovery after a crash", writable(state, variable));
    let ending = match report.lacks_any {
        true => "Rendering pictures, prints, plots, GIFs and frames needs none of these.",
        false => "Nothing is missing.",
    };
    let (version, text) = (env!("CARGO_PKG_VERSION"), report.text);
    let (processor, system) = (std::env::consts::ARCH, std::env::consts::OS);
    format!("flowfield {version} on {processor} {system}\n\n{text}\n{ending}\n")
}

/// ALSA writes eight lines to standard error for each device that it does not find.
fn without_alsa_messages<T>(look: fn() -> T) -> T {
    #[cfg(target_os = "linux")]
    if let Ok(kept) = std::os::fd::AsFd::as_fd(&std::io::stderr()).try_clone_to_owned()
        && let Ok(nowhere) = std::fs::File::create("/dev/null")
        && rustix::stdio::dup2_stderr(nowhere).is_ok()
    {
        let found = look();
        _ = rustix::stdio::dup2_stderr(kept);
        return found;
    }
    look()
}

/// Tries the folder, or the nearest one above it that exists, and leaves nothing there.
fn writable(folder: Result<PathBuf>, variable: Option<&str>) -> Result<String> {
    let folder = folder?;
    let existing = folder.ancestors().find(|above| above.exists()).unwrap_or(".".as_ref());
    tempfile::tempfile_in(existing).map(|_| folder.display().to_string()).map_err(|cause| {
        let advice = variable.map(|variable| format!(". {variable} can name another folder"));
        Error::writing(&folder, format!("{}{}", cause.kind(), advice.unwrap_or_default()))
    })
}
