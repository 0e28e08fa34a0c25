//! The parser against a stand-in checker, which tells a name's kind by its spelling: `T` and `Vec`
//! are types, `Box` is a class template, `get` is a function template, `std` and `mystery` are
//! unknown, and every other name is a value.

use warpcc_preprocess::{NoLibrary, Options, preprocess};
use warpcc_source::{FileOrigin, Interner, Session, Symbol};
use warpcc_syntax::ast::{
    DeclKind, Derivation, Expr, ExprKind, Literal, LoopKind, Name, StmtKind, TypeOrExpr,
};
use warpcc_syntax::{NameKind, NameQuery, Names, TokenRange};

struct Spellings(Interner);

impl Names for Spellings {
    fn classify(&mut self, query: NameQuery<'_>) -> NameKind {
        match &self.0[query.identifier] {
            _ if !query.qualifiers.is_empty() => NameKind::Unknown,
            "T" | "Vec" => NameKind::Type,
            "Box" => NameKind::TypeTemplate,
            "get" => NameKind::ValueTemplate,
            "std" | "mystery" => NameKind::Unknown,
            _ => NameKind::Value,
        }
    }

    fn spelling(&self, symbol: Symbol) -> &str {
        &self.0[symbol]
    }
}

fn tokens(source: &str) -> (TokenRange, Spellings) {
    let mut session = Session::new();
    let file = session
        .sources
        .add("test.cu", source.to_owned(), FileOrigin::Main)
        .unwrap();
    let tokens = preprocess(&mut session, file, &Options::default(), &NoLibrary).tokens;
    (TokenRange::new(tokens), Spellings(session.names))
}

impl Spellings {
    /// The last part of a name, with `t` or `v` for each template argument.
    fn name(&self, name: &Name) -> String {
        let word = name
            .last
            .identifier()
            .map_or("operator", |symbol| &self.0[symbol]);
        let Some(arguments) = &name.last.arguments else {
            return word.to_owned();
        };
        let kinds = arguments.iter().map(|it| {
            if matches!(it.value, TypeOrExpr::Type(_)) {
                't'
            } else {
                'v'
            }
        });
        format!("{word}<{}>", String::from_iter(kinds))
    }

    fn node<'a>(&self, head: &str, operands: impl IntoIterator<Item = &'a Expr>) -> String {
        let operands = operands
            .into_iter()
            .map(|operand| " ".to_owned() + &self.shape(operand));
        format!("({head}{})", String::from_iter(operands))
    }

    /// An expression in prefix notation.
    fn shape(&self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Name(name) => self.name(name),
            ExprKind::Literal(Literal::Integer(integer)) => integer.value.to_string(),
            ExprKind::Paren(inner) => self.shape(inner),
            ExprKind::Unary(op, operand) => self.node(op.operator().spelling(), [&**operand]),
            ExprKind::Binary(op, left, right) => self.node(op.spelling(), [&**left, right]),
            ExprKind::Assign(op, left, right) => self.node(
                op.map_or("=", |op| op.assignment_spelling()),
                [&**left, right],
            ),
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } => self.node(
                "?",
                [&**condition]
                    .into_iter()
                    .chain(then.as_deref())
                    .chain([&**otherwise]),
            ),
            ExprKind::Call { callee, arguments } => self.node(&self.shape(callee), arguments),
            ExprKind::Launch { configuration, .. } => self.node("launch", configuration),
            ExprKind::Member { name, .. } => format!(".{}", self.name(name)),
            ExprKind::Cast(_, _, operand) => self.node("cast", [&**operand]),
            ExprKind::Construct { arguments, .. } => self.node("construct", arguments),
            ExprKind::Fold { left, right, .. } => {
                self.node("fold", left.iter().chain(right).map(|it| &**it))
            }
            ExprKind::Sizeof(TypeOrExpr::Expr(operand)) => self.node("sizeof", [&**operand]),
            other => format!("{other:?}")
                .split(|c: char| !c.is_alphabetic())
                .next()
                .unwrap()
                .to_owned(),
        }
    }
}

#[track_caller]
fn check_expression(source: &str, expected: &str) {
    let (range, mut names) = tokens(source);
    let expr = range.expression(&mut names).unwrap();
    assert_eq!(names.shape(&expr), expected, "{source}");
}

/// For each statement of `source`: the derivations of what it declares, its shape, or its error.
fn statements(source: &str) -> Vec<String> {
    let (mut range, mut names) = tokens(source);
    let mut found = Vec::new();
    while let Some(statement) = range.next_statement(&mut names) {
        found.push(match statement.map(|it| it.kind) {
            Err(malformed) => malformed.diagnostic.message,
            Ok(StmtKind::Expr(expr)) => names.shape(&expr),
            Ok(StmtKind::Declaration(decl)) => match decl.kind {
                DeclKind::Simple { declarators, .. } => {
                    let derivations =
                        declarators[0]
                            .declarator
                            .derivations
                            .iter()
                            .map(|it| match it {
                                Derivation::Pointer(_) | Derivation::MemberPointer(..) => '*',
                                Derivation::Reference(_) => '&',
                                Derivation::Array(_) => 'a',
                                Derivation::Function(_) => 'f',
                            });
                    format!("declares {}", String::from_iter(derivations))
                }
                _ => "declaration".to_owned(),
            },
            Ok(StmtKind::If(branch)) => {
                format!(
                    "if {} {}",
                    branch.then.tokens().len(),
                    branch.otherwise.map_or(0, |it| it.tokens().len())
                )
            }
            Ok(StmtKind::Loop(it)) if matches!(it.kind, LoopKind::RangeFor { .. }) => {
                "range".to_owned()
            }
            Ok(StmtKind::Loop(it)) => {
                format!("loop {} {}", it.body.tokens().len(), it.unroll.is_some())
            }
            Ok(_) => "other".to_owned(),
        });
    }
    found
}

#[test]
fn operators_bind_by_precedence() {
    check_expression("a = b += c ? d : e = f", "(= a (+= b (? c d (= e f))))");
    check_expression(
        "a - b - c * -d >> 1 < e & f",
        "(& (< (>> (- (- a b) (* c (- d))) 1) e) f)",
    );
    check_expression("a >>= 1, b", "(, (>>= a 1) b)");
    check_expression("(a + ... + 0) * (... && b)", "(* (fold a 0) (fold b))");
}

#[test]
fn parentheses_hold_a_type_only_if_they_can() {
    check_expression("(T) - a + (b) - c", "(- (+ (cast (- a)) b) c)");
    check_expression("(T(a)) + (T())", "(+ (construct a) (construct))");
    check_expression(
        "sizeof(int (*)[3]) + sizeof(int(1))",
        "(+ Sizeof (sizeof (construct 1)))",
    );
    check_expression(
        "(mystery*)a + (mystery)b + (mystery) * c",
        "(+ (+ (cast a) (cast b)) (* mystery c))",
    );
}

#[test]
fn less_than_opens_arguments_only_after_a_template() {
    check_expression("get<3>(a) + (b < 3 > (a))", "(+ (get<v> a) (> (< b 3) a))");
    check_expression("get<int(), int(1), Box<Box<T>>, (8 >> 2)>()", "(get<tvtv>)");
    check_expression("a.at<0>() + a.as<T, 2>()", "(+ (.at<v>) (.as<tv>))");
    check_expression("a.x < 0 || a.y > (n - 1)", "(|| (< .x 0) (> .y (- n 1)))");
    check_expression("f(a.x < b, c > (d))", "(f (< .x b) (> c d))");
    check_expression("a.x < n >> 1", "(< .x (>> n 1))");
    check_expression("a.x < T(0) || b > (c)", "(|| (< .x (construct 0)) (> b c))");
    check_expression(
        "std::max<int>(a, std::limits<mystery>::max())",
        "(max<t> a (max))",
    );
}

#[test]
fn launches_end_at_three_angles() {
    check_expression(
        "get<Box<T>><<<n >> 1, a > b>>>(x)",
        "(launch (>> n 1) (> a b))",
    );
    check_expression("k << <1, 2 >> > ()", "(launch 1 2)");
}

#[test]
fn what_can_be_a_declaration_is_one() {
    let source =
        "T(a); T(a)->b++; T f(T()); T g((T(a))); T h(a); int *(*p)[2]; a * b; T * b; int T::*m;";
    let expected = [
        "declares ",
        "(++ .b)",
        "declares f",
        "declares ",
        "declares ",
        "declares *a*",
        "(* a b)",
        "declares *",
        "declares *",
    ];
    assert_eq!(statements(source), expected);
    let unknown =
        "std::map<std::string, std::function<void(mystery, int)>> m; mystery *p = 0; mystery(p);";
    assert_eq!(
        statements(unknown),
        ["declares ", "declares *", "(mystery p)"]
    );
}

#[test]
fn a_name_is_in_scope_in_the_rest_of_its_construct() {
    assert_eq!(
        statements("for (int get = 0; get < 3; get++) a;"),
        ["loop 2 false"]
    );
    assert_eq!(statements("int get = 1, b = get < 2;"), ["declares "]);
}

#[test]
fn bodies_are_measured_without_parsing() {
    let source = "if (a) if (b) c; else do d; while (e); else { f; }\n#pragma unroll 2\nwhile (a) b: c;\nfor (auto [k, v] : m) ;";
    assert_eq!(statements(source), ["if 15 2", "loop 4 true", "range"]);
}

#[test]
fn reading_goes_on_after_an_error() {
    let expected = [
        "expected an expression before `;`",
        "(= b 1)",
        "expected `;` before `d`",
    ];
    assert_eq!(statements("int a = 1 +; b = 1; c = 2 d = 3;"), expected);
}

#[test]
fn a_malformed_declaration_gives_up_its_names() {
    let (mut range, mut names) = tokens("API void CALLBACK draw(int) { x; } int next;");
    let malformed = range.next_declaration(&mut names).unwrap().unwrap_err();
    assert_eq!(
        malformed
            .names
            .iter()
            .map(|it| &names.0[it.symbol])
            .collect::<Vec<_>>(),
        ["draw"]
    );
    assert_eq!(range.tokens().len(), 3);
}

#[test]
fn every_kind_of_declaration_parses() {
    let source = r#"
        namespace a::b { junk } inline namespace v1 {} namespace c = a::b; using namespace c;
        extern "C" __global__ void __launch_bounds__(256, 2) k(const float* __restrict__ x, int n[], ...) {}
        template <class U, int N = (1 > 0), template <class> class C = Box, typename U::type... M>
        auto f(U&& u) noexcept(N < 3) -> decltype(u.size()) requires (N > 0) && U::value {}
        template <class U> template <class V> Box<U>::Box(V v, item i) : a{v}, Base<U>(i) {}
        template <class U> Box<U>::operator bool() const { } Vec::~Vec() = default;
        template <> struct __align__(16) Box<int> final : virtual public Vec {} __attribute__((packed));
        template <class U> Box(U) -> Box<U>; extern template void get<1>(T);
        template <class U> concept Sized = requires(U u) { u.size(); { u + u } -> mystery<U>; typename U::type; };
        typedef enum : unsigned char { A = 1, B = A < 2, } Flags, (*Visit)(mystery);
        float root(float) __asm__("llvm.sqrt.f32"); T operator>>=(T, int); T operator""_km(long double);
        static_assert(__is_same(T, Box<T>), "a" "b"); auto l = [&, n = 1] __device__ (auto x) mutable -> int {};
        T t = {.a = 1, [2] = {3}}, *p = new (q) T[n][2]{};
    "#;
    let mut session = Session::new();
    let file = session
        .sources
        .add("test.cu", source, FileOrigin::Main)
        .unwrap();
    let options = Options {
        standard: warpcc_preprocess::Standard::Cpp20,
        ..Options::default()
    };
    let mut range = TokenRange::new(preprocess(&mut session, file, &options, &NoLibrary).tokens);
    let mut names = Spellings(session.names);
    let mut count = 0;
    while let Some(declaration) = range.next_declaration(&mut names) {
        assert_eq!(
            declaration
                .err()
                .map(|it| it.diagnostic.render(&session.sources)),
            None
        );
        count += 1;
    }
    assert_eq!(count, 20);
}

#[test]
fn nesting_has_a_limit_and_ambiguity_stays_cheap() {
    let run = || {
        for deep in [
            format!("a = {}1{};", "(".repeat(5000), ")".repeat(5000)),
            format!("{}a = 1;", "if (a) ".repeat(5000)),
            format!("int b{};", "[1]".repeat(5000)),
        ] {
            assert_eq!(
                statements(&deep),
                ["this nests more deeply than the limit of 1024 levels"]
            );
        }
        let boxes = format!("{}T{} b;", "Box<".repeat(100), ">".repeat(100));
        assert_eq!(statements(&boxes), ["declares "]);
        let values = format!("a = {}1{};", "get<T(".repeat(40), ")>()".repeat(40));
        assert_eq!(statements(&values), ["(= a (get<v>))"]);
    };
    std::thread::Builder::new()
        .stack_size(256 << 20)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap();
}
