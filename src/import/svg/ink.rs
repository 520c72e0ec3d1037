//! Which of an SVG's colours are the logo, and which are the paper showing through.

use super::parts::{Artwork, Part, stack};
use crate::math::{Point, Random, Shape};

/// A part is pale if it has less than this share of the strongest part's contrast with the paper.
const PALE: f32 = 0.3;
/// A part that lies wholly on another is a hole in it if their lightness differs by this much.
const INLAY: f32 = 0.25;
/// How many parts down the part that it lies on is looked for.
const MAX_BELOW: usize = 200;

/// The outline of the logo.
pub(super) fn shape(Artwork { page, mut parts }: Artwork) -> Result<Shape, String> {
    // Shadows, highlights and watermarks.
    let densest = parts.iter().map(|part| part.tone().1).fold(0.0, f32::max);
    parts.retain(|part| part.tone().1 >= densest / 2.0);

    let fills_page = |part: &Part| {
        let (size, most) = (part.area.bounds().size, 0.99 * page.size.x * page.size.y);
        size.x * size.y > most && part.area.area() > most
    };
    let backgrounds =
        parts.iter().take(parts.len() - 1).take_while(|part| fills_page(part)).count();
    let paper = parts.drain(..backgrounds).next_back();
    let is_paper = |part: &Part| paper.as_ref().is_some_and(|paper| is_same_colour(paper, part));
    let ground = paper.as_ref().map_or([1.0; 3], |paper| paper.color().0);
    // Yellow is nearly as light as white, and still stands out from it.
    let contrast =
        |part: &Part| (0..3).map(|i| (part.color().0[i] - ground[i]).abs()).fold(0.0, f32::max);
    let strongest = parts.iter().map(contrast).fold(0.0, f32::max);
    // In a logo that is all but white, nothing is pale.
    let is_pale = |part: &Part| strongest > 0.15 && contrast(part) < PALE * strongest;

    let strong: Shape = parts.iter().filter(|c| !is_pale(c)).map(|c| c.area.clone()).collect();
    let bounds = strong.bounds();
    // White lettering beside a coloured sign is part of the logo. White that lies on the logo,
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
    let boxes: Vec<_> = parts.iter().map(|part| part.area.bounds()).collect();
    let mut layers: Vec<(Shape, bool)> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        // Letters on a badge would be lost in it, whatever their colours.
        let lies_on = |&below: &usize| {
            let is_on = |&point: &Point| parts[below].area.contains(point);
            boxes[below].holds(boxes[index]) && part.area.points_along(16).iter().all(is_on)
        };
        let badge = (0..index).rev().take(MAX_BELOW).find(lies_on);
        let is_inlay = badge.is_some_and(|badge| {
            layers[badge].1 && (parts[badge].tone().0 - part.tone().0).abs() > INLAY
        });
        let is_hole = is_inlay || is_paper(part) || is_pale(part) && !stands_alone(&part.area);
        layers.push((part.area.clone(), !is_hole));
    }
    Some(stack(&layers))
        .filter(|shape| !shape.is_empty())
        .ok_or_else(|| "all that it draws is covered, or has the colour of its background".into())
}

fn is_same_colour(one: &Part, other: &Part) -> bool {
    matches!((&one.paint, &other.paint), (usvg::Paint::Color(a), usvg::Paint::Color(b)) if a == b)
}
