//! Rewards and prices, exactly once.
//!
//! Nothing can be delivered exactly once over links and disks that fail. So a reward is delivered *at least* once, and
//! taken *at most* once:
//!
//! 1. Its [`RewardId`] derives from what it is for and whom. Everyone who knows of a kill makes the same id.
//! 2. [`Debts`] keep it until its player says that it is stored. Any two copies of them merge.
//! 3. The player's [`Account`] stores the reward and a [`Receipt`] in one write, and turns down any id that has a receipt.
//!
//! Nothing here knows the date, and nothing expires. There are no sockets, threads or files either: writes go to a
//! [`Shelf`].
#![forbid(unsafe_code)]

mod account;
mod debts;
mod fee;
mod merge_set;
mod receipts;
mod reward;
mod shelf;

pub use account::{Account, AccountUpdate, Collected, HoldState, StoredAccount};
pub use debts::{Debt, Debts};
pub use fee::{Fee, Price, StartProof, Transfer};
pub use merge_set::{Change, EntryId, IdSource, MergeSet};
pub use receipts::Receipt;
pub use reward::{Bounty, ChestId, PlaythroughId, Reward, RewardId};
pub use shelf::{Discard, Revision, Shelf, WriteError};
