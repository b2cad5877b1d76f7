//! Straight-line programs of arithmetic, with shared subexpressions and exact derivatives.

use std::collections::HashMap;

use super::normal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    NormalCdf,
    Exp,
    Log,
    Sqrt,
}

/// A value that an earlier step of the program computed.
pub type Node = usize;

/// Numbers are kept as their bits, so that steps can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Constant(u64),
    Input(usize),
    Add(Node, Node),
    Subtract(Node, Node),
    Multiply(Node, Node),
    Divide(Node, Node),
    Power(Node, u64),
    Call(Function, Node),
}

/// What a program reads: a parameter, as it stands in one row of a set.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Input {
    pub parameter: usize,
    pub option: usize,
}

#[derive(Default)]
pub struct Builder {
    program: Program,
    known: HashMap<Step, Node>,
    known_inputs: HashMap<Input, usize>,
}

impl Builder {
    fn step(&mut self, step: Step) -> Node {
        *self.known.entry(step).or_insert_with(|| {
            self.program.steps.push(step);
            self.program.steps.len() - 1
        })
    }

    pub fn constant(&mut self, value: f64) -> Node {
        self.step(Step::Constant(value.to_bits()))
    }

    pub fn input(&mut self, input: Input) -> Node {
        let index = *self.known_inputs.entry(input).or_insert_with(|| {
            self.program.inputs.push(input);
            self.program.inputs.len() - 1
        });
        self.step(Step::Input(index))
    }

    pub fn add(&mut self, a: Node, b: Node) -> Node {
        self.step(Step::Add(a.min(b), a.max(b)))
    }

    pub fn subtract(&mut self, a: Node, b: Node) -> Node {
        match (self.program.steps[a], self.program.steps[b]) {
            // The difference would round to 0 in the upper tail.
            (Step::Constant(one), Step::Call(Function::NormalCdf, z)) if one == 1f64.to_bits() => {
                let zero = self.constant(0.0);
                let negated = self.subtract(zero, z);
                self.call(Function::NormalCdf, negated)
            }
            _ => self.step(Step::Subtract(a, b)),
        }
    }

    pub fn complement(&mut self, a: Node) -> Node {
        let one = self.constant(1.0);
        self.subtract(one, a)
    }

    pub fn multiply(&mut self, a: Node, b: Node) -> Node {
        self.step(Step::Multiply(a.min(b), a.max(b)))
    }

    pub fn divide(&mut self, a: Node, b: Node) -> Node {
        self.step(Step::Divide(a, b))
    }

    pub fn power(&mut self, a: Node, exponent: f64) -> Node {
        match exponent {
            0.0 => self.constant(1.0),
            1.0 => a,
            2.0 => self.multiply(a, a),
            _ => self.step(Step::Power(a, exponent.to_bits())),
        }
    }

    pub fn call(&mut self, function: Function, a: Node) -> Node {
        self.step(Step::Call(function, a))
    }

    pub fn finish(self, outputs: Vec<Node>) -> Program {
        Program { outputs, ..self.program }
    }
}

#[derive(Default)]
pub struct Program {
    pub inputs: Vec<Input>,
    steps: Vec<Step>,
    outputs: Vec<Node>,
}

/// Derivatives are carried forward for this many inputs at a time.
const WIDTH: usize = 4;

/// A run of a program: each step's value, and its derivatives by its two operands.
#[derive(Default)]
pub struct Tape {
    values: Vec<f64>,
    partials: Vec<[(Node, f64); 2]>,
    tangents: Vec<[f64; WIDTH]>,
}

impl Program {
    pub fn size(&self) -> usize {
        self.steps.len()
    }

    pub fn run(&self, input: impl Fn(usize) -> f64, tape: &mut Tape) {
        tape.values.resize(self.steps.len(), 0.0);
        tape.partials.resize(self.steps.len(), [(0, 0.0); 2]);
        for (node, &step) in self.steps.iter().enumerate() {
            let x = &tape.values;
            let unary = |a: Node, value: f64, slope: f64| (value, [(a, slope), (a, 0.0)]);
            (tape.values[node], tape.partials[node]) = match step {
                Step::Constant(bits) => unary(0, f64::from_bits(bits), 0.0),
                Step::Input(index) => unary(0, input(index), 0.0),
                Step::Add(a, b) => (x[a] + x[b], [(a, 1.0), (b, 1.0)]),
                Step::Subtract(a, b) => (x[a] - x[b], [(a, 1.0), (b, -1.0)]),
                Step::Multiply(a, b) => (x[a] * x[b], [(a, x[b]), (b, x[a])]),
                Step::Divide(a, b) => (x[a] / x[b], [(a, 1.0 / x[b]), (b, -x[a] / (x[b] * x[b]))]),
                Step::Power(a, bits) => {
                    let exponent = f64::from_bits(bits);
                    unary(a, x[a].powf(exponent), exponent * x[a].powf(exponent - 1.0))
                }
                Step::Call(Function::NormalCdf, a) => unary(a, normal::cdf(x[a]), normal::pdf(x[a])),
                Step::Call(Function::Exp, a) => unary(a, x[a].exp(), x[a].exp()),
                Step::Call(Function::Log, a) => unary(a, x[a].ln(), 1.0 / x[a]),
                // The slope at 0 is infinite; a finite one lets an estimate rest on that bound.
                Step::Call(Function::Sqrt, a) => unary(a, x[a].sqrt(), 0.5 / x[a].max(1e-300).sqrt()),
            };
        }
    }

    /// The outputs of the run on `tape`.
    pub fn outputs<'a>(&'a self, tape: &'a Tape) -> impl Iterator<Item = f64> + 'a {
        self.outputs.iter().map(|&node| tape.values[node])
    }

    /// Writes a row of `columns` derivatives for each output of the run on `tape`. `column_of`
    /// gives each input's column, which inputs may share, or `None` for one that is held fixed.
    pub fn jacobian(&self, tape: &mut Tape, column_of: &[Option<usize>], columns: usize, out: &mut Vec<f64>) {
        out.resize(self.outputs.len() * columns, 0.0);
        tape.tangents.resize(self.steps.len(), [0.0; WIDTH]);
        for first in (0..columns).step_by(WIDTH) {
            for (node, (step, &[(a, by_a), (b, by_b)])) in self.steps.iter().zip(&tape.partials).enumerate() {
                tape.tangents[node] = match *step {
                    Step::Constant(_) => [0.0; WIDTH],
                    Step::Input(index) => {
                        std::array::from_fn(|i| f64::from(column_of[index] == Some(first + i)))
                    }
                    _ => std::array::from_fn(|i| by_a * tape.tangents[a][i] + by_b * tape.tangents[b][i]),
                };
            }
            for (row, &node) in out.chunks_exact_mut(columns).zip(&self.outputs) {
                row[first..].iter_mut().zip(tape.tangents[node]).for_each(|(out, tangent)| *out = tangent);
            }
        }
    }
}
