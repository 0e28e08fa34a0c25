//! Reads any compiler's PTX text into a typed tree.
