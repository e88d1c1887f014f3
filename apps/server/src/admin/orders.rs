//! The operator's orders. One that changes what the server remembers is answered only once that is stored.

use axum::Json;
use axum::http::StatusCode;
use coop_core::{Hall, Time};

use super::{Operator, Refusal, stopping};
use crate::cli::Order;

pub(super) async fn obey(Operator(desk): Operator, Json(order): Json<Order>) -> Result<String, Refusal> {
    tracing::info!(?order, "operator's order");
    let must_be_stored = !matches!(order, Order::Resync { .. });
    let outcome = desk.server.with(move |hall, now| carry_out(hall, now, order)).await.ok_or_else(stopping)?;
    let message = outcome.map_err(|why| (StatusCode::NOT_FOUND, why))?;
    if must_be_stored && let Err(error) = desk.writes.committed().await.ok_or_else(stopping)? {
        let reason = format!(
            "The order was not stored. {error} It is in force for now and the server keeps trying, but it is lost if the server stops first."
        );
        return Err((StatusCode::INSUFFICIENT_STORAGE, reason));
    }
    Ok(message)
}

fn carry_out(hall: &mut Hall, now: Time, order: Order) -> Result<String, String> {
    match order {
        Order::Kick { player } => hall.kick(now, &player),
        Order::Ban { player } => hall.ban(now, &player),
        Order::Unban { key } => hall.unban(&key),
        Order::Close { party } => hall.close(now, &party),
        Order::Resync { party } => hall.resync(now, &party),
    }
}
