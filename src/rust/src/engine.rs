//! The engines' entry points. Coefficients come as a matrix with a column for each group.

use cogchoice_core::engine::{self, Criterion, Estimate, Interval, Search};
use cogchoice_core::params::Link;
use extendr_api::prelude::*;

use crate::call::{guarded, run};
use crate::study::with_study;
use crate::values::{Fields, from_one, indices};

fn criterion(method: &str) -> Criterion {
    if method == "ls" { Criterion::LeastSquares } else { Criterion::Likelihood }
}

fn read_search(search: &List) -> Search<'_> {
    Search {
        criterion: criterion(&search.text("method")),
        starts: search.count("starts"),
        first_start: search.doubles("start"),
        numbers: indices(search.integers("numbers")),
        iterations: search.count("iterations"),
        seed: search.count("seed") as u64,
        covariance: search.field("covariance").as_bool() != Some(false),
    }
}

#[extendr]
fn rust_refit(study: List, search: List, session: List) -> Robj {
    guarded(|| {
        let search = read_search(&search);
        let minima =
            with_study(&study, |study| run(&session, |control| engine::refit(study, &search, control)))?;
        Ok(list!(
            coefficients = minima.iter().flat_map(|x| &x.coefficients).copied().collect::<Vec<_>>(),
            loss = minima.iter().map(|x| x.loss).collect::<Vec<_>>(),
            converged = minima.iter().map(|x| x.converged).collect::<Vec<_>>()
        )
        .into())
    })
}

#[extendr]
fn rust_unidentified(study: List, session: List) -> Robj {
    guarded(|| {
        with_study(&study, |study| run(&session, |control| engine::unidentified(study, control)))
            .map(Robj::from)
    })
}

#[extendr]
fn rust_complexity(study: List, request: List, session: List) -> Robj {
    guarded(|| {
        let groups: Vec<usize> = request.integers("groups").iter().map(|&group| group as usize - 1).collect();
        let (target, seed) = (request.doubles("std_error")[0], request.count("seed") as u32);
        let results = with_study(&study, |study| {
            run(&session, |control| engine::complexity(study, &groups, target, seed, control))
        })?;
        let (log_integral, std_error): (Vec<f64>, Vec<f64>) =
            results.iter().map(|x| (x.log_integral, x.std_error)).unzip();
        Ok(list!(
            log_integral = log_integral,
            std_error = std_error,
            coefficients = results.iter().map(|x| x.coefficients as i32).collect::<Vec<_>>()
        )
        .into())
    })
}

#[extendr]
fn rust_fit(study: List, search: List, session: List) -> Robj {
    guarded(|| {
        let search = read_search(&search);
        let fits =
            with_study(&study, |study| run(&session, |control| engine::estimate(study, &search, control)))?;
        let doubles =
            |field: fn(&Estimate) -> &[f64]| fits.iter().flat_map(field).copied().collect::<Vec<_>>();
        let flags =
            |field: fn(&Estimate) -> &[bool]| fits.iter().flat_map(field).copied().collect::<Vec<_>>();
        Ok(list!(
            coefficients = doubles(|fit| &fit.coefficients),
            loss = doubles(|fit| std::slice::from_ref(&fit.loss)),
            converged = flags(|fit| std::slice::from_ref(&fit.converged)),
            lower = doubles(|fit| &fit.lower),
            upper = doubles(|fit| &fit.upper),
            covariance = doubles(|fit| fit.precision.covariance.as_slice()),
            on_bound = flags(|fit| &fit.precision.on_bound),
            unidentified = flags(|fit| &fit.precision.unidentified),
            redundant = fits.iter().map(|fit| fit.precision.redundant as i32).collect::<Vec<_>>(),
            infinite = List::from_values(fits.iter().map(|fit| from_one(&fit.infinite))),
            starts = doubles(|fit| &fit.starts),
            start_losses = doubles(|fit| &fit.start_losses)
        )
        .into())
    })
}

#[extendr]
fn rust_covariance(study: List, coefficients: &[f64], request: List, session: List) -> Robj {
    guarded(|| {
        let (wanted, only_variances) = (indices(request.integers("wanted")), request.flag("only_variances"));
        with_study(&study, |study| {
            run(&session, |control| engine::covariance(study, coefficients, &wanted, only_variances, control))
        })
        .map(Robj::from)
    })
}

#[extendr]
fn rust_profile(study: List, coefficients: &[f64], request: List, session: List) -> Robj {
    guarded(|| {
        let (criterion, rises) = (criterion(&request.text("method")), request.doubles("rise"));
        let pairs = request.integers("group").iter().zip(request.integers("coefficient"));
        let wanted: Vec<_> = pairs.map(|(&group, &index)| (group as usize - 1, index as usize - 1)).collect();
        let intervals = with_study(&study, |study| {
            run(&session, |control| engine::profile(study, criterion, coefficients, &wanted, rises, control))
        })?;
        let column = |field: fn(&Interval) -> f64| intervals.iter().map(field).collect::<Vec<_>>();
        Ok(list!(
            lower = column(|x| x.lower),
            upper = column(|x| x.upper),
            improvement = column(|x| x.improvement)
        )
        .into())
    })
}

#[extendr]
fn rust_log_probabilities(study: List, coefficients: &[f64], session: List) -> Robj {
    guarded(|| {
        with_study(&study, |study| {
            run(&session, |control| engine::log_probabilities(study, coefficients, control))
        })
        .map(Robj::from)
    })
}

#[extendr]
fn rust_log_likelihoods(study: List, coefficients: &[f64], session: List) -> Robj {
    guarded(|| {
        with_study(&study, |study| {
            run(&session, |control| engine::log_likelihoods(study, coefficients, control))
        })
        .map(Robj::from)
    })
}

#[extendr]
fn rust_latent_values(study: List, coefficients: &[f64], session: List) -> Robj {
    guarded(|| {
        with_study(&study, |study| {
            run(&session, |control| engine::latent_values(study, coefficients, control))
        })
        .map(Robj::from)
    })
}

// `method` names the loss to compute, or is "none".
#[extendr]
fn rust_assess(study: List, coefficients: &[f64], method: &str, session: List) -> Robj {
    guarded(|| {
        let criterion = (method != "none").then(|| criterion(method));
        let found = with_study(&study, |study| {
            run(&session, |control| engine::assess(study, coefficients, criterion, control))
        })?;
        Ok(list!(
            probabilities = found.probabilities,
            unfinished = found.unfinished,
            mean_steps = found.mean_steps,
            losses = found.losses,
            errors = found.errors,
            unreached = found.unreached
        )
        .into())
    })
}

#[extendr]
fn rust_gradient(study: List, coefficients: &[f64], session: List) -> Robj {
    guarded(|| {
        with_study(&study, |study| run(&session, |control| engine::gradient(study, 0, coefficients, control)))
            .map(Robj::from)
    })
}

#[extendr]
fn rust_simulate(study: List, coefficients: &[f64], request: List, session: List) -> Robj {
    guarded(|| {
        let (trials, replicates, seed) =
            (request.doubles("trials"), request.count("nsim"), request.count("seed") as u64);
        let simulated = with_study(&study, |study| {
            run(&session, |control| engine::simulate(study, coefficients, trials, replicates, seed, control))
        })?;
        Ok(list!(counts = simulated.counts, times = simulated.times).into())
    })
}

#[extendr]
fn rust_move_on_link(values: &[f64], steps: &[f64], lower: &[f64], upper: &[f64]) -> Vec<f64> {
    (0..values.len()).map(|i| Link::for_range(lower[i], upper[i]).step(values[i], steps[i])).collect()
}

#[extendr]
fn rust_apply_link(values: &[f64], range: &[f64]) -> Vec<f64> {
    values.iter().map(|&value| Link::for_range(range[0], range[1]).apply(value)).collect()
}

extendr_module! {
    mod engine;
    fn rust_fit;
    fn rust_refit;
    fn rust_unidentified;
    fn rust_complexity;
    fn rust_covariance;
    fn rust_profile;
    fn rust_log_probabilities;
    fn rust_log_likelihoods;
    fn rust_latent_values;
    fn rust_assess;
    fn rust_gradient;
    fn rust_simulate;
    fn rust_move_on_link;
    fn rust_apply_link;
}
