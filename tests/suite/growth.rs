//! Differential growth, judged by the line that it plots.

use flowfield::prelude::*;

use crate::plots::layers;
use crate::support::*;

const UNITS_PER_MM: f32 = 96.0 / 25.4;
const SMALL: &str = "sketch = 'growth'\nseed = 3\ncanvas = [300, 300]\n";

/// The one closed stroke of a plot, in canvas units. Nothing may have been warned of.
fn plot(desk: &Desk, arguments: &str) -> Vec<Point> {
    let said = text(&desk.sh(&format!("flowfield render {arguments} -o a.svg")).stderr);
    assert!(!said.contains("warning"), "{said}");
    let pens = layers(&text(&desk.read("a.svg")));
    let strokes: Vec<_> = pens.into_iter().flat_map(|(_, strokes)| strokes).collect();
    assert_eq!(strokes.len(), 1, "{arguments}");
    let line: Vec<_> = strokes[0].iter().map(|&at| at * UNITS_PER_MM).collect();
    assert!(line[0].distance(line[line.len() - 1]) < 0.1);
    line
}

/// The line on a small canvas, with some more of a piece.
fn grown(piece: &str, step: u32) -> Vec<Point> {
    let desk = Desk::new();
    desk.write("a.toml", format!("{SMALL}{piece}"));
    plot(&desk, &format!("a.toml --frame {step} --set speed=3"))
}

fn crosses_itself(line: &[Point]) -> bool {
    let longest = line.windows(2).map(|side| side[0].distance(side[1])).fold(0.0, f32::max);
    let starts = &line[..line.len() - 1];
    let neighbours = Neighbours::new(starts, 2.0 * longest);
    let parts = |i: usize, j: usize| {
        let normal = (line[i + 1] - line[i]).perpendicular();
        normal.dot(line[j] - line[i]) * normal.dot(line[j + 1] - line[i]) < 0.0
    };
    (0..starts.len()).any(|i| {
        neighbours.near(line[i]).any(|other| parts(i, other.index) && parts(other.index, i))
    })
}

/// The share of the line's length that lies within 30 degrees of a direction.
fn share_along(line: &[Point], way: impl Fn(Point) -> Point) -> f32 {
    let is_along = |side: &&[Point]| {
        (side[1] - side[0]).normalize().dot(way(side[0]).normalize()).abs() > 0.866
    };
    let along: f32 = line.windows(2).filter(is_along).map(|side| side[0].distance(side[1])).sum();
    along / Shape::polyline(line).length()
}

#[test]
fn the_default_plots_as_one_long_stroke_that_never_crosses_itself() {
    let desk = Desk::new();
    let line = plot(&desk, "growth --seed 1");
    assert!(Shape::polyline(&line).length() > 10_000.0);
    assert!(!crosses_itself(&line));
    let bow = [[0.0, 0.0], [9.0, 9.0], [9.0, 0.0], [0.0, 9.0], [0.0, 0.0]].map(Point::from);
    assert!(crosses_itself(&bow));
}

#[test]
fn a_pdf_has_the_line_its_fill_and_its_history_as_paths() {
    let desk = Desk::new();
    desk.run("render coral --frame 60 --set fill=0.5 -o a.pdf");
    assert!(!text(&desk.sh("pdfimages -list a.pdf").stdout).contains("image"));
    assert!(desk.read("a.pdf").len() > 5000);
}

#[test]
fn it_fills_the_margin_keeps_out_of_an_obstacle_and_comes_to_rest() {
    let piece = "params = { margin = 40 }\n\
        guides = [{ kind = 'obstacle', points = [[120, 120], [200, 120], [200, 180], [120, 180]] }]";
    let line = grown(piece, 1200);
    let (room, obstacle) =
        (Shape::rect([40.0; 2], [220.0; 2]), Shape::rect([120.0; 2], [80.0, 60.0]));
    let along = Shape::polyline(&line).points_along(5000);
    assert!(along.iter().all(|&at| room.contains(at) && !obstacle.contains(at)));
    let neighbours = Neighbours::new(&along, 20.0);
    let places = room.cut(&obstacle).points_inside(300, &mut Random::new(0, 0));
    assert!(places.iter().all(|&at| neighbours.near(at).next().is_some()));
    assert!(line == grown(piece, 3000));
}

#[test]
fn one_line_fills_every_part_of_a_mask() {
    let parts = [([50.0, 60.0], 22.0), ([110.0, 220.0], 55.0), ([230.0, 90.0], 40.0)];
    let circle = |([x, y], r): ([f32; 2], f32)| format!("<circle cx='{x}' cy='{y}' r='{r}'/>");
    let (desk, circles) = (Desk::new(), parts.map(circle).concat());
    let page = "xmlns='http://www.w3.org/2000/svg' viewBox='0 0 300 300' fill='white'";
    desk.write("parts.svg", format!("<svg {page}>{circles}</svg>"));
    desk.write("a.toml", format!("{SMALL}params = {{ mask = 'parts.svg', gap = 6, speed = 2 }}"));
    let line = plot(&desk, "a.toml");
    assert!(!crosses_itself(&line));

    let mask: Shape = parts.iter().map(|&(center, radius)| Shape::circle(center, radius)).collect();
    let along = Shape::polyline(&line).points_along(4000);
    assert!(mean(along.iter().map(|&at| f64::from(mask.contains(at)))) > 0.8);
    let neighbours = Neighbours::new(&along, 10.0);
    let places = mask.points_inside(300, &mut Random::new(0, 0));
    assert!(places.iter().all(|&at| neighbours.near(at).next().is_some()));
}

#[test]
fn it_waits_for_a_mask_that_starts_black() {
    let desk = Desk::new();
    let word =
        "{ name = 'word', sketch = 'text', hidden = true, params = { text = '', size = 300 } }";
    let growth = "{ name = 'line', sketch = 'growth', params = { mask = 'word' } }";
    let event = "{ step = 20, set = { 'word.text' = 'H' } }";
    desk.write(
        "a.toml",
        format!("canvas = [300, 300]\nlayers = [{word}, {growth}]\nevents = [{event}]"),
    );
    let empty = desk.still("a.toml --frame 19");
    assert!(empty.pixels().iter().all(|pixel| *pixel == empty.at(0, 0)));
    assert!(Shape::polyline(&plot(&desk, "a.toml --frame 150")).length() > 1000.0);
}

#[test]
fn guides_and_stirring_turn_the_folds() {
    let middle = Point::new(150.0, 150.0);
    let (level, round) = (|_| Point::new(1.0, 0.0), |at: Point| (at - middle).perpendicular());
    let plain = grown("", 120);
    let curve =
        grown("guides = [{ kind = 'curve', points = [[0, 150], [300, 150]], reach = 300 }]", 120);
    assert!(share_along(&curve, level) > share_along(&plain, level) + 0.15);
    for piece in [
        "guides = [{ kind = 'vortex', reach = 300 }]",
        "events = [{ step = 60, pointer = [150, 150] }]",
    ] {
        assert!(
            share_along(&grown(piece, 120), round) > share_along(&plain, round) + 0.15,
            "{piece}"
        );
    }
    let drawn = grown("guides = [{ kind = 'attractor', at = [260, 150], reach = 400 }]", 120);
    let inward = |at: Point| Point::new(260.0, 150.0) - at;
    assert!(share_along(&drawn, inward) > share_along(&plain, inward) + 0.15);
}

#[test]
fn no_rough_handling_makes_it_cross_itself() {
    for piece in [
        "guides = [{ kind = 'vortex', at = [110, 150], reach = 300, strength = 4 }]",
        "events = [{ step = 80, pointer = [60, 60] }]",
        "drive = { margin = '60 - 60*sin(3*t)', variety = '0.5 + 0.5*sin(30*t)' }",
        "params = { variety = 1, scale = 0.05, meander = 0, lobes = 1 }",
    ] {
        assert!(!crosses_itself(&grown(piece, 220)), "{piece}");
    }
}

#[test]
fn it_stops_at_its_limit_of_points_and_says_so_once() {
    let desk = Desk::new();
    let flags = "growth --seed 1 --set points=300 --size 200";
    let said = text(&desk.sh(&format!("flowfield render {flags} --frame 100 -o a.png")).stderr);
    assert_eq!(said.matches("growth stopped at 300 points").count(), 1, "{said}");
    assert!(desk.picture("a.png") == desk.still(&format!("{flags} --frame 400")));
    desk.fails("render growth --set points=250001 -o a.png", 2, &["points"]);
}

#[test]
fn any_canvas_takes_the_extremes_of_its_parameters() {
    let desk = Desk::new();
    for canvas in ["[1, 1]", "[256, 1]", "[32768, 32768]"] {
        for params in [
            "gap = 2, speed = 4, margin = 0, points = 500",
            "gap = 100, margin = 300, start = '-1e6, 1e6'",
        ] {
            desk.write(
                "a.toml",
                format!("sketch = 'growth'\ncanvas = {canvas}\nparams = {{ {params} }}"),
            );
            desk.run("render a.toml --frame 20 --set history=1 --set fill=1 --size 256 -o a.png");
        }
    }
}
