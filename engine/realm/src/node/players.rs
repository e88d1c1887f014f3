//! Those who are logged in: whom they hear, and how much they may say and ask.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use coop_party::seam::Loadout;
use coop_party::{LinkId, likenesses};
use coop_wire::{ChatLine, Name, Time};

use crate::mail::Named;
use crate::message::{Character, RewardCount, Sanction};
use crate::query::{Account, AccountId, Contacts, Lease, PartyId, Span};
use crate::reasons::Rejection;

/// A line every two seconds, and five at once.
const LINES: Rate = Rate { each: Duration::from_secs(2), burst: 5 };
/// Each is a transaction.
const REQUESTS: Rate = Rate { each: Duration::from_millis(250), burst: 20 };
/// Of what a reporter has heard from another.
const REPORTED_LINES: usize = 5;
/// Of each player's. To push a line out takes over a minute of nothing but talk.
const KEPT_LINES: usize = 50;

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
    /// Each with who heard it, unless it was said aloud.
    last_lines: VecDeque<(Option<Vec<AccountId>>, ChatLine)>,
    likenesses: [String; 2],
    left: Option<Time>,
    /// Whom they had blocked then. Their seat in a party may be held.
    blocked: BTreeSet<AccountId>,
}

impl Conduct {
    fn keep_line(&mut self, to: Option<Vec<AccountId>>, text: &ChatLine) {
        if self.last_lines.len() == KEPT_LINES {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back((to, text.clone()));
    }
}

pub(super) struct Player {
    pub(super) lease: Lease,
    pub(super) name: Name,
    pub(super) character: Character,
    pub(super) loadout: Loadout,
    pub(super) party: PartyId,
    /// As a duelist or a spectator.
    pub(super) is_at_a_duel: bool,
    /// How many of their rewards they have been told of.
    pub(super) rewards_told: RewardCount,
    pub(super) friends: BTreeSet<AccountId>,
    pub(super) blocked: BTreeSet<AccountId>,
    /// The parts of a save that have arrived.
    pub(super) upload: Vec<u8>,
    /// And since when.
    pub(super) mute: Option<(Sanction, Time)>,
}

impl Player {
    pub(super) fn named(&self) -> Named {
        Named { id: self.lease.account, name: self.name.clone() }
    }
}

#[derive(Default)]
pub(super) struct Players {
    by_link: BTreeMap<LinkId, Player>,
    links: BTreeMap<AccountId, LinkId>,
    conduct: BTreeMap<AccountId, Conduct>,
}

impl Players {
    pub(super) fn add(&mut self, now: Time, link: LinkId, account: Account, loadout: Loadout) {
        let Account { lease, name, character, contacts: Contacts { friends, blocked }, mute, rewards, .. } = account;
        let own = likenesses(name.as_str());
        // Only a deleted account can have had a name like it.
        let is_alike = |conduct: &Conduct| conduct.likenesses.iter().zip(&own).any(|(theirs, own)| theirs == own);
        self.conduct.retain(|&account, conduct| account == lease.account || !is_alike(conduct));
        let conduct = self.conduct.entry(lease.account).or_default();
        conduct.likenesses = own;
        conduct.left = None;
        self.links.insert(lease.account, link);
        let mute = mute.map(|mute| (mute, now));
        let party = PartyId::default();
        let player = Player {
            lease,
            name,
            character,
            loadout,
            party,
            is_at_a_duel: false,
            friends,
            blocked,
            upload: Vec::new(),
            mute,
            rewards_told: rewards,
        };
        self.by_link.insert(link, player);
    }

    pub(super) fn remove(&mut self, now: Time, link: LinkId) -> Option<Player> {
        let player = self.by_link.remove(&link)?;
        self.links.remove(&player.lease.account);
        let conduct = self.conduct.entry(player.lease.account).or_default();
        conduct.left = Some(now);
        conduct.blocked.clone_from(&player.blocked);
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

    /// If they are online.
    pub(super) fn of(&self, account: AccountId) -> Option<&Player> {
        self.get(self.link_of(account)?)
    }

    pub(super) fn of_mut(&mut self, account: AccountId) -> Option<&mut Player> {
        self.get_mut(self.link_of(account)?)
    }

    pub(super) fn links(&self) -> impl Iterator<Item = LinkId> {
        self.by_link.keys().copied()
    }

    /// Of those who are online.
    pub(super) fn links_of(&self, accounts: &[AccountId]) -> Vec<LinkId> {
        accounts.iter().filter_map(|&account| self.link_of(account)).collect()
    }

    /// A friendship begins or ends for both.
    pub(super) fn set_contacts(&mut self, account: AccountId, Contacts { friends, blocked }: Contacts) {
        for other in self.by_link.values_mut() {
            if friends.contains(&other.lease.account) {
                other.friends.insert(account);
            } else {
                other.friends.remove(&account);
            }
        }
        if let Some(player) = self.of_mut(account) {
            player.friends = friends;
            player.blocked = blocked;
        }
    }

    pub(super) fn online_named(&self, name: &Name) -> Result<AccountId, Rejection> {
        let account = self.account_named(name).filter(|account| self.links.contains_key(account));
        account.ok_or_else(|| Rejection::NotOnline(name.clone()))
    }

    /// Whether either has blocked the other, of those who are here or have just been.
    pub(super) fn are_at_odds(&self, one: AccountId, other: AccountId) -> bool {
        let has_blocked = |one, other| match self.of(one) {
            Some(player) => player.blocked.contains(&other),
            None => self.conduct.get(&one).is_some_and(|conduct| conduct.blocked.contains(&other)),
        };
        has_blocked(one, other) || has_blocked(other, one)
    }

    pub(super) fn link_of(&self, account: AccountId) -> Option<LinkId> {
        self.links.get(&account).copied()
    }

    /// Of those who are here or have just been. A typed name can look like two, and then its first likeness counts.
    pub(super) fn account_named(&self, name: &Name) -> Option<AccountId> {
        let typed = likenesses(name.as_str());
        let find = |way: usize| self.conduct.iter().find(|(_, conduct)| conduct.likenesses[way] == typed[way]);
        find(0).or_else(|| find(1)).map(|(&account, _)| account)
    }

    pub(super) fn hears(&self, listener: LinkId, speaker: AccountId) -> bool {
        self.get(listener).is_some_and(|listener| !listener.blocked.contains(&speaker))
    }

    /// Counts something other than a line that is put on another's screen.
    pub(super) fn note_gesture(&mut self, now: Time, account: AccountId) -> Result<(), Rejection> {
        LINES.spend(&mut self.conduct.entry(account).or_default().lines_used_until, now)
    }

    /// Counts a line, if its speaker may say it.
    pub(super) fn note_line(
        &mut self,
        now: Time,
        link: LinkId,
        to: Option<Vec<AccountId>>,
        text: &ChatLine,
    ) -> Result<(), Rejection> {
        let player = self.by_link.get(&link).expect("only players speak");
        if let Some(mute) = player.mute.as_ref().and_then(|(mute, since)| what_is_left(mute, now - *since)) {
            return Err(Rejection::Muted(mute));
        }
        let conduct = self.conduct.entry(player.lease.account).or_default();
        LINES.spend(&mut conduct.lines_used_until, now)?;
        conduct.keep_line(to, text);
        Ok(())
    }

    /// From a player on another node, so that its listener can report it.
    pub(super) fn note_distant_whisper(&mut self, now: Time, from: &Named, to: AccountId, text: &ChatLine) {
        let conduct = self.conduct.entry(from.id).or_default();
        if !self.links.contains_key(&from.id) {
            conduct.likenesses = likenesses(from.name.as_str());
            conduct.left = Some(now);
        }
        conduct.keep_line(Some(vec![to]), text);
    }

    pub(super) fn note_request(&mut self, now: Time, account: AccountId) -> Result<(), Rejection> {
        REQUESTS.spend(&mut self.conduct.entry(account).or_default().requests_used_until, now)
    }

    /// What `speaker` has last said aloud or to `listener`. What only others heard stays private.
    pub(super) fn lines_of(&self, speaker: AccountId, listener: AccountId) -> Vec<ChatLine> {
        let lines = self.conduct.get(&speaker).into_iter().flat_map(|conduct| &conduct.last_lines);
        let heard = Vec::from_iter(lines.filter(|(to, _)| to.as_ref().is_none_or(|to| to.contains(&listener))));
        heard[heard.len().saturating_sub(REPORTED_LINES)..].iter().map(|(_, text)| text.clone()).collect()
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
