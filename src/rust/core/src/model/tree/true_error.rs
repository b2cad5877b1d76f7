//! True-and-error models: a unit has one true pattern of preferences, and each answer may be wrong.

use super::TreeModel;
use crate::math::program::{Builder, Input, Node, Program};

/// How the answers to `problems`, each given `replicates` times, are tabulated. Cells count upwards in
/// their digits, the first problem's and the first replicate's being the highest.
#[derive(Clone, Copy)]
pub enum Table {
    Full,
    /// The first replicate's pattern, and whether all others are the same.
    Reduced,
    /// How often each problem was answered 1.
    Sums,
}

pub struct TrueError {
    pub replicates: usize,
    pub table: Table,
    /// Each possible true pattern, and the parameter that is its relative share.
    pub patterns: Vec<(usize, usize)>,
    /// For each problem, the error rate if the true digit is 0, and if it is 1.
    pub errors: Vec<[usize; 2]>,
}

impl TreeModel {
    /// The one tree has the attribute 0.
    pub fn true_and_error(model: TrueError) -> Self {
        Self::new(1, move |_| model.program())
    }
}

impl TrueError {
    fn program(&self) -> Program {
        let (mut builder, problems, replicates) = (Builder::default(), self.errors.len(), self.replicates);
        let digits = |pattern: usize| (0..problems).rev().map(move |place| pattern >> place & 1);
        let mut outputs = Vec::new();
        match self.table {
            Table::Full => {
                for cell in 0..1_usize << (problems * replicates) {
                    let mut ones = vec![0; problems];
                    for replicate in 0..replicates {
                        ones.iter_mut()
                            .zip(digits(cell >> (replicate * problems)))
                            .for_each(|(sum, digit)| *sum += digit);
                    }
                    outputs.push(self.chance(&mut builder, &ones, replicates));
                }
            }
            Table::Reduced => {
                for pattern in 0..1 << problems {
                    let [first, all] = [1, replicates].map(|times| {
                        self.chance(
                            &mut builder,
                            &digits(pattern).map(|digit| digit * times).collect::<Vec<_>>(),
                            times,
                        )
                    });
                    outputs.extend([all, builder.subtract(first, all)]);
                }
            }
            Table::Sums => {
                let base = replicates + 1;
                for cell in 0..base.pow(problems as u32) {
                    let ones: Vec<usize> =
                        (0..problems as u32).rev().map(|place| cell / base.pow(place) % base).collect();
                    let orders = ones
                        .iter()
                        .flat_map(|&ones| (1..=ones).map(move |k| (replicates - ones + k) as f64 / k as f64));
                    let (orders, chance) =
                        (builder.constant(orders.product()), self.chance(&mut builder, &ones, replicates));
                    outputs.push(builder.multiply(orders, chance));
                }
            }
        }
        builder.finish(outputs)
    }

    /// The probability of one sequence of `times` answers to each problem, with this many ones.
    fn chance(&self, builder: &mut Builder, ones: &[usize], times: usize) -> Node {
        let input = |builder: &mut Builder, parameter| builder.input(Input { parameter, option: 0 });
        let [mut sum, mut total] = [builder.constant(0.0); 2];
        for &(pattern, share) in &self.patterns {
            // A lone pattern needs no share.
            let mut product = builder.constant(1.0);
            let share = if self.patterns.len() == 1 { product } else { input(builder, share) };
            for (problem, (&ones, errors)) in ones.iter().zip(&self.errors).enumerate() {
                let truth = pattern >> (self.errors.len() - 1 - problem) & 1;
                let (error, wrong) =
                    (input(builder, errors[truth]), if truth == 0 { ones } else { times - ones });
                let right = builder.complement(error);
                let [error, right] =
                    [(error, wrong), (right, times - wrong)].map(|(p, n)| builder.power(p, n as f64));
                let factor = builder.multiply(error, right);
                product = builder.multiply(product, factor);
            }
            let weighted = builder.multiply(share, product);
            (sum, total) = (builder.add(sum, weighted), builder.add(total, share));
        }
        builder.divide(sum, total)
    }
}
