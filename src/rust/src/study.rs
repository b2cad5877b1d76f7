//! Reads the list that `core_study()` builds in R.

use cogchoice_core::engine::Study;
use cogchoice_core::model::{Data, Model};
use cogchoice_core::params::{Effects, Link, Order, ParameterMap, Penalty, Term, VaryingTerm};
use extendr_api::prelude::*;

use crate::call::Outcome;
use crate::registry;
use crate::values::{Fields, indices};

pub fn with_study<T>(spec: &List, body: impl FnOnce(&Study) -> Outcome<T>) -> Outcome<T> {
    let (terms, expanded, varying) = (spec.lists("terms"), spec.lists("expanded"), spec.lists("varying"));
    let names: Vec<String> = terms.iter().map(|term| term.text("name")).collect();
    let model = registry::model(&spec.text("family"), &spec.list("settings"), &names)?;
    let order = |(&lesser, &greater): (&i32, &i32)| Order {
        lesser: lesser as usize - 1,
        greater: greater as usize - 1,
    };
    let population = ParameterMap {
        terms: read_terms(&terms, &*model),
        shares: indices(spec.integers("shares")),
        orders: spec.integers("lesser").iter().zip(spec.integers("greater")).map(order).collect(),
        lower: spec.doubles("lower"),
        upper: spec.doubles("upper"),
    };
    let unbounded = |known: &[f64], end: f64| -> Vec<f64> {
        let length = expanded.iter().map(|term| term.count("first") + term.count("count")).max();
        (0..length.unwrap_or(0)).map(|at| known.get(at).copied().unwrap_or(end)).collect()
    };
    let (lower, upper) =
        (unbounded(population.lower, f64::NEG_INFINITY), unbounded(population.upper, f64::INFINITY));
    let (map, effects) = match varying.is_empty() {
        true => (population, None),
        false => (
            ParameterMap {
                terms: read_terms(&expanded, &*model),
                shares: Vec::new(),
                orders: Vec::new(),
                lower: &lower,
                upper: &upper,
            },
            Some(Effects {
                population,
                count: spec.count("effects"),
                terms: varying.iter().map(varying_term).collect(),
            }),
        ),
    };
    body(&Study {
        model,
        data: Data {
            set_starts: indices(spec.integers("set_starts")),
            response: spec.doubles("response"),
            time: spec.doubles("time"),
            attributes: spec.columns("attributes"),
        },
        map,
        effects,
        groups: indices(spec.integers("group_starts")).windows(2).map(|ends| ends[0]..ends[1]).collect(),
        penalty: Penalty { weights: spec.doubles("penalty_weights"), pools: spec.integers("penalty_pools") },
        nested: spec.doubles("nested"),
        concave: spec.field("concave").as_bool() == Some(true),
    })
}

pub fn range(spec: &List, name: &str) -> [f64; 2] {
    spec.doubles(name).try_into().expect("two ends")
}

pub fn link(spec: &List, name: &str) -> Link {
    let [lower, upper] = range(spec, name);
    Link::for_range(lower, upper)
}

fn read_terms<'a>(specs: &'a [List], model: &dyn Model) -> Vec<Term<'a>> {
    specs.iter().enumerate().map(|(parameter, spec)| term(spec, model.takes_log(parameter))).collect()
}

fn term(spec: &List, logged: bool) -> Term<'_> {
    let (cells, first, design) = (spec.integers("cell"), spec.count("first"), spec.doubles("design"));
    let mut term = if design.is_empty() {
        Term::cells(cells, first..first + spec.count("count"))
    } else {
        Term::regression(cells, first, design, spec.doubles("level"), link(spec, "link_range"))
    };
    term.by_option = spec.flag("by_option");
    term.below_time = spec.flag("below_time");
    term.positive = spec.doubles("link_range") == [0.0, f64::INFINITY];
    term.logged = logged;
    term
}

fn varying_term(spec: &List) -> VaryingTerm<'_> {
    VaryingTerm {
        parameter: spec.count("parameter"),
        range: range(spec, "link_range"),
        neighbours: ["floors", "ceilings"].map(|side| indices(spec.integers(side))),
        effects: spec.integers("effects"),
        weights: spec.doubles("weights"),
        width: spec.count("width"),
    }
}
