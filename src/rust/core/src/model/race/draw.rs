//! Simulates one LBA race.

use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};

use super::{Accumulator, Convention};
use crate::math::normal::{draw_positive, log_cdf};
use crate::math::random::Stream;
use crate::model::Outcome;

/// Redraws before the slower exact method takes over.
const ATTEMPTS: usize = 8;

pub fn draw(convention: Convention, race: &[Accumulator], lane: usize, rng: &mut Stream) -> Outcome {
    let plain = |_: usize, mean: f64, rng: &mut Stream| mean + rng.sample::<f64, _>(StandardNormal);
    match convention {
        Convention::Defective => run(race, lane, rng, plain),
        Convention::Truncated => run(race, lane, rng, |_, mean, rng| draw_positive(mean, rng)),
        Convention::Conditional => {
            for _ in 0..ATTEMPTS {
                let outcome = run(race, lane, rng, plain);
                if outcome.choice.is_some() {
                    return outcome;
                }
            }
            let first = first_positive(race, lane, rng);
            run(race, lane, rng, |index, mean, rng| match index.cmp(&first) {
                std::cmp::Ordering::Less => 0.0,
                std::cmp::Ordering::Equal => draw_positive(mean, rng),
                std::cmp::Ordering::Greater => plain(index, mean, rng),
            })
        }
    }
}

/// `rate` draws an accumulator's rate from its index and mean, both rates in units of `s`.
fn run(
    race: &[Accumulator],
    lane: usize,
    rng: &mut Stream,
    rate: impl Fn(usize, f64, &mut Stream) -> f64,
) -> Outcome {
    let (mut winner, mut fastest) = (0, 0.0);
    for (index, x) in race.iter().enumerate() {
        let distance = x.b[lane] - x.a[lane] * rng.random::<f64>();
        let speed = x.s[lane] * rate(index, x.v[lane] / x.s[lane], rng) / distance;
        if speed > fastest {
            (winner, fastest) = (index, speed);
        }
    }
    Outcome { choice: (fastest > 0.0).then_some(winner), time: 1.0 / fastest }
}

/// The first accumulator with a positive rate, given that there is one, by the Gumbel-max method.
fn first_positive(race: &[Accumulator], lane: usize, rng: &mut Stream) -> usize {
    let mut log_none_yet = 0.0;
    let mut best = (0, f64::NEG_INFINITY);
    for (index, x) in race.iter().enumerate() {
        let mean = x.v[lane] / x.s[lane];
        let key = log_none_yet + log_cdf(mean) - rng.sample::<f64, _>(Exp1).ln();
        if key > best.1 {
            best = (index, key);
        }
        log_none_yet += log_cdf(-mean);
    }
    best.0
}
