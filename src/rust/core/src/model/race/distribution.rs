//! The race's density, distribution function, quantiles and draws for many trials at once.

use std::ops::Range;

use super::density::Density;
use super::draw::draw;
use super::integral::{ALL_TIMES, Integral};
use super::{Accumulator, Convention};
use crate::math::elementary::{exp_lanes, log_add};
use crate::math::lanes::{LANES, Lanes, at_most};
use crate::math::normal::log_cdf;
use crate::math::random::stream;
use crate::{Control, Result};

/// Trials in one task. Draws depend on it, because each task has its own random stream.
const TASK: usize = 16 * LANES;

/// A matrix stored by column, with a row for each trial and a column for each accumulator. A
/// single row or column stands for all.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub values: &'a [f64],
    pub rows: usize,
}

impl<'a> Table<'a> {
    pub fn column(values: &'a [f64]) -> Self {
        Self { values, rows: values.len() }
    }

    fn load(&self, column: usize, trials: Range<usize>, lanes: &mut Lanes) {
        let start = if self.values.len() == self.rows { 0 } else { column * self.rows };
        if self.rows == 1 {
            lanes.fill(self.values[start]);
        } else {
            lanes.load(&self.values[start..][trials]);
        }
    }
}

pub struct Races<'a> {
    pub accumulators: usize,
    pub convention: Convention,
    pub v: Table<'a>,
    pub a: Table<'a>,
    pub b: Table<'a>,
    pub s: Table<'a>,
    pub t0: Table<'a>,
}

/// The trials of one block: their races, their chosen accumulators (from 0), and one more value.
#[derive(Default)]
struct Trials {
    race: Vec<Accumulator>,
    t0: Lanes,
    winner: Lanes,
    value: Lanes,
}

impl Trials {
    fn decision_time(&self) -> Lanes {
        Lanes::from_fn(|l| self.value[l] - self.t0[l])
    }
}

/// Each method fills `out`, which has a place for each trial. Choices count from 1.
impl Races<'_> {
    pub fn density(
        &self,
        rt: Table,
        choice: Table,
        log: bool,
        out: &mut [f64],
        control: &Control,
    ) -> Result<()> {
        let density = || Density::new(self.convention);
        self.fill(rt, choice, out, control, density, |density, trials, _, out| {
            density.log_density(&trials.race, &trials.winner, &trials.decision_time(), out, None);
            if !log {
                exp_lanes(out);
            }
        })
    }

    /// The log probability of `choice` (or of any, for `None`) by time `rt`, or after it.
    pub fn log_distribution(
        &self,
        rt: Table,
        choice: Option<Table>,
        lower_tail: bool,
        out: &mut [f64],
        control: &Control,
    ) -> Result<()> {
        let integral = || Integral::new(self.convention);
        self.fill(
            rt,
            choice.unwrap_or(Table::column(&[1.0])),
            out,
            control,
            integral,
            |integral, trials, len, out| {
                let time = trials.decision_time();
                let tail =
                    |l: usize| if lower_tail { (0.0, time[l]) } else { (time[l].max(0.0), f64::INFINITY) };
                if choice.is_some() {
                    let task = |l| (l < len).then(|| (trials.winner[l] as usize, tail(l)));
                    return integral.log_probability(&trials.race, task, out, None);
                }
                let may_never_end = !lower_tail && self.convention == Convention::Defective;
                *out = Lanes::from_fn(|l| match may_never_end {
                    true => trials.race.iter().map(|x| log_cdf(-x.v[l] / x.s[l])).sum(),
                    false => f64::NEG_INFINITY,
                });
                let mut part = Lanes::ZERO;
                for winner in 0..self.accumulators {
                    integral.log_probability(
                        &trials.race,
                        |l| (l < len).then(|| (winner, tail(l))),
                        &mut part,
                        None,
                    );
                    *out = Lanes::from_fn(|l| at_most(log_add(out[l], part[l]), 0.0));
                }
            },
        )
    }

    /// The time by which a share `p` of the responses for `choice` have been made.
    pub fn quantile(&self, p: Table, choice: Table, out: &mut [f64], control: &Control) -> Result<()> {
        let scratch = || (Integral::new(self.convention), Density::new(self.convention));
        self.fill(p, choice, out, control, scratch, |(integral, density), trials, len, out| {
            let time = solve_quantiles(integral, density, trials, len);
            *out = Lanes::from_fn(|l| trials.t0[l] + time[l]);
        })
    }

    /// Choices and response times. A race that never ends has choice 0.
    pub fn draw(&self, seed: u64, choices: &mut [i32], times: &mut [f64], control: &Control) -> Result<()> {
        let tasks: Vec<_> = choices.chunks_mut(TASK).zip(times.chunks_mut(TASK)).enumerate().collect();
        control.expect(tasks.len());
        control.map(tasks, |(task, (choices, times))| {
            let mut rng = stream(seed, task as u64);
            let mut trials = Trials::default();
            for (index, (choices, times)) in
                choices.chunks_mut(LANES).zip(times.chunks_mut(LANES)).enumerate()
            {
                let first = task * TASK + index * LANES;
                self.load(first..first + times.len(), index == 0, &mut trials);
                for lane in 0..times.len() {
                    let outcome = draw(self.convention, &trials.race, lane, &mut rng);
                    choices[lane] = outcome.choice.map_or(0, |winner| winner as i32 + 1);
                    times[lane] = trials.t0[lane] + outcome.time;
                }
            }
            control.advance();
            Ok(())
        })?;
        Ok(())
    }

    fn load(&self, range: Range<usize>, is_first: bool, trials: &mut Trials) {
        trials.race.resize_with(self.accumulators, Accumulator::default);
        for (column, accumulator) in trials.race.iter_mut().enumerate() {
            for (table, field) in [self.v, self.a, self.b, self.s].iter().zip(accumulator.fields_mut()) {
                if is_first || table.rows > 1 {
                    table.load(column, range.clone(), field);
                }
            }
        }
        self.t0.load(0, range, &mut trials.t0);
    }

    fn fill<S>(
        &self,
        value: Table,
        choice: Table,
        out: &mut [f64],
        control: &Control,
        scratch: impl Fn() -> S + Sync,
        kernel: impl Fn(&mut S, &Trials, usize, &mut Lanes) + Sync,
    ) -> Result<()> {
        let tasks: Vec<_> = out.chunks_mut(TASK).enumerate().collect();
        control.expect(tasks.len());
        control.map(tasks, |(task, out)| {
            let (mut scratch, mut trials, mut result) = (scratch(), Trials::default(), Lanes::ZERO);
            for (index, out) in out.chunks_mut(LANES).enumerate() {
                control.check()?;
                let first = task * TASK + index * LANES;
                let range = first..first + out.len();
                self.load(range.clone(), index == 0, &mut trials);
                value.load(0, range.clone(), &mut trials.value);
                choice.load(0, range, &mut trials.winner);
                trials.winner.iter_mut().for_each(|winner| *winner -= 1.0);
                kernel(&mut scratch, &trials, out.len(), &mut result);
                out.copy_from_slice(&result[..out.len()]);
            }
            control.advance();
            Ok(())
        })?;
        Ok(())
    }
}

/// Newton's method in log time on the log of the nearer tail, kept inside a shrinking bracket.
fn solve_quantiles(integral: &mut Integral, density: &mut Density, trials: &Trials, len: usize) -> Lanes {
    let (race, p) = (&trials.race[..], &trials.value);
    let winner = |l: usize| trials.winner[l] as usize;
    let mut open: [bool; LANES] = std::array::from_fn(|l| l < len && p[l] > 0.0 && p[l] < 1.0);
    let [mut log_total, mut log_tail, mut log_density] = [Lanes::ZERO; 3];
    integral.log_probability(race, |l| open[l].then(|| (winner(l), ALL_TIMES)), &mut log_total, None);

    let mut time = Lanes::from_fn(|l| {
        let x = &race[winner(l)];
        (x.b[l] - 0.5 * x.a[l]) / (x.v[l].max(0.0) + x.s[l])
    });
    let mut brackets = [ALL_TIMES; LANES];
    for _ in 0..200 {
        if !open.contains(&true) {
            break;
        }
        let tail = |l: usize| if p[l] <= 0.5 { (0.0, time[l]) } else { (time[l], f64::INFINITY) };
        integral.log_probability(race, |l| open[l].then(|| (winner(l), tail(l))), &mut log_tail, None);
        density.log_density(race, &trials.winner, &time, &mut log_density, None);
        for l in 0..len {
            if !open[l] {
                continue;
            }
            let excess = log_tail[l] - log_total[l] - p[l].min(1.0 - p[l]).ln();
            let overshoot = if p[l] <= 0.5 { excess } else { -excess };
            let (early, late) = &mut brackets[l];
            *(if overshoot > 0.0 { &mut *late } else { &mut *early }) = time[l];
            let step = (-overshoot / (time[l] * (log_density[l] - log_tail[l]).exp())).clamp(-8.0, 8.0);
            let next = time[l] * step.exp();
            open[l] = !(step.abs() < 1e-10 || *late < *early * (1.0 + 1e-13));
            time[l] =
                if !open[l] || (next > *early && next < *late) { next } else { (*early * *late).sqrt() };
        }
    }
    Lanes::from_fn(|l| match p[l] {
        0.0 => 0.0,
        1.0 => f64::INFINITY,
        _ if open[l] => f64::NAN,
        _ => time[l],
    })
}
