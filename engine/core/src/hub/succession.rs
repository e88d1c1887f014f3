//! Taking a party over from a hub that has gone, and taking in members who bring what they hold.

use std::time::Duration;

use super::gone::Death;
use super::{Hub, HubConfig, HubOutput, Zone};

use crate::record::Presence;

use crate::seam::{ChestId, Story};
use crate::state::MAX_LOADED_ZONES;
use crate::stored::PartyChange;
use crate::wire::{self, Deed, Offer, ToMember};
use crate::{Contact, PartyRecord, Seat, StoredParty, Time, WireError};

/// A new hub decides nothing for this long, unless everyone is back sooner.
const REGROUP_WAIT: Duration = Duration::from_secs(2);

/// What a member's process knows of the party beyond its stored copy.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Legacy {
    pub(crate) record: PartyRecord,
    pub(crate) story: Option<Story>,
    pub(crate) chests: Vec<ChestId>,
}

impl Hub {
    /// Goes on from the last hub's record, with every seat held and every instance as it was.
    pub(crate) fn succeed(now: Time, config: HubConfig, mut stored: StoredParty, legacy: Legacy) -> Self {
        let Legacy { record, story, chests } = legacy;
        stored.apply(&PartyChange::Term(record.term.counter));
        let mut hub = Self::new(now, config, stored);
        let awaited = record.connected().filter(|member| member.key != record.host).map(|member| member.seat);
        hub.regrouping = Some((now + REGROUP_WAIT, awaited.collect()));
        for zone in &record.zones {
            let load =
                record.owner_of(zone.instance).and_then(|owner| Some((owner.boot, owner.load_of(zone.instance)?)));
            hub.zones.insert(zone.instance, Zone::inherited(now, zone, load));
        }
        let PartyRecord { term, host, code, locked, .. } = hub.record;
        hub.record = PartyRecord {
            term,
            host,
            code,
            locked,
            spectators: 0,
            open: true,
            proposal: None,
            edit: None,
            scene: None,
            ..record
        };
        for member in &mut hub.record.members {
            (member.connected, member.presence) = (false, Presence::default());
            hub.held.insert(member.seat, now);
        }
        hub.chronicle.inherit(story, chests);
        // The last hub may have died between telling of a ban and of the seat that it freed.
        hub.remove_banned(now);
        hub
    }

    /// Gives the members all that they need to go on without this hub, and sends them to `successor` or to find one.
    pub(crate) fn stand_down(&mut self, now: Time, successor: Option<Contact>) {
        self.prepare_to_stop(now);
        for link in std::mem::take(&mut self.links).into_keys() {
            self.output.push_back(HubOutput::Send(link, wire::encode(&ToMember::Elsewhere(successor.clone()))));
            self.output.push_back(HubOutput::Close(link));
        }
    }

    pub fn record(&self) -> &PartyRecord {
        &self.record
    }

    pub(super) fn is_regrouping(&mut self, now: Time) -> bool {
        self.regrouping.take_if(|(until, awaited)| now >= *until || awaited.is_empty());
        self.regrouping.is_some()
    }

    pub(super) fn resume(
        &mut self,
        now: Time,
        seat: Seat,
        presence: Presence,
        offers: Vec<Offer>,
    ) -> Result<(), WireError> {
        let link = self.links.values_mut().find(|link| link.seat == Some(seat));
        let is_repeat = link.is_some_and(|link| std::mem::replace(&mut link.resumed, true));
        if is_repeat || offers.iter().map(|offer| offer.deeds.len()).sum::<usize>() > wire::MAX_DEEDS {
            return Err(WireError::Oversized);
        }
        self.note_presence(seat, presence)?;
        self.regrouping.iter_mut().for_each(|(_, awaited)| awaited.retain(|&other| other != seat));
        offers.into_iter().take(MAX_LOADED_ZONES).try_for_each(|offer| self.take_offer(now, seat, offer))
    }

    /// An owner whom nobody has replaced goes on. Anyone else's word counts only while this hub has none better.
    fn take_offer(
        &mut self,
        now: Time,
        seat: Seat,
        Offer { instance, owns, state, deeds, score }: Offer,
    ) -> Result<(), WireError> {
        let state = state.as_deref().map(wire::decode_zone).transpose()?.filter(|state| state.instance == instance);
        let goes_on = owns.filter(|&(epoch, _)| self.owns(seat, instance, epoch));
        let Some((record, zone)) = self.record.zone_mut(instance).zip(self.zones.get_mut(&instance)) else {
            return Ok(());
        };
        zone.score.take_copy(seat, score);
        let listed = state.iter().flat_map(|state| &state.enemies);
        let missed = listed.filter_map(|&enemy| {
            let Death { earners, bounty } = zone.gone.death_of(enemy.id)?;
            // The bounty goes along, because this member may have to tell the next hub of that death.
            Some(if earners.has(seat) { Deed::Died { enemy, bounty } } else { Deed::Despawned(enemy.id) })
        });
        let missed: Vec<_> = missed.collect();
        let (counts, epoch) = (goes_on.is_some() || zone.custody.is_inherited(), record.epoch);
        let offered_epoch = state.as_ref().map(|state| state.epoch).max(owns.map(|(epoch, _)| epoch));
        let behind = counts && offered_epoch > Some(epoch);
        let replaced = behind || (record.owner == Some(seat) && goes_on.is_none());
        if counts {
            record.epoch = offered_epoch.unwrap_or_default().max(epoch);
            zone.custody.adopt(now, state, goes_on.map(|(_, deeds)| deeds));
            zone.custody.drop_enemies(|enemy| zone.gone.has_enemy(enemy));
        }
        let claims: Vec<_> = zone.custody.pending().iter().filter(|_| goes_on.is_some()).copied().collect();
        claims.into_iter().for_each(|claim| self.send(seat, &ToMember::Claim { instance, claim }));
        for deed in missed.into_iter().filter(|_| goes_on.is_none()) {
            self.send(seat, &ToMember::Deed { instance, epoch, number: 0, deed });
        }
        for (deed, earners) in deeds.into_iter().filter(|_| counts) {
            if self.apply_deed(now, instance, deed, earners) {
                let others = |member: &crate::MemberRecord| member.seat != seat && member.has_loaded(instance);
                // Whoever has come since must not see an old death played.
                let unseen = if let Deed::Died { enemy, .. } = deed { Deed::Despawned(enemy.id) } else { deed };
                for (deed, saw) in [(deed, true), (unseen, false)] {
                    let message = ToMember::Deed { instance, epoch, number: 0, deed };
                    self.broadcast(&message, |member| others(member) && earners.has(member.seat) == saw);
                }
            }
        }
        if replaced {
            self.unseat_owner(instance);
        }
        Ok(())
    }
}
