//! Asks the home router to forward the host's port, for as long as it hosts.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use igd_next::aio::Gateway;
use igd_next::aio::tokio::{Tokio, search_gateway};
use igd_next::{AddPortError, PortMappingProtocol, SearchOptions};
use iroh::Endpoint;
use tokio::sync::watch;
use tokio::task::{JoinHandle, spawn_local};
use tokio::time::{sleep, timeout};

use crate::endpoint::port_of;

/// A router may take 3 s over its answer.
const SEARCH_WAIT: Duration = Duration::from_secs(4);
const REQUEST_WAIT: Duration = Duration::from_secs(4);
/// A code is made without the router's address after this long.
const CODE_WAIT: Duration = Duration::from_secs(3);
/// What a crash leaves behind lasts this long.
const LEASE_SECONDS: u32 = 20 * 60;
/// Often, because a router that restarts forgets its mappings.
const RENEWAL: Duration = Duration::from_secs(60);
/// Outside ports to try, from the inside one up. The order is fixed so that a code outlives a restart.
const PORTS_TRIED: u16 = 8;

pub(crate) async fn find_router() -> Option<Gateway<Tokio>> {
    search_gateway(SearchOptions { timeout: Some(SEARCH_WAIT), ..SearchOptions::default() }).await.ok()
}

/// `None` until the router has been asked since the port was last wanted; then the outside address, if it gave one.
type Answer = Option<Option<SocketAddr>>;

pub(crate) struct PortMapper {
    wanted: watch::Sender<bool>,
    answer: watch::Receiver<Answer>,
    task: JoinHandle<()>,
}

impl PortMapper {
    /// It sends nothing until the port is wanted.
    pub(crate) fn start(endpoint: Endpoint) -> Self {
        let (wanted, wishes) = watch::channel(false);
        let (progress, answer) = watch::channel(None);
        Self { wanted, answer, task: spawn_local(keep(endpoint, wishes, progress)) }
    }

    pub(crate) fn want(&self, wanted: bool) {
        self.wanted.send_if_modified(|old| std::mem::replace(old, wanted) != wanted);
    }

    /// The mapped address, if it comes soon enough for a code. The endpoint itself lists it only later.
    pub(crate) fn outside(&self) -> impl Future<Output = Option<SocketAddr>> + use<> {
        let mut answer = self.answer.clone();
        async move { timeout(CODE_WAIT, answer.wait_for(Option::is_some)).await.ok()?.ok()?.flatten() }
    }

    /// Ends when the port is closed.
    pub(crate) async fn stop(self) {
        drop(self.wanted);
        self.task.await.ok();
    }
}

async fn keep(endpoint: Endpoint, mut wanted: watch::Receiver<bool>, answer: watch::Sender<Answer>) {
    while wanted.wait_for(|&wanted| wanted).await.is_ok() {
        let mut lease = Lease { endpoint: &endpoint, held: None };
        let renewing = async {
            loop {
                lease.renew().await;
                answer.send_replace(Some(lease.held.as_ref().map(|&(_, outside)| outside)));
                sleep(RENEWAL).await;
            }
        };
        tokio::select! {
            () = renewing => {}
            _ = wanted.wait_for(|&wanted| !wanted) => {}
        }
        answer.send_replace(None);
        lease.release().await;
    }
}

struct Lease<'a> {
    endpoint: &'a Endpoint,
    held: Option<(Gateway<Tokio>, SocketAddr)>,
}

impl Lease<'_> {
    /// The router is looked for each time, as it may have restarted, or this PC moved.
    async fn renew(&mut self) {
        let Some(router) = find_router().await else {
            return;
        };
        let outside = match timeout(REQUEST_WAIT, self.map(&router)).await {
            Ok(Ok(outside)) => outside,
            Ok(Err(error)) => return tracing::info!("the router did not open the port: {error}"),
            Err(_) => return tracing::info!("the router did not answer the request to open the port"),
        };
        let former = self.held.replace((router, outside)).map(|(_, former)| former);
        if former != Some(outside) {
            tracing::info!("the router has opened UDP port {}", outside.port());
            self.endpoint.add_external_addr(outside).await;
            if let Some(former) = former {
                self.endpoint.remove_external_addr(&former).await;
            }
        }
    }

    async fn map(&self, router: &Gateway<Tokio>) -> Result<SocketAddr, Box<dyn std::error::Error>> {
        let outside = router.get_external_ip().await?;
        if outside.is_unspecified() {
            return Err("it has no outside address".into());
        }
        // Connecting sends nothing. It only picks the adapter.
        let facing = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
        facing.connect(router.addr)?;
        let inside = SocketAddr::new(facing.local_addr()?.ip(), port_of(self.endpoint));
        let held = self.held.iter().map(|(_, outside)| outside.port());
        for port in held.chain((0..PORTS_TRIED).filter_map(|step| inside.port().checked_add(step))) {
            let add = |seconds| router.add_port(PortMappingProtocol::UDP, port, inside, seconds, "kh2coop");
            let added = match add(LEASE_SECONDS).await {
                Err(AddPortError::OnlyPermanentLeasesSupported) => add(0).await,
                added => added,
            };
            if !matches!(added, Err(AddPortError::PortInUse)) {
                return Ok(added.map(|()| SocketAddr::new(outside, port))?);
            }
        }
        Err(AddPortError::PortInUse.into())
    }

    async fn release(self) {
        if let Some((router, outside)) = self.held {
            timeout(REQUEST_WAIT, router.remove_port(PortMappingProtocol::UDP, outside.port())).await.ok();
            self.endpoint.remove_external_addr(&outside).await;
        }
    }
}
