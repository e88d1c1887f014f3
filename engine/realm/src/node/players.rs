//! Those who are logged in: whom they hear, and how much they may say and ask.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use coop_party::{LinkId, likenesses};
use coop_wire::{ChatLine, Name, Time};

use crate::message::Sanction;
use crate::query::{Account, AccountId, Lease, Span};
use crate::reasons::Rejection;

/// A line every two seconds, and five at once.
const LINES: Rate = Rate { each: Duration::from_secs(2), burst: 5 };
/// Each is a transaction.
const REQUESTS: Rate = Rate { each: Duration::from_millis(250), burst: 20 };
/// Of each player's, for a report.
const KEPT_LINES: usize = 5;

#[derive(Clone, Copy)]
struct Rate {
    each: Duration,
    burst: u32,
}

impl Rate {
    fn spend(self, used_until: &mut Time, now: Time) -> Result<(), Rejection> {
        let until = (*used_until).max(now) + self.each;
        if until - now > self.each * self.burst {
            return Err(Rejection::TooFast);
        }
        *used_until = until;
        Ok(())
    }
}

/// It outlasts a login, so that a new one is no fresh start and hides nothing from a report.
#[derive(Default)]
struct Conduct {
    lines_used_until: Time,
    requests_used_until: Time,
    /// Each with whom it was whispered to.
    last_lines: VecDeque<(Option<AccountId>, ChatLine)>,
    likenesses: [String; 2],
    left: Option<Time>,
}

pub(super) struct Player {
    pub(super) lease: Lease,
    pub(super) name: Name,
    pub(super) blocked: BTreeSet<AccountId>,
    /// And since when.
    pub(super) mute: Option<(Sanction, Time)>,
}

#[derive(Default)]
pub(super) struct Players {
    by_link: BTreeMap<LinkId, Player>,
    links: BTreeMap<AccountId, LinkId>,
    conduct: BTreeMap<AccountId, Conduct>,
}

impl Players {
    pub(super) fn add(&mut self, now: Time, link: LinkId, account: Account) {
        let Account { lease, name, blocked, mute, .. } = account;
        let conduct = self.conduct.entry(lease.account).or_default();
        conduct.likenesses = likenesses(name.as_str());
        conduct.left = None;
        self.links.insert(lease.account, link);
        self.by_link.insert(link, Player { lease, name, blocked, mute: mute.map(|mute| (mute, now)) });
    }

    pub(super) fn remove(&mut self, now: Time, link: LinkId) -> Option<Player> {
        let player = self.by_link.remove(&link)?;
        self.links.remove(&player.lease.account);
        self.conduct.entry(player.lease.account).or_default().left = Some(now);
        Some(player)
    }

    pub(super) fn forget_those_long_gone(&mut self, now: Time) {
        const MEMORY: Duration = Duration::from_mins(10);
        self.conduct.retain(|_, conduct| conduct.left.is_none_or(|left| now - left < MEMORY));
    }

    pub(super) fn len(&self) -> usize {
        self.by_link.len()
    }

    pub(super) fn get(&self, link: LinkId) -> Option<&Player> {
        self.by_link.get(&link)
    }

    pub(super) fn get_mut(&mut self, link: LinkId) -> Option<&mut Player> {
        self.by_link.get_mut(&link)
    }

    pub(super) fn link_of(&self, account: AccountId) -> Option<LinkId> {
        self.links.get(&account).copied()
    }

    /// Of those who are here or have just been. No two accounts' names look alike, so at most one fits.
    pub(super) fn account_named(&self, name: &Name) -> Option<AccountId> {
        let [by_shape, by_case] = likenesses(name.as_str());
        let fits = |conduct: &Conduct| conduct.likenesses[0] == by_shape || conduct.likenesses[1] == by_case;
        self.conduct.iter().find(|(_, conduct)| fits(conduct)).map(|(&account, _)| account)
    }

    pub(super) fn hears(&self, listener: LinkId, speaker: AccountId) -> bool {
        self.get(listener).is_some_and(|listener| !listener.blocked.contains(&speaker))
    }

    /// Counts a line, if its speaker may say it.
    pub(super) fn note_line(
        &mut self,
        now: Time,
        link: LinkId,
        to: Option<AccountId>,
        text: &ChatLine,
    ) -> Result<(), Rejection> {
        let player = self.by_link.get(&link).expect("only players speak");
        if let Some(mute) = player.mute.as_ref().and_then(|(mute, since)| what_is_left(mute, now - *since)) {
            return Err(Rejection::Muted(mute));
        }
        let conduct = self.conduct.entry(player.lease.account).or_default();
        LINES.spend(&mut conduct.lines_used_until, now)?;
        if conduct.last_lines.len() == KEPT_LINES {
            conduct.last_lines.pop_front();
        }
        conduct.last_lines.push_back((to, text.clone()));
        Ok(())
    }

    pub(super) fn note_request(&mut self, now: Time, account: AccountId) -> Result<(), Rejection> {
        REQUESTS.spend(&mut self.conduct.entry(account).or_default().requests_used_until, now)
    }

    /// What `speaker` has last said aloud or to `listener`. Whispers to others stay private.
    pub(super) fn lines_of(&self, speaker: AccountId, listener: AccountId) -> Vec<ChatLine> {
        let lines = self.conduct.get(&speaker).into_iter().flat_map(|conduct| &conduct.last_lines);
        lines.filter(|(to, _)| to.is_none_or(|to| to == listener)).map(|(_, text)| text.clone()).collect()
    }
}

fn what_is_left(sanction: &Sanction, served: Duration) -> Option<Sanction> {
    let lasts = match sanction.lasts.duration() {
        Some(whole) if served >= whole => return None,
        Some(whole) => Span::Minutes((whole - served).as_secs().div_ceil(60).max(1) as u32),
        None => Span::ForGood,
    };
    Some(Sanction { lasts, ..sanction.clone() })
}
