//! Prints a function's body, block by block.

use super::instruction::InstructionPrinter;
use super::symbols::results_type;
use super::{Line, Names, Printer};
use crate::{Function, Op, Type, Value};

impl Printer<'_> {
    pub(super) fn body(&mut self, func: &Function) -> Vec<Line> {
        let mut names = Names::new(func);
        let plain = |text| Line { text, inst: None };
        let mut lines = vec![plain(
            self.heading(&self.symbols[func.id()], Some((func, &names))),
        )];
        for block in func.blocks() {
            if block != func.entry() {
                lines.push(plain(String::new()));
            }
            lines.push(plain(format!("{}:", &names.block(block)[1..])));
            for inst in func.insts(block) {
                let mut texts = match func.view(inst) {
                    (Op::Return, results) if results.len() > 1 => {
                        self.tuple_return(func, &mut names, results)
                    }
                    _ => vec![self.instruction(func, &names, inst)],
                };
                if let Some(last) = texts.last_mut() {
                    *last += &self.attachments(func, inst);
                }
                lines.extend(texts.into_iter().map(|text| Line {
                    text: format!("  {text}"),
                    inst: Some(inst),
                }));
            }
        }
        lines.push(plain("}".to_owned()));
        lines
    }

    fn instruction(&mut self, func: &Function, names: &Names, inst: Value) -> String {
        let (symbols, intrinsics) = (self.symbols, &mut self.intrinsics);
        let text = InstructionPrinter {
            func,
            symbols,
            names,
            intrinsics,
            inst,
        }
        .text();
        match func.ty(inst) {
            Type::Void => text,
            _ => format!("{} = {text}", names.local(inst)),
        }
    }

    /// LLVM returns one value, so several results are first gathered into a struct.
    fn tuple_return(&self, func: &Function, names: &mut Names, results: &[Value]) -> Vec<String> {
        let ty = results_type(
            &results
                .iter()
                .map(|&result| func.ty(result))
                .collect::<Vec<_>>(),
        );
        let mut lines = Vec::new();
        let mut gathered = "poison".to_owned();
        for (index, &result) in results.iter().enumerate() {
            let (name, value) = (
                names.fresh("results"),
                names.value(func, self.symbols, result),
            );
            lines.push(format!(
                "{name} = insertvalue {ty} {gathered}, {} {value}, {index}",
                func.ty(result)
            ));
            gathered = name;
        }
        lines.push(format!("ret {ty} {gathered}"));
        lines
    }
}
