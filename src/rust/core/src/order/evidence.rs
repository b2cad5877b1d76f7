//! The posterior mass of a theory's region under uniform priors. Without trials it is the prior mass,
//! and the ratio of the two is the Bayes factor.

use rand::RngExt;
use rand_distr::Exp1;

use super::beta::{Sampler, log_density, log_mass_below};
use super::convex::Inequality;
use super::hull::{Corners, Hull};
use super::{Count, Theory, triangles, volume};
use crate::math::elementary::log_add;
use crate::math::random::{Stream, stream};
use crate::{Control, Result};

/// Draws that share a random stream.
const CHUNK: usize = 2500;

pub struct Mass {
    /// Minus infinity if no draw was inside.
    pub log: f64,
    /// The standard error of that log, which is 0 for an exact one.
    pub error: f64,
    pub draws: usize,
}

/// Sampling takes `draws`, and goes on up to `most_draws` while its error is above `goal`.
pub fn log_mass(
    theory: &Theory,
    counts: &[Count],
    [draws, most_draws]: [usize; 2],
    goal: f64,
    seed: u64,
    control: &Control,
) -> Result<Mass> {
    let exact = |log| Ok(Mass { log, error: 0.0, draws: 0 });
    let effort = Effort { draws, most_draws, goal, seed, control };
    let share_inside = |inequalities: &[Inequality], corners| {
        let posteriors: Vec<Sampler> = counts.iter().copied().map(Sampler::new).collect();
        effort.average(|rng, size| hits(inequalities, corners, &posteriors, size, rng, control))
    };
    match theory {
        Theory::Stochastic { strength, options } => {
            exact(volume::stochastic(*strength, *options, counts, control)?)
        }
        Theory::Patterns { patterns, error } => {
            let sides: Vec<[f64; 2]> =
                counts.iter().map(|&x| [x, x.reversed()].map(|x| log_mass_below(x, *error))).collect();
            let of = |pattern: &Vec<f64>| {
                sides.iter().zip(pattern).map(|(side, &digit)| side[digit as usize]).sum()
            };
            exact(patterns.iter().map(of).fold(f64::NEG_INFINITY, log_add))
        }
        Theory::Inequalities(inequalities) => share_inside(inequalities, None),
        Theory::Rankings { options } => share_inside(&triangles(*options), Some(Corners::Rankings(*options))),
        Theory::Mixture(patterns) => {
            effort.average(|rng, size| Ok(mixed_densities(patterns, counts, size, rng)))
        }
    }
}

/// The logs of a sum of weights, and of the sum of their squares.
type Sums = [f64; 2];

struct Effort<'a> {
    draws: usize,
    most_draws: usize,
    goal: f64,
    seed: u64,
    control: &'a Control,
}

impl Effort<'_> {
    fn average(&self, chunk: impl Fn(&mut Stream, usize) -> Result<Sums> + Sync) -> Result<Mass> {
        let (mut sums, mut done, mut end) = ([f64::NEG_INFINITY; 2], 0, self.draws);
        loop {
            let run = |first: usize| chunk(&mut stream(self.seed, first as u64), CHUNK.min(end - first));
            for part in self.control.map((done..end).step_by(CHUNK), run)? {
                sums = [0, 1].map(|at| log_add(sums[at], part[at]));
            }
            let error = ((sums[1] - 2.0 * sums[0]).exp() - 1.0 / end as f64).abs().sqrt();
            if error <= self.goal || end >= self.most_draws {
                return Ok(Mass { log: sums[0] - (end as f64).ln(), error, draws: end });
            }
            (done, end) = (end, self.most_draws.min(2 * end));
        }
    }
}

/// A probability is drawn only when an inequality reads it, since most draws fail an early one.
fn hits(
    inequalities: &[Inequality],
    corners: Option<Corners>,
    posteriors: &[Sampler],
    size: usize,
    rng: &mut Stream,
    control: &Control,
) -> Result<Sums> {
    let (mut p, mut hull, mut inside) = (vec![0.0; posteriors.len()], corners.map(Hull::new), 0.0_f64);
    for _ in 0..size {
        p.fill(-1.0);
        let mut value = |at: usize| {
            if p[at] < 0.0 {
                p[at] = posteriors[at].draw(rng);
            }
            p[at]
        };
        if inequalities.iter().all(|row| row.excess(&mut value) <= 0.0) {
            inside += f64::from(hull.as_mut().map_or(Ok(true), |hull| hull.contains(&p, control))?);
        }
    }
    Ok([inside.ln(); 2])
}

/// A few patterns span no volume, so their prior is uniform on the mixing weights. The unconstrained
/// posterior's mean density over that prior is the Bayes factor.
fn mixed_densities(patterns: &[Vec<f64>], counts: &[Count], size: usize, rng: &mut Stream) -> Sums {
    let (mut sums, mut p) = ([f64::NEG_INFINITY; 2], vec![0.0; counts.len()]);
    let densities: Vec<_> = counts.iter().map(|&count| log_density(count)).collect();
    for _ in 0..size {
        p.fill(0.0);
        let mut total = 0.0;
        for pattern in patterns {
            let weight: f64 = rng.sample(Exp1);
            p.iter_mut().zip(pattern).for_each(|(p, digit)| *p += weight * digit);
            total += weight;
        }
        let log: f64 = densities.iter().zip(&p).map(|(density, p)| density(p / total)).sum();
        sums = [log_add(sums[0], log), log_add(sums[1], 2.0 * log)];
    }
    sums
}
