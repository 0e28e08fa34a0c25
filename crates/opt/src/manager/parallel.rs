//! Spreads the functions of a batch over threads, when there is enough work to pay for them.

use super::{
    batch::{Batch, Job},
    instrument::Instruments,
};
use crate::Report;
use std::cmp::Reverse;

/// The work, in instructions times steps, that pays for starting a thread.
const WORK_PER_THREAD: usize = 20_000;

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
    warpcc_threads::map(queue, threads, |(job, report)| {
        let mut own = Instruments::new(options, None);
        batch.run(job, &mut own);
        *report = own.report;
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
    if instruments.needs_one_thread() {
        return 1;
    }
    warpcc_threads::count(worthwhile, instruments.options.threads)
}
