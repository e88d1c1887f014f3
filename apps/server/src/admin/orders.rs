//! The operator's orders. One that changes what the server remembers is answered only once that is stored.

use axum::Json;
use axum::http::StatusCode;
use coop_party::{OrderError, PartySecret};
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
    let outcome =
        desk.server.with(move |server, now| carry_out(server.operator(now), order)).await.ok_or_else(stopping)?;
    let outcome = outcome.map_err(|error| (StatusCode::NOT_FOUND, error.to_string()))?;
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

fn carry_out(operator: coop_party::Operator, order: Order) -> Result<Outcome, OrderError> {
    let message = match order {
        Order::Kick { player } => format!("{} is removed.", operator.kick(&player)?),
        Order::Ban { player } => format!("{} is banned.", operator.ban(&player)?),
        Order::Unban { key } => format!("{} is no longer banned.", operator.unban(&key)?),
        Order::Newcode { party } => return operator.replace_code(&party, coop_disk::random()).map(Outcome::NewCode),
        Order::Founder { party, player } => {
            let (id, key) = operator.set_founder(&party, &player)?;
            format!("{key} is the founder of party {id}.")
        }
        Order::Close { party } => {
            let (id, owed) = operator.close(&party)?;
            format!("Party {id} is closed. Rewards that it still owed: {owed}.")
        }
        Order::Resync { party } => format!("Party {} is told to resync.", operator.resync(&party)?),
    };
    Ok(Outcome::Done(message))
}
