//! The second window. It has a camera and an egui context of its own, and the same texture.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_egui::{EguiFullOutput, EguiInput};
use bevy_window::{Window, WindowRef};
use bevy_winit::RawWinitWindowEvent;
use egui::{Color32, Context, TextureId};
use nannou::prelude::camera::RenderTarget;
use nannou::prelude::{Draw, Entity, PresentMode, World};

use super::bridge::{Bridge, with_window};
use super::camera::camera;
use super::sleep;
use crate::studio::interface::Interface;
use crate::studio::stage::PROJECTOR_TITLE;

pub(super) struct Projector {
    window: Entity,
    camera: Entity,
    context: Context,
    /// None until winit has made the window.
    bridge: Option<Bridge>,
}

/// Opens the window, runs a frame of it, or closes it, as the interface wants.
pub(super) fn tend(
    world: &mut World,
    interface: &mut Interface,
    events: &[RawWinitWindowEvent],
    texture: Option<TextureId>,
) {
    let open = world.remove_non_send::<Projector>();
    let opened = || Some(Projector::open(world, interface.projector_size()?));
    let Some(mut projector) = open.or_else(opened) else { return };
    projector.frame(world, interface, events, texture);
    if interface.projector_size().is_some() {
        return world.insert_non_send(projector);
    }
    for entity in [projector.camera, projector.window] {
        _ = world.try_despawn(entity);
    }
}

impl Projector {
    fn open(world: &mut World, size: egui::Vec2) -> Self {
        let window = world.spawn(Window {
            title: PROJECTOR_TITLE.into(),
            resolution: (size.x as u32, size.y as u32).into(),
            present_mode: PresentMode::AutoVsync,
            ..Window::default()
        });
        let (window, (parts, context)) = (window.id(), camera(Color32::BLACK));
        let camera = world.spawn((parts, RenderTarget::Window(WindowRef::Entity(window)))).id();
        sleep::wake_for(&context, world);
        Self { window, camera, context, bridge: None }
    }

    fn frame(
        &mut self,
        world: &mut World,
        interface: &mut Interface,
        events: &[RawWinitWindowEvent],
        texture: Option<TextureId>,
    ) {
        let Self { window, context, bridge, .. } = self;
        if let Ok(mut window) = world.get_entity_mut(*window) {
            window.remove::<Draw>();
        }
        if bridge.is_none() {
            *bridge = Bridge::new(context, *window);
            sleep::wake(world);
        }
        // winit panics when it is asked about a window that another program has destroyed.
        let input = |bridge: &mut Bridge| catch_unwind(AssertUnwindSafe(|| bridge.input(events)));
        let output = match bridge.as_mut().map(|bridge| (input(bridge).ok().flatten(), bridge)) {
            Some((Some(input), bridge)) => {
                let mut output = context.run_ui(input, |ui| {
                    with_window(*window, |window| interface.project(ui, Some(window), texture));
                });
                if !output.textures_delta.is_empty() {
                    context.request_repaint();
                }
                bridge.handle(&mut output);
                output
            }
            lost => {
                lost.inspect(|_| interface.close_projector());
                context.run_ui(egui::RawInput::default(), |_| ())
            }
        };
        world.entity_mut(self.camera).insert((EguiFullOutput(Some(output)), EguiInput::default()));
    }
}
