//! Which step of reaching a host failed, and what to try.

use std::time::Duration;

use iroh::endpoint::{ConnectingError, ConnectionError};
use iroh::{Endpoint, SecretKey};
use iroh_relay::client::{ClientBuilder, ConnectError, DialError};
use tokio::time::timeout;

use crate::error::{CallError, RelayError};
use crate::{Network, Relay};

pub(crate) fn is_on_a_network(endpoint: &Endpoint) -> bool {
    endpoint.addr().ip_addrs().any(|address| !address.ip().is_loopback())
}

/// Signs in to `relay` and out again.
pub(crate) async fn try_relay(endpoint: &Endpoint, relay: &Relay, wait: Duration) -> Result<(), RelayError> {
    let url = relay.url.clone();
    // Only an endpoint that is closing has no resolver.
    let Ok(resolver) = endpoint.dns_resolver() else {
        return Err(RelayError::Unreachable(url));
    };
    // Under the player's own key, it would displace them there.
    let client = ClientBuilder::new(url.clone(), SecretKey::generate(), resolver.clone());
    match timeout(wait, client.tls_client_config(endpoint.tls_config().clone()).connect()).await {
        Ok(Ok(_)) => Ok(()),
        Ok(Err(error)) if is_about_the_certificate(&error) => Err(RelayError::WrongCertificate(url)),
        Ok(Err(ConnectError::Dial { source: DialError::Dns { .. }, .. })) => Err(RelayError::UnknownName(url)),
        Ok(Err(ConnectError::Dial { .. })) | Err(_) => Err(RelayError::Unreachable(url)),
        Ok(Err(_)) => Err(RelayError::TurnedAway(url)),
    }
}

fn is_about_the_certificate(error: &ConnectError) -> bool {
    let ConnectError::Tls { source, .. } = error else {
        return false;
    };
    matches!(source.get_ref().and_then(|it| it.downcast_ref()), Some(rustls::Error::InvalidCertificate(_)))
}

/// For a call that was taken, and then failed.
pub(crate) fn failure(error: iroh::endpoint::ConnectError) -> CallError {
    // QUIC keeps these codes for TLS's alerts. Ours raises one when the other end cannot prove the code's key.
    const TLS_ALERTS: std::ops::Range<u64> = 0x100..0x200;
    match &error {
        iroh::endpoint::ConnectError::Connecting {
            source: ConnectingError::ConnectionError { source: ConnectionError::TransportError(raised), .. },
            ..
        } if TLS_ALERTS.contains(&raised.code.into()) => CallError::SomebodyElse,
        _ => CallError::Failed(error.into()),
    }
}

/// For a call that nobody took. `relay` is what came of trying the one that it went through.
pub(crate) fn silence(
    endpoint: &Endpoint,
    network: Network,
    relay: Option<(&Relay, Result<(), RelayError>)>,
) -> CallError {
    if network == Network::Local {
        return CallError::SilentOnThisMachine;
    }
    if !is_on_a_network(endpoint) {
        return CallError::NoNetwork;
    }
    match relay {
        Some((_, Err(error))) => CallError::Relay(error),
        Some((relay, Ok(()))) => CallError::SilentAtRelay(relay.url.clone()),
        None if network == Network::Lan => CallError::SilentOnLan,
        None => CallError::SilentWithoutRelay,
    }
}
