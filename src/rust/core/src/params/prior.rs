//! Priors of single quantities, and the unbounded coordinates on which those are sampled.

use std::f64::consts::PI;

use statrs::function::beta::ln_beta;
use statrs::function::gamma::ln_gamma;

use super::Link;
use crate::math::normal::PEAK;

#[derive(Clone, Copy)]
pub enum Family {
    Flat,
    Normal { mean: f64, sd: f64 },
    Student { df: f64, location: f64, scale: f64 },
    LogNormal { mean: f64, sd: f64 },
    Gamma { shape: f64, rate: f64 },
    Beta { a: f64, b: f64 },
}

impl Family {
    /// The log density less its constant, and the derivative of that.
    fn kernel(self, x: f64) -> (f64, f64) {
        let power = |x: f64, exponent: f64| {
            if exponent == 0.0 { (0.0, 0.0) } else { (exponent * x.ln(), exponent / x) }
        };
        match self {
            Self::Flat => (0.0, 0.0),
            Self::Normal { mean, sd } => (-0.5 * ((x - mean) / sd).powi(2), (mean - x) / (sd * sd)),
            Self::Student { df, location, scale } => {
                let z = (x - location) / scale;
                (-0.5 * (df + 1.0) * (z * z / df).ln_1p(), -(df + 1.0) * z / (scale * (df + z * z)))
            }
            Self::LogNormal { mean, sd } => {
                let (log, slope) = Self::Normal { mean, sd }.kernel(x.ln());
                (log - x.ln(), (slope - 1.0) / x)
            }
            Self::Gamma { shape, rate } => {
                let (log, slope) = power(x, shape - 1.0);
                (log - rate * x, slope - rate)
            }
            Self::Beta { a, b } => {
                let (low, high) = (power(x, a - 1.0), power(1.0 - x, b - 1.0));
                (low.0 + high.0, low.1 - high.1)
            }
        }
    }

    fn log_constant(self) -> f64 {
        match self {
            Self::Flat => 0.0,
            Self::Normal { sd, .. } | Self::LogNormal { sd, .. } => (PEAK / sd).ln(),
            Self::Student { df, scale, .. } => {
                ln_gamma(0.5 * (df + 1.0)) - ln_gamma(0.5 * df) - 0.5 * (df * PI).ln() - scale.ln()
            }
            Self::Gamma { shape, rate } => shape * rate.ln() - ln_gamma(shape),
            Self::Beta { a, b } => -ln_beta(a, b),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Prior {
    family: Family,
    /// The family describes the quantity on this link's scale.
    link: Link,
    log_constant: f64,
    pub range: [f64; 2],
}

/// A quantity at a coordinate, with the log density of that coordinate.
#[derive(Clone, Copy)]
pub struct Placed {
    pub value: f64,
    pub log_density: f64,
    link: Link,
    slope: f64,
    d_value: f64,
    d_coordinate: f64,
}

impl Prior {
    /// `log_mass` is that of the family within `range`.
    pub fn new(family: Family, link: Link, range: [f64; 2], log_mass: f64) -> Self {
        Self { family, link, range, log_constant: family.log_constant() - log_mass }
    }

    /// `floor` raises the lower end of the range, without a new constant.
    pub fn place(&self, coordinate: f64, floor: f64) -> Placed {
        let link = self.span(floor);
        let (value, slope) = link.inverse(coordinate);
        let (log_slope, d_coordinate) = link.log_slope(coordinate);
        let (log, d_value) = self.log_kernel(value);
        Placed { value, log_density: self.log_constant + log + log_slope, link, slope, d_value, d_coordinate }
    }

    /// The coordinate of `value`, or 0 if that is not inside the range.
    pub fn coordinate_near(&self, value: f64, floor: f64) -> f64 {
        let margin = 1e-9 * value.abs();
        let inside = value - margin > floor.max(self.range[0]) && value + margin < self.range[1];
        if inside { self.span(floor).apply(value) } else { 0.0 }
    }

    fn span(&self, floor: f64) -> Link {
        Link::for_range(floor.max(self.range[0]), self.range[1])
    }

    fn log_kernel(&self, value: f64) -> (f64, f64) {
        let x = self.link.apply(value);
        let ((log, slope), (log_slope, bend)) = (self.family.kernel(x), self.link.log_slope(x));
        (log - log_slope, (slope - bend) / self.link.inverse(x).1)
    }
}

impl Placed {
    /// The derivative of the whole log density by the coordinate, given the rest's by the value.
    pub fn by_coordinate(&self, d_value: f64) -> f64 {
        (d_value + self.d_value) * self.slope + self.d_coordinate
    }

    /// The same by the lower end of the range.
    pub fn by_floor(&self, d_value: f64) -> f64 {
        let (lower, upper) = self.link.range();
        (d_value + self.d_value) * self.link.by_ends(self.value)[0] - 1.0 / (upper - lower)
    }
}
