//! The chance that a race has a positive rate, by which the drift conventions divide.

use super::{Accumulator, Convention};
use crate::math::elementary::exp;
use crate::math::lanes::{LANES, Lanes, all_within, at_least, at_most, mul_add, select, vectorised};
use crate::math::normal::{PEAK, mills};
use crate::math::product::Product;

/// With a mean drift this many standard deviations above zero, the chance rounds to 1.
const CERTAIN: f64 = 8.5;

#[derive(Default)]
pub struct Mass {
    sums: Sums,
    terms: Vec<Term>,
}

/// The chance is a sum of positive terms, over which accumulator is the first with a positive rate.
#[derive(Default)]
struct Sums {
    /// The largest mean drift, and then the point at which densities are scaled to be near 1.
    anchor: Lanes,
    unscale: Lanes,
    some_positive: Lanes,
    none_positive: Lanes,
}

#[derive(Default)]
struct Term {
    drift: Lanes,
    density: Lanes,
    mills: Lanes,
    negative: Lanes,
}

impl Mass {
    /// Divides `product` by the total mass, and adds the matching terms to the log's `gradient`.
    pub fn divide(
        &mut self,
        convention: Convention,
        race: &[Accumulator],
        product: &mut Product,
        mut gradient: Option<&mut [Accumulator]>,
    ) {
        let together = match convention {
            Convention::Defective => return,
            Convention::Conditional => race.len(),
            // Truncation conditions each accumulator by itself.
            Convention::Truncated => 1,
        };
        self.terms.resize_with(together, Term::default);
        for (index, group) in race.chunks(together).enumerate() {
            self.sums.anchor = Lanes::splat(f64::NEG_INFINITY);
            for (term, accumulator) in self.terms.iter_mut().zip(group) {
                standardise(term, &mut self.sums, accumulator);
            }
            if all_within(&self.sums.anchor[..], CERTAIN, f64::INFINITY) {
                continue;
            }
            begin(&mut self.sums);
            for term in &mut self.terms {
                add_term(&mut self.sums, term);
            }
            divide_product(product, &self.sums);
            if index % 256 == 255 {
                product.renormalise();
            }
            if let Some(gradient) = gradient.as_deref_mut() {
                for (k, term) in self.terms.iter().enumerate() {
                    differentiate(&mut gradient[index + k], term, &self.sums, &group[k]);
                }
            }
        }
    }
}

vectorised!(fn standardise = standardise_kernel(term: &mut Term, sums: &mut Sums, accumulator: &Accumulator));

#[inline(always)]
fn standardise_kernel<const FMA: bool>(term: &mut Term, sums: &mut Sums, accumulator: &Accumulator) {
    for l in 0..LANES {
        term.drift[l] = accumulator.v[l] / accumulator.s[l];
        sums.anchor[l] = at_least(term.drift[l], sums.anchor[l]);
    }
}

vectorised!(fn begin = begin_kernel(sums: &mut Sums));

#[inline(always)]
fn begin_kernel<const FMA: bool>(sums: &mut Sums) {
    for l in 0..LANES {
        let anchor = at_most(sums.anchor[l], 0.0);
        sums.anchor[l] = anchor;
        sums.unscale[l] = exp::<FMA>(-0.5 * anchor * anchor);
        sums.some_positive[l] = 0.0;
        sums.none_positive[l] = 1.0;
    }
}

vectorised!(fn add_term = add_term_kernel(sums: &mut Sums, term: &mut Term));

#[inline(always)]
fn add_term_kernel<const FMA: bool>(sums: &mut Sums, term: &mut Term) {
    for l in 0..LANES {
        let (drift, anchor) = (term.drift[l], sums.anchor[l]);
        term.density[l] = PEAK * exp::<FMA>(0.5 * (anchor - drift) * (anchor + drift));
    }
    for l in 0..LANES {
        let drift = term.drift[l];
        term.mills[l] = mills::<FMA>(drift.abs()).tail;
        let tail = term.density[l] * term.mills[l];
        let positive = select(drift > 0.0, 1.0 - tail, tail);
        term.negative[l] = select(drift > 0.0, tail, 1.0 - tail * sums.unscale[l]);
        sums.some_positive[l] = mul_add::<FMA>(positive, sums.none_positive[l], sums.some_positive[l]);
        sums.none_positive[l] *= term.negative[l];
    }
}

vectorised!(fn divide_product = divide_kernel(product: &mut Product, sums: &Sums));

#[inline(always)]
fn divide_kernel<const FMA: bool>(product: &mut Product, sums: &Sums) {
    for l in 0..LANES {
        let anchor = sums.anchor[l];
        product.multiply::<FMA>(l, 1.0 / sums.some_positive[l], -0.5 * anchor * anchor);
    }
}

vectorised!(fn differentiate = differentiate_kernel(
    gradient: &mut Accumulator, term: &Term, sums: &Sums, accumulator: &Accumulator
));

#[inline(always)]
fn differentiate_kernel<const FMA: bool>(
    gradient: &mut Accumulator,
    term: &Term,
    sums: &Sums,
    accumulator: &Accumulator,
) {
    for l in 0..LANES {
        // density / negative, which would be 0 / 0 for a large drift.
        let above = select(term.drift[l] > 0.0, 1.0, term.density[l]);
        let below = select(term.drift[l] > 0.0, term.mills[l], term.negative[l]);
        let d_v = above * sums.none_positive[l] / (below * sums.some_positive[l] * accumulator.s[l]);
        gradient.v[l] -= d_v;
        gradient.s[l] += d_v * term.drift[l];
    }
}
