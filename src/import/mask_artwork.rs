//! From the pixels of a logo to a mask. Nobody draws a logo in white for the sake of a mask, so
//! what counts is whatever stands out from the page.

use image::RgbaImage;

use crate::flow::Mask;
use crate::sort;

/// A colour is pale if it has less than this share of the strongest one's contrast with the page.
const PALE: f32 = 0.3;

/// `None` if nothing stands out, or if the artwork fills its page as a photograph does.
pub(super) fn logo(artwork: &RgbaImage) -> Option<Mask> {
    let (pixels, width) = (artwork.as_raw().as_chunks::<4>().0, artwork.width() as usize);
    let page = page(pixels, width)?;
    let contrast = |pixel: &[u8; 4]| (0..3).map(|i| pixel[i].abs_diff(page[i])).fold(0, u8::max);
    let densest = pixels.iter().map(|pixel| pixel[3]).max()?.max(1);
    let solid = pixels.iter().filter(|pixel| pixel[3] > densest / 2);
    // In a logo that is all but white, nothing is strong.
    let strongest = solid.map(contrast).max().filter(|&most| most > 24).map_or(f32::MAX, f32::from);
    // On a dark page a glow stays a glow, as it does in a PNG.
    let is_dark = page[..3].iter().all(|&level| level < 128);
    let ink = |pixel: &[u8; 4]| match f32::from(contrast(pixel)) / strongest {
        share if is_dark => share,
        share => (2.0 * share / PALE - 1.0).clamp(0.0, 1.0),
    };
    // White that touches the logo is a hole in it or a card behind it. White lettering that stands
    // apart on a clear page is part of it.
    let mut is_apart: Vec<bool> = pixels.iter().map(|pixel| pixel[3] > 0).collect();
    let mut front: Vec<u32> = Vec::new();
    for start in (0..pixels.len()).filter(|&i| pixels[i][3] > 0 && ink(&pixels[i]) > 0.0) {
        front.push(start as u32);
        while let Some(i) = front.pop().map(|i| i as usize) {
            if is_apart.get(i) == Some(&true) {
                is_apart[i] = false;
                let beside = [i - usize::from(i % width > 0), i + usize::from((i + 1) % width > 0)];
                let others =
                    beside.into_iter().chain([i.checked_sub(width).unwrap_or(i), i + width]);
                front.extend(others.filter(|&i| is_apart.get(i) == Some(&true)).map(|i| i as u32));
            }
        }
    }
    let level = |(pixel, is_apart): (&[u8; 4], bool)| {
        let ink = if is_apart { 1.0 } else { ink(pixel) };
        (ink * f32::from(pixel[3]) / f32::from(densest) * 65_535.0 + 0.5) as u16
    };
    let levels: Vec<u16> = pixels.iter().zip(is_apart).map(level).collect();
    levels.iter().any(|&level| level > 0).then(|| Mask::new([width, pixels.len() / width], &levels))
}

/// The colour that most of the border has, where a clear page counts as white.
fn page(pixels: &[[u8; 4]], width: usize) -> Option<[u8; 4]> {
    let rows = || pixels.chunks_exact(width);
    let ends = rows().take(1).chain(rows().next_back()).flatten().copied();
    let mut border: Vec<_> = ends.chain(rows().flat_map(|row| [row[0], row[width - 1]])).collect();
    // A page that is cropped to the logo may have ink along most of its border.
    if 50 * border.iter().filter(|pixel| pixel[3] < 128).count() > border.len() {
        return Some([255; 4]);
    }
    sort::by(&mut border, Ord::cmp);
    let commonest = border.chunk_by(|one, next| one == next).max_by_key(|run| run.len())?;
    (2 * commonest.len() > border.len()).then_some(commonest[0])
}
