//! Runs a model over blocks, in tasks that reuse their buffers.

use std::sync::Mutex;

use super::Study;
use super::layout::Layout;
use crate::math::lanes::Lanes;
use crate::model::{Block, ChoiceProbabilities, Request, Slots, TimedDensity, Work};
use crate::{Control, Result};

/// Blocks in one task. Sums depend on it in their last bits, so it must not follow the threads.
const TIMED_TASK: usize = 16;

/// Log probabilities or densities of one kind of outcome, for the lanes of a block.
pub struct Terms<'a> {
    pub block: &'a Block,
    /// The option, or `None` for all that was observed.
    pub option: Option<usize>,
    pub log: &'a Lanes,
    pub gradient: &'a Slots,
    pub link_slopes: &'a Slots,
}

enum Kernel<'a> {
    Timed(Box<dyn TimedDensity + 'a>),
    Choices(Box<dyn ChoiceProbabilities + 'a>),
}

struct Workspace<'a> {
    kernel: Kernel<'a>,
    values: Slots,
    link_slopes: Slots,
    gradient: Slots,
}

pub struct Runner<'a> {
    pub study: &'a Study<'a>,
    pub layout: Layout,
    pub control: &'a Control,
    timed: bool,
    idle: Mutex<Vec<Workspace<'a>>>,
}

impl<'a> Runner<'a> {
    pub fn new(study: &'a Study<'a>, layout: Layout, timed: bool, control: &'a Control) -> Self {
        Self { study, layout, control, timed, idle: Mutex::default() }
    }

    /// Folds the terms of each task's blocks, and returns the tasks' results in order.
    pub fn fold<T: Send>(
        &self,
        coefficients: &[f64],
        request: Request,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, Terms) + Sync,
    ) -> Result<Vec<T>> {
        let map = &self.study.map;
        // At most 64 tasks, whose results may be large.
        let task = self.layout.blocks.len().div_ceil(64).max(if self.timed { TIMED_TASK } else { 1 });
        self.control.map(self.layout.blocks.chunks(task), |blocks| {
            let mut workspace = self.take_workspace()?;
            let Workspace { kernel, values, link_slopes, gradient } = &mut workspace;
            let (mut total, mut log) = (empty(), Lanes::ZERO);
            map.set_constants(coefficients, values, link_slopes);
            for block in blocks {
                map.set_block(coefficients, block, values, link_slopes);
                let mut visit = |option, log: &Lanes, gradient: &Slots| {
                    add(&mut total, Terms { block, option, log, gradient, link_slopes });
                };
                match kernel {
                    Kernel::Timed(density) => {
                        density.log_density(
                            block,
                            values,
                            &mut log,
                            request.gradient.then_some(&mut *gradient),
                        );
                        visit(None, &log, gradient);
                    }
                    Kernel::Choices(choices) => {
                        if request.gradient
                            && !request.unchosen
                            && choices.summed(block, values, &mut log, gradient)
                        {
                            visit(None, &log, gradient);
                            self.control.check()?;
                            continue;
                        }
                        let mut visit =
                            |option, log: &Lanes, gradient: &Slots| visit(Some(option), log, gradient);
                        choices.log_probabilities(block, values, request, gradient, &mut visit);
                    }
                }
                self.control.check()?;
            }
            self.idle.lock().expect("no task panics with the lock").push(workspace);
            Ok(total)
        })
    }

    fn take_workspace(&self) -> Result<Workspace<'a>> {
        if let Some(workspace) = self.idle.lock().expect("no task panics with the lock").pop() {
            return Ok(workspace);
        }
        let (model, slots) = (&self.study.model, self.study.map.slots(self.layout.most_options()));
        let work = Work { control: self.control, free: self.study.map.free_parameters() };
        Ok(Workspace {
            kernel: match self.timed {
                true => Kernel::Timed(model.timed_density()?),
                false => Kernel::Choices(model.choice_probabilities(work)?),
            },
            values: slots.clone(),
            link_slopes: slots.clone(),
            gradient: slots,
        })
    }
}
