//! Three bots play for half an hour on a bad network, and lose their links again and again.

mod evening;
mod memory;
mod probe;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use self::evening::Evening;
use super::lan::Conditions;
use super::party::{NAMES, Party};
use crate::folders::receipts;
use crate::process::Process;

const CONDITIONS: Conditions = Conditions { round_trip: Duration::from_millis(150), loss_percent: 5 };

#[test]
#[ignore = "takes 30 minutes, and needs root, nftables, VDE and ping; `cargo xtask soak` runs it"]
fn three_bots_on_a_bad_network_end_in_agreement_with_flat_memory() {
    let minutes: u64 = std::env::var("KH2COOP_SOAK_MINUTES").map_or(30, |it| it.parse().expect("whole minutes"));
    let root = tempfile::tempdir().unwrap().keep();
    println!("a soak of {minutes} minutes; if it fails, its logs and reports stay in {}", root.display());
    let mut evening = Evening::new(Party::gather(&root, CONDITIONS));
    for round in 0.. {
        evening.play_round(round);
        if evening.start.elapsed() >= Duration::from_secs(60 * minutes) {
            break;
        }
    }
    evening.truce();
    let length = evening.start.elapsed();
    println!("all three agree after {} s", length.as_secs());

    let mut faults = [evening.probe.judge(CONDITIONS), evening.memory.judge(length), judge_play(&mut evening)].concat();
    for (player, name) in evening.party.players.iter_mut().zip(NAMES) {
        player.quit();
        faults.extend(judge_rewards(player, name, &root));
    }
    assert_eq!(faults, [""; 0]);
    std::fs::remove_dir_all(root).unwrap();
}

/// Prints what happened, and returns what should have and did not.
fn judge_play(evening: &mut Evening) -> Vec<String> {
    let desyncs = evening.desyncs();
    let tally = &mut evening.tally;
    let players = &evening.party.players;
    let fewest = |kind| players.iter().map(|player| player.all(kind, "event").len()).min().unwrap();
    let counts = [
        ("fights cleared, by whoever saw fewest", fewest("encounter_cleared")),
        ("zones entered, by whoever entered fewest", fewest("zone_entered")),
        ("reconnects", tally.reunions.len()),
        ("successions", tally.successions),
        ("truces among enemies", tally.truces.len()),
    ];
    for (what, count) in counts.iter() {
        println!("{what}: {count}");
    }
    let mut faults: Vec<_> = counts.iter().filter(|it| it.1 == 0).map(|(what, _)| format!("no {what}")).collect();
    for (what, times) in [("a link came back", &mut tally.reunions), ("a truce began", &mut tally.truces)] {
        times.sort();
        if let Some(slowest) = times.last() {
            println!("agreement after {what}: median {:.1?}, slowest {slowest:.1?}", times[times.len() / 2]);
        }
    }

    let reloads = players.iter().zip(NAMES).flat_map(|(player, name)| {
        let own = format!("{name}'s game was out of step");
        player.all("notice", "message").into_iter().filter(move |notice| notice.contains(&own))
    });
    println!("desync events: {}, of which repaired: {}; reloads: {}", desyncs.len(), tally.repaired, reloads.count());
    for message in desyncs.iter() {
        println!("  {message}");
    }
    faults.extend((desyncs.len() > tally.repaired).then(|| "a desync was not repaired".into()));
    faults.extend(players.iter().flat_map(|player| player.all("left", "message")));
    faults
}

fn judge_rewards(player: &Process, name: &str, root: &Path) -> Option<String> {
    let file: Value = serde_json::from_slice(&std::fs::read(root.join(name).join("profile.json")).unwrap()).unwrap();
    let announced = player.all("reward", "id");
    let receipts = receipts(&root.join(name)).len();
    let distinct = BTreeSet::from_iter(&announced).len();
    let paid = &file["profile"]["prizes"];
    println!("{name}: {} rewards announced, {distinct} distinct, {receipts} receipts, {paid} paid", announced.len());
    let once = receipts > 0 && [announced.len(), distinct] == [receipts; 2] && *paid == receipts;
    (!once).then(|| format!("{name} does not hold each reward once"))
}
