//! Random streams keyed by task, so that results never depend on which thread ran what.

use rand::{RngExt, SeedableRng};
use rand_distr::Binomial;

pub type Stream = rand_chacha::ChaCha8Rng;

pub fn stream(seed: u64, task: u64) -> Stream {
    let mut rng = Stream::seed_from_u64(seed);
    rng.set_stream(task);
    rng
}

/// Uniform draws that are never 0 or 1.
pub fn uniforms(count: usize, seed: u64) -> Vec<f64> {
    stream(seed, 0).sample_iter(rand::distr::Open01).take(count).collect()
}

/// Adds a multinomial draw to `counts`. Weights are relative, and must not be negative.
pub fn add_multinomial(trials: u64, weights: &[f64], rng: &mut Stream, counts: &mut [f64]) {
    let (mut left, mut mass) = (trials, weights.iter().sum::<f64>());
    let last = weights.iter().rposition(|&weight| weight > 0.0);
    for (index, (&weight, count)) in weights.iter().zip(counts).enumerate() {
        let share = if Some(index) == last { 1.0 } else { (weight / mass).clamp(0.0, 1.0) };
        let Ok(binomial) = Binomial::new(left, share) else {
            return;
        };
        let drawn = rng.sample(binomial);
        *count += drawn as f64;
        (left, mass) = (left - drawn, mass - weight);
        if left == 0 {
            return;
        }
    }
}
