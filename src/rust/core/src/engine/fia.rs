//! The geometric complexity in the Fisher information approximation (FIA): the log of the
//! integral, over the allowed coefficients, of the root determinant of one choice's information.

use std::f64::consts::{FRAC_PI_2, PI};

use super::Study;
use super::loss::{Criterion, Loss, positions};
use crate::math::elementary::log_add;
use crate::math::normal;
use crate::params::Region;
use crate::{Control, Error, Result};

/// Independently scrambled Sobol sequences, whose spread gives the standard error.
const REPLICATES: usize = 16;
const FIRST_DRAWS: u32 = 256;
/// All that one scrambling provides.
const MOST_DRAWS: u32 = 1 << 16;

pub struct Complexity {
    pub log_integral: f64,
    pub std_error: f64,
    /// How many coefficients the integral is over.
    pub coefficients: usize,
}

/// Doubles the draws until the standard error is at most `target`, or they run out.
pub fn complexity(
    study: &Study,
    groups: &[usize],
    target: f64,
    seed: u32,
    control: &Control,
) -> Result<Vec<Complexity>> {
    control.expect(groups.len());
    control.map(groups, |&group| {
        let (region, objective) =
            (study.region(group), study.objective(group, Criterion::Likelihood, control)?);
        let sampler = Sampler::new(&region)?;
        let choices: f64 = study.data.response[study.data.rows_of(&study.groups[group])].iter().sum();
        // A draw's cost grows with the square of the coefficients, and more draws help ever less.
        let most_draws =
            (MOST_DRAWS * 1024 / sampler.free.len().pow(2).max(1024) as u32).max(2 * FIRST_DRAWS);
        let (mut sums, mut drawn) = (vec![f64::NEG_INFINITY; REPLICATES], 0);
        loop {
            let draws = drawn..(2 * drawn).max(FIRST_DRAWS);
            sums = control.map(sums.iter().enumerate(), |(replicate, &sum)| {
                let seed = seed.wrapping_mul(REPLICATES as u32).wrapping_add(replicate as u32);
                draws.clone().try_fold(sum, |sum, index| {
                    Ok(log_add(sum, sampler.log_weight(&*objective, index, seed)?))
                })
            })?;
            drawn = draws.end;
            let log_mean = sums.iter().copied().fold(f64::NEG_INFINITY, log_add) - (REPLICATES as f64).ln();
            let squares: f64 = sums.iter().map(|sum| (sum - log_mean).exp_m1().powi(2)).sum();
            let std_error = (squares / (REPLICATES * (REPLICATES - 1)) as f64).sqrt();
            // Stopping on the first small estimate would favour runs that have missed the large weights.
            if std_error.is_nan() || (std_error <= target && drawn > FIRST_DRAWS) || drawn >= most_draws {
                control.advance();
                let per_choice = 0.5 * sampler.free.len() as f64 * choices.ln();
                return Ok(Complexity {
                    log_integral: log_mean - f64::from(drawn).ln() - per_choice,
                    std_error,
                    coefficients: sampler.free.len(),
                });
            }
        }
    })
}

/// Draws each coefficient from an arcsine distribution, whose density has the same poles as the
/// integrand, cut off below at the coefficients that it may not fall under.
struct Sampler {
    free: Vec<usize>,
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// Lesser coefficients come first.
    steps: Vec<Step>,
    /// Drawn from a Dirichlet distribution with the same poles. The last follows from the others, and
    /// is not in `free`.
    shares: Vec<usize>,
}

struct Step {
    coefficient: usize,
    lesser: Vec<usize>,
    /// How many coefficients must fit above this one.
    greater: usize,
}

impl Sampler {
    fn new(region: &Region) -> Result<Self> {
        let unsupported = || Error::Unsupported("bounded region of at most 256 coefficients");
        let (mut free, orders) = (region.free(), region.ordered_coefficients().ok_or_else(unsupported)?);
        let (shares, dimensions) = (region.free_shares().collect::<Vec<_>>(), free.len());
        free.retain(|j| !shares.contains(j));
        let (mut lower, mut upper) = (region.lower.clone(), region.upper.clone());
        // above[i][j]: coefficient j may not fall under i, directly or through others.
        let mut above = vec![vec![false; lower.len()]; lower.len()];
        for &(i, j) in &orders {
            let onward = above[j].clone();
            for (_, row) in above.iter_mut().enumerate().filter(|(k, row)| *k == i || row[i]) {
                row.iter_mut().zip(&onward).for_each(|(flag, onward)| *flag |= onward);
                row[j] = true;
            }
        }
        for (i, row) in above.iter().enumerate() {
            for j in (0..row.len()).filter(|&j| row[j]) {
                (lower[j], upper[i]) = (lower[j].max(region.lower[i]), upper[i].min(region.upper[j]));
            }
        }
        if dimensions > sobol_burley::NUM_DIMENSIONS as usize
            || free.iter().any(|&j| !(upper[j] - lower[j]).is_finite())
        {
            return Err(unsupported());
        }
        let position = positions(lower.len(), &free);
        let step = |&coefficient: &usize| Step {
            coefficient,
            lesser: orders
                .iter()
                .filter(|order| order.1 == coefficient && position[order.0].is_some())
                .map(|order| order.0)
                .collect(),
            greater: free.iter().filter(|&&j| above[coefficient][j]).count(),
        };
        let mut steps: Vec<Step> = free.iter().map(step).collect();
        steps.sort_by_key(|step| std::cmp::Reverse(step.greater));
        free.extend(shares.iter().rev().skip(1));
        Ok(Self { free, lower, upper, steps, shares })
    }

    /// Returns the log of their weight.
    fn draw_shares(&self, point: &mut [f64], index: u32, seed: u32) -> f64 {
        let Some(&last) = self.shares.last() else { return 0.0 };
        for (dimension, &j) in (self.steps.len() as u32..).zip(&self.shares) {
            let uniform = f64::from(sobol_burley::sample(index, dimension, seed)) + 2e-8;
            point[j] = normal::quantile(0.5 * uniform).powi(2);
        }
        let (total, half) =
            (self.shares.iter().map(|&j| point[j]).sum::<f64>(), 0.5 * self.shares.len() as f64);
        self.shares.iter().for_each(|&j| point[j] /= total);
        let log_density = libm::lgamma(half)
            - half * PI.ln()
            - self.shares.iter().map(|&j| 0.5 * point[j].ln()).sum::<f64>();
        // The information holds the last share still, which stretches volumes by its size.
        -log_density - point[last].ln()
    }

    /// The log of the integrand over the density, at one point of the sequence.
    fn log_weight(&self, objective: &dyn Loss, index: u32, seed: u32) -> Result<f64> {
        let (mut point, mut log_weight, mut uniforms) = (self.lower.clone(), 0.0, [0.0; 4]);
        let mut weight = 1.0;
        for (dimension, step) in self.steps.iter().enumerate() {
            if dimension % 4 == 0 {
                uniforms = sobol_burley::sample_4d(index, dimension as u32 / 4, seed);
            }
            let uniform = f64::from(uniforms[dimension % 4]) + 2e-8;
            let j = step.coefficient;
            let (lower, width) = (self.lower[j], self.upper[j] - self.lower[j]);
            let floor = step.lesser.iter().map(|&i| point[i]).fold(lower, f64::max);
            let room = if floor > lower {
                1.0 - ((floor - lower) / width).min(1.0).sqrt().asin() / FRAC_PI_2
            } else {
                1.0
            };
            // The least of `greater + 1` uniform draws, which for a chain is the same as sorting.
            let (count, rest) = ((step.greater + 1) as f64, 1.0 - uniform);
            let left = if step.greater == 0 { rest } else { rest.powf(1.0 / count) };
            let (sine, cosine) = (FRAC_PI_2 * (1.0 - room * left)).sin_cos();
            point[j] = lower + width * sine * sine;
            weight *= PI * width * sine * cosine * room * left / (count * rest);
            if dimension % 8 == 7 {
                (log_weight, weight) = (log_weight + f64::ln(weight), 1.0);
            }
        }
        log_weight += self.draw_shares(&mut point, index, seed);
        let root = objective.information(&point, &self.free)?.cholesky();
        // There is none where a probability is negative, or by rounding close to an edge.
        Ok(root.map_or(f64::NEG_INFINITY, |root| log_weight + weight.ln() + 0.5 * root.ln_determinant()))
    }
}
