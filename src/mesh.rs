//! The quad mesh for a host's own shaders.
