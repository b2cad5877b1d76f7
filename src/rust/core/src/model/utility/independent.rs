//! The chance that one of several independent normal utilities is the largest.
//!
//! It is an integral over that utility's standard score `z`, of its density times each rival's
//! chance of lying below. The integrand is log-concave, so panels are laid around its mode.

use super::thurstone::Utilities;
use crate::math::elementary::{exp, ln};
use crate::math::lanes::{LANES, Lanes, dot, select, vectorised};
use crate::math::normal::{PEAK, log_cdf, log_pdf, mills};
use crate::math::quadrature::RULE;

/// No SD counts as less than this share of the largest. That moves a probability by about 1e-10.
const LEAST_SD: f64 = 1e-5;
/// The integral ends where the log of the integrand has fallen by this much.
const DROP: f64 = 36.0;
/// Beyond this many SDs, a rival's chance of lying below is 1.
const PASSED: f64 = 8.0;
/// How many of a rival's SDs one panel can span.
const WIDEST: f64 = 20.0;

/// A rival lies below with the probability of the standard score `offset + rate * z`.
struct Rival {
    option: usize,
    sd: f64,
    offset: f64,
    rate: f64,
    /// At the nodes of a panel: that score, and the density over the probability there.
    scores: Lanes,
    hazards: Lanes,
}

#[derive(Default)]
pub struct Integral {
    rivals: Vec<Rival>,
    ends: Vec<f64>,
}

impl Integral {
    /// `slopes` must start at zero.
    pub fn log_probability(&mut self, utilities: &Utilities, option: usize, slopes: &mut Utilities) -> f64 {
        let Utilities { means, variances, .. } = utilities;
        let least = (LEAST_SD * variances.iter().copied().fold(0.0, f64::max).sqrt()).max(1e-100);
        let own = variances[option].sqrt().max(least);
        self.rivals.clear();
        self.rivals.extend((0..means.len()).filter(|&other| other != option).map(|other| {
            let (sd, unset) = (variances[other].sqrt().max(least), Lanes::ZERO);
            let offset = (means[option] - means[other]) / sd;
            Rival { option: other, sd, offset, rate: own / sd, scores: unset, hazards: unset }
        }));
        let (mode, peak, curvature) = self.mode();
        self.lay_panels(mode, peak, curvature);

        let mut mass = 0.0;
        for ends in self.ends.windows(2) {
            let z = Lanes::from_fn(|l| ends[0] + (ends[1] - ends[0]) * RULE.nodes[l]);
            let weights = weigh_panel(&z, ends[1] - ends[0], peak, &mut self.rivals);
            mass += dot(&weights, &Lanes::ONE);
            for rival in &self.rivals {
                let pulls = Lanes::from_fn(|l| weights[l] * rival.hazards[l] / rival.sd);
                let pull = dot(&pulls, &Lanes::ONE);
                slopes.means[option] += pull;
                slopes.means[rival.option] -= pull;
                slopes.variances[option] += 0.5 * dot(&pulls, &z) / own;
                slopes.variances[rival.option] -= 0.5 * dot(&pulls, &rival.scores) / rival.sd;
            }
        }
        slopes.means.iter_mut().chain(&mut slopes.variances).for_each(|slope| *slope /= mass);
        // So far out that rounding hides the integrand's shape, its peak is the answer to all digits.
        if peak < -1e15 { peak } else { (peak + mass.ln()).clamp(f64::NEG_INFINITY, 0.0) }
    }

    /// The log of the integrand, its slope, and minus its second derivative.
    fn at(&self, z: f64) -> [f64; 3] {
        self.rivals.iter().fold([log_pdf(z), -z, 1.0], |[log, slope, curvature], rival| {
            let score = rival.offset + rival.rate * z;
            let (below, tail) = (log_cdf(score), mills::<false>(score.abs()));
            let (hazard, excess) = match score < 0.0 {
                true => (tail.tail.recip(), tail.excess / tail.tail),
                false => ((log_pdf(score) - below).exp(), score + (log_pdf(score) - below).exp()),
            };
            [log + below, slope + rival.rate * hazard, curvature + rival.rate.powi(2) * hazard * excess]
        })
    }

    /// The slope is convex, and not negative at 0, so Newton's method climbs without overshooting.
    fn mode(&self) -> (f64, f64, f64) {
        let (mut z, mut here) = (0.0, self.at(0.0));
        for _ in 0..200 {
            if here[1] < 0.5 {
                break;
            }
            z += here[1] / here[2];
            here = self.at(z);
        }
        (z, here[0], here[2])
    }

    fn lay_panels(&mut self, mode: f64, peak: f64, curvature: f64) {
        // The curvature falls as `z` rises, and is at least 1. So these are outside the ends, and
        // Newton's method stays outside.
        let reach = (2.0 * DROP).sqrt();
        let [low, high] = [mode - reach / curvature.sqrt(), mode + reach + 0.5].map(|mut z| {
            for _ in 0..60 {
                let [log, slope, _] = self.at(z);
                if log > peak - 1.5 * DROP {
                    break;
                }
                z += (peak - DROP - log) / slope;
            }
            z
        });
        self.ends.clear();
        self.ends.extend([low, high]);
        // A rival with little variance is nearly a step, which gets panels of its own.
        for rival in self.rivals.iter().filter(|rival| rival.rate * (high - low) > WIDEST) {
            let edges = [-PASSED, PASSED].map(|score| (score - rival.offset) / rival.rate);
            for edge in edges.into_iter().filter(|&edge| low < edge && edge < high) {
                if self.ends.iter().all(|end| (end - edge).abs() * rival.rate > 1.0) {
                    self.ends.push(edge);
                }
            }
        }
        self.ends.sort_by(f64::total_cmp);
    }
}

vectorised!(
    /// The integrand at `z` over its peak, times the rule's weights.
    fn weigh_panel = panel_kernel(z: &Lanes, width: f64, peak: f64, rivals: &mut [Rival]) -> Lanes
);

#[inline(always)]
fn panel_kernel<const FMA: bool>(z: &Lanes, width: f64, peak: f64, rivals: &mut [Rival]) -> Lanes {
    let (mut logs, rule) = (Lanes::from_fn(|l| log_pdf(z[l]) - peak), &*RULE);
    for rival in rivals {
        for l in 0..LANES {
            let score = rival.offset + rival.rate * z[l];
            let (tail, square) = (mills::<FMA>(score.abs()).tail, -0.5 * score * score);
            // Below zero the density is kept apart, in the log, where it cannot underflow.
            let density = PEAK * select(score < 0.0, 1.0, exp::<FMA>(square));
            let area = select(score < 0.0, density * tail, 1.0 - density * tail);
            logs[l] += ln::<FMA>(area) + select(score < 0.0, square, 0.0);
            (rival.scores[l], rival.hazards[l]) = (score, density / area);
        }
    }
    for l in 0..LANES {
        logs[l] = width * rule.weights[l] * exp::<FMA>(logs[l]);
    }
    logs
}
