//! Maximum likelihood where it has one optimum, for any number of coefficients.
//!
//! A study may be marked `concave` if each parameter, or its log where it is positive, is linear in
//! the logged coefficients and has no other bounds, and if a free parameter that varies between
//! options acts only through their differences.

mod covariance;
mod curvature;
mod newton;

use nalgebra::DMatrix;

use self::covariance::Inverse;
use self::curvature::Surface;
use self::newton::{End, descend};
use super::information::Precision;
use super::loss::positions;
use super::starts::Starts;
use super::{Estimate, Minimum, Search, Study};
use crate::{Control, Result};

/// Solving for one column of the inverse costs about as much as this many in a full inversion.
const COLUMN_COST: usize = 10;

pub fn estimate(study: &Study, search: &Search, control: &Control) -> Result<Vec<Estimate>> {
    each_group(study, search, control, |surface, start, end| {
        let (minimum, count) = (minimum(surface, &end), start.len());
        let mut precision = Precision::unknown(if search.covariance { count } else { 0 }, true);
        (precision.on_bound, precision.unidentified) = (vec![false; count], vec![false; count]);
        let position = positions(count, &end.free);
        surface.region.free().into_iter().for_each(|j| precision.on_bound[j] = position[j].is_none());
        if end.converged {
            // The options' own coefficients, if they are too many, are checked by the caller.
            let is_checked = |j: &usize| search.covariance || !study.map.term_of(*j).by_option;
            let wanted: Vec<usize> = end.free.iter().copied().filter(is_checked).collect();
            let inverse = inverse(surface, &end, &wanted)?;
            precision.redundant = inverse.flat_directions;
            wanted
                .iter()
                .zip(&inverse.is_flat)
                .for_each(|(&j, &is_flat)| precision.unidentified[j] = is_flat);
            if search.covariance {
                let units = study.map.log_units(&minimum.coefficients);
                let at = |j: usize| position[j].filter(|_| !precision.unidentified[j]);
                let entry =
                    |i, j| at(i).zip(at(j)).map_or(f64::NAN, |at| inverse.columns[at] * units[i] * units[j]);
                precision.covariance = DMatrix::from_fn(count, count, entry);
            }
        }
        Ok(Estimate {
            start_losses: vec![minimum.loss; search.starts],
            starts: start.repeat(search.starts),
            coefficients: minimum.coefficients,
            loss: minimum.loss,
            converged: minimum.converged,
            infinite: end.infinite,
            lower: surface.region.lower.clone(),
            upper: surface.region.upper.clone(),
            precision,
        })
    })
}

pub fn refit(study: &Study, search: &Search, control: &Control) -> Result<Vec<Minimum>> {
    each_group(study, search, control, |surface, _, end| Ok(minimum(surface, &end)))
}

/// For each group in turn, the covariance of the `wanted` coefficients at its estimates, or only
/// their variances. NaN for one that has none.
pub fn covariance(
    study: &Study,
    coefficients: &[f64],
    wanted: &[usize],
    only_variances: bool,
    control: &Control,
) -> Result<Vec<f64>> {
    let mut out = Vec::new();
    for group in 0..study.groups.len() {
        let (surface, estimates) =
            (Surface::new(study, group, control)?, study.coefficients_of(group, coefficients));
        let (logged, units) = (study.map.logged(estimates), study.map.log_units(estimates));
        let free: Vec<usize> = surface.region.free().into_iter().filter(|&j| logged[j].is_finite()).collect();
        let position = positions(logged.len(), &free);
        let asked: Vec<usize> = wanted.iter().copied().filter(|&j| position[j].is_some()).collect();
        let curvature = surface.at(&logged, &free)?;
        let end = End { logged, free, curvature, converged: true, infinite: Vec::new() };
        let (inverse, column_of) = (inverse(&surface, &end, &asked)?, positions(units.len(), &asked));
        let column = |j: usize| column_of[j].filter(|&at| !inverse.is_flat[at]);
        let entry = |i: usize, j: usize| {
            let place = column(i).and(position[i]).zip(column(j));
            place.map_or(f64::NAN, |place| inverse.columns[place] * units[i] * units[j])
        };
        for &j in wanted {
            out.extend(
                if only_variances { std::slice::from_ref(&j) } else { wanted }.iter().map(|&i| entry(i, j)),
            );
        }
    }
    Ok(out)
}

/// The columns of the `wanted` coefficients, which must be free.
fn inverse(surface: &Surface, end: &End, wanted: &[usize]) -> Result<Inverse> {
    let (hessian, position) = (&end.curvature.hessian, positions(end.logged.len(), &end.free));
    let columns: Vec<usize> = wanted.iter().filter_map(|&j| position[j]).collect();
    if COLUMN_COST * wanted.len() < end.free.len() {
        return covariance::some(hessian, &columns, surface.control);
    }
    let mut inverse = covariance::whole(hessian, surface.control)?;
    if wanted != end.free {
        inverse.columns = inverse.columns.select_columns(&columns);
        inverse.is_flat = columns.iter().map(|&at| inverse.is_flat[at]).collect();
    }
    Ok(inverse)
}

fn each_group<T: Send>(
    study: &Study,
    search: &Search,
    control: &Control,
    finish: impl Fn(&Surface, Vec<f64>, End) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    control.expect(study.groups.len());
    control.map(0..study.groups.len(), |group| {
        let surface = Surface::new(study, group, control)?;
        let centre = Starts::new(study, group, &surface.region).spread(1, 0).remove(0);
        let mut start = centre.clone();
        search.impose_first_start(study, group, &mut start);
        // A start of 0 has no log to move from.
        let logged = study.map.logged(&start);
        surface
            .region
            .free()
            .into_iter()
            .filter(|&j| !logged[j].is_finite())
            .for_each(|j| start[j] = centre[j]);
        let end = descend(&surface, study.map.logged(&start), search.iterations)?;
        finish(&surface, start, end).inspect(|_| control.advance())
    })
}

fn minimum(surface: &Surface, end: &End) -> Minimum {
    let mut coefficients = surface.study.map.unlogged(&end.logged);
    // Logs would leave a fixed value off in its last bits.
    surface.region.clamp(&mut coefficients);
    Minimum {
        coefficients: surface.region.without_unused(coefficients),
        loss: (end.curvature.loss - surface.ridge.at(&end.logged, |_, _| ())).min(f64::INFINITY),
        converged: end.converged,
    }
}
