//! New code arriving in a running engine.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use super::bench::*;
use crate::error::{Error, Result};
use crate::live::command::Command;
use crate::live::rebuild::News;
use crate::live::recode::Coding;
use crate::piece::Piece;
use crate::playback::{LocalRenderer, RenderState, Renderer, Sketches};
use crate::prelude::*;
use crate::render::Progress;
use crate::sketch::{Catalog, Value};
use crate::timeline::Event;

params! {
    /// Unlike in `Specks`: no `key`, a new `size`, another order, other ranges and other defaults.
    pub struct Edited {
        size: f32 = 2.0, 0.0..=9.0;
        fade: f32 = 0.5, 0.0..=1.0;
        lifetime: u32 = 10, 0..=50;
        count: u32 = 40, 1..=60;
        drift: Drift = 0.002, 0.0..=0.05;
    }
}

struct Second(Particles);

impl Sketch for Second {
    const NAME: &str = "specks";
    const CANVAS: [u32; 2] = Specks::CANVAS;
    type Params = Edited;

    fn new(cx: &Context, p: &Edited) -> Self {
        Self(Particles::scatter(cx, p.count))
    }

    fn update(&mut self, cx: &Context, p: &Edited) {
        let field = AngleField::new(cx.noise()).drift(p.drift);
        self.0.set_count(p.count).set_lifetime(p.lifetime).advance(cx, &field);
    }

    fn draw(&self, _: &Context, p: &Edited, canvas: &mut Canvas) {
        canvas.fade(p.fade);
        canvas.trails(&self.0, Stroke::new(p.size, WHITE));
    }

    fn memory(_: &Edited) -> Memory {
        Memory::UNKNOWN
    }
}

fn coding(first: Catalog) -> (Bench, Sender<News>) {
    let (news, heard) = channel();
    (Bench::new(first, |setup| setup.coding = Coding::new(heard)), news)
}

fn arrive(bench: &mut Bench, news: &Sender<News>, catalog: Catalog) -> String {
    news.send(News::Built(Sketches::local(catalog))).unwrap();
    bench.said.clear();
    bench.send([]);
    bench.said.join("\n")
}

#[test]
fn the_seed_the_moment_and_the_values_carry_over_and_the_rest_goes_with_a_word() {
    let (mut bench, news) = coding(built::<Specks>("first"));
    bench.send([Command::Seed(Some(9))]);
    for (name, value) in [("fade", "0.1"), ("count", "90"), ("drift", "0.01")] {
        bench.set(name, value);
        bench.play(10);
    }
    bench.send([Command::Pause]);
    let (step, old) = (bench.status.position, bench.status.sketch.clone());
    let said = arrive(&mut bench, &news, built::<Second>("second"));
    assert_eq!((bench.status.seed, bench.status.position, bench.status.playing), (9, step, false));
    let settings = ["size", "fade", "lifetime", "count", "drift"].map(|name| bench.setting(name));
    assert_eq!(settings, ["2", "0.1", "10", "40", "0.01"]);
    for note in ["count takes 1 to 60 now, so 90", "fade stays at 0.1", "key is gone"] {
        assert!(said.contains(note), "{said}");
    }
    assert_eq!(said.lines().count(), 4);

    // The same performance, typed for the new sketch.
    let mut piece = Piece::new::<Second>(9);
    let set = |index, value| vec![(index, Value::Number(value))];
    let event = |step, set| Event { step, set, ..Event::default() };
    piece.events = vec![event(1, set(1, 0.1)), event(step - 9, set(4, 0.01))];
    assert!(bench.pixels() == drawn(&piece, step));

    // A slider that was still on its way means a parameter of the old code.
    bench.send([Command::Set { sketch: old, index: 0, value: Value::Number(0.0), gesture: 0 }]);
    assert_eq!(bench.setting("size"), "2");
}

#[test]
fn undo_reaches_back_across_new_code_and_skips_what_is_gone() {
    let (mut bench, news) = coding(built::<Specks>("first"));
    bench.play(20);
    bench.send([Command::Pause, Command::Seed(Some(4))]);
    bench.set("drift", "0.03");
    bench.set("key", "2");
    arrive(&mut bench, &news, built::<Second>("second"));
    bench.send([Command::Undo]);
    assert_eq!((bench.status.seed, &*bench.setting("drift")), (4, "0.002"));
    bench.send([Command::Undo]);
    assert!(bench.pixels() == drawn(&Piece::new::<Second>(1), 20));
    bench.send([Command::Redo, Command::Redo]);
    assert_eq!((bench.status.seed, &*bench.setting("drift")), (4, "0.03"));
}

#[test]
fn a_mistake_stays_on_screen_over_the_old_picture_until_a_good_build() {
    let (mut bench, news) = coding(built::<Specks>("first"));
    bench.send([Command::Record]);
    news.send(News::Broken(Error::failure("specks.rs:3: no"))).unwrap();
    bench.play(5);
    bench.set("fade", "0.2");
    bench.play(5);
    assert_eq!(bench.status.trouble.as_deref(), Some("specks.rs:3: no"));
    let frames = bench.status.recorded.unwrap();
    arrive(&mut bench, &news, built::<Second>("second"));
    assert!(frames >= 10 && bench.status.trouble.is_none() && bench.status.recorded.is_none());
    // The take is the old code's, and so is the copy beside it.
    bench.assert_take("out/specks-0001", &built::<Specks>("first"), 0..frames);
    let code = bench.open("out/specks-0001/00003.png", &built::<Specks>("first")).code.unwrap();
    assert!(code.path.ends_with("out/specks-0001.rs"));
    assert!(std::fs::read(code.path).unwrap() == b"first");
}

#[test]
fn after_a_panic_the_last_picture_is_saved_with_its_own_code_and_good_code_plays_on() {
    let (mut bench, news) = coding(built::<Specks>("first"));
    bench.play(30);
    let (step, picture) = (bench.status.position, bench.pixels());
    assert!(arrive(&mut bench, &news, built::<Brittle>("brittle")).contains("too far"));
    arrive(&mut bench, &news, built::<Brittle>("still brittle"));
    bench.send([Command::SavePicture, Command::SavePiece]);
    bench.finish_files();
    assert!(pixels_of(&bench.path("out/specks-0001.png")) == picture && !bench.status.playing);
    for copy in ["out/specks-0001.rs", "out/specks-0002.rs"] {
        assert_eq!(std::fs::read(bench.path(copy)).unwrap(), b"first");
    }
    arrive(&mut bench, &news, built::<Specks>("first"));
    bench.play(3);
    assert!(bench.status.position >= step + 3 && !bench.status.message.as_ref().unwrap().is_error);
}

/// Its steps never end.
struct Endless;

impl Renderer for Endless {
    fn load(&mut self, _: &Piece, _: [u32; 2]) -> Result<()> {
        Ok(())
    }

    fn perform(&mut self, _: &Event) {}

    fn approach(&mut self, _: u32) -> Result<RenderState> {
        Ok(RenderState::Busy)
    }

    fn export(&mut self, _: &Piece, _: &crate::export::Job, _: &dyn Progress) -> Result<()> {
        unreachable!("nothing is exported here")
    }

    fn another(&self) -> Box<dyn Renderer> {
        Box::new(LocalRenderer::default())
    }
}

#[test]
fn a_step_that_does_not_end_is_named_after_two_seconds_and_commands_still_work() {
    let (mut bench, news) = coding(built::<Specks>("first"));
    bench.play(10);
    let catalog = built::<Specks>("endless");
    news.send(News::Built(Sketches { catalog, renderer: Box::new(Endless) })).unwrap();
    for tenth in 0..40 {
        bench.tick([]);
        assert_eq!(bench.status.trouble.is_some(), tenth >= 20);
        bench.now += Duration::from_millis(100);
    }
    assert_eq!(bench.said.iter().filter(|said| said.contains("endless loop")).count(), 1);
    bench.tick([Command::Seed(Some(6))]);
    arrive(&mut bench, &news, built::<Specks>("mended"));
    assert!(bench.status.trouble.is_none());
    assert!(bench.pixels() == drawn(&Piece::new::<Specks>(6), bench.status.position));
}

#[test]
fn code_that_is_broken_from_the_start_saves_nothing_until_it_builds() {
    let (news, heard) = channel();
    let mut bench = Bench::new(catalog::<Specks>(), |setup| {
        setup.coding = Coding::new(heard);
        let first = Box::new(|catalog: &Catalog| Ok(Piece::of(&catalog.sketches[0], 12)));
        setup.sketches = setup.coding.start_broken("wind".into(), Error::failure("no"), first);
        setup.piece = Piece::of(&setup.sketches.catalog.sketches[0], 0);
    });
    bench.send([Command::Resize([40, 40]), Command::SavePiece]);
    bench.play(100);
    assert!(bench.folder.path().read_dir().unwrap().next().is_none());
    arrive(&mut bench, &news, built::<Specks>("first"));
    assert!(bench.status.trouble.is_none() && bench.status.seed == 12);
    assert_eq!(bench.picture.unwrap().size, [40, 30]);
}
