//! A guest has the founder's companions, even in a world where their own save has none yet.

use std::sync::Arc;

use coop_client::{Attribute, Report};
use serde::{Deserialize, Serialize};

use super::story::Story;
use super::{Feature, Hook, On};
use crate::context::Context;
use crate::game::functions::{CommitLocation, ResolveMembers};
use crate::game::members::{self, Row, Rows};
use crate::game::memory::{Memory, Ptr};
use crate::game::save;
use crate::part::Part;

#[derive(Serialize, Deserialize)]
pub(crate) struct Companions(pub(crate) Rows);

impl Attribute for Companions {
    const NAME: &'static str = "party rows";
}

pub(super) struct PartyRow {
    story: Arc<Story>,
    founders: Part<Option<Rows>>,
}

impl Feature for PartyRow {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<CommitLocation>(Self::commit_location);
        on.hook::<ResolveMembers>(Self::resolve_members);
        on.report(Self::report);
        on.orders(|this, _, orders| this.founders.set(orders.all.party_attribute().map(|Companions(rows)| rows)));
    }
}

impl PartyRow {
    pub(super) fn new(story: Arc<Story>) -> Self {
        Self { story, founders: Part::default() }
    }

    fn report(&self, cx: Context, report: &mut Report) {
        if report.story.is_some() && !self.story.is_following() {
            report.set_party_attribute(&Companions(cx.memory.get(save::working(cx.memory), members::ROWS)));
        }
    }

    fn commit_location(&self, hook: &Hook, location: Ptr) -> u64 {
        let memory = hook.cx.memory;
        let world = memory.place_at(location).world();
        if let Some(row) = self.row_to_take(memory, world) {
            row.write(memory, world);
        }
        hook.proceed()
    }

    fn row_to_take(&self, memory: Memory, world: u8) -> Option<Row> {
        let founders = self.founders.get().filter(|_| self.story.is_following())?;
        Row::read(memory, world)?.with_companions_of(*founders.get(usize::from(world))?)
    }

    /// Only now is it known whether this room has an ally.
    fn resolve_members(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let memory = hook.cx.memory;
        let world = memory.place().world();
        if self.story.is_following()
            && members::object(memory, members::ALLY) == 0
            && let Some(row) = Row::read(memory, world)
            && row != row.without(members::ALLY)
        {
            row.without(members::ALLY).write(memory, world);
        }
        result
    }
}
