//! Newton's method, which also finds out when there is no finite minimum.

use nalgebra::DVector;

use super::curvature::{Curvature, Surface};
use crate::Result;

/// The loss that the next step may still promise to gain at a minimum.
const SETTLED: f64 = 1e-10;
/// A coefficient is leaving for infinity if `PATIENCE` steps in a row promise less than `FLAT`, while
/// they keep their length and move a predictor by more than `LONG`.
const FLAT: f64 = 1e-5;
const LONG: f64 = 0.01;
const PATIENCE: usize = 3;
/// The least damping, which holds flat directions still.
pub const DAMPING: f64 = 1e-11;

pub struct End {
    pub logged: Vec<f64>,
    /// The coefficients that are still free, which those that came to rest on 0 are not.
    pub free: Vec<usize>,
    pub curvature: Curvature,
    pub converged: bool,
    pub infinite: Vec<usize>,
}

pub fn descend(surface: &Surface, logged: Vec<f64>, iterations: usize) -> Result<End> {
    let free = surface.region.free();
    let curvature = surface.at(&logged, &free)?;
    let mut end = End { logged, free, curvature, converged: false, infinite: Vec::new() };
    let (mut last_length, mut drifting) = (f64::INFINITY, 0);
    for _ in 0..iterations {
        let Some(step) = end.step(surface)? else { break };
        let promise = -0.5 * end.curvature.gradient.dot(&step);
        let moves = DVector::from_fn(step.len(), |at, _| step[at] * surface.region.weight[end.free[at]]);
        let length = moves.iter().fold(0.0, |most, change| change.abs().max(most));
        let is_drifting = promise < FLAT && length > LONG && length > 0.5 * last_length;
        (last_length, drifting) = (length, if is_drifting { drifting + 1 } else { 0 });
        if drifting == PATIENCE {
            if !end.rest_on_zero(surface, &moves, length)? {
                break;
            }
            drifting = 0;
        } else if promise < SETTLED && !is_drifting {
            end.free.iter().zip(&step).for_each(|(&j, change)| end.logged[j] += change);
            end.converged = true;
            break;
        } else if !end.advance(surface, &step, promise)? {
            // Rounding hides a gain this small.
            end.converged = promise < FLAT;
            break;
        }
    }
    Ok(end)
}

impl End {
    /// Damps the Hessian until it is positive. `None` where the loss is not finite.
    fn step(&self, surface: &Surface) -> Result<Option<DVector<f64>>> {
        let Curvature { loss, gradient, hessian } = &self.curvature;
        for damping in (0..8).map(|power| DAMPING * 100_f64.powi(power)).filter(|_| loss.is_finite()) {
            if let Some(step) = hessian.solve(&-gradient, damping, 1e-6, surface.control)? {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    /// Shortens the step until it gains enough, and says whether it did.
    fn advance(&mut self, surface: &Surface, step: &DVector<f64>, promise: f64) -> Result<bool> {
        for share in (0..30).map(|power| 0.3_f64.powi(power)) {
            let mut moved = self.logged.clone();
            self.free.iter().zip(step).for_each(|(&j, change)| moved[j] += share * change);
            let there = surface.at(&moved, &self.free)?;
            if there.loss <= self.curvature.loss - 0.2 * share * promise + 1e-13 * self.curvature.loss.abs() {
                (self.logged, self.curvature) = (moved, there);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A log that leaves for minus infinity is an estimate of 0, if the model can take that.
    /// Otherwise notes the leaving coefficients as infinite, and returns false.
    fn rest_on_zero(&mut self, surface: &Surface, moves: &DVector<f64>, length: f64) -> Result<bool> {
        let leaving = || (0..moves.len()).filter(|&at| moves[at].abs() > 0.1 * length);
        let may_vanish = |at: usize| {
            let term = surface.study.map.term_of(self.free[at]);
            moves[at] < 0.0 && term.is_exponential() && term.link().is_none()
        };
        let vanishing: Vec<usize> = leaving().filter(|&at| may_vanish(at)).map(|at| self.free[at]).collect();
        if vanishing.is_empty() {
            self.infinite = leaving().map(|at| self.free[at]).collect();
            return Ok(false);
        }
        vanishing.iter().for_each(|&j| self.logged[j] = f64::NEG_INFINITY);
        self.free.retain(|j| !vanishing.contains(j));
        self.curvature = surface.at(&self.logged, &self.free)?;
        Ok(true)
    }
}
