//! Posteriors, with or without group effects, sampled by the No-U-Turn Sampler.

mod beta_effects;
mod chain;
mod covariance;
mod guide;
mod leap;
mod likelihood;
mod normal_effects;
mod population;
mod posterior;
mod sample;
mod survey;

pub use covariance::{CorrelationPrior, Covariance};
pub use population::CoefficientPrior;
pub use sample::{Sample, Sampling, sample};

use self::posterior::Posterior;
use super::Study;
use crate::params::{Link, Prior};
use crate::{Control, Result};

pub struct Priors {
    pub coefficients: Vec<CoefficientPrior>,
    pub normal: Vec<(Levels, Covariance)>,
    pub beta: Vec<BetaPrior>,
    /// Whether to leave out the likelihood.
    pub alone: bool,
}

/// A factor's effects are coefficients from `first` on, one level's after another's.
pub struct Levels {
    pub first: usize,
    pub count: usize,
}

pub struct BetaPrior {
    pub levels: Levels,
    pub coefficient: usize,
    pub link: Link,
    pub shapes: [Prior; 2],
}

/// A log density and its gradient at a position.
pub type Density<'a> = dyn FnMut(&[f64], &mut [f64]) -> Result<f64> + 'a;

/// Passes `body` the positions of one group's `draws`, on coordinates that make them as nearly
/// normal as can be, and the log density on those coordinates.
pub fn with_density<T>(
    study: &Study,
    group: usize,
    priors: &Priors,
    draws: &[&[f64]],
    control: &Control,
    body: impl FnOnce(Vec<Vec<f64>>, &mut Density) -> Result<T>,
) -> Result<T> {
    let region = study.region(group);
    let mut posterior = Posterior::new(study, group, &region, priors, control)?;
    // Bridge sampling fits its proposal to the first half, and needs the second to be fresh.
    guide::adapt(&mut posterior, &draws[..draws.len().div_ceil(2)])?;
    let positions = draws.iter().map(|draw| posterior.position(draw)).collect();
    body(positions, &mut |position, gradient| posterior.log_density(position, gradient))
}
