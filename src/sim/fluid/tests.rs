use super::*;
use crate::flow::{CurlField, Particles};

const CANVAS: [u32; 2] = [190, 130];

fn context() -> Context {
    Context::new(3, CANVAS, 0)
}

/// Two jets that run into each other, in currents.
fn stir(fluid: &mut Fluid, steps: u32) {
    let cx = context();
    for _ in 0..steps {
        fluid.pour([20.0, 60.0], 12.0, [4.0, 0.3], 0.0);
        fluid.pour([170.0, 75.0], 9.0, [-3.0, -0.5], Dye::new(0.8).amount(0.5));
        fluid.push(&CurlField::new(cx.noise()).scale(0.02), 0.01);
        fluid.pull(&|_| Point::new(0.0, 1.0), 0.02);
        fluid.step(&cx);
    }
}

fn bits(fluid: &Fluid) -> Vec<u32> {
    let speeds = fluid.water.speeds.iter().flat_map(|plane| &plane.values);
    speeds.chain(fluid.inks.cells.as_flattened()).map(|number| number.to_bits()).collect()
}

fn points() -> impl Iterator<Item = Point> {
    let [width, height] = CANVAS;
    (0..width * height).map(move |i| Point::new((i % width) as f32 + 0.5, (i / width) as f32 + 0.5))
}

/// A disc, a thin slanting wall, and a ring with a closed pocket.
fn obstacles() -> Shape {
    let wall = [[60.0, 20.0], [62.5, 20.0], [82.5, 100.0], [80.0, 100.0]].map(Point::from);
    let ring = Shape::circle([140.0, 40.0], 18.0).cut(&Shape::circle([140.0, 40.0], 12.0));
    [Shape::circle([115.0, 80.0], 17.0), Shape::polygon(&wall), ring].into_iter().collect()
}

#[test]
fn a_step_leaves_no_divergence() {
    let cx = context();
    for mut fluid in [Fluid::new(&cx), Fluid::new(&cx).obstacle(&obstacles())] {
        stir(&mut fluid, 60);
        let ([u, v], faces) = (&fluid.water.speeds, &fluid.walls.levels[0]);
        let across = |x, y| u.get(x, y) * faces.across.get(x, y);
        let down = |x, y| v.get(x, y) * faces.down.get(x, y);
        let cells = (1..u.rows() - 1).flat_map(|y| (1..u.columns - 1).map(move |x| (x, y)));
        let outflows =
            cells.map(|(x, y)| across(x + 1, y) - across(x, y) + down(x, y + 1) - down(x, y));
        let worst = outflows.map(f32::abs).fold(0.0, f32::max);
        let fastest = u.values.iter().copied().fold(0.0, f32::max);
        assert!(fastest > 0.5 && worst < 1e-3 * fastest, "{worst} beside {fastest}");
    }
}

#[test]
fn no_dye_enters_an_obstacle() {
    let (cx, shape) = (context(), obstacles());
    let mut fluid = Fluid::new(&cx).obstacle(&shape);
    stir(&mut fluid, 150);
    let (barrier, mut beside) = (&fluid.barriers()[0], 0.0);
    let distance = Mask::from_shape(&cx, &shape).distance(&cx);
    for point in points() {
        let is_inside = distance(point) < -0.5;
        if is_inside || point.distance(Point::new(140.0, 40.0)) < 13.0 {
            assert_eq!(fluid.amount(point), 0.0, "{point:?}");
        } else if distance(point) < 1.5 {
            beside += fluid.amount(point);
        }
        assert!(distance(point).abs() < 0.5 || barrier.contains(point) == is_inside, "{point:?}");
    }
    assert!(beside > 50.0, "the dye reaches the obstacles: {beside}");
}

#[test]
fn no_dye_passes_a_thin_wall_and_the_water_behind_it_is_calm() {
    struct Wall(Barrier);
    impl Field for Wall {
        fn at(&self, _: Point) -> Flow {
            Point::ZERO.into()
        }
        fn barriers(&self) -> Vec<Barrier> {
            vec![self.0.clone()]
        }
    }
    let cx = context();
    for turns in [0.0, 0.04, 0.125] {
        // A closed box, two cells thick, with the fastest jet outside it.
        let (way, center) = (Point::from_turns(turns), Point::new(120.3, 64.6));
        let side = move |point: Point| {
            way.dot(point - center).abs().max(way.perpendicular().dot(point - center).abs()) - 35.0
        };
        let wall = Wall(Barrier::new(move |point| side(point).abs() - 1.0));
        let mut fluid = Fluid::new(&cx);
        for _ in 0..60 {
            fluid.push(&wall, 0.0);
            fluid.step(&cx);
            fluid.pour([55.0, 65.0], 12.0, [1000.0, 0.0], 0.0);
        }
        assert!(
            points().any(|point| (1.0..3.0).contains(&side(point)) && fluid.amount(point) > 0.1)
        );
        assert!(points().all(|point| side(point) > 0.0 || fluid.amount(point) == 0.0), "{turns}");
        let inner = points().filter(|&point| side(point) < -12.0);
        let fastest = inner.map(|point| fluid.at(point).vector.length()).fold(0.0, f32::max);
        assert!(fastest < 0.15 * 16.0, "{fastest} at {turns}");
    }
}

#[test]
fn an_obstacle_lasts_for_as_long_as_it_is_named() {
    let cx = context();
    let (mask, mut fluid) = (Mask::from_shape(&cx, &obstacles()), Fluid::new(&cx));
    fluid.pour([115.0, 80.0], 40.0, Point::ZERO, 0.0);
    fluid.avoid(&mask);
    fluid.step(&cx);
    assert_eq!((fluid.amount([115.0, 80.0]), fluid.barriers().len()), (0.0, 1));
    fluid.step(&cx);
    fluid.pour_from(&cx, &mask, |_| Dye::new(0.5).amount(2.0));
    assert!((fluid.amount([115.0, 80.0]) - 2.0).abs() < 1e-4 && fluid.barriers().is_empty());
    assert_eq!(fluid.amount([20.0, 20.0]), 0.0);
}

#[test]
fn extreme_values_leave_every_number_finite_and_none_denormal() {
    let wild = [f32::NAN, f32::INFINITY, f32::MAX, 0.0, -1e30, 1e-40, 1.0, 30.0];
    for (canvas, cell) in [([1, 1], 1.0), ([900, 1], 1.0), ([60, 40], f32::MAX), ([60, 40], 1.0)] {
        let cx = Context::new(0, canvas, 0);
        let (mut fluid, mut random) = (Fluid::with_cell(&cx, cell), cx.random(0));
        let speckle =
            Mask::from_fn(&cx, |point| cx.noise().get([point.x * 0.3, point.y * 0.3]) - 0.3);
        for step in 0..100 {
            let [a, b, c, d, e, f] = [(); 6].map(|()| *random.pick(&wild));
            fluid.set_vorticity(a).set_viscosity(b).set_drag(c.min(0.5)).set_fade(d.min(0.5));
            fluid.pour([a, b], c, [d, e], Dye::new(f).amount(a));
            fluid.pour(random.point(cx.size()), f, [b, c], Dye::new(d).amount(e));
            fluid.push(&|point: Point| Point::new(e * point.y, f), a);
            fluid.pull(&|_| Point::new(b, d), c);
            fluid.carry(&|point: Point| Point::new(a, point.x), e);
            (step % 40 > 20).then(|| fluid.avoid(&speckle));
            fluid.step(&cx);
            assert!(fluid.at(Point::new(a, b)).vector.length().is_finite());
            assert!(
                bits(&fluid).into_iter().map(f32::from_bits).all(|x| x == 0.0 || x.is_normal())
            );
        }
    }
}

#[test]
fn left_alone_it_comes_to_rest() {
    let cx = Context::new(0, [40, 40], 0);
    let mut fluid = Fluid::new(&cx);
    fluid.set_drag(0.2).set_fade(0.2).pour(cx.center(), 10.0, [5.0, 1.0], 0.3);
    (0..400).for_each(|_| fluid.step(&cx));
    assert!(fluid.inks.cells.iter().all(|cell| *cell == [0.0; 4]));
    assert!(
        bits(&fluid)
            .into_iter()
            .map(f32::from_bits)
            .all(|x| x == 0.0 || x.is_normal() && x.abs() < 1e-5)
    );
}

#[test]
fn too_many_cells_are_made_larger() {
    for canvas in [[32_768, 32_768], [32_768, 1]] {
        let cx = Context::new(0, canvas, 0);
        let count = Layout::within(cx.size(), 0.1, Fluid::MAX_CELLS).refined().count();
        assert!((Fluid::MAX_CELLS * 3 / 4..=Fluid::MAX_CELLS).contains(&count), "{count}");
    }
}

#[test]
fn a_clone_goes_on_to_the_same_bits_on_any_number_of_threads() {
    let mut fluid = Fluid::new(&context()).obstacle(&obstacles());
    stir(&mut fluid, 25);
    let clones = [1, 5].map(|threads| {
        let (pool, mut clone) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads), fluid.clone());
        pool.build().unwrap().install(|| stir(&mut clone, 25));
        bits(&clone)
    });
    stir(&mut fluid, 25);
    assert!(clones.iter().all(|clone| *clone == bits(&fluid)));
}

#[test]
fn filaments_survive_better_than_with_bilinear_advection() {
    let mut fluid = Fluid::new(&context());
    let (water, layout) = (fluid.water.layout, fluid.inks.layout);
    let (center, offset) = (Point::new(50.0, 50.0), Point::new(-0.7, -0.3));
    // A ring, three cells wide, in a steady current.
    let ring = |cell: usize, steps: f32| {
        let point = layout.center(cell % layout.columns, cell / layout.columns) + offset * steps;
        crate::smoothstep(1.0 - (point.distance(center) - 25.0).abs() / 3.0)
    };
    let mut plain: Vec<_> = (0..layout.count()).map(|cell| ring(cell, 0.0)).collect();
    fluid.inks.cells = plain.iter().map(|&amount| [amount, 0.0, 0.0, 0.0]).collect();
    let origins = [offset.x, offset.y]
        .map(|by| Plane::from_fn(water.columns, water.rows, &|_, _| by / water.cell));
    for _ in 0..40 {
        fluid.inks.advect(&origins, &fluid.walls, 1.0);
        let place =
            |cell| Point::new((cell % layout.columns) as f32, (cell / layout.columns) as f32);
        plain = (0..plain.len())
            .map(|cell| layout.between(place(cell) + offset, |i| plain[i]))
            .collect();
    }
    let error = |amount: &dyn Fn(usize) -> f32| -> f32 {
        (0..layout.count()).map(|cell| (amount(cell) - ring(cell, 40.0)).powi(2)).sum()
    };
    let (ours, theirs) = (error(&|cell| fluid.inks.cells[cell][0]), error(&|cell| plain[cell]));
    assert!(ours < 0.4 * theirs, "{ours} against {theirs}");
    assert!(fluid.inks.cells.iter().all(|cell| (0.0..=1.0).contains(&cell[0])));
}

#[test]
fn an_attractor_moves_dye_that_it_carries_and_not_water_that_it_pushes() {
    let (cx, start) = (context(), Point::new(60.0, 65.0));
    let attractor = crate::Attractor::new(cx.center(), 20.0);
    let [pushed, carried] = [[0.005, 0.0], [0.0, 1.0]].map(|[strength, speed]| {
        let mut fluid = Fluid::new(&cx);
        fluid.pour(start, 8.0, Point::ZERO, 0.0);
        for _ in 0..20 {
            fluid.push(&attractor, strength);
            fluid.carry(&attractor, speed);
            fluid.step(&cx);
        }
        points().max_by(|&a, &b| fluid.amount(a).total_cmp(&fluid.amount(b))).unwrap()
    });
    assert!(pushed.distance(start) < 1.0 && carried.x > start.x + 10.0, "{pushed:?}, {carried:?}");
}

#[test]
fn vorticity_keeps_eddies_spinning() {
    let spin = |vorticity: f32| {
        let (cx, mut fluid) = (context(), Fluid::new(&context()).vorticity(vorticity));
        fluid.pour([60.0, 65.0], 14.0, [3.0, 0.0], 0.0);
        (0..100).for_each(|_| fluid.step(&cx));
        points().map(|point| fluid.at(point).vector).map(|speed| speed.dot(speed)).sum::<f32>()
    };
    assert!(spin(0.3) > 1.5 * spin(0.0), "{} against {}", spin(0.3), spin(0.0));
}

#[test]
fn what_follows_the_field_moves_with_the_dye_and_keeps_out_of_obstacles() {
    let (cx, shape) = (context(), Shape::circle([150.0, 65.0], 15.0));
    let mut fluid = Fluid::new(&cx).obstacle(&shape).vorticity(0.0);
    let (mut speck, mut particles) = (Point::new(30.0, 50.0), Particles::scatter(&cx, 500));
    fluid.pour(speck, 8.0, Point::ZERO, 0.0);
    for _ in 0..50 {
        fluid.push(&|_| Point::new(1.0, 0.2), 0.06);
        fluid.step(&cx);
        speck += fluid.at(speck).vector;
        particles.advance(&cx, &fluid);
    }
    let thickest = points().max_by(|&a, &b| fluid.amount(a).total_cmp(&fluid.amount(b))).unwrap();
    assert!(speck.x > 70.0 && speck.distance(thickest) < 1.5, "{speck:?}, {thickest:?}");
    assert!(
        particles.iter().all(|particle| particle.position.distance(Point::new(150.0, 65.0)) > 14.5)
    );
}
