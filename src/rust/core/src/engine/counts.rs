//! The loss of a model that gives each set's probabilities as a program.
//!
//! Such data are a few sets of large counts, often one person's, which would leave most lanes of a
//! block idle. So this works set by set, and gets the curvature from the same Jacobian.

use std::cell::RefCell;
use std::collections::HashMap;

use nalgebra::DMatrix;

use super::Study;
use super::loss::{Criterion, Loss, PRECISION, Quadratic, positions, sample_sets};
use crate::math::program::{Input, Program, Tape};
use crate::model::as_probability;
use crate::{Control, Result};

/// The least sets in a task, and the most tasks for a loss. Sums depend on both.
const SETS_IN_TASK: usize = 512;
const MOST_TASKS: usize = 16;

pub struct CountLoss<'a> {
    study: &'a Study<'a>,
    sets: Vec<Set<'a>>,
    criterion: Criterion,
    control: &'a Control,
}

struct Set<'a> {
    program: &'a Program,
    /// The distinct (parameter, cell) pairs that the program reads, the free ones first.
    sources: Vec<(usize, usize)>,
    free: usize,
    /// For each input, its source, and the same if that is free.
    source_of: Vec<usize>,
    column_of: Vec<Option<usize>>,
    response: Vec<f64>,
    total: f64,
}

#[derive(Default)]
struct Scratch {
    tape: Tape,
    values: Vec<(f64, f64)>,
    jacobian: Vec<f64>,
    gradient: Vec<f64>,
    curvature: Vec<f64>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

#[derive(Clone, Copy, PartialEq)]
enum Curvature {
    None,
    Expected,
    ForScoring,
}

impl<'a> CountLoss<'a> {
    /// `None` if the model has no programs.
    pub fn new(
        study: &'a Study<'a>,
        sets: &[usize],
        criterion: Criterion,
        control: &'a Control,
    ) -> Option<Self> {
        let (data, mut kept) = (&study.data, Vec::<Set>::new());
        // Sets with the same program and cells are summed, if there are enough to repay the search.
        let mut seen = (sets.len() > 32 && criterion == Criterion::Likelihood).then(HashMap::new);
        for &set in sets {
            let (program, rows) = (study.model.program(data, set)?, data.rows(set));
            let response = &data.response[rows.clone()];
            let total: f64 = response.iter().sum();
            if total == 0.0 {
                continue;
            }
            let source = |input: &Input| {
                (input.parameter, study.map.terms[input.parameter].cell(rows.start + input.option))
            };
            let reads: Vec<_> = program.inputs.iter().map(source).collect();
            let index = seen.as_mut().map_or(kept.len(), |seen| {
                *seen.entry((std::ptr::from_ref(program), reads.clone())).or_insert(kept.len())
            });
            match kept.get_mut(index) {
                None => kept.push(Set::new(study, program, &reads, response.to_vec(), total)),
                Some(twin) => {
                    twin.response.iter_mut().zip(response).for_each(|(sum, count)| *sum += count);
                    twin.total += total;
                }
            }
        }
        Some(Self { study, sets: kept, criterion, control })
    }

    fn evaluate(&self, coefficients: &[f64], free: &[usize], curvature: Curvature) -> Result<Quadratic> {
        let position = positions(coefficients.len(), free);
        let part = |sets: &[Set]| {
            let mut out = Quadratic::zero(coefficients.len(), free.len());
            SCRATCH.with_borrow_mut(|scratch| {
                sets.iter().try_for_each(|set| {
                    out.loss += self.evaluate_set(set, coefficients, curvature, scratch);
                    self.carry_back(
                        set,
                        scratch,
                        (curvature != Curvature::None).then_some(&position),
                        &mut out,
                    );
                    self.control.check()
                })
            })?;
            Ok(out)
        };
        let size = SETS_IN_TASK.max(self.sets.len().div_ceil(MOST_TASKS));
        let mut out = match self.sets.len() <= size {
            true => part(&self.sets)?,
            false => self
                .control
                .map(self.sets.chunks(size), part)?
                .into_iter()
                .reduce(Quadratic::plus)
                .expect("a part"),
        };
        if !out.loss.is_finite() || !out.gradient.iter().all(|slope| slope.is_finite()) {
            out.loss = f64::INFINITY;
        }
        Ok(out)
    }

    /// Returns the set's loss, and leaves its derivatives by the free sources in `scratch`.
    fn evaluate_set(
        &self,
        set: &Set,
        coefficients: &[f64],
        curvature: Curvature,
        scratch: &mut Scratch,
    ) -> f64 {
        let Scratch { tape, values, jacobian, gradient, curvature: matrix } = scratch;
        values.clear();
        values.extend(
            set.sources
                .iter()
                .map(|&(parameter, cell)| self.study.map.terms[parameter].value(cell, coefficients)),
        );
        set.program.run(|input| values[set.source_of[input]].0, tape);
        set.program.jacobian(tape, &set.column_of, set.free, jacobian);
        gradient.clear();
        gradient.resize(set.free, 0.0);
        matrix.clear();
        matrix.resize(set.free * set.free, 0.0);

        let mut loss = 0.0;
        for (category, (p, &observed)) in
            set.program.outputs(tape).map(as_probability).zip(&set.response).enumerate()
        {
            let (added, slope, weight) = self.category_terms(p, observed, set.total, curvature);
            let row = &jacobian[category * set.free..][..set.free];
            loss += added;
            for (i, &derivative) in row.iter().enumerate() {
                gradient[i] += slope * derivative;
                if weight * derivative != 0.0 {
                    let lower = matrix[i * set.free..][..=i].iter_mut();
                    lower.zip(row).for_each(|(entry, other)| *entry += weight * derivative * other);
                }
            }
        }
        loss
    }

    /// A category's loss, its derivative by the probability `p`, and its weight in the curvature.
    fn category_terms(&self, p: f64, observed: f64, total: f64, curvature: Curvature) -> (f64, f64, f64) {
        let (loss, slope) = match self.criterion {
            Criterion::LeastSquares => {
                return (0.5 * PRECISION * (p - observed).powi(2), PRECISION * (p - observed), PRECISION);
            }
            // The product is NaN for an improper probability.
            _ if observed == 0.0 => (0.0 * p, 0.0),
            _ if curvature == Curvature::Expected => (0.0 * p, 0.0),
            _ => (-observed * p.ln(), -observed / p),
        };
        let weight = match curvature {
            Curvature::Expected if p > 0.0 => total / p,
            // An empty category's expected weight grows without limit at 0, and would hold it there.
            Curvature::ForScoring if observed == 0.0 => 0.1 * total / p.max(1.0 / total),
            // The observed weight converges faster near the optimum, and the expected one far off.
            Curvature::ForScoring => (-slope).max(0.3 * total).min(3.0 * total) / p,
            _ => 0.0,
        };
        (loss, slope, weight)
    }

    fn carry_back(
        &self,
        set: &Set,
        scratch: &Scratch,
        position: Option<&Vec<Option<usize>>>,
        out: &mut Quadratic,
    ) {
        let for_each_entry = |i: usize, visit: &mut dyn FnMut(usize, f64)| {
            let (parameter, cell) = set.sources[i];
            self.study.map.terms[parameter]
                .for_each_entry(cell, |index, weight| visit(index, weight * scratch.values[i].1));
        };
        for i in 0..set.free {
            for_each_entry(i, &mut |index, slope| {
                out.gradient[index] += slope * scratch.gradient[i];
                let Some((position, column)) =
                    position.and_then(|position| Some((position, position[index]?)))
                else {
                    return;
                };
                for k in 0..set.free {
                    let entry = slope * scratch.curvature[i.max(k) * set.free + i.min(k)];
                    for_each_entry(k, &mut |other, slope| {
                        if let Some(row) = position[other] {
                            out.curvature[(row, column)] += entry * slope;
                        }
                    });
                }
            });
        }
    }
}

impl<'a> Set<'a> {
    fn new(
        study: &Study,
        program: &'a Program,
        reads: &[(usize, usize)],
        response: Vec<f64>,
        total: f64,
    ) -> Self {
        let map = &study.map;
        let key = |read: &(usize, usize)| {
            (map.terms[read.0].coefficients.clone().all(|j| map.lower[j] == map.upper[j]), *read)
        };
        let mut sources = reads.to_vec();
        sources.sort_unstable_by_key(key);
        sources.dedup();
        let free = sources.partition_point(|source| !key(source).0);
        let source_of: Vec<usize> =
            reads.iter().map(|read| sources.partition_point(|source| key(source) < key(read))).collect();
        let column_of = source_of.iter().map(|&source| (source < free).then_some(source)).collect();
        Self { program, sources, free, source_of, column_of, response, total }
    }
}

impl Loss for CountLoss<'_> {
    fn loss(&self, coefficients: &[f64]) -> Result<(f64, Vec<f64>)> {
        self.evaluate(coefficients, &[], Curvature::None).map(|x| (x.loss, x.gradient))
    }

    fn information(&self, coefficients: &[f64], free: &[usize]) -> Result<DMatrix<f64>> {
        let x = self.evaluate(coefficients, free, Curvature::Expected)?;
        Ok(if x.loss.is_finite() { x.curvature } else { x.curvature * f64::NAN })
    }

    fn walls(&self, coefficients: &[f64]) -> Result<Vec<(f64, Vec<f64>)>> {
        let mut walls = Vec::new();
        if self.criterion != Criterion::Likelihood || !self.study.model.can_be_negative() {
            return Ok(walls);
        }
        SCRATCH.with_borrow_mut(|scratch| {
            for set in self.sets.iter().filter(|set| set.response.contains(&0.0)) {
                self.evaluate_set(set, coefficients, Curvature::None, scratch);
                let probabilities: Vec<f64> = set.program.outputs(&scratch.tape).collect();
                for category in (0..set.response.len()).filter(|&category| set.response[category] == 0.0) {
                    scratch.gradient.copy_from_slice(&scratch.jacobian[category * set.free..][..set.free]);
                    let mut wall = Quadratic::zero(coefficients.len(), 0);
                    self.carry_back(set, scratch, None, &mut wall);
                    walls.push((probabilities[category].max(0.0), wall.gradient));
                }
            }
        });
        self.control.check().map(|()| walls)
    }

    fn sampled(&self, group: usize, free: usize, seed: u64) -> Result<Option<Box<dyn Loss + '_>>> {
        let sample = sample_sets(self.study.groups[group].clone(), self.sets.len(), free, seed);
        let loss = sample.and_then(|sets| Self::new(self.study, &sets, self.criterion, self.control));
        Ok(loss.map(|loss| Box::new(loss) as _))
    }

    fn quadratic(&self, coefficients: &[f64], free: &[usize]) -> Result<Option<Quadratic>> {
        self.evaluate(coefficients, free, Curvature::ForScoring).map(Some)
    }
}
