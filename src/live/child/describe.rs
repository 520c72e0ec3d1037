//! A catalog's declarations, as a child sends them to the window.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::sketch::{Catalog, Entry, Group, Kind, Origin, Preset, Spec, Value};

#[derive(Serialize, Deserialize)]
pub(super) struct Declarations {
    sketches: Vec<SketchDeclaration>,
    /// Each one's name and text.
    presets: Vec<[String; 2]>,
}

#[derive(Serialize, Deserialize)]
struct SketchDeclaration {
    name: String,
    description: String,
    canvas: [u32; 2],
    params: Vec<ParamDeclaration>,
}

#[derive(Serialize, Deserialize)]
struct ParamDeclaration {
    name: String,
    doc: String,
    kind: Kind,
    choices: Vec<String>,
    default: String,
    /// As bits, because JSON has no infinity, and its reader may miss the last digit.
    range: [u64; 2],
    log: bool,
    restart: bool,
    draw: bool,
    conditions: Vec<String>,
    /// Each one's name and tooltip.
    groups: Vec<[String; 2]>,
}

impl Declarations {
    pub fn of(catalog: &Catalog) -> Self {
        let param = |spec: &Spec| ParamDeclaration {
            name: spec.name.into(),
            doc: spec.doc.clone(),
            kind: spec.kind,
            choices: match spec.kind {
                Kind::Choice(names) => names.iter().map(|&name| name.into()).collect(),
                _ => Vec::new(),
            },
            default: spec.default.to_string(),
            range: spec.range.map(f64::to_bits),
            log: spec.log,
            restart: spec.restart,
            draw: spec.draw,
            conditions: spec.conditions.clone(),
            groups: spec.groups.iter().map(|own| [own.name.into(), own.doc.clone()]).collect(),
        };
        let sketch = |entry: &Arc<Entry>| SketchDeclaration {
            name: entry.name.into(),
            description: entry.description.into(),
            canvas: entry.canvas,
            params: entry.specs.iter().map(param).collect(),
        };
        let presets = catalog.presets.iter().map(|preset| [preset.name.into(), preset.text.into()]);
        Self { sketches: catalog.sketches.iter().map(sketch).collect(), presets: presets.collect() }
    }

    /// Names last as long as the program, which costs a few hundred bytes a build.
    pub fn into_catalog(self, origin: &Origin) -> Option<Catalog> {
        let leak = |name: String| &*name.leak();
        let group = |[name, doc]: [String; 2]| Group { name: name.leak(), doc };
        let spec = |param: ParamDeclaration| Spec {
            name: param.name.leak(),
            doc: param.doc,
            kind: match param.kind {
                Kind::Choice(_) => {
                    Kind::Choice(Vec::leak(param.choices.into_iter().map(leak).collect()))
                }
                plain => plain,
            },
            default: Value::Text(param.default.into()),
            scope: Default::default(),
            layers: &[],
            range: param.range.map(f64::from_bits),
            log: param.log,
            restart: param.restart,
            draw: param.draw,
            conditions: param.conditions,
            groups: param.groups.into_iter().map(group).collect(),
        };
        let entry = |SketchDeclaration { name, description, canvas, params }| {
            let specs = Spec::with_scope(params.into_iter().map(spec).collect()).into_iter();
            let specs = specs.map(|spec| spec.checked().ok()).collect::<Option<_>>()?;
            let (name, description) = (leak(name), leak(description));
            Some(Entry::elsewhere(name, description, canvas, specs, origin.clone()).into())
        };
        let preset = |[name, text]: [String; 2]| Preset { name: name.leak(), text: text.leak() };
        let sketches: Vec<_> = self.sketches.into_iter().map(entry).collect::<Option<_>>()?;
        let presets = self.presets.into_iter().map(preset).collect();
        (!sketches.is_empty())
            .then_some(Catalog { sketches, presets, bundled: None }.with_bundled_layers())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;

    params! {
        #[allow(dead_code)]
        struct Pen {
            width: f32 = 1.0;
        }
    }

    params! {
        #[allow(dead_code)]
        struct Every {
            /// With "quotes".
            number: f32 = 0.1, 0.1..=f64::INFINITY, log;
            drift: Drift = 0.002, 0.0..=0.05;
            whole: u32 = 3, 1..=9, restart;
            sun: Point = "50%, 100%-40.5";
            on: bool = true, when("whole=3");
            basis: Basis = Basis::Simplex;
            color: Color = "#0c0e14";
            palette: Palette = "#111, #c33";
            text: String = " two\nlines ";
            wind: Formula = "whole * width";
            mask: Option<Mask> = None;
            image: Option<Image> = None;
            logo: Option<Shape> = None;
            font: Font = None;
            /// A group.
            pen: Pen { width = 2.0; };
        }
    }

    struct All;

    impl Sketch for All {
        const NAME: &str = "all";
        type Params = Every;

        fn new(_: &Context, _: &Every) -> Self {
            Self
        }

        fn draw(&self, _: &Context, _: &Every, _: &mut Canvas) {}

        fn memory(_: &Every) -> Memory {
            Memory::UNKNOWN
        }
    }

    #[test]
    fn every_kind_of_parameter_arrives_as_it_was_declared() {
        let presets = vec![Preset { name: "calm", text: "sketch = \"all\"\n" }];
        let sent = Catalog { presets, ..Catalog::of([Entry::of::<All>()]) };
        let json = serde_json::to_string(&Declarations::of(&sent)).unwrap();
        let arrived: Declarations = serde_json::from_str(&json).unwrap();
        let arrived = arrived.into_catalog(&Origin::Program).unwrap();
        assert_eq!((arrived.sketches[0].specs.len(), &arrived.presets), (20, &sent.presets));
        assert_eq!(
            format!("{:?}", arrived.sketches[0].specs),
            format!("{:?}", sent.sketches[0].specs)
        );
    }
}
