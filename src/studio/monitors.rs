//! The monitors that there are.

use egui::{Pos2, Vec2};
use winit::window::Window;

use super::monitor::{Monitor, pixels_to_a_unit};
use super::x11;
use crate::error::{Error, Result};
use crate::sort;

/// The monitors: the main one first, and the rest from the left.
#[derive(Default)]
pub(super) struct Monitors {
    pub all: Vec<Monitor>,
    /// The monitor that has the studio's window.
    pub own: Option<Monitor>,
}

impl Monitors {
    pub fn around(window: &Window) -> Self {
        let known: Vec<_> =
            window.available_monitors().map(|handle| Monitor::of(&handle)).collect();
        let main = window.primary_monitor().as_ref().map(Monitor::of);
        let mut all = x11::monitors(window, &known).unwrap_or_else(|| {
            known.into_iter().map(|known| (Some(&known) == main.as_ref(), known)).collect()
        });
        sort::by_key(&mut all, |(is_main, Monitor { corner, .. })| {
            (!is_main, corner.x as i32, corner.y as i32)
        });
        let all: Vec<_> = all.into_iter().map(|(_, monitor)| monitor).collect();
        let middle = window.outer_position().ok().map(|corner| {
            let half = Vec2::from(<[f32; 2]>::from(window.outer_size())) / 2.0;
            (Pos2::from(<[f32; 2]>::from(corner)) + half)
                / pixels_to_a_unit(window.scale_factor() as f32)
        });
        let own =
            middle.and_then(|middle| all.iter().find(|monitor| monitor.area().contains(middle)));
        let own = own.cloned().or_else(|| window.current_monitor().as_ref().map(Monitor::of));
        Self { all, own }
    }

    /// Monitors are counted from 1.
    pub fn numbered(&self, number: u32) -> Result<&Monitor> {
        let found = (number as usize).checked_sub(1).and_then(|place| self.all.get(place));
        found.ok_or_else(|| {
            let each = self.all.iter().zip(1..).map(|(Monitor { name, size, .. }, number)| {
                format!("{number} ({name}, {}x{})", size.x, size.y)
            });
            let there = match &each.collect::<Vec<_>>()[..] {
                [] => "the system names none".into(),
                [only] => format!("there is only {only}"),
                several => format!("there are {}", several.join(", ")),
            };
            Error::usage(format!("--monitor: there is no monitor {number}; {there}"))
        })
    }

    /// Whether the studio's window is known to be on another monitor.
    pub fn is_away(&self, monitor: &Monitor) -> bool {
        self.own.as_ref().or(self.all.first()).is_some_and(|own| own.corner != monitor.corner)
    }

    /// The first monitor that the studio's window is not on.
    pub fn other(&self) -> Option<&Monitor> {
        self.all.iter().find(|monitor| self.is_away(monitor))
    }
}
