//! Choice data in long form.

use std::ops::Range;

/// A row for each option offered. The rows of a set are adjacent.
pub struct Data<'a> {
    /// The first row of each set, and then the number of rows.
    pub set_starts: Vec<usize>,
    /// A count or a proportion for each row; empty if there is no response.
    pub response: &'a [f64],
    /// A response time for each set; empty if there are none.
    pub time: &'a [f64],
    pub attributes: Vec<&'a [f64]>,
}

/// The orders of magnitude that starting values must suit.
pub struct Scales {
    pub shortest_time: f64,
    pub median_time: f64,
    /// For each attribute, the mean absolute difference between neighbouring options.
    gaps: Vec<f64>,
}

impl Scales {
    /// The mean gap of the first attributes, or 1 if no options differ in them.
    pub fn attribute_gap(&self, attributes: usize) -> f64 {
        let total: f64 = self.gaps[..attributes].iter().sum();
        if total > 0.0 { total / attributes as f64 } else { 1.0 }
    }
}

impl Data<'_> {
    pub fn rows(&self, set: usize) -> Range<usize> {
        self.set_starts[set]..self.set_starts[set + 1]
    }

    pub fn rows_of(&self, sets: &Range<usize>) -> Range<usize> {
        self.set_starts[sets.start]..self.set_starts[sets.end]
    }

    pub fn is_timed(&self) -> bool {
        !self.time.is_empty()
    }

    pub fn scales(&self, sets: Range<usize>) -> Scales {
        let mut times = if self.is_timed() { self.time[sets.clone()].to_vec() } else { vec![1.0] };
        let middle = times.len() / 2;
        let gap = |attribute: &&[f64]| {
            let pairs = sets.clone().flat_map(|set| attribute[self.rows(set)].windows(2));
            let total: f64 = pairs.map(|pair| (pair[1] - pair[0]).abs()).sum();
            total / (self.rows_of(&sets).len() - sets.len()) as f64
        };
        Scales {
            shortest_time: times.iter().copied().fold(f64::INFINITY, f64::min),
            median_time: *times.select_nth_unstable_by(middle, f64::total_cmp).1,
            gaps: self.attributes.iter().map(gap).collect(),
        }
    }
}
