//! Which pens a plot uses, and which of them draws each line.

use crate::canvas::Color;
use crate::sketch::Pens;

type Lab = [f32; 3];

fn distance(a: Lab, b: Lab) -> f32 {
    (0..3).map(|i| (a[i] - b[i]) * (a[i] - b[i])).sum()
}

/// The nearest pen in Oklab, and how far off it is.
fn nearest(pens: &[Lab], color: Lab) -> (usize, f32) {
    pens.iter()
        .map(|&pen| distance(pen, color))
        .enumerate()
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or((0, 0.0))
}

/// The pens' colours, and for each of `colors` the number of its pen.
pub(in crate::export) fn assign(
    pens: &Pens,
    colors: impl Iterator<Item = Color>,
) -> (Vec<Color>, Vec<usize>) {
    let colors: Vec<Lab> = colors.map(Color::to_oklab).collect();
    let pens = match pens {
        Pens::Colors(given) => given.clone(),
        Pens::Count(count) => {
            cluster(&colors, *count as usize).into_iter().map(Color::from_oklab).collect()
        }
    };
    let labs: Vec<Lab> = pens.iter().map(|pen| pen.to_oklab()).collect();
    (pens, colors.iter().map(|&color| nearest(&labs, color).0).collect())
}

/// K-means, started from the colours that lie farthest apart. Light pens come first, as a plotter
/// should draw them.
fn cluster(colors: &[Lab], count: usize) -> Vec<Lab> {
    let mut pens: Vec<Lab> = colors.first().copied().into_iter().collect();
    while pens.len() < count {
        let misses = colors.iter().map(|&color| (color, nearest(&pens, color).1));
        let Some((color, _)) =
            misses.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|worst| worst.1 > 1e-5)
        else {
            break;
        };
        pens.push(color);
    }
    for _ in 0..20 {
        let mut sums = vec![([0.0; 3], 0.0); pens.len()];
        for &color in colors {
            let (sum, members) = &mut sums[nearest(&pens, color).0];
            (0..3).for_each(|i| sum[i] += f64::from(color[i]));
            *members += 1.0;
        }
        pens = sums
            .into_iter()
            .filter(|sum| sum.1 > 0.0)
            .map(|(sum, members)| sum.map(|part| (part / members) as f32))
            .collect();
    }
    pens.sort_by(|a, b| b[0].total_cmp(&a[0]));
    pens
}
