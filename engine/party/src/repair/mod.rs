//! Reloads, and gathering everyone's diagnostics for a report.

mod hub;
mod member;

pub(crate) use hub::{Repairs, order_resync};
pub(crate) use member::Reporter;
