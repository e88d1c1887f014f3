//! Loot, the shop and the profile.

use arena_game::*;

fn item(name: &str) -> Item {
    name.to_owned().try_into().unwrap()
}

#[test]
fn a_profile_that_lacks_optional_fields_opens_whole() {
    let old = r#"{"character": "wren", "xp": 700, "shards": 3, "prizes": 41}"#;
    let expected = Profile { character: Character::Wren, xp: 700, shards: 3, prizes: 41, ..Profile::default() };
    assert_eq!(serde_json::from_str::<Profile>(old).unwrap(), expected);
    assert!(!expected.is_new() && Profile::default().is_new());
}

#[test]
fn a_party_and_a_high_tier_find_more_and_rarer() {
    let haul = |tier, quantity, rarity| {
        let rolls = (0..20_000).map(|seed| Prize::Spoils(EnemyKind::Brute).roll(tier, seed, Luck { quantity, rarity }));
        let items: Vec<_> = rolls.flat_map(|haul| haul.items).collect();
        (
            items.len() as f32 / 20_000.0,
            items.iter().filter(|it| it.rarity > Rarity::Common).count() as f32 / items.len() as f32,
        )
    };
    let near =
        |(a, b): (f32, f32), (c, d): (f32, f32)| assert!((a - c).abs() < 0.015 && (b - d).abs() < 0.015, "{a} {b}");
    near(haul(1, 100, 100), (0.5, 0.174));
    near(haul(10, 100, 100), (0.5, 0.3));
    near(haul(10, 145, 130), (0.725, 0.39));
    assert!((0..500).all(|seed| Prize::Chest.roll(1, seed, Luck { quantity: 100, rarity: 100 }).shards > 0));
}

#[test]
fn buying_fusing_wearing_and_selling_keep_the_books() {
    let mut profile = Profile { coins: 210, ..Profile::default() };
    let jewel = |boon| Ware::Item(ItemKind::Jewel(boon));
    for boon in [Boon::Might, Boon::Might, Boon::Might, Boon::Vigour, Boon::Haste] {
        profile.buy(jewel(boon)).unwrap();
    }
    let before = profile.clone();
    assert_eq!(profile.buy(Ware::Shard).unwrap_err().to_string(), "That costs 50 coins, and you have 10.");
    assert!(profile.fuse(item("common haste jewel")).is_err() && profile.sell(item("rare fire gem")).is_err());
    assert!(profile.wear(Boon::Spirit).is_err() && profile == before);

    assert_eq!(profile.fuse(item("common might jewel")), Ok(item("fine might jewel")));
    assert_eq!(Vec::from_iter(profile.gear().items()), [item("fine might jewel"), item("common vigour jewel")]);
    profile.wear(Boon::Haste).unwrap();
    profile.sell(item("fine might jewel")).unwrap();
    profile.buy(Ware::Thing(Thing::Tree)).unwrap();
    assert_eq!(Vec::from_iter(profile.gear().items()), [item("common haste jewel")]);
    assert_eq!((profile.coins, profile.town.shown().in_store(Thing::Tree)), (15, 1));
    assert_eq!(serde_json::from_value::<Profile>(serde_json::to_value(&profile).unwrap()).unwrap(), profile);
}

#[test]
fn a_bill_that_cannot_be_paid_takes_the_next_shard() {
    let mut profile = Profile::default();
    profile.pay_shards(1);
    profile.collect(Prize::Chest, &Haul { shards: 3, ..Haul::default() });
    assert_eq!((profile.shards, profile.shards_owing), (2, 0));
}
