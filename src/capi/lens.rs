//! The C calls for lens.
