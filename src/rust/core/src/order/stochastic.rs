//! Maximum likelihood under stochastic transitivity, which is a union of regions over the rankings.
//!
//! Within a ranking the rules order the probabilities that the higher option wins, so the estimate is
//! an isotonic regression. Rankings are built from the top, and dropped once they cannot be the best.

use super::convex::{Inequality, UNSEEN, project};
use super::rankings::{Costs, members, ranked_pairs};
use super::{Count, Fit, Strength, oriented, pair};
use crate::math::quadratic::Constraint;
use crate::{Control, Result};

pub fn fit(strength: Strength, options: usize, counts: &[Count], control: &Control) -> Result<Fit> {
    let costs =
        Costs::new(options, |a, b| floored_misfit(oriented(counts, a, b), oriented(counts, a, b).share()));
    let mut best = Node::default();
    if strength == Strength::Weak {
        best.ranking = costs.cheapest();
        best.values = best.counts(counts).iter().map(|count| count.share()).collect();
    } else {
        let (least, everyone) = (costs.over_subsets(f64::min), (1 << options) - 1);
        let mut search = Search { strength, counts, costs, least, control, lowest: f64::INFINITY, best };
        search.visit(Node { values: vec![0.5; counts.len()], ..Node::default() }, everyone)?;
        best = search.best;
    }
    Ok(best.into_fit(counts))
}

fn floored_misfit(count: Count, p: f64) -> f64 {
    count.misfit(p.max(0.5))
}

/// The top of a ranking, with the orders that it has been found to need.
#[derive(Clone, Default)]
struct Node {
    ranking: Vec<usize>,
    /// A pair, and one whose value may not be less.
    orders: Vec<(usize, usize)>,
    /// For each pair with a ranked option, the estimate for its higher option, before the floor of 1/2.
    values: Vec<f64>,
}

impl Node {
    /// The counts of each pair's higher option. None yet for pairs that the ranking has not reached.
    fn counts(&self, counts: &[Count]) -> Vec<Count> {
        let mut turned = vec![Count { wins: 0.0, trials: 0.0 }; counts.len()];
        for (place, &a) in self.ranking.iter().enumerate() {
            let lower = (0..).take_while(|&b| b == 0 || pair(0, b) < counts.len());
            lower
                .filter(|b| !self.ranking[..=place].contains(b))
                .for_each(|b| turned[pair(a, b)] = oriented(counts, a, b));
        }
        turned
    }

    fn into_fit(self, counts: &[Count]) -> Fit {
        let (mut probabilities, mut signs, mut piece) =
            (self.values.clone(), self.values.clone(), Vec::new());
        for (a, b) in ranked_pairs(&self.ranking) {
            let (at, sign) = (pair(a, b), if a < b { 1.0 } else { -1.0 });
            (probabilities[at], signs[at]) = (0.5 + sign * (self.values[at] - 0.5).max(0.0), sign);
            piece.push(Inequality::new([(at, -sign)], -0.5 * sign));
        }
        let order = |&(low, high): &(usize, usize)| {
            Inequality::new([(low, signs[low]), (high, -signs[high])], 0.5 * (signs[low] - signs[high]))
        };
        piece.extend(self.orders.iter().map(order));
        Fit { g2: super::misfit(counts, &probabilities), probabilities, piece }
    }
}

struct Search<'a> {
    strength: Strength,
    counts: &'a [Count],
    /// Under weak transitivity, which bounds the others from below.
    costs: Costs,
    least: Vec<f64>,
    control: &'a Control,
    lowest: f64,
    best: Node,
}

impl Search<'_> {
    /// `left` are the options that are not yet ranked.
    fn visit(&mut self, node: Node, left: usize) -> Result<()> {
        self.control.check()?;
        let counts = node.counts(self.counts);
        let misfit: f64 = counts.iter().zip(&node.values).map(|(&count, &p)| floored_misfit(count, p)).sum();
        if misfit + self.least[left] >= self.lowest - 1e-10 {
            return Ok(());
        }
        let branches = self.repairs(&node, left);
        for orders in &branches {
            let mut next = node.clone();
            next.orders.extend(orders);
            let constraints: Vec<_> = next
                .orders
                .iter()
                .map(|&(low, high)| Constraint::difference(Some(low), Some(high), 0.0))
                .collect();
            let (shares, weights): (Vec<f64>, Vec<f64>) =
                counts.iter().map(|x| (x.share(), x.trials.max(UNSEEN))).unzip();
            next.values =
                project(&shares, &weights, &constraints).expect("orders between values can always hold");
            self.visit(next, left)?;
        }
        if !branches.is_empty() {
            return Ok(());
        }
        if left == 0 {
            (self.lowest, self.best) = (misfit, node);
            return Ok(());
        }
        let bound = |top: &usize| self.costs.above(*top, left) + self.least[left ^ (1 << top)];
        let mut tops: Vec<usize> = members(left).collect();
        tops.sort_by(|a, b| bound(a).total_cmp(&bound(b)));
        for top in tops {
            let (mut next, rest) = (node.clone(), left ^ (1 << top));
            next.ranking.push(top);
            members(rest)
                .for_each(|other| next.values[pair(top, other)] = oriented(self.counts, top, other).share());
            self.visit(next, rest)?;
        }
        Ok(())
    }

    /// The ways to mend what the node violates, each as orders to add. None if it violates nothing.
    fn repairs(&self, node: &Node, left: usize) -> Vec<Vec<(usize, usize)>> {
        let excess = |&(low, high): &(usize, usize)| match node.orders.contains(&(low, high)) {
            true => 0.0,
            false => node.values[low].max(0.5) - node.values[high].max(0.5),
        };
        let triples = node.ranking.iter().enumerate().flat_map(|(place, &b)| {
            let lower = move || node.ranking[place + 1..].iter().copied().chain(members(left));
            node.ranking[..place].iter().flat_map(move |&a| {
                lower().map(move |c| [(pair(a, b), pair(a, c)), (pair(b, c), pair(a, c))])
            })
        });
        if self.strength == Strength::Strong {
            let violated: Vec<_> = triples.flatten().filter(|order| excess(order) > 1e-10).collect();
            return if violated.is_empty() { Vec::new() } else { vec![violated] };
        }
        let shortfall = |orders: &[(usize, usize); 2]| excess(&orders[0]).min(excess(&orders[1]));
        let worst = triples
            .filter(|orders| shortfall(orders) > 1e-10)
            .max_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
        let mut orders = worst.map_or(Vec::new(), Vec::from);
        orders.sort_by(|a, b| excess(a).total_cmp(&excess(b)));
        orders.into_iter().map(|order| vec![order]).collect()
    }
}
