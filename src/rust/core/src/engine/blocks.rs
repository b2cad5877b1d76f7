//! The loss of a model that works in blocks.

use nalgebra::DMatrix;

use super::Study;
use super::layout::{Layout, Packing};
use super::loss::{Criterion, Loss, PRECISION, outlier_weight, positions, sample_sets};
use super::scores::Scores;
use super::workspace::{Runner, Terms};
use crate::math::lanes::{Lanes, dot};
use crate::model::Request;
use crate::{Control, Result};

pub struct BlockLoss<'a> {
    runner: Runner<'a>,
    criterion: Criterion,
}

impl<'a> BlockLoss<'a> {
    pub fn new(
        study: &'a Study<'a>,
        sets: &[usize],
        criterion: Criterion,
        control: &'a Control,
    ) -> Result<Self> {
        let packing = match criterion {
            Criterion::LeastSquares => Packing::Separate,
            Criterion::Likelihood if study.data.is_timed() => Packing::Timed,
            Criterion::Likelihood => Packing::Pooled,
        };
        // A set without choices has no proportions to fit.
        let is_filled =
            |set: &usize| study.data.response[study.data.rows(*set)].iter().any(|&share| share > 0.0);
        let filled: Option<Vec<usize>> =
            (packing == Packing::Separate).then(|| sets.iter().copied().filter(is_filled).collect());
        let layout = Layout::new(study, filled.as_deref().unwrap_or(sets), packing, control)?;
        Ok(Self { runner: Runner::new(study, layout, packing == Packing::Timed, control), criterion })
    }
}

impl Loss for BlockLoss<'_> {
    fn loss(&self, coefficients: &[f64]) -> Result<(f64, Vec<f64>)> {
        let request = Request { gradient: true, unchosen: self.criterion == Criterion::LeastSquares };
        let empty = || (0.0, vec![0.0; coefficients.len()]);
        let parts = self.runner.fold(coefficients, request, empty, |(loss, gradient), terms| {
            let (added, slopes) = self.loss_of(&terms);
            *loss += added;
            self.runner.study.map.pull_back(
                terms.block,
                terms.gradient,
                terms.link_slopes,
                &slopes,
                gradient,
            );
        })?;
        let (mut loss, mut gradient) = empty();
        for part in parts {
            loss += part.0;
            gradient.iter_mut().zip(part.1).for_each(|(total, slope)| *total += slope);
        }
        let finite = loss.is_finite() && self.varying().all(|j| gradient[j].is_finite());
        Ok((if finite { loss } else { f64::INFINITY }, gradient))
    }

    fn value(&self, coefficients: &[f64]) -> Result<f64> {
        let request = Request { gradient: false, unchosen: self.criterion == Criterion::LeastSquares };
        let parts =
            self.runner.fold(coefficients, request, || 0.0, |loss, terms| *loss += self.loss_of(&terms).0)?;
        Ok(parts.iter().sum::<f64>().min(f64::INFINITY))
    }

    fn has_kinks(&self) -> bool {
        self.runner.study.model.has_kinks(self.runner.layout.most_options())
    }

    fn sampled(&self, group: usize, free: usize, seed: u64) -> Result<Option<Box<dyn Loss + '_>>> {
        let (study, control) = (self.runner.study, self.runner.control);
        let distinct: usize = self.runner.layout.blocks.iter().map(|block| block.len).sum();
        let Some(sample) = sample_sets(study.groups[group].clone(), distinct, free, seed) else {
            return Ok(None);
        };
        Ok(Some(Box::new(Self::new(study, &sample, self.criterion, control)?)))
    }

    fn information(&self, coefficients: &[f64], free: &[usize]) -> Result<DMatrix<f64>> {
        let position = positions(coefficients.len(), free);
        let request = Request { gradient: true, unchosen: true };
        let empty = || (DMatrix::zeros(free.len(), free.len()), Scores::new(free.len()));
        let parts = self.runner.fold(coefficients, request, empty, |(information, scores), terms| {
            let add = |index: usize, lanes, factor, slopes: &Lanes| {
                if let Some(at) = position[index] {
                    scores.add(at, lanes, factor, slopes);
                }
            };
            self.runner.study.map.for_each_score(terms.block, terms.gradient, terms.link_slopes, add);
            let weight =
                |lane| if lane < terms.block.len { self.information_weight(&terms, lane) } else { 0.0 };
            scores.drain_products(&Lanes::from_fn(weight), information);
        })?;
        Ok(parts.into_iter().fold(empty().0, |total, part| total + part.0))
    }
}

impl BlockLoss<'_> {
    fn varying(&self) -> impl Iterator<Item = usize> {
        let map = &self.runner.study.map;
        (0..map.coefficients()).filter(|&j| map.lower[j] < map.upper[j])
    }

    /// The terms' loss, and its derivatives with respect to their logs.
    fn loss_of(&self, terms: &Terms) -> (f64, Lanes) {
        let in_use = |l: usize, value: f64| if l < terms.block.len { value } else { 0.0 };
        let slopes = match (self.criterion, terms.option) {
            (_, None) => Lanes::from_fn(|l| in_use(l, -1.0)),
            (Criterion::Likelihood, Some(option)) => Lanes::from_fn(|l| -terms.block.response[option][l]),
            (Criterion::LeastSquares, Some(option)) => {
                let predicted = Lanes::from_fn(|l| in_use(l, terms.log[l].exp()));
                let error = Lanes::from_fn(|l| predicted[l] - terms.block.response[option][l]);
                let slopes = Lanes::from_fn(|l| PRECISION * error[l] * predicted[l]);
                return (0.5 * PRECISION * dot(&error, &error), slopes);
            }
        };
        (dot(&slopes, terms.log), slopes)
    }

    fn information_weight(&self, terms: &Terms, lane: usize) -> f64 {
        match (self.criterion, terms.option) {
            (_, None) => outlier_weight(terms.log[lane]),
            (Criterion::LeastSquares, _) => PRECISION * (2.0 * terms.log[lane]).exp(),
            (Criterion::Likelihood, _) => {
                terms.log[lane].exp() * terms.block.response.iter().map(|counts| counts[lane]).sum::<f64>()
            }
        }
    }
}
