//! The desync check: what the game itself reports, against what the owner said, and which repair is due.
//!
//! A game is always a frame behind its orders, so only a difference that lasts is a fault. Lag
//! cannot cause one: the comparison is with state that has arrived.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use coop_wire::ActorId;

use crate::seam::{Enemy, Health};

/// Orders put a value right in the next frame. A difference that has lasted this long is reported, and its enemy is
/// removed, to be made afresh if the owner has it.
const REMOVE_AFTER: Duration = Duration::from_secs(1);
/// A difference that lasts this long needs a reload.
const RELOAD_AFTER: Duration = Duration::from_millis(2500);
/// For this long after a load or a change of owner, enemies that the owner never had are to be expected.
const SETTLING: Duration = Duration::from_secs(3);
/// Past this many alarms, one is raised only every so often.
const ALARM_BURST: u32 = 5;
const ALARM_PAUSE: Duration = Duration::from_secs(5);

/// How one enemy in a mirror's game differs from what its owner says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Desync {
    Health { shown: Health, told: Health },
    Missing,
    Unlisted,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Health { shown, told } => {
                write!(
                    f,
                    "has {}/{} HP in this game but {}/{} in the owner's",
                    shown.now, shown.max, told.now, told.max
                )
            }
            Self::Missing => f.write_str("is alive in the owner's game but missing from this one"),
            Self::Unlisted => f.write_str("is alive in this game but not in the owner's"),
        }
    }
}

#[derive(Default)]
pub(super) struct DesyncCheck {
    suspects: BTreeMap<ActorId, Suspect>,
    shown: Vec<ActorId>,
    /// Since the load or the last change of owner.
    since_new_owner: Duration,
    /// Each alarm adds a pause to it, and time takes it away.
    alarm_debt: Duration,
}

#[derive(Clone, Copy, Default)]
struct Suspect {
    lasted: Duration,
    unlisted: bool,
    /// The game has been seen without it since it was ordered removed.
    renewed: bool,
    raised: bool,
}

impl DesyncCheck {
    /// Calls `raise` once for each difference, at the moment when it has lasted too long.
    pub(super) fn compare(
        &mut self,
        dt: Duration,
        shown: &[Enemy],
        told: impl Fn(ActorId) -> Option<Health>,
        listed: impl Iterator<Item = ActorId>,
        mut raise: impl FnMut(ActorId, Desync),
    ) {
        let before = std::mem::take(&mut self.suspects);
        self.note_agreement(dt);
        self.shown.clear();
        self.shown.extend(shown.iter().map(|enemy| enemy.id));
        self.shown.sort_unstable();
        let wrong = shown.iter().filter_map(|enemy| match told(enemy.id) {
            None => Some((enemy.id, Desync::Unlisted)),
            Some(told) => (told != enemy.hp).then_some((enemy.id, Desync::Health { shown: enemy.hp, told })),
        });
        // The last owner's enemies may take up the room that the game needs for the new owner's.
        let may_lack_room = self.since_new_owner < SETTLING && shown.iter().any(|enemy| told(enemy.id).is_none());
        let missing =
            listed.filter(|id| !may_lack_room && self.shown.binary_search(id).is_err()).map(|id| (id, Desync::Missing));
        for (id, desync) in wrong.chain(missing) {
            let mut suspect = before.get(&id).copied().unwrap_or_default();
            suspect.lasted += dt;
            suspect.unlisted = desync == Desync::Unlisted;
            suspect.renewed |= suspect.lasted >= REMOVE_AFTER && desync == Desync::Missing;

            let began_while_settling = self.since_new_owner < SETTLING + suspect.lasted;
            let patience = if suspect.unlisted && began_while_settling { RELOAD_AFTER } else { REMOVE_AFTER };
            if suspect.lasted >= patience && !suspect.raised {
                suspect.raised = true;
                if self.alarm_debt < ALARM_PAUSE * ALARM_BURST {
                    self.alarm_debt += ALARM_PAUSE;
                    raise(id, desync);
                }
            }
            self.suspects.insert(id, suspect);
        }
    }

    /// What [`Self::compare`] comes to when nothing differs.
    pub(super) fn note_agreement(&mut self, dt: Duration) {
        self.suspects.clear();
        self.since_new_owner += dt;
        self.alarm_debt = self.alarm_debt.saturating_sub(dt);
    }

    /// The zone has a new owner.
    pub(super) fn excuse(&mut self) {
        self.since_new_owner = Duration::ZERO;
    }

    pub(super) fn wants_removed(&self, id: ActorId) -> bool {
        self.suspects.get(&id).is_some_and(|it| it.lasted >= REMOVE_AFTER && (it.unlisted || !it.renewed))
    }

    pub(super) fn is_beyond_repair(&self) -> bool {
        self.suspects.values().any(|it| it.lasted >= RELOAD_AFTER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_enemy_raises_no_alarm_while_the_last_owners_are_in_its_way() {
        let wanted = ActorId(5);
        let leftover = Enemy { id: ActorId(900), ..Enemy::default() };
        let mut check = DesyncCheck::default();
        let mut alarms_after = |tenths: u32, shown: &[Enemy]| {
            let mut alarms = Vec::new();
            for _ in 0..tenths {
                let told = |id| (id == wanted).then(Health::default);
                check.compare(Duration::from_millis(100), shown, told, [wanted].into_iter(), |id, _| alarms.push(id));
            }
            alarms
        };
        assert_eq!(alarms_after(11, &[leftover]), []);
        assert_eq!(alarms_after(9, &[]), []);
        assert_eq!(alarms_after(1, &[]), [wanted]);
    }
}
