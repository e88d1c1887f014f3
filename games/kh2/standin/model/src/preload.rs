//! The files of an object: queueing them, asking after them, and pointing an actor at them.

use crate::files::{KEYBLADE_GROUP, ROOM_GROUP};
use crate::layout::actor;
use crate::objects::{Kind, Object, PLACEHOLDERS};
use crate::{Game, Trap, functions, objects, party};

/// As an argument: the loader chooses the group.
pub(crate) const ANY: u64 = u32::MAX as u64;
const KIND_MEMBER: u64 = 5;
const KIND_PLACED: u64 = 0x1E;
/// Bits for files that no object here has, which do not count as missing.
const OPTIONAL_FILES: u32 = 0xC;

/// Queues and reads the files of the party, and of every object that the room's groups name.
pub(crate) fn preload_room(game: &Game) {
    game.files.load(game, || {
        if game.rooms.current().rider.is_none() {
            for placeholder in PLACEHOLDERS {
                game.call(functions::OBJECT_PRELOAD, &[placeholder.into(), ANY, KIND_MEMBER]);
            }
        }
        if let Some(bench) = party::benched_object(game) {
            game.call(functions::OBJECT_REQUEST, &[bench.into(), ANY, KIND_MEMBER, ANY]);
        }
        for id in game.rooms.placed_objects(game) {
            game.call(functions::OBJECT_PRELOAD, &[id.into(), ANY, KIND_PLACED]);
        }
        game.summons.queue_summon(game);
        game.limits.queue_limit(game);
    });
    game.files.finish_reads(game);
}

pub(crate) fn object_preload(game: &Game, id: u32, group: i32, kind: u32) {
    let Some(resolved) = party::resolve_object(game, id) else { return };
    let (object, _) = objects::find(game, resolved);
    let is_own_body =
        PLACEHOLDERS.contains(&id) || id == party::member_object(game, 0) || game.rooms.rider(game) == Some(id);
    if object.kind == Kind::Player && !is_own_body {
        game.trap(Trap::PreloadOverrodePlayer, format_args!("{} would become the player's body", object.model));
    }
    // A form's files lie in the Drive area, and the plain body's are loaded too, ready for a Revert.
    let mut plain = resolved;
    if object.form != 0 {
        game.forms.queue_form(game, resolved);
        plain = party::member_object(game, 0);
    }
    game.call(functions::OBJECT_REQUEST, &[plain.into(), u64::from(group as u32), kind.into(), ANY]);
}

pub(crate) fn object_request(game: &Game, id: u32, group: i32) {
    let (object, _) = objects::find(game, id);
    let chosen = (group != -1).then_some(group);
    for name in &object.files {
        game.files.queue(game, name, id, chosen.unwrap_or(ROOM_GROUP));
    }
    game.files.as_the_game(|| game.weapons.queue_weapons(game, object, chosen.unwrap_or(KEYBLADE_GROUP)));
}

/// Which bit stands for which file is a stand-in choice.
pub(crate) fn object_missing(game: &Game, id: u32) -> u32 {
    let (object, _) = objects::find(game, id);
    let absent = object.files.iter().zip([0x1, 0x2, 0x10]).filter(|(name, _)| game.files.data(game, name).is_none());
    absent.fold(OPTIONAL_FILES, |bits, (_, bit)| bits | bit)
}

/// Whether asking about an unknown id is safe is not published, so here it is not.
pub(crate) fn object_loaded(game: &Game, id: u32) -> bool {
    object_missing(game, id) == OPTIONAL_FILES
}

/// `names` are those of the model, the effects and the motions.
pub(crate) fn point_at_files(game: &Game, actor: u64, object: &Object, names: [&str; 3]) {
    for (index, name) in (0..).zip(names) {
        let Some(data) = game.files.data(game, name) else {
            game.trap(Trap::UnloadedObject, format_args!("{} was built without {name}", object.model));
        };
        game.set(actor, actor::FILES.nth(index), data);
    }
    game.set(actor, actor::MOTION_FILE, game.get(actor, actor::FILES.nth(2)));
}
