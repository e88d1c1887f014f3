//! What the mod does: a module for each feature, with its state, its hooks and its signals, and a line in [`build`].
//!
//! Three rules keep the game alive. An actor is written to only just after its own update, when the game has just made
//! it, or at a moment that is published for that one step. Nothing is written to an actor of a room that is unloading.
//! And no part of our state is held across a call into the game.

mod achievements;
mod assumptions;
mod attacks;
mod avatar;
mod battle_level;
mod calls;
mod chests;
mod clones;
mod commands;
mod controls;
mod coop_load;
mod doors;
mod effect_pool;
mod enemies;
mod extra_spawn;
mod forms;
mod friends;
mod gauges;
mod gifts;
mod healing;
mod hiding;
mod hits;
mod holds;
mod info_bar;
mod keyblades;
mod lacks;
mod loadout;
mod loads;
mod member_swap;
mod missions;
mod party_row;
mod pause;
mod pings;
mod private_hp;
mod progress;
mod puppets;
mod revive;
mod riku;
mod roxas;
mod saves;
mod scene_starts;
mod scenes;
mod spells;
mod story;
mod summons;
mod travel;
mod twins;
mod updates;
mod waiting;
mod warps;
mod weapons;
mod wiring;
mod witness;

use std::sync::Arc;

use coop_client::Report;

pub(crate) use self::battle_level::Bits as BattleLevelBits;
pub(crate) use self::coop_load::{CoopLoad, SwapError};
pub(crate) use self::party_row::Companions;
use self::wiring::{Builder, Feature, On};
pub(crate) use self::wiring::{FrameOrders, Handles, Hook, HookedCall, ScriptNeed, Subscriptions};
use crate::context::Context;
use crate::{Capabilities, Capability, Function, Verified};

/// The features, and those of them that the shell talks to.
pub(crate) struct Features {
    pub(crate) subscriptions: Subscriptions,
    hooks: Vec<(Capability, Function, Verified)>,
    calls: Vec<(Capability, Function)>,
    script_needs: Vec<ScriptNeed>,
    loadout: loadout::Loadout,
    pub(crate) assumptions: Arc<assumptions::Assumptions>,
    pub(crate) witness: Arc<witness::Witness>,
    pub(crate) controls: Arc<controls::Controls>,
    pub(crate) saves: Arc<saves::Saves>,
    pub(crate) story: Option<Arc<story::Story>>,
    pub(crate) received: Arc<gifts::Received>,
    pub(crate) coop_load: Option<Arc<coop_load::CoopLoad>>,
    pub(crate) info_bar: Option<Arc<info_bar::Messages>>,
}

/// Builds every feature that can be built, and turns the capabilities of the others off.
///
/// Whatever happens reaches them in this order. In a hook, a feature's code after `proceed` runs in the reverse order.
pub(crate) fn build(capabilities: &mut Capabilities) -> Features {
    use Capability::*;
    let mut table = Builder::new(capabilities);
    table.add_built(Base, updates::Updates);
    let assumptions = table.add_built(Base, assumptions::Assumptions::default());
    // Its presses must come after every feature that hides buttons.
    table.add_built(Pause, pause::Pause::default());
    table.add_built(EffectPool, effect_pool::EffectPool::default());

    // Where the party goes. `Travel` acts on what `Progress` has found.
    let travel = Arc::new(travel::Travel::default());
    let warps = table.add(Warps, |handles| warps::Warps::new(handles, travel.clone()));
    let saves = table.add_built(Base, saves::Saves::default());
    let achievements = table.add_built(Achievements, achievements::Achievements::default());
    let story = table.add(Story, |_| Ok(story::Story::new(warps.clone()?, saves.clone(), achievements)));
    _ = table.add(Story, |_| Ok(progress::Progress::new(story.clone()?)));
    table.add_built(Base, saves::Writes(saves.clone()));
    table.add_shared(Base, travel);
    _ = table.add(BattleLevel, |_| Ok(battle_level::BattleLevel::new(story.clone()?)));
    _ = table.add(PartyRow, |_| Ok(party_row::PartyRow::new(story.clone()?)));
    _ = table.add(Warps, |_| Ok(doors::Doors::new(warps.clone()?, story.clone().ok())));
    _ = table.add(Scenes, scenes::Scenes::new);
    let received = table.add_built(Gifts, gifts::Received::default());
    let make_up = table.add(Gifts, |handles| gifts::MakeUp::new(handles, story.clone()?, received.clone()));
    let repeats = table.add(Gifts, |_| Ok(gifts::Repeats::new(story.clone()?, make_up?, received.clone()))).ok();
    _ = table.add(SceneStarts, |handles| scene_starts::SceneStarts::new(handles, repeats.clone()));
    _ = table.add(Twins, twins::Twins::new);

    // The fight. `Claims` and `Wounds` must read a hit before `Puppets` makes it harmless.
    let sharing = table.add_built(Enemies, enemies::Sharing::default());
    let mirror = table.add(Enemies, enemies::Mirror::new);
    table.add_built(Enemies, enemies::Owner::new(sharing));
    table.add_built(Bosses, enemies::Bosses);
    _ = table.add(Bosses, enemies::Details::new);
    table.add_built(Bosses, enemies::Revenge::default());
    let whole_hits = Arc::new(hits::WholeHits::default());
    let strikes = table.add_built(Strikes, hits::Strikes::default());
    _ = table.add(Damage, |handles| hits::Claims::new(handles, whole_hits.clone()));
    _ = table.add(Damage, |handles| hits::Wounds::new(handles, strikes));
    table.add_built(Base, waiting::NoControls);
    table.add_built(Damage, waiting::Shelter);
    table.add_built(Revive, waiting::Shelter);
    _ = table.add(Revive, revive::Revive::new);

    // Its scripts. A frame's mirrors are spawned first, then the owner's calls are made, and then its grabs.
    _ = table.add(Grabs, holds::Grabbed::new);
    _ = table.add(Grabs, holds::Onlooker::new);
    _ = table.add(ScriptCalls, calls::Replay::new);
    let spawner = table.add(Enemies, |handles| enemies::Spawner::new(handles, mirror?));
    _ = table.add(Enemies, |_| Ok(enemies::Packs::new(spawner?)));
    table.add_built(ScriptCalls, calls::Recorder::default());
    table.add_built(Grabs, holds::Grabs::default());
    _ = table.add(Grabs, holds::Struggle::new);
    let aim = table.add_built(BossAim, holds::Aim::default());
    let offers = table.add(Reactions, holds::Offers::new);
    _ = table.add(Reactions, |handles| holds::Reactions::new(handles, aim, offers?));
    let guest = table.add(Missions, missions::Guest::new);
    _ = table.add(Missions, missions::Host::new);
    _ = table.add(Missions, |handles| missions::Defeat::new(handles, guest?));

    // Friends. `Spells` must be asked about a release before `Clones` refuses it, and `WholeHits` sees a hit last.
    table.add_built(Base, friends::Friends);
    table.add_built(Base, lacks::Lacks::default());
    let puppets = table.add(Puppets, puppets::Puppets::new);
    let private_hp = table.add(PrivateHp, private_hp::PrivateHp::new);
    _ = table.add(Spells, |handles| spells::Spells::new(handles, puppets.clone()?, private_hp?));
    _ = table.add(Attacks, attacks::Attacks::new);
    table.add_shared(WholeHits, whole_hits);
    _ = table.add(Hiding, hiding::Hiding::new);
    _ = table.add(Healing, healing::Healing::new);
    _ = table.add(Gauges, gauges::Gauges::new);
    let weapons = table.add(Menus, |handles| weapons::Weapons::new(handles, puppets?));
    _ = table.add(Keyblades, |handles| keyblades::Keyblades::new(handles, weapons?));

    // Their bodies. These act on a load's member table from the last to the first.
    table.add_built(Riku, riku::Riku);
    table.add_built(Clones, member_swap::MemberSwap::default());
    table.add_built(Bodies, assumptions::LoadOrder::default());
    let extra_spawn = table.add(Bodies, extra_spawn::ExtraSpawn::new);
    _ = table.add(Roxas, |handles| roxas::Roxas::new(handles, extra_spawn?));
    _ = table.add(Clones, clones::Clones::new);
    _ = table.add(Commands, commands::Commands::new);
    _ = table.add(Forms, forms::Forms::new);
    _ = table.add(Summons, summons::Summons::new);

    // The player's own game. `Loads` must hear only of the requests that are let through, and `Controls` of every button.
    _ = table.add(Chests, |handles| chests::Chests::new(handles, story.clone()?, saves.clone()));
    let coop_load = table.add(Capability::CoopLoad, coop_load::CoopLoad::new).ok();
    let info_bar = table.add(InfoBar, |handles| info_bar::Messages::new(handles, warps.ok())).ok();
    table.add_built(Base, loads::Loads);
    let controls = table.add_built(Base, controls::Controls::default());
    table.add_built(Base, avatar::OwnAvatar::new(controls.clone()));
    table.add_built(Base, pings::Pings::default());

    // The test's witnesses see what the others have left of a call.
    let witness = table.add(Base, |handles| Ok(witness::Witness::new(handles))).expect("it needs no function");
    table.add_built(Damage, witness::HitWitness(witness.clone()));
    table.add_built(Gauges, witness::GaugeWitness(witness.clone()));

    let Builder { subscriptions, hooks, calls, script_needs, .. } = table;
    let story = story.ok();
    let loadout = loadout::Loadout::new(story.clone());
    Features {
        subscriptions,
        hooks,
        calls,
        script_needs,
        loadout,
        assumptions,
        witness,
        controls,
        saves,
        story,
        received,
        coop_load,
        info_bar,
    }
}

impl Features {
    pub(crate) fn hooks(&self) -> &[(Capability, Function, Verified)] {
        &self.hooks
    }

    pub(crate) fn script_needs(&self) -> &[ScriptNeed] {
        &self.script_needs
    }

    pub(crate) fn functions_of(&self, capability: Capability) -> Vec<Function> {
        let hooks = self.hooks.iter().map(|&(user, function, _)| (user, function));
        let all = hooks.chain(self.calls.iter().copied());
        all.filter(|&(user, _)| user == capability).map(|(_, function)| function).collect()
    }

    /// What is reported outside a party too.
    pub(crate) fn describe_player(&self, cx: Context, report: &mut Report) {
        report.loadout = self.loadout.current(cx);
        report.playthrough = self.saves.playthrough();
    }
}
