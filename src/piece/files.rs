//! The files that a piece names.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::{Piece, Trait};
use crate::error::Result;
use crate::formula::Input;
use crate::import::{Checksum, SoundFile};
use crate::paths::{as_typed, relative};
use crate::sketch::{NamedFile, Value, other_code};
use crate::sound::BANDS;
use crate::timeline::{Sound, seconds};
use crate::warning::warn;

impl Piece {
    /// Reads every file that its parameters name and that it has not read yet, each of them once;
    /// and its sound, if that has no envelopes.
    pub(crate) fn load_files(&mut self) -> Result<()> {
        self.sound.iter_mut().try_for_each(Sound::load)?;
        let (sketch, mut read) = (self.sketch().clone(), Vec::<Arc<NamedFile>>::new());
        for (index, value) in self.values_mut() {
            let Value::File(Some(file)) = value else { continue };
            if file.contents.is_some() {
                continue;
            }
            let is_meant = |known: &&Arc<NamedFile>| {
                ***known
                    == NamedFile { checksum: file.checksum.or(known.checksum), ..(**file).clone() }
            };
            match read.iter().find(is_meant) {
                Some(known) => *file = known.clone(),
                None => {
                    *file = Arc::new(file.load(sketch.specs[index].name)?);
                    read.push(file.clone());
                }
            }
        }
        // A file for another seed or a look is read only when it is needed. Its checksum is noted now.
        for value in self.all_values_mut() {
            let Value::File(Some(file)) = value else { continue };
            if file.checksum.is_none() && file.contents.is_none() {
                match Checksum::of(&file.path) {
                    Some(own) => Arc::make_mut(file).checksum = Some(own.value),
                    None => warn(format_args!(
                        "cannot read {}, which another seed or look needs",
                        as_typed(&relative(&file.path, Path::new("")))
                    )),
                }
            }
        }
        Ok(())
    }

    fn named_files(&self) -> impl Iterator<Item = &NamedFile> {
        self.values.iter().chain(self.changes().map(|change| &change.1)).filter_map(Value::file)
    }

    /// The files that its parameters name.
    pub(crate) fn files(&self) -> BTreeSet<&Path> {
        self.named_files().map(|file| file.path.as_path()).collect()
    }

    /// The steps of its longest footage. That is known only once its files have been read.
    pub(crate) fn footage_length(&self) -> Option<f64> {
        self.named_files().filter_map(|file| Some(file.footage()?.length())).reduce(f64::max)
    }

    /// The memory that each of its players needs for footage.
    pub(crate) fn footage_bytes(&self) -> usize {
        self.named_files().filter_map(|file| Some(file.footage()?.player_bytes())).sum()
    }

    /// A warning if it is a loop that ends in the middle of its footage.
    pub(crate) fn footage_advice(&self) -> Option<String> {
        let steps = self.loop_steps?;
        let cut_off = |file: &NamedFile| {
            let length = file.footage()?.length().ceil() as u32;
            let name = file.path.file_name()?.display();
            (!steps.is_multiple_of(length)).then(|| {
                format!(
                    "{name} lasts {} seconds, so it jumps where the loop starts again",
                    seconds(length)
                )
            })
        };
        self.named_files().find_map(cut_off)
    }

    /// The files that its parameters name with any seed or look.
    pub(crate) fn pictured_files(&self) -> impl Iterator<Item = &Path> {
        let options = self.traits.iter().flat_map(Trait::variants).flat_map(|variant| &variant.set);
        let looks = self.looks.iter().flatten().flat_map(|look| &look.values);
        let options =
            options.chain(looks).filter_map(|change| Some(change.1.file()?.path.as_path()));
        self.files().into_iter().chain(options)
    }

    /// Every file that it reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Path> {
        let sound = self.sound.as_ref().and_then(|sound| sound.path.as_deref());
        let profile = self.output.profile.as_ref().map(|profile| &*profile.path);
        self.pictured_files().chain(self.take.as_deref()).chain(sound).chain(profile)
    }

    /// Makes the piece name the code that is about to draw it. It returns a warning if that is
    /// not the code that it was saved with.
    pub(crate) fn adopt_code(&mut self) -> Option<String> {
        let (saved, running) = (self.code.take(), self.sketch().origin.code());
        self.code = running.clone();
        let (saved, running) = (saved?, running?);
        if saved.checksum? == running.checksum? {
            // A saved copy outlasts the file that is being edited.
            self.code = Some(if saved.path.exists() { saved } else { running });
            return None;
        }
        Some(format!("{}, so the picture may differ", other_code(&saved, &running)))
    }

    /// The sound file for a video or a page to carry, if it names one.
    pub(crate) fn song(&self) -> Result<Option<SoundFile>> {
        let named = self.sound.as_ref().filter(|sound| sound.path.is_some());
        let file = named.map(Sound::file).transpose();
        file.map_err(|error| error.and("or do without it with --mute"))
    }

    /// A warning if it has a sound that moves nothing, or waits for one that it does not have.
    pub(crate) fn sound_advice(&self, has_microphone: bool) -> Option<String> {
        let listener = self.reader_of(&std::array::from_fn::<_, { BANDS.len() }, _>(Input::Band));
        let has_listened = self.events.iter().any(|event| event.heard.is_some());
        match (listener, self.sound.is_some() || has_listened || has_microphone) {
            (Some(name), false) => Some(format!("{name} follows the sound, and there is none; add --sound FILE")),
            (None, true) => Some("nothing follows the sound yet; add a drive, such as --drive 'finish.exposure=1.5*bass'".into()),
            _ => None,
        }
    }
}
