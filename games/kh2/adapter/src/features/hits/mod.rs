//! Whose hit counts where.
//!
//! | Attacker | Victim | | In |
//! |---|---|---|---|
//! | The local player | A mirrored enemy | Becomes a claim | `claims` |
//! | A friend, by their claim | An enemy | The owner's game lands it as their body's own hit | `whole` |
//! | A puppet's swing | Anyone | Does no damage | `puppets` |
//! | An enemy's motion, or a script's attack that is replayed | A player | Decided in the victim's own game | `wounds` |
//! | Any other attack of an enemy's | A player | The owner's game sees it land, and tells the victim's | `wounds` |
//! | The same, in the victim's game | The local player | Their guard may refuse it, and their game works out the rest | `strikes` |

mod claims;
mod strikes;
mod whole;
mod wounds;

pub(super) use self::claims::Claims;
pub(super) use self::strikes::Strikes;
pub(super) use self::whole::WholeHits;
pub(super) use self::wounds::Wounds;
use crate::Capability;
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::attack::AttackId;
use crate::game::memory::Handle;
use crate::game::script::Word;
use crate::game::script_calls::ScriptCall;

/// Those that [`strike`] makes.
const STRIKE_CALLS: [ScriptCall; 3] = [ScriptCall::MakeAttack, ScriptCall::Strike, ScriptCall::FreeAttack];
/// The attacks of one combo group hit each victim only once.
const NO_COMBO_GROUP: i32 = -1;
/// A victim may be out of harm's way, so one strike that comes to nothing shows nothing.
const MAX_LOST_STRIKES: u32 = 5;

/// That [`strike`] makes a hit is inferred. This turns a capability off if none ever does.
#[derive(Default)]
struct StrikeCheck {
    has_worked: bool,
    lost: u32,
}

impl StrikeCheck {
    fn note(&mut self, cx: Context, capability: Capability, has_made_a_hit: bool) {
        self.has_worked |= has_made_a_hit;
        if self.has_worked {
            return;
        }
        self.lost += 1;
        if self.lost == MAX_LOST_STRIKES {
            cx.give_up(capability, &format!("None of {MAX_LOST_STRIKES} attacks that we landed became a hit."));
        }
    }
}

/// Lands an attack as a script would. The game builds the hit, and the victim's own handler takes it.
/// False if the game has no room for another attack.
fn strike(cx: Context, attacker: Actor, attack: AttackId, victim: Actor) -> bool {
    let memory = cx.memory;
    let zero = Word::int(0);
    let arguments = [Word::actor(memory, attacker), Word::int(attack.0.into()), Word::int(NO_COMBO_GROUP), zero];
    let made = cx.run_script(ScriptCall::MakeAttack, &arguments).map(Word::as_handle);
    let Some(made) = made.filter(|&handle| handle != Handle::NULL).map(Word::handle) else {
        return false;
    };
    cx.run_script(ScriptCall::Strike, &[made, Word::actor(memory, victim), zero, zero]);
    cx.run_script(ScriptCall::FreeAttack, &[made]);
    true
}
