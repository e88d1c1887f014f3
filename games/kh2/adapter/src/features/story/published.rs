//! The founder's story as the party is told it.

use std::sync::Arc;
use std::time::Duration;

use coop_client::OwnStory;

use crate::context::Context;
use crate::game::memory::Memory;
use crate::game::save;
use crate::game::story::Chapter;

/// It is also read after each load, cutscene and chest.
const READ_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Published {
    /// As last read, and when.
    story: Option<(OwnStory, Duration)>,
    /// What it is read into, as it has seldom changed.
    scratch: Vec<u8>,
}

impl Published {
    pub(super) fn read_again(&mut self) {
        self.story = None;
    }

    /// A founder who has followed another's story has their own `aside`.
    pub(super) fn current(&mut self, cx: Context, loads: u32, aside: Option<&Chapter>) -> OwnStory {
        if let Some((story, read_at)) = &self.story
            && story.loads == loads
            && cx.now() - *read_at < READ_EVERY
        {
            return story.clone();
        }
        let bytes = match aside {
            Some(own) => own.clone().into_bytes(),
            None => self.read(cx.memory),
        };
        let (story, _) = self.story.insert((OwnStory::new(loads, bytes), cx.now()));
        story.clone()
    }

    fn read(&mut self, memory: Memory) -> Arc<[u8]> {
        Chapter::read_into(memory, save::working(memory), &mut self.scratch);
        let unchanged = self.story.take().map(|(story, _)| story.bytes).filter(|bytes| bytes[..] == self.scratch[..]);
        unchanged.unwrap_or_else(|| self.scratch.as_slice().into())
    }
}
