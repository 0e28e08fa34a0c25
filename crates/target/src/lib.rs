//! GPU architectures, the host's data model and occupancy.
