//! Plots that are planned for a real pen, checked from their SVG.

use std::collections::HashMap;

use flowfield::prelude::*;

use crate::plots::layers;
use crate::scratch::{self, Draw, length};
use crate::support::*;

type Lines = Vec<Vec<Point>>;

/// Points along a line, at most `step` apart.
fn walk(line: &[Point], step: f32) -> impl Iterator<Item = Point> {
    line.windows(2).flat_map(move |side| {
        let count = (side[0].distance(side[1]) / step).ceil() as u32;
        (0..=count).map(move |i| side[0].lerp(side[1], i as f32 / count.max(1) as f32))
    })
}

/// How often the nib comes over each of many spots, a third of its width apart.
fn passes(lines: &[Vec<Point>], nib: f32) -> HashMap<[i32; 2], u32> {
    let (pitch, mut seen, mut clock) = (nib / 3.0, HashMap::<[i32; 2], (u32, u32)>::new(), 0);
    for line in lines {
        clock += 2;
        for point in walk(line, nib / 4.0) {
            clock += 1;
            let [x, y] = [point.x, point.y].map(|along| (along / pitch).round() as i32);
            for spot in (0..25).map(|i| [x + i % 5 - 2, y + i / 5 - 2]) {
                if point.distance(spot.map(|i| i as f32 * pitch).into()) <= nib / 2.0 {
                    let (count, last) = seen.entry(spot).or_default();
                    *count += u32::from(std::mem::replace(last, clock) + 1 != clock);
                }
            }
        }
    }
    seen.into_iter().map(|(spot, (count, _))| (spot, count)).collect()
}

fn travel(lines: &[Vec<Point>]) -> f32 {
    lines.windows(2).map(|pair| pair[0].last().unwrap().distance(pair[1][0])).sum()
}

/// The travel that vpype's `linesort` would come to: from the first line, always to the nearest end.
fn sorted_travel(lines: &[Vec<Point>]) -> f32 {
    let mut left: Vec<[Point; 2]> =
        lines.iter().map(|line| [line[0], line[line.len() - 1]]).collect();
    let (mut pen, mut sum) = (left.remove(0)[1], 0.0);
    while !left.is_empty() {
        let far = |end: &usize| pen.distance(left[end / 2][end % 2]);
        let end = (0..2 * left.len()).min_by(|a, b| far(a).total_cmp(&far(b))).unwrap();
        sum += far(&end);
        pen = left.swap_remove(end / 2)[1 - end % 2];
    }
    sum
}

#[test]
fn the_pens_rules_hold_for_every_sketch_that_plots() {
    let desk = Desk::new();
    let hard = [
        "flowfield --set edge=bounce",
        "flowfield --set lifetime=0 --set field=curl --set speed=0.2",
        "loom",
        "impasto",
        "haze",
        "summit",
    ];
    for source in SKETCHES.into_iter().chain(hard) {
        let flags = format!("render {source} --seed 7 --paper A5 --margin 10mm -o a.svg");
        if ["warp", "ridged", "clouds", "lic"].contains(&source) {
            desk.fails(&format!("{flags} --nib 0.6mm"), 1, &["no lines"]);
            continue;
        }
        let said = text(&desk.sh(&format!("flowfield {flags} --nib 0.6mm")).stderr);
        let svg = text(&desk.read("a.svg"));
        let pens: Vec<Lines> = layers(&svg).into_iter().map(|pen| pen.1).collect();
        let all = pens.concat();
        assert_eq!(
            svg.matches(r#"<polyline stroke-width="0.6" stroke-linecap="round""#).count(),
            all.len()
        );
        assert!(length(&all) > 1000.0 && all.chunks(1).all(|line| length(line) >= 0.6), "{source}");
        assert!(passes(&all, 0.6).into_values().all(|count| count <= 8), "{source}");
        let [ours, sorted] =
            [travel, sorted_travel].map(|measure| pens.iter().map(|pen| measure(pen)).sum::<f32>());
        assert!(sorted >= 0.99 * ours, "{source}: {sorted} against {ours}");
        let number = |before: &str| {
            said.split(before).next().unwrap().rsplit(' ').next().unwrap().parse::<f32>().unwrap()
        };
        assert!((number(" m of travel") - ours / 1000.0).abs() < 0.01, "{said}");
        assert!(
            (number(" m drawn") - length(&all) / 1000.0).abs() < 0.02 && said.contains(" min at "),
            "{said}"
        );
    }
    desk.run(
        "render --seed 7 --set edge=bounce --paper A5 --margin 10mm --pens 1 --nib none -o a.svg",
    );
    assert!(
        passes(&layers(&text(&desk.read("a.svg")))[0].1, 0.6).into_values().any(|count| count > 20)
    );
}

/// The lines of a red pen and of a white one, at 0.3 mm to the canvas unit with a nib of two units.
fn planned(draw: Draw) -> [Lines; 2] {
    let (mut piece, desk) = (scratch::piece(draw), Desk::new());
    piece.set_step(2).unwrap();
    for (key, value) in [("paper", "60x60mm"), ("nib", "0.6mm"), ("pens", "red,white")] {
        piece.set_output(key, value).unwrap();
    }
    piece.save(desk.path("a.svg")).unwrap();
    let pens = layers(&text(&desk.read("a.svg")));
    ["#ff0000", "#ffffff"].map(|color| {
        let lines = pens.iter().filter(|pen| pen.0 == color).flat_map(|pen| &pen.1);
        lines.map(|line| line.iter().map(|&point| point / 0.3).collect()).collect()
    })
}

const RED: u32 = 0xff0000;

#[test]
fn each_pen_inks_what_shows_of_its_colour_and_nothing_else() {
    let drawings: [Draw; 5] = [
        |_, c| {
            c.rect(Point::new(-9e4, 20.0), Point::new(2e5, 150.0), Color::hex(RED));
            c.circle(Point::new(70.0, 90.0), 45.0, WHITE);
            c.fill(
                &Shape::circle([150.0, 100.0], 40.0).cut(&Shape::circle([150.0, 100.0], 20.0)),
                BLACK,
            );
        },
        |_, c| {
            let zigzag =
                [[20.0, 30.0], [170.0, 60.0], [40.0, 120.0], [180.0, 170.0]].map(Point::from);
            c.layer("above", |c| c.path(&zigzag, Stroke::new(24.0, WHITE).cap(Cap::Square)));
            c.line(
                Point::new(100.0, 10.0),
                Point::new(100.0, 190.0),
                Stroke::new(70.0, Color::hex(RED)).cap(Cap::Butt),
            );
        },
        |cx, c| {
            c.ring(cx.center(), 70.0, Stroke::new(30.0, Color::hex(RED)));
            c.line(
                Point::new(10.0, 20.0),
                Point::new(190.0, 180.0),
                Stroke::new(50.0, WHITE).taper(0.5, 0.5),
            );
        },
        |cx, c| {
            c.rect(Point::ZERO, cx.size(), Color::hex(RED));
            c.clip(&Shape::circle(cx.center(), 70.0), |c| {
                c.line(Point::new(0.0, 50.0), Point::new(200.0, 50.0), Stroke::new(60.0, WHITE));
                c.rect(Point::new(0.0, 120.0), cx.size(), WHITE);
            });
        },
        |_, c| {
            let (mut random, colors) = (Random::new(1, 0), [Color::hex(RED), WHITE]);
            for i in 0..30 {
                let corners = [(); 3].map(|()| random.point(Point::new(200.0, 200.0)));
                c.polygon(&corners, colors[i % 2]);
            }
        },
    ];
    for (number, draw) in drawings.into_iter().enumerate() {
        let (picture, pens) = (scratch::drawn(2, draw), planned(draw));
        for (lines, color) in pens.iter().zip([[255, 0, 0, 255], [255; 4]]) {
            let is_own = |[x, y]: [i32; 2]| {
                picture.at(x.clamp(0, 199) as usize, y.clamp(0, 199) as usize) == color
            };
            let around = |[x, y]: [i32; 2]| (0..25).map(move |i| [x + i % 5 - 2, y + i / 5 - 2]);
            let inked = passes(lines, 2.1);
            let pixel = |spot: [i32; 2]| spot.map(|i| (i as f32 * 0.7) as i32);
            let inside = (0..285 * 285)
                .map(|i| [i % 285, i / 285])
                .filter(|&spot| around(pixel(spot)).all(is_own));
            let covered = mean(inside.map(|spot| f64::from(inked.contains_key(&spot))));
            let stray = mean(inked.keys().map(|&spot| f64::from(!around(pixel(spot)).any(is_own))));
            let area = picture.pixels().iter().filter(|pixel| **pixel == color).count() as f32;
            let coats = 2.0 * length(lines) / area;
            assert!(
                covered > 0.99 && stray < 0.015 && coats < 1.5,
                "{number} {color:?}: {covered} {stray} {coats}"
            );
        }
    }
}

#[test]
fn a_line_lifts_under_paint_but_not_under_a_wash_or_another_line() {
    let [red, white] = planned(|_, c| {
        for y in [30.0, 100.0, 170.0] {
            c.line(Point::new(10.0, y), Point::new(190.0, y), Stroke::new(2.0, Color::hex(RED)));
        }
        c.rect(Point::new(80.0, 10.0), Point::new(40.0, 40.0), BLACK);
        c.rect(Point::new(60.0, 60.0), Point::new(80.0, 80.0), WHITE.with_alpha(0.25));
        c.line(Point::new(100.0, 150.0), Point::new(100.0, 190.0), Stroke::new(2.0, WHITE));
    });
    // The wash and the last line are drawn at each of three steps, and the red lines hide their own copies.
    let mut lengths: Vec<f32> = red.chunks(1).map(|line| (length(line) / 10.0).round()).collect();
    lengths.sort_by(f32::total_cmp);
    assert_eq!(lengths, [7.0, 7.0, 18.0, 18.0]);
    let coats = 2.0 * (length(&white) - 40.0) / 6400.0;
    assert!((0.6..0.85).contains(&coats), "{coats}");
}

#[test]
fn pens_have_names_an_idle_one_is_mentioned_and_a_png_previews_the_plot() {
    let desk = Desk::new();
    let pens = "--pens 'Micron <05> & \"co\"=#111, lime=rgb(0, 255, 0), #c33'";
    let flags = format!("ribbons --seed 1 --set palette=#000,#f00 --paper A6 --nib 0.05cm {pens}");
    let said = text(&desk.sh(&format!("flowfield render {flags} -o a.svg")).stderr);
    assert!(
        said.contains("2 pens")
            && said.matches("is not used").count() == 1
            && said.contains("pen lime"),
        "{said}"
    );
    let svg = text(&desk.read("a.svg"));
    assert!(
        svg.contains("label=\"1 Micron &lt;05&gt; &amp; &quot;co&quot;\"")
            && svg.contains("label=\"3 #cc3333\"")
    );

    let preview = desk.still("a.svg --dpi 254");
    assert_eq!(preview.size, [1050, 1480]);
    for ((_, lines), color) in
        layers(&svg).iter().zip([[0x11, 0x11, 0x11, 255], [0xcc, 0x33, 0x33, 255]])
    {
        let spots = lines.iter().flat_map(|line| walk(line, 1.0));
        assert!(
            mean(spots.map(|at| f64::from(
                preview.at((at.x * 10.0) as usize, (at.y * 10.0) as usize) == color
            ))) > 0.97
        );
    }
    let said = desk.sh("flowfield render --seed 1 --set palette=#2a4c7c --nib 1mm --pens '#e0402a,#0c1018' -o c.svg");
    assert!(text(&said.stderr).contains("#0c1018 will hardly show"));
    desk.run("render still.png -o b.svg");
    assert!(desk.read("b.svg") == svg.as_bytes());
    assert!(desk.still("a.svg --nib none --dpi 50").pixels().contains(&[255, 0, 0, 255]));
    for (flags, part) in [
        ("--nib 0.4 -o c.svg", "no unit"),
        ("--nib 0,4mm -o c.svg", "comma"),
        ("--nib 0mm -o c.svg", "out of range"),
        ("--nib 0.4mm -o c.gif", "only for SVG"),
        ("a.svg --size 400 -o c.png", "--dpi"),
        ("--pens 'a=#111 b=#222' -o c.svg", "commas"),
    ] {
        desk.fails(&format!("render {flags}"), 2, &[part]);
    }
}
