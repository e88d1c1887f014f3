//! A player's endpoint, and what keeps it within reach: its relay, its mapped port, and word of its addresses.

use std::rc::Rc;

use coop_party::{Contact, PartySecret};
use iroh::{Endpoint, Watcher};
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, spawn_local};

use crate::calls::{Input, listen};
use crate::gauge::Gauge;
use crate::invite::MAX_ADDRESSES;
use crate::upnp::PortMapper;
use crate::{Invite, NetConfig, Network, OpenError};

pub(crate) struct Presence {
    pub(crate) endpoint: Endpoint,
    /// With the relay in use, which for a guest may be that of the party.
    config: Rc<NetConfig>,
    /// Whether the endpoint has been given that.
    relays_set: bool,
    mapper: Option<PortMapper>,
    inputs: mpsc::Sender<Input>,
    announcer: JoinHandle<()>,
}

impl Presence {
    /// It contacts nobody until [`Self::use_relay_of`].
    pub(crate) async fn open(
        config: Rc<NetConfig>,
        gauge: Gauge,
        inputs: mpsc::Sender<Input>,
    ) -> Result<Self, OpenError> {
        let endpoint = config.bind_quietly(Some(gauge.clone())).await?;
        spawn_local(gauge.run());
        spawn_local(listen(endpoint.clone(), inputs.clone()));
        let mapper = (config.network == Network::Internet).then(|| PortMapper::start(endpoint.clone()));
        let announcer = spawn_local(announce(endpoint.clone(), config.clone(), inputs.clone()));
        Ok(Self { endpoint, config, relays_set: false, mapper, inputs, announcer })
    }

    /// A guest with no relay of their own takes that of `host`, and so needs no public one to learn their address.
    pub(crate) async fn use_relay_of(&mut self, own: &NetConfig, host: Option<&Contact>) {
        let theirs = host.and_then(|host| own.relay_to(host)).filter(|relay| !relay.is_public());
        let config = NetConfig { relay: own.relay.clone().or(theirs), ..own.clone() };
        if self.relays_set && config.relay == self.config.relay {
            return;
        }
        config.set_relays(&self.endpoint, Some(&*self.config).filter(|_| self.relays_set)).await;
        self.config = config.into();
        self.relays_set = true;
        self.announcer.abort();
        self.announcer = spawn_local(announce(self.endpoint.clone(), self.config.clone(), self.inputs.clone()));
    }

    pub(crate) fn set_hosting(&self, hosting: bool) {
        if let Some(mapper) = &self.mapper {
            mapper.want(hosting);
        }
    }

    pub(crate) fn invite(&self, secret: PartySecret) -> impl Future<Output = Invite> + use<> {
        let endpoint = self.endpoint.clone();
        let config = self.config.clone();
        let mapped = self.mapper.as_ref().map(PortMapper::outside);
        async move {
            let (outside, mut invite) = tokio::join!(async { mapped?.await }, config.invite(&endpoint, secret));
            if let Some(outside) = outside.filter(|outside| !invite.addresses.contains(outside)) {
                invite.addresses.insert(0, outside);
                invite.addresses.truncate(MAX_ADDRESSES);
            }
            invite
        }
    }

    pub(crate) async fn close(self) {
        let unmapped = async {
            if let Some(mapper) = self.mapper {
                mapper.stop().await;
            }
        };
        tokio::join!(unmapped, self.endpoint.close());
    }
}

async fn announce(endpoint: Endpoint, config: Rc<NetConfig>, inputs: mpsc::Sender<Input>) {
    let mut watcher = endpoint.watch_addr();
    while inputs.send(Input::Addresses(config.hints(&endpoint).addresses())).await.is_ok()
        && watcher.updated().await.is_ok()
    {}
}
