//! Which of the game's enemies and props are shared, and by what ids. Each appearance has a new id.

use std::collections::VecDeque;

use coop_client::{ActorId, SeenEnemy};

use super::Playing;
use crate::game::actor::{Actor, Team};
use crate::game::attack::Attack;
use crate::game::memory::Memory;
use crate::game::object::ObjectType;
use crate::game::spawn::Record;

/// More attacks than can be in flight.
const MAX_MIRRORED_ATTACKS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Mode {
    /// The game runs them as it would alone.
    #[default]
    Native,
    Owner,
    Mirror,
}

/// Which actors are shared. Any other is left to each game.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) enum Scope {
    #[default]
    Packs,
    /// Whatever group or script has made them.
    AllEnemies,
    /// In a story fight: its props and its bystanders too.
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    /// An enemy of a roaming pack.
    Roaming,
    /// Any other ordinary enemy: placed, of a wave, or a minion.
    Ordinary,
    Boss,
    /// It may have no HP, and its class may lack an enemy's fields.
    Prop,
}

impl Class {
    fn of(memory: Memory, actor: Actor) -> Option<Self> {
        let status = actor.status(memory);
        let team = actor.team(memory);
        let fights = status.is_in_pool(memory) && actor.hp(memory).max > 0;
        match actor.row(memory).object_type(memory)? {
            ObjectType::PlayerClass | ObjectType::PartyMember | ObjectType::Weapon => None,
            // A cutscene's actors have other data there.
            _ if !status.is_null() && !status.is_in_pool(memory) => None,
            ObjectType::OrdinaryEnemy | ObjectType::Boss if fights && actor.group(memory).is_pack(memory) => {
                Some(Self::Roaming)
            }
            ObjectType::OrdinaryEnemy if fights && team == Team::ENEMY => Some(Self::Ordinary),
            ObjectType::Boss if fights && team == Team::ENEMY => Some(Self::Boss),
            ObjectType::Bystander => actor.record(memory).map(|_| Self::Prop),
            _ => [Team::ENEMY, Team::PROP].contains(&team).then_some(Self::Prop),
        }
    }

    fn scope(self) -> Scope {
        match self {
            Self::Roaming => Scope::Packs,
            Self::Ordinary | Self::Boss => Scope::AllEnemies,
            Self::Prop => Scope::Everything,
        }
    }

    pub(crate) fn is_ordinary(self) -> bool {
        matches!(self, Self::Roaming | Self::Ordinary)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tracked {
    pub(crate) actor: Actor,
    /// `None` if a script has made it.
    pub(crate) record: Option<Record>,
    pub(crate) object: u32,
    /// It stays when a script changes its team.
    pub(crate) class: Class,
    /// `None` until it is numbered for the current instance, or paired with one of the owner's.
    pub(crate) id: Option<ActorId>,
    /// Whose script has made it.
    pub(crate) maker: Option<ActorId>,
    /// Its maximum HP before any scaling.
    pub(crate) base_hp: u32,
    /// For a boss: in percent, how much damage it takes to do what a lone player's would.
    pub(crate) toughness: u32,
    /// Dead or fading. It stays in the list, so that it is not taken for a new one.
    pub(crate) is_finished: bool,
    /// We are taking it away, which the game may take its time over. It counts the frames since.
    pub(crate) fading: Option<u32>,
    /// For how many frames the owner has had none like it.
    pub(crate) unpaired_frames: u32,
    pub(crate) playing: Option<Playing>,
}

impl Tracked {
    fn new(memory: Memory, actor: Actor, class: Class) -> Self {
        Self {
            actor,
            record: actor.record(memory),
            object: actor.object(memory),
            class,
            id: None,
            maker: None,
            base_hp: actor.hp(memory).max,
            toughness: 100,
            is_finished: actor.is_dead(memory),
            fading: None,
            unpaired_frames: 0,
            playing: None,
        }
    }

    /// What is left of `damage` after its toughness. A hit that did any still does.
    pub(crate) fn soften(&self, damage: u32) -> u32 {
        (u64::from(damage) * 100).div_ceil(self.toughness.max(100).into()) as u32
    }

    /// A dead enemy's memory is soon another's.
    fn is(&self, memory: Memory, actor: Actor) -> bool {
        self.actor == actor && self.record == actor.record(memory) && self.object == actor.object(memory)
    }
}

#[derive(Default)]
pub(crate) struct Enemies {
    mode: Mode,
    scope: Scope,
    tracked: Vec<Tracked>,
    next_id: u32,
    /// How many have died since this game began to share them.
    kills: u32,
    /// The attacks that each game makes for itself: by a motion, or by a script's call that is replayed.
    mirrored_attacks: VecDeque<Attack>,
}

/// Keeping the list.
impl Enemies {
    pub(crate) fn mode(&self) -> Mode {
        self.mode
    }

    pub(crate) fn share(&mut self, mode: Mode, scope: Scope) {
        self.mode = mode;
        self.scope = scope;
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
            // When a story fight is over its bystanders are each game's own again, to be talked to.
            let known = known.filter(|enemy| enemy.class.scope() <= self.scope || enemy.fading.is_some());
            self.tracked.extend(known.or_else(|| self.newcomer(memory, actor)));
        }
        self.tracked.drain(..before);
    }

    /// For one that has just been made. `None` unless it is of a kind that is shared.
    pub(crate) fn add(&mut self, memory: Memory, actor: Actor) -> Option<&mut Tracked> {
        self.tracked.retain(|other| other.actor != actor);
        let enemy = self.newcomer(memory, actor)?;
        Some(self.tracked.push_mut(enemy))
    }

    /// For one that we have made, which must be ours to take away whatever it has turned out to be.
    pub(crate) fn add_mirror(&mut self, memory: Memory, actor: Actor) -> &mut Tracked {
        self.tracked.retain(|other| other.actor != actor);
        self.tracked.push_mut(Tracked::new(memory, actor, Class::of(memory, actor).unwrap_or(Class::Prop)))
    }

    /// For one whose script is about to run, perhaps before any census has seen it.
    pub(crate) fn notice(&mut self, memory: Memory, actor: Actor) {
        if self.mode != Mode::Native && !self.tracked.iter().any(|enemy| enemy.is(memory, actor)) {
            self.add(memory, actor);
            self.number_newcomers();
        }
    }

    pub(crate) fn number_from(&mut self, first: ActorId) {
        self.next_id = first.0;
    }

    /// A mirror numbers only its roaming strays, for the engine to repair. Any other waits to be paired.
    pub(crate) fn number_newcomers(&mut self) {
        for enemy in self.tracked.iter_mut().filter(|enemy| enemy.id.is_none() && !enemy.is_finished) {
            if self.mode == Mode::Owner || enemy.class == Class::Roaming {
                enemy.id = Some(ActorId(self.next_id));
                self.next_id += 1;
            }
        }
    }

    fn newcomer(&self, memory: Memory, actor: Actor) -> Option<Tracked> {
        let class = Class::of(memory, actor).filter(|class| class.scope() <= self.scope)?;
        Some(Tracked::new(memory, actor, class))
    }
}

/// Finding one.
impl Enemies {
    pub(crate) fn all(&mut self) -> &mut [Tracked] {
        &mut self.tracked
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = &Tracked> {
        self.tracked.iter().filter(|enemy| !enemy.is_finished)
    }

    pub(crate) fn entry(&mut self, actor: Actor) -> Option<&mut Tracked> {
        self.tracked.iter_mut().find(|enemy| enemy.actor == actor)
    }

    /// A living one, if they are shared in this `mode`.
    pub(crate) fn find(&self, mode: Mode, actor: Actor) -> Option<Tracked> {
        self.find_even_dying(mode, actor).filter(|enemy| !enemy.is_finished)
    }

    /// Its script goes on for as long as it takes to die.
    pub(crate) fn find_even_dying(&self, mode: Mode, actor: Actor) -> Option<Tracked> {
        if self.mode != mode {
            return None;
        }
        self.tracked.iter().find(|enemy| enemy.actor == actor).copied()
    }

    /// It may be dying.
    pub(crate) fn with_id(&self, id: ActorId) -> Option<Tracked> {
        self.tracked.iter().filter(|enemy| enemy.id == Some(id)).min_by_key(|enemy| enemy.is_finished).copied()
    }

    pub(crate) fn has(&self, id: ActorId) -> bool {
        self.living().any(|enemy| enemy.id == Some(id))
    }

    pub(crate) fn mirrors(&self, actor: Actor) -> bool {
        self.find(Mode::Mirror, actor).is_some()
    }

    pub(crate) fn is_fading(&self, actor: Actor) -> bool {
        self.tracked.iter().any(|enemy| enemy.actor == actor && enemy.fading.is_some())
    }

    pub(crate) fn kills(&self) -> u32 {
        self.kills
    }

    /// If `actor` is a shared enemy that has died since this was last asked, returns its id.
    pub(crate) fn take_death(&mut self, memory: Memory, actor: Actor) -> Option<ActorId> {
        if actor.is_dead(memory) { self.finish(actor) } else { None }
    }

    /// Counts `actor` as dead, and returns its id, unless it is not shared or was counted before.
    pub(crate) fn finish(&mut self, actor: Actor) -> Option<ActorId> {
        if self.mode == Mode::Native {
            return None;
        }
        let enemy = self.entry(actor).filter(|enemy| !enemy.is_finished)?;
        enemy.is_finished = true;
        let id = enemy.id;
        self.kills += 1;
        id
    }

    pub(crate) fn inspect(&self, memory: Memory) -> Vec<SeenEnemy> {
        let is_seen =
            |enemy: &&Tracked| self.mode != Mode::Native && enemy.class != Class::Prop && !enemy.actor.is_dead(memory);
        let describe = |enemy: &Tracked| {
            let kind = format!("object {}", enemy.object);
            let mut seen = SeenEnemy::new(enemy.id?, &kind, enemy.actor.hp(memory), enemy.actor.position(memory));
            seen.boss = enemy.class == Class::Boss;
            Some(seen)
        };
        self.living().filter(is_seen).filter_map(describe).collect()
    }
}

/// Their attacks.
impl Enemies {
    /// Its memory may have been an earlier one's.
    pub(crate) fn note_attack(&mut self, attack: Attack, is_mirrored: bool) {
        self.mirrored_attacks.retain(|&old| old != attack);
        if is_mirrored {
            if self.mirrored_attacks.len() == MAX_MIRRORED_ATTACKS {
                self.mirrored_attacks.pop_front();
            }
            self.mirrored_attacks.push_back(attack);
        }
    }

    pub(crate) fn behind(&self, memory: Memory, mode: Mode, attack: Attack) -> Option<Tracked> {
        attack.attackers(memory).into_iter().find_map(|actor| self.find(mode, actor))
    }

    /// Whether it is a shared enemy's, and only the owner's game can tell whom it touches.
    pub(crate) fn forwards(&self, memory: Memory, mode: Mode, attack: Attack) -> bool {
        self.behind(memory, mode, attack).is_some() && !self.mirrored_attacks.contains(&attack)
    }
}
