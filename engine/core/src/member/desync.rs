//! The desync check: what the game itself reports, against what the owner said.
//!
//! A game is always a frame behind its orders, so only a difference that lasts is a fault. Lag
//! cannot cause one: the comparison is with state that has arrived.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::seam::Enemy;
use crate::{ActorId, Health};

/// A difference is reported when it has lasted this long. An unlisted enemy is removed after the
/// same time, and reported if it is still there after as long again.
const PATIENCE: Duration = Duration::from_secs(1);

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
    /// Each enemy that differs, how, and for how long it has.
    suspects: BTreeMap<ActorId, (Fault, Duration)>,
    shown: Vec<ActorId>,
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
        self.shown.clear();
        self.shown.extend(shown.iter().map(|enemy| enemy.id));
        self.shown.sort_unstable();
        let wrong = shown.iter().filter_map(|enemy| match told(enemy.id) {
            None => Some((enemy.id, Fault::Unlisted)),
            Some(told) => (told != enemy.hp).then_some((enemy.id, Fault::Health { shown: enemy.hp, told })),
        });
        let missing = listed.filter(|id| self.shown.binary_search(id).is_err()).map(|id| (id, Fault::Missing));
        let before = std::mem::take(&mut self.suspects);
        for (id, fault) in wrong.chain(missing) {
            let lasted = before.get(&id).map_or(Duration::ZERO, |&(_, lasted)| lasted);
            let limit = if matches!(fault, Fault::Unlisted) { PATIENCE * 2 } else { PATIENCE };
            if lasted < limit && lasted + dt >= limit {
                raise(id, fault);
            }
            self.suspects.insert(id, (fault, lasted + dt));
        }
    }

    /// Whether the game has shown an enemy for too long that the owner does not list.
    pub(super) fn is_stray(&self, id: ActorId) -> bool {
        matches!(self.suspects.get(&id), Some(&(Fault::Unlisted, lasted)) if lasted >= PATIENCE)
    }
}
