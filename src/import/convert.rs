//! Having ffmpeg turn a file that no library of ours reads into one that they do.

use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::ffmpeg::{self, Run, literally};

/// How long ffmpeg may do nothing, in seconds.
const PATIENCE: u32 = 60;

/// A temporary file, and what ffmpeg said while it made that.
pub(super) struct Converted {
    pub file: NamedTempFile,
    pub said: String,
}

/// `formats` are the only demuxers that may open the file, since a playlist could lead to other files
/// or to the network. `arguments` describe the output.
pub(super) fn convert(path: &Path, formats: &str, arguments: &str) -> Result<Converted> {
    if cfg!(target_family = "wasm") {
        return Err(Error::failure("a page has no ffmpeg"));
    }
    let failed = |cause| Error::writing(&std::env::temp_dir(), cause);
    let (file, mut command) = (NamedTempFile::new().map_err(failed)?, ffmpeg::command("ffmpeg"));
    command.args(["-protocol_whitelist", "file", "-format_whitelist", formats]);
    command.args(["-noautorotate", "-i"]);
    command.arg(literally(path)).args(arguments.split(' ')).arg("-y").arg(literally(file.path()));
    let output = file.reopen().map_err(failed)?;
    let report =
        Run::start(&mut command, Some(output), ffmpeg::patience(PATIENCE)?)?.wait(|| Ok(()))?;
    Ok(Converted { file, said: report.said })
}
