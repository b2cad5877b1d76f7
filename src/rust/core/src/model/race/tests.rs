//! Seeded property tests of the race kernels against formulas that share no code with them.

use rand::RngExt;

use super::integral::{ALL_TIMES, Integral};
use super::{Accumulator, Convention, Density, RaceGradient};
use crate::math::lanes::{LANES, Lanes, PORTABLE_ONLY};
use crate::math::normal::{cdf, pdf};
use crate::math::random::{Stream, stream};

const CONVENTIONS: [Convention; 3] = [Convention::Conditional, Convention::Defective, Convention::Truncated];

fn log_uniform(rng: &mut Stream, low: f64, high: f64) -> Lanes {
    Lanes::from_fn(|_| low * (high / low).powf(rng.random()))
}

/// Parameters within a factor of `spread` of 1, and drifts of either sign.
fn random_race(rng: &mut Stream, accumulators: usize, spread: f64) -> Vec<Accumulator> {
    let accumulator = |_| {
        let [v, a, gap, s] = [(); 4].map(|()| log_uniform(rng, 1.0 / spread, spread));
        let v = Lanes::from_fn(|l| if rng.random::<f64>() < 0.3 { -v[l] } else { v[l] });
        Accumulator { v, a, b: Lanes::from_fn(|l| a[l] + gap[l]), s }
    };
    (0..accumulators).map(accumulator).collect()
}

fn with_edges(mut race: Vec<Accumulator>) -> Vec<Accumulator> {
    for x in &mut race {
        x.a[..8].fill(0.0);
        x.a[8..16].copy_from_slice(&x.b[8..16]);
    }
    race
}

fn log_density(convention: Convention, race: &[Accumulator], time: &Lanes) -> (Lanes, RaceGradient) {
    let (mut out, mut gradient) = (Lanes::ZERO, RaceGradient::default());
    Density::new(convention).log_density(race, &Lanes::ZERO, time, &mut out, Some(&mut gradient));
    (out, gradient)
}

fn log_probability(convention: Convention, race: &[Accumulator], winner: usize) -> (Lanes, RaceGradient) {
    let (mut out, mut gradient) = (Lanes::ZERO, RaceGradient::default());
    Integral::new(convention).log_probability(
        race,
        |_| Some((winner, ALL_TIMES)),
        &mut out,
        Some(&mut gradient),
    );
    (out, gradient)
}

fn textbook_density(convention: Convention, race: &[Accumulator], l: usize, t: f64) -> f64 {
    let (mut density, mut none_positive) = (1.0, 1.0);
    for (index, x) in race.iter().enumerate() {
        let (v, a, b, s) = (x.v[l], x.a[l], x.b[l], x.s[l]);
        let (z1, z2) = (((b - a) / t - v) / s, (b / t - v) / s);
        let g = |z: f64| z * cdf(z) + pdf(z);
        let negative = if convention == Convention::Truncated { cdf(-v / s) } else { 0.0 };
        density *= match index {
            0 => (v * (cdf(z2) - cdf(z1)) + s * (pdf(z1) - pdf(z2))) / a,
            _ => t * s / a * (g(z2) - g(z1)) - negative,
        } / (1.0 - negative);
        none_positive *= cdf(-v / s);
    }
    if convention == Convention::Conditional { density / (1.0 - none_positive) } else { density }
}

fn check_gradient(race: &[Accumulator], evaluate: impl Fn(&[Accumulator]) -> (Lanes, RaceGradient)) {
    let (value, gradient) = evaluate(race);
    for (index, field) in (0..race.len()).flat_map(|index| (0..4).map(move |field| (index, field))) {
        let step = |l: usize| {
            1e-5 * race[index].fields()[field][l].abs().min(race[index].b[l] - race[index].a[l]).max(1e-3)
        };
        let moved = |sign: f64| {
            let mut race = race.to_vec();
            race[index].fields_mut()[field].iter_mut().enumerate().for_each(|(l, x)| *x += sign * step(l));
            evaluate(&race).0
        };
        let (up, down) = (moved(1.0), moved(-1.0));
        for l in 0..LANES {
            let (exact, numeric) =
                (gradient.accumulators[index].fields()[field][l], (up[l] - down[l]) / (2.0 * step(l)));
            let rounding = 2e-12 * (1.0 + value[l].abs()) / step(l);
            assert!(
                (exact - numeric).abs() < 1e-6 * exact.abs() + rounding,
                "{index} {field} {l}: {exact} {numeric}"
            );
        }
    }
}

#[test]
fn density_matches_the_textbook_formula_where_that_is_accurate() {
    let mut rng = stream(1, 0);
    for (convention, accumulators) in CONVENTIONS.into_iter().flat_map(|c| [(c, 1), (c, 2), (c, 5)]) {
        let (race, time) = (random_race(&mut rng, accumulators, 1.5), log_uniform(&mut rng, 0.8, 8.0));
        let ours = log_density(convention, &race, &time).0;
        for l in 0..LANES {
            assert!((ours[l] - textbook_density(convention, &race, l, time[l]).ln()).abs() < 1e-9);
        }
    }
}

#[test]
fn density_gradient_matches_differences() {
    let mut rng = stream(2, 0);
    for convention in CONVENTIONS.repeat(5) {
        let (race, time) = (random_race(&mut rng, 3, 8.0), log_uniform(&mut rng, 0.02, 500.0));
        check_gradient(&race, |race| log_density(convention, race, &time));

        let (value, gradient) = log_density(convention, &race, &time);
        let [up, down] =
            [1e-5, -1e-5].map(|h| log_density(convention, &race, &Lanes::from_fn(|l| time[l] * (1.0 + h))).0);
        for l in 0..LANES {
            assert!(
                (gradient.time[l] * time[l] - (up[l] - down[l]) / 2e-5).abs() < 1e-6 * (1.0 + value[l].abs())
            );
        }
    }
}

#[test]
fn probability_gradient_matches_differences() {
    let mut rng = stream(3, 0);
    for convention in CONVENTIONS {
        check_gradient(&random_race(&mut rng, 3, 6.0), |race| log_probability(convention, race, 1));
    }
}

#[test]
fn probabilities_sum_to_one_over_wide_ranges() {
    let mut rng = stream(4, 0);
    for (accumulators, spread) in
        [(1, 30.0), (2, 3.0), (2, 30.0), (3, 10.0), (3, 100.0), (7, 30.0), (40, 3.0)]
    {
        for convention in [Convention::Conditional, Convention::Truncated].repeat(4) {
            let race = with_edges(random_race(&mut rng, accumulators, spread));
            let wins: Vec<Lanes> =
                (0..accumulators).map(|k| log_probability(convention, &race, k).0).collect();
            for l in 0..LANES {
                let total: f64 = wins.iter().map(|log| log[l].exp()).sum();
                // The normaliser's exponent is the square of a negative drift, and is rounded.
                let rounding: f64 = race.iter().map(|x| 1e-15 * (x.v[l] / x.s[l]).min(0.0).powi(2)).sum();
                assert!(
                    (total - 1.0).abs() < 1e-9 + rounding,
                    "{accumulators} {spread} {convention:?} {l}: {total}"
                );
            }
        }
    }
}

#[test]
fn tiny_probabilities_keep_their_relative_precision() {
    // Without starting noise and with equal thresholds, the larger rate wins.
    let runner = |v| Accumulator { v, a: Lanes::ZERO, b: Lanes::ONE, s: Lanes::ONE };
    let lead = Lanes::from_fn(|l| 4.0 * l as f64);
    let race = [runner(Lanes::splat(12.0)), runner(Lanes::from_fn(|l| 12.0 + lead[l]))];
    let ours = log_probability(Convention::Conditional, &race, 0).0;
    for l in 0..LANES {
        let exact = crate::math::normal::log_cdf(-lead[l] / 2f64.sqrt());
        assert!((ours[l] - exact).abs() < 1e-10 + 1e-14 * exact.abs(), "{l}: {} {exact}", ours[l]);
    }
}

#[test]
fn extreme_input_gives_finite_logs() {
    let mut rng = stream(5, 0);
    for convention in CONVENTIONS.repeat(20) {
        let (race, time) = (with_edges(random_race(&mut rng, 3, 1e6)), log_uniform(&mut rng, 1e-12, 1e12));
        assert!(log_density(convention, &race, &time).0.iter().all(|x| x.is_finite()), "{convention:?}");
    }
    for convention in CONVENTIONS {
        let race = with_edges(random_race(&mut rng, 3, 1e4));
        assert!(log_probability(convention, &race, 0).0.iter().all(|x| x.is_finite()), "{convention:?}");
    }
}

#[test]
fn thousands_of_accumulators_do_not_overflow() {
    let (one, time) = (random_race(&mut stream(6, 0), 1, 2.0), Lanes::splat(1.3));
    let of = |count: usize| log_density(Convention::Truncated, &vec![one[0].clone(); count], &time).0;
    let (single, pair, many) = (of(1), of(2), of(5001));
    for l in 0..LANES {
        assert!((many[l] - single[l] - 5000.0 * (pair[l] - single[l])).abs() < 1e-8);
    }
}

#[test]
fn portable_code_agrees_with_the_vector_code() {
    let mut rng = stream(7, 0);
    let (race, time) = (random_race(&mut rng, 3, 5.0), log_uniform(&mut rng, 0.05, 200.0));
    let all = || CONVENTIONS.map(|c| [log_density(c, &race, &time).0, log_probability(c, &race, 0).0]);
    let fast = all();
    PORTABLE_ONLY.set(true);
    for (fast, portable) in fast.iter().flatten().zip(all().iter().flatten()) {
        assert!((0..LANES).all(|l| (fast[l] - portable[l]).abs() < 1e-10 * (1.0 + fast[l].abs())));
    }
}
