//! Reads the list that `core_study()` builds in R.

use cogchoice_core::engine::Study;
use cogchoice_core::model::Data;
use cogchoice_core::params::{Link, Order, ParameterMap, Term};
use extendr_api::prelude::*;

use crate::call::Outcome;
use crate::registry;
use crate::values::{Fields, indices};

pub fn with_study<T>(spec: &List, body: impl FnOnce(&Study) -> Outcome<T>) -> Outcome<T> {
    let terms = spec.lists("terms");
    let names: Vec<String> = terms.iter().map(|term| term.text("name")).collect();
    let order = |(&lesser, &greater): (&i32, &i32)| Order {
        lesser: lesser as usize - 1,
        greater: greater as usize - 1,
    };
    body(&Study {
        model: registry::model(&spec.text("family"), &spec.list("settings"), &names)?,
        data: Data {
            set_starts: indices(spec.integers("set_starts")),
            response: spec.doubles("response"),
            time: spec.doubles("time"),
            attributes: spec.columns("attributes"),
        },
        map: ParameterMap {
            terms: terms.iter().map(term).collect(),
            orders: spec.integers("lesser").iter().zip(spec.integers("greater")).map(order).collect(),
            lower: spec.doubles("lower"),
            upper: spec.doubles("upper"),
        },
        groups: indices(spec.integers("group_starts")).windows(2).map(|ends| ends[0]..ends[1]).collect(),
    })
}

fn term(spec: &List) -> Term<'_> {
    let (cells, first, design) = (spec.integers("cell"), spec.count("first"), spec.doubles("design"));
    let mut term = if design.is_empty() {
        Term::cells(cells, first..first + spec.count("count"))
    } else {
        let range = spec.doubles("link_range");
        Term::regression(cells, first, design, spec.doubles("level"), Link::for_range(range[0], range[1]))
    };
    term.by_option = spec.flag("by_option");
    term.below_time = spec.flag("below_time");
    term
}
