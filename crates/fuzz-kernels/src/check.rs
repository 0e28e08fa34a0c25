//! Compares the ways of compiling a random kernel, and narrows down a failure.

use std::fmt;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use warpcc::opt::{Pipeline, Registry, optimize};
use warpcc::{OptLevel, Options, Source, Unit};
use warpcc_sim::Device;
use warpcc_toolkit::Tool;

use crate::RandomKernel;
use crate::execute::{self, Answer, Inputs};

/// More passes than any pipeline runs on a random kernel.
const BISECTION_LIMIT: u64 = 1 << 12;

/// One way to compile a kernel. The answer at `-O0` is taken as the right one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Variant {
    Level(OptLevel),
    /// The value of `-passes`.
    Passes(String),
    Nvcc,
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => write!(formatter, "-{level}"),
            Self::Passes(passes) => write!(formatter, "-passes={passes}"),
            Self::Nvcc => write!(formatter, "nvcc"),
        }
    }
}

/// A kernel that one variant gets wrong. It prints as a file that shows the failure.
#[derive(Clone, Debug)]
pub struct Failure {
    pub kernel: RandomKernel,
    pub variant: Variant,
    pub problem: String,
    /// The first pass after which the kernel is wrong, once that has been looked for.
    pub culprit: Option<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            formatter,
            "// Compiled with: {} -arch={} -fmad=false -verify-each",
            self.variant,
            self.kernel.arch()
        )?;
        for line in self.problem.lines().take(12).chain(self.culprit.as_deref()) {
            writeln!(formatter, "// {line}")?;
        }
        self.kernel.fmt(formatter)
    }
}

/// Checks kernels. Use it inside [`warpcc::on_large_stack`].
pub struct Checker {
    /// A test may plant a faulty pass here.
    pub registry: Registry,
    /// How many random orders of passes each kernel goes through.
    pub orders: usize,
    /// Whether the standard pipelines, too, verify the IR after each pass. That is slow.
    pub verify_levels: bool,
    pub nvcc: Option<Tool>,
}

impl Default for Checker {
    fn default() -> Self {
        Self {
            registry: Registry::default(),
            orders: 1,
            verify_levels: false,
            nvcc: None,
        }
    }
}

/// Turns a panic of the compiler into a problem.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        Err(format!("panic: {}", message.unwrap_or_default()))
    })
}

fn front_end(kernel: &RandomKernel) -> Result<Unit, String> {
    let arch = kernel.arch().parse().expect("it is an architecture");
    let options = Options {
        arch,
        fmad: false,
        threads: Some(NonZeroUsize::MIN),
        ..Options::default()
    };
    guarded(|| {
        Unit::read(&Source::new("random.cu", kernel.to_string()), &options)
            .map_err(|error| format!("rejected: {error}"))
    })
}

/// The start of a problem, without the numbers that change as its kernel shrinks.
fn kind_of(problem: &str) -> String {
    let length = if problem.starts_with("wrong") { 5 } else { 48 };
    problem
        .chars()
        .filter(|character| character.is_alphabetic())
        .take(length)
        .collect()
}

impl Checker {
    /// The failures among some kernels, at most one for each. nvcc gets them all in one file.
    pub fn check(&self, kernels: &[RandomKernel]) -> Vec<Failure> {
        let mut from_nvcc = self
            .nvcc
            .as_ref()
            .map(|nvcc| compile_with_nvcc(nvcc, kernels, "-O3"));
        kernels
            .iter()
            .filter_map(|kernel| {
                let (variant, problem) = self.check_one(kernel, from_nvcc.as_mut()).err()?;
                Some(Failure {
                    kernel: kernel.clone(),
                    variant,
                    problem,
                    culprit: None,
                })
            })
            .collect()
    }

    /// The first variant that gets a kernel wrong, and how.
    fn check_one(
        &self,
        kernel: &RandomKernel,
        from_nvcc: Option<&mut Result<Device, String>>,
    ) -> Result<(), (Variant, String)> {
        let inputs = Inputs::new(kernel.seed);
        let (unit, right) = self
            .baseline(kernel, &inputs)
            .map_err(|problem| (Variant::Level(OptLevel::O0), problem))?;
        for variant in self.variants(kernel.seed) {
            let (answer, _) = self.answer(&unit, kernel, &variant, &inputs, None);
            agree(answer, &right).map_err(|problem| (variant, problem))?;
        }
        let answer = match from_nvcc {
            None => return Ok(()),
            Some(Ok(device)) => execute::run(device, kernel, &inputs),
            Some(Err(problem)) => Err(problem.clone()),
        };
        // nvcc's optimiser has faults of its own, so a difference counts only if `nvcc -G` confirms it.
        agree(answer, &right)
            .or_else(|_| self.problem(kernel, &Variant::Nvcc))
            .map_err(|problem| (Variant::Nvcc, problem))
    }

    fn variants(&self, seed: u64) -> Vec<Variant> {
        let mut random = Rng::with_seed(seed);
        let passes = self.registry.passes();
        let orders = (0..self.orders).map(|_| {
            let mut names: Vec<_> = passes
                .iter()
                .filter(|pass| pass.is_required())
                .map(|pass| pass.name)
                .collect();
            // Most passes find little to do until the variables are in registers.
            names.extend(
                ["sroa", "simplifycfg", "instcombine"]
                    .into_iter()
                    .filter(|_| random.u32(..4) != 0),
            );
            names.extend(
                (0..random.usize(2..24)).map(|_| passes[random.usize(..passes.len())].name),
            );
            Variant::Passes(names.join(","))
        });
        [OptLevel::O1, OptLevel::O2, OptLevel::O3]
            .map(Variant::Level)
            .into_iter()
            .chain(orders)
            .collect()
    }

    fn baseline(&self, kernel: &RandomKernel, inputs: &Inputs) -> Result<(Unit, Answer), String> {
        let unit = front_end(kernel)?;
        let right = self
            .answer(&unit, kernel, &Variant::Level(OptLevel::O0), inputs, None)
            .0?;
        Ok((unit, right))
    }

    /// What a variant computes with at most `limit` optional passes, and the log of those passes.
    fn answer(
        &self,
        unit: &Unit,
        kernel: &RandomKernel,
        variant: &Variant,
        inputs: &Inputs,
        limit: Option<u64>,
    ) -> (Result<Answer, String>, String) {
        let mut log = String::new();
        let answer = guarded(|| {
            let mut unit = unit.clone();
            match variant {
                Variant::Level(level) => unit.options.level = *level,
                Variant::Passes(_) => unit.options.pass_controls.push(variant.to_string()),
                Variant::Nvcc => {
                    let nvcc = self.nvcc.as_ref().ok_or("nvcc is not installed")?;
                    return execute::run(
                        &mut compile_with_nvcc(nvcc, std::slice::from_ref(kernel), "-G")?,
                        kernel,
                        inputs,
                    );
                }
            }
            let mut options = unit
                .optimizer_options(&self.registry)
                .map_err(|error| error.to_string())?;
            options.verify_each = self.verify_levels || matches!(variant, Variant::Passes(_));
            options.bisect_limit = limit;
            let pipeline =
                Pipeline::new(&self.registry, &options).map_err(|error| error.to_string())?;
            log = optimize(&mut unit.module, &pipeline, &options).text;
            let ptx = unit
                .emit()
                .map_err(|error| format!("rejected: {error}"))?
                .ptx;
            execute::run(&mut execute::load(&ptx)?, kernel, inputs)
        });
        (answer, log)
    }

    /// What is wrong with one variant. A kernel that is no longer valid has nothing wrong with it.
    fn problem(&self, kernel: &RandomKernel, variant: &Variant) -> Result<(), String> {
        let inputs = Inputs::new(kernel.seed);
        match self.baseline(kernel, &inputs) {
            Ok((unit, right)) => {
                agree(self.answer(&unit, kernel, variant, &inputs, None).0, &right)
            }
            Err(problem) if *variant == Variant::Level(OptLevel::O0) => Err(problem),
            Err(_) => Ok(()),
        }
    }

    /// Cuts a failure down to few passes and a small kernel, and names the pass at fault.
    pub fn narrow(&self, mut failure: Failure) -> Failure {
        let kind = kind_of(&failure.problem);
        let fails = |kernel: &RandomKernel, variant: &Variant| {
            self.problem(kernel, variant)
                .is_err_and(|problem| kind_of(&problem) == kind)
        };
        if let Variant::Passes(passes) = &failure.variant {
            let mut names: Vec<_> = passes.split(',').collect();
            for index in (0..names.len()).rev() {
                let fewer = [&names[..index], &names[index + 1..]].concat();
                if fails(&failure.kernel, &Variant::Passes(fewer.join(","))) {
                    names = fewer;
                }
            }
            failure.variant = Variant::Passes(names.join(","));
        }
        let seed = failure.kernel.seed;
        failure.kernel.source.shrink(&mut |source| {
            fails(
                &RandomKernel {
                    seed,
                    source: source.clone(),
                },
                &failure.variant,
            )
        });
        failure.problem = self
            .problem(&failure.kernel, &failure.variant)
            .err()
            .unwrap_or(failure.problem);
        failure.culprit = self.bisect(&failure.kernel, &failure.variant);
        failure
    }

    /// The log's line for the first pass after which the answer is wrong.
    fn bisect(&self, kernel: &RandomKernel, variant: &Variant) -> Option<String> {
        let inputs = Inputs::new(kernel.seed);
        let (unit, right) = self
            .baseline(kernel, &inputs)
            .ok()
            .filter(|_| *variant != Variant::Nvcc)?;
        let attempt = |limit| self.answer(&unit, kernel, variant, &inputs, Some(limit));
        let limits: Vec<_> = (0..BISECTION_LIMIT).collect();
        let first_wrong =
            limits.partition_point(|&limit| agree(attempt(limit).0, &right).is_ok()) as u64;
        if first_wrong == 0 {
            return Some("It is wrong with no optional pass, so the back end is at fault.".into());
        }
        let log = attempt(first_wrong - 1).1;
        let (_, pass) = log.split_once(&format!("({first_wrong}) "))?;
        Some(format!(
            "It first goes wrong after pass {first_wrong}: {}",
            pass.lines().next()?
        ))
    }
}

fn agree(answer: Result<Answer, String>, right: &Answer) -> Result<(), String> {
    answer?.difference(right).map_or(Ok(()), Err)
}

fn compile_with_nvcc(nvcc: &Tool, kernels: &[RandomKernel], level: &str) -> Result<Device, String> {
    let file = tempfile::Builder::new()
        .suffix(".cu")
        .tempfile()
        .map_err(|error| error.to_string())?;
    std::fs::write(
        &file,
        kernels
            .iter()
            .map(RandomKernel::to_string)
            .collect::<String>(),
    )
    .map_err(|error| error.to_string())?;
    let flags = ["-ptx", "-arch=sm_90", "-fmad=false", "-w", level].map(std::ffi::OsStr::new);
    let (ptx, _) = nvcc
        .run_for_output(flags.into_iter().chain([file.path().as_os_str()]))
        .map_err(|error| error.to_string())?;
    execute::load(&String::from_utf8_lossy(&ptx))
}
