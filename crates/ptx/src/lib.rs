//! PTX as a typed tree, with its printer.
