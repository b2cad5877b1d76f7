//! Small convex quadratic programs whose constraints are bounds and orders.

use nalgebra::{DMatrix, DVector};

/// `x[lesser] - x[greater] <= limit`, where a missing side counts as 0.
#[derive(Clone, Copy)]
pub struct Difference {
    pub lesser: Option<usize>,
    pub greater: Option<usize>,
    pub limit: f64,
}

impl Difference {
    fn of(&self, x: &DVector<f64>) -> f64 {
        self.lesser.map_or(0.0, |i| x[i]) - self.greater.map_or(0.0, |i| x[i])
    }
}

/// Minimises `gradient . x + x . curvature . x / 2`, by Lawson and Hanson's method on the dual.
/// `None` if the curvature is not positive definite.
pub fn minimise(
    curvature: DMatrix<f64>,
    gradient: &DVector<f64>,
    constraints: &[Difference],
) -> Option<DVector<f64>> {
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
        let Difference { lesser, greater, .. } = constraints[worst];
        let mut push =
            DVector::from_fn(x.len(), |i, _| f64::from(lesser == Some(i)) - f64::from(greater == Some(i)));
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
    Some(x)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::math::random::stream;

    #[test]
    fn a_bounded_chain_matches_isotonic_regression() {
        let mut rng = stream(1, 0);
        let order = |i: usize| Difference { lesser: Some(i), greater: Some(i + 1), limit: 0.0 };
        let cap = |i: usize| Difference { lesser: Some(i), greater: None, limit: 0.6 };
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
