//! Three players go through the stand-in's ring of rooms, and do all that a body allows.
//!
//! The simulator and the Wine tests play the same script. It judges only by what the three games show.

use std::collections::BTreeSet;

use glam::Vec3;
use kh2_adapter::Capabilities;
use kh2_adapter::Capability::{self, *};
use kh2_standin::{Body, CURE, Command, FIRE, KEYBLADES, Status, TOUR};

/// All that have to do with friends' bodies.
pub const BODY_CAPABILITIES: [Capability; 22] = [
    TitleScreen,
    EffectPool,
    Bodies,
    SecondBody,
    Hiding,
    Roxas,
    Riku,
    Attacks,
    Menus,
    Keyblades,
    SecondKeyblade,
    Spells,
    Healing,
    Gauges,
    Forms,
    Summons,
    Limits,
    BattleLevel,
    PartyRow,
    Twins,
    SecondTwin,
    Pause,
];
/// Those of them that the tour does not look at. They have tests of their own.
pub const UNSEEN_CAPABILITIES: [Capability; 9] =
    [TitleScreen, Hiding, Roxas, Riku, BattleLevel, PartyRow, Twins, SecondTwin, Pause];
/// In these the players do something new. The others have other bodies and other companions.
pub const BUSY_ROOMS: usize = 6;

const PLAYERS: [usize; 3] = [0, 1, 2];
const PLAYER_BODIES: [u32; 7] = [0x54, ROXAS, 0x28A, 0x2B5, 0x955, 0x656, 0x657];
const ROXAS: u32 = 0x5A;
const MEGA_POTION: u16 = 5;
const NO_MENU: u8 = 0xFF;

/// Three games in one party, under a truce. The first leads.
pub trait Trio {
    fn order(&mut self, player: usize, command: Command);
    /// Plays on until `holds`, and panics if that takes too long.
    fn wait(&mut self, what: &str, holds: &dyn Fn(&[Status]) -> bool) -> Vec<Status>;
    /// Whether `holds` comes true in the few seconds that it would take.
    fn glance(&mut self, holds: &dyn Fn(&[Status]) -> bool) -> bool;
}

/// Returns the capabilities whose checks failed. A failed check of one that is on is a panic.
pub fn play(trio: &mut dyn Trio, rooms: usize, off: Option<Capability>) -> BTreeSet<Capability> {
    let mut expected = Capabilities::default();
    if let Some(off) = off {
        expected.turn_off(off, "off");
    }
    let mut tour = Tour { trio, expected, failed: BTreeSet::new() };
    let [world, room] = TOUR[0];
    tour.trio.order(0, Command::Warp([world, room, 0, 0xFFFF, 0xFFFF, 0xFFFF]));
    for index in 0..rooms {
        if index > 0 {
            tour.trio.order(0, Command::Door(0));
        }
        tour.arrive(index);
        match index {
            0 => tour.get_hurt_and_heal(),
            1 => tour.use_the_menus(),
            // These three rooms are of one world.
            3 => tour.drive(),
            4 => tour.revert_and_summon(),
            5 => tour.dismiss_and_use_limits(),
            _ => tour.attack_and_cast(),
        }
    }
    tour.failed
}

struct Tour<'a> {
    trio: &'a mut dyn Trio,
    expected: Capabilities,
    failed: BTreeSet<Capability>,
}

fn me(game: &Status) -> Body {
    game.player.clone().unwrap_or_default()
}

/// The player-class bodies that a game shows beside its own.
fn friends(game: &Status) -> Vec<&Body> {
    game.others.iter().filter(|body| PLAYER_BODIES.contains(&body.object) && !body.hidden).collect()
}

/// Whether `holds` of each friend's body in each game, and of that friend's own.
fn each_sees(games: &[Status], holds: impl Fn(&Body, &Body) -> bool) -> bool {
    PLAYERS.into_iter().all(|viewer| {
        PLAYERS.into_iter().filter(|&owner| owner != viewer).map(|owner| me(&games[owner])).all(|own| {
            let is_there = |body: &Body| Vec3::from(body.position).distance(own.position.into()) < 2.0;
            friends(&games[viewer]).into_iter().any(|body| is_there(body) && holds(body, &own))
        })
    })
}

fn is_idle(game: &Status) -> bool {
    game.settled && game.menu == NO_MENU && game.player.as_ref().is_some_and(|player| player.motion == 0)
}

impl Tour<'_> {
    /// It must hold if all of `needs` are on. Otherwise it counts against the first that is off.
    fn check(&mut self, needs: &[Capability], what: &str, holds: impl Fn(&[Status]) -> bool) -> bool {
        let Some(&off) = needs.iter().find(|&&capability| !self.expected.has(capability)) else {
            self.trio.wait(what, &holds);
            return true;
        };
        let has_passed = !self.failed.contains(&off) && self.trio.glance(&holds);
        if !has_passed {
            self.failed.insert(off);
        }
        has_passed
    }

    fn order_all(&mut self, command: &Command) {
        for player in PLAYERS {
            self.trio.order(player, command.clone());
        }
    }

    fn rest(&mut self) -> Vec<Status> {
        self.trio.wait("everyone to stand still", &|games| games.iter().all(is_idle))
    }

    fn arrive(&mut self, index: usize) {
        self.trio.wait(&format!("room {index}"), &|games| {
            games.iter().all(|game| is_idle(game) && game.location[..2] == TOUR[index])
        });
        self.check(&[Bodies, SecondBody], "each sees two friends", |games| {
            games.iter().all(|game| friends(game).len() == 2)
        });
        self.check(&[EffectPool], "a larger pool", |games| games.iter().all(|game| game.effect_pool == 4 << 20));
    }

    /// Within Cure's reach of each other.
    fn spread_out(&mut self) {
        let [x, _, z] = me(&self.rest()[0]).position;
        let spots = [-150.0, 0.0, 150.0].map(|side| [x + side, z - 60.0]);
        for (player, spot) in PLAYERS.into_iter().zip(spots) {
            self.trio.order(player, Command::WalkTo(spot));
        }
        self.trio.wait("everyone's spot", &|games| {
            let is_at =
                |game: &Status, [x, z]: [f32; 2]| (me(game).position[0] - x).hypot(me(game).position[2] - z) < 30.0;
            games.iter().zip(spots).all(|(game, spot)| is_idle(game) && is_at(game, spot))
        });
    }

    fn attack_and_cast(&mut self) {
        let is_roxas = me(&self.rest()[0]).object == ROXAS;
        self.check(&[Bodies, SecondBody], "friends look as the world has it", |games| {
            games.iter().all(|game| friends(game).iter().filter(|body| body.object == me(game).object).count() == 2)
        });
        self.do_all(&Command::Attack);
        self.check(&[Bodies, SecondBody, Attacks], "each sees both friends swing", |games| {
            games.iter().all(|game| friends(game).iter().filter(|body| body.swings > 0).count() == 2)
        });
        if !is_roxas {
            self.do_all(&Command::Cast(FIRE));
            self.check(&[Bodies, SecondBody, Spells], "each sees both friends cast", |games| {
                games.iter().all(|game| friends(game).iter().filter(|body| body.casts == [FIRE]).count() == 2)
            });
        }
    }

    /// Each attacks or casts once.
    fn do_all(&mut self, command: &Command) {
        let count = |game: &Status| me(game).swings as usize + me(game).casts.len();
        let before = self.rest();
        self.order_all(command);
        self.trio.wait("the move", &|games| games.iter().zip(&before).all(|(now, then)| count(now) > count(then)));
    }

    fn get_hurt_and_heal(&mut self) {
        self.spread_out();
        self.attack_and_cast();
        for (player, damage) in PLAYERS.into_iter().zip([50, 45, 40]) {
            self.trio.order(player, Command::Hurt(damage));
        }
        self.trio.wait("the wounds", &|games| games.iter().map(|game| me(game).hp).eq([10, 15, 20]));
        self.check(&[Gauges], "the gauges have the friends' HP and MP", |games| {
            PLAYERS.into_iter().all(|viewer| {
                let others = PLAYERS.into_iter().filter(|&owner| owner != viewer).map(|owner| me(&games[owner]));
                let shown = BTreeSet::from_iter(games[viewer].gauges.iter().flatten().map(|it| (it.hp, it.mp)));
                shown == others.map(|own| (own.hp, own.mp)).collect()
            })
        });
        for healer in PLAYERS {
            self.heal(healer, Command::Cast(CURE));
            self.heal(healer, Command::UseItem(MEGA_POTION));
        }
    }

    fn heal(&mut self, healer: usize, command: Command) {
        for (player, game) in self.rest().iter().enumerate() {
            self.trio.order(player, Command::Hurt(me(game).hp - 10));
        }
        self.trio.wait("the wounds", &|games| games.iter().all(|game| is_idle(game) && me(game).hp == 10));
        self.trio.order(healer, command);
        self.trio.wait("the healer's own HP", &|games| me(&games[healer]).hp > 10);
        self.check(&[Healing], "both friends are healed as much", |games| {
            games.iter().all(|game| me(game).hp == me(&games[healer]).hp)
        });
    }

    fn use_the_menus(&mut self) {
        self.spread_out();
        for player in PLAYERS {
            self.trio.order(player, Command::Equip(KEYBLADES[player + 1]));
        }
        self.check(&[Menus], "each changes Keyblade", |games| games.iter().all(|game| game.keyblade_changes == 1));
        let needs = [Bodies, SecondBody, Menus, Keyblades, SecondKeyblade];
        self.check(&needs, "each sees both friends' new Keyblades", |games| {
            each_sees(games, |body, own| body.weapon == own.weapon && own.weapon != KEYBLADES[0] && !body.weapon_hidden)
        });
        self.attack_and_cast();
        self.rest();
        self.order_all(&Command::Shop);
        self.order_all(&Command::Save);
        self.trio.wait("the shop and the save", &|games| games.iter().all(|it| it.purchases == 1 && it.saves == 1));
        self.rest();
    }

    fn drive(&mut self) {
        self.attack_and_cast();
        let before = self.rest();
        for (player, form) in PLAYERS.into_iter().zip([1, 2, 4]) {
            self.trio.order(player, Command::Drive(form));
        }
        self.check(&[Bodies, SecondBody, Forms], "each is in a form", |games| {
            games.iter().zip(&before).all(|(now, then)| is_idle(now) && me(now).object != me(then).object)
        });
    }

    fn revert_and_summon(&mut self) {
        self.check(&[Bodies, SecondBody, Forms], "each has entered in a form", |games| {
            games.iter().map(|game| game.form).eq([1, 2, 4])
        });
        self.do_all(&Command::Attack);
        self.rest();
        self.order_all(&Command::Revert);
        self.trio
            .wait("plain Sora", &|games| games.iter().all(|game| is_idle(game) && me(game).object == PLAYER_BODIES[0]));
        self.order_all(&Command::Summon);
        self.check(&[Bodies, SecondBody, Summons], "each has a summon out", |games| {
            games.iter().all(|game| game.summon_out)
        });
    }

    fn dismiss_and_use_limits(&mut self) {
        self.check(&[Bodies, SecondBody, Summons], "the summons have come along", |games| {
            games.iter().all(|game| game.summon_out)
        });
        self.attack_and_cast();
        self.rest();
        self.order_all(&Command::Dismiss);
        self.trio.wait("the summons' end", &|games| games.iter().all(|game| is_idle(game) && !game.summon_out));
        self.order_all(&Command::Limit);
        self.check(&[Bodies, SecondBody, Limits], "each has used a Limit, to its end", |games| {
            games.iter().all(|game| game.limits == 1 && !game.limit_running)
        });
        self.rest();
    }
}
