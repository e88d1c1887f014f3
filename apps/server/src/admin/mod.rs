//! The operator's side, over HTTP: the status page, metrics, a health check and the commands.

pub(crate) mod client;
mod metrics;
mod page;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use axum::extract::{DefaultBodyLimit, FromRequestParts, Query};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse};
use axum::routing::{get, post};
use axum::{Json, Router};
use coop_core::{PartyStatus, PlayerKey};
use coop_net::Server;
pub(crate) use metrics::Metrics;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use crate::cli::Order;

type Refusal = (StatusCode, String);

pub(crate) struct Desk {
    pub(crate) server: Server,
    pub(crate) token: String,
    pub(crate) metrics: Metrics,
    pub(crate) disk_fails: Arc<AtomicBool>,
}

#[derive(Serialize, Deserialize)]
struct Status {
    parties: Vec<PartyStatus>,
    banned: Vec<PlayerKey>,
}

impl Desk {
    async fn status(&self) -> Result<Status, Refusal> {
        self.server.with(|hall, _| Status { parties: hall.parties(), banned: hall.banned() }).await.ok_or_else(stopping)
    }
}

fn stopping() -> Refusal {
    (StatusCode::SERVICE_UNAVAILABLE, "The server is stopping.".into())
}

pub(crate) async fn serve(listener: TcpListener, desk: Weak<Desk>) -> std::io::Result<()> {
    let routes = Router::new()
        .route("/", get(status_page))
        .route("/status", get(async |operator: Operator| operator.desk()?.status().await.map(Json)))
        .route("/metrics", get(metrics))
        .route("/orders", post(obey))
        .route("/health", get(health))
        .layer(DefaultBodyLimit::max(1024));
    axum::serve(listener, routes.with_state(desk)).await
}

/// A request that has the token. Only one that changes nothing may have it in its address.
struct Operator(Weak<Desk>);

impl Operator {
    fn desk(&self) -> Result<Arc<Desk>, Refusal> {
        self.0.upgrade().ok_or_else(stopping)
    }
}

impl FromRequestParts<Weak<Desk>> for Operator {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, desk: &Weak<Desk>) -> Result<Self, Refusal> {
        let bearer =
            request.headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));
        let query =
            Query::<HashMap<String, String>>::try_from_uri(&request.uri).ok().filter(|_| request.method == Method::GET);
        let token = bearer.or(query.as_ref().and_then(|query| Some(query.get("token")?.as_str()))).unwrap_or_default();
        let operator = Self(desk.clone());
        match bool::from(operator.desk()?.token.as_bytes().ct_eq(token.as_bytes())) {
            true => Ok(operator),
            false => Err((StatusCode::UNAUTHORIZED, "This needs the token. Run: kh2coop-server page".into())),
        }
    }
}

async fn status_page(operator: Operator) -> Result<impl IntoResponse, Refusal> {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, Html(page::render(&operator.desk()?.status().await?))))
}

async fn metrics(operator: Operator) -> Result<impl IntoResponse, Refusal> {
    let desk = operator.desk()?;
    let text = desk.metrics.encode(&desk.status().await?.parties);
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}

async fn obey(operator: Operator, Json(order): Json<Order>) -> Result<String, Refusal> {
    tracing::info!(?order, "operator's order");
    let desk = operator.desk()?;
    let outcome = desk.server.with(move |hall, now| match order {
        Order::Kick { player } => hall.kick(now, &player),
        Order::Ban { player } => hall.ban(now, &player),
        Order::Unban { key } => hall.unban(now, &key),
        Order::Close { party } => hall.close(now, &party),
        Order::Resync { party } => hall.resync(now, &party),
    });
    outcome.await.ok_or_else(stopping)?.map_err(|why| (StatusCode::NOT_FOUND, why))
}

/// It needs no token, and tells nothing but this.
async fn health(axum::extract::State(desk): axum::extract::State<Weak<Desk>>) -> Result<&'static str, Refusal> {
    let desk = desk.upgrade().ok_or_else(stopping)?;
    desk.server.with(|_, _| ()).await.ok_or_else(stopping)?;
    match desk.disk_fails.load(Ordering::Relaxed) {
        true => Err((
            StatusCode::SERVICE_UNAVAILABLE,
            "The server cannot write its parties. Check its disk and its log.".into(),
        )),
        false => Ok("ok"),
    }
}
