//! Adds instructions at a position, folding those whose operands are all constants.

use crate::{
    Access, Align, BinaryOp, Block, CastOp, Flags, FloatPredicate, Function, IntPredicate,
    Intrinsic, Location, Op, Space, Type, Value, fold,
};

/// A place for an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(Value),
    /// Ahead of everything in the block: for phis and allocas.
    Start(Block),
    /// At the end of a block that has no terminator yet.
    End(Block),
}

/// Builds instructions one after another. Since it folds, a result may be a constant.
pub struct Builder<'func> {
    pub func: &'func mut Function,
    pub position: Position,
    /// Given to each new instruction.
    pub location: Option<Location>,
}

impl<'func> Builder<'func> {
    pub fn at_end(func: &'func mut Function, block: Block) -> Self {
        Builder {
            func,
            position: Position::End(block),
            location: None,
        }
    }

    /// Builds ahead of `inst`, with its source location.
    pub fn before(func: &'func mut Function, inst: Value) -> Self {
        let location = func.location(inst);
        Builder {
            func,
            position: Position::Before(inst),
            location,
        }
    }

    /// Builds at the first place where `value` is available, with its source location.
    pub fn after(func: &'func mut Function, value: Value) -> Self {
        let block = func.block_of(value).unwrap_or(func.entry());
        let next = match func.next_inst(value) {
            Some(next) if func.op(value) != Op::Phi => next,
            _ => func.first_non_phi(block),
        };
        let location = func.location(value);
        Builder {
            func,
            position: Position::Before(next),
            location,
        }
    }

    pub fn before_terminator(func: &'func mut Function, block: Block) -> Self {
        let terminator = func.terminator(block);
        Builder::before(func, terminator)
    }

    /// Adds any instruction but a phi or a terminator, unless it folds.
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value], flags: Flags) -> Value {
        if let Some(constant) = fold::fold_values(self.func, op, ty, operands) {
            return self.func.make_constant(ty, constant);
        }
        let inst = self.func.create(op, ty, operands);
        self.func.set_flags(inst, flags);
        self.insert(inst, self.position)
    }

    fn insert(&mut self, inst: Value, position: Position) -> Value {
        self.func.set_location(inst, self.location);
        self.func.place(inst, position);
        inst
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value, flags: Flags) -> Value {
        self.emit(Op::Binary(op), self.func.ty(left), &[left, right], flags)
    }

    /// A binary operation whose right operand is an integer constant.
    pub fn binary_int(&mut self, op: BinaryOp, left: Value, right: i128, flags: Flags) -> Value {
        let right = self.func.int(self.func.ty(left), right);
        self.binary(op, left, right, flags)
    }

    /// Flips every bit.
    pub fn not(&mut self, value: Value) -> Value {
        self.binary_int(BinaryOp::Xor, value, -1, Flags::NONE)
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.emit(Op::ICmp(predicate), Type::I1, &[left, right], Flags::NONE)
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.emit(Op::FCmp(predicate), Type::I1, &[left, right], Flags::NONE)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(
            Op::Select,
            self.func.ty(if_true),
            &[condition, if_true, if_false],
            Flags::NONE,
        )
    }

    /// A conversion; to the value's own type it is no instruction.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        if self.func.ty(value) == ty {
            return value;
        }
        self.emit(Op::Cast(op), ty, &[value], Flags::NONE)
    }

    /// Truncates or extends an integer to `ty`.
    pub fn resize(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        let extend = if signed { CastOp::SExt } else { CastOp::ZExt };
        let narrows = ty.bits() < self.func.ty(value).bits();
        self.cast(if narrows { CastOp::Trunc } else { extend }, value, ty)
    }

    pub fn to_space(&mut self, pointer: Value, space: Space) -> Value {
        self.cast(CastOp::AddrSpace, pointer, Type::Ptr(space))
    }

    /// The same bits as another type of the same size.
    pub fn reinterpret(&mut self, value: Value, ty: Type) -> Value {
        match (self.func.ty(value), ty) {
            (from, to) if from == to => value,
            (Type::Ptr(_), _) => {
                let bits = self.cast(CastOp::PtrToInt, value, Type::I64);
                self.reinterpret(bits, ty)
            }
            (_, Type::Ptr(_)) => {
                let bits = self.cast(CastOp::Bitcast, value, Type::I64);
                self.cast(CastOp::IntToPtr, bits, ty)
            }
            _ => self.cast(CastOp::Bitcast, value, ty),
        }
    }

    pub fn freeze(&mut self, value: Value) -> Value {
        self.emit(Op::Freeze, self.func.ty(value), &[value], Flags::NONE)
    }

    /// What unset memory holds: `freeze poison`.
    pub fn unset(&mut self, ty: Type) -> Value {
        let poison = self.func.poison(ty);
        self.freeze(poison)
    }

    /// `base` plus an `i64` number of bytes; adding zero is no instruction.
    pub fn ptr_add(&mut self, base: Value, offset: Value, flags: Flags) -> Value {
        if self
            .func
            .as_int(offset)
            .is_some_and(|offset| offset.is_zero())
        {
            return base;
        }
        self.emit(Op::PtrAdd, self.func.ty(base), &[base, offset], flags)
    }

    /// An address inside the same object as `base`.
    pub fn field(&mut self, base: Value, offset: i64) -> Value {
        let offset = self.func.int(Type::I64, offset.into());
        self.ptr_add(base, offset, Flags::INBOUNDS)
    }

    /// Adds an alloca at the top of the entry block, wherever the builder stands.
    pub fn alloca(&mut self, size: u32, align: Align) -> Value {
        let alloca = self.func.create(Op::Alloca { size, align }, Type::PTR, &[]);
        self.insert(alloca, Position::Start(self.func.entry()))
    }

    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        self.emit(Op::Load(access), ty, &[address], Flags::NONE)
    }

    pub fn store(&mut self, address: Value, value: Value, access: Access) -> Value {
        self.emit(
            Op::Store(access),
            Type::Void,
            &[address, value],
            Flags::NONE,
        )
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, operands: &[Value]) -> Value {
        self.emit(Op::Intrinsic(intrinsic), ty, operands, Flags::NONE)
    }

    pub fn extract(&mut self, tuple: Value, index: u32, ty: Type) -> Value {
        self.emit(Op::Extract(index), ty, &[tuple], Flags::NONE)
    }

    pub fn extract_lane(&mut self, vector: Value, lane: u8) -> Value {
        self.emit(
            Op::ExtractLane(lane),
            self.func.ty(vector).scalar(),
            &[vector],
            Flags::NONE,
        )
    }

    /// A vector of type `ty` that holds `lanes`.
    pub fn vector(&mut self, ty: Type, lanes: &[Value]) -> Value {
        let empty = self.func.poison(ty);
        (0..).zip(lanes).fold(empty, |vector, (index, &lane)| {
            self.emit(Op::InsertLane(index), ty, &[vector, lane], Flags::NONE)
        })
    }

    /// Adds a phi at the top of `block`, wherever the builder stands.
    pub fn phi(&mut self, block: Block, ty: Type, inputs: &[(Block, Value)]) -> Value {
        let phi = self.func.create(Op::Phi, ty, &[]);
        for &(predecessor, value) in inputs {
            self.func.add_phi_input(phi, predecessor, value);
        }
        self.insert(phi, Position::Start(block))
    }

    /// Ends the block that the builder stands at the end of.
    pub fn terminate(&mut self, op: Op, operands: &[Value], targets: &[Block]) -> Value {
        let terminator = self.func.create_terminator(op, operands, targets);
        self.insert(terminator, self.position)
    }

    pub fn jump(&mut self, target: Block) -> Value {
        self.terminate(Op::Jump, &[], &[target])
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Value {
        self.terminate(Op::Branch, &[condition], &[if_true, if_false])
    }

    pub fn ret(&mut self, results: &[Value]) -> Value {
        self.terminate(Op::Return, results, &[])
    }
}
