//! The grid of thumbnails to choose from: the next seeds, or the presets.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::thumbnails::Thumbnails;
use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::playback::{Picture, Session};
use crate::sketch::{Catalog, Preset, Value};

/// The seeds on a page.
const SEEDS: u32 = 12;
/// The pixels along a thumbnail's longer side.
const SIDE: f64 = 320.0;
/// How long the piece must stay as it is before its thumbnails are drawn again.
const REST: Duration = Duration::from_millis(200);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Collection {
    Seeds,
    Presets,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Choice {
    Seed(u32),
    Preset(Preset),
}

#[derive(Clone)]
pub(crate) struct Cell {
    pub choice: Choice,
    /// None until it is drawn.
    pub picture: Option<Result<Picture>>,
    /// Whether the picture is of the piece as it was before a change.
    pub is_stale: bool,
}

#[derive(Clone)]
pub(crate) struct ThumbnailPage {
    pub collection: Collection,
    pub cells: Vec<Cell>,
}

impl ThumbnailPage {
    fn of(collection: Collection, choices: impl Iterator<Item = Choice>) -> Arc<Self> {
        let cells = choices.map(|choice| Cell { choice, picture: None, is_stale: false });
        Arc::new(Self { collection, cells: cells.collect() })
    }

    fn seeds(first: u32) -> Arc<Self> {
        Self::of(Collection::Seeds, (0..SEEDS).map(|i| Choice::Seed(first.wrapping_add(i))))
    }
}

#[derive(Default)]
pub(super) struct Browser {
    /// None while it is closed.
    grid: Option<Arc<ThumbnailPage>>,
    /// The presets' grid as it was left, and the code that drew it.
    presets: Option<(Arc<ThumbnailPage>, Catalog)>,
    /// Whether opening it paused the piece.
    has_paused: bool,
    /// What the seeds' pictures are of.
    subject: Option<(Arc<Piece>, Vec<Value>)>,
    /// When to start on the pictures that are missing.
    due: Option<Instant>,
    work: Option<Thumbnails>,
}

impl Browser {
    pub fn page(&self) -> Option<&Arc<ThumbnailPage>> {
        self.grid.as_ref()
    }

    /// Opens a collection, or closes the page. It returns whether the piece should now pause, or play
    /// on after such a pause.
    pub fn show(
        &mut self,
        collection: Option<Collection>,
        session: &Session,
        may_pause: bool,
        now: Instant,
    ) -> Result<bool> {
        let catalog = session.catalog();
        let is_current =
            |(_, then): &&(_, Catalog)| Arc::ptr_eq(&then.sketches[0], &catalog.sketches[0]);
        let presets = catalog.presets.iter().copied().map(Choice::Preset);
        let grid = match collection {
            Some(Collection::Seeds) => Some(ThumbnailPage::seeds(session.seed().wrapping_add(1))),
            Some(Collection::Presets) if catalog.presets.is_empty() => {
                return Err(Error::usage("this program has no presets; App::preset adds one"));
            }
            Some(Collection::Presets) => Some(match self.presets.as_ref().filter(is_current) {
                Some((grid, _)) => grid.clone(),
                None => ThumbnailPage::of(Collection::Presets, presets),
            }),
            None => None,
        };
        let toggles = match collection {
            Some(_) => session.playing && may_pause,
            None => !session.playing && self.has_paused,
        };
        self.has_paused = collection.is_some() && (toggles || self.has_paused);
        self.set_page(grid, now);
        Ok(toggles)
    }

    /// Shows the next seeds, or those before.
    pub fn turn_page(&mut self, forward: bool, now: Instant) {
        if let Some(Choice::Seed(first)) = self.grid.as_ref().map(|grid| grid.cells[0].choice) {
            let first =
                if forward { first.wrapping_add(SEEDS) } else { first.saturating_sub(SEEDS) };
            self.set_page(Some(ThumbnailPage::seeds(first)), now);
        }
    }

    fn set_page(&mut self, grid: Option<Arc<ThumbnailPage>>, now: Instant) {
        (self.due, self.work) = (grid.is_some().then_some(now), None);
        self.grid = grid;
    }

    /// Keeps the pictures up with the piece.
    pub fn update(&mut self, session: &Session, now: Instant) {
        let Some(grid) = &mut self.grid else { return };
        let settings = session.settings();
        // Playing moves keyframed values, but changes no seed's picture.
        let is_old = |(plan, values): &(Arc<Piece>, Vec<Value>)| {
            !Arc::ptr_eq(plan, session.plan()) || plan.keyframes.is_empty() && *values != settings
        };
        if grid.collection == Collection::Seeds && self.subject.as_ref().is_none_or(is_old) {
            Arc::make_mut(grid).cells.iter_mut().for_each(|cell| cell.is_stale = true);
            (self.subject, self.work) = (Some((session.plan().clone(), settings)), None);
            self.due = Some(now + REST);
        }
        if self.due.take_if(|due| *due <= now).is_some() {
            let same_moment = !session.playing && !self.has_paused;
            let piece = |choice| match choice {
                Choice::Seed(seed) => Ok(session.with_seed(seed, same_moment)),
                Choice::Preset(preset) => preset.piece(session.catalog()),
            };
            let cells = grid.cells.iter().enumerate();
            let missing = cells.filter(|(_, cell)| cell.picture.is_none() || cell.is_stale);
            let pieces = missing.map(|(number, cell)| (number, piece(cell.choice))).collect();
            self.work = Some(Thumbnails::start(pieces, SIDE, session.preview.another_renderer()));
        }
        for (number, picture) in self.work.iter().flat_map(Thumbnails::news) {
            let cell = &mut Arc::make_mut(grid).cells[number];
            (cell.picture, cell.is_stale) = (Some(picture), false);
            if grid.collection == Collection::Presets {
                self.presets = Some((grid.clone(), session.catalog().clone()));
            }
        }
    }
}
