//! The adapter as the engine sees it. Here the game is only read; the hooks do the writing.

use std::time::Duration;

use coop_client::{
    Avatar, Game, GameEvent, GameInfo, Grip, Health, Inspection, Location, Orders, Report, SeenPlayer, Travel,
};
use coop_pings::Pings;
use glam::Vec3;
use kh2_files::ENCOUNTERS;

use crate::Capability;
use crate::game::actor::{Actor, gauge};
use crate::game::layout::{FRAMES_PER_SECOND, actor, motion, pad, status};
use crate::game::memory::Memory;
use crate::game::table::BUILD_NAME;
use crate::kh2::{Context, State};
use crate::manifest::Kit;
use crate::place::{NOT_BUILT, Place};

pub(crate) const SEATS: usize = 3;
/// These two are guesses: no room's size and no speed is published.
const LEASH: f32 = 4000.0;
const TOP_SPEED: f32 = 10_000.0;
const REVIVE_RANGE: f32 = 250.0;
/// After a wipe the others wait this long for the leader's Continue.
const CONTINUE_WAIT: Duration = Duration::from_secs(60);
const EXPERIMENTAL: &str = "Free travel is experimental. Guests take ordinary doors, and wait at any that may lead to a scene or a forced fight.";

pub struct Seam<'a>(pub(crate) Context<'a>);

impl Game for Seam<'_> {
    fn info(&self) -> GameInfo {
        let mut info = GameInfo::new("Kingdom Hearts II", BUILD_NAME);
        info.mods = self.0.kh2.content.mods.clone();
        info.seats = SEATS;
        info.retry_after = CONTINUE_WAIT;
        info.revive_range = REVIVE_RANGE;
        info.leash = LEASH;
        info.top_speed = TOP_SPEED;
        info.growth.enemy_health = 50;
        info.growth.boss_health = 70;
        info.growth.pack_size = 20;
        info.growth.loot_quantity = 15;
        info.growth.loot_rarity = 10;
        info.commands = vec![Pings::COMMAND];
        info
    }

    fn observe(&mut self, report: &mut Report) {
        self.0.with(|state| {
            let load = state.room.reported().map(|(load, _)| load);
            let (_, kit) = *state.kit.insert(match state.kit {
                Some((read_at, kit)) if read_at == load || load.is_none() => (read_at, kit),
                _ => (load, Kit::of_this_game(self.0.memory, &state.own_story(self.0.memory), self.0.kh2.choices)),
            });
            report.loadout = kit.loadout();
            state.observe(self.0.memory, report);
            state.pings.report(report);
        });
    }

    fn obey(&mut self, orders: &Orders) {
        self.0.with(|state| {
            state.obey(self.0.memory, orders, &self.0.kh2.content.tiers);
            state.pings.obey(orders, |location| self.name_of(location));
        });
    }

    fn place(&self, name: &str) -> Result<Location, String> {
        self.may_warp()?;
        match name {
            "garden" | "hideout" => Ok(Place::GARDEN.location()),
            _ => {
                Err("You can /go to the garden, or to a friend. For any other place, use the game's own doors.".into())
            }
        }
    }

    fn run(&self, mode: &str, tier: u8) -> Result<Location, String> {
        self.may_warp()?;
        match ENCOUNTERS.into_iter().find(|it| mode == "arena" && it.tier == tier) {
            Some(it) if self.0.kh2.content.tiers.contains(&tier) => Ok(Place::of(it).location()),
            Some(it) => Err(format!("{} cannot start. {NOT_BUILT}", it.title)),
            None => Err(format!("The only runs are /propose arena 1 to {}.", ENCOUNTERS.len())),
        }
    }

    fn name_of(&self, location: Location) -> Option<String> {
        Place::from_location(location).map(|place| place.to_string())
    }

    fn title_of(&self, location: Location) -> Option<String> {
        Place::from_location(location)?.encounter().map(|it| format!("{}, tier {}", it.title, it.tier))
    }

    fn inspect(&self) -> Inspection {
        let memory = self.0.memory;
        self.0.with(|state| {
            let mut seen = Inspection::default();
            seen.capabilities = Capability::ALL.map(|it| (it.name(), state.capabilities.has(it))).into();
            if state.room.is_playing() {
                let bodies =
                    memory.player().map(|player| (state.seat, player)).into_iter().chain(state.puppets.shown());
                seen.players.extend(bodies.map(|(seat, it)| SeenPlayer::new(seat, it.hp(memory), it.position(memory))));
                seen.zone = Some(state.room.place.to_string());
                seen.runs_enemies = state.enemies.is_owner();
                seen.enemies = state.enemies.inspect(memory);
            }
            seen
        })
    }
}

impl Seam<'_> {
    fn may_warp(&self) -> Result<(), String> {
        self.0.with(|state| match state.capabilities.why_off(Capability::Warps) {
            Some(why) => Err(format!("Warps are off. {why}")),
            None if !state.active => Err("Host or join a party first: solo play is left as it is.".into()),
            None => Ok(()),
        })
    }
}

impl State {
    fn observe(&mut self, memory: Memory, report: &mut Report) {
        report.events.extend(self.notices.drain(..).map(GameEvent::Notice));
        report.playthrough = self.saves.playthrough;
        if !self.active {
            return;
        }
        report.events.extend(self.room.take_announcement().map(|place| GameEvent::Moved(place.location())));
        report.events.append(&mut self.news);
        report.events.extend(self.stored_rewards());
        report.story = self.story_to_publish(memory);
        report.scene = self.scene();
        report.safe = self.room.is_safe();
        report.at_trigger = self.is_at_trigger();
        let Some((load, place)) = self.room.reported() else {
            return self.events.clear();
        };
        if self.room.is_playing() && memory.has_actor_list() {
            self.count_enemies(memory);
            report.avatar = memory.player().map(|player| self.avatar(memory, player));
            report.reviving = self.pad.buttons & pad::TRIANGLE != 0;
        }
        let pinned = place.is_our_fight() || place.alone || memory.is_in_forced_fight();
        let zone = report.add_zone(load, place.location());
        zone.enemies.extend_from_slice(&self.enemies.listed);
        zone.events.append(&mut self.events);
        zone.fighting = self.enemies.is_fighting(place) || memory.is_in_battle();
        zone.checkpoint = self.enemies.packs.checkpoint();
        zone.grip = if pinned { Grip::Pinned } else { Grip::PausesInMenus };
    }

    fn avatar(&self, memory: Memory, player: Actor) -> Avatar {
        let pose = player.pose(memory);
        let status = player.status(memory);
        let [fill, bars, max_bars] = memory.get(status, status::DRIVE).map(u32::from);
        let mut avatar = Avatar::new(pose, player.hp(memory));
        avatar.character = player.object(memory) as u16;
        avatar.buttons = self.pad.buttons;
        // No source gives the unit. If it is not a frame's step, puppets run where they should stand, or the reverse.
        avatar.velocity = Vec3::from_array(memory.get(player.0, actor::VELOCITY)) * FRAMES_PER_SECOND;
        avatar.mp = gauge(memory.get(status, status::MP));
        avatar.meter = Health { now: bars * 100 + fill, max: max_bars * 100 };
        avatar.flags.airborne = memory.get(player.0, actor::AIRBORNE) != 0;
        avatar.flags.invulnerable = memory.get(player.0, actor::INVULNERABLE) > 0.0;
        avatar.flags.staggered = motion::DAMAGE.contains(&pose.motion);
        avatar.flags.down = self.downed.is_down() || player.is_dead(memory);
        avatar
    }

    fn obey(&mut self, memory: Memory, orders: &Orders, tiers: &[u8]) {
        self.halted &= !orders.solo;
        if orders.solo || self.halted || !self.hooked || !self.capabilities.has(Capability::Base) {
            if self.active {
                self.deactivate();
            }
            return;
        }
        self.leads = orders.leads;
        self.founder = orders.founder;
        self.seat = orders.seat;
        if std::mem::replace(&mut self.mode, orders.travel) != orders.travel && orders.travel == Travel::Free {
            self.notices.push(EXPERIMENTAL.into());
        }
        let entering = !std::mem::replace(&mut self.active, true);
        if entering {
            // A founder who comes back from a crash leads, and still goes to the others rather than they to the founder.
            self.room.take_seat(orders.leads && orders.companions.is_empty());
        }
        let zone = orders.zones.first().filter(|zone| Some(zone.load) == self.room.reported().map(|(load, _)| load));
        let waits = zone.is_some_and(|zone| zone.paused) || (orders.scene.is_some() && !memory.is_in_cutscene());
        self.held = waits && self.room.is_playing();
        self.stories.follow(orders);
        self.owed.follow(&orders.rewards);
        self.scenes.follow(orders.scene);
        // The first orders answer a report from outside the party, and so name no destination.
        if !entering {
            self.follow_travel(memory, orders, zone, tiers);
        }
        let together = self.room.is_shared();
        let puppets = if together && self.can(Capability::Puppets) { &orders.puppets[..] } else { &[] };
        self.puppets.follow(&orders.companions, puppets);
        if self.room.is_playing() && !memory.is_transformed() {
            self.puppets.lend_bodies(memory);
        }
        self.recall = orders.recall.filter(|_| together && self.can(Capability::Warps));
        self.follow_enemies(memory, zone.filter(|_| together));
        self.follow_knock_outs(memory, orders, zone);
    }
}
