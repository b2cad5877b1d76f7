//! The loss with its gradient and its sparse Hessian, at logged coefficients.
//!
//! A set's Hessian in its few linear predictors comes from differences of its exact gradient, so the
//! cost does not grow with the number of coefficients.

use nalgebra::DVector;

use crate::engine::Study;
use crate::engine::layout::{Layout, Packing};
use crate::engine::loss::positions;
use crate::math::elementary::exp_lanes;
use crate::math::lanes::{LANES, Lanes};
use crate::math::sparse::Symmetric;
use crate::model::{Block, ChoiceProbabilities, Slots, Work};
use crate::params::{Region, Ridge, Term};
use crate::{Control, Error, Result};

const STEP: f64 = 1e-4;
/// The fewest blocks in a task. Sums depend on it in their last bits, so it must not follow the threads.
const TASK: usize = 32;

/// Among the free coefficients.
pub struct Curvature {
    pub loss: f64,
    pub gradient: DVector<f64>,
    pub hessian: Symmetric,
}

impl Curvature {
    fn zeros(size: usize) -> Self {
        Self { loss: 0.0, gradient: DVector::zeros(size), hessian: Symmetric::zeros(size) }
    }
}

pub struct Surface<'a> {
    pub study: &'a Study<'a>,
    pub region: Region<'a>,
    pub ridge: Ridge,
    pub control: &'a Control,
    layout: Layout,
}

impl<'a> Surface<'a> {
    pub fn new(study: &'a Study<'a>, group: usize, control: &'a Control) -> Result<Self> {
        let (region, sets) = (study.region(group), study.groups[group].clone().collect::<Vec<_>>());
        let layout = Layout::new(study, &sets, Packing::Pooled, control)?;
        Ok(Self { study, ridge: Ridge::new(study.penalty, &region), region, control, layout })
    }

    pub fn at(&self, logged: &[f64], free: &[usize]) -> Result<Curvature> {
        let (position, blocks) = (positions(logged.len(), free), &self.layout.blocks);
        let moving = self.study.map.free_parameters();
        let parts = self.control.map(blocks.chunks(blocks.len().div_ceil(64).max(TASK)), |blocks| {
            let slots = self.study.map.slots(self.layout.most_options());
            let mut local = Local {
                terms: &self.study.map.terms,
                kernel: self
                    .study
                    .model
                    .choice_probabilities(Work { control: self.control, free: moving.clone() })?,
                values: slots.clone(),
                slopes: slots,
                axes: Vec::new(),
                gradient: Vec::new(),
                hessian: Vec::new(),
            };
            let (mut total, mut design) = (Curvature::zeros(free.len()), Design::new(&position));
            for block in blocks {
                total.loss += local.evaluate(block, logged, &moving)?;
                (0..block.len).for_each(|lane| design.add(&local, block, lane, &mut total));
                self.control.check()?;
            }
            Ok(total)
        })?;
        let mut total = Curvature::zeros(free.len());
        for part in parts {
            total.loss += part.loss;
            total.gradient += part.gradient;
            total.hessian.absorb(part.hessian);
        }
        total.loss +=
            self.ridge.at(logged, |j, slope| _ = position[j].inspect(|&at| total.gradient[at] += slope));
        for pool in &self.ridge.pools {
            let members = || pool.members.iter().filter_map(|&(j, weight)| Some((position[j]?, weight)));
            members().for_each(|(at, weight)| total.hessian.add(at, at, weight));
            total
                .hessian
                .subtract_square(members().map(|(at, weight)| (at, weight / pool.inertia.sqrt())).collect());
        }
        Ok(total)
    }
}

/// One block's derivatives by its predictors.
struct Local<'a> {
    terms: &'a [Term<'a>],
    kernel: Box<dyn ChoiceProbabilities + 'a>,
    values: Slots,
    slopes: Slots,
    /// The parameter and option of each predictor. Only differences between options matter, so the
    /// first option's is left out, and the others are measured from it.
    axes: Vec<(usize, usize)>,
    gradient: Vec<Lanes>,
    /// A row for each axis.
    hessian: Vec<Lanes>,
}

impl Local<'_> {
    /// Returns the loss.
    fn evaluate(&mut self, block: &Block, logged: &[f64], moving: &[usize]) -> Result<f64> {
        self.axes.clear();
        for (parameter, term) in self.terms.iter().enumerate() {
            for option in 0..if term.by_option { block.options } else { 1 } {
                let value = self.values.get_mut(parameter, option);
                for run in block.runs() {
                    let cell = term.cell(block.first_row[run.start] as usize + option);
                    value[run].fill(term.predictor(cell, logged));
                }
                if term.is_exponential() {
                    exp_lanes(value);
                }
                if moving.contains(&parameter) && (option > 0 || !term.by_option) {
                    self.axes.push((parameter, option));
                }
            }
        }
        let (size, mut gradient) = (self.axes.len(), std::mem::take(&mut self.gradient));
        self.hessian.clear();
        self.hessian.resize(size * size, Lanes::ZERO);
        for (axis, (parameter, option)) in self.axes.clone().into_iter().enumerate() {
            let centre = *self.values.get(parameter, option);
            for step in [STEP, -STEP] {
                let (factor, shift) =
                    if self.terms[parameter].is_exponential() { (step.exp(), 0.0) } else { (1.0, step) };
                *self.values.get_mut(parameter, option) = Lanes::from_fn(|l| factor * centre[l] + shift);
                self.differentiate(block, &mut gradient)?;
                for (entry, slope) in self.hessian[axis * size..].iter_mut().zip(&gradient) {
                    (0..LANES).for_each(|l| entry[l] += slope[l] * (0.5 / step));
                }
            }
            *self.values.get_mut(parameter, option) = centre;
        }
        let loss = self.differentiate(block, &mut gradient);
        self.gradient = gradient;
        loss
    }

    fn differentiate(&mut self, block: &Block, gradient: &mut Vec<Lanes>) -> Result<f64> {
        let mut logs = Lanes::ZERO;
        if !self.kernel.summed(block, &self.values, &mut logs, &mut self.slopes) {
            return Err(Error::Unsupported("summed likelihood"));
        }
        gradient.clear();
        gradient.extend(self.axes.iter().map(|&(parameter, option)| {
            let is_exponential = self.terms[parameter].is_exponential();
            let link_slope = if is_exponential { self.values.get(parameter, option) } else { &Lanes::ONE };
            Lanes::from_fn(|l| -self.slopes.get(parameter, option)[l] * link_slope[l])
        }));
        Ok(-logs[..block.len].iter().sum::<f64>())
    }
}

/// Carries one set's derivatives from its predictors to the free coefficients that enter them.
struct Design<'a> {
    position: &'a [Option<usize>],
    /// The positions of those coefficients, and for each position its column, if it has one.
    columns: Vec<usize>,
    column_of: Vec<Option<usize>>,
    /// Each column's weight in each predictor, and the Hessian times that.
    weights: Vec<f64>,
    product: Vec<f64>,
    /// The column, axis and value of the weights that are not zero, in that order.
    entries: Vec<(usize, usize, f64)>,
}

impl<'a> Design<'a> {
    fn new(position: &'a [Option<usize>]) -> Self {
        let (columns, weights, product, entries) = Default::default();
        Self { position, columns, column_of: vec![None; position.len()], weights, product, entries }
    }

    fn add(&mut self, local: &Local, block: &Block, lane: usize, total: &mut Curvature) {
        let size = local.axes.len();
        self.read(local, block.first_row[lane] as usize);
        self.product.resize(size, 0.0);
        let mut done = 0;
        for own in self.entries.chunk_by(|a, b| a.0 == b.0) {
            let at = self.columns[own[0].0];
            total.gradient[at] +=
                own.iter().map(|&(_, axis, weight)| weight * local.gradient[axis][lane]).sum::<f64>();
            for (row, product) in self.product.iter_mut().enumerate() {
                *product = own
                    .iter()
                    .map(|&(_, axis, weight)| weight * local.hessian[axis * size + row][lane])
                    .sum();
            }
            done += own.len();
            for other in self.entries[..done].chunk_by(|a, b| a.0 == b.0) {
                let entry = other.iter().map(|&(_, axis, weight)| weight * self.product[axis]).sum();
                total.hessian.add(at, self.columns[other[0].0], entry);
            }
        }
    }

    fn read(&mut self, local: &Local, first_row: usize) {
        let size = local.axes.len();
        self.columns.drain(..).for_each(|at| self.column_of[at] = None);
        self.weights.clear();
        for (axis, &(parameter, option)) in local.axes.iter().enumerate() {
            let term = &local.terms[parameter];
            for (option, sign) in [(option, 1.0), (0, -1.0)].into_iter().take(1 + usize::from(term.by_option))
            {
                term.for_each_entry(term.cell(first_row + option), |j, weight| {
                    let Some(at) = self.position[j] else { return };
                    let column = *self.column_of[at].get_or_insert_with(|| {
                        self.columns.push(at);
                        self.weights.resize(self.columns.len() * size, 0.0);
                        self.columns.len() - 1
                    });
                    self.weights[column * size + axis] += sign * weight;
                });
            }
        }
        self.entries.clear();
        for (column, weights) in self.weights.chunks(size.max(1)).enumerate() {
            let filled = weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
            self.entries.extend(filled.map(|(axis, &weight)| (column, axis, weight)));
        }
    }
}
