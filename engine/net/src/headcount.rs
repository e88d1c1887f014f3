//! Asking several processes at once how many are in a party or a realm.

use std::rc::Rc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use coop_party::{Contact, LinkId, Packet, PartySecret, headcount};
use iroh::Endpoint;
use tokio::sync::mpsc;
use tokio::task::spawn_local;
use tokio::time::timeout;

use crate::NetConfig;
use crate::calls::{Input, call};
use crate::pump::outbox;

/// Whoever has not answered by now counts as away. Any longer, and each silence would have its relay diagnosed.
const ANSWER_WAIT: Duration = Duration::from_secs(3);

/// One process's word that it is there.
#[derive(Clone, Debug)]
pub struct Headcount {
    pub from: Contact,
    /// A server may have a party with nobody in it.
    pub players: usize,
}

pub(crate) async fn ask(
    config: Rc<NetConfig>,
    endpoint: Endpoint,
    contact: Contact,
    code: PartySecret,
    answers: Sender<Headcount>,
) {
    let (outbox, outgoing) = outbox();
    let (inputs, mut read) = mpsc::channel(1);
    outbox.push(headcount::question(code));
    spawn_local(call(config, Some(endpoint), contact.clone(), LinkId(0), outgoing, inputs));
    if let Ok(Some(Input::Packet(_, Packet::Message(bytes)))) = timeout(ANSWER_WAIT, read.recv()).await
        && let Some(players) = headcount::read_answer(&bytes)
    {
        answers.send(Headcount { from: contact, players }).ok();
    }
}
