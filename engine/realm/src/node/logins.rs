//! From a link's first message to a player.

use coop_party::{LinkId, is_blank};

use super::context::Context;
use super::links::{Asker, Link, NodeNote, Stage};
use super::newcomers::Newcomers;
use crate::message::{Login, ToVisitor, Welcome};
use crate::query::{Account, Query};
use crate::reasons::Refusal;

/// With more queries than this waiting, the database counts as away.
const MAX_UNANSWERED: usize = 1024;

pub(super) fn ask(
    cx: &mut Context,
    newcomers: &mut Newcomers,
    link: LinkId,
    Link { key, address, .. }: Link,
    bytes: &[u8],
) -> Result<(), Refusal> {
    let Login { secret, identity, name, proof, rewards_heard } = Login::decode(bytes)?;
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
    let query = cx.links.ask(Asker::Link(link), Query::LogIn { key, name, proof, as_newcomer, rewards_heard });
    newcomers.note_login(query, address);
    cx.links.set_stage(link, Stage::Asked(cx.now));
    Ok(())
}

pub(super) fn admit(cx: &mut Context, link: LinkId, Link { key, .. }: Link, account: Account) {
    let welcome = Welcome {
        name: account.name.clone(),
        is_moderator: account.is_moderator,
        character: account.character.clone(),
        rewards: account.rewards,
        unheard_rewards: account.unheard_rewards.clone(),
        archetypes: cx.game.archetypes(),
        modes: cx.game.modes(),
        seed: cx.seed.clone(),
        greeting: cx.config.welcome.clone(),
    };
    cx.links.set_stage(link, Stage::LoggedIn);
    cx.links.send(link, &ToVisitor::LoggedIn(welcome.into()));
    cx.links.note(NodeNote::Player { name: account.name.to_string(), key, present: true });
    cx.unplaced.insert(account.lease.account);
    let loadout = cx.game.loadout(&account.character.profile);
    cx.players.add(cx.now, link, account, loadout);
}
