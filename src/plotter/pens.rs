//! Which pens a plot uses, and which of them draws each line.

use super::toolpath::PenLayer;
use crate::canvas::Color;
use crate::piece::{Pen, Pens};
use crate::sketch::Layer;
use crate::sort;

/// How many pens a single sketch gets, unless it says.
const USUAL: Pens = Pens::Count(4);

type Lab = [f32; 3];

fn distance(a: Lab, b: Lab) -> f32 {
    (0..3).map(|i| (a[i] - b[i]) * (a[i] - b[i])).sum()
}

/// The nearest pen in Oklab, and how far off it is.
fn nearest(pens: &[Lab], color: Lab) -> (usize, f32) {
    let distances = pens.iter().map(|&pen| distance(pen, color)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0))
}

/// The pens that a piece asks for, and its layers.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub pens: Option<&'a Pens>,
    pub layers: &'a [Layer],
}

/// The pens of a plot.
pub(super) struct PenSet {
    pens: Vec<Pen>,
    /// For each of the piece's layers, the pen that has its name.
    named: Vec<Option<usize>>,
    /// The mean colour of each of those layers that has any.
    means: Vec<Option<Lab>>,
    /// The numbers of the pens that are chosen by colour, and their colours.
    free: Vec<usize>,
    labs: Vec<Lab>,
    /// How much lightness counts beside hue.
    weight: f32,
}

fn weighted(color: Color, weight: f32) -> Lab {
    let [lightness, a, b] = color.to_oklab();
    [lightness * weight, a, b]
}

impl PenSet {
    /// The pens that were named, or else pens that suit these colours, each of which comes after the
    /// position of its layer. A piece with layers gets a pen for each, unless it asks for others.
    pub fn new(
        Wanted { pens, layers }: Wanted,
        colors: impl Iterator<Item = (usize, Color)>,
        paper: Color,
        weight: f32,
    ) -> Self {
        let is_owned = matches!(pens, Some(Pens::Owned(_)));
        let drawn: Vec<_> = colors.collect();
        let colors: Vec<_> =
            drawn.iter().map(|&(layer, color)| (layer, weighted(color, weight))).collect();
        let suiting = |count: u32, layer: Option<usize>| {
            let own = colors.iter().filter(|color| layer.is_none_or(|layer| layer == color.0));
            cluster(&own.map(|color| color.1).collect::<Vec<_>>(), count as usize)
        };
        let means: Vec<_> = (0..layers.len()).map(|layer| suiting(1, Some(layer)).pop()).collect();
        let pen = |name: Option<&str>, [lightness, a, b]: Lab| Pen {
            name: name.map(String::from),
            color: Color::from_oklab([lightness / weight, a, b]),
        };
        let pens: Vec<Pen> = match pens.or(layers.is_empty().then_some(&USUAL)) {
            Some(Pens::Owned(given)) => given.clone(),
            Some(Pens::Count(count)) => {
                suiting(*count, None).into_iter().map(|mean| pen(None, mean)).collect()
            }
            None => layers
                .iter()
                .zip(&means)
                .filter_map(|(layer, mean)| Some(pen(Some(layer.name), (*mean)?)))
                .collect(),
        };
        let pen_named = |layer: &Layer| {
            pens.iter().position(|pen| pen.label().to_lowercase() == layer.name.to_lowercase())
        };
        let named: Vec<_> = layers.iter().map(pen_named).collect();
        let mut free: Vec<_> = (0..pens.len()).filter(|&pen| !named.contains(&Some(pen))).collect();
        if free.is_empty() {
            free.extend(0..pens.len());
        }
        let labs = free.iter().map(|&pen| weighted(pens[pen].color, weight)).collect();
        let mut set = Self { pens, named, means, free, labs, weight };
        if !is_owned {
            (0..set.pens.len()).for_each(|pen| set.make_visible(pen, &drawn, paper));
        }
        set
    }

    /// The mean of colours on both sides of the paper's can be the paper's own. Such a pen keeps its
    /// lines, and takes the mean of the side that has more of them.
    fn make_visible(&mut self, pen: usize, drawn: &[(usize, Color)], paper: Color) {
        if !is_faint(self.pens[pen].color, paper) {
            return;
        }
        let own = drawn.iter().filter(|&&(layer, color)| self.pen_for(layer, color) == pen);
        let visible: Vec<_> =
            own.clone().filter(|own| !is_faint(own.1, paper)).map(|own| own.1.to_oklab()).collect();
        // Lines that are faint in the picture stay so.
        if 2 * visible.len() <= own.count() {
            return;
        }
        let sides = cluster(&visible, 2);
        let members =
            |side: &usize| visible.iter().filter(|&&lab| nearest(&sides, lab).0 == *side).count();
        if let Some(side) = (0..sides.len()).max_by_key(members) {
            self.pens[pen].color = Color::from_oklab(sides[side]);
        }
    }

    /// The number of the pen for a colour on a layer.
    pub fn pen_for(&self, layer: usize, color: Color) -> usize {
        let by_color = || self.free[nearest(&self.labs, weighted(color, self.weight)).0];
        self.named.get(layer).copied().flatten().unwrap_or_else(by_color)
    }

    /// Whether a colour of a fill is better left as bare paper. In a gradient, the paper is one more pen to
    /// choose from. So it is on a layer that has one pen for all its colours, or a logo would be one blot.
    pub fn leaves_bare(&self, layer: usize, paper: Color, color: Color, is_gradient: bool) -> bool {
        let [paper, color] = [paper, color].map(|color| weighted(color, self.weight));
        match self.named.get(layer).copied().flatten().and_then(|_| self.means[layer]) {
            Some(mean) => distance(paper, color) < distance(mean, color),
            None => is_gradient && distance(paper, color) < nearest(&self.labs, color).1,
        }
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
    sort::by(&mut pens, |a, b| b[0].total_cmp(&a[0]));
    pens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chosen_pen_is_not_the_papers_colour_when_its_lines_lie_on_both_sides_of_that() {
        let [dark, paper, light, white] =
            [0.25, 0.4, 0.6, 1.0].map(|lightness| Color::from_oklab([lightness, 0.0, 0.0]));
        let set_for = |pens: &Pens, colors: &[Color]| {
            let colors = colors.iter().map(|&color| (0, color));
            PenSet::new(Wanted { pens: Some(pens), layers: &[] }, colors, paper, 0.5)
        };
        let both_sides = [dark, dark, dark, light, light, white];
        let chosen = set_for(&Pens::Count(2), &both_sides);
        assert_eq!([white, light, dark].map(|color| chosen.pen_for(0, color)), [0, 1, 1]);
        assert_eq!(chosen.pens[1].color.to_rgb8(), dark.to_rgb8());

        let faint = set_for(&Pens::Count(1), &[paper, paper, dark]);
        let owned = set_for(&Pens::Owned(vec![Pen { name: None, color: paper }]), &both_sides);
        assert!([faint, owned].iter().all(|set| is_faint(set.pens[0].color, paper)));
    }
}
