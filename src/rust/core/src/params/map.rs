//! Carries coefficients to a block's parameter values, and a model's gradient back.

use std::ops::Range;

use super::Term;
use crate::math::elementary::ln;
use crate::math::lanes::{LANES, Lanes, dot, inner, vectorised};
use crate::model::{Block, Slots};

/// One parameter may not exceed another in any row.
#[derive(Clone, Copy)]
pub struct Order {
    pub lesser: usize,
    pub greater: usize,
}

pub struct ParameterMap<'a> {
    /// One for each of the model's parameters.
    pub terms: Vec<Term<'a>>,
    pub orders: Vec<Order>,
    /// Bounds for each coefficient.
    pub lower: &'a [f64],
    pub upper: &'a [f64],
    /// Coefficients that matter only by their ratios, and so are estimated as shares of 1.
    pub shares: Vec<usize>,
}

impl ParameterMap<'_> {
    pub fn coefficients(&self) -> usize {
        self.lower.len()
    }

    pub fn free_parameters(&self) -> Vec<usize> {
        let is_free = |term: &Term| term.coefficients.clone().any(|j| self.lower[j] < self.upper[j]);
        (0..self.terms.len()).filter(|&parameter| is_free(&self.terms[parameter])).collect()
    }

    pub fn term_of(&self, coefficient: usize) -> &Term<'_> {
        self.terms
            .iter()
            .find(|term| term.coefficients.contains(&coefficient))
            .expect("a coefficient has a term")
    }

    /// The coefficients, with logs in place of those that are a positive parameter's values.
    pub fn logged(&self, coefficients: &[f64]) -> Vec<f64> {
        self.replace_positive(coefficients.to_vec(), |j| coefficients[j].ln())
    }

    pub fn unlogged(&self, logged: &[f64]) -> Vec<f64> {
        self.replace_positive(logged.to_vec(), |j| logged[j].exp())
    }

    /// The derivative of each coefficient by its logged form.
    pub fn log_units(&self, coefficients: &[f64]) -> Vec<f64> {
        self.replace_positive(vec![1.0; coefficients.len()], |j| coefficients[j])
    }

    fn replace_positive(&self, mut values: Vec<f64>, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let terms = self.terms.iter().filter(|term| term.positive && term.link().is_none());
        terms.flat_map(|term| term.coefficients.clone()).for_each(|j| values[j] = value(j));
        values
    }

    pub fn slots(&self, most_options: usize) -> Slots {
        Slots::new(self.terms.iter().map(|term| term.by_option), most_options)
    }

    /// Marks the lanes that have the same cells as the one before, as one person's trials do.
    pub fn join_runs(&self, block: &mut Block) {
        for lane in 1..block.len {
            let cell = |term: &Term, lane: usize, option| term.cell(block.first_row[lane] as usize + option);
            if self
                .slots_of(block)
                .all(|(_, term, option)| cell(term, lane, option) == cell(term, lane - 1, option))
            {
                block.changes &= !(1 << lane);
            }
        }
    }

    /// Writes the terms that are the same in every block.
    pub fn set_constants(&self, coefficients: &[f64], values: &mut Slots, link_slopes: &mut Slots) {
        for (parameter, term) in self.terms.iter().enumerate().filter(|(_, term)| term.is_constant()) {
            let (value, slope) = term.value_or_log(0, coefficients);
            values.get_mut(parameter, 0).fill(value);
            link_slopes.get_mut(parameter, 0).fill(slope);
            if term.needs_log() {
                take_logs(values.get_mut(parameter, 0), link_slopes.get_mut(parameter, 0));
            }
        }
    }

    /// Writes the other terms.
    pub fn set_block(
        &self,
        coefficients: &[f64],
        block: &Block,
        values: &mut Slots,
        link_slopes: &mut Slots,
    ) {
        for (parameter, term, option) in self.slots_of(block).filter(|(_, term, _)| !term.is_constant()) {
            let (values, slopes) =
                (values.get_mut(parameter, option), link_slopes.get_mut(parameter, option));
            let mut last = (usize::MAX, (0.0, 0.0));
            for run in block.runs() {
                let cell = term.cell(block.first_row[run.start] as usize + option);
                if cell != last.0 {
                    last = (cell, term.value_or_log(cell, coefficients));
                }
                // Most runs of a covariate are one lane, which is not worth a loop.
                (values[run.start], slopes[run.start]) = last.1;
                if run.len() > 1 {
                    values[run.clone()].fill(last.1.0);
                    slopes[run].fill(last.1.1);
                }
            }
            if term.needs_log() {
                take_logs(values, slopes);
            }
        }
    }

    /// Adds the lanes' gradients, times `weights`, to the gradient of the coefficients.
    pub fn pull_back(
        &self,
        block: &Block,
        gradient: &Slots,
        link_slopes: &Slots,
        weights: &Lanes,
        out: &mut [f64],
    ) {
        for (parameter, term, option) in self.slots_of(block) {
            let (gradient, slopes) = (gradient.get(parameter, option), link_slopes.get(parameter, option));
            if term.is_constant() {
                let total = slopes[0] * dot(gradient, weights);
                term.for_each_entry(0, |index, weight| out[index] += weight * total);
                continue;
            }
            for run in block.runs() {
                let cell = term.cell(block.first_row[run.start] as usize + option);
                let total = slopes[run.start]
                    * match run.len() {
                        1 => gradient[run.start] * weights[run.start],
                        _ => inner(&gradient[run.start..run.end.min(block.len)], &weights[run.start..]),
                    };
                term.for_each_entry(cell, |index, weight| out[index] += weight * total);
            }
        }
    }

    /// Calls `visit` with the parts of each lane's gradient: a coefficient, some lanes, and a factor
    /// for the derivatives that follow. A coefficient may recur.
    pub fn for_each_score(
        &self,
        block: &Block,
        gradient: &Slots,
        link_slopes: &Slots,
        mut visit: impl FnMut(usize, Range<usize>, f64, &Lanes),
    ) {
        for (parameter, term, option) in self.slots_of(block) {
            let (gradient, slopes) = (gradient.get(parameter, option), link_slopes.get(parameter, option));
            let mut visit_run = |run: Range<usize>| {
                let cell = term.cell(block.first_row[run.start] as usize + option);
                term.for_each_entry(cell, |index, weight| {
                    visit(index, run.clone(), weight * slopes[run.start], gradient);
                });
            };
            if term.is_constant() { visit_run(0..LANES) } else { block.runs().for_each(visit_run) }
        }
    }

    fn slots_of(&self, block: &Block) -> impl Iterator<Item = (usize, &Term<'_>, usize)> {
        let options = block.options;
        self.terms.iter().enumerate().flat_map(move |(parameter, term)| {
            (0..if term.by_option { options } else { 1 }).map(move |option| (parameter, term, option))
        })
    }
}

vectorised!(fn take_logs = logs_kernel(values: &mut Lanes, slopes: &mut Lanes));

#[inline(always)]
fn logs_kernel<const FMA: bool>(values: &mut Lanes, slopes: &mut Lanes) {
    for l in 0..LANES {
        (values[l], slopes[l]) = (ln::<FMA>(values[l]), slopes[l] / values[l]);
    }
}
