//! Packs a group's sets into blocks.

use std::collections::{BTreeMap, HashMap};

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
}

pub struct Layout {
    pub blocks: Vec<Block>,
    /// For each of the group's sets, its block times `LANES` plus its lane.
    places: Vec<usize>,
}

impl Layout {
    pub fn new(study: &Study, sets: &[usize], packing: Packing, control: &Control) -> Result<Self> {
        let data = &study.data;
        let originals =
            if packing == Packing::Collapsed { first_alike(study, sets) } else { (0..sets.len()).collect() };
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
            for (totals, count) in blocks[place / LANES].response.iter_mut().zip(response) {
                totals[place % LANES] += count;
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

/// For each set, the position of the first that the model cannot tell from it.
fn first_alike(study: &Study, sets: &[usize]) -> Vec<usize> {
    let varying: Vec<_> = study.map.terms.iter().filter(|term| !term.is_constant()).collect();
    let mut seen: HashMap<Vec<u64>, usize> = HashMap::new();
    let mut key = Vec::new();
    let first = |(index, &set): (usize, &usize)| {
        key.clear();
        key.push(study.data.rows(set).len() as u64);
        for row in study.data.rows(set) {
            key.extend(study.data.attributes.iter().map(|column| column[row].to_bits()));
            key.extend(varying.iter().map(|term| term.cell(row) as u64));
        }
        seen.get(&key).copied().unwrap_or_else(|| *seen.entry(key.clone()).or_insert(index))
    };
    sets.iter().enumerate().map(first).collect()
}
