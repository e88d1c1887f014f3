//! Accounts, and the keys that log in to them.

use bip39::Mnemonic;
use coop_disk::random;
use coop_party::{ChatLine, Name, PlayerKey, likenesses};
use coop_realm::{
    Account, AccountId, Lease, LoginQuery, MAX_KEYS, Named, NodeId, PartyId, Penalty, Proof, Refusal, Rejection, Reply,
    RewardCount, Span,
};
use sqlx::{AnyConnection, query, query_as, query_scalar};

use super::clerk::{Denial, Desk, Outcome};
use super::{characters, contacts, ledger, mail, moderation, parties};

const LINK_CODE_MINUTES: u32 = 10;

pub(super) async fn log_in(desk: &mut Desk<'_>, login: LoginQuery) -> Outcome<Account> {
    let (id, is_new) = identify(desk, &login).await?;
    check_ban(desk, id).await?;
    let renew = query_as("UPDATE accounts SET lease = lease + 1 WHERE id = $1 RETURNING lease, party").bind(id.0);
    let (number, stored_party): (i64, Option<i64>) = renew.fetch_one(&mut *desk.sql).await?;
    let party = match stored_party.map(PartyId) {
        Some(party) if login.leaves_party => parties::leave(desk, id, party).await.map(|()| None)?,
        Some(party) => parties::claim(desk, party).await?,
        None => None,
    };
    if party.is_none() {
        go_to_a_friend(desk, id, &login.may_go_to).await?;
    }
    // The node of an older login then finds that its lease is out of date.
    mail::tell_of_change(desk, id, None).await?;
    query("UPDATE accounts SET node = $1 WHERE id = $2").bind(desk.node.0).bind(id.0).execute(&mut *desk.sql).await?;
    let lease = Lease { account: id, number };
    keep_key(desk, login.key, lease).await?;
    Ok(Account { is_new, party, ..read(desk, lease, login.rewards_heard).await? })
}

/// Without its party.
pub(super) async fn read(desk: &mut Desk<'_>, lease: Lease, rewards_heard: Option<RewardCount>) -> Outcome<Account> {
    let id = lease.account;
    let select = query_as("SELECT name, is_moderator, rewards FROM accounts WHERE id = $1").bind(id.0);
    let (name, is_moderator, rewards): (String, i64, i64) = select.fetch_one(&mut *desk.sql).await?;
    let rewards = RewardCount(rewards);
    Ok(Account {
        lease,
        name: Name::shortened(&name),
        is_new: false,
        is_moderator: is_moderator != 0,
        character: characters::in_play(desk, id).await?,
        contacts: contacts::of(desk, id).await?,
        mute: moderation::in_force(desk, id, Penalty::Mute).await?,
        party: None,
        rewards,
        unheard_rewards: ledger::since(desk, id, rewards_heard.unwrap_or(rewards)).await?,
    })
}

pub(super) async fn note_offline(desk: &mut Desk<'_>, lease: Lease) -> Outcome<()> {
    let update = query("UPDATE accounts SET node = NULL WHERE id = $1 AND lease = $2");
    update.bind(lease.account.0).bind(lease.number).execute(&mut *desk.sql).await?;
    Ok(())
}

/// Until the end of the transaction. Returns its newest lease's number, or `None` if it has been deleted.
pub(super) async fn lock(desk: &mut Desk<'_>, account: AccountId) -> Outcome<Option<i64>> {
    let update = query_scalar("UPDATE accounts SET lease = lease WHERE id = $1 RETURNING lease");
    Ok(update.bind(account.0).fetch_optional(&mut *desk.sql).await?)
}

async fn go_to_a_friend(desk: &mut Desk<'_>, me: AccountId, allowed: &[NodeId]) -> Outcome<()> {
    if allowed.is_empty() {
        return Ok(());
    }
    let nodes = contacts::nodes_of_friends(desk, me).await?;
    match nodes.iter().find(|node| allowed.contains(node)) {
        Some(&node) if !nodes.contains(&desk.node) => Err(Denial::Elsewhere(node)),
        _ => Ok(()),
    }
}

/// The caller's account, and whether it has just been made.
async fn identify(desk: &mut Desk<'_>, login: &LoginQuery) -> Outcome<(AccountId, bool)> {
    let LoginQuery { key, name, proof, as_newcomer, .. } = login;
    let select = query_scalar("SELECT account FROM account_keys WHERE player_key = $1").bind(key.to_string());
    let own = select.fetch_optional(&mut *desk.sql).await?.map(AccountId);
    let proved = match proof {
        Some(proof) => redeem(desk, proof).await?,
        None => None,
    };
    match (own, proved, proof) {
        (Some(own), Some(proved), _) if own != proved => Err(Refusal::KeyInUse(name_of(desk, own).await?).into()),
        (_, Some(id), _) => Ok((id, false)),
        // Or they would believe that their lost PCs are shut out.
        (_, None, Some(Proof::RecoveryPhrase(_))) => Err(Refusal::WrongRecoveryPhrase.into()),
        // A link code is spent even if the answer to it is lost. The same command must then work again.
        (Some(id), None, _) => Ok((id, false)),
        (None, None, Some(Proof::LinkCode(code))) => {
            let spend = query("DELETE FROM invitations WHERE code_hash = $1").bind(hash_of(code.as_str()));
            match spend.execute(&mut *desk.sql).await?.rows_affected() {
                0 => Err(Refusal::WrongLinkCode.into()),
                _ => Ok((create(desk, name).await?, true)),
            }
        }
        (None, None, None) => match as_newcomer {
            Some(refusal) => Err(refusal.clone().into()),
            None => Ok((create(desk, name).await?, true)),
        },
    }
}

/// It locks the account too.
pub(super) async fn check_lease(desk: &mut Desk<'_>, lease: Lease) -> Outcome<()> {
    match lock(desk, lease.account).await? {
        // A request can be on its way when the ban is made.
        Some(newest) if newest == lease.number => check_ban(desk, lease.account).await,
        Some(_) => Err(Refusal::TakenOver.into()),
        None => Err(Refusal::AccountDeleted.into()),
    }
}

/// The one whose name looks like this.
pub(super) async fn find(sql: &mut AnyConnection, typed: &Name) -> sqlx::Result<Option<Named>> {
    let [first, second] = likenesses(typed.as_str());
    // A typed name can look like two that do not look like each other.
    let select = query_as(
        "SELECT id, name FROM accounts WHERE likeness_1 = $1 OR likeness_2 = $2 ORDER BY likeness_1 = $1 DESC",
    );
    let row: Option<(i64, String)> = select.bind(first).bind(second).fetch_optional(sql).await?;
    Ok(row.map(|(id, name)| Named { id: AccountId(id), name: Name::shortened(&name) }))
}

pub(super) async fn named(desk: &mut Desk<'_>, typed: &Name) -> Outcome<Named> {
    Ok(find(desk.sql, typed).await?.ok_or_else(|| Rejection::NoSuchPlayer(typed.clone()))?)
}

/// As [`named`], for what cannot be done to oneself.
pub(super) async fn other(desk: &mut Desk<'_>, me: AccountId, typed: &Name) -> Outcome<Named> {
    let other = named(desk, typed).await?;
    if other.id == me { Err(Rejection::Yourself.into()) } else { Ok(other) }
}

pub(super) async fn name_of(desk: &mut Desk<'_>, id: AccountId) -> Outcome<Name> {
    let name: String =
        query_scalar("SELECT name FROM accounts WHERE id = $1").bind(id.0).fetch_one(&mut *desk.sql).await?;
    Ok(Name::shortened(&name))
}

pub(super) async fn new_link_code(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Reply> {
    let code = new_code();
    let ends = desk.now + 60 * i64::from(LINK_CODE_MINUTES);
    let update = query("UPDATE accounts SET link_hash = $1, link_ends = $2 WHERE id = $3");
    update.bind(hash_of(&code)).bind(ends).bind(me.0).execute(&mut *desk.sql).await?;
    Ok(Reply::LinkCode(ChatLine::shortened(&code), Span::Minutes(LINK_CODE_MINUTES)))
}

pub(super) async fn new_invitation(sql: &mut AnyConnection) -> sqlx::Result<String> {
    let code = new_code();
    query("INSERT INTO invitations (code_hash) VALUES ($1)").bind(hash_of(&code)).execute(sql).await?;
    Ok(code)
}

pub(super) async fn new_recovery_phrase(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Reply> {
    let phrase = Mnemonic::from_entropy(&random::<16>()).expect("128 bits make twelve words").to_string();
    let update = query("UPDATE accounts SET recovery_hash = $1 WHERE id = $2");
    update.bind(hash_of(&phrase)).bind(me.0).execute(&mut *desk.sql).await?;
    Ok(Reply::RecoveryPhrase(ChatLine::shortened(&phrase)))
}

pub(super) async fn delete(desk: &mut Desk<'_>, me: AccountId, typed: &Name) -> Outcome<()> {
    if find(desk.sql, typed).await?.is_none_or(|named| named.id != me) {
        return Err(Rejection::NotYourName.into());
    }
    // Or the same key could make the same name again, with neither.
    if moderation::in_force(desk, me, Penalty::Mute).await?.is_some() || moderation::is_reported(desk, me).await? {
        return Err(Rejection::DeletionWhileSanctioned.into());
    }
    query("DELETE FROM accounts WHERE id = $1").bind(me.0).execute(&mut *desk.sql).await?;
    Ok(())
}

async fn check_ban(desk: &mut Desk<'_>, id: AccountId) -> Outcome<()> {
    match moderation::in_force(desk, id, Penalty::Ban).await? {
        Some(ban) => Err(Refusal::Sanctioned(ban).into()),
        None => Ok(()),
    }
}

async fn create(desk: &mut Desk<'_>, name: &Name) -> Outcome<AccountId> {
    let count = query_scalar("UPDATE realm SET last_account = last_account + 1 RETURNING last_account");
    let id = AccountId(count.fetch_one(&mut *desk.sql).await?);
    // That has locked the counter, so no other node is making an account.
    if find(desk.sql, name).await?.is_some() {
        return Err(Refusal::NameTaken(name.clone()).into());
    }
    let [first, second] = likenesses(name.as_str());
    let insert = query(
        "INSERT INTO accounts (id, name, likeness_1, likeness_2, created, lease, slot_in_play, is_moderator, rewards)
         VALUES ($1, $2, $3, $4, $5, 0, 0, 0, 0)",
    );
    insert.bind(id.0).bind(name.as_str()).bind(first).bind(second).bind(desk.now).execute(&mut *desk.sql).await?;
    characters::make(desk, id, None).await?;
    Ok(id)
}

/// The account that it proves. A link code is spent. A recovery phrase shuts out the PCs that were lost.
async fn redeem(desk: &mut Desk<'_>, proof: &Proof) -> Outcome<Option<AccountId>> {
    const SPEND: &str = "UPDATE accounts SET link_hash = NULL WHERE link_hash = $1 AND link_ends > $2 RETURNING id";
    const RECOVER: &str = "UPDATE accounts SET link_hash = NULL WHERE recovery_hash = $1 RETURNING id";
    let id: Option<i64> = match proof {
        Proof::LinkCode(code) => {
            query_scalar(SPEND).bind(hash_of(code.as_str())).bind(desk.now).fetch_optional(&mut *desk.sql).await?
        }
        Proof::RecoveryPhrase(phrase) => {
            let id = query_scalar(RECOVER).bind(hash_of(phrase.as_str())).fetch_optional(&mut *desk.sql).await?;
            query("DELETE FROM account_keys WHERE account = $1").bind(id).execute(&mut *desk.sql).await?;
            id
        }
    };
    Ok(id.map(AccountId))
}

/// One key too many pushes out the one that has not been used for longest.
async fn keep_key(desk: &mut Desk<'_>, key: PlayerKey, lease: Lease) -> Outcome<()> {
    let upsert = query(
        "INSERT INTO account_keys (player_key, account, last_lease) VALUES ($1, $2, $3)
         ON CONFLICT (player_key) DO UPDATE SET last_lease = excluded.last_lease",
    );
    upsert.bind(key.to_string()).bind(lease.account.0).bind(lease.number).execute(&mut *desk.sql).await?;
    let prune = query(
        "DELETE FROM account_keys WHERE account = $1 AND player_key NOT IN
         (SELECT player_key FROM account_keys WHERE account = $1 ORDER BY last_lease DESC LIMIT $2)",
    );
    prune.bind(lease.account.0).bind(MAX_KEYS as i64).execute(&mut *desk.sql).await?;
    Ok(())
}

/// It has only letters, as KH2's information bar can show nothing else, and no vowels, so that it spells no word.
fn new_code() -> String {
    const LETTERS: &[u8; 16] = b"BCDFGHJKMNPRSTXZ";
    let letters = String::from_iter(random::<10>().map(|byte| char::from(LETTERS[usize::from(byte % 16)])));
    format!("{}-{}", &letters[..5], &letters[5..])
}

/// Of a code or a phrase. Only the letters count, in either case.
fn hash_of(typed: &str) -> String {
    let letters = String::from_iter(typed.chars().filter(char::is_ascii_alphabetic)).to_ascii_lowercase();
    blake3::hash(letters.as_bytes()).to_string()
}
