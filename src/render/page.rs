//! Where the picture lies in the output.

use crate::canvas::Encoding;
use crate::error::{Error, Result};
use crate::limits;
use crate::piece::{Output, Piece};

pub(crate) const MILLIMETRES_PER_INCH: f64 = 25.4;
const PRINT_DPI: u32 = 300;

/// The pixels of an export.
#[derive(Debug, Clone)]
pub(crate) struct Page {
    pub size: [u32; 2],
    /// The part that the canvas covers, centred. The rest is margin.
    pub picture: [u32; 2],
    pub dpi: Option<u32>,
    pub encoding: Encoding,
}

/// A piece's paper, and the room inside its margins, in millimetres.
pub(crate) fn paper_of(piece: &Piece) -> Result<Option<[[f64; 2]; 2]>> {
    let Some(paper) = piece.output.paper else {
        return match piece.output.margin {
            Some(_) => Err(Error::usage("a margin needs a page; add --paper A4")),
            None => Ok(None),
        };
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

impl Page {
    pub fn of(piece: &Piece) -> Result<Self> {
        let output = &piece.output;
        let encoding = Encoding { deep: output.deep, alpha: output.alpha, dither: output.dither };
        let Some([sheet, room]) = paper_of(piece)? else {
            let size = output.size.unwrap_or(piece.canvas);
            return Ok(Self { size, picture: size, dpi: output.dpi, encoding });
        };
        if output.size.is_some() {
            let problem = "a size and a paper both set the pixels; give a paper a dpi instead";
            return Err(Error::usage(problem));
        }
        let dpi = output.dpi.unwrap_or(PRINT_DPI);
        let pixels = |millimetres: f64| millimetres / MILLIMETRES_PER_INCH * f64::from(dpi);
        let size @ [width, height] = sheet.map(|side| pixels(side).round().max(1.0) as u32);
        let (longest, limit) = (width.max(height), limits::SIDE);
        if longest > limit {
            let most = u64::from(dpi) * u64::from(limit) / u64::from(longest);
            return Err(Error::usage(format!(
                "the page would be {width}x{height} pixels, past the limit of {limit} a side; use --dpi {most} or less"
            )));
        }
        let picture = Output::size_within(room.map(pixels), piece.canvas);
        Ok(Self { size, picture, dpi: Some(dpi), encoding })
    }

    pub fn row_bytes(&self) -> usize {
        self.size[0] as usize * self.encoding.pixel_bytes()
    }
}
