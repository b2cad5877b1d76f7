//! Birnbaum's tests of whether one person's repeated answers are independent and stationary.

use rand::seq::SliceRandom;

use crate::math::random::stream;
use crate::{Control, Result};

/// Shuffles that share a random stream.
const CHUNK: usize = 500;

pub struct Outcome {
    /// The variance of the distances between blocks, and the correlation of their mean with the lag.
    pub statistics: [f64; 2],
    pub p_values: [f64; 2],
    /// Whether every arrangement was tried.
    pub is_exact: bool,
}

/// `problems` has each problem's answers, block by block. The null shuffles each by itself.
pub fn test(problems: &[Vec<bool>], times: usize, seed: u64, control: &Control) -> Result<Outcome> {
    let observed = statistics(problems);
    let count = |hits: &mut [f64; 2], arrangement: &[Vec<bool>]| {
        let drawn = statistics(arrangement);
        (0..2).for_each(|at| hits[at] += f64::from(drawn[at].abs() >= observed[at].abs() - 1e-10));
        control.check()
    };
    let total: f64 = problems.iter().map(|answers| arrangements(answers)).product();
    if total <= times as f64 {
        let (mut hits, mut arrangement) = ([0.0; 2], problems.to_vec());
        arrangement.iter_mut().for_each(|answers| answers.sort_unstable());
        for _ in 0..total as usize {
            count(&mut hits, &arrangement)?;
            // As on an odometer, a problem that wraps around moves the next.
            _ = arrangement.iter_mut().all(|answers| wraps_around(answers));
        }
        return Ok(Outcome { statistics: observed, p_values: hits.map(|hits| hits / total), is_exact: true });
    }
    let parts = control.map((0..times).step_by(CHUNK), |first| {
        let (mut rng, mut hits, mut arrangement) = (stream(seed, first as u64), [0.0; 2], problems.to_vec());
        for _ in first..times.min(first + CHUNK) {
            arrangement.iter_mut().for_each(|answers| answers.shuffle(&mut rng));
            count(&mut hits, &arrangement)?;
        }
        Ok(hits)
    })?;
    let p_value = |at: usize| (1.0 + parts.iter().map(|hits| hits[at]).sum::<f64>()) / (1.0 + times as f64);
    Ok(Outcome { statistics: observed, p_values: [0, 1].map(p_value), is_exact: false })
}

fn arrangements(answers: &[bool]) -> f64 {
    let ones = answers.iter().filter(|&&answer| answer).count();
    (1..=ones).fold(1.0, |total, k| total * (answers.len() - ones + k) as f64 / k as f64)
}

/// Steps to the next arrangement in lexical order, or from the last to the first, and says if it did that.
fn wraps_around(answers: &mut [bool]) -> bool {
    let rise = answers.windows(2).rposition(|two| two == [false, true]);
    rise.inspect(|&at| answers.swap(at, at + 1));
    answers[rise.map_or(0, |at| at + 1)..].sort_unstable();
    rise.is_none()
}

fn statistics(problems: &[Vec<bool>]) -> [f64; 2] {
    let blocks = problems[0].len();
    let (mut distances, mut lag_means, mut sum, mut squares) = (vec![0_u32; blocks], Vec::new(), 0.0, 0.0);
    for lag in 1..blocks {
        let distances = &mut distances[lag..];
        distances.fill(0);
        for answers in problems {
            let changes = answers.iter().zip(&answers[lag..]);
            distances.iter_mut().zip(changes).for_each(|(distance, (a, b))| *distance += u32::from(a != b));
        }
        let total: f64 = distances.iter().map(|&z| f64::from(z)).sum();
        (sum, squares) =
            (sum + total, squares + distances.iter().map(|&z| f64::from(z).powi(2)).sum::<f64>());
        lag_means.push(total / distances.len() as f64);
    }
    let (pairs, lags) = ((blocks * (blocks - 1) / 2) as f64, (blocks - 1) as f64);
    let mean = lag_means.iter().sum::<f64>() / lags;
    let spread: f64 = lag_means.iter().map(|x| (x - mean).powi(2)).sum();
    let trend: f64 =
        lag_means.iter().enumerate().map(|(at, x)| (at as f64 - 0.5 * (lags - 1.0)) * (x - mean)).sum();
    let correlation =
        if spread < 1e-20 { 0.0 } else { trend / (spread * lags * (lags * lags - 1.0) / 12.0).sqrt() };
    [(squares - sum * sum / pairs) / (pairs - 1.0), correlation]
}
