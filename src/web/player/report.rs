//! What the player tells the page. `page/protocol.d.ts` explains each field.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::show::Show;
use crate::canvas::Palette;
use crate::piece::Piece;
use crate::sketch::Kind;
use crate::web::budget;

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub failure: Option<String>,
    pub refusal: Option<String>,
    pub complaint: Option<Complaint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    pub outline: Option<Outline>,
    pub address: Option<String>,
    pub picture: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<[usize; 2]>,
}

#[derive(Serialize)]
pub(super) struct Complaint {
    pub text: String,
    pub name: Option<String>,
}

/// What the panel is made from.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Outline {
    sketch: &'static str,
    canvas: [u32; 2],
    params: Vec<Json>,
    palettes: Map<String, Json>,
    sound_start: u32,
}

#[derive(Serialize)]
pub(super) struct Status {
    seed: u32,
    step: u32,
    playing: bool,
    left: u32,
    resolution: f64,
    stirs: bool,
    background: String,
    values: Map<String, Json>,
    traits: Map<String, Json>,
}

impl Outline {
    pub fn of(own: &Piece) -> Self {
        let param = |index: usize| {
            let mut param = own.spec(index).to_json();
            budget::most(own, index).inspect(|most| param["max"] = json!(most));
            param["least"] = json!(own.spec(index).least_positive());
            param
        };
        let shown =
            own.parameters().filter(|&index| !matches!(own.spec(index).kind, Kind::File(_)));
        let hexes = |palette: &Palette| palette.colors().iter().map(ToString::to_string).collect();
        Self {
            sketch: own.sketch().name,
            canvas: own.canvas,
            params: shown.map(param).collect(),
            palettes: Palette::named().map(|named| (named.to_string(), hexes(&named))).collect(),
            sound_start: own.sound.as_ref().map_or(0, |sound| sound.start),
        }
    }
}

impl Status {
    pub fn of(show: &Show) -> Self {
        let (live, piece) = (&show.transport, show.transport.piece());
        let values = piece.sketch().specs.iter().zip(live.settings());
        let values = values.map(|(spec, value)| (spec.name.into(), value.to_string().into()));
        let traits = piece.traits.iter().map(|known| {
            let (text, is_text) = piece.draw(known, live.seed()).label();
            let value = if is_text { json!(text) } else { text.parse().unwrap_or_default() };
            (known.name.clone(), value)
        });
        Self {
            seed: live.seed(),
            step: live.position(),
            playing: live.playing,
            left: show.left,
            resolution: show.resolution,
            stirs: show.player.stirs(),
            background: show.player.background().to_string(),
            values: values.collect(),
            traits: traits.collect(),
        }
    }
}
