//! Draws from each group's posterior, a chain to a task.

use rand::RngExt;

use super::chain::{Stage, Trace, Walker, share_tuning};
use super::posterior::Posterior;
use super::survey::survey;
use super::{Priors, guide};
use crate::engine::Study;
use crate::engine::solver::maximise;
use crate::engine::starts::Starts;
use crate::math::convergence::{Convergence, Diagnostics};
use crate::math::random::{Stream, stream};
use crate::params::Region;
use crate::{Control, Error, Result};

/// A mode this far below the highest in log density gets no chain.
const NEGLIGIBLE: f64 = 4.0;

pub struct Sampling {
    pub chains: usize,
    pub warmup: usize,
    pub draws: usize,
    pub starts: usize,
    pub acceptance: f64,
    pub seed: u64,
    /// Each group's number in the whole job, of which this study may be a part.
    pub numbers: Vec<usize>,
}

pub struct Sample {
    /// For each quantity, one chain's draws after another's.
    pub draws: Vec<Vec<f64>>,
    pub convergence: Vec<Convergence>,
    pub divergent: Vec<bool>,
    pub gradients: u64,
}

/// `None` for a group whose data are impossible wherever a chain was tried.
pub fn sample(
    study: &Study,
    priors: &Priors,
    sampling: &Sampling,
    control: &Control,
) -> Result<Vec<Option<Sample>>> {
    let chains = study.groups.len() * sampling.chains;
    control.expect(chains * (sampling.warmup + sampling.draws));
    let diagnostics = Diagnostics::new(sampling.chains, sampling.draws);
    control.map(0..study.groups.len(), |group| {
        let traces = match run_chains(study, group, priors, sampling, control) {
            Err(Error::NoStart) => return Ok(None),
            traces => traces?,
        };
        let column = |at: usize| traces.iter().flat_map(|trace| &trace.draws).map(|draw| draw[at]).collect();
        let draws: Vec<Vec<f64>> = (0..traces[0].draws[0].len()).map(column).collect();
        Ok(Some(Sample {
            convergence: control.map(&draws, |draws| Ok(diagnostics.of(draws)))?,
            draws,
            divergent: traces.iter().flat_map(|trace| &trace.divergent).copied().collect(),
            gradients: traces.iter().map(|trace| trace.gradients).sum(),
        }))
    })
}

fn run_chains(
    study: &Study,
    group: usize,
    priors: &Priors,
    sampling: &Sampling,
    control: &Control,
) -> Result<Vec<Trace>> {
    let (region, sets) = (study.region(group), study.groups[group].clone().collect::<Vec<_>>());
    let posterior = Posterior::new(study, group, &region, priors, control)?;
    let modes = modes(study, group, &region, &posterior, sampling, control)?;
    let tasks = study.groups.len() * sampling.chains;
    let pilot =
        if posterior.dimensions() > posterior.population.dimensions() { sampling.warmup / 5 } else { 0 };
    let mut walkers = control.map(0..sampling.chains, |chain| {
        // Groups have streams of their own, so that differences between them are independent.
        let rng = stream(sampling.seed, (1 + sampling.numbers[group] * sampling.chains + chain) as u64);
        control
            .as_one_of(tasks, || begin(posterior.clone(), &modes[chain % modes.len()], pilot, rng, control))
    })?;
    let mut leaping = Vec::new();
    if pilot > 0 && !priors.alone {
        let draws: Vec<&[f64]> =
            walkers.iter().flat_map(|x| x.trace.draws.last()).map(Vec::as_slice).collect();
        leaping = survey(study, &sets, &posterior, &draws, !sampling.seed, control)?;
    }
    let (warmup, acceptance) = (sampling.warmup - 2 * pilot, sampling.acceptance);
    let stage = Stage { tuning: warmup, after: sampling.draws, depth: 10, acceptance };
    let each = |walkers: &mut [Walker], work: &(dyn Fn(&mut Walker) -> Result<()> + Sync)| {
        control.map(walkers, |walker| control.as_one_of(tasks, || work(walker)))
    };
    if leaping.is_empty() {
        each(&mut walkers, &|walker| walker.run(&stage, control))?;
    } else {
        for walker in &mut walkers {
            walker.posterior.adopt(&leaping, &mut walker.position, &mut walker.rng)?;
        }
        let settling = warmup / 6;
        each(&mut walkers, &|walker| {
            walker.run(&Stage { tuning: warmup - settling, after: 0, ..stage }, control)
        })?;
        share_tuning(&mut walkers);
        // The population moves slowly when most of its members change modes.
        let is_rough = posterior.normal.iter().any(|factor| 2 * leaping.len() > factor.firsts.len());
        each(&mut walkers, &|walker| {
            walker.run_leaping(settling + sampling.draws, if is_rough { 3 } else { 1 }, control)
        })?;
    }
    walkers.iter_mut().for_each(|walker| walker.trace.keep_last(sampling.draws));
    Ok(walkers.into_iter().map(|walker| walker.trace).collect())
}

/// The population's positions at the distinct modes that matter, the highest first. Random starts
/// would strand chains at lesser modes, or where the likelihood is flat.
fn modes(
    study: &Study,
    group: usize,
    region: &Region,
    posterior: &Posterior,
    sampling: &Sampling,
    control: &Control,
) -> Result<Vec<Vec<f64>>> {
    let starts = Starts::new(study, group, region).spread(sampling.starts, sampling.seed);
    let mut ends = control.map(&starts, |start| {
        let mut pooled = posterior.pooled(&starts[0]);
        let start = pooled.population.position(start);
        maximise(start, |position, gradient| pooled.log_density(position, gradient))
    })?;
    ends.retain(|end| end.0.is_finite());
    ends.sort_by(|a, b| b.0.total_cmp(&a.0));
    let highest = ends.first().ok_or(Error::NoStart)?.0;
    ends.dedup_by(|a, b| a.1.iter().zip(&b.1).all(|(a, b)| (a - b).abs() < 0.1));
    Ok(ends.into_iter().filter(|end| end.0 > highest - NEGLIGIBLE).map(|end| end.1).collect())
}

/// Starts a chain near `mode`. Two pilot runs each improve the coordinates of the effects.
fn begin<'a>(
    mut posterior: Posterior<'a>,
    mode: &[f64],
    pilot: usize,
    mut rng: Stream,
    control: &Control,
) -> Result<Walker<'a>> {
    let centre = posterior.beginning(mode);
    let position = scatter(&mut posterior, &centre, &mut rng)?;
    let mut walker = Walker::new(posterior, position, rng);
    for depth in [5, 6].into_iter().filter(|_| pilot > 0) {
        walker.run(&Stage { tuning: pilot, after: 0, depth, acceptance: 0.8 }, control)?;
        walker.trace.keep_last(pilot / 2);
        guide::adapt(&mut walker.posterior, &walker.trace.draws)?;
        walker.position = walker.posterior.position(&walker.trace.draws[pilot / 2 - 1]);
    }
    Ok(walker)
}

/// A possible point around `centre`, so that chains which agree have had to find each other.
fn scatter(posterior: &mut Posterior, centre: &[f64], rng: &mut Stream) -> Result<Vec<f64>> {
    let mut gradient = vec![0.0; centre.len()];
    for attempt in 0..50 {
        let reach = 0.4 * 0.7f64.powi(attempt);
        let position: Vec<f64> = centre.iter().map(|x| x + rng.random_range(-reach..reach)).collect();
        if posterior.log_density(&position, &mut gradient)?.is_finite() {
            return Ok(position);
        }
    }
    Err(Error::NoStart)
}
