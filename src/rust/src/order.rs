//! Tests of transitivity. Counts come as matrices with a column for each person.

use cogchoice_core::order::{self, Count, Strength, Theory, permutation};
use extendr_api::prelude::*;

use crate::call::{guarded, run};
use crate::values::Fields;

fn read_theory(spec: &List) -> Theory {
    let rows = || spec.columns("rows").into_iter().map(<[f64]>::to_vec);
    let stochastic = |strength| Theory::Stochastic { strength, options: spec.count("options") };
    match spec.text("kind").as_str() {
        "wst" => stochastic(Strength::Weak),
        "mst" => stochastic(Strength::Moderate),
        "sst" => stochastic(Strength::Strong),
        "triangle" => Theory::triangles(spec.count("options")),
        "mixture" => Theory::rankings(spec.count("options")),
        "inequalities" => Theory::inequalities(rows().zip(spec.doubles("limits").iter().copied())),
        "pattern mixture" => Theory::Mixture(rows().collect()),
        "patterns" => Theory::Patterns { patterns: rows().collect(), error: spec.doubles("error")[0] },
        other => panic!("unknown theory {other}"),
    }
}

fn read_people(request: &List) -> Vec<Vec<Count>> {
    let counts = request.doubles("wins").iter().zip(request.doubles("trials"));
    let counts: Vec<Count> = counts.map(|(&wins, &trials)| Count { wins, trials }).collect();
    counts.chunks(request.count("pairs")).map(<[Count]>::to_vec).collect()
}

// `null` has each person's bootstrap values or chi-bar weights, and none where G2 decides alone.
#[extendr]
fn rust_order_test(theory: List, request: List, session: List) -> Robj {
    guarded(|| {
        let (theory, people) = (read_theory(&theory), read_people(&request));
        let (times, seed) = (request.count("times"), request.count("seed") as u64);
        let null = if request.text("test") == "chibar" { order::chi_bar_weights } else { order::bootstrap };
        let results = run(&session, |control| {
            control.expect(people.len());
            control.map(&people, |counts| {
                let fit = theory.fit(counts, control)?;
                let is_open = times > 0 && fit.g2 > 1e-7 && fit.g2.is_finite();
                let null =
                    if is_open { null(&theory, counts, &fit, times, seed, control)? } else { Vec::new() };
                control.advance();
                Ok((fit, null))
            })
        })?;
        Ok(list!(
            G2 = results.iter().map(|x| x.0.g2).collect::<Vec<_>>(),
            fitted = results.iter().flat_map(|x| &x.0.probabilities).copied().collect::<Vec<_>>(),
            null = List::from_values(results.iter().map(|x| &x.1[..]))
        )
        .into())
    })
}

#[extendr]
fn rust_order_mass(theory: List, request: List, session: List) -> Robj {
    guarded(|| {
        let (theory, people) = (read_theory(&theory), read_people(&request));
        let (draws, goal) =
            (["draws", "most_draws"].map(|name| request.count(name)), request.doubles("goal")[0]);
        let seed = request.count("seed") as u64;
        let masses = run(&session, |control| {
            control.expect(people.len());
            control.map(&people, |x| {
                order::log_mass(&theory, x, draws, goal, seed, control).inspect(|_| control.advance())
            })
        })?;
        let column = |field: fn(&order::Mass) -> f64| masses.iter().map(field).collect::<Vec<_>>();
        Ok(list!(log = column(|x| x.log), error = column(|x| x.error), draws = column(|x| x.draws as f64))
            .into())
    })
}

// `answers` has a matrix of blocks by problems for each person, and `blocks` their numbers of rows.
#[extendr]
fn rust_permutation_test(request: List, session: List) -> Robj {
    guarded(|| {
        let problems = |(answers, &blocks): (&[f64], &i32)| -> Vec<Vec<bool>> {
            answers.chunks(blocks as usize).map(|column| column.iter().map(|&x| x > 0.0).collect()).collect()
        };
        let people: Vec<_> =
            request.columns("answers").into_iter().zip(request.integers("blocks")).map(problems).collect();
        let (times, seed) = (request.count("times"), request.count("seed") as u64);
        let outcomes = run(&session, |control| {
            control.expect(people.len());
            control
                .map(&people, |x| permutation::test(x, times, seed, control).inspect(|_| control.advance()))
        })?;
        Ok(list!(
            statistic = outcomes.iter().flat_map(|x| x.statistics).collect::<Vec<_>>(),
            p_value = outcomes.iter().flat_map(|x| x.p_values).collect::<Vec<_>>(),
            exact = outcomes.iter().map(|x| x.is_exact).collect::<Vec<_>>()
        )
        .into())
    })
}

extendr_module! {
    mod order;
    fn rust_order_test;
    fn rust_order_mass;
    fn rust_permutation_test;
}
