//! The arena's own console commands. Its panels can do nothing that these cannot.

use arena_game::{Boon, Cell, Item, ItemKind, Place, Profile, Thing, TradeError, Ware};
use coop_client::{nearest_command, plain};
use coop_realm::no_such_command;

use crate::{Arena, EditError};

const ONLY_OUTSIDE_A_REALM: [&str; 5] = ["/town", "/place THING X Z", "/take X Z", "/turn X Z", "/intro [skip]"];
const IN_A_REALM: [&str; 6] = ["/shop", "/buy WARE", "/bag", "/wear JEWEL", "/fuse ITEM", "/sell ITEM"];
/// Longer than any of these commands.
const MAX_LINE_BYTES: usize = 200;

type Deal = fn(&mut Profile, &[&str]) -> Result<String, CommandError>;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CommandError {
    #[error("That is not how to type it. {}", help())]
    Malformed,
    #[error("That is no command. Did you mean {0}?")]
    Mistyped(&'static str),
    #[error("Go to the hideout for that.")]
    NotInHideout,
    /// In the realm's words.
    #[error("{0}")]
    NotInARealm(String),
    #[error("The shop has no such ware. See /shop.")]
    NoSuchWare,
    #[error("Name the item as /bag does, such as: common fire gem.")]
    NoSuchItem,
    #[error("Say which jewel: might, vigour, haste or spirit.")]
    NoSuchJewel,
    #[error("{}", list("A town has", Thing::ALL.iter().map(|thing| thing.name())))]
    NoSuchThing,
    #[error("A cell is two whole numbers from -6 to 6.")]
    NoSuchCell,
    #[error(transparent)]
    Trade(#[from] TradeError),
    #[error(transparent)]
    Edit(#[from] EditError),
}

/// `None` if `line` is not one of these commands.
pub(crate) fn run(arena: &mut Arena, line: &str) -> Option<Result<String, CommandError>> {
    if line.len() > MAX_LINE_BYTES {
        return None;
    }
    let line = plain(line).to_lowercase();
    let words = Vec::from_iter(line.strip_prefix('/')?.split_whitespace());
    let (&word, arguments) = words.split_first()?;
    let answer = match (word, arguments) {
        ("shop", []) => Ok(list("In coins", Ware::all().map(|ware| format!("{ware} {}", ware.price())))),
        ("bag", []) => Ok(describe(arena.profile())),
        _ if arena.is_in_realm() => return None,
        ("town", []) => Ok(describe_town(arena)),
        _ if let Some(deal) = deal(word) => trade(arena, deal, arguments),
        ("place", &[thing, x, z]) => place_thing(arena, thing, x, z),
        ("take", &[x, z]) => take_thing(arena, x, z),
        ("turn", &[x, z]) => turn_thing(arena, x, z),
        ("intro", []) => begin_introduction(arena),
        ("intro", ["skip"]) => Ok(skip_introduction(arena)),
        ("shop" | "bag" | "town" | "place" | "take" | "turn" | "intro", _) => Err(CommandError::Malformed),
        _ => Err(CommandError::Mistyped(nearest_of_our_own(word)?)),
    };
    Some(answer)
}

fn require_hideout(arena: &Arena) -> Result<(), CommandError> {
    let is_home = arena.world().stage.destination.place == Place::Hideout;
    if is_home { Ok(()) } else { Err(CommandError::NotInHideout) }
}

fn begin_introduction(arena: &mut Arena) -> Result<String, CommandError> {
    require_hideout(arena)?;
    arena.begin_introduction();
    Ok("The introduction begins. You can skip it in the menu, or with /intro skip.".into())
}

fn skip_introduction(arena: &mut Arena) -> String {
    arena.skip_introduction();
    "The introduction is skipped. /intro plays it.".into()
}

fn trade(arena: &mut Arena, deal: Deal, words: &[&str]) -> Result<String, CommandError> {
    require_hideout(arena)?;
    deal(arena.edit_profile(), words)
}

fn place_thing(arena: &mut Arena, name: &str, x: &str, z: &str) -> Result<String, CommandError> {
    let thing = Thing::named(name).ok_or(CommandError::NoSuchThing)?;
    let cell = cell(x, z)?;
    arena.edit_town(|town| town.place(thing, cell))?;
    Ok(format!("Placed: {name}, at {cell}."))
}

fn take_thing(arena: &mut Arena, x: &str, z: &str) -> Result<String, CommandError> {
    let cell = cell(x, z)?;
    let thing = arena.edit_town(|town| town.take(cell))?;
    Ok(format!("Put in store: {}.", thing.name()))
}

fn turn_thing(arena: &mut Arena, x: &str, z: &str) -> Result<String, CommandError> {
    let cell = cell(x, z)?;
    let thing = arena.edit_town(|town| town.turn(cell))?;
    Ok(format!("Turned: {}.", thing.name()))
}

fn describe_town(arena: &Arena) -> String {
    let town = arena.world().town();
    let placed = town.placed().map(|(thing, cell)| format!("{} {cell}", thing.name()));
    let stored = Thing::ALL.into_iter().filter(|&thing| town.in_store(thing) > 0);
    [list("Placed", placed), list("In store", stored.map(|it| format!("{} × {}", town.in_store(it), it.name())))]
        .join(" ")
}

pub(crate) fn help() -> String {
    format!("In the arena: {}, {}", IN_A_REALM.join(", "), ONLY_OUTSIDE_A_REALM.join(", "))
}

/// The server's side of a line that [`Arena::command`] has left to the realm.
pub(crate) fn trade_in_realm(profile: &mut Profile, line: &str) -> Result<String, CommandError> {
    let line = line.to_lowercase();
    let words = Vec::from_iter(line.trim_start_matches('/').split_whitespace());
    match words.split_first() {
        Some((word, arguments)) if let Some(deal) = deal(word) => deal(profile, arguments),
        _ => Err(CommandError::NotInARealm(no_such_command(&line, &IN_A_REALM))),
    }
}

/// `None` if `word` is near none of these commands, or is as near to one of the session's.
fn nearest_of_our_own(word: &str) -> Option<&'static str> {
    let ours = IN_A_REALM.into_iter().chain(ONLY_OUTSIDE_A_REALM);
    let sessions = coop_client::session_commands().chain(crate::adapter::info().commands);
    nearest_command(word, ours.clone().chain(sessions)).filter(|usage| ours.clone().any(|own| own == *usage))
}

fn deal(word: &str) -> Option<Deal> {
    match word {
        "buy" => Some(buy),
        "sell" => Some(sell),
        "fuse" => Some(fuse),
        "wear" => Some(wear),
        _ => None,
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

fn buy(profile: &mut Profile, words: &[&str]) -> Result<String, CommandError> {
    let name = words.join(" ");
    let ware = Ware::all().find(|ware| ware.to_string() == name).ok_or(CommandError::NoSuchWare)?;
    profile.buy(ware)?;
    Ok(format!("Bought: {ware}."))
}

fn sell(profile: &mut Profile, words: &[&str]) -> Result<String, CommandError> {
    let item = item(words)?;
    profile.sell(item)?;
    Ok(format!("Sold: {item}, for {} coins.", item.worth()))
}

fn fuse(profile: &mut Profile, words: &[&str]) -> Result<String, CommandError> {
    let better = profile.fuse(item(words)?)?;
    Ok(format!("Fused: {better}."))
}

fn wear(profile: &mut Profile, words: &[&str]) -> Result<String, CommandError> {
    let boon = Boon::ALL.into_iter().find(|boon| words.contains(&boon.name())).ok_or(CommandError::NoSuchJewel)?;
    profile.wear(boon)?;
    Ok(format!("You wear your best {}.", ItemKind::Jewel(boon)))
}

fn item(words: &[&str]) -> Result<Item, CommandError> {
    Item::try_from(words.join(" ")).map_err(|_| CommandError::NoSuchItem)
}

fn cell(x: &str, z: &str) -> Result<Cell, CommandError> {
    match (x.parse(), z.parse()) {
        (Ok(x), Ok(z)) => Ok(Cell::new(x, z)),
        _ => Err(CommandError::NoSuchCell),
    }
}
