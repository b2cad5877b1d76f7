//! Numbers the distinct rows of a table, in a way that Ctrl-C can stop.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::{Control, Result};

/// Splits the groups in `ids` by one more column. Ids count from 1, in order of appearance.
pub fn refine(ids: &mut [i32], column: impl Iterator<Item = u64>, control: &Control) -> Result<()> {
    let (mut seen, mut last) = (HashMap::with_hasher(FixedState::default()), None);
    for (row, (id, value)) in ids.iter_mut().zip(column).enumerate() {
        if row % (1 << 16) == 0 {
            control.check()?;
        }
        let (key, next) = ((*id, value), seen.len() as i32 + 1);
        *id = match last {
            // The rows of a set are usually adjacent.
            Some((before, id)) if before == key => id,
            _ => *seen.entry(key).or_insert(next),
        };
        last = Some((key, *id));
    }
    Ok(())
}
