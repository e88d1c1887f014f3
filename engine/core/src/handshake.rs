//! Whether two games can play together, and who should change what if not.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Text;

/// The wire protocol. Both sides must speak the same one.
pub(crate) const PROTOCOL: u16 = 2;
const MAX_MODS: usize = 256;
const MAX_OVERLAPS: usize = 2048;

/// A link that has not greeted by now is closed.
pub(crate) const GREETING_WAIT: Duration = Duration::from_secs(5);

/// The reasons for ending a link that a station tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("The host does not accept this code's secret. Ask them for their current code.")]
    WrongSecret,
    #[error("That code has been replaced. Ask the host for the new one.")]
    OldCode,
    #[error("You are banned from this party.")]
    Banned,
    #[error("The party is locked. Ask its leader to unlock it, then try again.")]
    Locked,
    #[error("You joined this party again from another game.")]
    Displaced,
    #[error("The host is playing but not hosting. Ask them to host, then try again.")]
    NotHosting,
}

/// What two players must share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GameIdentity {
    pub(crate) game: Text<40>,
    pub(crate) build: Text<80>,
    /// The mods that affect play, in any order.
    pub(crate) mods: Vec<Mod>,
}

/// A change to the game that all players must share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mod {
    /// Only for messages.
    pub(crate) name: Text<80>,
    /// Two mods are the same if this is.
    pub hash: u64,
    /// The hashes of the mods that change the same things, and win over this one.
    pub below: Vec<u64>,
}

impl Mod {
    /// `name` is only for messages.
    pub fn new(name: &str, hash: u64) -> Self {
        Self { name: Text::shortened(name), hash, below: Vec::new() }
    }

    /// Cut to 80 characters.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }
}

/// The same words go to both sides, so each names the guest and the host.
pub(crate) fn protocol_difference(guest: u16) -> Option<String> {
    let older = if guest < PROTOCOL { "guest" } else { "host" };
    (guest != PROTOCOL).then(|| {
        format!("The host's kh2coop speaks protocol {PROTOCOL} and the guest's speaks {guest}. The {older} should update kh2coop.")
    })
}

impl GameIdentity {
    /// Comparing two takes time with the square of their size.
    pub(crate) fn is_oversized(&self) -> bool {
        self.mods.len() > MAX_MODS || self.mods.iter().map(|it| it.below.len()).sum::<usize>() > MAX_OVERLAPS
    }

    /// What keeps `guest` from playing with this host, if anything does.
    pub(crate) fn difference(&self, guest: &Self) -> Option<String> {
        if self.game != guest.game {
            return Some(format!(
                "The host plays {0} and the guest plays {1}. The guest should join from {0}.",
                self.game, guest.game
            ));
        }
        if self.build != guest.build {
            return Some(format!(
                "The host has build {0} of {2} and the guest has build {1}. The guest should switch to {0}, or the host to {1} if that is newer.",
                self.build, guest.build, self.game
            ));
        }
        let (missing, extra) = (self.only_here(guest), guest.only_here(self));
        let (versions, missing): (Vec<_>, Vec<_>) = missing.into_iter().partition(|name| extra.contains(name));
        let extra: Vec<_> = extra.into_iter().filter(|name| !versions.contains(name)).collect();
        let steps = |add: &[&str], remove: &[&str], whose: &str| {
            let lists = [("add", add), ("remove", remove), (&format!("use the {whose}'s version of"), &versions)];
            let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
            lists.map(|(verb, names)| format!("{verb} {}", listed(names))).collect::<Vec<_>>().join(", and ")
        };
        let (for_guest, for_host) = (steps(&missing, &extra, "host"), steps(&extra, &missing, "guest"));
        if !for_guest.is_empty() {
            return Some(format!("The mods differ. The guest should {for_guest}. Or else the host should {for_host}."));
        }
        let (first, second) =
            self.order_only_here(guest).or_else(|| guest.order_only_here(self).map(|(a, b)| (b, a)))?;
        Some(format!("The mods' order differs. The guest should move {first} above {second}."))
    }

    fn only_here(&self, other: &Self) -> Vec<&str> {
        let theirs: BTreeSet<_> = other.mods.iter().map(|it| it.hash).collect();
        self.mods.iter().filter(|it| !theirs.contains(&it.hash)).map(|it| it.name.as_str()).collect()
    }

    /// Two mods of which the first wins here, and not for `other`.
    fn order_only_here(&self, other: &Self) -> Option<(&str, &str)> {
        let pairs = |identity: &Self| -> BTreeSet<_> {
            identity.mods.iter().flat_map(|it| it.below.iter().map(|&winner| (winner, it.hash))).collect()
        };
        let name = |hash| self.mods.iter().find(|it| it.hash == hash).map(|it| it.name.as_str());
        let &(winner, loser) = pairs(self).difference(&pairs(other)).next()?;
        name(winner).zip(name(loser))
    }
}

fn listed(names: &[&str]) -> String {
    const LISTED: usize = 12;
    match names.split_at_checked(LISTED) {
        Some((listed, rest)) if !rest.is_empty() => format!("{} and {} more", listed.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(mods: &[(&str, u64, &[u64])]) -> GameIdentity {
        let mods =
            mods.iter().map(|&(name, hash, below)| Mod { name: Text::shortened(name), hash, below: below.into() });
        GameIdentity { game: Text::shortened("game"), build: Text::shortened("1"), mods: mods.collect() }
    }

    #[test]
    fn each_side_hears_what_it_would_have_to_change() {
        let (host, guest) =
            (with(&[("Hard", 1, &[]), ("Rooms", 2, &[])]), with(&[("Rooms", 3, &[]), ("Easy", 4, &[])]));
        assert_eq!(
            host.difference(&guest).unwrap(),
            "The mods differ. The guest should add Hard, and remove Easy, and use the host's version of Rooms. \
             Or else the host should add Easy, and remove Hard, and use the guest's version of Rooms."
        );
    }

    #[test]
    fn order_counts_only_between_mods_that_change_the_same_thing() {
        assert_eq!(with(&[("A", 1, &[]), ("B", 2, &[])]).difference(&with(&[("b", 2, &[]), ("a", 1, &[])])), None);
        let message = with(&[("A", 1, &[]), ("B", 2, &[1])]).difference(&with(&[("B", 2, &[]), ("A", 1, &[2])]));
        assert!(message.unwrap().ends_with("The guest should move A above B."));
    }
}
