//! What a fit minimises, as the optimisers see it.

use std::ops::Range;

use nalgebra::DMatrix;
use rand::seq::SliceRandom;

use crate::Result;
use crate::math::random::stream;

/// Squared errors count as if proportions had a standard deviation of 0.01, so that one set of
/// tolerances serves both criteria.
pub const PRECISION: f64 = 1e4;

/// Minus the log density of a trial that is an outlier in any usual unit of time.
const FAR_TAIL: f64 = 20.0;

/// A timed trial's weight in the information. Far out in a tail the loss is a square, whose curvature
/// is its slope squared over twice itself. Unweighted, one fast guess would dwarf all other trials.
pub fn outlier_weight(log_density: f64) -> f64 {
    1.0 / (1.0 + 2.0 * (-log_density - FAR_TAIL).max(0.0))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Criterion {
    Likelihood,
    /// The response must be proportions.
    LeastSquares,
}

impl Criterion {
    /// The loss in the user's terms: minus the log-likelihood, or half the squared error.
    pub(super) fn unit(self) -> f64 {
        match self {
            Self::Likelihood => 1.0,
            Self::LeastSquares => 1.0 / PRECISION,
        }
    }
}

/// The loss near a point. The gradient has every coefficient, and the curvature the free ones.
pub struct Quadratic {
    pub loss: f64,
    pub gradient: Vec<f64>,
    pub curvature: DMatrix<f64>,
}

impl Quadratic {
    pub fn zero(coefficients: usize, free: usize) -> Self {
        Self { loss: 0.0, gradient: vec![0.0; coefficients], curvature: DMatrix::zeros(free, free) }
    }

    pub fn plus(mut self, other: Self) -> Self {
        self.gradient.iter_mut().zip(other.gradient).for_each(|(total, slope)| *total += slope);
        Self { loss: self.loss + other.loss, curvature: self.curvature + other.curvature, ..self }
    }
}

pub trait Loss: Send + Sync {
    /// The loss and its gradient. The loss is infinite wherever either is not finite.
    fn loss(&self, coefficients: &[f64]) -> Result<(f64, Vec<f64>)>;

    fn value(&self, coefficients: &[f64]) -> Result<f64> {
        Ok(self.loss(coefficients)?.0)
    }

    /// Among the coefficients in `free`: the expected information for choices, the sum of squared
    /// scores for timed trials, and the Gauss-Newton matrix for least squares.
    fn information(&self, coefficients: &[f64], free: &[usize]) -> Result<DMatrix<f64>>;

    /// Whether the gradient jumps in places.
    fn has_kinks(&self) -> bool {
        false
    }

    /// For a loss whose curvature costs little more than its gradient.
    fn quadratic(&self, _coefficients: &[f64], _free: &[usize]) -> Result<Option<Quadratic>> {
        Ok(None)
    }

    /// The probability of each category that nobody chose, and its gradient. Nothing in the loss
    /// keeps it from turning negative.
    fn walls(&self, _coefficients: &[f64]) -> Result<Vec<(f64, Vec<f64>)>> {
        Ok(Vec::new())
    }

    /// The same loss on a random part of the group's sets, where that is much cheaper and can
    /// still determine `free` coefficients.
    fn sampled(&self, _group: usize, _free: usize, _seed: u64) -> Result<Option<Box<dyn Loss + '_>>> {
        Ok(None)
    }
}

/// The sets for `Loss::sampled`, of which `distinct` differ.
pub fn sample_sets(sets: Range<usize>, distinct: usize, free: usize, seed: u64) -> Option<Vec<usize>> {
    let size = (distinct / 32).max(100 * free).max(1000);
    (distinct >= 3 * size).then(|| {
        let mut sample = sets.collect::<Vec<_>>().partial_shuffle(&mut stream(seed, 1), size).0.to_vec();
        sample.sort_unstable();
        sample
    })
}

/// Each coefficient's position among the free ones.
pub fn positions(coefficients: usize, free: &[usize]) -> Vec<Option<usize>> {
    let mut positions = vec![None; coefficients];
    free.iter().enumerate().for_each(|(at, &index)| positions[index] = Some(at));
    positions
}
