//! The sampler's entry points. They read the list that `core_priors()` builds in R.

use cogchoice_core::engine::bayes::{
    self, BetaPrior, CoefficientPrior, CorrelationPrior, Covariance, Levels, Priors, Sampling,
};
use cogchoice_core::engine::parameter_means;
use cogchoice_core::math::convergence::{Convergence, effective_size};
use cogchoice_core::params::{Family, Prior};
use cogchoice_core::{Control, Error};
use extendr_api::prelude::*;

use crate::call::{guarded, run};
use crate::study::{link, range, with_study};
use crate::values::{Fields, indices};

fn prior(spec: &List) -> Prior {
    let family = match (spec.text("family").as_str(), spec.doubles("values")) {
        ("uniform", _) => Family::Flat,
        ("normal", &[mean, sd]) => Family::Normal { mean, sd },
        ("student", &[df, location, scale]) => Family::Student { df, location, scale },
        ("lognormal", &[mean, sd]) => Family::LogNormal { mean, sd },
        ("gamma", &[shape, rate]) => Family::Gamma { shape, rate },
        ("beta", &[a, b]) => Family::Beta { a, b },
        (other, _) => panic!("unknown prior {other}"),
    };
    Prior::new(family, link(spec, "stated_on"), range(spec, "range"), spec.doubles("log_mass")[0])
}

fn covariance(spec: &List) -> Covariance {
    let set = |set: &List| {
        let prior = match *set.doubles("values") {
            [eta] => CorrelationPrior::Lkj { eta },
            [df, scale] => CorrelationPrior::ScaledWishart { df, scale },
            _ => panic!("unknown prior for correlations"),
        };
        (set.count("first")..set.count("first") + set.count("count"), prior)
    };
    Covariance::new(
        spec.lists("priors").iter().map(prior).collect(),
        spec.lists("sets").iter().map(set).collect(),
    )
}

fn priors(spec: &List) -> Priors {
    let levels = |spec: &List| Levels { first: spec.count("first"), count: spec.count("levels") };
    let coefficient = |spec: &List| CoefficientPrior {
        coefficient: spec.count("coefficient"),
        prior: prior(spec),
        link: link(spec, "link_range"),
        centres: indices(spec.integers("slopes"))
            .into_iter()
            .zip(spec.doubles("means").iter().copied())
            .collect(),
    };
    let beta = |spec: &List| BetaPrior {
        levels: levels(spec),
        coefficient: spec.count("coefficient"),
        link: link(spec, "link_range"),
        shapes: [0, 1].map(|side| prior(&spec.lists("priors")[side])),
    };
    Priors {
        coefficients: spec.lists("coefficients").iter().map(coefficient).collect(),
        normal: spec.lists("normal").iter().map(|spec| (levels(spec), covariance(spec))).collect(),
        beta: spec.lists("beta").iter().map(beta).collect(),
        alone: spec.flag("alone"),
    }
}

// Draws come by iteration, chain, quantity and group, for the groups that `started`.
#[extendr]
fn rust_sample(study: List, prior_spec: List, search: List, session: List) -> Robj {
    guarded(|| {
        let sampling = Sampling {
            chains: search.count("chains"),
            warmup: search.count("warmup"),
            draws: search.count("draws"),
            starts: search.count("starts"),
            acceptance: search.doubles("acceptance")[0],
            seed: search.count("seed") as u64,
            numbers: indices(search.integers("numbers")),
        };
        let priors = priors(&prior_spec);
        let samples = with_study(&study, |study| {
            run(&session, |control| bayes::sample(study, &priors, &sampling, control))
        })?;
        let started: Vec<bool> = samples.iter().map(Option::is_some).collect();
        let samples: Vec<_> = samples.into_iter().flatten().collect();
        let diagnostic = |field: fn(&Convergence) -> f64| {
            samples.iter().flat_map(|sample| &sample.convergence).map(field).collect::<Vec<_>>()
        };
        Ok(list!(
            started = started,
            draws = samples
                .iter()
                .flat_map(|sample| &sample.draws)
                .map(Vec::as_slice)
                .collect::<Vec<_>>()
                .concat(),
            rhat = diagnostic(|x| x.rhat),
            ess_bulk = diagnostic(|x| x.ess_bulk),
            ess_tail = diagnostic(|x| x.ess_tail),
            divergent = samples.iter().flat_map(|sample| &sample.divergent).copied().collect::<Vec<_>>(),
            gradients = samples.iter().map(|sample| sample.gradients as f64).collect::<Vec<_>>()
        )
        .into())
    })
}

// Calls `body(positions, density)` for a study of one group, with a column for each of its `draws`.
// `density` is valid until then, and `rust_log_density` evaluates it.
#[extendr]
fn rust_with_density(study: List, prior_spec: List, draws: Robj, body: Function) -> Robj {
    guarded(|| {
        let columns: Vec<&[f64]> =
            draws.as_real_slice().expect("a double matrix").chunks(draws.nrows()).collect();
        with_study(&study, |study| {
            bayes::with_density(
                study,
                0,
                &priors(&prior_spec),
                &columns,
                &Control::default(),
                |positions, density| {
                    let density: *mut bayes::Density = density;
                    // SAFETY: only the lifetime changes, and the pointer is withdrawn before that ends.
                    let lent = unsafe { std::mem::transmute::<*mut bayes::Density, Lent>(density) };
                    let earlier = LENT.replace(Some((lent, positions[0].len())));
                    let result = body.call(pairlist!(positions.concat()));
                    LENT.set(earlier);
                    result.map_err(|_| Error::Interrupted)
                },
            )
        })
    })
}

type Lent = *mut bayes::Density<'static>;

thread_local! {
    /// The density that R may call back, and its dimensions.
    static LENT: std::cell::Cell<Option<(Lent, usize)>> = const { std::cell::Cell::new(None) };
}

// The log density at a position, and then its gradient.
#[extendr]
fn rust_log_density(position: &[f64]) -> Robj {
    guarded(|| {
        let (density, dimensions) = LENT.get().expect("a call within rust_with_density");
        assert_eq!(position.len(), dimensions);
        let mut out = vec![0.0; 1 + dimensions];
        // SAFETY: the density is alive while it is lent, and runs no R code that could call it again.
        out[0] = unsafe { (*density)(position, &mut out[1..]) }?;
        Ok(out.into())
    })
}

// For each column of `draws`, whose chains have `length` draws each.
#[extendr]
fn rust_effective_sizes(draws: Robj, length: i32) -> Vec<f64> {
    let columns = draws.as_real_slice().expect("a double matrix").chunks(draws.nrows());
    columns.map(|column| effective_size(column.to_vec(), length as usize)).collect()
}

#[extendr]
fn rust_parameter_means(study: List, coefficients: &[f64], request: List, session: List) -> Robj {
    guarded(|| {
        let (parameter, bins) = (request.count("parameter"), request.integers("bins"));
        with_study(&study, |study| {
            run(&session, |control| parameter_means(study, coefficients, parameter, bins, control))
        })
        .map(Robj::from)
    })
}

extendr_module! {
    mod bayes;
    fn rust_sample;
    fn rust_with_density;
    fn rust_log_density;
    fn rust_effective_sizes;
    fn rust_parameter_means;
}
