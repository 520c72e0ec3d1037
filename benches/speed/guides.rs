//! The rows for guides: what ten of them add to a frame.

use crate::{medians, print_pair, printed_seconds, run_rounds, worker};

/// The sides differ by less than a busy machine's rounds do.
const ROUNDS: usize = 15;

/// Between them they reach all of the canvas.
pub const TEN: &str = r#"
sketch = "flowfield"
seed = 7
guides = [
    { kind = "curve", points = ["0%,80%", "30%,55%", "60%,50%", "100%,20%"], reach = 300 },
    { kind = "curve", points = ["0%,10%", "40%,20%", "70%,5%"], reach = 250 },
    { kind = "curve", points = ["30%,100%", "60%,80%", "100%,85%"], reach = 250 },
    { kind = "curve", points = ["5%,20%", "10%,50%", "5%,95%"], reach = 200 },
    { kind = "vortex", at = "20%,25%", reach = 220 },
    { kind = "vortex", at = "80%,70%", reach = 260, strength = -1 },
    { kind = "vortex", at = "85%,15%", reach = 200 },
    { kind = "attractor", at = "25%,85%", reach = 200, strength = -0.5 },
    { kind = "obstacle", points = ["35%,45%", "65%,45%", "65%,55%", "35%,55%"], reach = 200 },
    { kind = "obstacle", points = ["55%,20%", "62%,28%", "50%,30%"], smooth = true, reach = 150 },
]
"#;

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    let name = "guides: ten / none, 100,000 particles";
    if wanted(name) {
        let sides = ["guided", "flowfield"]
            .map(|work| worker(&format!("{work} 1920 1080 particles=100000"), 2));
        print_pair(name, medians(&run_rounds(ROUNDS, sides, printed_seconds)));
    }
}
