//! Accounts, and the keys that log in to them.

use bip39::Mnemonic;
use coop_disk::random;
use coop_party::{ChatLine, Name, PlayerKey, likenesses};
use coop_realm::{Account, AccountId, Lease, MAX_KEYS, Penalty, Proof, Refusal, Rejection, Reply, Span};
use data_encoding::BASE32_NOPAD;
use sqlx::{SqliteConnection, query, query_as, query_scalar};

use super::clerk::{Desk, Outcome};
use super::contacts::{self, List};
use super::{characters, moderation};

const LINK_CODE_MINUTES: u32 = 10;

/// An account, with its name as it is stored.
pub(super) struct Named {
    pub(super) id: AccountId,
    pub(super) name: Name,
}

pub(super) async fn log_in(
    desk: &mut Desk<'_>,
    key: PlayerKey,
    name: &Name,
    proof: Option<Proof>,
    may_create: bool,
) -> Outcome<Account> {
    let select = query_scalar("SELECT account FROM account_keys WHERE player_key = $1").bind(key.to_string());
    let own = select.fetch_optional(&mut *desk.sql).await?.map(AccountId);
    let proved = match &proof {
        Some(proof) => redeem(desk, proof).await?,
        None => None,
    };
    let id = match (own, proved, &proof) {
        (Some(own), Some(proved), _) if own != proved => {
            return Err(Refusal::KeyInUse(name_of(desk, own).await?).into());
        }
        // A link code is spent even if the answer to it is lost. The same command must then work again.
        (Some(id), ..) | (_, Some(id), _) => id,
        (None, None, Some(Proof::LinkCode(_))) => return Err(Refusal::WrongLinkCode.into()),
        (None, None, Some(Proof::RecoveryPhrase(_))) => return Err(Refusal::WrongRecoveryPhrase.into()),
        (None, None, None) if may_create => create(desk, name).await?,
        (None, None, None) => return Err(Refusal::TooManyNewAccounts.into()),
    };
    check_ban(desk, id).await?;
    let renew = query_scalar("UPDATE accounts SET lease = lease + 1 WHERE id = $1 RETURNING lease").bind(id.0);
    let lease = Lease { account: id, number: renew.fetch_one(&mut *desk.sql).await? };
    keep_key(desk, key, lease).await?;
    Ok(Account {
        lease,
        name: name_of(desk, id).await?,
        is_new: own.is_none() && proved.is_none(),
        character: characters::in_play(desk, id).await?,
        friends: contacts::mutual_friends(desk, id).await?,
        blocked: contacts::on(desk, id, List::Blocked).await?,
        mute: moderation::in_force(desk, id, Penalty::Mute).await?,
    })
}

pub(super) async fn check_lease(desk: &mut Desk<'_>, lease: Lease) -> Outcome<()> {
    let select = query_scalar::<_, i64>("SELECT lease FROM accounts WHERE id = $1").bind(lease.account.0);
    match select.fetch_optional(&mut *desk.sql).await? {
        // A request can be on its way when the ban is made.
        Some(newest) if newest == lease.number => check_ban(desk, lease.account).await,
        Some(_) => Err(Refusal::TakenOver.into()),
        None => Err(Refusal::AccountDeleted.into()),
    }
}

/// The one whose name looks like this.
pub(super) async fn find(sql: &mut SqliteConnection, typed: &Name) -> sqlx::Result<Option<Named>> {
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
    let letters = BASE32_NOPAD.encode(&random::<5>());
    let code = format!("{}-{}", &letters[..4], &letters[4..]);
    let ends = desk.now + 60 * i64::from(LINK_CODE_MINUTES);
    let update = query("UPDATE accounts SET link_hash = $1, link_ends = $2 WHERE id = $3");
    update.bind(hash_of_code(&code)).bind(ends).bind(me.0).execute(&mut *desk.sql).await?;
    Ok(Reply::LinkCode(ChatLine::shortened(&code), Span::Minutes(LINK_CODE_MINUTES)))
}

pub(super) async fn new_recovery_phrase(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Reply> {
    let phrase = Mnemonic::from_entropy(&random::<16>()).expect("128 bits make twelve words").to_string();
    let update = query("UPDATE accounts SET recovery_hash = $1 WHERE id = $2");
    update.bind(hash_of_phrase(&phrase)).bind(me.0).execute(&mut *desk.sql).await?;
    Ok(Reply::RecoveryPhrase(ChatLine::shortened(&phrase)))
}

pub(super) async fn delete(desk: &mut Desk<'_>, me: AccountId, typed: &Name) -> Outcome<()> {
    if find(desk.sql, typed).await?.is_none_or(|named| named.id != me) {
        return Err(Rejection::NotYourName.into());
    }
    // Or the same key could make the same name again, with no mute.
    if moderation::in_force(desk, me, Penalty::Mute).await?.is_some() {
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
    if find(desk.sql, name).await?.is_some() {
        return Err(Refusal::NameTaken(name.clone()).into());
    }
    let count = query_scalar("UPDATE realm SET last_account = last_account + 1 RETURNING last_account");
    let id = AccountId(count.fetch_one(&mut *desk.sql).await?);
    let [first, second] = likenesses(name.as_str());
    let insert = query(
        "INSERT INTO accounts (id, name, likeness_1, likeness_2, created, lease, slot_in_play, is_moderator)
         VALUES ($1, $2, $3, $4, $5, 0, 0, 0)",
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
            query_scalar(SPEND).bind(hash_of_code(code.as_str())).bind(desk.now).fetch_optional(&mut *desk.sql).await?
        }
        Proof::RecoveryPhrase(phrase) => {
            let id = query_scalar(RECOVER).bind(hash_of_phrase(phrase.as_str())).fetch_optional(&mut *desk.sql).await?;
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

/// Case and dashes do not count. A code has no 0, 1 or 8, so those are the letters that they look like.
fn hash_of_code(typed: &str) -> String {
    let letters = String::from_iter(typed.chars().filter(char::is_ascii_alphanumeric)).to_ascii_uppercase();
    blake3::hash(letters.replace('0', "O").replace('1', "I").replace('8', "B").as_bytes()).to_string()
}

/// Only the letters count, in either case.
fn hash_of_phrase(typed: &str) -> String {
    let letters = String::from_iter(typed.chars().filter(char::is_ascii_alphabetic)).to_ascii_lowercase();
    blake3::hash(letters.as_bytes()).to_string()
}
