//! An account's characters. Only the game's rules read or write a profile.

use coop_party::{ChatLine, Name};
use coop_realm::{AccountId, Acted, Change, Character, CharacterEntry, Done, MAX_CHARACTERS, Rejection, Reply, Slot};
use data_encoding::BASE64;
use sqlx::{AnyConnection, query, query_as, query_scalar};

use super::accounts;
use super::clerk::{Desk, Outcome};

pub(super) struct Stored {
    pub(super) slot: Slot,
    pub(super) profile: String,
    is_in_play: bool,
}

pub(super) async fn all(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Vec<Stored>> {
    let select = query_as(
        "SELECT slot, profile, slot_in_play FROM characters JOIN accounts ON id = account WHERE id = $1 ORDER BY slot",
    );
    let rows: Vec<(i64, String, i64)> = select.bind(me.0).fetch_all(&mut *desk.sql).await?;
    Ok(rows
        .into_iter()
        .map(|(slot, profile, in_play)| Stored { slot: Slot(slot as u8), profile, is_in_play: slot == in_play })
        .collect())
}

pub(super) async fn in_play(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Character> {
    let select = query_as(
        "SELECT slot, profile, CASE WHEN save_base64 IS NULL THEN 0 ELSE 1 END FROM characters
         JOIN accounts ON id = account AND slot = slot_in_play WHERE id = $1",
    );
    let (slot, profile, saves): (i64, String, i32) = select.bind(me.0).fetch_one(&mut *desk.sql).await?;
    Ok(Character {
        slot: Slot(slot as u8),
        description: ChatLine::shortened(&desk.game.describe(&profile)),
        profile,
        has_save: saves > 0,
    })
}

pub(super) async fn profile(sql: &mut AnyConnection, account: AccountId, slot: Slot) -> sqlx::Result<Option<String>> {
    let select = query_scalar("SELECT profile FROM characters WHERE account = $1 AND slot = $2");
    select.bind(account.0).bind(i64::from(slot.0)).fetch_optional(sql).await
}

pub(super) async fn put_profile(
    sql: &mut AnyConnection,
    account: AccountId,
    slot: Slot,
    profile: &str,
) -> sqlx::Result<()> {
    let update = query("UPDATE characters SET profile = $1 WHERE account = $2 AND slot = $3");
    update.bind(profile).bind(account.0).bind(i64::from(slot.0)).execute(sql).await?;
    Ok(())
}

pub(super) async fn save(desk: &mut Desk<'_>, me: AccountId, slot: Slot) -> Outcome<Option<Vec<u8>>> {
    let select = query_scalar("SELECT save_base64 FROM characters WHERE account = $1 AND slot = $2");
    let row: Option<Option<String>> = select.bind(me.0).bind(i64::from(slot.0)).fetch_optional(&mut *desk.sql).await?;
    let text = row.ok_or(Rejection::NoSuchCharacter(slot))?;
    Ok(text
        .map(|text| BASE64.decode(text.as_bytes()))
        .transpose()
        .map_err(|error| sqlx::Error::Decode(error.into()))?)
}

pub(super) async fn store_save(desk: &mut Desk<'_>, me: AccountId, slot: Slot, new: &[u8]) -> Outcome<()> {
    let last = save(desk, me, slot).await?;
    let profile = desk.game.accept_save(last.as_deref(), new).map_err(Rejection::Save)?;
    let update = query("UPDATE characters SET profile = $1, save_base64 = $2 WHERE account = $3 AND slot = $4");
    update.bind(profile).bind(BASE64.encode(new)).bind(me.0).bind(i64::from(slot.0)).execute(&mut *desk.sql).await?;
    Ok(())
}

pub(super) async fn list(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Reply> {
    let entries = all(desk, me).await?.into_iter().map(|Stored { slot, profile, is_in_play }| CharacterEntry {
        slot,
        description: ChatLine::shortened(&desk.game.describe(&profile)),
        is_in_play,
    });
    Ok(Reply::Characters(entries.collect()))
}

/// The new one is put in play.
pub(super) async fn make(desk: &mut Desk<'_>, me: AccountId, archetype: Option<&str>) -> Outcome<Done> {
    let taken = all(desk, me).await?;
    let free = (1..=MAX_CHARACTERS).map(Slot).find(|&slot| taken.iter().all(|character| character.slot != slot));
    let slot = free.ok_or(Rejection::TooManyCharacters)?;
    let profile = desk.game.new_character(archetype).map_err(Rejection::ByTheGame)?;
    let insert = query("INSERT INTO characters (account, slot, profile) VALUES ($1, $2, $3)");
    insert.bind(me.0).bind(i64::from(slot.0)).bind(profile).execute(&mut *desk.sql).await?;
    pick(desk, me, slot).await
}

pub(super) async fn pick(desk: &mut Desk<'_>, me: AccountId, slot: Slot) -> Outcome<Done> {
    in_slot(desk, me, slot).await?;
    let update = query("UPDATE accounts SET slot_in_play = $1 WHERE id = $2");
    update.bind(i64::from(slot.0)).bind(me.0).execute(&mut *desk.sql).await?;
    let reply = list(desk, me).await?;
    with_character(desk, me, reply).await
}

pub(super) async fn delete(desk: &mut Desk<'_>, me: AccountId, slot: Slot) -> Outcome<Reply> {
    if in_slot(desk, me, slot).await?.is_in_play {
        return Err(Rejection::CharacterInPlay.into());
    }
    let delete = query("DELETE FROM characters WHERE account = $1 AND slot = $2");
    delete.bind(me.0).bind(i64::from(slot.0)).execute(&mut *desk.sql).await?;
    list(desk, me).await
}

pub(super) async fn act(desk: &mut Desk<'_>, me: AccountId, line: &ChatLine) -> Outcome<Done> {
    let before = in_play(desk, me).await?;
    let Acted { profile, answer } = desk.game.act(&before.profile, line.as_str()).map_err(Rejection::ByTheGame)?;
    put_profile(desk.sql, me, before.slot, &profile).await?;
    with_character(desk, me, Reply::Acted(ChatLine::shortened(&answer))).await
}

pub(super) async fn inspect(desk: &mut Desk<'_>, typed: &Name) -> Outcome<Reply> {
    let other = accounts::named(desk, typed).await?;
    let profile = in_play(desk, other.id).await?.profile;
    Ok(Reply::Inspected(other.name, ChatLine::shortened(&desk.game.inspect(&profile))))
}

async fn in_slot(desk: &mut Desk<'_>, me: AccountId, slot: Slot) -> Outcome<Stored> {
    let found = all(desk, me).await?.into_iter().find(|character| character.slot == slot);
    Ok(found.ok_or(Rejection::NoSuchCharacter(slot))?)
}

async fn with_character(desk: &mut Desk<'_>, me: AccountId, reply: Reply) -> Outcome<Done> {
    Ok(Done { reply, change: Some((me, Change::Character(in_play(desk, me).await?))) })
}
