//! Writes a file so that it is either complete or as it was before.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes `contents` beside `path`, then renames it into place.
///
/// A symbolic link is followed, and an existing file keeps its permissions. What is not a regular
/// file, such as `/dev/null` or a pipe, is simply written to.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing
        .as_ref()
        .map_or_else(|| path.is_symlink(), |metadata| !metadata.is_file())
    {
        return fs::write(path, contents);
    }
    let target = if existing.is_some() {
        fs::canonicalize(path)?
    } else {
        std::path::absolute(path)?
    };
    let folder = target.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let mut partial = tempfile::Builder::new()
        .prefix(".warpcc")
        .make_in(folder, |name| fs::File::create_new(name))?;
    if let Some(metadata) = existing {
        if metadata.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        partial.as_file().set_permissions(metadata.permissions())?;
    }
    partial.as_file_mut().write_all(contents)?;
    partial.persist(target)?;
    Ok(())
}
