//! The `flowfield` program: a list of sketches.

mod clouds;
mod contours;
#[path = "flowfield.rs"]
mod flow;
mod lettering;
mod portrait;
mod ribbons;
mod ridged;
mod ridgelines;
mod streamlines;
mod terrain;
mod warp;

use flowfield::prelude::*;

fn main() -> ExitCode {
    App::new()
        .sketch::<flow::FlowField>()
        .sketch::<warp::Warp>()
        .sketch::<ridged::Ridged>()
        .sketch::<contours::Contours>()
        .sketch::<clouds::Clouds>()
        .sketch::<terrain::Terrain>()
        .sketch::<streamlines::Lines>()
        .sketch::<ribbons::Ribbons>()
        .sketch::<ridgelines::Ridgelines>()
        .sketch::<lettering::Lettering>()
        .sketch::<portrait::Portrait>()
        .run()
}
