//! The files that parameters name, and reading them.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::paths::relative;
use super::{Piece, Sound, Spec, Trait, Value, as_typed};
use crate::canvas::Image;
use crate::error::{Error, Result};
use crate::flow::Mask;
use crate::import::{self, Checksum};
use crate::math::Shape;
use crate::text::Font;
use crate::warning::warn;

/// What a parameter reads its file as. It is never read as anything else.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum FileKind {
    Mask,
    Image,
    /// An SVG.
    Shape,
    Font,
}

#[derive(Debug, Clone)]
pub(crate) enum Contents {
    Mask(Mask),
    Image(Image),
    Shape(Shape),
    Font(Font),
}

/// A file that a piece names.
#[derive(Debug, Clone)]
pub(crate) struct NamedFile {
    pub kind: FileKind,
    /// Absolute. It is made relative when a piece is written.
    pub path: PathBuf,
    /// The checksum of the file that the piece was made with.
    pub checksum: Option<u32>,
    /// For a mask: whether its bright parts count even if it is a dark logo on white.
    pub takes_bright: bool,
    pub contents: Option<Contents>,
}

impl PartialEq for NamedFile {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.path, self.checksum, self.takes_bright)
            == (other.kind, &other.path, other.checksum, other.takes_bright)
    }
}

impl FileKind {
    /// What people call it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Mask | Self::Image => "image",
            Self::Shape => "SVG",
            Self::Font => "font",
        }
    }

    /// What it takes, for people to read.
    pub fn allowed(self) -> &'static str {
        match self {
            Self::Mask => "an image or SVG file",
            Self::Image => "an image file",
            Self::Shape => "an SVG file",
            Self::Font => "a TTF, OTF or WOFF file",
        }
    }
}

type Reader = fn(&NamedFile) -> Result<Contents>;

static READER: OnceLock<Reader> = OnceLock::new();

/// The readers of images, SVG and fonts double the size of a page's player. It has them only if it calls this.
pub(crate) fn link_readers() {
    READER.get_or_init(|| NamedFile::open);
}

fn reader() -> Result<Reader> {
    if cfg!(not(target_family = "wasm")) {
        link_readers();
    }
    READER.get().copied().ok_or_else(|| Error::failure("this page was made to read no files"))
}

impl NamedFile {
    /// The file at a path from `folder`, not yet read.
    pub fn at(kind: FileKind, folder: &Path, path: &Path) -> Result<Value> {
        let path = import::place(folder.join(path)).map_err(Error::usage)?;
        Ok(Value::File(Some(Arc::new(Self {
            kind,
            path,
            checksum: None,
            takes_bright: false,
            contents: None,
        }))))
    }

    fn open(&self) -> Result<Contents> {
        match self.kind {
            FileKind::Mask => Mask::open_as(&self.path, self.takes_bright).map(Contents::Mask),
            FileKind::Image => Image::open(&self.path).map(Contents::Image),
            FileKind::Shape => Shape::open(&self.path).map(Contents::Shape),
            FileKind::Font => Font::open(&self.path).map(Contents::Font),
        }
    }

    /// Reads the file, and checks that it is still what it was.
    fn load(&self, parameter: &str) -> Result<Self> {
        let (path, noun) = (self.path.display(), self.kind.noun());
        let contents = reader()?(self).map_err(|error| {
            Error::failure(format!(
                "{parameter}: {error}; name the {noun} with --set {parameter}=PATH"
            ))
        })?;
        let checksum = Checksum::of(&self.path);
        if self.checksum.zip(checksum.as_ref()).is_some_and(|(saved, own)| !own.accepts(saved)) {
            return Err(Error::failure(format!(
                "{parameter}: {path} has changed since this piece was saved, so the picture would differ; \
                 restore it, or accept it with --set {parameter}=\"{path}\""
            )));
        }
        let checksum = self.checksum.or(checksum.map(|own| own.value));
        Ok(Self { checksum, contents: Some(contents), ..self.clone() })
    }
}

impl Spec {
    /// Reads the file that a value names, if it names one that has not been read.
    pub(crate) fn load(&self, value: &mut Value) -> Result<()> {
        if let Value::File(Some(file)) = value
            && file.contents.is_none()
        {
            *file = Arc::new(file.load(self.name)?);
        }
        Ok(())
    }
}

impl Piece {
    /// Reads every file that its parameters name and that it has not read yet, each of them once;
    /// and its sound, if that has no envelopes.
    pub(crate) fn load_files(&mut self) -> Result<()> {
        self.sound.iter_mut().try_for_each(Sound::load)?;
        let (sketch, mut read) = (self.sketch.clone(), HashMap::<_, Arc<NamedFile>>::new());
        for (index, value) in self.values_mut() {
            let Value::File(Some(file)) = value else { continue };
            if file.contents.is_some() {
                continue;
            }
            let key = (file.kind, file.path.clone(), file.takes_bright);
            match read
                .get(&key)
                .filter(|known| file.checksum.is_none_or(|sum| Some(sum) == known.checksum))
            {
                Some(known) => *file = known.clone(),
                None => {
                    *file = Arc::new(file.load(sketch.specs[index].name)?);
                    read.insert(key, file.clone());
                }
            }
        }
        // Those that another seed or a look would take are read only then, and have to be the same.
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

    /// The files that its parameters name.
    pub(crate) fn files(&self) -> BTreeSet<&Path> {
        let values = self.values.iter().chain(self.changes().map(|change| &change.1));
        values.filter_map(|value| Some(value.file()?.path.as_path())).collect()
    }

    /// The same, with any seed or look.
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
        self.pictured_files().chain(self.take.as_deref()).chain(sound)
    }
}
