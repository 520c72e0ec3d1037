//! The window's export panel as text: what each setting is now, the export that they describe, and the command that
//! does the same. A setting is read by the reader of its flag, so the two cannot disagree.

use std::path::{Path, PathBuf};

use super::codec::Codec;
use super::description::Export;
use super::format::Format;
use super::replace::{Existing, check_replacing};
use super::save::run;
use super::seeds::{INK, Seeds};
use super::settings::Settings;
use super::sheet::sheet;
use super::sweep::Sweeps;
use crate::canvas::Alpha;
use crate::error::{Error, Result};
use crate::paths::{as_typed, program};
use crate::piece::{Edit, ExportKind, Nib, Output, Pens, Piece};
use crate::render::{PaperLayout, Progress};
use crate::units::{is_none, parse_loop, parse_pair, parse_switch};

/// The list of traits in a series' folder.
pub(crate) const TRAITS: &str = "traits.csv";

/// An export that the window asks for. Its settings are in the piece.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Job {
    pub kind: ExportKind,
    /// A file, or the folder for frames or a series.
    pub path: PathBuf,
    /// Whether the artist has agreed to replace what is there.
    pub replaces: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    pub piece: &'a Piece,
    pub kind: ExportKind,
}

/// The size of a canvas's shape that has this longer side. A canvas is only as near to a shape such as 16:9 as whole
/// units allow, so the other side is rounded to an even one, as videos have, where that fits it too.
pub(crate) fn size_with_side(longer: u32, canvas: [u32; 2]) -> [u32; 2] {
    let size = Output::size_within([longer.into(); 2], canvas);
    let even = |way: i32| {
        size.map(|side| {
            if side == longer { side } else { side.saturating_add_signed(way * (side % 2) as i32) }
        })
    };
    [even(-1), even(1)]
        .into_iter()
        .find(|&even| !even.contains(&0) && Output::fits(even, canvas))
        .unwrap_or(size)
}

impl Form<'_> {
    /// A setting as it was chosen, or else as the piece was last exported, or else as is usual. A size follows the canvas.
    pub fn text(self, key: &'static str) -> String {
        let chosen = self.piece.exports.get(self.kind, key).map(String::from);
        let text = chosen.or_else(|| self.inherited(key)).unwrap_or_else(|| self.usual(key).into());
        let fitted = |size: [u32; 2]| match Output::fits(size, self.piece.canvas) {
            true => size,
            false => size_with_side(size[0].max(size[1]), self.piece.canvas),
        };
        match parse_pair(&text).map(fitted) {
            Ok([width, height]) if key == "size" => format!("{width}x{height}"),
            _ => text,
        }
    }

    fn inherited(self, key: &str) -> Option<String> {
        let output = &self.piece.output;
        let is_small = matches!(self.kind, ExportKind::Gif | ExportKind::Sheet);
        match key {
            "size" => {
                output.size.filter(|_| !is_small).map(|[width, height]| format!("{width}x{height}"))
            }
            "fps" => {
                output.fps.filter(|&rate| self.format().can_play(rate)).map(|rate| rate.to_string())
            }
            "shutter" => output.shutter.map(|degrees| degrees.to_string()),
            "samples" => Some(output.samples().to_string()),
            "depth" => output.deep.then(|| "16".into()),
            "transparent" if output.alpha == Alpha::Linear => Some("linear".into()),
            "transparent" => (output.alpha == Alpha::Srgb).then(|| "true".into()),
            "dither" => output.dither.then(|| "true".into()),
            "paper" => output.paper.map(|paper| paper.to_string()),
            "margin" => output.margin.map(|margin| format!("{margin}mm")),
            "dpi" => output.dpi.map(|dpi| dpi.to_string()),
            "bleed" => output.bleed.map(|bleed| format!("{bleed}mm")),
            "marks" => output.marks.then(|| "true".into()),
            "inks" => output.inks.as_ref().map(ToString::to_string),
            "profile" => output.profile.as_ref().map(|file| file.path.display().to_string()),
            "pens" => output.pens.as_ref().map(Pens::text),
            "nib" if output.nib == Nib::Raw => Some("none".into()),
            "nib" => output.nib.width().map(|width| format!("{width}mm")),
            _ => None,
        }
    }

    fn usual(self, key: &str) -> &'static str {
        use ExportKind::*;
        match (key, self.kind) {
            ("size", Gif) => "720x720",
            ("size", Sheet) => "400x400",
            ("size", _) => "1920x1920",
            ("loop", Gif)
                if self.piece.steps.is_none()
                    && self.piece.sound.is_none()
                    && self.piece.footage_length().is_none()
                    && !self.piece.is_scheduled() =>
            {
                "4"
            }
            ("fps", Gif) => "25",
            ("fps", _) => "60",
            ("format", Plot) => "svg",
            ("format", Picture | Print) => "png",
            ("format", _) => "mp4",
            ("margin", Plot) => "15mm",
            ("margin" | "bleed", _) => "0mm",
            ("inks" | "profile", _) => "none",
            ("paper", _) => "A4",
            ("dpi", _) => "300",
            ("shutter", _) => "0",
            ("depth", _) => "8",
            ("pens", _) => "4",
            ("transparent" | "dither" | "marks", _) => "false",
            ("sound" | "traits" | "panel" | "plates" | "pages", _) => "true",
            ("seeds", Sheet) => "1..25",
            _ => "",
        }
    }

    fn is_on(self, key: &'static str) -> bool {
        parse_switch(&self.text(key)).unwrap_or(true)
    }

    pub fn format(self) -> Format {
        match (self.kind, &*self.text("format")) {
            (ExportKind::Plot, "svg") => Format::Svg,
            (ExportKind::Picture | ExportKind::Print, "jpg") => Format::Jpeg,
            (ExportKind::Picture | ExportKind::Print, "tif") => Format::Tiff,
            (ExportKind::Print, "pdf") => Format::Pdf,
            (ExportKind::Picture | ExportKind::Print | ExportKind::Plot | ExportKind::Sheet, _) => {
                Format::Png
            }
            (ExportKind::Video, "webm") => Format::Video(Codec::Vp9),
            (ExportKind::Video, "mov") => Format::Video(Codec::ProRes),
            (ExportKind::Video, _) => Format::Video(Codec::H264),
            (ExportKind::Gif, _) => Format::Gif,
            (ExportKind::Frames, _) => Format::Folder,
            // A page holds the whole piece, as a piece file does.
            (ExportKind::Page, _) => Format::Piece,
        }
    }

    /// The settings that have an effect, with the others as they are.
    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        self.kind.keys().iter().copied().filter(move |&key| match key {
            "pens" => true,
            "samples" => {
                Output::parse_shutter(&self.text("shutter")).is_ok_and(|own| own.is_some())
            }
            "traits" => self.is_series() && !self.is_book(),
            "pages" => self.is_series() && self.format() == Format::Pdf,
            "plates" => self.has("inks"),
            "profile" if self.has("inks") => false,
            "depth" | "transparent" if self.has("inks") || self.has("profile") => false,
            "sound" => self.piece.sound.as_ref().is_some_and(|sound| sound.path.is_some()),
            "loop" => self.piece.loop_steps.is_none(),
            _ => self.format().uses(key),
        })
    }

    /// A setting, if it has an effect and is not empty.
    fn given(self, key: &'static str) -> Option<String> {
        Some(self.text(key)).filter(|text| !text.is_empty() && self.keys().any(|own| own == key))
    }

    /// Whether it is a print with inks, or with a profile.
    pub fn has(self, key: &'static str) -> bool {
        let is_named = |text: String| !text.is_empty() && !is_none(&text);
        self.kind == ExportKind::Print && self.format().uses(key) && is_named(self.text(key))
    }

    pub fn has_plates(self) -> bool {
        self.has("inks") && self.is_on("plates")
    }

    /// Whether its seeds are the pages of one PDF.
    fn is_book(self) -> bool {
        self.is_series() && self.format() == Format::Pdf && self.is_on("pages")
    }

    /// Whether each seed has a file of its own.
    fn numbers_files(self) -> bool {
        self.is_series() && !self.is_book()
    }

    /// Where the canvas lies on its paper, unless a setting for that is wrong.
    pub fn layout(self) -> Option<PaperLayout> {
        let (mut piece, mut output) = (Piece::of(self.piece.sketch(), 0), Output::default());
        for key in ["paper", "margin", "bleed"] {
            output.set(key, &self.text(key), Path::new("")).ok()?;
        }
        (piece.canvas, piece.tile, piece.output) = (self.piece.canvas, self.piece.tile, output);
        PaperLayout::of(&piece).ok()?
    }

    pub fn is_series(self) -> bool {
        self.kind != ExportKind::Sheet && !self.text("seeds").is_empty()
    }

    /// Whether it plays the piece from its start. Anything else goes from the moment on screen.
    pub fn is_clip(self) -> bool {
        (self.format().moves() || self.kind == ExportKind::Page) && self.given("loop").is_none()
    }

    pub fn has_panel(self) -> bool {
        self.is_on("panel")
    }

    /// What its name ends with, unless it is a folder.
    pub fn extension(self) -> Option<&'static str> {
        if self.kind == ExportKind::Page {
            Some("html")
        } else {
            self.format().extension().filter(|_| !self.numbers_files() && !self.has_plates())
        }
    }

    fn sweeps(self) -> Vec<String> {
        ["across", "down"].into_iter().filter_map(|key| self.given(key)).collect()
    }

    /// What `-o` would be for a file or a folder.
    fn pattern(self, path: &Path) -> PathBuf {
        let name = path.file_name().unwrap_or_default().display();
        let ink = if self.has_plates() { format!("-{INK}") } else { String::new() };
        match (self.numbers_files(), self.format().extension()) {
            (true, Some(extension)) => path.join(format!("{name}-{{seed:04}}{ink}.{extension}")),
            (false, Some(extension)) if self.has_plates() => {
                path.join(format!("{name}{ink}.{extension}"))
            }
            (true, None) => path.join("{seed:04}").join(""),
            (false, None) => path.join(""),
            (false, Some(_)) => path.into(),
        }
    }

    fn traits_file(self, path: &Path) -> Option<PathBuf> {
        (self.numbers_files() && self.is_on("traits")).then(|| path.join(TRAITS))
    }

    /// Reads the settings. An error names the flag of the one that is wrong.
    pub fn export(self, path: &Path) -> Result<Export> {
        let (mut read, mut export) =
            (Output::default(), Export::new(self.format(), self.pattern(path)));
        let flagged = |key: &'static str| move |error: Error| error.at(format!("--{key}"));
        for key in Output::KEYS {
            self.given(key)
                .map_or(Ok(()), |text| read.set(key, &text, Path::new("")))
                .map_err(flagged(key))?;
        }
        if self.format() == Format::Png && read.nib == Nib::Raw {
            return Err(Error::usage("a preview needs a pen's width").at("--nib"));
        }
        // A page keeps all that its piece says. Anything else has only what the panel shows.
        let is_shown = self.kind != ExportKind::Page;
        export.settings = Settings {
            loop_steps: self
                .given("loop")
                .map(|text| parse_loop(&text))
                .transpose()
                .map_err(flagged("loop"))?,
            shutter: self.given("shutter").map(|_| read.shutter.unwrap_or(0.0)),
            samples: read.samples,
            deep: self.given("depth").map(|_| read.deep),
            alpha: self.given("transparent").map(|_| read.alpha),
            dither: self.given("dither").map(|_| read.dither),
            nib: is_shown.then_some(read.nib),
            bleed: is_shown.then_some(read.bleed.unwrap_or(0.0)),
            marks: is_shown.then_some(read.marks),
            inks: is_shown.then_some(read.inks),
            profile: is_shown.then_some(read.profile),
            size: read.size,
            fps: read.fps,
            paper: read.paper,
            margin: read.margin,
            dpi: read.dpi,
            pens: read.pens,
            ..Settings::default()
        };
        if self.kind == ExportKind::Sheet {
            Sweeps::parse(self.given("seeds").as_deref(), &self.sweeps(), self.piece)?;
        } else if self.is_series() {
            let seeds =
                export.seeds.insert(Seeds::parse(&self.text("seeds")).map_err(flagged("seeds"))?);
            seeds.check(&export.path)?;
            export.traits = self.traits_file(path);
            export.is_brief = true;
        }
        Ok(export)
    }

    /// The piece that is handed to the export.
    pub fn source(self) -> Result<Piece> {
        let mut piece = self.piece.clone();
        if self.given("sound").is_some() && !self.is_on("sound") {
            piece.apply(Edit::Mute, 0)?;
        }
        Ok(piece)
    }

    /// The command that makes the same of a piece file.
    pub fn command(self, source: &str, path: &Path) -> String {
        let verb = if self.kind == ExportKind::Sheet { "sheet" } else { "render" };
        let mut words = vec![program(), verb.into(), as_typed(source)];
        words
            .extend(self.piece.sketch.origin.code().map(|code| format!("--code {}", code.typed())));
        for (key, text) in self.keys().filter_map(|key| Some((key, self.given(key)?))) {
            let is_implied =
                ["shutter", "depth", "transparent", "dither", "bleed", "marks", "inks", "profile"]
                    .contains(&key)
                    && text == self.usual(key)
                    && self.inherited(key).is_none();
            words.extend(match key {
                _ if is_implied => None,
                "format" | "plates" | "pages" => None,
                "transparent" | "dither" | "marks" => Some(format!("--{key}={text}")),
                "across" | "down" => Some(format!("--sweep {}", as_typed(&text))),
                "sound" => (!self.is_on(key)).then(|| "--mute".into()),
                "panel" => (!self.is_on(key)).then(|| "--no-panel".into()),
                "traits" => self
                    .traits_file(path)
                    .map(|file| format!("--traits {}", as_typed(&file.to_string_lossy()))),
                _ => Some(format!("--{key} {}", as_typed(&text))),
            });
        }
        let would_preview = matches!(self.kind, ExportKind::Picture | ExportKind::Print)
            && self.piece.output.nib.is_given();
        words.extend(would_preview.then(|| "--nib none".into()));
        for key in ["inks", "profile"].into_iter().filter(|_| self.kind == ExportKind::Picture) {
            let is_inherited = self.format().uses(key) && self.inherited(key).is_some();
            words.extend(is_inherited.then(|| format!("--{key} none")));
        }
        words.push(format!("-o {}", as_typed(&self.pattern(path).to_string_lossy())));
        words.join(" ")
    }
}

impl Job {
    /// Makes anything but a page, which needs a compiler.
    pub fn run(&self, piece: &Piece, progress: &dyn Progress) -> Result<()> {
        let form = Form { piece, kind: self.kind };
        let export = Export {
            existing: Existing { resume: false, force: self.replaces },
            ..form.export(&self.path)?
        };
        if self.kind != ExportKind::Sheet {
            return run(form.source()?, &export, progress);
        }
        let sweeps = Sweeps::parse(form.given("seeds").as_deref(), &form.sweeps(), piece)?;
        check_replacing(piece.inputs().chain(sweeps.paths()), &self.path, self.replaces)?;
        sheet(sweeps.cells(piece.clone(), export.settings), &self.path, progress)
    }
}
