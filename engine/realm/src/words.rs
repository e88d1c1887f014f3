//! What the player reads of a realm's answers.

use std::fmt::{Display, Formatter, Result};

use coop_wire::PROTOCOL;

use crate::message::{
    BoardEntry, CharacterEntry, Emote, FriendEntry, Ladder, News, Pairing, Penalty, Reply, ReportEntry, Rung, Sanction,
};
use crate::query::Span;
use crate::reasons::{Foul, Objection, Refusal, Rejection, SaveRejection};
use crate::rules::{MAX_CHARACTERS, MAX_CONTACTS};

const DATABASE_AWAY: &str =
    "The realm cannot reach its database just now, so that was not confirmed. Try again in a moment.";

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::OtherProtocol(theirs) if *theirs > PROTOCOL => {
                f.write_str("The realm has a newer kh2coop. Update yours.")
            }
            Self::OtherProtocol(_) => f.write_str("The realm has an older kh2coop. Ask its operator to update it."),
            Self::BadPacket(error) => write!(f, "The realm has ended the link: {error}."),
            Self::WrongCode => f.write_str("That code is no longer this realm's. Ask for the new one."),
            Self::Mismatch(mismatch) => mismatch.fmt(f),
            Self::Full => f.write_str("The realm is full. Try again later."),
            Self::NameTaken(name) => write!(
                f,
                "The name {name}, or one that looks like it, is taken in this realm. Choose another with --name or /name. \
                 If it is your own from another PC, type /link there."
            ),
            Self::BlankName => f.write_str("Nobody could see that name. Choose another with --name or /name."),
            Self::TooManyNewAccounts => {
                f.write_str("Too many accounts have been made from your address, or through a relay. Try again in an hour.")
            }
            Self::NeedsInvitation => f.write_str(
                "This realm takes new players only by invitation. Ask its operator for one, and give it as your link code.",
            ),
            Self::LoggedOut => f.write_str("You left the realm."),
            Self::WrongLinkCode => {
                f.write_str("That link code is wrong, used or too old. Type /link on your other PC for a new one.")
            }
            Self::WrongRecoveryPhrase => f.write_str("No account here has that recovery phrase. Check each word."),
            Self::KeyInUse(name) => write!(
                f,
                "This PC already has the account {name} here. Delete that account first, or use another data folder."
            ),
            Self::Sanctioned(sanction) => write!(f, "You are {sanction}"),
            Self::TakenOver => f.write_str("Your account has logged in somewhere else."),
            Self::AccountDeleted => f.write_str("Your account and its characters are deleted."),
            Self::DatabaseAway => f.write_str(DATABASE_AWAY),
            Self::Elsewhere(..) | Self::Unsettled => {
                f.write_str("The realm is moving players between its machines. Try again in a moment.")
            }
            Self::Stopping => f.write_str("The realm is stopping."),
            Self::Silent => f.write_str("The realm did not answer in time."),
        }
    }
}

impl Display for Rejection {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::TooFast => f.write_str("That was too soon after your last, and was not carried out. Wait a moment."),
            Self::Muted(sanction) => write!(f, "That was not sent. You are {sanction}"),
            Self::NotOnline(name) => write!(f, "Nobody called {name} is online."),
            Self::NoSuchPlayer(name) => write!(f, "This realm has no player called {name}."),
            Self::Yourself => f.write_str("That is you."),
            Self::ListIsFull => write!(f, "That list has {MAX_CONTACTS} names already. Take one off first."),
            Self::AlreadyReported(name) => write!(f, "Your last report of {name} is still open."),
            Self::TooManyReports => f.write_str("Too many of your reports are still open. Wait for a moderator."),
            Self::NoSuchCharacter(slot) => write!(f, "You have no character {}. See /characters.", slot.0),
            Self::TooManyCharacters => write!(f, "You have {MAX_CHARACTERS} characters already. Delete one first."),
            Self::CharacterInPlay => f.write_str("That character is in play. Pick another first."),
            Self::ByTheGame(why) => why.fmt(f),
            Self::Save(why) => why.fmt(f),
            Self::NoSave => f.write_str("This character has no save yet."),
            Self::NotYourName => f.write_str("To delete your account for good, give its name: /deleteaccount NAME."),
            Self::DeletionWhileSanctioned => f.write_str(
                "You can delete your account once your mute is over, and any report of you is closed or a week old.",
            ),
            Self::NotAModerator => f.write_str("Only a moderator can do that."),
            Self::IsAModerator(name) => write!(f, "{name} is a moderator. Only the operator can change that."),
            Self::NoSuchReport => f.write_str("No open report has that number. See /reports."),
            Self::DatabaseAway => f.write_str(DATABASE_AWAY),

            Self::NotTheLeader => f.write_str("Only the party's leader can do that."),
            Self::NotInAParty => f.write_str("You are in no party. /leave logs out."),
            Self::NotInYourParty(name) => write!(f, "Nobody in your party is called {name}."),
            Self::InYourParty(name) => write!(f, "{name} is in your party already."),
            Self::PartyIsFull => f.write_str("Your party is full."),
            Self::NoRoomFor => f.write_str("That party has no room for you."),
            Self::HasAnInvitation(name) => write!(f, "{name} has an invitation to answer. Try again in a moment."),
            Self::NoInvitation => f.write_str("Nobody has invited you, or that was too long ago."),
            Self::NotOnTheBoard(name) => write!(f, "{name} leads no party on the board. See /board."),
            Self::NoProposal => f.write_str("There is no proposal to answer."),
            Self::ProposalIsOpen => f.write_str("A proposal is open. Answer that first."),
            Self::RunIsOn => f.write_str("Your party is on a run. Join it with /yes, or wait for its end."),
            Self::NoPortalsLeft => f.write_str("The run has no portals left."),
            Self::EnteredBefore => {
                f.write_str("You have used one of this run's portals already. The rest are for wipes.")
            }
            Self::OnARun => f.write_str("That has to wait until the run is over."),
            Self::InThePlaza => f.write_str("You are in the plaza already."),

            Self::NoDuels => f.write_str("This game has no duels, as nothing could make them fair."),
            Self::InADuel => f.write_str("That has to wait until the duel is over. /go plaza leaves it."),
            Self::NotFree(name) => write!(f, "{name} is not in a plaza here, or is about to set out."),
            Self::YouAreNotFree => f.write_str("Duels begin in the plaza, while your party is not about to set out."),
            Self::NotDuelling(name) => write!(f, "{name} is in no duel here. See /duels."),
            Self::TooManySpectators => f.write_str("That duel has no room for another spectator."),
        }
    }
}

impl Display for Objection {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::UnreadableCharacter => {
                f.write_str("This character cannot be read, and was left as it is. Tell the realm's operator.")
            }
            Self::NoSuchArchetype(kinds) if let [only] = &kinds[..] => {
                write!(f, "The only kind of character is {only}.")
            }
            Self::NoSuchArchetype(kinds) => {
                let kinds = Vec::from_iter(kinds.iter().map(|kind| kind.as_str()));
                write!(f, "The kinds of character are: {}.", kinds.join(", "))
            }
            Self::OwnRule(why) => why.fmt(f),
        }
    }
}

impl std::error::Error for Objection {}

impl Display for SaveRejection {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str("The realm did not take your save: ")?;
        match self {
            Self::NoSavesHere => f.write_str("it takes none, and alone changes a character."),
            Self::Damaged(why) => write!(f, "{why}."),
            Self::DoesNotContinue => f.write_str(
                "this game does not go on from the one that it has for this character. It is saved on your PC. \
                 Load the realm's save, or make another character for this one.",
            ),
        }
    }
}

impl Display for Foul {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let why = match self {
            Self::NoSuchAttack => "your character has no such attack here",
            Self::TooStrong => "it was stronger than your character",
            Self::TooFast => "it came too soon after the last",
            Self::OutOfReach => "it was out of reach, or arrived too late",
        };
        write!(f, "The realm did not count a hit: {why}.")
    }
}

impl Display for News {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::InvitationSent(name) => write!(f, "{name} has your invitation."),
            Self::InvitationDeclined(name) => write!(f, "{name} has declined."),
            Self::Removed => f.write_str("The leader has taken you out of the party."),
            Self::Posted => f.write_str("Your party is on the board, and anyone can join it."),
            Self::Unposted => f.write_str("Your party is off the board."),
            Self::Queued(title) => write!(f, "You are in the queue for {title}."),
            Self::Unqueued => f.write_str("You are out of the queue."),
            Self::ProposalCancelled(who, why) => {
                let who = who.as_ref().map_or("A player who has left", |name| name.as_str());
                write!(f, "The proposal is cancelled: {who} {why}.")
            }
            Self::BackIntoRun { portals_left } => write!(f, "You go back in. Portals left: {portals_left}."),
            Self::TooFewPortals => f.write_str("There are too few portals left to go back in."),
            Self::RunEndedUnstored => f.write_str(
                "The run is over, as the realm has been unable to store anything for too long. It goes on trying.",
            ),
            Self::FromOperator(text) => write!(f, "From the server: {text}"),
        }
    }
}

impl Emote {
    /// As it is typed.
    pub fn word(self) -> &'static str {
        self.into()
    }

    /// It follows a name.
    pub(crate) fn action(self) -> &'static str {
        match self {
            Self::Wave => "waves",
            Self::Cheer => "cheers",
            Self::Bow => "bows",
            Self::Laugh => "laughs",
            Self::Dance => "dances",
        }
    }
}

/// It ends a sentence.
impl Display for Sanction {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Self { penalty, lasts, reason } = self;
        match penalty {
            Penalty::Mute => write!(f, "muted {lasts}. The reason: {reason}"),
            Penalty::Kick => write!(f, "put out of the realm. The reason: {reason}"),
            Penalty::Ban => write!(f, "banned {lasts}. The reason: {reason}"),
        }
    }
}

impl Display for Span {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        const HOUR: u32 = 60;
        const DAY: u32 = 24 * HOUR;
        match *self {
            Self::ForGood => f.write_str("for good"),
            Self::Minutes(1) => f.write_str("for a minute"),
            Self::Minutes(minutes) if minutes >= 2 * DAY => write!(f, "for {} days", minutes.div_ceil(DAY)),
            Self::Minutes(minutes) if minutes >= 2 * HOUR => write!(f, "for {} hours", minutes.div_ceil(HOUR)),
            Self::Minutes(minutes) => write!(f, "for {minutes} minutes"),
        }
    }
}

impl Display for Reply {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Characters(characters) => list(f, "Your characters", characters),
            Self::Acted(words) => words.fmt(f),
            Self::Inspected(name, description) => write!(f, "{name} plays {description}."),
            Self::Board(entries) => list(f, "Parties that want players", entries),
            Self::Duels(pairings) => list(f, "Duels that are on", pairings),
            Self::Ladder(Ladder { top, own }) => {
                list(f, "The ladder", top)?;
                own.as_ref().map_or(Ok(()), |own| write!(f, " You: {own}."))
            }
            Self::Friends(friends) => list(f, "Your friends", friends),
            Self::BlockedPlayers(names) => list(f, "You have blocked", names),
            Self::Befriended(FriendEntry { name, is_mutual: true, .. }) => write!(f, "You and {name} are friends."),
            Self::Befriended(FriendEntry { name, .. }) => write!(f, "{name} is your friend once they add you too."),
            Self::Unfriended(name) => write!(f, "{name} is not among your friends."),
            Self::Blocked(name) => write!(f, "You no longer hear from {name}. They are not told."),
            Self::Unblocked(name) => write!(f, "You hear from {name} again."),
            Self::Reported(name) => write!(f, "The moderators have your report of {name}."),
            Self::LinkCode(code, lasts) => {
                write!(f, "Your link code is {code}, once and {lasts}. On your other PC, give it as you join.")
            }
            Self::RecoveryPhrase(phrase) => {
                write!(
                    f,
                    "Your recovery phrase is: {phrase}. Write it down, and show nobody. An earlier one no longer works."
                )
            }
            Self::Sanctioned(name, sanction) => write!(f, "{name} is {sanction}"),
            Self::Pardoned(name) => write!(f, "{name} is neither muted nor banned."),
            Self::OpenReports(reports) => list(f, "Open reports", reports),
            Self::ReportClosed(id) => write!(f, "Report {} is closed.", id.0),
        }
    }
}

impl Display for CharacterEntry {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}. {}{}", self.slot.0, self.description, if self.is_in_play { " (in play)" } else { "" })
    }
}

impl Display for BoardEntry {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{} ({}): {:?}", self.leader, self.players, self.text.as_str())
    }
}

impl Display for Pairing {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{} against {}", self.0[0], self.0[1])
    }
}

impl Display for Rung {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{} {} (won {}, lost {})", self.name, self.rating, self.wins, self.losses)
    }
}

impl Display for FriendEntry {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let state = match (self.is_mutual, self.is_online) {
            (false, _) => "has not added you",
            (true, true) => "online",
            (true, false) => "offline",
        };
        write!(f, "{} ({state})", self.name)
    }
}

impl Display for ReportEntry {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}. {} about {}: {:?}", self.id.0, self.by, self.about, self.reason.as_str())?;
        for line in &self.lines {
            write!(f, ", after {:?}", line.as_str())?;
        }
        Ok(())
    }
}

pub(crate) fn list(f: &mut impl std::fmt::Write, heading: &str, entries: &[impl Display]) -> Result {
    let entries = Vec::from_iter(entries.iter().map(ToString::to_string));
    write!(f, "{heading}: {}.", if entries.is_empty() { "none".into() } else { entries.join("; ") })
}
