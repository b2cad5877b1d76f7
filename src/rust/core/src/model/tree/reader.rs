//! Reads a model in MPTinR's easy format, in EQN, or as a context-free string.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::compile;
use super::expression::{DEEPEST, Expression, SyntaxError, is_name};
use crate::math::program::Tape;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Easy,
    Eqn,
    String,
}

/// Only EQN names its trees and categories. Others get their positions, from 1.
pub struct Tree {
    pub name: String,
    pub categories: Vec<Category>,
}

pub struct Category {
    pub name: String,
    pub equation: String,
    /// Where it is first defined.
    pub line: usize,
}

/// A line without its comment.
struct Line<'a> {
    number: usize,
    text: &'a str,
    had_comment: bool,
}

type Read = Result<Vec<Tree>, SyntaxError>;

/// Without a `format`, takes the one that most lines fit.
pub fn read_model(text: &str, format: Option<Format>) -> Result<(Format, Vec<Tree>), SyntaxError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let line = |(index, text)| {
        let before = str::split_once(text, '#').map(|(before, _)| before);
        Line { number: index + 1, text: before.unwrap_or(text).trim_end(), had_comment: before.is_some() }
    };
    let lines: Vec<Line> = text.split(['\n', '\r']).enumerate().map(line).collect();
    let filled: Vec<&Line> = lines.iter().filter(|line| !line.text.is_empty()).collect();
    let format = format.unwrap_or_else(|| guess_format(&filled));
    let trees = match format {
        Format::Easy => read_easy(&lines),
        Format::Eqn => read_eqn(&filled),
        Format::String => read_string(&filled),
    }?;
    if trees.is_empty() {
        return Err(SyntaxError { line: 1, column: 1, message: "there are no equations".into() });
    }
    Ok((format, trees))
}

impl<'a> Line<'a> {
    /// `part` must be a slice of this line.
    fn column_of(&self, part: &str) -> usize {
        self.text[..part.as_ptr() as usize - self.text.as_ptr() as usize].chars().count() + 1
    }

    fn error(&self, part: &str, message: String) -> SyntaxError {
        SyntaxError { line: self.number, column: self.column_of(part), message }
    }

    /// An EQN line's tree, category and product.
    fn fields(&self) -> Option<[&'a str; 3]> {
        let separates = |c: char| c.is_whitespace() || c == ';' || c == ',';
        let (tree, rest) = self.text.trim_start().split_once(separates)?;
        let (category, product) = rest.trim_start_matches(separates).split_once(separates)?;
        let product = product.trim_matches(separates);
        let is_label = |text: &str| {
            !text.is_empty() && !text.contains(['*', '+', '(', ')', '^']) && !text.starts_with(['-', '/'])
        };
        (is_label(tree) && is_label(category) && !product.is_empty()).then_some([tree, category, product])
    }
}

fn is_whole(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}

fn guess_format(lines: &[&Line]) -> Format {
    let tokens = || lines.iter().flat_map(|line| line.text.split_whitespace());
    if tokens().all(|token| is_name(token) || is_whole(token)) && tokens().any(is_whole) {
        Format::String
    } else if 2 * lines.iter().filter(|line| line.fields().is_some()).count() > lines.len() {
        Format::Eqn
    } else {
        Format::Easy
    }
}

/// A blank line ends a tree. In MPTinR a comment on a line of its own does too; here it does so
/// only if the tree is complete, so that comments may also stand within a tree.
fn read_easy(lines: &[Line]) -> Read {
    let (mut trees, mut open_sum, mut count) = (Vec::<Tree>::new(), None, 0);
    let mut values = HashMap::new();
    for line in lines {
        if line.text.is_empty() {
            open_sum = open_sum.filter(|sum: &f64| line.had_comment && (sum - 1.0).abs() > 1e-6);
            continue;
        }
        let expression = Expression::parse(line.text, line.number, 1)?;
        if open_sum.is_none() {
            trees.push(Tree { name: (trees.len() + 1).to_string(), categories: Vec::new() });
        }
        open_sum = Some(open_sum.unwrap_or(0.0) + at_arbitrary_point(&expression, &mut values));
        count += 1;
        let category =
            Category { name: count.to_string(), equation: line.text.trim().into(), line: line.number };
        trees.last_mut().expect("a tree is open").categories.push(category);
    }
    Ok(trees)
}

fn at_arbitrary_point(expression: &Expression, indices: &mut HashMap<String, usize>) -> f64 {
    let program = compile([expression], |name| {
        let next = indices.len();
        *indices.entry(name.into()).or_insert(next)
    });
    let mut tape = Tape::default();
    program.run(
        |input| 0.2 + 0.6 * ((program.inputs[input].parameter + 1) as f64).sqrt().sin().abs(),
        &mut tape,
    );
    program.outputs(&tape).sum()
}

fn read_eqn(lines: &[&Line]) -> Read {
    let mut branches = Vec::new();
    for line in branch_lines(lines) {
        let [tree, category, product] = line.fields().ok_or_else(|| {
            line.error(line.text.trim_start(), "expected a tree, a category and a product".into())
        })?;
        Expression::parse(product, line.number, line.column_of(product))?;
        branches.push((tree, category, product, line.number));
    }
    // The order in which MPTinR expects unnamed counts.
    let numbered =
        [branches.iter().all(|branch| is_whole(branch.0)), branches.iter().all(|branch| is_whole(branch.1))];
    branches.sort_by(|a, b| compare(a.0, b.0, numbered[0]).then_with(|| compare(a.1, b.1, numbered[1])));
    let category = |lines: &[(&str, &str, &str, usize)]| Category {
        name: lines[0].1.into(),
        equation: lines.iter().map(|branch| branch.2).collect::<Vec<_>>().join(" + "),
        line: lines[0].3,
    };
    let trees = branches.chunk_by(|a, b| a.0 == b.0);
    Ok(trees
        .map(|tree| Tree {
            name: tree[0].0.into(),
            categories: tree.chunk_by(|a, b| a.1 == b.1).map(category).collect(),
        })
        .collect())
}

/// Drops a header, and the notes that HMMTree allows after as many branches as the header counts.
/// A first line is a branch, and no header, if a later line is in its tree.
fn branch_lines<'a>(lines: &'a [&'a Line<'a>]) -> &'a [&'a Line<'a>] {
    let Some((first, rest)) = lines.split_first() else {
        return lines;
    };
    let tree = |line: &Line<'a>| line.fields().map(|fields| fields[0]);
    if tree(first).is_some() && rest.iter().any(|line| tree(line) == tree(first)) {
        return lines;
    }
    let is_note = |line: &&Line| !line.text.contains(['*', '(']) && !line.text.contains("1-");
    let is_in_model = |line: &&Line<'a>, count: usize| {
        tree(line).is_some() && rest[..count].iter().any(|other| tree(other) == tree(line))
    };
    match first.text.trim().parse::<usize>() {
        Ok(count)
            if count < rest.len()
                && rest[count..].iter().all(is_note)
                && !is_in_model(&rest[count], count) =>
        {
            &rest[..count]
        }
        _ => rest,
    }
}

fn compare(a: &str, b: &str, numbered: bool) -> Ordering {
    let by_kind = match numbered {
        true => a.parse::<u32>().ok().cmp(&b.parse().ok()),
        false => a.chars().flat_map(char::to_lowercase).cmp(b.chars().flat_map(char::to_lowercase)),
    };
    by_kind.then_with(|| b.cmp(a))
}

/// `tree := category | parameter tree tree` (Purdy & Batchelder, 2009), one tree after another.
fn read_string(lines: &[&Line]) -> Read {
    let mut trees = Vec::new();
    // The path to each subtree that is still to come, and the finished branches of the open tree.
    let (mut pending, mut branches) = (Vec::<Vec<String>>::new(), Vec::new());
    for (line, token) in
        lines.iter().flat_map(|line| line.text.split_whitespace().map(move |token| (line, token)))
    {
        let path = pending.pop().unwrap_or_default();
        if is_name(token) && path.len() < DEEPEST {
            pending
                .extend([format!("(1-{token})"), token.into()].map(|factor| [&path[..], &[factor]].concat()));
            continue;
        }
        let wanted = format!("expected a parameter or a category's number, in a tree at most {DEEPEST} deep");
        let number = token
            .parse::<u32>()
            .ok()
            .filter(|_| !path.is_empty())
            .ok_or_else(|| line.error(token, wanted))?;
        branches.push((number, path.join("*"), line.number));
        if pending.is_empty() {
            branches.sort_by_key(|branch| branch.0);
            let category = |same: &[(u32, String, usize)]| Category {
                name: same[0].0.to_string(),
                equation: same.iter().map(|branch| &branch.1[..]).collect::<Vec<_>>().join(" + "),
                line: same[0].2,
            };
            let categories = branches.chunk_by(|a, b| a.0 == b.0).map(category).collect();
            trees.push(Tree { name: (trees.len() + 1).to_string(), categories });
            branches.clear();
        }
    }
    match lines.last().filter(|_| !pending.is_empty()) {
        Some(line) => {
            Err(line.error(&line.text[line.text.len()..], "the string ends before its tree does".into()))
        }
        None => in_numbered_order(trees),
    }
}

/// Counts come in the order of the categories' numbers, unless those start again in each tree.
fn in_numbered_order(mut trees: Vec<Tree>) -> Read {
    let number = |category: &Category| category.name.parse::<u32>().ok();
    let numbers = |trees: &[Tree]| trees.iter().flat_map(|tree| &tree.categories).map(number).collect();
    let given: Vec<_> = numbers(&trees);
    if given.iter().collect::<HashSet<_>>().len() < given.len() {
        return Ok(trees);
    }
    trees.sort_by_key(|tree| number(&tree.categories[0]));
    match numbers(&trees).is_sorted() {
        true => Ok(trees),
        false => Err(SyntaxError {
            line: trees[0].categories[0].line,
            column: 1,
            message: "number all of one tree's categories before the next tree's".into(),
        }),
    }
}
