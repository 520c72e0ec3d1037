//! What the export panel calls each setting, and the values that it offers by name.

use crate::export::{Form, size_with_side};
use crate::live::Status;
use crate::piece::ExportKind;
use crate::sketch::{Kind, Value};
use crate::studio::words::whole_label;

/// A name, and the text that it stands for.
pub(super) type Offers = Vec<(String, String)>;

/// The sizes that have a shape of their own. Choosing one gives the canvas that shape.
const SHAPED: [(&str, &str); 7] = [
    ("HD", "1280x720"),
    ("Full HD", "1920x1080"),
    ("4K", "3840x2160"),
    ("Story, 9:16", "1080x1920"),
    ("Square, 1:1", "1080x1080"),
    ("Post, 4:5", "1080x1350"),
    ("Album, 1:1", "3000x3000"),
];
/// Those of the canvas's shape, by their longer sides.
const SIDES: [(&str, u32); 6] = [
    ("Tiny", 400),
    ("Small", 720),
    ("Medium", 1280),
    ("Large", 1920),
    ("Very large", 3840),
    ("Huge", 7680),
];

/// Common inks of a risograph, in the colours that print shops give for them.
const INKS: [(&str, &str); 6] = [
    ("Full colour", "none"),
    ("Black", "black=#000000"),
    ("Blue and pink", "blue=#0078bf, pink=#ff48b0"),
    ("Black and red", "black=#000000, red=#ff665e"),
    ("Teal and orange", "teal=#00838a, orange=#ff6c2f"),
    ("Blue, pink and yellow", "blue=#0078bf, pink=#ff48b0, yellow=#ffe800"),
];

/// A setting's name and its tooltip.
pub(super) fn describe(kind: ExportKind, key: &str) -> (&'static str, &'static str) {
    match key {
        "size" if kind == ExportKind::Sheet => {
            ("Cell size", "The pixels of each picture on the sheet")
        }
        "size" => (
            "Size",
            "In pixels. Type a width, or a width and a height. Another shape reshapes the canvas",
        ),
        "format" => ("Format", "The kind of file"),
        "fps" => ("Frame rate", "Frames a second. The motion keeps its speed"),
        "loop" => (
            "Seamless loop",
            "Seconds of a clip that ends as it begins. It starts from this moment",
        ),
        "shutter" => (
            "Motion blur",
            "For how much of each frame the shutter is open, in degrees. Film has 180. The window shows no blur",
        ),
        "samples" => {
            ("Blur samples", "The pictures that are blended into a frame. Faster motion needs more")
        }
        "sound" => ("Sound", "Whether it carries the song"),
        "depth" => ("Bit depth", "16 bits leave room for grading"),
        "transparent" => ("Background", "Whether the background is left out"),
        "dither" => ("Dither", "Hides the bands in smooth gradients with a fine, still pattern"),
        "paper" => ("Paper", "It turns to suit the canvas. Or type a size, as in 50x70cm"),
        "margin" => ("Margin", "The space round the picture"),
        "bleed" => (
            "Bleed",
            "How far the ink runs past the cut. With no margin, the picture is enlarged to cover it",
        ),
        "marks" => {
            ("Crop marks", "Shows where to cut. Plates and CMYK also get registration marks")
        }
        "inks" => {
            ("Inks", "Spot colours, for a risograph or a screen. Other colours are mixed from them")
        }
        "plates" => {
            ("Plates", "A grey file for each ink. Otherwise it is a preview of the overprint")
        }
        "profile" => ("CMYK profile", "The press's own ICC profile. Without one, the file is sRGB"),
        "pages" => ("In one PDF", "A page for each seed, and not a file"),
        "dpi" => ("Resolution", "Pixels to an inch"),
        "pens" => (
            "Pens",
            "Each pen gets a layer of its own. Its colour is mixed from the picture's, unless you choose your own",
        ),
        "nib" => (
            "Pen width",
            "The width of the line that your pens draw. Wide marks are filled with it",
        ),
        "seeds" if kind == ExportKind::Sheet => ("Seeds", "Type how many, or which, as in 3,17,42"),
        "seeds" => {
            ("Series", "A file for each of many seeds. Type how many, or which, as in 3,17,42")
        }
        "traits" => ("List the traits", "Writes traits.csv, with what each seed draws"),
        "across" => ("Across", "A parameter to try values of, along each row"),
        "down" => ("Down", "A parameter to try values of, down each column"),
        _ => ("Controls", "Whether visitors get the panel and the buttons"),
    }
}

pub(super) fn offers(status: &Status, form: Form, key: &str) -> Offers {
    let named = |all: &[(&str, &str)]| {
        all.iter().map(|&(name, text)| (name.into(), text.into())).collect::<Offers>()
    };
    let counted = |texts: &str, unit: &str, ending: &str| {
        texts
            .split(' ')
            .map(|text| (format!("{text}{unit}"), format!("{text}{ending}")))
            .collect::<Offers>()
    };
    match key {
        "size" => {
            let own = SIDES.map(|(name, side)| {
                (
                    name.into(),
                    size_with_side(side, status.canvas).map(|side| side.to_string()).join("x"),
                )
            });
            [if form.kind == ExportKind::Sheet { Vec::new() } else { named(&SHAPED) }, own.into()]
                .concat()
        }
        "format" if form.kind == ExportKind::Plot => {
            named(&[("SVG, to plot", "svg"), ("PNG, to show", "png")])
        }
        "format" if form.kind == ExportKind::Picture => {
            named(&[("PNG", "png"), ("JPEG", "jpg"), ("TIFF", "tif")])
        }
        "format" if form.kind == ExportKind::Print => {
            named(&[("PNG", "png"), ("PDF", "pdf"), ("TIFF", "tif"), ("JPEG", "jpg")])
        }
        "format" => named(&[("MP4", "mp4"), ("WebM", "webm"), ("ProRes", "mov")]),
        "fps" if form.kind == ExportKind::Gif => counted("50 25 20 10", " a second", ""),
        "fps" => counted("60 50 30 29.97 25 24", " a second", ""),
        "loop" => [named(&[("Off", "")]), counted("2 3 4 6 8 10 15", " seconds", "")].concat(),
        "shutter" => {
            [named(&[("Off", "0")]), counted("45 90 180 270 360", "° shutter", "")].concat()
        }
        "samples" => counted("8 16 32 64 128", " samples", ""),
        "depth" => counted("8 16", " bits", ""),
        "transparent" => named(&[
            ("As it is", "false"),
            ("Transparent", "true"),
            ("Transparent, linear light", "linear"),
        ]),
        "paper" => [
            counted("A0 A1 A2 A3 A4 A5 A6", "", ""),
            named(&[
                ("US Letter", "letter"),
                ("US Legal", "legal"),
                ("Tabloid", "tabloid"),
                ("50 × 70 cm", "50x70cm"),
                ("18 × 24 in", "18x24in"),
                ("12-inch sleeve", "12.375x12.375in"),
            ]),
        ]
        .concat(),
        "margin" => counted("0 5 10 15 20 30", " mm", "mm"),
        "bleed" => [counted("0 2 3 5", " mm", "mm"), named(&[("1/8 inch", "3.175mm")])].concat(),
        "inks" => named(&INKS),
        "dpi" => counted("150 300 600", " dpi", ""),
        "pens" => [named(&[("1 pen", "1")]), counted("2 3 4 5 6 8", " pens", "")].concat(),
        "nib" => [
            counted("0.1 0.2 0.3 0.4 0.5 0.8 1 2", " mm", "mm"),
            named(&[("The raw lines", "none")]),
        ]
        .concat(),
        "seeds" => {
            let none = if form.kind == ExportKind::Sheet { "Only this seed" } else { "No series" };
            [
                named(&[(none, "")]),
                [4, 12, 24, 50, 100]
                    .map(|count| (format!("{count} seeds"), next_seeds(status, count)))
                    .into(),
            ]
            .concat()
        }
        "across" | "down" => [named(&[("Nothing", "")]), sweeps(status)].concat(),
        _ => Vec::new(),
    }
}

/// A sweep for each parameter of the selected layer that has one: a number from half to twice, or all of a choice.
fn sweeps(status: &Status) -> Offers {
    let sweep = |index: usize| {
        let spec = &status.sketch.specs[index];
        let values = match (spec.kind, status.settings[index].number()) {
            (Kind::Choice(names), _) => names.join(","),
            (Kind::Switch, _) => "false,true".into(),
            (Kind::Palette, _) => crate::canvas::Palette::named()
                .take(6)
                .map(|palette| palette.to_string())
                .collect::<Vec<_>>()
                .join(","),
            (_, Some(now)) => {
                let ends = if now > 0.0 {
                    [now / 2.0, now * 2.0].map(|end| spec.nearest(end, 2))
                } else {
                    [0.0, 1.0].map(|share| spec.along(share).unwrap_or(Value::Number(0.0)))
                };
                format!("{}..{}:5", ends[0], ends[1])
            }
            _ => return None,
        };
        Some((whole_label(&status.sketch, index), format!("{}={values}", spec.name)))
    };
    status.sketch.stack()[status.layer].params.clone().filter_map(sweep).collect()
}

/// This many of the seeds after the piece's. The first twelve are those that the grid of seeds shows.
pub(super) fn next_seeds(status: &Status, count: u32) -> String {
    let first =
        status.seed.checked_add(count.saturating_add(1)).map_or(1, |_| u64::from(status.seed) + 1);
    format!("{first}..{}", first + u64::from(count))
}
