//! The game's thread.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{env, thread};

use kh2_standin::{Game, Options, Trap};

use crate::console::{self, Console};
use crate::os::{self, Process, Window};
use crate::{keyboard, view};

/// Calls nest through hooks, and unoptimised frames are large.
const STACK_SIZE: usize = 16 << 20;

thread_local! {
    static GAME: OnceCell<Game> = const { OnceCell::new() };
}

pub(crate) fn start(call_site_lead: u32) -> ! {
    let options = env::args().nth(1).map_or_else(|| Ok(Options::default()), |json| serde_json::from_str(&json));
    let options = options.unwrap_or_else(|error| console::fail(&format!("the options are not valid: {error}")));
    // Plugins were initialised on this thread, and must not count on getting their frames on the same one.
    let game_thread = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        let process = Rc::new(Process::new(call_site_lead, &options.save_folder));
        GAME.with(|game| run(game.get_or_init(|| Game::new(process, options.clone())), &options))
    });
    let _ = game_thread.map(thread::JoinHandle::join);
    console::fail("the game's thread has stopped")
}

/// For a call that has come in from outside the model.
pub(crate) fn with_game(work: impl FnOnce(&Game) -> u64) -> u64 {
    GAME.with(|game| match game.get() {
        Some(game) => work(game),
        None => console::trap(Trap::Fault, "the game was called before it began or off its thread"),
    })
}

fn run(game: &Game, options: &Options) {
    let console = Console::open();
    let no_window = |error| console::fail(&format!("the window failed: {error}"));
    let mut window = options.window.then(|| Window::open().unwrap_or_else(no_window));
    let period = Duration::from_secs(1) / if options.frames_per_second == 0 { 60 } else { options.frames_per_second };
    let mut due = Instant::now();
    let mut last_frame = due - period;
    loop {
        if let Some(window) = &window {
            window.handle_messages();
            let (buttons, stick) = keyboard::pad();
            game.set_keyboard_pad(buttons, stick);
        }
        let now = Instant::now();
        os::run_plugins();
        game.frame(now - last_frame);
        last_frame = now;
        if let Some(Err(error)) = window.as_mut().map(|window| window.present(&view::draw(&game.status()))) {
            no_window(error);
        }
        console.serve(game);

        // A late frame is not made up for: a burst would only starve the other processes on a busy machine.
        let now = Instant::now();
        due = now.max(due + period);
        os::sleep(due - now);
    }
}
