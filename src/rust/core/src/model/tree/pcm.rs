//! The pairwise-competition model (Mantonakis et al., 2009; Canic & Pachur, 2014).
//!
//! A person meets options in order and holds one favourite. At each step it stays by `inertia`;
//! otherwise the newcomer takes over with odds of `new` times the ratio of their strengths.

use super::TreeModel;
use crate::Result;
use crate::math::program::{Builder, Input, Node, Program};
use crate::model::position;

#[derive(Clone, Copy)]
struct Pcm {
    inertia: usize,
    new: usize,
    strength: Option<usize>,
}

impl TreeModel {
    /// A set's attribute is its number of options, which may be up to `longest`.
    pub fn pairwise_competition(names: &[String], longest: usize) -> Result<Self> {
        let pcm = Pcm {
            inertia: position(names, "inertia")?,
            new: position(names, "new")?,
            strength: position(names, "strength").ok(),
        };
        Ok(Self::new(longest + 1, move |options| match pcm.strength {
            None => pcm.identical(options),
            Some(strength) => pcm.unequal(options, strength),
        }))
    }
}

impl Pcm {
    /// The chance of a comparison at this step, and `new`.
    fn step(&self, builder: &mut Builder, option: usize) -> (Node, Node) {
        let inertia = builder.input(Input { parameter: self.inertia, option });
        (builder.complement(inertia), builder.input(Input { parameter: self.new, option }))
    }

    /// An option is chosen if it takes over and no later one does.
    fn identical(&self, options: usize) -> Program {
        let mut builder = Builder::default();
        let mut chosen = vec![builder.constant(1.0); options];
        for option in (1..options).rev() {
            let (compares, new) = self.step(&mut builder, option);
            let takes_over = builder.multiply(compares, new);
            let stays = builder.complement(takes_over);
            chosen[option] = builder.multiply(takes_over, chosen[0]);
            chosen[0] = builder.multiply(stays, chosen[0]);
        }
        builder.finish(chosen)
    }

    /// Carries the distribution of the favourite forward.
    fn unequal(&self, options: usize, strength: usize) -> Program {
        let mut builder = Builder::default();
        let strengths: Vec<Node> =
            (0..options).map(|option| builder.input(Input { parameter: strength, option })).collect();
        let mut favourite = vec![builder.constant(1.0)];
        for option in 1..options {
            let (compares, new) = self.step(&mut builder, option);
            let (challenge, old) = (builder.multiply(new, strengths[option]), builder.complement(new));
            let mut gained = builder.constant(0.0);
            for (held, &strength) in favourite.iter_mut().zip(&strengths) {
                let defence = builder.multiply(old, strength);
                let both = builder.add(challenge, defence);
                let wins = builder.divide(challenge, both);
                let takes_over = builder.multiply(compares, wins);
                let lost = builder.multiply(*held, takes_over);
                (*held, gained) = (builder.subtract(*held, lost), builder.add(gained, lost));
            }
            favourite.push(gained);
        }
        builder.finish(favourite)
    }
}
