//! The joint density of winner and decision time in an LBA race, with its gradient.
//!
//! An accumulator finishes at time `t` if its rate is `(b - start) / t`. In units of `s`, that
//! rate is uniform on `slowest..slowest + width`. The winner contributes the mean of
//! `rate * pdf(rate - drift) / t` over this interval, and a loser the mean of `cdf(rate - drift)`.

use super::mass::Mass;
use super::span::Span;
use super::{Accumulator, Convention};
use crate::math::elementary::exp;
use crate::math::lanes::{LANES, Lanes, at_most, mul_add, select, vectorised};
use crate::math::product::{Product, logarithm};

/// Derivatives of a log density or log probability.
#[derive(Default)]
pub struct RaceGradient {
    pub accumulators: Vec<Accumulator>,
    pub time: Lanes,
}

/// One accumulator at the lanes' times, in units of `s`.
#[derive(Default)]
struct Rates {
    per_s: Lanes,
    drift: Lanes,
    slowest: Lanes,
    width: Lanes,
    /// `slowest - drift`.
    from: Lanes,
    /// 1 where this accumulator lost.
    lost: Lanes,
}

#[derive(Default)]
pub struct Density {
    convention: Convention,
    speed: Lanes,
    rates: Rates,
    span: Span,
    /// Truncated drifts only: the rates from zero to `slowest`, and the density at zero.
    slow_span: Span,
    zero_density: Lanes,
    product: Product,
    mass: Mass,
}

impl Density {
    pub fn new(convention: Convention) -> Self {
        Self { convention, ..Self::default() }
    }

    /// `winner` counts from 0. Times that are not positive have density 0 and no gradient.
    pub fn log_density(
        &mut self,
        race: &[Accumulator],
        winner: &Lanes,
        time: &Lanes,
        out: &mut Lanes,
        mut gradient: Option<&mut RaceGradient>,
    ) {
        invert_times(&mut self.speed, time);
        self.multiply_factors(race, winner, gradient.as_deref_mut());
        let gradient = gradient.map(|gradient| &mut gradient.accumulators[..]);
        self.mass.divide(self.convention, race, &mut self.product, gradient);
        logarithm(&self.product, out);
    }

    /// The same at `speed = 1 / time`, before division by the convention's total mass.
    pub fn log_unnormalised(
        &mut self,
        race: &[Accumulator],
        winner: &Lanes,
        speed: &Lanes,
        out: &mut Lanes,
        gradient: Option<&mut RaceGradient>,
    ) {
        self.speed = *speed;
        self.multiply_factors(race, winner, gradient);
        logarithm(&self.product, out);
    }

    fn multiply_factors(
        &mut self,
        race: &[Accumulator],
        winner: &Lanes,
        mut gradient: Option<&mut RaceGradient>,
    ) {
        self.product.reset(&self.speed);
        if let Some(gradient) = gradient.as_deref_mut() {
            gradient.accumulators.resize_with(race.len(), Accumulator::default);
            gradient.time = Lanes::from_fn(|l| -self.speed[l]);
        }
        for (index, accumulator) in race.iter().enumerate() {
            let rates = &mut self.rates;
            standardise(rates, accumulator, &self.speed, winner, index as f64);
            if self.convention == Convention::Truncated {
                let zero = Lanes::from_fn(|l| -rates.drift[l]);
                self.span.compute(&rates.from, &rates.width, &Lanes::ZERO);
                self.slow_span.compute(&zero, &rates.slowest, &Lanes::ZERO);
                add_slow_rates(&mut self.span, &mut self.zero_density, &self.slow_span, rates);
            } else {
                self.span.compute(&rates.from, &rates.width, &rates.lost);
            }
            multiply(&mut self.product, &self.span, rates);
            if index % 256 == 255 {
                self.product.renormalise();
            }
            if let Some(RaceGradient { accumulators, time }) = gradient.as_deref_mut() {
                differentiate(
                    &mut accumulators[index],
                    time,
                    &self.span,
                    &self.zero_density,
                    rates,
                    &self.speed,
                );
            }
        }
    }
}

vectorised!(fn invert_times = invert_kernel(speed: &mut Lanes, time: &Lanes));

#[inline(always)]
fn invert_kernel<const FMA: bool>(speed: &mut Lanes, time: &Lanes) {
    for l in 0..LANES {
        speed[l] = select(time[l] >= f64::MIN_POSITIVE, 1.0 / time[l], 0.0);
    }
}

vectorised!(fn standardise = standardise_kernel(
    rates: &mut Rates, accumulator: &Accumulator, speed: &Lanes, winner: &Lanes, index: f64
));

#[inline(always)]
fn standardise_kernel<const FMA: bool>(
    rates: &mut Rates,
    accumulator: &Accumulator,
    speed: &Lanes,
    winner: &Lanes,
    index: f64,
) {
    for l in 0..LANES {
        let per_s = 1.0 / accumulator.s[l];
        let per_distance = per_s * speed[l];
        rates.per_s[l] = per_s;
        rates.drift[l] = accumulator.v[l] * per_s;
        rates.slowest[l] = (accumulator.b[l] - accumulator.a[l]) * per_distance;
        rates.width[l] = accumulator.a[l] * per_distance;
        rates.from[l] = rates.slowest[l] - rates.drift[l];
        rates.lost[l] = select(winner[l] == index, 0.0, 1.0);
    }
}

vectorised!(
    /// A truncated loser's rate is either within its interval or between zero and that interval.
    fn add_slow_rates = slow_rates_kernel(span: &mut Span, zero_density: &mut Lanes, slow: &Span, rates: &Rates)
);

#[inline(always)]
fn slow_rates_kernel<const FMA: bool>(span: &mut Span, zero_density: &mut Lanes, slow: &Span, rates: &Rates) {
    for l in 0..LANES {
        let lower = at_most(slow.shift[l], span.shift[l]);
        let shift = select(rates.lost[l] > 0.0, lower, span.shift[l]);
        let own_scale = select(shift < span.shift[l], exp::<FMA>(shift - span.shift[l]), 1.0);
        let slow_scale = exp::<FMA>(lower - slow.shift[l]);
        span.shift[l] = shift;
        span.mass[l] *= own_scale;
        span.moment[l] *= own_scale;
        span.area[l] = span.area[l] * own_scale + rates.slowest[l] * slow.mass[l] * slow_scale;
        zero_density[l] = slow.first[l] * slow_scale;
    }
}

#[inline(always)]
fn factor<const FMA: bool>(span: &Span, rates: &Rates, l: usize) -> f64 {
    let finishing = mul_add::<FMA>(rates.slowest[l], span.mass[l], rates.width[l] * span.moment[l]);
    select(rates.lost[l] > 0.0, span.area[l], finishing)
}

vectorised!(fn multiply = multiply_kernel(product: &mut Product, span: &Span, rates: &Rates));

#[inline(always)]
fn multiply_kernel<const FMA: bool>(product: &mut Product, span: &Span, rates: &Rates) {
    for l in 0..LANES {
        product.multiply::<FMA>(l, factor::<FMA>(span, rates, l), span.shift[l]);
    }
}

vectorised!(fn differentiate = differentiate_kernel(
    gradient: &mut Accumulator, d_time: &mut Lanes, span: &Span, zero_density: &Lanes, rates: &Rates, speed: &Lanes
));

#[inline(always)]
fn differentiate_kernel<const FMA: bool>(
    gradient: &mut Accumulator,
    d_time: &mut Lanes,
    span: &Span,
    zero_density: &Lanes,
    rates: &Rates,
    speed: &Lanes,
) {
    for l in 0..LANES {
        let (slowest, width, lost) = (rates.slowest[l], rates.width[l], rates.lost[l] > 0.0);
        let (mass, moment) = (span.mass[l], span.moment[l]);
        let per_factor = 1.0 / factor::<FMA>(span, rates, l);
        let slope = mul_add::<FMA>(slowest, span.mass_slope[l], width * span.moment_slope[l]);
        let widening = mul_add::<FMA>(slowest, span.moment_slope[l], span.last[l] - moment);

        let d_drift = per_factor * select(lost, zero_density[l] - mass, -slope);
        let d_slowest = per_factor * select(lost, mass, mass + slope);
        let d_width = per_factor * select(lost, moment, widening);
        let d_log_speed = mul_add::<FMA>(d_slowest, slowest, d_width * width);

        let per_s = rates.per_s[l];
        gradient.v[l] = d_drift * per_s;
        gradient.a[l] = (d_width - d_slowest) * per_s * speed[l];
        gradient.b[l] = d_slowest * per_s * speed[l];
        gradient.s[l] = -mul_add::<FMA>(d_drift, rates.drift[l], d_log_speed) * per_s;
        d_time[l] -= d_log_speed * speed[l];
    }
}
