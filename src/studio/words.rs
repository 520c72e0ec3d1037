//! Names as the window shows them: words, where a piece has identifiers.

use crate::sketch::{Entry, Spec};

/// The names that are too short to be understood alone.
const SPELT_OUT: [(&str, &str); 11] = [
    ("at", "Position"),
    ("turn", "Rotation"),
    ("face", "Font face"),
    ("fit", "Shrink to fit"),
    ("basis", "Noise type"),
    ("rare", "Accent share"),
    ("luma", "Matte by light"),
    ("show", "Shows from, to"),
    ("on", "Acts on"),
    ("true", "On"),
    ("false", "Off"),
];

/// `accent_colors` is "Accent colours".
pub(super) fn words(name: &str) -> String {
    let plain = SPELT_OUT.iter().find(|known| known.0 == name).map_or(name, |known| known.1);
    let plain = plain.replace('_', " ").replace("color", "colour").replace("center", "centre");
    let mut letters = plain.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A parameter's name, less the names of its layer and its group.
pub(super) fn label(spec: &Spec) -> String {
    words(spec.name.rsplit('.').next().unwrap_or(spec.name))
}

/// The same with the name of its layer or its guide, if it has one.
pub(super) fn whole_label(sketch: &Entry, index: usize) -> String {
    let own = label(&sketch.specs[index]);
    let layer =
        sketch.layers.iter().find(|layer| layer.all().contains(&index)).map(|layer| layer.name);
    let owner = layer.or(sketch.guide_of(index).map(|guide| guide.name));
    owner.map_or(own.clone(), |owner| format!("{own}, {owner}"))
}

/// One of the names of a choice. A matte's are those of layers.
pub(super) fn choice(spec: &Spec, name: &str) -> String {
    match name.strip_prefix('!') {
        Some(layer) => format!("Outside {layer}"),
        None if spec.layers.contains(&name) && spec.name.ends_with(".matte") => {
            format!("Inside {name}")
        }
        None => words(name),
    }
}
