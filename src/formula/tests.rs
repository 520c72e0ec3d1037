use super::parse::DEEPEST;
use super::token::LONGEST;
use super::*;
use crate::flow::{AngleField, CurlField, Field, Flows};
use crate::math::{Point, Random};

const SCALE: f32 = 0.004;

fn read(text: &str) -> Result<Formula, Mistake> {
    Formula::parse(text, &[("scale", Input::Parameter(0))].into(), Purpose::Field)
}

/// On an 800 × 600 canvas at step 30, in a loop of this length unless that is 0.
fn field_in(text: &str, loop_steps: f32) -> FormulaField {
    let formula = read(text).unwrap_or_else(|mistake| panic!("{text}: {mistake:?}"));
    let input = |input| match input {
        Input::Seconds => 0.5,
        Input::Step => 30.0,
        Input::LoopSteps => loop_steps,
        Input::Side(axis) => [800.0, 600.0][axis],
        Input::Parameter(_) => SCALE,
        _ => 0.25,
    };
    formula.bind(input).field(Noise::new(7)).unwrap()
}

fn field(text: &str) -> FormulaField {
    field_in(text, 0.0)
}

fn batch(field: &impl Field, points: &[Point]) -> Vec<[f32; 3]> {
    let (xs, ys): (Vec<_>, Vec<_>) = points.iter().map(|point| (point.x, point.y)).unzip();
    let [mut dx, mut dy, mut value] = [(); 3].map(|()| vec![f32::NAN; points.len()]);
    field.fill(&xs, &ys, Flows::new(&mut dx, &mut dy, &mut value));
    (0..points.len()).map(|i| [dx[i], dy[i], value[i]]).collect()
}

#[test]
fn each_sign_and_function_gives_what_the_manual_says() {
    let (x, y) = (700.0_f64, 150.0_f64);
    #[rustfmt::skip]
    let cases = [
        ("1 + 2*3 - 4/8", 6.5), ("-2^2", -4.0), ("2^3^2", 512.0), ("2**-1", 0.5), ("10 - 3 - 2", 5.0),
        ("-1 % 3", 2.0), ("mod(7, 4)", 3.0), ("2 × 3 − 1e-1 + .5", 6.4), ("u", 1.0), ("v", -0.5),
        ("x*scale + t + phase", 3.55), ("PI + tau - π + e", 9.001_467), ("(1 < 2) + (2 <= 2) + (1 > 2)", 2.0),
        ("(3 >= 4) + 2*(4 >= 4) + 4*(5 >= 4)", 6.0), ("(1 == 1) + 2*(1 == 2)", 1.0), ("(1 != 1) + 2*(1 != 2)", 2.0),
        ("(1 && 1) + 2*(1 && 0) + 4*(1 || 0) + 8*(0 || 0)", 5.0), ("1 < 2 && 2 < 1 || !0", 1.0), ("if(x > y, 3, 4)", 3.0),
        ("min(3, 1, 2) + max(3, 1, 5)", 6.0), ("clamp(7, 0, 2) + mix(2, 4, 0.25)", 4.5),
        ("smoothstep(1, 5, 2)", 0.156_25), ("step(2, 1) + 2*step(1, 2)", 2.0), ("abs(-2) * sign(-3)", -2.0),
        ("floor(-1.5)", -2.0), ("ceil(1.2)", 2.0), ("round(2.6)", 3.0), ("fract(-0.25)", 0.75), ("sqrt(y)", y.sqrt()),
        ("pow(y, 0.3)", y.powf(0.3)), ("v^3", -0.125), ("exp(v)", (-0.5_f64).exp()), ("log(x)", x.ln()),
        ("log2(x) + log10(y)", x.log2() + y.log10()), ("sin(2) + cos(3)", 2_f64.sin() + 3_f64.cos()),
        ("tan(1)", 1_f64.tan()), ("asin(v) + 2*acos(v)", (-0.5_f64).asin() + 2.0 * (-0.5_f64).acos()),
        ("atan(x)", x.atan()), ("atan2(y, -x)", y.atan2(-x)), ("turn(0, 2)", 0.25), ("turn([-1, -1])", -0.375),
        ("sinh(1) + cosh(2) * tanh(v)", 1_f64.sinh() + 2_f64.cosh() * (-0.5_f64).tanh()),
        ("hypot(3, 4) + length([6, 8])", 15.0), ("dot([1, 2], 2*[3, 4] + 1)", 25.0), ("unit(x, y)", 1.0),
        ("dot(heading(0.25), [0, 3])", 3.0), ("a = 2; p = [a, 1]; a = 3; dot(p, p) * a;", 15.0),
        ("p = [3, 4]; p.x - 2*p.y", -5.0), ("wave(2)", 1.0), ("1/0 + sqrt(-1) + log(0) + 5", 5.0), ("wave(0) + sin(1e30)", 0.0),
    ];
    for (text, expected) in cases {
        let got = f64::from(field(text).number(Point::new(x as f32, y as f32)));
        assert!((got - expected).abs() < 2e-6 * expected.abs().max(1.0), "{text} gives {got}");
    }
}

#[test]
fn a_wave_takes_the_nearest_period_that_fits_a_loop() {
    for (asked, fitting) in [(2.9, 2.0), (3.1, 4.0), (100.0, 4.0), (0.95, 1.0), (1.4, 4.0 / 3.0)] {
        let got = field_in(&format!("wave({asked})"), 240.0).number(Point::ZERO);
        assert!((got - (std::f32::consts::PI / fitting).sin()).abs() < 1e-5, "{asked}");
    }
}

#[test]
fn noise_and_curl_are_those_of_the_built_in_fields() {
    let mut random = Random::new(1, 0);
    let points: Vec<_> = (0..700).map(|_| random.point(Point::new(800.0, 600.0))).collect();
    let angles = AngleField::new(Noise::new(7)).scale(SCALE);
    assert_eq!(batch(&field("noise(x*scale, y*scale) * 2"), &points), batch(&angles, &points));
    let curl = batch(&CurlField::new(Noise::new(7)).scale(SCALE), &points);
    for (ours, theirs) in batch(&field("curl([x, y] * scale)"), &points).iter().zip(curl) {
        assert!((0..3).all(|part| (ours[part] - theirs[part]).abs() < 2e-3), "{ours:?} {theirs:?}");
    }
}

#[test]
fn a_mistake_has_its_place_and_advice() {
    let nested = |depth| format!("{}x{}", "(".repeat(depth), ")".repeat(depth));
    assert!(read(&nested(DEEPEST)).is_ok() && read(&format!("1{} ", "+x".repeat(499))).is_ok());
    #[rustfmt::skip]
    let cases = [
        ("1 + nosie(x, y)", "column 5: unknown function \"nosie\"; did you mean \"noise\"?"),
        ("π * scael", "column 5: unknown name \"scael\"; did you mean \"scale\"?"),
        ("a = 1;\n  2 * noise", "its line 2, column 7: unknown name \"noise\"; it is a function"), ("2x", "column 2: a sign is missing"),
        ("x * 0,5", "column 6: write decimals with a point"), ("(-v, u)", "column 4: expected ); write a pair"),
        ("sin(x", "column 4: this is never closed"), ("x +", "column 4: a value is missing"),
        ("sin(x, y)", "column 1: sin takes one value"), ("[[1, 2], 3]", "column 2: a part of a pair is one number"),
        ("0 < u < 1", "column 7: compare two"), ("u²", "column 2: '²' has no meaning"), ("1e99", "column 1: 1e99 is not"),
        ("x(y)", "column 1: unknown function \"x\"; to multiply"),
        ("[1,2,3]", "column 5: a pair has two parts"), ("u and v", "column 3: write &&"),
        ("1 + cur", "column 5: unknown name \"cur\"; did you mean \"curl\""), ("r = 2", "column 6: expected a ; and then"),
        (&nested(DEEPEST + 1), "column 34: a formula may be nested at most 32"),
        (&"-".repeat(LONGEST), "column 34: a formula may be nested"),
        (&"2^".repeat(400), "column 67: a formula may be nested"),
        (&"(".repeat(1 << 20), "column 1001: a formula may have at most 1000"),
    ];
    for (text, start) in cases {
        let said = read(text).unwrap_err().within(text).to_string();
        assert!(said.starts_with(start), "{said}");
    }
}

/// A well-formed number, or a pair.
fn invent(random: &mut Random, depth: u32, is_pair: bool) -> String {
    const LEAVES: &str = "x y u v u v t scale 0 1 2 0.5 3.7 1e-30 3e38";
    const NUMBERS: &str = "noise(#) noise(#,#) noise(@,#) wave(#) turn(@) length(@) dot(@,@)";
    const PAIRS: &str = "[#,#] curl(@) heading(#) unit(@) (@*#)";
    const EITHER: &str =
        "(~+~) (~-~) (~*~) (~/~) (~%~) (~^~) (~^2) (-~) (~<~) (~>=~) (~!=~) (~&&~) (~||!~)";
    let mut forms: Vec<String> = match (depth, is_pair) {
        (0, false) => LEAVES.split(' ').map(String::from).collect(),
        (0, true) => vec!["[#,#]".into()],
        _ => [if is_pair { PAIRS } else { NUMBERS }, EITHER]
            .join(" ")
            .split(' ')
            .map(String::from)
            .collect(),
    };
    for (name, function) in functions::FUNCTIONS.into_iter().filter(|_| depth > 0) {
        match function {
            functions::Function::Each(_, count) => {
                forms.push(format!("{name}({})", vec!["~"; count].join(",")))
            }
            functions::Function::Among(_) => forms.push(format!("{name}(~,~)")),
            _ => {}
        }
    }
    let (form, depth) = (random.pick(&forms).clone(), depth.saturating_sub(1));
    let fill = |sign| match sign {
        '#' | '@' | '~' => invent(random, depth, sign == '@' || sign == '~' && is_pair),
        other => other.to_string(),
    };
    form.chars().map(fill).collect()
}

/// Checks that batches of any length give the bits of single points, and nothing wild.
fn assert_sound(text: &str, random: &mut Random, count: usize) {
    let odd = [0.0, -0.0, 400.0, 300.0, 1e30, f32::NAN, f32::INFINITY];
    let mut coordinate =
        || if random.chance(0.1) { *random.pick(&odd) } else { random.range(-50.0..850.0) };
    let points: Vec<_> = (0..count).map(|_| Point::new(coordinate(), coordinate())).collect();
    let field = field_in(text, *random.pick(&[0.0, 240.0]));
    for (point, batched) in points.iter().zip(batch(&field, &points)) {
        let flow = field.at(*point);
        let plain = [flow.vector.x, flow.vector.y, flow.value];
        assert_eq!(batched.map(f32::to_bits), plain.map(f32::to_bits), "{text} at {point:?}");
        assert!(flow.vector.length() < 50.01 && (0.0..=1.0).contains(&flow.value), "{text}");
    }
}

#[test]
fn batches_agree_with_single_points() {
    let mut random = Random::new(13, 0);
    for round in 0..1500 {
        let (text, count) = (invent(&mut random, 1 + round % 3, round % 2 == 0), random.index(600));
        assert_sound(&text, &mut random, count);
    }
}

/// `FLOWFIELD_FUZZ` sets the number of rounds, for a longer run.
#[test]
fn damaged_text_is_read_or_refused_at_a_place_within_it() {
    let rounds = std::env::var("FLOWFIELD_FUZZ").map_or(20_000, |rounds| rounds.parse().unwrap());
    let strays: Vec<char> = "()[],;=+-*/^%<>!&|.e019 \n\0xuaπ−²İ🌀".chars().collect();
    let (mut random, mut good) = (Random::new(14, 0), 0);
    for round in 0..rounds {
        let parts = [invent(&mut random, 1, false), invent(&mut random, round % 3, round % 2 == 0)];
        let mut text: Vec<char> = format!("a={};{}", parts[0], parts[1]).chars().collect();
        for _ in 0..=random.index(3) {
            let start = random.index(text.len() + 1);
            let end = text.len().min(start + random.index(4));
            let inserted = match random.index(8) {
                0 => text[start..end].repeat(random.index(400)),
                count => (0..count % 3).map(|_| *random.pick(&strays)).collect(),
            };
            text.splice(start..end, inserted);
        }
        let (length, text) = (text.len(), String::from_iter(text));
        match read(&text) {
            Ok(formula) if formula.program.is_some() => {
                assert_eq!(read(&formula.to_string()), Ok(formula));
                assert_sound(&text, &mut random, 9);
                good += 1;
            }
            Ok(_) => assert!(text.trim().is_empty()),
            Err(mistake) => assert!(mistake.place.end <= length, "{text}"),
        }
    }
    assert!((rounds / 50..rounds / 2).contains(&good), "{good} were read");
}
