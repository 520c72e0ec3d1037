//! What must hold for every call on the manual's page about drawing.

#[path = "../../examples/manual/calls.rs"]
mod calls;

use std::hash::{DefaultHasher, Hash, Hasher};

use flowfield::{Piece, Player};

use crate::scratch::shown;
use crate::support::*;

const PAGE: &str = "docs/drawing.md";
/// The page's pictures in which a pen has nothing to draw.
const ONLY_PIXELS: [&str; 2] = ["wedges", "image"];
/// Those that are only shapes on a plain ground, so that a pen draws every edge in them.
const OUTLINED: [&str; 5] = ["blend", "symmetry", "combine", "points", "gradient"];

/// Each picture on the page by name, and its piece. That of a finish is named by its setting.
fn pieces() -> Vec<(String, Piece)> {
    let page = std::fs::read_to_string(project(PAGE)).unwrap();
    let names =
        page.split("pictures/drawing/").skip(1).map(|rest| rest.split(".jpg").next().unwrap());
    let piece = |name: &str| {
        let mut piece = Piece::new::<calls::Manual>(7);
        piece.set("logo", project("sketches/presets/files/gale.svg").to_str().unwrap()).unwrap();
        match name.split_once('-') {
            Some((setting, value)) => {
                piece.set("call", "finish").unwrap();
                piece.set(&format!("finish.{setting}"), value).unwrap();
            }
            None => piece.set("call", name).unwrap(),
        }
        (name.to_owned(), piece)
    };
    let pieces: Vec<_> = names.map(piece).collect();
    assert!(pieces.len() > 25);
    pieces
}

#[test]
fn the_page_shows_the_code_that_draws_its_pictures() {
    let bare = |code: &str| code.replace(char::is_whitespace, "").replace(",)", ")");
    let source = bare(&std::fs::read_to_string(project("examples/manual/calls.rs")).unwrap());
    let blocks = code_blocks(PAGE, "rust");
    assert!(blocks.len() > 20);
    for block in blocks {
        assert!(source.contains(&bare(&block)), "{block}");
    }
    for (name, _) in pieces() {
        assert!(project(&format!("docs/pictures/drawing/{name}.jpg")).exists(), "{name}");
    }
}

#[test]
fn four_times_the_size_is_the_same_picture() {
    for (name, piece) in pieces() {
        let [small, large] = [1, 4]
            .map(|factor| shown(&piece, [640 * factor, 400 * factor], 6).shrunk(factor as usize));
        let error = mean(small.iter().zip(&large).map(|(&a, &b)| (level(a) - level(b)).abs()));
        let change = small.iter().sum::<f64>() / large.iter().sum::<f64>() - 1.0;
        println!("{name}: mean error {error:.2} levels, light {:+.2}%", 100.0 * change);
        // Trails that fade very fast are a little brighter where a pixel holds two steps of them.
        assert!(error < 1.5 && change.abs() < 0.03, "{name}");
    }
}

#[test]
fn a_seek_equals_a_replay_and_a_loop_closes() {
    for (name, mut piece) in pieces() {
        // These draw each step afresh, and slowly.
        let far = if ["follow", "confine"].contains(&&*name) { 5 } else { 700 };
        let mut player = Player::new(&piece, [96, 60]).unwrap();
        (0..=far).for_each(|step| player.seek(step).unwrap());
        assert!(player.pixels() == shown(&piece, [96, 60], far).bytes, "{name}");
        if far > 5 {
            piece.set_loop(0.5).unwrap();
            let mut player = Player::new(&piece, [96, 60]).unwrap();
            player.seek(0).unwrap();
            let first = player.pixels();
            (1..=30).for_each(|step| player.seek(step).unwrap());
            assert!(largest_change(&first, &player.pixels()) <= 1, "{name}");
        }
    }
}

#[test]
fn threads_change_no_bit() {
    let mut all = DefaultHasher::new();
    for (name, piece) in pieces() {
        let [one, many] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| shown(&piece, [333, 208], 3).bytes)
        });
        assert!(one == many, "{name}");
        one.hash(&mut all);
    }
    println!("bits {}.", all.finish());
}

#[test]
fn simd_levels_change_no_bit() {
    assert_same_bits_on_every_level("drawing::threads_change_no_bit");
}

#[test]
fn the_svg_has_each_call_where_the_pixels_do() {
    let desk = Desk::new();
    for (name, mut piece) in pieces().into_iter().filter(|(name, _)| !name.contains('-')) {
        piece.set_step(12).unwrap();
        let saved = piece.save(desk.path("a.svg"));
        if ONLY_PIXELS.contains(&&*name) {
            assert!(saved.unwrap_err().to_string().contains("draws no lines"), "{name}");
            continue;
        }
        saved.unwrap();
        let tree = resvg::usvg::Tree::from_str(
            &text(&desk.read("a.svg")),
            &Default::default(),
            &Default::default(),
        );
        let mut plot = resvg::tiny_skia::Pixmap::new(320, 200).unwrap();
        resvg::render(&tree.unwrap(), Default::default(), &mut plot.as_mut());
        let (picture, ground) = (shown(&piece, [320, 200], 12), [0x12, 0x14, 0x1c, 255]);
        let plot = Picture { size: picture.size, bytes: plot.take() };
        let has_ink = |picture: &Picture, x: usize, y: usize| {
            picture.at(x, y)[3] > 0 && picture.at(x, y) != ground
        };
        let drawn: Vec<_> = (0..319)
            .flat_map(|x| (0..199).map(move |y| (x, y)))
            .filter(|&(x, y)| has_ink(&plot, x, y))
            .collect();
        let near = |&&(x, y): &&(usize, usize)| {
            (0..9).any(|i| {
                has_ink(&picture, (x + i % 3).saturating_sub(1), (y + i / 3).saturating_sub(1))
            })
        };
        let share = drawn.iter().filter(near).count() as f64 / drawn.len() as f64;
        assert!(drawn.len() > 500 && share > 0.98, "{name}: {} pixels, {share}", drawn.len());
        if OUTLINED.contains(&&*name) {
            let is_edge =
                |&(x, y): &(usize, usize)| has_ink(&picture, x, y) != has_ink(&picture, x + 1, y);
            let edges = (2..318).flat_map(|x| (2..198).map(move |y| (x, y))).filter(is_edge);
            let is_plotted =
                |(x, y)| (0..25).any(|i: usize| has_ink(&plot, x + i % 5 - 2, y + i / 5 - 2));
            let share = mean(edges.map(is_plotted).map(f64::from));
            assert!(share > 0.95, "{name}: the SVG has {share} of the picture's edges");
        }
    }
}
