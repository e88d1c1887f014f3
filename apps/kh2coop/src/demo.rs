//! `demo`: a host and two bots, each with its own engine, joined over QUIC on loopback.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use arena_coop::Player;
use arena_game::{Character, WAVES};
use arena_view::Start;
use coop_client::{DataDir, Event, Network, Options};

use crate::cli::Mode;
use crate::play::run_headless;
use crate::terminal::{Interrupted, Terminal, quit_if_signalled};

const PLAYERS: usize = Character::ALL.len();
const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);
/// Several times what the bots need.
const TIME_LIMIT: Duration = Duration::from_secs(180);

/// What the three games saw.
#[derive(Default)]
struct Tally {
    /// In the host's game.
    kills: AtomicUsize,
    desyncs: AtomicUsize,
    /// Games in which the encounter was cleared.
    cleared: AtomicUsize,
}

impl Tally {
    fn count(&self, events: &[Event], is_host: bool) {
        for event in events {
            match event {
                Event::EnemyDied { .. } if is_host => self.kills.fetch_add(1, Relaxed),
                Event::Desync { .. } => self.desyncs.fetch_add(1, Relaxed),
                Event::EncounterCleared { .. } => self.cleared.fetch_add(1, Relaxed),
                _ => 0,
            };
        }
    }
}

pub(crate) fn run(mode: Mode) -> anyhow::Result<()> {
    let mut terminal = Terminal::new(mode.json, false)?;
    let folder =
        tempfile::tempdir().context("Could not make a temporary folder for the demo. Check that the disk has room.")?;
    let windowed = !mode.headless && arena_view::has_display();
    let [host, guests @ ..] = Character::ALL.map(|character| open(folder.path(), character));
    let mut host = host?;
    let guests = guests.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
    host.arena.set_bot(mode.bot);
    host.session.host();
    let answer = |event: &Event| match event {
        Event::Invite { code, .. } => Some(Ok(code.clone())),
        Event::Refused { message, .. } => Some(Err(anyhow::anyhow!(message.clone()))),
        _ => None,
    };
    let code = run_headless(&mut host, |host, events| {
        quit_if_signalled(host);
        events.iter().find_map(answer).map_or(Continue(()), Break)
    });
    let code = code.ok_or(Interrupted)??;

    let tally = Tally::default();
    let over = AtomicBool::new(false);
    let finished = std::thread::scope(|scope| {
        for mut guest in guests {
            let code = &code;
            let tally = &tally;
            let over = &over;
            scope.spawn(move || {
                guest.arena.set_bot(true);
                guest.session.join(code);
                run_headless(&mut guest, |_, events| {
                    tally.count(events, false);
                    if over.load(Relaxed) { Break(()) } else { Continue(()) }
                })
            });
        }
        let shown = windowed.then(|| show(&mut host, &mut terminal, &tally, mode));
        match &shown {
            Some(Err(error)) => terminal.remark(&format!("{error}\nThree bots play instead.")),
            None if !mode.headless => terminal.remark("There is no display, so three bots play."),
            None => terminal.remark("Three bots play."),
            Some(Ok(())) => {}
        }
        let finished = matches!(shown, Some(Ok(()))) || narrate(&mut host, &terminal, &tally);
        over.store(true, Relaxed);
        finished
    });

    let kills = tally.kills.into_inner();
    let desyncs = tally.desyncs.into_inner();
    let summary = serde_json::json!({ "event": "summary", "players": PLAYERS, "kills": kills, "desyncs": desyncs });
    terminal.print(&summary, &format!("{PLAYERS} players, {kills} kills, {desyncs} desyncs."));
    ensure!(
        finished,
        "The bots did not clear the encounter within {TIME_LIMIT:?}. Close other programs and try again."
    );
    ensure!(
        desyncs == 0,
        "The games fell out of step, which is a fault in kh2coop. Please report it with the output above."
    );
    Ok(())
}

fn open(folder: &Path, character: Character) -> anyhow::Result<Player> {
    let mut options = Options::new(Network::Local);
    options.name = Some(character.name().into());
    let mut player = Player::open(DataDir::open(&folder.join(character.name()))?, options)?;
    player.arena.choose(character);
    Ok(player)
}

/// A bot takes no doors, so the demo proposes for it, once, when everyone is there.
fn propose_once(host: &mut Player, proposed: &mut bool) {
    if !*proposed && host.hud().members.iter().filter(|member| member.zone == "hideout").count() == PLAYERS {
        *proposed = true;
        host.command("/propose arena");
    }
}

fn show(host: &mut Player, terminal: &mut Terminal, tally: &Tally, mode: Mode) -> Result<(), arena_view::WindowError> {
    let mut proposed = !mode.bot;
    arena_view::play(host, Start::Demo, mode.graphics, None, Vec::new(), move |host, events| {
        let terminal = &mut *terminal;
        tally.count(events, true);
        for event in events.iter() {
            terminal.show(event);
        }
        terminal.feed(host);
        propose_once(host, &mut proposed);
    })
}

/// Returns whether it ended well: with the encounter cleared in all three games, or at the player's wish.
fn narrate(host: &mut Player, terminal: &Terminal, tally: &Tally) -> bool {
    host.arena.set_bot(true);
    let start = Instant::now();
    let mut last_line = Instant::now();
    let mut proposed = false;
    let outcome = run_headless(host, |host, events| {
        tally.count(events, true);
        for event in events.iter() {
            terminal.show(event);
        }
        terminal.feed(host);
        propose_once(host, &mut proposed);
        if last_line.elapsed() >= PROGRESS_INTERVAL {
            last_line = Instant::now();
            terminal.remark(&progress(host, start.elapsed()));
        }
        let cleared = tally.cleared.load(Relaxed) == PLAYERS;
        if cleared || start.elapsed() > TIME_LIMIT { Break(cleared) } else { Continue(()) }
    });
    outcome.unwrap_or(true)
}

fn progress(host: &Player, elapsed: Duration) -> String {
    let stage = &host.arena.world().stage;
    let life: u32 = stage.enemies.iter().map(|enemy| enemy.hp).sum();
    let party: Vec<_> = host.hud().members.iter().map(|it| format!("{} {:>3}", it.name, it.avatar.hp.now)).collect();
    let seconds = elapsed.as_secs();
    let wave = stage.progress.wave;
    let enemies = stage.enemies.len();
    format!("{seconds:>3} s | wave {wave}/{WAVES} | enemies {enemies}, HP {life:>4} | {}", party.join(", "))
}
