//! The interface with no window: the test is its host, and reads what it paints.

use egui::{
    Event, FullOutput, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, Vec2,
    ViewportCommand, ViewportId, ViewportInfo,
};

use crate::live::{Link, Setup, Status, Venue};
use crate::prelude::*;
use crate::studio::Ending;
use crate::studio::controls::NAME;
use crate::studio::interface::Interface;
use crate::studio::words::words;
use crate::test_support::{catalog, stateless_sketch, wait_for};

params! {
    #[expect(dead_code, reason = "it is there for its widget")]
    pub struct Rim {
        dashes: u32 = 0, 0..=9, when("filled");
    }
}

params! {
    #[expect(dead_code, reason = "they are there for their widgets")]
    pub struct Params {
        size: f32 = 10.0, 0.0..=100.0;
        count: u32 = 3, 0..=1000;
        filled: bool = false;
        edge: Edge = Edge::Respawn;
        palette: Palette = "dusk";
        paper: Color = "#808080";
        font: crate::drawing::Font = None;
        wind: crate::drawing::Formula = "";
        rim: Rim;
    }
}

stateless_sketch! {
    Dot { name: "dot", canvas: [800, 600], params: Params, memory: Memory::UNKNOWN }

    fn draw(cx, p, canvas) {
        canvas.circle(cx.center(), p.size, WHITE);
    }
}

pub struct Bench {
    pub context: egui::Context,
    pub interface: Interface,
    /// What the host knows of its window.
    pub window: ViewportInfo,
    /// All that has been asked of the window, apart from titles.
    pub asked: Vec<ViewportCommand>,
    pub output: FullOutput,
    seconds: f64,
    pub folder: tempfile::TempDir,
}

pub fn button(pos: Pos2, pressed: bool) -> Event {
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    Event::PointerButton { pos, button, pressed, modifiers }
}

pub fn drag(from: Pos2, to: Pos2) -> Vec<Event> {
    vec![Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)]
}

pub fn click(place: Pos2) -> Vec<Event> {
    drag(place, place)
}

pub fn key(key: Key) -> Vec<Event> {
    chord(key, None, Modifiers::NONE)
}

/// A key with modifiers, and with its place on the keyboard if that matters.
pub fn chord(key: Key, physical_key: Option<Key>, modifiers: Modifiers) -> Vec<Event> {
    let event = |pressed| Event::Key { key, physical_key, pressed, repeat: false, modifiers };
    vec![event(true), event(false)]
}

/// Clicks a box, types in it and confirms.
pub fn enter(place: Pos2, typed: &str) -> Vec<Event> {
    [click(place), text(typed), key(Key::Enter)].concat()
}

pub fn text(text: &str) -> Vec<Event> {
    vec![Event::Text(text.into())]
}

impl Bench {
    /// Paused at step 0, with seed 1, before its first frame.
    pub fn unopened(canvas: [u32; 2], interrupted: fn() -> bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut setup = Setup::for_test(catalog::<Dot>().with_bundled_layers(), folder.path());
        (setup.piece.canvas, setup.piece.step) = (canvas, Some(0.0));
        let link = Link::start(setup, |_| ()).unwrap();
        let mut interface = Interface::new(link, Venue::default(), interrupted, Ending::default());
        let size = interface.first_size();
        let window = ViewportInfo {
            inner_rect: Some(Rect::from_min_size(Pos2::new(40.0, 40.0), size)),
            monitor_size: Some(Vec2::new(1920.0, 1080.0)),
            fullscreen: Some(false),
            ..ViewportInfo::default()
        };
        let (context, output) = Default::default();
        interface.attach(&context);
        Self { context, interface, window, asked: vec![], output, seconds: 0.0, folder }
    }

    pub fn new() -> Self {
        let mut bench = Self::unopened(Dot::CANVAS, || false);
        bench.slowly([]);
        bench
    }

    pub fn frame(&mut self, events: Vec<Event>) {
        self.seconds += 0.02;
        let mut input = RawInput {
            screen_rect: self.window.inner_rect.map(|inner| inner.translate(-inner.min.to_vec2())),
            viewports: [(ViewportId::ROOT, self.window.clone())].into_iter().collect(),
            time: Some(self.seconds),
            events,
            ..RawInput::default()
        };
        self.interface.catch_up(&self.context, &mut input, |_| ());
        self.output = self.context.run_ui(input, |ui| {
            self.interface.attend(ui, None);
            self.interface.receive();
            self.interface.frame(ui, None);
        });
        let commands = self.output.viewport_output[&ViewportId::ROOT].commands.iter().cloned();
        self.asked.extend(commands.filter(|command| !matches!(command, ViewportCommand::Title(_))));
    }

    /// Gives each event a frame of its own with one to spare, and waits for the engine.
    pub fn slowly(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.frame(vec![event]);
            self.frame(vec![]);
        }
        self.quickly(vec![]);
    }

    /// Puts all the events in one frame, and waits for the engine.
    pub fn quickly(&mut self, events: Vec<Event>) {
        self.frame(events);
        let link = &self.interface.link;
        wait_for("the engine", || link.receive().0.handled == link.sent);
        self.frame(vec![]);
    }

    /// Clicks some text.
    pub fn press(&mut self, text: &str) {
        self.slowly(click(self.find(text).unwrap_or_else(|| panic!("{text} is not on screen"))));
        self.linger();
    }

    /// Lets egui's clock run on.
    pub fn linger(&mut self) {
        (0..60).for_each(|_| self.frame(vec![]));
    }

    pub fn status(&self) -> &Status {
        &self.interface.status
    }

    pub fn setting(&self, name: &str) -> String {
        self.status().settings[self.status().sketch.index_of(name).unwrap()].to_string()
    }

    /// Each place where some text starts.
    pub fn places(&self, text: &str) -> impl Iterator<Item = Pos2> {
        self.output.shapes.iter().filter_map(move |clipped| match &clipped.shape {
            Shape::Text(shape) if shape.galley.text() == text => {
                Some(shape.visual_bounding_rect().left_center() + Vec2::RIGHT * 3.0)
            }
            _ => None,
        })
    }

    /// Where some text starts, if it is on screen.
    pub fn find(&self, text: &str) -> Option<Pos2> {
        self.places(text).next()
    }

    /// A place on a parameter's row, in points from the start of its widget.
    pub fn row(&self, name: &str, along: f32) -> Pos2 {
        self.find(&words(name)).unwrap_or_else(|| panic!("{name} is not on screen"))
            + Vec2::RIGHT * (NAME + 3.0 + along)
    }
}
