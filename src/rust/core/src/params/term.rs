//! One parameter as a function of the coefficients.

use std::ops::Range;

use super::Link;

/// Rows of the data with the same predictors share a cell, and so one value of the parameter.
pub struct Term<'a> {
    /// Each row's cell, counted from 1 as R does. Empty if there is only one.
    cell_of_row: &'a [i32],
    pub coefficients: Range<usize>,
    pub by_option: bool,
    /// Whether the value must stay below the response time.
    pub below_time: bool,
    /// Whether the parameter ranges over all numbers above 0.
    pub positive: bool,
    /// Whether the model takes the value's log.
    pub logged: bool,
    /// `None` if each cell's value is a coefficient.
    regression: Option<Regression<'a>>,
}

struct Regression<'a> {
    link: Link,
    /// The design's non-zero entries as (coefficient, value), and where each cell's begin.
    entries: Vec<(usize, f64)>,
    starts: Vec<usize>,
    /// The coefficients that come closest to giving every cell a linear predictor of 1.
    level: &'a [f64],
}

impl<'a> Term<'a> {
    pub fn cells(cell_of_row: &'a [i32], coefficients: Range<usize>) -> Self {
        let (by_option, below_time, positive, logged) = Default::default();
        Self { cell_of_row, coefficients, by_option, below_time, positive, logged, regression: None }
    }

    /// `design` is stored by column, with a row for each cell and a column for each coefficient.
    pub fn regression(
        cell_of_row: &'a [i32],
        first: usize,
        design: &[f64],
        level: &'a [f64],
        link: Link,
    ) -> Self {
        let cells = design.len() / level.len();
        let (mut entries, mut starts) = (Vec::new(), vec![0]);
        for cell in 0..cells {
            let row = (0..level.len()).map(|column| (first + column, design[column * cells + cell]));
            entries.extend(row.filter(|entry| entry.1 != 0.0));
            starts.push(entries.len());
        }
        Self {
            regression: Some(Regression { link, entries, starts, level }),
            ..Self::cells(cell_of_row, first..first + level.len())
        }
    }

    pub fn is_constant(&self) -> bool {
        self.cell_of_row.is_empty()
    }

    /// The link of a regression.
    pub fn link(&self) -> Option<Link> {
        self.regression.as_ref().map(|regression| regression.link)
    }

    #[inline]
    pub fn cell(&self, row: usize) -> usize {
        self.cell_of_row.get(row).map_or(0, |&cell| cell as usize - 1)
    }

    /// Calls `visit` with each coefficient that enters a cell's linear predictor, and its weight.
    #[inline(always)]
    pub fn for_each_entry(&self, cell: usize, mut visit: impl FnMut(usize, f64)) {
        match &self.regression {
            None => visit(self.coefficients.start + cell, 1.0),
            Some(Regression { entries, starts, .. }) => {
                entries[starts[cell]..starts[cell + 1]]
                    .iter()
                    .for_each(|&(index, weight)| visit(index, weight));
            }
        }
    }

    /// A cell's value, and the derivative of that with respect to its linear predictor.
    #[inline]
    pub fn value(&self, cell: usize, coefficients: &[f64]) -> (f64, f64) {
        let Some(regression) = &self.regression else {
            return (coefficients[self.coefficients.start + cell], 1.0);
        };
        regression.link.inverse(self.predictor(cell, coefficients))
    }

    /// The same, but for a log that the model takes and that is the predictor itself.
    #[inline]
    pub fn value_or_log(&self, cell: usize, coefficients: &[f64]) -> (f64, f64) {
        if self.logged && !self.needs_log() {
            (self.predictor(cell, coefficients), 1.0)
        } else {
            self.value(cell, coefficients)
        }
    }

    /// Whether the model takes the log of what `value_or_log` gives.
    #[inline]
    pub fn needs_log(&self) -> bool {
        self.logged && !(self.positive && self.regression.is_some())
    }

    /// Whether the model takes `exp` of the predictor of logged coefficients, and not that predictor.
    pub fn is_exponential(&self) -> bool {
        self.positive && !self.logged
    }

    #[inline]
    pub fn predictor(&self, cell: usize, coefficients: &[f64]) -> f64 {
        let mut predictor = 0.0;
        self.for_each_entry(cell, |index, weight| predictor += weight * coefficients[index]);
        predictor
    }

    /// Adds to the coefficients' `gradient` what follows from a derivative by one row's value.
    pub fn add_slope(&self, row: usize, coefficients: &[f64], d_value: f64, gradient: &mut [f64]) {
        let d_predictor = d_value * self.value(self.cell(row), coefficients).1;
        self.for_each_entry(self.cell(row), |index, weight| gradient[index] += weight * d_predictor);
    }

    /// Sets this term's coefficients so that every cell has `value`, as nearly as the design allows.
    pub fn set_level(&self, value: f64, coefficients: &mut [f64]) {
        let own = &mut coefficients[self.coefficients.clone()];
        match &self.regression {
            None => own.fill(value),
            Some(Regression { link, level, .. }) => {
                own.iter_mut()
                    .zip(*level)
                    .for_each(|(coefficient, level)| *coefficient = level * link.apply(value));
            }
        }
    }
}
