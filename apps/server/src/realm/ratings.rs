//! Duelists' ratings, by Glicko-2 with each duel as its own period, and the ladder.

use coop_realm::{AccountId, DuelId, Ladder, Name, Rung};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};
use sqlx::{query, query_as};

use super::accounts;
use super::clerk::{Desk, Outcome};

const RUNGS: i64 = 10;
const MILLION: f64 = 1e6;

/// A duel with an account that has been deleted meanwhile is not rated.
pub(super) async fn record(
    desk: &mut Desk<'_>,
    id: DuelId,
    mut duelists: [AccountId; 2],
    winner: Option<AccountId>,
) -> Outcome<()> {
    // Two nodes that lock the same two accounts must do so in one order.
    duelists.sort_unstable();
    for account in duelists {
        if accounts::lock(desk, account).await?.is_none() {
            return Ok(());
        }
    }
    let insert = query("INSERT INTO duels (id) VALUES ($1) ON CONFLICT (id) DO NOTHING").bind(id.0);
    if insert.execute(&mut *desk.sql).await?.rows_affected() == 0 {
        return Ok(());
    }
    let [first, second] = duelists;
    let outcome = match winner {
        Some(winner) if winner == first => Outcomes::WIN,
        Some(_) => Outcomes::LOSS,
        None => Outcomes::DRAW,
    };
    let rated = glicko2(&read(desk, first).await?, &read(desk, second).await?, &outcome, &Glicko2Config::new());
    write(desk, first, rated.0, winner).await?;
    write(desk, second, rated.1, winner).await
}

pub(super) async fn ladder(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Ladder> {
    let select = query_as(
        "SELECT name, rating, wins, losses FROM ratings JOIN accounts ON id = account ORDER BY rating DESC LIMIT $1",
    );
    let top = select.bind(RUNGS).fetch_all(&mut *desk.sql).await?.into_iter().map(rung).collect();
    Ok(Ladder { top, own: rung_of(desk, me).await? })
}

pub(super) async fn rung_of(desk: &mut Desk<'_>, account: AccountId) -> Outcome<Option<Rung>> {
    let select = query_as("SELECT name, rating, wins, losses FROM ratings JOIN accounts ON id = account WHERE id = $1");
    Ok(select.bind(account.0).fetch_optional(&mut *desk.sql).await?.map(rung))
}

fn rung((name, rating, wins, losses): (String, i64, i64, i64)) -> Rung {
    Rung { name: Name::shortened(&name), rating: (rating as f64 / MILLION).round() as i64, wins, losses }
}

async fn read(desk: &mut Desk<'_>, account: AccountId) -> Outcome<Glicko2Rating> {
    let select = query_as::<_, (i64, i64, i64)>("SELECT rating, deviation, volatility FROM ratings WHERE account = $1");
    let Some(row) = select.bind(account.0).fetch_optional(&mut *desk.sql).await? else {
        return Ok(Glicko2Rating::new());
    };
    let [rating, deviation, volatility] = <[i64; 3]>::from(row).map(|millionths| millionths as f64 / MILLION);
    Ok(Glicko2Rating { rating, deviation, volatility })
}

async fn write(
    desk: &mut Desk<'_>,
    account: AccountId,
    rated: Glicko2Rating,
    winner: Option<AccountId>,
) -> Outcome<()> {
    let mut upsert = query(
        "INSERT INTO ratings (account, rating, deviation, volatility, wins, losses) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (account) DO UPDATE SET rating = $2, deviation = $3, volatility = $4,
             wins = ratings.wins + $5, losses = ratings.losses + $6",
    )
    .bind(account.0);
    for value in [rated.rating, rated.deviation, rated.volatility] {
        upsert = upsert.bind((value * MILLION).round() as i64);
    }
    let wins = i64::from(winner == Some(account));
    let losses = i64::from(winner.is_some_and(|winner| winner != account));
    upsert.bind(wins).bind(losses).execute(&mut *desk.sql).await?;
    Ok(())
}
