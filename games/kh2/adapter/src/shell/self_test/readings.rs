//! The capabilities that take a real friend, a boss or a scene to try. What each goes by is read from the game instead.

use super::steps::{Look, TestStep};
use super::{Check, Proof};
use crate::Capability;
use crate::game::container::Container;
use crate::game::field::Summon;
use crate::game::item::{ItemRow, PartyItem};
use crate::game::members::Row;
use crate::game::mission::Mission;
use crate::game::object::{self, ObjectRow, ObjectType};
use crate::game::spawn::Group;
use crate::game::story::Chapter;
use crate::game::treasure::Treasure;
use crate::game::weapon::Weapon;
use crate::game::{command, info_bar, motion, save, scene_script, steam};

/// `None` for one that has a trial.
pub(super) fn reading_of(capability: Capability) -> Option<Check> {
    use Capability::*;
    let in_step = |step, claim, holds| Check { step: Some(step), proof: Proof::Read, claim, holds };
    let anytime = |claim, holds| Check::anytime(Proof::Read, claim, holds);
    Some(match capability {
        TitleScreen => anytime("Play is not taken for the title screen.", |look| !look.cx.memory.shows_title_menu()),
        Commands => {
            in_step(TestStep::Walk, "The command menu follows your stick.", |look| command::has_stick(look.cx.memory))
        }
        Roxas => anytime("The game has Roxas.", |look| has_object(look, object::ROXAS, ObjectType::PlayerClass)),
        Riku => anytime("The game has Riku.", |look| has_object(look, object::RIKU, ObjectType::PartyMember)),
        SecondKeyblade => anytime("Your Keyblade's files are found.", has_weapon_files),
        Healing => anytime("The party's healing items are found.", has_party_items),
        Forms => anytime("Your form and Drive gauge can be read.", is_plainly_in_no_form),
        Summons => anytime("It can be told that no summon is out.", |look| look.cx.memory.summon() == Summon::None),
        Limits => anytime("It can be told that no Limit is on.", is_plainly_in_no_limit),
        Revive => anytime("You have the motion for lying down.", can_lie_down),
        Bosses => in_step(TestStep::Fight, "An enemy's HP floor and revenge can be read.", has_plausible_floor),
        Strikes => in_step(TestStep::Fight, "A hit's attack is in its table.", |look| {
            look.features.witness.seen().listed_attack
        }),
        BossAim => in_step(TestStep::Fight, "It can be told whom an enemy is after.", enemy_is_after_someone),
        Missions => anytime("It can be told that no mission is on.", is_plainly_in_no_mission),
        ScriptCalls => anytime("Enemies' script calls lead to co-op.", |look| hears_scripts(look, ScriptCalls)),
        Grabs => anytime("Scripts' grabs lead to co-op.", |look| hears_scripts(look, Grabs)),
        Reactions => anytime("Scripts' reaction commands lead to co-op.", |look| hears_scripts(look, Reactions)),
        Story => anytime("Your save describes the room that you are in.", save_has_this_room),
        Achievements => {
            anytime("Steam's achievements can be held back.", |look| steam::stats_methods(look.cx.memory).is_ok())
        }
        BattleLevel => anytime("Your battle level can be read.", has_plausible_battle_level),
        PartyRow => anytime("Your party's members can be read.", has_plausible_party),
        Chests => anytime("The table of chests is found.", |look| Treasure::all(look.cx.memory).next().is_some()),
        Gifts => anytime("The story's items are found.", has_story_items),
        Scenes => {
            anytime("It can be told that no scene is playing.", |look| look.cx.memory.playing_cutscene().is_none())
        }
        SceneStarts => anytime("The room's areas are found.", |look| Group::all(look.cx.memory).next().is_some()),
        Twins | SecondTwin => anytime("Sora is known by his model's name.", knows_soras_model),
        Pause => in_step(TestStep::Keyblade, "It can be told that a menu is open.", |look| look.has_seen_a_menu),
        CoopLoad => anytime("The game's save file is found.", knows_the_save_file),
        InfoBar => anytime("The information bar is found.", |look| info_bar::exists(look.cx.memory)),
        _ => return None,
    })
}

fn has_object(look: Look, id: u32, object_type: ObjectType) -> bool {
    let memory = look.cx.memory;
    ObjectRow::find(memory, id).is_some_and(|row| row.object_type(memory) == Some(object_type))
}

fn has_weapon_files(look: Look) -> bool {
    let memory = look.cx.memory;
    Weapon::of(memory, look.player).is_some_and(|weapon| weapon.files(memory).next().is_some())
}

fn has_party_items(look: Look) -> bool {
    let memory = look.cx.memory;
    let mut rows = ItemRow::all(memory).filter(|row| PartyItem::of(row.id(memory).into()).is_some());
    rows.any(|row| (1..=100).contains(&row.percentage(memory)))
}

fn is_plainly_in_no_form(look: Look) -> bool {
    let memory = look.cx.memory;
    let drive = look.player.status(memory).drive(memory);
    !memory.is_in_form() && object::PLAIN_BODIES.contains(&look.player.object(memory)) && drive.now < drive.max + 100
}

fn is_plainly_in_no_limit(look: Look) -> bool {
    !look.cx.memory.has_limit_running() && !look.player.is_in_limit(look.cx.memory)
}

fn can_lie_down(look: Look) -> bool {
    look.features.witness.has_motion(look.cx.memory, look.player, motion::COLLAPSE)
}

fn has_plausible_floor(look: Look) -> bool {
    let memory = look.cx.memory;
    look.nearby_enemy().is_some_and(|enemy| {
        enemy.status(memory).floor(memory) < enemy.hp(memory).max && enemy.revenge(memory).is_finite()
    })
}

fn enemy_is_after_someone(look: Look) -> bool {
    let memory = look.cx.memory;
    look.nearby_enemy().is_some_and(|enemy| memory.actors().any(|actor| actor == enemy.target(memory)))
}

fn is_plainly_in_no_mission(look: Look) -> bool {
    let memory = look.cx.memory;
    Mission::running(memory).is_none() && !memory.is_mission_locked() && hears_scripts(look, Capability::Missions)
}

/// Another mod may have taken an entry back since the start.
fn hears_scripts(look: Look, capability: Capability) -> bool {
    let mut hooked = look.features.script_needs().iter().filter(|need| need.capability == capability && need.is_hooked);
    look.cx.scripts.get().is_some_and(|scripts| hooked.all(|need| scripts.is_redirected(look.cx.memory, need.call)))
}

fn save_has_this_room(look: Look) -> bool {
    let memory = look.cx.memory;
    let place = memory.place();
    let (_, _, programs) = place.numbers();
    Chapter::read(memory, save::working(memory)).programs(place) == Some(programs)
}

fn has_plausible_battle_level(look: Look) -> bool {
    look.cx.memory.get(save::working(look.cx.memory), save::BATTLE_LEVEL) & !save::BATTLE_LEVEL_BITS == 0
}

fn has_plausible_party(look: Look) -> bool {
    Row::read(look.cx.memory, look.cx.memory.place().world()).is_some_and(Row::has_only_companions)
}

fn has_story_items(look: Look) -> bool {
    let memory = look.cx.memory;
    ItemRow::all(memory).any(|row| row.is_kept_for_good(memory) && !row.is_magic(memory))
}

fn knows_soras_model(look: Look) -> bool {
    let memory = look.cx.memory;
    ObjectRow::find(memory, object::SORA).is_some_and(|row| scene_script::is_sora_or_his_weapon(&row.model(memory)))
}

fn knows_the_save_file(look: Look) -> bool {
    let memory = look.cx.memory;
    Container::current(memory).and_then(|it| it.path(memory)).is_some_and(|path| kh2_files::is_solo_name(&path))
}
