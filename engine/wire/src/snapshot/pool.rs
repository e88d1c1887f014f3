//! Zone states that are used again once nobody holds them, so that steady play allocates nothing.

use std::sync::Arc;

use super::ZoneState;

/// More than a jitter buffer and a channel hold between them.
const KEPT: usize = 160;

#[derive(Default)]
pub struct ZonePool(Vec<Arc<ZoneState>>);

impl ZonePool {
    /// `write` gets a state with anything in it, and must set every field.
    pub fn fill(&mut self, write: impl FnOnce(&mut ZoneState)) -> Arc<ZoneState> {
        let unused = self.0.iter().position(|state| Arc::strong_count(state) == 1);
        let index = unused.unwrap_or_else(|| self.add());
        write(Arc::make_mut(&mut self.0[index]));
        self.0[index].clone()
    }

    /// Returns the place of the new state.
    fn add(&mut self) -> usize {
        self.0.truncate(KEPT - 1);
        self.0.push(Arc::default());
        self.0.len() - 1
    }
}
