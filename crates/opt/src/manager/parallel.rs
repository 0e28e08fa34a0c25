//! Spreads the functions of a batch over threads, when there is enough work to pay for them.

use super::{
    batch::{Batch, Job},
    instrument::Instruments,
};
use crate::Report;
use std::{cmp::Reverse, panic::resume_unwind, sync::Mutex, thread};

/// The work, in instructions times steps, that pays for starting a thread.
const WORK_PER_THREAD: usize = 20_000;

/// Only the pages that are touched cost anything.
const STACK_BYTES: usize = 256 << 20;

pub(super) fn run_jobs(batch: &Batch, jobs: &mut [Job], instruments: &mut Instruments) {
    let threads = thread_count(batch, jobs, instruments);
    if threads <= 1 {
        jobs.iter_mut().for_each(|job| batch.run(job, instruments));
        return;
    }
    let options = instruments.options;
    let mut reports = vec![Report::default(); jobs.len()];
    let mut queue: Vec<_> = jobs.iter_mut().zip(&mut reports).collect();
    // The largest go first, so that no thread is left working alone at the end.
    queue.sort_by_key(|(job, _)| Reverse(job.func.instruction_count()));
    let queue = Mutex::new(queue.into_iter());
    let next = || queue.lock().ok()?.next();
    let work = || {
        while let Some((job, report)) = next() {
            let mut own = Instruments::new(options, None);
            batch.run(job, &mut own);
            *report = own.report;
        }
    };
    thread::scope(|scope| {
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
                .ok()
        };
        let workers: Vec<_> = (1..threads).filter_map(spawn).collect();
        work();
        for worker in workers {
            worker.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
    });
    for report in reports {
        instruments.report.append(report);
    }
}

fn thread_count(batch: &Batch, jobs: &[Job], instruments: &Instruments) -> usize {
    let instructions: usize = jobs.iter().map(|job| job.func.instruction_count()).sum();
    let worthwhile = jobs
        .len()
        .min(instructions * batch.steps.len() / WORK_PER_THREAD);
    if worthwhile <= 1 || instruments.needs_one_thread() {
        return 1;
    }
    let allowed = instruments
        .options
        .threads
        .or_else(|| thread::available_parallelism().ok());
    worthwhile.min(allowed.map_or(1, usize::from))
}
