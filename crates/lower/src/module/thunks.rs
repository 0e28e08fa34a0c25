//! Small functions that the source never wrote, which pass their arguments on to something else.

use warpcc_ir::{
    self as ir, Access, Builder, Declaration, Flags, FuncId, IntPredicate, Intrinsic, Op,
    Signature, Value,
};
use warpcc_sema::layout::{POINTER_SIZE, ResultAdjustment, VtableSlot};
use warpcc_sema::program::{ClassId, ExecutionSpace, FunctionId};

use super::{DeclaredFunction, Input, ModuleBuilder};
use crate::abi::FunctionAbi;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Thunk {
    /// Moves `this` from a base to the overrider's class.
    Adjusting(VtableSlot),
    /// Makes a virtual call, for a pointer to a virtual member function.
    Dispatching(FunctionId),
    /// Passes an object to the `operator delete` of its class, with its size if that is wanted.
    Deallocating(ClassId),
}

impl ModuleBuilder {
    /// What a slot of a virtual table points to.
    pub(super) fn slot_target(&mut self, input: Input, slot: VtableSlot) -> FuncId {
        let callee = self.function(input, slot.function.into()).id;
        if slot.this_adjustment == 0 && !slot.result_adjustment.is_needed() {
            return callee;
        }
        let signature = self.module.symbols[callee].signature.clone();
        self.thunk(
            Thunk::Adjusting(slot),
            signature,
            |builder, signature, mut arguments| {
                arguments[0] = builder.field(arguments[0], slot.this_adjustment);
                let mut results = call(builder, Op::Call(callee), signature, &arguments);
                if slot.result_adjustment.is_needed() {
                    results[0] = adjust_result(builder, results[0], slot.result_adjustment);
                }
                results
            },
        )
    }

    /// What frees an object of `class` after a virtual destructor, if the class has its own way.
    pub(super) fn deallocation_target(&mut self, input: Input, class: ClassId) -> Option<FuncId> {
        let program = input.program;
        let function = program[class]
            .deallocator
            .filter(|&id| program[id].space != ExecutionSpace::Host)?;
        let callee = self.function(input, function.into());
        let size = program.size_of(program[class].ty);
        Some(self.thunk(
            Thunk::Deallocating(class),
            deallocation_signature(),
            |builder, _, arguments| {
                deallocate(builder, &callee, arguments[0], size);
                Vec::new()
            },
        ))
    }

    /// The function whose address a pointer to the member `function` holds.
    pub fn method_pointer_target(&mut self, input: Input, function: FunctionId) -> FuncId {
        if !input.program[function].is_virtual {
            return self.function(input, function.into()).id;
        }
        let abi = FunctionAbi::new(
            input.program,
            input.program.signature(function),
            true,
            input.device_convention(),
        );
        self.thunk(
            Thunk::Dispatching(function),
            abi.signature(),
            |builder, signature, mut arguments| {
                let slot = input.program.vtable_slot_index(function);
                arguments.insert(0, load_virtual_function(builder, arguments[0], slot));
                let op = Op::CallIndirect(builder.func.add_signature(signature.clone()));
                call(builder, op, signature, &arguments)
            },
        )
    }

    /// A function that runs an intrinsic, for code that takes the address of one such as `sqrtf`.
    pub(super) fn intrinsic_wrapper(
        &mut self,
        intrinsic: Intrinsic,
        signature: Signature,
    ) -> FuncId {
        self.forwarder("$intrinsic", signature, |builder, signature, arguments| {
            call(builder, Op::Intrinsic(intrinsic), signature, &arguments)
        })
    }

    fn thunk(&mut self, thunk: Thunk, signature: Signature, body: impl Forward) -> FuncId {
        if let Some(&known) = self.thunks.get(&thunk) {
            return known;
        }
        let id = self.forwarder("$thunk", signature, body);
        self.thunks.insert(thunk, id);
        id
    }

    fn forwarder(&mut self, name: &str, signature: Signature, body: impl Forward) -> FuncId {
        let declaration = Declaration::new(self.unique_name(name.to_owned()), signature.clone());
        let id = self.module.declare(Declaration {
            linkage: ir::Linkage::Internal,
            ..declaration
        });
        let mut func = ir::Function::new(id, &signature);
        let (entry, parameters) = (func.entry(), func.params().to_vec());
        let mut builder = Builder::at_end(&mut func, entry);
        let results = body(&mut builder, &signature, parameters);
        builder.ret(&results);
        self.module.define(func);
        id
    }
}

/// Builds a forwarder's body from its parameters, and yields its results.
trait Forward: FnOnce(&mut Builder, &Signature, Vec<Value>) -> Vec<Value> {}
impl<F: FnOnce(&mut Builder, &Signature, Vec<Value>) -> Vec<Value>> Forward for F {}

fn call(builder: &mut Builder, op: Op, signature: &Signature, operands: &[Value]) -> Vec<Value> {
    let result = builder.emit(
        op,
        ir::Type::of_results(&signature.results),
        operands,
        Flags::NONE,
    );
    unpack_results(builder, result, &signature.results)
}

/// Returns a null pointer as it is, and goes on with any other.
fn adjust_result(builder: &mut Builder, mut object: Value, adjustment: ResultAdjustment) -> Value {
    let [if_null, otherwise] = ["null", "adjust"].map(|name| builder.func.append_block(name));
    let null = builder.func.zero(ir::Type::PTR);
    let is_null = builder.icmp(IntPredicate::Eq, object, null);
    builder.branch(is_null, if_null, otherwise);
    Builder::at_end(builder.func, if_null).ret(&[null]);
    builder.position = ir::Position::End(otherwise);
    if let Some(entry) = adjustment.virtual_base_entry {
        let distance = load_vtable_entry(builder, object, entry, ir::Type::I64);
        object = builder.ptr_add(object, distance, Flags::INBOUNDS);
    }
    builder.field(object, adjustment.offset)
}

/// That of the function in a virtual table that frees the object.
pub fn deallocation_signature() -> Signature {
    Signature::new(&[ir::Type::PTR], &[])
}

/// Calls an `operator delete`, which may or may not take the size.
pub fn deallocate(builder: &mut Builder, callee: &DeclaredFunction, start: Value, size: u64) {
    let operands = [start, builder.func.int(ir::Type::I64, size.into())];
    let taken = callee.abi.parameters.len().min(operands.len());
    builder.emit(
        Op::Call(callee.id),
        ir::Type::Void,
        &operands[..taken],
        Flags::NONE,
    );
}

/// The separate values that a call or an `asm` with these result types yields.
pub fn unpack_results(builder: &mut Builder, result: Value, types: &[ir::Type]) -> Vec<Value> {
    match types {
        [_] => vec![result],
        _ => (0..)
            .zip(types)
            .map(|(index, &ty)| builder.extract(result, index, ty))
            .collect(),
    }
}

/// Reads the word of `object`'s virtual table that lies `offset` bytes from the first slot.
pub fn load_vtable_entry(builder: &mut Builder, object: Value, offset: i64, ty: ir::Type) -> Value {
    let access = Access::natural(ir::Type::PTR);
    let table = builder.load(ir::Type::PTR, object, access);
    let entry = builder.field(table, offset);
    builder.load(ty, entry, access)
}

pub fn load_virtual_function(builder: &mut Builder, object: Value, slot: usize) -> Value {
    load_vtable_entry(
        builder,
        object,
        slot as i64 * POINTER_SIZE as i64,
        ir::Type::PTR,
    )
}
