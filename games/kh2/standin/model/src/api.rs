//! How the model meets the process that it lives in, and the tests that drive it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Flaw, Game};

/// The arguments of one call in the Windows x64 convention, by position: the nth is in `int[n]` or in `float[n]`.
///
/// A float after the fourth argument is on the stack, and so its bits are in `int[n]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Call {
    pub int: [u64; 8],
    pub float: [f32; 4],
    /// The RVA to which the call returns, where that is published and one of [`crate::CALL_SITES`]; else 0.
    pub from: u32,
}

impl Call {
    /// A call with these integer arguments first, and zeros after them.
    pub fn with(arguments: &[u64]) -> Self {
        let mut call = Self::default();
        call.int[..arguments.len()].copy_from_slice(arguments);
        call
    }
}

/// A process for the model to live in: a real one, or [`crate::Native`].
pub trait Machine {
    /// The address of the image.
    fn base(&self) -> u64;
    /// False if any of it is not mapped.
    fn read(&self, address: u64, bytes: &mut [u8]) -> bool;
    /// False if any of it is not mapped.
    fn write(&self, address: u64, bytes: &[u8]) -> bool;
    /// Calls whatever is at `rva`: a plugin's hook if there is one, and in the end [`Game::body`].
    fn enter(&self, game: &Game, rva: u32, call: Call) -> u64;
    /// Calls a function of a plugin's, which the plugin has put in one of the game's tables.
    fn enter_plugin(&self, game: &Game, address: u64, call: Call) -> u64;
    /// The address of `SteamInternal_FindOrCreateUserInterface`, which leads to [`Game::find_steam_interface`].
    fn steam_import(&self) -> u64;
    /// A file of the Mod Manager's build, such as `ard/us/hb26.ard`.
    fn read_file(&self, path: &str) -> Option<Vec<u8>>;
    /// The whole save container, if there is a file.
    fn read_save(&self) -> Option<Vec<u8>>;
    /// Writes the whole save container over the file, in place. False if it could not be opened.
    fn write_save(&self, bytes: &[u8]) -> bool;
    /// Ends the process.
    fn trap(&self, trap: crate::Trap, detail: &str) -> !;
}

/// A function that exists in the stand-in's image.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: &'static str,
    pub rva: u32,
    /// As published, in hexadecimal with spaces and with every `??` filled in. Empty if none are.
    pub first_bytes: &'static str,
}

/// Choices that the published facts leave open, and where to start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub seed: u64,
    /// The hit pass runs before the actor updates, not after them.
    pub hits_first: bool,
    /// The delete pass runs before the actor updates, not after them.
    pub deletes_first: bool,
    /// Input is collected at the end of a frame, not at its start.
    pub input_last: bool,
    /// A load places its actors only after `room_ready` has answered yes, not before it is first asked.
    pub spawns_late: bool,
    /// A cutscene that began with a load ends where it is, and not with another load.
    pub scenes_end_in_place: bool,
    /// Continue puts the working save back as it was when the room had loaded.
    pub continue_rewinds: bool,
    /// A living enemy that has faded stays until its removal is started, as one does with an effect still playing.
    pub fades_linger: bool,
    /// A spell's attack names no owner, so only the running script thread tells whose it is.
    pub spell_attacks_unowned: bool,
    /// The body that a Drive or a Revert replaces stays in the actor list until the room ends.
    pub old_body_stays: bool,
    /// Laying out the Drive area again frees a plugin's files in groups 5001 to 5099, and does not just move them.
    pub drive_frees_5099: bool,
    /// Hiding or showing a body does the same to its weapon.
    pub hiding_hides_weapon: bool,
    /// The spell slots also hold spells that the local save lacks.
    pub slots_hold_unlearned_spells: bool,
    /// A cutscene frees the clones as it starts.
    pub story_frees_clones: bool,
    /// Cure tests the clones as well as the party.
    pub cure_reaches_clones: bool,
    /// Ending a weapon leaves its owner pointing at it.
    pub ended_weapon_stays_in_slot: bool,
    /// At the title screen the location's world is not 0xFF.
    pub title_keeps_world: bool,
    /// A load gives null for every extra player-class record after the first.
    pub second_spawn_refused: bool,
    /// A cutscene makes no more than two actors of one object.
    pub second_twin_fails: bool,
    /// A victim's hit handler does not test for protection, so only the hit pass does.
    pub strikes_ignore_protection: bool,
    /// A settings entry gives its items after its scene, and not as it starts.
    pub gifts_after_scene: bool,
    /// A Get Bonus is paid after the ending's banner, and not by the ending's call.
    pub bonus_paid_late: bool,
    /// A script's effect that has ended has a null part and no flag, and not the flag and a stale part.
    pub ended_effects_lose_part: bool,
    /// Script call 1/74 leaves a captured motion playing.
    pub grab_motion_outlasts_idle: bool,
    /// Script call 2/8 finds a reaction in a hit even if the hit's flag says that it has none.
    pub reaction_test_ignores_flag: bool,
    /// Continue in a mission loads the last room that had none, with the save as it was there.
    pub continue_goes_back: bool,
    /// The scene at the chapter's gate gives an ability too.
    pub gate_teaches: bool,
    /// How this game is not as published.
    pub flaw: Option<Flaw>,
    /// Added to the percentage of their HP that enemies get, as by another battle level.
    pub toughness: i32,
    /// Start at the title screen, and not in the first room.
    pub title: bool,
    /// For a real process: the folder of `KHIIFM_WW.png`.
    pub save_folder: PathBuf,
    /// For a real process: frames a second. 0 means 60.
    pub frames_per_second: u32,
    /// For a real process: present a Direct3D 12 window, whose keyboard is a pad.
    pub window: bool,
}

impl Options {
    /// Sets each option that a careful plugin survives either way from one of the low fifteen bits.
    ///
    /// The two that cost a body or a twin, `second_spawn_refused` and `second_twin_fails`, are left as they are.
    #[must_use]
    pub fn with_inferences(self, bits: u64) -> Self {
        let bit = |index: u32| bits >> index & 1 == 1;
        Self {
            spell_attacks_unowned: bit(0),
            old_body_stays: bit(1),
            drive_frees_5099: bit(2),
            hiding_hides_weapon: bit(3),
            slots_hold_unlearned_spells: bit(4),
            story_frees_clones: bit(5),
            cure_reaches_clones: bit(6),
            ended_weapon_stays_in_slot: bit(7),
            title_keeps_world: bit(8),
            strikes_ignore_protection: bit(9),
            gifts_after_scene: bit(10),
            bonus_paid_late: bit(11),
            ended_effects_lose_part: bit(12),
            grab_motion_outlasts_idle: bit(13),
            reaction_test_ignores_flag: bit(14),
            ..self
        }
    }
}

/// What a test can do. But for the fixtures at the end, each works through the pad alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Let go of the pad.
    Idle,
    /// Walk to the nearest living enemy and attack it, again and again. With none, walk to the room's enemy
    /// trigger if it has one that is not done.
    Fight,
    /// Walk to (x, z), and stop there.
    WalkTo([f32; 2]),
    /// Walk into the room's nth door, then let go.
    Door(usize),
    /// Hold these raw buttons, besides whatever else the pad does, until the next `Hold`.
    Hold(u16),
    /// Press these raw buttons for a few frames, then release them. Presses queue.
    Press(u16),
    /// Pick a command of this type from the command menu: 2 spell, 4 Drive, 0x48 Summon, 0x49 swap, 0x51 Limit.
    Pick(u16),
    /// One swing where the player stands, with or without an enemy.
    Attack,
    /// Pick this spell. The menu greys one that the save lacks.
    Cast(u16),
    /// Pick this Drive Form, from 1 to 6. It lasts 30 seconds.
    Drive(u8),
    Revert,
    /// Pick the summon. It stays for 30 seconds.
    Summon,
    Dismiss,
    /// Pick the Limit, which is over two seconds after it starts.
    Limit,
    /// Pick this item, for the player or for the party as the item has it.
    UseItem(u16),
    /// Press Start, change to this Keyblade if the main menu opened, and close it.
    Equip(u16),
    /// Press Triangle at the shop, which is in reach anywhere in a calm room, buy if it opened, and close it.
    Shop,
    /// Press Start, change the Keyblade if the main menu opened, and close it.
    ChangeKeyblade,
    /// Press Triangle at the save point, which is in reach anywhere in a calm room, and save if its menu opened.
    Save,
    /// Press Triangle at the chest with this bit, which is in reach anywhere in its room.
    Open(u16),
    /// At the title screen or Game Over, open the load list and load the save.
    Load,
    /// Stand and hold a guard, until the next `Idle`, `Fight`, `WalkTo` or `Door`.
    Guard,
    /// The same with Reflect's barrier.
    Reflect,
    /// Until the next `Idle`, press Triangle whenever a reaction command is on offer.
    React,
    /// Pick Retry from the pause or from Game Over's menu, if the mission allows it.
    Retry,
    /// The same for Quit.
    QuitMission,
    /// Pick Continue, if Game Over's menu is up.
    Continue,
    /// On the World Map, fly a Gummi route and land in the chapter's world.
    Land,
    /// A fixture: whether the player's combos end in a finisher. At first they do, in the chapter's rooms.
    Finishers(bool),
    /// A fixture: the player has these abilities or lacks them, in the save and at once.
    Abilities {
        second_chance: bool,
        once_more: bool,
    },
    /// A fixture: the same for this much defence, which comes off each hit's damage.
    Defence(u8),
    /// A fixture: an order for the boss, which it obeys where its brain runs.
    Boss(BossMove),
    /// A fixture: the boss makes this many more script calls a second, nine in ten of which change nothing.
    Chatter(u32),
    /// A fixture: the mission's timer has this many frames left.
    TimerLeft(u32),
    /// A fixture: from now on `Save` and `Load` choose this slot, from 1 to 99. At first it is 1.
    Slot(u8),
    /// A fixture: the working save goes into slot 99 and the file, unseen by any hook, as the Re:Fined mod does it.
    Autosave,
    /// A fixture: at the title screen, a new game starts.
    NewGame,
    /// A fixture: the game returns to the title screen.
    Quit,
    /// A fixture: the game sets this story flag and runs its script.
    Flag(u16),
    /// A fixture: the local player takes this much damage, through `take_damage`, inside their next update.
    Hurt(i32),
    /// A fixture: the game itself requests this location (world, room, door, map, battle, event), as a script would.
    Warp([u16; 6]),
    /// A fixture: while true, enemies and AI party members stand still and nobody's attacks hit.
    Truce(bool),
    /// A fixture: the working save gets these battle-level bits. From the next load each adds a quarter to enemies' HP.
    BattleLevel(u32),
    /// A fixture: the working save gets this party row for this world.
    PartyRow(u8, [u8; 4]),
    /// A fixture: from now on this game lacks the spell.
    Forget(u16),
    /// A fixture: a script holds every clone for this many frames.
    Grab(u32),
    /// A fixture: effects take this many more bytes of their pool until the next load.
    Effects(u32),
    /// A fixture: this goes wrong in the next frame of free play, unseen by any hook.
    Plant(Fault),
}

/// Moves queue, and each goes at whomever the boss's script is told is the player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BossMove {
    /// A script's attack and an effect, moved every frame.
    Projectile,
    /// It walks up, and its motion makes an attack.
    Slam,
    /// A hit of this power at any range, which no guard stops.
    Strike(u8),
    /// It walks up, and holds the player for two seconds under a camera shot. Three presses of Circle break free.
    Grab,
    /// It offers a reaction command for three seconds.
    Daze,
    /// It makes two enemies that have no spawn record.
    Minions,
    /// It puts the player at [`crate::chapter::SECOND_ARENA`], as when an arena changes. It never chooses this itself.
    Banish,
    /// For three seconds it pulls everyone towards it. It then pushes the player away, and drops prizes. It never
    /// chooses this itself.
    Whirl,
    /// From now on it makes only the moves that it is told to.
    Wait,
    /// From now on it chooses for itself too, as it does at first.
    Free,
}

/// A way in which one game can come to differ from another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The first enemy has this much HP.
    Hp(i32),
    /// The first enemy fades away.
    Missing,
    /// The same, and until the next load the room has no budget for another.
    MissingForGood,
    /// The first enemy's record spawns again.
    Extra,
    /// The same until there are this many. The room has no budget to keep to, and from now on no attack hits.
    Crowd(usize),
    /// An event requests this location. Unlike a door, it cannot be refused.
    Room([u16; 6]),
}

/// Read from the game's memory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub frames: u64,
    /// World, room, door, map, battle, event.
    pub location: [u16; 6],
    /// In the field, with no room request pending.
    pub settled: bool,
    pub loads: u32,
    /// Frames for which a plugin held a load at `room_ready`.
    pub frames_held: u32,
    /// `open_menu`; 0xFF for none.
    pub menu: u8,
    pub game_over: bool,
    pub player: Option<Body>,
    /// Every other player-class actor, and the party members. Not a body that a Drive replaced, nor a companion who
    /// has been sent away.
    pub others: Vec<Body>,
    /// Those that live.
    pub enemies: Vec<Body>,
    /// The serial of each enemy that has gone through the death path, in order, since the start.
    pub deaths: Vec<u16>,
    /// Sets of drops rolled, since the start.
    pub drops: u32,
    pub experience: u32,
    /// Hits of the local player's that reached `apply_hit` on an enemy, whatever damage they then did.
    pub hits_landed: u32,
    /// Times that an enemy's AI has run.
    pub brain_ticks: u64,
    /// Commands that ran on the local player, by type, in order.
    pub commands_run: Vec<u16>,
    /// Types that the menu showed as unavailable when they were picked, in order.
    pub commands_greyed: Vec<u16>,
    pub keyblade_changes: u32,
    pub saves: u32,
    /// Sora's HP in the working save block.
    pub saved_hp: u8,
    pub title: bool,
    /// The story flags that are set in the working save.
    pub flags: Vec<u16>,
    /// The chest bits that are set in it.
    pub chests: Vec<u16>,
    /// The bits of this room's chests that can be opened.
    pub closed_chests: Vec<u16>,
    /// The bag: each item as often as it is there.
    pub items: Vec<u16>,
    pub in_cutscene: bool,
    /// The names of those that have begun, in order.
    pub cutscenes: Vec<String>,
    pub cutscenes_skipped: u32,
    /// Calls that reached Steam to set a stat, unlock an achievement or show progress.
    pub steam_writes: u32,
    /// What the information bar has shown, decoded, in order.
    pub messages: Vec<String>,
    /// The working save's form byte, which changes 40 frames before the player's body does.
    pub form: u8,
    pub summon_out: bool,
    pub limit_running: bool,
    /// Limits that have started.
    pub limits: u32,
    /// Summons that have been called.
    pub summons: u32,
    pub purchases: u32,
    /// The two friend gauges, as they were last drawn.
    pub gauges: [Option<Gauge>; 2],
    /// Where Sora's models are in the cutscene that plays.
    pub scene_soras: Vec<[f32; 3]>,
    /// The pool's size in bytes.
    pub effect_pool: u32,
    pub battle_level: u32,
    /// The present world's.
    pub party_row: [u8; 4],
    pub mission: Option<MissionStatus>,
    pub barrier: bool,
    /// The id of each Get Bonus in the working save, as often as it was paid.
    pub bonuses: Vec<u8>,
    /// The chapter's gifts in the working save, each as often as it is there.
    pub gifts: Vec<u16>,
    /// Times that Game Over has reached its menu.
    pub game_overs: u32,
    pub retries: u32,
    /// Times that Mickey has come.
    pub mickeys: u32,
    /// The chapter's boss, until it is freed.
    pub boss: Option<BossStatus>,
    /// The last hit with any damage that reached `apply_hit` on it.
    pub last_boss_blow: Option<Blow>,
    pub props: Vec<Body>,
    /// Times that a prop's damage callback has run.
    pub prop_hits: u32,
    pub room_parts_hidden: Vec<u32>,
    /// Those that scripts have made and not faded out.
    pub lights: u32,
    pub vacuums: u32,
    /// Where each live effect of a script's is.
    pub script_effects: Vec<[f32; 3]>,
    /// Where each live attack of a script's is.
    pub script_attacks: Vec<[f32; 3]>,
    /// Attacks that the local player's guard or Reflect has stopped.
    pub guarded: u32,
    /// Times that Second Chance or Once More has saved the local player.
    pub second_chances: u32,
    /// Hits with any damage that reached `apply_hit` on the local player.
    pub hits_taken: u32,
    /// The local player is in a captured motion.
    pub captured: bool,
    /// Times that the local player has been captured.
    pub grabs: u32,
    pub camera_shots: u32,
    /// The reaction command that a fight has on offer.
    pub offer: Option<u16>,
    /// The reaction commands that have run here, in order.
    pub reactions: Vec<Reaction>,
    /// How often each script call's own function has run, by names such as `1/87`. In a real process the published
    /// thunks of bank 4 are machine code, and go uncounted.
    pub script_calls: BTreeMap<String, u32>,
    /// A hash of every function body entered so far, with the arguments that it takes.
    pub calls: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MissionStatus {
    /// Its file's, without the folder.
    pub name: String,
    /// It has been won, left or failed.
    pub ended: bool,
    pub failed: bool,
    pub locked: bool,
    /// A script has turned its HUD on.
    pub hud: bool,
    pub counters: [i32; 3],
    pub gauges: [f32; 3],
    /// In frames, while the timer counts down.
    pub timer_left: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BossStatus {
    pub body: Body,
    pub floor: i32,
    pub part_hp: i32,
    /// 1 or 2. Like `staggers`, it is in the script's own memory, and so changes only where the callback runs.
    pub phase: u8,
    pub revenge: f32,
    pub staggers: u32,
    /// The stick, as its grab last read it.
    pub struggle: [f32; 3],
    /// It is less than half visible.
    pub faded: bool,
    /// A bit for each.
    pub hidden_parts: u32,
    pub states: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    /// An actor's address.
    pub attacker: u64,
    pub finisher: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reaction {
    pub command: u16,
    /// An actor's address.
    pub user: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gauge {
    /// The object whose face it shows.
    pub face: u32,
    pub hp: i32,
    pub max_hp: i32,
    pub mp: i32,
    pub face_scale: f32,
    pub knocked_out: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub address: u64,
    pub object: u32,
    /// Of its spawn record; 0 if it has none.
    pub serial: u16,
    pub position: [f32; 3],
    pub yaw: f32,
    pub motion: i32,
    pub motion_time: f32,
    pub hp: i32,
    pub max_hp: i32,
    pub team: u32,
    /// The address of the actor that an enemy is after; 0 for none.
    pub target: u64,
    /// Its status record is outside the game's pool.
    pub private_status: bool,
    pub hidden: bool,
    /// The item whose model it holds; 0 for none. Only player-class actors hold one.
    pub weapon: u16,
    pub weapon_hidden: bool,
    /// Attacks that its motions have made.
    pub swings: u32,
    /// The spells that it has released, in order.
    pub casts: Vec<u16>,
    pub mp: i32,
    /// Of the character record behind its status; 0 if there is none.
    pub level: u8,
    /// A script holds it.
    pub held: bool,
    /// Effects that play on it, without those on its weapon.
    pub effects: u32,
}
