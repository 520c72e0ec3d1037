//! Where a session's piece is drawn.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::export::Job;
use crate::flow::guides::Arrows;
use crate::piece::Piece;
use crate::player::Player;
use crate::render::Progress;
use crate::sketch::{Catalog, Past};
use crate::timeline::Event;

/// How long one step may take when nobody is there to stop it.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Picture {
    pub size: [u32; 2],
    /// Rows of sRGB red, green, blue and alpha.
    #[serde(skip)]
    pub pixels: Arc<Vec<u8>>,
    /// Whether its sketch reads the pointer.
    pub stirs: bool,
    pub past: Past,
    /// The field of each layer, from the bottom up, if it has one.
    pub arrows: Vec<Option<Arrows>>,
}

/// How far a renderer has come toward a step.
pub(crate) enum RenderState {
    /// This many steps are left.
    Left(u64),
    /// Another process is in the middle of a step.
    Busy,
    Done(Picture),
}

/// A player, wherever it runs.
pub(crate) trait Renderer: Send {
    /// Starts on another piece. If that fails, it keeps the one it has.
    fn load(&mut self, piece: &Piece, size: [u32; 2]) -> Result<()>;
    /// Adds an event for a step that has not run yet, as the transport does.
    fn perform(&mut self, event: &Event);
    /// Does a little of the work toward a step.
    fn approach(&mut self, step: u32) -> Result<RenderState>;
    /// Makes what the piece's export panel describes.
    fn export(&mut self, piece: &Piece, job: &Job, progress: &dyn Progress) -> Result<()>;
    /// An empty renderer for the same sketches.
    fn another(&self) -> Box<dyn Renderer>;

    /// Draws a still, however long its replay takes.
    fn finish(&mut self, still: &Piece, size: [u32; 2]) -> Result<Picture> {
        self.load(still, size)?;
        let mut moved = Instant::now();
        loop {
            match self.approach(still.moment() as u32)? {
                RenderState::Done(picture) => return Ok(picture),
                RenderState::Left(_) => moved = Instant::now(),
                RenderState::Busy if moved.elapsed() < PATIENCE => {}
                RenderState::Busy => {
                    let problem = "the picture was not saved, because a step did not end";
                    return Err(Error::failure(problem));
                }
            }
        }
    }
}

/// Sketches, and a renderer that can draw them.
pub(crate) struct Sketches {
    pub catalog: Catalog,
    pub renderer: Box<dyn Renderer>,
}

impl Sketches {
    pub fn local(catalog: Catalog) -> Self {
        Self { catalog, renderer: Box::new(LocalRenderer::default()) }
    }
}

/// The renderer for this program's own sketches.
#[derive(Default)]
pub(crate) struct LocalRenderer {
    player: Option<Player>,
    size: [u32; 2],
}

impl Renderer for LocalRenderer {
    fn load(&mut self, piece: &Piece, size: [u32; 2]) -> Result<()> {
        let mut player = Player::new(piece, size)?;
        player.probe_fields();
        if let Some(old) = self.player.take().filter(|_| self.size == size) {
            player.keep_unchanged(old);
        }
        *self = Self { player: Some(player), size };
        Ok(())
    }

    fn perform(&mut self, event: &Event) {
        self.player.iter_mut().for_each(|player| player.perform(event.clone()));
    }

    fn approach(&mut self, step: u32) -> Result<RenderState> {
        let player =
            self.player.as_mut().ok_or_else(|| Error::failure("there is no piece to draw"))?;
        Ok(match player.approach(step)? {
            0 => RenderState::Done(Picture {
                size: self.size,
                pixels: player.pixels().into(),
                stirs: player.stirs(),
                past: player.past(),
                arrows: player.arrows(),
            }),
            left => RenderState::Left(left),
        })
    }

    fn export(&mut self, piece: &Piece, job: &Job, progress: &dyn Progress) -> Result<()> {
        job.run(piece, progress)
    }

    fn another(&self) -> Box<dyn Renderer> {
        Box::new(Self::default())
    }
}
