//! The iroh endpoint for each network mode.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::str::FromStr;
use std::time::Duration;

use coop_core::{Contact, PartySecret, PlayerKey};
use iroh::dns::DnsResolver;
use iroh::endpoint::{Builder, Connection, QuicTransportConfig, VarInt, presets};
use iroh::{Endpoint, EndpointAddr, EndpointId, RelayMode, RelayUrl, SecretKey, Watcher};
use tokio::time::timeout;

use crate::Invite;
use crate::invite::{Hints, MAX_ADDRESSES};
use crate::pump::DATAGRAM_BUFFER_BYTES;

/// It has no version: the greeting has, so that a mismatch can explain itself.
const ALPN: &[u8] = b"kh2coop";
const DIAL_WAIT: Duration = Duration::from_secs(6);
const ADDRESS_WAIT: Duration = Duration::from_secs(4);
const KEEP_ALIVE: Duration = Duration::from_secs(1);
const IDLE_MILLISECONDS: u32 = 6000;

/// Who may be contacted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Network {
    /// Direct addresses, relays and address look-up.
    #[default]
    Internet,
    /// Direct addresses only, and a relay if one is given.
    Lan,
    /// This machine only.
    Local,
}

impl FromStr for Network {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "internet" => Ok(Self::Internet),
            "lan" => Ok(Self::Lan),
            "local" => Ok(Self::Local),
            _ => Err("use internet, lan or local".into()),
        }
    }
}

/// The address of a relay server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relay(RelayUrl);

impl FromStr for Relay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = text.trim().parse::<RelayUrl>().ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or_else(|| "give a URL that starts with https:// or http://".into())
    }
}

#[derive(Clone)]
pub struct NetConfig {
    pub secret_key: [u8; 32],
    pub network: Network,
    /// In place of the public ones. [`Network::Local`] uses none.
    pub relay: Option<Relay>,
    /// The UDP port to try first, so that a code outlives a restart; 0 for any.
    pub port: u16,
}

impl fmt::Debug for NetConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NetConfig").field("network", &self.network).finish_non_exhaustive()
    }
}

/// The identity that goes with a secret key.
pub fn public_key(secret_key: &[u8; 32]) -> PlayerKey {
    PlayerKey(*SecretKey::from_bytes(secret_key).public().as_bytes())
}

impl NetConfig {
    pub(crate) async fn bind(&self) -> Result<Endpoint, String> {
        match self.bind_port(self.port).await {
            Err(_) if self.port != 0 => self.bind_port(0).await,
            result => result,
        }
        .map_err(|error| {
            format!("Could not open a network socket ({error}). Check that a firewall does not block kh2coop.")
        })
    }

    async fn bind_port(&self, port: u16) -> Result<Endpoint, Box<dyn std::error::Error>> {
        // iroh's default resolver falls back to public DNS servers.
        let private = || Endpoint::builder(presets::Minimal).relay_mode(RelayMode::Disabled);
        let mut builder: Builder = match self.network {
            Network::Internet => Endpoint::builder(presets::N0).bind_addr((Ipv4Addr::UNSPECIFIED, port))?,
            Network::Lan => private()
                .dns_resolver(DnsResolver::builder().with_system_defaults().disable_fallback().build())
                .bind_addr((Ipv4Addr::UNSPECIFIED, port))?,
            Network::Local => private()
                .dns_resolver(DnsResolver::builder().disable_fallback().build())
                .clear_ip_transports()
                .bind_addr((Ipv4Addr::LOCALHOST, port))?,
        };
        if let Some(Relay(url)) = self.relay.clone().filter(|_| self.network != Network::Local) {
            builder = builder.relay_mode(RelayMode::custom([url]));
        }
        let transport = QuicTransportConfig::builder()
            .keep_alive_interval(KEEP_ALIVE)
            .max_idle_timeout(Some(VarInt::from_u32(IDLE_MILLISECONDS).into()))
            .datagram_send_buffer_size(DATAGRAM_BUFFER_BYTES)
            .max_concurrent_bidi_streams(1_u8.into())
            .max_concurrent_uni_streams(0_u8.into());
        let builder = builder.secret_key(SecretKey::from_bytes(&self.secret_key)).alpns(vec![ALPN.to_vec()]);
        Ok(builder.transport_config(transport.build()).bind().await?)
    }

    fn uses_relays(&self) -> bool {
        self.network == Network::Internet || (self.network == Network::Lan && self.relay.is_some())
    }

    /// Waits a little for the endpoint to learn its addresses; one that it has not learnt by then is left out.
    pub(crate) async fn invite(&self, endpoint: &Endpoint, secret: PartySecret) -> Invite {
        let known = async {
            if self.uses_relays() {
                endpoint.online().await;
            }
            let mut watcher = endpoint.watch_addr();
            while watcher.get().ip_addrs().next().is_none() && watcher.updated().await.is_ok() {}
        };
        if timeout(ADDRESS_WAIT, known).await.is_err() {
            tracing::warn!("no relay or address was found in time; the code may reach fewer friends");
        }
        let Hints { direct, relay } = self.hints(endpoint);
        Invite { key: PlayerKey(*endpoint.id().as_bytes()), secret, addresses: direct, relay }
    }

    pub(crate) fn hints(&self, endpoint: &Endpoint) -> Hints {
        let address = endpoint.addr();
        let mut addresses: Vec<_> = address.ip_addrs().copied().take(MAX_ADDRESSES).collect();
        if addresses.is_empty() {
            addresses.push((Ipv4Addr::LOCALHOST, port_of(endpoint)).into());
        }
        let relay =
            address.relay_urls().next().or(self.relay.as_ref().map(|relay| &relay.0)).filter(|_| self.uses_relays());
        Hints { direct: addresses, relay: relay.map(RelayUrl::to_string) }
    }

    /// The part of a code's hints that this mode may use.
    fn route(&self, contact: &Contact) -> Result<EndpointAddr, String> {
        let hints = Hints::of(contact);
        let id = EndpointId::from_bytes(&contact.key.0).map_err(|_| crate::InviteError::Damaged.to_string())?;
        let allowed = |address: &&SocketAddr| self.network != Network::Local || address.ip().is_loopback();
        let mut route =
            hints.direct.iter().filter(allowed).fold(EndpointAddr::new(id), |route, &it| route.with_ip_addr(it));
        let theirs = hints
            .relay
            .as_ref()
            .and_then(|url| url.parse::<Relay>().ok())
            .filter(|_| self.network == Network::Internet);
        if let Some(Relay(url)) = theirs.or(self.relay.clone()).filter(|_| self.uses_relays()) {
            route = route.with_relay_url(url);
        }
        match route.is_empty() && self.network != Network::Internet {
            true => Err("This code has no address that your --network mode may use. Try --network internet.".into()),
            false => Ok(route),
        }
    }

    pub(crate) async fn dial(&self, endpoint: &Endpoint, contact: &Contact) -> Result<Connection, String> {
        if contact.key.0 == *endpoint.id().as_bytes() {
            return Err(
                "That is your own code. A second player on this PC needs a data folder of their own: use --data-dir."
                    .into(),
            );
        }
        const REMEDY: &str = "Check that they are hosting now and that you have their current code.";
        match timeout(DIAL_WAIT, endpoint.connect(self.route(contact)?, ALPN)).await {
            Ok(Ok(connection)) => Ok(connection),
            Ok(Err(error)) => Err(format!("The host could not be reached ({error:#}). {REMEDY}")),
            Err(_) => Err(format!("The host did not answer at any address in the code. {REMEDY}")),
        }
    }
}

pub(crate) fn port_of(endpoint: &Endpoint) -> u16 {
    endpoint.bound_sockets().iter().find(|socket| socket.is_ipv4()).map_or(0, SocketAddr::port)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers of direct and relay addresses that a mode would dial.
    fn hints(network: Network, relay: Option<&str>) -> (usize, usize) {
        let config = NetConfig { secret_key: [1; 32], network, relay: relay.map(|url| url.parse().unwrap()), port: 0 };
        let invite = Invite {
            key: public_key(&[2; 32]),
            secret: PartySecret([0; 12]),
            addresses: vec!["127.0.0.1:1".parse().unwrap(), "192.0.2.1:1".parse().unwrap()],
            relay: Some("https://relay.example/".into()),
        };
        let route = config.route(&invite.contact()).unwrap();
        (route.ip_addrs().count(), route.relay_urls().count())
    }

    #[test]
    fn a_code_cannot_make_a_mode_reach_further_than_it_may() {
        assert_eq!(hints(Network::Local, Some("https://mine.example")), (1, 0));
        assert_eq!(hints(Network::Lan, None), (2, 0));
        assert_eq!(hints(Network::Lan, Some("https://mine.example")), (2, 1));
        assert_eq!(hints(Network::Internet, None), (2, 1));
    }
}
