//! The module's variables, and their first values.
//!
//! A variable is an array of bytes, or of 64-bit words if it holds addresses. An address at an odd
//! offset, in a packed struct, is written one byte at a time.

use crate::{Context, abi, types};
use rustc_hash::FxHashSet;
use warpcc_ir::{Contents, GlobalId, Initializer, Linkage, Relocation, Space, Symbol, Symbols};
use warpcc_ptx::{self as ptx, Variable};
use warpcc_target::PtxVersion;

const ADDRESS_BYTES: u64 = 8;

/// The variables, each after those whose addresses it holds, since PTX wants a name declared
/// before it is used. A cycle is broken by declaring one of its variables `.extern` first.
pub fn declare_all(context: &Context, version: &mut PtxVersion) -> Vec<Variable> {
    let mut variables = Vec::new();
    let (mut entered, mut declared) = (FxHashSet::default(), FxHashSet::default());
    let mut needs_visibility = FxHashSet::default();
    for (root, _) in context.symbols.globals() {
        let mut path = Vec::new();
        if entered.insert(root) {
            path.push((root, relocations(context.symbols, root).iter()));
        }
        while let Some((id, remaining)) = path.last_mut() {
            match remaining.next().map(|relocation| relocation.target) {
                Some(Symbol::Global(target)) if entered.insert(target) => {
                    path.push((target, relocations(context.symbols, target).iter()));
                }
                Some(Symbol::Global(target)) if declared.insert(target) => {
                    needs_visibility.insert(target);
                    let definition = declare(context, target, version);
                    variables.push(Variable {
                        linkage: Some(ptx::Linkage::Extern),
                        initializer: None,
                        ..definition
                    });
                }
                Some(_) => {}
                None => {
                    let mut variable = declare(context, *id, version);
                    if needs_visibility.contains(id) {
                        variable.linkage.get_or_insert(ptx::Linkage::Visible);
                    }
                    variables.push(variable);
                    declared.insert(*id);
                    path.pop();
                }
            }
        }
    }
    variables
}

pub fn relocations(symbols: &Symbols, id: GlobalId) -> &[Relocation] {
    match &symbols[id].contents {
        Contents::Data(initializer) => &initializer.relocations,
        Contents::Imported | Contents::Unset => &[],
    }
}

fn declare(context: &Context, id: GlobalId, version: &mut PtxVersion) -> Variable {
    let global = &context.symbols[id];
    let space = types::state_space(global.space).unwrap_or(ptx::Space::Global);
    let size = global.shape.size.max(1);
    let mut variable = Variable::bytes(
        space,
        global.shape.align.bytes() as u32,
        context.names.of(Symbol::Global(id)),
        Some(size),
    );
    variable.managed = global.is_managed;
    variable.linkage = abi::defined_linkage(global.linkage, context.options);
    match &global.contents {
        Contents::Imported => {
            variable.linkage = Some(ptx::Linkage::Extern);
            if global.space == Space::Shared || global.shape.size == 0 {
                variable.dimensions = vec![None];
            }
        }
        Contents::Data(data) if global.space != Space::Shared => {
            initialize(&mut variable, data, context, version)
        }
        Contents::Data(_) | Contents::Unset => {}
    }
    if global.is_managed && global.linkage != Linkage::Internal {
        variable.linkage.get_or_insert(ptx::Linkage::Visible);
    }
    variable
}

/// Trailing zeros are left out.
fn initialize(
    variable: &mut Variable,
    data: &Initializer,
    context: &Context,
    version: &mut PtxVersion,
) {
    let bytes = &data.bytes[..data
        .bytes
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 1)];
    let Some(last) = data.relocations.last() else {
        variable.initializer = (!bytes.is_empty()).then(|| ptx::Initializer::Bytes(bytes.to_vec()));
        return;
    };
    let offsets = data.relocations.iter().map(|relocation| relocation.offset);
    let is_in_words = offsets
        .chain([variable.size()])
        .all(|offset| offset.is_multiple_of(ADDRESS_BYTES));
    let unit = if is_in_words { ADDRESS_BYTES } else { 1 };
    let little_endian = |chunk: &[u8]| {
        chunk
            .iter()
            .rev()
            .fold(0, |word, &byte| word << 8 | i64::from(byte))
    };
    let mut elements: Vec<_> = bytes
        .chunks(unit as usize)
        .map(|chunk| ptx::Initializer::Int(little_endian(chunk)))
        .collect();
    elements.resize(
        elements
            .len()
            .max(((last.offset + ADDRESS_BYTES) / unit) as usize),
        ptx::Initializer::Int(0),
    );
    for relocation in &data.relocations {
        let address = ptx::Initializer::Address {
            name: context.names.of(relocation.target).to_owned(),
            generic: matches!(relocation.target, Symbol::Global(_)),
            offset: relocation.addend,
        };
        if is_in_words {
            elements[(relocation.offset / unit) as usize] = address;
            continue;
        }
        for byte in 0..ADDRESS_BYTES {
            elements[(relocation.offset + byte) as usize] =
                ptx::Initializer::Masked(0xFF << (8 * byte), Box::new(address.clone()));
        }
        *version = PtxVersion(7, 1).max(*version);
    }
    variable.dimensions = vec![Some(variable.size() / unit)];
    variable.align = variable.align.max(Some(unit as u32));
    variable.ty = types::integer(8 * unit as u32, false);
    variable.initializer = Some(ptx::Initializer::List(elements));
}
