//! Rank-normalised R-hat and effective sample sizes (Vehtari, Gelman, Simpson, Carpenter & Buerkner, 2021).

use super::normal::quantile;

pub struct Convergence {
    pub rhat: f64,
    pub ess_bulk: f64,
    pub ess_tail: f64,
}

/// For quantities with `chains` chains of `length` draws, one chain after another.
pub struct Diagnostics {
    length: usize,
    /// The normal score of each whole and half rank.
    scores: Vec<f64>,
}

impl Diagnostics {
    pub fn new(chains: usize, length: usize) -> Self {
        let count = 2 * chains * (length / 2);
        let score = |twice: usize| quantile((0.5 * twice as f64 + 0.625) / (count as f64 + 0.25));
        Self { length, scores: (0..2 * count - 1).map(score).collect() }
    }

    /// NaN for draws that are constant or not finite.
    pub fn of(&self, draws: &[f64]) -> Convergence {
        if !draws.iter().all(|x| x.is_finite()) {
            return Convergence { rhat: f64::NAN, ess_bulk: f64::NAN, ess_tail: f64::NAN };
        }
        let (half, halves) = (self.length / 2, self.split(draws));
        let order = sorted(halves.iter().copied());
        let at = |share: f64| {
            let place = share * (order.len() - 1) as f64;
            let (below, above) = (order[place as usize].0, order[place.ceil() as usize].0);
            below + place.fract() * (above - below)
        };
        let tail = |limit: f64| effective_size(halves.iter().map(|&x| f64::from(x <= limit)).collect(), half);
        let (median, bulk) = (at(0.5), self.normalise(&order));
        let folded = self.normalise(&sorted(halves.iter().map(|x| (x - median).abs())));
        Convergence {
            rhat: rhat(&bulk, half).max(rhat(&folded, half)),
            ess_tail: tail(at(0.05)).min(tail(at(0.95))),
            ess_bulk: effective_size(bulk, half),
        }
    }

    fn split(&self, draws: &[f64]) -> Vec<f64> {
        let half = self.length / 2;
        let halves =
            draws.chunks(self.length).flat_map(|chain| [&chain[..half], &chain[self.length - half..]]);
        halves.collect::<Vec<_>>().concat()
    }

    fn normalise(&self, order: &[(f64, usize)]) -> Vec<f64> {
        let (mut scores, mut rank) = (vec![0.0; order.len()], 0);
        for ties in order.chunk_by(|a, b| a.0 == b.0) {
            ties.iter().for_each(|&(_, at)| scores[at] = self.scores[2 * rank + ties.len() - 1]);
            rank += ties.len();
        }
        scores
    }
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<(f64, usize)> {
    let mut order: Vec<_> = values.zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    order
}

fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (values.len().max(2) - 1) as f64)
}

/// The chains' means, the variance within chains, and the estimate of the whole variance.
fn variances(draws: &[f64], length: usize) -> (Vec<f64>, f64, f64) {
    let (means, within): (Vec<f64>, Vec<f64>) = draws.chunks(length).map(mean_and_variance).unzip();
    let within = mean_and_variance(&within).0;
    let whole = within * (1.0 - 1.0 / length as f64) + mean_and_variance(&means).1;
    (means, within, whole)
}

fn rhat(draws: &[f64], length: usize) -> f64 {
    let (_, within, whole) = variances(draws, length);
    (whole / within).sqrt()
}

/// Sums autocorrelations in pairs while those stay positive, each no larger than the last (Geyer, 1992).
pub fn effective_size(mut draws: Vec<f64>, length: usize) -> f64 {
    let ((means, within, whole), count) = (variances(&draws, length), draws.len() as f64);
    if whole.is_nan() || whole == 0.0 {
        return f64::NAN;
    }
    draws.chunks_mut(length).zip(means).for_each(|(chain, mean)| chain.iter_mut().for_each(|x| *x -= mean));
    let correlation = |lag: usize| {
        let products = draws.chunks(length).map(|chain| super::lanes::inner(&chain[lag..], chain));
        1.0 - (within - products.sum::<f64>() / count) / whole
    };
    let (mut lag, mut even, mut pair) = (0, 1.0, 1.0 + correlation(1));
    let (mut total, mut least) = (0.0, f64::INFINITY);
    while lag + 5 < length && pair > 0.0 {
        least = least.min(pair);
        total += least;
        lag += 2;
        even = correlation(lag);
        pair = even + correlation(lag + 1);
    }
    let last = if pair >= 0.0 { even } else { even.max(0.0) };
    count / (2.0 * total - 1.0 + last).max(1.0 / count.log10())
}
