use std::hash::{DefaultHasher, Hash, Hasher};

use flowfield::prelude::*;

use crate::support::{assert_same_bits_on_every_level, mean};

const HASHED: [Basis; 2] = [Basis::Perlin, Basis::Simplex];
const BASES: [Basis; 4] = [Basis::Perlin, Basis::Simplex, Basis::Classic, Basis::P5];

fn get(noise: &Noise, point: &[f32]) -> f32 {
    match *point {
        [x] => noise.get([x]),
        [x, y] => noise.get([x, y]),
        [x, y, z] => noise.get([x, y, z]),
        _ => noise.get(<[f32; 4]>::try_from(point).unwrap()),
    }
}

fn fill(noise: &Noise, points: &[Vec<f32>], dimensions: usize) -> Vec<f32> {
    let [x, y, z, w] = [0, 1, 2, 3]
        .map(|axis| points.iter().map(|point| point[axis % dimensions]).collect::<Vec<_>>());
    let mut out = vec![9.0; points.len()];
    match dimensions {
        1 => noise.fill([&x], &mut out),
        2 => noise.fill([&x, &y], &mut out),
        3 => noise.fill([&x, &y, &z], &mut out),
        _ => noise.fill([&x, &y, &z, &w], &mut out),
    }
    out
}

fn points(count: usize, dimensions: usize, reach: f32) -> Vec<Vec<f32>> {
    let mut random = Random::new(5, dimensions as u64);
    (0..count).map(|_| (0..dimensions).map(|_| random.range(-reach..reach)).collect()).collect()
}

fn each_hashed(mut check: impl FnMut(Noise, usize)) {
    for (basis, dimensions) in HASHED.into_iter().flat_map(|basis| (1..=4).map(move |d| (basis, d)))
    {
        check(Noise::new(11).basis(basis).octaves(1), dimensions);
    }
}

fn deviation(values: &[f32]) -> f64 {
    let middle = mean(values.iter().map(|&v| v.into()));
    mean(values.iter().map(|&v| (f64::from(v) - middle).powi(2))).sqrt()
}

fn correlation(a: &[f32], b: &[f32]) -> f64 {
    let [middle_a, middle_b] = [a, b].map(|values| mean(values.iter().map(|&v| v.into())));
    mean(a.iter().zip(b).map(|(&a, &b)| (f64::from(a) - middle_a) * (f64::from(b) - middle_b)))
        / deviation(a)
        / deviation(b)
}

#[test]
fn p5_matches_p5_js() {
    let rows: Vec<_> = include_str!("../data/p5-noise.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 40);
    for row in rows {
        let v: Vec<f64> = row.split(',').map(|field| field.parse().unwrap()).collect();
        let noise =
            Noise::new(v[0] as u32).basis(Basis::P5).octaves(v[1] as u32).falloff(v[2] as f32);
        let point = [v[3] as f32, v[4] as f32, v[5] as f32];
        let given = 3 - point.iter().rev().take_while(|&&coordinate| coordinate == 0.0).count();
        assert!((f64::from(get(&noise, &point[..given])) - v[6]).abs() < 1e-5, "{row}");
    }
}

#[test]
fn classic_matches_perlins_own() {
    let table: Vec<u8> = include_str!("../data/perlin-2002-permutation.txt")
        .split_whitespace()
        .map(|n| n.parse().unwrap())
        .collect();
    let noise = Noise::with_permutation(table.try_into().unwrap()).octaves(1);
    assert!((noise.signed([314.0 / 100.0, 42.0, 7.0]) - 0.136920).abs() < 1e-5);
    assert!((noise.signed([-4.2, 10.0, 6.0]) - 0.142080).abs() < 1e-5);
    assert_eq!(noise.get([0.3, 0.4, 0.5, 0.0]), noise.get([0.3, 0.4, 0.5]));
    assert_ne!(noise.get([0.3, 0.4, 0.5, 0.2]), noise.get([0.3, 0.4, 0.5]));
}

#[test]
fn values_are_in_range_and_well_spread() {
    each_hashed(|noise, d| {
        let values = fill(&noise, &points(100_000, d, 2000.0), d);
        assert!(values.iter().all(|value| (0.0..=1.0).contains(value)));
        assert!((mean(values.iter().map(|&v| v.into())) - 0.5).abs() < 0.01);
        assert!(
            (0.12..0.17).contains(&deviation(&values)),
            "{noise:?} {d}: {}",
            deviation(&values)
        );
    });
}

/// A jump in value or slope anywhere along these lines, which cross many cells, would show as a
/// second difference far above that of a smooth curve.
#[test]
fn value_and_slope_are_continuous() {
    each_hashed(|noise, d| {
        for ends in points(16, d, 3.0).chunks(2) {
            let length =
                ends[0].iter().zip(&ends[1]).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt();
            let place = |i: i32| {
                ends[0]
                    .iter()
                    .zip(&ends[1])
                    .map(|(a, b)| a + (b - a) / length * i as f32 * 0.002)
                    .collect()
            };
            let values = fill(&noise, &(0..3000).map(place).collect::<Vec<_>>(), d);
            let worst =
                values.windows(3).map(|v| (v[0] - 2.0 * v[1] + v[2]).abs()).fold(0.0, f32::max);
            assert!(worst < 1.2e-4, "{noise:?} {d}: {worst}");
        }
    });
}

#[test]
fn nothing_repeats_or_mirrors() {
    each_hashed(|noise, d| {
        let here = points(20_000, d, if d == 1 { 4000.0 } else { 60.0 });
        let values = fill(&noise, &here, d);
        let unrelated = |change: &dyn Fn(usize, f32) -> f32| {
            let there: Vec<_> = here
                .iter()
                .map(|p| p.iter().enumerate().map(|(axis, &c)| change(axis, c)).collect())
                .collect();
            correlation(&values, &fill(&noise, &there, d)).abs() < 0.06
        };
        assert!(unrelated(&|_, c| -c), "{noise:?} {d}");
        for moved in 0..d {
            assert!(unrelated(&|axis, c| if axis == moved { -c } else { c }), "{noise:?} {d}");
            for period in [256.0, 65_536.0] {
                assert!(
                    unrelated(&|axis, c| if axis == moved { c + period } else { c }),
                    "{noise:?} {d} {moved} {period}"
                );
            }
        }
    });
}

#[test]
fn neighbouring_seeds_are_unrelated() {
    for (basis, seed) in
        HASHED.into_iter().flat_map(|basis| [0, 1, 6, u32::MAX - 1].map(|seed| (basis, seed)))
    {
        for d in 2..=3 {
            let here = points(20_000, d, 60.0);
            let first = fill(&Noise::new(seed).basis(basis).falloff(1.0), &here, d);
            for (zoom, shift) in [(1.0, 0.0), (1.0, 1.0), (1.0, -1.0), (2.0, 0.0), (0.5, 0.0)] {
                let moved = |p: &Vec<f32>| {
                    p.iter()
                        .enumerate()
                        .map(|(axis, c)| c * zoom + if axis == 0 { shift } else { 0.0 })
                        .collect()
                };
                let next = fill(
                    &Noise::new(seed + 1).basis(basis).falloff(1.0),
                    &here.iter().map(moved).collect::<Vec<_>>(),
                    d,
                );
                assert!(correlation(&first, &next).abs() < 0.04, "{basis:?} {seed} {zoom} {shift}");
            }
        }
    }
}

#[test]
fn whole_numbers_are_not_special() {
    for (basis, seed, d) in
        HASHED.into_iter().flat_map(|basis| (0..40).map(move |i| (basis, i, 1 + i as usize % 4)))
    {
        let whole: Vec<_> = points(500, d, 300.0)
            .into_iter()
            .map(|p| p.into_iter().map(f32::round).collect())
            .collect();
        assert!(
            deviation(&fill(&Noise::new(seed).basis(basis).octaves(1), &whole, d)) > 0.04,
            "{basis:?} {seed}"
        );
    }
}

fn forms(basis: Basis) -> [Noise; 7] {
    let noise = || Noise::new(3).basis(basis);
    [
        noise(),
        noise().fractal(Fractal::Ridged).lacunarity(2.3),
        noise().fractal(Fractal::Billow).equalized(),
        noise().warp(1.5, 2),
        noise().tile([3.0, 4.5]),
        noise().drift(Drift::at(0.4).looping(1.0, 0.3)).warp(0.5, 1),
        noise().slide(Drift::at(0.4).looping(1.0, 0.3)),
    ]
}

#[test]
fn fill_equals_get() {
    let mut bits = DefaultHasher::new();
    for (noise, d) in
        BASES.into_iter().flat_map(forms).flat_map(|noise| (1..=4).map(move |d| (noise.clone(), d)))
    {
        let mut all = points(530, d, 20.0);
        for (point, wild) in all[20..].iter_mut().zip([
            f32::NAN,
            f32::INFINITY,
            f32::NEG_INFINITY,
            f32::MAX,
            f32::MIN,
            1e9,
            -5e6,
            3e7,
        ]) {
            point[d - 1] = wild;
        }
        let singly: Vec<u32> = all.iter().map(|point| get(&noise, point).to_bits()).collect();
        assert!(
            singly.iter().all(|&value| (0.0..=1.0).contains(&f32::from_bits(value))),
            "{noise:?}"
        );
        for length in [0, 1, 3, 4, 7, 15, 16, 17, 33, 511, 512, 513, 530] {
            assert!(
                fill(&noise, &all[..length], d)
                    .into_iter()
                    .map(f32::to_bits)
                    .eq(singly[..length].iter().copied()),
                "{noise:?} {d} {length}"
            );
        }
        singly.hash(&mut bits);
    }
    println!("bits {}.", bits.finish());
}

#[test]
fn every_simd_level_gives_the_same_bits() {
    assert_same_bits_on_every_level("noise::fill_equals_get");
}

#[test]
fn grid_agrees_with_get() {
    let xs: Vec<f32> = (0..700).map(|i| i as f32 * 0.013 - 2.0).collect();
    let ys: Vec<f32> = (0..30).map(|i| i as f32 * 0.07 - 1.0).chain([9.0, -7.0, 9.1]).collect();
    for noise in forms(Basis::Perlin)
        .into_iter()
        .chain([Noise::new(1).drift(Drift::at(2.5)), Noise::new(1).basis(Basis::Simplex)])
    {
        let mut grid = vec![0.0; xs.len() * ys.len()];
        noise.grid(&xs, &ys, &mut grid);
        for (i, value) in grid.iter().enumerate() {
            assert!(
                (value - noise.get([xs[i % xs.len()], ys[i / xs.len()]])).abs() < 5e-5,
                "{noise:?} {i}"
            );
        }
    }
}

#[test]
fn folds_follow_their_formulas() {
    for (basis, point) in HASHED
        .into_iter()
        .flat_map(|basis| points(200, 3, 9.0).into_iter().map(move |point| (basis, point)))
    {
        let [plain, ridged, billow] = [Fractal::Smooth, Fractal::Ridged, Fractal::Billow]
            .map(|fold| get(&Noise::new(2).basis(basis).octaves(1).fractal(fold), &point));
        assert!(
            (ridged - (1.0 - (2.0 * plain - 1.0).abs())).abs() < 1e-6
                && (billow + ridged - 1.0).abs() < 1e-6
        );
    }
}

#[test]
fn equalized_values_are_even() {
    for (basis, fractal) in
        BASES.into_iter().flat_map(|basis| [(basis, Fractal::Smooth), (basis, Fractal::Ridged)])
    {
        let mut tenths = [0.0; 10];
        for seed in 100..110 {
            let values = fill(
                &Noise::new(seed).basis(basis).fractal(fractal).equalized(),
                &points(4000, 3, 100.0),
                3,
            );
            values
                .iter()
                .for_each(|value| tenths[((value * 10.0) as usize).min(9)] += 1.0 / 40_000.0);
        }
        assert!(
            tenths.iter().all(|share: &f64| (share - 0.1).abs() < 0.012),
            "{basis:?} {fractal:?} {tenths:?}"
        );
    }
}

#[test]
fn gradient_agrees_with_finite_differences() {
    for noise in BASES.map(|basis| Noise::new(4).basis(basis).octaves(3)) {
        for point in points(200, 3, 2.0) {
            let gradient = noise.gradient(<[f32; 3]>::try_from(&point[..]).unwrap());
            for (axis, given) in gradient.into_iter().enumerate() {
                let beside = |by: f32| {
                    get(&noise, &[0, 1, 2].map(|i| point[i] + if i == axis { by } else { 0.0 }))
                };
                let slope = (8.0 * (beside(0.003) - beside(-0.003))
                    - (beside(0.006) - beside(-0.006)))
                    / 0.036;
                assert!((given - slope).abs() < 0.01, "{noise:?} {point:?}");
            }
        }
    }
}

/// Checks that the end of `curve`, at 1, meets its start in value and in slope.
fn assert_closes(curve: impl Fn(f32) -> f32) {
    let h = 2e-4;
    assert!((curve(1.0) - curve(0.0)).abs() < 1e-6);
    let (arriving, leaving) = ((curve(0.0) - curve(1.0 - h)) / h, (curve(h) - curve(0.0)) / h);
    assert!((arriving - leaving).abs() < 0.08, "{arriving} {leaving}");
}

#[test]
fn tiles_and_loops_close_with_their_contrast() {
    for noise in BASES.map(|basis| Noise::new(8).basis(basis).octaves(2)) {
        let tiled = noise.clone().tile([2.5, 3.0]);
        let looped = |phase| noise.clone().drift(Drift::at(0.3).looping(1.5, phase));
        for p in points(50, 2, 2.0) {
            assert_closes(|t| tiled.get([2.5 * t, p[1]]));
            assert_closes(|t| tiled.get([p[0], 3.0 * t]));
            assert_closes(|t| get(&looped(t), &p));
        }
        let wide = points(20_000, 2, 50.0);
        let contrast = |noise: &Noise| deviation(&fill(noise, &wide, 2));
        assert!((contrast(&noise.clone().tile([40.0, 40.0])) / contrast(&noise) - 1.0).abs() < 0.1);
        for phase in [0.25, 0.5, 0.75] {
            let plain = noise.clone().drift(Drift::at(Drift::at(0.3).looping(1.5, phase).z()));
            assert!(
                (contrast(&looped(phase)) / contrast(&plain) - 1.0).abs() < 0.05,
                "{noise:?} {phase}"
            );
        }
    }
}
