//! Pictures that repeat.

use flowfield::{Piece, Streamline, prelude::*};

use crate::plots::layers;
use crate::scratch::shown;
use crate::support::*;

const SMALL: &str = "--seed 7 --canvas 400x300 --frame 60";

/// Across and down: how much the picture changes over its edges, beside how much it does between the
/// rows or columns near them. It is about 1 where there is no seam.
fn seams(picture: &Picture) -> [f64; 2] {
    [0, 1].map(|axis| {
        let (side, other) = (picture.size[axis], picture.size[1 - axis]);
        let line = |at: usize| -> Vec<u8> {
            let pixel =
                |i| if axis == 0 { picture.at(at % side, i) } else { picture.at(i, at % side) };
            (0..other).flat_map(pixel).collect()
        };
        let step = |at: usize| mean_change(&line(at - 1), &line(at));
        let near = (side - 8..=side + 8).filter(|&at| at != side).map(step).fold(0.0, f64::max);
        step(side) / near
    })
}

#[track_caller]
fn assert_seamless(picture: &Picture, what: &str) {
    let seams = seams(picture);
    assert!(seams.iter().all(|&seam| seam < 1.15), "{what}: {seams:?}");
}

/// The picture moved right and down, with what leaves it put back at the other side.
fn rolled(picture: &Picture, [right, down]: [usize; 2]) -> Vec<u8> {
    let [width, height] = picture.size;
    let from =
        |i: usize| picture.at((i + width - right) % width, (i / width + height - down) % height);
    (0..width * height).flat_map(from).collect()
}

#[test]
fn a_tile_changes_no_more_over_its_edges_than_beside_them() {
    let desk = Desk::new();
    let cases = [
        "flowfield --set particles=3000",
        "flowfield --set particles=3000 --set field=curl --set accents=40 --set basis=simplex",
        "flowfield --set particles=3000 --set 'formula=curl(x*scale, y*scale)' --set symmetry=2",
        "streamlines --set margin=0",
        "streamlines --set margin=0 --set field=curl --set basis=p5",
        "contours --set terrace=8",
        "warp",
        "warp --set basis=simplex --set layout=band",
        "ridged --set basis=classic --set layout=shore --set cover=0.8",
        "clouds --set relief=2 --set layout=islands",
        "clouds --set style=marble",
        "ridgelines --set margin=0 --set lines=60 --set focus=0",
    ];
    for case in cases {
        assert_seamless(&desk.still(&format!("{case} {SMALL} --tile")), case);
        let [across, down] = seams(&desk.still(&format!("{case} {SMALL}")));
        assert!(across.max(down) > 1.3, "{case} has no seam to lose: {across}, {down}");
    }
}

/// On a plain canvas these lines stop short of the edges, which leaves a bare gutter and no step.
#[test]
fn lines_cover_a_tiles_edges_as_they_do_its_middle() {
    let desk = Desk::new();
    for case in [
        "ribbons --set shadow=8 --set combed=0.3 --set barred=0.3",
        "ribbons --set smooth=true",
        "streamlines --set smooth=true",
    ] {
        let [tiled, plain] = ["--tile", ""].map(|flag| {
            desk.still(&format!("{case} {SMALL} --set margin=0 --set background=white {flag}"))
        });
        let edge_share = |picture: &Picture| {
            let ink = |pixel: [u8; 4]| f64::from(255 - pixel[2]);
            let edges =
                (0..400).map(|x| picture.at(x, 0)).chain((0..300).map(|y| picture.at(0, y)));
            mean(edges.map(ink)) / mean(picture.pixels().iter().copied().map(ink))
        };
        assert_seamless(&tiled, case);
        let (tiled, plain) = (edge_share(&tiled), edge_share(&plain));
        assert!((0.8..1.25).contains(&tiled) && plain < 0.5, "{case}: {tiled}, {plain}");
    }
}

/// Each edge is then somewhere inside, where no code treats it as one.
#[test]
fn moving_the_layers_of_a_tile_only_rolls_it_finish_and_all() {
    let desk = Desk::new();
    let stack = |at: &str| {
        format!(
            "seed = 3\ncanvas = [320, 320]\ntile = true\n\
             [[layers]]\nname = 'ground'\nsketch = 'warp'\nat = '{at}'\nparams.layout = 'bloom'\n\
             [[layers]]\nname = 'lines'\nsketch = 'streamlines'\nat = '{at}'\nparams.spacing = 20\n\
             [[layers]]\nname = 'trails'\nsketch = 'flowfield'\nat = '{at}'\nparams.particles = 200\n\
             [[layers]]\nname = 'word'\nsketch = 'text'\nat = '{at}'\nturn = 0.1\nsize = 1.6\n"
        )
    };
    desk.write("here.toml", stack("160,160"));
    desk.write("there.toml", stack("320,320"));
    // The cells of a wide blur come out even, so they move with the picture.
    for finish in ["blur=0", "blur=3", "blur=20", "bloom=1"] {
        let [here, there] = ["here", "there"]
            .map(|name| desk.still(&format!("{name}.toml --frame 40 --set finish.{finish}")));
        let most = largest_change(&rolled(&here, [160, 160]), &there.bytes);
        assert!(most <= 6, "{finish}: {most}");
        assert!(mean_change(&here.bytes, &there.bytes) > 5.0);
    }
}

params! {
    struct Place {
        at: Point = "0,0";
    }
}

/// One of each call, around a point.
struct Marks;

impl Sketch for Marks {
    const NAME: &str = "marks";
    const CANVAS: [u32; 2] = [256, 192];
    type Params = Place;

    fn new(_: &Context, _: &Place) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Place, canvas: &mut Canvas) {
        let (palette, faint) = ("ember".parse().unwrap(), WHITE.with_alpha(0.4));
        // A trail whose sketch wraps it, as particles are wrapped.
        let from = p.at + Point::new(6.0, 4.0) * (cx.step() as f32 - 4.0);
        let from = Point::new(from.x.rem_euclid(256.0), from.y.rem_euclid(192.0));
        canvas.segments([
            Segment::new(from, from + Point::new(6.0, 4.0), 9.0, faint).cap(Cap::Round)
        ]);
        canvas.overlay(|c| {
            c.with(Transform::translate(p.at), |c| {
                c.circle([40.0, -8.0], 20.0, Fill::radial([40.0, -8.0], 20.0, &palette));
                c.dots([Point::new(-3.0, 60.0), Point::new(70.0, 2.0)], 6.0, faint);
                c.line([-300.0, 30.0], [300.0, 90.0], Stroke::new(3.0, faint));
                c.stroke(&Shape::circle([0.0, 0.0], 75.0), Stroke::new(2.0, WHITE));
                c.clip(&Shape::circle([-40.0, 4.0], 24.0), |c| {
                    c.shade(|patch| patch.pixels(|_, at| palette.at(at.y / 60.0 + 0.5)));
                    c.rect([-45.0, -90.0], [9.0, 180.0], BLACK);
                    c.segments([Segment::new([-70.0, -20.0], [0.0, 30.0], 4.0, WHITE)]);
                });
            });
        });
    }

    fn memory(_: &Place) -> Memory {
        Memory::UNKNOWN
    }

    fn tiling(_: &Place, _: Point) -> Tiling {
        Tiling::Motif
    }
}

#[test]
fn every_mark_comes_back_in_at_the_opposite_edge() {
    let picture = |at: &str, is_tile| {
        let mut piece = Piece::new::<Marks>(0);
        piece.set("at", at).unwrap();
        piece.set_tile(is_tile);
        shown(&piece, [256, 192], 8)
    };
    let wanted = rolled(&picture("128,96", true), [128, 96]);
    let most = largest_change(&wanted, &picture("0,0", true).bytes);
    assert!(most <= 3, "{most}");
    assert!(largest_change(&wanted, &picture("0,0", false).bytes) > 200);
}

/// It fails unless its lines keep their distance, over the edges too, and fill the edges as well as the middle.
struct Spaced;

impl Sketch for Spaced {
    const NAME: &str = "spaced";
    const CANVAS: [u32; 2] = [160, 120];
    type Params = ();

    fn new(_: &Context, (): &()) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, (): &(), _: &mut Canvas) {
        let (field, layout) = (CurlField::new(cx.noise()), Streamlines::new(cx).margin(20.0));
        let points = |lines: Vec<Streamline>| -> Vec<(u64, Point)> {
            lines.iter().flat_map(|line| line.points.iter().map(|&at| (line.id, at))).collect()
        };
        let even = points(layout.trace(&field));
        for (&(one, from), &(other, to)) in
            even.iter().flat_map(|a| even.iter().map(move |b| (a, b)))
        {
            assert!(one == other || cx.offset(from, to).length() >= 6.0, "{from:?}, {to:?}");
        }
        let shaded = points(layout.trace_shaded(&field, |_| 6.0, |_| 0.5));
        for all in [even, shaded, points(layout.trace_smooth(&field, |_, _| [1.0, 60.0]))] {
            assert!(all.iter().any(|(_, at)| at.x < -4.0 || at.x > 164.0));
            for place in (0..120).map(|y| Point::new(0.0, y as f32)) {
                assert!(
                    all.iter().any(|&(_, at)| cx.offset(place, at).length() < 14.0),
                    "{place:?}"
                );
            }
        }
        let noise = cx.noise();
        for contour in Relief::of_noise(cx, &noise, 0.02).contours(&[0.45, 0.5, 0.55]) {
            let (first, last) = (contour.points[0], *contour.points.last().unwrap());
            assert!(cx.offset(first, last).length() < 1e-3, "{first:?}, {last:?}");
        }
    }

    fn memory((): &()) -> Memory {
        Memory::NONE
    }

    fn tiling((): &(), _: Point) -> Tiling {
        Tiling::Pattern
    }
}

#[test]
fn lines_run_on_over_the_edges_and_keep_their_distance_there() {
    for seed in 0..3 {
        let mut piece = Piece::new::<Spaced>(seed);
        piece.set_tile(true);
        shown(&piece, [16, 12], 0);
    }
}

#[test]
fn periodic_noise_repeats_with_no_jump_and_keeps_its_contrast() {
    let (mut random, mut bits) = (Random::new(1, 0), 0_u32);
    for basis in [Basis::Perlin, Basis::Simplex, Basis::Classic, Basis::P5] {
        let plain = Noise::new(5).basis(basis).octaves(3).warp(0.3, 1);
        let plain = plain.drift(Drift::at(0.4).looping(2.0, 0.3));
        let (noise, mut squares) = (plain.clone().periodic([48.3, 39.6]), [0.0; 2]);
        for _ in 0..3000 {
            let [x, y] = [(); 2].map(|()| random.range(0.0..48.0));
            let here = noise.get([x, y]);
            assert!((noise.get([x - 48.3, y + 79.2]) - here).abs() < 3e-4, "{basis:?}");
            assert!((noise.get([x + 0.002, y + 0.002]) - here).abs() < 0.02, "{basis:?}");
            squares[0] += (here - noise.get([y, x])).powi(2);
            squares[1] += (plain.get([x, y]) - plain.get([y, x])).powi(2);
            bits = bits.wrapping_mul(31).wrapping_add(here.to_bits());
        }
        assert!((0.85..1.15).contains(&(squares[0] / squares[1]).sqrt()), "{basis:?}: {squares:?}");
    }
    println!("bits {bits}.");
}

#[test]
fn a_tile_has_the_same_bits_on_every_level_and_thread_count() {
    assert_same_bits_on_every_level(
        "tiles::periodic_noise_repeats_with_no_jump_and_keeps_its_contrast",
    );
    let desk = Desk::new();
    for sketch in [
        "flowfield",
        "warp --set finish.bloom=0.5 --set finish.grain=0.5",
        "ribbons --set smooth=true",
    ] {
        let render = |(level, threads)| {
            let line =
                format!("flowfield render {sketch} {SMALL} --tile --threads {threads} -o a.png");
            desk.sh(&format!("FLOWFIELD_SIMD={level} {line}"));
            desk.picture("a.png")
        };
        let pictures: Vec<_> = levels().into_iter().zip(1..).map(render).collect();
        assert!(pictures.iter().all(|picture| *picture == pictures[0]), "{sketch}");
    }
}

#[test]
fn a_looping_tile_has_no_seam_in_space_or_in_time() {
    let desk = Desk::new();
    for sketch in ["flowfield --set accents=30", "warp --set drift=0.01", "clouds"] {
        let [first, middle, again] = [0, 30, 60].map(|frame| {
            desk.still(&format!(
                "{sketch} --seed 7 --canvas 400x300 --tile --loop 1 --frame {frame}"
            ))
        });
        assert_seamless(&middle, sketch);
        assert!(largest_change(&first.bytes, &again.bytes) <= 1, "{sketch}");
        assert!(mean_change(&first.bytes, &middle.bytes) > 0.5, "{sketch}");
    }
}

#[test]
fn a_tile_has_no_vignette_and_says_so() {
    let desk = Desk::new();
    let line = format!("flowfield render warp {SMALL} --tile --set finish.vignette=1 -o a.png");
    assert!(text(&desk.sh(&line).stderr).contains("a tile has no vignette"));
    assert!(desk.picture("a.png") == desk.still(&format!("warp {SMALL} --tile")));
}

#[test]
fn a_plots_lines_go_on_at_the_opposite_edge_in_the_same_pen() {
    let desk = Desk::new();
    for case in ["streamlines", "flowfield", "flowfield --nib none", "ribbons", "contours"] {
        let share = |flag: &str| {
            desk.run(&format!("render {case} {SMALL} {flag} --paper 200x150mm -o a.svg"));
            let (mut ends, mut met) = (0, 0);
            for (_, lines) in layers(&text(&desk.read("a.svg"))) {
                let tips: Vec<_> =
                    lines.iter().flat_map(|line| [line[0], line[line.len() - 1]]).collect();
                for tip in tips.iter().filter(|tip| tip.x < 0.001) {
                    let opposite = *tip + Point::new(200.0, 0.0);
                    met += usize::from(tips.iter().any(|other| other.distance(opposite) < 0.01));
                    ends += 1;
                }
            }
            met as f32 / ends.max(10) as f32
        };
        let (tiled, plain) = (share("--tile"), share(""));
        assert!(tiled > 0.85 && plain < 0.2, "{case}: {tiled}, {plain}");
    }
}

#[test]
fn what_cannot_tile_is_named_before_anything_is_written() {
    let desk = Desk::new();
    desk.write("turned.toml", "[[layers]]\nname = 'sky'\nsketch = 'warp'\nturn = 0.1");
    desk.write("later.toml", "sketch = 'clouds'\nevents = [{ step = 20, set.style = 'wood' }]");
    let cases: [(&str, &[&str]); 10] = [
        ("terrain", &["terrain", "perspective"]),
        ("portrait", &["portrait", "photograph"]),
        ("flowfield --set symmetry=3", &["symmetry"]),
        ("flowfield --set symmetry=4", &["square"]),
        ("flowfield --set 'formula=x / 300'", &["\"formula\"", "opposite edges"]),
        ("streamlines --set 'formula=[-v, u]'", &["formula"]),
        // Its values meet at the edges, but in a crease.
        ("ribbons --set 'formula=length(u, v)'", &["formula"]),
        ("flowfield --set 'formula=if(t > 0.3, y / 70, 0)'", &["formula"]),
        ("turned.toml", &["\"sky\"", "turn at 0"]),
        ("later.toml", &["wood"]),
    ];
    for (case, words) in cases {
        let words = [words, &["cannot make a tile"]].concat();
        desk.fails(&format!("render {case} --tile --frames 0..40 -o frames/"), 2, &words);
        assert_eq!(desk.list("frames"), [""; 0], "{case}");
    }
    let mut own = crate::scratch::piece(|_, _| {});
    own.set_tile(true);
    assert!(flowfield::Player::new(&own, [8, 8]).unwrap_err().to_string().contains("`tiling`"));
}

#[test]
fn the_manuals_commands_run() {
    let desk = Desk::new();
    code_blocks("docs/tiles.md", "sh").iter().for_each(|block| _ = desk.sh(block));
    assert_seamless(&desk.picture("waves.png"), "waves");
}
