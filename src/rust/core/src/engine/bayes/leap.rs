//! Moves between the modes of one level's effects, which no trajectory can cross.
//!
//! Each mode has a guide of its own, and the chain's state says whose guide sets the level's
//! coordinates. The posterior is multiplied by the probability of that label given the effects, which
//! sums to 1 and so leaves it as it is (Pompe, Holmes & Latuszynski, 2020). Between trajectories, an
//! independence sampler proposes effects from all the modes, and the label is drawn afresh.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::{ChiSquared, StandardNormal};

use super::likelihood::Likelihood;
use crate::Result;
use crate::math::random::Stream;

/// The degrees of freedom of proposals, whose tails must be heavier than the posterior's.
const FREEDOM: f64 = 12.0;
const ATTEMPTS: usize = 10;

/// A normal approximation to a mode: the matrix that standardises a level's `Point`.
#[derive(Clone)]
pub struct Bell(DMatrix<f64>);

/// A level's effects, the population's position, and -1.
pub type Point = DVector<f64>;

pub fn point(effects: &[f64], population: &[f64]) -> Point {
    [effects, population, &[-1.0]].concat().into()
}

impl Bell {
    pub fn new(guide: &DMatrix<f64>, precision: &DMatrix<f64>) -> Self {
        let (size, mut matrix) = (guide.nrows(), guide.clone());
        matrix.columns_mut(0, size).zip_apply(precision, |entry, added| *entry += added);
        let root = nalgebra::Cholesky::new_unchecked(matrix.columns(0, size).into_owned());
        Self(root.l_dirty().solve_lower_triangular_unchecked(&matrix))
    }

    /// The squared distance from the centre.
    pub fn distance(&self, point: &Point) -> f64 {
        (&self.0 * point).norm_squared()
    }

    fn log_height(&self) -> f64 {
        (0..self.0.nrows()).map(|k| self.0[(k, k)].ln()).sum()
    }

    /// Up to a constant that all bells of this size share.
    fn log_normal(&self, point: &Point) -> f64 {
        self.log_height() - 0.5 * self.distance(point)
    }

    /// The same for what `propose` draws.
    fn log_proposal(&self, point: &Point) -> f64 {
        let exponent = 0.5 * (FREEDOM + self.0.nrows() as f64);
        self.log_height() - exponent * (self.distance(point) / FREEDOM).ln_1p()
    }

    /// `from` with new effects.
    pub fn propose(&self, from: &Point, rng: &mut Stream) -> Point {
        let size = self.0.nrows();
        let stretch = (FREEDOM / rng.sample(ChiSquared::new(FREEDOM).expect("positive"))).sqrt();
        let wanted = DVector::from_fn(size, |_, _| stretch * rng.sample::<f64, _>(StandardNormal));
        let mut step = wanted - &self.0 * from;
        self.0.columns(0, size).solve_upper_triangular_unchecked_mut(&mut step);
        from + step.resize_vertically(from.len(), 0.0)
    }
}

#[derive(Clone)]
pub struct Mode {
    pub guide: DMatrix<f64>,
    /// Under the covariance that the mode was found with. It says which points belong to the mode.
    pub home: Bell,
    /// How often it is proposed.
    pub weight: f64,
}

/// A mixture of each mode's bell, and of a wider one that heeds the data less.
pub struct Proposals(Vec<(Bell, f64)>);

impl Proposals {
    pub fn new(modes: &[Mode], precision: &DMatrix<f64>) -> Self {
        let pair = |mode: &Mode| {
            [(1.0, 1.0), (0.3, 0.4)]
                .map(|(heed, share)| (Bell::new(&(&mode.guide * heed), precision), share * mode.weight))
        };
        Self(modes.iter().flat_map(pair).collect())
    }

    pub fn draw(&self, from: &Point, rng: &mut Stream) -> Point {
        self.0.choose_weighted(rng, |x| x.1).expect("positive weights").0.propose(from, rng)
    }

    /// Up to a constant.
    pub fn log_density(&self, point: &Point) -> f64 {
        normalise(self.0.iter().map(|(bell, weight)| weight.ln() + bell.log_proposal(point))).0
    }
}

#[derive(Clone)]
pub struct Level<'a> {
    pub factor: usize,
    pub index: usize,
    /// Its coefficients.
    pub effects: std::ops::Range<usize>,
    pub likelihood: Likelihood<'a>,
    pub modes: Vec<Mode>,
    pub label: usize,
}

/// The log of the sum of the exponentials, and each one's share of it.
pub fn normalise(logs: impl Iterator<Item = f64>) -> (f64, Vec<f64>) {
    let mut shares: Vec<f64> = logs.collect();
    let highest = shares.iter().copied().fold(f64::MIN, f64::max);
    shares.iter_mut().for_each(|log| *log = (*log - highest).exp());
    let total: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    (highest + total.ln(), shares)
}

impl Level<'_> {
    /// Writes the effects into `values`, and gives their log density given all else, with its gradient.
    pub fn conditional(
        &mut self,
        effects: &[f64],
        precision: &DMatrix<f64>,
        values: &mut [f64],
    ) -> Result<(f64, DVector<f64>)> {
        values[self.effects.clone()].copy_from_slice(effects);
        let (log_likelihood, slopes) = self.likelihood.at(values)?;
        let effects = DVector::from_column_slice(effects);
        let shrinkage = precision * &effects;
        let log_density = log_likelihood - 0.5 * shrinkage.dot(&effects);
        Ok((log_density, DVector::from_column_slice(&slopes[self.effects.clone()]) - shrinkage))
    }

    pub fn memberships(&self, point: &Point) -> (f64, Vec<f64>) {
        normalise(self.modes.iter().map(|mode| mode.home.log_normal(point)))
    }

    /// The log probability of the label, and its derivatives by the point.
    pub fn log_membership(&self, point: &Point) -> (f64, DVector<f64>) {
        let ((log_total, shares), mut slopes) = (self.memberships(point), DVector::zeros(point.len()));
        for (label, (Mode { home, .. }, share)) in self.modes.iter().zip(shares).enumerate() {
            slopes.gemv_tr(share - f64::from(label == self.label), &home.0, &(&home.0 * point), 1.0);
        }
        (self.modes[self.label].home.log_normal(point) - log_total, slopes)
    }

    /// Updates the effects in `values`, and the label.
    pub fn leap(
        &mut self,
        population: &[f64],
        precision: &DMatrix<f64>,
        values: &mut [f64],
        rng: &mut Stream,
    ) -> Result<()> {
        let size = self.effects.len();
        let proposals = Proposals::new(&self.modes, precision);
        let mut current = point(&values[self.effects.clone()], population);
        let mut log_ratio = |point: &Point| -> Result<f64> {
            Ok(self.conditional(&point.as_slice()[..size], precision, values)?.0
                - proposals.log_density(point))
        };
        let mut standing = log_ratio(&current)?;
        for _ in 0..ATTEMPTS {
            let proposed = proposals.draw(&current, rng);
            let rival = log_ratio(&proposed)?;
            if rng.random::<f64>().ln() < rival - standing {
                (current, standing) = (proposed, rival);
            }
        }
        values[self.effects.clone()].copy_from_slice(&current.as_slice()[..size]);
        let labelled: Vec<_> = self.memberships(&current).1.into_iter().enumerate().collect();
        self.label = labelled.choose_weighted(rng, |x| x.1).map_or(self.label, |x| x.0);
        Ok(())
    }
}
