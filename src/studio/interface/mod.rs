//! The studio's interface, one frame at a time. It knows egui, and nothing of its host.

mod actions;
mod on_stage;

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Color32, Context, RawInput, TextureId, Ui, Vec2, ViewportCommand, ViewportId};
use winit::window::Window;

use super::action::{Action, Next, Part};
use super::desk::Desk;
use super::ending::Ending;
use super::export::ExportPanel;
use super::file_dialog::Chooser;
use super::framing::Framing;
use super::full_screen::FullScreen;
use super::grid::GridView;
use super::guides::{self, Guiding};
use super::keys::{self, Holder};
use super::menu_bar::Menus;
use super::monitors::Monitors;
use super::notices::Notices;
use super::questions::Question;
use super::stage::{Stage, projector_id};
use super::timeline::Timeline;
use super::{handles, panel, size, turns, viewer, x11};
use crate::error::{Error, Result, describe_panic};
use crate::flow::guides::Arrows;
use crate::live::{Command, FileCommand, Link, Status, Timing, Venue, is_piece};
use crate::math::Point;
use crate::piece::ExportKind;
use crate::playback::Picture;
use crate::sketch::{Entry, Value};

/// What lies around the picture.
pub(super) const BACKDROP: Color32 = Color32::from_rgb(20, 20, 22);
/// How often the frames per second are worked out.
const RATE_PERIOD: Duration = Duration::from_secs(1);

pub(super) struct Interface {
    pub link: Link,
    interrupted: fn() -> bool,
    ending: Ending,
    /// The context of the studio's own window, once it is open.
    context: Context,
    pub status: Status,
    pub stage: Stage,
    /// Whether the engine knows of an audience, and whether the cursor has been hidden.
    told: [bool; 2],
    /// Whether the canvas has yet to be given the screen's shape.
    wants_screen_aspect: bool,
    desk: Desk,
    panel: bool,
    help: bool,
    /// Whether the list of layers is open.
    layers: bool,
    guiding: Guiding,
    /// Each layer's field, as of the latest picture, and whether one of them is shown.
    fields: Vec<Option<Arrows>>,
    arrows: bool,
    timeline: Timeline,
    export: ExportPanel,
    /// Whether the export panel is open, and what the engine has been asked to preview.
    exporting: bool,
    previewed: Option<ExportKind>,
    /// What is shown round the picture.
    framing: Option<Part>,
    chooser: Chooser,
    question: Question,
    notices: Notices,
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
    /// Where the pointer is held, in each `Place`.
    pointers: [Option<Point>; 2],
    shown: [u32; 2],
    title: String,
    rate: Rate,
}

/// One of the two windows.
#[derive(Clone, Copy)]
enum Place {
    Studio,
    Projector,
}

/// A value that was sent. It is shown until the engine has it.
struct Sent {
    /// The command's number.
    command: u64,
    sketch: Arc<Entry>,
    index: usize,
    value: Value,
}

/// Counts pictures, for the frames per second.
struct Rate {
    count: u32,
    since: Instant,
    per_second: f32,
}

impl Interface {
    pub fn new(link: Link, venue: Venue, interrupted: fn() -> bool, ending: Ending) -> Self {
        let (status, mut timeline) = (link.status(), Timeline::default());
        timeline.is_open = status.plan.sound.is_some();
        let mut desk = Desk::default();
        desk.is_open =
            venue.projector || looks(&status) > 0 || status.staging.timing != Timing::default();
        Self {
            link,
            context: Context::default(),
            stage: Stage::new(venue, status.canvas),
            told: [false; 2],
            wants_screen_aspect: venue.screen_aspect,
            desk,
            interrupted,
            ending,
            shown: status.canvas,
            layers: status.sketch.has_layers(),
            status,
            panel: true,
            help: false,
            guiding: Guiding::default(),
            fields: Vec::new(),
            arrows: false,
            timeline,
            export: ExportPanel::default(),
            exporting: false,
            previewed: None,
            framing: None,
            chooser: Chooser::default(),
            question: Question::None,
            notices: Notices::default(),
            grid: GridView::default(),
            full_screen: FullScreen::default(),
            fitted: venue.fullscreen && !venue.projector,
            holder: Holder::Nothing,
            dismissing: false,
            deaf_until: f64::MIN,
            gesture: 0,
            unconfirmed: Vec::new(),
            room: [0; 2],
            pointers: [None; 2],
            title: String::new(),
            rate: Rate { count: 0, since: Instant::now(), per_second: 0.0 },
        }
    }

    /// The size to open the window at, in points.
    pub fn first_size(&self) -> Vec2 {
        if self.stage.is_bare { size::bare(self.status.canvas) } else { size::wanted(self.shape()) }
    }

    /// The shape that the window makes room for. A timeline needs a wide one, also under an upright picture.
    fn shape(&self) -> [u32; 2] {
        let [width, height] = self.status.canvas;
        [if self.timeline.is_open { width.max(height * 4 / 3) } else { width }, height]
    }

    /// Sets egui up, and has it call for a frame whenever there is news. Between those, input and
    /// egui's timers, the host can sleep.
    pub fn attach(&mut self, context: &Context) {
        self.context = context.clone();
        context.set_theme(egui::Theme::Dark);
        // egui's zoom would move the panel's points away from the picture's.
        context.options_mut(|options| options.zoom_with_keyboard = false);
        // egui's own Ctrl+Q would close the window without a question.
        context.options_mut(|options| options.quit_shortcuts.clear());
        // Without a GPU, the frames for blinking take a tenth of a core.
        context.all_styles_mut(|style| style.visuals.text_cursor.blink = false);
        // egui's own greys are hard to read on this ground.
        context.all_styles_mut(|style| {
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(185);
            style.visuals.weak_text_color = Some(Color32::from_gray(140));
        });
        let (context, interrupted) = (context.clone(), self.interrupted);
        self.link.watch(move |is_news| {
            if is_news || interrupted() {
                // With no delay at all, egui would have two frames drawn.
                for window in [ViewportId::ROOT, projector_id()] {
                    context.request_repaint_after_for(Duration::from_nanos(1), window);
                }
            }
        });
    }

    /// Places the window, and closes it if it has to. It comes before each frame, and also while the
    /// window is hidden.
    pub fn attend(&mut self, context: &Context, window: Option<&Window>) {
        if let Some(window) = window.filter(|_| self.stage.wants_monitors(context)) {
            self.see(Monitors::around(window));
            if self.stage.has_audience() {
                x11::keep_awake(window);
            }
        }
        if let Some(placing) = &mut self.stage.placing {
            placing.go_on(context, window, &mut self.full_screen);
        }
        if self.link.is_broken() {
            let cause = describe_panic(&());
            let text = format!(
                "a bug in flowfield stopped the window: {cause}; --last brings the piece back"
            );
            self.close(Err(Error::failure(text)));
        } else if (self.interrupted)() {
            self.close(Err(Error::interrupted("interrupted")));
        } else if context.input(|input| input.viewport().close_requested()) {
            self.leave(Next::Quit);
            if self.ending.get().is_none() {
                for command in [
                    ViewportCommand::CancelClose,
                    ViewportCommand::Minimized(false),
                    ViewportCommand::Focus,
                ] {
                    context.send_viewport_cmd(command);
                }
            }
        }
    }

    pub fn close(&self, reason: Result<()>) {
        _ = self.ending.set(reason);
        self.context.send_viewport_cmd_to(ViewportId::ROOT, ViewportCommand::Close);
    }

    fn send(&mut self, command: Command) {
        if let Command::Set { sketch, index, value, .. } = command.clone() {
            self.status.settings[index] = value.clone();
            self.unconfirmed.push(Sent { command: self.link.sent + 1, sketch, index, value });
        }
        self.link.send(command);
    }

    /// Takes the engine's status, and returns any new picture. It comes before each frame.
    pub fn receive(&mut self) -> Option<Picture> {
        let (status, picture) = self.link.receive();
        let rate = &mut self.rate;
        if let Some(picture) = &picture {
            (self.shown, rate.count) = (picture.size, rate.count + 1);
            self.fields.clone_from(&picture.arrows);
        }
        if !self.status.playing {
            *rate = Rate { count: 0, since: Instant::now(), per_second: 0.0 };
        } else if rate.since.elapsed() >= RATE_PERIOD {
            let per_second = rate.count as f32 / rate.since.elapsed().as_secs_f32();
            *rate = Rate { count: 0, since: Instant::now(), per_second };
        }
        self.hear(status);
        picture
    }

    fn hear(&mut self, mut status: Status) {
        self.unconfirmed.retain(|sent| {
            sent.command > status.handled && Arc::ptr_eq(&sent.sketch, &status.sketch)
        });
        for sent in &self.unconfirmed {
            status.settings[sent.index] = sent.value.clone();
        }
        self.timeline.is_open |= status.plan.sound.is_some() && self.status.plan.sound.is_none();
        self.layers |= status.sketch.has_layers() && !self.status.sketch.has_layers();
        self.desk.is_open |= looks(&status) > looks(&self.status);
        self.stage.canvas = status.canvas;
        self.status = status;
    }

    /// Acts on as much of a frame's input as has to come before the rest. The host calls it before
    /// egui sees that input, with whatever it needs done in every pass.
    pub fn catch_up(&mut self, context: &Context, input: &mut RawInput, also: impl Fn(&Self)) {
        turns::catch_up(context, input, |context| {
            self.hear(self.link.status());
            self.frame(context, None);
            also(self);
        });
    }

    /// Lays out one frame, and acts on its input. `texture` is the picture, once there is one.
    pub fn frame(&mut self, context: &Context, texture: Option<TextureId>) {
        if self.ending.get().is_some() {
            return;
        }
        self.tell_of_audience(context);
        self.fitted = self.fitted || size::fit(context, self.shape());
        self.full_screen.observe(context);
        let mut actions = match self.stage.is_bare {
            true => self.show_stage(context, texture, Place::Studio),
            false => self.show(context, texture),
        };
        let can_reshape = self.wants_screen_aspect && self.status.trouble.is_none();
        if can_reshape && self.stage.aspect(context).is_some() {
            self.wants_screen_aspect = false;
            actions.push(Action::ScreenAspect);
        }
        let title = title(&self.status, self.stage.is_bare);
        if std::mem::replace(&mut self.title, title) != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
        for action in actions {
            self.act(context, action);
        }
        let is_open = self.panel && self.exporting && !self.stage.is_bare;
        let wanted = self.export.previewed(&self.status).filter(|_| is_open);
        let wanted = wanted.filter(|&kind| kind == ExportKind::Plot || self.framing.is_none());
        if std::mem::replace(&mut self.previewed, wanted) != wanted {
            self.send(Command::PreviewExport(wanted));
        }
    }

    /// The parts that are there.
    fn shown_parts(&self) -> Vec<Part> {
        let all = [
            (Part::Panel, self.panel),
            (Part::Timeline, self.timeline.is_open),
            (Part::Layers, self.layers && !self.exporting && !self.guiding.is_open),
            (Part::Guides, self.guiding.is_open && !self.exporting),
            (Part::Arrows, self.arrows),
            (Part::Export, self.exporting),
            (Part::Looks, self.desk.is_open),
            (Part::Keys, self.help),
        ];
        all.into_iter()
            .filter_map(|(part, is_shown)| is_shown.then_some(part))
            .chain(self.framing)
            .collect()
    }

    fn resize(&mut self, room: [u32; 2]) {
        if std::mem::replace(&mut self.room, room) != room {
            self.send(Command::Resize(room));
        }
    }

    fn point(&mut self, window: Place, place: Option<Point>) {
        if std::mem::replace(&mut self.pointers[window as usize], place) != place {
            self.send(Command::Pointer(place));
        }
    }

    /// The studio itself. It returns what the user asked for.
    fn show(&mut self, context: &Context, texture: Option<TextureId>) -> Vec<Action> {
        let status = &self.status;
        let mut actions = keys::actions(context, self.holder);
        let dropped = context.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        let paths = dropped.into_iter().filter_map(|file| file.path);
        let open = if self.panel && self.layers { Command::Place } else { Command::Open };
        actions.extend(paths.map(|path| match is_piece(&path) {
            true => Action::Leave(Next::Open(FileCommand::Open(path))),
            false => Action::Engine(open(path)),
        }));
        if context.input(|input| input.pointer.any_pressed()) {
            self.gesture += 1;
            self.dismissing = matches!(self.holder, Holder::TextBox | Holder::Popup);
        }
        let (mut ui, projects) = (whole(context, "studio"), self.stage.projector.is_some());
        let (is_ready, shown) = (status.handled == self.link.sent, self.shown_parts());
        self.timeline.update(status, is_ready);
        let menus = Menus {
            status,
            shown: &shown,
            has_selection: self.timeline.has_selection(),
            snaps: self.timeline.snaps(),
            projects,
        };
        if self.panel {
            panel::show(&mut ui, &menus, &mut actions, &mut |ui, actions| match self.exporting {
                true => self.export.show(ui, status, &shown, self.gesture, actions),
                false => {
                    actions.extend(self.desk.show(ui, status, projects));
                    if self.guiding.is_open {
                        guides::list::show(
                            ui,
                            &mut self.guiding,
                            &menus,
                            &self.fields,
                            self.gesture,
                            actions,
                        );
                        ui.separator();
                    }
                    panel::design(ui, &menus, self.gesture, actions);
                }
            });
        }
        if self.panel && self.timeline.is_open {
            actions.extend(self.timeline.show(&mut ui, &menus, is_ready));
        }
        self.export.show_preview(&ui, status);
        let (chosen, now) = (self.grid.show(&mut ui, status), context.input(|input| input.time));
        if chosen.is_some() {
            self.deaf_until =
                now + context.options(|options| options.input_options.max_double_click_delay);
        }
        actions.extend(chosen.map(Action::Engine));
        let framing = match self.framing {
            Some(Part::Repeat) => Framing::Repeated,
            Some(_) => Framing::page(status).unwrap_or_default(),
            None => Framing::Alone,
        };
        let viewer = viewer::show(&mut ui, status, self.shown, texture, framing, false);
        if self.arrows && !status.is_covered() {
            guides::arrows::show(ui.painter(), status, &self.fields, viewer.picture);
        }
        if self.panel && !status.is_covered() && self.holder != Holder::Dialog {
            let (picture, gesture, has_timeline) =
                (viewer.picture, self.gesture, self.timeline.is_open);
            let dragged = match shown.contains(&Part::Guides) {
                true => guides::overlay::show(
                    &ui,
                    &mut self.guiding,
                    status,
                    picture,
                    (gesture, has_timeline),
                ),
                false => handles::show(&ui, status, picture, gesture, has_timeline),
            };
            actions.extend(dragged.into_iter().map(Action::Engine));
        }
        viewer::annotate(&ui, status, self.rate.per_second);
        if status.playing {
            // The rate has to fall even if no picture comes.
            context.request_repaint_after(RATE_PERIOD);
        }
        if self.help {
            viewer::show_help(context, status.stirs, projects);
        }
        actions.extend(self.notices.show(context, status, ui.available_rect_before_wrap()));
        actions.extend(self.question.show(
            context,
            status,
            is_ready && !actions.iter().any(|action| matches!(action, Action::Engine(_))),
        ));
        if let Some((purpose, path)) = self.chooser.show(context, status) {
            actions.extend(self.use_file(purpose, path));
        }
        self.holder = if self.chooser.is_open() || self.question.is_open() {
            Holder::Dialog
        } else {
            Holder::after_pass(context)
        };
        // The preview is the projector's picture, shrunk.
        if !projects {
            self.resize(viewer.room);
        }
        self.point(Place::Studio, viewer.pointer);
        // A click on the preview may only be meant to bring its window to the front.
        let reseeds = viewer.clicked && !projects && !self.dismissing && now > self.deaf_until;
        actions.extend(reseeds.then_some(Action::Engine(Command::Seed(None))));
        actions
    }
}

/// All of a window.
fn whole(context: &Context, id: impl std::hash::Hash) -> Ui {
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background());
    Ui::new(context.clone(), egui::Id::new(id), builder.max_rect(context.content_rect()))
}

fn looks(status: &Status) -> usize {
    status.plan.looks.iter().flatten().count()
}

fn title(status: &Status, is_bare: bool) -> String {
    let states = [
        (status.replay.is_some(), ", replaying"),
        (!status.playing, ", paused"),
        (status.recorded.is_some(), ", recording"),
        (is_bare, ", on stage until Shift+Esc"),
    ];
    let states: String =
        states.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
    let name = match status.document.path.as_deref().and_then(std::path::Path::file_name) {
        Some(file) => {
            format!("{}{}", file.display(), if status.document.is_unsaved { "*" } else { "" })
        }
        None => status.sketch.name.into(),
    };
    format!("{name}, seed {}{states}", status.seed)
}
