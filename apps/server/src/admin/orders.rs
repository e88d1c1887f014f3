//! The operator's orders. One that changes what the server remembers is answered only once that is stored.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use coop_disk::random;
use coop_net::ServerHandle;
use coop_party::{ChatLine, OrderError, PartySecret, PartyServer, Time};
use coop_realm::{RealmNode, ToRealm, parse_command};
use serde::{Deserialize, Serialize};

use super::{Desk, Operator, Refusal, Served, not_stored, stopping};
use crate::cli::Order;
use crate::realm::Chores;
use crate::store::WriteQueue;

/// Players are warned again when a stop is this many seconds away.
const REMINDERS: [u16; 4] = [900, 300, 60, 10];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Answer {
    pub(super) message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    /// The code that opens a party of one's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    server_code: Option<String>,
}

impl From<String> for Answer {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

enum Outcome {
    Done(String),
    NewCode(PartySecret),
    NewPass(PartySecret),
    /// The first party's, and the server's own.
    Codes(PartySecret, PartySecret),
}

pub(super) async fn obey(Operator(desk): Operator, Json(order): Json<Order>) -> Result<Json<Answer>, Refusal> {
    tracing::info!(?order, "operator's order");
    let answer = match (order, &desk.served) {
        (Order::Announce { text }, _) => {
            let text = ChatLine::new(&text).map_err(|why| wrong(format!("That was not sent: {why}.")))?;
            announce(&desk, text, RealmNode::announce).await?;
            "Everyone who is playing has it.".to_owned().into()
        }
        (Order::Stop { seconds, reason }, _) => {
            tokio::spawn(count_down(desk.clone(), seconds, reason.unwrap_or_default()));
            format!("The server stops in {}.", span(seconds)).into()
        }
        (order, Served::Parties(server, writes)) => order_parties(server, writes, order).await?,
        (order, Served::Realm(node, chores)) => order_realm(node, chores, order).await?,
    };
    Ok(Json(answer))
}

async fn announce(desk: &Desk, text: ChatLine, in_a_realm: fn(&mut RealmNode, ChatLine)) -> Result<(), Refusal> {
    let told = match &desk.served {
        Served::Parties(server, _) => server.with(move |server, now| server.operator(now).announce(&text)).await,
        Served::Realm(node, _) => node.with(move |node, _| in_a_realm(node, text)).await,
    };
    told.ok_or_else(stopping)
}

async fn count_down(desk: Arc<Desk>, seconds: u16, reason: String) {
    let mut left = seconds;
    for next in REMINDERS.into_iter().filter(|&reminder| reminder < seconds).chain([0]) {
        let warning = ChatLine::shortened(&format!("The server stops in {}. {reason}", span(left)));
        announce(&desk, warning, RealmNode::announce_here).await.ok();
        tokio::time::sleep(Duration::from_secs((left - next).into())).await;
        left = next;
    }
    desk.stop.notify_one();
}

fn span(seconds: u16) -> String {
    match seconds {
        1 => "a second".into(),
        ..120 => format!("{seconds} seconds"),
        _ => format!("{} minutes", seconds / 60),
    }
}

async fn order_parties(server: &ServerHandle, writes: &WriteQueue, order: Order) -> Result<Answer, Refusal> {
    if matches!(order, Order::Moderate { .. } | Order::Drain) {
        return Err(wrong("That is for a realm, and this is a party server.".into()));
    }
    let must_be_stored = !matches!(order, Order::Resync { .. });
    let outcome = server.with(move |server, now| carry_out(server, now, order)).await.ok_or_else(stopping)?;
    let outcome = outcome.map_err(|error| (StatusCode::NOT_FOUND, error.to_string()))?;
    if let Outcome::NewPass(pass) = outcome {
        writes.put_pass(pass);
    }
    if must_be_stored && let Err(error) = writes.committed().await.ok_or_else(stopping)? {
        return Err(not_stored(format!(
            "The order was not stored. {error} It is in force for now and the server keeps trying, \
             but it is lost if the server stops first."
        )));
    }
    let code_of = async |secret| server.invite(secret).await.to_string();
    Ok(match outcome {
        Outcome::Done(message) => message.into(),
        Outcome::NewCode(secret) => {
            let code = code_of(secret).await;
            Answer { message: format!("The party's new code: {code}"), code: Some(code), server_code: None }
        }
        Outcome::NewPass(pass) => {
            let code = code_of(pass).await;
            let message = format!("The new code that opens a party of one's own: {code}");
            Answer { message, code: None, server_code: Some(code) }
        }
        Outcome::Codes(first, pass) => {
            let first = code_of(first).await;
            let own = code_of(pass).await;
            let message =
                format!("The code of the first party: {first}\nThe code that opens a party of one's own: {own}");
            Answer { message, code: Some(first), server_code: Some(own) }
        }
    })
}

fn carry_out(server: &mut PartyServer, now: Time, order: Order) -> Result<Outcome, OrderError> {
    let operator = server.operator(now);
    let message = match order {
        Order::Kick { player } => format!("{} is removed.", operator.kick(&player)?),
        Order::Ban { player } => format!("{} is banned.", operator.ban(&player)?),
        Order::Unban { key } => format!("{} is no longer banned.", operator.unban(&key)?),
        Order::Code => return Ok(Outcome::Codes(server.first_code(now), server.pass())),
        Order::Newcode { party: Some(party) } => return operator.replace_code(&party, random()).map(Outcome::NewCode),
        Order::Newcode { party: None } => {
            operator.replace_pass(PartySecret(random()));
            return Ok(Outcome::NewPass(server.pass()));
        }
        Order::Founder { party, player } => {
            let (id, key) = operator.set_founder(&party, &player)?;
            format!("{key} is the founder of party {id}.")
        }
        Order::Close { party } => {
            let (id, owed) = operator.close(&party)?;
            format!("Party {id} is closed. Rewards that it still owed: {owed}.")
        }
        Order::Resync { party } => format!("Party {} is told to resync.", operator.resync(&party)?),
        Order::Announce { .. } | Order::Stop { .. } | Order::Moderate { .. } | Order::Drain => {
            unreachable!("those are taken before")
        }
    };
    Ok(Outcome::Done(message))
}

async fn order_realm(node: &ServerHandle<RealmNode>, chores: &Chores, order: Order) -> Result<Answer, Refusal> {
    match order {
        Order::Newcode { party: None } => {
            let secret = PartySecret(random());
            let code = chores.store_secret(secret).await.ok_or_else(stopping)?.map_err(not_stored)?;
            node.with(move |node, _| node.replace_secret(secret)).await.ok_or_else(stopping)?;
            Ok(Answer { message: format!("The realm's new code: {code}"), code: Some(code), server_code: None })
        }
        Order::Drain if node.with(|node, _| node.drain()).await.ok_or_else(stopping)? => {
            Ok("The node passes its players on, and stops when its last run has ended.".to_owned().into())
        }
        Order::Drain => Err(wrong("No other node can take this one's players. Start one first, or use stop.".into())),
        Order::Moderate { word, rest } => match parse_command(&word, &rest) {
            Some(Ok(ToRealm::Account(request))) => {
                let outcome = chores.moderate(request).await.ok_or_else(stopping)?;
                let reply = outcome.map_err(|why| wrong(why.to_string()))?;
                Ok(reply.to_string().into())
            }
            _ => Err(wrong(
                "Give a name, a reason, and for a mute or a ban a time such as 30m, 12h, 7d or forever.".into(),
            )),
        },
        _ => Err(wrong("This is a realm. See: kh2coop-server realm --help".into())),
    }
}

fn wrong(message: String) -> Refusal {
    (StatusCode::BAD_REQUEST, message)
}
