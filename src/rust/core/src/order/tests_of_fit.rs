//! The distribution of G2 at a constrained estimate.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::{Binomial, StandardNormal};

use super::convex::Inequality;
use super::{Count, Fit, Theory};
use crate::math::quadratic::{self, Constraint};
use crate::math::random::stream;
use crate::{Control, Result};

/// Replicates that share a random stream.
const CHUNK: usize = 25;
/// The slack within which an inequality, or a probability's bound, counts as met.
const ACTIVE: f64 = 1e-4;

/// G2 for data drawn from the estimate.
pub fn bootstrap(
    theory: &Theory,
    counts: &[Count],
    fit: &Fit,
    times: usize,
    seed: u64,
    control: &Control,
) -> Result<Vec<f64>> {
    let binomial =
        |(count, &p): (&Count, &f64)| Binomial::new(count.trials as u64, p).expect("a probability");
    let binomials: Vec<Binomial> = counts.iter().zip(&fit.probabilities).map(binomial).collect();
    let chunks = control.map((0..times).step_by(CHUNK), |first| {
        let (mut rng, mut drawn) = (stream(seed, first as u64), counts.to_vec());
        let replicate = |_| {
            drawn
                .iter_mut()
                .zip(&binomials)
                .for_each(|(count, binomial)| count.wins = rng.sample(binomial) as f64);
            Ok(theory.fit(&drawn, control)?.g2)
        };
        (first..times.min(first + CHUNK)).map(replicate).collect::<Result<Vec<f64>>>()
    })?;
    Ok(chunks.concat())
}

/// For 0, 1 and more degrees of freedom, the share of normal draws whose projection on the cone of
/// the active inequalities meets that many.
pub fn chi_bar_weights(
    theory: &Theory,
    counts: &[Count],
    fit: &Fit,
    times: usize,
    seed: u64,
    control: &Control,
) -> Result<Vec<f64>> {
    let (p, size) = (&fit.probabilities, counts.len());
    let error = |at: usize| match p[at].min(1.0 - p[at]) < ACTIVE {
        true => 0.0,
        false => (p[at] * (1.0 - p[at]) / counts[at].trials.max(1e-3)).sqrt(),
    };
    let inequalities = if let Theory::Inequalities(all) = theory { all } else { &fit.piece };
    let active = inequalities.iter().filter(|row| row.excess(|at| p[at]) > -ACTIVE);
    let scaled = active
        .map(|row| Inequality::new(row.terms.iter().map(|&(at, weight)| (at, weight * error(at))), 0.0));
    let cone: Vec<Constraint> =
        scaled.filter(|row| !row.terms.is_empty()).map(|row| row.constraint()).collect();
    let (mut rng, mut weights) = (stream(seed, 0), vec![0.0; size + 1]);
    for _ in 0..times {
        control.check()?;
        let draw = DVector::from_fn(size, |_, _| rng.sample(StandardNormal));
        let binding =
            quadratic::solve(DMatrix::identity(size, size), &draw, &cone).map_or(size, |solution| solution.1);
        weights[binding.min(size)] += 1.0 / times as f64;
    }
    Ok(weights)
}
