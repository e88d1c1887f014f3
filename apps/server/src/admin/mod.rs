//! The operator's side, over HTTP: the status page, metrics, a health check and the commands.

pub(crate) mod client;
mod metrics;
mod orders;
mod page;
mod status;

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, FromRequestParts, Query, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse};
use axum::routing::{get, post};
use axum::{Json, Router};
use coop_net::ServerHandle;
use coop_realm::RealmNode;
pub(crate) use metrics::Metrics;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::sync::Notify;

use self::status::{PartiesStatus, RealmStatus, Status};
use crate::realm::Chores;
use crate::store::WriteQueue;

type Refusal = (StatusCode, String);

pub(crate) struct Desk {
    pub(crate) served: Served,
    pub(crate) token: String,
    pub(crate) metrics: Metrics,
    /// It stops the server.
    pub(crate) stop: Arc<Notify>,
}

pub(crate) enum Served {
    Parties(ServerHandle, WriteQueue),
    Realm(ServerHandle<RealmNode>, Chores),
}

impl Desk {
    async fn status(&self) -> Result<Status, Refusal> {
        let tick_ms = self.metrics.tick_times();
        match &self.served {
            Served::Parties(server, _) => {
                let status =
                    server.with(move |it, _| PartiesStatus { parties: it.parties(), banned: it.banned(), tick_ms });
                status.await.map(Status::Parties).ok_or_else(stopping)
            }
            Served::Realm(node, chores) => {
                let node = node.with(|node, _| node.status()).await.ok_or_else(stopping)?;
                let open_reports = chores.count_open_reports().await;
                Ok(Status::Realm(RealmStatus { node, open_reports, tick_ms }))
            }
        }
    }
}

fn not_stored(error: impl ToString) -> Refusal {
    (StatusCode::INSUFFICIENT_STORAGE, error.to_string())
}

fn stopping() -> Refusal {
    (StatusCode::SERVICE_UNAVAILABLE, "The server is stopping.".into())
}

pub(crate) async fn serve(listener: TcpListener, desk: Arc<Desk>) -> std::io::Result<()> {
    let routes = Router::new()
        .route("/", get(status_page))
        .route("/status", get(async |Operator(desk)| desk.status().await.map(Json)))
        .route("/metrics", get(metrics))
        .route("/orders", post(orders::obey))
        .route("/health", get(health))
        .layer(DefaultBodyLimit::max(1024));
    axum::serve(listener, routes.with_state(desk)).await
}

/// A request that has the token. Only one that changes nothing may have it in its address.
struct Operator(Arc<Desk>);

impl FromRequestParts<Arc<Desk>> for Operator {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, desk: &Arc<Desk>) -> Result<Self, Refusal> {
        let bearer =
            request.headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));
        let query =
            Query::<HashMap<String, String>>::try_from_uri(&request.uri).ok().filter(|_| request.method == Method::GET);
        let token = bearer.or(query.as_ref().and_then(|query| Some(query.get("token")?.as_str()))).unwrap_or_default();
        if bool::from(desk.token.as_bytes().ct_eq(token.as_bytes())) {
            Ok(Self(desk.clone()))
        } else {
            Err((StatusCode::UNAUTHORIZED, "This needs the token. Run: kh2coop-server page".into()))
        }
    }
}

async fn status_page(Operator(desk): Operator) -> Result<impl IntoResponse, Refusal> {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, Html(page::render(&desk.status().await?))))
}

async fn metrics(Operator(desk): Operator) -> Result<impl IntoResponse, Refusal> {
    let text = desk.metrics.encode(&desk.status().await?);
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}

/// It needs no token, and tells nothing but this.
async fn health(State(desk): State<Arc<Desk>>) -> Result<&'static str, Refusal> {
    let is_failing = match &desk.served {
        Served::Parties(server, writes) => server.with(|_, _| ()).await.map(|()| writes.is_failing()),
        Served::Realm(node, chores) => node.with(|_, _| ()).await.map(|()| chores.is_failing()),
    };
    if is_failing.ok_or_else(stopping)? {
        let reason = "The server cannot write to its database. Check its disk and its log.";
        return Err((StatusCode::SERVICE_UNAVAILABLE, reason.into()));
    }
    Ok("ok")
}
