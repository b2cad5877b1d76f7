//! The plain LBA, whose mean drifts are parameters.

use super::Accumulator;
use super::family::Drifts;
use crate::Result;
use crate::math::lanes::{Lanes, add_product};
use crate::model::{Block, DrawStart, Scales, Slots, position};

pub struct FreeDrifts {
    v: usize,
}

impl FreeDrifts {
    pub fn new(names: &[String]) -> Result<Self> {
        Ok(Self { v: position(names, "v")? })
    }
}

impl Drifts for FreeDrifts {
    type Scratch = ();

    fn features(&self, _: &[f64], _: &mut Vec<f64>) {}

    fn start(&self, _: &Scales, s: f64, _: bool, draw: &mut DrawStart) -> f64 {
        draw(self.v, 0.5 * s, 5.0 * s)
    }

    fn compute(&self, _: &Block, parameters: &Slots, _: &mut (), race: &mut [Accumulator]) {
        for (option, accumulator) in race.iter_mut().enumerate() {
            accumulator.v = *parameters.get(self.v, option);
        }
    }

    fn pull_back(&self, _: &Slots, _: &(), slopes: &[Accumulator], gradient: &mut Slots) {
        for (option, slopes) in slopes.iter().enumerate() {
            add_product(gradient.get_mut(self.v, option), &slopes.v, &Lanes::ONE);
        }
    }
}
