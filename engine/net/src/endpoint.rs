//! The iroh endpoint for each network mode.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::str::FromStr;
use std::time::Duration;

use coop_party::{Contact, PartySecret, PlayerKey};
use iroh::address_lookup::{AddressLookupBuilder, DnsAddressLookup, PkarrPublisher, PkarrResolver};
use iroh::dns::DnsResolver;
use iroh::endpoint::{AckFrequencyConfig, Connection, QuicTransportConfig, VarInt, presets};
use iroh::{Endpoint, EndpointAddr, EndpointId, NetReportConfig, RelayMap, RelayMode, RelayUrl, SecretKey, Watcher};
use tokio::time::{sleep, timeout};

use crate::error::{CallError, OpenError};
use crate::gauge::Gauge;
use crate::invite::{Hints, MAX_ADDRESSES};
use crate::last_path::LastPathGuard;
use crate::pump::DATAGRAM_BUFFER_BYTES;
use crate::{Invite, Relay, Venue, diagnosis, trust};

/// It has no version: the greeting has, so that a mismatch can explain itself.
pub(crate) const ALPN: &[u8] = b"kh2coop";
const DIAL_WAIT: Duration = Duration::from_secs(6);
/// A call that is still unanswered has its relay tried, for the rest of its time. A probe has been given up by then.
const DIAGNOSIS_DELAY: Duration = Duration::from_millis(3200);
/// Where UDP is blocked, iroh takes over 3 s to settle on a relay.
const ADDRESS_WAIT: Duration = Duration::from_secs(6);
const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// iroh's QUIC sends an acknowledgement as a packet of its own, so one should cover several ticks. It shortens this to the
/// round trip, or on a shorter path to 25 ms.
const ACK_DELAY: Duration = Duration::from_millis(110);
/// Packets that may wait for that.
const ACK_BACKLOG: u8 = 6;
const IDLE_MILLISECONDS: u32 = 6000;
/// A direct path that has been silent for this long is given up, if the link has another, such as its relay. On the
/// path in use both ends send at least once in [`KEEP_ALIVE`]. iroh tries for a direct path again once a minute.
const DIRECT_PATH_SILENCE: Duration = Duration::from_millis(1300);

/// Who may be contacted. It parses from `internet`, `lan` or `local`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Network {
    /// Direct addresses, relays and address look-up.
    #[default]
    Internet,
    /// Direct addresses only, and a relay if one is given.
    Lan,
    /// This machine only.
    Local,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("use internet, lan or local")]
pub struct UnknownNetwork;

impl FromStr for Network {
    type Err = UnknownNetwork;

    fn from_str(name: &str) -> Result<Self, UnknownNetwork> {
        match name {
            "internet" => Ok(Self::Internet),
            "lan" => Ok(Self::Lan),
            "local" => Ok(Self::Local),
            _ => Err(UnknownNetwork),
        }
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
    pub(crate) async fn bind(&self) -> Result<Endpoint, OpenError> {
        let endpoint = self.bind_quietly(None).await?;
        self.set_relays(&endpoint, None).await;
        Ok(endpoint)
    }

    /// The endpoint has no relay or look-up yet, and so contacts nobody.
    pub(crate) async fn bind_quietly(&self, gauge: Option<Gauge>) -> Result<Endpoint, OpenError> {
        match self.bind_port(self.port, gauge.clone()).await {
            Err(_) if self.port != 0 => self.bind_port(0, gauge).await,
            result => result,
        }
    }

    async fn bind_port(&self, port: u16, gauge: Option<Gauge>) -> Result<Endpoint, OpenError> {
        let relays = if self.uses_relays() { RelayMode::Custom(RelayMap::empty()) } else { RelayMode::Disabled };
        // The check for a sign-in page would call port 80 of the relay's machine.
        let mut probes = NetReportConfig::default();
        probes.captive_portal_check = false;
        let builder = Endpoint::builder(presets::Minimal)
            .hooks(LastPathGuard)
            .relay_mode(relays)
            .net_report_config(probes)
            .ca_tls_config(trust::tls(self.relay.clone()));
        // iroh's default resolver falls back to public DNS servers.
        let resolver = DnsResolver::builder().disable_fallback();
        let mut builder = match self.network {
            Network::Local => {
                builder.dns_resolver(resolver.build()).clear_ip_transports().bind_addr((Ipv4Addr::LOCALHOST, port))
            }
            _ => builder.dns_resolver(resolver.with_system_defaults().build()).bind_addr((Ipv4Addr::UNSPECIFIED, port)),
        }
        .map_err(|error| OpenError::Socket(error.into()))?;
        if let Some(gauge) = gauge {
            builder = builder.hooks(gauge);
        }
        let mut acks = AckFrequencyConfig::default();
        acks.max_ack_delay(Some(ACK_DELAY)).ack_eliciting_threshold(ACK_BACKLOG.into());
        let transport = QuicTransportConfig::builder()
            .keep_alive_interval(KEEP_ALIVE)
            .max_idle_timeout(Some(VarInt::from_u32(IDLE_MILLISECONDS).into()))
            .ack_frequency_config(Some(acks))
            .datagram_send_buffer_size(DATAGRAM_BUFFER_BYTES)
            .max_concurrent_bidi_streams(1_u8.into())
            .max_concurrent_uni_streams(0_u8.into());
        let transport =
            if self.uses_relays() { transport.default_path_max_idle_timeout(DIRECT_PATH_SILENCE) } else { transport };
        let builder = builder.secret_key(SecretKey::from_bytes(&self.secret_key)).alpns(vec![ALPN.to_vec()]);
        builder.transport_config(transport.build()).bind().await.map_err(|error| OpenError::Socket(error.into()))
    }

    /// Gives `endpoint` these settings' relays in place of those of `former`. Address look-up goes with the public ones.
    pub(crate) async fn set_relays(&self, endpoint: &Endpoint, former: Option<&Self>) {
        if let Some(relay) = &self.relay {
            trust::learn(relay);
        }
        for url in former.map(|former| former.relays().urls::<Vec<RelayUrl>>()).unwrap_or_default() {
            endpoint.remove_relay(&url).await;
        }
        for relay in self.relays().relays::<Vec<_>>() {
            endpoint.insert_relay(relay.url.clone(), relay).await;
        }
        if let Ok(services) = endpoint.address_lookup() {
            services.clear();
            if self.network == Network::Internet && self.relay.is_none() {
                if let Ok(publisher) = PkarrPublisher::n0_dns().into_address_lookup(endpoint) {
                    services.add(publisher);
                }
                if let Ok(resolver) = PkarrResolver::n0_dns().into_address_lookup(endpoint) {
                    services.add(resolver);
                }
                if let Ok(dns) = DnsAddressLookup::n0_dns().into_address_lookup(endpoint) {
                    services.add(dns);
                }
            }
        }
    }

    fn relays(&self) -> RelayMap {
        match &self.relay {
            _ if !self.uses_relays() => RelayMap::empty(),
            Some(relay) => relay.config().into(),
            None => RelayMode::Default.relay_map(),
        }
    }

    pub(crate) fn uses_relays(&self) -> bool {
        self.network == Network::Internet || (self.network == Network::Lan && self.relay.is_some())
    }

    /// Waits a little for the endpoint to learn its addresses; one that it has not learnt by then is left out.
    pub(crate) async fn invite(&self, endpoint: &Endpoint, secret: PartySecret) -> Invite {
        let known = async {
            // For a moment the endpoint may still be at the relay of the last party.
            let wanted = self.relays();
            let mut status = endpoint.home_relay_status();
            while !wanted.is_empty()
                && !status.get().iter().any(|relay| relay.is_connected() && wanted.contains(relay.url()))
                && status.updated().await.is_ok()
            {}
            any_address(endpoint).await;
        };
        if timeout(ADDRESS_WAIT, known).await.is_err() {
            tracing::warn!("no relay or address was found in time; the code may reach fewer friends");
        }
        let Hints { direct, relay } = self.hints(endpoint);
        Invite {
            venue: Venue::Party,
            key: PlayerKey(*endpoint.id().as_bytes()),
            secret,
            addresses: direct,
            relay,
            other_nodes: Vec::new(),
        }
    }

    pub(crate) fn hints(&self, endpoint: &Endpoint) -> Hints {
        let address = endpoint.addr();
        let mut addresses: Vec<_> = address.ip_addrs().copied().collect();
        // However many adapters there are, the router's outside address must fit.
        addresses.sort_by_key(|address| (address.is_ipv6(), is_private(address.ip())));
        addresses.truncate(MAX_ADDRESSES);
        if addresses.is_empty() {
            addresses.push((Ipv4Addr::LOCALHOST, port_of(endpoint)).into());
        }
        let public = || address.relay_urls().cloned().map(Relay::at).find(Relay::is_public);
        let relay = self.relay.clone().or_else(public).filter(|_| self.uses_relays());
        Hints { direct: addresses, relay: relay.map(|relay| relay.to_string()) }
    }

    /// The relay through which this mode would call `contact`.
    pub(crate) fn relay_to(&self, contact: &Contact) -> Option<Relay> {
        let theirs = Hints::of(contact).relay.and_then(|url| url.parse().ok());
        theirs.filter(|_| self.network == Network::Internet).or(self.relay.clone()).filter(|_| self.uses_relays())
    }

    /// The part of a code's hints that this mode may use.
    fn route(&self, contact: &Contact) -> Result<EndpointAddr, CallError> {
        let hints = Hints::of(contact);
        let id = EndpointId::from_bytes(&contact.key.0).map_err(|_| CallError::Invite(crate::InviteError::Damaged))?;
        let allowed = |address: &&SocketAddr| self.network != Network::Local || address.ip().is_loopback();
        let mut route =
            hints.direct.iter().filter(allowed).fold(EndpointAddr::new(id), |route, &it| route.with_ip_addr(it));
        if let Some(relay) = self.relay_to(contact) {
            trust::learn(&relay);
            route = route.with_relay_url(relay.url);
        }
        // On the internet, a key alone can be looked up.
        if route.is_empty() && self.network != Network::Internet {
            return Err(CallError::NoUsableAddress);
        }
        Ok(route)
    }

    pub(crate) async fn dial(&self, endpoint: &Endpoint, contact: &Contact) -> Result<Connection, CallError> {
        if contact.key.0 == *endpoint.id().as_bytes() {
            return Err(CallError::OwnCode);
        }
        let route = self.route(contact)?;
        let relay = self.relay_to(contact);
        let diagnosis = async {
            sleep(DIAGNOSIS_DELAY).await;
            let rest = DIAL_WAIT - DIAGNOSIS_DELAY;
            let tried = async {
                let relay = relay.as_ref()?;
                Some((relay, diagnosis::try_relay(endpoint, relay, rest).await))
            };
            diagnosis::silence(endpoint, self.network, tokio::join!(tried, sleep(rest)).0)
        };
        tokio::select! {
            connected = endpoint.connect(route, ALPN) => connected.map_err(diagnosis::failure),
            fault = diagnosis => Err(fault),
        }
    }
}

async fn any_address(endpoint: &Endpoint) {
    let mut watcher = endpoint.watch_addr();
    while watcher.get().ip_addrs().next().is_none() && watcher.updated().await.is_ok() {}
}

/// The IPv4 address at which others most likely reach this machine: a public one, or else that of the default route.
/// Nothing is sent.
pub async fn own_address(network: Network) -> IpAddr {
    let network = if network == Network::Local { network } else { Network::Lan };
    let config = NetConfig { secret_key: SecretKey::generate().to_bytes(), network, relay: None, port: 0 };
    let Ok(endpoint) = config.bind().await else {
        return Ipv4Addr::LOCALHOST.into();
    };
    let all: Vec<_> = endpoint.addr().ip_addrs().map(SocketAddr::ip).filter(IpAddr::is_ipv4).collect();
    endpoint.close().await;
    let routed = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).and_then(|socket| {
        // A documentation address, which only the default route leads to.
        socket.connect((Ipv4Addr::new(192, 0, 2, 1), 9))?;
        Ok(socket.local_addr()?.ip())
    });
    let routed = routed.ok();
    all.into_iter().min_by_key(|&ip| (is_private(ip), Some(ip) != routed)).unwrap_or(Ipv4Addr::LOCALHOST.into())
}

/// Whether an address means nothing beyond its own network, or its carrier's.
pub fn is_private(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(ip) => {
            let carriers = matches!(ip.octets(), [100, 64..128, ..]);
            ip.is_private() || ip.is_loopback() || ip.is_link_local() || ip.is_unspecified() || carriers
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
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
            other_nodes: Vec::new(),
            venue: Venue::Party,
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
