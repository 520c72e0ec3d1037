use flowfield::prelude::*;
use flowfield::{Flows, Streamline};

use crate::support::{mean, project};

fn context(seed: u32, step: u32) -> Context {
    Context::new(seed, [400, 300], step)
}

fn places(count: usize) -> impl Iterator<Item = Point> {
    let mut random = Random::new(1, 1);
    (0..count).map(move |_| random.point(Point::new(400.0, 300.0)))
}

#[test]
fn only_the_even_field_favours_no_heading() {
    let worst_eighth = |even: bool| {
        let mut eighths = [0.0; 8];
        for seed in 0..400 {
            let field = AngleField::new(Noise::new(seed).falloff(0.25))
                .scale(0.01)
                .turns(1.0)
                .drift(Drift::at(seed as f32 * 0.37));
            let field = if even { field.even() } else { field };
            places(200).for_each(|p| {
                eighths[((field.at(p).vector.to_turns() + 1.0) * 8.0) as usize % 8] +=
                    100.0 / 80_000.0
            });
        }
        eighths.iter().map(|share: &f64| (share - 12.5).abs()).fold(0.0, f64::max)
    };
    assert!(worst_eighth(true) < 1.5, "{}", worst_eighth(true));
    assert!(worst_eighth(false) > 1.5, "{}", worst_eighth(false));
}

#[test]
fn headings_follow_the_textbook_and_snap() {
    let noise = Noise::new(7);
    for p in places(200) {
        let n = noise.get([p.x * 0.004, p.y * 0.004, 0.6]);
        let (sin, cos) = ((n - 0.3) / 0.4 * 2.0 * std::f32::consts::TAU).sin_cos();
        let field = AngleField::new(noise.clone()).drift(Drift::at(0.6));
        assert!(field.at(p).vector.distance(Point::new(cos, sin)) < 1e-5 && field.at(p).value == n);
        let sixths = field.snap(6).at(p).vector.to_turns() * 6.0;
        assert!((sixths - sixths.round()).abs() < 1e-4);
    }
}

#[test]
fn a_batch_is_the_same_as_single_points() {
    let (noise, middle) = (Noise::new(1), Point::new(200.0, 150.0));
    let field = CurlField::new(noise.clone())
        .obstacle(middle, 30.0)
        .plus(AngleField::new(noise).times(0.5))
        .plus(Some(Vortex::new(middle, 50.0)));
    let (xs, ys): (Vec<f32>, Vec<f32>) = places(1100).map(|p| (p.x, p.y)).unzip();
    let [mut dx, mut dy, mut value] = [(); 3].map(|()| vec![0.0; 1100]);
    field.fill(&xs, &ys, Flows::new(&mut dx, &mut dy, &mut value));
    for (i, p) in places(1100).enumerate() {
        assert_eq!(field.at(p), Flow::new(Point::new(dx[i], dy[i]), value[i]));
    }
    assert_eq!(
        Attractor::new(Point::ZERO, 10.0).at(Point::new(10.0, 0.0)).vector,
        Point::new(-1.0, 0.0)
    );
    assert_eq!(
        Vortex::new(Point::ZERO, 10.0).at(Point::new(10.0, 0.0)).vector,
        Point::new(0.0, 1.0)
    );
}

#[test]
fn curl_has_no_divergence() {
    let divergence = |field: &dyn Field| {
        let slope = |p: Point, way: Point| {
            (field.at(p + way * 0.5).vector - field.at(p - way * 0.5).vector).dot(way)
        };
        // The flow stops dead at the obstacle's rim, which a difference must not straddle.
        let parts: Vec<_> = places(500)
            .filter(|p| (p.distance(Point::new(200.0, 150.0)) - 40.0).abs() > 1.0)
            .map(|p| (slope(p, Point::new(1.0, 0.0)), slope(p, Point::new(0.0, 1.0))))
            .collect();
        mean(parts.iter().map(|(x, y)| (x + y).abs().into()))
            / mean(parts.iter().map(|(x, _)| x.abs().into()))
    };
    let curl = CurlField::new(Noise::new(2).octaves(2));
    assert!(divergence(&curl) < 0.02);
    assert!(
        (0.6..1.4).contains(&mean(places(500).map(|p| curl.at(p * 20.0).vector.length().into())))
    );
    assert!(divergence(&curl.obstacle(Point::new(200.0, 150.0), 40.0)) < 0.05);
    assert!(divergence(&AngleField::new(Noise::new(2).octaves(2))) > 0.5);
}

#[test]
fn nothing_enters_an_obstacle() {
    let (center, radius) = (Point::new(200.0, 150.0), 60.0);
    let field = CurlField::new(Noise::new(3)).scale(0.01).obstacle(center, radius);
    for rim in (0..50).map(|i| Point::from_turns(i as f32 / 50.0)) {
        assert!(field.at(center + rim * (radius + 0.001)).vector.dot(rim).abs() < 0.01);
    }
    let mut particles = Particles::scatter(&context(1, 0), 2000).lifetime(70);
    for step in 0..200 {
        particles.set_speed(4.0).set_inertia(0.9).advance(&context(1, step), &field);
        assert!(
            particles.iter().all(|particle| particle.position.distance(center) > radius - 1e-3)
        );
    }
    let lines = Streamlines::new(&context(1, 0)).trace(&field);
    assert!(
        lines.len() > 20
            && lines
                .iter()
                .flat_map(|line| &line.points)
                .all(|point| point.distance(center) >= radius)
    );
}

#[test]
fn edges_inertia_and_the_speed_limit() {
    let after = |edge: Edge, inertia: f32| {
        let mut particles = Particles::scatter(&context(1, 0), 1);
        particles.set_edge(edge).set_inertia(inertia).set_speed(50.0).set_max_speed(10.0);
        let step = |step| {
            particles.advance(&context(1, step), &|_| Point::new(1.0, 0.0));
            particles.iter().next().unwrap()
        };
        (0..100).map(step).collect::<Vec<_>>()
    };
    let wrapped = after(Edge::Wrap, 0.0);
    assert!(
        wrapped
            .iter()
            .all(|p| p.velocity == Point::new(10.0, 0.0) && p.position.y == wrapped[0].position.y)
    );
    assert!((wrapped[80].position.x - wrapped[0].position.x).abs() < 1e-3);
    assert!(after(Edge::Respawn, 0.0).iter().any(|p| p.position.y != wrapped[0].position.y));
    let bounced = after(Edge::Bounce, 0.99);
    assert!(
        bounced.iter().any(|p| p.velocity.x < -5.0)
            && bounced.iter().all(|p| (0.0..=410.0).contains(&p.position.x))
    );
}

#[test]
fn each_particle_is_reborn_once_a_lifetime_and_not_all_at_once() {
    let mut particles = Particles::scatter(&context(1, 0), 900).lifetime(90);
    particles.advance(&context(1, 0), &|_| Point::ZERO);
    let mut births = [0; 900];
    for step in 1..=90 {
        let before: Vec<_> = particles.iter().collect();
        particles.advance(&context(1, step), &|_| Point::ZERO);
        let moved = particles
            .iter()
            .zip(before)
            .filter(|(new, old)| new != old)
            .inspect(|(new, _)| births[new.index] += 1);
        assert_eq!(moved.count(), 10);
    }
    assert_eq!(births, [1; 900]);
}

/// Every one of these is bright in its top left quarter only.
#[test]
fn masks_of_every_kind_set_where_things_are_born() {
    let cx = context(1, 0);
    for name in [
        "gray.png",
        "paletted.png",
        "deep.png",
        "transparent.png",
        "black-on-clear.png",
        "progressive.jpg",
        "rotated.jpg",
    ] {
        let mask = Mask::open(project("tests/masks").join(name)).unwrap();
        let mut particles = Particles::scatter(&cx, 2000);
        particles.set_mask(Some(&mask)).advance(&cx, &|_| Point::ZERO);
        assert!(particles.iter().all(|p| p.position.x <= 200.0 && p.position.y <= 150.0), "{name}");
        assert!(
            (mean(particles.iter().map(|p| p.position.x.into())) - 100.0).abs() < 5.0,
            "{name}"
        );
        let lines = Streamlines::new(&cx).mask(Some(&mask)).trace(&|_| Point::new(1.0, 0.0));
        assert!(lines.len() > 10 && lines.iter().all(|line| line.points[0].y < 154.0), "{name}");
        let along_edge = MaskField::new(&cx, &mask).at(Point::new(200.0, 70.0)).vector;
        assert!(along_edge.y.abs() > 0.99, "{name}");
    }
}

/// The least gap between the edges of two different lines.
fn least_gap(lines: &[Streamline]) -> f32 {
    let to_side = |p: Point, s: &[Point]| {
        p.distance(s[0].lerp(
            s[1],
            ((p - s[0]).dot(s[1] - s[0]) / (s[1] - s[0]).dot(s[1] - s[0])).clamp(0.0, 1.0),
        ))
    };
    let mut least = f32::MAX;
    for (a, b) in lines
        .iter()
        .flat_map(|a| lines.iter().map(move |b| (a, b)))
        .filter(|(a, b)| !std::ptr::eq(*a, *b))
    {
        for &point in &a.points {
            least = b
                .points
                .windows(2)
                .map(|side| to_side(point, side) - (a.width + b.width) / 2.0)
                .fold(least, f32::min);
        }
    }
    least
}

#[test]
fn streamlines_keep_their_spacing_and_ribbons_never_touch() {
    for seed in 0..3 {
        let cx = context(seed, 0);
        let field = AngleField::new(cx.noise().falloff(0.25)).turns(1.0);
        let lines = Streamlines::new(&cx).spacing(6.0).length(20.0..=200.0).trace(&field);
        assert!((6.0..6.5).contains(&least_gap(&lines)));
        let length =
            |line: &Streamline| line.points.windows(2).map(|s| s[0].distance(s[1])).sum::<f32>();
        assert!(lines.iter().all(|line| (19.9..200.1).contains(&length(line))));
        assert!(lines.iter().map(length).sum::<f32>() > 400.0 * 300.0 / 12.0);
        let ribbons = Streamlines::new(&cx)
            .spacing(2.0)
            .scatter(5)
            .trace_wide(&field, |_, random| [3.0, 8.0, 30.0][random.index(3)]);
        assert!(ribbons.iter().any(|ribbon| ribbon.width == 30.0) && least_gap(&ribbons) >= 2.0);
    }
}

#[test]
fn contours_lie_on_their_level_and_are_whole() {
    let levels = [0.4, 0.5, 0.62];
    for seed in 0..6 {
        let cx = context(seed, 0);
        let contours = Relief::of_noise(&cx, &cx.noise(), 0.008).contours(&levels);
        assert!(contours.len() > 3);
        let on_border = |p: &Point| p.x == 0.0 || p.y == 0.0 || p.x == 400.0 || p.y == 300.0;
        for contour in contours {
            let (first, last) = (&contour.points[0], contour.points.last().unwrap());
            assert!(first == last || on_border(first) && on_border(last));
            assert!(contour.points.windows(2).all(|side| side[0].distance(side[1]) < 2.9));
            assert!(contour.points.iter().all(|p| {
                (cx.noise().get([p.x * 0.008, p.y * 0.008]) - levels[contour.level]).abs() < 2e-3
            }));
        }
    }
}

#[test]
fn a_saddle_is_two_lines_with_the_high_ground_on_their_left() {
    let saddle = Relief::new(Point::new(1.0, 1.0), 2, vec![1.0, 0.0, 0.0, 1.0]);
    let lines = |level| {
        saddle.contours(&[level]).into_iter().map(|contour| contour.points).collect::<Vec<_>>()
    };
    assert!(
        lines(0.75).len() == 2
            && lines(0.75).contains(&vec![Point::new(0.0, 0.25), Point::new(0.25, 0.0)]),
        "{:?}",
        lines(0.75)
    );
    assert!(
        lines(0.25).len() == 2
            && lines(0.25).contains(&vec![Point::new(1.0, 0.25), Point::new(0.75, 0.0)])
    );
}
