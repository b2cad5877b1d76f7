//! A probability's posterior under a uniform prior.

use rand::RngExt;

use super::Count;
use crate::math::elementary::log_add;
use crate::math::random::Stream;

/// The area of each strip that covers the density.
const AREA: f64 = 1.0 / 1024.0;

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

/// Draws by rejection from strips of equal area, nearly always without computing the density. That is
/// several times as fast as a general beta sampler, which matters for millions of draws.
pub struct Sampler {
    count: Count,
    strips: Vec<Strip>,
}

/// It runs from `start`, away from the mode, by a `width` of either sign.
struct Strip {
    start: f64,
    width: f64,
    /// The density at its far end over that at its start.
    floor: f64,
}

impl Sampler {
    pub fn new(count: Count) -> Self {
        let (log, mut strips) = (log_density(count), Vec::new());
        let density = |p: f64| if (0.0..=1.0).contains(&p) { log(p).exp() } else { 0.0 };
        for side in [-1.0, 1.0] {
            let (mut start, mut top) = (count.share(), density(count.share()));
            while top > 0.0 {
                let width = side * AREA / top;
                let next = density(start + width);
                strips.push(Strip { start, width, floor: next / top });
                (start, top) = (start + width, next);
            }
        }
        Self { count, strips }
    }

    #[inline]
    pub fn draw(&self, rng: &mut Stream) -> f64 {
        let share = |bits: u64| (f64::from(bits as u32) + 0.5) / 4294967296.0;
        loop {
            let bits: u64 = rng.random();
            // The whole part picks the strip, and the fraction the place in it.
            let place = (bits >> 32) * self.strips.len() as u64;
            let Strip { start, width, floor } = self.strips[(place >> 32) as usize];
            let (p, height) = (start + width * share(place), share(bits));
            if height < floor || self.is_under(p, height * AREA / width.abs()) {
                return p;
            }
        }
    }

    #[cold]
    fn is_under(&self, p: f64, height: f64) -> bool {
        (0.0..=1.0).contains(&p) && height.ln() < log_density(self.count)(p)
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
