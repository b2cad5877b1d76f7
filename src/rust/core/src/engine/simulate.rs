//! New responses for the sets of a study.

use super::Study;
use super::layout::{Layout, Packing};
use crate::math::lanes::LANES;
use crate::math::random::stream;
use crate::{Control, Result};

/// Sets that share a random stream. Draws depend on it.
const BATCH: usize = 16 * LANES;

/// One replicate after another.
pub struct Simulated {
    /// How often each row's option was chosen.
    pub counts: Vec<f64>,
    /// The time of each set that is one trial.
    pub times: Vec<f64>,
}

/// Runs `trials[set]` trials of each set, `replicates` times over.
pub fn simulate(
    study: &Study,
    coefficients: &[f64],
    trials: &[f64],
    replicates: usize,
    seed: u64,
    control: &Control,
) -> Result<Simulated> {
    let (data, batches) = (&study.data, study.batches(BATCH, coefficients)?);
    control.expect(batches.len());
    let parts = control.map(batches.iter().enumerate(), |(task, (sets, coefficients))| {
        let layout = Layout::new(study, sets, Packing::Separate, control)?;
        let mut members = vec![Vec::new(); layout.blocks.len()];
        sets.iter().zip(layout.places()).for_each(|(&set, (block, _))| members[block].push(set));
        let rows = data.rows_of(&(sets[0]..sets[0] + sets.len()));
        let mut part = Simulated {
            counts: vec![0.0; replicates * rows.len()],
            times: vec![f64::NAN; replicates * sets.len()],
        };
        let mut values = study.map.slots(layout.most_options());
        let (mut link_slopes, mut simulator, mut rng) =
            (values.clone(), study.model.simulator(), stream(seed, task as u64));
        study.map.set_constants(coefficients, &mut values, &mut link_slopes);
        for (block, members) in layout.blocks.iter().zip(members) {
            study.map.set_block(coefficients, block, &mut values, &mut link_slopes);
            simulator.prepare(block, &values);
            for replicate in 0..replicates {
                control.check()?;
                for (lane, &set) in members.iter().enumerate() {
                    let counts =
                        &mut part.counts[replicate * rows.len() + data.set_starts[set] - rows.start..];
                    if trials[set] != 1.0 {
                        simulator.add_counts(lane, trials[set] as u64, &mut rng, counts, control)?;
                        continue;
                    }
                    let outcome = simulator.draw(lane, &mut rng);
                    outcome.choice.into_iter().for_each(|option| counts[option] += 1.0);
                    part.times[replicate * sets.len() + set - sets[0]] = outcome.time;
                }
            }
        }
        control.advance();
        Ok(part)
    })?;
    Ok(Simulated {
        counts: interleave(parts.iter().map(|part| &part.counts[..]), replicates),
        times: interleave(parts.iter().map(|part| &part.times[..]), replicates),
    })
}

/// Joins every part's first replicate, then every part's second, and so on.
fn interleave<'a>(parts: impl Iterator<Item = &'a [f64]> + Clone, replicates: usize) -> Vec<f64> {
    let mut out = Vec::with_capacity(parts.clone().map(<[f64]>::len).sum());
    for replicate in 0..replicates {
        for part in parts.clone() {
            let length = part.len() / replicates;
            out.extend_from_slice(&part[replicate * length..][..length]);
        }
    }
    out
}
