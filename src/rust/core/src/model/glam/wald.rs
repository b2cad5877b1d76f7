//! A race of Wiener processes from 0 to 1, whose finishing times are Wald (inverse Gaussian).
//!
//! With `z1, z2 = (rate * t -+ 1) / (s sqrt t)` and Mills' ratio `M`, the density is
//! `pdf(z1) / (s t^1.5)` and the survivor function `pdf(z1) (M(z1) - M(z2))`. That form has no
//! `exp(2 rate / s^2)` to overflow, and none of it divides by a rate, which may be 0.

use rand::RngExt;
use rand_distr::StandardNormal;

use crate::math::elementary::exp;
use crate::math::lanes::{LANES, Lanes, at_least, blend, mul_add, select, vectorised};
use crate::math::normal::{PEAK, mills};
use crate::math::product::{Product, logarithm};
use crate::math::random::Stream;

/// What all accumulators share at the lanes' times. Times that are not positive stand as 1.
#[derive(Default)]
pub struct Clock {
    time: Lanes,
    per_s: Lanes,
    per_time: Lanes,
    /// `1 / (s sqrt t)`.
    per_spread: Lanes,
    /// The density without its exponential, and 0 where the time is not positive.
    pub peak: Lanes,
}

/// One accumulator, not yet finished. Its survivor function is `factor * exp(-shift)`.
#[derive(Default)]
pub struct Survivor {
    pub factor: Lanes,
    pub shift: Lanes,
    /// `pdf(z1) / PEAK` over the survivor function.
    pub hazard: Lanes,
    /// `M(z2)`.
    mirrored: Lanes,
}

#[derive(Default)]
pub struct Race {
    /// The derivatives of the last log density.
    pub d_rates: Vec<Lanes>,
    pub d_s: Lanes,
    pub d_time: Lanes,
    clock: Clock,
    survivor: Survivor,
    product: Product,
}

impl Race {
    /// `winner` counts from 0.
    pub fn log_density(&mut self, rates: &[Lanes], s: &Lanes, winner: &Lanes, time: &Lanes, out: &mut Lanes) {
        set_clock(&mut self.clock, s, time);
        self.product.reset(&self.clock.peak);
        // Each lane's winner changes places with its first item, and so needs no survivor function.
        let mut lanes = std::mem::take(&mut self.d_rates);
        lanes.clear();
        lanes.extend(rates);
        swap_winners(&mut lanes, winner);
        finish(self, &mut lanes[0]);
        for rate in &mut lanes[1..] {
            survive(&mut self.survivor, &self.clock, rate);
            lose(self, rate);
        }
        swap_winners(&mut lanes, winner);
        self.d_rates = lanes;
        logarithm(&self.product, out);
    }
}

fn swap_winners(lanes: &mut [Lanes], winner: &Lanes) {
    let (first, others) = lanes.split_first_mut().expect("a race has accumulators");
    others.iter_mut().zip(1..).for_each(|(other, index)| swap_where(first, other, winner, f64::from(index)));
}

vectorised!(fn swap_where = swap_kernel(one: &mut Lanes, other: &mut Lanes, winner: &Lanes, index: f64));

#[inline(always)]
fn swap_kernel<const FMA: bool>(one: &mut Lanes, other: &mut Lanes, winner: &Lanes, index: f64) {
    for l in 0..LANES {
        let (a, b, swaps) = (one[l], other[l], winner[l] == index);
        (one[l], other[l]) = (blend(swaps, b, a), blend(swaps, a, b));
    }
}

vectorised!(pub fn set_clock = clock_kernel(clock: &mut Clock, s: &Lanes, time: &Lanes));

#[inline(always)]
fn clock_kernel<const FMA: bool>(clock: &mut Clock, s: &Lanes, time: &Lanes) {
    for l in 0..LANES {
        let started = time[l] > 1e-100;
        let t = select(started, time[l], 1.0);
        let root = t.sqrt();
        let per_spread = 1.0 / (s[l] * root);
        let per_root = per_spread * s[l];
        clock.time[l] = t;
        clock.per_s[l] = per_spread * root;
        clock.per_time[l] = per_root * per_root;
        clock.per_spread[l] = per_spread;
        clock.peak[l] = select(started, PEAK * per_spread * clock.per_time[l], 0.0);
    }
}

#[inline(always)]
fn standardise<const FMA: bool>(clock: &Clock, rate: &Lanes, l: usize) -> (f64, f64) {
    let z1 = mul_add::<FMA>(rate[l], clock.time[l], -1.0) * clock.per_spread[l];
    (z1, mul_add::<FMA>(2.0, clock.per_spread[l], z1))
}

vectorised!(pub fn survive = survive_kernel(out: &mut Survivor, clock: &Clock, rate: &Lanes));

#[inline(always)]
fn survive_kernel<const FMA: bool>(out: &mut Survivor, clock: &Clock, rate: &Lanes) {
    // Three short loops keep their constants in registers.
    for l in 0..LANES {
        let mirrored = mills::<FMA>(standardise::<FMA>(clock, rate, l).1);
        out.mirrored[l] = mirrored.tail;
        // `M` is convex, so its tangent bounds the difference, closely where that would cancel.
        out.factor[l] = 2.0 * clock.per_spread[l] * mirrored.excess;
    }
    for l in 0..LANES {
        let z1 = standardise::<FMA>(clock, rate, l).0;
        out.shift[l] = select(z1 > 0.0, 0.5 * z1 * z1, 0.0);
        out.hazard[l] = exp::<FMA>(select(z1 > 0.0, 0.0, -0.5 * z1 * z1));
    }
    for l in 0..LANES {
        let z1 = standardise::<FMA>(clock, rate, l).0;
        let (tail, density) = (mills::<FMA>(z1.abs()).tail, PEAK * out.hazard[l]);
        let below = select(z1 > 0.0, density * tail, mul_add::<FMA>(-density, tail, 1.0));
        out.factor[l] = at_least(mul_add::<FMA>(-density, out.mirrored[l], below), density * out.factor[l]);
        out.hazard[l] /= out.factor[l];
    }
}

vectorised!(
    /// Multiplies in the winner, and replaces its `rate` with the derivative by that.
    fn finish = finish_kernel(race: &mut Race, rate: &mut Lanes)
);

#[inline(always)]
fn finish_kernel<const FMA: bool>(race: &mut Race, rate: &mut Lanes) {
    let clock = &race.clock;
    for l in 0..LANES {
        let (z1, z2) = standardise::<FMA>(clock, rate, l);
        race.product.multiply::<FMA>(l, 1.0, 0.5 * z1 * z1);
        rate[l] = -z1 * clock.time[l] * clock.per_spread[l];
        race.d_s[l] = mul_add::<FMA>(z1, z1, -1.0) * clock.per_s[l];
        race.d_time[l] = -0.5 * mul_add::<FMA>(z1, z2, 3.0) * clock.per_time[l];
    }
}

vectorised!(
    /// The same for the last survivor.
    fn lose = lose_kernel(race: &mut Race, rate: &mut Lanes)
);

#[inline(always)]
fn lose_kernel<const FMA: bool>(race: &mut Race, rate: &mut Lanes) {
    let (clock, survivor) = (&race.clock, &race.survivor);
    for l in 0..LANES {
        race.product.multiply::<FMA>(l, survivor.factor[l], survivor.shift[l]);
        let (twice_hazard, per_s) = (2.0 * PEAK * survivor.hazard[l], clock.per_s[l]);
        let d_rate = -twice_hazard * survivor.mirrored[l] * per_s * per_s;
        race.d_s[l] -= mul_add::<FMA>(2.0 * rate[l], d_rate, twice_hazard * clock.per_spread[l]) * per_s;
        race.d_time[l] -= survivor.hazard[l] * clock.peak[l];
        rate[l] = d_rate;
    }
}

/// The method of Michael, Schucany and Haas (1976), for the reciprocal of the time.
pub fn draw(rate: f64, s: f64, rng: &mut Stream) -> f64 {
    let noise = 0.5 * (s * rng.sample::<f64, _>(StandardNormal)).powi(2);
    let speed = rate + noise + (noise * (noise + 2.0 * rate)).sqrt();
    if rng.random::<f64>() * (speed + rate) <= speed { 1.0 / speed } else { speed / (rate * rate) }
}
