//! Group effects: one more map, from a population's coefficients and its members' effects to a
//! value for each cell, which the ordinary parameter map then reads.
//!
//! An effect moves a population's value along the parameter's link. Under an order the link spans
//! only the room that the neighbouring parameters leave, so that every member keeps the order.

use std::collections::BTreeMap;

use super::{Link, ParameterMap};

/// Coefficients run: the population's, the effects, and then the cells that these two determine.
pub struct Effects<'a> {
    pub population: ParameterMap<'a>,
    pub count: usize,
    /// A term comes after those that may not exceed it.
    pub terms: Vec<VaryingTerm<'a>>,
}

pub struct VaryingTerm<'a> {
    pub parameter: usize,
    pub range: [f64; 2],
    /// The parameters that set the lower and the upper end of its room.
    pub neighbours: [Vec<usize>; 2],
    /// For one cell after another, the coefficients of its `width` effects, and their weights.
    pub effects: &'a [i32],
    pub weights: &'a [f64],
    pub width: usize,
}

impl VaryingTerm<'_> {
    pub fn entries(&self, cell: usize) -> impl Iterator<Item = (usize, f64)> {
        let own = cell * self.width..(cell + 1) * self.width;
        self.effects[own.clone()].iter().map(|&index| index as usize).zip(self.weights[own].iter().copied())
    }

    /// The link across the room in one row, and the neighbour at each end, if any.
    fn room(&self, map: &ParameterMap, row: usize, values: &[f64]) -> (Link, [Option<usize>; 2]) {
        let (mut range, mut touching) = (self.range, [None; 2]);
        for (end, sign) in [(0, 1.0), (1, -1.0)] {
            for &neighbour in &self.neighbours[end] {
                let term = &map.terms[neighbour];
                let value = term.value(term.cell(row), values).0;
                if sign * value >= sign * range[end] {
                    (range[end], touching[end]) = (value, Some(neighbour));
                }
            }
        }
        (Link::for_range(range[0], range[1]), touching)
    }

    fn is_ordered(&self) -> bool {
        self.neighbours.iter().any(|side| !side.is_empty())
    }
}

#[derive(Clone)]
struct Cell {
    index: usize,
    population: usize,
    /// A row of the data that has this cell.
    row: usize,
    /// The derivatives of the value by its predictor, and of that by the population's own predictor.
    slope: f64,
    anchor_slope: f64,
}

/// The map for some rows of the data.
#[derive(Clone)]
pub struct Expansion<'a> {
    map: &'a ParameterMap<'a>,
    population: &'a ParameterMap<'a>,
    terms: Vec<(&'a VaryingTerm<'a>, Vec<Cell>)>,
}

impl<'a> Expansion<'a> {
    pub fn new(
        map: &'a ParameterMap<'a>,
        effects: Option<&'a Effects<'a>>,
        rows: impl Iterator<Item = usize> + Clone,
    ) -> Self {
        let population = effects.map_or(map, |effects| &effects.population);
        let cells = |term: &VaryingTerm| {
            let (own, shared) = (&map.terms[term.parameter], &population.terms[term.parameter]);
            let mut first_rows = BTreeMap::new();
            for row in rows.clone() {
                first_rows.entry((shared.cell(row), own.cell(row))).or_insert(row);
            }
            let cell =
                |((population, index), row)| Cell { index, population, row, slope: 0.0, anchor_slope: 0.0 };
            first_rows.into_iter().map(cell).collect()
        };
        let terms = effects.iter().flat_map(|effects| &effects.terms);
        Self { map, population, terms: terms.map(|term| (term, cells(term))).collect() }
    }

    /// `coefficients` and the cells that follow from them.
    pub fn of(&mut self, coefficients: &[f64]) -> Vec<f64> {
        let mut values = coefficients.to_vec();
        values.resize(self.map.coefficients(), f64::NAN);
        self.expand(&mut values);
        values
    }

    pub fn expand(&mut self, values: &mut [f64]) {
        for (term, cells) in &mut self.terms {
            let (shared, ordered) = (&self.population.terms[term.parameter], term.is_ordered());
            let first = self.map.terms[term.parameter].coefficients.start;
            let mut link = Link::for_range(term.range[0], term.range[1]);
            let (mut anchored, mut anchor, mut anchor_slope) = (usize::MAX, 0.0, 0.0);
            for cell in cells {
                if ordered || (cell.population != anchored && shared.link().is_none()) {
                    let room = term.room(self.population, cell.row, values).0;
                    let (value, slope) = shared.value(cell.population, values);
                    anchor = room.apply(value);
                    anchor_slope = slope / room.inverse(anchor).1;
                    link = term.room(self.map, cell.row, values).0;
                } else if cell.population != anchored {
                    (anchor, anchor_slope) = (shared.predictor(cell.population, values), 1.0);
                }
                let moved: f64 = term.entries(cell.index).map(|(index, weight)| weight * values[index]).sum();
                (values[first + cell.index], cell.slope) = link.inverse(anchor + moved);
                (anchored, cell.anchor_slope) = (cell.population, anchor_slope);
            }
        }
    }

    /// Carries the cells' part of `gradient` back to the coefficients, after `expand`.
    pub fn pull_back(&self, values: &[f64], gradient: &mut [f64]) {
        for (term, cells) in self.terms.iter().rev() {
            let (shared, ordered) = (&self.population.terms[term.parameter], term.is_ordered());
            let first = self.map.terms[term.parameter].coefficients.start;
            for cell in cells {
                let d_value = gradient[first + cell.index];
                let d_predictor = d_value * cell.slope;
                term.entries(cell.index).for_each(|(index, weight)| gradient[index] += weight * d_predictor);
                let d_shared = d_predictor * cell.anchor_slope;
                shared.for_each_entry(cell.population, |index, weight| gradient[index] += weight * d_shared);
                if ordered {
                    let (value, slope) = shared.value(cell.population, values);
                    let mut through = |map: &ParameterMap, value: f64, d_value: f64| {
                        let (link, touching) = term.room(map, cell.row, values);
                        for (neighbour, share) in touching.into_iter().zip(link.by_ends(value)) {
                            neighbour.inspect(|&at| {
                                map.terms[at].add_slope(cell.row, values, share * d_value, gradient)
                            });
                        }
                    };
                    through(self.map, values[first + cell.index], d_value);
                    through(self.population, value, -d_shared / slope);
                }
            }
        }
    }
}
