//! Which step of reaching a host failed, and what to try.

use std::time::Duration;

use iroh::{Endpoint, SecretKey};
use iroh_relay::client::{ClientBuilder, ConnectError, DialError};
use tokio::time::timeout;

use crate::{Network, Relay};

pub(crate) const NO_NETWORK: &str = "This PC is on no network. Connect its cable or Wi-Fi, and try again.";
const REMEDY: &str = "Check that they are hosting now and that you have their current code.";

pub(crate) fn is_on_a_network(endpoint: &Endpoint) -> bool {
    endpoint.addr().ip_addrs().any(|address| !address.ip().is_loopback())
}

/// Signs in to `relay` and out again. The error is its fault and the remedy.
pub(crate) async fn try_relay(endpoint: &Endpoint, relay: &Relay, wait: Duration) -> Result<(), String> {
    let resolver = endpoint.dns_resolver().map_err(|error| error.to_string())?.clone();
    // Under the player's own key, it would displace them there.
    let client = ClientBuilder::new(relay.url.clone(), SecretKey::generate(), resolver);
    let url = &relay.url;
    Err(match timeout(wait, client.tls_client_config(endpoint.tls_config().clone()).connect()).await {
        Ok(Ok(_)) => return Ok(()),
        Ok(Err(error)) if is_about_the_certificate(&error) => format!(
            "The relay {url} showed the wrong certificate. Get its current URL, with the part after #, or a new code; \
             and check this PC's date, and that this network has no sign-in page."
        ),
        Ok(Err(ConnectError::Dial { source: DialError::Dns { .. }, .. })) => {
            format!(
                "The name of the relay {url} could not be looked up. Check its spelling, and that this PC is online."
            )
        }
        Ok(Err(ConnectError::Dial { .. })) | Err(_) => format!(
            "The relay {url} could not be reached. Check that this PC is online, that the relay runs, and that no \
             firewall blocks TCP port {}.",
            url.port_or_known_default().unwrap_or_default()
        ),
        Ok(Err(_)) => format!("What answers at {url} is no relay, or has turned this PC away. Check the URL."),
    })
}

fn is_about_the_certificate(error: &ConnectError) -> bool {
    let ConnectError::Tls { source, .. } = error else {
        return false;
    };
    matches!(source.get_ref().and_then(|it| it.downcast_ref()), Some(rustls::Error::InvalidCertificate(_)))
}

/// For a call that nobody took. `relay` is what came of trying the one that it went through.
pub(crate) fn silence(endpoint: &Endpoint, network: Network, relay: Option<(&Relay, Result<(), String>)>) -> String {
    const DIRECT: &str = "The host did not answer at any address in the code.";
    match relay {
        _ if network == Network::Local => format!("{DIRECT} {REMEDY}"),
        _ if !is_on_a_network(endpoint) => NO_NETWORK.into(),
        Some((_, Err(fault))) => format!("{fault} The host did not answer directly either."),
        Some((relay, Ok(()))) => {
            format!("The relay {} works, but the host is not there, and did not answer directly. {REMEDY}", relay.url)
        }
        None if network == Network::Lan => {
            format!("{DIRECT} {REMEDY} From another network, both of you need --network internet, or the same --relay.")
        }
        None => format!("{DIRECT} {REMEDY} The code has no relay: from another network, they need --network internet."),
    }
}
