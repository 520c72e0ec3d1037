//! Getting a picture ready for a press: spot inks, CMYK, and the marks round the page.
//!
//! The picture is always drawn in sRGB. [`Colors`] converts it afterwards, so every sketch can be printed.

mod colors;
mod least_squares;
mod marks;
mod press;
mod printout;
mod proof;
mod separation;

pub(crate) use colors::{Colors, Space, srgb_profile};
pub(crate) use marks::Marks;
pub(crate) use printout::{Printout, RowFormat};
pub(crate) use proof::{Proof, check_colors, colors_for};
