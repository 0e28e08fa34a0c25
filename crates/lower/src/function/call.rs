//! Calls: direct, virtual, through pointers, and of intrinsics.

use smallvec::SmallVec;
use warpcc_ir::{self as ir, Flags, Intrinsic, Op, Value};
use warpcc_sema::program::{Call, Callee, Expr, FunctionId, Signature, Type, TypeKind};

use super::Lowering;
use super::cleanup::Lifetime;
use super::memory::Address;
use crate::abi::{FunctionAbi, Passing};
use crate::module::{FunctionKey, intrinsic_of, load_virtual_function, unpack_results};

type Operands = SmallVec<[Value; 8]>;

/// The arguments of a call, and the place for a result that is not a scalar.
#[derive(Clone, Copy, Default)]
pub struct CallSite<'e> {
    pub this: Option<Value>,
    pub arguments: &'e [Expr],
    pub argument_destructors: &'e [(usize, FunctionId)],
    pub result: Option<Address>,
    /// What the last argument has come to, if it was evaluated ahead of the others.
    pub last_argument: Option<&'e [Value]>,
}

impl<'e> CallSite<'e> {
    pub fn new(call: &'e Call, this: Option<Value>, result: Option<Address>) -> Self {
        CallSite {
            this,
            arguments: &call.arguments,
            argument_destructors: &call.argument_destructors,
            result,
            last_argument: None,
        }
    }

    fn destructor(&self, argument: usize) -> Option<FunctionId> {
        let mut all = self.argument_destructors.iter();
        all.find(|it| it.0 == argument).map(|it| it.1)
    }
}

impl Lowering<'_> {
    pub(super) fn call_for_value(&mut self, call: &Call, ty: ir::Type) -> Value {
        self.call(call, None)
            .unwrap_or_else(|| self.builder.func.poison(ty))
    }

    /// Makes a call. A scalar result is returned, and any other initialises `result`.
    pub(super) fn call(&mut self, call: &Call, result: Option<Address>) -> Option<Value> {
        let assigned = self.assigned_operands(call);
        let this = call.this.as_ref().map(|object| self.reference_to(object));
        let site = CallSite {
            last_argument: assigned.as_deref(),
            ..CallSite::new(call, this, result)
        };
        match &call.callee {
            &Callee::Direct(function) => match intrinsic_of(&self.program[function]) {
                Some(intrinsic) => self.call_intrinsic(intrinsic, function, &call.arguments),
                None => self.call_direct(function.into(), site),
            },
            &Callee::Virtual(function) => self.call_virtual(function, site),
            Callee::Pointer(pointer) => {
                let signature = self
                    .program
                    .types
                    .signature(self.program.types.pointee(pointer.ty)?)?;
                let target = self.value(pointer);
                self.call_indirect(target, signature, site)
            }
            Callee::MemberPointer(pointer) => {
                let TypeKind::MemberPointer { member, .. } = *self.program.types.kind(pointer.ty)
                else {
                    return None;
                };
                let (target, adjustment) = self.method_pointer_parts(pointer);
                let this = Some(self.build().ptr_add(this?, adjustment, Flags::INBOUNDS));
                self.call_indirect(
                    target,
                    self.program.types.signature(member)?,
                    CallSite { this, ..site },
                )
            }
        }
    }

    /// Evaluates the right operand of `call`, if that is an assignment.
    fn assigned_operands(&mut self, call: &Call) -> Option<Operands> {
        let (&Callee::Direct(function), true) = (&call.callee, call.is_assignment) else {
            return None;
        };
        let (last, mut operands) = (call.arguments.len() - 1, Operands::new());
        let declared = self.module.function(self.input, function.into());
        let ty = self.program.signature(function).parameters[last];
        let site = CallSite::new(call, None, None);
        let passing = &declared.abi.parameters[last];
        self.pass(
            &call.arguments[last],
            ty,
            passing,
            site.destructor(last),
            &mut operands,
        );
        Some(operands)
    }

    pub(super) fn call_direct(&mut self, key: FunctionKey, site: CallSite) -> Option<Value> {
        let function = &self.program[key.function];
        if let Some(label) = function
            .asm_label
            .as_deref()
            .filter(|label| label.starts_with("llvm."))
        {
            self.unsupported(&format!("the intrinsic `{label}`"), ir::Type::I32);
        }
        let declared = self.module.function(self.input, key);
        let operands = self.operands(&declared.abi, self.program.signature(key.function), site);
        let result = self.emit_call(Op::Call(declared.id), &operands, &declared.abi, site);
        if function.is_noreturn {
            self.enter_dead_code();
        }
        result
    }

    pub(super) fn call_virtual(&mut self, function: FunctionId, site: CallSite) -> Option<Value> {
        let slot = self.program.vtable_slot_index(function);
        let target = load_virtual_function(self.build(), site.this?, slot);
        self.call_indirect(target, self.program.signature(function), site)
    }

    fn call_indirect(
        &mut self,
        target: Value,
        signature: &Signature,
        site: CallSite,
    ) -> Option<Value> {
        let abi = FunctionAbi::new(
            self.program,
            signature,
            site.this.is_some(),
            self.input.device_convention(),
        );
        let mut operands = self.operands(&abi, signature, site);
        operands.insert(0, target);
        let op = Op::CallIndirect(self.builder.func.add_signature(abi.signature()));
        self.emit_call(op, &operands, &abi, site)
    }

    fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        function: FunctionId,
        arguments: &[Expr],
    ) -> Option<Value> {
        let ty = self.ir_type(self.program.signature(function).result);
        let operands: Operands = arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect();
        let may_approximate =
            intrinsic == Intrinsic::Sqrt && ty == ir::Type::F32 && !self.input.options.precise_sqrt;
        let flags = if may_approximate {
            Flags::AFN
        } else {
            Flags::NONE
        };
        let result = self
            .build()
            .emit(Op::Intrinsic(intrinsic), ty, &operands, flags);
        if intrinsic == Intrinsic::Trap {
            self.enter_dead_code();
        }
        Some(result)
    }

    fn operands(&mut self, abi: &FunctionAbi, signature: &Signature, site: CallSite) -> Operands {
        let mut operands: Operands = site.this.filter(|_| abi.has_this).into_iter().collect();
        if matches!(abi.result, Passing::Indirect) {
            let result = site
                .result
                .unwrap_or_else(|| self.allocate(signature.result));
            operands.push(self.generic(result));
        }
        let (named, extra) = site
            .arguments
            .split_at(abi.parameters.len().min(site.arguments.len()));
        for (index, (argument, passing)) in named.iter().zip(&abi.parameters).enumerate() {
            let (ty, destructor) = (signature.parameters[index], site.destructor(index));
            match site.last_argument.filter(|_| index + 1 == named.len()) {
                Some(ready) => operands.extend_from_slice(ready),
                None => self.pass(argument, ty, passing, destructor, &mut operands),
            }
        }
        if abi.is_variadic {
            operands.push(self.pack_arguments(extra));
        }
        operands
    }

    /// A buffer that holds the arguments for `...`, each at its natural alignment; null for none.
    pub(super) fn pack_arguments(&mut self, arguments: &[Expr]) -> Value {
        let (mut offsets, mut size, mut alignment) = (Vec::new(), 0_u64, 8);
        for argument in arguments {
            let offset = size.next_multiple_of(self.program.align_of(argument.ty));
            size = offset.saturating_add(self.program.size_of(argument.ty));
            alignment = alignment.max(self.program.align_of(argument.ty));
            offsets.push(offset);
        }
        if arguments.is_empty() {
            return self.zero_value(Type::NULLPTR);
        }
        let buffer = self.allocate_bytes(size, ir::Align::of_bytes(alignment));
        for (offset, argument) in offsets.into_iter().zip(arguments) {
            let slot = self.offset(buffer, offset as i64);
            self.initialize(argument, slot);
        }
        buffer.pointer
    }

    fn pass(
        &mut self,
        argument: &Expr,
        ty: Type,
        passing: &Passing,
        destructor: Option<FunctionId>,
        operands: &mut Operands,
    ) {
        match passing {
            Passing::Scalar(..) => operands.push(self.bound_value(ty, argument)),
            Passing::Pieces(pieces) => {
                let (object, _) = self.source_of(argument);
                operands.extend(self.load_pieces(object, pieces));
            }
            Passing::Copied(_) | Passing::Indirect => {
                operands.push(
                    self.temporary(argument, destructor, Lifetime::FullExpression)
                        .pointer,
                );
            }
        }
    }

    fn emit_call(
        &mut self,
        op: Op,
        operands: &[Value],
        abi: &FunctionAbi,
        site: CallSite,
    ) -> Option<Value> {
        let types: SmallVec<[ir::Type; 4]> = match &abi.result {
            &Passing::Scalar(ty, _) => {
                return Some(self.build().emit(op, ty, operands, Flags::NONE));
            }
            Passing::Pieces(pieces) => pieces.iter().map(|&(_, ty)| ty).collect(),
            Passing::Copied(_) | Passing::Indirect => SmallVec::new(),
        };
        let result = self
            .build()
            .emit(op, ir::Type::of_results(&types), operands, Flags::NONE);
        if let (Passing::Pieces(pieces), Some(object)) = (&abi.result, site.result) {
            let values = unpack_results(self.build(), result, &types);
            self.store_pieces(object, pieces, &values);
        }
        None
    }
}
