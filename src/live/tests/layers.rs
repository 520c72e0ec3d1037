//! The list of layers, with undo.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::bench::*;
use crate::Piece;
use crate::live::LayerCommand::{self, *};
use crate::live::command::Command;
use crate::live::control::{Argument, Signal};
use crate::prelude::*;
use crate::sketch::{Catalog, Entry};
use crate::test_support::stateless_sketch;

const STACK: &str = r#"
canvas = [80, 60]
step = 12
layers = [
    { name = "dust", sketch = "specks", matte = "!title" },
    { name = "title", sketch = "text", params = { text = "A" } },
    { name = "flow", sketch = "flowfield", params = { mask = "title", particles = 30, formula = "title.size/100" } },
]
drive.dust.fade = "0.2 + title.size/1000"
keyframes = [{ at = 1, set = { title.at = [20, 30] } }]
events = [{ step = 5, set = { title.color = "red" } }]
vary.title.size = { from = 30, to = 50 }
looks.1.title.text = "B"
"#;

static DRAWN: AtomicU32 = AtomicU32::new(0);

stateless_sketch! {
    /// It counts how often it is drawn, for one test.
    Counted { name: "counted", params: (), memory: Memory::NONE }

    fn draw(cx, (), canvas) {
        DRAWN.fetch_add(1, Relaxed);
        canvas.circle(cx.center(), 9.0, WHITE);
    }
}

fn open(text: &str) -> Bench {
    let all = Catalog::of([Entry::of::<Specks>(), Entry::of::<Counted>()]).with_bundled_layers();
    let piece = Piece::parse(text, Path::new("a.toml"), &all).unwrap();
    Bench::new(all, |setup| setup.piece = piece)
}

impl Bench {
    pub(super) fn layers(
        &mut self,
        commands: impl IntoIterator<Item = LayerCommand>,
    ) -> Vec<&'static str> {
        self.send(commands.into_iter().map(Command::Layer));
        self.status.sketch.stack().iter().map(|layer| layer.name).collect()
    }

    /// The text of its piece, once that is seen to open and to draw what is on screen.
    pub(super) fn checked_text(&mut self) -> String {
        self.send([]);
        let text = self.engine.session.document().to_string();
        let reopened =
            Piece::parse(&text, Path::new("a.toml"), &self.status.catalog.for_layers()).unwrap();
        assert_eq!(reopened.to_string(), text);
        assert!(drawn(&reopened, self.engine.session.step) == self.pixels());
        text
    }
}

#[test]
fn a_second_layer_changes_nothing_of_the_first_and_deleting_it_gives_the_piece_back() {
    let mut bench = open(
        "sketch = 'specks'\nstep = 9\nvary.count = { from = 5, to = 99 }\ndrive.fade = 'count/200'\ndrive.finish.exposure = 'p = [count, 1]; p.x/99'\nevents = [{ step = 3, seed = 8 }]",
    );
    let (before, picture) = (bench.checked_text(), bench.pixels());
    assert_eq!(bench.layers([Add("text".into())]), ["specks", "text"]);
    assert!(bench.status.layer == 1 && bench.pixels() != picture);
    bench.set("text.layer.hidden", "true");
    assert!(bench.checked_text().contains("[[layers]]") && bench.pixels() == picture);
    bench.layers([Delete]);
    assert_eq!(bench.checked_text(), before);
    bench.layers([Delete]);
    assert!(bench.said.last().unwrap().contains("needs a layer"));
}

#[test]
fn renaming_keeps_the_picture_and_all_that_names_the_layer() {
    let mut bench = open(STACK);
    let (before, picture) = (bench.checked_text(), bench.pixels());
    assert_eq!(bench.layers([Select(1), Rename(" word ".into())]), ["dust", "word", "flow"]);
    let after = bench.checked_text();
    assert!(bench.pixels() == picture);
    assert_eq!(after.replace(", key = \"title.size\"", "").replace("word", "title"), before);
    for (name, said) in [("Flow", "two layers"), ("a word", "a formula names"), ("", "cannot be")] {
        bench.layers([Rename(name.into())]);
        assert!(bench.said.last().unwrap().contains(said), "{name}");
    }
}

#[test]
fn deleting_a_layer_that_others_use_says_so_and_every_edit_can_be_undone() {
    let mut bench = open(STACK);
    let mut texts = vec![bench.checked_text()];
    bench.layers([Select(1)]);
    for (command, names) in [
        (Duplicate, &["dust", "title", "title2", "flow"][..]),
        (Move { from: 1, to: 3 }, &["dust", "title2", "flow", "title"]),
        (Delete, &["dust", "title2", "flow"]),
        (Replace("shape".into()), &["dust", "title2", "flow"]),
        (Add("tondo".into()), &["dust", "title2", "flow", "tondo"]),
    ] {
        assert_eq!(bench.layers([command]), names);
        texts.push(bench.checked_text());
    }
    assert!(
        texts[1].contains("\"title2.at\" = [20.0, 30.0]")
            && texts[1].contains("\"title2.text\" = \"B\"")
    );
    let said = "deleted title, which dust.fade and dust.layer.matte and flow.formula and flow.mask used; Undo brings it back";
    assert!(bench.said.iter().any(|own| own == said), "{:?}", bench.said);
    assert!(!texts[3].contains("matte") && texts[3].contains("mask = \"\""));
    for text in texts.iter().rev().skip(1) {
        bench.send([Command::Undo]);
        assert_eq!(bench.checked_text(), *text);
    }
    bench.send([(); 5].map(|()| Command::Redo));
    assert_eq!(bench.checked_text(), texts[5]);
}

#[test]
fn live_changes_and_cuts_to_a_layer_show_what_an_export_would() {
    let mut bench = open(&STACK.replace("step = 12\n", ""));
    bench.set("dust.layer.show", "0.3");
    for (name, value) in [
        ("title.text", "W"),
        ("flow.layer.solo", "true"),
        ("flow.layer.solo", "false"),
        ("title.layer.seed", "4"),
    ] {
        bench.play(7);
        bench.set(name, value);
        bench.play(2);
        bench.checked_text();
        let still = bench.engine.session.still().to_string();
        let still = Piece::parse(&still, Path::new("a.toml"), &bench.status.catalog).unwrap();
        assert!(drawn(&still, still.moment() as u32) == bench.pixels(), "{name}");
    }
    bench.set("title.layer.matte", "dust");
    assert!(
        bench.said.last().unwrap().contains("circle")
            && bench.setting("title.layer.matte") == "none"
    );
}

#[test]
fn a_layer_that_does_not_change_is_drawn_once_however_the_others_do() {
    let mut bench = open(
        "canvas = [80, 60]\nlayers = [{ sketch = 'specks' }, { sketch = 'counted' }]\ndrive.counted.layer.opacity = 't'",
    );
    bench.play(20);
    bench.send([Command::Pause]);
    bench.set("specks.count", "7");
    bench.set("counted.layer.blend", "add");
    assert_eq!(DRAWN.load(Relaxed), 1);
    bench.set("counted.layer.size", "2");
    assert_eq!(DRAWN.load(Relaxed), 2);
    bench.checked_text();
}

#[test]
fn a_dropped_picture_becomes_a_layer_unless_the_selected_one_wants_it() {
    let mut bench = open("sketch = 'specks'\nstep = 0");
    let path = bench.path("My logo.png");
    image::RgbImage::from_pixel(8, 6, [255, 0, 0].into()).save(&path).unwrap();
    bench.send([Command::Open(path.clone()), Command::Place(path.clone())]);
    assert_eq!(bench.layers([Add("gather".into())]), ["specks", "My_logo", "My_logo2", "gather"]);
    assert_eq!(bench.pixels()[..4], [255, 0, 0, 255]);
    bench.send([Command::Place(path)]);
    assert_eq!(bench.said.last().unwrap(), "gather.target is now My logo.png");
    std::fs::write(bench.path("broken.png"), "no picture").unwrap();
    bench.send([Command::Place(bench.path("broken.png"))]);
    assert!(bench.said.last().unwrap().contains("it is not a PNG") && bench.layers([]).len() == 4);
}

#[test]
fn controllers_and_looks_reach_a_layer() {
    let mut bench = open(&STACK.replace("step = 12\n", ""));
    for (address, argument) in [
        ("/flowfield/dust.count", Argument::Number(9.0)),
        ("/flowfield/flow/layer/opacity/fader", Argument::Number(0.25)),
        ("/flowfield/title/at", Argument::Text("10%,20".into())),
    ] {
        bench.engine.controllers.inbox.post(Signal { address: address.into(), argument });
    }
    bench.play(2);
    let values = ["dust.count", "flow.layer.opacity", "title.at"].map(|name| bench.setting(name));
    assert_eq!(values, ["9", "0.25", "10%,20"]);
    bench.send([Command::Make(crate::live::Move::Recall(0))]);
    bench.play(2);
    assert_eq!(["title.text", "dust.count"].map(|name| bench.setting(name)), ["B", "40"]);
    bench.checked_text();
}
