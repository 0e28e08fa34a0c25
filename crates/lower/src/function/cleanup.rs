//! What must happen when control leaves a scope: destructors run, and storage dies.
//!
//! The pending actions form a stack. A jump out of several scopes runs the actions above its
//! target's depth on the spot, and leaves the stack as it is for the code that follows.
//! Under a tall stack the jumps to one place share a chain of blocks, so that the code stays linear.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warpcc_ir::{
    self as ir, Access, Align, Block, Builder, IntPredicate, Intrinsic, Op, Position, Value,
};
use warpcc_sema::program::Type;

use super::Lowering;
use super::history::{History, Mark};
use super::memory::Address;
use crate::module::FunctionKey;

/// Past this many pending actions, variables get no lifetime markers. That is safe, and keeps the
/// code linear when many jumps leave a scope with many variables.
const MAX_MARKED_LIFETIMES: usize = 32;

/// Past this many pending actions, a jump does not get its own copy of them.
const MAX_COPIED_ACTIONS: usize = MAX_MARKED_LIFETIMES + 8;

/// Each target of a jump has a chain of its own, so labels times objects has to be bounded.
const MAX_CHAINED_ACTIONS: usize = 1 << 16;

#[derive(Default)]
pub struct Cleanups {
    stack: Vec<Cleanup>,
    /// Block `n` runs the lowest `n` actions, by way of block `n - 1`, and block 0 returns.
    exits: Vec<Block>,
    /// Where a `return` leaves its values for block 0.
    results: Vec<Value>,
    history: History<Cleanup>,
    /// For the target of other jumps and an action, the block that runs it and those below, and jumps there.
    chains: FxHashMap<(Block, Mark), Block>,
    /// How many of the enclosing operators, such as `?:`, may skip the code being lowered.
    conditional_depth: u32,
}

impl Cleanups {
    /// Forgets what is known of the actions above `depth`.
    fn invalidate_above(&mut self, depth: usize) {
        self.exits.truncate(depth + 1);
        self.history.truncate(depth);
    }
}

#[derive(Clone, Copy)]
struct Cleanup {
    object: Address,
    action: Action,
    lifetime: Lifetime,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    /// With a guard, only if that byte was set, which tells that the object was constructed.
    Destroy {
        ty: Type,
        destructor: FunctionKey,
        guard: Option<Value>,
    },
    ReleaseStorage,
}

/// How long an object lives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    FullExpression,
    Scope,
    /// To the end of its scope, unless a `return` hands it to the caller.
    NamedResult,
}

impl Lowering<'_> {
    pub(super) fn cleanup_depth(&self) -> usize {
        self.cleanups.stack.len()
    }

    pub(super) fn destroy_later(
        &mut self,
        object: Address,
        ty: Type,
        destructor: FunctionKey,
        lifetime: Lifetime,
    ) {
        let guard = (self.cleanups.conditional_depth > 0).then(|| self.raise_new_guard());
        self.cleanups.stack.push(Cleanup {
            object,
            action: Action::Destroy {
                ty,
                destructor,
                guard,
            },
            lifetime,
        });
    }

    /// Marks the storage of `object`, an `alloca`, as in use from here to the end of the scope.
    pub(super) fn reserve_for_scope(&mut self, object: Address) {
        if self.cleanup_depth() >= MAX_MARKED_LIFETIMES {
            return;
        }
        self.build()
            .intrinsic(Intrinsic::LifetimeStart, ir::Type::Void, &[object.pointer]);
        self.cleanups.stack.push(Cleanup {
            object,
            action: Action::ReleaseStorage,
            lifetime: Lifetime::Scope,
        });
    }

    pub(super) fn conditionally<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.cleanups.conditional_depth += 1;
        let result = lower(self);
        self.cleanups.conditional_depth -= 1;
        result
    }

    /// Runs `lower`, and then the actions of everything that it declared.
    pub(super) fn scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (depth, outer) = (
            self.cleanup_depth(),
            std::mem::take(&mut self.cleanups.conditional_depth),
        );
        let result = lower(self);
        self.leave_scopes(depth);
        self.cleanups.stack.truncate(depth);
        self.cleanups.invalidate_above(depth);
        self.cleanups.conditional_depth = outer;
        result
    }

    /// Runs `lower`, and then destroys the temporaries that it made.
    pub(super) fn full_expression<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.cleanup_depth();
        let result = lower(self);
        if self.cleanup_depth() > depth {
            let is_temporary = |cleanup: &mut Cleanup| cleanup.lifetime == Lifetime::FullExpression;
            let temporaries: Vec<Cleanup> = self
                .cleanups
                .stack
                .extract_if(depth.., is_temporary)
                .collect();
            self.cleanups.invalidate_above(depth);
            self.run_cleanups(&temporaries);
        }
        result
    }

    /// Runs the actions above `depth`.
    fn leave_scopes(&mut self, depth: usize) {
        if self.cleanup_depth() > depth && self.is_reachable() {
            let left = self.cleanups.stack[depth..].to_vec();
            self.run_cleanups(&left);
        }
    }

    /// Runs the actions above `depth`, and jumps to `target`.
    pub(super) fn jump_from_scopes(&mut self, depth: usize, target: Block) {
        let from = self.pending_actions();
        let to = self.cleanups.history.mark(&self.cleanups.stack[..depth]);
        self.jump_between(from, to, target, |_| true);
    }

    /// A `goto` releases no storage, which is always safe.
    pub(super) fn go_to(&mut self, from: Mark, to: Mark, target: Block) {
        self.jump_between(from, to, target, |action| action != Action::ReleaseStorage);
    }

    /// Runs the wanted actions that are pending at `from` and not at `to`, and jumps to `target`.
    fn jump_between(&mut self, from: Mark, to: Mark, target: Block, is_wanted: fn(Action) -> bool) {
        let Cleanups {
            history, chains, ..
        } = &self.cleanups;
        let left = || {
            history
                .left_behind(from, to)
                .filter(|(_, it)| is_wanted(it.action))
        };
        if left().nth(MAX_COPIED_ACTIONS).is_none() {
            let mut cleanups: Vec<Cleanup> = left().map(|(_, cleanup)| cleanup).collect();
            cleanups.reverse();
            self.run_cleanups(&cleanups);
            return self.jump(target);
        }
        if !self.is_reachable() {
            return;
        }
        if chains.len() > MAX_CHAINED_ACTIONS {
            return self.jump(target);
        }
        let block_of = |mark| chains.get(&(target, mark)).copied();
        let missing: Vec<_> = left().take_while(|it| block_of(it.0).is_none()).collect();
        let mut top = left().find_map(|it| block_of(it.0)).unwrap_or(target);
        for (mark, cleanup) in missing.into_iter().rev() {
            let next = std::mem::replace(&mut top, self.new_block("cleanup"));
            self.reopen(top, |this| {
                this.run_cleanups(&[cleanup]);
                this.jump(next);
            });
            self.cleanups.chains.insert((target, mark), top);
        }
        if self.cleanups.chains.len() > MAX_CHAINED_ACTIONS {
            self.error(format!("the jumps of this function need more copies of destructor calls than the limit of {MAX_CHAINED_ACTIONS}"));
        }
        self.jump(top);
    }

    /// Runs all the pending actions, and returns `results`.
    pub(super) fn leave_function(&mut self, results: &[Value]) {
        let depth = self.cleanup_depth();
        if depth <= MAX_COPIED_ACTIONS || !self.is_reachable() {
            self.run_on_return(0..depth);
            return self.end_block(Op::Return, results, &[]);
        }
        self.extend_exits(results);
        for (&slot, &value) in self.cleanups.results.clone().iter().zip(results) {
            let access = Access::plain(Align::of_bytes(self.type_of(value).bytes()));
            self.build().store(slot, value, access);
        }
        self.jump(self.cleanups.exits[depth]);
    }

    /// Makes the shared exits that are missing, for a function that returns the like of `results`.
    fn extend_exits(&mut self, results: &[Value]) {
        while self.cleanups.exits.len() <= self.cleanup_depth() {
            let (block, depth) = (self.new_block("return"), self.cleanups.exits.len());
            self.reopen(block, |this| match this.cleanups.exits.last() {
                Some(&next) => {
                    this.run_on_return(depth - 1..depth);
                    this.jump(next);
                }
                None => this.return_from_memory(results),
            });
            self.cleanups.exits.push(block);
        }
    }

    fn return_from_memory(&mut self, results: &[Value]) {
        let mut loaded = Vec::new();
        for &result in results {
            let ty = self.type_of(result);
            let align = Align::of_bytes(ty.bytes());
            let slot = self.build().alloca(ty.bytes() as u32, align);
            loaded.push(self.build().load(ty, slot, Access::plain(align)));
            self.cleanups.results.push(slot);
        }
        self.end_block(Op::Return, &loaded, &[]);
    }

    fn run_on_return(&mut self, actions: Range<usize>) {
        let mut left = self.cleanups.stack[actions].to_vec();
        left.retain(|it| {
            it.action != Action::ReleaseStorage && it.lifetime != Lifetime::NamedResult
        });
        self.run_cleanups(&left);
    }

    pub(super) fn pending_actions(&mut self) -> Mark {
        self.cleanups.history.mark(&self.cleanups.stack)
    }

    /// Runs `cleanups`, last first.
    fn run_cleanups(&mut self, cleanups: &[Cleanup]) {
        for &Cleanup { object, action, .. } in cleanups.iter().rev() {
            match action {
                _ if !self.is_reachable() => return,
                Action::ReleaseStorage => {
                    _ = self.build().intrinsic(
                        Intrinsic::LifetimeEnd,
                        ir::Type::Void,
                        &[object.pointer],
                    )
                }
                Action::Destroy {
                    ty,
                    destructor,
                    guard: None,
                } => self.destroy(object, ty, destructor),
                Action::Destroy {
                    ty,
                    destructor,
                    guard: Some(guard),
                } => {
                    let (access, lowered) = (Access::plain(Align::BYTE), self.int(ir::Type::I8, 0));
                    let state = self.build().load(ir::Type::I8, guard, access);
                    let was_constructed = self.build().icmp(IntPredicate::Ne, state, lowered);
                    self.build().store(guard, lowered, access);
                    self.when(was_constructed, |this| this.destroy(object, ty, destructor));
                }
            }
        }
    }

    /// A byte that is zero from the start of the function, and that is set here.
    fn raise_new_guard(&mut self) -> Value {
        let (lowered, raised) = (self.int(ir::Type::I8, 0), self.int(ir::Type::I8, 1));
        let (guard, access) = (
            self.build().alloca(1, Align::BYTE),
            Access::plain(Align::BYTE),
        );
        let func = &mut *self.builder.func;
        let position = func
            .next_inst(guard)
            .map_or(Position::End(func.entry()), Position::Before);
        Builder {
            func,
            position,
            location: None,
        }
        .store(guard, lowered, access);
        self.build().store(guard, raised, access);
        guard
    }
}
