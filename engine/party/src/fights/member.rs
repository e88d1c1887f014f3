//! A member's end: telling the player how the fight stands.

use coop_zone::Damage;
use coop_zone::seam::Outcome;

use crate::context::MemberContext;
use crate::event::{Event, Share};
use crate::record::{MemberRecord, PartyRecord};

#[derive(Default)]
pub(crate) struct FightNews {
    /// Who dealt what in the last fight that ended.
    shares: Vec<Share>,
    /// It waits for the deaths before it to happen in this game.
    untold_outcome: Option<Outcome>,
    /// The player has been told of a pause, and not of its end.
    is_paused: bool,
}

impl FightNews {
    pub(crate) fn shares(&self) -> &[Share] {
        &self.shares
    }

    pub(crate) fn handle_outcome(&mut self, record: &PartyRecord, outcome: Outcome, damage: &Damage) {
        let took_part = record.members.iter().filter(|member| member.on_run || damage.get(member.seat) > 0);
        self.shares =
            took_part.map(|member| Share { name: member.name.to_string(), damage: damage.get(member.seat) }).collect();
        self.untold_outcome = Some(outcome);
    }

    /// Tells who has fallen or got up between the two records.
    pub(crate) fn handle_record(&self, cx: &mut MemberContext, old: &PartyRecord, new: &PartyRecord) {
        for after in new.connected() {
            let Some(before) = old.connected().find(|before| before.seat == after.seat && before.boot == after.boot)
            else {
                continue;
            };
            if after.is_down() && !before.is_down() {
                cx.emit(Event::KnockedOut { name: after.name.to_string() });
            } else if before.is_down() && !after.is_down() && after.last_revived_fall > before.last_revived_fall {
                cx.emit(Event::Revived { name: after.name.to_string() });
            }
        }
    }

    pub(crate) fn tell_pause(&mut self, cx: &mut MemberContext, paused_by: Option<&MemberRecord>) {
        match paused_by {
            Some(owner) if !self.is_paused => cx.emit(Event::Paused { name: owner.name.to_string() }),
            None if self.is_paused => cx.emit(Event::Resumed),
            _ => {}
        }
        self.is_paused = paused_by.is_some();
    }

    /// Call it when the game has no deaths left to play.
    pub(crate) fn tell_outcome(&mut self, cx: &mut MemberContext) {
        match self.untold_outcome.take() {
            Some(Outcome::Wiped) => cx.emit(Event::Wiped),
            Some(_) => cx.emit(Event::EncounterCleared { damage: self.shares.clone() }),
            None => {}
        }
    }
}
