//! The LBA's distribution functions. They read the list that `race_arguments()` builds in R.

use cogchoice_core::Control;
use cogchoice_core::model::race::{Races, Table};
use extendr_api::prelude::*;

use crate::call::{Outcome, guarded, run};
use crate::registry::convention;
use crate::values::Fields;

fn table<'a>(spec: &'a List, name: &str) -> Table<'a> {
    Table { values: spec.doubles(name), rows: spec.field(name).nrows() }
}

fn races(spec: &List) -> Races<'_> {
    let [v, a, b, s, t0] = ["v", "A", "b", "s", "t0"].map(|name| table(spec, name));
    Races { accumulators: spec.count("accumulators"), convention: convention(spec), v, a, b, s, t0 }
}

/// Lets `work` write one double for each trial straight into R's memory.
fn fill(
    spec: &List,
    session: &List,
    work: impl FnOnce(&Races, &mut [f64], &Control) -> Outcome<()> + Send,
) -> Outcome<Robj> {
    let mut result: Robj = Doubles::new(spec.count("trials")).into();
    let (races, out) = (races(spec), result.as_real_slice_mut().expect("a double vector"));
    run(session, |control| work(&races, out, control))?;
    Ok(result)
}

#[extendr]
fn rust_dlba(spec: List, log: bool, session: List) -> Robj {
    guarded(|| {
        let (rt, choice) = (table(&spec, "rt"), table(&spec, "choice"));
        fill(&spec, &session, |races, out, control| races.density(rt, choice, log, out, control))
    })
}

#[extendr]
fn rust_log_plba(spec: List, lower_tail: bool, session: List) -> Robj {
    guarded(|| {
        let rt = table(&spec, "rt");
        let choice = (!spec.field("choice").is_null()).then(|| table(&spec, "choice"));
        fill(&spec, &session, |races, out, control| {
            races.log_distribution(rt, choice, lower_tail, out, control)
        })
    })
}

#[extendr]
fn rust_qlba(spec: List, session: List) -> Robj {
    guarded(|| {
        let (p, choice) = (table(&spec, "p"), table(&spec, "choice"));
        fill(&spec, &session, |races, out, control| races.quantile(p, choice, out, control))
    })
}

#[extendr]
fn rust_rlba(spec: List, seed: i32, session: List) -> Robj {
    guarded(|| {
        let mut choice: Robj = Integers::new(spec.count("trials")).into();
        let choices = choice.as_integer_slice_mut().expect("an integer vector");
        let rt =
            fill(&spec, &session, |races, times, control| races.draw(seed as u64, choices, times, control))?;
        Ok(list!(choice = choice, rt = rt).into())
    })
}

extendr_module! {
    mod race;
    fn rust_dlba;
    fn rust_log_plba;
    fn rust_qlba;
    fn rust_rlba;
}
