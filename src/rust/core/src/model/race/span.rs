//! Averages of the normal density over an interval, which make up every LBA quantity.
//!
//! With `z = from + u * width` and `u` uniform on (0, 1), each field is a mean over `u`. All are
//! stored times `exp(shift)`, which keeps them near 1 however far out the interval lies.

use crate::math::elementary::exp;
use crate::math::lanes::{LANES, Lanes, at_least, at_most, mul_add, select, vectorised};
use crate::math::normal::{PEAK, mills};

#[derive(Default)]
pub struct Span {
    pub shift: Lanes,
    /// `pdf(z)`.
    pub mass: Lanes,
    /// `u * pdf(z)`.
    pub moment: Lanes,
    /// `cdf(z)` in an open lane, and `cdf(z) - cdf(from)` in a closed one.
    pub area: Lanes,
    /// The derivatives of `mass` and `moment` with respect to `from`.
    pub mass_slope: Lanes,
    pub moment_slope: Lanes,
    /// The density at each end.
    pub first: Lanes,
    pub last: Lanes,
    /// The part of `area` that lies below the interval.
    below: Lanes,
}

impl Span {
    /// `open` is 1 for an open lane and 0 for a closed one.
    pub fn compute(&mut self, from: &Lanes, width: &Lanes, open: &Lanes) {
        if by_differences(self, from, width, open) {
            by_quadrature(self, from, width);
        }
    }
}

/// Below this, differences between the ends lose more digits than three nodes do (about four).
#[inline(always)]
fn is_narrow(from: f64, width: f64) -> bool {
    width * (1.0 + from.abs()) < 0.03
}

vectorised!(
    /// Fills every lane from the interval's ends, and returns whether any is too narrow for that.
    fn by_differences = differences_kernel(span: &mut Span, from: &Lanes, width: &Lanes, open: &Lanes) -> bool
);

#[inline(always)]
fn differences_kernel<const FMA: bool>(span: &mut Span, from: &Lanes, width: &Lanes, open: &Lanes) -> bool {
    // Separate short loops keep more lanes in flight than one long one.
    for l in 0..LANES {
        let (z1, h) = (from[l], width[l]);
        // The anchor is the densest point that counts; offsets from it avoid subtracting squares.
        let offset = at_most(-z1, h);
        let offset = select(open[l] > 0.0, offset, at_least(offset, 0.0));
        let anchor = z1 + offset;
        span.shift[l] = 0.5 * anchor * anchor;
        span.first[l] = 0.5 * offset * (z1 + anchor);
        span.last[l] = 0.5 * (offset - h) * (z1 + h + anchor);
    }
    for l in 0..LANES {
        span.first[l] = PEAK * exp::<FMA>(span.first[l]);
        span.last[l] = PEAK * exp::<FMA>(span.last[l]);
    }
    let mut narrow = 0u64;
    for l in 0..LANES {
        let (z1, h) = (from[l], width[l]);
        let z2 = z1 + h;
        let (first, last) = (span.first[l], span.last[l]);
        let (mills1, mills2) = (mills::<FMA>(z1.abs()), mills::<FMA>(z2.abs()));
        // The cdf, less 1 to the right of zero.
        let tail1 = select(z1 < 0.0, first, -first) * mills1.tail;
        let tail2 = select(z2 < 0.0, last, -last) * mills2.tail;
        let excess_gain = mul_add::<FMA>(last, mills2.excess, -first * mills1.excess);
        let spans_zero = select((z1 < 0.0) & (z2 >= 0.0), 1.0, 0.0);
        let per_width = 1.0 / h;

        let mass = (spans_zero + tail2 - tail1) * per_width;
        let below = open[l] * (select(z1 < 0.0, 0.0, 1.0) + tail1);
        span.mass[l] = mass;
        span.moment[l] = (tail2 - mul_add::<FMA>(spans_zero, z1, excess_gain) * per_width) * per_width;
        span.area[l] = mul_add::<FMA>(mul_add::<FMA>(spans_zero, z2, excess_gain), per_width, below - tail1);
        span.mass_slope[l] = (last - first) * per_width;
        span.moment_slope[l] = (last - mass) * per_width;
        span.below[l] = below;
        narrow |= u64::from(is_narrow(z1, h));
    }
    narrow > 0
}

vectorised!(
    /// Redoes the narrow lanes with the three-node Gauss-Legendre rule.
    fn by_quadrature = quadrature_kernel(span: &mut Span, from: &Lanes, width: &Lanes)
);

#[inline(always)]
fn quadrature_kernel<const FMA: bool>(span: &mut Span, from: &Lanes, width: &Lanes) {
    const RULE: [(f64, f64); 3] =
        [(0.1127016653792583, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.8872983346207417, 5.0 / 18.0)];
    for l in 0..LANES {
        let (z1, h) = (from[l], width[l]);
        let (mut mass, mut moment, mut mass_slope, mut moment_slope) = (0.0, 0.0, 0.0, 0.0);
        for (u, weight) in RULE {
            let step = u * h;
            let density = weight * span.first[l] * exp::<FMA>(-step * (z1 + 0.5 * step));
            mass += density;
            moment += u * density;
            mass_slope -= (z1 + step) * density;
            moment_slope -= u * (z1 + step) * density;
        }
        let narrow = is_narrow(z1, h);
        span.mass[l] = select(narrow, mass, span.mass[l]);
        span.moment[l] = select(narrow, moment, span.moment[l]);
        span.area[l] = select(narrow, span.below[l] + h * (mass - moment), span.area[l]);
        span.mass_slope[l] = select(narrow, mass_slope, span.mass_slope[l]);
        span.moment_slope[l] = select(narrow, moment_slope, span.moment_slope[l]);
    }
}
