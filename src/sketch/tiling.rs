/// How a sketch makes a tile, which is a picture that repeats across and down. On a tile every mark
/// that leaves by an edge comes back in at the opposite edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tiling {
    /// It fills the canvas, and repeats when [`Context::is_tile`](crate::Context::is_tile) says so.
    /// The fields, particles, streamlines, contours and compositions see to that themselves.
    Pattern,
    /// It draws something that stands alone, such as a word or a logo, just as on any canvas.
    Motif,
    /// It cannot. The words follow "cannot make a tile:", and say why and what would work.
    Never(&'static str),
}
