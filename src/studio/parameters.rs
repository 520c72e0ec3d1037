//! The panel's list of the selected layer's parameters, in which each group folds.

use std::ops::Range;

use egui::{Color32, Shape, Stroke, Ui, Vec2};

use super::controls::{self, HEIGHT};
use super::keys::Action;
use super::row::Row;
use crate::live::Status;
use crate::sketch::Group;

/// What lies behind a group.
const TINT: Color32 = Color32::from_gray(36);

pub(super) struct List<'a> {
    pub status: &'a Status,
    /// What changes are marked with.
    pub gesture: u64,
    pub has_timeline: bool,
    pub actions: &'a mut Vec<Action>,
}

impl List<'_> {
    pub fn show(mut self, ui: &mut Ui) {
        let sketch = &self.status.sketch;
        ui.push_id(sketch.name, |ui| match sketch.layers.get(self.status.layer) {
            // The outermost group of a layer's parameters is the layer.
            Some(layer) => {
                self.rows(ui, layer.settings.clone(), 1);
                self.rows(ui, layer.params.clone(), 1);
                self.rows(ui, sketch.finish(), 0);
            }
            None => self.rows(ui, 0..sketch.specs.len(), 0),
        });
    }

    /// Shows some parameters, which have their first `depth` groups in common.
    fn rows(&mut self, ui: &mut Ui, all: Range<usize>, depth: usize) {
        let (specs, mut start) = (&self.status.sketch.specs[all.clone()], all.start);
        for run in specs.chunk_by(|a, b| a.groups.get(depth) == b.groups.get(depth)) {
            let members = start..start + run.len();
            start = members.end;
            match run[0].groups.get(depth) {
                Some(group) => {
                    ui.push_id((group.name, controls::label(&run[0])), |ui| {
                        self.group(ui, group, members, depth)
                    });
                }
                None => members.for_each(|index| self.row(ui, index)),
            }
        }
    }

    fn group(&mut self, ui: &mut Ui, group: &Group, members: Range<usize>, depth: usize) {
        let Status { sketch, settings, plan, .. } = self.status;
        let changed = members.clone().filter(|&index| {
            settings[index] != sketch.specs[index].default || plan.drives.contains_key(&index)
        });
        let changed: Vec<_> = changed.map(|index| controls::label(&sketch.specs[index])).collect();
        let (id, backing) = (ui.id().with("open"), ui.painter().add(Shape::Noop));
        let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(!group.starts_folded());
        if heading(ui, group, is_open, &changed).clicked() {
            ui.data_mut(|data| data.insert_temp(id, !is_open));
            ui.request_repaint();
        }
        if is_open {
            self.rows(ui, members, depth + 1);
        }
        let area = ui.min_rect().expand2(Vec2::new(3.0, 1.0));
        ui.painter().set(backing, Shape::rect_filled(area, 3.0, TINT));
    }

    fn row(&mut self, ui: &mut Ui, index: usize) {
        let row = Row::new(self.status, index, self.gesture, self.has_timeline);
        let asked = ui.push_id(self.status.sketch.specs[index].name, |ui| row.show(ui)).inner;
        self.actions.extend(asked.into_iter().map(Action::Engine));
    }
}

/// A group's name. While it is folded, the names of what has changed in it follow.
fn heading(ui: &mut Ui, group: &Group, is_open: bool, changed: &[&str]) -> egui::Response {
    let line = ui.horizontal(|ui| {
        ui.set_min_width(controls::NAME + ui.spacing().item_spacing.x + controls::whole(ui));
        let middle = ui.allocate_space([8.0, HEIGHT].into()).1.center();
        let corners = [[-2.5, -4.0], [3.5, 0.0], [-2.5, 4.0]];
        let corner = |[x, y]: [f32; 2]| middle + Vec2::from(if is_open { [-y, x] } else { [x, y] });
        let arrow = corners.map(corner).to_vec();
        ui.painter().add(Shape::convex_polygon(arrow, controls::ink(false), Stroke::NONE));
        let mut write = |text: &str, changed| {
            let text = egui::RichText::new(text).color(controls::ink(changed));
            ui.add(egui::Label::new(text).truncate().selectable(false));
        };
        write(group.name, false);
        if !is_open && !changed.is_empty() {
            write(&changed.join(", "), true);
        }
    });
    let response = ui.interact(line.response.rect, ui.id().with("heading"), egui::Sense::CLICK);
    if group.doc.is_empty() { response } else { response.on_hover_text(&group.doc) }
}
