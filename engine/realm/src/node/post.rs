//! A node's part in a realm of several: its beat, its mail, and reading again the accounts that have changed elsewhere.

use std::collections::BTreeSet;

use coop_party::{Contact, LinkId};

use super::context::Context;
use super::links::Asker;
use crate::mail::{Letter, NodeId, PeerRow, Pulse};
use crate::message::ToVisitor;
use crate::query::{AccountId, Answer, Query};

#[derive(Default)]
pub(super) struct Post {
    is_collecting: bool,
    /// A notice has come since the mail was last asked for.
    has_mail: bool,
    /// The last letters that were read.
    read: Vec<(NodeId, Pulse)>,
    /// Those whose accounts are to be read again.
    stale: BTreeSet<AccountId>,
    /// As the players were last told.
    contacts: Vec<Contact>,
}

impl Post {
    pub(super) fn handle_notice(&mut self, cx: &mut Context) {
        self.has_mail = true;
        self.collect(cx);
    }

    /// After a failure the next beat finds the mail.
    pub(super) fn open_mail(&mut self, cx: &mut Context, answer: Answer) -> Vec<(NodeId, Letter)> {
        let mut letters = Vec::new();
        if let Answer::Mail(mail) = answer {
            self.read = mail.iter().map(|&(from, pulse, _)| (from, pulse)).collect();
            letters.extend(mail.into_iter().filter_map(|(from, _, letter)| Some((from, letter?))));
        }
        self.is_collecting = false;
        self.collect(cx);
        letters
    }

    pub(super) fn handle_peers(&mut self, cx: &mut Context, peers: Vec<PeerRow>) {
        for (node, pulse) in cx.peers.follow(cx.now, peers) {
            cx.links.ask(Asker::Nobody, Query::Reap(node, pulse));
        }
        let contacts = cx.peers.contacts();
        if contacts != self.contacts {
            cx.links.send_to_all(cx.players.links(), &ToVisitor::Nodes(contacts.clone()));
            self.contacts = contacts;
        }
        for account in std::mem::take(&mut self.stale) {
            refresh(cx, account);
        }
    }

    pub(super) fn welcome(&self, cx: &mut Context, link: LinkId) {
        cx.links.send(link, &ToVisitor::Nodes(self.contacts.clone()));
    }

    /// It is tried again when the database is back.
    pub(super) fn note_failed_refresh(&mut self, account: AccountId) {
        self.stale.insert(account);
    }

    fn collect(&mut self, cx: &mut Context) {
        if !self.is_collecting && std::mem::take(&mut self.has_mail) {
            self.is_collecting = true;
            cx.links.ask(Asker::Mail, Query::CollectMail(self.read.clone()));
        }
    }
}

pub(super) fn refresh(cx: &mut Context, account: AccountId) {
    if let Some((link, player)) = cx.players.link_of(account).zip(cx.players.of(account)) {
        cx.links.ask(Asker::Refresh(link), Query::Refresh(player.lease, player.rewards_told));
    }
}
