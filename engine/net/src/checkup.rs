//! The network's part of `doctor`.

use std::time::Duration;

use iroh::{Endpoint, RelayMode, RelayUrl, SecretKey};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::diagnosis::{is_on_a_network, try_relay};
use crate::endpoint::is_private;
use crate::error::{CallError, OpenError, RelayError};
use crate::{NetConfig, Network, Relay, upnp};

const WAIT: Duration = Duration::from_secs(5);

/// What was found, or else the fault and its remedy. A step that was not taken is `None`.
#[derive(Debug, Default)]
pub struct Checkup {
    pub network: Option<Result<String, NetworkFault>>,
    pub relay: Option<Result<String, NetworkFault>>,
    /// Whether hole punching can be tried. Play does not need it, nor the next.
    pub udp: Option<String>,
    pub upnp: Option<String>,
}

/// It prints as its cause and its remedy.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct NetworkFault(Fault);

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Open(OpenError),
    #[error("{}", CallError::NoNetwork)]
    NoNetwork,
    #[error(transparent)]
    Relay(RelayError),
}

impl Checkup {
    /// Takes up to ten seconds. It contacts only what hosting in this mode would, and opens no port on the router.
    pub fn run(network: Network, relay: Option<Relay>) -> Self {
        let config = NetConfig { secret_key: SecretKey::generate().to_bytes(), network, relay, port: 0 };
        let checked = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(OpenError::Thread);
        let checked = checked.and_then(|runtime| {
            let checked = runtime.block_on(check(&config));
            runtime.shutdown_background();
            checked
        });
        checked.unwrap_or_else(|fault| Self { network: Some(Err(NetworkFault(Fault::Open(fault)))), ..Self::default() })
    }
}

async fn check(config: &NetConfig) -> Result<Checkup, OpenError> {
    let endpoint = config.bind().await?;
    let found = match config.network {
        Network::Local => Ok("A socket opens on this machine. With --network local nothing else is used.".into()),
        _ if is_on_a_network(&endpoint) => Ok("This PC is on a network.".into()),
        _ => Err(NetworkFault(Fault::NoNetwork)),
    };
    let goes_on = found.is_ok();
    let mut checkup = Checkup { network: Some(found), ..Checkup::default() };
    let relays = async {
        if goes_on && config.uses_relays() {
            let verdict = any_relay(&endpoint, config.relay.clone()).await;
            if verdict.is_ok() {
                checkup.udp = Some(outside_address(&endpoint).await.into());
            }
            checkup.relay = Some(verdict);
        }
    };
    let router = async {
        if goes_on && config.network == Network::Internet {
            checkup.upnp = Some(router().await.into());
        }
    };
    tokio::join!(relays, router);
    timeout(Duration::from_secs(1), endpoint.close()).await.ok();
    Ok(checkup)
}

async fn any_relay(endpoint: &Endpoint, own: Option<Relay>) -> Result<String, NetworkFault> {
    let public = || RelayMode::Default.relay_map().urls::<Vec<RelayUrl>>().into_iter().map(Relay::at).collect();
    let mut tries = JoinSet::new();
    for relay in own.map_or_else(public, |own| vec![own]) {
        let endpoint = endpoint.clone();
        tries.spawn(async move { try_relay(&endpoint, &relay, WAIT).await.map(|()| relay) });
    }
    let mut fault = None;
    while let Some(tried) = tries.join_next().await {
        match tried.expect("trying a relay does not panic") {
            Ok(relay) if relay.is_public() => {
                return Ok(format!(
                    "The public relay {} answers. It is rate-limited; --relay names your own.",
                    relay.url
                ));
            }
            Ok(relay) => return Ok(format!("The relay {} answers.", relay.url)),
            Err(error) => fault = Some(error),
        }
    }
    Err(NetworkFault(Fault::Relay(fault.expect("there is always a relay to try"))))
}

/// The address itself is not shown, as players paste this in public.
async fn outside_address(endpoint: &Endpoint) -> &'static str {
    timeout(WAIT, endpoint.online()).await.ok();
    if endpoint.addr().ip_addrs().any(|address| address.is_ipv4() && !is_private(address.ip())) {
        "This PC's outside address is known, so direct links can be tried."
    } else {
        "No outside address was learnt, so UDP may be blocked. Play then goes through the relay, with more delay."
    }
}

async fn router() -> &'static str {
    let Some(router) = upnp::find_router().await else {
        return "No router answers UPnP. Friends get through by hole punching or the relay.";
    };
    match timeout(WAIT, router.get_external_ip()).await {
        Ok(Ok(outside)) if !is_private(outside) => "The router has UPnP, and is asked to open a port while you host.",
        _ => "The router has UPnP but no public address. Friends get through by hole punching or the relay.",
    }
}
