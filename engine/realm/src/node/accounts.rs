//! Keeping the node's copy of a player's account, and theirs, as the database has it.

use coop_party::LinkId;

use super::context::Context;
use super::places::Places;
use super::post;
use crate::message::{Character, Penalty, ToVisitor};
use crate::query::{Account, AccountId, Change, Paid};
use crate::reasons::Refusal;

/// Rewards are told in order and once. If another node has paid some in between, the account is read again.
pub(super) fn follow_payment(cx: &mut Context, places: &mut Places, Paid { account, character, rewards, count }: Paid) {
    let Some(player) = cx.players.of(account) else {
        return;
    };
    if player.rewards_told.0 + rewards.len() as i64 != count.0 {
        return post::refresh(cx, account);
    }
    follow_character(cx, places, account, character);
    cx.tell_rewards(account, &rewards, count);
}

/// It has been read again.
pub(super) fn follow_whole(cx: &mut Context, places: &mut Places, link: LinkId, account: Account) {
    let Account { lease, character, contacts, mute, rewards, unheard_rewards, .. } = account;
    let Some(player) = cx.players.get_mut(link) else {
        return;
    };
    player.mute = mute.map(|mute| (mute, cx.now));
    // An answer that came meanwhile may have told the first of them.
    let untold = usize::try_from(rewards.0 - player.rewards_told.0).unwrap_or(0).min(unheard_rewards.len());
    cx.players.set_contacts(lease.account, contacts);
    follow_character(cx, places, lease.account, character);
    cx.tell_rewards(lease.account, &unheard_rewards[unheard_rewards.len() - untold..], rewards);
}

pub(super) fn follow_change(cx: &mut Context, places: &mut Places, account: AccountId, change: Change) {
    let Some((link, player)) = cx.players.link_of(account).zip(cx.players.of_mut(account)) else {
        return;
    };
    match change {
        Change::Character(character) => follow_character(cx, places, account, character),
        Change::Contacts(contacts) => cx.players.set_contacts(account, contacts),
        Change::Sanctioned(sanction) if sanction.penalty == Penalty::Mute => {
            player.mute = Some((sanction.clone(), cx.now));
            cx.links.send(link, &ToVisitor::Muted(sanction));
            places.parties.take_down_post_of(account);
        }
        Change::Sanctioned(sanction) => cx.sent_away.push((account, Refusal::Sanctioned(sanction))),
        Change::Pardoned => player.mute = None,
    }
}

pub(super) fn follow_character(cx: &mut Context, places: &mut Places, account: AccountId, character: Character) {
    let Some((link, player)) = cx.players.link_of(account).zip(cx.players.of_mut(account)) else {
        return;
    };
    player.loadout = cx.game.loadout(&character.profile);
    player.character = character.clone();
    cx.links.send(link, &ToVisitor::Character(character));
    places.follow_character(cx, account, link);
}
