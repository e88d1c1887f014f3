//! Passing on what players say. One who has been blocked hears their own line as usual, and so does not learn of that.

use coop_party::{ChatChannel, LinkId};
use coop_wire::{ChatLine, Name};

use super::context::Context;
use super::requests;
use crate::mail::{Named, Note};
use crate::message::{Emote, ToVisitor};
use crate::query::AccountId;
use crate::reasons::Rejection;

pub(super) fn say_aloud(cx: &mut Context, link: LinkId, zone: Vec<LinkId>, text: ChatLine) -> Result<(), Rejection> {
    cx.players.note_line(cx.now, link, None, &text)?;
    pass_on(cx, link, zone, |name| ToVisitor::Chat { channel: ChatChannel::Zone, name, text });
    Ok(())
}

pub(super) fn say_on_run(cx: &mut Context, link: LinkId, run: Vec<AccountId>, text: ChatLine) -> Result<(), Rejection> {
    say_to(cx, link, run, ChatChannel::Zone, text)
}

pub(super) fn say_to_party(
    cx: &mut Context,
    link: LinkId,
    party: Vec<AccountId>,
    text: ChatLine,
) -> Result<(), Rejection> {
    if party.len() < 2 {
        return Err(Rejection::NotInAParty);
    }
    say_to(cx, link, party, ChatChannel::Party, text)
}

pub(super) fn whisper(cx: &mut Context, link: LinkId, to: &Name, text: ChatLine) -> Result<(), Rejection> {
    let speaker = account_of(cx, link);
    let Ok(listener) = cx.players.online_named(to) else {
        cx.players.note_line(cx.now, link, Some(Vec::new()), &text)?;
        let from = cx.players.get(link).expect("only players speak").named();
        return requests::send_note(cx, link, to, Note::Whisper(from, text));
    };
    if listener == speaker {
        return Err(Rejection::Yourself);
    }
    say_to(cx, link, vec![speaker, listener], ChatChannel::Whisper, text)
}

/// One that has crossed between nodes: to its listener, and back to its speaker once it is on its way.
pub(super) fn pass_on_distant_whisper(cx: &mut Context, from: Named, to: AccountId, text: ChatLine) {
    if let Some(link) = cx.players.link_of(to).filter(|&link| cx.players.hears(link, from.id)) {
        cx.links.send(link, &ToVisitor::Chat { channel: ChatChannel::Whisper, name: from.name, text });
    }
}

pub(super) fn emote(cx: &mut Context, link: LinkId, zone: Vec<LinkId>, emote: Emote) -> Result<(), Rejection> {
    cx.players.note_gesture(cx.now, account_of(cx, link))?;
    pass_on(cx, link, zone, |name| ToVisitor::Emote(name, emote));
    Ok(())
}

fn say_to(
    cx: &mut Context,
    link: LinkId,
    accounts: Vec<AccountId>,
    channel: ChatChannel,
    text: ChatLine,
) -> Result<(), Rejection> {
    let listeners = cx.players.links_of(&accounts);
    cx.players.note_line(cx.now, link, Some(accounts), &text)?;
    pass_on(cx, link, listeners, |name| ToVisitor::Chat { channel, name, text });
    Ok(())
}

fn pass_on(cx: &mut Context, link: LinkId, listeners: Vec<LinkId>, message: impl FnOnce(Name) -> ToVisitor) {
    let speaker = cx.players.get(link).expect("only players speak");
    let listeners = listeners.into_iter().filter(|&listener| cx.players.hears(listener, speaker.lease.account));
    cx.links.send_to_all(listeners, &message(speaker.name.clone()));
}

fn account_of(cx: &Context, link: LinkId) -> AccountId {
    cx.players.get(link).expect("only players speak").lease.account
}
