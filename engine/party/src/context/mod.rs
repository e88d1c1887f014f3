//! What every topic may use at its end: the time, the record or its player's place in it, and a way to send.

mod hub;
mod links;
mod member;

pub use hub::HubConfig;
pub(crate) use hub::HubContext;
pub use links::HubOutput;
pub(crate) use links::LinkRole;
pub use member::MemberConfig;
pub(crate) use member::MemberContext;
