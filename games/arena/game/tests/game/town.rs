//! Layouts: what is legal, and that nothing is made or lost.

use arena_game::*;
use glam::Vec3;
use proptest::prelude::*;

use crate::rules::run;
use crate::seeded;

fn stock(town: &Town) -> Vec<Thing> {
    town.pieces().iter().map(|piece| piece.thing).collect()
}

fn verdict(change: impl FnOnce(&mut Vec<Piece>)) -> Result<(), Flaw> {
    let mut own = OwnTown::default();
    let mut pieces = Town::default().pieces().to_vec();
    change(&mut pieces);
    let verdict = own.accept(Offer(&Town::new(pieces).to_bytes()));
    assert!(verdict.is_ok() || own == OwnTown::default(), "a layout is taken whole or not at all");
    verdict
}

fn put(pieces: &mut [Piece], thing: Thing, at: Option<Cell>) {
    let piece = pieces.iter_mut().filter(|piece| piece.thing == thing).min_by_key(|piece| piece.at.is_some());
    piece.unwrap().at = at;
}

#[test]
fn a_turn_is_stored_and_four_undo_it_and_the_store_forgets_it() {
    let tent = Cell::new(-4, 3);
    let mut draft = Town::default();
    assert_eq!(draft.turn(tent), Ok(Thing::Tent));
    let mut own = OwnTown::default();
    own.accept(Offer(&draft.to_bytes())).unwrap();
    assert!(own.shown().pieces().contains(&Piece { thing: Thing::Tent, at: Some(tent), turns: 1 }));

    let mut moved = draft.clone();
    moved.take(tent).unwrap();
    moved.place(Thing::Tent, tent).unwrap();
    for _ in 0..3 {
        draft.turn(tent).unwrap();
    }
    assert_eq!([moved, draft], [Town::default(), Town::default()]);
}

#[test]
fn each_illegal_layout_is_turned_down_for_its_own_reason() {
    use Thing::*;
    let wall = Cell::new(-5, 0);
    let fire = Cell::new(-2, 1);
    let gate = Cell::new(0, 6);
    let far = Cell::new(6, 6);
    assert_eq!(verdict(|_| {}), Ok(()));
    assert_eq!(verdict(|it| it.retain(|piece| piece.thing != Mirror)), Err(Flaw::StationGone(Mirror)));
    assert_eq!(verdict(|it| put(it, Shop, None)), Err(Flaw::StationGone(Shop)));
    assert_eq!(verdict(|it| put(it, Shop, Some(wall))), Err(Flaw::OnWall(Shop, wall)));
    assert_eq!(verdict(|it| put(it, Wall, Some(fire))), Err(Flaw::OnWall(Campfire, fire)));
    assert_eq!(verdict(|it| put(it, Banner, Some(fire))), Err(Flaw::Taken(Campfire, fire)));
    assert_eq!(verdict(|it| it.push(Piece::new(Fountain, None))), Err(Flaw::Appeared(Fountain)));
    assert_eq!(verdict(|it| _ = it.remove(0)), Err(Flaw::Vanished(Path)));
    assert_eq!(verdict(|it| put(it, Banner, Some(far))), Err(Flaw::OffGround(far)));
    assert_eq!(verdict(|it| put(it, Wall, Some(gate))), Err(Flaw::GateBlocked(gate)));
    for pen in [Cell::new(0, -2), Cell::new(3, 0)] {
        let walled = verdict(|it| pen.neighbours().into_iter().for_each(|cell| put(it, Wall, Some(cell))));
        assert_eq!(walled, Err(Flaw::WalledOff(pen)));
    }
    for junk in [&[1, 2][..], &[99, 0, 0], &[0; 3000]] {
        assert_eq!(OwnTown::default().accept(Offer(junk)), Err(Flaw::Unreadable));
    }
}

#[test]
fn a_wall_stops_a_hero_and_one_built_on_top_of_them_lets_them_out() {
    let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 1);
    let mut town = Town::default();
    for z in [-3, -1] {
        town.place(Thing::Wall, Cell::new(0, z)).unwrap();
    }
    world.show_town(town.into());
    world.heroes[0].position = Vec3::new(0.0, 0.0, -400.0);
    world.heroes[0].controls.walk = Vec3::Z;
    run(&mut world, 120, None);
    assert!(
        world.heroes[0].position.distance(Vec3::Z * (-1.5 * TOWN_PITCH - HERO_RADIUS)) < 1.0,
        "{:?}",
        world.heroes[0].position
    );
}

fn cell() -> impl Strategy<Value = Cell> {
    (-7..=7_i8, -7..=7_i8).prop_map(|(x, z)| Cell::new(x, z))
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_editing_makes_or_loses_anything(edits in prop::collection::vec((cell(), 0..2 * Thing::ALL.len()), 0..120)) {
        let mut town = Town::default();
        for (cell, choice) in edits {
            let before = town.clone();
            let result = match Thing::ALL.get(choice) {
                Some(&thing) => town.place(thing, cell),
                None => town.take(cell).map(drop),
            };
            prop_assert_eq!(result.is_err(), town == before);
        }
        prop_assert_eq!(stock(&town), stock(&Town::default()));
        prop_assert_eq!(Town::from_bytes(&town.to_bytes()), Some(town.clone()));
        let verdict = town.check(&Town::default());
        prop_assert!(matches!(verdict, Ok(()) | Err(Flaw::StationGone(_) | Flaw::WalledOff(_))), "{:?}", verdict);
    }

    #[test]
    fn whatever_is_offered_a_town_keeps_what_it_owns(
        moves in prop::collection::vec((any::<prop::sample::Index>(), prop::option::of(cell())), 0..4),
        swaps in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&Thing::ALL[..])), 0..2),
    ) {
        let mut own = OwnTown::default(); let mut pieces = Town::default().pieces().to_vec();
        for (index, at) in moves { index.get_mut(&mut pieces).at = at; }
        for (index, thing) in swaps { index.get_mut(&mut pieces).thing = thing; }
        let offered = Town::new(pieces);
        let accepted = own.accept(Offer(&offered.to_bytes())).is_ok(); let town = own.shown();
        prop_assert_eq!(&town, &if accepted { offered } else { Town::default() });
        prop_assert_eq!(stock(&town), stock(&Town::default()));
        prop_assert_eq!(town.placed().filter(|(thing, _)| thing.class() == Class::Station).count(), 4);
        let standing: Vec<_> = town.placed().filter(|(thing, _)| thing.stands()).map(|(_, cell)| cell).collect();
        prop_assert_eq!(std::collections::BTreeSet::from_iter(&standing).len(), standing.len());
    }
}
