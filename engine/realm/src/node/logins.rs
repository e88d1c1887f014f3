//! From a link's first message to a player.

use coop_party::{LinkId, PartySecret, headcount, is_blank};

use super::context::Context;
use super::links::{Asker, Link, NodeNote, Stage};
use super::newcomers::Newcomers;
use super::plazas;
use crate::mail::NodeId;
use crate::message::{Errand, Login, RewardCount, ToVisitor, Welcome};
use crate::query::{Account, LoginQuery, Query};
use crate::reasons::Refusal;

/// With more queries than this waiting, the database counts as away.
const MAX_UNANSWERED: usize = 1024;

/// For a caller who only asks how many are in the realm. Returns what to end the link with.
pub(super) fn tell_headcount(cx: &mut Context, link: LinkId, code: PartySecret) -> Refusal {
    if !code.matches(cx.config.secret) {
        return Refusal::WrongCode;
    }
    let elsewhere: usize = cx.peers.live().map(|peer| peer.bulletin.players).sum();
    cx.links.transmit(link, headcount::answer(cx.players.len() + elsewhere));
    Refusal::LoggedOut
}

pub(super) fn ask(
    cx: &mut Context,
    newcomers: &mut Newcomers,
    link: LinkId,
    Link { key, address, .. }: Link,
    bytes: &[u8],
) -> Result<(), Refusal> {
    let Login { secret, identity, name, proof, rewards_heard, errand } = Login::decode(bytes)?;
    cx.info.identity().check(&identity).map_err(Refusal::Mismatch)?;
    if cx.links.unanswered() >= MAX_UNANSWERED || newcomers.is_busy(address) {
        return Err(Refusal::DatabaseAway);
    }
    if is_blank(name.as_str()) {
        return Err(Refusal::BlankName);
    }
    let as_newcomer = if !secret.matches(cx.config.secret) {
        Some(Refusal::WrongCode)
    } else if cx.config.invite_only {
        Some(Refusal::NeedsInvitation)
    } else if !newcomers.may_create(cx.now, address) {
        Some(Refusal::TooManyNewAccounts)
    } else {
        None
    };
    let leaves_party = matches!(errand, Some(Errand::Apply(_) | Errand::Accept(_) | Errand::QueueForDuel));
    // One who has been sent here is not sent on, unless their party has moved again.
    let may_go_to = cx.peers.with_room_for(1).filter(|_| errand.is_none()).map(|peer| peer.id).collect();
    let login = LoginQuery { key, name, proof, as_newcomer, rewards_heard, leaves_party, may_go_to };
    let query = cx.links.ask(Asker::Link(link), Query::LogIn(login));
    if let Some(errand) = errand {
        cx.links.note_errand(link, errand);
    }
    newcomers.note_login(query, address);
    cx.links.set_stage(link, Stage::Asked(cx.now));
    Ok(())
}

/// Why one who has no party here does not stay, if so.
pub(super) fn turn_away(cx: &mut Context, was_sent: bool) -> Option<Refusal> {
    let is_full = cx.players.len() >= cx.config.max_players;
    let needs_a_new_plaza = cx.players.len() >= plazas::SIZE && !was_sent;
    let other = if is_full || cx.is_draining {
        cx.peers.least_busy(1).map(|peer| peer.id)
    } else {
        cx.better_node_for(1).filter(|_| needs_a_new_plaza)
    };
    match other {
        Some(node) => {
            cx.peers.note_sent_to(node, 1);
            Some(refusal_for(cx, node))
        }
        None => is_full.then_some(Refusal::Full),
    }
}

/// For a login that belongs on `node`.
pub(super) fn refusal_for(cx: &Context, node: NodeId) -> Refusal {
    cx.peers.contact_of(node).map_or(Refusal::Unsettled, |contact| Refusal::Elsewhere(contact, Errand::Stay))
}

pub(super) fn admit(cx: &mut Context, link: LinkId, Link { key, .. }: Link, mut account: Account) {
    let id = account.lease.account;
    let rewards = account.rewards;
    let unheard = std::mem::take(&mut account.unheard_rewards);
    let welcome = Welcome {
        name: account.name.clone(),
        is_moderator: account.is_moderator,
        character: account.character.clone(),
        rewards: RewardCount(rewards.0 - unheard.len() as i64),
        archetypes: cx.game.archetypes(),
        modes: cx.game.modes(),
        has_duels: cx.game.ring().is_some(),
        seed: cx.seed.clone(),
        greeting: cx.config.welcome.clone(),
    };
    cx.links.set_stage(link, Stage::LoggedIn);
    cx.links.send(link, &ToVisitor::LoggedIn(welcome.into()));
    cx.links.note(NodeNote::Player { name: account.name.to_string(), key, present: true });
    cx.unplaced.insert(id);
    let loadout = cx.game.loadout(&account.character.profile);
    cx.players.add(cx.now, link, account, loadout);
    cx.tell_rewards(id, &unheard, rewards);
}
