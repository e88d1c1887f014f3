//! Whether two games can play together, and who should change what if not.

use serde::{Deserialize, Serialize};

use crate::Text;

/// The wire protocol. Both sides must speak the same one.
pub(crate) const PROTOCOL: u16 = 1;

/// What two players must share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameIdentity {
    pub game: Text<40>,
    pub build: Text<80>,
    /// The mods that affect play, in any order.
    pub mods: Vec<Mod>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mod {
    /// Only for messages.
    pub name: Text<80>,
    /// Two mods are the same if this is.
    pub hash: u64,
}

/// The same words go to both sides, so each names the guest and the host.
pub(crate) fn protocol_difference(guest: u16) -> Option<String> {
    let older = if guest < PROTOCOL { "guest" } else { "host" };
    (guest != PROTOCOL).then(|| {
        format!("The host's kh2coop speaks protocol {PROTOCOL} and the guest's speaks {guest}. The {older} should update kh2coop.")
    })
}

impl GameIdentity {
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
        let steps: Vec<_> = [("add", self.only_here(guest)), ("remove", guest.only_here(self))]
            .into_iter()
            .filter(|(_, mods)| !mods.is_empty())
            .map(|(verb, mods)| format!("{verb} {mods}"))
            .collect();
        (!steps.is_empty())
            .then(|| format!("The mods differ. To match the host, the guest should {}.", steps.join(", and ")))
    }

    fn only_here(&self, other: &Self) -> String {
        const LISTED: usize = 12;
        let theirs: std::collections::BTreeSet<_> = other.mods.iter().map(|it| it.hash).collect();
        let names: Vec<_> =
            self.mods.iter().filter(|it| !theirs.contains(&it.hash)).map(|it| it.name.as_str()).collect();
        match names.split_at_checked(LISTED) {
            Some((listed, rest)) if !rest.is_empty() => format!("{} and {} more", listed.join(", "), rest.len()),
            _ => names.join(", "),
        }
    }
}
