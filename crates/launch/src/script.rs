//! A sequence of launches, as it was written.

use std::path::{Path, PathBuf};

use crate::{Array, Element, Error, Number};

/// Launches and buffer definitions, to be run in order. `docs/run.md` gives the syntax.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub(crate) statements: Vec<Statement>,
    /// What the names of `.npy` files are relative to.
    pub directory: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// `name = buffer`
    Define(String, Buffer),
    Launch {
        kernel: String,
        grid: [u32; 3],
        block: [u32; 3],
        shared_bytes: u32,
        arguments: Vec<Argument>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// `2.5`, or with its type `f64(2.5)`.
    Scalar(Number, Option<Element>),
    Null,
    Struct(Vec<Argument>),
    /// A new buffer, which may be given a name.
    Buffer(Option<String>, Buffer),
    /// A buffer or a variable that exists already.
    Named(String),
    /// `texture(buffer, option, ...)`
    Texture(Box<Argument>, Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Buffer {
    File(PathBuf),
    Filled {
        element: Element,
        shape: Vec<usize>,
        fill: Fill,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fill {
    Value(Number),
    Iota {
        start: Number,
        step: Number,
    },
    /// Uniform from the first bound up to, but not including, the second.
    Random(Option<[Number; 2]>),
    /// Zeros follow the last.
    List(Vec<Number>),
    /// The values of a `.npy` file, converted.
    File(PathBuf),
}

impl Script {
    /// The script that a source file gives in its `// run:` comments, or in the `// launch:` line
    /// of a known-answer case.
    pub fn of_file(path: &Path, source: &str) -> Result<Option<Self>, Error> {
        let lines: Vec<_> = source
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix("// run:"))
            .collect();
        let text = match source
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("// launch:"))
        {
            _ if !lines.is_empty() => lines.join("\n"),
            Some(shape) => launch_of_case(shape),
            None => return Ok(None),
        };
        Ok(Some(Self {
            directory: path.parent().unwrap_or(path).into(),
            ..text.parse()?
        }))
    }

    /// The kernels launched, as they were spelt. A caller may replace them with mangled names.
    pub fn kernel_names(&mut self) -> impl Iterator<Item = &mut String> {
        self.statements
            .iter_mut()
            .filter_map(|statement| match statement {
                Statement::Launch { kernel, .. } => Some(kernel),
                Statement::Define(..) => None,
            })
    }

    /// The `.npy` files that it reads.
    pub fn files(&self) -> Vec<PathBuf> {
        let buffers = self
            .statements
            .iter()
            .flat_map(|statement| match statement {
                Statement::Define(_, buffer) => vec![buffer],
                Statement::Launch { arguments, .. } => {
                    arguments.iter().flat_map(Argument::buffers).collect()
                }
            });
        let files = buffers.filter_map(|buffer| match buffer {
            Buffer::File(path)
            | Buffer::Filled {
                fill: Fill::File(path),
                ..
            } => Some(self.directory.join(path)),
            Buffer::Filled { .. } => None,
        });
        files.collect()
    }
}

impl Argument {
    /// The buffers that it makes.
    fn buffers(&self) -> Vec<&Buffer> {
        match self {
            Self::Buffer(_, buffer) => vec![buffer],
            Self::Struct(members) => members.iter().flat_map(Self::buffers).collect(),
            Self::Texture(data, _) => data.buffers(),
            Self::Scalar(..) | Self::Null | Self::Named(_) => Vec::new(),
        }
    }
}

/// What `grid=2 block=16,3 shared=128` stands for in a known-answer case, with its fixed input.
fn launch_of_case(shape: &str) -> String {
    let field = |name, default| {
        shape
            .split_whitespace()
            .find_map(|field| field.strip_prefix(name))
            .unwrap_or(default)
    };
    let input = (1..=4096u32).map(|index| {
        let first = index.wrapping_mul(0x9E37_79B1);
        let second = (first ^ first >> 15).wrapping_mul(0x85EB_CA6B);
        (second ^ second >> 13).to_string()
    });
    let (grid, block, shared) = (
        field("grid=", "1"),
        field("block=", "1"),
        field("shared=", "0"),
    );
    format!(
        "in = u32[4096]={{{}}}; test<<<({grid}), ({block}), {shared}>>>(in, out = u32[4096])",
        input.collect::<Vec<_>>().join(",")
    )
}

impl Buffer {
    /// The buffer's first contents. `seed` decides the random ones.
    pub fn contents(&self, directory: &Path, seed: u64) -> Result<Array, Error> {
        let (element, shape, fill) = match self {
            Self::File(path) => return Array::load(&directory.join(path)),
            Self::Filled {
                element,
                shape,
                fill,
            } => (*element, shape.clone(), fill),
        };
        let count: usize = shape.iter().product();
        let mut bytes = Vec::with_capacity(count * element.size());
        let mut push = |number| element.push(number, &mut bytes);
        let mut random = fastrand::Rng::with_seed(seed);
        match *fill {
            Fill::Value(value) => {
                push(value);
                bytes = bytes.repeat(count);
            }
            Fill::Iota {
                start: Number::Integer(start),
                step: Number::Integer(step),
            } => {
                (0..count).for_each(|index| push(Number::Integer(start + step * index as i128)));
            }
            Fill::Iota { start, step } => (0..count).for_each(|index| {
                push(Number::Float(
                    start.as_float() + step.as_float() * index as f64,
                ))
            }),
            Fill::Random(None) if matches!(element, Element::Integer { .. }) => {
                (0..count).for_each(|_| push(Number::Integer(random.u64(..).into())))
            }
            Fill::Random(bounds) => {
                let [low, high] = bounds.map_or([0.0, 1.0], |bounds| bounds.map(Number::as_float));
                (0..count).for_each(|_| push(element.between(low, high, random.u32(..1 << 24))));
            }
            Fill::List(ref values) => values.iter().copied().for_each(push),
            Fill::File(ref path) => Array::load(&directory.join(path))?.values().for_each(push),
        }
        if bytes.len() > count * element.size() {
            return Err(Error::Launch(format!(
                "{} values do not fit in a buffer of {count}",
                bytes.len() / element.size()
            )));
        }
        bytes.resize(count * element.size(), 0);
        Ok(Array {
            element,
            shape,
            bytes,
        })
    }
}
