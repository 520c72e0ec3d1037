//! Brushes: what every medium must do, and what marks each one out.

use flowfield::prelude::*;

use crate::scratch::{Draw, piece, plotted, shown};
use crate::support::*;

const MEDIA: [Medium; 5] =
    [Medium::Pencil, Medium::Charcoal, Medium::Dry, Medium::Marker, Medium::Watercolor];
const NAMES: [&str; 5] = ["pencil", "charcoal", "dry", "marker", "watercolor"];
const BLUE: u32 = 0x2050b0;

/// A blue brush on white paper, in the medium that the seed counts to.
fn brush(cx: &Context, canvas: &mut Canvas, width: f32) -> Brush {
    canvas.background(WHITE);
    Brush::new(MEDIA[cx.seed() as usize], Stroke::new(width, Color::hex(BLUE)))
}

fn painted(medium: Medium, side: u32, step: u32, draw: Draw) -> Picture {
    let mut piece = piece(draw);
    piece.set_seed(MEDIA.iter().position(|&own| own == medium).unwrap() as u32);
    shown(&piece, [side; 2], step)
}

/// The share of the red light that is taken away, in each pixel of a box on a canvas of 200 units.
fn darkness(picture: &Picture, [left, top, right, bottom]: [usize; 4]) -> Vec<f64> {
    let zoom = picture.size[0] / 200;
    let row = |y| (left * zoom..right * zoom).map(move |x| 1.0 - light(picture.at(x, y)[0]));
    (top * zoom..bottom * zoom).flat_map(row).collect()
}

fn tone(picture: &Picture, area: [usize; 4]) -> f64 {
    mean(darkness(picture, area).into_iter())
}

fn across(y: f32) -> [Point; 2] {
    [Point::new(10.0, y), Point::new(190.0, y)]
}

fn wave(y: f32) -> Vec<Point> {
    (0..=90)
        .map(|i| Point::new(10.0 + 2.0 * i as f32, y + 12.0 * Point::from_turns(i as f32 / 60.0).y))
        .collect()
}

const SAMPLER: Draw = |cx, canvas| {
    canvas.clear();
    for (y, width) in [(20.0, 0.6), (30.0, 2.4), (50.0, 9.0), (90.0, 36.0)] {
        let brush = brush(cx, canvas, width);
        canvas.brush(&wave(y), brush);
    }
    let [thin, wide] = [1.5, 8.0].map(|width| brush(cx, canvas, width));
    canvas.hatch(&Shape::circle([50.0, 160.0], 30.0), 5.0, 0.1, thin);
    canvas.brush_fill(&Shape::circle([140.0, 160.0], 30.0), wide);
};

#[test]
fn each_medium_has_the_same_marks_at_a_tenth_of_the_size() {
    for medium in MEDIA {
        let [small, large] = [100, 1000].map(|side| painted(medium, side, 0, SAMPLER));
        let (small, large) = (small.shrunk(1), large.shrunk(10));
        let error = mean(small.iter().zip(&large).map(|(&a, &b)| (level(a) - level(b)).abs()));
        let [small, large] = [small, large].map(|lights| 1.0 - mean(lights.into_iter()));
        assert!(
            error < 5.0 && (small / large - 1.0).abs() < 0.06,
            "{medium:?}: {error}, {small} {large}"
        );
    }
}

#[test]
fn each_medium_has_the_same_bits_on_every_level_and_any_threads() {
    let desk = Desk::new();
    let layer = |name: &str| {
        let values = format!("params = {{ brush = '{name}', width = 30 }}");
        format!(
            "[[layers]]\nname = '{name}'\nsketch = 'ribbons'\nseed = {}\n{values}\n",
            name.len()
        )
    };
    desk.write("a.toml", format!("canvas = [300, 200]\n{}", NAMES.map(layer).concat()));
    let first = desk.still("a.toml --size 450");
    for (level, threads) in levels().into_iter().zip([1, 7, 2].into_iter().cycle()) {
        desk.sh(&format!(
            "FLOWFIELD_SIMD={level} flowfield render still.png --threads {threads} -o b.png"
        ));
        assert!(desk.picture("b.png") == first, "{level}");
    }
}

#[test]
fn fills_and_hatching_have_the_same_bits_on_every_level() {
    let bytes = MEDIA.map(|medium| painted(medium, 300, 0, SAMPLER).bytes).concat();
    if std::env::var_os("FLOWFIELD_SIMD").is_some() {
        return println!(
            "bits {}.",
            bytes.iter().fold(0_u64, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
        );
    }
    assert_same_bits_on_every_level(
        "brushes::fills_and_hatching_have_the_same_bits_on_every_level",
    );
}

#[test]
fn grain_stands_still_from_step_to_step_and_hardly_changes_as_a_stroke_creeps() {
    for medium in MEDIA {
        assert!(painted(medium, 200, 0, SAMPLER) == painted(medium, 200, 7, SAMPLER), "{medium:?}");
        let [first, crept, other] = [0, 1, 2].map(|step| {
            painted(medium, 400, step, |cx, canvas| {
                canvas.clear();
                let brush = brush(cx, canvas, 30.0).seed((cx.step() / 2).into());
                canvas.brush(&wave(100.0 + 0.02 * (cx.step() % 2) as f32), brush);
            })
        });
        let [near, far] = [crept, other].map(|own| mean_change(&own.bytes, &first.bytes));
        assert!(near < far / 5.0, "{medium:?}: {near} {far}");
    }
}

#[test]
fn more_pressure_lays_more_ink() {
    for medium in MEDIA {
        let picture = painted(medium, 400, 0, |cx, canvas| {
            for (y, pressures) in [(50.0, [0.15, 1.0]), (150.0, [1.0, 0.15])] {
                let brush = brush(cx, canvas, 16.0).seed(1).pressure(pressures);
                canvas.brush(&across(y), brush);
            }
        });
        let [light, hard] = [50, 150].map(|y| tone(&picture, [15, y - 20, 50, y + 20]));
        assert!(hard > 1.15 * light && light > 0.0, "{medium:?}: {light} {hard}");
    }
}

#[test]
fn the_media_catch_on_one_paper_and_more_so_on_a_rough_one() {
    // Each pixel's darkness less that of those around it.
    let grain = |medium, step| {
        let picture = painted(medium, 600, step, |cx, canvas| {
            canvas.clear();
            canvas.tooth(cx.step() as f32);
            let brush = brush(cx, canvas, 60.0).pressure([0.45]).seed(cx.seed().into());
            canvas.brush(&across(100.0), brush);
        });
        let all = darkness(&picture, [60, 90, 140, 110]);
        all.windows(17).map(|run| run[8] - mean(run.iter().copied())).collect::<Vec<_>>()
    };
    let dot = |a: &[f64], b: &[f64]| mean(a.iter().zip(b).map(|(a, b)| a * b));
    let [pencil, charcoal, watercolor] = [0, 1, 4].map(|index| {
        let [smooth, rough] = [0, 1].map(|tooth| grain(MEDIA[index], tooth));
        assert!(dot(&rough, &rough) > 1.5 * dot(&smooth, &smooth), "{:?}", MEDIA[index]);
        rough
    });
    let likeness =
        |other: &[f64]| dot(&pencil, other) / (dot(&pencil, &pencil) * dot(other, other)).sqrt();
    // Dry media lie on the peaks, and pigment settles between them.
    assert!(
        likeness(&charcoal) > 0.3 && likeness(&watercolor) < -0.15,
        "{} {}",
        likeness(&charcoal),
        likeness(&watercolor)
    );
}

#[test]
fn a_dry_brush_runs_out() {
    let picture = painted(Medium::Dry, 400, 0, |cx, canvas| {
        for y in [40.0, 80.0, 120.0, 160.0] {
            let brush = brush(cx, canvas, 20.0);
            canvas.brush(&across(y), brush);
        }
    });
    let [start, end] = [20, 150].map(|x| tone(&picture, [x, 0, x + 30, 200]));
    assert!(start > 1.4 * end && end > 0.0, "{start} {end}");
}

#[test]
fn a_marker_darkens_where_it_crosses_itself_and_watercolour_runs_together() {
    let gain = |medium| {
        let picture = painted(medium, 400, 0, |cx, canvas| {
            let eight = |i: u32| Point::from_turns(0.03 + i as f32 / 220.0);
            let points: Vec<_> = (0..=200)
                .map(eight)
                .map(|at| cx.center() + Point::new(80.0 * at.x, 160.0 * at.x * at.y))
                .collect();
            let brush = brush(cx, canvas, 14.0).opacity(0.4);
            canvas.brush(&points, brush);
        });
        let arms = [[86, 72], [114, 72], [86, 128], [114, 128]]
            .map(|[x, y]| tone(&picture, [x - 2, y - 2, x + 2, y + 2]));
        tone(&picture, [98, 98, 102, 102]) / mean(arms.into_iter())
    };
    let [marker, watercolor] = [Medium::Marker, Medium::Watercolor].map(gain);
    assert!(marker > 1.3 && watercolor < 1.25, "{marker} {watercolor}");
}

#[test]
fn watercolour_mixes_as_pigment_darkens_at_its_edges_and_bleeds() {
    let picture = painted(Medium::Watercolor, 200, 0, |_, canvas| {
        canvas.background(WHITE);
        for color in [0x3080d0, 0xf8e020] {
            canvas.brush_fill(
                &Shape::circle([100.0, 100.0], 70.0),
                Brush::watercolor(10.0, Color::hex(color)),
            );
        }
    });
    let [red, green, blue, _] = picture.at(100, 100).map(i32::from);
    assert!(green > red + 20 && green > blue + 20, "{red} {green} {blue}");

    let [crisp, wet] = [0, 1].map(|bleed| {
        painted(Medium::Watercolor, 800, bleed, |cx, canvas| {
            canvas.clear();
            let brush = brush(cx, canvas, 40.0).opacity(0.4).bleed(cx.step() as f32);
            canvas.brush_fill(&Shape::rect([-100.0, 60.0], [400.0, 80.0]), brush);
        })
    });
    let darkest = |rows: [usize; 2]| {
        mean((0..200).map(|x| {
            darkness(&crisp, [x, rows[0], x + 1, rows[1]]).into_iter().fold(0.0, f64::max)
        }))
    };
    assert!(
        darkest([50, 70]) > 1.1 * darkest([90, 110]),
        "{} {}",
        darkest([50, 70]),
        darkest([90, 110])
    );
    let [crisp, wet] =
        [crisp, wet].map(|own| tone(&own, [0, 0, 200, 56]) + tone(&own, [0, 144, 200, 200]));
    assert!(wet > 2.0 * crisp, "{crisp} {wet}");
}

#[test]
fn a_fill_stays_about_inside_its_shape_and_leaves_a_hole_open() {
    for medium in MEDIA {
        let picture = painted(medium, 200, 0, |cx, canvas| {
            let frame = Shape::rect([30.0, 30.0], [140.0, 140.0])
                .cut(&Shape::rect([70.0, 70.0], [60.0, 60.0]));
            let brush = brush(cx, canvas, 5.0);
            canvas.brush_fill(&frame, brush);
        });
        let [inside, hole, outside] = [[35, 35, 165, 65], [82, 82, 118, 118], [0, 0, 200, 18]]
            .map(|area| tone(&picture, area));
        assert!(
            inside > 0.25 && hole < 0.002 && outside < 0.002,
            "{medium:?}: {inside} {hole} {outside}"
        );
    }
}

#[test]
fn a_plot_has_each_strokes_middle_line() {
    let lines = plotted(0, |_, canvas| {
        for (medium, y) in MEDIA.into_iter().zip([20.0, 60.0, 100.0, 140.0, 180.0]) {
            canvas.brush(&across(y), Brush::new(medium, Stroke::new(30.0, WHITE)));
        }
    });
    let mut rows: Vec<_> =
        lines.iter().map(|line| [line[0].y, line[line.len() - 1].y].map(f32::round)).collect();
    rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_eq!(rows, [20.0, 60.0, 100.0, 140.0, 180.0].map(|y| [y; 2]));

    // Planned for a pen, a clean ribbon is filled with many passes.
    let desk = Desk::new();
    let [clean, dry] = ["clean", "dry"].map(|brush| {
        desk.run(&format!("render ribbons --set brush={brush} -o a.svg"));
        desk.read("a.svg").len()
    });
    assert!(dry > 2000 && clean > 3 * dry, "{clean} {dry}");
}

#[test]
fn a_tile_in_any_medium_has_no_seam() {
    let desk = Desk::new();
    for name in NAMES {
        let tile = desk.still(&format!(
            "ribbons --seed 7 --tile --canvas 240x240 --size 480 --set brush={name}"
        ));
        let step = |a: usize, b: usize| {
            let pairs = (0..480)
                .flat_map(|i| [[tile.at(a, i), tile.at(b, i)], [tile.at(i, a), tile.at(i, b)]]);
            mean(pairs.map(|[a, b]| mean_change(&a, &b)))
        };
        let usual = mean((0..479).map(|i| step(i, i + 1)));
        assert!(step(479, 0) < 1.5 * usual, "{name}: {} {usual}", step(479, 0));
    }
}

#[test]
fn odd_strokes_draw_something_sensible_or_nothing() {
    for medium in MEDIA {
        let nothing = painted(medium, 200, 0, |cx, canvas| {
            let nowhere = Point::new(f32::NAN, f32::INFINITY);
            for (points, width) in [
                (&[][..], 9.0),
                (&[nowhere; 3], 9.0),
                (&across(9.0), 0.0),
                (&across(9.0), -4.0),
                (&across(9.0), f32::NAN),
            ] {
                let brush = brush(cx, canvas, width);
                canvas.brush(points, brush.clone());
                canvas.hatch(&Shape::polygon(points), 0.0, f32::NAN, brush.clone());
                canvas.brush_fill(&Shape::new(), brush);
            }
        });
        assert_eq!(tone(&nothing, [0, 0, 200, 200]), 0.0, "{medium:?}");
        let dab = painted(medium, 200, 0, |cx, canvas| {
            let brush = brush(cx, canvas, 30.0).pressure([f32::INFINITY]).bleed(f32::NAN);
            canvas.brush(&[cx.center(); 2], brush);
        });
        assert!(
            tone(&dab, [90, 90, 110, 110]) > 0.02 && tone(&dab, [0, 0, 200, 60]) == 0.0,
            "{medium:?}"
        );
        let huge = painted(medium, 64, 0, |cx, canvas| {
            let dense: Vec<_> =
                (0..100_000).map(|i| Point::from_turns(i as f32 / 7.3) * 90.0).collect();
            for width in [1e4, 1e30, f32::INFINITY] {
                let brush = brush(cx, canvas, width);
                canvas.brush(&dense, brush.clone());
                canvas.brush(&[Point::new(-1e30, 1e30), Point::new(1e30, -1e30)], brush.clone());
                canvas.brush_fill(&Shape::circle(cx.center(), 50.0), brush);
            }
            let fine = brush(cx, canvas, 1e-6);
            canvas.brush_fill(&Shape::circle(cx.center(), 1e9), fine);
        });
        // Blue paint never makes the red light the stronger, as a number that is not one would.
        assert!(huge.pixels().iter().all(|pixel| pixel[2] >= pixel[0]), "{medium:?}");
        assert!(huge.pixels().iter().any(|pixel| pixel[2] > pixel[0]), "{medium:?}");
    }
}

#[test]
fn a_wrong_brush_or_tooth_is_refused() {
    let desk = Desk::new();
    desk.fails("render ribbons --set brush=watercolour -o a.png", 2, &["watercolor"]);
    desk.fails("render portrait --set tooth=2 -o a.png", 2, &["use 0 to 1"]);
}

#[test]
fn words_take_the_place_of_the_wide_ribbons_and_stay_inside_them() {
    let desk = Desk::new();
    let piece = "ribbons --seed 3 --set palette=#000,#000 --set background=#fff";
    let [plain, worded] =
        ["", "--set 'words=slow water'"].map(|more| desk.still(&format!("{piece} {more}")));
    let inked =
        |picture: &Picture| picture.pixels().iter().map(|pixel| pixel[0] < 128).collect::<Vec<_>>();
    let (plain, worded) = (inked(&plain), inked(&worded));
    let count = |kept: fn(bool, bool) -> bool| {
        plain.iter().zip(&worded).filter(|(a, b)| kept(**a, **b)).count()
    };
    let (both, lost, stray) = (count(|a, b| a && b), count(|a, b| a && !b), count(|a, b| !a && b));
    assert!(lost > both / 2 && both > 20_000 && stray < both / 20, "{both} {lost} {stray}");
}
