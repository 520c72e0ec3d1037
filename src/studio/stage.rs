//! Where an audience sees the picture: alone in the studio's window, or in a second one.

use std::time::{Duration, Instant};

use egui::{Context, Vec2, ViewportId};

use super::full_screen::FullScreen;
use super::monitor::Monitor;
use super::monitors::Monitors;
use super::placing::Placing;
use crate::error::Result;
use crate::live::Venue;

pub(super) const PROJECTOR_TITLE: &str = "flowfield projector";
/// How often it looks whether the projector's monitor is there, and keeps the screen awake.
const WATCH: Duration = Duration::from_secs(1);

pub(super) fn projector_id() -> ViewportId {
    ViewportId::from_hash_of(PROJECTOR_TITLE)
}

pub(super) struct Projector {
    /// In points.
    pub first_size: Vec2,
    pub placing: Placing,
    pub full_screen: FullScreen,
    /// The name of its monitor, if that is not the studio's.
    monitor: Option<String>,
    /// The size of its screen, once it is known.
    pub shape: Option<Vec2>,
}

pub(super) struct Stage {
    venue: Venue,
    pub canvas: [u32; 2],
    /// Whether the studio's own window shows the picture alone.
    pub is_bare: bool,
    pub projector: Option<Projector>,
    /// For the studio's own window.
    pub placing: Option<Placing>,
    /// The name of a monitor that was unplugged under the projector.
    awaited: Option<String>,
    monitors: Monitors,
    /// When they were last looked at.
    seen: Option<Instant>,
}

impl Stage {
    pub fn new(venue: Venue, canvas: [u32; 2]) -> Self {
        Self {
            venue,
            canvas,
            is_bare: venue.stage && !venue.projector,
            projector: None,
            placing: None,
            awaited: None,
            monitors: Monitors::default(),
            seen: None,
        }
    }

    pub fn has_audience(&self) -> bool {
        self.is_bare || self.projector.is_some()
    }

    /// Whether it is time to look at the monitors. If they matter, it has a frame come for the next time.
    pub fn wants_monitors(&self, context: &Context) -> bool {
        if self.has_audience() || self.awaited.is_some() {
            context.request_repaint_after(WATCH);
        }
        self.seen.is_none_or(|seen| seen.elapsed() >= WATCH / 2)
    }

    /// Notes which monitors there are, and returns anything to say of that. The first time, it does
    /// what the flags ask for.
    pub fn see(&mut self, monitors: Monitors) -> Result<Option<String>> {
        self.monitors = monitors;
        let Venue { projector, fullscreen, monitor, .. } = self.venue;
        if self.seen.replace(Instant::now()).is_none() {
            let monitor =
                monitor.map(|number| self.monitors.numbered(number).cloned()).transpose()?;
            match projector {
                true => self.open_projector(),
                false => self.placing = Some(Placing::new(monitor, fullscreen)),
            }
        }
        let named = |name: &String| self.monitors.all.iter().find(|monitor| monitor.name == *name);
        if let Some(back) = self.awaited.as_ref().and_then(named).cloned() {
            let text = format!("{} is back, and so is the projector", back.name);
            self.project_on(Some(back));
            return Ok(Some(text));
        }
        // The system would move it on to the studio's monitor, over the panel.
        let is_lost = |projector: &mut Projector| {
            projector.monitor.as_ref().is_some_and(|name| named(name).is_none())
        };
        let Some(name) = self.projector.take_if(is_lost).and_then(|lost| lost.monitor) else {
            return Ok(None);
        };
        let name = self.awaited.insert(name);
        Ok(Some(format!("{name} was unplugged; the projector opens again when it is back")))
    }

    /// On the monitor that was asked for, or else on another than the studio's.
    pub fn open_projector(&mut self) {
        let asked = self.venue.monitor.filter(|_| self.venue.projector);
        let asked = asked.and_then(|number| self.monitors.numbered(number).ok());
        self.project_on(asked.or(self.monitors.other()).cloned());
    }

    fn project_on(&mut self, monitor: Option<Monitor>) {
        let away = monitor.as_ref().filter(|monitor| self.monitors.is_away(monitor));
        let fills = away.is_some() || self.venue.projector && self.venue.fullscreen;
        self.awaited = None;
        self.projector = Some(Projector {
            first_size: super::size::bare(self.canvas),
            monitor: away.map(|monitor| monitor.name.clone()),
            shape: monitor.as_ref().map(|monitor| monitor.size),
            placing: Placing::new(monitor.filter(|_| fills), fills),
            full_screen: FullScreen::default(),
        });
    }

    /// The shape of the screen that an audience would see, as an aspect. `context` is the studio's.
    pub fn aspect(&self, context: &Context) -> Option<String> {
        let asked = self.venue.monitor.filter(|_| !self.venue.projector);
        let asked = asked.and_then(|number| Some(self.monitors.numbered(number).ok()?.size));
        let shape = self.projector.as_ref().and_then(|projector| projector.shape).or(asked);
        let shape = shape.or_else(|| context.input(|input| input.viewport().monitor_size))?;
        Some(format!("{:.0}:{:.0}", shape.x, shape.y))
    }
}
