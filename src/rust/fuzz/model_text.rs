//! Any text is refused with a place, or gives equations that compile and equal their branches.

#![no_main]

use cogchoice_core::math::program::Tape;
use cogchoice_core::model::tree::{Expression, Format, branches, compile, read_model};

fn parse(equation: &str) -> Expression {
    Expression::parse(equation, 1, 1)
        .unwrap_or_else(|_| panic!("`{equation}` was written, but cannot be read"))
}

/// The value with each parameter at a point of its own.
fn value(expression: Expression) -> f64 {
    let key = |name: &str| name.bytes().map(usize::from).sum::<usize>() % 89;
    let (program, mut tape) = (compile(&[expression], key), Tape::default());
    program.run(|input| 0.05 + 0.01 * program.inputs[input].parameter as f64, &mut tape);
    program.outputs(&tape).sum()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for format in [None, Some(Format::Easy), Some(Format::Eqn), Some(Format::String)] {
        let trees = match read_model(text, format) {
            Ok((_, trees)) => trees,
            Err(error) => {
                assert!(error.line > 0 && error.column > 0);
                continue;
            }
        };
        for equation in trees.iter().flat_map(|tree| &tree.categories).map(|category| &category.equation) {
            let whole = value(parse(equation));
            let Some(branches) = branches(&parse(equation)).filter(|_| whole.is_finite()) else { continue };
            let product = |factors: &Vec<String>| factors.iter().map(|x| value(parse(x))).product::<f64>();
            let terms: Vec<f64> = branches.iter().map(product).collect();
            let size: f64 = terms.iter().map(|term| term.abs()).sum();
            let gap = (terms.iter().sum::<f64>() - whole).abs();
            assert!(!size.is_finite() || gap <= 1e-6 * (1.0 + size), "`{equation}` is not {branches:?}");
        }
    }
});
