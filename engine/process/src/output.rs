//! Output that is written on a thread of its own.
//!
//! A write can take for ever: after Ctrl-S in a terminal, a click in a Windows console, or when a pipe's reader stops
//! reading. A thread that serves players therefore only queues its lines.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use tracing_appender::non_blocking::{NonBlocking, NonBlockingBuilder};

use crate::was_asked_to_stop;

/// Lines that wait for one reader. Any more are dropped, and counted.
const MAX_QUEUED_LINES: usize = 32_768;
/// A reader who takes nothing for this long has stalled.
const STALL: Duration = Duration::from_secs(2);
const POLL_PAUSE: Duration = Duration::from_millis(2);

static STDOUT: OnceLock<Output> = OnceLock::new();
static STDERR: OnceLock<Output> = OnceLock::new();

/// The process's stdout. Call [`finish_output`] before exiting.
pub fn stdout() -> Output {
    STDOUT.get_or_init(|| Output::start(io::stdout())).clone()
}

/// The process's stderr. Call [`finish_output`] before exiting.
pub fn stderr() -> Output {
    STDERR.get_or_init(|| Output::start(io::stderr())).clone()
}

/// Waits until stdout and stderr have taken every line. After a stop signal, it gives up on a reader who has stalled.
pub fn finish_output() {
    for (name, output) in [("stdout", &STDOUT), ("stderr", &STDERR)] {
        let Some(output) = output.get() else {
            continue;
        };
        output.wait(was_asked_to_stop);
        let dropped = output.dropped_lines();
        if dropped > 0 {
            stderr().line(format_args!("{dropped} lines were left out of {name}, because it was not being read."));
            stderr().wait(was_asked_to_stop);
        }
    }
}

/// A writer that never waits. Each write is queued whole or dropped whole, so write a line at a time.
#[derive(Clone)]
pub struct Output {
    queue: NonBlocking,
    given: Arc<AtomicUsize>,
    written: Arc<AtomicUsize>,
}

impl Output {
    /// Starts the thread that writes to `sink`. It runs until the process ends.
    pub fn start(sink: impl Write + Send + 'static) -> Self {
        let written = Arc::new(AtomicUsize::new(0));
        let sink = CountingSink { sink, written: written.clone() };
        let builder = NonBlockingBuilder::default().buffered_lines_limit(MAX_QUEUED_LINES).thread_name("output");
        let (queue, guard) = builder.finish(sink);
        // Dropping the guard gives a slow reader only a second, and with a full queue it blocks on stdout.
        std::mem::forget(guard);
        Self { queue, given: Arc::default(), written }
    }

    pub fn line(&self, text: impl Display) {
        self.enqueue(format!("{text}\n").as_bytes());
    }

    /// Waits until every line has been written, or the sink has stalled.
    pub fn drain(&self) {
        self.wait(|| true);
    }

    fn dropped_lines(&self) -> usize {
        self.queue.error_counter().dropped_lines()
    }

    fn enqueue(&self, bytes: &[u8]) {
        self.given.fetch_add(1, Ordering::SeqCst);
        self.queue.clone().write_all(bytes).expect("a queue that may drop lines never fails");
    }

    fn wait(&self, may_give_up: impl Fn() -> bool) {
        let given = self.given.load(Ordering::SeqCst);
        let mut written = self.written.load(Ordering::SeqCst);
        let mut last_progress = Instant::now();
        while written + self.dropped_lines() < given {
            if last_progress.elapsed() > STALL && may_give_up() {
                return;
            }
            std::thread::sleep(POLL_PAUSE);
            let written_now = self.written.load(Ordering::SeqCst);
            if written_now > written {
                written = written_now;
                last_progress = Instant::now();
            }
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.enqueue(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct CountingSink<W> {
    sink: W,
    written: Arc<AtomicUsize>,
}

impl<W: Write> Write for CountingSink<W> {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        // A reader who has gone is no reason to stop playing.
        self.sink.write_all(line).and_then(|()| self.sink.flush()).ok();
        self.written.fetch_add(1, Ordering::SeqCst);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    #[test]
    fn unread_lines_wait_in_order_and_those_past_the_limit_are_counted() {
        let (reader, writer) = io::pipe().unwrap();
        let output = Output::start(writer);
        let given = 2 * MAX_QUEUED_LINES;
        for number in 0..given {
            output.line(format_args!("{number:0100}"));
        }

        let kept = given - output.dropped_lines();
        assert!((MAX_QUEUED_LINES..given).contains(&kept));
        let lines = BufReader::new(reader).lines().take(kept);
        let numbers: Vec<usize> = lines.map(|line| line.unwrap().parse().unwrap()).collect();
        assert!(numbers.is_sorted());
        assert_eq!(numbers[MAX_QUEUED_LINES - 1], MAX_QUEUED_LINES - 1);
    }
}
