//! A running product that cannot underflow and costs one logarithm in all.

use std::f64::consts::LN_2;

use super::elementary::{ln, split};
use super::lanes::{LANES, Lanes, mul_add, vectorised};

/// Stands for `mantissa * exp(log)`.
#[derive(Default)]
pub struct Product {
    mantissa: Lanes,
    log: Lanes,
}

impl Product {
    pub fn reset(&mut self, first_factor: &Lanes) {
        self.mantissa = *first_factor;
        self.log = Lanes::ZERO;
    }

    /// Multiplies one lane by `factor * exp(-shift)`.
    #[inline(always)]
    pub fn multiply<const FMA: bool>(&mut self, lane: usize, factor: f64, shift: f64) {
        let (mantissa, exponent) = split(factor);
        let (kept, carried) = (self.mantissa[lane] * mantissa, self.log[lane] - shift);
        self.mantissa[lane] = kept;
        self.log[lane] = mul_add::<FMA>(exponent, LN_2, carried);
    }

    /// Each factor moves the mantissa by up to half a bit, so call this every few hundred factors.
    pub fn renormalise(&mut self) {
        let mut log = Lanes::ZERO;
        logarithm(self, &mut log);
        (self.mantissa, self.log) = (Lanes::ONE, log);
    }
}

vectorised!(pub fn logarithm = logarithm_kernel(product: &Product, out: &mut Lanes));

#[inline(always)]
fn logarithm_kernel<const FMA: bool>(product: &Product, out: &mut Lanes) {
    for l in 0..LANES {
        out[l] = ln::<FMA>(product.mantissa[l]) + product.log[l];
    }
}
