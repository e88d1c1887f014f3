//! Each reason as a sentence for the player.

use std::fmt::{Display, Formatter, Result};

use coop_wire::{Name, PROTOCOL, PlayerKey, WireError};

use super::{Cancellation, Ending, Goodbye, LeaderAction, Notice, Rejection, RulingMade};
use crate::identity::{Mismatch, ModList};
use crate::names::NameError;
use crate::seam::Travel;

/// The leader may be shown the same words, so some name the guest and the host.
impl Display for Goodbye {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::WrongSecret => {
                write!(f, "The host does not accept this code's secret. Ask them for their current code.")
            }
            Self::OldCode => write!(f, "That code has been replaced. Ask the host for the new one."),
            Self::Banned => write!(f, "You are banned from this party."),
            Self::Locked => write!(f, "The party is locked. Ask its leader to unlock it, then try again."),
            Self::NotHosting => write!(f, "The host is playing but not hosting. Ask them to host, then try again."),
            Self::OtherProtocol(guest) => {
                let older = if *guest < PROTOCOL { "guest" } else { "host" };
                write!(f, "The host's kh2coop speaks protocol {PROTOCOL} and the guest's speaks {guest}. ")?;
                write!(f, "The {older} should update kh2coop.")
            }
            Self::Mismatch(mismatch) => mismatch.fmt(f),
            Self::Full { seats } => {
                write!(f, "The party is full: all {seats} seats are taken. Try again when someone has left.")
            }
            Self::TooManySpectators { most } => write!(f, "This party has {most} spectators already. Try again later."),
            Self::NoGreeting => write!(f, "The host heard no greeting in time. Try again."),
            Self::BadPacket(error @ WireError::Flood) => {
                write!(f, "The host dropped the connection: {error}. You can join again in ten seconds.")
            }
            Self::BadPacket(error) => {
                write!(f, "The host dropped the connection: {error}. Check that you both run the same kh2coop.")
            }
            Self::FloodedRecently => write!(f, "Your game sent far too much a moment ago. Try again in ten seconds."),
            Self::Displaced => write!(f, "You joined this party again from another game."),
            Self::Left => write!(f, "You left the party."),
            Self::StoppedWatching => write!(f, "You stopped watching."),
            Self::Kicked => write!(f, "The leader removed you from the party."),
            Self::SeatGivenUp => write!(f, "Your seat was given up."),
            Self::PartyEnded => write!(f, "The host ended the party."),
            Self::EveryoneLeft => write!(f, "Everyone has left the party."),
            Self::BannedFromServer => write!(f, "You are banned from this server."),
            Self::UnknownCode => write!(f, "This server has no party with that code. It may have been closed."),
            Self::NobodyToWatch => write!(f, "Nobody is playing in that party now."),
            Self::ServerCodeCannotWatch => write!(f, "That is a server's code. To watch, use the code of a party."),
            Self::FoundedTooMany => write!(f, "You have founded as many parties on this server as one player may."),
            Self::ServerFull => write!(f, "This server has no room for another party. Ask its operator."),
            Self::KickedByOperator => write!(f, "The server's operator removed you from the party."),
            Self::ClosedByOperator => write!(f, "The server's operator closed the party."),
        }
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Game { host, guest } => {
                write!(f, "The host plays {host} and the guest plays {guest}. The guest should join from {host}.")
            }
            Self::Build { game, host, guest } => {
                write!(f, "The host has build {host} of {game} and the guest has build {guest}. ")?;
                write!(f, "The guest should switch to {host}, or the host to {guest} if that is newer.")
            }
            Self::Mods { host_only, guest_only, other_version } => {
                let guest =
                    steps([("add", host_only), ("remove", guest_only), ("use the host's version of", other_version)]);
                let host =
                    steps([("add", guest_only), ("remove", host_only), ("use the guest's version of", other_version)]);
                write!(f, "The mods differ. The guest should {guest}. Or else the host should {host}.")
            }
            Self::ModOrder { above, below } => {
                write!(f, "The mods' order differs. The guest should move {above} above {below}.")
            }
        }
    }
}

fn steps(lists: [(&str, &ModList); 3]) -> String {
    let needed = lists.iter().filter(|(_, mods)| !mods.named.is_empty());
    Vec::from_iter(needed.map(|(verb, mods)| format!("{verb} {mods}"))).join(", and ")
}

impl Display for ModList {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&Vec::from_iter(self.named.iter().map(|name| name.as_str())).join(", "))?;
        if self.more > 0 {
            write!(f, " and {} more", self.more)?;
        }
        Ok(())
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Goodbye(goodbye) => goodbye.fmt(f),
            Self::Incompatible(words) | Self::Unreachable(words) => f.write_str(&coop_wire::plain(words)),
            Self::BadPacket(error) => {
                write!(f, "Left the party: {error}. Check that you and the host run the same kh2coop.")
            }
            Self::Cancelled => write!(f, "Joining was cancelled."),
            Self::JoinedAnother => write!(f, "You joined another party."),
            Self::HostSilent => write!(f, "The host gave no answer. Check that they are hosting now."),
            Self::NobodyAnswered => {
                write!(f, "Nobody from that party answered. Ask for the code of whoever hosts it now.")
            }
            Self::HostGone => write!(f, "The party's host has gone."),
            Self::ServerGone => write!(f, "The server has not come back. Join again with the same code when it has."),
            Self::FellBehind => write!(f, "The game stood still for too long."),
        }
    }
}

impl Ending {
    /// For a founder who wanted to host, and whose own party has turned them down for this reason.
    pub(crate) fn as_failure_to_host(&self) -> String {
        format!(
            "Your party has gone on without you, and you could not rejoin it. {self} \
             To start a separate party instead, use /host new, or kh2coop host --new."
        )
    }
}

impl Display for Rejection {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::TooFast => write!(f, "That was too much at once. Try again in a moment."),
            Self::NoLeader => write!(f, "The party has no leader just now."),
            Self::NotLeader { leader, action } => write!(f, "Only the leader, {leader}, {action}."),
            Self::IsLeader => write!(f, "You are the leader."),
            Self::IsSpectator => {
                write!(f, "A spectator can change nothing. /go NAME watches another player, and /leave stops watching.")
            }
            Self::NoSuchFriend => write!(f, "That is no friend who is in the party now."),
            Self::NothingToWatch => write!(f, "Nobody is there, so there is nothing to watch."),
            Self::NoScene => write!(f, "There is no scene to skip."),
            Self::ResyncTooSoon => write!(f, "The last resync was only a moment ago."),
            Self::LineTooFast(text) => write!(f, "That was too much at once. Say it again in a moment: {text}"),
            Self::LineUndelivered { to, text } => {
                write!(f, "{} may not have got your message: {text}", list(to))
            }
            Self::AlreadyLeft => write!(f, "They have left already."),
            Self::NeverHere(name) => write!(f, "Nobody in the party is or was called \"{name}\"."),
            Self::NotBanned(name) => write!(f, "Nobody called {name} is banned."),
            Self::AmbiguousName(players) => write_ambiguity(f, players),
            Self::TooManyBans { most } => write!(f, "A party can ban {most} players. Use /kick and /newcode instead."),
            Self::CannotBeRemoved => write!(f, "Neither the leader nor the party's founder can be removed."),
            Self::RulingNotStored(ruling) => {
                write!(f, "{ruling} But that was not stored, as the host's disk is full or cannot be written. ")?;
                write!(f, "It holds for now, and is tried again.")
            }
            Self::NoProposal => write!(f, "There is no proposal to answer."),
            Self::ProposalIsOpen => write!(f, "A proposal is open already. Answer it with /yes or /no."),
            Self::RunIsOn => write!(f, "A run is on. Join it with /yes, or propose the next when it is over."),
            Self::RunIsOver => write!(f, "That run is over."),
            Self::RunNotStored => write!(f, "The run is cancelled: the server could not store it. Nobody has paid."),
            Self::NoPortalsLeft => write!(f, "This run has no portals left. Wait for the next."),
            Self::OthersAreOnRun => write!(f, "The others are on a run. Join it with /yes, or wait for them."),
            Self::TravelsTogether { leader } => {
                write!(f, "The party travels together, and only its leader, {leader}, takes doors.")
            }
        }
    }
}

impl Display for LeaderAction {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(match self {
            Self::Moderate => "can do that",
            Self::SetTravel => "chooses how the party travels",
            Self::Resync => "can force a resync",
        })
    }
}

impl Display for RulingMade {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Kicked(name) => write!(f, "{name} is removed from the party."),
            Self::Banned(name) => write!(f, "{name} is banned."),
            Self::Unbanned(name) => write!(f, "{name} is no longer banned."),
            Self::Locked => write!(f, "The party is locked: nobody new gets in."),
            Self::Unlocked => write!(f, "The party is unlocked."),
            Self::NewCode => write!(f, "The party has a new code. Earlier ones no longer let anyone in."),
        }
    }
}

impl Display for Cancellation {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(match self {
            Self::Left => "left",
            Self::IsGone => "is gone",
            Self::SaidNo => "said no",
            Self::TookItBack => "took it back",
            Self::DidNotAnswer => "did not answer",
            Self::CannotPay => "cannot pay",
            Self::PaidTooLate => "could not pay in time",
        })
    }
}

impl Display for Notice {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::CouldNotJoin { who, reason } => {
                let who = who.as_ref().map_or("Someone", Name::as_str);
                write!(f, "{who} could not join. {reason}")
            }
            Self::Ruling(ruling) => ruling.fmt(f),
            Self::NewFounder => write!(f, "The server's operator has given the party another founder."),
            Self::AnotherPlaythrough(name) => {
                write!(f, "{name} has loaded another playthrough. What the last one earned waits for it.")
            }
            Self::Resync => write!(f, "Resync: everyone but each zone's owner loads it again."),
            Self::Reloaded(name) => write!(f, "{name}'s game was out of step, and loads its zone again."),
            Self::ProposalCancelled { who, why } => {
                let who = who.as_ref().map_or("A player who has left", Name::as_str);
                write!(f, "The proposal is cancelled: {who} {why}.")
            }
            Self::EntersRun { who, portals_left } => write!(f, "{who} enters. Portals left: {portals_left}."),
            Self::BackIntoRun { portals_left } => write!(f, "You go back in. Portals left: {portals_left}."),
            Self::FromOperator(text) => write!(f, "From the server: {text}"),
            Self::TooFewPortals => write!(f, "There are too few portals left to go back in."),
            Self::Travel(Travel::Free) => {
                write!(f, "Travel is free: go where you like. /go NAME takes you to a friend.")
            }
            Self::Travel(Travel::Together) => write!(f, "The party travels together, behind its leader."),
            Self::AlreadyThere => write!(f, "You are there already."),
            Self::Calls(name) => write!(f, "{name} calls you. /go {name} takes you there."),
            Self::Called(name) => write!(f, "{name} has been called."),
            Self::Split => write!(
                f,
                "The party was split, and now has too many players to be one. It joins up when there is room."
            ),
            Self::LinkLost => write!(f, "The link to the host is lost. Looking for the party."),
            Self::ServerStopping => write!(f, "The server is stopping. Play on: you rejoin the party when it is back."),
            Self::NewHost(name) => write!(f, "{name} hosts the party now."),
            Self::ProposalLost => write!(f, "The proposal ended while the link was down."),
            Self::LineUnconfirmed { by, text } => {
                write!(f, "You left before {} had confirmed your message: {text}", list(by))
            }
            Self::SceneUnseen { leader } => {
                write!(f, "{leader} is in a scene that you cannot watch. You go on together when it ends.")
            }
            Self::StoryWaitsFor(leader) => {
                write!(f, "Only {leader} can move the story on. Wait for them here, or /call them.")
            }
            Self::StoryStandsStill => write!(f, "The story stands still while the host is away."),
            Self::RecalledFromAfar => write!(f, "You were too far away, and are back with the leader."),
            Self::RecalledAfterLeap => write!(f, "You moved in a way that cannot be, and are back with the leader."),
        }
    }
}

impl Display for NameError {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Nobody(name) => write!(f, "Nobody in the party is called \"{name}\"."),
            Self::Several(players) => write_ambiguity(f, players),
        }
    }
}

impl std::error::Error for NameError {}

fn list(names: &[Name]) -> String {
    Vec::from_iter(names.iter().map(Name::as_str)).join(" and ")
}

fn write_ambiguity(f: &mut Formatter<'_>, players: &[(PlayerKey, Name)]) -> Result {
    let labels = Vec::from_iter(players.iter().map(|(key, name)| format!("{name} ({})", key.short())));
    write!(f, "That name fits {}. Type the whole name exactly, or the digits.", labels.join(" and "))
}
