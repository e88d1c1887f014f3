//! The desync check: what the game itself reports, against what the owner said, and which repair is due.
//!
//! A game is always a frame behind its orders, so only a difference that lasts is a fault. Lag
//! cannot cause one: the comparison is with state that has arrived.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::seam::Enemy;
use crate::{ActorId, Health};

/// Orders put a value right in the next frame. A difference that has lasted this long is reported, and its enemy is
/// removed, to be made afresh if the owner has it.
const PATIENCE: Duration = Duration::from_secs(1);
/// One that outlasts that too needs a reload.
const LAST_PATIENCE: Duration = Duration::from_millis(2500);
/// For this long after a load or a change of owner, enemies that the owner never had are to be expected.
const SETTLING: Duration = Duration::from_secs(3);
/// Past this many alarms, one is raised only every so often.
const ALARM_BURST: u32 = 5;
const ALARM_PAUSE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    Health { shown: Health, told: Health },
    Missing,
    Unlisted,
}

impl fmt::Display for Fault {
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
pub(super) struct Watch {
    suspects: BTreeMap<ActorId, Suspect>,
    shown: Vec<ActorId>,
    /// Since the load or the last change of owner.
    settled: Duration,
    /// Each alarm adds a pause to it, and time takes it away.
    alarmed: Duration,
}

#[derive(Clone, Copy, Default)]
struct Suspect {
    lasted: Duration,
    unlisted: bool,
    /// The game has been seen without it since it was ordered removed.
    renewed: bool,
    raised: bool,
}

impl Watch {
    /// Calls `raise` once for each difference, at the moment when it has lasted too long.
    pub(super) fn compare(
        &mut self,
        dt: Duration,
        shown: &[Enemy],
        told: impl Fn(ActorId) -> Option<Health>,
        listed: impl Iterator<Item = ActorId>,
        mut raise: impl FnMut(ActorId, Fault),
    ) {
        let before = std::mem::take(&mut self.suspects);
        self.note_agreement(dt);
        self.shown.clear();
        self.shown.extend(shown.iter().map(|enemy| enemy.id));
        self.shown.sort_unstable();
        let wrong = shown.iter().filter_map(|enemy| match told(enemy.id) {
            None => Some((enemy.id, Fault::Unlisted)),
            Some(told) => (told != enemy.hp).then_some((enemy.id, Fault::Health { shown: enemy.hp, told })),
        });
        let missing = listed.filter(|id| self.shown.binary_search(id).is_err()).map(|id| (id, Fault::Missing));
        for (id, fault) in wrong.chain(missing) {
            let mut it = before.get(&id).copied().unwrap_or_default();
            (it.lasted, it.unlisted) = (it.lasted + dt, matches!(fault, Fault::Unlisted));
            it.renewed |= it.lasted >= PATIENCE && matches!(fault, Fault::Missing);
            let expected = it.unlisted && self.settled < SETTLING + it.lasted;
            if it.lasted >= (if expected { LAST_PATIENCE } else { PATIENCE })
                && !std::mem::replace(&mut it.raised, true)
                && self.alarmed < ALARM_PAUSE * ALARM_BURST
            {
                self.alarmed += ALARM_PAUSE;
                raise(id, fault);
            }
            self.suspects.insert(id, it);
        }
    }

    /// What [`Self::compare`] comes to when nothing differs.
    pub(super) fn note_agreement(&mut self, dt: Duration) {
        self.suspects.clear();
        (self.settled, self.alarmed) = (self.settled + dt, self.alarmed.saturating_sub(dt));
    }

    /// The zone has a new owner.
    pub(super) fn excuse(&mut self) {
        self.settled = Duration::ZERO;
    }

    pub(super) fn wants_removed(&self, id: ActorId) -> bool {
        self.suspects.get(&id).is_some_and(|it| it.lasted >= PATIENCE && (it.unlisted || !it.renewed))
    }

    pub(super) fn is_beyond_repair(&self) -> bool {
        self.suspects.values().any(|it| it.lasted >= LAST_PATIENCE)
    }
}
