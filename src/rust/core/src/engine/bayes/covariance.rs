//! The covariance of one factor's effects, as standard deviations and partial correlations.
//!
//! A correlation's coordinate is the inverse tanh of a partial correlation. Under an LKJ prior those
//! are independent betas (Lewandowski, Kurowicka & Joe, 2009).

use std::f64::consts::{LN_2, PI};
use std::ops::Range;

use nalgebra::DMatrix;
use statrs::function::beta::ln_beta;
use statrs::function::gamma::{checked_gamma_lr, ln_gamma};

use crate::params::{Placed, Prior};

#[derive(Clone, Copy)]
pub enum CorrelationPrior {
    Lkj {
        eta: f64,
    },
    /// An inverse Wishart with the identity as its scale, whose rows and columns are multiplied by
    /// factors uniform below `scale`. Those are integrated out. The SDs' own priors must be flat.
    ScaledWishart {
        df: f64,
        scale: f64,
    },
}

#[derive(Clone)]
struct Pair {
    row: usize,
    column: usize,
    /// The prior's exponent of one minus the squared partial correlation.
    exponent: f64,
    partial: f64,
    /// The derivative of the root's entry by the coordinate.
    slope: f64,
}

#[derive(Clone)]
pub struct Covariance {
    sds: Vec<Prior>,
    sets: Vec<(Range<usize>, CorrelationPrior)>,
    pairs: Vec<Pair>,
    log_constant: f64,
    placed: Vec<Placed>,
    /// The Cholesky factor and its inverse.
    root: DMatrix<f64>,
    inverse_root: DMatrix<f64>,
    pub precision: DMatrix<f64>,
    /// The prior's derivatives by the precision's diagonal and by the SDs' logs.
    prior_slopes: Vec<(f64, f64)>,
}

impl Covariance {
    /// Effects are correlated within each of `sets`, which cover them all in order.
    pub fn new(sds: Vec<Prior>, sets: Vec<(Range<usize>, CorrelationPrior)>) -> Self {
        let (mut pairs, mut log_constant) = (Vec::new(), 0.0);
        for (set, prior) in &sets {
            let size = set.len() as f64;
            let eta = match *prior {
                CorrelationPrior::Lkj { eta } => eta,
                CorrelationPrior::ScaledWishart { df, scale } => {
                    log_constant += size * (0.5 * LN_2 - scale.ln() + ln_gamma(0.5 * (df + 1.0)));
                    log_constant -= 0.25 * size * (size - 1.0) * PI.ln();
                    log_constant -= (0..set.len()).map(|k| ln_gamma(0.5 * (df - k as f64))).sum::<f64>();
                    0.5 * (1.0 - df - size)
                }
            };
            for (row, column) in set.clone().flat_map(|row| (set.start..row).map(move |column| (row, column)))
            {
                let exponent = eta + 0.5 * (set.end - 2 - column) as f64;
                if let CorrelationPrior::Lkj { .. } = prior {
                    log_constant -= (2.0 * exponent - 1.0) * LN_2 + ln_beta(exponent, exponent);
                }
                pairs.push(Pair { row, column, exponent, partial: 0.0, slope: 0.0 });
            }
        }
        let zeros = DMatrix::zeros(sds.len(), sds.len());
        Self {
            prior_slopes: vec![(0.0, 0.0); sds.len()],
            sds,
            sets,
            pairs,
            log_constant,
            placed: Vec::new(),
            root: zeros.clone(),
            inverse_root: zeros.clone(),
            precision: zeros,
        }
    }

    pub fn size(&self) -> usize {
        self.sds.len()
    }

    pub fn dimensions(&self) -> usize {
        self.sds.len() + self.pairs.len()
    }

    /// Returns the log prior of `position`, plus half the log determinant of the precision `levels` times.
    pub fn place(&mut self, position: &[f64], levels: f64) -> f64 {
        self.placed.clear();
        self.placed.extend(self.sds.iter().zip(position).map(|(prior, &x)| prior.place(x, 0.0)));
        let mut log_density = self.log_constant + self.placed.iter().map(|sd| sd.log_density).sum::<f64>();
        self.placed.iter().enumerate().for_each(|(k, sd)| self.root[(k, k)] = sd.value);
        for (pair, &x) in self.pairs.iter_mut().zip(&position[self.sds.len()..]) {
            let (small, rest) = ((-x.abs()).exp(), self.root[(pair.row, pair.row)]);
            let secant = 2.0 * small / (1.0 + small * small);
            pair.partial = ((1.0 - small * small) / (1.0 + small * small)).copysign(x);
            pair.slope = rest * secant * secant;
            self.root[(pair.row, pair.column)] = rest * pair.partial;
            self.root[(pair.row, pair.row)] = rest * secant;
            log_density += 2.0 * pair.exponent * secant.ln();
        }
        self.inverse_root.fill_with_identity();
        self.root.solve_lower_triangular_unchecked_mut(&mut self.inverse_root);
        self.inverse_root.tr_mul_to(&self.inverse_root, &mut self.precision);
        log_density + self.wishart_terms()
            - levels * (0..self.size()).map(|k| self.root[(k, k)].ln()).sum::<f64>()
    }

    fn wishart_terms(&mut self) -> f64 {
        let mut total = 0.0;
        for (set, prior) in &self.sets {
            let CorrelationPrior::ScaledWishart { df, scale } = *prior else {
                continue;
            };
            for k in set.clone() {
                let (shape, precision) = (0.5 * (df + 1.0), self.precision[(k, k)]);
                let reach = 0.5 * precision * scale * scale;
                let log_mass = checked_gamma_lr(shape, reach).map_or(f64::NAN, f64::ln);
                let gain = (shape * reach.ln() - reach - ln_gamma(shape) - log_mass).exp();
                total += log_mass - shape * (precision * self.placed[k].value.powi(2)).ln();
                self.prior_slopes[k] = ((gain - shape) / precision, -2.0 * shape);
            }
        }
        total
    }

    /// The derivatives by the position of what `place` returned and of the rest, whose own by the
    /// precision are `d_precision`, which must be symmetric.
    pub fn pull_back(&self, d_precision: &mut DMatrix<f64>, levels: f64, out: &mut [f64]) {
        self.prior_slopes.iter().enumerate().for_each(|(k, slopes)| d_precision[(k, k)] += slopes.0);
        // Transposed, and without its factor of -2.
        let d_root = &self.inverse_root * &*d_precision * &self.precision;
        let (by_sd, by_pair) = out.split_at_mut(self.size());
        for (k, total) in by_sd.iter_mut().enumerate() {
            *total = -2.0 * d_root[(k, k)] * self.root[(k, k)] - levels;
        }
        for (pair, out) in self.pairs.iter().zip(by_pair).rev() {
            let d_entry = -2.0 * d_root[(pair.column, pair.row)];
            *out = d_entry * pair.slope - pair.partial * (by_sd[pair.row] + 2.0 * pair.exponent);
            by_sd[pair.row] += d_entry * self.root[(pair.row, pair.column)];
        }
        for ((total, sd), slopes) in by_sd.iter_mut().zip(&self.placed).zip(&self.prior_slopes) {
            *total = sd.by_coordinate((*total + slopes.1) / sd.value);
        }
    }

    /// The SDs and then the correlations, after `place`.
    pub fn report(&self, out: &mut Vec<f64>) {
        out.extend(self.placed.iter().map(|sd| sd.value));
        out.extend(self.pairs.iter().map(|&Pair { row, column, .. }| {
            self.root.row(row).dot(&self.root.row(column))
                / (self.placed[row].value * self.placed[column].value)
        }));
    }

    /// The position of what `report` gives.
    pub fn position(&self, reported: &[f64]) -> Vec<f64> {
        let mut matrix = DMatrix::identity(self.size(), self.size());
        for (pair, &correlation) in self.pairs.iter().zip(&reported[self.size()..]) {
            matrix[(pair.row, pair.column)] = correlation;
        }
        let root = nalgebra::Cholesky::new_unchecked(matrix).unpack();
        let partial = |&Pair { row, column, .. }: &Pair| {
            (root[(row, column)] / root.row(row).columns_range(column..).norm()).atanh()
        };
        let sds = self.sds.iter().zip(reported).map(|(prior, &sd)| prior.coordinate_near(sd, 0.0));
        sds.chain(self.pairs.iter().map(partial)).collect()
    }
}
