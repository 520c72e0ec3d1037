//! Drawing the lanes: a bar for each layer, the cuts, each parameter's keyframes, and the live changes.

use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, Ui, Vec2};

use super::axis::{Axis, lane};
use super::pass::Pass;
use crate::live::Status;
use crate::piece::{Item, LOOKS, Lane, Subject};
use crate::sketch::{Layer, LayerSettings, is_same, steps_in};
use crate::studio::controls::{MOVING, ink};
use crate::studio::words::whole_label;
use crate::timeline::Event;

const HEIGHT: f32 = 17.0;
const BAR: Color32 = Color32::from_rgb(62, 92, 104);
const CUT: Color32 = Color32::from_rgb(130, 210, 160);

/// The sign of a keyframe.
pub(crate) fn diamond(ui: &Ui, middle: Pos2, is_filled: bool, color: Color32) {
    let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| middle + 4.5 * way);
    let fill = if is_filled { color } else { Color32::from_gray(16) };
    ui.painter().add(Shape::convex_polygon(corners.to_vec(), fill, Stroke::new(1.0, color)));
}

/// The lanes that hold these items. The cuts have one in any case, under the layers.
fn lanes_of(items: &[Item]) -> Vec<Lane> {
    let mut lanes: Vec<Lane> = Vec::new();
    let (layers, rest): (Vec<_>, Vec<_>) =
        items.iter().map(|item| item.lane).partition(|lane| matches!(lane, Lane::Layer(_)));
    for lane in layers.into_iter().chain([Lane::Cuts]).chain(rest) {
        if !lanes.contains(&lane) {
            lanes.push(lane);
        }
    }
    lanes
}

pub(super) fn height(items: &[Item]) -> f32 {
    lanes_of(items).len() as f32 * (HEIGHT + 1.0)
}

pub(super) fn name(status: &Status, lane: Lane) -> String {
    let sketch = &status.sketch;
    match lane {
        Lane::Layer(index) => sketch.specs[index].groups[0].name.into(),
        Lane::Cuts => "Cuts".into(),
        Lane::Keys(index) => whole_label(sketch, index),
        Lane::Live(Subject::Parameter(index)) => format!("Live: {}", whole_label(sketch, index)),
        Lane::Live(Subject::Pointer) => "Live: Stirring".into(),
        Lane::Live(Subject::Microphone) => "Live: Microphone".into(),
        Lane::Live(Subject::Blackout) => "Live: Blackout".into(),
        Lane::Live(Subject::Clearing) => "Live: Clearing".into(),
    }
}

/// A look's number if the cut goes to one, or else its seed.
fn cut_name(status: &Status, cut: &Event) -> String {
    let is_it = |slot: &usize| {
        status.plan.looks[*slot].as_ref().is_some_and(|look| {
            look.seed.is_some_and(|seed| cut.seed.is_none_or(|own| own == seed))
                && cut
                    .set
                    .iter()
                    .all(|(index, value)| look.value(*index).is_some_and(|own| is_same(own, value)))
        })
    };
    (0..LOOKS.len())
        .find(is_it)
        .map_or(cut.seed.map_or("Change".into(), |seed| seed.to_string()), |slot| {
            format!("Look {}", LOOKS[slot])
        })
}

/// The steps over which a lane's layer fades in, and out.
fn fades(status: &Status, lane: Lane) -> [f64; 2] {
    let is_it = |layer: &&Layer| layer.setting("show").map(Lane::Layer) == Some(lane);
    status.sketch.layers.iter().find(is_it).map_or([0.0; 2], |layer| {
        let settings = LayerSettings::of(&status.settings[layer.settings.clone()], status.canvas);
        settings.fade_seconds().map(|seconds| steps_in(seconds.into()))
    })
}

/// Draws the items that are in view, each where `shown` says it is now, and returns where each can be taken hold of.
pub(super) fn show(
    ui: &mut Ui,
    pass: &Pass,
    axis: &Axis,
    items: &[Item],
    shown: &dyn Fn(Item) -> Item,
) -> Vec<(Item, Rect)> {
    let (status, mut grips) = (pass.status, Vec::new());
    for own in lanes_of(items) {
        let area = lane(ui, axis, &name(status, own), HEIGHT);
        let painter = ui.painter().with_clip_rect(area.expand2([5.0, 0.0].into()));
        super::song::grid(&painter, area, axis, pass.beats);
        let members: Vec<_> = items.iter().copied().filter(|item| item.lane == own).collect();
        let across = |item: Item| pass.ends(shown(item)).map(|step| axis.x(step.into()));
        if let (Lane::Keys(_), Some(&last)) = (own, members.last()) {
            painter.hline(
                area.left()..=axis.across.clamp(across(last)[0]),
                area.center().y,
                Stroke::new(1.0, Color32::from_gray(90)),
            );
        }
        for (position, &item) in members.iter().enumerate() {
            let [left, right] = across(item);
            if right < area.left() - 1.0 || left > area.right() + 1.0 {
                continue;
            }
            let body = Rect::from_x_y_ranges(
                left.max(area.left())..=right.min(area.right()),
                area.y_range().shrink(1.0),
            );
            let is_selected = pass.selected.contains(&item);
            let color = |usual| if is_selected { MOVING } else { usual };
            let write = |text: String, until: f32, color| {
                let lines = painter.layout_no_wrap(text, FontId::proportional(10.0), color);
                let frame = Align2::LEFT_CENTER
                    .anchor_size(body.left_center() + Vec2::RIGHT * 7.0, lines.size());
                if frame.right() < until {
                    painter.galley(frame.min, lines, color);
                }
            };
            match own {
                Lane::Layer(_) => {
                    painter.rect_filled(
                        body,
                        3.0,
                        if is_selected { MOVING.gamma_multiply(0.6) } else { BAR },
                    );
                    let lengths =
                        fades(status, own).map(|steps| (steps * axis.points_a_step()) as f32);
                    for (x, length) in [(left, lengths[0]), (right, -lengths[1])] {
                        let full = Pos2::new((x + length).clamp(left, right), body.top());
                        let corner =
                            vec![Pos2::new(x, body.bottom()), Pos2::new(x, body.top()), full];
                        if length != 0.0 {
                            painter.add(Shape::convex_polygon(
                                corner,
                                Color32::from_black_alpha(130),
                                Stroke::NONE,
                            ));
                        }
                    }
                    for x in [body.left() + 2.5, body.right() - 2.5] {
                        painter.vline(
                            x,
                            body.y_range().shrink(3.0),
                            (1.5, Color32::from_gray(200)),
                        );
                    }
                    write(name(status, own), body.right() - 4.0, Color32::WHITE);
                }
                Lane::Cuts => {
                    let cut = status.items.event_of(item);
                    let faded = left
                        + (f64::from(cut.map_or(0, |cut| cut.glide)) * axis.points_a_step()) as f32;
                    let ramp = vec![
                        body.left_bottom(),
                        Pos2::new(faded, body.top()),
                        Pos2::new(faded, body.bottom()),
                    ];
                    if faded > left {
                        painter.add(Shape::convex_polygon(
                            ramp,
                            color(CUT).gamma_multiply(0.35),
                            Stroke::NONE,
                        ));
                    }
                    painter.rect_filled(body.expand2([2.0, 0.0].into()), 1.0, color(CUT));
                    let next =
                        members.get(position + 1).map_or(area.right(), |&next| across(next)[0]);
                    write(
                        cut.map_or(String::new(), |cut| cut_name(status, cut)),
                        next - 3.0,
                        color(ink(false)),
                    );
                }
                Lane::Keys(_) => diamond(ui, body.center(), true, color(ink(true))),
                Lane::Live(_) => {
                    _ = painter.rect_filled(
                        body.expand2([3.0, -3.0].into()),
                        3.0,
                        color(Color32::from_gray(140)),
                    )
                }
            }
            grips.push((item, body.expand2([5.0, 1.0].into())));
        }
    }
    grips
}

/// Says how to begin, while there are only layers.
pub(super) fn hint(ui: &mut Ui, items: &[Item]) {
    if items.iter().all(|item| matches!(item.lane, Lane::Layer(_))) {
        ui.add_space(3.0);
        ui.weak("Press C to cut to a new seed. To animate a parameter, click the diamond by its name, go to another moment, and change it.");
    }
}
