//! The times at which a layer shows.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::limits;
use crate::math::smoothstep;
use crate::units::parse_number;

/// The seconds at which it comes and goes, by turns. After an odd number of them it stays, and with
/// none it is always there.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Times(Arc<[f64]>);

/// A tenth of a second must be step 6 exactly, whatever binary makes of it.
pub(crate) fn steps_in(seconds: f64) -> f64 {
    (seconds * f64::from(STEPS_PER_SECOND) * 1e6).round() / 1e6
}

impl Times {
    pub fn seconds(&self) -> &[f64] {
        &self.0
    }

    /// From steps, in order. Each is written as the thousandth of a second just before it.
    pub fn of_steps(steps: &[u32]) -> Self {
        let thousandths = |step: u32| u64::from(step) * 1000 / u64::from(STEPS_PER_SECOND);
        Self(steps.iter().map(|&step| thousandths(step) as f64 / 1000.0).collect())
    }

    /// How far it has faded in at a step, from 0 to 1, or `None` if it is not there. The fades in and out take
    /// these seconds, and lie inside the time when it shows.
    pub fn presence(&self, step: u32, fades: [f32; 2]) -> Option<f32> {
        let now = f64::from(step);
        let passed = self.0.partition_point(|&seconds| steps_in(seconds) <= now);
        if passed % 2 == 0 {
            return self.0.is_empty().then_some(1.0);
        }
        let left = self.0.get(passed).map_or(f64::INFINITY, |&end| steps_in(end) - now);
        let eased = |steps: f64, fade: f32| match fade > 0.0 {
            true => smoothstep(steps as f32 / (fade * STEPS_PER_SECOND as f32)),
            false => 1.0,
        };
        Some(eased(now - steps_in(self.0[passed - 1]), fades[0]).min(eased(left, fades[1])))
    }

    /// Whether it comes in the `ahead` steps after this one.
    pub fn comes_within(&self, step: u32, ahead: u32) -> bool {
        let soon = f64::from(step)..=f64::from(step + ahead);
        self.0.iter().step_by(2).any(|&start| soon.contains(&steps_in(start)))
    }
}

impl FromStr for Times {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let latest = f64::from(limits::STEPS / STEPS_PER_SECOND);
        let parts = text.split([',', '[', ']', ' ']).filter(|part| !part.is_empty());
        let times =
            parts.map(|part| parse_number(part, 0.0..=latest)).collect::<Result<Vec<_>>>()?;
        match times.array_windows().find(|[earlier, later]| earlier >= later) {
            Some([earlier, later]) => Err(Error::usage(format!(
                "{earlier} to {later} seconds does not run forward; each time must be later than the one before"
            ))),
            None => Ok(Self(times.into())),
        }
    }
}

impl Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_shows_from_each_start_until_its_end_and_two_fades_that_overlap_add_up_to_one() {
        let times = |text: &str| text.parse::<Times>().unwrap();
        let shown =
            [5, 6, 11, 12, 119, 120, 9999].map(|step| times("0.1,0.2,2").presence(step, [0.0; 2]));
        assert_eq!(
            shown.map(|shown| shown.is_some()),
            [false, true, true, false, false, true, true]
        );
        for step in 120..150 {
            let [out, coming] =
                ["0,2.5", "2"].map(|text| times(text).presence(step, [0.5; 2]).unwrap());
            assert!((out + coming - 1.0).abs() < 1e-6);
        }
    }
}
