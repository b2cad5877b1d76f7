//! Fits the effects' coordinates to draws from the posterior.

use nalgebra::{DMatrix, DVector};

use super::beta_effects::BetaEffects;
use super::normal_effects::Guide;
use super::posterior::Posterior;
use crate::Result;

/// Draws at which the curvature is measured. Their mean suits a skewed posterior better than a mode.
const POINTS: usize = 24;
const STEP: f64 = 1e-5;

pub fn adapt(posterior: &mut Posterior, draws: &[impl AsRef<[f64]>]) -> Result<()> {
    let draws: Vec<&[f64]> = draws.iter().map(AsRef::as_ref).collect();
    let points: Vec<&[f64]> = draws.iter().copied().step_by(draws.len().div_ceil(POINTS)).collect();
    let mut reported = posterior.width;
    for factor in 0..posterior.normal.len() {
        let (firsts, size) =
            (posterior.normal[factor].firsts.clone(), posterior.normal[factor].covariance.size());
        for (level, guide) in measure(posterior, &firsts, size, &points)?.iter().enumerate() {
            posterior.normal[factor].follow(level, guide);
        }
        reported += posterior.normal[factor].covariance.dimensions();
    }
    for (index, beta) in posterior.beta.iter_mut().enumerate() {
        beta.adapt(&draws, reported + BetaEffects::REPORTED * index);
    }
    Ok(())
}

/// Given all else the levels are independent, so one difference serves the same effect of them all.
pub fn measure(
    posterior: &mut Posterior,
    firsts: &[usize],
    size: usize,
    points: &[impl AsRef<[f64]>],
) -> Result<Vec<Guide>> {
    let inputs = size + posterior.population.dimensions();
    // For each level, sums of minus the second derivatives, of the gradient and of the inputs.
    let mut sums =
        vec![(DMatrix::zeros(size, inputs), DVector::zeros(size), DVector::zeros(inputs)); firsts.len()];
    let mut count = 0.0;
    for draw in points.iter().map(AsRef::as_ref) {
        let population = posterior.population.position(draw);
        let gradient = |moved: usize| {
            let mut position = population.clone();
            posterior.values[..posterior.width].copy_from_slice(&draw[..posterior.width]);
            if moved < size {
                firsts.iter().for_each(|first| posterior.values[first + moved] += STEP);
            } else if moved < inputs {
                position[moved - size] += STEP;
            }
            posterior.population.place(&position, &mut posterior.values);
            posterior.log_likelihood()
        };
        let gradients = (0..=inputs).map(gradient).collect::<Result<Vec<_>>>()?;
        if !gradients.iter().all(|x| x.0.is_finite()) {
            continue;
        }
        count += 1.0;
        for (&first, (curvature, slope, input)) in firsts.iter().zip(&mut sums) {
            let at = |moved: usize, k: usize| gradients[moved].1[first + k];
            *curvature += DMatrix::from_fn(size, inputs, |k, moved| (at(inputs, k) - at(moved, k)) / STEP);
            *slope += DVector::from_fn(size, |k, _| at(inputs, k));
            *input +=
                DVector::from_iterator(inputs, draw[first..][..size].iter().chain(&population).copied());
        }
    }
    Ok(sums
        .into_iter()
        .map(|(curvature, slope, input)| quadratic(curvature / count, slope / count, input / count))
        .collect())
}

/// Keeps the directions in which the likelihood is concave. The others stay non-centred.
fn quadratic(curvature: DMatrix<f64>, slope: DVector<f64>, input: DVector<f64>) -> Guide {
    let (size, inputs) = curvature.shape();
    let mut guide = curvature.resize_horizontally(inputs + 1, 0.0);
    if !guide.iter().chain(&slope).all(|x| x.is_finite()) {
        return DMatrix::zeros(size, inputs + 1);
    }
    let own = (guide.columns(0, size) + guide.columns(0, size).transpose()) * 0.5;
    guide.columns_mut(0, size).copy_from(&own);
    let pull = slope + guide.columns(0, inputs) * input;
    guide.set_column(inputs, &pull);
    let mut concave = own.symmetric_eigen();
    concave.eigenvalues.apply(|x| *x = f64::from(*x > 0.0));
    concave.recompose() * guide
}
