//! Which of an SVG's colours are the mark, and which are the paper showing through.

use super::coats::{Artwork, Coat, stack};
use crate::math::{Point, Random, Shape};

/// A coat is pale if it has less than this share of the strongest one's contrast with the paper.
const PALE: f32 = 0.3;
/// A coat that lies wholly on another is a hole in it if their lightness differs by this much.
const INLAY: f32 = 0.25;
/// How many coats down that other is looked for.
const MOST_BELOW: usize = 200;

/// The outline of the mark.
pub(super) fn shape(Artwork { page, mut coats }: Artwork) -> Result<Shape, String> {
    // Shadows, highlights and watermarks.
    let densest = coats.iter().map(|coat| coat.tone().1).fold(0.0, f32::max);
    coats.retain(|coat| coat.tone().1 >= densest / 2.0);

    let fills_page = |coat: &Coat| {
        let (size, most) = (coat.area.bounds().size, 0.99 * page.size.x * page.size.y);
        size.x * size.y > most && coat.area.area() > most
    };
    let backgrounds =
        coats.iter().take(coats.len() - 1).take_while(|coat| fills_page(coat)).count();
    let paper = coats.drain(..backgrounds).next_back();
    let is_paper = |coat: &Coat| paper.as_ref().is_some_and(|paper| is_same_colour(paper, coat));
    let ground = paper.as_ref().map_or([1.0; 3], |paper| paper.color().0);
    // Yellow is nearly as light as white, and still stands out from it.
    let contrast =
        |coat: &Coat| (0..3).map(|i| (coat.color().0[i] - ground[i]).abs()).fold(0.0, f32::max);
    let strongest = coats.iter().map(contrast).fold(0.0, f32::max);
    // In a logo that is all but white, nothing is pale.
    let is_pale = |coat: &Coat| strongest > 0.15 && contrast(coat) < PALE * strongest;

    let strong: Shape = coats.iter().filter(|c| !is_pale(c)).map(|c| c.area.clone()).collect();
    let bounds = strong.bounds();
    // White lettering beside a coloured sign is part of the mark. White that lies on the mark,
    // behind it, within its lines or in a notch of it is not.
    let reach = 1e-3 * page.size.x.max(page.size.y);
    let touches = |&point: &Point| {
        (0..4).any(|way| strong.contains(point + Point::from_turns(way as f32 / 4.0) * reach))
    };
    let stands_alone = |area: &Shape| {
        let covered = |points: Vec<_>| points.into_iter().filter(|&p| strong.contains(p)).count();
        !area.bounds().holds(bounds)
            && area.points_along(16).iter().filter(|point| touches(point)).count() < 4
            && covered(area.points_inside(32, &mut Random::new(0, 0))) < 4
    };
    let boxes: Vec<_> = coats.iter().map(|coat| coat.area.bounds()).collect();
    let mut layers: Vec<(Shape, bool)> = Vec::new();
    for (index, coat) in coats.iter().enumerate() {
        // Letters on a badge would be lost in it, whatever their colours.
        let lies_on = |&below: &usize| {
            let is_on = |&point: &Point| coats[below].area.contains(point);
            boxes[below].holds(boxes[index]) && coat.area.points_along(16).iter().all(is_on)
        };
        let badge = (0..index).rev().take(MOST_BELOW).find(lies_on);
        let is_inlay = badge.is_some_and(|badge| {
            layers[badge].1 && (coats[badge].tone().0 - coat.tone().0).abs() > INLAY
        });
        let is_hole = is_inlay || is_paper(coat) || is_pale(coat) && !stands_alone(&coat.area);
        layers.push((coat.area.clone(), !is_hole));
    }
    Some(stack(&layers))
        .filter(|shape| !shape.is_empty())
        .ok_or_else(|| "all that it draws is covered, or has the colour of its background".into())
}

fn is_same_colour(one: &Coat, other: &Coat) -> bool {
    matches!((&one.paint, &other.paint), (usvg::Paint::Color(a), usvg::Paint::Color(b)) if a == b)
}
