//! From a file to a graphic.

use std::io::Read;
use std::path::Path;

use super::svg::{is_svg, svg_graphic};
use crate::canvas::{Graphic, Image};
use crate::error::Error;

/// Enough of a file to tell an SVG by.
const HEAD: u64 = 4096;

impl Graphic {
    /// Reads any file that [`Image::open`] does. An SVG stays outlines, with its colours and gradients.
    /// One that has translucent parts, filters, patterns or pictures is painted on 6,144 pixels a side instead.
    ///
    /// # Errors
    ///
    /// Whenever [`Image::open`] would fail.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let (mut head, file) = (Vec::new(), super::bundle::open(path));
        let read = file.and_then(|(file, _)| file.take(HEAD).read_to_end(&mut head));
        read.map_err(|cause| Error::reading(path, cause))?;
        let outlines = if is_svg(&head) { svg_graphic(path)? } else { None };
        outlines.map_or_else(|| Image::open(path).map(Self::from), Ok)
    }
}
