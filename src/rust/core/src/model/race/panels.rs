//! Where to integrate the race density over time.
//!
//! In terms of `speed = 1 / time`, the log density is close to minus a convex, piecewise
//! quadratic `depth`. The range is where the depth is within `CUTOFF` of its minimum, so that a
//! probability of 1e-300 gets the same relative precision as one of a half.

use super::Accumulator;

const CUTOFF: f64 = 28.0;
/// Half the width of a step in the integrand, in standard deviations.
const STEP: f64 = 8.0;
/// The widest first panel, in the variable of integration.
const WIDEST: f64 = 4.0;

/// An accumulator in units of `s`: its mean drift and its distances to the threshold.
struct Runner {
    drift: f64,
    nearest: f64,
    farthest: f64,
}

/// The variable of integration is `u`, with `speed = scale * exp(u) - offset`.
#[derive(Default)]
pub struct Panels {
    pub scale: f64,
    pub offset: f64,
    pub pending: Vec<(f64, f64)>,
    runners: Vec<Runner>,
    winner: usize,
    breaks: Vec<f64>,
}

impl Panels {
    /// Covers the part of `slowest..fastest` that matters for one lane's `winner`.
    pub fn plan(&mut self, race: &[Accumulator], lane: usize, winner: usize, (slowest, fastest): (f64, f64)) {
        self.winner = winner;
        self.runners.clear();
        self.runners.extend(race.iter().map(|x| Runner {
            drift: x.v[lane] / x.s[lane],
            nearest: (x.b[lane] - x.a[lane]) / x.s[lane],
            farthest: x.b[lane] / x.s[lane],
        }));
        // Finishing times that vary by under a billionth are lost in rounding, and get no panel.
        if self.runners.iter().any(|r| r.drift > 1e9 && r.farthest - r.nearest < 1e-9 * r.farthest) {
            return self.pending.clear();
        }
        let (left, right) = self.range(slowest, fastest);
        let finest = |r: &Runner| 8.0 / (r.farthest * (-r.drift).max(1.0));
        self.offset = self.runners.iter().map(finest).fold(right, f64::min);
        self.scale = left + self.offset;
        self.cut(left, right);
    }

    /// Rounding in the integrand grows with this.
    pub fn largest_drift(&self) -> f64 {
        self.runners.iter().map(|runner| runner.drift).fold(0.0, f64::max)
    }

    /// The depth and its first two derivatives, taken from the right.
    fn depth(&self, speed: f64) -> (f64, f64, f64) {
        let winner = &self.runners[self.winner];
        let too_fast = (winner.nearest * speed - winner.drift).max(0.0);
        let mut depth = (0.5 * too_fast * too_fast, winner.nearest * too_fast, winner.nearest.powi(2));
        for runner in &self.runners {
            let too_slow = runner.drift - runner.farthest * speed;
            if too_slow > 0.0 {
                depth.0 += 0.5 * too_slow * too_slow;
                depth.1 -= runner.farthest * too_slow;
                depth.2 += runner.farthest.powi(2);
            }
        }
        depth
    }

    fn shallowest(&self) -> f64 {
        let winner = &self.runners[self.winner];
        let all_behind = self.runners.iter().map(|r| r.drift / r.farthest).fold(0.0, f64::max);
        // The slope is concave from here on, so Newton's method passes one kink or more each step.
        let mut speed = (winner.drift / winner.nearest).min(all_behind).max(0.0);
        for _ in 0..=self.runners.len() {
            let (_, slope, curvature) = self.depth(speed);
            if slope >= 0.0 {
                break;
            }
            speed -= slope / curvature;
        }
        speed
    }

    fn range(&self, slowest: f64, fastest: f64) -> (f64, f64) {
        let winner = &self.runners[self.winner];
        let centre = self.shallowest().max(slowest).min(fastest);
        let level = self.depth(centre).0 * (1.0 + 1e-12) + CUTOFF;
        let too_fast = (winner.drift + (2.0 * level).sqrt()) / winner.nearest;
        // With b = A the integrand falls only as 1 / speed^2.
        let negligible = 1e13 * (centre + (STEP + winner.drift.max(0.0)) / winner.farthest);
        let right = too_fast.min(negligible).min(fastest);
        (self.approach(slowest, level), self.approach(right, level))
    }

    /// Newton's method on the root of the depth, which is convex, so it never steps past `level`.
    fn approach(&self, mut speed: f64, level: f64) -> f64 {
        for _ in 0..60 {
            let (depth, slope, _) = self.depth(speed);
            if depth < level + 1.0 {
                break;
            }
            speed -= 2.0 * (depth - depth.sqrt() * level.sqrt()) / slope;
        }
        speed
    }

    /// Gives a panel of its own to each step that is too sharp for the nodes to notice.
    fn cut(&mut self, left: f64, right: f64) {
        let position = |speed: f64| ((speed.max(0.0) - left) / self.scale).ln_1p();
        let length = position(right);
        self.pending.clear();
        if !(length > 0.0 && length.is_finite()) {
            return;
        }
        self.breaks.clear();
        self.breaks.extend((0..).map(|i| f64::from(i) * WIDEST).take_while(|&u| u < length));
        self.breaks.push(length);
        for runner in self.runners.iter().filter(|runner| runner.drift > 2.0 * STEP) {
            for distance in [runner.nearest, runner.farthest] {
                let ends = [-STEP, STEP].map(|side| position((runner.drift + side) / distance));
                if ends[1] - ends[0] < 0.1 * length.min(WIDEST) {
                    self.breaks.extend(ends.into_iter().filter(|&u| u > 0.0 && u < length));
                }
            }
        }
        self.breaks.sort_unstable_by(f64::total_cmp);
        self.breaks.dedup();
        self.pending.extend(self.breaks.windows(2).rev().map(|ends| (ends[0], ends[1])));
    }
}
