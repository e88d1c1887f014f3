//! The embedded relay: it carries the players' encrypted packets, and tells them their outside addresses.

mod gate;

use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use coop_net::{Network, Relay, is_private};
use iroh_relay::server::{CertConfig, ClientRateLimit, QuicConfig, RelayConfig, Server, ServerConfig, TlsConfig};
use iroh_relay::tls::{CaTlsConfig, default_provider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use tokio::task::JoinSet;

use self::gate::Limits;
use crate::identity::RelayIdentity;

/// The library's default is sized for a million clients.
const KEYS_CACHED: usize = 4096;
const RANDOM_PORTS_TRIED: usize = 16;
/// A live client answers the library's ping every 20 s.
const CLIENT_SILENCE: Duration = Duration::from_mins(1);
/// One at the gate for each side, and the library's own.
const SOCKETS_PER_CONNECTION: u64 = 3;
/// For the rest of the server.
const OTHER_FILES: u64 = 1024;

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Relay")]
pub(crate) struct RelayArgs {
    /// Run no relay
    #[arg(long, conflicts_with_all = ["relay_port", "public_address", "relay_cert", "relay_rate", "relay_connections", "relay_connections_each"])]
    no_relay: bool,
    /// The relay's port, for TCP and UDP alike [default: the last one, or 7842, or any that is free]
    #[arg(long, value_name = "PORT", value_parser = clap::value_parser!(u16).range(1..))]
    relay_port: Option<u16>,
    /// The name or IPv4 address at which players reach this machine [default: that of its adapter]
    #[arg(long, value_name = "HOST", value_parser = host)]
    public_address: Option<String>,
    /// A certificate chain in PEM, in place of the self-signed one
    #[arg(long, value_name = "FILE", requires = "relay_key")]
    relay_cert: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, value_name = "FILE", requires = "relay_cert")]
    relay_key: Option<PathBuf>,
    /// What each connection may send through the relay, in KiB a second. This server is one, for all its relayed players
    #[arg(long, value_name = "KIB", default_value_t = 512, value_parser = clap::value_parser!(u32).range(16..=1_000_000))]
    relay_rate: u32,
    /// The most connections that the relay takes. Each player's game has one
    #[arg(long, value_name = "N", default_value_t = 1024, value_parser = clap::value_parser!(u16).range(1..))]
    relay_connections: u16,
    /// The most that it takes from one address
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u16).range(1..))]
    relay_connections_each: u16,
}

fn host(text: &str) -> Result<String, &'static str> {
    let sound = ServerName::try_from(text).is_ok() && !text.contains(':');
    sound.then(|| text.to_owned()).ok_or("give a name or an IPv4 address, with no scheme or port")
}

/// Dropping it stops the relay.
pub(crate) struct Running {
    /// For players, and for codes.
    pub(crate) url: Relay,
    /// To be stored before anyone is given `url`.
    pub(crate) identity: RelayIdentity,
    _serving: Serving,
}

struct Serving {
    _library: Server,
    _gate: JoinSet<()>,
}

/// `last` is its identity from the last run. `None` if the relay is turned off.
pub(crate) async fn start(args: &RelayArgs, last: Option<RelayIdentity>, network: Network) -> Result<Option<Running>> {
    if args.no_relay {
        return Ok(None);
    }
    let ip = if network == Network::Local { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
    let mut stored = last.map_or_else(self_signed, Ok)?;
    let (chain, key) = match args.relay_cert.as_ref().zip(args.relay_key.as_ref()) {
        Some((chain, key)) => parse(&read(chain)?, &read(key)?),
        None => parse(stored.certificate.as_bytes(), stored.key.as_bytes()),
    }?;
    let host = match &args.public_address {
        Some(host) => host.clone(),
        None => own_address(network).await.to_string(),
    };
    // An authority's certificate is renewed, so its hash must stay out of the codes.
    let pinned = (!is_publicly_trusted(&chain, &host)).then(|| chain[0].clone());

    let tls = rustls::ServerConfig::builder_with_provider(default_provider())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .map_err(|error| anyhow!("The relay's key does not suit its certificate ({error}). Check --relay-key."))?;
    let limits = Limits {
        in_all: args.relay_connections.into(),
        from_one_address: args.relay_connections_each.into(),
        silence: CLIENT_SILENCE,
        exempt: addresses_of(&host, network).await,
    };
    allow_sockets_for(args.relay_connections);
    let listener = Listener { ip, tls, kilobytes_per_second: args.relay_rate, limits };
    let (port, serving) = match args.relay_port {
        Some(port) => (port, listener.on(port).await?),
        None => listener.on_a_free_port(stored.port, network).await?,
    };
    stored.port = port;

    let url: Relay = format!("https://{host}:{port}").parse().map_err(|error| anyhow!("{host}: {error}."))?;
    let mut url = url.with_udp_port(port);
    if let Some(certificate) = pinned {
        url = url.pinned(&certificate);
    }
    Ok(Some(Running { url, identity: stored, _serving: serving }))
}

/// A name is looked up only in a mode that may contact a DNS server.
async fn addresses_of(host: &str, network: Network) -> Vec<IpAddr> {
    if network == Network::Local {
        return Vec::new();
    }
    tokio::net::lookup_host((host, 0)).await.into_iter().flatten().map(|address| address.ip()).collect()
}

/// Many systems allow a process only 1,024 open files until it asks for more.
fn allow_sockets_for(connections: u16) {
    let wanted = u64::from(connections) * SOCKETS_PER_CONNECTION + OTHER_FILES;
    if rlimit::increase_nofile_limit(wanted).is_ok_and(|allowed| allowed < wanted) {
        tracing::warn!("the system allows fewer than {wanted} open files; raise that, or lower --relay-connections");
    }
}

/// All that the relay needs but a port.
struct Listener {
    ip: Ipv4Addr,
    tls: rustls::ServerConfig,
    kilobytes_per_second: u32,
    limits: Limits,
}

impl Listener {
    async fn on(&self, port: u16) -> Result<Serving> {
        let cannot_listen = |error: anyhow::Error| {
            anyhow!("The relay could not listen on port {port} ({error:#}). Choose another with --relay-port.")
        };
        let outside =
            tokio::net::TcpListener::bind((self.ip, port)).await.map_err(|error| cannot_listen(error.into()))?;
        // The library insists on a plain HTTP port too, which nobody needs.
        let mut relay = RelayConfig::new((Ipv4Addr::LOCALHOST, 0));
        let certificate = CertConfig::Manual { server_config: self.tls.clone() };
        relay.tls = Some(TlsConfig::new((Ipv4Addr::LOCALHOST, 0), certificate));
        relay.limits.client_rx = NonZeroU32::new(self.kilobytes_per_second * 1024).map(|rate| {
            let mut limit = ClientRateLimit::new(rate);
            limit.max_burst_bytes = Some(rate);
            limit
        });
        relay.key_cache_capacity = Some(KEYS_CACHED);
        let mut config = ServerConfig::default();
        config.relay = Some(relay);
        config.quic = Some(QuicConfig::new(outside.local_addr()?));
        let library = Server::spawn(config).await.map_err(|error| cannot_listen(error.into()))?;
        let mut gate = JoinSet::new();
        gate.spawn(gate::run(outside, library.https_addr().expect("it was given a certificate"), self.limits.clone()));
        Ok(Serving { _library: library, _gate: gate })
    }

    /// Tries the last run's port, the usual one, then any. Each is tried by listening on it, because another program
    /// can take a port between a check and its use.
    async fn on_a_free_port(&self, last: u16, network: Network) -> Result<(u16, Serving)> {
        let last = (last != 0).then_some(last);
        let usual = (network != Network::Local).then_some(Relay::UDP_PORT);
        let any = (0..RANDOM_PORTS_TRIED).filter_map(|_| unused_port(self.ip));
        for port in last.into_iter().chain(usual).chain(any) {
            let Ok(serving) = self.on(port).await else { continue };
            if let Some(wanted) = last.or(usual).filter(|&wanted| wanted != port) {
                tracing::warn!(
                    "port {wanted} is taken, so the relay has port {port}; codes with the other one miss the relay"
                );
            }
            return Ok((port, serving));
        }
        Err(anyhow!("The relay found no free port. Name one with --relay-port, or use --no-relay."))
    }
}

fn unused_port(ip: Ipv4Addr) -> Option<u16> {
    let address = TcpListener::bind((ip, 0)).and_then(|socket| socket.local_addr());
    address.ok().map(|it| it.port())
}

fn self_signed() -> Result<RelayIdentity> {
    let made = rcgen::generate_simple_self_signed(["kh2coop-relay".to_owned()])?;
    Ok(RelayIdentity { certificate: made.cert.pem(), key: made.signing_key.serialize_pem(), port: 0 })
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path)
        .map_err(|error| anyhow!("Could not read {} ({error}). Check the path and its permissions.", path.display()))
}

fn parse(chain: &[u8], key: &[u8]) -> Result<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)> {
    let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>().ok().filter(|it| !it.is_empty());
    let chain = chain.context("The relay's certificate is not in PEM. Check --relay-cert.")?;
    Ok((chain, PrivateKeyDer::from_pem_slice(key).ok().context("The relay's key is not in PEM. Check --relay-key.")?))
}

fn is_publicly_trusted(chain: &[CertificateDer], host: &str) -> bool {
    let verifier = CaTlsConfig::embedded().server_cert_verifier(default_provider());
    verifier.ok().zip(ServerName::try_from(host).ok()).is_some_and(|(verifier, name)| {
        verifier.verify_server_cert(&chain[0], &chain[1..], &name, &[], UnixTime::now()).is_ok()
    })
}

async fn own_address(network: Network) -> IpAddr {
    let address = coop_net::own_address(network).await;
    if network == Network::Internet && is_private(address) {
        tracing::warn!("the relay's address, {address}, is private; for players elsewhere, give --public-address");
    }
    address
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use clap::Parser;
    use iroh::dns::DnsResolver;
    use iroh::endpoint::presets;
    use iroh::{Endpoint, EndpointAddr, NetReportConfig, RelayMode, RelayUrl};

    use super::*;

    const ALPN: &[u8] = b"test";

    #[derive(Parser)]
    struct Cli {
        #[command(flatten)]
        relay: RelayArgs,
    }

    async fn run(options: &[&str]) -> Result<Option<Running>, String> {
        let cli = Cli::try_parse_from([&["server"], options].concat()).map_err(|error| error.to_string())?;
        start(&cli.relay, None, Network::Local).await.map_err(|error| error.to_string())
    }

    #[tokio::test]
    async fn a_local_relay_is_on_loopback_and_a_port_in_use_is_reported() {
        assert!(run(&["--no-relay"]).await.unwrap().is_none());
        let relay = run(&[]).await.unwrap().unwrap();
        let address = relay._serving._library.quic_addr().unwrap();
        assert!(address.ip().is_loopback());
        assert!(relay.url.to_string().starts_with(&format!("https://{address}/#cert=")));
        let fault = run(&["--relay-port", &address.port().to_string()]).await.err().unwrap();
        assert!(fault.contains("Choose another with --relay-port"), "{fault}");
    }

    /// It has no socket but the one to the relay.
    async fn player(relay: &RelayUrl, certificate: &CertificateDer<'static>) -> Endpoint {
        let mut probes = NetReportConfig::default();
        probes.captive_portal_check = false;
        let builder = Endpoint::builder(presets::Minimal)
            .clear_ip_transports()
            .relay_mode(RelayMode::Custom(iroh::RelayConfig::new(relay.clone(), None).into()))
            .net_report_config(probes)
            .ca_tls_config(CaTlsConfig::custom_roots([certificate.clone()]))
            .dns_resolver(DnsResolver::builder().disable_fallback().build());
        let endpoint = builder.alpns(vec![ALPN.into()]).bind().await.unwrap();
        endpoint.online().await;
        endpoint
    }

    #[tokio::test]
    async fn a_sender_past_the_rate_is_slowed_and_not_dropped() {
        let data = tempfile::tempdir().unwrap();
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let [cert, key] = ["cert", "key"].map(|name| data.path().join(name).display().to_string());
        std::fs::write(&cert, made.cert.pem()).unwrap();
        std::fs::write(&key, made.signing_key.serialize_pem()).unwrap();
        let options = ["--relay-rate", "16", "--relay-cert", &cert, "--relay-key", &key];
        let relay = run(&options).await.unwrap().unwrap();
        let url: RelayUrl = format!("https://{}", relay._serving._library.quic_addr().unwrap()).parse().unwrap();
        let sent = vec![7; 64 * 1024];
        let start = Instant::now();
        let exchange = async {
            let (sender, receiver) = tokio::join!(player(&url, made.cert.der()), player(&url, made.cert.der()));
            let address = EndpointAddr::new(receiver.id()).with_relay_url(url.clone());
            let send = async {
                let connection = sender.connect(address, ALPN).await.unwrap();
                let mut stream = connection.open_uni().await.unwrap();
                stream.write_all(&sent).await.unwrap();
                stream.finish().unwrap();
                connection
            };
            let receive = async {
                let connection = receiver.accept().await.unwrap().await.unwrap();
                connection.accept_uni().await.unwrap().read_to_end(sent.len()).await.unwrap()
            };
            tokio::join!(send, receive).1
        };
        assert!(tokio::time::timeout(Duration::from_secs(180), exchange).await.unwrap() == sent);
        // A second's worth is in hand, and the last read is paid for afterwards. A busy machine can only add to it.
        assert!(start.elapsed() >= Duration::from_secs(2), "{:?}", start.elapsed());
    }

    #[tokio::test]
    async fn pem_files_are_pinned_and_bad_ones_are_named() {
        let data = tempfile::tempdir().unwrap();
        let ours = self_signed().unwrap();
        let other = self_signed().unwrap();
        let path = |name| data.path().join(name).display().to_string();
        for (name, text) in [("cert", &ours.certificate), ("key", &ours.key), ("other key", &other.key)] {
            std::fs::write(path(name), text).unwrap();
        }
        let with = async |cert, key| {
            let options = ["--public-address", "relay.example", "--relay-cert", &path(cert), "--relay-key", &path(key)];
            run(&options).await
        };
        let url = with("cert", "key").await.unwrap().unwrap().url;
        assert!(url.to_string().starts_with("https://relay.example:"));
        assert_eq!(url.clone().pinned(&CertificateDer::from_pem_slice(ours.certificate.as_bytes()).unwrap()), url);
        for (cert, key, words) in [
            ("missing", "key", "Could not read"),
            ("key", "key", "certificate is not in PEM"),
            ("cert", "cert", "key is not in PEM"),
            ("cert", "other key", "does not suit"),
        ] {
            assert!(with(cert, key).await.err().unwrap().contains(words), "{words}");
        }
    }
}
