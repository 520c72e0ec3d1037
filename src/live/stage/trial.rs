//! Finding out whether a glide's numbers can be eased. A sketch with no memory may lay its picture out
//! anew for the least change, and would flicker all the way. So a few of the pictures on the way
//! are drawn first, in the background.

use std::mem::replace;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crate::piece::{Edit, Output, Piece};
use crate::playback::{Cue, Picture, Renderer, Session};
use crate::sketch::{Entry, Value};
use crate::timeline::between;

/// The pixels along the longer side. On fewer, fine lines would blur and seem to move less.
const SIDE: f64 = 800.0;
/// The most that one step may change, as a share of the whole jump. A cross-fade's own part, and
/// finer pixels, still leave that under a tenth.
const CALM: f64 = 1.0 / 14.0;
/// A glide of fewer steps than this may change more in each.
const BRIEF: f64 = 120.0;
/// A sketch that has no answer by then is too slow to ease well in any case.
const PATIENCE: Duration = Duration::from_millis(600);
/// The longest wait for the answer, in which no step is drawn.
const WAIT: Duration = Duration::from_millis(2);

/// Dropping it stops the work.
pub(super) struct Trial {
    sketch: Arc<Entry>,
    answer: Receiver<bool>,
    deadline: Instant,
    _wanted: Arc<()>,
}

/// The way that a glide's values take, and what draws them.
struct Way {
    eased: Vec<(usize, Value, Value)>,
    renderer: Box<dyn Renderer>,
    wanted: Weak<()>,
}

impl Trial {
    pub fn start(session: &Session, cue: &Cue, glide: u32, now: Instant) -> Self {
        let (mut settings, sketch) = (session.settings(), session.piece().sketch().clone());
        let mut old = Piece { step: Some(0.0), ..session.piece().continued_from(session.step) };
        let (eased, sudden): (Vec<_>, Vec<_>) =
            cue.values.iter().cloned().partition(|change| sketch.specs[change.0].glides());
        let ends =
            |(index, to): (usize, Value)| (index, replace(&mut settings[index], to.clone()), to);
        let eased = eased.into_iter().map(ends).collect();
        old.looks = Default::default();
        let new = (cue.seed.is_some() || !sudden.is_empty())
            .then(|| Piece { seed: cue.seed.unwrap_or(old.seed), ..old.clone() });
        let new = new.and_then(|mut new| new.apply(Edit::Assign(sudden), 0).ok().map(|()| new));
        let ((send, answer), wanted) = (channel(), Arc::new(()));
        let renderer = session.preview.another_renderer();
        let mut way = Way { eased, renderer, wanted: Arc::downgrade(&wanted) };
        std::thread::spawn(move || {
            send.send(way.is_smooth(&old, new.as_ref(), glide) == Some(true))
        });
        Self { sketch, answer, deadline: now + PATIENCE, _wanted: wanted }
    }

    /// Whether the session still has the sketch that it was started for.
    pub fn is_for(&self, session: &Session) -> bool {
        Arc::ptr_eq(&self.sketch, session.piece().sketch())
    }

    /// Whether easing is smooth, once that is known.
    pub fn verdict(&self, now: Instant) -> Option<bool> {
        match self.answer.recv_timeout(WAIT) {
            Err(RecvTimeoutError::Timeout) if now < self.deadline => None,
            answer => Some(answer == Ok(true)),
        }
    }
}

impl Way {
    /// `new` is the picture that `old` cross-fades to meanwhile, if it does.
    fn is_smooth(&mut self, old: &Piece, new: Option<&Piece>, glide: u32) -> Option<bool> {
        let (first, last) = (self.draw(old, 0.0)?, self.draw(new.unwrap_or(old), 1.0)?);
        let most = difference(&first, &last) * CALM * (BRIEF / f64::from(glide)).max(1.0);
        // A glide is quickest in its middle.
        let stride = (1.5 / f64::from(glide)).min(1.0);
        let ends = match new {
            None => vec![(old, [first, last])],
            Some(new) => {
                vec![(old, [first, self.draw(old, 1.0)?]), (new, [self.draw(new, 0.0)?, last])]
            }
        };
        for (piece, [first, last]) in ends {
            if difference(&first, &last) <= most {
                continue;
            }
            let [early, late] = [0.5 - stride / 2.0, 0.5 + stride / 2.0];
            let [before, after] = [self.draw(piece, early)?, self.draw(piece, late)?];
            let jumps_in_the_middle = difference(&before, &after) > most;
            let halves = [[(0.0, first), (early, before)], [(late, after), (1.0, last)]];
            if jumps_in_the_middle || !self.has_no_jump(piece, halves, stride, most)? {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Halves whichever interval changes more, until that is little enough, or it is a single step.
    fn has_no_jump(
        &mut self,
        piece: &Piece,
        mut halves: [[(f64, Picture); 2]; 2],
        stride: f64,
        most: f64,
    ) -> Option<bool> {
        loop {
            let [early, late] = halves.map(|ends| (difference(&ends[0].1, &ends[1].1), ends));
            let (change, [from, to]) = if early.0 > late.0 { early } else { late };
            if change <= most || to.0 - from.0 <= stride {
                return Some(change <= most);
            }
            let t = (from.0 + to.0) / 2.0;
            let middle = (t, self.draw(piece, t)?);
            halves = [[from, middle.clone()], [middle, to]];
        }
    }

    /// A piece with the values that lie `t` of the way along.
    fn draw(&mut self, piece: &Piece, t: f64) -> Option<Picture> {
        self.wanted.upgrade()?;
        let mut piece = piece.clone();
        let at_t = |(index, from, to): &(usize, Value, Value)| {
            (*index, if t < 1.0 { between(from, to, t) } else { to.clone() })
        };
        piece.apply(Edit::Assign(self.eased.iter().map(at_t).collect()), 0).ok()?;
        let longer = f64::from(piece.canvas[0].max(piece.canvas[1]));
        self.renderer.finish(&piece, Output::size_within([SIDE.min(longer); 2], piece.canvas)).ok()
    }
}

fn difference(a: &Picture, b: &Picture) -> f64 {
    let rows = a.pixels.chunks(1 << 16).zip(b.pixels.chunks(1 << 16));
    let sum = |(a, b): (&[u8], &[u8])| {
        a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
    };
    rows.map(|row| f64::from(sum(row))).sum()
}
