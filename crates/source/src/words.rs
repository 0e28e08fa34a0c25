//! The words that every interner starts with, so that code can match on them as constants.

use crate::Symbol;

/// Numbers the words in order: the empty string, keywords, their other spellings, plain names.
macro_rules! known_words {
    (
        keywords { $($keyword:ident = $spelling:literal,)* }
        other_spellings { $($meaning:ident = $alias:literal,)* }
        names { $($constant:ident = $name:literal,)* }
    ) => {
        /// A reserved word of C++, of GNU C++ or of CUDA.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Keyword { $($keyword,)* }

        pub(crate) const PREINTERNED: &[&str] = &["", $($spelling,)* $($alias,)* $($name,)*];

        /// What symbol `i + 1` means.
        const KEYWORDS: &[Keyword] = &[$(Keyword::$keyword,)* $(Keyword::$meaning,)*];

        /// Symbols for names that have a meaning in some places without being reserved.
        pub mod sym {
            use crate::Symbol;
            $(pub const $constant: Symbol = super::preinterned($name);)*
        }
    };
}

known_words! {
    keywords {
        Alignas = "alignas",
        Alignof = "alignof",
        Asm = "asm",
        Auto = "auto",
        Bool = "bool",
        Break = "break",
        Case = "case",
        Catch = "catch",
        Char = "char",
        Char8 = "char8_t",
        Char16 = "char16_t",
        Char32 = "char32_t",
        Class = "class",
        Concept = "concept",
        Const = "const",
        ConstCast = "const_cast",
        Consteval = "consteval",
        Constexpr = "constexpr",
        Constinit = "constinit",
        Continue = "continue",
        Decltype = "decltype",
        Default = "default",
        Delete = "delete",
        Do = "do",
        Double = "double",
        DynamicCast = "dynamic_cast",
        Else = "else",
        Enum = "enum",
        Explicit = "explicit",
        Export = "export",
        Extern = "extern",
        False = "false",
        Float = "float",
        For = "for",
        Friend = "friend",
        Goto = "goto",
        If = "if",
        Inline = "inline",
        Int = "int",
        Long = "long",
        Mutable = "mutable",
        Namespace = "namespace",
        New = "new",
        Noexcept = "noexcept",
        Nullptr = "nullptr",
        Operator = "operator",
        Private = "private",
        Protected = "protected",
        Public = "public",
        Register = "register",
        ReinterpretCast = "reinterpret_cast",
        Requires = "requires",
        Return = "return",
        Short = "short",
        Signed = "signed",
        Sizeof = "sizeof",
        Static = "static",
        StaticAssert = "static_assert",
        StaticCast = "static_cast",
        Struct = "struct",
        Switch = "switch",
        Template = "template",
        This = "this",
        ThreadLocal = "thread_local",
        Throw = "throw",
        True = "true",
        Try = "try",
        Typedef = "typedef",
        Typeid = "typeid",
        Typename = "typename",
        Union = "union",
        Unsigned = "unsigned",
        Using = "using",
        Virtual = "virtual",
        Void = "void",
        Volatile = "volatile",
        WChar = "wchar_t",
        While = "while",
        Attribute = "__attribute__",
        Declspec = "__declspec",
        Extension = "__extension__",
        Int128 = "__int128",
        Float16 = "_Float16",
        BFloat16 = "__bf16",
        Restrict = "__restrict__",
        Typeof = "__typeof__",
        Align = "__align__",
        ClusterDims = "__cluster_dims__",
        Constant = "__constant__",
        Device = "__device__",
        ForceInline = "__forceinline__",
        Global = "__global__",
        GridConstant = "__grid_constant__",
        Host = "__host__",
        LaunchBounds = "__launch_bounds__",
        Managed = "__managed__",
        MaxRegisters = "__maxnreg__",
        NoInline = "__noinline__",
        Shared = "__shared__",
    }
    other_spellings {
        Alignof = "__alignof__",
        Alignof = "__alignof",
        Asm = "__asm__",
        Asm = "__asm",
        Attribute = "__attribute",
        Const = "__const__",
        Const = "__const",
        Decltype = "__decltype",
        ForceInline = "__forceinline",
        Inline = "__inline__",
        Inline = "__inline",
        Inline = "__inline_hint__",
        Restrict = "__restrict",
        Signed = "__signed__",
        StaticAssert = "_Static_assert",
        ThreadLocal = "__thread",
        Typeof = "__typeof",
        Typeof = "typeof",
        Volatile = "__volatile__",
        Volatile = "__volatile",
    }
    names {
        AND = "and",
        AND_EQ = "and_eq",
        BITAND = "bitand",
        BITOR = "bitor",
        COMPL = "compl",
        NOT = "not",
        NOT_EQ = "not_eq",
        OR = "or",
        OR_EQ = "or_eq",
        XOR = "xor",
        XOR_EQ = "xor_eq",
        DEFINE = "define",
        DEFINED = "defined",
        ELIF = "elif",
        ELIFDEF = "elifdef",
        ELIFNDEF = "elifndef",
        ENDIF = "endif",
        ERROR = "error",
        IDENT = "ident",
        IFDEF = "ifdef",
        IFNDEF = "ifndef",
        IMPORT = "import",
        INCLUDE = "include",
        INCLUDE_NEXT = "include_next",
        LINE = "line",
        ONCE = "once",
        PACK = "pack",
        POP = "pop",
        POP_MACRO = "pop_macro",
        PRAGMA = "pragma",
        PUSH = "push",
        PUSH_MACRO = "push_macro",
        UNDEF = "undef",
        UNROLL = "unroll",
        NOUNROLL = "nounroll",
        WARNING = "warning",
        FINAL = "final",
        OVERRIDE = "override",
        MAIN = "main",
        NDEBUG = "NDEBUG",
        STD = "std",
        INITIALIZER_LIST = "initializer_list",
        VA_ARGS = "__VA_ARGS__",
        VA_OPT = "__VA_OPT__",
        PRAGMA_OPERATOR = "_Pragma",
        MICROSOFT_PRAGMA = "__pragma",
    }
}

impl Keyword {
    /// The symbol of the keyword's usual spelling.
    pub const fn symbol(self) -> Symbol {
        Symbol(self as u32 + 1)
    }

    pub const fn spelling(self) -> &'static str {
        PREINTERNED[self.symbol().index()]
    }

    /// Whether C++20 reserved this word; earlier code may use it as a name.
    pub const fn is_new_in_cpp20(self) -> bool {
        use Keyword::{Char8, Concept, Consteval, Constinit, Requires};
        matches!(self, Char8 | Concept | Consteval | Constinit | Requires)
    }

    #[inline]
    pub(crate) fn from_symbol(symbol: Symbol) -> Option<Keyword> {
        KEYWORDS.get(symbol.index().wrapping_sub(1)).copied()
    }
}

/// Finds a word's number at compile time.
const fn preinterned(word: &str) -> Symbol {
    let mut index = 0;
    while !same_bytes(PREINTERNED[index].as_bytes(), word.as_bytes()) {
        index += 1;
    }
    Symbol(index as u32)
}

const fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([], []) => true,
        ([a, left @ ..], [b, right @ ..]) => *a == *b && same_bytes(left, right),
        _ => false,
    }
}
