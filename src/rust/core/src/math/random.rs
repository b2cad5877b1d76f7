//! Random streams keyed by task, so that results never depend on which thread ran what.

use rand::SeedableRng;

pub type Stream = rand_chacha::ChaCha8Rng;

pub fn stream(seed: u64, task: u64) -> Stream {
    let mut rng = Stream::seed_from_u64(seed);
    rng.set_stream(task);
    rng
}
