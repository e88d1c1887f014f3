//! `kh2coop-lab realm-soak`: bots play on three real nodes and PostgreSQL, all of which are upset in turn.
//!
//! Each bot keeps its own account of what it should have. At the end that is compared with the database's rows.

mod bot;
mod upheaval;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use coop_net::Clock;

pub(crate) use self::bot::Bot;
use self::upheaval::Realm;
use crate::load;
use crate::pacer::Pacer;

/// For the last fault and the last runs to end.
const CALMING_LIMIT: Duration = Duration::from_mins(4);
/// All that is owed has been stored by then.
const QUIET: Duration = Duration::from_secs(10);

pub(crate) fn run(server: &Path, count: u16, length: Duration) -> Result<()> {
    let mut realm = Realm::start(server)?;
    let clock = Clock::start();
    let codes = realm.codes();
    let bots = (0..count).zip(codes.iter().cycle()).map(|(number, code)| Bot::log_in(clock, code, number));
    let mut bots = bots.collect::<Result<Vec<_>>>()?;
    let mut pacer = Pacer::new(clock);
    let mut play = |bots: &mut [Bot], is_ending: bool| {
        pacer.wait();
        bots.iter_mut().try_for_each(|bot| bot.frame(clock.now(), is_ending))
    };
    let faults = std::thread::scope(|scope| {
        let upsetting = scope.spawn(|| realm.upset_for(length));
        while !upsetting.is_finished() {
            play(&mut bots, false)?;
        }
        upsetting.join().expect("it does not panic")
    })?;

    let deadline = clock.now() + CALMING_LIMIT;
    let mut last_stir = clock.now();
    while clock.now() - last_stir < QUIET {
        ensure!(clock.now() < deadline, "Not every bot has come back to the plaza.");
        play(&mut bots, true)?;
        if !bots.iter().all(Bot::is_at_rest) {
            last_stir = clock.now();
        }
    }
    let mut wrong = 0;
    for bot in &bots {
        let stored = serde_json::from_str(&realm.stored_profile(bot.name())).context("A profile is missing.")?;
        if let Err(difference) = bot.check(&stored) {
            eprintln!("{}: {difference}", bot.name());
            wrong += 1;
        }
    }
    println!("{faults}");
    println!("{}", bot::summary(&bots));
    println!("{} of {count} characters agree with their accounts.", usize::from(count) - wrong);
    load::hang_up(bots.into_iter().map(Bot::into_link));
    ensure!(wrong == 0, "The realm has lost or doubled something.");
    Ok(())
}
