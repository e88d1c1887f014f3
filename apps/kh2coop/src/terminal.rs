//! Stdin, stdout and stop signals. Nothing here makes the game wait.

use std::io::{BufRead, IsTerminal, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use arena_coop::Player;
use coop_client::{AccountProof, Event};

/// More than the console takes, so that a line which is cut here is still refused there.
const LONGEST_READ: u64 = 8192;
const LINES_PER_FRAME: usize = 32;

pub(crate) struct Terminal {
    json: bool,
    lines: Receiver<String>,
}

impl Terminal {
    /// Stdin is read only if `reads_stdin`; its end changes nothing. From now on a stop signal does not end the
    /// process, so whatever waits must call [`Self::feed`] or [`quit_if_signalled`].
    pub(crate) fn new(json: bool, reads_stdin: bool) -> anyhow::Result<Self> {
        coop_process::on_stop_signal(|| {})?;
        let (sender, lines) = sync_channel(LINES_PER_FRAME);
        if reads_stdin {
            std::thread::spawn(move || read_lines(std::io::stdin().lock(), &sender));
        }
        Ok(Self { json, lines })
    }

    /// Hands the player what has been typed.
    pub(crate) fn feed(&self, player: &mut Player) {
        for line in self.lines.try_iter().take(LINES_PER_FRAME) {
            player.command(&line);
        }
        quit_if_signalled(player);
    }

    pub(crate) fn show(&self, event: &Event) {
        if self.json || !event.is_for_scripts() {
            self.print(event, event);
        }
    }

    /// Prints `json` for scripts or `text` for people.
    pub(crate) fn print(&self, json: &impl serde::Serialize, text: &impl std::fmt::Display) {
        let line = if self.json { serde_json::to_string(json).unwrap_or_default() } else { text.to_string() };
        coop_process::stdout().line(line);
    }

    /// Prints something that only people need.
    pub(crate) fn remark(&self, text: &str) {
        let output = if self.json { coop_process::stderr() } else { coop_process::stdout() };
        output.line(text);
    }
}

/// A stop signal acts as `/quit`, so that the party is told.
pub(crate) fn quit_if_signalled(player: &mut Player) {
    if coop_process::was_asked_to_stop() && !player.is_quitting() {
        player.command("/quit");
    }
}

/// A stop signal came before the command had got into its party.
#[derive(Debug, thiserror::Error)]
#[error("Interrupted.")]
pub(crate) struct Interrupted;

/// It is no argument, as those are seen by other programs and kept by shells.
pub(crate) fn ask_for_recovery_phrase() -> std::io::Result<AccountProof> {
    if std::io::stdin().is_terminal() {
        coop_process::stderr().line("Type the twelve words of your recovery phrase, and press Enter.");
    }
    let mut line = Vec::new();
    std::io::stdin().lock().take(LONGEST_READ).read_until(b'\n', &mut line)?;
    Ok(AccountProof::RecoveryPhrase(String::from_utf8_lossy(&line).into()))
}

fn read_lines(mut input: impl BufRead, lines: &SyncSender<String>) {
    loop {
        let mut line = Vec::new();
        if !matches!(input.by_ref().take(LONGEST_READ).read_until(b'\n', &mut line), Ok(1..)) {
            return;
        }
        let cut = line.len() as u64 == LONGEST_READ && !line.ends_with(b"\n");
        if lines.send(String::from_utf8_lossy(&line).into()).is_err() || (cut && input.skip_until(b'\n').is_err()) {
            return;
        }
    }
}
