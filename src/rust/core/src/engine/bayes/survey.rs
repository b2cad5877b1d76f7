//! Finds the levels whose effects have several modes, given the rest of a draw.

use nalgebra::DMatrix;
use rand::RngExt;

use super::guide::measure;
use super::leap::{Bell, Level, Mode, Point, normalise, point};
use super::likelihood::Likelihood;
use super::posterior::Posterior;
use crate::engine::Study;
use crate::engine::solver::maximise;
use crate::math::random::{Stream, stream};
use crate::{Control, Result};

/// If none of this many levels has a second mode, the others are not searched.
const SCREENED: usize = 32;
const STARTS: usize = 32;
/// The squared distance, in standard deviations, within which two maxima are one mode.
const APART: f64 = 4.0;
/// A mode this far below the highest in log density is left out.
const NEGLIGIBLE: f64 = 15.0;
/// Proposals that measure a mode's mass, and those of them at which its guide is fitted.
const PROPOSALS: usize = 400;
const POINTS: usize = 24;

/// `draws` has each chain's last. Every level comes with effects from which a chain can leap.
pub fn survey<'a>(
    study: &'a Study<'a>,
    sets: &[usize],
    posterior: &Posterior<'a>,
    draws: &[&[f64]],
    seed: u64,
    control: &'a Control,
) -> Result<Vec<(Level<'a>, Vec<f64>)>> {
    let mut posterior = posterior.clone();
    let position = posterior.position(draws[0]);
    posterior.place(&position);
    let (population, users) = (&position[..posterior.population.dimensions()], study.sets_by_effect(sets));
    let mut found = Vec::new();
    for (factor, effects) in posterior.normal.iter().enumerate() {
        let search = |index: usize| {
            let first = effects.firsts[index];
            let likelihood = Likelihood::new(study, &users[first], control)?;
            let own = first..first + effects.covariance.size();
            let mut site = Site {
                posterior: posterior.with_only(likelihood.clone()),
                level: Level { factor, index, effects: own, likelihood, modes: Vec::new(), label: 0 },
                population,
                precision: &effects.covariance.precision,
                rng: stream(seed, first as u64),
            };
            Ok(site.explore(draws)?.map(|start| (site.level, start)))
        };
        let levels = effects.firsts.len();
        let mut surveyed = control.map(0..levels.min(SCREENED), search)?;
        if surveyed.iter().any(Option::is_some) {
            surveyed.extend(control.map(SCREENED..levels, search)?);
        }
        found.extend(surveyed.into_iter().flatten());
    }
    Ok(found)
}

struct Site<'a, 's> {
    /// With the level's own sets alone.
    posterior: Posterior<'a>,
    level: Level<'a>,
    population: &'s [f64],
    precision: &'s DMatrix<f64>,
    rng: Stream,
}

impl Site<'_, '_> {
    /// Sets the level's modes, and gives the highest, unless it is the only one and has every chain.
    fn explore(&mut self, draws: &[&[f64]]) -> Result<Option<Vec<f64>>> {
        let own = self.level.effects.clone();
        let origin = point(&vec![0.0; own.len()], self.population);
        let wide = Bell::new(&DMatrix::zeros(own.len(), origin.len()), &(self.precision / 2.0));
        let mut starts: Vec<Vec<f64>> = draws.iter().map(|draw| draw[own.clone()].to_vec()).collect();
        starts.extend(
            (0..STARTS).map(|_| wide.propose(&origin, &mut self.rng).as_slice()[..own.len()].to_vec()),
        );
        let mut ends = starts.into_iter().map(|start| self.climb(start)).collect::<Result<Vec<_>>>()?;
        let lowest_chain = ends[..draws.len()].iter().map(|end| end.0).fold(f64::INFINITY, f64::min);
        ends.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = ends[0].0 - NEGLIGIBLE;
        for (_, effects) in ends.iter().filter(|end| end.0 > least) {
            let peak = point(effects, self.population);
            if self.level.modes.iter().all(|mode| mode.home.distance(&peak) > APART) {
                let mode = self.mode_at(&[&peak])?;
                self.level.modes.push(mode);
            }
        }
        let stranded = lowest_chain.is_finite() && lowest_chain < least;
        if self.level.modes.len() < 2 && !stranded {
            return Ok(None);
        }
        (0..3).try_for_each(|_| self.refine(&origin))?;
        Ok((!self.level.modes.is_empty()).then(|| ends.swap_remove(0).1))
    }

    fn climb(&mut self, start: Vec<f64>) -> Result<(f64, Vec<f64>)> {
        maximise(start, |effects, gradient| {
            let (value, slopes) =
                self.level.conditional(effects, self.precision, &mut self.posterior.values)?;
            gradient.copy_from_slice(slopes.as_slice());
            Ok(value)
        })
    }

    fn mode_at(&mut self, points: &[&Point]) -> Result<Mode> {
        let (own, mut posterior) = (self.level.effects.clone(), self.posterior.clone());
        let draw = |point: &&Point| {
            let mut draw = posterior.values[..posterior.width].to_vec();
            draw[own.clone()].copy_from_slice(&point.as_slice()[..own.len()]);
            draw
        };
        let draws: Vec<_> = points.iter().map(draw).collect();
        let guide = measure(&mut posterior, &[own.start], own.len(), &draws)?.remove(0);
        Ok(Mode { home: Bell::new(&guide, self.precision), guide, weight: 1.0 })
    }

    /// Fits each guide to its mode's whole mass, by importance sampling. A peak's own shape is a
    /// poor guide to a plateau.
    fn refine(&mut self, origin: &Point) -> Result<()> {
        let (size, mut refined, mut log_masses) = (self.level.effects.len(), Vec::new(), Vec::new());
        for (label, Mode { home, .. }) in self.level.modes.clone().iter().enumerate() {
            let points: Vec<Point> = (0..PROPOSALS).map(|_| home.propose(origin, &mut self.rng)).collect();
            let log_weight = |point: &Point| {
                let (effects, values) = (&point.as_slice()[..size], &mut self.posterior.values);
                let log_density = self.level.conditional(effects, self.precision, values)?.0;
                Ok(log_density + self.level.memberships(point).1[label].ln() - home.log_proposal(point))
            };
            let (log_mass, shares) =
                normalise(points.iter().map(log_weight).collect::<Result<Vec<_>>>()?.into_iter());
            if log_mass.is_finite() {
                let picked = resample(&shares, &mut self.rng).map(|index| &points[index]).collect::<Vec<_>>();
                refined.push(self.mode_at(&picked)?);
                log_masses.push(log_mass);
            }
        }
        // A mode that is rare under this draw's population may be common under another's.
        let shares = normalise(log_masses.into_iter()).1;
        let weighted =
            |(mode, share): (Mode, f64)| (share > 1e-6).then(|| Mode { weight: share.powf(0.3), ..mode });
        self.level.modes = refined.into_iter().zip(shares).filter_map(weighted).collect();
        Ok(())
    }
}

/// Systematic resampling.
fn resample(shares: &[f64], rng: &mut Stream) -> impl Iterator<Item = usize> {
    let mut reached: f64 = rng.random();
    shares.iter().enumerate().flat_map(move |(index, share)| {
        let before = reached as usize;
        reached += share * POINTS as f64;
        std::iter::repeat_n(index, reached as usize - before)
    })
}
