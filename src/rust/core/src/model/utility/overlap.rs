//! Rumelhart and Greeno's form of Restle's model: what a pair has in common counts for neither.

use super::Advantage;
use crate::model::multinomial::Multinomial;
use crate::model::setwise::{Set, SetBySet, SetKernel};
use crate::model::{ChoiceProbabilities, DrawStart, Model, Scales, Simulator, Work, position};
use crate::{Control, Result};

#[derive(Clone, Copy)]
pub struct Overlap {
    weight: usize,
    overlap: usize,
    advantage: Advantage,
}

impl Overlap {
    pub fn new(names: &[String]) -> Result<Self> {
        let (weight, overlap) = (position(names, "weight")?, position(names, "overlap")?);
        Ok(Self { weight, overlap, advantage: Advantage::new(names) })
    }
}

impl Model for Overlap {
    fn exchangeable(&self, options: usize) -> usize {
        options
    }

    fn start(&self, _: &Scales, draw: &mut DrawStart) {
        draw(self.overlap, 1e-3, 0.03);
    }

    fn simulator<'a>(&'a self, control: &'a Control) -> Box<dyn Simulator + 'a> {
        Multinomial::boxed(self, control)
    }

    fn choice_probabilities<'a>(&'a self, work: Work<'a>) -> Result<Box<dyn ChoiceProbabilities + 'a>> {
        Ok(SetBySet::boxed(*self, work.control))
    }
}

impl SetKernel for Overlap {
    fn evaluate(&mut self, set: &mut Set) {
        let boosts = [0, 1].map(|option| self.advantage.of(set, option).exp());
        // The engine keeps the overlap below both weights, but only to rounding.
        let own = |option| (set.value(self.weight, option) - set.value(self.overlap, 0)).max(0.0);
        let strengths = [0, 1].map(|option| boosts[option] * own(option));
        let total = strengths[0] + strengths[1];
        for option in 0..2 {
            set.set_log(option, if total == 0.0 { 0.5_f64.ln() } else { (strengths[option] / total).ln() });
            for of in 0..if total > 0.0 && set.wants_slopes(option) { 2 } else { 0 } {
                let slope = if of == option { strengths[of].recip() } else { 0.0 } - total.recip();
                set.add_slope(option, self.weight, of, slope * boosts[of]);
                set.add_slope(option, self.overlap, 0, -slope * boosts[of]);
                self.advantage.add_slope(set, option, of, slope * strengths[of]);
            }
        }
    }
}
