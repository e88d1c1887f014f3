//! The stand-in's chapter in the simulator, and the ways into its fights for the tests beside this.

use coop_sim::{Conditions, PlayerId, Setup};
use kh2_adapter::{Capability, Choices, Content, FightRow};
use kh2_standin::chapter::*;
use kh2_standin::{BossMove, BossStatus, Command, MissionStatus};
use kh2coop_lab::kh2_chapter::{self, BEFORE_THE_BOSS, FIGHT_CAPABILITIES, boss_is_after, is_in, rewards};
use kh2coop_lab::{SimKh2, all_content};

use crate::stage::*;

pub(crate) fn room([world, room, ..]: [u16; 6]) -> [u16; 2] {
    [world, room]
}

/// A game whose table of fights has the stand-in's boss as `change` leaves it, or not at all.
pub(crate) fn with_table(index: u8, change: fn(FightRow) -> Option<FightRow>) -> SimKh2 {
    let content = Content { fights: all_content().fights.into_iter().filter_map(change).collect(), ..all_content() };
    SimKh2::with_content(options(index, 0), Choices::default(), &[], content)
}

pub(crate) trait Chapter {
    /// Takes everyone there, and waits until its enemies are shown.
    fn enter(&mut self, fight: [u16; 6]);
    /// The boss waits to be told its moves. The host is under a truce, and the guests are not.
    fn enter_the_lair(&mut self);
    /// The same with three players.
    fn in_the_lair(orders: u64) -> (Party, [PlayerId; 2]);
    /// Until the boss goes for `guest`.
    fn draw_the_boss(&mut self, guest: PlayerId);
    fn boss(&self, id: PlayerId) -> BossStatus;
    fn mission(&self, id: PlayerId) -> MissionStatus;
    /// Everyone fights until all are in `next`.
    fn fight_on_to(&mut self, next: [u16; 6]);
}

impl Chapter for Party {
    fn enter(&mut self, fight: [u16; 6]) {
        self.order(HOST, Command::Warp(fight));
        self.wait_in(room(fight));
        self.wait("its enemies", 3000, |party| party.everyone(|id| !party.status(id).enemies.is_empty()));
    }

    fn enter_the_lair(&mut self) {
        self.order_all(&Command::Boss(BossMove::Wait));
        self.enter(LAIR);
        // A game knows its attack table from the first attack that it makes.
        self.order(HOST, Command::Attack);
        for guest in self.players().into_iter().filter(|&id| id != HOST) {
            self.order(guest, Command::Truce(false));
        }
    }

    fn in_the_lair(orders: u64) -> (Party, [PlayerId; 2]) {
        let (mut party, guests) = Party::in_order(orders);
        party.enter_the_lair();
        (party, guests)
    }

    fn draw_the_boss(&mut self, guest: PlayerId) {
        self.play(guest, Command::WalkTo(BEFORE_THE_BOSS));
        self.wait("the boss's choice", 6000, |party| boss_is_after(&party.status(HOST), &party.status(guest)));
    }

    fn boss(&self, id: PlayerId) -> BossStatus {
        self.status(id).boss.expect("there is a boss")
    }

    fn mission(&self, id: PlayerId) -> MissionStatus {
        self.status(id).mission.expect("there is a mission")
    }

    fn fight_on_to(&mut self, next: [u16; 6]) {
        self.order_all(&Command::Truce(false));
        self.order_all(&Command::Fight);
        self.wait("the next room", 200_000, |party| party.everyone(|id| is_in(&party.status(id), next)));
        self.order_all(&Command::Idle);
    }
}

#[test]
fn three_players_play_the_chapter() {
    for orders in ORDERS {
        let (party, [birch, cedar]) = Party::in_order(orders);
        kh2_chapter::play(&mut Simulated { party, players: [HOST, birch, cedar] });
    }
}

#[test]
fn three_players_on_busy_pcs_play_the_chapter() {
    for (seed, longest) in [(4, 200), (29, 700), (47, 700)] {
        let game = |orders| SimKh2::with(SimKh2::orders(orders), Choices::default(), &[]);
        let mut party = Party::new(seed, game(0));
        party.wait_in(START);
        let [birch, cedar] = [(1, 0xFF), (2, 0x55)]
            .map(|(key, orders)| party.join(Setup::new(key, Conditions::new(2, 0)), game(orders)));
        party.order_all(&Command::Truce(true));
        party.wait_in(START);
        let trio = Simulated { party, players: [HOST, birch, cedar] };
        kh2_chapter::play(&mut Stuttering { trio, rng: fastrand::Rng::with_seed(seed), longest });
    }
}

/// The boss chooses its own moves, and everyone presses whatever is offered.
#[test]
fn with_any_capability_off_on_the_hosts_pc_or_a_guests_the_party_gets_through() {
    for (off, orders) in FIGHT_CAPABILITIES.into_iter().zip(ORDERS.into_iter().cycle()) {
        for lacking in [0, 1] {
            println!("player {lacking} without {}", off.name());
            let game = |index| {
                let options = kh2_standin::Options { toughness: -85, ..options(index, orders) };
                SimKh2::with(options, Choices::default(), (lacking == index).then_some(off).as_slice()).continuing()
            };
            let (mut party, [_, cedar]) = Party::of(game(0), [game(1), game(2)]);
            party.order(HOST, Command::Warp(GATE));
            party.wait_in(room(GATE));
            party.order(HOST, Command::WalkTo(GATE_SCENE));
            party.wait("the trial", 20_000, |party| is_in(&party.status(HOST), TRIAL));
            party.order_all(&Command::React);
            party.fight_on_to(AFTERMATH);
            party.run_for(ms(10_000)).unwrap();
            assert_eq!(rewards(&party.status(HOST)), [1; 5]);
            assert!(party.everyone(|id| rewards(&party.status(id)).iter().all(|&count| count <= 1)));
            let is_alone =
                lacking == 0 && [Capability::Bosses, Capability::Missions, Capability::WholeHits].contains(&off);
            assert_eq!(party.status(cedar).bonuses.len(), if is_alone { 0 } else { 2 });
        }
    }
}

#[test]
fn after_the_world_map_the_party_is_together_again_in_either_way_of_travel() {
    for is_free in [false, true] {
        let (mut party, guests) = Party::in_order::<2>(0);
        party.order(HOST, Command::Warp(AFTERMATH));
        party.wait("the scene's end", 20_000, |party| party.everyone(|id| party.status(id).flags.contains(&FLAGS[3])));
        party.run_for(ms(1000)).unwrap();
        if is_free {
            party.travel_freely();
        }
        party.order(HOST, Command::Door(0));
        party.wait("the World Map", 15_000, |party| party.status(HOST).location[0] == WORLD_MAP[0]);
        party.run_for(ms(3000)).unwrap();
        assert!(guests.iter().all(|&id| is_in(&party.status(id), AFTERMATH)));
        party.order(HOST, Command::Land);
        party.wait_in(room(GATE));
    }
}
