//! What the player tells the page.

use serde_json::{Map, Value as Json, json};

use super::Host;
use super::show::Show;
use crate::canvas::Palette;
use crate::error::Error;
use crate::piece::Piece;
use crate::sketch::{Kind, Value};
use crate::web::budget;

/// What has happened since the last report.
#[derive(Default)]
pub(super) struct News {
    pub has_opened: bool,
    pub has_png: bool,
    pub wants_address: bool,
    /// Why there is no picture.
    pub failure: Option<String>,
    /// Why the address was not followed.
    refusal: Option<String>,
    complaint: Option<Json>,
}

impl News {
    /// `name` is the parameter that it is about.
    pub fn complain(&mut self, error: Error, name: Option<&str>) {
        self.complaint = Some(json!({ "text": error.to_string(), "name": name }));
    }

    pub fn refuse(&mut self, error: Error) {
        self.refusal = Some(error.to_string());
    }
}

impl Host {
    pub(super) fn report(&mut self) -> Json {
        let News { has_opened, has_png, wants_address, failure, refusal, complaint } =
            std::mem::take(&mut self.news);
        let mut report = json!({ "failure": failure, "refusal": refusal, "complaint": complaint });
        if let (Some(own), Some(show)) = (&self.own, &mut self.show) {
            report["status"] = status(show);
            report["outline"] = json!(has_opened.then(|| outline(own)));
            report["address"] = json!(wants_address.then(|| show.address()));
            report["picture"] = json!(show.take_picture(&mut self.bytes));
        }
        if has_png || !report["picture"].is_null() {
            report["bytes"] = json!([self.bytes.as_ptr() as usize, self.bytes.len()]);
        }
        report
    }
}

fn hexes(palette: &Palette) -> Vec<String> {
    palette.colors().iter().map(ToString::to_string).collect()
}

/// What the panel is made from.
fn outline(own: &Piece) -> Json {
    let specs = own.sketch().specs.iter().enumerate();
    let params =
        specs.filter(|(_, spec)| !matches!(spec.kind, Kind::File(_))).map(|(index, spec)| {
            let mut param = spec.to_json();
            budget::most(own, index).inspect(|most| param["max"] = json!(most));
            param["least"] = json!(spec.least_positive());
            param
        });
    let palettes = Palette::named().map(|palette| (palette.to_string(), json!(hexes(&palette))));
    json!({
        "sketch": own.sketch().name,
        "canvas": own.canvas,
        "params": params.collect::<Vec<_>>(),
        "palettes": palettes.collect::<Map<_, _>>(),
        "soundStart": own.sound.as_ref().map_or(0, |sound| sound.start),
    })
}

fn status(show: &Show) -> Json {
    let (piece, seed) = (show.transport.piece(), show.transport.seed());
    let value = |value: Value| json!(value.to_string());
    let names = piece.sketch().specs.iter().map(|spec| spec.name.to_owned());
    let traits = piece.traits.iter().map(|known| {
        let (text, is_text) = known.draw(piece.sketch(), seed).label();
        (known.name.clone(), if is_text { json!(text) } else { text.parse().unwrap_or_default() })
    });
    json!({
        "seed": seed,
        "step": show.transport.position(),
        "playing": show.transport.playing,
        "left": show.left,
        "stirs": show.stirs(),
        "background": show.background().to_string(),
        "values": names.zip(show.transport.settings().into_iter().map(value)).collect::<Map<_, _>>(),
        "traits": traits.collect::<Map<_, _>>(),
    })
}
