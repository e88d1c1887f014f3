//! A whole evening for three players, played through their pads, with a check for each capability.

use std::collections::BTreeSet;

use kh2_adapter::Capability::{self, *};
use kh2_standin::{Body, Command, Options, Status, TRIANGLE};

use crate::party::{CROSS, GLANCE, MENU, NAMES, Party, agree};
use crate::pc::{PATIENCE, Pc, comes_true, wait};

const GARDEN_FIGHT: [u16; 6] = [4, 0x1A, 1, 0, 40, 0];
const START: [u16; 6] = [4, 0x0A, 0, 0, 0, 0];
const PACK: usize = 6;

#[derive(Default)]
pub(crate) struct Evening {
    pub(crate) trio: bool,
    pub(crate) orders: [Options; 3],
    pub(crate) off: Option<Capability>,
    pub(crate) doors: usize,
    /// Ash's. With it all play in `internet` mode.
    pub(crate) relay: Option<String>,
}

impl Evening {
    /// Returns the capabilities whose checks failed. A trap, a desync or a failed check of one that is on is a panic.
    pub(crate) fn play(self) -> BTreeSet<Capability> {
        let roster = if self.trio { "trio" } else { "party" };
        let mut party = Party::start_on(self.relay.as_deref(), roster, &self.orders, self.off);
        if !party.failed.is_empty() {
            return party.failed;
        }
        party.meet();
        party.go_to_the_garden();
        if self.trio {
            party.look_at_the_clones();
        }
        party.revive();
        party.fight();
        party.travel(self.doors);
        party.save();
        party.finish()
    }
}

fn body_at<'a>(game: &'a Status, owner: &Status) -> Option<&'a Body> {
    let position = glam::Vec3::from(owner.player.as_ref()?.position);
    game.others.iter().find(|body| position.distance(body.position.into()) < 2.0)
}

fn all_at(games: &[Status], place: [u16; 6]) -> bool {
    games.iter().all(|game| game.settled && game.location == place)
}

impl Party {
    fn spread_out(&mut self) {
        let [x, _, z] = self.pcs[0].me().position;
        let spots = [-330.0, 0.0, 330.0].map(|side| [x + side, z - 60.0]);
        for (pc, spot) in self.pcs.iter_mut().zip(spots) {
            pc.order(&Command::WalkTo(spot));
        }
        let there = |(game, [x, z]): (&Status, [f32; 2])| {
            game.player
                .as_ref()
                .is_some_and(|it| (it.position[0] - x).hypot(it.position[2] - z) < 60.0 && it.motion == 0)
        };
        wait(&mut self.pcs, "everyone's spot", |_, games| games.iter().zip(spots).all(there));
    }

    /// Where warps are off, the game's own script takes each there.
    fn all_go_by_themselves(&mut self, place: [u16; 6]) {
        for index in 0..self.pcs.len() {
            self.pcs[index].order(&Command::Warp(place));
            wait(&mut self.pcs, "a warp", |_, games| all_at(&games[index..=index], place));
        }
    }

    fn meet(&mut self) {
        self.spread_out();
        let others = |games: &[Status], viewer: usize| {
            (0..3).filter(|&owner| body_at(&games[viewer], &games[owner]).is_some()).count()
        };
        self.check(Puppets, "each sees the other two where they stand", |_, games| {
            (0..3).all(|viewer| others(games, viewer) == 2)
        });
        self.check(InfoBar, "the game's bar has shown a message", |_, games| {
            games.iter().all(|game| !game.messages.is_empty())
        });
        for (count, kind) in (1..).zip([4, 0x48, 0x51]) {
            self.pcs[1].order(&Command::Pick(kind));
            wait(&mut self.pcs, "the command menu", |_, games| {
                games[1].commands_greyed.len() + games[1].commands_run.len() == count
            });
        }
        self.check(Commands, "Drive, Summon and Limit are greyed out", |_, games| games[1].commands_greyed.len() == 3);
    }

    fn go_to_the_garden(&mut self) {
        self.pcs[0].press(&[MENU, CROSS, CROSS]);
        let limit = if self.expected.has(Warps) { PATIENCE } else { GLANCE };
        if comes_true(&mut self.pcs, limit, |pcs, _| pcs.iter().all(|pc| pc.log().contains("Ash proposes"))) {
            for pc in self.pcs[1..].iter_mut() {
                pc.press(&[MENU, CROSS]);
            }
        }
        if !self.check(Warps, "a proposal takes all three to the Garden", |_, games| all_at(games, GARDEN_FIGHT)) {
            self.all_go_by_themselves(GARDEN_FIGHT);
        }
        let scaled = |game: &Status| game.enemies.len() == PACK && game.enemies.iter().all(|it| it.max_hp >= 100);
        self.check(Enemies, "all have the same pack, scaled for three", |_, games| scaled(&games[0]) && agree(games));
        self.spread_out();
    }

    fn look_at_the_clones(&mut self) {
        let is = |body: Option<&Body>, object| body.is_some_and(|body| body.object == object);
        self.check(Clones, "the host sees a Sora and a Roxas", |_, games| {
            is(body_at(&games[0], &games[1]), 0x54) && is(body_at(&games[0], &games[2]), 0x5A)
        });
        self.pcs[1].order(&Command::Hurt(7));
        self.check(PrivateHp, "a clone has its own player's HP", |_, games| {
            body_at(&games[0], &games[1]).is_some_and(|clone| clone.hp == 53)
                && games[0].player.as_ref().is_some_and(|me| me.hp == 60)
        });
    }

    fn revive(&mut self) {
        let [x, _, z] = self.pcs[2].me().position;
        self.pcs[2].order(&Command::Hurt(999));
        let lies = |game: &Status| game.player.as_ref().is_some_and(|it| (it.hp, it.motion) == (1, 54));
        // With no puppets there is nobody in the room to wait for.
        let capability = if self.expected.has(Puppets) { Revive } else { Puppets };
        if !self.check(capability, "Cedar is down at 1 HP", |_, games| lies(&games[2])) {
            let loads = self.pcs[2].status().loads;
            self.pcs[2].press(&[CROSS]);
            return wait(&mut self.pcs, "Continue", |_, games| games[2].loads > loads && games[2].settled);
        }
        self.pcs[1].order(&Command::WalkTo([x - 120.0, z]));
        self.pcs[1].order(&Command::Hold(TRIANGLE));
        self.check(Revive, "Birch revives Cedar", |_, games| games[2].player.as_ref().is_some_and(|it| it.hp == 30));
        self.pcs[1].order(&Command::Hold(0));
    }

    fn fight(&mut self) {
        let brains = self.pcs.iter_mut().map(|pc| pc.status().brain_ticks).collect::<Vec<_>>();
        let mut landed = true;
        self.order_all(&Command::Truce(false));
        for index in [1, 2, 0] {
            let total = |game: &Status| game.enemies.iter().map(|it| it.hp).sum::<i32>();
            let before = total(&self.pcs[0].status());
            self.pcs[index].order(&Command::Fight);
            wait(&mut self.pcs, "a hit", |_, games| games[index].hits_landed > 0);
            landed &= self.check(Damage, &format!("{}'s hits count in the host's game", NAMES[index]), |_, games| {
                total(&games[0]) <= before - 20
            });
            self.pcs[index].order(&Command::Idle);
            self.check(Enemies, "all agree on HP", |_, games| agree(games));
        }
        self.order_all(&Command::Fight);
        wait(&mut self.pcs, "the pack's end", |_, games| games[0].deaths.len() == PACK);
        self.check(
            Enemies,
            "all saw the same deaths and rolled their drops once, and no guest ran an enemy",
            |_, games| {
                let deaths = |game: &Status| {
                    (
                        game.deaths.iter().copied().collect::<BTreeSet<_>>(),
                        game.deaths.len(),
                        game.drops,
                        game.experience,
                    )
                };
                games.iter().all(|game| deaths(game) == deaths(&games[0]))
                    && (1..3).all(|guest| games[guest].brain_ticks == brains[guest])
            },
        );
        self.order_all(&Command::Idle);
        self.order_all(&Command::Truce(true));
        if !(self.expected.has(Warps) && self.expected.has(Enemies)) {
            self.pcs[0].order(&Command::Warp(START));
        }
        if !self.expected.has(Warps) {
            for pc in self.pcs[1..].iter_mut() {
                pc.order(&Command::Warp(START));
            }
        }
        wait(&mut self.pcs, "the way back", |_, games| all_at(games, START));
        assert_eq!(landed, self.expected.has(Damage));
    }

    fn travel(&mut self, doors: usize) {
        let mut taken = 0;
        // Clones keep the save point shut, so the evening does not end among them.
        while self.expected.has(Warps) && (taken < doors || self.pcs[0].status().location[..2] == GARDEN_FIGHT[..2]) {
            let before: Vec<_> = self.pcs.iter_mut().map(Pc::status).collect();
            self.pcs[0].order(&Command::Door(0));
            wait(&mut self.pcs, "a door", |_, games| {
                all_at(games, games[0].location)
                    && games.iter().zip(&before).all(|(now, then)| now.loads == then.loads + 1)
            });
            assert!(self.pcs[0].status().frames_held > before[0].frames_held, "the leader did not wait at the barrier");
            taken += 1;
        }
        if taken > 0 {
            println!("  ok     {:<12} all followed through {taken} doors", Warps.name());
        }
    }

    fn save(&mut self) {
        self.order_all(&Command::Save);
        wait(&mut self.pcs, "the saves", |_, games| games.iter().all(|game| game.saves == 1));
        self.check(SaveGuard, "all saved, and each solo file is byte for byte as it was", |pcs, _| {
            pcs.iter().all(Pc::kept_its_solo_save)
        });
    }
}
