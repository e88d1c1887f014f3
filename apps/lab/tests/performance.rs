//! The figures of `docs/performance.md` that are exact: bytes, delays on a made-up clock, and allocations.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use coop_sim::Conditions;
use kh2coop_lab::bench::*;

fn trace(crowd: Crowd) -> Arc<Trace> {
    Arc::new(crowd.trace(1, 40))
}

fn rough() -> Conditions {
    Conditions { jitter: Duration::from_millis(30), ..Conditions::new(100, 5) }
}

#[test]
fn each_trace_costs_what_the_docs_say_and_arrives_true_and_fresh() {
    let results = [Crowd::Busy, Crowd::Calm, Crowd::Boss].map(|crowd| traffic(&trace(crowd), None).unwrap());
    assert_eq!(results.map(|it| it.wire_bytes_per_second), [9860, 5172, 3428]);
    for it in results {
        assert!((0.5..0.87).contains(&it.max_position_error), "{it:?}");
        assert!((50.0..80.0).contains(&it.staleness_ms_mean) && it.staleness_ms_p99 < 140.0, "{it:?}");
    }
}

#[test]
fn the_arena_costs_what_the_docs_say() {
    assert_eq!(idle_bytes().unwrap(), 297);
    // Bots take another way where a system's sines differ in the last digit, so these are exact only on one machine.
    let reality = reality_bytes(1).unwrap();
    assert!(reality.iter().all(|bytes| (2500..3200).contains(bytes)), "{reality:?}");
}

#[test]
fn a_boss_that_makes_6000_script_calls_a_second_costs_a_guest_under_12_kb() {
    let bytes = busy_boss_bytes().unwrap();
    assert!((3000..12_000).contains(&bytes), "{bytes}");
}

#[test]
fn under_a_cap_the_near_come_first_and_nobody_starves() {
    let it = traffic(&trace(Crowd::Busy), Some(6000)).unwrap();
    assert!((5000..6000).contains(&it.wire_bytes_per_second) && it.max_position_error < 0.87, "{it:?}");
    assert!(it.near_staleness_ms_mean < 0.8 * it.staleness_ms_mean && it.staleness_ms_max < 1500.0, "{it:?}");
}

#[test]
fn a_puppet_adds_at_most_40_ms_on_a_clean_link_and_110_on_a_rough_one_and_seldom_starves() {
    for seed in 1..=2 {
        for (link, most) in [(Conditions::new(100, 0), 40), (rough(), 110)] {
            let it = puppet_delay(seed, link, None).unwrap();
            assert!(it.added <= Duration::from_millis(most) && (0.01..1.0).contains(&it.starved_percent), "{it:?}");
        }
    }
}

#[test]
fn only_jitter_buys_extra_snapshots_and_a_narrow_link_gives_them_up() {
    let upload = |link, cap| puppet_delay(1, link, cap).unwrap().upload;
    assert!(upload(USUAL_LINK, None) < 2400.0);
    assert!(upload(rough(), None) > 4000.0);
    let narrow = upload(rough(), Some(3000));
    assert!(narrow < 3000.0, "{narrow}");
}

#[test]
fn guests_are_one_party_within_3_s_of_their_hosts_death() {
    for seed in 1..=4 {
        let time = time_to_regroup(seed).unwrap();
        assert!(time <= Duration::from_secs(3), "{time:?}");
    }
}

#[test]
fn at_most_42_of_96_outages_replace_a_host_who_is_alive() {
    let counts = false_hand_overs().unwrap();
    assert!(counts.into_iter().sum::<u32>() <= 42, "{counts:?}");
}

#[test]
fn in_steady_play_no_member_allocates() {
    thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });
    let mut table = Table::replaying(&trace(Crowd::Busy), 1, Conditions::new(100, 0)).unwrap();
    table.meter = |work| ALLOCATIONS.set(ALLOCATIONS.get() + allocation_counter::measure(work).count_total);
    table.run_for(Duration::from_secs(5));
    assert!(ALLOCATIONS.take() > 0, "filling the jitter buffers does allocate");
    table.run_for(Duration::from_secs(20));
    assert_eq!(ALLOCATIONS.get(), 0);
}

fn csv() -> String {
    let mut bytes = Vec::new();
    Crowd::Boss.trace(1, 1).write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_trace_reads_the_same_however_it_was_saved() {
    let text = csv();
    let folder = tempfile::tempdir().unwrap();
    let (header, rows) = text.split_once('\n').unwrap();
    let reversed = Vec::from_iter([header].into_iter().chain(rows.lines().rev())).join("\n");
    let utf16 = "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{FEFF}{}\r\n,,,,\r\n", text.replace('\n', "\r\n")),
        text.replace(',', " , ").to_uppercase(),
        reversed,
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        std::fs::write(folder.path().join("trace.csv"), bytes).unwrap();
        assert!(Trace::load(&folder.path().join("trace.csv")).unwrap() == Crowd::Boss.trace(1, 1));
    }
}

#[test]
fn a_trace_that_cannot_be_used_says_why() {
    let text = csv();
    let lines = |count| text.lines().take(count).flat_map(|line| [line, "\n"]).collect::<String>();
    for (text, why) in [
        (String::new(), "must name the columns"),
        (text.replace(',', ";"), "with commas between"),
        (lines(3), "frame 0 has 2 actors"),
        (lines(20), "missing or repeated at frame 1, actor 4"),
        (lines(31), "shorter than a second"),
        (lines(2) + "0,1,NaN,0,0,0,0,0,1", "line 3 has a position"),
        (lines(2) + "0,1,far,0,0,0,0,0,1", "line: 3"),
    ] {
        let error = format!("{:#}", Trace::parse(&text).map(drop).unwrap_err());
        assert!(error.contains(why), "{error}");
    }
}
