//! Reading and checking the text of processing trees.

use std::collections::{BTreeMap, HashMap};

use cogchoice_core::math::program::Tape;
use cogchoice_core::model::tree::{Expression, Format, TreeModel, branches, compile, read_model};
use extendr_api::prelude::*;

use crate::call::guarded;
use crate::values::{Fields, indices};

fn parse(equation: &str) -> Expression {
    Expression::parse(equation, 1, 1).expect("an equation that was read before")
}

/// `settings` has each category's `equations`, where each tree's begin, and the `symbols` in them
/// with the position of the parameter that each stands for.
fn read_settings(settings: &List) -> (Vec<Vec<Expression>>, HashMap<String, usize>) {
    let (texts, starts) = (settings.texts("equations"), indices(settings.integers("tree_starts")));
    let trees =
        starts.windows(2).map(|ends| texts[ends[0]..ends[1]].iter().map(|text| parse(text)).collect());
    let positions = settings.integers("parameter_of").iter().map(|&position| position as usize - 1);
    (trees.collect(), settings.texts("symbols").into_iter().zip(positions).collect())
}

pub fn equations(settings: &List) -> TreeModel {
    let (trees, parameter_of) = read_settings(settings);
    TreeModel::from_equations(trees, parameter_of)
}

// A syntax error comes back as a list with a `message`.
#[extendr]
fn rust_read_model(text: &str, format: &str) -> Robj {
    const FORMATS: [(&str, Format); 3] =
        [("easy", Format::Easy), ("eqn", Format::Eqn), ("string", Format::String)];
    guarded(|| {
        let (format, trees) =
            match read_model(text, FORMATS.iter().find(|known| known.0 == format).map(|known| known.1)) {
                Ok(read) => read,
                Err(error) => {
                    return Ok(
                        list!(line = error.line, column = error.column, message = error.message).into()
                    );
                }
            };
        let categories =
            || trees.iter().flat_map(|tree| tree.categories.iter().map(move |category| (tree, category)));
        let expressions: Vec<Expression> = categories().map(|x| parse(&x.1.equation)).collect();
        let mut in_call = BTreeMap::new();
        for expression in &expressions {
            expression
                .for_each_name(false, &mut |name, inside| *in_call.entry(name).or_insert(false) |= inside);
        }
        Ok(list!(
            format = FORMATS.iter().find(|known| known.1 == format).map(|known| known.0),
            tree = categories().map(|x| &x.0.name[..]).collect::<Vec<_>>(),
            category = categories().map(|x| &x.1.name[..]).collect::<Vec<_>>(),
            equation = categories().map(|x| &x.1.equation[..]).collect::<Vec<_>>(),
            line = categories().map(|x| x.1.line as i32).collect::<Vec<_>>(),
            symbols = in_call.keys().copied().collect::<Vec<_>>(),
            in_call = in_call.values().copied().collect::<Vec<_>>()
        )
        .into())
    })
}

// Each tree's sum of probabilities at `values`, and the operations in its Jacobian.
#[extendr]
fn rust_tree_sums(settings: List, values: &[f64]) -> Robj {
    guarded(|| {
        let (trees, parameter_of) = read_settings(&settings);
        let measure = |tree: &Vec<Expression>| {
            let (program, mut tape) = (compile(tree, |name| parameter_of[name]), Tape::default());
            program.run(|input| values[program.inputs[input].parameter], &mut tape);
            (program.outputs(&tape).sum::<f64>(), (program.size() * program.inputs.len()) as f64)
        };
        let (sum, operations): (Vec<f64>, Vec<f64>) = trees.iter().map(measure).unzip();
        Ok(list!(sum = sum, operations = operations).into())
    })
}

// Each branch's factors, joined by `*`; NULL if the equation has no such form.
#[extendr]
fn rust_branches(equation: &str) -> Robj {
    let product = |factors: Vec<String>| if factors.is_empty() { "1".into() } else { factors.join("*") };
    guarded(|| {
        Ok(branches(&parse(equation)).map_or(NULL.into(), |all| all.into_iter().map(product).collect_robj()))
    })
}

extendr_module! {
    mod tree;
    fn rust_read_model;
    fn rust_tree_sums;
    fn rust_branches;
}
