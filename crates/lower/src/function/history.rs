//! The past states of a stack, each named by a [`Mark`] that costs the same however tall the stack is.
//!
//! The states form a tree, in which each item points to the one below it. Items are numbered in
//! preorder, so whether a state holds an item is a range check.

/// A state of the stack, and also the item on its top. The default is the empty stack.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mark(usize);

struct Pushed<T> {
    item: T,
    below: Mark,
    /// The last state that holds it.
    last: Mark,
}

pub struct History<T> {
    pushed: Vec<Pushed<T>>,
    /// The marks of the present stack, from the bottom, as far as any have been asked for.
    present: Vec<Mark>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        History {
            pushed: Vec::new(),
            present: Vec::new(),
        }
    }
}

impl<T: Copy> History<T> {
    /// The mark of `stack`, which is the present stack or its lower part.
    pub fn mark(&mut self, stack: &[T]) -> Mark {
        for &item in stack.iter().skip(self.present.len()) {
            let below = self.present.last().copied().unwrap_or_default();
            let last = Mark(usize::MAX);
            self.pushed.push(Pushed { item, below, last });
            self.present.push(Mark(self.pushed.len()));
        }
        self.present[..stack.len()]
            .last()
            .copied()
            .unwrap_or_default()
    }

    /// Notes that the items above `depth` have been removed or moved.
    pub fn truncate(&mut self, depth: usize) {
        let last = Mark(self.pushed.len());
        for Mark(number) in self.present.drain(depth.min(self.present.len())..) {
            self.pushed[number - 1].last = last;
        }
    }

    /// The items that `from` holds and `to` does not, from the top.
    pub fn left_behind(&self, mut from: Mark, to: Mark) -> impl Iterator<Item = (Mark, T)> {
        std::iter::from_fn(move || {
            let top = &self.pushed[from.0.checked_sub(1)?];
            let is_kept = (from..=top.last).contains(&to);
            (!is_kept).then(|| (std::mem::replace(&mut from, top.below), top.item))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_leaves_what_its_target_does_not_hold() {
        let mut history = History::default();
        let (abc, a) = (history.mark(b"abc"), history.mark(b"a"));
        history.truncate(1);
        let ad = history.mark(b"ad");
        history.truncate(0);
        let e = history.mark(b"e");
        let left = |from, to| Vec::from_iter(history.left_behind(from, to).map(|it| it.1));
        assert_eq!([left(abc, a), left(abc, ad)], [b"cb", b"cb"]);
        assert_eq!(left(ad, abc), b"d");
        assert_eq!(left(abc, e), b"cba");
        assert_eq!(left(e, Mark::default()), b"e");
        assert_eq!([left(a, ad), left(ad, ad)], [b"", b""]);
    }
}
