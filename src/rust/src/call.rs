//! Runs core work for R: on a thread pool of its own, with progress and Ctrl-C.

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use cogchoice_core::{Control, Error};
use extendr_api::prelude::*;

use crate::values::Fields;

pub type Outcome<T> = cogchoice_core::Result<T>;

unsafe extern "C" {
    fn R_CheckUserInterrupt();
    fn R_ToplevelExec(function: extern "C" fn(*mut c_void), data: *mut c_void) -> c_int;
}

/// Failures go back as values, because extendr would use their text as a printf format.
pub fn guarded(body: impl FnOnce() -> Outcome<Robj>) -> Robj {
    let mut failure: Robj = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(value)) => return value,
        Ok(Err(Error::Interrupted)) => list!(kind = "interrupt").into(),
        Ok(Err(Error::OrderViolated { order, row })) => {
            list!(kind = "order", order = order + 1, row = row + 1).into()
        }
        Ok(Err(Error::TooManySets { count, limit })) => {
            list!(kind = "sets", count = count, limit = limit).into()
        }
        Ok(Err(error)) => list!(kind = "internal", message = error.to_string()).into(),
        Err(panic) => {
            let text =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            list!(kind = "internal", message = text.unwrap_or("unknown panic")).into()
        }
    };
    failure.set_class(["cogchoice_failure"]).expect("a list takes a class");
    failure
}

/// `session` holds `threads`, which is 0 for work too brief to need any, and `progress`, an R
/// function of the steps done and expected that returns whether to go on.
pub fn run<T: Send>(session: &List, work: impl FnOnce(&Control) -> Outcome<T> + Send) -> Outcome<T> {
    let control = Control::default();
    let threads = session.count("threads");
    if threads == 0 {
        return work(&control);
    }
    let progress = session.field("progress").as_function().expect("a progress function");
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        // A thread that waits for its subtasks runs other tasks meanwhile, on top of its stack.
        .stack_size(32 << 20)
        .build()
        .expect("the system refused to start threads");
    let (sender, receiver) = channel();
    let result = pool.in_place_scope(|scope| {
        let control = &control;
        scope.spawn(move |_| drop(sender.send(work(control))));
        loop {
            match receiver.recv_timeout(Duration::from_millis(100)) {
                Ok(result) => return Some(result),
                // The work panicked, and the scope will pass that on.
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) if control.check().is_err() => {}
                Err(RecvTimeoutError::Timeout) => {
                    if user_interrupted() || !report(&progress, control) {
                        control.stop();
                    }
                }
            }
        }
    });
    // The interrupt was consumed, so it must be reported even if the work ended in the meantime.
    control.check()?;
    result.expect("a panic leaves the scope before this")
}

fn report(progress: &Function, control: &Control) -> bool {
    let (done, total) = control.progress();
    progress.call(pairlist!(done as f64, total as f64)).is_ok_and(|go_on| go_on.as_bool() == Some(true))
}

fn user_interrupted() -> bool {
    extern "C" fn check(_: *mut c_void) {
        // SAFETY: this is R's thread, and `R_ToplevelExec` catches the jump that an interrupt makes.
        unsafe { R_CheckUserInterrupt() }
    }
    // SAFETY: `check` holds nothing that a jump would fail to drop.
    unsafe { R_ToplevelExec(check, std::ptr::null_mut()) == 0 }
}

#[extendr]
fn rust_cores() -> i32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as i32)
}

extendr_module! {
    mod call;
    fn rust_cores;
}
