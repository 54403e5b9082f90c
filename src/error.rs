//! Errors, and the checks that many arguments share.

use std::ops::RangeInclusive;

/// Why a call failed. Each message names the argument and the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is missing, out of range or at odds with another.
    #[error("{0}")]
    InvalidArgument(String),
    /// A handle was destroyed, belongs elsewhere or was never created.
    #[error("{0}")]
    InvalidHandle(String),
    /// The device or an image lacks something that the call needs.
    #[error("{0}")]
    Unsupported(String),
    /// The call would pass one of the [`Limits`](crate::Limits).
    #[error("{0}")]
    LimitExceeded(String),
    /// Host or device memory ran out.
    #[error("{0}")]
    OutOfMemory(String),
    /// The device was lost.
    #[error("{0}")]
    DeviceLost(String),
    /// A fault in Mizzle.
    #[error("{0}")]
    Internal(String),
}

/// The result of a Mizzle call.
pub type Result<T> = std::result::Result<T, Error>;

/// Returns the named kind of error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::$kind(format!($($message)+)));
        }
    }};
}
pub(crate) use ensure;

pub(crate) fn check_range(name: &str, values: &[f32], range: RangeInclusive<f32>) -> Result<()> {
    let (low, high) = (range.start(), range.end());
    for value in values {
        ensure!(range.contains(value), InvalidArgument, "{name} is {value}; give a value from {low} to {high}");
    }
    Ok(())
}

pub(crate) fn check_not_negative(name: &str, values: &[f32]) -> Result<()> {
    for value in values {
        ensure!(
            value.is_finite() && *value >= 0.0,
            InvalidArgument,
            "{name} is {value}; give a finite value, 0 or more"
        );
    }
    Ok(())
}

pub(crate) fn check_finite<T: Copy + Into<f64>>(name: &str, values: &[T]) -> Result<()> {
    for value in values.iter().map(|&value| value.into()) {
        ensure!(value.is_finite(), InvalidArgument, "{name} holds {value}; give finite values");
    }
    Ok(())
}

pub(crate) fn stale_handle(name: &str) -> Error {
    Error::InvalidHandle(format!(
        "{name} was destroyed, belongs to another context or was never created; pass a live one"
    ))
}
