//! The part of the window that holds the picture: where it lies, its input, and what is written on it.

use std::time::Duration;

use egui::{Align2, Color32, CursorIcon, FontId, PointerButton, Pos2, Rect, TextureId, Ui, Vec2};

use super::controls::{MOVING, WRONG};
use super::framing::Framing;
use super::keys::help;
use crate::live::{ExportState, Learning, Status};
use crate::math::Point;
use crate::piece::Output;

const INSET: f32 = 8.0;
/// What lies behind writing. It is opaque, because Bevy blends in linear light, where the least
/// transparency lets much of a light picture through.
const BACKING: Color32 = Color32::from_gray(12);
/// How long a message stays, unless it is an error.
const NOTE: Duration = Duration::from_secs(6);

pub(super) struct Viewer {
    /// The pixels that there is room for.
    pub room: [u32; 2],
    /// Where the picture goes, in points. Its edges lie on whole pixels, so it stays sharp.
    pub picture: Rect,
    pub clicked: bool,
    /// Where the right button is held, in canvas units.
    pub pointer: Option<Point>,
}

/// Fills what is left of the window. `shown` is the size of the picture at hand, which is
/// stretched until one that fits arrives.
pub(super) fn show(
    ui: &mut Ui,
    status: &Status,
    shown: [u32; 2],
    texture: Option<TextureId>,
    framing: Framing,
    is_stage: bool,
) -> Viewer {
    let (area, density) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
    let all = [area.width(), area.height()].map(|side| (side * density).round().max(1.0) as u32);
    let room = framing.room(all);
    let shape = if Output::fits(shown, status.canvas) { status.canvas } else { shown };
    let size = Output::size_to_show(room, shape, is_stage);
    let corner =
        Vec2::from([0, 1].map(|axis| (all[axis].saturating_sub(size[axis]) / 2) as f32)) / density;
    let picture =
        Rect::from_min_size(area.min + corner, Vec2::from(size.map(|side| side as f32)) / density);

    if is_stage {
        ui.painter().rect_filled(area.expand(2.0), 0.0, Color32::BLACK);
        ui.set_cursor_icon(CursorIcon::None);
    }
    let is_open = is_stage || !status.is_covered();
    if let Some(texture) = texture.filter(|_| is_open) {
        framing.paint(ui.painter(), texture, picture);
    }

    let open = if is_open { picture } else { Rect::from_min_size(area.min, Vec2::ZERO) };
    let response =
        ui.interact(open, ui.id().with("picture"), egui::Sense::CLICK | egui::Sense::DRAG);
    let held =
        response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down());
    let pointer = response.interact_pointer_pos().filter(|_| held).map(|place| {
        let share = (picture.clamp(place) - picture.min) / picture.size();
        // Tenths of a unit are fine enough, and keep a take's file short.
        Point::from(
            [0, 1].map(|axis| (share[axis] * status.canvas[axis] as f32 * 10.0).round() / 10.0),
        )
    });
    Viewer { room, picture, clicked: response.clicked_by(PointerButton::Primary), pointer }
}

/// Writes the label and the messages over the picture.
pub(super) fn annotate(ui: &Ui, status: &Status, rate: f32) {
    let area = ui.available_rect_before_wrap();
    let write = |place: Pos2, align: Align2, text: String, color: Color32| {
        let lines =
            ui.painter().layout(text, FontId::monospace(12.0), color, area.width() - 4.0 * INSET);
        let frame = align.anchor_size(place, lines.size() + Vec2::new(10.0, 6.0));
        ui.painter().rect_filled(frame, 3.0, BACKING);
        ui.painter().galley(frame.min + Vec2::new(5.0, 3.0), lines, color);
        frame
    };
    let inner = area.shrink(INSET);
    write(inner.left_bottom(), Align2::LEFT_BOTTOM, label(status, rate), Color32::from_gray(205));
    let mut corner = inner.left_top();
    let mut note = |text: String, color| {
        corner = write(corner, Align2::LEFT_TOP, text, color).left_bottom() + Vec2::DOWN * INSET;
    };
    if let Some(trouble) = &status.trouble {
        note(trouble.clone(), WRONG);
    }
    let lesson = match status.learning {
        Some(Learning::Slider) => Some("learning: touch a slider or a look".into()),
        Some(Learning::Knob(name)) => Some(format!("learning: move the knob for {name}")),
        Some(Learning::Pad(made)) => {
            made.name().map(|name| format!("learning: press the pad for {name}"))
        }
        Some(Learning::Off) | None => None,
    };
    if let Some(lesson) = lesson {
        note(lesson, MOVING);
    }
    if let Some(message) = &status.message {
        if message.is_error {
            note(message.text.clone(), WRONG);
        } else if let Some(left) = NOTE.checked_sub(message.since.elapsed()) {
            note(message.text.clone(), Color32::WHITE);
            ui.request_repaint_after(left);
        }
    }
    if let Some(done) = status.replay {
        let track = area.with_min_y(area.bottom() - 3.0);
        let bar = track.with_max_x(area.left() + done * area.width());
        ui.painter().rect_filled(track, 0.0, BACKING);
        ui.painter().rect_filled(bar, 0.0, MOVING);
    }
}

fn label(status: &Status, rate: f32) -> String {
    let scale =
        status.sketch.scale(Some(status.layer)).and_then(|index| status.settings[index].number());
    let pace = match status.replay {
        Some(done) => format!("replaying {:.0}%", 100.0 * done),
        None if status.playing => format!("{rate:.0} fps"),
        None => format!("paused at step {}", status.position),
    };
    let parts = [
        scale.map(|scale| format!("scale {scale:.4}")),
        Some(format!("seed {}", status.seed)),
        Some(pace),
        status.recorded.map(|frames| format!("REC {frames}")),
        status.exports.iter().find_map(|export| match &export.state {
            ExportState::Running(now) => Some(format!("exporting {:.0}%", 100.0 * now.share())),
            _ => None,
        }),
        status.building.map(|crates| match crates.others_left() {
            true => format!("building {} of {} crates", crates.done, crates.total),
            false => "building".into(),
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("   ")
}

/// The list of keys, over the middle of the window.
pub(super) fn show_help(context: &egui::Context, stirs: bool, projects: bool) {
    let area = egui::Area::new("keys".into()).pivot(Align2::CENTER_CENTER);
    area.fixed_pos(context.content_rect().center()).show(context, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(14.0).show(ui, |ui| {
            let (lines, room) =
                (help(context, stirs, projects), context.content_rect().size() - Vec2::splat(48.0));
            let columns = ((room.x / 280.0) as usize).clamp(1, 3);
            let rows = lines.len().div_ceil(columns);
            egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(
                ui,
                |ui| {
                    egui::Grid::new("list").spacing([18.0, 2.0]).show(ui, |ui| {
                        for row in 0..rows {
                            for [key, effect] in lines.iter().skip(row).step_by(rows) {
                                ui.strong(key);
                                ui.label(effect);
                            }
                            ui.end_row();
                        }
                    });
                },
            );
        });
    });
}
