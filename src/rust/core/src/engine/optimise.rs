//! Local minimisation within bounds and orders.
//!
//! A quasi-Newton solver is slow to learn the long, curved ridges of these models. So it runs in
//! short rounds, each in coordinates that whiten the information matrix where the last one ended.

use super::coordinates::{Coordinates, Yardstick};
use super::loss::Loss;
use super::scoring::score;
use super::solver::{Point, solve};
use crate::Result;
use crate::params::Region;

/// Tolerances in the loss: for comparing starts, and for refining the best.
pub const ROUGH: f64 = 1e-2;
pub const FINE: f64 = 1e-8;

/// Steps in the first round. Each later one is a third longer.
const FIRST_ROUND: usize = 6;

#[derive(Clone)]
pub struct Minimum {
    pub coefficients: Vec<f64>,
    /// Infinite if no point was found at which the data are possible and the orders hold.
    pub loss: f64,
    pub converged: bool,
}

pub fn lowest(minima: &[Minimum]) -> &Minimum {
    minima.iter().min_by(|a, b| a.loss.total_cmp(&b.loss)).expect("at least one minimum")
}

#[derive(Clone, Copy)]
pub struct Optimiser<'a> {
    pub objective: &'a dyn Loss,
    pub region: &'a Region<'a>,
    pub yardsticks: &'a [Yardstick],
    pub iterations: usize,
}

impl Optimiser<'_> {
    pub fn minimise(&self, start: &[f64], tolerance: f64) -> Result<Minimum> {
        let (mut start, free) = (self.repaired(start)?, self.region.free());
        let mut retreats = 0;
        loop {
            let mut scored = score(self, &start, &free, tolerance)?;
            scored.iter_mut().for_each(|x| _ = self.region.normalise(&mut x.coefficients));
            let minimum = match scored {
                Some(minimum) if minimum.converged => minimum,
                scored => self.solve_in_rounds(
                    scored.map_or_else(|| start.clone(), |x| x.coefficients),
                    &free,
                    tolerance,
                )?,
            };
            if minimum.loss.is_finite() || retreats == 8 {
                return Ok(minimum);
            }
            // Most of the box is impossible for equations like `1 - a - b`, but its low corner is not.
            for &j in free.iter().filter(|&&j| self.region.lower[j].is_finite()) {
                start[j] = 0.5 * (start[j] + self.region.lower[j]);
            }
            retreats += 1;
        }
    }

    /// Ends when a whole round gains less than `tolerance`.
    fn solve_in_rounds(&self, start: Vec<f64>, free: &[usize], tolerance: f64) -> Result<Minimum> {
        let mut point = Point::at(self.objective, start)?;
        let mut settled = free.is_empty() || !point.loss.is_finite();
        let (mut left, mut length, mut gain, mut strayed) = (self.iterations, FIRST_ROUND, f64::INFINITY, 0);
        while left > 0 && !settled {
            let steps = length.min(left);
            let information = self.objective.information(&point.coefficients, free)?;
            // The further there is to go, the less the local curvature can be trusted.
            let coordinates = Coordinates::new(
                self.region,
                self.yardsticks,
                &point.coefficients,
                free,
                information,
                0.1 * gain,
            );
            let mut next = solve(self.objective, &coordinates, &point, 0.1 * tolerance, steps)?;
            let repaired = self.repaired(&next.coefficients)?;
            if repaired != next.coefficients {
                next = Point::at(self.objective, repaired)?;
            }
            let (before, after) = (self.feasible_loss(&point), self.feasible_loss(&next));
            // A round that ends outside the orders has not settled: the next one starts from there.
            let outside = before.is_infinite() || after.is_infinite();
            gain = if outside { f64::INFINITY } else { before - after };
            strayed = if after.is_infinite() { strayed + 1 } else { 0 };
            settled = gain < tolerance + 1e-13 * point.loss.abs() || strayed > 3 || !next.loss.is_finite();
            if outside || after < before {
                point = next;
            }
            (left, length) = (left - steps, length + length / 3);
        }
        let loss = self.feasible_loss(&point);
        Ok(Minimum { coefficients: point.coefficients, loss, converged: settled && loss.is_finite() })
    }

    fn repaired(&self, coefficients: &[f64]) -> Result<Vec<f64>> {
        let mut open = coefficients.to_vec();
        self.region.clamp(&mut open);
        self.region.normalise(&mut open);
        let mut closed = open.clone();
        self.region.close_orders(&mut closed);
        // The best fit can lie ever nearer to an order at which the data are impossible.
        let stays_open = closed != open
            && self.region.check_orders(&open).is_ok()
            && self.objective.value(&closed)?.is_infinite();
        Ok(if stays_open { open } else { closed })
    }

    fn feasible_loss(&self, point: &Point) -> f64 {
        if self.region.check_orders(&point.coefficients).is_ok() { point.loss } else { f64::INFINITY }
    }
}
