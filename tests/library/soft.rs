//! Tests of soft.
