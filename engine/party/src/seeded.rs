//! A party of strangers on a realm's server, for a game that the server cannot run.
//!
//! It has no founder, so its story stands still. It is stored nowhere. Who is in it, their names and their chat are the
//! realm's business, so the messages for those are dropped.

use coop_ledger::Revision;
use coop_wire::{Name, Packet, PlayerKey, Time, WireError};
use coop_zone::seam::Outcome;
use coop_zone::{AttributeWriter, Attributes};
use serde::{Deserialize, Serialize};

use crate::context::{HubConfig, HubOutput};
use crate::hub::Hub;
use crate::ids::LinkId;
use crate::message::{Greeting, Hello, ToHub};
use crate::seam::{Orders, Report, Story, StoryVersion};

/// A story and a party's attributes, which stand in for a founder's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seed {
    story: Option<Story>,
    attributes: Attributes,
}

impl Seed {
    /// From what a founder's game would report.
    pub fn of(report: &Report) -> Self {
        let mut attributes = AttributeWriter::default();
        for write in &report.party_writes {
            attributes.write(write).expect("a game's seed fits a party");
        }
        let story = report.story.clone().map(|own| Story { version: StoryVersion::default(), bytes: own.bytes });
        Self { story, attributes: attributes.table().clone() }
    }

    /// For a game that is in no party just now, and is to follow it all the same.
    pub fn order(&self, orders: &mut Orders) {
        orders.founder = self.story.is_none();
        orders.story.clone_from(&self.story);
        orders.party_attributes = self.attributes.clone();
    }
}

/// It is driven as a [`Hub`] is. The keys in it are made up, so that no player learns another's.
pub struct SeededParty {
    hub: Box<Hub>,
    revision: Revision,
    /// Those who have yet to greet, each with the name that they are to have.
    callers: Vec<(LinkId, Name)>,
}

impl SeededParty {
    /// Its members start at the `home` of the config's game.
    pub fn new(now: Time, config: HubConfig, seed: Seed) -> Self {
        let hub = Hub::at_story(now, config, seed.story, seed.attributes).into();
        Self { hub, revision: Revision::default(), callers: Vec::new() }
    }

    pub fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey, name: Name) {
        self.callers.push((link, name));
        self.hub.connect(now, link, key);
    }

    /// Their seat is free at once. If they come back, they go to where the others are.
    pub fn remove(&mut self, now: Time, link: LinkId) {
        self.callers.retain(|&(caller, _)| caller != link);
        self.hub.handle_packet(now, link, &coop_wire::encode(&ToHub::Leave));
        self.hub.disconnect(now, link);
    }

    pub fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet) -> Result<(), WireError> {
        let Packet::Message(bytes) = packet else {
            self.hub.handle_packet(now, link, packet);
            return Ok(());
        };
        if let Some((_, name)) = self.callers.extract_if(.., |(caller, _)| *caller == link).next() {
            let Greeting::Hello(hello) = Greeting::decode(bytes)? else {
                return Err(WireError::Malformed);
            };
            let hello = Hello { name, spectates: false, resumes: false, ..hello };
            self.hub.handle_packet(now, link, &Greeting::Hello(hello).encode());
        } else if is_for_the_hub(&coop_wire::decode(bytes)?) {
            self.hub.handle_packet(now, link, packet);
        }
        Ok(())
    }

    pub fn handle_timeout(&mut self, now: Time) {
        self.hub.handle_timeout(now);
        self.hub.skip_write(now, &mut self.revision);
    }

    pub fn poll_output(&mut self) -> Option<HubOutput> {
        self.hub.poll_output()
    }

    /// Whether the fight at the place where it started is won.
    pub fn has_won_at_home(&self) -> bool {
        let record = self.hub.record();
        record.zone_at(record.home).is_some_and(|zone| zone.status.outcome == Some(Outcome::Cleared))
    }
}

fn is_for_the_hub(message: &ToHub) -> bool {
    !matches!(
        message,
        ToHub::Chat { .. }
            | ToHub::Rename(_)
            | ToHub::Moderate(_)
            | ToHub::Propose { .. }
            | ToHub::AskForDiagnostics
            | ToHub::Diagnostics { .. }
    )
}
