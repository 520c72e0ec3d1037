use super::Grid;
use crate::flow::Context;
use crate::math::{Point, Random};

const SIZE: Point = Point::new(74.0, 46.0);
const WILD: [f32; 7] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -1e30, -65_536.0, 1e-40];

fn cx() -> Context {
    Context::new(1, [74, 46], 0)
}

/// 37 × 23 cells of two units.
fn blank(wraps: bool) -> Grid {
    Grid::new(&cx().tiled(wraps), 2.0)
}

fn rough(wraps: bool) -> Grid {
    let (mut grid, mut random) = (blank(wraps), Random::new(2, 0));
    grid.values_mut().fill_with(|| random.unit());
    grid
}

/// Points on the canvas and round it.
fn scattered(count: usize) -> Vec<Point> {
    let mut random = Random::new(3, 0);
    (0..count).map(|_| random.point(SIZE * 1.4) - SIZE * 0.2).collect()
}

fn sum(grid: &Grid) -> f64 {
    grid.values().iter().map(|&value| f64::from(value)).sum()
}

fn index(wraps: bool, x: f32, y: f32) -> usize {
    let on = |at: f32, n: f32| if wraps { at.rem_euclid(n) } else { at.clamp(0.0, n - 1.0) };
    (on(y, 23.0) * 37.0 + on(x, 37.0)) as usize
}

/// The four cells round a point, and their weights.
fn tent(wraps: bool, point: Point) -> [(usize, f32); 4] {
    let Point { x, y } = point / 2.0 - Point::new(0.5, 0.5);
    [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(right, down)| {
        let (column, row) = (x.floor() + right, y.floor() + down);
        (index(wraps, column, row), (1.0 - (x - column).abs()) * (1.0 - (y - row).abs()))
    })
}

fn assert_close(found: &[f32], wanted: &[f32], within: f32) {
    assert_eq!(found.len(), wanted.len());
    for (i, (found, wanted)) in found.iter().zip(wanted).enumerate() {
        assert!((found - wanted).abs() <= within, "{found} for {wanted} at {i}");
    }
}

#[test]
fn reading_agrees_with_the_formulas() {
    for wraps in [false, true] {
        let grid = rough(wraps);
        // A point is placed to a 256th of a cell, so one on a line between cells may get either.
        let is_clear = |at: f32| (0.01..1.99).contains(&at.rem_euclid(2.0));
        for point in scattered(2000).into_iter().filter(|at| is_clear(at.x) && is_clear(at.y)) {
            let blend = tent(wraps, point).iter().map(|&(i, share)| grid.values()[i] * share).sum();
            assert_close(&[grid.sample(point)], &[blend], 1e-4);
            let [x, y] = [point.x, point.y].map(|at| (at / 2.0).floor());
            assert_eq!(grid.nearest(point), grid.values()[index(wraps, x, y)], "{point:?}");
        }
    }
    let slope = Grid::from_fn(&cx(), 2.0, |at| 3.0 * at.x - 0.5 * at.y);
    assert!(slope.gradient([30.3, 17.9]).distance(Point::new(3.0, -0.5)) < 1e-4);
}

#[test]
fn a_deposit_is_shared_among_four_cells() {
    for wraps in [false, true] {
        let (mut grid, mut wanted, points) = (blank(wraps), [0.0; 37 * 23], scattered(1000));
        for &point in points.iter().filter(|&&point| wraps || grid.contains(point)) {
            tent(wraps, point).iter().for_each(|&(i, share)| wanted[i] += 2.0 * share);
        }
        assert_close(grid.deposit(&points, 2.0).values(), &wanted, 0.02);
        assert!((sum(&grid) - f64::from(wanted.iter().sum::<f32>())).abs() < 0.01);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let mut points = scattered(90_000);
    points[500] = Point::new(f32::NAN, 3.0);
    for (wraps, is_sorted) in [(false, false), (true, false), (false, true), (true, true)] {
        let blank = Grid::new(&cx().tiled(wraps), 0.2);
        if is_sorted {
            blank.sort(&mut points);
        }
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| blank.clone().deposit(&points, 0.3).blur(0.5).decay(0.1).clone())
        });
        assert!(one == two && one == five);
    }
}

#[test]
fn a_blur_is_a_bell_curve_of_the_width_asked_for() {
    let cx = Context::new(0, [201, 201], 0);
    for radius in [0.3, 1.0, 1.7, 4.0, 11.0] {
        let mut grid = Grid::new(&cx, 1.0);
        grid.deposit(&[cx.center()], 1.0).blur(radius);
        let square = |at: Point| (at - cx.center()).dot(at - cx.center());
        let variance = sum(grid.clone().map_at(|at, value| value * square(at))) as f32 / 2.0;
        assert!((variance.sqrt() / radius - 1.0).abs() < 1e-3, "{variance} for {radius}");
        if radius >= 1.0 {
            let peak = 1.0 / (std::f32::consts::TAU * variance);
            let bell = Grid::from_fn(&cx, 1.0, |at| peak * (-square(at) / 2.0 / variance).exp());
            assert_close(grid.values(), bell.values(), 0.2 * peak);
        }
    }
}

#[test]
fn a_blur_keeps_the_sum_and_crosses_only_edges_that_wrap() {
    for wraps in [false, true] {
        for radius in [0.0, 0.5, 3.0, 40.0].into_iter().chain(WILD) {
            let ratio = sum(rough(wraps).blur(radius)) / sum(&rough(wraps));
            assert!((ratio - 1.0).abs() < 1e-5, "{ratio} for {radius}");
        }
        let far =
            blank(wraps).deposit(&[Point::new(1.0, 1.0)], 1.0).blur(2.0).nearest([73.0, 45.0]);
        assert_eq!(far > 0.0, wraps);
    }
}

#[test]
fn cells_change_as_the_formulas_say() {
    let (old, ramp) = (rough(false), |cell| Grid::from_fn(&cx(), cell, |at| at.x));
    let wanted = |i: usize| 0.75 * old.values()[i] + 0.5 * (i % 37 * 2 + 1) as f32;
    let wanted = Vec::from_iter((0..37 * 23).map(wanted));
    for cell in [2.0, 0.7] {
        assert_close(old.clone().decay(0.25).add(&ramp(cell), 0.5).values(), &wanted, 1e-4);
    }
}

#[test]
fn wild_numbers_do_no_harm_and_nothing_becomes_denormal() {
    for (wraps, size) in [(false, [74, 46]), (true, [74, 46]), (false, [1, 1]), (true, [1, 9])] {
        let mut grid = Grid::new(&Context::new(0, size, 0).tiled(wraps), 2.0);
        for (a, b) in WILD.into_iter().flat_map(|a| WILD.map(|b| (a, b))) {
            let point = Point::new(a, b);
            grid.deposit(&[point, Point::new(0.5, 0.5)], b).blur(a).decay(b);
            let reads = [grid.nearest(point), grid.sample(point), grid.gradient(point).x];
            let drawn = grid.resample(&[a, b], &[0.0, 1.0]);
            assert!(reads.iter().chain(&drawn).chain(grid.values()).all(|read| read.is_finite()));
            assert!(grid.contains(grid.confine(point)));
            grid.sort(&mut [point, Point::ZERO]);
        }
    }
    let mut grid = rough(false);
    for _ in 0..200 {
        assert!(!grid.blur(0.3).decay(0.5).values().iter().any(|value| value.is_subnormal()));
    }
    assert_eq!(sum(&grid), 0.0);
}

#[test]
fn a_grid_keeps_to_its_limits() {
    for (size, cell) in [([32_768, 32_768], 1.0), ([32_768, 1], 0.0), ([999, 777], f32::NAN)] {
        let grid = Grid::new(&Context::new(0, size, 0), cell);
        assert!(grid.values().len() <= Grid::MAX_CELLS && grid.columns() <= Grid::MAX_SIDE);
    }
    assert_eq!(Grid::new(&cx(), f32::INFINITY).values(), [0.0]);
}

#[test]
fn sorting_keeps_every_agent_and_brings_neighbours_together() {
    let agents = Vec::from_iter(scattered(3000).iter().map(|&at| blank(true).confine(at)).zip(0..));
    let mut sorted = agents.clone();
    Grid::new(&cx(), 0.1).sort(&mut sorted);
    let walk = |all: &[(Point, i32)]| all.windows(2).map(|p| p[0].0.distance(p[1].0)).sum::<f32>();
    assert!(walk(&sorted) < walk(&agents) / 4.0);
    sorted.sort_by_key(|agent| agent.1);
    assert_eq!(sorted, agents);
}

#[test]
fn resampling_is_bicubic_and_takes_the_mean_of_small_cells() {
    let run = |from: f32, by: f32| Vec::from_iter((0..64).map(|i| from + by * i as f32));
    for (wraps, by) in [(false, 0.31), (true, 1.9), (true, -0.5)] {
        let (grid, xs, ys) = (rough(wraps), run(1.0, by), run(9.0, by));
        let points = ys.iter().flat_map(|&y| xs.iter().map(move |&x| Point::new(x, y)));
        let wanted: Vec<_> = points.map(|point| grid.bicubic(point)).collect();
        assert_close(&grid.resample(&xs, &ys), &wanted, 1e-4);
    }
    let slope = Grid::from_fn(&cx(), 2.0, |at| at.x + 2.0 * at.y);
    assert_close(&[slope.bicubic(Point::new(20.3, 11.1))], &[42.5], 1e-4);
    let stripes = Grid::from_fn(&cx(), 1.0, |at| at.x.floor() % 2.0).wrapping();
    assert_close(&stripes.resample(&run(0.5, 4.0), &run(0.5, 4.0)), &[0.5; 64 * 64], 0.01);
}
