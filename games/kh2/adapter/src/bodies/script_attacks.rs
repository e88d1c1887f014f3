//! Whose script has made an attack. That a spell's attack names its caster is only inferred.

use std::collections::VecDeque;

use crate::features::Hook;
use crate::game::actor::Actor;
use crate::game::attack::Attack;
use crate::game::handle::Register;
use crate::game::script;
use crate::part::Part;

/// More than can be in flight.
const MAX_ATTACKS: usize = 256;

/// The attacks that the scripts of some actors have made.
#[derive(Default)]
pub(crate) struct ScriptAttacks(Part<VecDeque<Attack>>);

impl ScriptAttacks {
    /// For a hook on `NewAttack`. It is noted if `is_wanted` of the actor whose script is running.
    pub(crate) fn note(&self, hook: &Hook, is_wanted: impl Fn(Actor) -> bool) -> u64 {
        let result = hook.proceed();
        let attack = Attack::from_register(result);
        let maker = script::running_owner(hook.cx.memory);
        let mut attacks = self.0.edit();
        // Its memory may have been an earlier one's.
        attacks.retain(|&old| old != attack);
        if !maker.is_null() && is_wanted(maker) {
            if attacks.len() == MAX_ATTACKS {
                attacks.pop_front();
            }
            attacks.push_back(attack);
        }
        result
    }

    pub(crate) fn has(&self, attack: Attack) -> bool {
        self.0.get().contains(&attack)
    }
}
