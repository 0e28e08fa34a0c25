//! The standard pipeline. Each `-O` level runs those passes of this one list that the registry
//! allows at that level.

pub(super) const STANDARD: &str = "
    dce
";
