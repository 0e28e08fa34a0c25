//! Variables with static storage, string literals and virtual tables.

use std::rc::Rc;

use warpcc_ir::{
    self as ir, Align, Contents, Global, GlobalId, Initializer, Relocation, Shape, Space, Symbol,
};
use warpcc_sema::constant::{Data, Pointer, Target};
use warpcc_sema::layout::{POINTER_SIZE, Placement, Vtable};
use warpcc_sema::program::{
    ClassId, ExprKind, Linkage, Parent, Program, Storage, Type, Variable, VariableId,
};
use warpcc_sema::{Sema, mangle};
use warpcc_source::{Diagnostic, Span};

use super::{Input, ModuleBuilder, Task};
use crate::{Options, abi};

/// All of a kernel's dynamic shared memory starts at one address, which is aligned like this.
const DYNAMIC_SHARED_ALIGNMENT: u64 = 16;

/// A virtual table pointer, and where in its object it goes.
pub struct VtableAddress {
    pub pointer_offset: i64,
    pub table: GlobalId,
    /// The offset of the first slot in `table`.
    pub first_slot: i64,
}

impl ModuleBuilder {
    /// The global for a variable. A constant of the host's, or a local table, gets a private copy.
    pub fn variable(&mut self, input: Input, id: VariableId, used_at: Span) -> GlobalId {
        if let Some(&known) = self.variables.get(&id) {
            return known;
        }
        let variable = &input.program[id];
        let name = mangle::variable_name(input.program, &input.session.names, id);
        let is_shared = variable.storage == Storage::Shared;
        let is_copy = matches!(variable.storage, Storage::Host | Storage::Automatic);
        let is_imported =
            !variable.is_defined && !is_copy && (is_shared || input.options.relocatable);
        let is_private = is_copy || name.is_private_to_file || !is_visible(input, variable);
        let minimum_alignment = if is_imported && is_shared {
            DYNAMIC_SHARED_ALIGNMENT
        } else {
            1
        };
        let mut shape = abi::shape(input.program, variable.ty);
        shape.align = shape.align.max(Align::of_bytes(
            variable
                .requested_alignment
                .unwrap_or(1)
                .max(minimum_alignment),
        ));
        let linkage = if is_private && !is_imported {
            ir::Linkage::Internal
        } else if input.options.relocatable
            && !is_imported
            && is_duplicated(input.program, variable)
        {
            ir::Linkage::Weak
        } else {
            ir::Linkage::External
        };
        let global = Global {
            name: name.text,
            space: match variable.storage {
                Storage::Shared => Space::Shared,
                Storage::Constant => Space::Constant,
                _ => Space::Global,
            },
            shape,
            linkage,
            contents: if is_imported {
                Contents::Imported
            } else {
                Contents::Unset
            },
            is_immutable: false,
            host_visible: false,
            is_managed: variable.storage == Storage::Managed,
        };
        let global = if is_imported {
            self.import(global)
        } else {
            self.add_global(global)
        };
        if !is_imported && !is_shared {
            self.queue.push_back(Task::Variable(id, global, used_at));
        }
        self.variables.insert(id, global);
        global
    }

    /// Declarations of one name are one variable, whatever their types.
    fn import(&mut self, global: Global) -> GlobalId {
        if let Some(&known) = self.imported_variables.get(&global.name) {
            let shape = &mut self.module.symbols[known].shape;
            shape.align = shape.align.max(global.shape.align);
            return known;
        }
        let name = global.name.clone();
        let id = self.add_global(global);
        self.imported_variables.insert(name, id);
        id
    }

    fn add_global(&mut self, mut global: Global) -> GlobalId {
        global.name = self.unique_name(global.name);
        self.module.add_global(global)
    }

    pub(super) fn define_variable(
        &mut self,
        sema: &mut Sema,
        options: &Options,
        id: VariableId,
        global: GlobalId,
        used_at: Span,
    ) {
        let variable = &sema.program[id];
        let is_copy = matches!(variable.storage, Storage::Host | Storage::Automatic);
        let value = if variable.is_defined || is_copy {
            sema.initial_value(id)
        } else {
            Ok(Rc::default())
        };
        let has_value = sema
            .variable_initializer(id)
            .is_some_and(|it| !matches!(*it.kind, ExprKind::Uninitialized));
        let input = Input::new(sema, options);
        let variable = &input.program[id];
        let initializer = match value {
            Ok(data) => self.initializer(input, &data, variable.span),
            Err(reason) => {
                let name = variable.name.map_or("", |name| &input.session.names[name]);
                let span = if used_at.is_none() {
                    variable.span
                } else {
                    used_at
                };
                let error = Diagnostic::error(
                    span,
                    format!("device code needs a constant value for `{name}`"),
                );
                self.diagnostics
                    .push(error.with_note(reason.span, reason.message));
                Initializer::default()
            }
        };
        let is_fixed = variable.ty.is_const()
            && !variable.ty.is_volatile()
            && !has_mutable_part(input.program, variable.ty);
        let global = &mut self.module.symbols[global];
        global.is_immutable = is_copy || is_fixed && has_value;
        global.contents = Contents::Data(initializer);
    }

    fn initializer(&mut self, input: Input, data: &Data, span: Span) -> Initializer {
        let relocate = |(&offset, pointer): (&u64, &Pointer)| {
            let (target, start) = self.symbol_of(input, &pointer.target, span)?;
            Some(Relocation {
                offset,
                target,
                addend: start + pointer.offset,
            })
        };
        Initializer {
            bytes: data.bytes.to_vec(),
            relocations: data.pointers.iter().filter_map(relocate).collect(),
        }
    }

    /// The symbol that a constant pointer points into, and the offset at which its target starts.
    fn symbol_of(&mut self, input: Input, target: &Target, span: Span) -> Option<(Symbol, i64)> {
        let global = match *target {
            Target::Function(function) => {
                return Some((
                    Symbol::Function(self.function(input, function.into()).id),
                    0,
                ));
            }
            Target::Method(function) => {
                return Some((
                    Symbol::Function(self.method_pointer_target(input, function)),
                    0,
                ));
            }
            Target::Vtable { class, index } => {
                let address = &self.vtables(input, class, Placement::whole(class))[index];
                return Some((Symbol::Global(address.table), address.first_slot));
            }
            Target::Variable(variable) if input.program[variable].storage == Storage::Shared => {
                self.diagnostics.push(Diagnostic::error(
                    span,
                    "the address of a `__shared__` variable is not a constant",
                ));
                return None;
            }
            Target::Variable(variable) => self.variable(input, variable, span),
            Target::String(ref text) => self.string(text, Align::of_bytes(4)),
            Target::Temporary(ref data) => self.temporary(input, data, span),
            Target::Nothing | Target::Local(_) | Target::Unknown => return None,
        };
        Some((Symbol::Global(global), 0))
    }

    pub fn string(&mut self, text: &Rc<[u8]>, align: Align) -> GlobalId {
        self.literal("$str", text, align)
    }

    /// Read-only bytes. Equal ones are stored once.
    pub fn literal(&mut self, name: &str, bytes: &Rc<[u8]>, align: Align) -> GlobalId {
        if let Some(&known) = self.literals.get(bytes) {
            let shape = &mut self.module.symbols[known].shape;
            shape.align = shape.align.max(align);
            return known;
        }
        let initializer = Initializer {
            bytes: bytes.to_vec(),
            relocations: Vec::new(),
        };
        let global = self.read_only_data(
            name.to_owned(),
            Shape {
                size: bytes.len() as u64,
                align,
            },
            initializer,
        );
        self.literals.insert(Rc::clone(bytes), global);
        global
    }

    fn temporary(&mut self, input: Input, data: &Rc<Data>, span: Span) -> GlobalId {
        if let Some(&known) = self.temporaries.get(&Rc::as_ptr(data)) {
            return known;
        }
        let initializer = self.initializer(input, data, span);
        // An object's size is a multiple of its alignment.
        let shape = Shape {
            size: data.size,
            align: Align::of_bytes(data.size).min(Align::of_bytes(128)),
        };
        let global = self.read_only_data("$temporary".to_owned(), shape, initializer);
        self.temporaries.insert(Rc::as_ptr(data), global);
        global
    }

    /// The table pointers that a constructor of `class` stores in its object.
    pub fn vtables(
        &mut self,
        input: Input,
        class: ClassId,
        placement: Placement,
    ) -> Rc<[VtableAddress]> {
        if let Some(known) = self.vtables.get(&(class, placement)) {
            return Rc::clone(known);
        }
        let mut addresses = Vec::new();
        for table in input.program.vtables(class, placement) {
            let bytes: Vec<u8> = table
                .prefix
                .iter()
                .flat_map(|word| word.to_le_bytes())
                .collect();
            let first_slot = bytes.len() as u64;
            let offsets = (first_slot..).step_by(POINTER_SIZE as usize);
            // A pure or host-only function has no body, and its slot stays null.
            let callable = offsets
                .zip(&table.slots)
                .filter(|(_, slot)| input.program[slot.function].body.is_some());
            let deallocator = self.deallocation_target(input, class).map(|target| {
                (
                    first_slot.wrapping_add_signed(Vtable::DEALLOCATOR_ENTRY),
                    target,
                )
            });
            let relocations = deallocator
                .into_iter()
                .chain(callable.map(|(offset, &slot)| (offset, self.slot_target(input, slot))))
                .map(|(offset, target)| Relocation {
                    offset,
                    target: Symbol::Function(target),
                    addend: 0,
                })
                .collect();
            let name = mangle::vtable_name(input.program, &input.session.names, class);
            let size = first_slot + POINTER_SIZE * table.slots.len() as u64;
            let shape = Shape {
                size,
                align: abi::alignment(input.program, Type::NULLPTR),
            };
            let global = self.read_only_data(name, shape, Initializer { bytes, relocations });
            addresses.push(VtableAddress {
                pointer_offset: table.pointer_offset,
                table: global,
                first_slot: first_slot as i64,
            });
        }
        Rc::clone(
            self.vtables
                .entry((class, placement))
                .or_insert(addresses.into()),
        )
    }

    fn read_only_data(&mut self, name: String, shape: Shape, initializer: Initializer) -> GlobalId {
        self.add_global(Global {
            name,
            space: Space::Global,
            shape,
            linkage: ir::Linkage::Internal,
            contents: Contents::Data(initializer),
            is_immutable: true,
            host_visible: false,
            is_managed: false,
        })
    }
}

/// Whether the host, or another file, can name the variable.
fn is_visible(input: Input, variable: &Variable) -> bool {
    let is_shared = variable.storage == Storage::Shared;
    match variable.parent {
        _ if variable.is_library || variable.linkage == Linkage::Internal => false,
        Parent::Function(_) => {
            input.options.relocatable && !is_shared && is_duplicated(input.program, variable)
        }
        Parent::Namespace(_) | Parent::Class(_) => input.options.relocatable || !is_shared,
    }
}

/// Whether other files may hold the same definition.
fn is_duplicated(program: &Program, variable: &Variable) -> bool {
    match variable.parent {
        Parent::Function(id) => {
            program[id].linkage != Linkage::Internal
                && (program[id].is_inline || program[id].instance.is_some())
        }
        Parent::Class(id) => program[id].instance.is_some(),
        Parent::Namespace(_) => variable.instance.is_some(),
    }
}

pub fn has_mutable_part(program: &Program, ty: Type) -> bool {
    let Some(class) = program.types.class(program.types.innermost_element(ty)) else {
        return false;
    };
    program[class]
        .bases
        .iter()
        .any(|base| has_mutable_part(program, program[base.class].ty))
        || program[class]
            .fields
            .iter()
            .any(|&id| program[id].is_mutable || has_mutable_part(program, program[id].ty))
}
