//! Maximum likelihood in a convex region, by Newton steps that are each a projection on it.

use nalgebra::{DMatrix, DVector};

use super::{Count, Fit, misfit};
use crate::math::quadratic::{self, Constraint, Side};
use crate::{Control, Result};

/// The weight of a pair that was never seen, which only keeps it from wandering.
pub const UNSEEN: f64 = 1e-5;

/// A weighted sum of probabilities is at most `limit`.
#[derive(Clone)]
pub struct Inequality {
    pub terms: Vec<(usize, f64)>,
    pub limit: f64,
}

impl Inequality {
    pub fn new(terms: impl IntoIterator<Item = (usize, f64)>, limit: f64) -> Self {
        Self { terms: terms.into_iter().filter(|term| term.1 != 0.0).collect(), limit }
    }

    pub fn excess(&self, mut value: impl FnMut(usize) -> f64) -> f64 {
        self.terms.iter().map(|&(at, weight)| weight * value(at)).sum::<f64>() - self.limit
    }

    pub fn constraint(&self) -> Constraint {
        Constraint { side: Side::Terms(self.terms.clone()), limit: self.limit }
    }
}

pub fn fit_inequalities(inequalities: &[Inequality], counts: &[Count], control: &Control) -> Result<Fit> {
    let holds = |p: &[f64], slack: f64| inequalities.iter().all(|row| row.excess(|at| p[at]) <= slack);
    let shares: Vec<f64> = counts.iter().map(|count| count.share()).collect();
    if holds(&shares, 1e-12) {
        return Ok(Fit { g2: 0.0, probabilities: shares, piece: Vec::new() });
    }
    // An outcome that occurred keeps a probability of `margin`.
    let within = |margin: f64| -> Vec<Constraint> {
        let bounds = counts.iter().enumerate().flat_map(|(at, count)| {
            let [low, high] =
                [count.wins, count.reversed().wins].map(|seen| if seen > 0.0 { margin } else { 0.0 });
            [Constraint::difference(None, Some(at), -low), Constraint::difference(Some(at), None, 1.0 - high)]
        });
        inequalities.iter().map(Inequality::constraint).chain(bounds).collect()
    };
    let starts = [0.1, 1e-3, 1e-6].into_iter().filter_map(|margin| {
        let start = project(&vec![0.5; counts.len()], &vec![1.0; counts.len()], &within(margin))?;
        (holds(&start, 1e-8) && misfit(counts, &start).is_finite()).then_some(start)
    });
    let Some(start) = { starts }.next() else {
        return Ok(Fit { g2: f64::INFINITY, probabilities: vec![f64::NAN; counts.len()], piece: Vec::new() });
    };
    let constraints = within(0.0);
    newton(start, counts, control, |target, weights| Ok(project(target, weights, &constraints)))
}

/// The nearest point by weighted squares, kept within 0 and 1 against rounding.
pub fn project(target: &[f64], weights: &[f64], constraints: &[Constraint]) -> Option<Vec<f64>> {
    let weights = DVector::from_column_slice(weights);
    let gradient = -weights.component_mul(&DVector::from_column_slice(target));
    let nearest = quadratic::minimise(DMatrix::from_diagonal(&weights), &gradient, constraints)?;
    Some(nearest.iter().map(|p| p.clamp(0.0, 1.0)).collect())
}

/// `start` must be in the region. A failed projection gives NaN.
pub fn newton(
    mut p: Vec<f64>,
    counts: &[Count],
    control: &Control,
    mut project: impl FnMut(&[f64], &[f64]) -> Result<Option<Vec<f64>>>,
) -> Result<Fit> {
    let mut g2 = misfit(counts, &p);
    for _ in 0..if g2.is_finite() { 200 } else { 0 } {
        control.check()?;
        let (slopes, weights): (Vec<f64>, Vec<f64>) =
            counts.iter().zip(&p).map(|(&n, &p)| derivatives(n, p)).unzip();
        let target: Vec<f64> = (0..p.len()).map(|at| p[at] + slopes[at] / weights[at]).collect();
        let Some(nearest) = project(&target, &weights)? else {
            g2 = f64::NAN;
            break;
        };
        let promise: f64 = (0..p.len()).map(|at| slopes[at] * (nearest[at] - p[at])).sum();
        let better = (0..40).map(|power| 0.5_f64.powi(power)).find_map(|share| {
            let moved: Vec<f64> =
                p.iter().zip(&nearest).map(|(from, to)| (1.0 - share) * from + share * to).collect();
            let there = misfit(counts, &moved);
            (there <= g2 - 0.2 * share * promise + 1e-11).then_some((moved, there))
        });
        let Some(better) = better else { break };
        (p, g2) = better;
        if promise < 1e-9 {
            break;
        }
    }
    Ok(Fit { g2, probabilities: p, piece: Vec::new() })
}

/// The log-likelihood's slope, and minus its second derivative.
fn derivatives(count: Count, p: f64) -> (f64, f64) {
    let part = |seen: f64, p: f64| if seen > 0.0 { (seen / p, seen / (p * p)) } else { (0.0, 0.0) };
    let (won, lost) = (part(count.wins, p), part(count.reversed().wins, 1.0 - p));
    (won.0 - lost.0, (won.1 + lost.1).max(UNSEEN))
}
