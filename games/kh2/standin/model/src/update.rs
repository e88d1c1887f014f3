//! One actor's update, in the published order.

use std::cell::Cell;

use crate::layout::actor;
use crate::objects::{DISPOSE_METHOD, Kind, TICK_METHOD};
use crate::{Flaw, Game, flaws, friends, functions, motion, movement, objects, stats};

#[derive(Default)]
pub(crate) struct Updates {
    in_frame: Cell<bool>,
    /// The actor whose update is running.
    current: Cell<u64>,
}

impl Updates {
    pub(crate) fn begin_frame(&self) {
        self.in_frame.set(true);
    }

    pub(crate) fn end_frame(&self) {
        self.in_frame.set(false);
    }

    pub(crate) fn in_frame(&self) -> bool {
        self.in_frame.get()
    }

    pub(crate) fn updating(&self) -> u64 {
        self.current.get()
    }

    pub(crate) fn actor_update(&self, game: &Game, actor: u64) {
        let kind = game.actors.object_of(game, actor, "actor_update").kind;
        game.actors.check_pose(game, actor);
        stats::check_status(game, game.get(actor, actor::STATUS), "actor_update");
        if self.advance_removal(game, actor) {
            return;
        }
        if kind == Kind::Weapon {
            return game.weapons.update(game, actor);
        }
        // A body that a Drive replaced does nothing more.
        if kind == Kind::Player && game.actors.mind(game, actor).departed {
            return;
        }
        let outer = self.current.replace(actor);
        game.set(actor, actor::DRAWN_POSITION, game.actors.position(game, actor));
        if kind.is_party() {
            game.change(actor, actor::INVULNERABLE, |frames| (frames - game.step()).max(0.0));
        }
        objects::call_method(game, actor, TICK_METHOD);
        motion::motion_tick(game, actor);
        match kind {
            Kind::Player => game.players.update_player(game, actor),
            Kind::Friend => {
                game.call(functions::FRIEND_THINK, &[actor]);
                friends::steer_friend(game, actor);
            }
            Kind::Boss | Kind::Enemy | Kind::Prop if !game.actors.is_dead(game, actor) => {
                game.actors.change_mind(game, actor, |mind| mind.thought = false);
                game.call(functions::ENEMY_BRAIN, &[actor]);
                game.actors.change_mind(game, actor, |mind| mind.mirrored |= !mind.thought);
            }
            _ => {}
        }
        motion::assert_motion(game, actor);
        movement::physics(game, actor);
        let faded = game.get(actor, actor::FADE_SPEED) * game.step();
        game.change(actor, actor::FADE, |fade| (fade + faded).clamp(0.0, 1.0));
        game.actors.change_mind(game, actor, |mind| mind.updated = true);
        self.current.set(outer);
        if kind == Kind::Player && game.has_flaw(Flaw::ActorInAnotherHeap) {
            game.call(functions::ACTOR_UPDATE, &[game.address(flaws::ANOTHER_HEAP)]);
        }
    }

    /// Removal starts in one update and ends in the next. True once it has started.
    fn advance_removal(&self, game: &Game, actor: u64) -> bool {
        if game.has(actor, actor::FLAGS, actor::TORN_DOWN) {
            return true;
        }
        if game.has(actor, actor::FLAGS, actor::REMOVAL_STARTED) {
            if game.actors.is_player_body(game, actor) {
                game.players.remove_player_with(game, actor, |actor| objects::call_method(game, actor, DISPOSE_METHOD));
            }
            game.actors.mark_torn_down(game, actor);
        } else if game.has(actor, actor::LIFE_FLAGS, actor::REMOVE_WHEN_FADED)
            && game.get(actor, actor::FADE) <= 0.0
            && (!game.options.fades_linger
                || game.actors.is_dead(game, actor)
                || game.actors.mind(game, actor).departed)
        {
            self.start_removal(game, actor);
        }
        game.actors.going_away(game, actor)
    }

    pub(crate) fn start_removal(&self, game: &Game, actor: u64) {
        game.actors.object_of(game, actor, "start_removal");
        game.raise(actor, actor::FLAGS, actor::REMOVAL_STARTED);
    }
}
