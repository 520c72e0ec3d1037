//! The subject of `portrait` when it is given no image: a profile before a disc, with long hair.

use std::sync::LazyLock;

use flowfield::prelude::*;

// Curves through points, as x, y, x, y and so on. She faces left, on a canvas of 800 by 1000.
const SKIN: &[u16] = &[
    290, 190, 232, 250, 208, 320, 203, 366, 210, 402, 194, 446, 166, 490, 168, 510, 196, 524, 197,
    542, 188, 562, 200, 580, 195, 598, 212, 620, 212, 652, 226, 682, 268, 688, 330, 680, 366, 724,
    378, 810, 330, 900, 240, 1010, 480, 1100, 760, 1010, 600, 850, 530, 700, 540, 400, 440, 210,
    290, 190,
];
const HAIRLINE: &[u16] =
    &[226, 256, 300, 280, 352, 360, 408, 452, 452, 560, 462, 690, 510, 810, 590, 900, 600, 1080];
const CROWN: &[u16] =
    &[214, 236, 290, 144, 440, 112, 586, 184, 664, 330, 690, 480, 770, 600, 900, 700, 980, 1030];
const LIPS: &[u16] =
    &[194, 550, 216, 562, 246, 578, 224, 598, 202, 608, 194, 596, 199, 580, 187, 563, 194, 550];
/// The brow, the lid, the nostril and the mouth, each with its width.
const FEATURES: [(&[u16], f32); 4] = [
    (&[214, 360, 250, 346, 292, 346, 328, 366], 11.0),
    (&[224, 424, 250, 430, 284, 427, 316, 408], 14.0),
    (&[190, 508, 206, 503, 226, 506], 6.0),
    (&[198, 580, 222, 579, 250, 576], 6.0),
];
/// The jaw, the cheek, the eye's socket, the collarbone and the throat: width, colour and opacity.
const SHADOWS: [(&[u16], f32, u32, f32); 5] = [
    (&[316, 676, 366, 672, 420, 622, 446, 540], 56.0, 0x8a4640, 0.07),
    (&[270, 520, 320, 496, 380, 450], 110.0, 0xf0786c, 0.04),
    (&[236, 404, 268, 396, 300, 404], 56.0, 0x9a5a60, 0.05),
    (&[340, 915, 400, 900, 480, 905], 40.0, 0x8a4640, 0.04),
    (&[362, 700, 386, 810, 338, 904, 230, 1030], 26.0, 0x8a4640, 0.09),
];
/// How many points a curve is drawn through.
const POINTS: usize = 200;

pub static SITTER: LazyLock<Image> = LazyLock::new(|| Image::drawn([800, 1000], paint));

fn paint(canvas: &mut Canvas) {
    let colors = |colors: &[u32]| Palette::new(colors.iter().copied().map(Color::hex));
    let (middle, far) = (Point::new(384.0, 470.0), Point::new(800.0, 1000.0));
    let (sky, disc) =
        (colors(&[0xffffff, 0xf8f0d8, 0xe0b050]), colors(&[0x58b0b0, 0x207890, 0x184478]));
    canvas.rect(Point::ZERO, far, Fill::radial(middle, 700.0, &sky));
    canvas.circle(middle, 322.0, Fill::linear([0.0, 100.0], [0.0, 800.0], &disc));

    let skin = colors(&[0xfdeedd, 0xf0ccb0, 0xe0ac8c, 0xc08870]);
    canvas.polygon(&curve(SKIN), Fill::radial([190.0, 430.0], 680.0, &skin));
    // Faint coats, each wider than the last, make a soft edge.
    for (line, width, color, opacity) in SHADOWS {
        for coat in 1..=12 {
            let stroke = Stroke::new(width * coat as f32 / 12.0, Color::hex(color));
            canvas.path(&curve(line), stroke.opacity(opacity).taper(0.3, 0.3));
        }
    }
    canvas.polygon(&curve(LIPS), Color::hex(0xc8283c));
    for (line, width) in FEATURES {
        canvas.path(&curve(line), Stroke::new(width, Color::hex(0x1c1018)).taper(0.2, 0.6));
    }

    // Locks lie between the hairline and the crown, and the light runs across them in waves.
    let hair = colors(&[0x280c08, 0x983418, 0xd87028, 0xf8c880]);
    let (inner, outer, mut random) = (curve(HAIRLINE), curve(CROWN), Random::new(3, 0));
    for lock in 0..60 {
        let (share, shine) = (lock as f32 / 59.0, random.unit());
        let at = |i: usize| {
            let along = i as f32 / POINTS as f32;
            let wave = Point::from_turns(3.5 * along + 0.6 * share);
            let place = inner[i].lerp(outer[i], share + 0.16 * along * wave.x);
            (place, Stroke::new(10.0 + 10.0 * along, hair.at(shine * (0.68 + 0.32 * wave.y))))
        };
        (1..POINTS).for_each(|i| canvas.line(at(i - 1).0, at(i).0, at(i).1));
    }
}

fn curve(numbers: &[u16]) -> Vec<Point> {
    let points: Vec<Point> =
        numbers.as_chunks().0.iter().map(|pair| pair.map(f32::from).into()).collect();
    Shape::curve(&points).points_along(POINTS)
}
