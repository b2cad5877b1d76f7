//! From values and gaze to drifts: `v` times a logistic of each item's lead over its best rival.

use super::{GAZE, VALUE};
use crate::math::elementary::exp;
use crate::math::lanes::{LANES, Lanes, at_most, blend, mul_add, select, vectorised};
use crate::model::Block;

/// The parameters that set the drifts, or the derivatives by them.
#[derive(Default)]
pub struct Weights<T> {
    pub v: T,
    pub gamma: T,
    pub zeta: T,
    pub tau: T,
}

/// An item's evidence, or its lead over a rival, with the derivatives by `gamma` and `zeta`.
#[derive(Clone, Default)]
struct Evidence {
    level: Lanes,
    by_gamma: Lanes,
    by_zeta: Lanes,
}

#[derive(Clone, Default)]
struct Item {
    evidence: Evidence,
    logistic: Lanes,
    logistic_slope: Lanes,
}

#[derive(Default)]
pub struct Drifts {
    pub rates: Vec<Lanes>,
    items: Vec<Item>,
    best: Evidence,
    second: Evidence,
}

impl Drifts {
    pub fn compute(&mut self, block: &Block, weights: &Weights<&Lanes>) {
        self.rates.resize(block.options, Lanes::ZERO);
        self.items.resize_with(block.options, Item::default);
        self.best.level.fill(f64::NEG_INFINITY);
        for (option, item) in self.items.iter_mut().enumerate() {
            let features = block.features(option);
            gather(&mut item.evidence, &features[VALUE], &features[GAZE], weights.gamma, weights.zeta);
            rank(&mut self.best, &mut self.second, &item.evidence);
        }
        for (item, rate) in self.items.iter_mut().zip(&mut self.rates) {
            subtract_rival(&mut item.evidence, &self.best, &self.second);
            squash(item, rate, weights.v, weights.tau);
        }
    }

    /// The derivatives that follow from those by the rates, after `compute`.
    pub fn pull_back(&self, weights: &Weights<&Lanes>, d_rates: &[Lanes]) -> Weights<Lanes> {
        let mut slopes = Weights::default();
        for (item, d_rate) in self.items.iter().zip(d_rates) {
            pull(&mut slopes, item, d_rate, weights.v, weights.tau);
        }
        slopes
    }
}

vectorised!(fn gather = gather_kernel(out: &mut Evidence, value: &Lanes, gaze: &Lanes, gamma: &Lanes, zeta: &Lanes));

#[inline(always)]
fn gather_kernel<const FMA: bool>(
    out: &mut Evidence,
    value: &Lanes,
    gaze: &Lanes,
    gamma: &Lanes,
    zeta: &Lanes,
) {
    for l in 0..LANES {
        let unwatched = (1.0 - gaze[l]) * value[l];
        out.level[l] = mul_add::<FMA>(gamma[l], unwatched, gaze[l] * (value[l] + zeta[l]));
        out.by_gamma[l] = unwatched;
        out.by_zeta[l] = gaze[l];
    }
}

vectorised!(fn rank = rank_kernel(best: &mut Evidence, second: &mut Evidence, item: &Evidence));

#[inline(always)]
fn rank_kernel<const FMA: bool>(best: &mut Evidence, second: &mut Evidence, item: &Evidence) {
    for l in 0..LANES {
        let (beats_best, beats_second) = (item.level[l] > best.level[l], item.level[l] > second.level[l]);
        let insert = |best: &mut f64, second: &mut f64, item: f64| {
            *second = blend(beats_best, *best, blend(beats_second, item, *second));
            *best = blend(beats_best, item, *best);
        };
        insert(&mut best.level[l], &mut second.level[l], item.level[l]);
        insert(&mut best.by_gamma[l], &mut second.by_gamma[l], item.by_gamma[l]);
        insert(&mut best.by_zeta[l], &mut second.by_zeta[l], item.by_zeta[l]);
    }
}

vectorised!(fn subtract_rival = subtract_kernel(item: &mut Evidence, best: &Evidence, second: &Evidence));

#[inline(always)]
fn subtract_kernel<const FMA: bool>(item: &mut Evidence, best: &Evidence, second: &Evidence) {
    for l in 0..LANES {
        // Of two items that tie for the lead, each must take the other as its rival.
        let is_best = (item.level[l] == best.level[l])
            & (item.by_gamma[l] == best.by_gamma[l])
            & (item.by_zeta[l] == best.by_zeta[l]);
        item.level[l] -= select(is_best, second.level[l], best.level[l]);
        item.by_gamma[l] -= select(is_best, second.by_gamma[l], best.by_gamma[l]);
        item.by_zeta[l] -= select(is_best, second.by_zeta[l], best.by_zeta[l]);
    }
}

vectorised!(fn squash = squash_kernel(item: &mut Item, rate: &mut Lanes, v: &Lanes, tau: &Lanes));

#[inline(always)]
fn squash_kernel<const FMA: bool>(item: &mut Item, rate: &mut Lanes, v: &Lanes, tau: &Lanes) {
    for l in 0..LANES {
        let odds_against = exp::<FMA>(at_most(-tau[l] * item.evidence.level[l], 700.0));
        let logistic = 1.0 / (1.0 + odds_against);
        item.logistic[l] = logistic;
        item.logistic_slope[l] = odds_against * logistic * logistic;
        rate[l] = v[l] * logistic;
    }
}

vectorised!(fn pull = pull_kernel(out: &mut Weights<Lanes>, item: &Item, d_rate: &Lanes, v: &Lanes, tau: &Lanes));

#[inline(always)]
fn pull_kernel<const FMA: bool>(
    out: &mut Weights<Lanes>,
    item: &Item,
    d_rate: &Lanes,
    v: &Lanes,
    tau: &Lanes,
) {
    for l in 0..LANES {
        let d_argument = d_rate[l] * v[l] * item.logistic_slope[l];
        let d_lead = d_argument * tau[l];
        out.v[l] = mul_add::<FMA>(d_rate[l], item.logistic[l], out.v[l]);
        out.tau[l] = mul_add::<FMA>(d_argument, item.evidence.level[l], out.tau[l]);
        out.gamma[l] = mul_add::<FMA>(d_lead, item.evidence.by_gamma[l], out.gamma[l]);
        out.zeta[l] = mul_add::<FMA>(d_lead, item.evidence.by_zeta[l], out.zeta[l]);
    }
}
