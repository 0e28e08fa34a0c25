//! Runs a script on a backend, and keeps track of its buffers.

use std::path::Path;

use indexmap::IndexMap;
use warpcc_ptx::{Function, FunctionKind, Module, Space, Type, Variable};
use warpcc_sim::Launch;

use crate::names::{find, plain_name};
use crate::script::{Buffer, Statement};
use crate::{Array, Backend, Buffers, Element, Error, Script};

/// A buffer or a variable on the device.
#[derive(Clone)]
pub(crate) struct Resident {
    pub address: u64,
    pub element: Element,
    pub shape: Vec<usize>,
}

/// A module on a device, with the buffers that its launches have made.
pub struct Session<'a> {
    module: &'a Module,
    pub(crate) backend: &'a mut dyn Backend,
    /// One with no name of its own is called after its launch, such as `saxpy argument 2`.
    buffers: IndexMap<String, Resident>,
    /// The name of the buffer, if any, that each argument of the last launch was.
    last_arguments: Vec<Option<String>>,
    /// How many buffers have been filled, which seeds the next.
    fills: u64,
}

impl<'a> Session<'a> {
    /// The backend must have `module` loaded.
    pub fn new(module: &'a Module, backend: &'a mut dyn Backend) -> Self {
        Self {
            module,
            backend,
            buffers: IndexMap::new(),
            last_arguments: Vec::new(),
            fills: 0,
        }
    }

    pub fn run(&mut self, script: &Script) -> Result<(), Error> {
        for statement in &script.statements {
            let (kernel, grid, block, shared_bytes, arguments) = match statement {
                Statement::Launch {
                    kernel,
                    grid,
                    block,
                    shared_bytes,
                    arguments,
                } => (
                    self.kernel(kernel)?,
                    *grid,
                    *block,
                    *shared_bytes,
                    arguments,
                ),
                Statement::Define(name, buffer) => {
                    self.define(name, buffer, &script.directory)?;
                    continue;
                }
            };
            let (bytes, names) = self
                .pass_arguments(kernel, arguments, &script.directory)?
                .into_iter()
                .unzip();
            self.last_arguments = names;
            self.backend.launch(&Launch {
                kernel: kernel.name.clone(),
                grid,
                block,
                shared_bytes,
                arguments: bytes,
            })?;
        }
        Ok(())
    }

    fn kernel(&self, wanted: &str) -> Result<&'a Function, Error> {
        let kernels = || {
            self.module.functions().filter(|function| {
                function.kind == FunctionKind::Entry && !function.is_declaration()
            })
        };
        let names: Vec<_> = kernels().map(|kernel| kernel.name.as_str()).collect();
        let name = find(wanted, &names)?;
        kernels()
            .find(|kernel| Some(kernel.name.as_str()) == name)
            .ok_or_else(|| {
                let known: Vec<_> = names
                    .iter()
                    .map(|name| format!("`{}`", plain_name(name)))
                    .collect();
                let known = if known.is_empty() {
                    "none".into()
                } else {
                    known.join(", ")
                };
                Error::Launch(format!(
                    "there is no kernel named `{wanted}`; the file has {known}"
                ))
            })
    }

    fn variable(&self, wanted: &str) -> Result<Option<&'a Variable>, Error> {
        let variables = || {
            self.module
                .variables()
                .filter(|variable| matches!(variable.space, Space::Global | Space::Const))
        };
        let name = find(
            wanted,
            &variables()
                .map(|variable| variable.name.as_str())
                .collect::<Vec<_>>(),
        )?;
        Ok(variables().find(|variable| Some(variable.name.as_str()) == name))
    }

    /// Makes a new buffer, or sets the module's variable of that name.
    pub(crate) fn define(
        &mut self,
        name: &str,
        buffer: &Buffer,
        directory: &Path,
    ) -> Result<(), Error> {
        self.fills += 1;
        let Array {
            element,
            shape,
            bytes,
        } = buffer.contents(directory, self.fills)?;
        let address = match self.variable(name)? {
            None => self.backend.allocate(name, bytes)?,
            Some(variable) if variable.size() < bytes.len() as u64 => {
                return Err(Error::Launch(format!(
                    "`{name}` holds {} bytes, not {}",
                    variable.size(),
                    bytes.len()
                )));
            }
            Some(variable) => {
                let address = self.backend.variable(&variable.name)?;
                self.backend.write(address, &bytes).map(|()| address)?
            }
        };
        self.buffers.insert(
            name.into(),
            Resident {
                address,
                element,
                shape,
            },
        );
        Ok(())
    }

    /// `name`, or the first of `name (2)`, `name (3)` and so on that is free.
    pub(crate) fn unused_name(&self, name: String) -> String {
        let numbered = (2..=self.buffers.len() + 1).map(|number| format!("{name} ({number})"));
        std::iter::once(name.clone())
            .chain(numbered)
            .find(|name| !self.buffers.contains_key(name))
            .unwrap_or_default()
    }

    /// A buffer, or a variable of the module with the type that the PTX gives it.
    pub(crate) fn resident(&mut self, name: &str) -> Result<Resident, Error> {
        if let Some(buffer) = self.buffers.get(name) {
            return Ok(buffer.clone());
        }
        let variable = self.variable(name)?.ok_or_else(|| {
            Error::Launch(format!("there is no buffer or variable named `{name}`"))
        })?;
        let element = element_of(variable.ty);
        Ok(Resident {
            address: self.backend.variable(&variable.name)?,
            element,
            shape: vec![variable.size() as usize / element.size()],
        })
    }

    /// The contents of a buffer or a variable. `selector` is its name, or its position among the
    /// last launch's arguments, counted from 0. A suffix such as `:f32` reads the bytes as that type.
    pub fn read(&mut self, selector: &str) -> Result<Array, Error> {
        let retyped = selector
            .rsplit_once(':')
            .and_then(|(name, element)| Some((name, Element::from_name(element)?)));
        let name = retyped.map_or(selector, |(name, _)| name);
        let name = match name.parse::<usize>() {
            Ok(index) => self
                .last_arguments
                .get(index)
                .cloned()
                .flatten()
                .ok_or_else(|| {
                    Error::Launch(format!(
                        "argument {index} of the last launch, counted from 0, is not a buffer"
                    ))
                })?,
            Err(_) => name.to_owned(),
        };
        let Resident {
            address,
            element,
            shape,
        } = self.resident(&name)?;
        let mut bytes = self
            .backend
            .read(address, shape.iter().product::<usize>() * element.size())?;
        let Some((_, element)) = retyped else {
            return Ok(Array {
                element,
                shape,
                bytes,
            });
        };
        bytes.truncate(bytes.len() / element.size() * element.size());
        Ok(Array {
            element,
            shape: vec![bytes.len() / element.size()],
            bytes,
        })
    }

    /// The contents of every buffer, and of every variable that the script set.
    pub fn buffers(&mut self) -> Result<Buffers, Error> {
        let names: Vec<_> = self.buffers.keys().cloned().collect();
        names
            .into_iter()
            .map(|name| self.read(&name).map(|array| (name, array)))
            .collect()
    }
}

pub(crate) fn element_of(ty: Type) -> Element {
    match ty {
        Type::F16 => Element::F16,
        Type::Bf16 => Element::Bf16,
        Type::F32 => Element::F32,
        Type::F64 => Element::F64,
        _ => Element::Integer {
            size: ty.bytes().min(8) as usize,
            signed: ty.is_signed(),
        },
    }
}
