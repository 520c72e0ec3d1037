//! A piece as the timeline shows it: items that lie in lanes. A drag of a slider leaves an event at every
//! step, so the events of one thing that follow each other closely are one item.
#![cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code))]

use crate::sketch::{Entry, Value, steps_in};
use crate::timeline::Event;

/// The end of a layer that stays.
pub(crate) const FOR_EVER: u32 = u32::MAX;
/// The most steps between two events of one item.
const PAUSE: u32 = 30;

/// A `usize` is the position of a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Lane {
    /// A layer's `show`.
    Layer(usize),
    /// Cuts, seeds and looks.
    Cuts,
    Keys(usize),
    Live(Subject),
}

/// What a live change changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Parameter(usize),
    Pointer,
    Microphone,
    Blackout,
    Clearing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Item {
    pub lane: Lane,
    /// Its first step and its last. For a layer they are the steps at which it comes and goes.
    pub steps: [u32; 2],
}

impl Item {
    pub fn at(lane: Lane, step: u32) -> Self {
        Self { lane, steps: [step; 2] }
    }

    pub fn shifted(self, by: i64) -> Self {
        Self { steps: self.steps.map(|step| shifted(step, by)), ..self }
    }

    /// Whether its steps are counted as those of keyframes are, which a take can set back.
    pub fn is_scheduled(self) -> bool {
        matches!(self.lane, Lane::Layer(_) | Lane::Keys(_))
    }

    pub(super) fn holds(self, lane: Lane, step: u32) -> bool {
        self.lane == lane && (self.steps[0]..=self.steps[1]).contains(&step)
    }

    /// The bars of a layer whose `show` has this position and this value.
    pub fn bars(index: usize, show: &Value) -> Vec<Self> {
        let seconds = if let Value::Times(times) = show { times.seconds() } else { &[] };
        let step = |seconds: &f64| steps_in(*seconds).ceil() as u32;
        let bar = |ends: &[f64]| [ends.first().map_or(0, step), ends.get(1).map_or(FOR_EVER, step)];
        let always = seconds.is_empty().then_some(seconds);
        seconds
            .chunks(2)
            .chain(always)
            .map(|ends| Self { lane: Lane::Layer(index), steps: bar(ends) })
            .collect()
    }
}

pub(super) fn shifted(step: u32, by: i64) -> u32 {
    if step == FOR_EVER {
        step
    } else {
        (i64::from(step) + by).clamp(0, (crate::limits::STEPS - 1).into()) as u32
    }
}

/// Takes events apart by their lanes. It has to see them in order.
#[derive(Clone, Default)]
pub(super) struct Splitter {
    last_cut: Option<u32>,
}

impl Splitter {
    /// An event for each lane that this one has a part in. Values that are set with a cut belong to the cut.
    pub fn split(&mut self, event: &Event, sketch: &Entry) -> Vec<(Lane, Event)> {
        let Event { step, pointer, heard, black, glide, clear, .. } = *event;
        let is_with_cut = self.last_cut == Some(step) && !event.set.is_empty();
        if is_with_cut || event.opens_scene(sketch) || glide > 0 && event.set.len() > 1 {
            self.last_cut = Some(step);
            return vec![(Lane::Cuts, event.clone())];
        }
        let empty = || Event { step, ..Event::default() };
        let value = |change: &(usize, Value)| {
            (
                Subject::Parameter(change.0),
                Event { set: vec![change.clone()], glide, clear, ..empty() },
            )
        };
        let others = [
            pointer.map(|_| (Subject::Pointer, Event { pointer, ..empty() })),
            heard.map(|_| (Subject::Microphone, Event { heard, ..empty() })),
            black.map(|_| (Subject::Blackout, Event { black, glide, ..empty() })),
            (clear && event.set.is_empty())
                .then(|| (Subject::Clearing, Event { clear, ..empty() })),
        ];
        let parts = event.set.iter().map(value).chain(others.into_iter().flatten());
        parts.map(|(subject, part)| (Lane::Live(subject), part)).collect()
    }
}

/// The items that a piece's events make, in order of their first steps.
#[derive(Clone, Default)]
pub(crate) struct EventItems {
    pub all: Vec<Item>,
    /// For each item, the event that tells what it is: a cut's first, and any other item's last.
    pub events: Vec<Event>,
    splitter: Splitter,
    /// A stir is one item until the pointer is let go, however long it rests.
    is_stirring: bool,
    /// The position in `all` of each lane's last item.
    latest: Vec<usize>,
}

impl EventItems {
    pub fn of(events: &[Event], sketch: &Entry) -> Self {
        let mut items = Self::default();
        events.iter().for_each(|event| items.push(event, sketch));
        items
    }

    pub fn event_of(&self, item: Item) -> Option<&Event> {
        self.all.iter().position(|own| *own == item).map(|found| &self.events[found])
    }

    /// Takes in an event that is no earlier than all the others.
    pub fn push(&mut self, event: &Event, sketch: &Entry) {
        for (lane, part) in self.splitter.split(event, sketch) {
            let pause = match lane {
                Lane::Cuts => 0,
                Lane::Live(Subject::Pointer) if self.is_stirring => u32::MAX,
                _ => PAUSE,
            };
            self.is_stirring = part.pointer.map_or(self.is_stirring, |place| place.is_some());
            match self.latest.iter().find(|&&last| self.all[last].lane == lane) {
                Some(&last) if event.step - self.all[last].steps[1] <= pause => {
                    self.all[last].steps[1] = event.step;
                    if lane != Lane::Cuts {
                        self.events[last] = part;
                    }
                }
                _ => {
                    self.latest.retain(|&last| self.all[last].lane != lane);
                    self.latest.push(self.all.len());
                    self.all.push(Item::at(lane, event.step));
                    self.events.push(part);
                }
            }
        }
    }
}
