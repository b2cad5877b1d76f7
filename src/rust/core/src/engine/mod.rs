//! Fitting, prediction and simulation, written once for every model.

pub mod bayes;
mod blocks;
mod concave;
mod coordinates;
mod counts;
mod estimate;
mod fia;
mod information;
mod layout;
mod loss;
mod optimise;
mod pointwise;
mod profile;
mod restricted;
mod scores;
mod scoring;
mod simulate;
mod simulated;
mod solver;
mod starts;
mod workspace;
mod wrapped;

pub use concave::covariance;
pub use estimate::{Estimate, Search, estimate, refit};
pub use fia::{Complexity, complexity};
pub use information::{Precision, unidentified};
pub use loss::Criterion;
pub use optimise::Minimum;
pub use pointwise::{latent_values, log_likelihoods, log_probabilities, parameter_means};
pub use profile::{Interval, profile};
pub use simulate::{Simulated, simulate};
pub use simulated::{Assessment, assess};

use std::ops::Range;

use self::loss::Loss;
use crate::model::{Data, Model};
use crate::params::{Effects, Expansion, ParameterMap, Penalty, Region, Ridge};
use crate::{Control, Result};

/// A model with its data. Groups are fitted, predicted and simulated each by itself.
pub struct Study<'a> {
    pub model: Box<dyn Model>,
    pub data: Data<'a>,
    pub map: ParameterMap<'a>,
    /// Only the sampler, and the engines that take given coefficients, know of these.
    pub effects: Option<Effects<'a>>,
    /// The sets of each group.
    pub groups: Vec<Range<usize>>,
    /// Only point estimates and their profiles know of this.
    pub penalty: Penalty<'a>,
    /// The values that leave a simpler model, NaN for the coefficients that it keeps. Empty for none.
    pub nested: &'a [f64],
    /// Whether Newton's method alone finds the maximum likelihood: see the module of that name.
    pub concave: bool,
}

impl Study<'_> {
    fn region(&self, group: usize) -> Region<'_> {
        let map = self.effects.as_ref().map_or(&self.map, |effects| &effects.population);
        Region::new(map, &*self.model, &self.data, &self.groups[group])
    }

    fn expansion(&self, sets: &Range<usize>) -> Expansion<'_> {
        Expansion::new(&self.map, self.effects.as_ref(), self.data.rows_of(sets))
    }

    /// How many coefficients and effects a group has.
    fn width(&self) -> usize {
        self.effects.as_ref().map_or(self.map.coefficients(), |x| x.population.coefficients() + x.count)
    }

    fn objective<'s>(
        &'s self,
        group: usize,
        criterion: Criterion,
        control: &'s Control,
    ) -> Result<Box<dyn Loss + 's>> {
        let inner = self.objective_of(&self.groups[group].clone().collect::<Vec<_>>(), criterion, control)?;
        if self.penalty.weights.is_empty() {
            return Ok(inner);
        }
        let ridge = Ridge::new(self.penalty, &self.region(group));
        Ok(Box::new(wrapped::Penalised { inner, map: &self.map, ridge }))
    }

    fn objective_of<'s>(
        &'s self,
        sets: &[usize],
        criterion: Criterion,
        control: &'s Control,
    ) -> Result<Box<dyn Loss + 's>> {
        Ok(match counts::CountLoss::new(self, sets, criterion, control) {
            Some(loss) => Box::new(loss),
            None => Box::new(blocks::BlockLoss::new(self, sets, criterion, control)?),
        })
    }

    /// For each coefficient that is an effect, those of `sets` that it enters.
    fn sets_by_effect(&self, sets: &[usize]) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.width()];
        for (set, row) in sets.iter().flat_map(|&set| self.data.rows(set).map(move |row| (set, row))) {
            for term in self.effects.iter().flat_map(|effects| &effects.terms) {
                for (effect, _) in term.entries(self.map.terms[term.parameter].cell(row)) {
                    if users[effect].last() != Some(&set) {
                        users[effect].push(set);
                    }
                }
            }
        }
        users
    }

    /// One group's part of the coefficients of all groups.
    fn coefficients_of<'c>(&self, group: usize, coefficients: &'c [f64]) -> &'c [f64] {
        &coefficients[group * self.width()..][..self.width()]
    }

    /// Each group's sets, `size` at a time. `draws` has the coefficients of all groups once or more
    /// over, and they must keep their orders.
    fn batches<'c>(&self, size: usize, draws: &'c [f64]) -> Result<Vec<Batch<'c>>> {
        let mut batches = Vec::new();
        for (group, sets) in self.groups.iter().enumerate() {
            let all = draws.chunks(self.groups.len() * self.width());
            let (draws, region): (Vec<_>, _) =
                (all.map(|all| self.coefficients_of(group, all)).collect(), self.region(group));
            draws.iter().try_for_each(|draw| region.check_orders(draw))?;
            let batch =
                |first: usize| Batch { sets: first..sets.end.min(first + size), draws: draws.clone() };
            batches.extend(sets.clone().step_by(size).map(batch));
        }
        Ok(batches)
    }
}

struct Batch<'c> {
    sets: Range<usize>,
    draws: Vec<&'c [f64]>,
}

/// Joins every part's first replicate, then every part's second, and so on.
fn interleave<'a>(parts: impl Iterator<Item = &'a [f64]> + Clone, replicates: usize) -> Vec<f64> {
    let mut out = Vec::with_capacity(parts.clone().map(<[f64]>::len).sum());
    for replicate in 0..replicates {
        for part in parts.clone() {
            let length = part.len() / replicates;
            out.extend_from_slice(&part[replicate * length..][..length]);
        }
    }
    out
}

/// The gradient of one group's log-likelihood, as a fit computes it.
pub fn gradient(study: &Study, group: usize, coefficients: &[f64], control: &Control) -> Result<Vec<f64>> {
    let objective = study.objective(group, Criterion::Likelihood, control)?;
    Ok(objective.loss(coefficients)?.1.iter().map(|slope| -slope).collect())
}
