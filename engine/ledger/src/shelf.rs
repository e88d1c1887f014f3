//! Where things are stored, as the logic sees it.

/// Counts the changes to something that is stored. A write of one revision includes all earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision(u64);

impl Revision {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// A write has failed. It prints as the cause and the remedy, in the words of whatever was written to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WriteError(String);

impl WriteError {
    pub fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// Somewhere that keeps a value, without making the caller wait.
pub trait Shelf<T>: Send {
    /// Starts a write. It is not called again until `poll` has answered.
    fn put(&mut self, value: T);

    /// The caller is going away, and a `put` may be under way. A shelf that can wait keeps this value first.
    fn put_last(&mut self, _value: T) {}

    /// How the last `put` ended, once. A shelf that fails takes its time to say so, as the caller retries at once.
    fn poll(&mut self) -> Option<Result<(), WriteError>>;
}

/// A shelf that keeps nothing, for a player who exists only for one measurement.
#[derive(Default)]
pub struct Discard {
    owes_answer: bool,
}

impl<T> Shelf<T> for Discard {
    fn put(&mut self, _value: T) {
        self.owes_answer = true;
    }

    fn poll(&mut self) -> Option<Result<(), WriteError>> {
        std::mem::take(&mut self.owes_answer).then_some(Ok(()))
    }
}
