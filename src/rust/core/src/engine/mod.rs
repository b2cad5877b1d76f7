//! Fitting, prediction and simulation, written once for every model.

mod blocks;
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
mod scoring;
mod simulate;
mod solver;
mod starts;
mod workspace;

pub use estimate::{Estimate, Search, estimate, refit};
pub use fia::{Complexity, complexity};
pub use information::{Precision, unidentified};
pub use loss::Criterion;
pub use optimise::Minimum;
pub use pointwise::{log_likelihoods, log_probabilities};
pub use profile::{Interval, profile};
pub use simulate::{Simulated, simulate};

use std::ops::Range;

use self::loss::Loss;
use crate::model::{Data, Model};
use crate::params::{ParameterMap, Region};
use crate::{Control, Result};

/// A model with its data. Groups are fitted, predicted and simulated each by itself.
pub struct Study<'a> {
    pub model: Box<dyn Model>,
    pub data: Data<'a>,
    pub map: ParameterMap<'a>,
    /// The sets of each group.
    pub groups: Vec<Range<usize>>,
}

impl Study<'_> {
    fn region(&self, group: usize) -> Region<'_> {
        Region::new(&self.map, &*self.model, &self.data, &self.groups[group])
    }

    fn objective<'s>(
        &'s self,
        group: usize,
        criterion: Criterion,
        control: &'s Control,
    ) -> Result<Box<dyn Loss + 's>> {
        Ok(match counts::CountLoss::new(self, self.groups[group].clone(), criterion, control) {
            Some(loss) => Box::new(loss),
            None => Box::new(blocks::BlockLoss::new(self, group, criterion, control)?),
        })
    }

    /// One group's part of the coefficients of all groups.
    fn coefficients_of<'c>(&self, group: usize, coefficients: &'c [f64]) -> &'c [f64] {
        &coefficients[group * self.map.coefficients()..][..self.map.coefficients()]
    }

    /// Each group's sets, `size` at a time, with its coefficients, which must keep their orders.
    fn batches<'c>(&self, size: usize, coefficients: &'c [f64]) -> Result<Vec<(Vec<usize>, &'c [f64])>> {
        let mut batches = Vec::new();
        for (group, sets) in self.groups.iter().enumerate() {
            let coefficients = self.coefficients_of(group, coefficients);
            self.region(group).check_orders(coefficients)?;
            let batch = |first: usize| ((first..sets.end.min(first + size)).collect(), coefficients);
            batches.extend(sets.clone().step_by(size).map(batch));
        }
        Ok(batches)
    }
}

/// The gradient of one group's log-likelihood, as a fit computes it.
pub fn gradient(study: &Study, group: usize, coefficients: &[f64], control: &Control) -> Result<Vec<f64>> {
    let objective = study.objective(group, Criterion::Likelihood, control)?;
    Ok(objective.loss(coefficients)?.1.iter().map(|slope| -slope).collect())
}
