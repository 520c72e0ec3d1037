//! Which pens a plot uses, and which of them draws each line.

use super::toolpath::PenLayer;
use crate::canvas::Color;
use crate::piece::{Pen, Pens};

type Lab = [f32; 3];

fn distance(a: Lab, b: Lab) -> f32 {
    (0..3).map(|i| (a[i] - b[i]) * (a[i] - b[i])).sum()
}

/// The nearest pen in Oklab, and how far off it is.
fn nearest(pens: &[Lab], color: Lab) -> (usize, f32) {
    let distances = pens.iter().map(|&pen| distance(pen, color)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0))
}

/// The pens of a plot.
pub(super) struct PenSet {
    pens: Vec<Pen>,
    labs: Vec<Lab>,
    /// How much lightness counts beside hue.
    weight: f32,
}

fn weighted(color: Color, weight: f32) -> Lab {
    let [lightness, a, b] = color.to_oklab();
    [lightness * weight, a, b]
}

impl PenSet {
    /// The pens that were named, or else pens that suit these colours.
    pub fn new(pens: &Pens, colors: impl Iterator<Item = Color>, weight: f32) -> Self {
        let pens: Vec<Pen> = match pens {
            Pens::Owned(given) => given.clone(),
            Pens::Count(count) => {
                let colors: Vec<Lab> = colors.map(|color| weighted(color, weight)).collect();
                let means = cluster(&colors, *count as usize)
                    .into_iter()
                    .map(|[lightness, a, b]| Color::from_oklab([lightness / weight, a, b]));
                means.map(|color| Pen { name: None, color }).collect()
            }
        };
        Self { labs: pens.iter().map(|pen| weighted(pen.color, weight)).collect(), pens, weight }
    }

    /// The number of the pen for a colour.
    pub fn nearest(&self, color: Color) -> usize {
        nearest(&self.labs, weighted(color, self.weight)).0
    }

    /// Whether the paper is nearer to a colour than any pen is.
    pub fn is_nearer(&self, paper: Color, color: Color) -> bool {
        let [paper, color] = [paper, color].map(|color| weighted(color, self.weight));
        distance(paper, color) < nearest(&self.labs, color).1
    }

    /// An empty layer for each pen.
    pub fn layers(&self) -> Vec<PenLayer> {
        self.pens.iter().map(|pen| PenLayer { pen: pen.clone(), toolpaths: Vec::new() }).collect()
    }
}

/// Whether a colour cannot be told from the paper's, and so is drawn by leaving the paper bare.
pub(super) fn is_bare(color: Color, paper: Color) -> bool {
    distance(color.to_oklab(), paper.to_oklab()) < 0.02 * 0.02
}

/// Whether a pen's lines would be hard to see.
pub(super) fn is_faint(pen: Color, paper: Color) -> bool {
    distance(pen.to_oklab(), paper.to_oklab()) < 0.08 * 0.08
}

/// K-means, started from the colours that lie farthest apart. Light pens come first, as a plotter
/// should draw them.
fn cluster(colors: &[Lab], count: usize) -> Vec<Lab> {
    let mut pens: Vec<Lab> = colors.first().copied().into_iter().collect();
    while pens.len() < count {
        let misses = colors.iter().map(|&color| (color, nearest(&pens, color).1));
        let worst = misses.max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((color, _)) = worst.filter(|worst| worst.1 > 1e-5) else { break };
        pens.push(color);
    }
    for _ in 0..20 {
        let mut sums = vec![([0.0; 3], 0.0); pens.len()];
        for &color in colors {
            let (sum, members) = &mut sums[nearest(&pens, color).0];
            (0..3).for_each(|i| sum[i] += f64::from(color[i]));
            *members += 1.0;
        }
        sums.retain(|&(_, members)| members > 0.0);
        pens = sums.iter().map(|(sum, members)| sum.map(|part| (part / members) as f32)).collect();
    }
    pens.sort_by(|a, b| b[0].total_cmp(&a[0]));
    pens
}
