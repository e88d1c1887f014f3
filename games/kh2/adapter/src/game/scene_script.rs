//! A cutscene's script, and a copy of it in which Sora has twins.
//!
//! A script is a run of commands. Each begins with its size and its type, and one of size 0 ends the script.

use std::collections::BTreeSet;
use std::ops::Range;

use super::memory::{Field, Memory, Ptr};

const SIZE: Field<u16> = Field::at(0);
const TYPE: Field<u16> = Field::at(2);
const HEADER_BYTES: usize = 4;

const DECLARE_ACTOR: u16 = 1;
const DECLARED_OBJECT: Field<u16> = Field::at(4);
const DECLARED_ID: Field<i16> = Field::at(6);
const SET_PLACE: u16 = 2;
/// The game ignores it.
const NOTHING: u16 = 3;
const MOVE: u16 = 0x47;

/// The game writes through null once its table of animations is full.
const MAX_ACTORS: usize = 64;
/// No script's size is published. A longer one is left as it is.
pub(crate) const MAX_BYTES: usize = 0x4_0000;
/// The first twin stands this far to one side of Sora, and the second to the other.
const SIDES: [f32; 2] = [90.0, -90.0];

/// How the names of the models of Sora and his Keyblade begin.
const SORA_MODELS: [&str; 11] = [
    "ACTOR_SORA",
    "P_EX100",
    "P_EX120",
    "H_EX500",
    "H_EX790",
    "P_LK100",
    "H_EX640",
    "P_LM100",
    "H_EX630",
    "SORA_WEAPON",
    "W_EX010",
];

pub(crate) fn is_sora_or_his_weapon(model: &str) -> bool {
    SORA_MODELS.iter().any(|name| model.starts_with(name))
}

/// Where a command names its actor, for those that a twin needs a copy of.
fn id_offset(command_type: u16) -> Option<u64> {
    match command_type {
        MOVE => Some(4),
        DECLARE_ACTOR | 0x19 | 0x1A | 0x28 | 0x29 | 0x36 | 0x37 | 0x3A => Some(6),
        0x0B | 0x0D | 0x1C => Some(8),
        0x0E => Some(0xC),
        0x2C => Some(0xE),
        SET_PLACE => Some(0x24),
        _ => None,
    }
}

/// `None` if it names nobody, or is too short to.
fn id_field(command: &[u8]) -> Option<Field<i16>> {
    id_offset(TYPE.read(command)).filter(|&offset| offset as usize + 2 <= command.len()).map(Field::at)
}

/// Moves each position in the command sideways, by the facing that it gives.
fn step_aside(command: &mut [u8], distance: f32) {
    let (positions, degrees): (&[u64], u64) = match TYPE.read(command) {
        SET_PLACE => (&[8], 0x18),
        MOVE => (&[8, 0x14], 0x24),
        _ => return,
    };
    if command.len() < degrees as usize + 4 {
        return;
    }
    let (sin, cos) = Field::<f32>::at(degrees).read(command).to_radians().sin_cos();
    for &offset in positions {
        let position = Field::<[f32; 3]>::at(offset);
        let [x, y, z] = position.read(command);
        position.write(command, [x + distance * cos, y, z - distance * sin]);
    }
}

/// An actor that we have added.
pub(crate) struct Twin {
    pub(crate) id: i16,
    /// The offset of each of its commands. The first declares it.
    pub(crate) commands: Vec<u64>,
}

pub(crate) struct Script {
    /// Without the command that ends it.
    bytes: Vec<u8>,
    commands: Vec<Range<usize>>,
}

impl Script {
    /// `None` if it is too long, or is no script.
    pub(crate) fn read(memory: Memory, start: Ptr) -> Option<Self> {
        let mut commands = Vec::new();
        let mut length = 0;
        while let size @ 1.. = usize::from(memory.get(start.plus(length as u64), SIZE)) {
            if size < HEADER_BYTES || length + size > MAX_BYTES {
                return None;
            }
            commands.push(length..length + size);
            length += size;
        }
        let mut bytes = vec![0; length];
        memory.read(start, &mut bytes).then_some(Self { bytes, commands })
    }

    /// A whole script in which each actor whose object `is_soras` has up to `count` twins, as many as there is room for.
    pub(crate) fn with_twins(&self, count: usize, is_soras: impl Fn(u32) -> bool) -> Option<(Vec<u8>, Vec<Twin>)> {
        let is_declaration = |command: &&[u8]| TYPE.read(command) == DECLARE_ACTOR && id_field(command).is_some();
        let declarations = Vec::from_iter(self.commands().filter(is_declaration));
        let soras = declarations.iter().filter(|command| is_soras(DECLARED_OBJECT.read(command).into()));
        let soras = BTreeSet::from_iter(soras.map(|command| DECLARED_ID.read(command)));
        let room = MAX_ACTORS.checked_sub(declarations.len())?.checked_div(soras.len())?;
        let count = count.min(room).min(SIDES.len());
        if count == 0 {
            return None;
        }

        let is_free = |id: &i16| declarations.iter().all(|command| DECLARED_ID.read(command) != *id);
        let ids = (1..).filter(is_free).take(count * soras.len());
        let mut twins = Vec::from_iter(ids.map(|id| Twin { id, commands: Vec::new() }));
        let mut bytes = Vec::new();
        for command in self.commands() {
            bytes.extend(command);
            let Some(id) = id_field(command) else {
                continue;
            };
            let Some(sora) = soras.iter().position(|&sora| sora == id.read(command)) else {
                continue;
            };
            for (twin, side) in twins[sora * count..][..count].iter_mut().zip(SIDES) {
                let start = bytes.len();
                twin.commands.push(start as u64);
                bytes.extend(command);
                id.write(&mut bytes[start..], twin.id);
                step_aside(&mut bytes[start..], side);
            }
        }
        bytes.extend([0; HEADER_BYTES]);
        (bytes.len() <= MAX_BYTES).then_some((bytes, twins))
    }

    fn commands(&self) -> impl Iterator<Item = &[u8]> {
        self.commands.iter().map(|range| &self.bytes[range.clone()])
    }
}

/// Makes the game pass over a command.
pub(crate) fn cancel(memory: Memory, command: Ptr) {
    memory.set(command, TYPE, NOTHING);
}

#[cfg(test)]
mod tests {
    use super::*;

    const SORA: u16 = 7;

    fn script(commands: impl IntoIterator<Item = Vec<u8>>) -> Script {
        let mut script = Script { bytes: Vec::new(), commands: Vec::new() };
        for command in commands {
            script.commands.push(script.bytes.len()..script.bytes.len() + command.len());
            script.bytes.extend(command);
        }
        script
    }

    fn command(command_type: u16, size: u16) -> Vec<u8> {
        let mut bytes = vec![0; size.into()];
        SIZE.write(&mut bytes, size);
        TYPE.write(&mut bytes, command_type);
        bytes
    }

    fn declare(object: u16, id: i16) -> Vec<u8> {
        let mut bytes = command(DECLARE_ACTOR, 8);
        DECLARED_OBJECT.write(&mut bytes, object);
        DECLARED_ID.write(&mut bytes, id);
        bytes
    }

    fn twins(script: &Script) -> Option<(Vec<u8>, Vec<Twin>)> {
        script.with_twins(2, |object| object == u32::from(SORA))
    }

    #[test]
    fn twins_get_unused_ids_and_stand_on_either_side() {
        let mut place = command(SET_PLACE, 0x28);
        Field::<i16>::at(0x24).write(&mut place, 2);
        Field::<f32>::at(0x18).write(&mut place, 90.0);
        let (bytes, twins) = twins(&script([declare(9, 1), declare(SORA, 2), place])).unwrap();
        assert_eq!(Vec::from_iter(twins.iter().map(|twin| twin.id)), [3, 4]);
        let places = twins.iter().map(|twin| Field::<[f32; 3]>::at(twin.commands[1] + 8).read(&bytes).map(f32::round));
        assert_eq!(Vec::from_iter(places), [[0.0, 0.0, -90.0], [0.0, 0.0, 90.0]]);
    }

    #[test]
    fn a_scene_never_gets_more_than_64_actors() {
        let count = |others: i16| {
            let crowd = (1..=others).map(|id| declare(9, id));
            twins(&script(crowd.chain([declare(SORA, 100)]))).map_or(0, |(_, twins)| twins.len())
        };
        assert_eq!([61, 62, 63, 70].map(count), [2, 1, 0, 0]);
    }

    #[test]
    fn a_command_that_is_too_short_for_its_type_is_not_copied() {
        let (_, twins) = twins(&script([declare(SORA, 0), command(SET_PLACE, 8)])).unwrap();
        assert_eq!(twins[0].commands.len(), 1);
    }
}
