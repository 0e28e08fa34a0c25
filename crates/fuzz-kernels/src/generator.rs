//! Fills the templates of [`crate::grammar`] at random, keeping track of which threads go together.

use std::fmt;

use fastrand::Rng;

use crate::grammar::{self, Expressions, Level};
use crate::piece::{Part, Piece, Sort};

/// The most that the loops around a statement may repeat it.
const REPETITION_LIMIT: usize = 300;
/// A helper's statements count as repeated this often, and it is called at most this often.
const CALL_REPETITIONS: usize = 20;
const NESTING_LIMIT: usize = 5;

/// A kernel, with its helpers, in a namespace of its own. It prints as CUDA source.
#[derive(Clone, Debug)]
pub struct RandomKernel {
    pub seed: u64,
    pub(crate) source: Piece,
}

impl RandomKernel {
    /// A kernel of about `size` statements.
    pub fn new(seed: u64, size: usize) -> Self {
        let mut generator = Generator {
            random: Rng::with_seed(seed),
            names: 0,
            budget: 0,
            helpers: Vec::new(),
        };
        Self {
            seed,
            source: generator.file(seed, size),
        }
    }

    /// The architecture that it is compiled for.
    pub(crate) fn arch(&self) -> &'static str {
        ["sm_75", "sm_90"][self.seed as usize % 2]
    }

    pub fn name(&self) -> String {
        format!("kernel_{}", self.seed)
    }
}

impl fmt::Display for RandomKernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut depth = 0;
        for line in self.source.to_string().lines() {
            let (opens, closes) = (line.matches('{').count(), line.matches('}').count());
            let indent = (depth - usize::from(line.starts_with('}'))).saturating_sub(1);
            writeln!(formatter, "{}{line}", "    ".repeat(indent))?;
            depth = depth + opens - closes;
        }
        Ok(())
    }
}

/// What surrounds a hole.
#[derive(Clone)]
struct Scope {
    /// The threads that are sure to get here together.
    path: Level,
    /// The threads that must agree on the value of an expression.
    value: Level,
    /// How many more levels of operations an expression may have.
    depth: usize,
    nesting: usize,
    repetitions: usize,
    /// The `$N` and the `$T` of the template in hand.
    number: usize,
    trips: usize,
    counters: Vec<(usize, Level)>,
    /// Each way out, such as `break;`, with the path on which it may be taken.
    exits: Vec<(String, Level)>,
}

impl Scope {
    fn new(path: Level, repetitions: usize) -> Self {
        Self {
            path,
            value: Level::Thread,
            depth: 0,
            nesting: 0,
            repetitions,
            number: 0,
            trips: 0,
            counters: Vec::new(),
            exits: Vec::new(),
        }
    }

    /// Lets `exits` leave the construct that is being entered, in place of any spelt the same.
    fn allow(&mut self, exits: &[&str]) {
        self.exits
            .retain(|(text, _)| !exits.contains(&text.as_str()));
        self.exits
            .extend(exits.iter().map(|&text| (text.to_owned(), self.path)));
    }
}

struct Generator {
    random: Rng,
    names: usize,
    /// How many more statements the function in hand should get.
    budget: usize,
    /// For each helper so far, the threads that must call it together.
    helpers: Vec<Level>,
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn fill(&mut self, sort: Sort, template: &str, scope: &Scope) -> Piece {
        let mut sections = template.split('$');
        let mut parts = vec![Part::Text(sections.next().unwrap_or_default().into())];
        for section in sections {
            parts.push(self.hole(section.as_bytes()[0], scope));
            parts.push(Part::Text(section[1..].into()));
        }
        Piece { sort, parts }
    }

    fn line(&mut self, template: &str, scope: &Scope) -> Part {
        Part::Child(self.fill(Sort::Statement, &format!("{template}\n"), scope))
    }

    fn hole(&mut self, letter: u8, scope: &Scope) -> Part {
        let piece = match letter {
            b'k' => return Part::Text(self.random.u32(..8).to_string()),
            b'N' => return Part::Text(scope.number.to_string()),
            b'K' if self.random.u32(..6) == 0 => {
                return Part::Text(format!("{}u", self.random.u32(..)));
            }
            b'K' => return Part::Text(format!("{}u", self.pick(grammar::CONSTANTS))),
            b'C' => self.counter(scope),
            b'T' => self.trips(scope),
            b'S' => self.block(scope),
            b'X' => self.leaf(Sort::Expression("x0"), grammar::PLACES, scope),
            b'P' => self.leaf(Sort::Expression("mine"), grammar::POINTERS, scope),
            b'U' => self.expression(&grammar::UNSIGNED, scope),
            b'I' => self.expression(
                &grammar::SMALL,
                &Scope {
                    depth: scope.depth.min(2),
                    ..scope.clone()
                },
            ),
            b'L' => self.expression(&grammar::LONG, scope),
            b'F' => self.expression(&grammar::FLOAT, scope),
            b'D' => self.expression(&grammar::DOUBLE, scope),
            _ => self.expression(&grammar::BOOLEAN, scope),
        };
        Part::Child(piece)
    }

    fn leaf(&mut self, sort: Sort, choices: &[&str], scope: &Scope) -> Piece {
        let template = self.pick(choices);
        self.fill(
            sort,
            template,
            &Scope {
                depth: scope.depth.saturating_sub(1),
                ..scope.clone()
            },
        )
    }

    fn expression(&mut self, forms: &Expressions, scope: &Scope) -> Piece {
        let sort = Sort::Expression(forms.simplest);
        if scope.depth > 0 && self.random.u32(..3) != 0 {
            return self.leaf(sort, forms.operations, scope);
        }
        self.leaf(sort, &forms.leaves[..=scope.value as usize].concat(), scope)
    }

    fn counter(&mut self, scope: &Scope) -> Piece {
        let usable = scope
            .counters
            .iter()
            .filter(|(_, level)| *level <= scope.value);
        let mut names: Vec<_> = usable.map(|(number, _)| format!("i{number}")).collect();
        if names.is_empty() {
            names = vec!["n".into(), self.random.u32(..8).to_string()];
        }
        Piece::text(Sort::Expression("0"), self.pick(&names))
    }

    fn trips(&mut self, scope: &Scope) -> Piece {
        let most = scope.trips;
        let template = match self.random.u32(..5) {
            0 | 1 => most.to_string(),
            2 => format!("min(n, {most})"),
            3 => format!("min((int)$C, {most})"),
            _ => format!("(int)($U % {})", most + 1),
        };
        let outer = scope
            .counters
            .iter()
            .copied()
            .filter(|&(number, _)| number != scope.number)
            .collect();
        self.fill(
            Sort::Expression("2"),
            &template,
            &Scope {
                counters: outer,
                ..scope.clone()
            },
        )
    }

    fn block(&mut self, scope: &Scope) -> Piece {
        let count = if scope.nesting == 0 {
            usize::MAX
        } else {
            self.random.usize(1..=4)
        };
        let mut parts = Vec::new();
        while parts.is_empty() || parts.len() < count && self.budget > 0 {
            self.budget = self.budget.saturating_sub(1);
            self.names += 1;
            let depth = self.random.usize(..=3);
            let mut inner = Scope {
                value: Level::Thread,
                depth,
                nesting: scope.nesting + 1,
                number: self.names,
                ..scope.clone()
            };
            let template = self.statement(&mut inner);
            parts.push(self.line(&template, &inner));
        }
        Piece {
            sort: Sort::Statement,
            parts,
        }
    }

    /// Chooses a statement's template, and sets up the scope of its holes.
    fn statement(&mut self, scope: &mut Scope) -> String {
        let exits: Vec<_> = scope
            .exits
            .iter()
            .filter(|(_, path)| *path == scope.path)
            .map(|(text, _)| text.clone())
            .collect();
        let callable: Vec<_> = (0..self.helpers.len())
            .filter(|&helper| scope.path <= self.helpers[helper])
            .collect();
        match self.random.u32(..100) {
            0..32 if self.budget > 0 && scope.nesting <= NESTING_LIMIT => self.compound(scope),
            32..40 if !exits.is_empty() => {
                scope.value = scope.path;
                format!("if ($B) {}", self.pick(&exits))
            }
            40..48 if !callable.is_empty() && scope.repetitions <= CALL_REPETITIONS => {
                let result = self.pick(&["r =", "spare =", ""]);
                format!(
                    "{result} helper_{}({}, $U, $P, r, 2);",
                    self.pick(&callable),
                    grammar::SHARED_ARGUMENTS
                )
                .trim()
                .into()
            }
            48..56 if scope.path == Level::Block => {
                self.pick(grammar::STATEMENTS[Level::Block as usize]).into()
            }
            56..62 if scope.path <= Level::Warp => {
                self.pick(grammar::STATEMENTS[Level::Warp as usize]).into()
            }
            62..65 if scope.path == Level::Block => {
                scope.value = Level::Block;
                self.pick(grammar::UNIFORM_ASSIGNMENTS).into()
            }
            _ => self
                .pick(grammar::STATEMENTS[Level::Thread as usize])
                .into(),
        }
    }

    fn compound(&mut self, scope: &mut Scope) -> String {
        scope.path = scope.path.max(self.pick(&[
            Level::Block,
            Level::Block,
            Level::Warp,
            Level::Thread,
            Level::Thread,
        ]));
        scope.value = scope.path;
        scope.depth = scope.depth.min(1);
        scope.trips = self.pick(&[1, 2, 3, 3, 4, 4, 5, 8, 12]);
        let repetitions = scope.repetitions * (scope.trips + 1);
        match self.random.u32(..20) {
            kind @ 0..10 if repetitions <= REPETITION_LIMIT => {
                scope.repetitions = repetitions;
                scope.counters.push((scope.number, scope.path));
                if kind == 0 {
                    return grammar::IRREDUCIBLE_LOOP.into();
                }
                scope.allow(&["break;", "continue;"]);
                let pragma = self.pick(&[
                    "",
                    "",
                    "",
                    "",
                    "#pragma unroll\n",
                    "#pragma unroll 1\n",
                    "#pragma unroll 2\n",
                    "#pragma unroll 3\n",
                ]);
                let template = self.pick(grammar::LOOPS);
                format!(
                    "{}{template}",
                    if template.starts_with("for") {
                        pragma
                    } else {
                        ""
                    }
                )
            }
            10 | 11 => {
                scope.allow(&["break;"]);
                self.pick(grammar::SWITCHES).into()
            }
            12 => {
                scope.allow(&[&format!("goto after{};", scope.number)]);
                "{ {\n$S} after$N:; }".into()
            }
            _ => self.pick(grammar::BRANCHES).into(),
        }
    }

    /// Adds the variables and the statements of a function, and a line that keeps each of most results.
    fn body(
        &mut self,
        parts: &mut Vec<Part>,
        scope: &Scope,
        size: usize,
        keep: fn(usize, &str) -> String,
    ) {
        parts.extend(grammar::VARIABLES.iter().map(|line| self.line(line, scope)));
        self.budget = size;
        parts.push(Part::Child(self.block(scope)));
        for (index, result) in grammar::RESULTS.iter().enumerate() {
            if self.random.u32(..8) != 0 {
                parts.push(self.line(&keep(index, result), scope));
            }
        }
    }

    fn helper(&mut self, size: usize) -> Piece {
        let (number, path) = (
            self.helpers.len(),
            self.pick(&[Level::Block, Level::Thread, Level::Thread]),
        );
        let inlining = self.pick(&["", "", "__noinline__ ", "__forceinline__ "]);
        let mut scope = Scope::new(path, CALL_REPETITIONS);
        scope.allow(&["return r;"]);
        let parameters = grammar::SHARED_PARAMETERS;
        let mut parts = vec![Part::Text(format!(
            "__device__ {inlining}Record helper_{number}({parameters}, unsigned x0, unsigned* p, Record r, int depth) {{\n"
        ))];
        self.body(&mut parts, &scope, size, |_, result| {
            format!("r.word = r.word * 5 + ({result});")
        });
        if inlining.is_empty() && self.random.u32(..3) == 0 {
            let action = self.pick(&["return", "r ="]);
            let call = format!(
                "if (depth > 0) {action} helper_{number}({}, x1, $P, r, depth - 1);",
                grammar::SHARED_ARGUMENTS
            );
            parts.push(self.line(&call, &scope));
        }
        parts.push(Part::Text("return r;\n}\n".into()));
        self.helpers.push(path);
        Piece {
            sort: Sort::Statement,
            parts,
        }
    }

    fn file(&mut self, seed: u64, size: usize) -> Piece {
        let scope = Scope::new(Level::Block, 1);
        let mut parts = vec![Part::Text(format!("namespace case_{seed} {{\n"))];
        parts.extend(grammar::PRELUDE.iter().map(|line| self.line(line, &scope)));
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2]) {
            parts.push(Part::Child(self.helper(size / 4)));
        }
        let [input, columns] = [(); 2].map(|()| self.pick(&["", " __restrict__"]));
        let bounds = self.pick(&["", "__launch_bounds__(64) "]);
        parts.push(Part::Text(format!(
            "extern \"C\" __global__ void {bounds}kernel_{seed}(const unsigned*{input} in, unsigned* out, unsigned* alias, \
             unsigned*{columns} columns, unsigned*{columns} board, unsigned* totals, int n) {{\nin += 1024;\n"
        )));
        parts.extend(
            grammar::KERNEL_VARIABLES
                .iter()
                .map(|line| self.line(line, &scope)),
        );
        self.body(&mut parts, &scope, size, |index, result| {
            format!("mine[{}] = {result};", 48 + index)
        });
        parts.push(Part::Text("}\n}\n".into()));
        Piece {
            sort: Sort::Statement,
            parts,
        }
    }
}
