//! Local minimisation within bounds and orders.
//!
//! A quasi-Newton solver is slow to learn the long, curved ridges of these models. So it runs in
//! short rounds, each in coordinates that whiten the information matrix where the last one ended.

use super::coordinates::{Coordinates, Yardstick};
use super::objective::Loss;
use super::solver::solve;
use crate::Result;
use crate::params::Region;

/// Steps in the first round. Each later one is a third longer.
const FIRST_ROUND: usize = 6;

#[derive(Clone)]
pub struct Point {
    pub coefficients: Vec<f64>,
    /// Infinite if the data are impossible here, or an order fails.
    pub loss: f64,
    pub converged: bool,
}

pub fn lowest(points: &[Point]) -> &Point {
    points.iter().min_by(|a, b| a.loss.total_cmp(&b.loss)).expect("at least one point")
}

#[derive(Clone, Copy)]
pub struct Optimiser<'a> {
    pub objective: &'a dyn Loss,
    pub region: &'a Region<'a>,
    pub yardsticks: &'a [Yardstick],
    pub iterations: usize,
}

impl Optimiser<'_> {
    /// Ends when a whole round gains less than `tolerance`.
    pub fn minimise(&self, start: &[f64], tolerance: f64) -> Result<Point> {
        let mut point = self.point(start.to_vec(), None)?;
        let free = self.region.free();
        if free.is_empty() || free.iter().any(|&j| !point.coefficients[j].is_finite()) {
            point.converged = point.loss.is_finite();
            return Ok(point);
        }
        let (mut left, mut length, mut gain) = (self.iterations, FIRST_ROUND, f64::INFINITY);
        while left > 0 {
            let steps = length.min(left);
            let information = self.objective.information(&point.coefficients, &free)?;
            // The further there is to go, the less the local curvature can be trusted.
            let coordinates = Coordinates::new(
                self.region,
                self.yardsticks,
                &point.coefficients,
                &free,
                information,
                0.1 * gain,
            );
            let (coefficients, loss) = solve(self.objective, &coordinates, 0.1 * tolerance, steps)?;
            let next = self.point(coefficients, Some(loss))?;
            gain = point.loss - next.loss;
            if gain > 0.0 || point.loss.is_infinite() {
                point = next;
            }
            if gain.is_nan() || gain < tolerance + 1e-13 * point.loss.abs() {
                point.converged = point.loss.is_finite();
                break;
            }
            (left, length) = (left - steps, length + length / 3);
        }
        Ok(point)
    }

    fn point(&self, given: Vec<f64>, loss: Option<f64>) -> Result<Point> {
        let mut coefficients = given.clone();
        self.region.clamp(&mut coefficients);
        self.region.close_orders(&mut coefficients);
        let loss = match loss {
            _ if self.region.check_orders(&coefficients).is_err() => f64::INFINITY,
            Some(loss) if coefficients == given => loss,
            _ => self.objective.loss(&coefficients)?.0,
        };
        Ok(Point { coefficients, loss, converged: false })
    }
}
