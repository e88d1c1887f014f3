//! What a friend's spells, weapons, heals, forms and pauses do in another's game.

use coop_party::seam::{Attribute, Audience, Signal};
use coop_sim::PlayerId;
use kh2_adapter::{Capability, Choices};
use kh2_standin::{CURE, Command, FIRE, KEYBLADES, Options, TOUR};
use kh2coop_lab::SimKh2;
use serde::{Deserialize, Serialize};

use crate::stage::*;

const PAUSE_MENU: u8 = 8;
const NO_MENU: u8 = 0xFF;

fn on_tour<const N: usize>(orders: u64, room: usize) -> (Party, [PlayerId; N]) {
    let (mut party, guests) = Party::in_order(orders);
    party.visit(TOUR[room]);
    spread_out(&mut party);
    (party, guests)
}

#[test]
fn a_friends_spell_hurts_an_enemy_once_and_costs_us_no_mp() {
    for orders in ORDERS {
        let (mut party, [guest]) = Party::in_the_hall(orders);
        let total = |party: &Party| health(party, HOST).iter().map(|&(_, hp, _)| hp).sum::<i32>();
        let [x, _, z] = party.status(guest).enemies.iter().max_by_key(|enemy| enemy.hp).unwrap().position;
        party.order(guest, Command::WalkTo([x, z - 120.0]));
        party.run_for(ms(5000)).unwrap();
        let mp = party.me(HOST).mp;
        let hits = party.status(guest).hits_landed;
        let before = total(&party);
        party.order(guest, Command::Truce(false));
        party.order(guest, Command::Cast(FIRE));
        party.run_for(ms(2000)).unwrap();
        assert!(party.status(guest).hits_landed > hits && total(&party) < before);
        assert_eq!(party.status(HOST).others.iter().flat_map(|body| &body.casts).collect::<Vec<_>>(), [&FIRE]);
        assert_eq!((party.me(HOST).mp, health(&party, HOST)), (mp, health(&party, guest)));
    }
}

#[test]
fn a_spell_that_this_game_lacks_is_left_out() {
    let (mut party, [guest]) = on_tour(0, 0);
    party.order(HOST, Command::Forget(FIRE));
    party.visit(TOUR[1]);
    spread_out(&mut party);
    party.play(guest, Command::Cast(FIRE));
    party.play(guest, Command::Cast(CURE));
    assert_eq!((party.me(guest).casts, party.shows(HOST, guest).unwrap().casts), (vec![FIRE, CURE], vec![CURE]));
}

#[test]
fn three_casters_do_not_fill_the_effect_pool() {
    let (mut party, [guest, _]) = on_tour(0, 0);
    party.order_all(&Command::Effects(400 << 10));
    for _ in 0..20 {
        party.order_all(&Command::Cast(FIRE));
        party.run_for(ms(900)).unwrap();
    }
    assert!(party.shows(HOST, guest).unwrap().casts.len() >= 15);
}

#[test]
fn cure_reaches_only_those_who_are_near_and_a_potion_nobody_else() {
    for orders in ORDERS {
        let (mut party, [near, far]) = on_tour(orders, 0);
        party.order_all(&Command::Hurt(50));
        party.run_for(ms(1000)).unwrap();
        party.play(HOST, Command::Cast(CURE));
        assert_eq!([HOST, near, far].map(|id| party.me(id).hp), [40, 40, 10]);
        party.play(near, Command::UseItem(1));
        assert_eq!([HOST, near, far].map(|id| party.me(id).hp > 40), [false, true, false]);

        party.order_all(&Command::Cast(FIRE));
        party.run_for(ms(2000)).unwrap();
        let mp = party.me(far).mp;
        party.play(HOST, Command::UseItem(6));
        assert!(party.me(far).mp > mp && party.me(far).hp == 10);
    }
}

#[test]
fn a_gauge_shows_a_friend_and_the_other_a_companion_until_the_friend_goes() {
    let (mut party, [guest]) = Party::in_the_hall(0);
    party.play(guest, Command::Hurt(999));
    let gauges =
        |party: &Party| party.status(HOST).gauges.map(|it| it.map(|it| (it.face, it.face_scale, it.knocked_out)));
    assert_eq!(gauges(&party), [Some((SORA, 0.65, true)), Some((DONALD, 1.0, false))]);
    party.leave(guest, false);
    party.run_for(ms(1000)).unwrap();
    assert_eq!(gauges(&party), [Some((DONALD, 1.0, false)), Some((GOOFY, 1.0, false))]);
}

#[test]
fn a_friends_keyblade_outlasts_our_drive_and_our_own_change() {
    for orders in ORDERS {
        let (mut party, [guest]) = on_tour(orders, 0);
        party.play(guest, Command::Equip(KEYBLADES[1]));
        let ours = [Command::Drive(1), Command::Revert, Command::Equip(KEYBLADES[1]), Command::Equip(KEYBLADES[2])];
        for command in ours {
            party.order(guest, Command::Attack);
            party.play(HOST, command.clone());
            party.wait(&format!("the Keyblade after {command:?}"), 3000, |party| {
                party.shows(HOST, guest).is_some_and(|body| body.weapon == KEYBLADES[1] && !body.weapon_hidden)
            });
        }
    }
}

#[test]
fn a_friend_in_a_form_is_plain_sora_and_leaves_it_when_they_fall() {
    for orders in ORDERS {
        let (mut party, [guest]) = Party::in_the_hall(orders);
        spread_out(&mut party);
        party.play(guest, Command::Drive(1));
        party.play(guest, Command::Attack);
        let body = party.shows(HOST, guest).unwrap();
        assert_eq!((party.status(guest).form, body.object, body.swings, body.effects), (1, SORA, 0, 0));
        let fallen = party.play(guest, Command::Hurt(999));
        let me = party.me(guest);
        assert_eq!((fallen.form, fallen.game_over, me.object, me.hp, me.motion), (0, false, SORA, 1, 54));
    }
}

#[test]
fn a_form_or_a_summon_ends_before_its_player_is_taken_to_another_world() {
    let (mut party, [birch, cedar]) = on_tour(0, 0);
    party.order(birch, Command::Drive(1));
    assert!(party.play(cedar, Command::Summon).summon_out && party.status(birch).form == 1);
    party.visit(TOUR[3]);
    assert!(party.status(birch).form == 0 && !party.status(cedar).summon_out);
}

#[test]
fn a_clone_that_a_script_holds_is_left_alone_for_30_seconds() {
    let (mut party, [guest]) = on_tour(0, 0);
    let [x, _, z] = party.me(guest).position;
    party.order(HOST, Command::Grab(100_000));
    party.play(guest, Command::WalkTo([x, z + 300.0]));
    assert_eq!(party.shows(HOST, guest), None);
    party.run_for(ms(26_000)).unwrap();
    assert_eq!(party.shows(HOST, guest), None);
    party.wait("the clone to move again", 3000, |party| party.shows(HOST, guest).is_some());
}

fn in_a_scene(options: Options, off: &[Capability]) -> (Party, [PlayerId; 2]) {
    let (mut party, guests) =
        Party::of(SimKh2::with(options, Choices::default(), off), [varied(1, 0xFF), varied(2, 0)]);
    party.order(HOST, door_to(THRONE));
    party.wait("the scene", 15_000, |party| party.everyone(|id| party.status(id).in_cutscene));
    party.run_for(ms(500)).unwrap();
    (party, guests)
}

#[test]
fn friends_stand_beside_sora_in_a_cutscene() {
    let refusing = Options { second_twin_fails: true, ..Options::default() };
    for (options, off, count) in [
        (Options::default(), &[][..], 3),
        (Options::default(), &[Capability::SecondTwin], 2),
        (Options::default(), &[Capability::Twins], 1),
        (refusing, &[], 2),
    ] {
        let (mut party, [guest, _]) = in_a_scene(options, off);
        let soras = party.status(HOST).scene_soras;
        assert_eq!((soras.len(), party.status(guest).scene_soras.len()), (count, 3));
        assert!(soras[1..].iter().all(|&twin| (glam::Vec3::from(twin).distance(soras[0].into()) - 90.0).abs() < 0.1));
        party.wait("its end", 30_000, |party| party.everyone(|id| party.status(id).flags == [THRONE_SEEN]));
    }
}

#[test]
fn one_players_pause_is_everyones_and_another_can_end_it() {
    for (off, hosts_menu) in [(&[][..], PAUSE_MENU), (&[Capability::Pause], NO_MENU)] {
        let (mut party, [birch, cedar]) = in_a_scene(Options::default(), off);
        let menus = |party: &Party| [HOST, birch, cedar].map(|id| party.status(id).menu);
        party.order(birch, PAUSE);
        party.run_for(ms(1000)).unwrap();
        assert_eq!(menus(&party), [hosts_menu, PAUSE_MENU, PAUSE_MENU]);
        party.play(cedar, PAUSE);
        assert_eq!(menus(&party), [NO_MENU; 3]);
    }
}

// What a modified mod could send. Each has the name and the shape of the adapter's own.

#[derive(Serialize, Deserialize)]
struct Spell(u16, bool);

impl Signal for Spell {
    const NAME: &'static str = "spell";
}

#[derive(Serialize, Deserialize)]
enum Heal {
    Cure(u8),
    Item(u32),
}

impl Signal for Heal {
    const NAME: &'static str = "heal";
}

#[derive(Serialize, Deserialize)]
struct Keyblade(u16);

impl Attribute for Keyblade {
    const NAME: &'static str = "keyblade";
}

#[derive(Serialize, Deserialize)]
struct Character(u16, [u8; 5], [[u16; 8]; 2], [[u16; 20]; 4]);

impl Attribute for Character {
    const NAME: &'static str = "character";
}

#[derive(Serialize, Deserialize)]
struct Rows([[u8; 4]; 19]);

impl Attribute for Rows {
    const NAME: &'static str = "party rows";
}

#[test]
fn whatever_a_peer_names_no_trap_fires() {
    let (mut party, [guest]) = on_tour(0xFF, 0);
    let mut rng = fastrand::Rng::with_seed(1);
    party.forge(HOST, move |report| {
        let limit = [8, 64, 700, u16::MAX][rng.usize(..4)];
        let mut id = || rng.u16(..=limit);
        if id() % 4 == 0 {
            report.send(Audience::Zone, &Spell([FIRE, id()][usize::from(id() % 2)], id() % 2 == 0));
            report.send(Audience::Zone, &if id() % 2 == 0 { Heal::Cure(id() as u8) } else { Heal::Item(id().into()) });
        }
        report.set_player_attribute(&Keyblade([KEYBLADES[usize::from(id() % 4)], id()][usize::from(id() % 2)]));
        let numbers = [(); 5].map(|()| id() as u8);
        let gear = [(); 2].map(|()| [(); 8].map(|()| id()));
        let abilities = [(); 4].map(|()| [(); 20].map(|()| id() | id() << 15));
        report.set_player_attribute(&Character(id(), numbers, gear, abilities));
        report.set_party_attribute(&Rows(
            [(); 19].map(|()| [(); 4].map(|()| [0, 1, 2, 3, 4, 0x12][usize::from(id() % 6)])),
        ));
        if let Some(avatar) = &mut report.avatar {
            avatar.character = [SORA as u16, id()][usize::from(id() % 2)];
            avatar.pose.motion = id();
        }
    });
    let mut levels = std::collections::BTreeSet::new();
    let mut casts = 0;
    for room in [1, 10, 14, 17, 26, 3] {
        party.visit(TOUR[room]);
        party.run_for(ms(3000)).unwrap();
        let status = party.status(guest);
        let body = status.others.iter().find(|body| body.private_status && !body.hidden).unwrap();
        assert!(KEYBLADES.contains(&body.weapon) && (1..=99).contains(&body.level), "{body:?}");
        levels.insert(body.level);
        casts += body.casts.len();
    }
    assert!(levels.len() > 1 && casts > 0, "the forgeries did not arrive");
}
