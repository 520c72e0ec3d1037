//! How the picture lies in its part of the window: alone, among copies of itself, or on its page.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, TextureId, Vec2};

use crate::export::Form;
use crate::live::Status;
use crate::piece::ExportKind;
use crate::render::PaperLayout;
use crate::sketch::Value;

/// How far inside the cut printers ask for type to stay, in millimetres.
const SAFE_MARGIN: f64 = 5.0;
/// The share of the window that a page takes, so that its edges can be seen.
const PAGE_SHARE: f64 = 0.94;
const TRIM: Color32 = Color32::from_rgb(255, 0, 160);
const SAFE: Color32 = Color32::from_rgb(0, 200, 255);
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));

#[derive(Clone, Copy, Default)]
pub(super) enum Framing {
    #[default]
    Alone,
    /// In the middle of three by three.
    Repeated,
    /// On a page of this colour.
    Page(PaperLayout, Color32),
}

impl Framing {
    /// The page that the export panel has for a print, if its settings make one.
    pub fn page(status: &Status) -> Option<Self> {
        let form = Form { piece: &status.plan, kind: ExportKind::Print };
        let color = match status.sketch.background().map(|index| &status.settings[index]) {
            Some(Value::Color(color)) => color.to_rgb8(),
            _ => [255; 3],
        };
        Some(Self::Page(form.layout()?, Color32::from_rgb(color[0], color[1], color[2])))
    }

    /// The pixels that the picture itself may have, out of those for all of this.
    pub fn room(self, all: [u32; 2]) -> [u32; 2] {
        match self {
            Self::Alone => all,
            Self::Repeated => all.map(|side| (side / 3).max(1)),
            Self::Page(layout, _) => {
                let (whole, own) = (layout.bleed_box().union(layout.picture), layout.picture);
                let zoom =
                    (f64::from(all[0]) / whole.width()).min(f64::from(all[1]) / whole.height());
                [own.width(), own.height()].map(|side| (side * zoom * PAGE_SHARE).max(1.0) as u32)
            }
        }
    }

    pub fn paint(self, painter: &Painter, texture: TextureId, picture: Rect) {
        let draw = |place: Rect| _ = painter.image(texture, place, WHOLE, Color32::WHITE);
        match self {
            Self::Alone => draw(picture),
            Self::Repeated => {
                let shift =
                    |cell: u8| Vec2::new((cell % 3).into(), (cell / 3).into()) - Vec2::splat(1.0);
                (0..9).for_each(|cell| draw(picture.translate(shift(cell) * picture.size())));
            }
            Self::Page(layout, color) => {
                let zoom = f64::from(picture.width()) / layout.picture.width();
                let place = |area: kurbo::Rect| {
                    let size =
                        [area.width(), area.height()].map(|side| (side * zoom).max(0.0) as f32);
                    Rect::from_center_size(picture.center(), size.into())
                };
                let [printed, trim, safe] =
                    [layout.bleed_box(), layout.trim, layout.trim.inset(-SAFE_MARGIN)].map(place);
                painter.rect_filled(printed, 0.0, color);
                draw(picture);
                veil(painter, printed.union(picture), printed, 200);
                veil(painter, printed, trim, 90);
                painter.rect_stroke(trim, 0.0, (1.0, TRIM), StrokeKind::Middle);
                let corners = [
                    safe.left_top(),
                    safe.right_top(),
                    safe.right_bottom(),
                    safe.left_bottom(),
                    safe.left_top(),
                ];
                painter.extend(Shape::dashed_line(&corners, Stroke::new(1.0, SAFE), 6.0, 4.0));
            }
        }
    }
}

/// Darkens what lies between two rectangles.
fn veil(painter: &Painter, outer: Rect, inner: Rect, alpha: u8) {
    let between = outer.with_min_y(inner.top()).with_max_y(inner.bottom());
    for side in [
        outer.with_max_y(inner.top()),
        outer.with_min_y(inner.bottom()),
        between.with_max_x(inner.left()),
        between.with_min_x(inner.right()),
    ] {
        painter.rect_filled(side, 0.0, Color32::from_black_alpha(alpha));
    }
}
