//! The coefficients that one group of sets allows: bounds, and orders between parameters.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Order, ParameterMap, Term};
use crate::model::{Data, Model};
use crate::{Error, Result};

/// Pairs of cells beyond this many share constraints, each of which follows its tightest pair.
const MOST_CONSTRAINTS: usize = 128;
/// The relative gap within which an order counts as an equality.
const TOUCHING: f64 = 1e-7;

/// Two cells that meet in `row`, and so must keep an order.
#[derive(Clone)]
struct Pair {
    order: usize,
    lesser_cell: usize,
    greater_cell: usize,
    row: usize,
}

#[derive(Clone)]
pub struct Region<'a> {
    pub map: &'a ParameterMap<'a>,
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    /// The root mean square of each coefficient's weights, where it has any. 0 marks a coefficient
    /// that these sets never use.
    pub weight: Vec<f64>,
    pairs: Vec<Pair>,
}

impl<'a> Region<'a> {
    pub fn new(map: &'a ParameterMap<'a>, model: &dyn Model, data: &Data, sets: &Range<usize>) -> Self {
        let mut upper = map.upper.to_vec();
        let mut squares = vec![(0.0, 0.0); map.coefficients()];
        let mut record = |term: &Term, set: usize, row: usize| {
            term.for_each_entry(term.cell(row), |index, weight| {
                squares[index] = (squares[index].0 + weight * weight, squares[index].1 + 1.0);
                if term.below_time && data.is_timed() && term.link().is_none() {
                    upper[index] = upper[index].min(data.time[set] * (1.0 - 1e-6)).max(map.lower[index]);
                }
            });
        };
        // A program reads only some parameters, and none that count in a set without responses.
        // An order ties a parameter to others whether or not it is read.
        let has_programs = model.program(data, sets.start).is_some();
        for (parameter, term) in map.terms.iter().enumerate() {
            if !has_programs
                || map.orders.iter().any(|order| order.lesser == parameter || order.greater == parameter)
            {
                let needed = if term.is_constant() && !term.below_time { 1 } else { sets.len() };
                sets.clone()
                    .take(needed)
                    .for_each(|set| data.rows(set).for_each(|row| record(term, set, row)));
            }
        }
        for (set, program) in sets.clone().map_while(|set| Some((set, model.program(data, set)?))) {
            if data.response.get(data.rows(set)).is_none_or(|counts| counts.iter().any(|&count| count > 0.0))
            {
                program.inputs.iter().for_each(|input| {
                    record(&map.terms[input.parameter], set, data.set_starts[set] + input.option)
                });
            }
        }
        Self {
            map,
            lower: map.lower.to_vec(),
            upper,
            weight: squares.iter().map(|&(sum, n)| if n > 0.0 { (sum / n).sqrt() } else { 0.0 }).collect(),
            pairs: meeting_cells(map, data.rows_of(sets)),
        }
    }

    /// The coefficients that these sets can estimate.
    pub fn free(&self) -> Vec<usize> {
        (0..self.lower.len()).filter(|&j| self.weight[j] > 0.0 && self.lower[j] < self.upper[j]).collect()
    }

    /// Replaces the free coefficients that these sets never use with NaN.
    pub fn without_unused(&self, mut coefficients: Vec<f64>) -> Vec<f64> {
        for (j, value) in coefficients.iter_mut().enumerate() {
            if self.weight[j] == 0.0 && self.lower[j] < self.upper[j] {
                *value = f64::NAN;
            }
        }
        coefficients
    }

    pub fn fixing(&self, index: usize, value: f64) -> Self {
        let mut region = self.clone();
        (region.lower[index], region.upper[index]) = (value, value);
        region
    }

    pub fn clamp(&self, coefficients: &mut [f64]) {
        for (j, x) in coefficients.iter_mut().enumerate() {
            *x = x.max(self.lower[j]).min(self.upper[j]);
        }
    }

    pub fn free_shares(&self) -> impl Iterator<Item = usize> {
        self.map.shares.iter().copied().filter(|&j| self.weight[j] > 0.0 && self.lower[j] < self.upper[j])
    }

    /// Scales the free shares to fill what the fixed ones leave of 1, if they can. Returns the factor.
    pub fn normalise(&self, coefficients: &mut [f64]) -> f64 {
        let fixed = self.map.shares.iter().filter(|&&j| self.lower[j] == self.upper[j]);
        let left = 1.0 - fixed.map(|&j| self.lower[j]).sum::<f64>();
        let factor = left / self.free_shares().map(|j| coefficients[j]).sum::<f64>();
        if factor >= 0.0 && factor.is_finite() {
            self.free_shares().for_each(|j| coefficients[j] *= factor);
        }
        factor
    }

    pub fn is_on_bound(&self, coefficients: &[f64], index: usize) -> bool {
        coefficients[index] <= self.lower[index] || coefficients[index] >= self.upper[index]
    }

    /// Each order as a lesser and a greater coefficient. `None` if one involves a regression.
    pub fn ordered_coefficients(&self) -> Option<Vec<(usize, usize)>> {
        Some(self.direct_orders()).filter(|orders| orders.len() == self.pairs.len())
    }

    /// Those that involve none.
    pub fn direct_orders(&self) -> Vec<(usize, usize)> {
        let coefficient =
            |(term, cell): (&Term, usize)| term.link().is_none().then_some(term.coefficients.start + cell);
        self.pairs
            .iter()
            .map(|pair| self.sides(pair))
            .filter_map(|[lesser, greater]| coefficient(lesser).zip(coefficient(greater)))
            .collect()
    }

    pub fn constraints(&self) -> usize {
        self.pairs.len().min(MOST_CONSTRAINTS)
    }

    /// A value that is positive where an order fails. Its derivatives are added to `slopes`.
    pub fn excess(&self, constraint: usize, coefficients: &[f64], slopes: &mut [f64]) -> f64 {
        let shared = self.pairs[constraint..].iter().step_by(MOST_CONSTRAINTS);
        let (excess, pair) = shared
            .map(|pair| (self.relative_excess(pair, coefficients), pair))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("a constraint has a pair");
        let [lesser, greater] = self.sides(pair).map(|(term, cell)| term.value(cell, coefficients));
        let size = lesser.0.abs() + greater.0.abs() + f64::MIN_POSITIVE;
        for ((term, cell), (sign, (value, slope))) in
            self.sides(pair).into_iter().zip([(1.0, lesser), (-1.0, greater)])
        {
            let d_value = (sign - excess * value.signum()) / size;
            term.for_each_entry(cell, |index, weight| slopes[index] += d_value * slope * weight);
        }
        excess
    }

    /// The derivatives of each constraint that holds as an equality.
    pub fn active_constraints(&self, coefficients: &[f64]) -> Vec<Vec<f64>> {
        let active = |constraint| {
            let mut slopes = vec![0.0; coefficients.len()];
            (self.excess(constraint, coefficients, &mut slopes) > -TOUCHING).then_some(slopes)
        };
        (0..self.constraints()).filter_map(active).collect()
    }

    pub fn check_orders(&self, coefficients: &[f64]) -> Result<()> {
        match self.pairs.iter().find(|pair| self.relative_excess(pair, coefficients) > TOUCHING) {
            Some(pair) => Err(Error::OrderViolated { order: pair.order, row: pair.row }),
            None => Ok(()),
        }
    }

    /// Closes each order that fails or nearly touches, where a cell can move to do so.
    pub fn close_orders(&self, coefficients: &mut [f64]) {
        // Closing one link of a chain can open the one before it.
        for _ in 0..self.map.orders.len() {
            self.close_each(coefficients);
            if self.pairs.iter().all(|pair| self.relative_excess(pair, coefficients) <= 0.0) {
                break;
            }
        }
    }

    fn close_each(&self, coefficients: &mut [f64]) {
        for pair in &self.pairs {
            let [lesser, greater] = self.sides(pair);
            for ((term, cell), (other, other_cell)) in [(lesser, greater), (greater, lesser)] {
                if term.link().is_none() && self.relative_excess(pair, coefficients) > -1e-3 * TOUCHING {
                    let j = term.coefficients.start + cell;
                    coefficients[j] =
                        other.value(other_cell, coefficients).0.max(self.lower[j]).min(self.upper[j]);
                }
            }
        }
    }

    fn sides(&self, pair: &Pair) -> [(&Term<'a>, usize); 2] {
        let Order { lesser, greater } = self.map.orders[pair.order];
        [(&self.map.terms[lesser], pair.lesser_cell), (&self.map.terms[greater], pair.greater_cell)]
    }

    fn relative_excess(&self, pair: &Pair, coefficients: &[f64]) -> f64 {
        let [lesser, greater] = self.sides(pair).map(|(term, cell)| term.value(cell, coefficients).0);
        (lesser - greater) / (lesser.abs() + greater.abs() + f64::MIN_POSITIVE)
    }
}

fn meeting_cells(map: &ParameterMap, rows: Range<usize>) -> Vec<Pair> {
    let mut first_rows = BTreeMap::new();
    for (index, order) in map.orders.iter().enumerate() {
        let (lesser, greater) = (&map.terms[order.lesser], &map.terms[order.greater]);
        let needed = if lesser.is_constant() && greater.is_constant() { 1 } else { rows.len() };
        for row in rows.clone().take(needed) {
            first_rows.entry((index, lesser.cell(row), greater.cell(row))).or_insert(row);
        }
    }
    let pair = |((order, lesser_cell, greater_cell), row)| Pair { order, lesser_cell, greater_cell, row };
    first_rows.into_iter().map(pair).collect()
}
