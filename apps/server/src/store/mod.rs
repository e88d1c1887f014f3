//! All that the server remembers, in one SQLite database in its data folder.
//!
//! | File | Job |
//! |---|---|
//! | `folder` | Finds the database, or makes it at the first start |
//! | `version1` | Reads the JSON files of release 0.1 |
//! | `database` | Connects, checks and migrates |
//! | `tables` | Every query of a party server. A realm's are in `realm/` |
//! | `copies` | Backs it up, and restores it |
//! | `queue` | Commits what changes during play, and says when it has |

mod copies;
mod database;
mod error;
mod folder;
mod queue;
mod tables;
mod version1;

pub(crate) use copies::{back_up, restore};
pub(crate) use database::Database;
pub(crate) use error::StoreError;
pub(crate) use folder::{open, open_beside_the_server, read_identity};
pub(crate) use queue::WriteQueue;
