//! The menu, `host` and `join`.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::bail;
use arena_coop::Player;
use arena_game::Controls;
use arena_view::Start;
use coop_client::{AccountProof, DataDir, DataError, Event, Options, Standing};

use crate::cli::PlayArgs;
use crate::page::Kh2Page;
use crate::terminal::{Interrupted, Terminal, quit_if_signalled};

pub(crate) enum Opening {
    Menu,
    Host { new: bool },
    Join(String, Option<AccountProof>),
    Watch(String),
}

pub(crate) fn run(args: PlayArgs, opening: Opening) -> anyhow::Result<()> {
    let options = args.options();
    let folder = args.folder.path()?;
    let windowed = !args.mode.headless && arena_view::has_display();
    let mut player = match open(&folder, options.clone()) {
        // Someone who started it with a double click has no terminal to read.
        Err(error) if windowed && matches!(opening, Opening::Menu) => {
            if !arena_view::ask(&error.to_string(), error.has_backup().then_some("Use the backup")).unwrap_or(false) {
                return Err(error.into());
            }
            Player::restore(&folder)?;
            open(&folder, options)?
        }
        other => other?,
    };
    player.arena.set_bot(args.mode.bot);
    let terminal = Terminal::new(args.mode.json, !windowed)?;
    if !windowed && !args.mode.headless {
        terminal.remark("There is no display, so this runs headless. Type /help for the commands.");
    }

    let (start, backlog) = match &opening {
        Opening::Menu => (Start::Menu, Vec::new()),
        Opening::Host { new } => {
            if *new {
                player.session.host_new_party();
            } else {
                player.session.host();
            }
            (Start::Playing, until_joined(&mut player, &terminal)?)
        }
        Opening::Join(code, proof) => {
            match proof {
                Some(proof) => player.session.join_account(code, proof.clone()),
                None => player.session.join(code),
            }
            (Start::Playing, until_joined(&mut player, &terminal)?)
        }
        Opening::Watch(code) => {
            player.session.watch(code);
            (Start::Playing, until_joined(&mut player, &terminal)?)
        }
    };
    let tend = move |player: &mut Player, events: &[Event]| {
        for event in events.iter() {
            terminal.show(event);
        }
        terminal.feed(player);
    };
    if windowed {
        arena_view::play(&mut player, start, args.mode.graphics, Some(Box::new(Kh2Page::new(&folder))), backlog, tend)?;
    } else {
        run_headless(&mut player, |player, events| {
            tend(player, events);
            ControlFlow::<()>::Continue(())
        });
    }
    Ok(())
}

fn open(folder: &Path, options: Options) -> Result<Player, DataError> {
    let data = DataDir::open(folder)?;
    data.start_logging(&["arena", "kh2"])?;
    Player::open(data, options)
}

/// Console lines wait until then, so that a script's first command reaches the party.
fn until_joined(player: &mut Player, terminal: &Terminal) -> anyhow::Result<Vec<Event>> {
    let mut backlog = Vec::new();
    let joining = player.hud().standing == Standing::Joining;
    let outcome = run_headless(player, |player, events| {
        quit_if_signalled(player);
        // A guest's first zone is the party's, not the one in which they waited.
        let guest_waits = |event: &Event| joining && matches!(event, Event::ZoneEntered { .. });
        let is_in = |event: &Event| matches!(event, Event::Joined | Event::LoggedIn { .. });
        let joined = events.iter().position(is_in).unwrap_or(events.len());
        for (_, event) in events.iter().enumerate().filter(|&(index, event)| index > joined || !guest_waits(event)) {
            terminal.show(event);
        }
        backlog.extend_from_slice(events);
        match events.iter().find(|event| is_in(event) || matches!(event, Event::Refused { .. })) {
            Some(outcome) => ControlFlow::Break(outcome.clone()),
            None => ControlFlow::Continue(()),
        }
    });
    match outcome {
        None => bail!(Interrupted),
        Some(Event::Refused { message, .. }) => bail!(message),
        Some(_) => Ok(backlog),
    }
}

/// Plays at 60 frames a second, until `tend` breaks or the player quits. `tend` gets each frame's events.
pub(crate) fn run_headless<T>(
    player: &mut Player,
    mut tend: impl FnMut(&mut Player, &[Event]) -> ControlFlow<T>,
) -> Option<T> {
    loop {
        std::thread::sleep(player.until_next_frame());
        // One more frame follows a quit, so that the commands before it are answered.
        let quitting = player.is_quitting();
        player.frame(Controls::default());
        let events: Vec<_> = std::iter::from_fn(|| player.session.poll_event()).collect();
        if let ControlFlow::Break(result) = tend(player, &events) {
            return Some(result);
        }
        if quitting {
            return None;
        }
    }
}
