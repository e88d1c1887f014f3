//! How our programs behave among others: they stop when a signal asks them to, and they play on when nobody reads
//! their output.

mod output;
mod signals;

pub use output::{Output, finish_output, stderr, stdout};
pub use signals::{end_by_stop_signal, end_on_closed_pipe, on_stop_signal, was_asked_to_stop};
