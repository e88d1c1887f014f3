//! `kh2coop-lab sim`: plays the scenarios' seeds on every core, and adds up what they have met.

use std::collections::BTreeSet;
use std::ops::Range;
use std::process::ExitCode;
use std::sync::Mutex;

use coop_sim::Tally;
use kh2coop_lab::SCENARIOS;

/// A run of this many seeds that never meets what a scenario is for has tested too little.
const ENOUGH_SEEDS: u64 = 50;

pub(crate) fn play(seeds: Range<u64>, only: &[String], json: bool) -> ExitCode {
    let chosen = || SCENARIOS.into_iter().filter(|(name, _)| only.is_empty() || only.iter().any(|it| it == name));
    let count = seeds.end - seeds.start;
    let queue = Mutex::new(seeds);
    let results = Mutex::new(Vec::new());
    let work = || {
        while let Some(seed) = queue.lock().map_or(None, |mut seeds| seeds.next()) {
            for (name, scenario) in chosen() {
                let result = std::panic::catch_unwind(|| scenario(seed).map_err(|failure| failure.to_string()));
                let result = result.unwrap_or_else(|_| Err("with a panic".into())).map_err(|failure| {
                    eprintln!("Seed {seed} of {name} failed {failure}. Replay it with: kh2coop-lab sim --seeds {seed}..={seed} --only {name}");
                    seed
                });
                results.lock().expect("a seed's panic is caught").push(result);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let results = results.into_inner().expect("a seed's panic is caught");
    let failed: BTreeSet<_> = results.iter().filter_map(|result| result.err()).collect();
    let Tally {
        hand_overs,
        hand_overs_with_claims,
        successions,
        merges,
        paid_runs,
        layouts,
        decisions,
        knocks,
        restores,
    } = results.into_iter().flatten().sum();
    if json {
        let summary = serde_json::json!({
            "seeds": count, "failures": failed.len(), "failed_seeds": failed, "hand_overs": hand_overs,
            "hand_overs_with_claims": hand_overs_with_claims, "successions": successions, "merges": merges,
            "paid_runs": paid_runs, "layouts": layouts, "decisions": decisions, "knocks": knocks,
            "restores": restores,
        });
        println!("{summary}");
    } else {
        println!("{count} seeds, {} failures", failed.len());
        println!(
            "{hand_overs} hand-overs, {hand_overs_with_claims} with claims in flight, {successions} successions, {merges} merges, \
             {paid_runs} paid runs, {layouts} layouts saved, {decisions} decisions, {knocks} calls at the door, \
             {restores} backups restored"
        );
    }
    let needed = [
        ("arena-roam", "hand-over with claims in flight", hand_overs_with_claims),
        ("arena-chaos", "succession", successions),
        ("arena-chaos", "merge", merges),
        ("arena-chaos", "confirmed decision", decisions),
        ("arena-chaos", "restored backup", restores),
        ("arena-party", "paid run", paid_runs),
        ("arena-party", "saved layout", layouts),
        ("server-chaos", "call at the door", knocks),
        ("kh2-chaos", "succession", successions),
        ("kh2-chapter", "succession", successions),
    ];
    let is_missing = |&(scenario, _, seen): &(&str, _, u64)| seen == 0 && chosen().any(|(name, _)| name == scenario);
    if let Some((_, what, _)) = needed.into_iter().find(is_missing).filter(|_| count >= ENOUGH_SEEDS) {
        eprintln!("No seed met a {what}, so the scenarios no longer test that. Make their faults harsher.");
        return ExitCode::FAILURE;
    }
    if failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
