//! Fisher scoring within bounds and orders, for a loss whose curvature comes with its gradient.
//! It usually settles in a handful of steps; where it does not, the general solver goes on.

use nalgebra::DVector;

use super::loss::positions;
use super::optimise::{FINE, Minimum, Optimiser};
use crate::Result;
use crate::math::quadratic::{self, Constraint, Side};

const MOST_STEPS: usize = 40;

/// `start` must be within the bounds. `None` if the loss or the orders do not suit scoring.
pub fn score(
    optimiser: &Optimiser,
    start: &[f64],
    free: &[usize],
    tolerance: f64,
) -> Result<Option<Minimum>> {
    let (objective, region) = (optimiser.objective, optimiser.region);
    let Some(orders) = region.ordered_coefficients().filter(|_| region.check_orders(start).is_ok()) else {
        return Ok(None);
    };
    let Some(mut here) = objective.quadratic(start, free)? else {
        return Ok(None);
    };
    let (mut x, position, mut converged) = (start.to_vec(), positions(start.len(), free), false);
    let refining = tolerance <= FINE;
    let (mut constraints, mut met_a_wall) = (Vec::new(), false);
    'steps: for step in 0..optimiser.iterations.min(MOST_STEPS) {
        constraints.clear();
        for (at, &j) in free.iter().enumerate() {
            constraints.push(Constraint::difference(Some(at), None, region.upper[j] - x[j]));
            constraints.push(Constraint::difference(None, Some(at), x[j] - region.lower[j]));
        }
        constraints.extend(
            orders
                .iter()
                .map(|&(i, j)| Constraint::difference(position[i], position[j], (x[j] - x[i]).max(0.0))),
        );
        if met_a_wall {
            for (limit, slopes) in objective.walls(&x)? {
                constraints.push(Constraint {
                    side: Side::Weights(DVector::from_fn(free.len(), |at, _| -slopes[free[at]])),
                    limit,
                });
            }
        }

        // Damping fades from step to step. At first it stops a leap into a corner, where some
        // parameters lose their effect and so cannot lead out again.
        let damping = if refining { 1e-4 } else { 0.1_f64.powi(step as i32).max(1e-4) };
        for (at, &j) in free.iter().enumerate() {
            here.curvature[(at, at)] =
                here.curvature[(at, at)] * (1.0 + 1e-9) + damping / optimiser.yardsticks[j].at(x[j]).powi(2);
        }
        let gradient = DVector::from_fn(free.len(), |at, _| here.gradient[free[at]]);
        let Some(direction) = here
            .loss
            .is_finite()
            .then(|| quadratic::minimise(here.curvature, &gradient, &constraints))
            .flatten()
        else {
            break;
        };
        let slope = gradient.dot(&direction);
        // Convergence is linear, so much more may remain than one step promises.
        converged = slope.abs() < tolerance * if refining { 1e-4 } else { 1e-2 } + 1e-15 * here.loss.abs();
        // The last, small step matters only where the estimates are reported.
        if slope >= 0.0 || (converged && !refining) {
            break;
        }
        let mut length = 1.0;
        here = loop {
            let mut trial = x.clone();
            for (&j, change) in free.iter().zip(&direction) {
                let moved = x[j] + length * change;
                trial[j] = [region.lower[j], region.upper[j]]
                    .into_iter()
                    .find(|bound| (moved - bound).abs() < 1e-10)
                    .unwrap_or(moved);
            }
            region.clamp(&mut trial);
            region.close_orders(&mut trial);
            let there = objective.quadratic(&trial, free)?.expect("it had one before");
            let gain = here.loss - there.loss;
            if there.loss.is_infinite() && !met_a_wall {
                (met_a_wall, converged) = (true, false);
                break objective.quadratic(&x, free)?.expect("it had one before");
            }
            if gain >= -0.1 * length * slope - 1e-15 * here.loss.abs() {
                x = trial;
                break there;
            }
            // The minimum of the parabola through the loss and slope here and the loss there.
            length *= if there.loss.is_finite() {
                (0.5 * length * slope / (gain + length * slope)).clamp(0.1, 0.6)
            } else {
                0.7
            };
            if length < 1e-6 || converged {
                break 'steps;
            }
        };
        if converged {
            break;
        }
    }
    Ok(Some(Minimum { coefficients: x, loss: here.loss, converged }))
}
