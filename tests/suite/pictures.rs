//! What the bundled sketches look like, and that nothing but the piece decides it.

use flowfield::prelude::*;

use crate::support::*;

#[test]
fn the_flow_field_has_no_ghosts_and_does_not_collapse() {
    let health = |arguments: &str| {
        let picture = Desk::new().still(arguments);
        let holds_trail = |cell: &usize| {
            (0..400).any(|i| picture.at(cell % 40 * 20 + i % 20, cell / 40 * 20 + i / 20)[2] > 60)
        };
        let clear = picture.pixels().iter().filter(|pixel| **pixel == BACKGROUND).count();
        ((0..1200).filter(holds_trail).count() as f64 / 1200.0, clear as f64 / 480_000.0)
    };
    let (cells, clear) = health("--seed 7 --frame 3600");
    println!("cells {cells}, background {clear}");
    assert!(cells >= 0.75 && clear >= 0.4);
    assert!(health("--seed 7 --frame 3600 --set lifetime=0").0 < 0.6);
}

#[test]
fn threads_and_simd_levels_change_no_pixel() {
    let desk = Desk::new();
    let variants = [
        "--set particles=20000",
        "--set field=curl --set basis=simplex --set width=9 --set blend=add --set inertia=0.5 --set edge=bounce",
        "--set field=even --set basis=p5 --set edge=wrap --loop 1 --set fade=0.3",
        "clouds --set style=marble",
    ];
    let cases = SKETCHES.into_iter().chain(variants).flat_map(|source| [(source, 8), (source, 16)]);
    for (source, depth) in sample(cases, 2) {
        let render = |level: &str, threads: u32| {
            let flags =
                format!("--seed 3 --canvas 333x217 --frame 40 --depth {depth} --threads {threads}");
            desk.sh(&format!("FLOWFIELD_SIMD={level} flowfield render {source} {flags} -o a.png"));
            desk.read("a.png")
        };
        let first = render("", 2);
        assert!([1, 7].iter().all(|&threads| render("", threads) == first), "{source}");
        assert!(levels().iter().all(|level| render(level, 2) == first), "{source}");
    }
}

#[test]
fn every_sketch_keeps_its_composition_at_four_times_the_size() {
    let desk = Desk::new();
    for sketch in sample(SKETCHES, 2) {
        // The finest crests of `ridged` are smaller than a pixel, and are sampled, not averaged.
        // So are the fibres of `lic`, which it leaves out.
        // The lines of `portrait` are close enough to share a pixel.
        let closer = match sketch {
            "ridged" | "lic" => "--canvas 200x150",
            "portrait" => "--canvas 400x500",
            _ => "",
        };
        let [small, large] = [(1, 960), (4, 3840)].map(|(factor, width)| {
            desk.still(&format!("{sketch} {closer} --seed 7 --size {width}")).shrunk(factor)
        });
        let error = mean(small.iter().zip(&large).map(|(&a, &b)| (level(a) - level(b)).abs()));
        // How far the pixels stray from the mean: the weight of the ink, whatever the ground.
        let [less, more] = [small, large].map(|lights| {
            let middle = [0, 1, 2].map(|c| mean(lights.iter().skip(c).step_by(3).copied()));
            mean(lights.iter().enumerate().map(|(i, light)| (light - middle[i % 3]).abs()))
        });
        let change = 100.0 * (more / less - 1.0);
        println!("{sketch}: mean error {error:.2} levels, contrast {change:+.2}%");
        assert!(error < 1.5 && change.abs() < 2.0, "{sketch}");
    }
}

#[test]
fn every_exported_png_renders_again_to_the_same_file() {
    let desk = Desk::new();
    for (sketch, size) in SKETCHES
        .into_iter()
        .zip(["333", "500x200", "1", "1001", "77x78", "640", "450", "90x160"].into_iter().cycle())
    {
        desk.run(&format!("render {sketch} --size {size} --frame 77 --set drift=0.003 -o a.png"));
        desk.sh("flowfield render a.png -o b.png; flowfield info a.png > a.toml; flowfield render a.toml -o c.png");
        assert!(
            desk.read("a.png") == desk.read("b.png") && desk.read("a.png") == desk.read("c.png"),
            "{sketch}"
        );
    }
}

#[test]
fn clouds_and_terrain_are_the_classic_formulas() {
    let (desk, noise) = (Desk::new(), Noise::new(5));
    desk.run("render clouds --seed 5 --frame 0 --depth 16 -o deep.png");
    let clouds = image::open(desk.path("deep.png")).unwrap().into_rgb16();
    assert_eq!(clouds.dimensions(), (640, 480));
    for (x, y, pixel) in clouds.enumerate_pixels().step_by(13) {
        assert!(
            (f32::from(pixel[0])
                - 65_535.0 * noise.get([(x as f32 + 0.5) / 80.0, (y as f32 + 0.5) / 80.0]))
            .abs()
                < 1.5
        );
    }
    let terrain = desk.still("terrain --seed 5 --frame 0");
    assert!(terrain.size == [600, 220] && terrain.at(0, 0) == [0xb8, 0xd4, 0xf0, 255]);
    for x in 0..600 {
        let ground = (0..220).find(|&y| terrain.at(x, y)[2] < 185).unwrap() as f32;
        assert!(
            (ground - 220.0 * (0.35 - 0.28 * noise.signed([(x as f32 + 0.5) / 200.0]))).abs() < 1.0
        );
    }
}

#[test]
fn one_contour_is_where_the_noise_crosses_the_threshold() {
    let map = Desk::new().still("contours --seed 5 --frame 0 --set levels=1 --set threshold=0.55 --set tint=off --set background=white");
    let noise = Noise::new(5).falloff(0.4);
    let above = |x: usize, y: usize| {
        noise.get([(x as f32 + 0.5) * 0.004, (y as f32 + 0.5) * 0.004, 0.0]) - 0.55
    };
    let pixels = || (0..599).flat_map(|y| (0..800).map(move |x| (x, y)));
    let crossings: Vec<_> =
        pixels().filter(|&(x, y)| above(x, y) * above(x, y + 1) < 0.0).collect();
    let inked =
        crossings.iter().filter(|&&(x, y)| map.at(x, y)[0].min(map.at(x, y + 1)[0]) < 200).count();
    assert!(crossings.len() > 1000 && inked * 100 >= crossings.len() * 99);
    assert!(
        pixels().filter(|&(x, y)| map.at(x, y)[0] < 255).all(|(x, y)| above(x, y).abs() < 0.015)
    );
}

#[test]
fn no_allowed_value_hangs_or_panics() {
    let (desk, mut random) = (Desk::new(), Random::new(1, 0));
    for sketch in SKETCHES.into_iter().chain(LAYER_SKETCHES).chain(SIMULATIONS) {
        let table: serde_json::Value =
            serde_json::from_slice(&desk.run(&format!("params {sketch} --json"))).unwrap();
        let params = table["params"].as_array().unwrap();
        assert!(params.iter().all(|param| param["doc"] != ""));
        let render = |settings: String, [width, height]: [usize; 2], frame: usize| {
            let flags =
                format!("--seed {frame} --canvas {width}x{height} --frame {frame} {settings}");
            let pixels =
                desk.sh(&format!("timeout 100 flowfield render {sketch} {flags} -o -")).stdout;
            assert_eq!(pixels.len(), 4 * width * height);
        };
        let numbers = params.iter().filter(|param| param["min"].is_number());
        for (param, end) in sample(numbers.flat_map(|param| [(param, "min"), (param, "max")]), 5) {
            // Far enough for particles to die and to leave, unless there are millions.
            let frame = if param[end].as_f64() > Some(1e5) { 1 } else { 300 };
            render(format!("--set {}={}", param["name"], param[end]), [400, 300], frame);
        }
        for _ in sample(0..16, 4) {
            let mut setting = |param: &serde_json::Value| {
                let value = match (
                    param["min"].as_f64(),
                    param["max"].as_f64(),
                    param["choices"].as_array(),
                ) {
                    (Some(min), Some(max), _) => {
                        let max = max.min(10_000.0);
                        let number = [min, max, min + (max - min) * f64::from(random.unit())]
                            [random.index(3)];
                        (if param["kind"] == "integer" { number.round() } else { number })
                            .to_string()
                    }
                    (.., Some(choices)) => choices[random.index(choices.len())].to_string(),
                    _ if param["kind"] == "switch" => (random.unit() < 0.5).to_string(),
                    _ => param["default"].to_string(),
                };
                format!(" --set {}={value}", param["name"])
            };
            let settings = params.iter().map(&mut setting).collect();
            let canvases = [[1, 1], [1, 97], [131, 1], [3, 2], [65, 63], [201, 155]];
            render(settings, canvases[random.index(6)], random.index(40));
        }
    }
}
