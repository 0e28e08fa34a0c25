//! Prints the typed tree for `--emit=ast`: one node a line, indented under its parent.
//!
//! ```text
//! kernel scale : void (float *)
//!   parameter x : float *
//!   expression
//!     convert Discard : void
//!       update Multiply : lvalue float
//! ```

use std::fmt::Write;

use warpcc_sema::Sema;
use warpcc_sema::program::{
    Callee, Category, Conversion, ExecutionSpace, Expr, ExprKind, FunctionId, InitializerTarget,
    Node, Stmt, StmtKind, Subobject, Type, VariableId,
};

/// Deeper nodes are not indented further, so that the text stays linear in the size of the tree.
const MAX_INDENT: usize = 100;

/// The user's device variables, and each of the user's functions that was checked.
pub fn print_tree(sema: &Sema) -> String {
    let mut printer = Printer {
        sema,
        text: String::new(),
    };
    for &variable in &sema.program.device_variables {
        printer.line(0, &printer.variable("variable", variable));
        sema.program[variable]
            .initializer
            .iter()
            .for_each(|value| printer.node(1, Node::Expr(value)));
    }
    for (id, _) in sema
        .program
        .functions
        .iter()
        .filter(|(_, function)| !function.is_library)
    {
        printer.function(id);
    }
    printer.text
}

struct Printer<'a> {
    sema: &'a Sema<'a>,
    text: String,
}

impl<'a> Printer<'a> {
    fn function(&mut self, id: FunctionId) {
        let (sema, function) = (self.sema, &self.sema.program[id]);
        let Some(body) = &function.body else { return };
        let kind = if function.space == ExecutionSpace::Kernel {
            "kernel"
        } else {
            "function"
        };
        self.line(
            0,
            &format!("{kind} {} : {}", sema.show(id), sema.show(function.ty)),
        );
        for &parameter in &body.parameters {
            self.line(1, &self.variable("parameter", parameter));
        }
        for (target, value) in &body.initializers {
            let name = match target {
                &InitializerTarget::Subobject(part) => self.part(part),
                InitializerTarget::Nested(path) => path
                    .last()
                    .map(|&field| self.part(Subobject::Field(field)))
                    .unwrap_or_default(),
                InitializerTarget::Whole => "*this".to_owned(),
            };
            self.line(1, &format!("initialize {name}"));
            self.node(2, Node::Expr(value));
        }
        body.statements
            .iter()
            .for_each(|statement| self.node(1, Node::Stmt(statement)));
        for &(part, _) in &body.destructors {
            self.line(1, &format!("destroy {}", self.part(part)));
        }
    }

    fn node(&mut self, depth: usize, node: Node<'a>) {
        let label = match node {
            Node::Stmt(statement) => self.statement(statement),
            Node::Expr(expr) => {
                let category = match expr.category {
                    Category::Lvalue => "lvalue ",
                    Category::Xvalue => "xvalue ",
                    Category::Prvalue => "",
                };
                format!(
                    "{} : {category}{}",
                    self.expression(expr),
                    self.sema.show(expr.ty)
                )
            }
        };
        self.line(depth, &label);
        node.for_each_child(&self.sema.program, &mut |child| self.node(depth + 1, child));
    }

    fn statement(&self, statement: &Stmt) -> String {
        let word = match &statement.kind {
            &StmtKind::Declare(variable) => return self.variable("declare", variable),
            StmtKind::Switch { cases, .. } => return format!("switch {cases:?}"),
            StmtKind::Case(index) => return format!("case #{index}"),
            &StmtKind::Label(name) => return format!("label {}", self.sema.show(name)),
            &StmtKind::Goto(name) => return format!("goto {}", self.sema.show(name)),
            StmtKind::Asm(asm) => return format!("asm {:?}", asm.template),
            StmtKind::Loop(repeated) if repeated.tests_first => "loop",
            StmtKind::Loop(_) => "do-loop",
            StmtKind::Expr(_) => "expression",
            StmtKind::Block(_) => "block",
            StmtKind::If { .. } => "if",
            StmtKind::Default => "default",
            StmtKind::Break => "break",
            StmtKind::Continue => "continue",
            StmtKind::Return { .. } => "return",
        };
        word.to_owned()
    }

    fn expression(&self, expr: &Expr) -> String {
        use ExprKind::*;
        let sema = self.sema;
        match *expr.kind {
            Integer(value) => format!("integer {value}"),
            Float(bits) if expr.ty.unqualified() == Type::FLOAT => {
                format!("float {:?}", f32::from_bits(bits as u32))
            }
            Float(bits) if sema.program.size_of(expr.ty) >= 8 => {
                format!("float {:?}", f64::from_bits(bits))
            }
            Float(bits) => format!("float {bits:#06x}"),
            String(ref bytes) => format!("string \"{}\"", bytes.escape_ascii()),
            Variable(variable) => format!("variable {}", sema.show(variable)),
            Function(function) => format!("function {}", sema.show(function)),
            MethodPointer(function) => format!("member-pointer {}", sema.show(function)),
            FieldPointer(field) => format!("member-pointer {}", self.part(Subobject::Field(field))),
            Field { field, .. } => format!("field {}", self.part(Subobject::Field(field))),
            SpecialRegister(register, axis) => {
                format!("register {register:?}.{}", char::from(b'x' + axis))
            }
            Convert(Conversion::ToBase { .. }, _) => "convert ToBase".to_owned(),
            Convert(Conversion::ToDerived { .. }, _) => "convert ToDerived".to_owned(),
            Convert(conversion, _) => format!("convert {conversion:?}"),
            Unary(op, _) => format!("unary {op:?}"),
            Binary(op, ..) => format!("binary {op:?}"),
            Compare(comparison, ..) => format!("compare {comparison:?}"),
            Update { op, is_postfix, .. } => {
                format!("{}update {op:?}", if is_postfix { "postfix-" } else { "" })
            }
            Builtin(builtin, _) => format!("builtin {builtin:?}"),
            Call(ref call) | Construct { ref call, .. } => match call.callee {
                Callee::Direct(function) => format!("call {}", sema.show(function)),
                Callee::Virtual(function) => format!("virtual-call {}", sema.show(function)),
                Callee::Pointer(_) | Callee::MemberPointer(_) => "indirect-call".to_owned(),
            },
            ref other => plain_label(other).to_owned(),
        }
    }

    fn variable(&self, role: &str, id: VariableId) -> String {
        format!(
            "{role} {} : {}",
            self.sema.show(id),
            self.sema.show(self.sema.program[id].ty)
        )
    }

    fn part(&self, part: Subobject) -> String {
        match part {
            Subobject::Base(class) => self.sema.show(class),
            Subobject::Field(field) => self.sema.show(self.sema.program[field].name),
        }
    }

    fn line(&mut self, depth: usize, label: &str) {
        let _ = writeln!(
            self.text,
            "{:indent$}{label}",
            "",
            indent = 2 * depth.min(MAX_INDENT)
        );
    }
}

/// The label of an expression that its children describe in full.
fn plain_label(kind: &ExprKind) -> &'static str {
    use ExprKind::*;
    match kind {
        Zero => "zero",
        Uninitialized => "uninitialized",
        Deref(_) => "dereference",
        MemberAt { .. } => "member-at",
        Temporary { .. } => "temporary",
        This => "this",
        Load(_) => "load",
        AddressOf(_) => "address-of",
        PointerAdd {
            subtract: false, ..
        } => "pointer-add",
        PointerAdd { .. } => "pointer-subtract",
        PointerDifference(..) => "pointer-difference",
        And(..) => "and",
        Or(..) => "or",
        Conditional { .. } => "conditional",
        Comma(..) => "comma",
        Assign { .. } => "assign",
        Aggregate(_) => "aggregate",
        Array { .. } => "array",
        ArrayCopy { .. } => "array-copy",
        SourceElement => "source-element",
        DefaultMember(_) => "default-member",
        New { .. } => "new",
        Delete { .. } => "delete",
        Block { .. } => "statement-expression",
        _ => "unknown",
    }
}
