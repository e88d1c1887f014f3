//! The arena's own console commands. Its panels can do nothing that these cannot.

use arena_game::{Boon, Cell, Item, ItemKind, Place, Profile, Thing, Ware};
use coop_client::plain;

use crate::Arena;

pub(crate) const HELP: &str = "In the arena: /shop, /buy WARE, /bag, /wear JEWEL, /fuse ITEM, /sell ITEM, /town, \
                               /place THING X Z, /take X Z, /intro [skip]";
/// Longer than any of these commands.
const MAX_LINE_BYTES: usize = 200;

impl Arena {
    /// The answer to `line`, or `None` if it is none of the arena's commands.
    pub fn command(&mut self, line: &str) -> Option<Result<String, String>> {
        let line = plain(Some(line).filter(|line| line.len() <= MAX_LINE_BYTES)?).to_lowercase();
        let words: Vec<_> = line.strip_prefix('/')?.split_whitespace().collect();
        let (&word, arguments) = words.split_first()?;
        let rest = arguments.join(" ");
        Some(match (word, arguments) {
            ("shop", []) => Ok(list("In coins", Ware::all().map(|ware| format!("{ware} {}", ware.price())))),
            ("bag", []) => Ok(describe(self.profile())),
            ("town", []) => Ok(self.describe_town()),
            ("buy", _) => self.trade(|profile| {
                let ware =
                    Ware::all().find(|ware| ware.to_string() == rest).ok_or("The shop has no such ware. See /shop.")?;
                profile.buy(ware).map(|()| format!("Bought: {ware}."))
            }),
            ("sell", _) => self.trade(|profile| {
                let item = item(rest)?;
                profile.sell(item).map(|()| format!("Sold: {item}, for {} coins.", item.worth()))
            }),
            ("fuse", _) => self.trade(|profile| profile.fuse(item(rest)?).map(|better| format!("Fused: {better}."))),
            ("wear", _) => self.trade(|profile| {
                let boon = Boon::ALL.into_iter().find(|boon| arguments.contains(&boon.name()));
                let boon = boon.ok_or("Say which jewel: might, vigour, haste or spirit.")?;
                profile.wear(boon).map(|()| format!("You wear your best {}.", ItemKind::Jewel(boon)))
            }),
            ("place", &[thing, x, z]) => self.place_thing(thing, x, z),
            ("take", &[x, z]) => cell(x, z)
                .and_then(|cell| self.edit_town(|town| town.take(cell)))
                .map(|thing| format!("Put in store: {}.", thing.name())),
            ("intro", []) => self.begin_introduction(),
            ("intro", ["skip"]) => Ok(self.skip_introduction()),
            ("shop" | "bag" | "town" | "place" | "take" | "intro", _) => {
                Err(format!("That is no command as it stands. {HELP}"))
            }
            _ => return None,
        })
    }

    pub(crate) fn is_home(&self) -> bool {
        self.world.stage.destination.place == Place::Hideout
    }

    fn trade(&mut self, deal: impl FnOnce(&mut Profile) -> Result<String, String>) -> Result<String, String> {
        if self.is_home() { deal(self.vault.edit()) } else { Err("That is done in the hideout.".into()) }
    }

    fn place_thing(&mut self, name: &str, x: &str, z: &str) -> Result<String, String> {
        let (thing, cell) =
            (Thing::named(name).ok_or_else(|| list("A town has", Thing::ALL.map(Thing::name)))?, cell(x, z)?);
        self.edit_town(|town| town.place(thing, cell)).map(|()| format!("Placed: {name}, at {cell}."))
    }

    fn describe_town(&self) -> String {
        let town = self.world.town();
        let placed = town.placed().map(|(thing, cell)| format!("{} {cell}", thing.name()));
        let stored = Thing::ALL.into_iter().filter(|&thing| town.in_store(thing) > 0);
        [list("Placed", placed), list("In store", stored.map(|it| format!("{} × {}", town.in_store(it), it.name())))]
            .join(" ")
    }
}

fn describe(profile: &Profile) -> String {
    let bag = list("Bag", profile.bag.iter().map(|(item, count)| format!("{count} × {item}")));
    let gear = list("In use", profile.gear().items().map(String::from));
    format!("Coins: {}. Shards: {}. {bag} {gear}", profile.coins, profile.shards)
}

fn list(heading: &str, entries: impl IntoIterator<Item = impl Into<String>>) -> String {
    let entries: Vec<_> = entries.into_iter().map(Into::into).collect();
    format!("{heading}: {}.", if entries.is_empty() { "nothing".into() } else { entries.join(", ") })
}

fn item(name: String) -> Result<Item, String> {
    Item::try_from(name).map_err(|_| "Name the item as /bag does, such as: common fire gem.".into())
}

fn cell(x: &str, z: &str) -> Result<Cell, String> {
    let cell = x.parse().ok().zip(z.parse().ok()).map(|(x, z)| Cell::new(x, z));
    cell.ok_or_else(|| "A cell is two whole numbers from -6 to 6.".into())
}
