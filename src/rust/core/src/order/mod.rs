//! Order-constrained inference on one person's binary choices, and permutation tests.
//!
//! Options `a < b` make the pair `pair(a, b)`, whose probability is that of choosing `a`.

mod beta;
mod convex;
mod evidence;
mod hull;
pub mod permutation;
mod rankings;
mod stochastic;
mod tests_of_fit;
mod volume;

pub use evidence::{Mass, log_mass};
pub use tests_of_fit::{bootstrap, chi_bar_weights};

use self::convex::Inequality;
use self::hull::Corners;
use crate::{Control, Result};

/// Up to this many options, the triangle inequalities describe the mixture of rankings.
const TRIANGLES_SUFFICE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Strength {
    Weak,
    Moderate,
    Strong,
}

/// A region of the pairs' probabilities.
pub enum Theory {
    Stochastic {
        strength: Strength,
        options: usize,
    },
    Inequalities(Vec<Inequality>),
    /// Mixtures of more rankings than triangles can describe.
    Rankings {
        options: usize,
    },
    /// Mixtures of patterns of zeros and ones.
    Mixture(Vec<Vec<f64>>),
    /// One of the patterns, with each error rate at most `error`.
    Patterns {
        patterns: Vec<Vec<f64>>,
        error: f64,
    },
}

#[derive(Clone, Copy)]
pub struct Count {
    pub wins: f64,
    pub trials: f64,
}

impl Count {
    /// 1/2 for a pair that was never seen.
    fn share(self) -> f64 {
        if self.trials > 0.0 { self.wins / self.trials } else { 0.5 }
    }

    fn reversed(self) -> Self {
        Self { wins: self.trials - self.wins, ..self }
    }

    /// Its part of G2 at the probability `p`.
    fn misfit(self, p: f64) -> f64 {
        let part =
            |count: f64, p: f64| if count > 0.0 { count * (count / (self.trials * p)).ln() } else { 0.0 };
        2.0 * (part(self.wins, p) + part(self.trials - self.wins, 1.0 - p))
    }
}

fn misfit(counts: &[Count], p: &[f64]) -> f64 {
    counts.iter().zip(p).map(|(count, &p)| count.misfit(p)).sum::<f64>().max(0.0)
}

pub struct Fit {
    /// Infinite if the theory makes the data impossible.
    pub g2: f64,
    pub probabilities: Vec<f64>,
    /// For a union of convex pieces, the inequalities of the piece that holds the estimate.
    piece: Vec<Inequality>,
}

impl Theory {
    pub fn inequalities(rows: impl Iterator<Item = (Vec<f64>, f64)>) -> Self {
        Self::Inequalities(
            rows.map(|(weights, limit)| Inequality::new(weights.into_iter().enumerate(), limit)).collect(),
        )
    }

    pub fn triangles(options: usize) -> Self {
        Self::Inequalities(triangles(options))
    }

    pub fn rankings(options: usize) -> Self {
        if options <= TRIANGLES_SUFFICE { Self::triangles(options) } else { Self::Rankings { options } }
    }

    /// The maximum likelihood within the region.
    pub fn fit(&self, counts: &[Count], control: &Control) -> Result<Fit> {
        match self {
            Self::Stochastic { strength, options } => stochastic::fit(*strength, *options, counts, control),
            Self::Inequalities(inequalities) => convex::fit_inequalities(inequalities, counts, control),
            Self::Rankings { options } => hull::fit(Corners::Rankings(*options), counts, control),
            Self::Mixture(patterns) => hull::fit(Corners::Listed(patterns), counts, control),
            Self::Patterns { patterns, error } => Ok(fit_patterns(patterns, *error, counts)),
        }
    }
}

fn fit_patterns(patterns: &[Vec<f64>], error: f64, counts: &[Count]) -> Fit {
    let nearest = |pattern: &[f64]| -> Vec<f64> {
        counts
            .iter()
            .zip(pattern)
            .map(|(count, digit)| count.share().clamp(digit - error, digit + error))
            .collect()
    };
    let scored = patterns.iter().map(|pattern| (misfit(counts, &nearest(pattern)), pattern));
    let (g2, best) = scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("at least one pattern");
    let side = |(at, &digit): (usize, &f64)| Inequality::new([(at, 1.0 - 2.0 * digit)], error - digit);
    Fit { g2, probabilities: nearest(best), piece: best.iter().enumerate().map(side).collect() }
}

/// The position of two options' pair, in either order: (0, 1), (0, 2), (1, 2), (0, 3) and so on.
fn pair(a: usize, b: usize) -> usize {
    let (low, high) = (a.min(b), a.max(b));
    high * (high - 1) / 2 + low
}

/// How often `a` beat `b`.
fn oriented(counts: &[Count], a: usize, b: usize) -> Count {
    if a < b { counts[pair(a, b)] } else { counts[pair(a, b)].reversed() }
}

/// Those among the first options come first.
fn triangles(options: usize) -> Vec<Inequality> {
    let mut all = Vec::new();
    for (a, b, c) in (0..options).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| (a, b, c)))) {
        for (sign, limit) in [(1.0, 1.0), (-1.0, 0.0)] {
            all.push(Inequality::new([(pair(a, b), sign), (pair(b, c), sign), (pair(a, c), -sign)], limit));
        }
    }
    all
}
