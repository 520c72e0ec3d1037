//! Guides through the changes that the window makes to a piece.

use std::path::Path;

use super::bench::*;
use crate::Piece;
use crate::bundled::catalog;
use crate::live::LayerCommand;
use crate::live::browse::Choice;
use crate::live::command::Command;
use crate::live::control::{Argument, Signal};
use crate::math::Point;
use crate::piece::{Edit, GuideEdit};
use crate::sketch::GuideKind;

const GUIDED: &str = r#"
sketch = "flowfield"
canvas = [90, 60]
step = 12
params = { particles = 200, formula = "swirl.strength / 4" }
guides = [
    { kind = "curve", points = [[0, 50], [90, 50]], reach = 9 },
    { name = "swirl", kind = "vortex", at = [30, 20], reach = 20 },
]
drive = { swirl.reach = "swirl.reach + speed", finish.exposure = "swirl.strength" }
keyframes = [{ at = 1, set = { swirl.at = [60, 20] } }]
events = [{ step = 5, set = { swirl.strength = 0.5 } }]
vary.curve.reach = { from = 8, to = 12 }
looks.1.swirl.strength = -1
"#;

fn open(text: &str) -> Bench {
    let piece = Piece::parse(text, Path::new("a.toml"), &catalog()).unwrap();
    Bench::new(catalog(), |setup| setup.piece = piece)
}

impl Bench {
    fn guides(&self) -> Vec<&'static str> {
        self.status.sketch.guides.iter().map(|guide| guide.name).collect()
    }
}

#[test]
fn all_that_a_piece_says_of_a_guide_follows_it_through_new_names_and_layers() {
    let mut bench = open(GUIDED);
    let (before, picture) = (bench.checked_text(), bench.pixels());
    bench.layers([LayerCommand::Add("text".into())]);
    assert!(bench.checked_text().contains("swirl.reach + flowfield.speed"));
    bench.layers([LayerCommand::Delete]);
    assert_eq!(bench.checked_text(), before);

    bench.edit(Edit::Guide(GuideEdit::Rename(1, "eddy".into())));
    assert_eq!(bench.checked_text(), before.replace("swirl", "eddy"));
    assert!(bench.pixels() == picture);
    bench.edit(Edit::Guide(GuideEdit::Rename(1, "an eddy".into())));
    assert!(bench.status.message.as_ref().unwrap().text.contains("a formula names the guide"));

    bench.edit(Edit::Guide(GuideEdit::Remove(0)));
    assert!(!bench.checked_text().contains("curve") && bench.pixels() != picture);
    bench.send([Command::Undo, Command::Undo]);
    assert_eq!(bench.checked_text(), before);
}

#[test]
fn drawn_guides_stay_with_another_sketch_or_preset_and_a_presets_own_do_not() {
    let mut bench = open(GUIDED);
    let preset = |name| Command::Choose(Choice::Preset(catalog().preset(name).unwrap()));
    for command in
        [Command::Sketch("streamlines".into()), Command::Sketch("flowfield".into()), preset("loom")]
    {
        bench.send([command]);
        assert_eq!(
            (bench.guides(), &*bench.setting("swirl.strength")),
            (vec!["curve", "swirl"], "0.5")
        );
        assert!(bench.status.plan.to_string().contains("\"swirl.at\" = [60.0, 20.0]"));
    }
    bench.send([Command::Reset]);
    assert_eq!(bench.setting("curve.points"), "0,50; 90,50");
    let mut bench = open("sketch = 'flowfield'\nstep = 0");
    bench.send([preset("estuary")]);
    assert!(!bench.guides().is_empty());
    // The seed moves its vortices, and they are still the preset's.
    bench.send([Command::Seed(Some(9)), preset("loom")]);
    assert!(bench.guides().is_empty());
    // A live change makes them the artist's.
    bench.send([preset("estuary"), Command::Pause]);
    bench.set("sweep.reach", "77");
    bench.play(1);
    assert!(!bench.engine.session.piece().events.is_empty());
    bench.send([preset("loom")]);
    assert_eq!(bench.setting("sweep.reach"), "77");
}

#[test]
fn a_guide_is_played_live_and_the_picture_carries_its_field() {
    let mut bench = open("sketch = 'flowfield'\ncanvas = [90, 60]\nparams.formula = '[1, 0]'");
    let values = vec![("points", "45,0; 45,60".into()), ("reach", "20".into())];
    bench.edit(Edit::Guide(GuideEdit::Add("fall".into(), GuideKind::Curve, values)));
    let arrow_at = |bench: &Bench, x: f32| {
        let arrows = bench.engine.session.preview.picture().unwrap().arrows[0].clone().unwrap();
        arrows.iter().find(|arrow| arrow.0.x > x && arrow.0.y > 30.0).unwrap().1
    };
    bench.play(3);
    assert_eq!(
        [arrow_at(&bench, 5.0), arrow_at(&bench, 44.0)],
        [Point::new(1.0, 0.0), Point::new(0.0, 1.0)]
    );
    let signal =
        Signal { address: "/flowfield/fall/strength".into(), argument: Argument::Number(-1.0) };
    bench.engine.controllers.inbox.post(signal);
    bench.play(3);
    assert_eq!(arrow_at(&bench, 44.0), Point::new(0.0, -1.0));
    assert!(bench.checked_text().contains("set = { \"fall.strength\" = -1.0 }"));
}
