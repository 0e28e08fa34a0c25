//! The tensor-core instructions: `wmma`, `mma` and the moves of 8 by 8 tiles.

use warpcc_ptx::{Opcode, Type};

use super::{Form, UNKNOWN};
use crate::decoder::{Decoded, Decoder};
use crate::operands::BAD_OPERAND;
use crate::{Fragment, Kind, Matrix, Number, Slot};

impl Form<'_> {
    /// M, N and K of `.m16n8k16`.
    fn shape(&self) -> Decoded<[usize; 3]> {
        let parse = |word: &str| {
            let (m, rest) = word.strip_prefix('m')?.split_once('n')?;
            let (n, k) = rest.split_once('k')?;
            let shape: [usize; 3] = [m.parse().ok()?, n.parse().ok()?, k.parse().ok()?];
            shape
                .iter()
                .all(|size| (4..=256).contains(size))
                .then_some(shape)
        };
        self.words
            .iter()
            .find_map(|word| parse(word))
            .ok_or_else(|| UNKNOWN.into())
    }

    /// The element formats named, some of which are no register's type.
    fn elements(&self) -> Vec<Number> {
        let element = |word: &str| match word {
            "e4m3" => Some(Number::E4m3),
            "e5m2" => Some(Number::E5m2),
            "s4" | "u4" => Some(Number::Integer {
                bits: 4,
                signed: word == "s4",
            }),
            "b1" => Some(Number::Integer {
                bits: 1,
                signed: false,
            }),
            _ => Type::from_text(word)
                .filter(|ty| ty.bits() <= 64)
                .map(Number::of),
        };
        self.words.iter().filter_map(|word| element(word)).collect()
    }
}

/// Which matrix of `d = a * b + c` a fragment holds; `d` has the role of `c`.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    A,
    B,
    C,
}

fn fragment(
    role: Role,
    [m, n, k]: [usize; 3],
    element: Number,
    slots: &[Slot],
) -> Decoded<Fragment> {
    let (rows, columns) = match role {
        Role::A => (m, k),
        Role::B => (n, k),
        Role::C => (m, n),
    };
    let capacity = slots.len() * 32 * (32 / element.bits() as usize).max(1);
    if rows % 8 != 0 || capacity < rows * columns {
        return Err(BAD_OPERAND.into());
    }
    Ok(Fragment {
        rows,
        columns,
        element,
        registers: slots.len(),
        is_accumulator: role == Role::C,
    })
}

impl Decoder<'_, '_> {
    pub(super) fn matrix(&mut self, form: &Form<'_>) -> Decoded {
        match form.opcode {
            Opcode::Ldmatrix | Opcode::Stmatrix => self.move_tiles(form),
            Opcode::Movmatrix => {
                let (results, sources) = (
                    [self.result(form.operand(0)?)?],
                    self.sources(form, 1, Type::B32)?,
                );
                self.emit(
                    Kind::Matrix(Box::new(Matrix::Transpose)),
                    &results,
                    &sources,
                );
                Ok(())
            }
            _ if form.has("load") || form.has("store") => self.transfer_fragment(form),
            _ => self.multiply_matrices(form),
        }
    }

    /// The results and the sources of the value that a load or a store moves.
    fn moved(&mut self, form: &Form<'_>, store: bool) -> Decoded<(Vec<Slot>, Vec<Slot>)> {
        Ok(match store {
            true => (
                Vec::new(),
                self.source_elements(form.operand(1)?, Type::B32)?,
            ),
            false => (self.result_elements(form.operand(0)?)?, Vec::new()),
        })
    }

    fn move_tiles(&mut self, form: &Form<'_>) -> Decoded {
        form.allow_only(&["m8n8", "x1", "x2", "x4", "trans", "shared::cta"])?;
        let store = form.opcode == Opcode::Stmatrix;
        let (base, access) =
            self.address(form.operand(usize::from(!store))?, form.space(), Type::B16)?;
        let (results, values) = self.moved(form, store)?;
        if results.len() + values.len() > 4 {
            return Err(BAD_OPERAND.into());
        }
        let matrix = Matrix::Tiles {
            access,
            transpose: form.has("trans"),
            store,
        };
        self.emit(
            Kind::Matrix(Box::new(matrix)),
            &results,
            &[&[base], &values[..]].concat(),
        );
        Ok(())
    }

    fn transfer_fragment(&mut self, form: &Form<'_>) -> Decoded {
        let store = form.has("store");
        let role = form.require(&[
            ("a", Role::A),
            ("b", Role::B),
            ("c", Role::C),
            ("d", Role::C),
        ])?;
        let (base, access) =
            self.address(form.operand(usize::from(!store))?, form.space(), Type::B8)?;
        let (results, values) = self.moved(form, store)?;
        let element = *form.elements().first().ok_or(UNKNOWN)?;
        let fragment = fragment(
            role,
            form.shape()?,
            element,
            if store { &values } else { &results },
        )?;
        let row_major = form.has("row") != (role == Role::B);
        let dense = if row_major {
            fragment.columns
        } else {
            fragment.rows
        };
        let stride = self.source_or(form.operands.get(2), dense as u64)?;
        let matrix = Matrix::Transfer {
            access,
            fragment,
            row_major,
            store,
        };
        self.emit(
            Kind::Matrix(Box::new(matrix)),
            &results,
            &[&[base, stride], &values[..]].concat(),
        );
        Ok(())
    }

    fn multiply_matrices(&mut self, form: &Form<'_>) -> Decoded {
        let shape = form.shape()?;
        let [d, a, b, c] = match form.elements()[..] {
            [d, c] if form.opcode == Opcode::Wmma => [d, Number::F16, Number::F16, c],
            [d, a, b, c] => [d, a, b, c],
            _ => return Err(UNKNOWN.into()),
        };
        // Sparse and scaled products have further operands, and sm_70's shape is four products.
        if form.operands.len() != 4 || shape == [8, 8, 4] && a == Number::F16 {
            return Err(UNKNOWN.into());
        }
        let results = self.result_elements(form.operand(0)?)?;
        let sources = form.operands[1..]
            .iter()
            .map(|operand| self.source_elements(operand, Type::B64));
        let sources = sources.collect::<Decoded<Vec<_>>>()?;
        let matrix = Matrix::Multiply {
            d: fragment(Role::C, shape, d, &results)?,
            a: fragment(Role::A, shape, a, &sources[0])?,
            b: fragment(Role::B, shape, b, &sources[1])?,
            c: fragment(Role::C, shape, c, &sources[2])?,
            saturate: form.has("satfinite"),
            xor: form.has("xor"),
        };
        self.emit(Kind::Matrix(Box::new(matrix)), &results, &sources.concat());
        Ok(())
    }
}
