//! Tests of rain.
