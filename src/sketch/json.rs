//! A parameter as other programs are told of it.

use serde_json::json;

use super::files::FileKind;
use super::spec::Spec;
use super::value::Kind;
use crate::canvas::Palette;

impl Spec {
    pub(crate) fn to_json(&self) -> serde_json::Value {
        let (kind, choices) = match self.kind {
            Kind::Number | Kind::Drift => ("number", None),
            Kind::Integer => ("integer", None),
            Kind::Point => ("point", None),
            Kind::Switch => ("switch", None),
            Kind::Choice(names) => ("choice", Some(json!(names))),
            Kind::Color => ("color", None),
            Kind::Palette => ("palette", Some(json!(Palette::names()))),
            Kind::Times => ("times", None),
            Kind::Seed => ("seed", None),
            Kind::Points => ("points", None),
            Kind::Layers => ("layers", None),
            Kind::Text => ("text", None),
            Kind::Formula => ("formula", None),
            // These names are part of the output of `params --json`.
            Kind::File(FileKind::Mask) => ("image", None),
            Kind::File(FileKind::Image) => ("picture", None),
            Kind::File(FileKind::Shape) => ("shape", None),
            Kind::File(FileKind::Graphic) => ("graphic", None),
            Kind::File(FileKind::Font) => ("font", None),
            Kind::File(FileKind::Field) => ("field", None),
        };
        let text = self.default.to_string();
        let default =
            if self.default.is_text() { json!(text) } else { text.parse().unwrap_or_default() };
        let mut entry = json!({ "name": self.name, "kind": kind, "default": default, "doc": self.doc, "restart": self.restart });
        if self.default.number().is_some() {
            let is_whole = self.kind == Kind::Integer;
            let [min, max] =
                self.range.map(|end| if is_whole { json!(end as u32) } else { json!(end) });
            (entry["min"], entry["max"], entry["log"]) = (min, max, json!(self.log));
        }
        if self.draw {
            entry["draw"] = json!(true);
        }
        if let Some(group) = self.groups.first() {
            entry["group"] = json!(group.name);
        }
        if let Some(choices) = choices {
            entry["choices"] = choices;
        }
        entry
    }
}
