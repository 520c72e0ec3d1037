//! What directs a sketch's field from outside the sketch.

use super::{Context, Field, Vortex};

impl Context {
    /// A field as the artist directs it: with the pointer's stirring.
    pub fn guided<'a>(&self, field: impl Field + 'a) -> Box<dyn Field + 'a> {
        match Vortex::stirring(self) {
            Some(stir) => Box::new(field.plus(stir)),
            None => Box::new(field),
        }
    }
}
