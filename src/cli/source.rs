//! From a source and its flags to a piece.

use std::path::{Path, PathBuf};

use super::arguments::{PieceFlags, Window};
use super::terminal::Terminal;
use crate::error::{Error, Result, nearest_name};
use crate::export::{self, Format, Settings};
use crate::limits;
use crate::piece::{Edit, Output, Piece};
use crate::render::Progress;
use crate::sketch::{Catalog, Preset};
use crate::units::{
    Rate, assignment, check_pair, parse_loop, parse_pair, parse_switch, parse_whole, reshape,
};
use crate::web::Link;

#[derive(Clone)]
pub struct Source {
    pub piece: Piece,
    /// Where it was read from, unless it is a sketch or a preset by name.
    pub file: Option<PathBuf>,
    pub seed_is_random: bool,
    /// Whether its code is the very one that the piece was saved with.
    pub has_saved_code: bool,
    has_microphone: bool,
    /// How the picture may differ from what the user expects.
    pub warnings: Vec<String>,
}

/// Reads a flag if it was given, with its name in any error.
pub fn flag<T>(
    name: &str,
    text: &Option<String>,
    read: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    text.as_deref().map(read).transpose().map_err(|error| error.at(format!("--{name}")))
}

/// The preset that a source names. A file of that name comes first, and so does a folder of frames,
/// but not the folder that a series of the preset is written to.
pub fn preset_at(catalog: &Catalog, path: &Path) -> Option<Preset> {
    catalog.preset(path.to_str()?).filter(|_| !path.is_file() && !export::has_frames(path))
}

/// Adds the presets to the error for a name that is no sketch's.
fn unknown(catalog: &Catalog, name: &str, error: Error) -> Error {
    let sketches = catalog.sketches.iter().map(|entry| entry.name);
    let names = sketches.chain(catalog.presets.iter().map(|preset| preset.name));
    match nearest_name(name, names) {
        Some(near) if catalog.preset(near).is_some() => {
            Error::usage(format!("unknown sketch or preset {name:?}; did you mean {near:?}?"))
        }
        None if !catalog.presets.is_empty() => error.and("`list --presets` names the presets"),
        _ => error,
    }
}

/// The piece in a file or behind a link, the file that it is from, and what was assumed on the way.
pub fn read(catalog: &Catalog, path: &Path) -> Result<(Piece, Option<PathBuf>, Option<String>)> {
    let Some(link) = Link::of(path) else {
        return Ok((export::open(path, catalog)?, Some(path.into()), None));
    };
    let (page, name) = (link.page.display(), link.page.file_stem().unwrap_or_default());
    if !link.is_remote || link.page.is_file() {
        let remark = link.is_remote.then(|| format!("taking ./{page} for the link's page"));
        let piece = link.piece(&export::open(&link.page, catalog)?)?;
        return Ok((piece, Some(link.page.clone()), remark));
    }
    let preset = catalog.preset(&name.to_string_lossy()).ok_or_else(|| {
        Error::failure(format!(
            "the piece is in the link's page, and nothing is ever downloaded; save the page in this folder as {page}"
        ))
    })?;
    let remark =
        format!("there is no ./{page}, so taking the preset {} for the link's page", preset.name);
    Ok((link.piece(&preset.piece(catalog)?)?, None, Some(remark)))
}

impl PieceFlags {
    /// Reads `--frame`, which counts at this rate.
    pub fn parse_frame(&self, rate: Rate) -> Result<Option<u32>> {
        flag("frame", &self.frame, |text| parse_whole(text, 0..=last_frame(rate) - 1))
    }

    /// Fails if the output is a file that `--set` names. A piece keeps a palette's colours and not its file.
    pub fn protect_inputs(&self, out: &Path) -> Result<()> {
        let values = self.set.iter().filter_map(|setting| setting.split_once('='));
        export::protect_inputs(values.map(|(_, value)| Path::new(value.trim())), out)
    }
}

impl Source {
    /// Reads the source, and applies the flags that give it a seed, values and a sound.
    pub fn open(catalog: &Catalog, flags: &PieceFlags) -> Result<Self> {
        let path = flags.source.as_deref().unwrap_or(Path::new(catalog.sketches[0].name));
        let name = path.to_string_lossy();
        let (mut piece, file, remark) = match catalog.find(&name) {
            Ok(sketch) => (Piece::of(sketch, Piece::random_seed()), None, None),
            Err(_) if let Some(preset) = preset_at(catalog, path) => {
                (preset.piece(catalog)?, None, None)
            }
            Err(error) if !path.exists() && !name.contains(['.', '/', '\\']) => {
                return Err(unknown(catalog, &name, error));
            }
            Err(_) => read(catalog, path)?,
        };
        if let Some(seed) = flag("seed", &flags.seed, |text| parse_whole(text, 0..=u32::MAX))? {
            piece.set_seed(seed);
        }
        if let Some(repeats) = flag("tile", &flags.tile, parse_switch)? {
            piece.set_tile(repeats);
        }
        for setting in &flags.set {
            let (name, value) = assignment("--set", setting, "NAME=VALUE, as in scale=0.004")?;
            piece.set(name, value).map_err(|error| error.at("--set"))?;
        }
        for drive in &flags.drive {
            let (name, formula) =
                assignment("--drive", drive, "NAME=FORMULA, as in width=2+wave(4)")?;
            piece.set_drive(name, formula).map_err(|error| error.at("--drive"))?;
        }
        if let Some(path) = &flags.sound {
            piece.set_sound(path).map_err(|error| error.at("--sound"))?;
        }
        if flags.mute {
            piece.apply(Edit::Mute, 0)?;
        }
        let shadowed = (file.is_some() && catalog.preset(&name).is_some())
            .then(|| format!("this is ./{name}, and not the preset of that name"));
        let (saved, other_code) = (piece.code.clone(), piece.adopt_code());
        Ok(Self {
            warnings: other_code.into_iter().chain(shadowed).chain(remark).collect(),
            has_saved_code: file.is_some() && piece.code == saved,
            piece,
            seed_is_random: catalog.find(&name).is_ok() && flags.seed.is_none(),
            file,
            has_microphone: false,
        })
    }

    /// Reads `--loop`, `--canvas` and `--aspect`. They are applied after the seed and the values of
    /// each picture, since a loop starts from the field that those lead to.
    pub fn settings(&self, flags: &PieceFlags) -> Result<Settings> {
        let loop_steps = flag("loop", &flags.seconds, parse_loop)?;
        let canvas = flag("canvas", &flags.canvas, parse_pair)?.unwrap_or(self.piece.canvas);
        let reshaped = flag("aspect", &flags.aspect, |text| match is_screen(text) {
            true => Err(Error::usage("only a window has a screen; give its shape, as in 16:9")),
            false => reshape(canvas, text),
        })?;
        let canvas = Some(check_pair(reshaped.unwrap_or(canvas))?);
        Ok(Settings { loop_steps, canvas, ..Settings::default() })
    }

    /// Reads `--size`. Another shape reshapes a named sketch, but would make a saved piece another
    /// picture.
    pub fn parse_size(
        &self,
        text: &str,
        settings: &Settings,
        flags: &PieceFlags,
    ) -> Result<[u32; 2]> {
        let canvas @ [across, down] = settings.canvas.unwrap_or(self.piece.canvas);
        let size @ [width, height] = Output::parse_size(text, canvas)?;
        if Output::fits(size, canvas) {
            return Ok(size);
        }
        if self.file.is_none() && flags.aspect.is_none() {
            return reshape(canvas, &format!("{width}:{height}")).map(|_| size);
        }
        let fit = Output::size_within(size.map(f64::from), canvas);
        Err(Error::usage(format!(
            "{width}x{height} is not the shape of the {across}x{down} canvas; {}x{} fits, \
             or add --aspect {width}:{height} for another picture in that shape",
            fit[0], fit[1]
        )))
    }

    /// The source with these settings applied, and a warning if they drop its events.
    pub fn settled(mut self, settings: &Settings, format: Format) -> Result<Self> {
        if settings.loop_steps.is_some() && !self.piece.events.is_empty() {
            let step = self.piece.moment() as u32;
            self.warnings.push(format!(
                "a loop has no events, so it keeps the seed, values and field of step {step}"
            ));
        }
        let piece = settings.apply(self.piece, format)?;
        // A range that was asked for is meant to be only a part.
        let is_whole_clip = format.moves() && settings.frames.is_none() && settings.frame.is_none();
        self.warnings.extend(piece.layer_advice().filter(|_| is_whole_clip));
        Ok(Self { piece, ..self })
    }

    /// Prints what the user could not otherwise know.
    pub fn announce(&self, terminal: &Terminal) {
        self.piece.sound_advice(self.has_microphone).inspect(|advice| terminal.note(advice));
        self.warnings.iter().for_each(|warning| terminal.note(warning));
        if self.seed_is_random {
            terminal.note(&format!("seed {}", self.piece.seed));
        }
    }
}

pub fn is_screen(aspect: &str) -> bool {
    aspect.trim().eq_ignore_ascii_case("screen")
}

/// The frame at which 24 hours are up.
pub fn last_frame(rate: Rate) -> u32 {
    (f64::from(limits::STEPS) / rate.step_of(1)) as u32
}

pub fn for_window(catalog: &Catalog, flags: &Window) -> Result<Source> {
    let mut source = Source { has_microphone: flags.mic, ..Source::open(catalog, &flags.piece)? };
    if source.file.is_some() {
        source.piece.mark_missing();
    }
    let mut settings = source.settings(&flags.piece)?;
    settings.frame = flags.piece.parse_frame(source.piece.rate())?;
    // Like a piece file, the window keeps all of the piece's output settings.
    source.settled(&settings, Format::Piece)
}
