//! The steps of starting and stopping that a party server and a realm share.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use coop_net::{Server, Service};
use tokio::net::TcpListener;
use tokio::sync::Notify;

use crate::admin::{self, Desk};
use crate::output::start_logging;

pub(crate) const NETWORK_FAULT: &str = "The network thread met a fault. Start the server again, and play goes on.";

/// Starts the log. What it returns is notified at a stop signal.
pub(crate) fn begin() -> Result<Arc<Notify>> {
    start_logging();
    let stop = Arc::new(Notify::new());
    let stopper = stop.clone();
    coop_process::on_stop_signal(move || stopper.notify_one())?;
    Ok(stop)
}

pub(crate) async fn listen(wanted: Option<SocketAddr>, last_port: u16) -> Result<TcpListener> {
    let listener = match (wanted, TcpListener::bind(wanted.unwrap_or((Ipv4Addr::LOCALHOST, last_port).into())).await) {
        (None, Err(_)) => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await,
        (_, listener) => listener,
    };
    listener.map_err(|error| {
        anyhow!("Could not listen for the status page ({error}). Choose another address with --admin.")
    })
}

/// Runs `opening`, and then takes the operator's orders until a stop or a fault. It ends every link.
pub(crate) async fn operate<S: Service>(
    server: Server<S>,
    listener: TcpListener,
    desk: Desk,
    opening: impl Future<Output = Result<()>>,
) -> Result<()> {
    let desk = Arc::new(desk);
    let handle = server.handle();
    let take_orders = async {
        opening.await?;
        let failure = admin::serve(listener, desk.clone()).await;
        bail!("The status page stopped ({failure:?}). Start the server again.")
    };
    let outcome = tokio::select! {
        () = desk.stop.notified() => Ok(()),
        () = handle.stopped() => Err(anyhow!(NETWORK_FAULT)),
        failure = take_orders => failure,
    };
    // That takes a moment, in which the relay must go on carrying the goodbyes.
    tokio::task::spawn_blocking(move || drop(server)).await.ok();
    outcome
}

pub(crate) fn check_port(asked_for: Option<u16>, last: u16, bound: u16) -> Result<()> {
    let wanted = asked_for.unwrap_or(last);
    if wanted == 0 || wanted == bound {
        return Ok(());
    }
    if asked_for.is_some() {
        bail!("UDP port {wanted} is in use. Stop what uses it, or choose another with --port.");
    }
    tracing::warn!(was = last, now = bound, "the last port is in use, so earlier codes may not find this server");
    Ok(())
}
