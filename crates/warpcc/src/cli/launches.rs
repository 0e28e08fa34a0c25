//! The launches that `run` and `explain` are to make, and the kernel templates that they need.

use warpcc::{Options, Source};
use warpcc_launch::Script;

/// The launches on the command line or, failing those, the file's own.
pub fn script(launches: &[String], source: &Source) -> anyhow::Result<Option<Script>> {
    if launches.is_empty() {
        return Ok(Script::of_file(&source.path, &source.text()?)?);
    }
    Ok(Some(launches.join("\n").parse()?))
}

/// Asks for each instance of a template that the script launches, ahead of any other.
pub fn request_instances(script: &mut Script, options: &mut Options) {
    let names = instances(script).map(|name| name.clone());
    options.instantiate.splice(..0, names);
}

/// Has the script launch those instances by the names that the compilation gave them.
pub fn name_instances(script: &mut Script, lowered_names: Vec<String>) {
    for (name, lowered) in instances(script).zip(lowered_names) {
        *name = lowered;
    }
}

fn instances(script: &mut Script) -> impl Iterator<Item = &mut String> {
    script.kernel_names().filter(|name| name.contains('<'))
}
