//! Luce's rule: each option is chosen in proportion to its worth.

use super::Advantage;
use super::pair::{Noise, davidson};
use crate::math::elementary::{exp, ln};
use crate::math::lanes::{LANES, Lanes, add_product, at_least, vectorised};
use crate::model::multinomial::Multinomial;
use crate::model::setwise::{Set, SetBySet, SetKernel};
use crate::model::{Block, ChoiceProbabilities, Model, Request, Simulator, Slots, Visit, Work, position};
use crate::{Control, Result};

#[derive(Clone, Copy)]
pub struct Luce {
    worth: usize,
    advantage: Advantage,
    /// Davidson's parameter, or Rao and Kupper's. With either, a set is a pair and then its tie.
    nu: Option<usize>,
    tau: Option<usize>,
}

impl Luce {
    pub fn new(names: &[String]) -> Result<Self> {
        let [nu, tau] = ["nu", "tau"].map(|name| position(names, name).ok());
        Ok(Self { worth: position(names, "worth")?, advantage: Advantage::new(names), nu, tau })
    }
}

impl Model for Luce {
    fn exchangeable(&self, options: usize) -> usize {
        if self.nu.or(self.tau).is_some() { 2 } else { options }
    }

    fn takes_log(&self, parameter: usize) -> bool {
        parameter == self.worth
    }

    fn spans_decades(&self, parameter: usize) -> bool {
        parameter == self.worth
    }

    fn simulator<'a>(&'a self, control: &'a Control) -> Box<dyn Simulator + 'a> {
        Multinomial::boxed(self, control)
    }

    fn choice_probabilities<'a>(&'a self, work: Work<'a>) -> Result<Box<dyn ChoiceProbabilities + 'a>> {
        Ok(match self.nu.or(self.tau) {
            Some(ties) => SetBySet::boxed(WithTies { model: *self, ties }, work.control),
            None => Box::new(Softmax { model: *self, logs: Vec::new(), shares: Vec::new() }),
        })
    }
}

struct WithTies {
    model: Luce,
    ties: usize,
}

impl SetKernel for WithTies {
    fn evaluate(&mut self, set: &mut Set) {
        let Luce { worth, advantage, nu, .. } = self.model;
        let [first, second] = [0, 1].map(|option| set.value(worth, option) + advantage.of(set, option));
        for outcome in 0..3 {
            if !set.wants(outcome) {
                continue;
            }
            let chance = match nu {
                Some(_) => davidson(outcome, first - second, set.value(self.ties, 0)),
                None => Noise::Logistic.threshold(outcome, first - second, set.value(self.ties, 0)),
            };
            set.set_log(outcome, chance.log);
            if set.wants_slopes(outcome) {
                set.add_slope(outcome, self.ties, 0, chance.by_ties);
                for (of, slope) in [(0, chance.by_lead), (1, -chance.by_lead)] {
                    set.add_slope(outcome, worth, of, slope);
                    advantage.add_slope(set, outcome, of, slope);
                }
            }
        }
    }
}

struct Softmax {
    model: Luce,
    logs: Vec<Lanes>,
    shares: Vec<Lanes>,
}

impl Softmax {
    fn compute(&mut self, block: &Block, parameters: &Slots) {
        self.logs.clear();
        self.logs.extend((0..block.options).map(|option| *parameters.get(self.model.worth, option)));
        if let Some(advantage) = self.model.advantage.0 {
            for (option, log) in self.logs.iter_mut().enumerate() {
                add_product(log, parameters.get(advantage, 0), &block.features(option)[0]);
            }
        }
        self.shares.resize(block.options, Lanes::ZERO);
        normalise(&mut self.logs, &mut self.shares);
    }

    /// `slope` gives the derivative by each option's utility.
    fn pull_back(&self, block: &Block, gradient: &mut Slots, slope: impl Fn(usize) -> Lanes) {
        gradient.clear();
        for option in 0..block.options {
            let slope = slope(option);
            add_product(gradient.get_mut(self.model.worth, option), &slope, &Lanes::ONE);
            if let Some(advantage) = self.model.advantage.0 {
                add_product(gradient.get_mut(advantage, 0), &slope, &block.features(option)[0]);
            }
        }
    }
}

impl ChoiceProbabilities for Softmax {
    fn log_probabilities(
        &mut self,
        block: &Block,
        parameters: &Slots,
        request: Request,
        gradient: &mut Slots,
        visit: &mut Visit,
    ) {
        self.compute(block, parameters);
        for (option, log) in self.logs.iter().enumerate() {
            if request.gradient {
                let slope = |of: usize| Lanes::from_fn(|l| f64::from(of == option) - self.shares[of][l]);
                self.pull_back(block, gradient, slope);
            }
            visit(option, log, gradient);
        }
    }

    fn summed(&mut self, block: &Block, parameters: &Slots, out: &mut Lanes, gradient: &mut Slots) -> bool {
        self.compute(block, parameters);
        let mut trials = Lanes::ZERO;
        *out = Lanes::ZERO;
        for (counts, log) in block.response.iter().zip(&self.logs) {
            add_product(&mut trials, counts, &Lanes::ONE);
            add_product(out, counts, log);
        }
        let surplus = |of: usize| Lanes::from_fn(|l| block.response[of][l] - trials[l] * self.shares[of][l]);
        self.pull_back(block, gradient, surplus);
        true
    }
}

vectorised!(
    /// Turns utilities into log probabilities, and writes the probabilities to `shares`.
    fn normalise = normalise_kernel(logs: &mut [Lanes], shares: &mut [Lanes])
);

#[inline(always)]
fn normalise_kernel<const FMA: bool>(logs: &mut [Lanes], shares: &mut [Lanes]) {
    let (mut highest, mut total) = (logs[0], Lanes::ZERO);
    for log in &logs[1..] {
        for l in 0..LANES {
            highest[l] = at_least(highest[l], log[l]);
        }
    }
    for (log, share) in logs.iter_mut().zip(&mut *shares) {
        for l in 0..LANES {
            log[l] -= highest[l];
            share[l] = exp::<FMA>(log[l]);
            total[l] += share[l];
        }
    }
    for l in 0..LANES {
        (highest[l], total[l]) = (ln::<FMA>(total[l]), total[l].recip());
    }
    for (log, share) in logs.iter_mut().zip(shares) {
        for l in 0..LANES {
            log[l] -= highest[l];
            share[l] *= total[l];
        }
    }
}
