//! Where the picture lies in the output.

use std::ops::Range;

use kurbo::Rect;

use crate::canvas::Encoding;
use crate::error::{Error, Result};
use crate::limits;
use crate::piece::{Output, Piece};

pub(crate) const MILLIMETRES_PER_INCH: f64 = 25.4;
pub(crate) const PRINT_DPI: u32 = 300;

/// The pixels of an export, with its bleed and without its crop marks.
#[derive(Debug, Clone)]
pub(crate) struct Page {
    pub size: [u32; 2],
    /// The pixels that the canvas covers, centred. A margin makes them fewer than `size`, and a
    /// bleed may make them more.
    pub picture: [u32; 2],
    pub dpi: Option<u32>,
    pub encoding: Encoding,
}

/// Where the canvas lies on a piece's paper, in millimetres from the corner of the trimmed page.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PaperLayout {
    /// The page, once it is cut.
    pub trim: Rect,
    /// How far the ink goes past the cut.
    pub bleed: f64,
    pub picture: Rect,
}

/// A piece's paper, and the room inside its margins, in millimetres.
pub(crate) fn paper_of(piece: &Piece) -> Result<Option<[[f64; 2]; 2]>> {
    let Some(paper) = piece.output.paper else {
        let problem = match piece.output {
            Output { margin: Some(_), .. } => "a margin needs",
            Output { bleed: Some(_), .. } => "a bleed needs",
            Output { marks: true, .. } => "crop marks need",
            _ => return Ok(None),
        };
        return Err(Error::usage(format!("{problem} a page; add --paper A4")));
    };
    let (sheet, margin) = (paper.for_canvas(piece.canvas), piece.output.margin.unwrap_or(0.0));
    let most = sheet[0].min(sheet[1]) / 2.0;
    if margin >= most {
        return Err(Error::usage(format!(
            "a margin of {margin}mm leaves no room on {paper}; use less than {most}mm"
        )));
    }
    Ok(Some([sheet, sheet.map(|side| side - 2.0 * margin)]))
}

/// Whether the picture is enlarged to reach past the cut. Inside a margin, only the background does.
fn covers_bleed(output: &Output) -> bool {
    output.bleed.is_some() && output.margin.unwrap_or(0.0) == 0.0
}

/// Whether the page is one repeat of a tile, from edge to edge.
fn is_one_repeat(piece: &Piece) -> bool {
    piece.tile && piece.output.margin.unwrap_or(0.0) == 0.0
}

impl PaperLayout {
    pub fn of(piece: &Piece) -> Result<Option<Self>> {
        let Some([sheet, room]) = paper_of(piece)? else { return Ok(None) };
        let trim = Rect::new(0.0, 0.0, sheet[0], sheet[1]);
        let (bleed, canvas) = (piece.output.bleed.unwrap_or(0.0), piece.canvas.map(f64::from));
        if is_one_repeat(piece) {
            return check_repeat(piece, sheet).map(|()| Some(Self { trim, bleed, picture: trim }));
        }
        let zoom = match covers_bleed(&piece.output) {
            true => {
                ((sheet[0] + 2.0 * bleed) / canvas[0]).max((sheet[1] + 2.0 * bleed) / canvas[1])
            }
            false => (room[0] / canvas[0]).min(room[1] / canvas[1]),
        };
        let picture = Rect::from_center_size(trim.center(), (canvas[0] * zoom, canvas[1] * zoom));
        Ok(Some(Self { trim, bleed, picture }))
    }

    /// All that is printed.
    pub fn bleed_box(&self) -> Rect {
        self.trim.inflate(self.bleed, self.bleed)
    }
}

/// Fails unless pages of this size, laid side by side, would repeat as the tile does.
fn check_repeat(piece: &Piece, sheet @ [width, height]: [f64; 2]) -> Result<()> {
    if piece.output.bleed.is_some() {
        return Err(Error::usage(
            "a bleed would cut the edges off a tile, which then would not repeat; use --bleed 0",
        ));
    }
    let [across, down] = piece.canvas.map(f64::from);
    // The canvas has whole sides, so each may be half a unit out.
    if (across * height - down * width).abs() > 0.5 * sheet.iter().sum::<f64>() {
        return Err(Error::usage(format!(
            "a tile has to fill its page, which has another shape than the canvas; add --aspect {width}:{height}"
        )));
    }
    Ok(())
}

impl Page {
    /// Pixels that the picture fills.
    pub fn filled(size: [u32; 2]) -> Self {
        Self { size, picture: size, dpi: None, encoding: Encoding::default() }
    }

    pub fn of(piece: &Piece) -> Result<Self> {
        let output = &piece.output;
        let encoding = Encoding { deep: output.deep, alpha: output.alpha, dither: output.dither };
        let (Some([_, room]), Some(layout)) = (paper_of(piece)?, PaperLayout::of(piece)?) else {
            let size = output.size.unwrap_or(piece.canvas);
            return Ok(Self { size, picture: size, dpi: output.dpi, encoding });
        };
        if output.size.is_some() {
            let problem = "a size and a paper both set the pixels; give a paper a dpi instead";
            return Err(Error::usage(problem));
        }
        let dpi = output.dpi.unwrap_or(PRINT_DPI);
        let pixels = |millimetres: f64| millimetres / MILLIMETRES_PER_INCH * f64::from(dpi);
        let whole = |area: Rect| {
            [area.width(), area.height()].map(|side| pixels(side).round().max(1.0) as u32)
        };
        let size = whole(layout.bleed_box());
        let picture = match covers_bleed(output) || is_one_repeat(piece) {
            true => whole(layout.picture),
            false => Output::size_within(room.map(pixels), piece.canvas),
        };
        let [width, height] = [0, 1].map(|axis| size[axis].max(picture[axis]));
        let (longest, limit) = (width.max(height), limits::SIDE);
        if longest > limit {
            let most = u64::from(dpi) * u64::from(limit) / u64::from(longest);
            return Err(Error::usage(format!(
                "the page would be {width}x{height} pixels, past the limit of {limit} a side; use --dpi {most} or less"
            )));
        }
        Ok(Self { size, picture, dpi: Some(dpi), encoding })
    }

    /// Along an axis: the picture's pixels that lie on the page, and the first of the page's that they cover.
    pub fn shown(&self, axis: usize) -> (Range<u32>, u32) {
        let (page, picture) = (self.size[axis], self.picture[axis]);
        let first = picture.saturating_sub(page) / 2;
        (first..first + page.min(picture), page.saturating_sub(picture) / 2)
    }

    pub fn row_bytes(&self) -> usize {
        self.size[0] as usize * self.encoding.pixel_bytes()
    }
}
