//! The C calls for mesh.
