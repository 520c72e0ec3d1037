//! The nannou application: it opens the window, shows the picture as a texture and passes input on.

use std::panic::catch_unwind;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use nannou::prelude::bevy_asset::RenderAssetUsages;
use nannou::prelude::bevy_render::view::Msaa;
use nannou::prelude::{
    App, Entity, Extent3d, Handle, Image, MonitorSelection, PresentMode, TextureDimension,
    TextureFormat, World, egui,
};

use super::keys::{self, Action};
use super::{panel, stage};
use crate::error::{Error, Result, describe_panic};
use crate::live::{Command, Link, Picture, Status, lock};
use crate::math::Point;
use crate::sketch::{Entry, Output, Value};

/// nannou's model function cannot capture anything, so the studio waits here for it.
static WAITING: Mutex<Option<Studio>> = Mutex::new(None);
/// Why the window closed itself, since nannou discards the exit status.
static FAILURE: Mutex<Option<Error>> = Mutex::new(None);

const ADVICE: &str = "`render -o picture.png` needs neither a display nor a graphics driver";

struct Model {
    window: Entity,
    texture: Handle<Image>,
    /// Where the picture lies, in points from the window's top left.
    place: egui::Rect,
    studio: Studio,
}

/// The state of the window that has nothing to do with nannou.
struct Studio {
    link: Link,
    interrupted: fn() -> bool,
    panel: bool,
    help: bool,
    full_screen: bool,
    /// Whether the last frame had a text box or a drop-down open. Input then belongs to that.
    busy: bool,
    /// Whether the press that is now a click began while it was busy.
    dismissing: bool,
    /// Counts presses, to tell one drag from the next.
    gesture: u64,
    /// Values that were sent, by the command's number. They are shown until the engine has them.
    unconfirmed: Vec<(u64, Arc<Entry>, usize, Value)>,
    room: [u32; 2],
    pointer: Option<Point>,
    shown: [u32; 2],
    title: String,
    /// Pictures since an instant, and how many came in the second before.
    pace: (u32, Instant, f32),
}

/// Opens the window, and returns when it has closed and every file is finished.
pub(crate) fn run(link: Link, interrupted: fn() -> bool) -> Result<()> {
    let shown = link.receive().0.canvas;
    *lock(&WAITING) = Some(Studio {
        link,
        interrupted,
        panel: true,
        help: false,
        full_screen: false,
        busy: false,
        dismissing: false,
        gesture: 0,
        unconfirmed: Vec::new(),
        room: [0; 2],
        pointer: None,
        shown,
        title: String::new(),
        pace: (0, Instant::now(), 0.0),
    });
    // Bevy logs a dozen lines unless a subscriber is there first. The program's own may stay.
    let _ = tracing::subscriber::set_global_default(tracing::subscriber::NoSubscriber::new());
    let ran = catch_unwind(|| nannou::app(model).update(update).run());
    lock(&WAITING).take();
    ran.map_err(|panic| {
        let cause = describe_panic(&*panic);
        Error::failure(if cause.contains("event loop") && !cause.contains("library") {
            format!("there is no display to open a window on; {ADVICE}")
        } else if cause.contains("GPU") || cause.contains("adapter") {
            format!("there is no graphics driver for the window (on Linux, mesa-vulkan-drivers has one that needs no GPU); {ADVICE}")
        } else {
            format!("the window failed: {cause}; {ADVICE}")
        })
    })?;
    lock(&FAILURE).take().map_or(Ok(()), Err)
}

fn model(app: &App) -> Model {
    let studio = lock(&WAITING).take().expect("`run` left it there");
    let [width, height] = studio.shown;
    let fitting = (600..=1200).contains(&width) && height <= 720;
    let [width, height] =
        if fitting { studio.shown } else { Output::size_within([1000.0, 660.0], studio.shown) };
    let window = (app.new_window::<Model>().primary().title("flowfield"))
        .size(width.max(400) + panel::WIDTH as u32, height.max(600))
        .min_size(480.0, 320.0)
        .present_mode(PresentMode::AutoVsync)
        .dropped_file(|_, model, path| model.studio.link.send(Command::Open(path)))
        .view(view)
        .build();
    let texture = app
        .asset_server()
        .add(to_image(Picture { size: [1, 1], pixels: vec![0, 0, 0, 255].into() }));
    Model { window, texture, place: egui::Rect::ZERO, studio }
}

fn to_image(Picture { size: [width, height], pixels }: Picture) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        pixels.to_vec(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

fn update(app: &App, model: &mut Model) {
    let (studio, window) = (&mut model.studio, model.window);
    if studio.title.is_empty() {
        // The picture is already smooth, and multisampling halves the frame rate without a GPU.
        in_world(app, |world| {
            let cameras: Vec<_> =
                world.query::<(Entity, &Msaa)>().iter(world).map(|camera| camera.0).collect();
            cameras.into_iter().for_each(|camera| _ = world.entity_mut(camera).insert(Msaa::Off));
        });
    }
    if (studio.interrupted)() || studio.link.is_broken() {
        let bug = || {
            Error::failure(format!(
                "a bug in flowfield stopped the window: {}; --last brings the piece back",
                describe_panic(&())
            ))
        };
        *lock(&FAILURE) =
            Some(if studio.link.is_broken() { bug() } else { Error::interrupted("interrupted") });
        return app.quit();
    }
    if !app.window_ids().contains(&window) {
        return;
    }
    let (status, picture) = studio.receive();
    if let Some(picture) = picture.filter(|_| app.image_assets().contains(&model.texture)) {
        app.modify_image(&model.texture, |image| *image = to_image(picture));
    }
    let (place, actions) =
        studio.show(&app.egui_for_window(window), &status, keys::just_released(app));
    model.place = place;
    for action in actions {
        match action {
            Action::Engine(command) => studio.send(command),
            Action::Panel => studio.panel ^= true,
            Action::Help => studio.help ^= true,
            Action::Quit if studio.help => studio.help = false,
            Action::Quit => app.quit(),
            Action::FullScreen => {
                studio.full_screen ^= true;
                set_full_screen(app, window, studio.full_screen);
            }
        }
    }
    let state = [
        (status.replay.is_some(), ", replaying"),
        (!status.playing, ", paused"),
        (status.recorded.is_some(), ", recording"),
    ];
    let state: String =
        state.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
    let title = format!("{}, seed {}{state}", status.sketch.name, status.seed);
    if title != studio.title {
        app.window(window).set_title(&title);
        studio.title = title;
    }
}

fn in_world(app: &App, change: impl FnOnce(&mut World) + Send + 'static) {
    app.command_scope(|mut commands| commands.queue(change));
}

fn set_full_screen(app: &App, window: Entity, full: bool) {
    use bevy_window::WindowMode::{BorderlessFullscreen, Windowed};
    in_world(app, move |world| {
        if let Some(mut window) = world.get_mut::<bevy_window::Window>(window) {
            window.mode =
                if full { BorderlessFullscreen(MonitorSelection::Current) } else { Windowed };
        }
    });
}

fn view(app: &App, model: &Model) {
    let (draw, window, place) = (app.draw(), app.window(model.window).size_points(), model.place);
    draw.background().color(nannou::prelude::Srgba::rgb_u8(20, 20, 22));
    let middle = place.center();
    draw.rect()
        .x_y(middle.x - window.x / 2.0, window.y / 2.0 - middle.y)
        .w_h(place.width(), place.height())
        .texture(&model.texture);
}

impl Studio {
    fn send(&mut self, command: Command) {
        if let Command::Set { sketch, index, value, .. } = &command {
            self.unconfirmed.push((self.link.sent + 1, sketch.clone(), *index, value.clone()));
        }
        self.link.send(command);
    }

    fn receive(&mut self) -> (Status, Option<Picture>) {
        let (mut status, picture) = self.link.receive();
        self.unconfirmed
            .retain(|sent| sent.0 > status.obeyed && Arc::ptr_eq(&sent.1, &status.sketch));
        for (.., index, value) in &self.unconfirmed {
            status.settings[*index] = value.clone();
        }
        let (count, since, rate) = &mut self.pace;
        if let Some(picture) = &picture {
            (self.shown, *count) = (picture.size, *count + 1);
        }
        if since.elapsed().as_secs() >= 1 {
            (*rate, *count, *since) =
                (*count as f32 / since.elapsed().as_secs_f32(), 0, Instant::now());
        }
        (status, picture)
    }

    /// Lays out one frame. It returns where the picture goes, and what the user asked for.
    fn show(
        &mut self,
        context: &egui::Context,
        status: &Status,
        released: egui::Modifiers,
    ) -> (egui::Rect, Vec<Action>) {
        let mut actions = Vec::new();
        context.set_theme(egui::Theme::Dark);
        // egui's zoom would move the panel's points away from the picture's.
        context.options_mut(|options| options.zoom_with_keyboard = false);
        if !self.busy {
            context.input(|input| {
                actions
                    .extend(input.events.iter().filter_map(|event| keys::action(event, released)))
            });
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        if context.input(|input| input.pointer.any_pressed()) {
            (self.gesture, self.dismissing) = (self.gesture + 1, self.busy);
        }
        let whole = egui::UiBuilder::new()
            .layer_id(egui::LayerId::background())
            .max_rect(context.content_rect());
        let mut ui = egui::Ui::new(context.clone(), "studio".into(), whole);
        if self.panel {
            panel::show(&mut ui, status, self.gesture, &mut actions);
        }
        let stage = stage::show(&mut ui, status, self.shown, self.pace.2);
        if self.help {
            stage::show_help(context, stage.picture);
        }
        self.busy = context.text_edit_focused() || egui::Popup::is_any_open(context);
        let commands = [
            (std::mem::replace(&mut self.room, stage.room) != stage.room)
                .then_some(Command::Resize(stage.room)),
            (std::mem::replace(&mut self.pointer, stage.pointer) != stage.pointer)
                .then_some(Command::Pointer(stage.pointer)),
            (stage.clicked && !self.dismissing).then_some(Command::Seed(None)),
        ];
        actions.extend(commands.into_iter().flatten().map(Action::Engine));
        (stage.picture, actions)
    }
}
