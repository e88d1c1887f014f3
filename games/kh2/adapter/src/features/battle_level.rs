//! A guest's enemies are as strong, and worth as much, as the founder's story makes them.

use std::sync::Arc;

use coop_client::{Attribute, Report};
use serde::{Deserialize, Serialize};

use super::story::Story;
use super::{Feature, Hook, On};
use crate::context::Context;
use crate::game::functions::CommitLocation;
use crate::game::memory::Ptr;
use crate::game::save;
use crate::part::Part;

#[derive(Serialize, Deserialize)]
pub(crate) struct Bits(pub(crate) u32);

impl Attribute for Bits {
    const NAME: &'static str = "battle level";
}

pub(super) struct BattleLevel {
    story: Arc<Story>,
    founders: Part<Option<u32>>,
}

impl Feature for BattleLevel {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<CommitLocation>(Self::commit_location);
        on.report(Self::report);
        on.orders(|this, _, orders| this.founders.set(orders.all.party_attribute().map(|Bits(bits)| bits)));
    }
}

impl BattleLevel {
    pub(super) fn new(story: Arc<Story>) -> Self {
        Self { story, founders: Part::default() }
    }

    fn report(&self, cx: Context, report: &mut Report) {
        if report.story.is_some() && !self.story.is_following() {
            report.set_party_attribute(&Bits(cx.memory.get(save::working(cx.memory), save::BATTLE_LEVEL)));
        }
    }

    fn commit_location(&self, hook: &Hook, _: Ptr) -> u64 {
        let memory = hook.cx.memory;
        let founders = *self.founders.get();
        if let Some(bits) = founders.filter(|_| self.story.is_following()) {
            let merge = |own| own & !save::BATTLE_LEVEL_BITS | bits & save::BATTLE_LEVEL_BITS;
            memory.update(save::working(memory), save::BATTLE_LEVEL, merge);
        }
        hook.proceed()
    }
}
