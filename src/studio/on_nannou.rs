//! The nannou application: it opens the window, and hands the picture to egui as a texture.

use std::panic::catch_unwind;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy_egui::{EguiContext, EguiPlugin, EguiTextureHandle, EguiUserTextures, PrimaryEguiContext};
use egui::Modifiers;
use nannou::prelude::bevy_asset::RenderAssetUsages;
use nannou::prelude::bevy_render::view::Msaa;
use nannou::prelude::camera::{Camera, Camera2d};
use nannou::prelude::{
    App, ClearColorConfig, Draw, Entity, Extent3d, Handle, Image, KeyCode, MonitorSelection,
    PresentMode, Srgba, TextureDimension, TextureFormat, World,
};

use super::Lack;
use super::interface::{BACKDROP, Interface, SMALLEST};
use crate::error::describe_panic;
use crate::live::Picture;

/// nannou's model function cannot capture anything, so the interface waits here for it.
static WAITING: Mutex<Option<Interface>> = Mutex::new(None);

/// Leaves something there, and takes what was there.
fn leave(interface: Option<Interface>) -> Option<Interface> {
    std::mem::replace(&mut WAITING.lock().unwrap_or_else(PoisonError::into_inner), interface)
}

struct Model {
    window: Entity,
    context: egui::Context,
    texture: Handle<Image>,
    /// What egui calls the texture.
    id: Arc<OnceLock<egui::TextureId>>,
    interface: Interface,
}

pub(super) fn run(interface: Interface) -> Result<(), Lack> {
    leave(Some(interface));
    // Bevy logs a dozen lines unless a subscriber is there first. The program's own may stay.
    let _ = tracing::subscriber::set_global_default(tracing::subscriber::NoSubscriber::new());
    let ran = catch_unwind(|| {
        #[expect(deprecated, reason = "nannou's `update` can lay out only a single pass")]
        let egui = EguiPlugin {
            enable_multipass_for_primary_context: false,
            // There are only two textures, and an array of them is slow without a GPU.
            bindless_mode_array_size: None,
        };
        nannou::app(model).add_plugin(egui).update(update).run();
    });
    leave(None);
    ran.map_err(|panic| match describe_panic(&*panic) {
        cause if cause.contains("event loop") && !cause.contains("library") => Lack::Display,
        cause if cause.contains("GPU") || cause.contains("adapter") => {
            Lack::Driver("mesa-vulkan-drivers")
        }
        cause => Lack::Other(cause),
    })
}

fn model(app: &App) -> Model {
    let interface = leave(None).expect("`run` left it there");
    let [width, height] = interface.first_size();
    // nannou's own camera is for lit 3D scenes, and preparing one takes most of a frame. The picture
    // is already smooth, and multisampling halves the frame rate without a GPU.
    let backdrop = Srgba::rgb_u8(BACKDROP.r(), BACKDROP.g(), BACKDROP.b());
    let plain =
        Camera { clear_color: ClearColorConfig::Custom(backdrop.into()), ..Camera::default() };
    let mut egui = EguiContext::default();
    let context = egui.get_mut().clone();
    let camera = app.command_scope(|mut commands| {
        commands.spawn((Camera2d, plain, Msaa::Off, egui, PrimaryEguiContext)).id()
    });
    let window = (app.new_window::<Model>().primary().title("flowfield"))
        .size(width, height)
        .min_size(SMALLEST[0], SMALLEST[1])
        .present_mode(PresentMode::AutoVsync)
        .dropped_file(|_, model, path| model.interface.open(path))
        .camera(camera)
        .build();
    let black = Picture { size: [1, 1], pixels: vec![0, 0, 0, 255].into() };
    let texture = app.asset_server().add(to_image(black));
    let (id, handle) = (Arc::new(OnceLock::new()), EguiTextureHandle::Strong(texture.clone()));
    let found = id.clone();
    in_world(app, move |world| {
        _ = found.set(world.resource_mut::<EguiUserTextures>().add_image(handle))
    });
    Model { window, context, texture, id, interface }
}

fn to_image(Picture { size: [width, height], pixels }: Picture) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    // If the main world kept it too, Bevy would copy every picture.
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD);
    Image::new(size, TextureDimension::D2, Arc::unwrap_or_clone(pixels), format, usage)
}

fn update(app: &App, model: &mut Model) {
    let (interface, window) = (&mut model.interface, model.window);
    if interface.must_close() {
        return app.quit();
    }
    if !app.window_ids().contains(&window) {
        return;
    }
    // Every frame, nannou makes a material for the window's `Draw`, and it never frees one.
    in_world(app, move |world| _ = world.entity_mut(window).remove::<Draw>());
    if let Some(picture) =
        interface.receive().filter(|_| app.image_assets().contains(&model.texture))
    {
        app.modify_image(&model.texture, |image| *image = to_image(picture));
    }
    let frame = interface.frame(&model.context, model.id.get().copied(), just_released(app));
    frame.title.inspect(|title| app.window(window).set_title(title));
    frame.full_screen.inspect(|&full| set_full_screen(app, window, full));
    if frame.quit {
        app.quit();
    }
}

fn in_world(app: &App, change: impl FnOnce(&mut World) + Send + 'static) {
    app.command_scope(|mut commands| commands.queue(change));
}

/// The modifiers that were let go during this frame. Here every key gets the modifiers as they
/// stand at the end of the frame, so without these a quick Ctrl+S would be a plain S.
fn just_released(app: &App) -> Modifiers {
    let keys = app.keys();
    let command =
        [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
    let shift = keys.any_just_released([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
    Modifiers { command: keys.any_just_released(command), shift, ..Modifiers::NONE }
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
