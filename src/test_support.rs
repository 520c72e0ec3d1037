//! What the unit tests of several modules share.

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
        }
    };
}
pub(crate) use stateless_sketch;
