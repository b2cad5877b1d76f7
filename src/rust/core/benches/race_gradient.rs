//! Times the race density with its whole gradient, for bench/race.R.
//!
//! Reads native doubles from the file named in `TRIALS`: decision times, choices from 1, and three
//! columns of drifts. Prints the median seconds for one pass, and the summed log density.

use std::hint::black_box;
use std::time::Instant;

use cogchoice_core::math::lanes::{LANES, Lanes};
use cogchoice_core::model::race::{Accumulator, Convention, Density, RaceGradient};

fn main() {
    let bytes =
        std::fs::read(std::env::var("TRIALS").expect("TRIALS names a file")).expect("a readable file");
    let values: Vec<f64> = bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect();
    let columns: Vec<&[f64]> = values.chunks(values.len() / 5).collect();
    let accumulator = Accumulator { v: Lanes::ZERO, a: Lanes::ONE, b: Lanes::splat(2.0), s: Lanes::ONE };
    let mut race = vec![accumulator; 3];
    let (mut density, mut gradient) = (Density::new(Convention::Conditional), RaceGradient::default());
    let [mut time, mut winner, mut out] = [Lanes::ZERO; 3];

    let pass = |_| {
        let (begun, mut total) = (Instant::now(), 0.0);
        for first in (0..columns[0].len()).step_by(LANES) {
            let trials = first..columns[0].len().min(first + LANES);
            time.load(&columns[0][trials.clone()]);
            winner.load(&columns[1][trials.clone()]);
            winner.iter_mut().for_each(|choice| *choice -= 1.0);
            for (accumulator, drifts) in race.iter_mut().zip(&columns[2..]) {
                accumulator.v.load(&drifts[trials.clone()]);
            }
            density.log_density(&race, &winner, &time, &mut out, Some(&mut gradient));
            black_box(&gradient);
            total += out[..trials.len()].iter().sum::<f64>();
        }
        (begun.elapsed(), total)
    };
    let mut passes: Vec<_> = (0..101).map(pass).collect();
    passes.sort_by_key(|pass| pass.0);
    println!("{} {}", passes[50].0.as_secs_f64(), passes[50].1);
}
