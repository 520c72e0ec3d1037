//! An engine with a clock that the test winds, and a small sketch for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::live::FileCommand;
use crate::live::command::Command;
use crate::live::engine::{Engine, Setup};
use crate::live::pace::STEP;
use crate::live::recode::Coding;
use crate::live::record_button::Medium;
use crate::live::status::Status;
use crate::piece::{Edit, Piece};
use crate::playback::{Picture, Sketches};
use crate::prelude::*;
use crate::sketch::{Catalog, Entry, Origin, Sources};
pub use crate::test_support::{catalog, drawn};
use crate::test_support::{stateless_sketch, wait_for};

params! {
    pub struct Params {
        drift: Drift = 0.002, 0.0..=0.05;
        count: u32 = 40, 1..=100;
        lifetime: u32 = 20, 0..=50;
        fade: f32 = 0.3, 0.0..=1.0;
        key: u32 = 0, 0..=3, restart;
    }
}

pub struct Specks(Particles);

impl Sketch for Specks {
    const NAME: &str = "specks";
    const CANVAS: [u32; 2] = [80, 60];
    type Params = Params;

    fn new(cx: &Context, p: &Params) -> Self {
        Self(Particles::scatter(cx, p.count).key(p.key.into()))
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let stir = cx.pointer().map(|pointer| Vortex::new(pointer, 20.0));
        let field = AngleField::new(cx.noise()).scale(0.02).drift(p.drift).plus(stir);
        self.0.set_count(p.count).set_lifetime(p.lifetime).advance(cx, &field);
    }

    fn draw(&self, _: &Context, p: &Params, canvas: &mut Canvas) {
        canvas.fade(p.fade);
        canvas.trails(&self.0, Stroke::new(1.0, WHITE));
    }

    fn memory(p: &Params) -> Memory {
        Memory::trails(p.lifetime, p.fade)
    }
}

stateless_sketch! {
    /// It panics at step 10.
    pub Brittle { name: "specks", canvas: Specks::CANVAS, params: Params, memory: Memory::UNKNOWN }

    fn draw(cx, _, canvas) {
        assert!(cx.step() < 10, "too far");
        canvas.circle(cx.center(), 3.0 * cx.step() as f32, WHITE);
    }
}

pub struct Bench {
    pub engine: Engine,
    pub now: Instant,
    pub status: Status,
    pub picture: Option<Picture>,
    pub said: Vec<String>,
    pub folder: tempfile::TempDir,
}

/// A sketch as if it had been built from a file with this text.
pub fn built<S: Sketch>(text: &str) -> Catalog {
    let path = std::path::absolute("specks.rs").unwrap();
    let sources = Sources::new(path.clone(), [(path, text.into())].into());
    let mut entry = Entry::of::<S>();
    Arc::make_mut(&mut entry).origin = Origin::Code(sources.into());
    Catalog::of([entry])
}

/// The step and the value of each of a parameter's keyframes.
pub fn keys_of(piece: &Piece, index: usize) -> Vec<(u32, String)> {
    piece.keys(index).iter().map(|key| (key.step(), key.value.to_string())).collect()
}

pub fn pixels_of(path: &Path) -> Vec<u8> {
    image::load_from_memory(&std::fs::read(path).unwrap()).unwrap().into_rgba8().into_raw()
}

impl Setup {
    /// For the first sketch with seed 1, and no controllers. It writes only inside `folder`.
    pub fn for_test(catalog: Catalog, folder: &Path) -> Self {
        Self {
            piece: Piece::of(&catalog.sketches[0], 1),
            sketches: Sketches::local(catalog),
            coding: Coding::default(),
            followed: None,
            controllers: Default::default(),
            timing: Default::default(),
            plays_on: false,
            out: folder.join("out"),
            latest: None,
        }
    }
}

impl Bench {
    /// Plays from step 0, with seed 1, and records frames.
    pub fn new(catalog: Catalog, adjust: impl FnOnce(&mut Setup)) -> Self {
        let (folder, now) = (tempfile::tempdir().unwrap(), Instant::now());
        let mut setup = Setup::for_test(catalog, folder.path());
        setup.latest = Some(folder.path().join("latest.toml"));
        adjust(&mut setup);
        let engine = Engine::new(setup, now).unwrap();
        let status = engine.status();
        let mut bench = Self { engine, now, status, picture: None, said: Vec::new(), folder };
        bench.tick([Command::RecordAs(Medium::Frames)]);
        bench.now -= STEP;
        bench
    }

    pub fn specks() -> Self {
        Self::new(catalog::<Specks>(), |_| ())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// One tick. It says whether there is more to do at once.
    pub fn tick(&mut self, commands: impl IntoIterator<Item = Command>) -> bool {
        let tick = self.engine.tick(self.now, commands);
        self.said.extend(tick.said.iter().map(ToString::to_string));
        (self.status, self.picture) = (tick.status, tick.picture.or(self.picture.take()));
        tick.next <= self.now
    }

    /// Ticks until there is nothing left to do at this time.
    pub fn send(&mut self, commands: impl IntoIterator<Item = Command>) {
        let mut more = self.tick(commands);
        while more {
            more = self.tick([]);
        }
    }

    pub fn wait(&mut self, time: Duration) {
        self.now += time;
        self.send([]);
    }

    pub fn play(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.wait(STEP));
    }

    pub fn set(&mut self, name: &str, text: &str) {
        let sketch = self.status.sketch.clone();
        let index = sketch.index_of(name).unwrap();
        let value = sketch.specs[index].parse(text, Path::new("")).unwrap();
        self.send([Command::Set { sketch, index, value, gesture: self.status.handled }]);
    }

    pub fn edit(&mut self, edit: Edit) {
        self.send([Command::Edit { sketch: self.status.sketch.clone(), edit, gesture: None }]);
    }

    pub fn setting(&self, name: &str) -> String {
        self.status.settings[self.status.sketch.index_of(name).unwrap()].to_string()
    }

    pub fn pixels(&self) -> Vec<u8> {
        self.picture.as_ref().unwrap().pixels.to_vec()
    }

    /// Waits for the files that are being written.
    pub fn finish_files(&mut self) {
        self.said.extend(self.engine.files.collect(true).into_iter().map(Result::unwrap));
    }

    /// Ticks until no export is waiting or running.
    pub fn finish_exports(&mut self) {
        wait_for("the exports", || {
            self.tick([]);
            self.status.exports.iter().all(|export| export.has_ended())
        });
    }

    pub fn file(&mut self, command: FileCommand) {
        self.send([Command::File(command)]);
    }

    pub fn open(&self, name: &str, catalog: &Catalog) -> Piece {
        crate::export::open(&self.path(name), catalog).unwrap()
    }

    /// Checks that a recording has exactly these frames, and that its take draws them again.
    pub fn assert_take(&mut self, folder: &str, catalog: &Catalog, frames: std::ops::Range<u32>) {
        self.finish_files();
        let take = self.open(&format!("{folder}/take.toml"), catalog);
        assert_eq!(take.frames(), frames);
        assert_eq!(self.path(folder).read_dir().unwrap().count(), frames.len() + 1);
        for frame in frames {
            let recorded = pixels_of(&self.path(&format!("{folder}/{frame:05}.png")));
            assert!(recorded == drawn(&take, frame), "frame {frame}");
        }
    }
}
