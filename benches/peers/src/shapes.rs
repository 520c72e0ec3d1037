//! A frame of filled shapes. Each peer uses its own call for rectangles, and has its paths ready.

use std::hint::black_box;

use crate::scenes::{ALPHA, Figure, GROUND, SIDE};
use crate::timing::{HEIGHT, WIDTH, median_seconds};

pub fn tiny_skia(figures: &[Figure]) -> f64 {
    use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Rect, Transform};
    let path = |Figure { corners, .. }: &Figure| {
        let mut path = PathBuilder::new();
        path.move_to(corners[0][0], corners[0][1]);
        if let [tip, left, tail, right] = corners[..] {
            path.quad_to(left[0], left[1], tail[0], tail[1]);
            path.quad_to(right[0], right[1], tip[0], tip[1]);
        } else {
            corners[1..].iter().for_each(|&[x, y]| path.line_to(x, y));
        }
        path.close();
        path.finish().filter(|_| corners.len() > 1)
    };
    let paths: Vec<_> = figures.iter().map(path).collect();
    let mut pixmap = Pixmap::new(WIDTH as u32, HEIGHT as u32).expect("a size above zero");
    let (mut paint, still) = (Paint::default(), Transform::identity());
    median_seconds(|| {
        pixmap.fill(Color::from_rgba8(GROUND[0], GROUND[1], GROUND[2], 255));
        for (Figure { corners, color: [red, green, blue] }, path) in figures.iter().zip(&paths) {
            paint.set_color_rgba8(*red, *green, *blue, ALPHA);
            if let Some(path) = path {
                pixmap.fill_path(path, &paint, FillRule::Winding, still, None);
            } else {
                let square = Rect::from_xywh(corners[0][0], corners[0][1], SIDE, SIDE);
                pixmap.fill_rect(square.expect("a size above zero"), &paint, still, None);
            }
        }
        black_box(pixmap.data());
    })
}

/// With its 8-bit pipeline, and the SIMD level that this program was built for.
pub fn vello(figures: &[Figure]) -> f64 {
    use vello_cpu::color::AlphaColor;
    use vello_cpu::kurbo::{BezPath, Point, Rect};
    use vello_cpu::{Level, Pixmap, RenderContext, RenderSettings, Resources};
    let point = |&[x, y]: &[f32; 2]| Point::new(x.into(), y.into());
    let path = |Figure { corners, .. }: &Figure| {
        let mut path = BezPath::new();
        path.move_to(point(&corners[0]));
        if let [tip, left, tail, right] = &corners[..] {
            path.quad_to(point(left), point(tail));
            path.quad_to(point(right), point(tip));
        } else {
            corners[1..].iter().for_each(|corner| path.line_to(point(corner)));
        }
        path.close_path();
        path
    };
    let paths: Vec<_> = figures.iter().map(path).collect();
    let (width, height) = (WIDTH as u16, HEIGHT as u16);
    let settings = RenderSettings { level: Level::baseline(), num_threads: 0 };
    let mut context = RenderContext::new_with(width, height, settings);
    let (mut pixmap, mut resources) = (Pixmap::new(width, height), Resources::new());
    median_seconds(|| {
        context.reset();
        context.set_paint(AlphaColor::from_rgb8(GROUND[0], GROUND[1], GROUND[2]));
        context.fill_rect(&Rect::new(0.0, 0.0, width.into(), height.into()));
        for (Figure { corners, color: [red, green, blue] }, path) in figures.iter().zip(&paths) {
            context.set_paint(AlphaColor::from_rgba8(*red, *green, *blue, ALPHA));
            match &corners[..] {
                [corner] => context
                    .fill_rect(&Rect::from_origin_size(point(corner), (SIDE.into(), SIDE.into()))),
                _ => context.fill_path(path),
            }
        }
        context.flush();
        context.render(black_box(&mut pixmap), &mut resources);
    })
}
