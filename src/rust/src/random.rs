//! Seeded draws for R code, which leave R's own generator alone.

use cogchoice_core::math::random::{add_multinomial, stream, uniforms};
use extendr_api::prelude::*;

#[extendr]
fn rust_uniforms(count: i32, seed: i32) -> Vec<f64> {
    uniforms(count as usize, seed as u64)
}

// Draws each run of `weights` again as `totals` multinomial trials, `replicates` times over.
#[extendr]
fn rust_multinomials(
    weights: &[f64],
    starts: &[i32],
    totals: &[f64],
    replicates: i32,
    seed: i32,
) -> Vec<f64> {
    let (mut counts, mut rng) = (vec![0.0; weights.len() * replicates as usize], stream(seed as u64, 0));
    for replicate in counts.chunks_mut(weights.len()) {
        for (ends, &total) in starts.windows(2).zip(totals) {
            let run = ends[0] as usize..ends[1] as usize;
            add_multinomial(total as u64, &weights[run.clone()], &mut rng, &mut replicate[run]);
        }
    }
    counts
}

extendr_module! {
    mod random;
    fn rust_uniforms;
    fn rust_multinomials;
}
