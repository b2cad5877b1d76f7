//! Passes over long vectors that R's checks need, and that in R would outweigh the kernels.

use cogchoice_core::math::graph::components;
use cogchoice_core::math::grouping::refine;
use cogchoice_core::math::lanes::all_within;
use extendr_api::prelude::*;

use crate::call::{guarded, run};
use crate::values::{from_one, indices};

#[extendr]
fn rust_all_within(values: &[f64], lower: f64, upper: f64) -> bool {
    all_within(values, lower, upper)
}

// Whether every value is a whole number from 1 to `most`.
#[extendr]
fn rust_all_indices(values: &[f64], most: i32) -> bool {
    // Adding this leaves no bits for a fraction.
    const ROUNDER: f64 = 4503599627370496.0;
    let whole = values.iter().filter(|&&x| (x + ROUNDER) - ROUNDER == x).count();
    whole == values.len() && all_within(values, 1.0, f64::from(most))
}

#[extendr]
fn rust_run_sums(values: &[f64], starts: &[i32]) -> Vec<f64> {
    runs(values, starts).map(|run| run.iter().sum()).collect()
}

// The sum of the values in each of `count` bins, which count from 1.
#[extendr]
fn rust_bin_sums(values: &[f64], bins: &[i32], count: i32) -> Vec<f64> {
    let mut sums = vec![0.0; count as usize];
    values.iter().zip(bins).for_each(|(value, &bin)| sums[bin as usize - 1] += value);
    sums
}

// `values[outer(places, offsets, "+")]`, without the matrix of positions.
#[extendr]
fn rust_gather(values: &[f64], places: &[i32], offsets: &[f64]) -> Doubles {
    let mut out = Doubles::new(places.len() * offsets.len());
    for (column, &offset) in out.chunks_mut(places.len().max(1)).zip(offsets) {
        column
            .iter_mut()
            .zip(places)
            .for_each(|(x, &at)| *x = values[offset as usize + at as usize - 1].into());
    }
    out
}

// Each column's quantiles, as `stats::quantile(na.rm = TRUE)` defines them.
#[extendr]
fn rust_quantiles(values: &[f64], rows: i32, shares: &[f64]) -> Vec<f64> {
    let of_column = |column: &[f64]| {
        let mut known: Vec<f64> = column.iter().copied().filter(|x| !x.is_nan()).collect();
        shares.iter().map(move |&share| quantile(&mut known, share))
    };
    values.chunks(rows as usize).flat_map(of_column).collect()
}

fn quantile(values: &mut [f64], share: f64) -> f64 {
    if values.is_empty() {
        return f64::na();
    }
    let place = (values.len() - 1) as f64 * share;
    let (_, &mut below, above) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let above = above.iter().copied().fold(f64::INFINITY, f64::min);
    // A weight of 0 must not meet an infinite value.
    if place.fract() == 0.0 || above == below {
        below
    } else {
        (1.0 - place.fract()) * below + place.fract() * above
    }
}

// Whether any value differs from that in the first row of its set. Both count from 1.
#[extendr]
fn rust_varies(values: &[f64], set_of_row: &[i32], first_rows: &[i32]) -> bool {
    values.iter().zip(set_of_row).any(|(&x, &set)| x != values[first_rows[set as usize - 1] as usize - 1])
}

// Whether any run holds a value twice. Runs are sets, so they are short.
#[extendr]
fn rust_runs_repeat(values: &[i32], starts: &[i32]) -> bool {
    runs(values, starts).any(|run| (1..run.len()).any(|i| run[..i].contains(&run[i])))
}

// `columns` are doubles or integers.
#[extendr]
fn rust_group_ids(columns: List, rows: i32, session: List) -> Robj {
    guarded(|| {
        let mut ids = vec![1; rows as usize];
        for column in columns.values() {
            let (doubles, integers) = (column.as_real_slice(), column.as_integer_slice());
            run(&session, |control| match doubles {
                // Adding 0 turns -0 into it.
                Some(values) => refine(&mut ids, values.iter().map(|x| (x + 0.0).to_bits()), control),
                None => {
                    refine(&mut ids, integers.expect("a plain column").iter().map(|&x| x as u64), control)
                }
            })?;
        }
        Ok(ids.into())
    })
}

// Where each id first occurs. Ids count from 1 in order of appearance, so no hashing is needed.
#[extendr]
fn rust_first_rows(ids: &[i32]) -> Vec<i32> {
    let mut first = Vec::new();
    for (row, &id) in (1..).zip(ids) {
        if id as usize > first.len() {
            first.push(row);
        }
    }
    first
}

// Nodes count from 1, and so do their components.
#[extendr]
fn rust_components(node_of_row: &[i32], counts: &[f64], starts: &[i32], nodes: i32) -> Vec<i32> {
    let node_of_row: Vec<u32> = node_of_row.iter().map(|&node| node as u32 - 1).collect();
    from_one(&components(&indices(starts), &node_of_row, counts, nodes as usize))
}

fn runs<'a, T>(values: &'a [T], starts: &'a [i32]) -> impl Iterator<Item = &'a [T]> {
    starts.windows(2).map(|ends| &values[ends[0] as usize..ends[1] as usize])
}

extendr_module! {
    mod scans;
    fn rust_all_within;
    fn rust_all_indices;
    fn rust_run_sums;
    fn rust_bin_sums;
    fn rust_gather;
    fn rust_quantiles;
    fn rust_varies;
    fn rust_runs_repeat;
    fn rust_group_ids;
    fn rust_first_rows;
    fn rust_components;
}
