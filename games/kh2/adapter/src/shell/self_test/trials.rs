//! The capabilities that one player and an echo can put to work. Each is read back from the game.

use super::steps::{Look, TestStep, WALK};
use super::{Check, Proof};
use crate::Capability;
use crate::bodies::{Kind, Mode};
use crate::game::actor::Actor;
use crate::game::weapon::Weapon;
use crate::game::{effects, input};

/// A body is drawn a frame after it is ordered.
const POSE_TOLERANCE: f32 = 60.0;

/// `None` if it takes a real friend, a boss or a scene to try.
pub(super) fn trial_of(capability: Capability) -> Option<Check> {
    use Capability::*;
    use TestStep::*;
    let (step, claim, holds): (_, _, fn(Look) -> bool) = match capability {
        Base => (Door, "The echo comes along through a door.", echo_has_come),
        Warps => (WayBack, "Co-op can take you to a room.", has_gone_back),
        EffectPool => (Door, "The game has more room for effects.", |look| effects::has_our_pool(look.cx.memory)),
        Bodies => (Door, "The echo gets a body of its own.", |look| echos_clone(look).is_some()),
        SecondBody => (Door, "There is a body for a second friend.", |look| spare_clone(look).is_some()),
        Hiding => (Door, "The body that nobody uses is hidden.", only_the_spare_is_hidden),
        Clones => (Door, "Your pad moves you, and not the echo.", only_the_player_has_the_pad),
        PrivateHp => (Door, "The echo has HP of its own.", echo_has_own_hp),
        Gauges => (Door, "A party gauge shows the echo's HP.", |look| look.features.witness.seen().friend_in_a_gauge),
        Puppets => (Walk, "The echo walks where you did.", echo_has_walked),
        Momentum => (Walk, "Your speed is read rightly.", |look| look.features.assumptions.has_judged_velocity()),
        Attacks => {
            (Attack, "The echo swings as you did.", |look| echos_clone(look).is_some_and(|it| look.is_attacking(it)))
        }
        Spells => (Cast, "The echo casts your spell.", |look| echos_clone(look).is_some_and(|it| look.is_casting(it))),
        Menus => (Keyblade, "The echo is still armed after your menu.", |look| echos_weapon(look).is_some()),
        Keyblades => (Keyblade, "The echo keeps its own Keyblade.", echo_has_another_keyblade),
        Enemies => (Fight, "Enemies are shared, and stronger for two.", enemy_is_shared),
        Damage => (Fight, "Your hits hurt a shared enemy.", |look| look.features.witness.seen().players_hit),
        WholeHits => (Fight, "The echo's hits hurt an enemy.", |look| look.features.witness.seen().friends_hit),
        SaveGuard => (Save, "Your save goes to a file of co-op's own.", |look| look.signs.has_stored_save),
        Overlay => return Some(Check::anytime(Proof::Tried, "This overlay is drawn.", |look| look.signs.has_drawn)),
        _ => return None,
    };
    Some(Check { step: Some(step), proof: Proof::Tried, claim, holds })
}

/// What else must work before a capability's trial can, beyond what it needs in play.
pub(super) fn prerequisites(capability: Capability) -> &'static [Capability] {
    use Capability::*;
    match capability {
        Hiding => &[Bodies, SecondBody],
        Clones | PrivateHp | Attacks | Spells | Menus | Keyblades | Gauges | Puppets | WholeHits => &[Bodies],
        _ => &[],
    }
}

fn echo_has_come(look: Look) -> bool {
    let Look { cx, start, .. } = look;
    let has_followed_the_load =
        cx.room.get().load() != start.load && cx.room.get().place().is_same_room(cx.memory.place());
    has_followed_the_load && cx.bodies.get().friends().iter().any(|friend| friend.avatar.is_some())
}

fn has_gone_back(look: Look) -> bool {
    echo_has_come(look) && look.cx.memory.place().is_same_room(look.origin.place)
}

fn is_listed(look: Look, actor: Actor) -> bool {
    look.cx.memory.actors().any(|listed| listed == actor)
}

fn echos_clone(look: Look) -> Option<Actor> {
    let body = look.echo?.body;
    (matches!(body.kind, Kind::Extra(_)) && is_listed(look, body.actor)).then_some(body.actor)
}

fn spare_clone(look: Look) -> Option<Actor> {
    let echo = echos_clone(look)?;
    let clones = look.cx.bodies.get().clones();
    clones.map(|clone| clone.actor).find(|&clone| clone != echo && is_listed(look, clone))
}

fn only_the_spare_is_hidden(look: Look) -> bool {
    let is_hidden = |actor: Option<Actor>| look.features.witness.is_hidden(look.cx.memory, actor?);
    is_hidden(spare_clone(look)) == Some(true) && is_hidden(echos_clone(look)) == Some(false)
}

fn only_the_player_has_the_pad(look: Look) -> bool {
    let memory = look.cx.memory;
    input::is_plugged_in(memory, look.player)
        && echos_clone(look).is_some_and(|echo| !input::is_plugged_in(memory, echo))
}

fn echo_has_own_hp(look: Look) -> bool {
    let memory = look.cx.memory;
    echos_clone(look).zip(look.echo).is_some_and(|(body, echo)| {
        let status = body.status(memory);
        status != look.player.status(memory) && status.owner(memory) == body && status.hp(memory) == echo.avatar.hp
    })
}

fn echo_has_walked(look: Look) -> bool {
    look.echo.is_some_and(|echo| {
        let position = echo.body.actor.position(look.cx.memory);
        let is_as_ordered = position.distance(echo.avatar.pose.position) < POSE_TOLERANCE;
        is_as_ordered && position.distance(look.start.position) >= WALK / 2.0
    })
}

fn echos_weapon(look: Look) -> Option<Weapon> {
    Weapon::of(look.cx.memory, echos_clone(look)?)
}

fn echo_has_another_keyblade(look: Look) -> bool {
    let memory = look.cx.memory;
    let weapons = echos_weapon(look).zip(Weapon::of(memory, look.player));
    weapons.is_some_and(|(echos, own)| echos.0.object(memory) != own.0.object(memory))
}

fn enemy_is_shared(look: Look) -> bool {
    let cx = look.cx;
    let Some(enemy) = look.nearby_enemy().and_then(|actor| cx.enemies.get().find(Mode::Owner, actor)) else {
        return false;
    };
    let should_grow = enemy.class.is_ordinary() && enemy.base_hp * u32::from(cx.choices.growth.enemy_health) >= 100;
    enemy.id.is_some() && (!should_grow || enemy.actor.hp(cx.memory).max > enemy.base_hp)
}
