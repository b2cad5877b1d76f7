//! Minimises a simulated loss: every start on few runs, the best few on more, and the best on all.
//!
//! Each descent is Levenberg and Marquardt's, on differences whose widths follow the noise. All
//! points of one descent share their random numbers.

use nalgebra::DMatrix;

use super::REPORTED;
use super::ensemble::Ensemble;
use super::slopes::{Surface, WIDEST};
use crate::engine::information::Precision;
use crate::engine::loss::PRECISION;
use crate::engine::starts::Starts;
use crate::engine::{Criterion, Estimate, Minimum, Search, Study};
use crate::math::quadratic::{self, Constraint};
use crate::{Control, Error, Result};

/// Each start is the best of this many points.
const CANDIDATES: usize = 8;
const MOST_SETS: usize = 500;
const FEWEST_RUNS: usize = 768;
/// The most iterations on few, on more and on all runs.
const ITERATIONS: [usize; 3] = [20, 20, 30];
/// A start that ends within this much of the best loss fits as well.
const LEVEL: f64 = 2.0;
const PATIENCE: usize = 3;

#[derive(Clone)]
struct Descent {
    minimum: Minimum,
    widths: Vec<f64>,
    damping: f64,
}

pub fn estimate(study: &Study, search: &Search, control: &Control) -> Result<Vec<Estimate>> {
    each_group(study, search, control, |surface, starts, ends, Descent { minimum, widths, .. }| {
        let (region, unit) = (surface.region, search.criterion.unit());
        let mut precision = match minimum.loss.is_finite() {
            true => surface.precision(&minimum.coefficients, &widths)?,
            false => Precision::unknown(region.lower.len(), false),
        };
        // A curved ridge, or a second optimum, does not show at the estimate.
        for end in ends.iter().filter(|end| end.loss < LEVEL) {
            for &j in &surface.free {
                if (end.coefficients[j] - minimum.coefficients[j]).powi(2)
                    > 16.0 * precision.covariance[(j, j)]
                {
                    precision.set_unidentified(j);
                }
            }
        }
        precision.covariance /= unit;
        Ok(Estimate {
            infinite: Vec::new(),
            coefficients: region.without_unused(minimum.coefficients),
            loss: minimum.loss * unit,
            converged: minimum.converged,
            lower: region.lower.clone(),
            upper: region.upper.clone(),
            precision,
            starts: starts.concat(),
            start_losses: ends.iter().map(|end| (minimum.loss + end.loss) * unit).collect(),
        })
    })
}

pub fn refit(study: &Study, search: &Search, control: &Control) -> Result<Vec<Minimum>> {
    each_group(study, search, control, |surface, _, _, Descent { minimum, .. }| {
        let coefficients = surface.region.without_unused(minimum.coefficients);
        Ok(Minimum { coefficients, loss: minimum.loss * search.criterion.unit(), ..minimum })
    })
}

/// Passes each group's starts, their ends with losses counted from the best's, and the refined best
/// to `finish`.
fn each_group<T: Send>(
    study: &Study,
    search: &Search,
    control: &Control,
    finish: impl Fn(&Surface, &[Vec<f64>], &[Minimum], Descent) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let finalists = search.starts.div_ceil(4);
    control.expect(study.groups.len() * (search.starts + finalists + 1));
    let ensembles = control.map(&study.groups, |sets| Ensemble::new(study, sets.clone(), control))?;
    if let Some(count) = ensembles.iter().map(Ensemble::kinds_of_set).find(|&count| count > MOST_SETS) {
        return Err(Error::TooManySets { count, limit: MOST_SETS });
    }
    control.map(ensembles.iter().enumerate(), |(group, ensemble)| {
        let region = study.region(group);
        let (source, all) = (Starts::new(study, group, &region), ensemble.model.runs());
        let [few, more] = [64, 8].map(|divisor| (all / divisor).max(FEWEST_RUNS).min(all));
        let surface = Surface {
            ensemble,
            criterion: search.criterion,
            region: &region,
            yardsticks: source.yardsticks(),
            free: region.free(),
        };
        let descend = |from: Descent, stage: usize, runs: usize| {
            surface
                .descend(from, runs, ITERATIONS[stage].min(search.iterations))
                .inspect(|_| control.advance())
        };
        let score = |point: &[f64]| Ok(surface.losses(&[point], few / 3)?[0]);
        let mut starts = source.screened(search.starts, CANDIDATES, search.seed, control, score)?;
        search.impose_first_start(study, group, &mut starts[0]);
        let mut ends = control.map(&starts, |start| {
            let minimum = Minimum { coefficients: start.clone(), loss: f64::INFINITY, converged: false };
            let mut end =
                descend(Descent { minimum, widths: vec![0.1; surface.free.len()], damping: 0.01 }, 0, few)?;
            end.minimum.loss = surface.losses(&[&end.minimum.coefficients], more)?[0];
            Ok(end)
        })?;
        let mut ranks: Vec<usize> = (0..ends.len()).collect();
        ranks.sort_by(|&a, &b| ends[a].minimum.loss.total_cmp(&ends[b].minimum.loss));
        let refined = control.map(&ranks[..finalists], |&index| descend(ends[index].clone(), 1, more))?;
        ranks.iter().zip(refined).for_each(|(&index, end)| ends[index] = end);
        let best = ends.iter().min_by(|a, b| a.minimum.loss.total_cmp(&b.minimum.loss)).expect("a start");
        let above_best =
            |end: &Descent| Minimum { loss: end.minimum.loss - best.minimum.loss, ..end.minimum.clone() };
        let shortfalls: Vec<Minimum> = ends.iter().map(above_best).collect();
        let mut best = descend(best.clone(), 2, all)?;
        best.minimum.loss = surface.loss(&surface.terms(&[&best.minimum.coefficients], REPORTED, 0..all)?[0]);
        finish(&surface, &starts, &shortfalls, best)
    })
}

impl Surface<'_> {
    /// Has converged when `PATIENCE` iterations in a row gain less than the noise of `runs` could explain.
    fn descend(&self, from: Descent, runs: usize, iterations: usize) -> Result<Descent> {
        let Descent { minimum: Minimum { coefficients, .. }, mut widths, mut damping } = from;
        let (mut loss, mut idle) = (self.losses(&[&coefficients], runs)?[0], 0);
        let mut path = vec![coefficients];
        for _ in 0..iterations {
            if idle == PATIENCE || self.free.is_empty() || !loss.is_finite() {
                break;
            }
            let (here, earlier) = (&path[path.len() - 1], &path[path.len().saturating_sub(3)]);
            let slopes = self.slopes(here, &widths, 0..runs)?;
            let information = slopes.information();
            self.adapt(&mut widths, &information, slopes.total_weight, runs);
            let dampings = [0.03, 0.5, 8.0].map(|factor| damping * factor);
            let try_step = |damping: f64| {
                let ridge = DMatrix::identity(widths.len(), widths.len()) * (damping * slopes.total_weight);
                let step = quadratic::minimise(&information + ridge, &slopes.gradient, &self.walls(here));
                self.moved(here, |axis| step.as_ref().map_or(0.0, |step| step[axis]))
            };
            let mut trials = Vec::from(dampings.map(try_step));
            // Noise passes for curvature and so shortens steps along a ridge. This one follows the ridge.
            let travel = |axis: usize| {
                self.position(axis, trials[1][self.free[axis]])
                    - self.position(axis, earlier[self.free[axis]])
            };
            trials.push(self.moved(&trials[1], travel));
            let losses = self.losses(&trials, runs)?;
            let best =
                (0..trials.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b])).expect("some trials");
            let gain = loss - losses[best];
            idle = if gain > self.tolerance(slopes.total_weight, runs) { 0 } else { idle + 1 };
            damping = if gain > 0.0 { *dampings.get(best).unwrap_or(&damping) } else { 50.0 * damping };
            damping = damping.clamp(1e-5, 100.0);
            if gain > 0.0 {
                loss = losses[best];
                path.push(trials.swap_remove(best));
            }
        }
        let converged = loss.is_finite() && (idle > 0 || self.free.is_empty());
        let minimum = Minimum { coefficients: path.pop().expect("a path has its start"), loss, converged };
        Ok(Descent { minimum, widths, damping: damping.min(0.003) })
    }

    /// Aims at the change in a typical log term that balances a difference's noise against its bias.
    fn adapt(&self, widths: &mut [f64], information: &DMatrix<f64>, total_weight: f64, runs: usize) {
        // Only a few of the runs end near any one time.
        let useful = runs as f64 / if self.ensemble.study.data.is_timed() { 50.0 } else { 1.0 };
        for (width, information) in widths.iter_mut().zip(&information.diagonal()) {
            let wanted = 0.8 * useful.powf(-0.25) * (total_weight / information).sqrt();
            *width = wanted.min(3.0 * *width).clamp(1e-4, WIDEST);
        }
    }

    fn tolerance(&self, total_weight: f64, runs: usize) -> f64 {
        let trials_in_a_set = match self.criterion {
            Criterion::Likelihood => total_weight / self.ensemble.kinds_of_set() as f64,
            Criterion::LeastSquares => 0.2 * PRECISION,
        };
        0.03 + 0.5 * trials_in_a_set / runs as f64
    }

    /// A step stays within the bounds, and within one yardstick.
    fn walls(&self, at: &[f64]) -> Vec<Constraint> {
        let of_axis = |(axis, &j): (usize, &usize)| {
            let room = |bound: f64| (self.position(axis, bound) - self.position(axis, at[j])).abs().min(1.0);
            [
                Constraint::difference(Some(axis), None, room(self.region.upper[j])),
                Constraint::difference(None, Some(axis), room(self.region.lower[j])),
            ]
        };
        self.free.iter().enumerate().flat_map(of_axis).collect()
    }
}
