//! The pointer among the lanes: selecting items, moving them, and trimming a layer's bar.

use egui::{CursorIcon, Pos2, Rect, Response, StrokeKind, Ui};

use super::axis::Axis;
use super::pass::{Pass, is_endless};
use super::snap;
use crate::live::{Command, LayerCommand};
use crate::piece::{Edit, FOR_EVER, Item, ItemEdit, Lane};
use crate::studio::controls::MOVING;

/// In points: how far the pointer goes before a press is a drag, and the width of a bar's end.
const SLOP: f32 = 4.0;
const END: f32 = 12.0;

#[derive(Clone, Copy)]
enum Hold {
    /// Nothing, so a drag selects what it covers.
    Space,
    Whole(Item),
    /// The first end of a bar, or the second.
    End(Item, usize),
}

#[derive(Clone, Copy)]
pub(super) struct Drag {
    hold: Hold,
    from: Pos2,
    has_moved: bool,
    /// In steps.
    by: i64,
}

fn hold_at(place: Pos2, grips: &[(Item, Rect)]) -> Hold {
    let near = grips.iter().filter(|grip| grip.1.contains(place));
    match near.min_by_key(|grip| (grip.1.center().x - place.x).abs() as u32) {
        None => Hold::Space,
        Some(&(item @ Item { lane: Lane::Layer(_), .. }, grip)) if place.x < grip.left() + END => {
            Hold::End(item, 0)
        }
        Some(&(item @ Item { lane: Lane::Layer(_), .. }, grip)) if place.x > grip.right() - END => {
            Hold::End(item, 1)
        }
        Some(&(item, _)) => Hold::Whole(item),
    }
}

impl Drag {
    /// An item as the drag has it now.
    pub fn shows(self, item: Item, selected: &[Item]) -> Item {
        match self.hold {
            Hold::Whole(_) if selected.contains(&item) => item.shifted(self.by),
            Hold::End(held, end) if held == item => {
                let mut steps = item.steps;
                steps[end] = (i64::from(steps[end]) + self.by) as u32;
                Item { steps, ..item }
            }
            _ => item,
        }
    }

    fn follow(&mut self, place: Pos2, pass: &Pass, axis: &Axis, grips: &[(Item, Rect)]) {
        self.has_moved |= place.distance(self.from) > SLOP;
        let others = grips
            .iter()
            .filter(|grip| !pass.selected.contains(&grip.0))
            .flat_map(|grip| pass.ends(grip.0));
        let others: Vec<_> = others.chain(pass.range()).chain([pass.status.position]).collect();
        self.by = match self.hold {
            _ if !self.has_moved => 0,
            Hold::Space => 0,
            Hold::Whole(item) => {
                let by = (f64::from(place.x - self.from.x) / axis.points_a_step()).round() as i64;
                let ends = pass
                    .ends(item)
                    .into_iter()
                    .filter(|&end| end != FOR_EVER)
                    .map(|end| i64::from(end) + by);
                pass.allowed(by + snap::pull(pass, axis, &ends.collect::<Vec<_>>(), &others))
            }
            Hold::End(item @ Item { steps: [first, last], .. }, end) => {
                let step =
                    snap::step_at(pass, axis, place.x, &others).saturating_sub(pass.origin(item));
                let step = match end {
                    0 => step.min(last.saturating_sub(1)),
                    _ if place.x >= axis.across.max => FOR_EVER,
                    _ => step.max(first + 1),
                };
                i64::from(step) - i64::from(item.steps[end])
            }
        };
    }

    fn release(
        self,
        place: Pos2,
        pass: &mut Pass,
        axis: &Axis,
        grips: &[(Item, Rect)],
        adds: bool,
    ) {
        match self.hold {
            Hold::Space if self.has_moved => {
                let band = Rect::from_two_pos(self.from, place);
                let covered = grips
                    .iter()
                    .filter(|grip| grip.1.shrink(2.0).intersects(band) && !is_endless(grip.0))
                    .map(|grip| grip.0);
                let new: Vec<_> = covered.filter(|item| !pass.selected.contains(item)).collect();
                pass.selected.extend(new);
            }
            Hold::Space => {
                pass.send(Command::Seek(snap::step_at(pass, axis, place.x, &[]).min(axis.last())))
            }
            Hold::Whole(_) if self.has_moved => pass.move_selected(self.by),
            Hold::End(bar, _) if self.by != 0 => {
                let trimmed = self.shows(bar, &[]);
                pass.edit(Edit::Items(ItemEdit::Trim(bar, trimmed.steps)));
                *pass.selected = vec![trimmed];
            }
            Hold::Whole(item) | Hold::End(item, _) if !adds && !self.has_moved => {
                *pass.selected = vec![item];
                if !matches!(item.lane, Lane::Layer(_)) {
                    pass.send(Command::Seek(pass.ends(item)[1]));
                }
            }
            _ => {}
        }
    }
}

/// Acts on the pointer, which `response` has for all the lanes. Nothing changes until it is let go.
pub(super) fn update(
    drag: &mut Option<Drag>,
    ui: &Ui,
    response: &Response,
    pass: &mut Pass,
    axis: &Axis,
    grips: &[(Item, Rect)],
) {
    let (place, adds, [is_pressed, is_down, is_released]) = ui.input(|input| {
        let pointer = &input.pointer;
        (
            pointer.latest_pos(),
            input.modifiers.shift || input.modifiers.command,
            [pointer.primary_pressed(), pointer.primary_down(), pointer.primary_released()],
        )
    });
    let Some(place) = place else { return };
    if is_pressed && response.is_pointer_button_down_on() {
        let hold = hold_at(place, grips);
        press(hold, pass, adds);
        *drag = Some(Drag { hold, from: place, has_moved: false, by: 0 });
    }
    // The menu that a right-click opens is for the item under it, or for the selection that holds that.
    if response.secondary_clicked() {
        press(hold_at(place, grips), pass, false);
    }
    match drag.map(|drag| drag.hold).or(response.hovered().then(|| hold_at(place, grips))) {
        Some(Hold::End(..)) => ui.set_cursor_icon(CursorIcon::ResizeHorizontal),
        Some(Hold::Whole(_)) => ui.set_cursor_icon(CursorIcon::Grab),
        _ => {}
    }
    let Some(now) = drag else { return };
    let before = now.by;
    now.follow(place, pass, axis, grips);
    if now.by != before {
        ui.request_repaint();
    }
    if matches!(now.hold, Hold::Space) && now.has_moved {
        ui.painter().rect(
            Rect::from_two_pos(now.from, place),
            0.0,
            MOVING.gamma_multiply(0.1),
            (1.0, MOVING),
            StrokeKind::Inside,
        );
    }
    if is_released {
        now.release(place, pass, axis, grips, adds);
    }
    if !is_down || ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        *drag = None;
    }
}

fn press(hold: Hold, pass: &mut Pass, adds: bool) {
    let (Hold::Whole(item) | Hold::End(item, _)) = hold else {
        return pass.selected.retain(|_| adds);
    };
    match (pass.selected.contains(&item), adds) {
        (true, true) => pass.selected.retain(|other| *other != item),
        (true, false) => {}
        (false, true) => pass.selected.push(item),
        (false, false) => *pass.selected = vec![item],
    }
    let layers = &pass.status.sketch.layers;
    if let Some(position) =
        layers.iter().position(|layer| layer.setting("show").map(Lane::Layer) == Some(item.lane))
    {
        pass.send(Command::Layer(LayerCommand::Select(position)));
    }
}
