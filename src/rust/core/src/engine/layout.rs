//! Packs a group's sets into blocks.

use std::collections::{BTreeMap, HashMap};

use foldhash::fast::FixedState;

use super::Study;
use crate::math::lanes::LANES;
use crate::model::Block;
use crate::{Control, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// A lane for each trial, with its choice and time.
    Timed,
    /// A lane for each set.
    Separate,
    /// One lane, with the summed response, for sets whose attributes and cells are the same.
    Collapsed,
    /// The same, in any order of the options that the model can exchange. It serves sums alone.
    Pooled,
}

pub struct Layout {
    pub blocks: Vec<Block>,
    /// For each of the group's sets, its block times `LANES` plus its lane.
    places: Vec<usize>,
}

impl Layout {
    pub fn new(study: &Study, sets: &[usize], packing: Packing, control: &Control) -> Result<Self> {
        let data = &study.data;
        let likeness = Likeness::new(study, sets, packing, control)?;
        let originals = &likeness.originals;
        let mut by_size: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for index in (0..sets.len()).filter(|&index| originals[index] == index) {
            by_size.entry(data.rows(sets[index]).len()).or_default().push(index);
        }
        let members: Vec<&[usize]> = by_size.values().flat_map(|indices| indices.chunks(LANES)).collect();
        let mut blocks = control.map(&members, |indices| {
            let sets: Vec<usize> = indices.iter().map(|&index| sets[index]).collect();
            let mut block = Block::new(&*study.model, data, &sets, packing == Packing::Timed);
            study.map.join_runs(&mut block);
            Ok(block)
        })?;

        let mut places = vec![0; sets.len()];
        for (block, indices) in members.iter().enumerate() {
            indices.iter().enumerate().for_each(|(lane, &index)| places[index] = block * LANES + lane);
        }
        for (index, &set) in sets.iter().enumerate() {
            let place = places[originals[index]];
            places[index] = place;
            let response = data.response.get(data.rows(set)).unwrap_or_default();
            let totals = &mut blocks[place / LANES].response;
            for at in 0..response.len().min(totals.len()) {
                totals[likeness.option(originals[index], at)][place % LANES] +=
                    response[likeness.option(index, at)];
            }
        }
        Ok(Self { blocks, places })
    }

    /// The block and lane of each set, in the order given.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.places.iter().map(|place| (place / LANES, place % LANES))
    }

    pub fn most_options(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.options)
    }
}

/// Which sets the model cannot tell apart.
#[derive(Default)]
struct Likeness {
    /// For each set, the position of the first that is like it.
    originals: Vec<usize>,
    /// Each set's options in a standard order, and where each set's begin. Empty if none is moved.
    orders: Vec<u16>,
    starts: Vec<usize>,
}

impl Likeness {
    fn new(study: &Study, sets: &[usize], packing: Packing, control: &Control) -> Result<Self> {
        if matches!(packing, Packing::Timed | Packing::Separate) {
            return Ok(Self { originals: (0..sets.len()).collect(), ..Self::default() });
        }
        let (data, mut likeness) = (&study.data, Self::default());
        let varying: Vec<_> = study.map.terms.iter().filter(|term| !term.is_constant()).collect();
        let width = data.attributes.len() + varying.len();
        let (mut keys, mut ends, mut own, mut order) = (Vec::new(), vec![0], Vec::new(), Vec::new());
        for rows in sets.iter().map(|&set| data.rows(set)) {
            control.check()?;
            own.clear();
            for row in rows.clone() {
                own.extend(data.attributes.iter().map(|column| column[row].to_bits()));
                own.extend(varying.iter().map(|term| term.cell(row) as u64));
            }
            keys.push(rows.len() as u64);
            let key = |option: &u16| &own[usize::from(*option) * width..][..width];
            match if packing == Packing::Pooled { study.model.exchangeable(rows.len()) } else { 0 } {
                0 => keys.extend(&own),
                movable => {
                    order.clear();
                    order.extend(0..rows.len() as u16);
                    order[..movable].sort_by_key(key);
                    keys.extend(order.iter().flat_map(key));
                    likeness.starts.push(likeness.orders.len());
                    likeness.orders.extend(&order);
                }
            }
            ends.push(keys.len());
        }
        let mut seen = HashMap::with_capacity_and_hasher(sets.len(), FixedState::default());
        for (index, ends) in ends.windows(2).enumerate() {
            control.check()?;
            likeness.originals.push(*seen.entry(&keys[ends[0]..ends[1]]).or_insert(index));
        }
        Ok(likeness)
    }

    /// The option of a set that has this place in the standard order.
    fn option(&self, index: usize, place: usize) -> usize {
        self.starts.get(index).map_or(place, |start| self.orders[start + place].into())
    }
}
