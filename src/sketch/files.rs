//! The files that parameters name, and reading them.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use crate::canvas::{Color, Graphic, Image, Stroke};
use crate::error::{Error, Result};
use crate::flow::{FieldData, Mask};
use crate::import::footage::{Footage, FrameTiming};
use crate::import::{self, Checksum};
use crate::math::{Point, Shape};
use crate::text::Font;

/// What a parameter reads its file as. It is never read as anything else.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) enum FileKind {
    Mask,
    Image,
    /// An SVG.
    Shape,
    Graphic,
    Font,
    /// A measured flow.
    Field,
}

#[derive(Debug, Clone)]
pub(crate) enum Contents {
    Mask(Mask),
    Image(Image),
    Shape(Shape),
    Graphic(Graphic),
    Font(Font),
    Field(FieldData),
    /// A player puts each step's frame in its place. Until then the first frame stands for it.
    Footage(Footage, Box<Contents>),
    /// It is gone, or has changed. The window draws without it until the artist says where it is.
    Missing,
}

impl Contents {
    /// A frame of footage, for a kind of parameter that takes footage.
    pub fn of_frame(kind: FileKind, frame: Image) -> Self {
        match kind {
            FileKind::Mask => Self::Mask(match frame.brightness() {
                // A black shape on a transparent ground.
                lit if lit.is_black() && frame.is_translucent() => frame.coverage(),
                lit => lit,
            }),
            FileKind::Graphic => Self::Graphic(frame.into()),
            _ => Self::Image(frame),
        }
    }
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
    /// For footage.
    pub timing: FrameTiming,
    pub contents: Option<Contents>,
}

impl PartialEq for NamedFile {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.path, self.checksum, self.takes_bright, self.timing)
            == (other.kind, &other.path, other.checksum, other.takes_bright, other.timing)
            && self.is_missing() == other.is_missing()
    }
}

impl FileKind {
    /// What people call it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Mask | Self::Image | Self::Graphic => "image",
            Self::Shape => "SVG",
            Self::Font => "font",
            Self::Field => "measured field",
        }
    }

    /// What it takes, for people to read.
    pub fn allowed(self) -> &'static str {
        match self {
            Self::Mask | Self::Graphic => "an image or SVG file",
            Self::Image => "an image file",
            Self::Shape => "an SVG file",
            Self::Font => "a TTF, OTF or WOFF file",
            Self::Field => "a CSV table, a .npy array or a PNG flow map",
        }
    }

    /// Whether a video, an animated GIF or a folder of frames can be the file.
    pub fn takes_footage(self) -> bool {
        matches!(self, Self::Mask | Self::Image | Self::Graphic)
    }

    /// Whether a layer can stand in the place of the file.
    pub fn takes_layer(self) -> bool {
        !matches!(self, Self::Font | Self::Field)
    }
}

type Reader = fn(&NamedFile) -> Result<Contents>;

static READER: OnceLock<Reader> = OnceLock::new();

/// The readers of images, SVG and fonts double the size of a page's player. It has them only if it calls this.
pub fn link_readers() {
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
    pub fn at(kind: FileKind, folder: &Path, path: &Path) -> Result<Self> {
        let path = import::place(folder.join(path)).map_err(Error::usage)?;
        Ok(Self::unread(kind, path))
    }

    fn unread(kind: FileKind, path: PathBuf) -> Self {
        Self {
            kind,
            path,
            checksum: None,
            takes_bright: false,
            timing: FrameTiming::Own,
            contents: None,
        }
    }

    /// Contents that a player has made. `version` tells them from others of the same name.
    pub fn made(kind: FileKind, name: &Path, version: u32, contents: Contents) -> Self {
        Self {
            checksum: Some(version),
            contents: Some(contents),
            ..Self::unread(kind, name.into())
        }
    }

    /// Its footage, if it has been read and has more than one frame.
    pub fn footage(&self) -> Option<&Footage> {
        match &self.contents {
            Some(Contents::Footage(footage, _)) => Some(footage),
            _ => None,
        }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.contents, Some(Contents::Missing))
    }

    /// What a sketch gets. With no graphic it would show its sample logo, so a missing one is a crossed box.
    pub(super) fn for_sketch(&self) -> Option<&Contents> {
        static CROSSED_BOX: LazyLock<Contents> = LazyLock::new(|| {
            Contents::Graphic(Graphic::new([100.0; 2], |canvas| {
                let corners = [[1.0, 1.0], [99.0, 1.0], [99.0, 99.0], [1.0, 99.0]].map(Point::from);
                canvas.path(
                    &[0, 1, 2, 3, 0, 2, 3, 1].map(|corner| corners[corner]),
                    Stroke::new(0.5, Color::hex(0x808080)),
                );
            }))
        });
        match self.contents.as_ref()? {
            Contents::Missing if self.kind == FileKind::Graphic => Some(&CROSSED_BOX),
            Contents::Footage(_, first) => Some(first),
            contents => Some(contents),
        }
    }

    fn open(&self) -> Result<Contents> {
        if self.kind.takes_footage()
            && let Some(footage) = Footage::open(&self.path, self.timing)?
        {
            let first = Contents::of_frame(self.kind, footage.playhead().read(0)?);
            return Ok(if footage.moves() {
                Contents::Footage(footage, first.into())
            } else {
                first
            });
        }
        match self.kind {
            FileKind::Mask => Mask::open_as(&self.path, self.takes_bright).map(Contents::Mask),
            FileKind::Image => Image::open(&self.path).map(Contents::Image),
            FileKind::Shape => Shape::open(&self.path).map(Contents::Shape),
            FileKind::Graphic => Graphic::open(&self.path).map(Contents::Graphic),
            FileKind::Font => Font::open(&self.path).map(Contents::Font),
            FileKind::Field => FieldData::open(&self.path).map(Contents::Field),
        }
    }

    /// Reads the file, and checks that it is still what it was.
    pub(crate) fn load(&self, parameter: &str) -> Result<Self> {
        let (path, noun) = (self.path.display(), self.kind.noun());
        let contents = reader()?(self).map_err(|error| {
            let advice = format!("name the {noun} with --set {parameter}=PATH");
            Error::failure(format!("{parameter}: {error}; {advice}"))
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
