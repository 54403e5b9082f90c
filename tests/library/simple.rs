//! Tests of simple.
