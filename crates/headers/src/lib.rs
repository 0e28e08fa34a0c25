//! The headers that are built into the compiler: CUDA's, and the C and C++ ones that device code
//! uses.
//!
//! They are written as ordinary CUDA source in `include/`. The build script expands their private
//! macros and indexes each declaration by name; this crate is the result.

use warpcc_syntax::index::{Entry, Header, Index, Item, Namespace};

/// Every built-in header.
pub static INDEX: Index = include!(concat!(env!("OUT_DIR"), "/index.rs"));

/// What the build script could not read in `include/`. A test requires that there is nothing.
pub static PROBLEMS: &str = include_str!(concat!(env!("OUT_DIR"), "/problems.txt"));

#[cfg(test)]
mod tests {
    use warpcc_preprocess::{MacroOption, Options, Platform, preprocess, print_text};
    use warpcc_source::{FileOrigin, Session};

    use super::*;

    fn declarations(name: &str, namespace: &str) -> Vec<&'static str> {
        let text_of = |entry: &Entry| match &entry.item {
            Item::Declaration { text, .. } => {
                &INDEX.headers[usize::from(entry.header)].text
                    [text.start as usize..text.end as usize]
            }
            Item::Namespace(_) => "namespace",
        };
        let is_in_namespace =
            |entry: &&Entry| INDEX.namespaces[usize::from(entry.namespace)].name == namespace;
        INDEX
            .entries_named(name)
            .iter()
            .filter(is_in_namespace)
            .map(text_of)
            .collect()
    }

    fn expand(source: &'static str, macros: Vec<MacroOption>) -> String {
        let mut session = Session::new();
        let file = session
            .sources
            .add("test.cu", source, FileOrigin::Main)
            .unwrap();
        let options = Options {
            platform: Some(Platform::default()),
            macros,
            ..Options::default()
        };
        let tokens = preprocess(&mut session, file, &options, &INDEX).tokens;
        print_text(&session, &tokens)
    }

    #[test]
    fn every_header_was_understood() {
        assert_eq!(PROBLEMS, "");
    }

    #[test]
    fn a_name_leads_to_its_declarations() {
        assert!(declarations("float4", "")[0].starts_with("struct"));
        assert_eq!(
            declarations("cudaSuccess", ""),
            declarations("cudaError", "")
        );
        assert_eq!(declarations("sqrt", "std")[0], "using ::sqrt;");
        assert_eq!(declarations("std", "")[0], "namespace");
        assert!(declarations("saxpy", "").is_empty());
    }

    #[test]
    fn only_public_macros_are_defined() {
        assert_eq!(
            expand("FP_NAN WARPCC_TYPE_s32", Vec::new()),
            "0 WARPCC_TYPE_s32\n"
        );
    }

    #[test]
    fn assert_follows_ndebug_at_each_inclusion() {
        let is_checked = |source, macros| expand(source, macros).contains("__assertfail");
        assert!(is_checked("assert(x)", Vec::new()));
        assert!(is_checked("#define NDEBUG\nassert(x)", Vec::new()));
        assert!(!is_checked(
            "#define NDEBUG\n#include <assert.h>\nassert(x)",
            Vec::new()
        ));
        assert!(!is_checked(
            "#define NDEBUG\n#include <cassert>\nassert(x)",
            Vec::new()
        ));
        assert!(!is_checked(
            "assert(x)",
            vec![MacroOption::Define("NDEBUG".into())]
        ));
    }
}
