//! Outcomes of a pair, from the first option's lead: it wins, the second wins, or they tie.

use crate::math::elementary::log_add;
use crate::math::normal::{log_cdf, log_pdf};

/// A log probability, and its derivatives by the lead and by the parameter of ties.
#[derive(Clone, Copy)]
pub struct Chance {
    pub log: f64,
    pub by_lead: f64,
    pub by_ties: f64,
}

/// The distribution of the noise in the lead.
#[derive(Clone, Copy)]
pub enum Noise {
    Logistic,
    Normal,
}

impl Noise {
    fn log_cdf(self, x: f64) -> f64 {
        match self {
            Self::Logistic => -log_add(0.0, -x),
            Self::Normal => log_cdf(x),
        }
    }

    fn log_pdf(self, x: f64) -> f64 {
        match self {
            Self::Logistic => self.log_cdf(x) + self.log_cdf(-x),
            Self::Normal => log_pdf(x),
        }
    }

    /// An option wins if its noisy lead exceeds `tau`.
    pub fn threshold(self, outcome: usize, lead: f64, tau: f64) -> Chance {
        let hazard = |x: f64, log: f64| (self.log_pdf(x) - log).exp();
        if outcome < 2 {
            let sign = if outcome == 0 { 1.0 } else { -1.0 };
            let log = self.log_cdf(sign * lead - tau);
            let slope = hazard(sign * lead - tau, log);
            return Chance { log, by_lead: sign * slope, by_ties: -slope };
        }
        // In the lower tail the two areas keep their precision.
        let (upper, lower) = (tau - lead.abs(), -tau - lead.abs());
        let below = self.log_cdf(upper);
        let log = below + (-(self.log_cdf(lower) - below).exp_m1()).ln();
        let (rising, falling) = (hazard(upper, log), hazard(lower, log));
        Chance { log, by_lead: lead.signum() * (falling - rising), by_ties: rising + falling }
    }
}

/// A tie's worth is `nu` times the geometric mean of the two options'.
pub fn davidson(outcome: usize, lead: f64, nu: f64) -> Chance {
    let (logs, shares) = ([0.5 * lead, -0.5 * lead, nu.ln()], [0.5, -0.5, 0.0]);
    let total = log_add(log_add(logs[0], logs[1]), logs[2]);
    Chance {
        log: logs[outcome] - total,
        by_lead: shares[outcome] - 0.5 * ((logs[0] - total).exp() - (logs[1] - total).exp()),
        by_ties: if outcome == 2 { nu.recip() } else { 0.0 } - (-total).exp(),
    }
}
