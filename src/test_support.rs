//! What the unit tests of several modules share.

use std::time::{Duration, Instant};

use crate::sketch::{Catalog, Entry};
use crate::{Piece, Player, Sketch};

pub fn catalog<S: Sketch>() -> Catalog {
    Catalog::of([Entry::of::<S>()])
}

/// The pixels that a new player draws for a step, one for each canvas unit.
pub fn drawn(piece: &Piece, step: u32) -> Vec<u8> {
    let mut player = Player::new(piece, piece.canvas).unwrap();
    player.seek(step).unwrap();
    player.pixels()
}

/// Waits until a condition holds, and panics after 30 seconds.
pub fn wait_for(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(30), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Declares a sketch that has no state. Without a `draw`, it draws nothing.
macro_rules! stateless_sketch {
    (
        $(#[$doc:meta])*
        $vis:vis $sketch:ident {
            name: $name:expr, $(canvas: $canvas:expr,)? params: $params:ty, memory: $memory:expr
        }
        $(fn draw($cx:pat, $p:pat, $target:pat) $draw:block)?
    ) => {
        $(#[$doc])*
        $vis struct $sketch;

        impl $crate::Sketch for $sketch {
            const NAME: &str = $name;
            $(const CANVAS: [u32; 2] = $canvas;)?
            type Params = $params;

            fn new(_: &$crate::Context, _: &$params) -> Self {
                Self
            }

            fn draw(&self, _cx: &$crate::Context, _p: &$params, _canvas: &mut $crate::Canvas) {
                $(let ($cx, $p, $target) = (_cx, _p, _canvas); $draw)?
            }

            fn memory(_: &$params) -> $crate::Memory {
                $memory
            }

            fn tiling(_: &Self::Params, _: $crate::Point) -> $crate::Tiling {
                $crate::Tiling::Motif
            }
        }
    };
}
pub(crate) use stateless_sketch;
