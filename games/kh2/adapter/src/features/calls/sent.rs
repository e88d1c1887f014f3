//! A script's call as it travels, with actors by their ids. It is checked against the table at both ends.

use arrayvec::ArrayVec;
use coop_client::{ActorId, Blob, Seat};
use serde::{Deserialize, Serialize};

use super::made::{Made, MadeId};
use crate::bodies::Mode;
use crate::context::Context;
use crate::features::Handles;
use crate::game::actor::Actor;
use crate::game::functions::{ActorIsLive, PointerToHandle};
use crate::game::script::{NAME_BYTES, Word};
use crate::game::script_calls::{MAX_ARGUMENTS, ScriptCall, Type, Use};
use crate::verify::Unverified;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::features) enum Value {
    Int(i32),
    Float(f32),
    Vector([f32; 4]),
    Name(Blob<NAME_BYTES>),
    Enemy(ActorId),
    Player(Seat),
    Made(MadeId),
}

/// They are compared thousands of times a second, so they are held inline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Value>", into = "Vec<Value>")]
struct Values(ArrayVec<Value, MAX_ARGUMENTS>);

impl TryFrom<Vec<Value>> for Values {
    type Error = arrayvec::CapacityError;

    fn try_from(values: Vec<Value>) -> Result<Self, Self::Error> {
        values.as_slice().try_into().map(Self)
    }
}

impl From<Values> for Vec<Value> {
    fn from(values: Values) -> Self {
        values.0.to_vec()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::features) struct Sent {
    pub(in crate::features) call: ScriptCall,
    values: Values,
    /// What it has made.
    pub(super) made: Option<MadeId>,
}

impl Sent {
    pub(in crate::features) fn new(call: ScriptCall, values: impl IntoIterator<Item = Value>) -> Self {
        Self { call, values: Values(values.into_iter().collect()), made: None }
    }

    /// `None` if another game could not make it: it names something that is not shared, or a number that is not finite.
    pub(in crate::features) fn read(cx: Context, call: ScriptCall, words: &[Word]) -> Option<Self> {
        Self::read_with(cx, call, words, &Made::default())
    }

    pub(super) fn read_with(cx: Context, call: ScriptCall, words: &[Word], made: &Made) -> Option<Self> {
        let values = call.arguments().iter().zip(words).map(|(&kind, &word)| value_of(cx, kind, word, made));
        Some(Self { call, values: Values(values.collect::<Option<_>>()?), made: None })
    }

    pub(in crate::features) fn values(&self) -> &[Value] {
        &self.values.0
    }

    /// About how many bytes it takes on the wire.
    pub(super) fn size(&self) -> usize {
        let of_value = |value: &Value| match value {
            Value::Int(_) | Value::Player(_) | Value::Made(_) => 4,
            Value::Float(_) | Value::Enemy(_) => 6,
            Value::Vector(_) => 17,
            Value::Name(name) => 2 + name.bytes().len(),
        };
        4 + self.values().iter().map(of_value).sum::<usize>()
    }
}

fn value_of(cx: Context, kind: Type, word: Word, made: &Made) -> Option<Value> {
    let memory = cx.memory;
    let value = match kind {
        Type::ActorOrNumber if word.is_handle(memory) => actor_value(cx, word.as_actor(memory))?,
        Type::Int | Type::Number if word.is_handle(memory) => return None,
        Type::Number | Type::ActorOrNumber if word.is_float() => Value::Float(word.as_float()),
        Type::Int | Type::Number | Type::ActorOrNumber => Value::Int(word.as_int()),
        Type::Vector if !word.is_handle(memory) => return None,
        Type::Vector => Value::Vector(word.as_vector(memory)),
        Type::Name => Value::Name(Blob::from_slice(word.as_name(memory).as_bytes())?),
        Type::Actor => actor_value(cx, word.as_actor(memory))?,
        Type::Status => actor_value(cx, word.as_status(memory).owner(memory))?,
        Type::Effect | Type::Attack | Type::Light | Type::Vacuum => Value::Made(made.id_of(kind, word.as_handle())?),
        Type::Local => return None,
    };
    is_sound(kind, value).then_some(value)
}

fn actor_value(cx: Context, actor: Actor) -> Option<Value> {
    if let Some(enemy) = cx.enemies.get().find_even_dying(Mode::Owner, actor) {
        return enemy.id.map(Value::Enemy);
    }
    if actor == cx.memory.player_pointer() {
        return Some(Value::Player(cx.party().seat));
    }
    cx.bodies.get().of(actor)?.seat.map(Value::Player)
}

/// The game ignores tags, so an integer in a float's place must be finite as a float too.
fn is_sound(kind: Type, value: Value) -> bool {
    match (kind, value) {
        (Type::ActorOrNumber, _) => is_sound(Type::Actor, value) || is_sound(Type::Number, value),
        (Type::Int, Value::Int(_)) | (Type::Actor, Value::Player(_)) => true,
        (Type::Number, Value::Int(bits)) => f32::from_bits(bits as u32).is_finite(),
        (Type::Number, Value::Float(number)) => number.is_finite(),
        (Type::Vector, Value::Vector(vector)) => vector.iter().all(|number| number.is_finite()),
        (Type::Name, Value::Name(name)) => {
            !name.bytes().is_empty()
                && name.bytes().iter().all(|&letter| letter.is_ascii_alphanumeric() || letter == b'_')
        }
        (Type::Actor | Type::Status, Value::Enemy(_)) => true,
        (_, Value::Made(_)) => kind.is_made(),
        _ => false,
    }
}

/// Why a peer's call was not made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::features) enum Unmade {
    /// It names an enemy that has no mirror here, so far.
    NoMirror,
    /// It names something that was never made here, or has ended.
    NotMade,
    Refused,
}

/// Makes a peer's calls in this game.
#[derive(Clone, Copy)]
pub(in crate::features) struct Caller {
    pointer_to_handle: PointerToHandle,
    actor_is_live: ActorIsLive,
}

impl Caller {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { pointer_to_handle: handles.get()?, actor_is_live: handles.get()? })
    }

    /// For a call that names nothing that a script has made.
    pub(in crate::features) fn make(self, cx: Context, sent: &Sent) -> Result<Word, Unmade> {
        self.make_with(cx, sent, |_, _| None)
    }

    pub(super) fn make_with(
        self,
        cx: Context,
        sent: &Sent,
        made: impl Fn(Type, MadeId) -> Option<Word>,
    ) -> Result<Word, Unmade> {
        let memory = cx.memory;
        if !is_allowed(sent, cx.party().seat) {
            return Err(Unmade::Refused);
        }
        let mut words = ArrayVec::<Word, MAX_ARGUMENTS>::new();
        for (&kind, &value) in sent.call.arguments().iter().zip(sent.values()) {
            words.push(match value {
                Value::Int(number) => Word::int(number),
                Value::Float(number) => Word::float(number),
                Value::Vector(vector) => self.pointer_to_handle.vector(memory, vector),
                Value::Name(name) => self.pointer_to_handle.name(memory, name.bytes()),
                Value::Made(id) => made(kind, id).ok_or(Unmade::NotMade)?,
                Value::Player(seat) => Word::actor(memory, cx.actor_of(seat).ok_or(Unmade::Refused)?),
                Value::Enemy(id) => self.word_for_enemy(cx, kind, id)?,
            });
        }
        cx.run_script(sent.call, &words).ok_or(Unmade::Refused)
    }

    pub(in crate::features) fn word_for_enemy(self, cx: Context, kind: Type, id: ActorId) -> Result<Word, Unmade> {
        let memory = cx.memory;
        let mirror = cx.enemies.get().with_id(id).ok_or(Unmade::NoMirror)?.actor;
        if !self.actor_is_live.call(memory, mirror) {
            return Err(Unmade::Refused);
        }
        match kind {
            Type::Status if !mirror.status(memory).is_in_pool(memory) => Err(Unmade::Refused),
            Type::Status => Ok(self.pointer_to_handle.status(memory, mirror.status(memory))),
            _ => Ok(Word::actor(memory, mirror)),
        }
    }
}

/// What all guests replay acts only on enemies, and may be aimed at a player. A hold acts only on this game's own player.
fn is_allowed(sent: &Sent, me: Seat) -> bool {
    let kinds = sent.call.arguments();
    let may_name = |position: usize, seat: Seat| match sent.call.usage() {
        Use::Hold | Use::Camera => seat == me,
        _ => position > 0 && sent.call.manner().is_some(),
    };
    let is_fit = |(position, (&kind, &value)): (usize, (&Type, &Value))| match value {
        Value::Player(seat) => is_sound(kind, value) && may_name(position, seat),
        _ => is_sound(kind, value),
    };
    // The number indexes the game's two lights, unchecked.
    let names_no_light = sent.call == ScriptCall::MakeLight && !matches!(sent.values(), [Value::Int(0 | 1)]);
    !names_no_light && kinds.len() == sent.values().len() && kinds.iter().zip(sent.values()).enumerate().all(is_fit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_can_name_only_what_the_table_has_for_a_call() {
        let [me, friend] = [0, 1].map(|index| Seat::first(2).nth(index).unwrap());
        let boss = Value::Enemy(ActorId(7));
        let zero = Value::Int(0);
        let shot = |name: &str| Value::Name(Blob::from_slice(name.as_bytes()).unwrap());
        let allows = |call, values: &[Value]| is_allowed(&Sent::new(call, values.iter().copied()), me);

        assert!(allows(ScriptCall::FadeOut, &[boss, Value::Float(10.0)]));
        assert!(!allows(ScriptCall::FadeOut, &[boss]));
        assert!(!allows(ScriptCall::FadeOut, &[boss, Value::Float(f32::NAN)]));
        assert!(!allows(ScriptCall::FadeOut, &[boss, Value::Int(f32::INFINITY.to_bits() as i32)]));
        assert!(!allows(ScriptCall::FadeOut, &[Value::Int(0x1234), Value::Float(10.0)]));
        assert!(!allows(ScriptCall::FadeOut, &[Value::Player(me), Value::Float(10.0)]));
        assert!(allows(ScriptCall::StartEffectOn, &[boss, zero, Value::Player(friend), zero, zero]));
        assert!(allows(ScriptCall::Place, &[Value::Player(me), Value::Vector([0.0; 4])]));
        assert!(!allows(ScriptCall::Place, &[Value::Player(me), Value::Vector([0.0, f32::INFINITY, 0.0, 1.0])]));
        assert!(!allows(ScriptCall::Place, &[Value::Player(friend), Value::Vector([0.0; 4])]));
        assert!(allows(ScriptCall::StartShot, &[boss, shot("re_grab"), Value::Player(me)]));
        assert!(!allows(ScriptCall::StartShot, &[boss, shot("../ending"), Value::Player(me)]));
        assert!(allows(ScriptCall::MakeLight, &[Value::Int(1)]) && !allows(ScriptCall::MakeLight, &[Value::Int(2)]));
        assert!(!allows(ScriptCall::SetCount, &[zero, zero]));
    }
}
