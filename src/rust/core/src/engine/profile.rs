//! Profile intervals: how far a coefficient can go, with the others refitted, before the loss
//! has risen by a given amount.

use super::Study;
use super::loss::Criterion;
use super::optimise::{Minimum, Optimiser, ROUGH, lowest};
use super::starts::Starts;
use super::wrapped::Rescaled;
use crate::{Control, Result};

const TOLERANCE: f64 = 1e-5;
const CLOSE: f64 = 1e-4;
const ITERATIONS: usize = 300;
/// A profile that is still low this many yardsticks out (a factor of 160,000) has no end.
const FARTHEST: f64 = 12.0;

pub struct Interval {
    pub lower: f64,
    pub upper: f64,
    /// How far the best point met lies below the fit, in the units of `rise`.
    pub improvement: f64,
}

/// `wanted` pairs a group with a coefficient. `rises` has a value for each group, in log-likelihood
/// or half the squared error.
pub fn profile(
    study: &Study,
    criterion: Criterion,
    coefficients: &[f64],
    wanted: &[(usize, usize)],
    rises: &[f64],
    control: &Control,
) -> Result<Vec<Interval>> {
    control.expect(2 * wanted.len());
    let by_group = control.map(wanted.chunk_by(|a, b| a.0 == b.0), |wanted| {
        let group = wanted[0].0;
        let region = study.region(group);
        let objective = study.objective(group, criterion, control)?;
        let estimates = study.coefficients_of(group, coefficients);
        let starts = Starts::new(study, group, &region);
        let walk = Walk {
            starts: &starts,
            // In data large enough to sample, rival basins are seldom level, and costly to visit.
            has_rivals: objective.sampled(group, region.free().len(), 0)?.is_none(),
            optimiser: Optimiser {
                objective: &*objective,
                region: &region,
                yardsticks: &starts.yardsticks(),
                iterations: ITERATIONS,
            },
            estimates,
            least: objective.loss(estimates)?.0,
            rise: rises[group] / criterion.unit(),
        };
        let ends = control.map(wanted.iter().flat_map(|&(_, j)| [(j, -1.0), (j, 1.0)]), |(j, side)| {
            let end = walk.end(j, side);
            control.advance();
            end
        })?;
        let interval = |ends: &[(f64, f64)]| Interval {
            lower: ends[0].0,
            upper: ends[1].0,
            improvement: (walk.least - ends[0].1.min(ends[1].1)) * criterion.unit(),
        };
        Ok(ends.chunks(2).map(interval).collect::<Vec<_>>())
    })?;
    Ok(by_group.into_iter().flatten().collect())
}

struct Walk<'a> {
    starts: &'a Starts<'a>,
    has_rivals: bool,
    optimiser: Optimiser<'a>,
    estimates: &'a [f64],
    least: f64,
    rise: f64,
}

impl Walk<'_> {
    /// The end of the interval on one side, and the lowest loss met on the way. The search is on
    /// the root of the rise, which is nearly linear in the distance from the estimate.
    fn end(&self, j: usize, side: f64) -> Result<(f64, f64)> {
        let (region, yardstick) = (self.optimiser.region, self.optimiser.yardsticks[j]);
        let bound = if side < 0.0 { region.lower[j] } else { region.upper[j] };
        let origin = yardstick.position(self.estimates[j]);
        let to_bound = side * (yardstick.position(bound) - origin);
        let value = |distance: f64| {
            if distance >= to_bound { bound } else { yardstick.value(origin + side * distance) }
        };
        let limit = if bound.is_finite() { to_bound } else { FARTHEST };

        let (mut warm, mut deepest) = (self.estimates.to_vec(), self.least);
        // Each is a distance with its root of the rise, as a share of the root that is sought.
        let (mut inner, mut outer) = ((0.0, 0.0), None);
        let mut distance = limit.min(0.05);
        for step in 0..100 {
            if inner.0 >= limit {
                return Ok((bound, deepest));
            }
            let fixed = region.fixing(j, value(distance));
            let rescaled = Rescaled { inner: self.optimiser.objective, region: &fixed };
            let objective = if fixed.free_shares().count() > 0 { &rescaled } else { rescaled.inner };
            let optimiser = Optimiser { objective, region: &fixed, ..self.optimiser };
            let mut point = optimiser.minimise(&warm, TOLERANCE)?;
            if self.has_rivals && (self.root(&point) - 1.0).abs() < CLOSE {
                point = self.search_widely(optimiser, point)?;
                if self.root(&point) < 1.0 - CLOSE {
                    // The points further out were refitted in the wrong basin.
                    outer = None;
                }
            }
            deepest = deepest.min(point.loss);
            let root = self.root(&point);
            if (root - 1.0).abs() < CLOSE {
                break;
            } else if root < 1.0 {
                (inner, warm) = ((distance, root), point.coefficients);
            } else {
                outer = Some((distance, root));
            }
            distance = match outer {
                None => (inner.0 * (1.1 / inner.1).min(3.0)).min(inner.0 + 1.0).min(limit),
                Some((far, _)) if far - inner.0 < 1e-7 * far => return Ok((value(inner.0), deepest)),
                // Every third step bisects, since interpolation alone can stall on a curved profile.
                Some((far, high)) if step % 3 == 2 || high.is_infinite() => 0.5 * (inner.0 + far),
                Some((far, high)) => inner.0 + (far - inner.0) * (1.0 - inner.1) / (high - inner.1),
            };
        }
        Ok((value(distance), deepest))
    }

    fn root(&self, point: &Minimum) -> f64 {
        ((point.loss - self.least).max(0.0) / self.rise).sqrt()
    }

    /// A walk stays in one basin, and would end the interval too soon if another were lower there.
    fn search_widely(&self, optimiser: Optimiser, point: Minimum) -> Result<Minimum> {
        let hops = self.starts.hops(optimiser, &point.coefficients, usize::MAX)?;
        let mut ends = hops.iter().map(|hop| optimiser.minimise(hop, ROUGH)).collect::<Result<Vec<_>>>()?;
        ends.push(point);
        optimiser.minimise(&lowest(&ends).coefficients, TOLERANCE)
    }
}
