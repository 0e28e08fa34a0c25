//! Chooses the operations for each instruction, by family.

mod arithmetic;
mod asynchronous;
mod control;
mod data;
mod image;
mod matrix;
mod memory;
mod video;

use warpcc_ptx::{Comparison, Function, Instruction, Modifier, Opcode, Operand, Space, Type};

use crate::decoder::{Decoded, Decoder};
use crate::operands::BAD_OPERAND;
use crate::{FloatMode, Kind, Rounding, Scalar};

const UNKNOWN: &str = "the simulator does not know this instruction";

/// An instruction, with its modifiers spelt out so that they can be asked for by name.
pub struct Form<'a> {
    pub opcode: Opcode,
    pub words: Vec<&'a str>,
    pub types: Vec<Type>,
    pub operands: &'a [Operand],
}

impl<'a> Form<'a> {
    fn new(function: &'a Function, instruction: &'a Instruction) -> Self {
        let modifiers = instruction.modifiers.iter();
        let types = modifiers.clone().filter_map(|modifier| match modifier {
            Modifier::Type(ty) => Some(*ty),
            _ => None,
        });
        Self {
            opcode: instruction.opcode,
            words: modifiers
                .map(|&modifier| function.modifier_text(modifier))
                .collect(),
            types: types.collect(),
            operands: &instruction.operands,
        }
    }

    pub fn operand(&self, index: usize) -> Decoded<&'a Operand> {
        self.operands.get(index).ok_or_else(|| BAD_OPERAND.into())
    }

    fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    fn ty(&self, index: usize) -> Decoded<Type> {
        self.types.get(index).copied().ok_or_else(|| UNKNOWN.into())
    }

    /// The choice that goes with the first modifier that has one.
    fn choose<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        self.words
            .iter()
            .find_map(|word| choices.iter().find(|(name, _)| name == word))
            .map(|choice| choice.1)
    }

    fn require<T: Copy>(&self, choices: &[(&str, T)]) -> Decoded<T> {
        self.choose(choices).ok_or_else(|| UNKNOWN.into())
    }

    /// The state spaces named, without sub-spaces such as `::cta`.
    fn spaces(&self) -> impl Iterator<Item = Space> {
        self.words
            .iter()
            .filter_map(|word| Space::from_text(word.split("::").next()?))
    }

    fn space(&self) -> Option<Space> {
        self.spaces().next()
    }

    fn comparison(&self) -> Decoded<Comparison> {
        let named = self
            .words
            .iter()
            .find_map(|word| Comparison::from_text(word));
        named.map_or_else(
            || self.require(&[("lo", Comparison::Lt), ("hi", Comparison::Gt)]),
            Ok,
        )
    }

    fn float_mode(&self) -> FloatMode {
        let rounding = self.words.iter().find_map(|&word| match word {
            "rz" | "rzi" => Some(Rounding::TowardZero),
            "rm" | "rmi" => Some(Rounding::Down),
            "rp" | "rpi" => Some(Rounding::Up),
            "rna" => Some(Rounding::NearestAway),
            _ => None,
        });
        FloatMode {
            rounding: rounding.unwrap_or_default(),
            flush: self.has("ftz"),
            saturate: self.has("sat"),
            finite: self.has("satfinite"),
            relu: self.has("relu"),
        }
    }

    /// Refuses a modifier that is neither a common one nor listed, since it may change the result.
    fn allow_only(&self, rare: &[&str]) -> Decoded {
        match self
            .words
            .iter()
            .find(|word| Modifier::from_text(word).is_none() && !rare.contains(word))
        {
            Some(word) => Err(format!("the simulator does not know `.{word}` here")),
            None => Ok(()),
        }
    }
}

impl<'a> Decoder<'a, '_> {
    /// Emits at least one operation for the instruction.
    pub fn select(&mut self, instruction: &'a Instruction) -> Decoded {
        use Opcode::*;
        let form = &Form::new(self.function, instruction);
        match form.opcode {
            Mov => self.mov(form),
            Cvt => self.convert(form),
            Cvta | Isspacep => self.address_space(form),
            Set | Setp => self.compare(form),
            Selp | Slct => self.choose(form),
            Ld | Ldu | St => self.load_or_store(form),
            Atom | Red => self.atomic(form),
            Cp => self.copy(form),
            Mbarrier => self.memory_barrier(form),
            Alloca | StackSave | StackRestore => self.stack(form),
            Bra | Brx => self.branch(form),
            Call => self.call(form),
            Bar | Barrier => self.barrier(form),
            Shfl | Vote | Match | Redux | Activemask | Elect => self.collective(form),
            Wmma | Mma | Ldmatrix | Stmatrix | Movmatrix => self.matrix(form),
            Tex | Tld4 | Txq | Suld | Sust | Suq => self.image(form),
            Ret => self.bare(Kind::Return),
            Exit => self.bare(Kind::Exit),
            Trap | Brkpt => self.bare(Kind::Trap),
            Membar | Fence => self.bare(Kind::Fence),
            Nanosleep => self.bare(Kind::Sleep),
            Prefetch => self.bare(Kind::Nothing),
            Other(name) => match self.function.text(name) {
                "griddepcontrol" | "pmevent" | "prefetchu" | "applypriority" | "discard"
                | "setmaxnreg" | "createpolicy" => self.bare(Kind::Nothing),
                // Each block is a cluster of its own, so any address is already that of block 0.
                "mapa" => self.mov(form),
                "getctarank" => {
                    let zero = self.constant(0);
                    self.assign(form, Scalar::Move, &[zero])
                }
                name => self.video(name, form),
            },
            _ if form.ty(0)?.is_float() => self.float_arithmetic(form),
            _ => self.integer_arithmetic(form),
        }
    }

    fn bare(&mut self, kind: Kind) -> Decoded {
        self.emit(kind, &[], &[]);
        Ok(())
    }
}
