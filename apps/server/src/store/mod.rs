//! All that the server remembers, in one SQLite database in its data folder. A realm may have its part in PostgreSQL.
//!
//! | File | Job |
//! |---|---|
//! | `folder` | Finds the database, or makes it at the first start |
//! | `version1` | Reads the JSON files of release 0.1 |
//! | `database` | Connects, checks and migrates |
//! | `postgres` | A PostgreSQL URL, its password and TLS, and listening for notices |
//! | `transfer` | Copies a realm from one kind of database to the other |
//! | `tables` | Every query of a party server. A realm's are in `realm/` |
//! | `copies` | Backs it up, and restores it |
//! | `queue` | Commits what changes during play, and says when it has |

mod copies;
mod database;
mod error;
mod folder;
mod postgres;
mod queue;
mod tables;
mod transfer;
mod version1;

pub(crate) use copies::{back_up, restore};
pub(crate) use database::Database;
pub(crate) use error::StoreError;
pub(crate) use folder::{open, open_beside_the_server, read_identity};
pub(crate) use postgres::PostgresUrl;
pub(crate) use queue::WriteQueue;
pub(crate) use transfer::copy_realm;
