//! The chance that each accumulator of one race finishes first, integrated over log time.

use super::wald::{Clock, Survivor, set_clock, survive};
use crate::math::elementary::exp_lanes;
use crate::math::lanes::{Lanes, dot};
use crate::math::quadrature::RULE;

/// Standard deviations beyond which the fastest accumulator has under 1e-13 of its mass.
const REACH: f64 = 7.6;
/// Without drift, two accumulators both outlast this many times `1 / s^2` with a chance of 1e-13.
const LONGEST: f64 = 1e13;
const MOST_PANELS: usize = 200;

#[derive(Default)]
pub struct Integral {
    clock: Clock,
    survivor: Survivor,
    hazards: Vec<Lanes>,
    pending: Vec<(f64, f64)>,
    totals: Vec<f64>,
}

impl Integral {
    /// NaN if the integrand is too sharp or not finite.
    pub fn probabilities(&mut self, rates: &[f64], s: f64) -> &[f64] {
        let fastest = rates.iter().copied().fold(0.0, f64::max);
        // The roots in time of `z1 = -REACH` and `z1 = REACH` multiply to `1 / fastest^2`.
        let root = 0.5 * (REACH * s + (REACH * s).hypot(2.0 * fastest.sqrt()));
        let latest = (2.0 * (root / fastest).ln()).min((LONGEST / (s * s)).ln());
        self.pending = vec![(-2.0 * root.ln(), latest)];
        self.totals = vec![0.0; rates.len()];
        for _ in 0..MOST_PANELS {
            let Some((from, to)) = self.pending.pop() else {
                // Rounding can hide a sharp peak from every node.
                if (self.totals.iter().sum::<f64>() - 1.0).abs() < 1e-6 {
                    return &self.totals;
                }
                break;
            };
            let weights = self.evaluate(rates, s, from, to);
            let density = |hazard: &Lanes| Lanes::from_fn(|l| weights[l] * hazard[l]);
            if self.hazards.iter().all(|hazard| RULE.roughness(&density(hazard)) < 1e-6) {
                self.totals.iter_mut().zip(&self.hazards).for_each(|(total, x)| *total += dot(&weights, x));
            } else {
                self.pending.extend([(from, 0.5 * (from + to)), (0.5 * (from + to), to)]);
            }
        }
        self.totals.fill(f64::NAN);
        &self.totals
    }

    /// Sets each accumulator's hazard at a panel's nodes, and returns the weights that integrate it.
    fn evaluate(&mut self, rates: &[f64], s: f64, from: f64, to: f64) -> Lanes {
        let mut time = Lanes::from_fn(|l| from + (to - from) * RULE.nodes[l]);
        exp_lanes(&mut time);
        set_clock(&mut self.clock, &Lanes::splat(s), &time);
        let mut weights = Lanes::from_fn(|l| (to - from) * RULE.weights[l] * time[l] * self.clock.peak[l]);
        let mut scale = Lanes::ZERO;
        self.hazards.clear();
        for &rate in rates {
            survive(&mut self.survivor, &self.clock, &Lanes::splat(rate));
            weights = Lanes::from_fn(|l| weights[l] * self.survivor.factor[l]);
            scale = Lanes::from_fn(|l| scale[l] - self.survivor.shift[l]);
            self.hazards.push(self.survivor.hazard);
        }
        exp_lanes(&mut scale);
        Lanes::from_fn(|l| weights[l] * scale[l])
    }
}
