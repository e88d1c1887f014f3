//! Which of the game's enemies are shared, and by what ids.
//!
//! They are the ordinary ones from roaming packs. Any other is left to each game. Each appearance has a new id.

use coop_client::{ActorId, SeenEnemy};

use super::Playing;
use crate::game::actor::Actor;
use crate::game::memory::Memory;
use crate::game::object::{self, ObjectType};
use crate::game::spawn::Record;

/// Those whose mirrored swing is reported to hit. An enemy with no brain fires no projectile.
const MELEE: [u32; 1] = [object::SHADOW];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Mode {
    /// The game runs them as it would alone.
    #[default]
    Native,
    Owner,
    Mirror,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tracked {
    pub(crate) actor: Actor,
    pub(crate) record: Record,
    pub(crate) object: u32,
    /// `None` until it is numbered for the current instance.
    pub(crate) id: Option<ActorId>,
    /// Its maximum HP before any scaling.
    pub(crate) base_hp: u32,
    /// Dead or fading. It stays in the list, so that it is not taken for a new one.
    pub(crate) is_finished: bool,
    /// We are taking it away, which the game may take its time over. It counts the frames since.
    pub(crate) fading: Option<u32>,
    pub(crate) playing: Option<Playing>,
}

impl Tracked {
    /// `None` unless it is of the kind that is shared.
    pub(crate) fn new(memory: Memory, actor: Actor) -> Option<Self> {
        if !actor.is(memory, ObjectType::OrdinaryEnemy) || !actor.status(memory).is_in_pool(memory) {
            return None;
        }
        actor.group(memory).as_pack(memory)?;
        Some(Self {
            actor,
            record: actor.record(memory)?,
            object: actor.object(memory),
            id: None,
            base_hp: actor.hp(memory).max,
            is_finished: actor.is_dead(memory),
            fading: None,
            playing: None,
        })
    }

    /// A dead enemy's memory is soon another's.
    fn is(&self, memory: Memory, actor: Actor) -> bool {
        self.actor == actor && Some(self.record) == actor.record(memory) && self.object == actor.object(memory)
    }
}

#[derive(Default)]
pub(crate) struct Enemies {
    mode: Mode,
    tracked: Vec<Tracked>,
    /// How many have died since this game began to share them.
    kills: u32,
}

impl Enemies {
    pub(crate) fn mode(&self) -> Mode {
        self.mode
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
    }

    /// Mirrored enemies get their own minds back.
    pub(crate) fn release(&mut self) {
        self.mode = Mode::Native;
        self.kills = 0;
    }

    pub(crate) fn forget_actors(&mut self) {
        self.tracked.clear();
    }

    /// Brings the list up to date from the game's own.
    pub(crate) fn take_census(&mut self, memory: Memory) {
        let before = self.tracked.len();
        for actor in memory.actors() {
            let known = self.tracked[..before].iter().find(|enemy| enemy.is(memory, actor)).copied();
            self.tracked.extend(known.or_else(|| Tracked::new(memory, actor)));
        }
        self.tracked.drain(..before);
    }

    /// One that we have just spawned.
    pub(crate) fn add(&mut self, enemy: Tracked) {
        self.tracked.retain(|other| other.actor != enemy.actor);
        self.tracked.push(enemy);
    }

    pub(crate) fn all(&mut self) -> &mut [Tracked] {
        &mut self.tracked
    }

    pub(crate) fn entry(&mut self, actor: Actor) -> Option<&mut Tracked> {
        self.tracked.iter_mut().find(|enemy| enemy.actor == actor)
    }

    /// A living one, if they are shared in this `mode`.
    pub(crate) fn find(&self, mode: Mode, actor: Actor) -> Option<Tracked> {
        if self.mode != mode {
            return None;
        }
        self.tracked.iter().find(|enemy| enemy.actor == actor && !enemy.is_finished).copied()
    }

    pub(crate) fn has(&self, id: ActorId) -> bool {
        self.tracked.iter().any(|enemy| enemy.id == Some(id) && !enemy.is_finished)
    }

    pub(crate) fn mirrors(&self, actor: Actor) -> bool {
        self.find(Mode::Mirror, actor).is_some()
    }

    pub(crate) fn is_fading(&self, actor: Actor) -> bool {
        self.tracked.iter().any(|enemy| enemy.actor == actor && enemy.fading.is_some())
    }

    /// Whether one of `attackers` is a shared enemy whose hits the owner decides.
    pub(crate) fn forwards(&self, mode: Mode, attackers: [Actor; 2]) -> bool {
        attackers.into_iter().any(|actor| self.find(mode, actor).is_some_and(|enemy| !MELEE.contains(&enemy.object)))
    }

    pub(crate) fn kills(&self) -> u32 {
        self.kills
    }

    /// If `actor` is a shared enemy that has died since this was last asked, returns its id.
    pub(crate) fn take_death(&mut self, memory: Memory, actor: Actor) -> Option<ActorId> {
        if self.mode == Mode::Native {
            return None;
        }
        let enemy = self.entry(actor).filter(|enemy| !enemy.is_finished && actor.is_dead(memory))?;
        enemy.is_finished = true;
        let id = enemy.id;
        self.kills += 1;
        id
    }

    pub(crate) fn inspect(&self, memory: Memory) -> Vec<SeenEnemy> {
        let is_alive =
            |enemy: &&Tracked| self.mode != Mode::Native && !enemy.is_finished && !enemy.actor.is_dead(memory);
        let describe = |enemy: &Tracked| {
            let kind = format!("object {}", enemy.object);
            Some(SeenEnemy::new(enemy.id?, &kind, enemy.actor.hp(memory), enemy.actor.position(memory)))
        };
        self.tracked.iter().filter(is_alive).filter_map(describe).collect()
    }
}
