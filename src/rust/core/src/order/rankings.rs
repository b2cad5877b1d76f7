//! Sums and minima over all rankings of a score that adds over pairs, by programming over subsets.

/// What it costs to rank an option above each of a subset, in two tables for the subset's halves.
pub struct Costs {
    options: usize,
    halves: [Vec<f64>; 2],
}

impl Costs {
    /// `cost(a, b)` is that of ranking `a` above `b`.
    pub fn new(options: usize, cost: impl Fn(usize, usize) -> f64) -> Self {
        let halves = [0..options / 2, options / 2..options].map(|members| {
            let mut table = vec![0.0; options];
            for b in members {
                let added: Vec<f64> = (0..options).map(|a| if a == b { 0.0 } else { cost(a, b) }).collect();
                (0..table.len()).for_each(|at| table.push(table[at] + added[at % options]));
            }
            table
        });
        Self { options, halves }
    }

    pub fn above(&self, option: usize, subset: usize) -> f64 {
        let (half, n) = (self.options / 2, self.options);
        self.halves[0][(subset & ((1 << half) - 1)) * n + option]
            + self.halves[1][(subset >> half) * n + option]
    }

    /// For each subset, the costs of its rankings, combined by `join` from its identity, infinity.
    pub fn over_subsets(&self, join: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let mut totals = vec![0.0; 1 << self.options];
        for subset in 1..totals.len() {
            let led_by = |top: usize| self.above(top, subset) + totals[subset ^ (1 << top)];
            totals[subset] = members(subset).map(led_by).fold(f64::INFINITY, &join);
        }
        totals
    }

    /// A cheapest ranking, from the top.
    pub fn cheapest(&self) -> Vec<usize> {
        let least = self.over_subsets(f64::min);
        let mut left = least.len() - 1;
        let next = |_| {
            let led_by = |top: &usize| self.above(*top, left) + least[left ^ (1 << top)];
            let top =
                members(left).min_by(|a, b| led_by(a).total_cmp(&led_by(b))).expect("an option is left");
            left ^= 1 << top;
            top
        };
        (0..self.options).map(next).collect()
    }
}

pub fn members(mut subset: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (subset != 0).then_some(subset.trailing_zeros() as usize)?;
        subset &= subset - 1;
        Some(member)
    })
}

/// Each pair of a ranking, the higher option first.
pub fn ranked_pairs(ranking: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    ranking.iter().enumerate().flat_map(|(place, &b)| ranking[..place].iter().map(move |&a| (a, b)))
}
