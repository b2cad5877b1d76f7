//! A probability's posterior under a uniform prior.

use rand::RngExt;
use rand_distr::weighted::WeightedAliasIndex;

use super::Count;
use crate::math::elementary::log_add;
use crate::math::random::Stream;

const STRIPS: usize = 512;
/// A log-concave density has less than exp(-39) of its mass beyond this many SDs.
const REACH: f64 = 40.0;

/// The log of the posterior density, as a function of the probability.
pub fn log_density(count: Count) -> impl Fn(f64) -> f64 {
    let (wins, losses) = (count.wins, count.reversed().wins);
    let scale = libm::lgamma(count.trials + 2.0) - libm::lgamma(wins + 1.0) - libm::lgamma(losses + 1.0);
    let part = |seen: f64, p: f64| if seen > 0.0 { seen * p.ln() } else { 0.0 };
    move |p| scale + part(wins, p) + part(losses, 1.0 - p)
}

/// It is the chance of more than `wins` successes in one more trial, whose log cannot underflow.
pub fn log_mass_below(count: Count, limit: f64) -> f64 {
    let trials = count.trials + 1.0;
    let term = |wins: u64| log_density(Count { wins: wins as f64, trials })(limit);
    (count.wins as u64 + 1..=trials as u64).map(term).fold(f64::NEG_INFINITY, log_add) - (trials + 1.0).ln()
}

/// Draws by rejection from narrow strips, nearly always without computing the density. That is several
/// times as fast as a general beta sampler, which matters for millions of draws.
pub struct Sampler {
    count: Count,
    low: f64,
    width: f64,
    choice: WeightedAliasIndex<f64>,
    /// For each strip, the log of the highest density in it, and the lowest density over the highest.
    strips: Vec<(f64, f64)>,
}

impl Sampler {
    pub fn new(count: Count) -> Self {
        let (mean, density) = ((count.wins + 1.0) / (count.trials + 2.0), log_density(count));
        let reach = REACH * (mean * (1.0 - mean) / (count.trials + 3.0)).sqrt();
        let (low, high) = ((mean - reach).max(0.0), (mean + reach).min(1.0));
        let width = (high - low) / STRIPS as f64;
        let strip = |at: usize| {
            let [from, to] = [at, at + 1].map(|edge| (low + width * edge as f64).min(1.0));
            let top = density(count.share().clamp(from, to));
            (top, (density(from).min(density(to)) - top).exp())
        };
        let strips: Vec<(f64, f64)> = (0..STRIPS).map(strip).collect();
        let choice = WeightedAliasIndex::new(strips.iter().map(|strip| strip.0.exp()).collect());
        Self { count, low, width, choice: choice.expect("a density has mass"), strips }
    }

    #[inline]
    pub fn draw(&self, rng: &mut Stream) -> f64 {
        if self.count.trials == 0.0 {
            return rng.random();
        }
        loop {
            let at = rng.sample(&self.choice);
            let [across, height] = [(); 2].map(|()| (f64::from(rng.random::<u32>()) + 0.5) / 4294967296.0);
            let (p, (top, floor)) = (self.low + self.width * (at as f64 + across), self.strips[at]);
            if height < floor || height.ln() + top < log_density(self.count)(p) {
                return p;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::stream;

    #[test]
    fn draws_follow_the_posterior() {
        let mut rng = stream(1, 0);
        for (wins, trials) in [(0.0, 0.0), (1.0, 1.0), (0.0, 20.0), (13.0, 20.0), (2.0, 5000.0), (4e4, 1e5)] {
            let (count, size) = (Count { wins, trials }, 200_000);
            let sampler = Sampler::new(count);
            let mut draws: Vec<f64> = (0..size).map(|_| sampler.draw(&mut rng)).collect();
            draws.sort_by(f64::total_cmp);
            for share in [0.001, 0.1, 0.5, 0.9, 0.999] {
                let mass = log_mass_below(count, draws[(share * size as f64) as usize]).exp();
                let error = (share * (1.0 - share) / size as f64).sqrt();
                assert!((mass - share).abs() < 4.0 * error, "{wins} of {trials}: {mass} for {share}");
            }
        }
    }
}
