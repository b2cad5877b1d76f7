//! Starts that come from fits with some coefficients held.

use super::Study;
use super::optimise::{FINE, Minimum, Optimiser, ROUGH};
use super::starts::Starts;
use crate::{Control, Result};

const MOST_CORNERS: usize = 30;

/// The best fit of the simpler model. A descent from there cannot end worse than that model.
pub fn nested_fit(study: &Study, optimiser: Optimiser, source: &Starts) -> Result<Option<Vec<f64>>> {
    let held = optimiser.region.free().into_iter().filter_map(|j| Some((j, *study.nested.get(j)?)));
    let mut narrowed = None;
    for (j, value) in held.filter(|(_, value)| !value.is_nan()) {
        narrowed = Some(narrowed.as_ref().unwrap_or(optimiser.region).fixing(j, value));
    }
    let fit = |region| Optimiser { region: &region, ..optimiser }.minimise(&source.spread(1, 0)[0], FINE);
    narrowed.map(|region| Ok(fit(region)?.coefficients)).transpose()
}

/// Refits with one coefficient on its lower bound, and then lets it go. The best such end and its
/// start, if that beats `best`.
pub fn better_corner(
    study: &Study,
    optimiser: Optimiser,
    best: &Minimum,
    control: &Control,
) -> Result<Option<(Minimum, Vec<f64>)>> {
    let (region, free) = (optimiser.region, optimiser.region.free());
    let terms = study.map.terms.iter().enumerate().filter(|(at, _)| study.model.has_corner_optima(*at));
    let cells =
        terms.filter(|(_, term)| term.link().is_none()).flat_map(|(_, term)| term.coefficients.clone());
    let inside = cells.filter(|&j| free.contains(&j) && best.coefficients[j] > region.lower[j]);
    let ends = control.map(inside.take(MOST_CORNERS), |j| {
        // Two values on the bound at once can make the data impossible.
        let mut lifted = best.coefficients.clone();
        for other in study.map.term_of(j).coefficients.clone() {
            lifted[other] = lifted[other].max(region.lower[other] + 0.01 * best.coefficients[j]);
        }
        let held = Optimiser { region: &region.fixing(j, region.lower[j]), ..optimiser };
        let start = held.minimise(&lifted, ROUGH)?.coefficients;
        Ok((optimiser.minimise(&start, ROUGH)?, start))
    })?;
    let lowest = ends.into_iter().min_by(|a, b| a.0.loss.total_cmp(&b.0.loss));
    Ok(lowest.filter(|found| found.0.loss < best.loss - ROUGH))
}
