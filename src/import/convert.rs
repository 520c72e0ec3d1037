//! Having ffmpeg turn a file that no library of ours reads into one that they do.

use std::path::Path;
use std::process::Command;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::ffmpeg::{self, Run, literally};

/// How long ffmpeg may do nothing, in seconds.
pub(super) const PATIENCE: u32 = 60;

/// A temporary file, and what ffmpeg said while it made that.
pub(super) struct Converted {
    pub file: NamedTempFile,
    pub said: String,
}

/// `formats` are the only demuxers that may open the file, since a playlist could lead to other files
/// or to the network.
pub(super) fn add_input(command: &mut Command, path: &Path, formats: &str) {
    command.args(["-protocol_whitelist", "file", "-format_whitelist", formats, "-i"]);
    command.arg(literally(path));
}

/// `formats` are as for [`add_input`], and `arguments` describe the output.
pub(super) fn convert(path: &Path, formats: &str, arguments: &str) -> Result<Converted> {
    if cfg!(target_family = "wasm") {
        return Err(Error::failure("a page has no ffmpeg"));
    }
    let failed = |cause| Error::writing(&std::env::temp_dir(), cause);
    let (file, mut command) = (NamedTempFile::new().map_err(failed)?, ffmpeg::command("ffmpeg"));
    add_input(command.arg("-noautorotate"), path, formats);
    command.args(arguments.split(' ')).arg("-y").arg(literally(file.path()));
    let output = file.reopen().map_err(failed)?;
    let report =
        Run::start(&mut command, Some(output), ffmpeg::patience(PATIENCE)?)?.wait(|| Ok(()))?;
    Ok(Converted { file, said: report.said })
}
