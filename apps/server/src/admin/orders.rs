//! The operator's orders. One that changes what the server remembers is answered only once that is stored.

use axum::Json;
use axum::http::StatusCode;
use coop_core::{Hall, PartySecret, Time};
use serde::{Deserialize, Serialize};

use super::{Operator, Refusal, stopping};
use crate::cli::Order;

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    pub(super) message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<String>,
}

enum Outcome {
    Done(String),
    NewCode(PartySecret),
}

pub(super) async fn obey(Operator(desk): Operator, Json(order): Json<Order>) -> Result<Json<Answer>, Refusal> {
    tracing::info!(?order, "operator's order");
    let must_be_stored = !matches!(order, Order::Resync { .. });
    let outcome = desk.server.with(move |hall, now| carry_out(hall, now, order)).await.ok_or_else(stopping)?;
    let outcome = outcome.map_err(|why| (StatusCode::NOT_FOUND, why))?;
    if must_be_stored && let Err(error) = desk.writes.committed().await.ok_or_else(stopping)? {
        let reason = format!(
            "The order was not stored. {error} It is in force for now and the server keeps trying, \
             but it is lost if the server stops first."
        );
        return Err((StatusCode::INSUFFICIENT_STORAGE, reason));
    }
    let answer = match outcome {
        Outcome::Done(message) => Answer { message, code: None },
        Outcome::NewCode(secret) => {
            let code = desk.server.invite(secret).await.to_string();
            Answer { message: format!("The party's new code: {code}"), code: Some(code) }
        }
    };
    Ok(Json(answer))
}

fn carry_out(hall: &mut Hall, now: Time, order: Order) -> Result<Outcome, String> {
    let message = match order {
        Order::Kick { player } => hall.kick(now, &player)?,
        Order::Ban { player } => hall.ban(now, &player)?,
        Order::Unban { key } => hall.unban(now, &key)?,
        Order::Newcode { party } => return hall.replace_code(now, &party, coop_disk::random()).map(Outcome::NewCode),
        Order::Founder { party, player } => hall.set_founder(now, &party, &player)?,
        Order::Close { party } => hall.close(now, &party)?,
        Order::Resync { party } => hall.resync(now, &party)?,
    };
    Ok(Outcome::Done(message))
}
