//! The operator's side, over HTTP: the status page, metrics, a health check and the commands.

pub(crate) mod client;
mod metrics;
mod orders;
mod page;

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, FromRequestParts, Query, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse};
use axum::routing::{get, post};
use axum::{Json, Router};
use coop_net::ServerHandle;
use coop_party::{PartyStatus, PlayerKey};
pub(crate) use metrics::Metrics;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use crate::store::WriteQueue;

type Refusal = (StatusCode, String);

pub(crate) struct Desk {
    pub(crate) server: ServerHandle,
    pub(crate) token: String,
    pub(crate) metrics: Metrics,
    pub(crate) writes: WriteQueue,
}

#[derive(Serialize, Deserialize)]
struct Status {
    parties: Vec<PartyStatus>,
    banned: Vec<PlayerKey>,
}

impl Desk {
    async fn status(&self) -> Result<Status, Refusal> {
        self.server
            .with(|party_server, _| Status { parties: party_server.parties(), banned: party_server.banned() })
            .await
            .ok_or_else(stopping)
    }
}

fn stopping() -> Refusal {
    (StatusCode::SERVICE_UNAVAILABLE, "The server is stopping.".into())
}

pub(crate) async fn serve(listener: TcpListener, desk: Desk) -> std::io::Result<()> {
    let routes = Router::new()
        .route("/", get(status_page))
        .route("/status", get(async |Operator(desk)| desk.status().await.map(Json)))
        .route("/metrics", get(metrics))
        .route("/orders", post(orders::obey))
        .route("/health", get(health))
        .layer(DefaultBodyLimit::max(1024));
    axum::serve(listener, routes.with_state(Arc::new(desk))).await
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
    let text = desk.metrics.encode(&desk.status().await?.parties);
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}

/// It needs no token, and tells nothing but this.
async fn health(State(desk): State<Arc<Desk>>) -> Result<&'static str, Refusal> {
    desk.server.with(|_, _| ()).await.ok_or_else(stopping)?;
    if desk.writes.is_failing() {
        let reason = "The server cannot write its parties. Check its disk and its log.";
        return Err((StatusCode::SERVICE_UNAVAILABLE, reason.into()));
    }
    Ok("ok")
}
