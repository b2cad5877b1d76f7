//! Multiplies an equation out into the branches of a tree, for EQN files and drawings.

use super::Expression::{self, Name, Number, Power, Product, Sum};

/// The most factors in all the branches of one equation.
const MOST_FACTORS: usize = 1_000_000;

/// Each branch is a list of factors: `x`, `(1-x)` or a number from 0 to 1.
type Branches = Vec<Vec<String>>;

/// `None` if the equation is no sum of such branches, or has too many.
pub fn branches(expression: &Expression) -> Option<Branches> {
    match expression {
        // A whole number counts branches, as in `2*u*(1-u)`.
        Number(value) if *value > 1.0 => {
            (value.fract() == 0.0 && *value <= 1e4).then(|| vec![Vec::new(); *value as usize])
        }
        Number(value) => (*value >= 0.0).then(|| vec![vec![value.to_string()]]),
        Name(name) => Some(vec![vec![name.clone()]]),
        Sum(terms) => match &terms[..] {
            [(_, Number(1.0)), (true, rest)] => complement(rest),
            _ => terms
                .iter()
                .try_fold(Vec::new(), |sum, (minus, term)| join(sum, branches(term).filter(|_| !minus)?)),
        },
        Product(_) | Power(..) => factors(expression)?
            .iter()
            .try_fold(vec![Vec::new()], |so_far, factor| multiply(&so_far, &branches(factor)?)),
        _ => None,
    }
}

fn factors(expression: &Expression) -> Option<Vec<Expression>> {
    match expression {
        Power(base, times) if times.fract() == 0.0 && (1.0..=100.0).contains(times) && !has_power(base) => {
            Some(vec![(**base).clone(); *times as usize])
        }
        Product(parts) => parts.iter().try_fold(Vec::new(), |mut factors, part| {
            match (part, factors.pop()) {
                ((true, Number(divisor)), Some(Number(last))) => factors.push(Number(last / divisor)),
                ((true, Number(divisor)), last) => {
                    factors.extend(last.into_iter().chain([Number(1.0 / divisor)]))
                }
                ((true, _), _) => return None,
                ((false, factor), last) => factors.extend(last.into_iter().chain([factor.clone()])),
            }
            Some(factors)
        }),
        _ => None,
    }
}

/// Powers of powers could take exponential time to multiply out.
fn has_power(expression: &Expression) -> bool {
    match expression {
        Power(..) => true,
        Sum(parts) | Product(parts) => parts.iter().any(|part| has_power(&part.1)),
        _ => false,
    }
}

/// One minus a product is a sum over the first factor that fails.
fn complement(expression: &Expression) -> Option<Branches> {
    match expression {
        Number(value) => branches(&Number(1.0 - value)),
        Name(name) => Some(vec![vec![format!("(1-{name})")]]),
        Sum(terms) => match &terms[..] {
            [(_, Number(1.0)), (true, rest)] => branches(rest),
            _ => None,
        },
        _ => {
            let (mut passed, mut failed) = (vec![Vec::new()], Vec::new());
            for factor in factors(expression)? {
                failed = join(failed, multiply(&passed, &complement(&factor)?)?)?;
                passed = multiply(
                    &passed,
                    &branches(&factor)
                        .filter(|_| matches!(factor, Number(_) | Name(_)) || is_simple(&factor))?,
                )?;
            }
            Some(failed)
        }
    }
}

/// Expanding a nested factor both ways at each level would take exponential time.
fn is_simple(expression: &Expression) -> bool {
    match expression {
        Sum(parts) | Product(parts) => parts.iter().all(|part| matches!(part.1, Number(_) | Name(_))),
        Power(base, _) => matches!(**base, Name(_)),
        _ => false,
    }
}

fn size(branches: &Branches) -> usize {
    branches.iter().map(|branch| branch.len() + 1).sum()
}

fn join(mut first: Branches, second: Branches) -> Option<Branches> {
    first.extend(second);
    (first.len() <= MOST_FACTORS / 10).then_some(first)
}

fn multiply(first: &Branches, second: &Branches) -> Option<Branches> {
    if size(first) * second.len() + size(second) * first.len() > MOST_FACTORS {
        return None;
    }
    Some(first.iter().flat_map(|a| second.iter().map(move |b| [&a[..], &b[..]].concat())).collect())
}
