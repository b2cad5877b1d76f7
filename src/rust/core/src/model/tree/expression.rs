//! Parses the arithmetic of a model's equations.

use crate::math::program::{Builder, Function, Input, Node};

pub const DEEPEST: usize = 100;

/// Lines and columns count from 1, and columns count characters.
#[derive(Debug, PartialEq)]
pub struct SyntaxError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(f64),
    Name(String),
    /// Terms, each marked if it is subtracted. The first never is.
    Sum(Vec<(bool, Expression)>),
    /// Factors, each marked if it divides. The first never does.
    Product(Vec<(bool, Expression)>),
    Power(Box<Expression>, f64),
    Call(Function, Box<Expression>),
}

impl Expression {
    /// `line` and `column` say where `text` begins.
    pub fn parse(text: &str, line: usize, column: usize) -> Result<Self, SyntaxError> {
        let mut parser = Parser { text, rest: text, line, column, depth: 0 };
        let expression = parser.sum()?;
        match parser.peek() {
            None => Ok(expression),
            Some(')') => Err(parser.error("this `)` closes nothing".into())),
            Some(_) => Err(parser.expected("an operator such as `*` or `+`")),
        }
    }

    pub fn compile(&self, builder: &mut Builder, input: &mut dyn FnMut(&str) -> Input) -> Node {
        match self {
            Self::Number(value) => builder.constant(*value),
            Self::Name(name) => builder.input(input(name)),
            Self::Sum(parts) | Self::Product(parts) => {
                let first = parts[0].1.compile(builder, input);
                parts[1..].iter().fold(first, |so_far, (inverse, part)| {
                    let part = part.compile(builder, input);
                    match (self, inverse) {
                        (Self::Sum(_), false) => builder.add(so_far, part),
                        (Self::Sum(_), true) => builder.subtract(so_far, part),
                        (_, false) => builder.multiply(so_far, part),
                        (_, true) => builder.divide(so_far, part),
                    }
                })
            }
            Self::Power(base, exponent) => {
                let base = base.compile(builder, input);
                builder.power(base, *exponent)
            }
            Self::Call(function, argument) => {
                let argument = argument.compile(builder, input);
                builder.call(*function, argument)
            }
        }
    }

    /// Calls `visit` with each name, and whether it stands within a function's argument.
    pub fn for_each_name<'a>(&'a self, in_call: bool, visit: &mut dyn FnMut(&'a str, bool)) {
        match self {
            Self::Number(_) => {}
            Self::Name(name) => visit(name, in_call),
            Self::Sum(parts) | Self::Product(parts) => {
                parts.iter().for_each(|part| part.1.for_each_name(in_call, visit))
            }
            Self::Power(base, _) => base.for_each_name(in_call, visit),
            Self::Call(_, argument) => argument.for_each_name(true, visit),
        }
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(continues_name)
}

fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    line: usize,
    column: usize,
    depth: usize,
}

type Parsed = Result<Expression, SyntaxError>;

impl<'a> Parser<'a> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn error(&self, message: String) -> SyntaxError {
        let column = self.column + self.text[..self.text.len() - self.rest.len()].chars().count();
        SyntaxError { line: self.line, column, message }
    }

    fn expected(&mut self, wanted: &str) -> SyntaxError {
        let found = self.peek().map_or("the end of the line".into(), |c| format!("`{}`", c.escape_debug()));
        self.error(format!("expected {wanted}, but found {found}"))
    }

    /// Parts joined by an operator and its inverse.
    fn chain(
        &mut self,
        [join, inverse]: [&str; 2],
        part: fn(&mut Self) -> Parsed,
        wrap: fn(Vec<(bool, Expression)>) -> Expression,
    ) -> Parsed {
        let mut parts = vec![(false, part(self)?)];
        while let Some(is_inverse) =
            [false, true].into_iter().find(|&flag| self.take(if flag { inverse } else { join }))
        {
            parts.push((is_inverse, part(self)?));
        }
        Ok(if parts.len() == 1 { parts.remove(0).1 } else { wrap(parts) })
    }

    fn sum(&mut self) -> Parsed {
        self.chain(
            ["+", "-"],
            |parser| parser.chain(["*", "/"], Self::signed, Expression::Product),
            Expression::Sum,
        )
    }

    fn signed(&mut self) -> Parsed {
        if self.depth > DEEPEST {
            return Err(self.error(format!("brackets may be nested {DEEPEST} deep at most")));
        }
        self.depth += 1;
        let parsed = match self.take("-").then(|| self.signed()).transpose()? {
            None => self.power()?,
            Some(Expression::Number(value)) => Expression::Number(-value),
            Some(operand) => Expression::Sum(vec![(false, Expression::Number(0.0)), (true, operand)]),
        };
        self.depth -= 1;
        Ok(parsed)
    }

    fn power(&mut self) -> Parsed {
        let base = self.atom()?;
        if !self.take("^") && !self.take("**") {
            return Ok(base);
        }
        self.peek();
        let before = self.rest;
        if let Expression::Number(exponent) = self.signed()? {
            return Ok(Expression::Power(Box::new(base), exponent));
        }
        self.rest = before;
        Err(self.error("an exponent must be a number; write `exp(y * log(x))` for other powers".into()))
    }

    fn atom(&mut self) -> Parsed {
        match self.peek() {
            Some('(') => self.bracketed(),
            Some(c) if c.is_ascii_digit() || c == '.' => self.number(),
            Some(c) if c.is_alphabetic() => self.name_or_call(),
            _ => Err(self.expected("a parameter, a number or `(`")),
        }
    }

    fn bracketed(&mut self) -> Parsed {
        self.take("(");
        let inner = self.sum()?;
        if self.take(")") { Ok(inner) } else { Err(self.expected("`)` or an operator")) }
    }

    fn number(&mut self) -> Parsed {
        let before = self.rest;
        let digits = self.take_while(continues_name);
        if digits.ends_with(['e', 'E']) && self.rest.starts_with(['+', '-']) {
            self.rest = &self.rest[1..];
            self.take_while(continues_name);
        }
        let text = &before[..before.len() - self.rest.len()];
        text.parse().ok().filter(|value: &f64| value.is_finite()).map(Expression::Number).ok_or_else(|| {
            self.rest = before;
            self.error(format!("`{text}` is neither a number nor a name, which must begin with a letter"))
        })
    }

    fn name_or_call(&mut self) -> Parsed {
        let before = self.rest;
        let name = self.take_while(continues_name);
        if self.peek() != Some('(') {
            return Ok(Expression::Name(name.into()));
        }
        let function = match name {
            "pnorm" => Function::NormalCdf,
            "exp" => Function::Exp,
            "log" => Function::Log,
            "sqrt" => Function::Sqrt,
            _ => {
                self.rest = before;
                return Err(self.error(format!(
                    "`{name}` needs a `*` after it; the functions are pnorm, exp, log and sqrt"
                )));
            }
        };
        Ok(Expression::Call(function, Box::new(self.bracketed()?)))
    }
}
