//! Seeded property tests of the readers and programs.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Expression, Format, Tree, branches, compile, read_model};
use crate::math::program::Tape;
use crate::math::random::{Stream, stream};

const NAMES: [&str; 6] = ["a", "b", "Do", "g_1", "x.2", "ü"];

fn outputs(equations: &[Expression], values: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let program = compile(equations, |name| NAMES.iter().position(|known| *known == name).unwrap());
    let (mut tape, mut jacobian) = (Tape::default(), Vec::new());
    program.run(|input| values[program.inputs[input].parameter], &mut tape);
    let columns: Vec<_> = program.inputs.iter().map(|input| Some(input.parameter)).collect();
    program.jacobian(&mut tape, &columns, NAMES.len(), &mut jacobian);
    (program.outputs(&tape).collect(), jacobian)
}

fn parse(text: &str) -> Expression {
    Expression::parse(text, 1, 1).unwrap()
}

fn probabilities(trees: &[Tree], values: &[f64]) -> Vec<f64> {
    let equations: Vec<_> =
        trees.iter().flat_map(|tree| &tree.categories).map(|x| parse(&x.equation)).collect();
    outputs(&equations, values).0
}

/// Writes a random tree as a string, adding each leaf's probability to its category, one of the last four.
fn grow(rng: &mut Stream, depth: usize, reach: f64, values: &[f64], text: &mut String, totals: &mut [f64]) {
    if depth > 0 && (depth > 5 || rng.random::<f64>() < 0.3) {
        let category = rng.random_range(totals.len() - 4..totals.len());
        totals[category] += reach;
        return text.push_str(&format!(" {}", category + 1));
    }
    let parameter = rng.random_range(0..NAMES.len());
    text.push_str(&format!(" {}", NAMES[parameter]));
    grow(rng, depth + 1, reach * values[parameter], values, text, totals);
    grow(rng, depth + 1, reach * (1.0 - values[parameter]), values, text, totals);
}

#[test]
fn random_trees_keep_their_probabilities_in_every_format() {
    let mut rng = stream(1, 0);
    for _ in 0..300 {
        let values: Vec<f64> = NAMES.iter().map(|_| rng.random()).collect();
        let (mut string, mut expected) = (String::new(), Vec::new());
        for _ in 0..rng.random_range(1..4) {
            expected.extend([0.0; 4]);
            grow(&mut rng, 0, 1.0, &values, &mut string, &mut expected);
        }
        expected.retain(|&total| total > 0.0);
        let trees = read_model(&string, None).unwrap().1;
        let end = *["\n", "\r\n", "\r"].choose(&mut rng).unwrap();
        let (mut easy, mut eqn) = (
            String::from("\u{feff}"),
            ["", "12", "My new model", "# note"].choose(&mut rng).unwrap().to_string() + end,
        );
        for tree in &trees {
            for category in &tree.categories {
                easy += &format!("{}\t# note{end}# a line of its own{end}", category.equation);
                for branch in branches(&parse(&category.equation)).unwrap() {
                    eqn += &format!("{}\t{} {}{end}", tree.name, category.name, branch.join(" * "));
                }
            }
        }
        for (text, format) in [(string, Format::String), (easy, Format::Easy), (eqn, Format::Eqn)] {
            let (found, read) = read_model(&text, None).unwrap();
            assert_eq!((found, read.len()), (format, trees.len()), "{text}");
            let computed = probabilities(&read, &values);
            assert!(
                computed.len() == expected.len()
                    && computed.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-14)
            );
        }
    }
}

#[test]
fn arithmetic_has_the_usual_precedence_and_exact_derivatives() {
    let (a, b, c) = (0.3_f64, 0.6_f64, 0.8_f64);
    let cases = [
        ("1-a-b*Do^2", 1.0 - a - b * c * c),
        ("-a^3 + 2*a/b/Do", -a.powi(3) + 2.0 * a / b / c),
        ("a**-1.5 * 1e-2 * .5", a.powf(-1.5) * 0.005),
        ("exp(-log(a) * sqrt(b))", a.powf(-b.sqrt())),
        ("1 - pnorm(40*a - 2)", 7.619853024160525e-24),
    ];
    for (text, expected) in cases {
        let at = |values: [f64; 3]| outputs(&[parse(text)], &values);
        assert!((at([a, b, c]).0[0] / expected - 1.0).abs() < 1e-12, "{text}");
        for (index, slope) in at([a, b, c]).1[..3].iter().enumerate() {
            let moved =
                |by: f64| at(std::array::from_fn(|i| [a, b, c][i] + if i == index { by } else { 0.0 })).0[0];
            assert!(
                (slope - (moved(1e-7) - moved(-1e-7)) / 2e-7).abs() <= 1e-7 * slope.abs(),
                "{text} {index}"
            );
        }
    }
}

#[test]
fn multiplying_out_keeps_the_value() {
    for text in ["1-(1-a)*(1-b)", "2*a*(1-a)", "(1-a)^3*(b+(1-b)*Do)", "1-a^2*b", "a*1/3", "a/4", "1-0.25"] {
        let product = |branch: &Vec<String>| branch.join("*");
        let expanded = branches(&parse(text)).unwrap().iter().map(product).collect::<Vec<_>>().join("+");
        let both = outputs(&[parse(text), parse(&expanded)], &[0.3, 0.6, 0.8]).0;
        assert!((both[0] - both[1]).abs() < 1e-15, "{text}: {expanded}");
    }
    for text in ["1-a-b", "a/b", "pnorm(a)", "(a+b)^100", "1.5*a"] {
        assert!(branches(&parse(text)).is_none(), "{text}");
    }
}

#[test]
fn arbitrary_text_is_read_or_refused_with_a_place_in_it() {
    let pieces = [
        "a", "é", "1", "2", "0.5", "1e", "(", ")", "1-", "*", "+", "^", "/", " ", "\t", "\n", "\r", "#", ";",
        "exp", "\u{feff}", "%",
    ];
    let (mut rng, mut accepted) = (stream(2, 0), 0);
    for _ in 0..30_000 {
        let text: String = (0..rng.random_range(0..14)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
        for format in [None, Some(Format::Easy), Some(Format::Eqn), Some(Format::String)] {
            match read_model(&text, format) {
                Ok((_, trees)) => {
                    accepted += 1;
                    trees
                        .iter()
                        .flat_map(|tree| &tree.categories)
                        .for_each(|x| drop(branches(&parse(&x.equation))));
                }
                Err(error) => assert!(error.line + error.column <= text.chars().count() + 2, "{text:?}"),
            }
        }
    }
    assert!(accepted > 500);
    for deep in ["(".repeat(1_000_000), "-".repeat(1_000_000), "a^".repeat(500_000)] {
        assert!(Expression::parse(&deep, 1, 1).unwrap_err().message.contains("nested"));
    }
}
