//! The studio's interface, one frame at a time. It knows egui, and nothing of its host.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Color32, Context, RawInput, TextureId, Vec2, ViewportCommand};

use super::export_form::ExportForm;
use super::full_screen::FullScreen;
use super::grid::GridView;
use super::keys::{self, Action, Holder};
use super::timeline::Timeline;
use super::{Ending, panel, size, turns, viewer};
use crate::error::{Error, Result, describe_panic};
use crate::live::{Command, Link, Picture, Status};
use crate::math::Point;
use crate::sketch::{Entry, Value};

/// What lies around the picture.
pub(super) const BACKDROP: Color32 = Color32::from_rgb(20, 20, 22);

pub(super) struct Interface {
    pub link: Link,
    interrupted: fn() -> bool,
    ending: Ending,
    pub status: Status,
    panel: bool,
    help: bool,
    timeline: Timeline,
    export: ExportForm,
    grid: GridView,
    full_screen: FullScreen,
    /// Whether the window has been fitted to its screen. After that, its size is the user's.
    fitted: bool,
    holder: Holder,
    /// Whether the press that is now a click began with a text box or a popup open.
    dismissing: bool,
    /// In egui's seconds. The second click of two on a thumbnail would reseed what the first chose.
    deaf_until: f64,
    /// Counts presses, to tell one drag from the next.
    gesture: u64,
    unconfirmed: Vec<Sent>,
    room: [u32; 2],
    pointer: Option<Point>,
    shown: [u32; 2],
    title: String,
    rate: Rate,
}

/// A value that was sent. It is shown until the engine has it.
struct Sent {
    /// The command's number.
    command: u64,
    sketch: Arc<Entry>,
    index: usize,
    value: Value,
}

/// Counts pictures.
struct Rate {
    count: u32,
    since: Instant,
    per_second: f32,
}

impl Rate {
    const PERIOD: Duration = Duration::from_secs(1);
}

impl Interface {
    pub fn new(link: Link, interrupted: fn() -> bool, ending: Ending) -> Self {
        let (status, mut timeline) = (link.receive().0, Timeline::default());
        timeline.is_open = status.plan.sound.is_some();
        Self {
            link,
            interrupted,
            ending,
            shown: status.canvas,
            status,
            panel: true,
            help: false,
            timeline,
            export: ExportForm::default(),
            grid: GridView::default(),
            full_screen: FullScreen::default(),
            fitted: false,
            holder: Holder::Nothing,
            dismissing: false,
            deaf_until: f64::MIN,
            gesture: 0,
            unconfirmed: Vec::new(),
            room: [0; 2],
            pointer: None,
            title: String::new(),
            rate: Rate { count: 0, since: Instant::now(), per_second: 0.0 },
        }
    }

    /// The size to open the window at, in points.
    pub fn first_size(&self) -> Vec2 {
        size::wanted(self.status.canvas)
    }

    /// Sets egui up, and has it call for a frame whenever there is news. Between those, input and
    /// egui's timers, the host can sleep.
    pub fn attach(&self, context: &Context) {
        context.set_theme(egui::Theme::Dark);
        // egui's zoom would move the panel's points away from the picture's.
        context.options_mut(|options| options.zoom_with_keyboard = false);
        // Without a GPU, the frames for blinking take a tenth of a core.
        context.all_styles_mut(|style| style.visuals.text_cursor.blink = false);
        let (context, interrupted) = (context.clone(), self.interrupted);
        self.link.watch(move |is_news| {
            if is_news || interrupted() {
                // With no delay at all, egui would have two frames drawn.
                context.request_repaint_after(Duration::from_nanos(1));
            }
        });
    }

    /// Closes the window if it has to. It comes before each frame, and also while the window is hidden.
    pub fn attend(&self, context: &Context) {
        if self.link.is_broken() {
            let cause = describe_panic(&());
            let text = format!(
                "a bug in flowfield stopped the window: {cause}; --last brings the piece back"
            );
            self.close(context, Err(Error::failure(text)));
        } else if (self.interrupted)() {
            self.close(context, Err(Error::interrupted("interrupted")));
        } else if context.input(|input| input.viewport().close_requested()) {
            self.close(context, Ok(()));
        }
    }

    pub fn close(&self, context: &Context, reason: Result<()>) {
        _ = self.ending.set(reason);
        context.send_viewport_cmd(ViewportCommand::Close);
    }

    fn send(&mut self, command: Command) {
        if let Command::Set { sketch, index, value, .. } = command.clone() {
            self.status.settings[index] = value.clone();
            self.unconfirmed.push(Sent { command: self.link.sent + 1, sketch, index, value });
        }
        self.link.send(command);
    }

    /// Hears from the engine, and returns any new picture. It comes before each frame.
    pub fn receive(&mut self) -> Option<Picture> {
        let (mut status, picture) = self.link.receive();
        self.unconfirmed.retain(|sent| {
            sent.command > status.obeyed && Arc::ptr_eq(&sent.sketch, &status.sketch)
        });
        for sent in &self.unconfirmed {
            status.settings[sent.index] = sent.value.clone();
        }
        let rate = &mut self.rate;
        if let Some(picture) = &picture {
            (self.shown, rate.count) = (picture.size, rate.count + 1);
        }
        if !self.status.playing {
            *rate = Rate { count: 0, since: Instant::now(), per_second: 0.0 };
        } else if rate.since.elapsed() >= Rate::PERIOD {
            let per_second = rate.count as f32 / rate.since.elapsed().as_secs_f32();
            *rate = Rate { count: 0, since: Instant::now(), per_second };
        }
        self.timeline.is_open |= status.plan.sound.is_some() && self.status.plan.sound.is_none();
        self.status = status;
        picture
    }

    /// Acts on as much of a frame's input as has to come before the rest. The host calls it before
    /// egui sees that input.
    pub fn catch_up(&mut self, context: &Context, input: &mut RawInput) {
        turns::catch_up(context, input, |context| self.frame(context, None));
    }

    /// Lays out one frame, and acts on its input. `texture` is the picture, once there is one.
    pub fn frame(&mut self, context: &Context, texture: Option<TextureId>) {
        self.fitted = self.fitted || size::fit(context, self.status.canvas);
        self.full_screen.observe(context);
        let actions = self.show(context, texture);
        let title = title(&self.status);
        if std::mem::replace(&mut self.title, title) != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
        for action in actions {
            match action {
                Action::Engine(command) => self.send(command),
                Action::Panel => self.panel ^= true,
                Action::Timeline if !self.panel => {
                    (self.panel, self.timeline.is_open) = (true, true)
                }
                Action::Timeline => self.timeline.is_open ^= true,
                Action::ExportForm => self.export.is_open ^= true,
                Action::Grid(shelf) => {
                    let open = self.status.grid.as_ref().map(|grid| grid.shelf);
                    self.send(Command::Browse((open != Some(shelf)).then_some(shelf)))
                }
                Action::Help => self.help ^= true,
                Action::Quit if self.help => self.help = false,
                Action::Quit if self.status.grid.is_some() => self.send(Command::Browse(None)),
                Action::Quit if self.full_screen.is_on => self.full_screen.toggle(context),
                Action::Quit => self.close(context, Ok(())),
                Action::FullScreen => self.full_screen.toggle(context),
            }
        }
    }

    /// Returns what the user asked for.
    fn show(&mut self, context: &Context, texture: Option<TextureId>) -> Vec<Action> {
        let status = &self.status;
        let mut actions = keys::actions(context, self.holder);
        let dropped = context.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        let paths = dropped.into_iter().filter_map(|file| file.path);
        actions.extend(paths.map(|path| Action::Engine(Command::Open(path))));
        if context.input(|input| input.pointer.any_pressed()) {
            self.gesture += 1;
            self.dismissing = matches!(self.holder, Holder::TextBox | Holder::Popup);
        }
        let whole = egui::UiBuilder::new()
            .layer_id(egui::LayerId::background())
            .max_rect(context.content_rect());
        let mut ui = egui::Ui::new(context.clone(), "studio".into(), whole);
        if self.panel {
            panel::show(
                &mut ui,
                status,
                self.gesture,
                self.timeline.is_open,
                &mut self.export,
                &mut actions,
            );
        }
        if self.panel && self.timeline.is_open {
            let commands = self.timeline.show(&mut ui, status, status.obeyed == self.link.sent);
            actions.extend(commands.into_iter().map(Action::Engine));
        }
        let (chosen, now) = (self.grid.show(&mut ui, status), context.input(|input| input.time));
        if chosen.is_some() {
            self.deaf_until =
                now + context.options(|options| options.input_options.max_double_click_delay);
        }
        actions.extend(chosen.map(Action::Engine));
        let viewer = viewer::show(&mut ui, status, self.shown, texture, self.rate.per_second);
        if status.playing {
            // The rate has to fall even if no picture comes.
            context.request_repaint_after(Rate::PERIOD);
        }
        if self.help {
            viewer::show_help(context, viewer.picture, status.stirs);
        }
        self.holder = Holder::after_pass(context);
        let commands = [
            (std::mem::replace(&mut self.room, viewer.room) != viewer.room)
                .then_some(Command::Resize(viewer.room)),
            (std::mem::replace(&mut self.pointer, viewer.pointer) != viewer.pointer)
                .then_some(Command::Pointer(viewer.pointer)),
            (viewer.clicked && !self.dismissing && now > self.deaf_until)
                .then_some(Command::Seed(None)),
        ];
        actions.extend(commands.into_iter().flatten().map(Action::Engine));
        actions
    }
}

fn title(status: &Status) -> String {
    let states = [
        (status.replay.is_some(), ", replaying"),
        (!status.playing, ", paused"),
        (status.recorded.is_some(), ", recording"),
    ];
    let states: String =
        states.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
    format!("{}, seed {}{states}", status.sketch.name, status.seed)
}
