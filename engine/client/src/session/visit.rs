//! A stay in a realm: its connection, its console and its export.

use std::path::{Path, PathBuf};

use coop_disk::{DiskError, Writer, write_private};
use coop_net::{Node, RealmCaller, VisitError};
use coop_party::{ChatLine, Event, Game, Name, Request, Shelf, Time};
use coop_realm::{AccountRequest, FileKind, PartyRequest, Proof, ToRealm, Visitor, VisitorConfig, parse_command};

use crate::console::{self, Command, CommandError};
use crate::recent::{Entry, Kind};

const EXPORT_FILE: &str = "realm-account.json";

/// That this PC belongs to an account which a realm has already.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum AccountProof {
    /// From `/link` on another PC, or an operator's invitation.
    LinkCode(String),
    /// From `/recovery`. It ends the logins of the account's other PCs.
    RecoveryPhrase(String),
}

impl std::fmt::Debug for AccountProof {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("AccountProof(..)")
    }
}

impl From<AccountProof> for Proof {
    fn from(proof: AccountProof) -> Self {
        match proof {
            AccountProof::LinkCode(code) => Self::LinkCode(ChatLine::shortened(&code)),
            AccountProof::RecoveryPhrase(phrase) => Self::RecoveryPhrase(ChatLine::shortened(&phrase)),
        }
    }
}

pub(super) struct Visit {
    pub(super) visitor: Visitor,
    caller: RealmCaller,
    /// The way back to it.
    realm: Entry,
    export_path: PathBuf,
    export_file: Writer<Vec<u8>>,
    events: Vec<Event>,
}

impl Visit {
    pub(super) fn begin(now: Time, node: &Node, config: VisitorConfig, data: &Path) -> Result<Self, DiskError> {
        let export_path = data.join(EXPORT_FILE);
        let path = export_path.clone();
        let contacts = config.nodes.clone();
        let realm = Entry { kind: Kind::Realm, id: config.secret, code: config.secret, contacts, names: Vec::new() };
        let visitor = Visitor::new(now, config);
        Ok(Self {
            caller: RealmCaller::new(now, node, &visitor),
            visitor,
            realm,
            export_file: Writer::with(path.clone(), false, move |json: &Vec<u8>| write_private(&path, json))?,
            export_path,
            events: Vec::new(),
        })
    }

    /// The realm, with those who are in the player's party there.
    pub(super) fn as_recent(&self) -> Entry {
        let party = self.visitor.standing().party;
        let names = party.iter().filter(|mate| !mate.is_me).map(|mate| Name::shortened(&mate.name)).collect();
        Entry { names, ..self.realm.clone() }
    }

    /// An error says why the visit is over.
    pub(super) fn frame(&mut self, now: Time, node: &Node, game: &mut dyn Game) -> Result<(), VisitError> {
        let was_lost = self.caller.is_lost();
        let outcome = self.caller.frame(now, node, &mut self.visitor, game);
        if self.caller.is_lost() && !was_lost && self.visitor.has_ever_logged_in() {
            self.events.push(Event::notice("The link to the realm is lost. Calling it again."));
        }
        self.store_export();
        outcome
    }

    /// Runs a console line, unless it is a command that the session has to.
    pub(super) fn command(&mut self, line: &str, game: &dyn Game) -> Result<Option<Command>, CommandError> {
        let Some((word, rest)) = console::split(line)? else {
            return Ok(None);
        };
        match (parse_command(&word, &rest), word.as_str()) {
            (Some(Ok(request)), _) => self.visitor.request(request),
            (Some(Err(usage)), _) => self.events.push(Event::error(usage)),
            (None, "who") => self.events.push(Event::notice(self.visitor.who())),
            (None, "help") => self.events.push(Event::notice(Visitor::HELP)),
            (None, "state") => self.events.push(Event::State(self.visitor.state(game).into())),
            (None, "go" | "travel" | "skip" | "call" | "resync") => return self.command_in_outing(line, game),
            (None, _) if let Ok(Some(Command::Request(Request::Command(own)))) = console::parse(line, game) => {
                self.visitor.command(own);
            }
            (None, "name") => self.events.push(Event::error("An account keeps its name. /leave first.")),
            (None, "bot" | "quit" | "leave" | "host" | "join" | "watch" | "rejoin" | "recent") => {
                return console::parse(line, game);
            }
            // The game's rules on the server know their own commands.
            (None, _) => {
                let line = ChatLine::new(line).map_err(CommandError::Chat)?;
                self.visitor.request(ToRealm::Account(AccountRequest::Act(line)));
            }
        }
        Ok(None)
    }

    /// To an invitation, if there is one, or else to a proposal.
    pub(super) fn answer(&mut self, yes: bool) {
        let request =
            if self.visitor.is_invited() { PartyRequest::AnswerInvitation(yes) } else { PartyRequest::Answer(yes) };
        self.visitor.request(ToRealm::Party(request));
    }

    fn command_in_outing(&mut self, line: &str, game: &dyn Game) -> Result<Option<Command>, CommandError> {
        let Some(member) = self.visitor.member_mut() else {
            self.events.push(Event::error("Here you can only /go plaza. To set out, use /propose or /queue."));
            return Ok(None);
        };
        match console::parse(line, game)? {
            Some(Command::Request(request)) => member.request(request),
            Some(Command::Visit { name, why_no_zone }) => match super::seat_of(member, &name) {
                Ok(seat) => member.request(Request::Visit(seat)),
                Err(_) => self.events.push(Event::error(why_no_zone)),
            },
            _ => {}
        }
        Ok(None)
    }

    pub(super) fn take_events(&mut self) -> Vec<Event> {
        let mut events = Vec::from_iter(std::iter::from_fn(|| self.visitor.poll_event()));
        events.append(&mut self.events);
        events
    }

    fn store_export(&mut self) {
        if let Some(json) = self.visitor.take_file(FileKind::Export) {
            self.export_file.put(json);
        }
        match self.export_file.poll() {
            Some(Ok(())) => {
                self.events.push(Event::notice(format!("Your account is in {}", self.export_path.display())))
            }
            Some(Err(error)) => self.events.push(Event::error(error)),
            None => {}
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.visitor.log_out();
        self.caller.exchange(&mut self.visitor);
    }
}
