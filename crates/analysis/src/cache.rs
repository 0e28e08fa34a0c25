//! Computes each analysis of a function when it is first asked for, and keeps it until it is spoilt.
//!
//! An analysis asks the cache for those it builds on, so dependencies come first by themselves.
//! Nothing is kept up to date: a pass says how deeply it [`Changed`] the function, and every result
//! that such a change could falsify is dropped.

use crate::Listing;
use std::any::{Any, TypeId};
use std::ops::{AddAssign, BitOr, BitOrAssign};
use std::sync::Arc;
use warpcc_ir::{Function, Symbols, Value};

/// How deeply a pass changed a function. Combine two with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Changed {
    #[default]
    Nothing,
    /// Instructions were added, moved, edited or erased; blocks and edges are as they were.
    Instructions,
    /// Blocks or edges too.
    ControlFlow,
}

impl Changed {
    pub fn instructions_if(changed: bool) -> Changed {
        if changed {
            Changed::Instructions
        } else {
            Changed::Nothing
        }
    }

    pub fn control_flow_if(changed: bool) -> Changed {
        if changed {
            Changed::ControlFlow
        } else {
            Changed::Nothing
        }
    }

    pub fn is_something(self) -> bool {
        self != Changed::Nothing
    }
}

impl BitOr for Changed {
    type Output = Changed;
    fn bitor(self, other: Changed) -> Changed {
        self.max(other)
    }
}

impl BitOrAssign for Changed {
    fn bitor_assign(&mut self, other: Changed) {
        *self = *self | other;
    }
}

/// A fact about a whole function that is worth keeping between passes. Any crate can add one.
pub trait Analysis: Any + Send + Sync + Sized {
    /// The `NAME` of `print<NAME>`.
    const NAME: &'static str;
    /// The least change that spoils the result. It may be no greater than that of any analysis
    /// which this one is built on.
    const SPOILT_BY: Changed;

    fn compute(func: &Function, symbols: &Symbols, analyses: &mut Analyses) -> Self;

    fn print(&self, listing: &mut Listing);
}

/// How well the cache has served.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheCounts {
    pub hits: u64,
    pub misses: u64,
    pub invalidations: u64,
}

impl AddAssign for CacheCounts {
    fn add_assign(&mut self, other: CacheCounts) {
        self.hits += other.hits;
        self.misses += other.misses;
        self.invalidations += other.invalidations;
    }
}

#[derive(Clone)]
struct Entry {
    analysis: TypeId,
    result: Arc<dyn Any + Send + Sync>,
    spoilt_by: Changed,
}

/// The analyses of one function. A result describes the function as it was when it was computed:
/// a pass that edits and then asks again calls [`Analyses::invalidate`] in between.
#[derive(Clone, Default)]
pub struct Analyses {
    entries: Vec<Entry>,
    counts: CacheCounts,
    /// A change that the entries have not been told of yet.
    postponed: Option<Changed>,
}

impl Analyses {
    pub fn get<A: Analysis>(&mut self, func: &Function, symbols: &Symbols) -> Arc<A> {
        self.get_or_compute(|analyses| A::compute(func, symbols, analyses))
    }

    /// For the analyses that can be had without the module's symbols.
    pub(crate) fn get_or_compute<A: Analysis>(
        &mut self,
        compute: impl FnOnce(&mut Analyses) -> A,
    ) -> Arc<A> {
        if let Some(Ok(result)) = self.find(TypeId::of::<A>()).map(Arc::downcast) {
            return result;
        }
        let result = Arc::new(compute(self));
        self.entries.push(Entry {
            analysis: TypeId::of::<A>(),
            result: result.clone(),
            spoilt_by: A::SPOILT_BY,
        });
        result
    }

    /// After a miss, what is left is fit to compute something new from.
    fn find(&mut self, analysis: TypeId) -> Option<Arc<dyn Any + Send + Sync>> {
        if let Some(entry) = self.entries.iter().find(|entry| entry.analysis == analysis) {
            self.counts.hits += 1;
            return Some(entry.result.clone());
        }
        self.counts.misses += 1;
        self.invalidate(Changed::Nothing);
        None
    }

    /// Drops every result that such a change spoils.
    pub fn invalidate(&mut self, changed: Changed) {
        let changed = changed | self.postponed.take().unwrap_or(Changed::Nothing);
        let before = self.entries.len();
        self.entries.retain(|entry| changed < entry.spoilt_by);
        self.counts.invalidations += (before - self.entries.len()) as u64;
    }

    /// For a change to one part of a function, when the next questions are about other parts. The
    /// results stay until the next `invalidate`, or until something new would be computed from them.
    pub fn invalidate_later(&mut self, changed: Changed) {
        self.postponed = Some(changed | self.postponed.unwrap_or(Changed::Nothing));
    }

    pub fn counts(&self) -> CacheCounts {
        self.counts
    }
}

/// An analysis that can be found by name and printed.
#[derive(Clone, Copy)]
pub struct Printable {
    pub name: &'static str,
    write: fn(&mut Listing, &mut Analyses),
}

impl Printable {
    pub const fn of<A: Analysis>() -> Printable {
        Printable {
            name: A::NAME,
            write: |listing, analyses| {
                analyses
                    .get::<A>(listing.func, listing.symbols)
                    .print(listing)
            },
        }
    }

    pub fn print(&self, func: &Function, symbols: &Symbols, analyses: &mut Analyses) -> String {
        let mut listing = Listing::new(func, symbols);
        listing.line(format!("{} of @{}:", self.name, symbols[func.id()].name));
        (self.write)(&mut listing, analyses);
        listing.finish()
    }

    /// What the printed text says beside each instruction.
    pub fn comments(
        &self,
        func: &Function,
        symbols: &Symbols,
        analyses: &mut Analyses,
    ) -> Vec<(Value, String)> {
        let mut listing = Listing::new(func, symbols);
        (self.write)(&mut listing, analyses);
        listing.into_comments()
    }
}
