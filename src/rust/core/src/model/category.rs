//! Medin and Schaffer's context model. With one stored item for each category it is the prototype model.
//!
//! An option's features are its category, and then the stimulus's value on each dimension.

use super::multinomial::Multinomial;
use super::setwise::{Set, SetBySet, SetKernel};
use super::{ChoiceProbabilities, Model, Simulator, Work, position};
use crate::{Control, Result};

pub struct Categories {
    /// Each dimension's parameter: the similarity that a mismatch leaves.
    similarities: Vec<usize>,
    gamma: usize,
    bias: usize,
    /// For each category, one item's values after another's.
    items: Vec<Vec<f64>>,
}

impl Categories {
    pub fn new(names: &[String], similarities: Vec<usize>, items: Vec<Vec<f64>>) -> Result<Self> {
        Ok(Self { similarities, gamma: position(names, "gamma")?, bias: position(names, "bias")?, items })
    }
}

impl Model for Categories {
    fn simulator<'a>(&'a self, control: &'a Control) -> Box<dyn Simulator + 'a> {
        Multinomial::boxed(self, control)
    }

    fn choice_probabilities<'a>(&'a self, work: Work<'a>) -> Result<Box<dyn ChoiceProbabilities + 'a>> {
        let (evidence, slopes, factors) = Default::default();
        Ok(SetBySet::boxed(Kernel { model: self, evidence, slopes, factors }, work.control))
    }
}

struct Kernel<'a> {
    model: &'a Categories,
    /// Each option's summed similarity, and a row of its derivatives.
    evidence: Vec<f64>,
    slopes: Vec<f64>,
    /// For each mismatch of one item: its dimension, and the product of those before it.
    factors: Vec<(usize, f64)>,
}

impl SetKernel for Kernel<'_> {
    fn evaluate(&mut self, set: &mut Set) {
        let Categories { similarities, gamma, bias, .. } = self.model;
        self.sum_similarities(set);
        // Relative to the largest, a power of the evidence cannot overflow.
        let (largest, power) = (self.evidence.iter().copied().fold(0.0, f64::max), set.value(*gamma, 0));
        let relative = |option: usize| self.evidence[option] / largest;
        let strength = |set: &Set, option| set.value(*bias, option) * relative(option).powf(power);
        let total: f64 = (0..set.options()).map(|option| strength(set, option)).sum();
        for option in 0..set.options() {
            set.set_log(option, (set.value(*bias, option) / total).ln() + power * relative(option).ln());
            for of in 0..if set.wants_slopes(option) { set.options() } else { 0 } {
                let surplus = f64::from(of == option) - strength(set, of) / total;
                let by_evidence = if relative(of) > 0.0 {
                    set.add_slope(option, *gamma, 0, surplus * relative(of).ln());
                    power * surplus / self.evidence[of]
                } else {
                    // Below a power of 1 this is infinite; a finite slope lets an estimate rest on the bound.
                    -power * set.value(*bias, of) * 1e-12_f64.powf(power - 1.0) / (total * largest)
                };
                set.add_slope(option, *bias, of, surplus / set.value(*bias, of));
                for (&parameter, slope) in similarities.iter().zip(&self.slopes[of * similarities.len()..]) {
                    set.add_slope(option, parameter, 0, by_evidence * slope);
                }
            }
        }
    }
}

impl Kernel<'_> {
    fn sum_similarities(&mut self, set: &Set) {
        let Categories { similarities, items, .. } = self.model;
        self.evidence.clear();
        self.slopes.clear();
        self.slopes.resize(set.options() * similarities.len(), 0.0);
        for (option, slopes) in self.slopes.chunks_mut(similarities.len()).enumerate() {
            let mut evidence = 0.0;
            for item in items[set.feature(option, 0) as usize].chunks(similarities.len()) {
                let mut product = 1.0;
                for dimension in (0..item.len()).filter(|&at| item[at] != set.feature(option, 1 + at)) {
                    self.factors.push((dimension, product));
                    product *= set.value(similarities[dimension], 0);
                }
                evidence += product;
                let mut later = 1.0;
                for (dimension, earlier) in self.factors.drain(..).rev() {
                    slopes[dimension] += earlier * later;
                    later *= set.value(similarities[dimension], 0);
                }
            }
            self.evidence.push(evidence);
        }
    }
}
