//! Brushes. A stroke is drawn a tile at a time, in two passes. `coordinates` finds where each pixel lies in
//! the stroke, and then the medium's own file shades it from that and from the `paper`.
//!
//! Nothing is stamped, and every texture is a function of canvas units. So the cost goes by the
//! area of a stroke, and a picture has the same marks at any size.

mod charcoal;
mod coordinates;
mod deposit;
mod dry;
mod hand;
mod kernel;
mod marker;
mod outline;
mod paper;
mod pencil;
mod pigment;
mod pixels;
mod puddle;
mod puddle_noise;
mod spine;
mod texture;
mod wash;
mod watercolor;

use std::cell::RefCell;
use std::sync::OnceLock;

use super::blit::{Bounds, PixelSpace};
use crate::canvas::Medium;
use crate::canvas::brush::{BrushMark, MarkForm};
use coordinates::Coordinates;
use kernel::Kernel;
use paper::PaperGrain;
use pixels::TileTarget;
use spine::Spine;
use wash::Wash;

/// A mark in the queue. It is prepared when the queue is sorted, which is in parallel.
pub(super) struct Brushwork {
    mark: BrushMark,
    prepared: OnceLock<Prepared>,
}

enum Prepared {
    Line(Spine),
    Wash(Wash),
}

/// The part of a mark that lies in one tile.
#[derive(Clone, Copy)]
pub(super) struct MarkPart {
    pub bounds: Bounds,
    /// Of a line: its pass, and the first and last of that pass's sides that come near the tile.
    sides: [u32; 2],
    pass: u32,
}

fn kernel_of(medium: Medium) -> &'static Kernel {
    match medium {
        Medium::Clean => unreachable!("a clean stroke is a path"),
        Medium::Pencil => &pencil::KERNEL,
        Medium::Charcoal => &charcoal::KERNEL,
        Medium::Dry => &dry::KERNEL,
        Medium::Marker => &marker::KERNEL,
        Medium::Watercolor => &watercolor::KERNEL,
    }
}

thread_local! {
    static SCRATCH: RefCell<(Coordinates, PaperGrain)> = RefCell::default();
}

impl Brushwork {
    pub fn new(mark: BrushMark) -> Self {
        Self { mark, prepared: OnceLock::new() }
    }

    /// About how many primitives' memory it takes.
    pub fn weight(&self) -> usize {
        match &self.mark.form {
            MarkForm::Line(points) => 8 + 2 * spine::most_vertices(points),
            MarkForm::Wash(shape) => 256 + shape.path().elements().len(),
        }
    }

    fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| match &self.mark.form {
            MarkForm::Line(points) => {
                let Kernel { shape, merges, .. } = kernel_of(self.mark.brush.medium);
                let mut vertices = spine::vertices(points, &self.mark.brush);
                shape(&self.mark, &mut vertices);
                Prepared::Line(Spine::new(&vertices, &self.mark.brush, *merges))
            }
            MarkForm::Wash(shape) => Prepared::Wash(Wash::new(shape, &self.mark)),
        })
    }

    /// Calls `visit` with its parts, in the order in which they are drawn.
    pub fn each_part(&self, space: &PixelSpace, visit: &mut dyn FnMut(MarkPart)) {
        match self.prepared() {
            Prepared::Line(spine) => spine.each_part(space, &mut |bounds, pass, sides| {
                visit(MarkPart { bounds, sides, pass })
            }),
            Prepared::Wash(wash) => {
                let bounds = wash.bounds(&self.mark, space);
                bounds
                    .into_iter()
                    .for_each(|bounds| visit(MarkPart { bounds, sides: [0; 2], pass: 0 }))
            }
        }
    }

    /// Draws on the tile whose first pixel is `origin`.
    #[inline(never)]
    pub fn draw(&self, part: &MarkPart, space: &PixelSpace, origin: [u32; 2], pixels: &mut [f32]) {
        let target = &mut TileTarget::new(space, origin, pixels);
        SCRATCH.with_borrow_mut(|(coordinates, paper)| {
            paper.move_to(&self.mark.paper, target);
            match self.prepared() {
                Prepared::Line(spine) => {
                    coordinates.find(spine, part.pass, part.sides, target);
                    paper.work_out(coordinates.touched(), target);
                    let shade = kernel_of(self.mark.brush.medium).shade;
                    shade(&self.mark, spine, coordinates, paper, target)
                }
                Prepared::Wash(wash) => wash.draw(&self.mark, paper, target),
            }
        })
    }
}
