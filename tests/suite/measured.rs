//! Measured fields against the formulas that they were made from, and in every export.

use std::fmt::Write;

use flowfield::prelude::*;

use crate::support::*;

/// Every known flow is measured over the whole of this canvas.
pub const CANVAS: [u32; 2] = [800, 600];
const MIDDLE: Point = Point::new(400.0, 300.0);
const RADIUS: f32 = 100.0;

/// A Kaufmann vortex, whose streamlines are circles. It is fastest, at 1, at `RADIUS`.
pub fn vortex(at: Point) -> Point {
    let out = (at - MIDDLE) / RADIUS;
    out.perpendicular() * (2.0 / (1.0 + out.dot(out)))
}

/// Potential flow round a cylinder, which is NaN inside it.
pub fn cylinder(at: Point) -> Point {
    let Point { x, y } = (at - MIDDLE) / RADIUS;
    let square = x * x + y * y;
    let fourth = if square < 1.0 { f32::NAN } else { square * square };
    Point::new(1.0 - (x * x - y * y) / fourth, -2.0 * x * y / fourth)
}

/// The cylinder's stream function. Far from it, that is the height of the streamline.
fn stream(at: Point) -> f32 {
    let out = at - MIDDLE;
    out.y * (1.0 - RADIUS * RADIUS / out.dot(out))
}

/// The nodes of a grid over the canvas, row by row.
pub fn grid(cell: u32) -> Vec<Point> {
    let [xs, ys] = CANVAS.map(|side| (0..=side).step_by(cell as usize));
    ys.flat_map(|y| xs.clone().map(move |x| Point::new(x as f32, y as f32))).collect()
}

/// Random places, and the canvas's corners.
pub fn scatter(count: usize) -> Vec<Point> {
    let mut random = Random::new(4, 0);
    let corners = [[0.0, 0.0], [800.0, 0.0], [0.0, 600.0], [800.0, 600.0]].map(Point::from);
    (0..count).map(|_| random.point(MIDDLE * 2.0)).chain(corners).collect()
}

pub fn csv(places: &[Point], flow: impl Fn(Point) -> Point) -> String {
    places.iter().fold("x,y,u,v\n".into(), |mut text, &at| {
        writeln!(text, "{},{},{},{}", at.x, at.y, flow(at).x, flow(at).y).unwrap();
        text
    })
}

pub fn npy(descr: &str, order: &str, shape: &str, numbers: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), numbers]
        .concat()
}

fn array(flow: fn(Point) -> Point) -> Vec<u8> {
    let parts = grid(20).into_iter().flat_map(|at| <[f32; 2]>::from(flow(at)));
    npy("'<f4'", "False", "31, 41, 2", &parts.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
}

pub fn open(contents: impl AsRef<[u8]>) -> Result<FieldData, flowfield::Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    FieldData::open(&file)
}

pub fn field(contents: impl AsRef<[u8]>) -> impl Field {
    open(contents).unwrap().field(&Context::new(1, CANVAS, 0))
}

fn is_barred(field: &impl Field, at: impl Into<Point>) -> bool {
    let at = at.into();
    field.barriers().iter().any(|barrier| barrier.contains(at))
}

/// The most that something changes along any line, which a true streamline keeps the same.
fn largest_drift(field: &impl Field, constant: impl Fn(Point) -> f32) -> f32 {
    let lines = Streamlines::new(&Context::new(1, CANVAS, 0)).length(100.0..=800.0).trace(field);
    assert!(lines.len() > 50);
    let drift = |line: &flowfield::Streamline| {
        let values = || line.points.iter().map(|&at| constant(at));
        values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min)
    };
    lines.iter().map(drift).fold(0.0, f32::max)
}

/// docs/measured-fields.md states these errors.
#[test]
fn lines_round_a_vortex_are_circles() {
    for (kind, contents, limit) in [
        ("grid", csv(&grid(20), vortex).into_bytes(), [0.02, 0.001]),
        ("array", array(vortex), [0.02, 0.001]),
        ("scattered", csv(&scatter(3000), vortex).into_bytes(), [0.1, 0.02]),
    ] {
        let field = field(contents);
        let drift = largest_drift(&field, |at| at.distance(MIDDLE));
        let error = |at| (field.at(at).vector - vortex(at)).length();
        let error = grid(7).into_iter().map(error).fold(0.0, f32::max);
        println!("{kind}: radius within {drift}, velocity within {error}");
        assert!(drift < limit[0] && error < limit[1], "{kind}: {drift}, {error}");
        assert!(field.barriers().is_empty(), "{kind}");
    }
}

#[test]
fn lines_round_a_cylinder_keep_to_its_stream_function_and_out_of_it() {
    let outside = |places: Vec<Point>| {
        Vec::from_iter(places.into_iter().filter(|at| at.distance(MIDDLE) >= RADIUS))
    };
    for (kind, contents, limit) in [
        ("grid with NaN", csv(&grid(20), cylinder).into_bytes(), 1.0),
        ("grid with rows left out", csv(&outside(grid(20)), cylinder).into_bytes(), 1.0),
        ("array", array(cylinder), 1.0),
        ("scattered with NaN", csv(&scatter(3000), cylinder).into_bytes(), 2.0),
        ("scattered with a gap", csv(&outside(scatter(3000)), cylinder).into_bytes(), 2.0),
    ] {
        let field = field(contents);
        let drift = largest_drift(&field, stream);
        println!("{kind}: stream function within {drift}");
        assert!(drift < limit, "{kind}: {drift}");
        for way in (0..40).map(|part| Point::from_turns(part as f32 / 40.0)) {
            let [inside, outside] = [-20.0, 30.0].map(|off| MIDDLE + way * (RADIUS + off));
            assert!(is_barred(&field, inside) && !is_barred(&field, outside), "{kind}: {way:?}");
            assert_eq!(field.at(inside).vector, Point::ZERO);
        }
    }
}

#[test]
fn a_mesh_that_is_finer_near_a_body_has_no_other_hole() {
    let rings = (0..24).map(|ring| RADIUS * pow(3.0, ring as f32 / 23.0));
    let ring =
        |radius: f32| (0..48).map(move |i| MIDDLE + Point::from_turns(i as f32 / 48.0) * radius);
    let field = field(csv(&Vec::from_iter(rings.flat_map(ring)), vortex));
    for at in scatter(2000).into_iter().filter(|at| (at.distance(MIDDLE) - 200.0).abs() < 96.0) {
        assert!((field.at(at).vector - vortex(at)).length() < 0.02, "{at:?}");
    }
    assert!(is_barred(&field, MIDDLE) && is_barred(&field, [120.0, 20.0]));
}

#[test]
fn particles_move_at_the_data_s_share_of_their_speed_and_stay_out_of_holes() {
    let field = field(csv(&grid(20), cylinder));
    let mut particles = Particles::scatter(&Context::new(1, CANVAS, 0), 4000).lifetime(30);
    let mut fastest: f32 = 0.0;
    for step in 0..60 {
        particles.set_speed(3.0).advance(&Context::new(1, CANVAS, step), &field);
        for particle in particles.iter().filter(|particle| particle.velocity != Point::ZERO) {
            assert!((particle.velocity.length() - 3.0 * particle.value).abs() < 1e-4);
            fastest = fastest.max(particle.velocity.length());
        }
        assert!(particles.iter().all(|particle| particle.position.distance(MIDDLE) > 85.0));
    }
    assert!((2.95..3.001).contains(&fastest), "{fastest}");
}

#[test]
fn data_keeps_its_shape_in_the_middle_of_the_canvas() {
    let field = field("x,y,u,v\n10,5,1,0\n12,5,1,0\n10,9,1,0\n12,9,1,0");
    for (x, is_inside) in [(249.0, false), (251.0, true), (549.0, true), (551.0, false)] {
        let at = Point::new(x, 1.0);
        assert_eq!(
            (field.at(at).value > 0.99, is_barred(&field, at)),
            (is_inside, !is_inside),
            "{x}"
        );
    }
}

fn winds(lons: &[f32], lats: &[f32], wind: impl Fn(f32, f32) -> [f32; 2]) -> String {
    let row =
        |lon: f32, lat: f32| format!("{lon},{lat},{},{}\n", wind(lon, lat)[0], wind(lon, lat)[1]);
    let rows = lats.iter().flat_map(|&lat| lons.iter().map(move |&lon| (lon, lat)));
    rows.fold("lon,lat,u,v\n".into(), |text: String, (lon, lat)| text + &row(lon, lat))
}

#[test]
fn north_is_up_and_a_degree_of_longitude_shrinks_with_latitude() {
    let degrees = |from: u8| Vec::from_iter((from..=from + 20).map(f32::from));
    // Toward the north-east, and faster in the north.
    let field = field(winds(&degrees(0), &degrees(50), |_, lat| [lat - 40.0; 2]));
    let [top, middle] = [0.0, 300.0].map(|y| field.at(Point::new(400.0, y)));
    assert!((top.value - 1.0).abs() < 1e-4 && (middle.value - 2.0 / 3.0).abs() < 1e-4);
    assert!(middle.vector.x > 0.0 && (middle.vector.x + middle.vector.y).abs() < 1e-4);
    // At 70° the same wind crosses more meridians than at 60°.
    let ratio = 0.5 / 70f32.to_radians().cos();
    assert!((top.vector.x / -top.vector.y - ratio).abs() < 1e-3);
    assert!(is_barred(&field, [249.0, 300.0]) && !is_barred(&field, [251.0, 300.0]));
}

#[test]
fn a_region_may_cross_either_meridian_and_the_world_has_greenwich_in_the_middle() {
    let eastward = |lons: [f32; 3]| {
        let speed = |lon| 1.0 + lons.iter().position(|&own| own == lon).unwrap() as f32;
        let field = field(winds(&lons, &[-5.0, 5.0], |lon, _| [speed(lon), 0.0]));
        [0.0, 400.0, 800.0].map(|x| (3.0 * field.at(Point::new(x, 300.0)).value).round())
    };
    for lons in
        [[170.0, 180.0, -170.0], [170.0, 180.0, 190.0], [350.0, 0.0, 10.0], [-10.0, 0.0, 10.0]]
    {
        assert_eq!(eastward(lons), [1.0, 2.0, 3.0], "{lons:?}");
    }
    let world = |range: std::ops::RangeInclusive<i16>| {
        let lons = Vec::from_iter(range.step_by(10).map(f32::from));
        let wind = |lon: f32, lat| [1.0 + (lon.rem_euclid(360.0) - 180.0).abs(), lat];
        let field = field(winds(&lons, &[-90.0, 0.0, 90.0], wind));
        Vec::from_iter(grid(50).into_iter().map(|at| field.at(at)))
    };
    let flows = world(0..=350);
    assert!([0..=360, -180..=170, -180..=180].map(world).iter().all(|other| *other == flows));
    let equator = &flows[6 * 17..][..17];
    assert!(equator[8].value > 0.8 && equator[0].value < 0.01 && equator[16].value < 0.01);
}

const SKETCHES_WITH_DATA: [&str; 4] = ["flowfield", "streamlines", "ribbons", "lic"];

#[test]
fn colour_follows_speed_in_every_sketch() {
    let desk = Desk::new();
    desk.write("a.csv", csv(&grid(100), |at| Point::new(0.0, 40.0 + at.x)));
    for sketch in SKETCHES_WITH_DATA {
        let flags = "--canvas 400x300 --seed 1 --set data=a.csv --set palette=#00f,#f00 --set background=black";
        let picture = desk.still(&format!("{sketch} {flags}"));
        let redness = |columns: std::ops::Range<usize>| {
            let pixels = || columns.clone().flat_map(|x| (0..300).map(move |y| (x, y)));
            let [red, blue] =
                [0, 2].map(|part| mean(pixels().map(|(x, y)| picture.at(x, y)[part].into())));
            red / (red + blue)
        };
        assert!(redness(0..100) < 0.35 && redness(300..400) > 0.65, "{sketch}");
    }
}

#[test]
fn each_export_reopens_until_the_data_changes_and_a_tile_is_refused() {
    let desk = Desk::new();
    desk.write("a.csv", csv(&grid(50), cylinder));
    for (sketch, export) in
        SKETCHES_WITH_DATA.into_iter().zip(["a.gif --loop 0.4", "a.svg", "a.pdf", "a.png"])
    {
        let source = format!("{sketch} --canvas 200x150 --seed 1 --set data=a.csv");
        let name = &export[..5];
        desk.run(&format!("render {source} -o {export}"));
        desk.run(&format!("render {name} -o again-{name}"));
        assert!(desk.read(name) == desk.read(&format!("again-{name}")), "{name}");
        desk.fails(&format!("render {source} --tile -o tile.png"), 2, &["tile", "measured field"]);
    }
    desk.edit("a.csv", "\n", "\r\n");
    assert!(desk.still("a.png") == desk.picture("a.png"));
    desk.edit("a.csv", "x,y,u,v", "x,y,v,u");
    desk.fails("render a.png -o b.png", 1, &["a.csv has changed"]);
    desk.sh("rm a.csv");
    desk.fails("render a.png -o b.png", 1, &["a.csv", "--set data=PATH"]);
}

#[test]
fn threads_and_simd_levels_change_no_pixel_of_measured_fields() {
    let desk = Desk::new();
    desk.write("a.csv", csv(&scatter(500), cylinder));
    for sketch in SKETCHES_WITH_DATA {
        let render = |level: &str, threads: u32| {
            let flags = "--seed 3 --canvas 213x117 --frame 40 --depth 16 --set data=a.csv -o a.png";
            desk.sh(&format!(
                "FLOWFIELD_SIMD={level} flowfield render {sketch} --threads {threads} {flags}"
            ));
            desk.read("a.png")
        };
        let first = render("", 1);
        assert!(render("", 5) == first, "{sketch}");
        assert!(levels().iter().all(|level| render(level, 2) == first), "{sketch}");
    }
}
