//! The meaning of CUDA C++: from tokens to a typed [`program`].
//!
//! [`check`] runs three passes:
//!
//! 1. `declare` reads the declarations of the file, but no body and no initialiser.
//! 2. `host` reads just enough host code to learn which kernel templates it instantiates.
//! 3. `device` starts from the kernels and checks whatever they reach.
//!
//! All the rest happens on demand, inside those: `names` are looked up, a `class` is completed,
//! a `template` is instantiated, a `stmt` and its `expr`s are checked, with the rules of `convert`.
//! A declaration of our own headers is loaded from the `library` when its name is first looked up.

pub mod constant;
pub mod layout;
pub mod mangle;
pub mod program;

mod class;
mod context;
mod convert;
mod declare;
mod device;
mod display;
mod expr;
mod host;
mod library;
mod names;
mod prelude;
mod stmt;
mod template;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use warpcc_preprocess::Preprocessed;
use warpcc_source::{FileOrigin, Session};

pub use display::Show;
use names::{Scope, ScopeId};
use prelude::*;

/// What the command line tells the checker.
#[derive(Clone, Debug)]
pub struct Options {
    pub model: program::DataModel,
    pub standard: warpcc_preprocess::Standard,
    /// The value of `__CUDA_ARCH__`.
    pub cuda_arch: u32,
    /// Expressions such as `kernel<float, 256>` that name what else to instantiate.
    pub instantiate: Vec<String>,
    /// Functions and variables with no qualifier are the device's.
    pub default_device: bool,
    /// Other files may define what this one only declares.
    pub relocatable: bool,
}

/// Checks a translation unit. Also returns what each of `options.instantiate` names.
pub fn check<'a>(
    session: &'a mut Session,
    mut preprocessed: Preprocessed,
    library: &'static warpcc_syntax::index::Index,
    options: &Options,
) -> (Sema<'a>, Vec<AddressTarget>) {
    let file = TokenRange::new(std::mem::take(&mut preprocessed.tokens));
    let library = library::Library::new(
        library,
        &preprocessed.library_includes,
        std::mem::take(&mut preprocessed.library_expander),
    );
    let mut sema = Sema::new(session, preprocessed, library, options.clone());
    sema.declare_special_registers();
    if !options.default_device && options.instantiate.is_empty() {
        sema.unneeded = host::Unneeded::find(&file, &sema.session.names);
    }
    sema.declare_all(file.clone());
    let requested = sema.find_kernel_instances(&file);
    sema.check_device_code();
    (sema, requested)
}

/// The checker, and the program that it has checked so far.
pub struct Sema<'a> {
    pub session: &'a mut Session,
    pub program: Program,
    options: Options,
    /// What the directives said; its tokens have been taken.
    directives: Preprocessed,
    library: library::Library,
    constants: constant::Constants,

    // Where the checker is.
    cx: context::Context,
    body: stmt::BodyState,
    /// Ticks with each declaration.
    clock: u32,
    depth: u32,
    instance_count: u32,
    /// How many functions the calls with very many have chosen among.
    wide_candidates: usize,
    rechecks: context::Rechecks,
    /// How many labels `case` ranges have made.
    range_labels: i128,
    omissions: convert::Omissions,
    uses: UseCounts,

    // Scopes, and what the checker alone needs to know of each entity.
    scopes: PrimaryMap<ScopeId, Scope>,
    namespace_scopes: SecondaryMap<NamespaceId, ScopeId>,
    enum_scopes: SecondaryMap<EnumId, ScopeId>,
    classes: SecondaryMap<ClassId, class::ClassInfo>,
    functions: SecondaryMap<FunctionId, declare::FunctionInfo>,
    variables: SecondaryMap<VariableId, declare::VariableInfo>,
    templates: PrimaryMap<TemplateId, template::TemplateInfo>,
    closures: FxHashMap<ClassId, expr::Closure>,
    field_initializers: FxHashMap<FieldId, (Rc<ast::Initializer>, Place)>,
    inheriting_constructors: FxHashMap<(ClassId, FunctionId), FunctionId>,
    static_copies: FxHashMap<VariableId, VariableId>,
    /// For the variable of a structured binding, the part of another that it stands for.
    bound_parts: FxHashMap<VariableId, (VariableId, names::Part)>,
    discriminators: FxHashMap<(Parent, declare::Discriminated), u32>,
    /// The typedefs that ask for more alignment than their types have.
    typedef_alignments: FxHashMap<(Symbol, Type), u64>,
    /// Where each text of a [`DependentExpr::Opaque`] was first seen.
    opaque_expressions: FxHashMap<String, Span>,
    /// Every name that some class calls a friend.
    friend_names: FxHashSet<Name>,

    // Where to start from.
    /// The user's functions that are defined outside any template.
    defined_functions: Vec<FunctionId>,
    explicit_instances: Vec<FunctionId>,
    used_by_host: device::HostUses,
    /// The functions that host code has used and that have not been looked at yet.
    host_uses: Vec<FunctionId>,
    unneeded: host::Unneeded,
    relevance: host::Relevance,
    escapes: host::Escapes,
    doubts: host::Doubts,
    /// Whether any template has been given an unknown argument.
    has_seen_unknown_argument: bool,

    // What went wrong.
    host_log: host::HostLog,
    reported: FxHashSet<(Span, String)>,
    /// Why the type before a template parameter of this name is unknown. It may have been a concept.
    unknown_parameters: FxHashMap<Symbol, Box<Diagnostic>>,
    /// The error of the first limit that was exceeded.
    exceeded_limit: Option<Box<Diagnostic>>,
}

/// How often lookups have met certain things. Comparing a count before and after checking some
/// syntax tells whether the syntax mentions one.
#[derive(Clone, Copy, Default)]
struct UseCounts {
    /// Template parameters, however they are bound.
    parameters: u32,
    /// Template parameters that stand for themselves.
    dependent: u32,
    /// Names that are undeclared, or whose declarations failed.
    unknown: u32,
    /// Failures that come from what we cannot read, and so are no failed substitutions.
    undecided: u32,
}

impl<'a> Sema<'a> {
    fn new(
        session: &'a mut Session,
        directives: Preprocessed,
        library: library::Library,
        options: Options,
    ) -> Self {
        let global = Scope::new(ScopeKind::Namespace(NamespaceId::GLOBAL), None);
        Sema {
            session,
            program: Program::new(options.model),
            options,
            directives,
            library,
            constants: Default::default(),
            cx: context::Context {
                place: Place {
                    horizon: u32::MAX,
                    ..Place::default()
                },
                ..Default::default()
            },
            body: Default::default(),
            clock: 0,
            depth: 0,
            instance_count: 0,
            wide_candidates: 0,
            rechecks: Default::default(),
            range_labels: 0,
            omissions: Default::default(),
            unknown_parameters: Default::default(),
            uses: UseCounts::default(),
            scopes: PrimaryMap::from_iter([global]),
            namespace_scopes: Default::default(),
            enum_scopes: Default::default(),
            classes: Default::default(),
            functions: Default::default(),
            variables: Default::default(),
            templates: Default::default(),
            closures: Default::default(),
            field_initializers: Default::default(),
            inheriting_constructors: Default::default(),
            static_copies: Default::default(),
            bound_parts: Default::default(),
            discriminators: Default::default(),
            typedef_alignments: Default::default(),
            opaque_expressions: Default::default(),
            friend_names: Default::default(),
            defined_functions: Default::default(),
            explicit_instances: Default::default(),
            used_by_host: Default::default(),
            host_uses: Default::default(),
            unneeded: Default::default(),
            relevance: Default::default(),
            escapes: Default::default(),
            doubts: Default::default(),
            has_seen_unknown_argument: false,
            host_log: Default::default(),
            reported: Default::default(),
            exceeded_limit: None,
        }
    }

    fn declare_special_registers(&mut self) {
        use SpecialRegister::{BlockDim, BlockIdx, GridDim, ThreadIdx};
        for (name, register) in [
            ("threadIdx", ThreadIdx),
            ("blockIdx", BlockIdx),
            ("blockDim", BlockDim),
            ("gridDim", GridDim),
        ] {
            let name = Name::Identifier(self.session.names.intern(name));
            self.add_to_scope(ScopeId::default(), name, Entity::Special(register))
                .time = 0;
        }
    }

    fn types(&self) -> &Types {
        &self.program.types
    }

    fn types_mut(&mut self) -> &mut Types {
        &mut self.program.types
    }

    fn size_type(&self) -> Type {
        self.types().model.size_type()
    }

    fn is_cpp20(&self) -> bool {
        self.options.standard >= warpcc_preprocess::Standard::Cpp20
    }

    fn is_library_span(&self, span: Span) -> bool {
        self.session.sources.origin_of(span) == FileOrigin::BuiltIn
    }

    /// `span`, unless it lies in our own headers, which the user cannot open.
    fn users_span(&self, span: Span) -> Span {
        if self.is_library_span(span) {
            Span::NONE
        } else {
            span
        }
    }

    /// What `#pragma pack` says about the class with these members.
    fn packing_at(&self, members: &TokenRange) -> Option<u64> {
        self.directives
            .pack_at(members.indices().start)
            .filter(|_| !self.cx.place.is_library)
            .map(u64::from)
    }
}
