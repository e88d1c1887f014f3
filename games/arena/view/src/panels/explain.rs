//! What each ware and item does, and what buying, wearing, fusing or selling it would change.

use arena_game::{Boon, Class, Item, ItemKind, Profile, Rarity, Spell, Ware};

use crate::theme::capitalised;

pub(super) fn ware(ware: Ware, profile: &Profile) -> String {
    match ware {
        Ware::Shard => format!("Opens one Altered Reality, at the Mirror. You have {}.", profile.shards),
        Ware::Item(kind) => {
            let item = Item { kind, rarity: Rarity::Common };
            format!("{} {}", purpose(item), change(profile, |after| after.add_item(item)))
        }
        Ware::Thing(thing) => {
            let purpose = match thing.class() {
                Class::Tile => "A floor tile",
                Class::Wall => "A wall that nobody can walk through",
                _ => "A decoration",
            };
            format!(
                "{purpose}. Place it at your workbench. You have {} in store.",
                profile.town.shown().in_store(thing)
            )
        }
    }
}

fn purpose(item: Item) -> String {
    let percent = item.rarity.percent();
    let skill = match item.kind {
        ItemKind::Jewel(_) => return format!("While you wear it: +{percent}% {}.", item.kind.effect()),
        ItemKind::Gem(Spell::Fire) => "Fire throws a bolt",
        ItemKind::Gem(Spell::Thunder) => "Thunder strikes an area",
        ItemKind::Gem(Spell::Heal) => "Heal mends you and those near you",
        ItemKind::Gem(Spell::Frost) => "Frost hits a fan in front of you",
        ItemKind::Gem(Spell::Lance) => "Lance hits all in a line",
        ItemKind::Gem(Spell::Meteor) => "Meteor lands on a wide area",
    };
    format!("{skill}. This adds {percent}% to its {}.", item.kind.effect())
}

pub(super) fn wearing(boon: Boon, profile: &Profile) -> String {
    change(profile, |after| _ = after.wear(boon))
}

pub(super) fn fusing(item: Item, profile: &Profile) -> String {
    change(profile, |after| _ = after.fuse(item))
}

pub(super) fn selling(item: Item, profile: &Profile) -> String {
    change(profile, |after| _ = after.sell(item))
}

/// What `deal` would do to the hero.
fn change(profile: &Profile, deal: impl FnOnce(&mut Profile)) -> String {
    let mut after = profile.clone();
    deal(&mut after);
    let differences = ItemKind::all().filter_map(|kind| {
        let [now, then] = [profile, &after].map(|it| it.gear().of(kind).map_or(0, Rarity::percent));
        let what = match kind {
            ItemKind::Jewel(_) => kind.effect(),
            ItemKind::Gem(spell) => spell.name(),
        };
        (now != then).then(|| format!("{} goes from +{now}% to +{then}%.", capitalised(what)))
    });
    let differences = Vec::from_iter(differences).join(" ");
    if differences.is_empty() { "Your stats would not change.".into() } else { differences }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_says_what_would_change_and_when_nothing_would() {
        let jewel = |boon, rarity| Item { kind: ItemKind::Jewel(boon), rarity };
        let mut profile = Profile::default();
        let might = Ware::Item(ItemKind::Jewel(Boon::Might));
        assert_eq!(ware(might, &profile), "While you wear it: +10% damage. Damage goes from +0% to +10%.");
        for item in
            [jewel(Boon::Might, Rarity::Rare), jewel(Boon::Haste, Rarity::Common), jewel(Boon::Vigour, Rarity::Fine)]
        {
            profile.add_item(item);
        }
        assert!(ware(might, &profile).ends_with("Your stats would not change."));
        assert_eq!(wearing(Boon::Vigour, &profile), "Damage goes from +35% to +0%. Health goes from +0% to +20%.");
    }
}
