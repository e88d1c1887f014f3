//! The adapter as the engine sees it. Here the game is only read; the hooks do the writing.

use std::sync::atomic::Ordering;
use std::time::Duration;

use coop_client::{Game, GameEvent, GameInfo, Grip, Inspection, Location, Mod, Orders, Report, SeenPlayer, Travel};
use coop_pings::Pings;
use kh2_files::ENCOUNTERS;

use crate::bodies::Mode;
use crate::context::{Context, Party};
use crate::features::FrameOrders;
use crate::fight::Runner;
use crate::place::{NOT_BUILT, Place};
use crate::{Capability, Growth, Kh2, Machine};

const SEATS: usize = 3;
/// These two are guesses: no room's size and no speed is published.
const LEASH: f32 = 4000.0;
const TOP_SPEED: f32 = 10_000.0;
const REVIVE_RANGE: f32 = 250.0;
/// After a wipe the others wait this long for the leader's Continue.
const CONTINUE_WAIT: Duration = Duration::from_secs(60);
const EXPERIMENTAL: &str = "Free travel is experimental. Guests take ordinary doors, and wait at any that may lead to a scene or a forced fight.";

pub struct Seam<'a> {
    kh2: &'a Kh2,
    cx: Context<'a>,
}

pub(crate) fn info(build: &str, mods: Vec<Mod>, growth: Growth) -> GameInfo {
    let mut info = GameInfo::new("Kingdom Hearts II", build);
    info.mods = mods;
    info.seats = SEATS;
    info.retry_after = CONTINUE_WAIT;
    info.revive_range = REVIVE_RANGE;
    info.leash = LEASH;
    info.top_speed = TOP_SPEED;
    info.growth.enemy_health = growth.enemy_health;
    info.growth.boss_health = growth.boss_health;
    info.growth.pack_size = 20;
    info.growth.loot_quantity = 15;
    info.growth.loot_rarity = 10;
    info.commands = vec![Pings::COMMAND];
    info.plaza_bodies = Some(SEATS - 1);
    info
}

impl Game for Seam<'_> {
    fn info(&self) -> GameInfo {
        info(&self.cx.memory.addresses.name, self.cx.content.mods.clone(), self.cx.choices.growth)
    }

    fn observe(&mut self, report: &mut Report) {
        let cx = self.cx;
        report.events.extend(cx.outbox.edit().notices.drain(..).map(GameEvent::Notice));
        self.kh2.features.describe_player(cx, report);
        if !cx.party().is_active {
            return;
        }
        self.report_room(report);
        cx.subscriptions.notify_report(cx, report);
        let mut outbox = cx.outbox.edit();
        match report.zones.first_mut() {
            Some(zone) => zone.events.append(&mut outbox.zone_events),
            None => outbox.zone_events.clear(),
        }
    }

    fn obey(&mut self, orders: &Orders) {
        let cx = self.cx;
        if orders.solo {
            self.kh2.is_halted.store(false, Ordering::Relaxed);
        }
        let was_active = cx.party().is_active;
        if orders.solo || self.kh2.is_halted.load(Ordering::Relaxed) || !self.kh2.is_running() {
            if was_active {
                self.kh2.leave_party();
            }
            return;
        }
        if orders.travel == Travel::Free && cx.party().travel != Travel::Free {
            cx.tell(EXPERIMENTAL);
        }
        if !was_active {
            // A founder who comes back from a crash leads, and still goes to the others rather than they to the founder.
            cx.room.edit().take_seat(orders.leads && orders.companions.is_empty());
        }
        let load = cx.room.get().reported().map(|(load, _)| load);
        let zone = orders.zones.first().filter(|zone| Some(zone.load) == load);
        let waits = zone.is_some_and(|zone| zone.paused) || (orders.scene.is_some() && !cx.memory.is_in_cutscene());
        cx.party.set(Party {
            is_active: true,
            seat: orders.seat,
            leads: orders.leads,
            is_founder: orders.founder,
            travel: orders.travel,
            is_held: waits && cx.room.get().is_playing(),
        });
        match zone {
            _ if !cx.room.get().is_shared() => cx.fight.edit().runner = Runner::Unknown,
            Some(zone) => cx.fight.edit().follow(zone, orders.seat, cx.room.get().is_playing()),
            None => {}
        }
        cx.subscriptions.notify_orders(cx, FrameOrders { all: orders, zone, are_first: !was_active });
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
            Some(it) if self.cx.content.tiers.contains(&tier) => Ok(Place::of(it).location()),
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
        let cx = self.cx;
        let memory = cx.memory;
        let mut seen = Inspection::default();
        seen.capabilities = Capability::ALL.map(|it| (it.name(), cx.has(it))).into();
        if !cx.room.get().is_playing() {
            return seen;
        }
        let bodies = cx.bodies.get();
        let me = memory.player().map(|player| (cx.party().seat, player));
        for (seat, actor) in me.into_iter().chain(bodies.shown().map(|shown| (shown.seat, shown.body.actor))) {
            seen.players.push(SeenPlayer::new(seat, actor.hp(memory), actor.position(memory)));
        }
        seen.zone = Some(cx.room.get().place().to_string());
        seen.runs_enemies = cx.enemies.get().mode() == Mode::Owner;
        seen.enemies = cx.enemies.get().inspect(memory);
        seen
    }
}

impl<'a> Seam<'a> {
    pub(crate) fn new(kh2: &'a Kh2, machine: &'a dyn Machine) -> Self {
        Self { kh2, cx: kh2.context(machine) }
    }

    fn report_room(&self, report: &mut Report) {
        let memory = self.cx.memory;
        let mut room = self.cx.room.edit();
        if let Some(location) = room.take_announcement() {
            report.events.push(GameEvent::Moved(location));
        }
        report.events.append(&mut self.cx.outbox.edit().events);
        // The leash would take a script's move for a leap, and undo it.
        report.safe = !self.cx.player.edit().take_carried() && room.is_safe();
        if let Some((load, place)) = room.reported() {
            let is_story_fight = self.cx.fight.get().is_story_fight;
            let is_pinned = place.is_our_fight() || place.alone || is_story_fight;
            let zone = report.add_zone(load, place.location());
            zone.fighting = memory.is_in_battle() || is_story_fight;
            zone.grip = if is_pinned { Grip::Pinned } else { Grip::PausesInMenus };
        }
    }

    fn may_warp(&self) -> Result<(), String> {
        if let Some(why) = self.cx.capabilities.get().why_off(Capability::Warps) {
            return Err(format!("Warps are off. {why}"));
        }
        if !self.cx.party().is_active {
            return Err("Host or join a party first: solo play is left as it is.".into());
        }
        Ok(())
    }
}
