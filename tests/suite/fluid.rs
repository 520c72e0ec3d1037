//! The `fluid` sketch: how its dye is drawn, and what acts on it. The solver's own tests are beside it.

use crate::support::*;

const SMALL: &str = "--seed 3 --canvas 160x120 --frame 90";
const DISC: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 160 120'>\
                    <circle cx='80' cy='60' r='25' fill='white'/></svg>";

fn from_center(picture: &Picture, i: usize) -> f64 {
    let zoom = picture.size[0] as f64 / 160.0;
    let [x, y] = [i % picture.size[0], i / picture.size[0]].map(|at| (at as f64 + 0.5) / zoom);
    (x - 80.0).hypot(y - 60.0)
}

#[test]
fn an_obstacle_has_a_smooth_edge_at_four_times_the_size_and_is_transparent() {
    let desk = Desk::new();
    desk.write("disc.svg", DISC);
    let thick = "--set mask=disc.svg --set medium=paint --set strength=20 --set seep=2 --set ink=4";
    let picture = desk.still(&format!("fluid {SMALL} {thick} --size 640 --transparent"));
    for (i, pixel) in picture.pixels().iter().enumerate() {
        // A cell is one unit wide, so its steps would stray further than this.
        match from_center(&picture, i) {
            ..24.7 => assert_eq!(pixel[3], 0),
            25.3..27.0 => assert!(pixel[3] > 240, "{pixel:?}"),
            _ => {}
        }
    }
}

#[test]
fn every_size_shows_the_same_dye() {
    let desk = Desk::new();
    for background in ["black", "white"] {
        let flags =
            format!("fluid {SMALL} --set radius=12 --set speed=2 --set background={background}");
        let [small, large] = [160, 640].map(|size| desk.still(&format!("{flags} --size {size}")));
        let pairs = small.shrunk(1).into_iter().zip(large.shrunk(4));
        let change = mean(pairs.map(|(a, b)| (level(a) - level(b)).abs()));
        assert!(change < 5.0, "{change}");
    }
}

#[test]
fn a_turned_layer_shows_the_same_dye() {
    let desk = Desk::new();
    let [upright, turned] = [0.0, 0.25].map(|turn| {
        let layer = format!(
            "[[layers]]\nsketch = 'fluid'\nturn = {turn}\nparams = {{ radius = 12, relief = 0 }}"
        );
        desk.write("a.toml", format!("seed = 1\ncanvas = [100, 100]\n{layer}"));
        desk.still("a.toml --frame 60")
    });
    let inner = (2..98).flat_map(|y| (2..98).map(move |x| (x, y)));
    let worst = inner.map(|(x, y)| largest_change(&upright.at(x, y), &turned.at(99 - y, x))).max();
    assert!(worst <= Some(2) && upright.pixels().iter().any(|pixel| pixel[0] > 100), "{worst:?}");
}

#[test]
fn guides_and_the_pointer_move_the_ink() {
    let desk = Desk::new();
    let still = |more: &str| {
        let params = "params = { radius = 10, speed = 2, vorticity = 0 }";
        desk.write("a.toml", format!("sketch = 'fluid'\n{params}\n{more}"));
        desk.still(&format!("a.toml {SMALL}"))
    };
    let plain = still("");
    for more in [
        "[[guides]]\nkind = 'curve'\npoints = [[0, 100], [80, 60], [160, 30]]\nreach = 50",
        "[[guides]]\nkind = 'vortex'\nat = [80, 60]\nreach = 70",
        "[[guides]]\nkind = 'attractor'\nat = [80, 60]\nreach = 70",
        "[[guides]]\nkind = 'obstacle'\npoints = [[30, 20], [130, 20], [130, 100], [30, 100]]",
        "[[events]]\nstep = 0\npointer = [80, 60]",
    ] {
        let change =
            mean_change(plain.pixels().as_flattened(), still(more).pixels().as_flattened());
        assert!(change > 5.0, "{change}: {more}");
    }
}

#[test]
fn the_pixels_are_the_same_on_every_level_and_thread_count() {
    let desk = Desk::new();
    desk.write("disc.svg", DISC);
    let flags = "--seed 3 --canvas 160x120 --set mask=disc.svg --set weight=0.3 --size 150";
    let render = format!("flowfield render fluid {flags} --frames 40..41 -o -");
    let expected = desk.sh(&render).stdout;
    for (level, threads) in levels().into_iter().zip(1..) {
        let pixels =
            desk.sh(&format!("FLOWFIELD_SIMD={level} {render} --threads {threads}")).stdout;
        assert!(pixels == expected, "{level}");
    }
}
