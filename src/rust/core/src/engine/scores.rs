//! The scores of a block's lanes, and their outer products.

use std::ops::Range;

use nalgebra::DMatrix;

use crate::math::lanes::{LANES, Lanes, dot, select};

/// A column for each coefficient that some lane uses. Models with many coefficients use few in a set.
pub struct Scores {
    column_of: Vec<Option<usize>>,
    columns: Vec<Column>,
}

struct Column {
    coefficient: usize,
    /// A bit for each lane that uses it.
    users: u64,
    scores: Lanes,
}

impl Scores {
    pub fn new(coefficients: usize) -> Self {
        Self { column_of: vec![None; coefficients], columns: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, coefficient: usize, lanes: Range<usize>, factor: f64, slopes: &Lanes) {
        let at = *self.column_of[coefficient].get_or_insert_with(|| {
            self.columns.push(Column { coefficient, users: 0, scores: Lanes::ZERO });
            self.columns.len() - 1
        });
        let column = &mut self.columns[at];
        column.users |= (u64::MAX >> (LANES - lanes.len())) << lanes.start;
        column.scores[lanes.clone()]
            .iter_mut()
            .zip(&slopes[lanes])
            .for_each(|(x, slope)| *x += factor * slope);
    }

    /// Adds each lane's outer product, times its weight, to `total`, and forgets the scores.
    pub fn drain_products(&mut self, weights: &Lanes, total: &mut DMatrix<f64>) {
        for column in &mut self.columns {
            // An impossible outcome has no weight, and may have no score either.
            column.scores = Lanes::from_fn(|l| select(weights[l] == 0.0, 0.0, column.scores[l]));
        }
        while let Some(one) = self.columns.pop() {
            let weighted = Lanes::from_fn(|l| weights[l] * one.scores[l]);
            total[(one.coefficient, one.coefficient)] += dot(&weighted, &one.scores);
            for other in self.columns.iter().filter(|other| other.users & one.users != 0) {
                let product = dot(&weighted, &other.scores);
                total[(one.coefficient, other.coefficient)] += product;
                total[(other.coefficient, one.coefficient)] += product;
            }
            self.column_of[one.coefficient] = None;
        }
    }
}
