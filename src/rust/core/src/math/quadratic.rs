//! Small convex quadratic programs.

use nalgebra::{DMatrix, DVector};

/// `side <= limit`.
pub struct Constraint {
    pub side: Side,
    pub limit: f64,
}

pub enum Side {
    /// One element less another, where a missing one counts as 0: a bound or an order.
    Difference(Option<usize>, Option<usize>),
    Weights(DVector<f64>),
    /// Elements with their weights.
    Terms(Vec<(usize, f64)>),
}

impl Constraint {
    pub fn difference(first: Option<usize>, second: Option<usize>, limit: f64) -> Self {
        Self { side: Side::Difference(first, second), limit }
    }

    fn of(&self, x: &DVector<f64>) -> f64 {
        match &self.side {
            Side::Difference(first, second) => first.map_or(0.0, |i| x[i]) - second.map_or(0.0, |i| x[i]),
            Side::Weights(weights) => weights.dot(x),
            Side::Terms(terms) => terms.iter().map(|&(i, weight)| weight * x[i]).sum(),
        }
    }

    fn weight(&self, i: usize) -> f64 {
        match &self.side {
            Side::Difference(first, second) => f64::from(*first == Some(i)) - f64::from(*second == Some(i)),
            Side::Weights(weights) => weights[i],
            Side::Terms(terms) => terms.iter().find(|term| term.0 == i).map_or(0.0, |term| term.1),
        }
    }
}

/// Minimises `gradient . x + x . curvature . x / 2`, by Lawson and Hanson's method on the dual.
/// `None` if the curvature is not positive definite.
pub fn minimise(
    curvature: DMatrix<f64>,
    gradient: &DVector<f64>,
    constraints: &[Constraint],
) -> Option<DVector<f64>> {
    solve(curvature, gradient, constraints).map(|solution| solution.0)
}

/// The same, with the number of constraints that bind.
pub fn solve(
    curvature: DMatrix<f64>,
    gradient: &DVector<f64>,
    constraints: &[Constraint],
) -> Option<(DVector<f64>, usize)> {
    let root = curvature.cholesky()?;
    let unconstrained = -root.solve(gradient);
    let mut x = unconstrained.clone();
    // Each active constraint, the way that its multiplier moves `x`, and that multiplier.
    let mut active: Vec<(usize, DVector<f64>, f64)> = Vec::new();
    for _ in 0..=3 * constraints.len() {
        let inactive = (0..constraints.len()).filter(|&c| active.iter().all(|held| held.0 != c));
        let excesses = inactive.map(|c| (c, constraints[c].of(&x) - constraints[c].limit));
        let Some((worst, _)) = excesses.filter(|excess| excess.1 > 1e-11).max_by(|a, b| a.1.total_cmp(&b.1))
        else {
            break;
        };
        let mut push = DVector::from_fn(x.len(), |i, _| constraints[worst].weight(i));
        root.solve_mut(&mut push);
        active.push((worst, push, 0.0));

        while !active.is_empty() {
            // The slight ridge copes with a constraint that follows from the others.
            let coupling = |r: usize, c: usize| {
                constraints[active[r].0].of(&active[c].1) * if r == c { 1.0 + 1e-13 } else { 1.0 }
            };
            let excess =
                |r: usize, _| constraints[active[r].0].of(&unconstrained) - constraints[active[r].0].limit;
            let size = active.len();
            let target =
                DMatrix::from_fn(size, size, coupling).cholesky()?.solve(&DVector::from_fn(size, excess));
            let reaches_zero =
                (0..size).filter(|&r| target[r] < 0.0).map(|r| (r, active[r].2 / (active[r].2 - target[r])));
            let blocking = reaches_zero.min_by(|a, b| a.1.total_cmp(&b.1));
            let share = blocking.map_or(1.0, |blocking| blocking.1);
            active.iter_mut().zip(&target).for_each(|(held, target)| held.2 += share * (target - held.2));
            match blocking {
                Some((released, _)) => drop(active.remove(released)),
                None => break,
            }
        }
        x.copy_from(&unconstrained);
        active.iter().for_each(|(_, push, multiplier)| x.axpy(-multiplier, push, 1.0));
    }
    Some((x, active.len()))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::math::random::stream;

    #[test]
    fn a_bounded_chain_matches_isotonic_regression() {
        let mut rng = stream(1, 0);
        let order = |i: usize| Constraint::difference(Some(i), Some(i + 1), 0.0);
        let cap = |i: usize| Constraint::difference(Some(i), None, 0.6);
        let constraints: Vec<_> = (0..5).map(order).chain((0..6).map(cap)).collect();
        for _ in 0..300 {
            let (y, w) = (
                DVector::from_fn(6, |_, _| rng.random::<f64>()),
                DVector::from_fn(6, |_, _| 0.1 + rng.random::<f64>()),
            );
            let x = minimise(DMatrix::from_diagonal(&w), &-w.component_mul(&y), &constraints).unwrap();
            let mean = |from: usize, to: usize| {
                (from..=to).map(|k| w[k] * y[k]).sum::<f64>() / (from..=to).map(|k| w[k]).sum::<f64>()
            };
            for i in 0..6 {
                let lowest = |from: usize| (i..6).map(|to| mean(from, to)).fold(f64::INFINITY, f64::min);
                assert!((x[i] - (0..=i).map(lowest).fold(0.0, f64::max).min(0.6)).abs() < 1e-9);
            }
        }
    }
}
