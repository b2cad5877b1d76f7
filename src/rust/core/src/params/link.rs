//! Links from a regression's unbounded scale to a parameter's range.

use crate::math::normal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Identity,
    /// `bound + sign * exp(x)`.
    Log {
        bound: f64,
        sign: f64,
    },
    Probit {
        lower: f64,
        upper: f64,
    },
}

impl Link {
    pub fn for_range(lower: f64, upper: f64) -> Self {
        match (lower.is_finite(), upper.is_finite()) {
            (false, false) => Self::Identity,
            (true, false) => Self::Log { bound: lower, sign: 1.0 },
            (false, true) => Self::Log { bound: upper, sign: -1.0 },
            (true, true) => Self::Probit { lower, upper },
        }
    }

    /// The parameter's value at `x`, and its derivative.
    pub fn inverse(self, x: f64) -> (f64, f64) {
        match self {
            Self::Identity => (x, 1.0),
            Self::Log { bound, sign } => {
                let distance = sign * x.exp();
                (bound + distance, distance)
            }
            Self::Probit { lower, upper } => {
                (lower + (upper - lower) * normal::cdf(x), (upper - lower) * normal::pdf(x))
            }
        }
    }

    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Identity => value,
            Self::Log { bound, sign } => (sign * (value - bound)).ln(),
            Self::Probit { lower, upper } => normal::quantile((value - lower) / (upper - lower)),
        }
    }

    /// The log of the inverse's absolute derivative at `x`, and the derivative of that.
    pub fn log_slope(self, x: f64) -> (f64, f64) {
        match self {
            Self::Identity => (0.0, 0.0),
            Self::Log { .. } => (x, 1.0),
            Self::Probit { lower, upper } => (((upper - lower) * normal::PEAK).ln() - 0.5 * x * x, -x),
        }
    }

    /// The derivatives of a value by the two ends of the range, with its `x` held still.
    pub fn by_ends(self, value: f64) -> [f64; 2] {
        match self {
            Self::Identity => [0.0; 2],
            Self::Log { sign, .. } => [f64::from(sign > 0.0), f64::from(sign < 0.0)],
            Self::Probit { lower, upper } => [upper - value, value - lower].map(|x| x / (upper - lower)),
        }
    }

    /// Moves `value` by what is `step` to first order, along the link, so that it stays in range.
    pub fn step(self, value: f64, step: f64) -> f64 {
        let x = self.apply(value);
        self.inverse(x + step / self.inverse(x).1).0
    }

    /// The open range of the inverse.
    pub fn range(self) -> (f64, f64) {
        let (one, other) = (self.inverse(f64::NEG_INFINITY).0, self.inverse(f64::INFINITY).0);
        (one.min(other), one.max(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_link_inverts_and_has_the_right_slope() {
        let infinity = f64::INFINITY;
        for (lower, upper) in [(-infinity, infinity), (1.0, infinity), (-infinity, 3.0), (1.0, 4.0)] {
            let link = Link::for_range(lower, upper);
            let x = link.apply(2.2);
            let (value, slope) = link.inverse(x);
            assert!((value - 2.2).abs() < 1e-9);
            assert!(((link.inverse(x + 1e-6).0 - link.inverse(x - 1e-6).0) / 2e-6 - slope).abs() < 1e-8);
            assert_eq!(link.range(), (lower, upper));
        }
    }
}
