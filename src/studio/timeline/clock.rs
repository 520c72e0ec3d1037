//! Times as they are shown and typed.

use egui::Ui;

use super::pass::Pass;
use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::limits;
use crate::live::Command;
use crate::studio::controls;
use crate::units::{parse_number, without_unit};

/// Minutes and seconds, with hundredths if there are any or `is_exact`.
pub(super) fn clock(step: u32, is_exact: bool) -> String {
    let (seconds, rest) = (step / STEPS_PER_SECOND, step % STEPS_PER_SECOND);
    let hundredths = (rest * 100 + STEPS_PER_SECOND / 2) / STEPS_PER_SECOND;
    let ending = if is_exact || rest > 0 { format!(".{hundredths:02}") } else { String::new() };
    format!("{}:{:02}{ending}", seconds / 60, seconds % 60)
}

/// Seconds, or minutes and seconds as in `1:30.5`, as a step.
fn parse_time(text: &str) -> Result<u32> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", without_unit(text, "s")));
    let most = f64::from(limits::STEPS / STEPS_PER_SECOND);
    let seconds =
        60.0 * parse_number(minutes, 0.0..=most / 60.0)? + parse_number(seconds, 0.0..=most)?;
    Ok((seconds.min(most) * f64::from(STEPS_PER_SECOND)).round() as u32)
}

/// A box that shows a step as a time, and returns one that is typed in its place.
pub(super) fn time_box(ui: &mut Ui, pass: &mut Pass, what: &str, step: u32) -> Option<u32> {
    time_box_or_end(ui, pass, what, Some(step))
}

/// The same, for a time that may be the end, wherever that is.
pub(super) fn time_box_or_end(
    ui: &mut Ui,
    pass: &mut Pass,
    what: &str,
    step: Option<u32>,
) -> Option<u32> {
    ui.label(what);
    let typed = parse_time(&controls::typed(
        ui,
        &step.map_or("the end".into(), |step| clock(step, true)),
        54.0,
        "",
    )?);
    let explain = |error: Error| error.at(what).and("write seconds as in 2.5, or 1:30");
    typed.map_err(|error| pass.send(Command::Complain(explain(error)))).ok()
}
