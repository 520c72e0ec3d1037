//! The `flowfield` program: its sketches and its presets.

mod clouds;
mod contours;
mod emblem;
#[path = "flowfield.rs"]
mod flow;
mod gather;
mod lettering;
mod picture;
mod portrait;
mod ribbons;
mod ridged;
mod ridgelines;
mod shape;
mod streamlines;
mod terrain;
mod text;
mod warp;
mod wind;

use flowfield::prelude::*;

macro_rules! presets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("presets/", $name, ".toml")))),*] };
}

/// The window draws their thumbnails in this order, so the slow ones come last.
#[rustfmt::skip]
const PRESETS: [(&str, &str); 20] = presets![
    "loom", "shoal", "impasto", "tondo", "drape", "sumi", "haze", "summit", "papercut", "plume",
    "agate", "atoll", "magma", "nimbus", "murmur", "engraving", "silk", "corona", "vortex", "kaleidoscope"
];

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!($name))),*] };
}

/// What a page's player is built from. Each file is named as its sketch is.
#[rustfmt::skip]
const SOURCE: &[(&str, &str)] = files![
    "clouds.rs", "contours.rs", "flowfield.rs", "lettering.rs", "portrait.rs",
    "portrait/sitter.rs", "ribbons.rs", "ridged.rs", "ridgelines.rs", "streamlines.rs", "terrain.rs", "warp.rs"
];

fn main() -> ExitCode {
    let app = App::new()
        .sketch::<flow::FlowField>()
        .sketch::<warp::Warp>()
        .sketch::<ridged::Ridged>()
        .sketch::<contours::Contours>()
        .sketch::<clouds::Clouds>()
        .sketch::<terrain::Terrain>()
        .sketch::<streamlines::Lines>()
        .sketch::<ribbons::Ribbons>()
        .sketch::<ridgelines::Ridgelines>()
        .sketch::<lettering::Lettering>()
        .sketch::<portrait::Portrait>()
        .sketch::<text::Type>()
        .sketch::<picture::Picture>()
        .sketch::<shape::Plain>()
        .sketch::<gather::Gather>();
    let app = flowfield::__private::carrying(app, SOURCE);
    PRESETS.into_iter().fold(app, |app, (name, piece)| app.preset(name, piece)).run()
}
