//! Chat that arrives once, or whose sender is told.
//!
//! A link can be dead for seconds before anyone knows. So each hearer answers each line, and its sender keeps it until
//! they all have, and says it again to whoever has a new link. The hub keeps none.

pub(crate) mod hub;
mod member;

pub(crate) use member::Chat;
