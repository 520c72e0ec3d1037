//! The pictures in `docs/drawing.md`. Open it, and type the name of one as `call`:
//!
//! `cargo run --example manual -- --set call=clip`

mod calls;

use flowfield::prelude::*;

fn main() -> ExitCode {
    App::new().sketch::<calls::Manual>().run()
}
