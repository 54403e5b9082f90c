//! The C calls for soft.
