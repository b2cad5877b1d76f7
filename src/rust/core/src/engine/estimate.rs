//! Point estimates from several starts, for each group.

use super::information::{Precision, flatness, precision};
use super::loss::{Criterion, Loss};
use super::optimise::{FINE, Minimum, Optimiser, ROUGH, lowest};
use super::restricted::{better_corner, nested_fit};
use super::starts::Starts;
use super::{Study, concave, simulated};
use crate::params::Ridge;
use crate::{Control, Result};

/// The distance, in yardsticks, at which two estimates count as different.
const APART: f64 = 0.02;
/// For a rugged model, each start is the best of this many points.
const CANDIDATES: usize = 20;
/// From this many sets on, a sample has the basins of the whole, and so can serve the hops too.
const VAST: usize = 50_000;

pub struct Search<'a> {
    pub criterion: Criterion,
    pub starts: usize,
    /// Values for the first start, NaN where there are none. Several are recycled over the groups.
    pub first_start: &'a [f64],
    /// Each group's number in the whole job, of which this study may be a part.
    pub numbers: Vec<usize>,
    pub iterations: usize,
    pub seed: u64,
    /// Whether to find the covariance, which only a concave study can do without.
    pub covariance: bool,
}

impl Search<'_> {
    pub(super) fn impose_first_start(&self, study: &Study, group: usize, start: &mut [f64]) {
        let given = study
            .coefficients_of(self.numbers[group] % (self.first_start.len() / start.len()), self.first_start);
        for (value, &given) in start.iter_mut().zip(given).filter(|(_, given)| !given.is_nan()) {
            *value = given;
        }
    }
}

pub struct Estimate {
    /// NaN for a free coefficient that the group's data never use.
    pub coefficients: Vec<f64>,
    /// Minus the log-likelihood, or half the squared error. Infinite if no start was possible.
    pub loss: f64,
    pub converged: bool,
    /// The coefficients that were found to have no finite estimate.
    pub infinite: Vec<usize>,
    /// The group's own bounds, which response times can narrow.
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    pub precision: Precision,
    /// One start's coefficients after another's, and the loss that each led to.
    pub starts: Vec<f64>,
    pub start_losses: Vec<f64>,
}

pub fn estimate(study: &Study, search: &Search, control: &Control) -> Result<Vec<Estimate>> {
    if study.model.stepped().is_some() {
        return simulated::estimate(study, search, control);
    }
    if study.concave && search.criterion == Criterion::Likelihood {
        return concave::estimate(study, search, control);
    }
    each_group(study, search, control, |optimiser, source, starts, ends, best| {
        let (region, unit) = (optimiser.region, search.criterion.unit());
        let best = snap_to_bounds(optimiser, best)?;
        let mut precision = precision(optimiser, &best, search.criterion)?;
        precision.covariance /= unit;
        for j in ambiguous(optimiser, &best, ends)? {
            precision.set_unidentified(j);
        }
        if precision.unidentified.contains(&true) {
            precision.redundant = flatness(optimiser, source)?.1;
        }
        let penalty = Ridge::new(study.penalty, region).value(&study.map, &best.coefficients);
        Ok(Estimate {
            loss: (best.loss - penalty).min(f64::INFINITY) * unit,
            infinite: Vec::new(),
            converged: best.converged && precision.is_minimum,
            coefficients: region.without_unused(best.coefficients),
            lower: region.lower.clone(),
            upper: region.upper.clone(),
            precision,
            starts: starts.concat(),
            start_losses: ends.iter().map(|end| (end.loss - penalty) * unit).collect(),
        })
    })
}

/// The minima alone, for resampling. Their losses are in the same units as an [`Estimate`]'s.
pub fn refit(study: &Study, search: &Search, control: &Control) -> Result<Vec<Minimum>> {
    if study.model.stepped().is_some() {
        return simulated::refit(study, search, control);
    }
    if study.concave && search.criterion == Criterion::Likelihood {
        return concave::refit(study, search, control);
    }
    each_group(study, search, control, |optimiser, _, _, _, best| {
        let penalty = Ridge::new(study.penalty, optimiser.region).value(&study.map, &best.coefficients);
        let coefficients = optimiser.region.without_unused(best.coefficients);
        Ok(Minimum { coefficients, loss: (best.loss - penalty) * search.criterion.unit(), ..best })
    })
}

/// Passes each group's starts, their ends and the refined best end to `finish`.
fn each_group<T: Send>(
    study: &Study,
    search: &Search,
    control: &Control,
    finish: impl Fn(Optimiser, &Starts, &[Vec<f64>], &[Minimum], Minimum) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    control.expect(study.groups.len() * (search.starts + 1));
    control.map(0..study.groups.len(), |group| {
        let (region, objective) = (study.region(group), study.objective(group, search.criterion, control)?);
        let source = Starts::new(study, group, &region);
        let optimiser = Optimiser {
            objective: &*objective,
            region: &region,
            yardsticks: &source.yardsticks(),
            iterations: search.iterations,
        };
        let sample = objective.sampled(group, region.free().len(), search.seed)?;
        // Every group gets the same stream, so that its fit does not depend on which others there are.
        let count = search.starts - source.hop_count(search.starts);
        let score = |point: &[f64]| sample.as_deref().unwrap_or(&*objective).value(point);
        let mut starts = match study.model.is_rugged() {
            true => source.screened(count, CANDIDATES, search.seed, control, score)?,
            false => source.spread(count, search.seed),
        };
        search.impose_first_start(study, group, &mut starts[0]);
        let mut ends = descend(optimiser, sample.as_deref(), &starts, 1, control)?;
        let hops = source.hops(optimiser, &lowest(&ends).coefficients, search.starts - count)?;
        let for_hops = sample.as_deref().filter(|_| study.groups[group].len() >= VAST);
        ends.extend(descend(optimiser, for_hops, &hops, 0, control)?);
        starts.extend(hops);
        // A better end of these further searches replaces the last start's.
        let last = ends.len() - 1;
        let nested = nested_fit(study, optimiser, &source)?;
        let nested = nested.map(|start| Ok((optimiser.minimise(&start, ROUGH)?, start))).transpose()?;
        if let Some(better) = nested.filter(|found| found.0.loss < lowest(&ends).loss) {
            (ends[last], starts[last]) = better;
        }
        while search.starts > 1
            && let Some(better) = better_corner(study, optimiser, lowest(&ends), control)?
        {
            (ends[last], starts[last]) = better;
        }
        let best = optimiser.minimise(&lowest(&ends).coefficients, FINE)?;
        finish(optimiser, &source, &starts, &ends, best).inspect(|_| control.advance())
    })
}

/// The rough minimum that each start leads to. With a sample, they are followed on that, and only
/// their distinct ends on all the data. The first `direct`, which may be the user's, skip the sample.
fn descend(
    optimiser: Optimiser,
    sample: Option<&dyn Loss>,
    starts: &[Vec<f64>],
    direct: usize,
    control: &Control,
) -> Result<Vec<Minimum>> {
    let Some(sample) = sample else {
        return control.map(starts, |start| optimiser.minimise(start, ROUGH).inspect(|_| control.advance()));
    };
    let on_sample = Optimiser { objective: sample, ..optimiser };
    let near = control.map(&starts[direct..], |start| on_sample.minimise(start, ROUGH))?;
    let alike = |index: usize| (0..index).find(|&other| (near[other].loss - near[index].loss).abs() < ROUGH);
    let distinct =
        (0..near.len()).filter(|&index| alike(index).is_none()).map(|index| &near[index].coefficients);
    let mut finished = control
        .map(starts[..direct].iter().chain(distinct), |start| optimiser.minimise(start, ROUGH))?
        .into_iter();
    let mut ends: Vec<Minimum> = Vec::new();
    for twin in std::iter::repeat_n(None, direct).chain((0..near.len()).map(alike)) {
        ends.push(twin.map_or_else(
            || finished.next().expect("one for each distinct end"),
            |other| ends[other + direct].clone(),
        ));
        control.advance();
    }
    Ok(ends)
}

/// The coefficients in which another start ends elsewhere with the same loss. The information at
/// `best` cannot show that, if `best` is where a ridge meets a bound or the other is a mirror image.
fn ambiguous(optimiser: Optimiser, best: &Minimum, ends: &[Minimum]) -> Result<Vec<usize>> {
    let free = optimiser.region.free();
    let gap = |other: &Minimum, j: usize| {
        let position = |point: &Minimum| optimiser.yardsticks[j].position(point.coefficients[j]);
        (position(other) - position(best)).abs()
    };
    let distance = |other: &Minimum| free.iter().map(|&j| gap(other, j)).fold(0.0, f64::max);
    let level = ends.iter().filter(|end| end.loss < best.loss + 0.1 * ROUGH && distance(end) > APART);
    let Some(farthest) = level.max_by(|a, b| distance(a).total_cmp(&distance(b))) else {
        return Ok(Vec::new());
    };
    let rival = optimiser.minimise(&farthest.coefficients, FINE)?;
    let is_tied = (rival.loss - best.loss).abs() < 10.0 * FINE && distance(&rival) > APART;
    Ok(free.iter().copied().filter(|&j| is_tied && gap(&rival, j) > 0.1 * APART).collect())
}

/// Where the loss is level at a bound, a solver only creeps towards it. Moves each coefficient
/// that is near a bound onto it, if the fit is then as good.
fn snap_to_bounds(optimiser: Optimiser, mut best: Minimum) -> Result<Minimum> {
    let mut region = optimiser.region.clone();
    for j in optimiser.region.free() {
        let value = best.coefficients[j];
        for bound in [optimiser.region.lower[j], optimiser.region.upper[j]] {
            if value == bound || (value - bound).abs() > 0.03 * optimiser.yardsticks[j].at(value) {
                continue;
            }
            let narrowed = region.fixing(j, bound);
            let snapped = Optimiser { region: &narrowed, ..optimiser }.minimise(&best.coefficients, FINE)?;
            if snapped.loss.is_finite() && snapped.loss <= best.loss + 10.0 * FINE {
                (best.coefficients, best.loss, region) = (snapped.coefficients, snapped.loss, narrowed);
            }
        }
    }
    Ok(best)
}
