//! Reads a [`Script`] from text, by recursive descent.

use std::num::IntErrorKind;
use std::path::PathBuf;
use std::str::FromStr;

use crate::script::{Argument, Buffer, Fill, Statement};
use crate::{Element, Error, Number, Script};

/// The most bytes in one buffer.
const BUFFER_LIMIT: usize = 1 << 31;
/// The deepest that structs may nest.
const NESTING_LIMIT: usize = 64;

impl FromStr for Script {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parser = Parser {
            rest: text.trim_start(),
            depth: 0,
        };
        let mut statements = Vec::new();
        while !parser.rest.is_empty() {
            if !parser.eat(";") {
                statements.push(parser.statement()?);
            }
        }
        Ok(Self {
            statements,
            directory: PathBuf::new(),
        })
    }
}

#[derive(Clone)]
struct Parser<'a> {
    /// What is left to read. It never starts with a space.
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.starts_with(text) && !self.take(text.len()).is_empty()
    }

    fn expected<T>(&self, what: &str) -> Result<T, Error> {
        let found = self
            .rest
            .lines()
            .next()
            .unwrap_or("the end")
            .chars()
            .take(40)
            .collect();
        Err(Error::Syntax {
            expected: what.into(),
            found,
        })
    }

    fn expect(&mut self, text: &str) -> Result<(), Error> {
        if self.eat(text) {
            Ok(())
        } else {
            self.expected(&format!("`{text}`"))
        }
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphanumeric() || "_:$".contains(c))
    }

    /// Items with commas between, up to and including `close`.
    fn list<T>(
        &mut self,
        close: &str,
        item: fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn statement(&mut self) -> Result<Statement, Error> {
        let mut ahead = self.clone();
        if let name = ahead.word()
            && !name.is_empty()
            && ahead.eat("=")
        {
            *self = ahead;
            return Ok(Statement::Define(name.into(), self.buffer()?));
        }
        let Some(length @ 1..) = self.rest.find("<<<") else {
            return self.expected("`kernel<<<grid, block>>>(arguments)` or `name = buffer`");
        };
        let kernel = self.take(length).trim().to_owned();
        self.expect("<<<")?;
        let grid = self.dimensions()?;
        self.expect(",")?;
        let block = self.dimensions()?;
        let shared_bytes = if self.eat(",") { self.size()? } else { 0 };
        self.expect(">>>")?;
        self.expect("(")?;
        Ok(Statement::Launch {
            kernel,
            grid,
            block,
            shared_bytes,
            arguments: self.list(")", Self::argument)?,
        })
    }

    fn dimensions(&mut self) -> Result<[u32; 3], Error> {
        self.eat("dim3");
        let start = self.clone();
        match if self.eat("(") {
            self.list(")", Self::size)?
        } else {
            vec![self.size()?]
        }[..]
        {
            [x] => Ok([x, 1, 1]),
            [x, y] => Ok([x, y, 1]),
            [x, y, z] => Ok([x, y, z]),
            _ => start.expected("one to three dimensions"),
        }
    }

    fn size(&mut self) -> Result<u32, Error> {
        let start = self.clone();
        u32::try_from(self.product()?)
            .or_else(|_| start.expected(&format!("a size of at most {}", u32::MAX)))
    }

    /// A whole number, or a product of them. It saturates, and the caller names its own limit.
    fn product(&mut self) -> Result<usize, Error> {
        let start = self.clone();
        let mut product = 1usize;
        loop {
            product = product.saturating_mul(match self.word().parse::<usize>() {
                Ok(factor) => factor,
                Err(error) if *error.kind() == IntErrorKind::PosOverflow => usize::MAX,
                Err(_) => return start.expected("a size"),
            });
            if !self.eat("*") {
                return Ok(product);
            }
        }
    }

    fn number(&mut self) -> Result<Number, Error> {
        let start = self.clone();
        let text = self.take_while(|c| c.is_alphanumeric() || "+-._".contains(c));
        parse_number(text).map_or_else(|| start.expected("a number"), Ok)
    }

    fn argument(&mut self) -> Result<Argument, Error> {
        if self.depth == NESTING_LIMIT {
            return self.expected(&format!("at most {NESTING_LIMIT} levels of nesting"));
        }
        self.depth += 1;
        let argument = self.argument_within_limit();
        self.depth -= 1;
        argument
    }

    fn argument_within_limit(&mut self) -> Result<Argument, Error> {
        if self.eat("{") {
            return Ok(Argument::Struct(self.list("}", Self::argument)?));
        }
        if self.clone().number().is_ok() {
            return Ok(Argument::Scalar(self.number()?, None));
        }
        let start = self.clone();
        let word = self.word();
        if self.rest.starts_with(['@', '[']) {
            *self = start;
            return Ok(Argument::Buffer(None, self.buffer()?));
        }
        Ok(match (word, Element::from_name(word)) {
            ("", _) => return start.expected("an argument"),
            ("null" | "nullptr", _) => Argument::Null,
            ("texture" | "surface", _) if self.eat("(") => {
                let buffer = Box::new(self.argument()?);
                self.eat(",");
                Argument::Texture(
                    buffer,
                    self.list(")", |parser| Ok(parser.word().to_owned()))?,
                )
            }
            (_, Some(element)) if self.eat("(") => {
                let value = self.number()?;
                self.expect(")")?;
                Argument::Scalar(value, Some(element))
            }
            _ if self.eat("=") => Argument::Buffer(Some(word.into()), self.buffer()?),
            _ => Argument::Named(word.into()),
        })
    }

    fn path(&mut self) -> Result<PathBuf, Error> {
        if !self.eat("\"") {
            return Ok(self
                .take_while(|c| !c.is_whitespace() && !",;)}".contains(c))
                .into());
        }
        let path = self.take_while(|c| c != '"').into();
        self.expect("\"").map(|()| path)
    }

    fn buffer(&mut self) -> Result<Buffer, Error> {
        if self.eat("@") {
            return Ok(Buffer::File(self.path()?));
        }
        let start = self.clone();
        let Some(element) = Element::from_name(self.word()) else {
            return start.expected("`@FILE.npy`, or a type such as `f32`, `bf16`, `i32` or `u8`");
        };
        let mut shape = Vec::new();
        while self.eat("[") {
            shape.extend(self.list("]", Self::product)?);
        }
        if shape
            .iter()
            .try_fold(element.size(), |size, &length| size.checked_mul(length))
            .is_none_or(|size| size > BUFFER_LIMIT)
        {
            return start.expected("a buffer of at most 2 GB");
        }
        let fill = if self.eat("=") {
            self.fill()?
        } else {
            Fill::List(Vec::new())
        };
        Ok(Buffer::Filled {
            element,
            shape,
            fill,
        })
    }

    fn fill(&mut self) -> Result<Fill, Error> {
        if self.eat("@") {
            return Ok(Fill::File(self.path()?));
        }
        if self.eat("{") {
            return Ok(Fill::List(self.list("}", Self::number)?));
        }
        if self.clone().number().is_ok() {
            return Ok(Fill::Value(self.number()?));
        }
        let start = self.clone();
        let name = self.word();
        let numbers = if self.eat("(") {
            self.list(")", Self::number)?
        } else {
            Vec::new()
        };
        Ok(match (name, &numbers[..]) {
            ("iota", []) => Fill::Iota {
                start: Number::Integer(0),
                step: Number::Integer(1),
            },
            ("iota", &[start]) => Fill::Iota {
                start,
                step: Number::Integer(1),
            },
            ("iota", &[start, step]) => Fill::Iota { start, step },
            ("random", []) => Fill::Random(None),
            ("random", &[low, high]) => Fill::Random(Some([low, high])),
            _ => return start.expected(
                "a number, `{...}`, `iota`, `iota(start, step)`, `random` or `random(low, high)`",
            ),
        })
    }
}

fn parse_number(text: &str) -> Option<Number> {
    let (sign, digits) = text
        .strip_prefix('-')
        .map_or((1, text), |digits| (-1, digits));
    let magnitude = match digits {
        "true" => Some(1),
        "false" => Some(0),
        _ => digits
            .strip_prefix("0x")
            .map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16))
            .ok(),
    };
    let float = || {
        text.parse()
            .ok()
            .or_else(|| text.strip_suffix('f')?.parse().ok())
            .map(Number::Float)
    };
    magnitude
        .map(|magnitude| Number::Integer(sign * i128::from(magnitude)))
        .or_else(float)
}
