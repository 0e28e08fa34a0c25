//! Finds a kernel or a variable by the name that its author gave it.

use cpp_demangle::{DemangleOptions, Symbol};

use crate::Error;

/// The C++ name for a mangled one, without parameters. Any other name is returned as it is.
pub fn plain_name(name: &str) -> String {
    let symbol = Symbol::new(name).ok().filter(|_| name.starts_with("_Z"));
    let options = DemangleOptions::new().no_return_type().no_params();
    symbol
        .and_then(|symbol| symbol.demangle_with_options(&options).ok())
        .unwrap_or_else(|| name.to_owned())
}

/// Demangles each name that a message quotes in backticks.
pub fn demangle_quoted(message: &str) -> String {
    message
        .split('`')
        .map(plain_name)
        .collect::<Vec<_>>()
        .join("`")
}

/// Which of the PTX's names `wanted` means: the same name, or else the only one with that C++
/// name, from which scopes and then template arguments may be left out.
pub fn find<'a>(wanted: &str, names: &[&'a str]) -> Result<Option<&'a str>, Error> {
    if let Some(name) = names.iter().find(|&&name| name == wanted) {
        return Ok(Some(name));
    }
    let squeezed = wanted.replace(' ', "");
    let unscoped = |name: &str| name.ends_with(&format!("::{squeezed}"));
    let untemplated = |name: &str| {
        name.split_once('<')
            .is_some_and(|(name, _)| name == squeezed || unscoped(name))
    };
    let tests: [&dyn Fn(&str) -> bool; 3] = [&|name| name == squeezed, &unscoped, &untemplated];
    for test in tests {
        match names
            .iter()
            .copied()
            .filter(|name| test(&plain_name(name).replace(' ', "")))
            .collect::<Vec<_>>()[..]
        {
            [] => {}
            [name] => return Ok(Some(name)),
            ref several => {
                return Err(Error::Launch(format!(
                    "`{wanted}` could be any of {}",
                    several.join(", ")
                )));
            }
        }
    }
    Ok(None)
}
