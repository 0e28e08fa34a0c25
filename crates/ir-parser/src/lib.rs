//! Reads LLVM IR text into the IR of warpcc.
