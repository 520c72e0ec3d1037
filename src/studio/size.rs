//! How large the window opens. Sizes are in points.

use egui::{Context, Vec2, ViewportCommand};

use super::panel;
use crate::piece::Output;

pub(super) const SMALLEST: Vec2 = Vec2::new(480.0, 320.0);
/// What is left of the screen for the window's border, its title and a task bar. winit cannot tell
/// how much those really take.
const BARS: Vec2 = Vec2::new(32.0, 96.0);

/// The size for a canvas on a screen that is large enough.
pub(super) fn wanted(canvas: [u32; 2]) -> Vec2 {
    around(picture(canvas))
}

/// The size for a window that has only the picture.
pub(super) fn bare(canvas: [u32; 2]) -> Vec2 {
    Vec2::from(picture(canvas).map(|side| side as f32)).max(SMALLEST)
}

fn picture(canvas @ [width, height]: [u32; 2]) -> [u32; 2] {
    let fitting = (600..=1200).contains(&width) && height <= 720;
    if fitting { canvas } else { Output::size_within([1000.0, 660.0], canvas) }
}

fn around([width, height]: [u32; 2]) -> Vec2 {
    Vec2::new(width.max(400) as f32 + panel::WIDTH, height.max(600) as f32)
}

/// Shrinks a new window if its screen is too small for it. It returns false while the screen is
/// not known, which on Wayland lasts until the window is shown.
pub(super) fn fit(context: &Context, canvas: [u32; 2]) -> bool {
    let screen = context.input(|input| input.viewport().monitor_size);
    let usable = screen.map(|screen| (screen - BARS).floor());
    let Some(usable) = usable.filter(|usable| usable.min_elem() > 0.0) else { return false };
    let wanted = wanted(canvas);
    let most = wanted.min(usable);
    if most != wanted {
        let room = [(most.x - panel::WIDTH).max(1.0), most.y].map(f64::from);
        let size = around(Output::size_within(room, canvas)).min(usable);
        context.send_viewport_cmd(ViewportCommand::MinInnerSize(SMALLEST.min(size)));
        context.send_viewport_cmd(ViewportCommand::InnerSize(size));
    }
    true
}
