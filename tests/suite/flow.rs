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

#[test]
fn particles_gather_rest_through_their_rebirths_and_leave_from_where_they_were() {
    // Some are off the canvas.
    let targets: Vec<Point> = places(700).map(|place| place * 1.1).collect();
    let field = CurlField::new(Noise::new(2));
    for edge in [Edge::Respawn, Edge::Wrap] {
        let mut pulled = Particles::scatter(&context(1, 0), 1200).lifetime(20);
        pulled.set_inertia(0.8).set_edge(edge);
        let mut free = pulled.clone();
        for step in 0..100 {
            let pull = smoothstep(step as f32 / 50.0);
            // Every seventh has no pull, and nor have those past the end of the list.
            let is_held = |index: usize| index < 700 && !index.is_multiple_of(7);
            let pulls = (0..).map(|index| if is_held(index) { pull } else { 0.0 });
            pulled
                .set_targets(targets.iter().copied().zip(pulls))
                .advance(&context(1, step), &field);
            free.advance(&context(1, step), &field);
            for (particle, twin) in pulled.iter().zip(free.iter()) {
                if !is_held(particle.index) {
                    assert_eq!(particle, twin);
                } else if step > 50 {
                    assert_eq!(
                        (particle.position, particle.velocity),
                        (targets[particle.index], Point::ZERO)
                    );
                }
            }
        }
        pulled.set_targets([]).advance(&context(1, 100), &field);
        let left = |(particle, &target): (flowfield::Particle, &Point)| {
            (0.01..6.0).contains(&particle.position.distance(target))
        };
        assert!(pulled.iter().zip(&targets).filter(|&pair| left(pair)).count() > 450);
    }
}

#[test]
fn pulled_particles_forget_their_past_within_a_lifetime() {
    let (targets, field): (Vec<_>, _) = (places(300).collect(), CurlField::new(Noise::new(2)));
    let from = |first: u32| {
        let mut particles = Particles::scatter(&context(1, first), 300).lifetime(40);
        particles.set_inertia(0.7).set_max_speed(9.0);
        for step in first..100 {
            let pull = |index: usize| (step as f32 / 100.0) * (index as f32 / 250.0);
            particles.set_targets(targets.iter().enumerate().map(|(i, &place)| (place, pull(i))));
            particles.advance(&context(1, step), &field);
            assert!(particles.iter().all(|particle| particle.velocity.length() < 9.001));
        }
        particles.iter().collect::<Vec<_>>()
    };
    assert!(from(0) == from(60) && from(0) != from(70));
}

#[test]
fn particles_are_born_and_put_where_they_are_told() {
    let (wind, step) = (|_: Point| Point::new(0.0, 1.0), Point::new(0.0, 1.5));
    let (spouts, there) =
        ([Point::new(50.0, 9.0), Point::new(70.0, 9.0)], Point::new(300.0, 200.0));
    let mut particles = Particles::scatter(&context(1, 0), 600).lifetime(1);
    particles.set_birthplaces(&spouts).place(555, there).place(600, there);
    for (now, placed) in [(0, 555), (1, 3)] {
        particles.advance(&context(1, now), &wind);
        let start = |index| if index == placed { there } else { spouts[index % 2] };
        assert!(
            particles
                .iter()
                .all(|one| (one.position, one.velocity) == (start(one.index) + step, step))
        );
        let put = particles.place(3, there).iter().nth(3).unwrap();
        assert_eq!((put.position, put.velocity), (there, Point::ZERO));
    }
}

fn all_points(lines: &[Streamline]) -> Vec<(usize, Point, f32)> {
    let own = |(index, line): (usize, &Streamline)| {
        assert_eq!(line.points.len(), line.widths.len());
        line.points
            .iter()
            .zip(&line.widths)
            .map(|(&at, &width)| (index, at, width))
            .collect::<Vec<_>>()
    };
    lines.iter().enumerate().flat_map(own).collect()
}

#[test]
fn varied_streamlines_keep_the_spacing_and_the_width_of_each_place() {
    let (spacing, width) = (|at: Point| 2.0 + at.x / 40.0, |at: Point| at.y / 50.0);
    let field = CurlField::new(Noise::new(4).octaves(2));
    let lines = Streamlines::new(&context(4, 0)).spacing(2.0).trace_varied(&field, spacing, width);
    let points = all_points(&lines);
    let mut looseness = Vec::new();
    for &(line, at, wide) in points.iter().step_by(17) {
        assert_eq!(wide, width(at));
        let others = points.iter().filter(|other| other.0 != line);
        let room = |&(_, other, too): &(usize, Point, f32)| {
            (at.distance(other) - (wide + too) / 2.0) / spacing(at).min(spacing(other))
        };
        looseness.push((at.x, others.map(room).fold(f32::MAX, f32::min)));
    }
    assert!(looseness.iter().all(|&(_, room)| room >= 1.0));
    for side in [0.0..100.0, 300.0..400.0] {
        let there = looseness.iter().filter(|(x, _)| side.contains(x));
        assert!(mean(there.map(|&(_, room)| room.into())) < 1.8, "{side:?}");
    }
}

#[test]
fn shaded_streamlines_cover_the_share_of_the_paper_that_is_asked_for() {
    let (cx, cover) = (context(5, 0), |at: Point| 0.1 + 0.8 * at.x / 400.0);
    let field = AngleField::new(Noise::new(5).octaves(2)).turns(0.7);
    let lines =
        Streamlines::new(&cx).spacing(3.0).trace_shaded(&field, |at| 3.0 + at.y / 100.0, cover);
    let ink = Image::drawn([1200, 900], |canvas| {
        for line in &lines {
            for (pair, width) in line.points.windows(2).zip(&line.widths) {
                canvas.line(pair[0] * 3.0, pair[1] * 3.0, Stroke::new(width * 3.0, WHITE));
            }
        }
    });
    let ink = ink.fit(&cx).soften(16.0);
    let inner = places(400).map(|at| at * 0.8 + Point::new(40.0, 30.0));
    let misses: Vec<f64> =
        inner.map(|at| (<[f32; 4]>::from(ink.color(at))[3] - cover(at)).abs().into()).collect();
    let (usual, worst) = (mean(misses.iter().copied()), misses.iter().copied().fold(0.0, f64::max));
    assert!(usual < 0.04 && worst < 0.15, "{usual} {worst}");
}

#[test]
fn confined_streamlines_stay_in_their_mask_and_fill_it() {
    let cx = context(6, 0);
    let discs = [([120.0, 150.0], 90.0), ([300.0, 80.0], 40.0), ([330.0, 230.0], 9.0)];
    let depth =
        |at: Point| discs.iter().map(|&(c, r)| r - at.distance(c.into())).fold(f32::MIN, f32::max);
    let mask = Mask::from_shape(&cx, &discs.iter().map(|&(c, r)| Shape::circle(c, r)).collect());
    let field = AngleField::new(Noise::new(6).octaves(2)).turns(0.7);
    let layout = Streamlines::new(&cx).spacing(3.0).length(4.0..=500.0).mask(Some(&mask));
    assert!(all_points(&layout.trace(&field)).iter().any(|&(_, at, _)| depth(at) < -10.0));
    for wide in [0.0, 5.0] {
        let points = all_points(&layout.clone().confine(true).trace_wide(&field, |_, _| wide));
        assert!(points.iter().all(|&(_, at, _)| depth(at) > wide / 2.0 - 0.1));
        assert!(points.iter().filter(|&&(_, at, _)| depth(at) < wide / 2.0 + 0.5).count() > 30);
        for at in places(3000).filter(|&at| depth(at) > wide) {
            assert!(points.iter().any(|other| other.1.distance(at) < 1.5 * (3.0 + wide)), "{at:?}");
        }
    }
}

#[test]
fn an_image_field_follows_faint_edges_ignores_grain_and_never_turns_back() {
    let (cx, center) = (context(1, 0), Point::new(110.0, 150.0));
    let (wind, grain) = (|_: Point| Point::new(0.6, 0.8), Noise::new(1).octaves(1));
    for contrast in [1.0, 0.1] {
        let lightness = |at: Point| {
            let disc = smoothstep((at.distance(center) - 68.0) / 4.0);
            contrast * (disc + 0.03 * grain.get([at.x / 3.0, at.y / 3.0]))
        };
        let field = ImageField::new(&cx, 4.0, lightness).or(&wind, 0.3);
        for way in (0..64).map(|i| Point::from_turns(i as f32 / 64.0)) {
            assert!(field.at(center + way * 70.0).vector.dot(way).abs() < 0.12, "{way:?}");
        }
        assert!(
            places(500)
                .filter(|at| at.x > 260.0)
                .all(|at| field.at(at).vector.dot(wind(at)) > 0.995)
        );

        // Going round the disc means going against the wind for half of the way.
        let rim = Mask::from_fn(&cx, |at| f32::from((at.distance(center) - 70.0).abs() < 0.5));
        let field: Box<dyn Field> = Box::new(Some(field).times(1.0));
        let lines = Streamlines::new(&cx).mask(Some(&rim)).trace(&field);
        assert!(
            lines[0].points.iter().filter(|at| (at.distance(center) - 70.0).abs() < 6.0).count()
                > 170
        );
        let mut particles = Particles::scatter(&cx, 20);
        particles.set_mask(Some(&rim)).advance(&cx, &field);
        for step in 1..150 {
            let before: Vec<_> = particles.iter().map(|particle| particle.velocity).collect();
            particles.advance(&context(1, step), &field);
            assert!(
                particles.iter().zip(before).all(|(now, before)| now.velocity.dot(before) > 2.0)
            );
        }
    }
}
