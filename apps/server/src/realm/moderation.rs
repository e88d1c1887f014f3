//! Reports, and what moderators do.

use coop_party::{ChatLine, Name};
use coop_realm::{
    AccountId, AccountRequest, Change, Done, Heard, Named, Penalty, Rejection, Reply, ReportEntry, ReportId, Sanction,
    Span,
};
use sqlx::{AnyConnection, query, query_as, query_scalar};

use super::clerk::{Desk, Moment, Outcome};
use super::{accounts, mail};

/// By one player.
const MAX_OPEN_REPORTS: usize = 10;
/// The oldest. So many of the longest fit in one message.
const REPORTS_LISTED: i64 = 8;
const PARDON: &str = "pardon";

/// A moderator's account, or `None` for the operator, and the name under which their acts are recorded.
type Authority<'a> = (Option<AccountId>, &'a Name);

/// Returns the account's name, if there is one like `typed`.
pub(super) async fn appoint(sql: &mut AnyConnection, typed: &Name, is_moderator: bool) -> sqlx::Result<Option<Name>> {
    let Some(Named { id, name }) = accounts::find(sql, typed).await? else {
        return Ok(None);
    };
    query("UPDATE accounts SET is_moderator = $1 WHERE id = $2")
        .bind(i64::from(is_moderator))
        .bind(id.0)
        .execute(sql)
        .await?;
    Ok(Some(name))
}

/// With the time that is left of it.
pub(super) async fn in_force(desk: &mut Desk<'_>, account: AccountId, penalty: Penalty) -> Outcome<Option<Sanction>> {
    let select =
        query_as("SELECT kind, reason, ends FROM rulings WHERE account = $1 AND kind IN ($2, $3) ORDER BY number DESC");
    let newest: Option<(String, String, Option<Moment>)> =
        select.bind(account.0).bind(kind_of(penalty)).bind(PARDON).fetch_optional(&mut *desk.sql).await?;
    let Some((_, reason, ends)) = newest.filter(|(kind, ..)| kind != PARDON) else {
        return Ok(None);
    };
    let lasts = match ends {
        None => Span::ForGood,
        Some(ends) if ends <= desk.now => return Ok(None),
        Some(ends) => Span::Minutes(ends.abs_diff(desk.now).div_ceil(60).try_into().unwrap_or(u32::MAX)),
    };
    Ok(Some(Sanction { penalty, lasts, reason: ChatLine::shortened(&reason) }))
}

/// Whether a report of them is waiting for a moderator. One that has waited a week keeps nobody from leaving.
pub(super) async fn is_reported(desk: &mut Desk<'_>, account: AccountId) -> Outcome<bool> {
    const WEEK: Moment = 7 * 24 * 60 * 60;
    let select = query("SELECT 1 FROM reports WHERE about = $1 AND closed_by_name IS NULL AND made > $2");
    Ok(select.bind(account.0).bind(desk.now - WEEK).fetch_optional(&mut *desk.sql).await?.is_some())
}

/// Carries out a request that is only for moderators. `by` is `None` for the operator.
pub(super) async fn rule(desk: &mut Desk<'_>, by: Option<AccountId>, request: AccountRequest) -> Outcome<Done> {
    let moderator = match by {
        Some(me) if is_moderator(desk, me).await? => accounts::name_of(desk, me).await?,
        Some(_) => return Err(Rejection::NotAModerator.into()),
        None => Name::shortened("(the operator)"),
    };
    let done = match request {
        AccountRequest::Sanction(name, ruling) => sanction(desk, (by, &moderator), &name, ruling).await?,
        AccountRequest::Pardon(name) => pardon(desk, (by, &moderator), &name).await?,
        AccountRequest::OpenReports => open_reports(desk).await?.into(),
        AccountRequest::CloseReport(id) => close_report(desk, &moderator, id).await?.into(),
        _ => return Err(Rejection::NotAModerator.into()),
    };
    if let Some((account, change)) = &done.change {
        mail::tell_of_change(desk, *account, Some(change)).await?;
    }
    Ok(done)
}

async fn sanction(
    desk: &mut Desk<'_>,
    (by, moderator): Authority<'_>,
    typed: &Name,
    sanction: Sanction,
) -> Outcome<Done> {
    let Named { id, name } = accounts::named(desk, typed).await?;
    if by.is_some() && is_moderator(desk, id).await? {
        return Err(Rejection::IsAModerator(name).into());
    }
    let ends = sanction.lasts.duration().map(|lasts| desk.now + lasts.as_secs() as Moment);
    record(desk, id, moderator, kind_of(sanction.penalty), sanction.reason.as_str(), ends).await?;
    Ok(Done { reply: Reply::Sanctioned(name, sanction.clone()), change: Some((id, Change::Sanctioned(sanction))) })
}

async fn pardon(desk: &mut Desk<'_>, (by, moderator): Authority<'_>, typed: &Name) -> Outcome<Done> {
    let Named { id, name } = accounts::named(desk, typed).await?;
    if by == Some(id) {
        return Err(Rejection::Yourself.into());
    }
    record(desk, id, moderator, PARDON, "", None).await?;
    Ok(Done { reply: Reply::Pardoned(name), change: Some((id, Change::Pardoned)) })
}

pub(super) async fn report(
    desk: &mut Desk<'_>,
    me: AccountId,
    typed: &Name,
    reason: &ChatLine,
    heard: Option<Heard>,
) -> Outcome<Reply> {
    let Named { id, name } = accounts::other(desk, me, typed).await?;
    let select = query_scalar("SELECT about FROM reports WHERE reporter = $1 AND closed_by_name IS NULL");
    let open: Vec<i64> = select.bind(me.0).fetch_all(&mut *desk.sql).await?;
    if open.contains(&id.0) {
        return Err(Rejection::AlreadyReported(name).into());
    }
    if open.len() >= MAX_OPEN_REPORTS {
        return Err(Rejection::TooManyReports.into());
    }
    let count = query_scalar("UPDATE realm SET last_report = last_report + 1 RETURNING last_report");
    let number: i64 = count.fetch_one(&mut *desk.sql).await?;
    // A typed name can look like two, and the node knows only of those who have just been here.
    let lines = heard.filter(|heard| heard.from == id).map(|heard| heard.lines).unwrap_or_default();
    let heard = Vec::from_iter(lines.iter().map(ChatLine::as_str)).join("\n");
    let insert =
        query("INSERT INTO reports (id, reporter, about, reason, heard, made) VALUES ($1, $2, $3, $4, $5, $6)");
    insert
        .bind(number)
        .bind(me.0)
        .bind(id.0)
        .bind(reason.as_str())
        .bind(heard)
        .bind(desk.now)
        .execute(&mut *desk.sql)
        .await?;
    Ok(Reply::Reported(name))
}

async fn open_reports(desk: &mut Desk<'_>) -> Outcome<Reply> {
    let select = query_as(
        "SELECT reports.id, reporters.name, reported.name, reason, heard FROM reports
         JOIN accounts reporters ON reporters.id = reporter JOIN accounts reported ON reported.id = about
         WHERE closed_by_name IS NULL ORDER BY reports.id LIMIT $1",
    );
    let rows: Vec<(i64, String, String, String, String)> =
        select.bind(REPORTS_LISTED).fetch_all(&mut *desk.sql).await?;
    let entries = rows.into_iter().map(|(id, by, about, reason, heard)| ReportEntry {
        id: ReportId(id),
        by: Name::shortened(&by),
        about: Name::shortened(&about),
        reason: ChatLine::shortened(&reason),
        lines: heard.lines().map(ChatLine::shortened).collect(),
    });
    Ok(Reply::OpenReports(entries.collect()))
}

async fn close_report(desk: &mut Desk<'_>, moderator: &Name, id: ReportId) -> Outcome<Reply> {
    let update = query("UPDATE reports SET closed_by_name = $1 WHERE id = $2 AND closed_by_name IS NULL");
    match update.bind(moderator.as_str()).bind(id.0).execute(&mut *desk.sql).await?.rows_affected() {
        0 => Err(Rejection::NoSuchReport.into()),
        _ => Ok(Reply::ReportClosed(id)),
    }
}

async fn is_moderator(desk: &mut Desk<'_>, account: AccountId) -> Outcome<bool> {
    let select = query("SELECT 1 FROM accounts WHERE id = $1 AND is_moderator <> 0").bind(account.0);
    Ok(select.fetch_optional(&mut *desk.sql).await?.is_some())
}

async fn record(
    desk: &mut Desk<'_>,
    account: AccountId,
    moderator: &Name,
    kind: &str,
    reason: &str,
    ends: Option<Moment>,
) -> Outcome<()> {
    accounts::lock(desk, account).await?;
    let insert = query(
        "INSERT INTO rulings (account, number, moderator_name, kind, reason, made, ends)
         VALUES ($1, (SELECT COUNT(*) + 1 FROM rulings WHERE account = $1), $2, $3, $4, $5, $6)",
    );
    let insert = insert.bind(account.0).bind(moderator.as_str()).bind(kind).bind(reason);
    insert.bind(desk.now).bind(ends).execute(&mut *desk.sql).await?;
    Ok(())
}

fn kind_of(penalty: Penalty) -> &'static str {
    match penalty {
        Penalty::Mute => "mute",
        Penalty::Kick => "kick",
        Penalty::Ban => "ban",
    }
}
