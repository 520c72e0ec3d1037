//! Streamlines that move smoothly.

use flowfield::prelude::*;

use crate::support::*;

#[test]
fn smooth_lines_change_by_at_most_a_fifth_as_much_and_still_fill_the_page() {
    let desk = Desk::new();
    for sketch in ["streamlines", "ribbons"] {
        let [(flicker, ink), (change, smooth_ink)] = [false, true].map(|smooth| {
            let flags = format!("--seed 1 --set drift=0.002 --set smooth={smooth} --frames 60..68");
            let clip = desk.run(&format!("render {sketch} {flags} -o -"));
            let frames: Vec<_> = clip.chunks(clip.len() / 8).collect();
            let paper = frames[0][..4].repeat(frames[0].len() / 4);
            let changes = frames.windows(2).map(|pair| mean_change(pair[0], pair[1]));
            (mean(changes), mean_change(frames[0], &paper))
        });
        assert!(change > 0.0 && change <= flicker / 5.0, "{sketch}: {change} {flicker}");
        assert!(smooth_ink > 0.7 * ink, "{sketch}: {smooth_ink} {ink}");
    }
}

#[test]
fn lines_come_and_go_by_degrees_and_the_strong_ones_keep_apart() {
    let cx = Context::new(3, [160, 120], 0);
    let lines = |step: u32| {
        let field = CurlField::new(cx.noise()).scale(0.008).drift(Drift::at(step as f32 * 2e-5));
        Streamlines::new(&cx).spacing(3.0).margin(5.0).trace_smooth(&field, |_, _| [3.0, 60.0])
    };
    let ink = |lines: &[flowfield::Streamline], id| {
        lines.iter().filter(|line| line.id == id).flat_map(|line| &line.widths).sum::<f32>()
    };
    // A jump would be as large however short the steps were.
    let [coarse, fine] = [10, 1].map(|stride| {
        let all: Vec<_> = (0..=300).step_by(stride).map(lines).collect();
        let largest = |pair: &[Vec<flowfield::Streamline>]| {
            let change = |id| (ink(&pair[0], id) - ink(&pair[1], id)).abs();
            f64::from(pair.iter().flatten().map(|line| change(line.id)).fold(0.0, f32::max))
        };
        mean(all.windows(2).map(largest))
    });
    assert!(fine < coarse / 5.0, "{fine} {coarse}");
    let (first, later) = (lines(0), lines(3000));
    assert!(first.iter().any(|line| ink(&first, line.id) > 5.0 && ink(&later, line.id) == 0.0));
    let spots = first.iter().flat_map(|line| {
        line.points.iter().zip(&line.widths).map(|(&at, &width)| (line.id, at, width))
    });
    let strong: Vec<_> = spots.filter(|spot| spot.2 > 0.6).collect();
    for (id, at, width) in &strong {
        assert!((5.0..155.0).contains(&at.x) && (5.0..115.0).contains(&at.y));
        assert!(
            strong
                .iter()
                .all(|other| other.0 == *id || at.distance(other.1) > (width + other.2) / 2.0)
        );
    }
}
