//! Stdin, stdout and Ctrl-C.

use std::io::{BufRead, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use arena_coop::Player;
use coop_client::Event;

/// More than the console takes, so that a line which is cut here is still refused there.
const LONGEST_READ: u64 = 8192;
const LINES_PER_FRAME: usize = 32;

pub(crate) struct Terminal {
    json: bool,
    lines: Receiver<String>,
}

impl Terminal {
    /// Ctrl-C becomes `/quit`, so that the party is told. Stdin is read only if `reads_stdin`; its end changes nothing.
    pub(crate) fn new(json: bool, reads_stdin: bool) -> anyhow::Result<Self> {
        let (sender, lines) = sync_channel(LINES_PER_FRAME);
        let (interrupts, mut interrupted) = (sender.clone(), None);
        ctrlc::set_handler(move || {
            // A second one ends a quit that hangs. Two in one instant are one, sent to both the process and its group.
            if interrupted.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(500) {
                std::process::exit(1);
            }
            interrupts.send("/quit".into()).ok();
        })?;
        if reads_stdin {
            std::thread::spawn(move || read_lines(std::io::stdin().lock(), &sender));
        }
        Ok(Self { json, lines })
    }

    /// Hands the player what has been typed.
    pub(crate) fn feed(&self, player: &mut Player) {
        self.lines.try_iter().take(LINES_PER_FRAME).for_each(|line| player.command(&line));
    }

    pub(crate) fn show(&self, event: &Event) {
        if self.json || !event.is_for_scripts() {
            self.print(event, event);
        }
    }

    /// Prints `json` for scripts or `text` for people. A reader who has gone is no reason to stop playing.
    pub(crate) fn print(&self, json: &impl serde::Serialize, text: &impl std::fmt::Display) {
        let line = if self.json { serde_json::to_string(json).unwrap_or_default() } else { text.to_string() };
        writeln!(std::io::stdout(), "{line}").ok();
    }

    /// Prints something that only people need.
    pub(crate) fn remark(&self, text: &str) {
        match self.json {
            true => writeln!(std::io::stderr(), "{text}").ok(),
            false => writeln!(std::io::stdout(), "{text}").ok(),
        };
    }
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
