//! Losses that are made from another.

use nalgebra::DMatrix;

use super::loss::{Loss, positions};
use crate::Result;
use crate::params::{ParameterMap, Region, Ridge};

pub struct Penalised<'a> {
    pub inner: Box<dyn Loss + 'a>,
    pub map: &'a ParameterMap<'a>,
    pub ridge: Ridge,
}

impl Loss for Penalised<'_> {
    fn loss(&self, coefficients: &[f64]) -> Result<(f64, Vec<f64>)> {
        let ((loss, mut gradient), units) =
            (self.inner.loss(coefficients)?, self.map.log_units(coefficients));
        let total =
            loss + self.ridge.at(&self.map.logged(coefficients), |j, slope| gradient[j] += slope / units[j]);
        Ok((total.min(f64::INFINITY), gradient))
    }

    fn information(&self, coefficients: &[f64], free: &[usize]) -> Result<DMatrix<f64>> {
        let (mut information, units) =
            (self.inner.information(coefficients, free)?, self.map.log_units(coefficients));
        let position = positions(coefficients.len(), free);
        for pool in &self.ridge.pools {
            let members =
                || pool.members.iter().filter_map(|&(j, weight)| Some((position[j]?, weight, units[j])));
            for (column, weight, unit) in members() {
                for (row, other, other_unit) in members() {
                    let entry = weight * (f64::from(row == column) - other / pool.inertia);
                    information[(row, column)] += entry / (unit * other_unit);
                }
            }
        }
        Ok(information)
    }
}

/// The loss where the free shares are scaled to fill what the fixed ones leave. Without it, the
/// others could grow to undo the fixing of one.
pub struct Rescaled<'a> {
    pub inner: &'a dyn Loss,
    pub region: &'a Region<'a>,
}

impl Loss for Rescaled<'_> {
    fn loss(&self, coefficients: &[f64]) -> Result<(f64, Vec<f64>)> {
        let mut scaled = coefficients.to_vec();
        let factor = self.region.normalise(&mut scaled);
        if !(factor >= 0.0 && factor.is_finite()) {
            return Ok((f64::INFINITY, vec![0.0; scaled.len()]));
        }
        let (loss, mut gradient) = self.inner.loss(&scaled)?;
        let total = |of: &dyn Fn(usize) -> f64| self.region.free_shares().map(of).sum::<f64>();
        let mean = total(&|j| gradient[j] * coefficients[j]) / total(&|j| coefficients[j]);
        self.region.free_shares().for_each(|j| gradient[j] = factor * (gradient[j] - mean));
        Ok((loss, gradient))
    }

    fn information(&self, coefficients: &[f64], free: &[usize]) -> Result<DMatrix<f64>> {
        self.inner.information(coefficients, free)
    }
}
