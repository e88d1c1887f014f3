//! Whatever an editor hands in, a town keeps what it owns and a hero stays on the ground.

#![no_main]

use arena_game::*;

libfuzzer_sys::fuzz_target!(|input: (Vec<(u8, u8)>, &[u8])| {
    let (changes, raw) = input;
    let before = Town::default(); let mut own = OwnTown::default();
    let mut changed = before.to_bytes();
    let length = changed.len();
    for (at, byte) in changes { changed[usize::from(at) % length] = byte; }
    for bytes in [raw, &changed] {
        if let Some(town) = Town::from_bytes(bytes) {
            assert_eq!(Town::from_bytes(&town.to_bytes()).as_ref(), Some(&town));
            town.check(&town).ok();
        }
        if own.accept(Offer(bytes)).is_ok() {
            assert!(own.shown().pieces().iter().map(|it| it.thing).eq(before.pieces().iter().map(|it| it.thing)));
            let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 0);
            world.show_town(own.shown().into());
            world.step(0.05);
            assert!(world.heroes[0].position.length() <= Place::Hideout.radius());
        }
    }
});
