//! Threads, progress and cancellation for one call.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::{Error, Result};

thread_local! {
    static UNSHARED: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
pub struct Control {
    stopped: AtomicBool,
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Control {
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        if self.stopped.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub fn expect(&self, steps: usize) {
        self.total.fetch_add(steps, Relaxed);
    }

    pub fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    /// Steps done and steps expected.
    pub fn progress(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// Runs one of `tasks` long tasks. If they fill the threads it keeps its subtasks to itself: a
    /// thread that waited for those would begin another long task meanwhile, and stall this one.
    pub fn as_one_of<T>(&self, tasks: usize, work: impl FnOnce() -> T) -> T {
        let before = UNSHARED.replace(tasks >= Self::threads());
        let result = work();
        UNSHARED.set(before);
        result
    }

    fn threads() -> usize {
        let shares = !UNSHARED.get() && rayon::current_thread_index().is_some();
        if shares { rayon::current_num_threads() } else { 1 }
    }

    /// Results come in the order of the tasks. They run in parallel only when called from within
    /// a thread pool: rayon's global pool would hang in a forked child.
    pub fn map<T: Send, U: Send>(
        &self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let checked = |task| self.check().and_then(|()| work(task));
        if Self::threads() > 1 {
            let tasks: Vec<T> = tasks.into_iter().collect();
            tasks.into_par_iter().with_max_len(1).map(checked).collect()
        } else {
            tasks.into_iter().map(checked).collect()
        }
    }
}
