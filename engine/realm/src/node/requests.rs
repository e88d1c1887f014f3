//! What a player asks of their account: on to the database, and its answer back.

use coop_party::LinkId;
use coop_wire::{Name, WireError};

use super::context::Context;
use super::links::Asker;
use crate::mail::Note;
use crate::message::{AccountRequest, FileKind, Slot, ToVisitor, parts_of};
use crate::query::{Heard, Lease, Query};
use crate::reasons::Rejection;
use crate::rules::MAX_SAVE_BYTES;

/// With more queries than this waiting, no request is taken. The rest of the room is for logins and rewards.
const MAX_UNANSWERED: usize = 512;

pub(super) fn ask(cx: &mut Context, link: LinkId, request: AccountRequest) -> Result<(), Rejection> {
    let lease = charge(cx, link)?;
    let reported = match &request {
        AccountRequest::Report { name, .. } => cx.players.account_named(name),
        _ => None,
    };
    let heard = reported.map(|from| Heard { from, lines: cx.players.lines_of(from, lease.account) });
    cx.links.ask(Asker::Link(link), Query::Request { lease, request, heard });
    Ok(())
}

pub(super) fn take_save_part(cx: &mut Context, link: LinkId, part: Vec<u8>) -> Result<(), WireError> {
    let upload = &mut cx.players.get_mut(link).expect("only players save").upload;
    if upload.len() + part.len() > MAX_SAVE_BYTES {
        return Err(WireError::Oversized);
    }
    upload.extend(part);
    Ok(())
}

/// Its last part has arrived.
pub(super) fn store_save(cx: &mut Context, link: LinkId, slot: Slot) {
    let save = std::mem::take(&mut cx.players.get_mut(link).expect("only players save").upload);
    match charge(cx, link) {
        Ok(lease) => {
            cx.links.ask(Asker::Saver(link), Query::StoreSave { lease, slot, save });
        }
        Err(rejection) => cx.links.send(link, &ToVisitor::SaveAnswered(Err(rejection))),
    }
}

/// For a player who is not on this node, and may be on another.
pub(super) fn send_note(cx: &mut Context, link: LinkId, to: &Name, note: Note) -> Result<(), Rejection> {
    if cx.peers.is_empty() {
        return Err(Rejection::NotOnline(to.clone()));
    }
    charge(cx, link)?;
    cx.links.ask(Asker::Link(link), Query::Send { to: to.clone(), note });
    Ok(())
}

pub(super) fn send_file(cx: &mut Context, link: LinkId, kind: FileKind, file: &[u8]) {
    for (part, is_last) in parts_of(file) {
        cx.links.send(link, &ToVisitor::File { kind, part, is_last });
    }
}

fn charge(cx: &mut Context, link: LinkId) -> Result<Lease, Rejection> {
    let lease = cx.players.get(link).expect("only players ask").lease;
    cx.players.note_request(cx.now, lease.account)?;
    if cx.links.unanswered() >= MAX_UNANSWERED { Err(Rejection::DatabaseAway) } else { Ok(lease) }
}
