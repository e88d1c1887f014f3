//! Makes the codec's priors from recordings of play. No benchmark scores a seed that is used here.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use coop_party::{Listener, TokenCounts};
use coop_sim::Conditions;

use super::{Crowd, Table};

const FIRST_SEED: u64 = 1000;
/// Bytes a second: few enough that poses have to wait.
const CAP: u32 = 7000;
/// Each is in another of the codec's classes of span.
const ROUND_TRIPS_MS: [u64; 4] = [10, 50, 110, 220];

/// The text of `priors.txt`.
pub fn train() -> Result<String> {
    let mut counts = TokenCounts::default();
    let mut seeds = FIRST_SEED..;
    for link in ROUND_TRIPS_MS.map(|round_trip| Conditions::new(round_trip, 2)) {
        let crowds = [(Crowd::Busy, None), (Crowd::Calm, None), (Crowd::Busy, Some(CAP))];
        for ((crowd, cap), seed) in crowds.into_iter().zip(&mut seeds) {
            let mut table = Table::replaying(&Arc::new(crowd.trace(seed, 20)), seed, link)?;
            table.cap = cap;
            while !table.is_over() {
                table.frame();
            }
            count(table, &mut counts)?;
        }
        for ((mode, tier, seconds), seed) in
            [("arena", 3, 50), ("rift", 3, 90), ("reality", 10, 200)].into_iter().zip(&mut seeds)
        {
            let mut table = Table::of_heroes(seed, link, tier)?;
            table.start_run(mode, tier)?;
            table.run_for(Duration::from_secs(seconds));
            count(table, &mut counts)?;
        }
    }
    Ok(counts.priors())
}

/// Of one guest's link, both ways.
fn count<G>(table: Table<G>, counts: &mut TokenCounts) -> Result<()> {
    let mut listeners = BTreeMap::<_, Listener>::new();
    for datagram in table.overheard.into_iter().flatten().filter(|it| it.player == 1) {
        listeners.entry(datagram.to_hub).or_default().hear(&datagram.bytes, counts)?;
    }
    Ok(())
}
