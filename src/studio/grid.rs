//! The thumbnails that stand in the picture's place while a seed or a preset is being chosen.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, Vec2};

use super::controls::{self, MOVING, WRONG};
use super::thumbnail::Thumbnail;
use crate::live::{Choice, Collection, Command, Status, ThumbnailPage};

/// In points: between cells, for a label, and for the buttons above and the viewer's label below.
const GAP: f32 = 8.0;
const LABEL: f32 = 16.0;
const BAR: f32 = 32.0;

#[derive(Default)]
pub(super) struct GridView {
    thumbnails: Vec<Thumbnail>,
}

/// The columns that make `count` cells of a shape the largest, and the size of a picture.
fn layout(count: usize, shape: Vec2, room: Vec2) -> (usize, Vec2) {
    let size = |columns: usize| {
        let cell =
            (room + Vec2::splat(GAP)) / Vec2::new(columns as f32, count.div_ceil(columns) as f32);
        (columns, shape * ((cell - Vec2::new(GAP, GAP + LABEL)) / shape).min_elem().max(0.0))
    };
    (1..=count).map(size).max_by(|a, b| a.1.x.total_cmp(&b.1.x)).unwrap_or((1, Vec2::ZERO))
}

impl GridView {
    /// Fills what is left of the window, and returns what the user asks for.
    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Option<Command> {
        let count = status.grid.as_ref().map_or(0, |grid| grid.cells.len());
        self.thumbnails.resize(count, Thumbnail::default());
        let grid = status.grid.as_ref()?;
        let area = ui.available_rect_before_wrap().shrink(GAP);
        let mut asked = bar(ui, area.with_max_y(area.top() + BAR - GAP), grid);
        let room = area.with_min_y(area.top() + BAR).with_max_y(area.bottom() - BAR + GAP);
        let is_seeds = grid.collection == Collection::Seeds;
        let shape = if is_seeds { status.canvas.map(|side| side as f32) } else { [1.2, 1.0] };
        let (columns, size) = layout(grid.cells.len(), shape.into(), room.size());
        let pitch = size + Vec2::new(GAP, GAP + LABEL);
        let all = pitch * Vec2::new(columns as f32, grid.cells.len().div_ceil(columns) as f32);
        let corner = room.center() - (all - Vec2::splat(GAP)) / 2.0;
        for (number, cell) in grid.cells.iter().enumerate() {
            let place =
                corner + pitch * Vec2::new((number % columns) as f32, (number / columns) as f32);
            let frame = Rect::from_min_size(place.round(), size.round());
            let (label, mut tip) = match cell.choice {
                Choice::Seed(seed) => (seed.to_string(), traits(status, seed)),
                Choice::Preset(preset) => (preset.name.into(), preset.description().into()),
            };
            let response = ui.interact(frame, ui.id().with(("cell", number)), Sense::CLICK);
            let mut color = controls::ink(response.hovered());
            ui.painter().rect_filled(frame, 0.0, Color32::from_gray(30));
            match &cell.picture {
                Some(Ok(picture)) => {
                    let tint = Color32::from_gray(if cell.is_stale { 110 } else { 255 });
                    self.thumbnails[number].paint(ui, picture, frame, tint);
                }
                Some(Err(error)) => (tip, color) = (error.to_string(), WRONG),
                None => {}
            }
            if response.hovered() {
                ui.painter().rect_stroke(frame, 0.0, (2.0, MOVING), egui::StrokeKind::Outside);
            }
            let below = frame.left_bottom() + Vec2::DOWN * 2.0;
            ui.painter().text(below, Align2::LEFT_TOP, label, FontId::proportional(12.0), color);
            let response = if tip.is_empty() { response } else { response.on_hover_text(tip) };
            asked = response.clicked().then_some(Command::Choose(cell.choice)).or(asked);
        }
        asked
    }
}

/// What a seed draws, a trait to a line.
fn traits(status: &Status, seed: u32) -> String {
    let lines = status.plan.traits.iter().map(|known| {
        let drawn = known.draw(&status.sketch, seed);
        format!("{}: {}", known.name, drawn.name.unwrap_or_else(|| drawn.set[0].1.to_string()))
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The buttons above the cells.
fn bar(ui: &mut Ui, area: Rect, grid: &ThumbnailPage) -> Option<Command> {
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area).layout(layout));
    let mut asked = controls::button(ui, "Close", "Esc").then_some(Command::Browse(None));
    if grid.collection == Collection::Seeds {
        for (text, key, forward) in [("More", "Right", true), ("Back", "Left", false)] {
            asked = controls::button(ui, text, key).then_some(Command::Walk { forward }).or(asked);
        }
    }
    let hint = match grid.collection {
        Collection::Seeds => "Click a seed. A die in the panel lets a value vary with it.",
        Collection::Presets => "Click a preset. Undo brings your piece back.",
    };
    ui.add(egui::Label::new(hint).truncate().selectable(false));
    asked
}
