//! The leader's say in who is in the party. A ruling is in force at once, and is announced when it is stored.

use coop_wire::{ChatLine, Name, PlayerKey};

use super::{departure, spectators};
use crate::context::HubContext;
use crate::ids::{PartySecret, Seat};
use crate::message::Ruling;
use crate::names::{NameError, pick_player};
use crate::reasons::{Goodbye, LeaderAction, Rejection, RulingMade};
use crate::storage::{Confirmation, Storage};

const MAX_BANS: u8 = 64;

pub(crate) fn rule(cx: &mut HubContext, storage: &mut Storage, seat: Seat, ruling: Ruling) -> Result<(), Rejection> {
    let leader = cx.require_leader(seat, LeaderAction::Moderate)?.key;
    let ruling = match ruling {
        Ruling::Kick(seat) => {
            let (key, name) = seated_player(cx, seat)?;
            require_removable(cx, leader, key)?;
            departure::expel(cx, storage, |other| other == key, Goodbye::Kicked);
            RulingMade::Kicked(name)
        }
        Ruling::Ban(seat) => ban(cx, storage, leader, seated_player(cx, seat)?)?,
        Ruling::BanAbsent(typed) => {
            let players = storage.party().players().into_iter().map(|player| (player.key, &player.name));
            let player = find(&typed, players)?.ok_or(Rejection::NeverHere(typed))?;
            ban(cx, storage, leader, player)?
        }
        Ruling::Unban(typed) => {
            let (key, name) = find(&typed, storage.party().bans())?.ok_or(Rejection::NotBanned(typed))?;
            storage.edit().pardon(key);
            RulingMade::Unbanned(name)
        }
        Ruling::Lock(locked) => {
            storage.edit().set_locked(locked);
            if locked { RulingMade::Locked } else { RulingMade::Unlocked }
        }
        Ruling::NewCode(random) => {
            replace_code(cx, storage, cx.record.id.derive(&random));
            RulingMade::NewCode
        }
    };
    storage.confirm_later(Confirmation::Ruling { leader, ruling });
    expel_banned(cx, storage);
    Ok(())
}

pub(crate) fn replace_code(cx: &mut HubContext, storage: &mut Storage, code: PartySecret) {
    storage.edit().replace_code(code, |key| cx.record.has_place(key));
    spectators::send_all_away(cx, Goodbye::OldCode);
}

/// Puts out whoever is here and banned, by this hub or by one whose copy it has met.
pub(crate) fn expel_banned(cx: &mut HubContext, storage: &mut Storage) {
    storage.edit().unban(cx.record.founder);
    let mut banned = Vec::from_iter(storage.party().bans().into_keys());
    // This hub ends when its own player goes, so it first sees their ban stored.
    if storage.awaits_ruling() {
        banned.retain(|&key| key != cx.config.key);
    }
    departure::expel(cx, storage, |key| banned.contains(&key), Goodbye::Banned);
}

/// A member's copy has been merged in. It may say that one who is here is banned or has left, or that the code is another.
pub(crate) fn enforce_merged_copy(cx: &mut HubContext, storage: &mut Storage, code_before: PartySecret) {
    expel_banned(cx, storage);
    for member in cx.record.connected() {
        storage.edit().admit(member.key, &member.name, None);
    }
    if storage.party().code(cx.record.id) != code_before {
        spectators::send_all_away(cx, Goodbye::OldCode);
    }
}

fn ban(
    cx: &HubContext,
    storage: &mut Storage,
    leader: PlayerKey,
    (key, name): (PlayerKey, Name),
) -> Result<RulingMade, Rejection> {
    require_removable(cx, leader, key)?;
    if storage.party().bans().len() >= MAX_BANS.into() {
        return Err(Rejection::TooManyBans { most: MAX_BANS });
    }
    storage.edit().ban(key, name.clone());
    Ok(RulingMade::Banned(name))
}

fn require_removable(cx: &HubContext, leader: PlayerKey, key: PlayerKey) -> Result<(), Rejection> {
    if key == leader || key == cx.record.founder {
        return Err(Rejection::CannotBeRemoved);
    }
    Ok(())
}

fn seated_player(cx: &HubContext, seat: Seat) -> Result<(PlayerKey, Name), Rejection> {
    let member = cx.record.member(seat).ok_or(Rejection::AlreadyLeft)?;
    Ok((member.key, member.name.clone()))
}

/// The one of `players` whom `typed` means, if it means any.
fn find<'a>(
    typed: &ChatLine,
    players: impl IntoIterator<Item = (PlayerKey, &'a Name)>,
) -> Result<Option<(PlayerKey, Name)>, Rejection> {
    let players = Vec::from_iter(players);
    let names = Vec::from_iter(players.iter().map(|&(key, name)| (key, name.as_str())));
    match pick_player(typed.as_str(), &names) {
        Ok(picked) => Ok(players.into_iter().find(|&(key, _)| key == picked).map(|(key, name)| (key, name.clone()))),
        Err(NameError::Nobody(_)) => Ok(None),
        Err(NameError::Several(players)) => Err(Rejection::AmbiguousName(players)),
    }
}
