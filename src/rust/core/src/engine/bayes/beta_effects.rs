//! A bounded parameter whose values for a factor's levels follow a beta distribution (Smith &
//! Batchelder, 2010). Its coefficient is the beta's mean, and its effects are differences in probits.

use statrs::function::beta::ln_beta;
use statrs::function::gamma::digamma;

use crate::math::normal::{PEAK, log_cdf, pdf, quantile};
use crate::params::{Link, Placed, Prior};

/// The variance of a beta's probit is about this times the sum of its shapes' reciprocals.
const SPREAD: f64 = 0.35;

#[derive(Clone)]
pub struct BetaEffects {
    pub coefficient: usize,
    link: Link,
    shapes: [Prior; 2],
    /// The coefficient of each level's effect.
    effects: Vec<usize>,
    /// For each level, 0 for the centred form and 1 for the non-centred.
    pooling: Vec<f64>,
    placed: Vec<Placed>,
}

/// The probit of the mean and the log of the probits' rough SD, with derivatives by the shapes.
struct Moments {
    centre: f64,
    log_sd: f64,
    d_centre: [f64; 2],
    d_log_sd: [f64; 2],
}

impl Moments {
    fn new(a: f64, b: f64) -> Self {
        let (centre, reciprocals) = (quantile(a / (a + b)), 1.0 / a + 1.0 / b);
        Self {
            centre,
            log_sd: 0.5 * (SPREAD * reciprocals).ln(),
            d_centre: [b, -a].map(|x| x / ((a + b).powi(2) * pdf(centre))),
            d_log_sd: [a, b].map(|x| -0.5 / (x * x * reciprocals)),
        }
    }
}

impl BetaEffects {
    pub const REPORTED: usize = 3;

    pub fn new(coefficient: usize, link: Link, shapes: [Prior; 2], effects: Vec<usize>) -> Self {
        Self { coefficient, link, shapes, pooling: vec![0.5; effects.len()], effects, placed: Vec::new() }
    }

    pub fn dimensions(&self) -> usize {
        2 + self.effects.len()
    }

    /// Takes each level's pooling from the share of the spread that its own data leave unexplained.
    pub fn adapt(&mut self, draws: &[&[f64]], reported: usize) {
        let mean =
            |of: &dyn Fn(&[f64]) -> f64| draws.iter().map(|draw| of(draw)).sum::<f64>() / draws.len() as f64;
        let spread = mean(&|draw| (2.0 * Moments::new(draw[reported], draw[reported + 1]).log_sd).exp());
        for (pooling, &effect) in self.pooling.iter_mut().zip(&self.effects) {
            let probit = |draw: &[f64]| self.link.apply(draw[self.coefficient]) + draw[effect];
            let centre = mean(&probit);
            *pooling = (mean(&|draw| (probit(draw) - centre).powi(2)) / spread).min(1.0);
        }
    }

    /// Writes the mean and the effects at `position`, and returns its log prior density.
    pub fn place(&mut self, position: &[f64], values: &mut [f64]) -> f64 {
        self.placed.clear();
        self.placed.extend(self.shapes.iter().zip(position).map(|(prior, &x)| prior.place(x, 0.0)));
        let (a, b) = (self.placed[0].value, self.placed[1].value);
        if !(a.is_normal() && b.is_normal()) {
            return f64::NAN;
        }
        let moments = Moments::new(a, b);
        values[self.coefficient] = self.link.inverse(moments.centre).0;
        let mut log_density = self.effects.len() as f64 * (PEAK.ln() - ln_beta(a, b));
        for ((&effect, &pooling), &z) in self.effects.iter().zip(&self.pooling).zip(&position[2..]) {
            let probit = pooling * moments.centre + (pooling * moments.log_sd).exp() * z;
            values[effect] = probit - moments.centre;
            log_density += (a - 1.0) * log_cdf(probit) + (b - 1.0) * log_cdf(-probit) - 0.5 * probit * probit;
            log_density += pooling * moments.log_sd;
        }
        log_density + self.placed[0].log_density + self.placed[1].log_density
    }

    /// The derivatives by the position, after `place`. The likelihood sees only the levels' probits.
    pub fn pull_back(&self, values: &[f64], d_values: &[f64], out: &mut [f64]) {
        let shapes = [self.placed[0].value, self.placed[1].value];
        let (moments, levels) = (Moments::new(shapes[0], shapes[1]), self.effects.len() as f64);
        let mut d_shapes = shapes.map(|shape| levels * (digamma(shapes[0] + shapes[1]) - digamma(shape)));
        for ((&effect, &pooling), out) in self.effects.iter().zip(&self.pooling).zip(&mut out[2..]) {
            let probit = values[effect] + moments.centre;
            let logs = [log_cdf(probit), log_cdf(-probit)];
            let ratio =
                |side: usize| (shapes[side] - 1.0) * PEAK * (-0.5 * probit * probit - logs[side]).exp();
            let d_probit = d_values[effect] + ratio(0) - ratio(1) - probit;
            *out = d_probit * (pooling * moments.log_sd).exp();
            let d_log_sd = 1.0 + d_probit * (probit - pooling * moments.centre);
            for (side, total) in d_shapes.iter_mut().enumerate() {
                *total += logs[side]
                    + pooling * (d_probit * moments.d_centre[side] + d_log_sd * moments.d_log_sd[side]);
            }
        }
        (0..2).for_each(|side| out[side] = self.placed[side].by_coordinate(d_shapes[side]));
    }

    /// The two shapes and the SD, after `place`.
    pub fn report(&self, out: &mut Vec<f64>) {
        let (a, b, (lower, upper)) = (self.placed[0].value, self.placed[1].value, self.link.range());
        out.extend([a, b, (upper - lower) * (a * b / (a + b + 1.0)).sqrt() / (a + b)]);
    }

    pub fn position(&self, reported: &[f64], values: &[f64]) -> Vec<f64> {
        let moments = Moments::new(reported[0], reported[1]);
        let shapes =
            self.shapes.iter().zip(reported).map(|(prior, &shape)| prior.coordinate_near(shape, 0.0));
        let standardise = |(&effect, &pooling): (&usize, &f64)| {
            (values[effect] + (1.0 - pooling) * moments.centre) * (-pooling * moments.log_sd).exp()
        };
        shapes.chain(self.effects.iter().zip(&self.pooling).map(standardise)).collect()
    }
}
