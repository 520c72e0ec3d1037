//! The sketches and presets that come with the library. They are all of the `flowfield` program, and
//! can be layers in any other.

#[path = "../sketches/mod.rs"]
mod sketches;

use std::sync::Arc;

use crate::sketch::{Catalog, Entry, Preset};

/// One bundled sketch, for a page's player to take only those that its piece has.
#[derive(Debug)]
pub struct Bundled(pub(crate) Arc<Entry>);

macro_rules! sketches {
    ($($name:ident: $sketch:ty,)*) => {
        /// A function for each sketch, which is named as the sketch is.
        pub mod each {
            use super::*;

            $(#[doc = stringify!($name)]
            pub fn $name() -> Bundled {
                Bundled(Entry::bundled::<$sketch>())
            })*
        }

        fn all() -> Vec<Arc<Entry>> {
            vec![$(each::$name().0),*]
        }
    };
}

// The first is the default.
sketches! {
    flowfield: sketches::flow::FlowField,
    warp: sketches::warp::Warp,
    ridged: sketches::ridged::Ridged,
    contours: sketches::contours::Contours,
    clouds: sketches::clouds::Clouds,
    terrain: sketches::terrain::Terrain,
    streamlines: sketches::streamlines::Lines,
    ribbons: sketches::ribbons::Ribbons,
    ridgelines: sketches::ridgelines::Ridgelines,
    lettering: sketches::lettering::Lettering,
    portrait: sketches::portrait::Portrait,
    lic: sketches::lic::Combed,
    tendrils: sketches::tendrils::Tendrils,
    fluid: sketches::fluid::Billows,
    slime: sketches::slime::Slime,
    growth: sketches::growth::Growth,
    text: sketches::text::Type,
    picture: sketches::picture::Picture,
    shape: sketches::shape::Plain,
    gather: sketches::gather::Gather,
}

macro_rules! presets {
    ($($name:literal),*) => {
        [$(Preset { name: $name, text: include_str!(concat!("../sketches/presets/", $name, ".toml")) }),*]
    };
}

/// The window draws their thumbnails in this order, so the slow ones come last.
#[rustfmt::skip]
const PRESETS: [Preset; 34] = presets![
    "loom", "shoal", "impasto", "tondo", "drape", "reeds", "sumi", "haze", "estuary", "summit", "papercut", "plume",
    "agate", "fleece", "atoll", "magma", "nimbus", "murmur", "engraving", "poster", "ident", "silk", "corona",
    "vortex", "kaleidoscope", "nocturne", "westerlies", "graphite", "torrent", "gossamer", "coral", "billow", "tissue", "plumage"
];

pub(crate) fn catalog() -> Catalog {
    Catalog { presets: PRESETS.into(), ..Catalog::of(all()) }
}

impl Catalog {
    /// The same catalog, with the bundled sketches and presets on offer as layers.
    pub(crate) fn with_bundled_layers(self) -> Self {
        Self { bundled: Some(catalog().into()), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::piece::Piece;
    use crate::sketch::{Kind, Value};

    #[test]
    fn each_function_has_the_name_of_its_sketch() {
        let source = include_str!("bundled.rs");
        assert!(
            all().iter().all(|entry| source.contains(&format!("    {}: sketches::", entry.name)))
        );
    }

    #[test]
    fn a_parameter_that_the_panel_dims_does_not_change_the_picture() {
        let (catalog, mut dimmed, folder) = (catalog(), 0, tempfile::tempdir().unwrap());
        std::fs::write(folder.path().join("other.ttf"), epaint_default_fonts::UBUNTU_LIGHT)
            .unwrap();
        let pixels = |piece: &Piece| {
            let mut player = crate::Player::new(piece, [48, 48]).unwrap();
            player.seek(5).unwrap();
            player.pixels().to_vec()
        };
        for sketch in &catalog.sketches {
            let piece = Piece { canvas: [200, 200], ..Piece::of(sketch, 3) };
            let picture = pixels(&piece);
            for (index, spec) in sketch.specs.iter().enumerate() {
                if spec.blocked_by(&sketch.specs, &piece.values, &|_| false).is_none() {
                    continue;
                }
                let mut other = piece.clone();
                other.values[index] = match spec.kind {
                    Kind::Color | Kind::Palette => spec.parse("#12ef34", "".as_ref()).unwrap(),
                    Kind::Text => Value::Text("2".into()),
                    Kind::File(_) => spec.parse("other.ttf", folder.path()).unwrap(),
                    _ => [0.1, 0.9]
                        .into_iter()
                        .filter_map(|share| spec.along(share))
                        .find(|value| *value != spec.default)
                        .unwrap(),
                };
                assert!(pixels(&other) == picture, "{} of {}", spec.name, sketch.name);
                dimmed += 1;
            }
        }
        assert!(dimmed > 25, "{dimmed}");
    }
}
