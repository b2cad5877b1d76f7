//! A model's values for each row or set, at given coefficients (one group's after another's).

use super::Study;
use super::layout::{Layout, Packing};
use super::workspace::Runner;
use crate::math::lanes::Lanes;
use crate::model::Request;
use crate::{Control, Result};

/// The log probability of choosing each row's option.
pub fn log_probabilities(study: &Study, coefficients: &[f64], control: &Control) -> Result<Vec<f64>> {
    collect(study, coefficients, Packing::Collapsed, true, control, |_, logs, out| out.extend(logs))
}

/// The log-likelihood of each set, without its multinomial coefficient.
pub fn log_likelihoods(study: &Study, coefficients: &[f64], control: &Control) -> Result<Vec<f64>> {
    let data = &study.data;
    if data.is_timed() {
        return collect(study, coefficients, Packing::Timed, false, control, |_, logs, out| out.extend(logs));
    }
    collect(study, coefficients, Packing::Collapsed, false, control, |set, logs, out| {
        let chosen = data.response[data.rows(set)].iter().zip(logs).filter(|(count, _)| **count > 0.0);
        out.push(chosen.map(|(count, log)| count * log).sum());
    })
}

/// Sets in one step of the progress count.
const BATCH: usize = 1 << 15;

/// Passes each set and its logs to `write`, in the order of the data.
fn collect(
    study: &Study,
    coefficients: &[f64],
    packing: Packing,
    unchosen: bool,
    control: &Control,
    write: impl Fn(usize, &mut dyn Iterator<Item = f64>, &mut Vec<f64>) + Sync,
) -> Result<Vec<f64>> {
    let batches = study.batches(BATCH, coefficients)?;
    control.expect(batches.len());
    let parts = control.map(batches, |(sets, coefficients)| {
        let timed = packing == Packing::Timed;
        let runner = Runner::new(study, Layout::new(study, &sets, packing, control)?, timed, control);
        let request = Request { gradient: false, unchosen };
        let tasks = runner.fold(coefficients, request, Vec::new, |blocks: &mut Vec<Vec<Lanes>>, terms| {
            if terms.option.is_none_or(|option| option == 0) {
                blocks.push(Vec::new());
            }
            blocks.last_mut().expect("just pushed").push(*terms.log);
        })?;
        let blocks: Vec<Vec<Lanes>> = tasks.into_iter().flatten().collect();
        let mut out = Vec::new();
        for (&set, (block, lane)) in sets.iter().zip(runner.layout.places()) {
            write(set, &mut blocks[block].iter().map(|logs| logs[lane]), &mut out);
        }
        control.advance();
        Ok(out)
    })?;
    Ok(parts.concat())
}
