//! The lines that pass between the process and the test that drives it.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use kh2_standin::{Game, Trap};
use serde_json::{Value, json};

use crate::os;

const TRAP_EXIT_CODE: u32 = 86;
const CRASH_IN: &str = "crash in ";
const JOIN_GAME: &str = "join game ";
const QUIT: &str = "quit";

pub(crate) struct Console(Receiver<String>);

impl Console {
    pub(crate) fn open() -> Self {
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let input = io::stdin().lines().map_while(Result::ok);
            input.chain([QUIT.to_owned()]).try_for_each(|line| sender.send(line))
        });
        Self(lines)
    }

    /// Obeys the lines that have arrived.
    pub(crate) fn serve(&self, game: &Game) {
        for line in self.0.try_iter() {
            match line.trim() {
                "status" => print(&json!({ "status": game.status() })),
                "steam" => print(&json!({ "offered": os::offered_to_friends() })),
                line if line.starts_with(JOIN_GAME) => os::join_game(&line[JOIN_GAME.len()..]),
                line if line.starts_with(CRASH_IN) => match line[CRASH_IN.len()..].parse() {
                    Ok(rva) => os::crash_in(rva),
                    Err(error) => print(&json!({ "error": format!("{line}: {error}") })),
                },
                QUIT => os::exit(0),
                line => match serde_json::from_str(line) {
                    Ok(command) => game.command(command),
                    Err(error) => print(&json!({ "error": format!("{line}: {error}") })),
                },
            }
        }
    }
}

pub(crate) fn trap(trap: Trap, detail: &str) -> ! {
    print(&json!({ "trap": trap, "detail": detail }));
    os::exit(TRAP_EXIT_CODE)
}

/// Ends the process because the stand-in itself cannot go on.
pub(crate) fn fail(reason: &str) -> ! {
    print(&json!({ "error": reason }));
    os::exit(1)
}

fn print(value: &Value) {
    // One write, so that a plugin's own output cannot land inside the line. If nobody reads, nobody can be told.
    let _ = io::stdout().write_all(format!("{value}\n").as_bytes());
}
