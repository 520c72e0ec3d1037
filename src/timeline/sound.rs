//! A piece's sound: the envelopes that formulas read, and the file that is needed only to hear it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::import::{SOUND_HOURS, SoundFile};
use crate::paths::{as_typed, relative};
use crate::sound::{BANDS, Heard};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Sound {
    /// Absolute. It is made relative when a piece is written.
    pub path: Option<PathBuf>,
    /// Of the file that the envelopes are from.
    pub checksum: Option<u32>,
    /// The step of the sound at which the piece starts.
    pub start: u32,
    /// Empty until the file has been read.
    pub steps: Arc<Vec<Heard>>,
    /// Whether the file is gone or has changed, and the window waits to be told where it is.
    pub is_missing: bool,
}

impl Sound {
    /// Reads and analyses a file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::of(path, &SoundFile::open(path)?)
    }

    pub(crate) fn of(path: &Path, file: &SoundFile) -> Result<Self> {
        let path = Some(std::path::absolute(path).map_err(|cause| Error::reading(path, cause))?);
        Ok(Self {
            path,
            checksum: Some(file.checksum),
            steps: file.analyse()?.into(),
            ..Self::default()
        })
    }

    /// Analyses the file, unless there are envelopes already.
    pub(crate) fn load(&mut self) -> Result<()> {
        if let Some(path) = self.path.as_ref().filter(|_| self.steps.is_empty() && !self.is_missing)
        {
            *self =
                Self { start: self.start, ..Self::open(path).map_err(|error| error.at("sound"))? };
        }
        Ok(())
    }

    /// The steps from the piece's start to the sound's end.
    pub fn length(&self) -> u32 {
        (self.steps.len() as u32).saturating_sub(self.start)
    }

    /// At a step of the piece. Past its end there is silence.
    pub fn at(&self, step: u32) -> Heard {
        self.steps.get(self.start as usize + step as usize).copied().unwrap_or_default()
    }

    /// The steps of the piece at which a beat falls.
    #[cfg(not(target_family = "wasm"))]
    pub fn beats(&self) -> Vec<u32> {
        (0..self.length()).filter(|&step| matches!(self.at(step), [.., u8::MAX])).collect()
    }

    /// Whether its envelopes are those of a file, whatever has become of that file's tags.
    pub(crate) fn is_from(&self, file: &SoundFile) -> Result<bool> {
        if self.checksum == Some(file.checksum) {
            return Ok(true);
        }
        // Decoders round in their own ways. The beats are left out, since they follow from the rest.
        let is_alike = |(own, other): (&Heard, &Heard)| {
            (0..4).all(|band| own[band].abs_diff(other[band]) <= 1)
        };
        let heard = file.analyse()?;
        Ok(heard.len() == self.steps.len() && self.steps.iter().zip(&heard).all(is_alike))
    }

    /// The file, if it is still the one that the envelopes are from.
    pub fn file(&self) -> Result<SoundFile> {
        let unnamed = || Error::failure("the piece names no file for its sound");
        let file =
            self.path.as_ref().ok_or_else(unnamed).and_then(|path| match SoundFile::open(path)? {
                file if self.checksum.is_none() || self.is_from(&file)? => Ok(file),
                _ => Err(Error::failure(format!(
                    "{} has changed since the piece was saved",
                    as_typed(&relative(path, Path::new("")))
                ))),
            });
        file.map_err(|error| error.and("name the sound with --sound FILE"))
    }

    /// One band as text: a byte for each step, in Base64.
    pub(crate) fn write_band(&self, band: usize) -> String {
        STANDARD.encode(self.steps.iter().map(|step| step[band]).collect::<Vec<_>>())
    }

    /// Takes a band from its text. One that is shorter than the others ends in silence.
    pub(crate) fn read_band(&mut self, band: usize, text: &str) -> Result<()> {
        let bytes = STANDARD.decode(text.split_whitespace().collect::<String>()).map_err(|_| {
            Error::usage(format!(
                "the envelope is damaged; remove the lines of {}, and the file is analysed again",
                BANDS.join(", ")
            ))
        })?;
        if bytes.len() as u32 > SOUND_HOURS * 3600 * STEPS_PER_SECOND + 1 {
            let problem = format!("it is longer than the limit of {SOUND_HOURS} hours");
            return Err(Error::usage(problem));
        }
        let steps = Arc::make_mut(&mut self.steps);
        steps.resize(steps.len().max(bytes.len()), Heard::default());
        steps.iter_mut().zip(bytes).for_each(|(step, byte)| step[band] = byte);
        Ok(())
    }
}
