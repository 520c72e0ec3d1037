//! The guides on the picture: drawing a new one, and dragging those that are there.

use egui::{
    Color32, CursorIcon, Event, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2,
};

use super::arrows::{head, on_screen, outlined};
use super::figure::{Figure, Grip, distance_to};
use super::freehand;
use super::selection::{Guiding, length};
use crate::live::{Command, Status};
use crate::math::{Point, Shape, Transform};
use crate::sketch::{GuideEntry, GuideKind, Points, Value};
use crate::studio::handles::to_screen;
use crate::studio::row::Row;

/// In points: how near the pointer must be to take hold of something, and how closely a curve follows the hand.
const NEAR: f32 = 9.0;
const TOLERANCE: f32 = 5.0;

/// Few pictures have this colour.
const SELECTED: Color32 = Color32::from_rgb(255, 200, 40);

#[derive(Clone)]
enum Drag {
    /// The pointer's path so far, in canvas units.
    Drawing(Vec<Point>),
    /// With where it began, the value then, and the way in which a reach grows.
    Moving { grip: Grip, from: Point, start: Value, outward: Point },
}

struct Overlay<'a> {
    status: &'a Status,
    picture: Rect,
    to_screen: Transform,
    figures: Vec<Figure>,
    gesture: u64,
    has_timeline: bool,
}

/// Shows the guides, and returns what the pointer asks for. It takes the picture's clicks.
pub fn show(
    ui: &Ui,
    guiding: &mut Guiding,
    status: &Status,
    picture: Rect,
    (gesture, has_timeline): (u64, bool),
) -> Vec<Command> {
    let figures = status.sketch.guides.iter().map(|guide| Figure::of(status, guide)).collect();
    let to_screen = to_screen(status.canvas, picture);
    let overlay = Overlay { status, picture, to_screen, figures, gesture, has_timeline };
    let response = ui.interact(picture, ui.id().with("guides"), Sense::CLICK | Sense::DRAG);
    let painter = ui.painter().with_clip_rect(picture.expand(NEAR));
    let under =
        response.hover_pos().and_then(|pointer| overlay.hit(pointer, guiding.place(status)));
    if response.hovered() {
        ui.set_cursor_icon(if under.is_some() { CursorIcon::Grab } else { CursorIcon::Crosshair });
    }
    for (place, figure) in overlay.figures.iter().enumerate() {
        overlay.paint(&painter, figure, guiding.place(status) == Some(place));
    }
    match response.interact_pointer_pos() {
        Some(pointer) if response.clicked() => {
            overlay.click(guiding, pointer, response.double_clicked())
        }
        Some(pointer) => {
            overlay.drag(ui, &painter, &response, guiding, pointer).unwrap_or_default()
        }
        None => Vec::new(),
    }
}

/// Where the pointer has been in this pass. A quick hand makes several moves in one. A press or a
/// release has a pass to itself (see `turns`), so during a drag they all belong to it.
fn moves(ui: &Ui) -> Vec<Pos2> {
    let place = |event: &Event| if let Event::PointerMoved(to) = *event { Some(to) } else { None };
    ui.input(|input| input.events.iter().filter_map(place).collect())
}

impl Overlay<'_> {
    fn on_canvas(&self, place: Pos2) -> Point {
        self.to_screen.inverse().apply(<[f32; 2]>::from(place))
    }

    /// A handle that has left the canvas can still be brought back.
    fn handle_at(&self, point: Point) -> Pos2 {
        self.picture.shrink(2.0).clamp(on_screen(self.to_screen, point))
    }

    /// As shares of the canvas, so that the guide keeps its place if the canvas is given another shape.
    fn text_of(&self, point: Point) -> String {
        let share =
            |at: f32, axis: usize| (at / self.status.canvas[axis] as f32 * 1000.0).round() / 10.0;
        format!("{}%,{}%", share(point.x, 0), share(point.y, 1))
    }

    /// The guide under the pointer, and its part. Handles come before lines.
    fn hit(&self, pointer: Pos2, selected: Option<usize>) -> Option<(usize, Grip)> {
        let (point, mut near) = (self.on_canvas(pointer), Vec::new());
        for (place, figure) in self.figures.iter().enumerate() {
            let handles = figure.handles(selected == Some(place)).into_iter();
            near.extend(
                handles.map(|(grip, at)| (self.handle_at(at).distance(pointer), place, grip)),
            );
            let grip = if figure.points.is_empty() { Grip::At } else { Grip::Line };
            let lines =
                figure.lines.iter().map(|line| distance_to(line, point) * self.to_screen.zoom());
            near.extend(lines.map(|far| (far, place, grip)));
        }
        let rank = |&(far, _, grip): &(f32, usize, Grip)| {
            far + if grip == Grip::Line { NEAR } else { 0.0 }
        };
        let nearest =
            near.into_iter().filter(|own| own.0 < NEAR).min_by(|a, b| rank(a).total_cmp(&rank(b)));
        nearest.map(|(_, place, grip)| (place, grip))
    }

    fn setting(guide: &GuideEntry, grip: Grip) -> Option<usize> {
        guide.setting(match grip {
            Grip::Point(_) | Grip::Line => "points",
            Grip::At => "at",
            Grip::Reach => "reach",
        })
    }

    fn ask(&self, index: usize, text: &str) -> Vec<Command> {
        Row::new(self.status, index, self.gesture, self.has_timeline).ask(text)
    }

    /// A click selects. A second one takes a point away, or adds one to a line.
    fn click(&self, guiding: &mut Guiding, pointer: Pos2, is_double: bool) -> Vec<Command> {
        let (status, point) = (self.status, self.on_canvas(pointer));
        let Some((place, grip)) = self.hit(pointer, guiding.place(status)) else {
            if matches!(guiding.tool, GuideKind::Curve | GuideKind::Obstacle) {
                guiding.selected.clear();
                return Vec::new();
            }
            let values = vec![("at", self.text_of(point)), ("reach", length(status, 0.12))];
            return vec![guiding.add(status, guiding.tool, values)];
        };
        let guide = &status.sketch.guides[place];
        guiding.selected = guide.name.into();
        let index = Self::setting(guide, grip).filter(|_| is_double);
        let Some((index, Value::Points(points))) =
            index.map(|index| (index, &status.settings[index]))
        else {
            return Vec::new();
        };
        let mut texts: Vec<_> = points.0.iter().map(ToString::to_string).collect();
        match grip {
            Grip::Point(i) => drop(texts.remove(i)),
            _ => texts.insert(self.figures[place].place_for(point), self.text_of(point)),
        }
        self.ask(index, &texts.join(";"))
    }

    fn drag(
        &self,
        ui: &Ui,
        painter: &Painter,
        response: &Response,
        guiding: &mut Guiding,
        pointer: Pos2,
    ) -> Option<Vec<Command>> {
        let (status, primary) = (self.status, PointerButton::Primary);
        if response.drag_started_by(primary) {
            let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let drag = self.begin(guiding, origin);
            ui.data_mut(|data| data.insert_temp(response.id, drag));
        }
        let has_ended = response.drag_stopped_by(primary);
        (response.dragged_by(primary) || has_ended).then_some(())?;
        match ui.data(|data| data.get_temp::<Option<Drag>>(response.id))?? {
            Drag::Moving { grip, from, start, outward } => {
                let index = Self::setting(&status.sketch.guides[guiding.place(status)?], grip)?;
                let by = self.on_canvas(pointer) - from;
                let moved = match start {
                    Value::Point(at) => Value::Point(at.moved(by, status.canvas)),
                    Value::Points(Points(points)) => {
                        let is_held = |i| grip == Grip::Line || grip == Grip::Point(i);
                        let own = points.iter().enumerate();
                        let own =
                            own.map(
                                |(i, &at)| {
                                    if is_held(i) { at.moved(by, status.canvas) } else { at }
                                },
                            );
                        Value::Points(Points(own.collect()))
                    }
                    reach => status.sketch.specs[index]
                        .nearest(reach.number()? + f64::from(by.dot(outward)), 3),
                };
                Some(self.ask(index, &moved.to_string()))
            }
            Drag::Drawing(mut path) => {
                path.extend(moves(ui).into_iter().chain([pointer]).map(|to| self.on_canvas(to)));
                path.dedup();
                self.paint_drawing(painter, guiding.tool, &path);
                let values = has_ended.then(|| self.drawn(guiding.tool, &path)).flatten();
                ui.data_mut(|data| data.insert_temp(response.id, Some(Drag::Drawing(path))));
                Some(vec![guiding.add(status, guiding.tool, values?)])
            }
        }
    }

    fn begin(&self, guiding: &mut Guiding, origin: Pos2) -> Option<Drag> {
        let (status, from) = (self.status, self.on_canvas(origin));
        let Some((place, grip)) = self.hit(origin, guiding.place(status)) else {
            return Some(Drag::Drawing(vec![from]));
        };
        guiding.selected = status.sketch.guides[place].name.into();
        let start = status.settings[Self::setting(&status.sketch.guides[place], grip)?].clone();
        Some(Drag::Moving { grip, from, start, outward: self.figures[place].ruler?.1 })
    }

    /// The values of the guide that a path draws, unless it is too small to be meant.
    fn drawn(&self, kind: GuideKind, path: &[Point]) -> Option<Vec<(&'static str, String)>> {
        let (first, last, point) = (*path.first()?, *path.last()?, 1.0 / self.to_screen.zoom());
        (Shape::polyline(path).bounds().size.length() > NEAR * point).then_some(())?;
        let points = |is_closed| {
            let points = freehand::fit(path, is_closed, TOLERANCE * point);
            (
                "points",
                points.into_iter().map(|point| self.text_of(point)).collect::<Vec<_>>().join(";"),
            )
        };
        Some(match kind {
            GuideKind::Curve => vec![points(false), ("reach", length(self.status, 0.15))],
            GuideKind::Obstacle => vec![
                points(true),
                ("smooth", "true".into()),
                ("margin", "0".into()),
                ("gap", "0".into()),
                ("reach", length(self.status, 0.1)),
            ],
            _ => vec![
                ("at", self.text_of(first)),
                ("reach", first.distance(last).round().clamp(1.0, 10_000.0).to_string()),
            ],
        })
    }

    fn line(&self, points: &[Point]) -> Vec<Pos2> {
        points.iter().map(|&point| on_screen(self.to_screen, point)).collect()
    }

    fn paint_drawing(&self, painter: &Painter, kind: GuideKind, path: &[Point]) {
        let line = match kind {
            GuideKind::Curve | GuideKind::Obstacle => path.to_vec(),
            _ => Shape::circle(path[0], path[0].distance(path[path.len() - 1])).points_along(96),
        };
        outlined(painter, &[self.line(&line)], 2.0, SELECTED);
    }

    fn paint(&self, painter: &Painter, figure: &Figure, is_selected: bool) {
        let color = match is_selected {
            true => SELECTED,
            false => Color32::from_gray(if figure.is_enabled { 255 } else { 120 }),
        };
        let mut lines: Vec<_> = figure.lines.iter().map(|line| self.line(line)).collect();
        lines.extend(self.direction_marks(figure));
        outlined(painter, &lines, 2.0, color);
        if let Some((from, way)) = figure.ruler.filter(|_| is_selected) {
            let ruler = self.line(&[from, from + way * figure.reach]);
            let is_round = matches!(figure.kind, GuideKind::Vortex | GuideKind::Attractor);
            let rim = Shape::circle(from, figure.reach).lines(0.1).into_iter().filter(|_| is_round);
            outlined(
                painter,
                &Vec::from_iter(rim.map(|rim| self.line(&rim)).chain([ruler])),
                0.75,
                color,
            );
        }
        for (grip, at) in figure.handles(is_selected) {
            let (middle, edge) = (self.handle_at(at), (1.5, Color32::from_black_alpha(220)));
            match grip {
                Grip::Reach => {
                    _ = painter.rect(
                        Rect::from_center_size(middle, Vec2::splat(9.0)),
                        0.0,
                        color,
                        edge,
                        egui::StrokeKind::Outside,
                    )
                }
                _ => _ = painter.circle(middle, 4.5, Color32::WHITE, (edge.0, edge.1)),
            }
        }
    }

    /// Arrowheads that show which way it sends the flow.
    fn direction_marks(&self, figure: &Figure) -> Vec<Vec<Pos2>> {
        let barbs = |at: Pos2, turns: f32| {
            let way = Vec2::from(<[f32; 2]>::from(Point::from_turns(turns)))
                * 8.0_f32.copysign(figure.strength);
            head(at + way / 2.0, way)
        };
        let round = |turn: f32| {
            let middle = self.handle_at(figure.at.unwrap_or_default());
            let place =
                move |turns| middle + Vec2::from(<[f32; 2]>::from(Point::from_turns(turns))) * 18.0;
            [0.125, 0.375, 0.625, 0.875].map(|turns| barbs(place(turns), turns + turn)).into()
        };
        match figure.kind {
            GuideKind::Curve => {
                let curve = Shape::curve(&figure.points);
                let mark = |share| {
                    barbs(on_screen(self.to_screen, curve.point_at(share)), curve.heading_at(share))
                };
                [0.15, 0.38, 0.62, 0.85].map(mark).into()
            }
            GuideKind::Vortex => round(0.25),
            GuideKind::Attractor => round(0.5),
            GuideKind::Obstacle => Vec::new(),
        }
    }
}
