//! Coming back: the parties and realms that the player has lately been in, and who is there now.

mod list;
mod lookout;

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use coop_disk::Writer;
use coop_net::Node;
use coop_party::{Company, Event, Name, PartyRecord, PlayerKey, Shelf, Time};

pub(crate) use self::list::{Entry, Kind, RecentList};
pub(crate) use self::lookout::Lookout;

/// How often the player's company is noted.
const NOTE_PAUSE: Duration = Duration::from_millis(250);
const NAMES_SHOWN: usize = 3;

/// A party or a realm that the player has lately been in. `/rejoin NUMBER` goes back to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudRecent {
    /// From 1, for the latest.
    pub number: usize,
    /// Whom the player was with, such as "Ash, Birch" or "Realm: Ash".
    pub title: String,
    /// It is kept up while [`Session::look_for_friends`](crate::Session::look_for_friends) is called.
    pub attendance: Attendance,
}

/// Whether anyone is there now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attendance {
    /// Nobody has been asked yet, or their answers are on the way.
    #[default]
    Unknown,
    /// Nobody who was asked is in it.
    NoAnswer,
    /// A server or a realm may be open with none.
    Players(usize),
}

impl fmt::Display for Attendance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("looking..."),
            Self::NoAnswer => f.write_str("nobody there"),
            Self::Players(0) => f.write_str("open, empty"),
            Self::Players(count) => write!(f, "{count} playing"),
        }
    }
}

pub(crate) struct Recents {
    stored: RecentList,
    file: Writer<RecentList>,
    /// One for each entry.
    lookouts: Vec<Lookout>,
    shown: Arc<[HudRecent]>,
    /// The player has asked for the list, which is told once the lookouts have their answers.
    owes_list: bool,
    next_note: Time,
    /// Of all that the last note was made from, if that was of a party.
    last_digest: Option<u64>,
    /// The party as it was last seen, until the network thread has said where its members are.
    unfinished: Option<(Entry, Receiver<Company>)>,
}

impl Recents {
    pub(crate) fn new(stored: RecentList, file: Writer<RecentList>) -> Self {
        let mut recents = Self {
            stored,
            file,
            lookouts: Vec::new(),
            shown: Arc::default(),
            owes_list: false,
            next_note: Time::default(),
            last_digest: None,
            unfinished: None,
        };
        recents.forget_attendance();
        recents
    }

    pub(crate) fn shown(&self) -> Arc<[HudRecent]> {
        self.shown.clone()
    }

    /// `number` is that of a [`HudRecent`].
    pub(crate) fn get(&self, number: usize) -> Option<&Entry> {
        self.stored.list.get(number.checked_sub(1)?)
    }

    pub(crate) fn take_due_note(&mut self, now: Time) -> bool {
        let is_due = now >= self.next_note && self.unfinished.is_none();
        if is_due {
            self.next_note = now + NOTE_PAUSE;
        }
        is_due
    }

    pub(crate) fn note_realm(&mut self, seen: Entry) {
        self.last_digest = None;
        self.note(seen, &[]);
    }

    /// Making a note allocates, so a party that has not changed gets none. Its contacts come from `node`, a moment later.
    pub(crate) fn note_party(&mut self, record: &PartyRecord, me: PlayerKey, node: &Node) {
        let friends = || record.members.iter().filter(|member| member.connected && member.key != me);
        let mut hasher = DefaultHasher::new();
        (record.id.0, record.code.0, node.company_changes()).hash(&mut hasher);
        for friend in friends() {
            friend.name.as_str().hash(&mut hasher);
        }
        let digest = hasher.finish();
        if self.last_digest.replace(digest) == Some(digest) {
            return;
        }
        let names = friends().map(|friend| friend.name.clone()).collect();
        let party = Entry { kind: Kind::Party, id: record.id, code: record.code, contacts: Vec::new(), names };
        self.unfinished = Some((party, node.company()));
    }

    fn note(&mut self, seen: Entry, banned: &[(PlayerKey, Name)]) {
        let before = self.stored.clone();
        self.stored.note(seen, banned);
        if self.stored != before {
            self.file.put(self.stored.clone());
            self.forget_attendance();
        }
    }

    pub(crate) fn look(&mut self, now: Time, node: &Node) {
        for (lookout, entry) in self.lookouts.iter_mut().zip(&self.stored.list) {
            lookout.ask(now, node, entry);
        }
    }

    pub(crate) fn ask_for_list(&mut self, now: Time, node: &Node) {
        self.forget_attendance();
        self.look(now, node);
        self.owes_list = true;
    }

    /// Call it once a frame. Returns what the player is to be told.
    pub(crate) fn poll(&mut self, now: Time) -> Option<Event> {
        self.finish_note();
        for lookout in &mut self.lookouts {
            lookout.poll(now);
        }
        if self.lookouts.iter().zip(&*self.shown).any(|(lookout, shown)| lookout.attendance() != shown.attendance) {
            self.show();
        }
        if let Some(Err(error)) = self.file.poll() {
            return Some(Event::error(error));
        }
        let is_list_due = self.owes_list && !self.lookouts.iter().any(Lookout::is_asking);
        self.owes_list &= !is_list_due;
        is_list_due.then(|| Event::notice(self.describe()))
    }

    fn finish_note(&mut self) {
        let answer = match self.unfinished.as_ref().map(|(_, company)| company.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(answer) => answer,
        };
        if let (Some((seen, _)), Ok(company)) = (self.unfinished.take(), answer) {
            self.note(Entry { contacts: company.present, ..seen }, &company.banned);
        } else {
            self.last_digest = None;
        }
    }

    fn forget_attendance(&mut self) {
        self.lookouts = self.stored.list.iter().map(|_| Lookout::default()).collect();
        self.show();
    }

    fn show(&mut self) {
        let row = |(number, (entry, lookout)): (usize, (&Entry, &Lookout))| HudRecent {
            number,
            title: title_of(entry),
            attendance: lookout.attendance(),
        };
        self.shown = (1..).zip(self.stored.list.iter().zip(&self.lookouts)).map(row).collect();
    }

    fn describe(&self) -> String {
        if self.shown.is_empty() {
            return "You have not been in a party or a realm yet.".into();
        }
        let rows =
            Vec::from_iter(self.shown.iter().map(|it| format!("{}. {} ({})", it.number, it.title, it.attendance)));
        format!("To go back, /rejoin NUMBER: {}", rows.join("; "))
    }
}

fn title_of(entry: &Entry) -> String {
    let names = Vec::from_iter(entry.names.iter().take(NAMES_SHOWN).map(|name| name.as_str())).join(", ");
    match (entry.kind, names.is_empty()) {
        (Kind::Party, false) => names,
        (Kind::Party, true) => "A party on a server".into(),
        (Kind::Realm, false) => format!("Realm: {names}"),
        (Kind::Realm, true) => "A realm".into(),
    }
}
