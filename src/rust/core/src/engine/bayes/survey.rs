//! Finds the levels whose effects have several modes, given the rest of a draw.

use nalgebra::DMatrix;
use rand::RngExt;

use super::guide::measure;
use super::leap::{Bell, Level, Mode, Point, Proposals, normalise, point};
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
/// Rounds of importance sampling, the proposals in each, and those at which a guide is fitted.
const ROUNDS: usize = 10;
const PROPOSALS: usize = 800;
const POINTS: usize = 24;
const MOST_MODES: usize = 8;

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
                highest: Vec::new(),
                is_split: false,
            };
            site.find_modes(draws).map(|()| site)
        };
        let levels = effects.firsts.len();
        let mut sites = control.map(0..levels.min(SCREENED), search)?;
        if sites.iter().any(|site| site.is_split) {
            sites.extend(control.map(SCREENED..levels, search)?);
        }
        // Where many levels have several modes, the others have ridges and plateaus.
        let is_rough = 4 * sites.iter().filter(|site| site.is_split).count() > levels;
        sites.retain(|site| (site.is_split || is_rough) && !site.level.modes.is_empty());
        found.extend(control.map(sites, |mut site| {
            (0..ROUNDS).try_for_each(|round| site.refine(round + 2 < ROUNDS))?;
            Ok((site.level, site.highest))
        })?);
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
    highest: Vec<f64>,
    /// Whether it has several modes, or a chain is stuck at a negligible one.
    is_split: bool,
}

impl Site<'_, '_> {
    fn find_modes(&mut self, draws: &[&[f64]]) -> Result<()> {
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
        self.is_split = self.level.modes.len() > 1 || lowest_chain < least;
        self.highest = ends.swap_remove(0).1;
        Ok(())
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
        let mut guide = measure(&mut posterior, &[own.start], own.len(), &draws)?.remove(0);
        // On a curved ridge the mean gradient points off it, so the points themselves set the centre.
        let centre = points.iter().copied().sum::<Point>() / points.len() as f64;
        let miss = &guide * &centre + self.precision * centre.rows(0, own.len());
        guide.column_mut(centre.len() - 1).axpy(1.0, &miss, 1.0);
        Ok(Mode { home: Bell::new(&guide, self.precision), guide, weight: 1.0 })
    }

    /// Fits each guide to its whole mass by importance sampling, since a peak's own shape is a poor
    /// guide to a plateau. A point that the proposals neglect becomes a mode (Raftery & Bao, 2010).
    fn refine(&mut self, may_grow: bool) -> Result<()> {
        let (size, proposals) = (self.highest.len(), Proposals::new(&self.level.modes, self.precision));
        let origin = point(&self.highest, self.population);
        let points: Vec<Point> = (0..PROPOSALS).map(|_| proposals.draw(&origin, &mut self.rng)).collect();
        let mut log_weights = Vec::new();
        for point in &points {
            let own = self.level.conditional(
                &point.as_slice()[..size],
                self.precision,
                &mut self.posterior.values,
            )?;
            log_weights.push(own.0 - proposals.log_density(point));
        }
        let (log_mass, weights) = normalise(log_weights.into_iter());
        if !log_mass.is_finite() {
            return Ok(());
        }
        let memberships: Vec<_> = points.iter().map(|point| self.level.memberships(point).1).collect();
        let mut modes = Vec::new();
        for label in 0..self.level.modes.len() {
            let shares: Vec<f64> =
                weights.iter().zip(&memberships).map(|(weight, of)| weight * of[label]).collect();
            let mass: f64 = shares.iter().sum();
            // A mode that is rare under this draw's population may be common under another's.
            if mass > 1e-6 {
                let picked: Vec<_> =
                    resample(&shares, mass, &mut self.rng).map(|index| &points[index]).collect();
                modes.push(Mode { weight: mass.powf(0.3), ..self.mode_at(&picked)? });
            }
        }
        let (weight, neglected) =
            weights.iter().zip(&points).max_by(|a, b| a.0.total_cmp(b.0)).expect("points");
        if may_grow && modes.len() < MOST_MODES && *weight > 0.03 {
            modes.push(self.mode_at(&[neglected])?);
        }
        self.level.modes = modes;
        Ok(())
    }
}

/// Systematic resampling.
fn resample(shares: &[f64], total: f64, rng: &mut Stream) -> impl Iterator<Item = usize> {
    let mut reached: f64 = rng.random();
    shares.iter().enumerate().flat_map(move |(index, share)| {
        let before = reached as usize;
        reached += share / total * POINTS as f64;
        std::iter::repeat_n(index, reached as usize - before)
    })
}
