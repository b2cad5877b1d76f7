//! The log-likelihood of some sets, as a function of the coefficients and effects.

use std::sync::Arc;

use crate::engine::loss::Loss;
use crate::engine::{Criterion, Study};
use crate::params::Expansion;
use crate::{Control, Result};

#[derive(Clone)]
pub struct Likelihood<'a> {
    loss: Arc<dyn Loss + 'a>,
    expansion: Expansion<'a>,
    width: usize,
}

impl<'a> Likelihood<'a> {
    pub fn new(study: &'a Study<'a>, sets: &[usize], control: &'a Control) -> Result<Self> {
        let rows = sets.iter().flat_map(|&set| study.data.rows(set));
        Ok(Self {
            loss: study.objective_of(sets, Criterion::Likelihood, control)?.into(),
            expansion: Expansion::new(&study.map, study.effects.as_ref(), rows),
            width: study.width(),
        })
    }

    /// With the derivatives. `values` has room for the cells, which are filled in.
    pub fn at(&mut self, values: &mut [f64]) -> Result<(f64, Vec<f64>)> {
        self.expansion.expand(values);
        let (loss, mut gradient) = self.loss.loss(values)?;
        self.expansion.pull_back(values, &mut gradient);
        gradient.truncate(self.width);
        gradient.iter_mut().for_each(|slope| *slope = -*slope);
        Ok((-loss, gradient))
    }
}
