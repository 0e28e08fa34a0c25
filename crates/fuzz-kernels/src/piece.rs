//! Source text as a tree of pieces, each of which can be swapped for a simpler one of its sort.

use std::fmt;

/// What may stand in for a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// It may be left out.
    Statement,
    /// Its type is that of this constant.
    Expression(&'static str),
}

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Child(Piece),
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub sort: Sort,
    pub parts: Vec<Part>,
}

impl Piece {
    pub fn text(sort: Sort, text: impl Into<String>) -> Self {
        Self {
            sort,
            parts: vec![Part::Text(text.into())],
        }
    }

    fn children(&self) -> impl Iterator<Item = (usize, &Self)> {
        self.parts
            .iter()
            .enumerate()
            .filter_map(|(index, part)| match part {
                Part::Child(child) => Some((index, child)),
                Part::Text(_) => None,
            })
    }

    /// The nearest pieces below this one that are of a sort.
    fn nearest(&self, sort: Sort) -> Vec<&Self> {
        self.children()
            .flat_map(|(_, child)| {
                if child.sort == sort {
                    vec![child]
                } else {
                    child.nearest(sort)
                }
            })
            .collect()
    }

    /// The shorter pieces that could take this one's place, the simplest first.
    fn replacements(&self) -> Vec<Self> {
        let simplest = match self.sort {
            Sort::Statement => "",
            Sort::Expression(constant) => constant,
        };
        let length = self.to_string().len();
        let candidates = [Self::text(self.sort, simplest)]
            .into_iter()
            .chain(self.nearest(self.sort).into_iter().cloned());
        candidates
            .filter(|candidate| candidate.to_string().len() < length)
            .collect()
    }

    fn at(&mut self, path: &[usize]) -> &mut Self {
        path.iter()
            .fold(self, |piece, &index| match &mut piece.parts[index] {
                Part::Child(child) => child,
                Part::Text(_) => unreachable!("paths lead through children"),
            })
    }

    /// Simplifies pieces for as long as the whole still has the property.
    pub fn shrink(&mut self, has_property: &mut dyn FnMut(&Self) -> bool) {
        while self.shrink_below(&mut Vec::new(), has_property) {}
    }

    /// Works from the end backward, so that the uses of a name go before its declaration.
    fn shrink_below(
        &mut self,
        path: &mut Vec<usize>,
        has_property: &mut dyn FnMut(&Self) -> bool,
    ) -> bool {
        let mut changed = false;
        let children: Vec<_> = self.at(path).children().map(|(index, _)| index).collect();
        for index in children.into_iter().rev() {
            path.push(index);
            for replacement in self.at(path).replacements() {
                let original = std::mem::replace(self.at(path), replacement);
                if has_property(self) {
                    changed = true;
                    break;
                }
                *self.at(path) = original;
            }
            changed |= self.shrink_below(path, has_property);
            path.pop();
        }
        changed
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part {
            Part::Text(text) => formatter.write_str(text),
            Part::Child(child) => child.fmt(formatter),
        })
    }
}
