//! Who the server and its relay are. Every code that it has given out depends on these.
//!
//! Both are read from the JSON files of release 0.1 too, so their fields keep their names.

use std::net::{Ipv4Addr, SocketAddr};

use coop_disk::random;
use coop_party::PartySecret;
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub(crate) struct Identity {
    #[serde(with = "coop_party::hex")]
    pub(crate) secret_key: [u8; 32],
    /// The secret of the code that opens parties.
    pub(crate) pass: PartySecret,
    pub(crate) token: String,
    /// Where it last listened for players, and for its operator.
    pub(crate) port: u16,
    pub(crate) admin: SocketAddr,
}

impl Identity {
    pub(crate) fn generate() -> Self {
        Self {
            secret_key: random(),
            pass: PartySecret(random()),
            token: data_encoding::HEXLOWER.encode(&random::<20>()),
            port: 0,
            admin: (Ipv4Addr::LOCALHOST, 0).into(),
        }
    }
}

#[derive(Deserialize)]
pub(crate) struct RelayIdentity {
    pub(crate) certificate: String,
    pub(crate) key: String,
    pub(crate) port: u16,
}
