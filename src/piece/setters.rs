//! What a program can change in a piece.

use std::ops::Range;
use std::path::Path;

use super::toml::parse_trait;
use super::{Edit, Output, Piece};
use crate::error::{Error, find_name};
use crate::limits;
use crate::sketch::Spec;

impl Piece {
    /// Sets a parameter from text, as `--set` does, or picks an option of a trait by their names.
    ///
    /// # Errors
    ///
    /// If the sketch has no such parameter, or the parameter does not allow the value.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let parse = |spec: &Spec| spec.parse_setting(value, Path::new(""));
        self.apply(Edit::parse(self, name, value, parse)?, 0)
    }

    /// Has a formula set a number parameter at each step, as `--drive` does. An empty one ends that.
    ///
    /// # Errors
    ///
    /// If there is no such number, changing it restarts the sketch, or the formula is wrong.
    pub fn set_drive(&mut self, name: &str, formula: &str) -> Result<(), Error> {
        let index = self.sketch().index_of(name)?;
        self.apply(Edit::Drive(index, self.spec(index).parse_drive(formula)?), 0)
    }

    /// Lets the seed draw a value, from the text of an entry of `[vary]`, as in `["ember", "ink"]` or
    /// `{ from = 0.001, to = 0.008 }`. [`set`](Self::set) ends that.
    ///
    /// # Errors
    ///
    /// Whenever that entry would be refused in a piece file.
    pub fn set_vary(&mut self, name: &str, values: &str) -> Result<(), Error> {
        self.apply(Edit::Vary(parse_trait(self, name, values, Path::new(name))?), 0)
    }

    /// Makes it a seamless loop that starts from its moment, as `--loop` does. A loop has no
    /// events, so it keeps the seed and values of that moment.
    ///
    /// # Errors
    ///
    /// If that is not a whole number of steps, or is more than 24 hours.
    pub fn set_loop(&mut self, seconds: f64) -> Result<(), Error> {
        *self = self.looped(&seconds.to_string()).map_err(|error| error.at("loop"))?;
        Ok(())
    }

    /// Makes the picture repeat in both directions, as `--tile` does. Drawing it fails if a sketch
    /// or a formula cannot.
    pub fn set_tile(&mut self, repeats: bool) {
        self.tile = repeats;
    }

    /// Sets the moment that a still shows, at 60 steps to the second.
    ///
    /// # Errors
    ///
    /// If it is 24 hours in, or more.
    pub fn set_step(&mut self, step: u32) -> Result<(), Error> {
        self.step = Some(before_the_end(step)?.into());
        Ok(())
    }

    /// Sets the steps that a clip or a folder of frames covers, whatever its rate.
    ///
    /// # Errors
    ///
    /// If there are none, or they go on past 24 hours.
    pub fn set_steps(&mut self, steps: Range<u32>) -> Result<(), Error> {
        if steps.is_empty() {
            return Err(Error::usage(format!("steps {steps:?} is empty; end it after it starts")));
        }
        before_the_end(steps.end - 1)?;
        self.steps = Some([steps.start.into(), steps.end.into()]);
        Ok(())
    }

    /// Sets `size`, `fps`, `shutter`, `samples`, `depth`, `transparent`, `dither`, `paper`, `margin`, `dpi`, `pens`, `nib`,
    /// `bleed`, `marks`, `inks` or `profile` from text, as the flag of that name does. A size takes the place of a paper, and a paper that of a size.
    /// Like all of a piece's `[output]`, it is passed over by a format that cannot use it.
    ///
    /// # Errors
    ///
    /// If there is no such setting, it does not allow the value, or a size is not the canvas's shape.
    pub fn set_output(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let key = Output::KEYS[find_name("output setting", name, Output::KEYS)?];
        let set = match key {
            "size" => Output::parse_size(value, self.canvas).and_then(|size| {
                Output::check_fit(size, self.canvas).map(|()| self.output.set_size(size))
            }),
            _ => self.output.set(key, value, Path::new("")),
        };
        set.map_err(|error| error.at(key))?;
        self.output.size.take_if(|_| key == "paper");
        Ok(())
    }
}

fn before_the_end(step: u32) -> Result<u32, Error> {
    if step < limits::STEPS {
        return Ok(step);
    }
    Err(Error::usage(format!("step {step} is past the last, {} (24 hours)", limits::STEPS - 1)))
}
