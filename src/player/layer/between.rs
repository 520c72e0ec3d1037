//! Drawing a step again at a fraction of a step earlier or later, for a shutter.
//!
//! Only a picture that owes nothing to the ink of earlier steps can be. A sketch with no memory is updated too.
//! Any other keeps its state, and only `draw` hears of the fraction.

use super::{LayerPlayer, declared_memory, guarded};
use crate::error::Result;
use crate::piece::TimedPiece;
use crate::player::inputs::Inputs;
use crate::player::simulation::Simulation;
use crate::player::tiling;
use crate::sketch::Memory;

impl LayerPlayer {
    /// Whether [`redraw`](Self::redraw) would change the picture.
    pub fn would_redraw(&mut self, timed: &TimedPiece) -> Result<bool> {
        Ok(self.new_inputs(timed)?.is_some())
    }

    /// Brings the picture of the step that it has reached to the timeline's fraction.
    pub fn redraw(&mut self, timed: &TimedPiece) -> Result<()> {
        let Some((step, inputs)) = self.new_inputs(timed)? else { return Ok(()) };
        let layer = self.layer.clone();
        (guarded(&layer, || self.draw_again(timed, step, inputs)).flatten())
            .inspect_err(|_| (self.sketch, self.run, self.drawn) = (None, None, None))
    }

    /// The step that is on the canvas and its inputs at the timeline's fraction, unless they give the same picture.
    fn new_inputs(&mut self, timed: &TimedPiece) -> Result<Option<(i64, Inputs)>> {
        let (Some(run), Some(drawn)) = (self.run, &self.drawn) else { return Ok(None) };
        if !drawn.is_whole || drawn.inputs.fraction == timed.timeline.fraction() {
            return Ok(None);
        }
        let (step, stands_alone) = (run.next - 1, drawn.stands_alone);
        let values = self.values(timed, step);
        let repeats =
            guarded(&self.layer, || tiling::must_repeat(timed, &self.layer, &values, step))??;
        let read = || self.inputs.read(timed, &self.layer, step, values, repeats, stands_alone);
        let inputs = guarded(&self.layer, read)??;
        if inputs.restarts {
            self.sketch = None;
        }
        let is_same = !drawn.reads_fraction && self.draws_alike(&drawn.inputs, &inputs);
        Ok((!is_same).then_some((step, inputs)))
    }

    fn draw_again(&mut self, timed: &TimedPiece, step: i64, inputs: Inputs) -> Result<()> {
        let TimedPiece { piece, timeline } = timed;
        let drawn = self.drawn.as_mut().expect("it has drawn this step");
        let (values, shown) = (&inputs.values, step.max(0) as u32);
        let preroll = if drawn.stands_alone { 0 } else { timeline.preroll(shown) };
        let cx =
            inputs.context(piece.canvas, timeline.clock(step) + preroll, piece.loop_steps, None);
        if declared_memory(self.functions, self.simulation.is_some(), values) == Memory::NONE {
            self.canvas.reset();
        }
        self.canvas.begin_step(step - i64::from(timeline.scene_start(shown)), true);
        self.canvas.place(inputs.placement, piece.tile);
        if let Some((sketch, _)) = self.simulation.as_ref().and_then(Simulation::sketch) {
            sketch.draw(&cx, values, &mut self.canvas);
        } else {
            let sketch = self.sketch.get_or_insert_with(|| (self.functions.start)(&cx, values));
            if drawn.stands_alone {
                sketch.update(&cx, values);
            }
            sketch.draw(&cx, values, &mut self.canvas);
        }
        if inputs.is_opaque {
            self.canvas.paint_background();
        }
        self.canvas.end_step();
        drawn.is_timeless &= !cx.was_timed();
        drawn.reads_fraction |= cx.was_fraction_read();
        (drawn.inputs, self.pictures) = (inputs, self.pictures + 1);
        self.canvas.check()
    }
}
