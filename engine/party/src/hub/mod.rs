//! The centre of the star. It routes each message to its topic.
//!
//! A topic changes the record as its rules say. [`Hub::settle`] then lets every topic draw its conclusions from the
//! record (owners, barriers, outcomes, phases), and sends the record out if it has changed.

mod regrouping;
#[cfg(test)]
mod tests;

use coop_ledger::Revision;
use coop_wire::{ChatLine, InstanceId, Packet, PlayerKey, Time, WireError};
use coop_zone::seam::Outcome;
use coop_zone::{Attributes, ToHost};

use self::regrouping::Regrouping;
use crate::admission::{self, Admission, Allowances, departure, moderation};
use crate::context::{HubConfig, HubContext, HubOutput, LinkRole};
use crate::fights::{self, Referee};
use crate::ids::{LinkId, PartySecret, Seat};
use crate::message::{ToHub, ToMember};
use crate::reasons::{Goodbye, Notice, Rejection};
use crate::record::{LiveState, PartyRecord, Presence};
use crate::repair::{self, Repairs};
use crate::rewards::{self, FreshDebts};
use crate::runs::{self, Proposals, Runs, fees};
use crate::scene::SceneKeeper;
use crate::seam::{Phase, Story};
use crate::sharing::SharingRelay;
use crate::storage::{Confirmation, Storage};
use crate::stored::{Contact, PartyChange, PartyEditor, StoredParty};
use crate::story::StoryKeeper;
use crate::zones::{HandOvers, Relay, ZoneNews, Zones};
use crate::{chat, travel};

/// Drive it with [`connect`](Self::connect), [`handle_packet`](Self::handle_packet),
/// [`disconnect`](Self::disconnect) and [`handle_timeout`](Self::handle_timeout), and after each
/// drain [`poll_output`](Self::poll_output).
pub struct Hub {
    cx: HubContext,
    /// The record as it was last sent out.
    published: Option<PartyRecord>,
    next_tick: Time,

    admission: Admission,
    allowances: Allowances,
    regrouping: Regrouping,
    storage: Storage,
    debts: FreshDebts,
    zones: Zones,
    relay: Relay,
    referee: Referee,
    proposals: Proposals,
    runs: Runs,
    scene: SceneKeeper,
    story: StoryKeeper,
    sharing: SharingRelay,
    repairs: Repairs,
}

/// The link that a message came on.
#[derive(Clone, Copy)]
struct Sender {
    link: LinkId,
    key: PlayerKey,
    seat: Seat,
}

/// Why a message was not acted on.
enum Refusal {
    /// The player is told.
    Rejected(Rejection),
    /// No honest game sends it, so its link ends.
    Invalid(WireError),
}

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection)
    }
}

impl From<WireError> for Refusal {
    fn from(error: WireError) -> Self {
        Self::Invalid(error)
    }
}

/// Starting, and what can be read.
impl Hub {
    /// Starts a new term of the party in `stored`. Only the founder may join until [`Self::admit_guests`].
    pub fn new(now: Time, config: HubConfig, stored: StoredParty) -> Self {
        let storage = Storage::new(stored, &config);
        let record = PartyRecord {
            term: storage.term(&config),
            id: config.secret,
            code: storage.party().code(config.secret),
            locked: storage.party().is_locked(),
            dedicated: false,
            spectators: 0,
            founder: config.key,
            host: config.key,
            open: false,
            home: config.game.home.unwrap_or_default(),
            phase: Phase::Lobby,
            rules: config.rules,
            growth: config.game.growth,
            members: Vec::new(),
            zones: Vec::new(),
            proposal: None,
            run: None,
            scene: None,
        };
        Self {
            cx: HubContext::new(now, config, record),
            published: None,
            next_tick: now,
            admission: Admission::default(),
            allowances: Allowances::default(),
            regrouping: Regrouping::default(),
            storage,
            debts: FreshDebts::default(),
            zones: Zones::default(),
            relay: Relay::default(),
            referee: Referee::default(),
            proposals: Proposals::default(),
            runs: Runs::default(),
            scene: SceneKeeper::default(),
            story: StoryKeeper::default(),
            sharing: SharingRelay::default(),
            repairs: Repairs::default(),
        }
    }

    /// Goes on from the last hub, with every seat held and every instance as it was.
    pub(crate) fn succeed(now: Time, config: HubConfig, mut stored: StoredParty, last: LiveState) -> Self {
        stored.apply(&PartyChange::Term(last.record.term.counter));
        let mut hub = Self::new(now, config, stored);
        hub.regrouping = Regrouping::after(now, &last.record);
        hub.zones = Zones::inherited(&last.record);
        hub.story = StoryKeeper::inherited(last.story, last.chests);
        hub.sharing = SharingRelay::inherited(last.attributes);

        let PartyRecord { term, host, code, locked, .. } = hub.cx.record;
        hub.cx.record = PartyRecord {
            term,
            host,
            code,
            locked,
            spectators: 0,
            open: true,
            proposal: None,
            scene: None,
            ..last.record
        };
        for member in &mut hub.cx.record.members {
            member.connected = false;
            member.presence = Presence::default();
        }
        hub.admission.hold_seats(&hub.cx);
        // The last hub may have died between telling of a ban and of the seat that it freed.
        moderation::expel_banned(&mut hub.cx, &mut hub.storage);
        hub
    }

    /// A server's. If the party was in play when the server `last` had it, it goes on from there.
    pub(crate) fn dedicated(
        now: Time,
        config: HubConfig,
        stored: StoredParty,
        founder: PlayerKey,
        last: Option<LiveState>,
    ) -> Self {
        let mut hub = match last {
            Some(last) if !last.record.members.is_empty() => Self::succeed(now, config, stored, last),
            // Whoever comes before the founder sees the world as the founder left it.
            Some(last) => Self {
                story: StoryKeeper::inherited(last.story, Vec::new()),
                sharing: SharingRelay::inherited(last.attributes),
                ..Self::new(now, config, stored)
            },
            None => Self::new(now, config, stored),
        };
        hub.cx.record.founder = founder;
        hub.cx.record.dedicated = true;
        hub.cx.record.open = true;
        hub
    }

    /// A server's, at a story that none of its members founded.
    pub(crate) fn at_story(now: Time, config: HubConfig, story: Option<Story>, attributes: Attributes) -> Self {
        let founder = config.key;
        Self {
            story: StoryKeeper::inherited(story, Vec::new()),
            sharing: SharingRelay::inherited(attributes),
            ..Self::dedicated(now, config, StoredParty::default(), founder, None)
        }
    }

    pub fn record(&self) -> &PartyRecord {
        &self.cx.record
    }

    pub fn stored(&self) -> &StoredParty {
        self.storage.party()
    }

    pub(crate) fn live_state(&self) -> LiveState {
        LiveState {
            record: self.cx.record.clone(),
            story: self.story.story(),
            chests: self.story.chests(),
            attributes: self.sharing.party_attributes(),
        }
    }

    /// How many rewards and bills no player has said are stored.
    pub fn debt_count(&self) -> usize {
        self.debts.len() + self.stored().debts().iter().len()
    }

    pub fn hand_overs(&self) -> HandOvers {
        self.zones.hand_overs()
    }

    /// Those of the party who are not linked to this hub, and may have another.
    pub(crate) fn absentees(&self) -> Vec<Contact> {
        let mut contacts = self.stored().contacts();
        contacts.retain(|contact| !self.cx.record.is_connected(contact.key));
        contacts
    }

    pub(crate) fn ask_guests_to_probe(&mut self, absentee: PlayerKey) {
        self.cx.send_to_all(&ToMember::Probe(absentee));
    }

    pub(crate) fn spectators(&self) -> Vec<PlayerKey> {
        self.cx.links.spectators().collect()
    }

    pub(crate) fn round_trip_ms(&self, seat: Seat) -> u16 {
        self.relay.round_trip_ms(seat)
    }

    /// Nobody is linked to it, and no seat is held.
    pub(crate) fn is_deserted(&self) -> bool {
        self.cx.links.len() == 0 && self.cx.record.members.is_empty()
    }

    /// How many entries each of its tables holds, to show that none grows.
    pub fn table_sizes(&self) -> [usize; 7] {
        let [zones, in_zones] = self.zones.table_sizes();
        let record = &self.cx.record;
        [
            self.cx.links.len(),
            self.admission.held_seats(),
            record.members.len(),
            record.zones.len(),
            zones,
            in_zones,
            self.debt_count(),
        ]
    }
}

/// Links, packets and time.
impl Hub {
    /// A transport has proved that the peer on `link` holds `key`.
    pub fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey) {
        self.cx.links.open(now, link, key);
    }

    /// A link was lost. Its seat is held.
    pub fn disconnect(&mut self, now: Time, link: LinkId) {
        self.act(now, |hub| hub.cx.forget(link));
    }

    /// Drops a sender whose bytes were no packet, or who sent too many.
    pub fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        self.act(now, |hub| hub.cx.close(link, Goodbye::BadPacket(error)));
    }

    /// Whatever `packet` holds, the worst that happens is that its sender is dropped.
    pub fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet) {
        let Some((key, role)) = self.cx.links.get(link).map(|link| (link.key, link.role)) else {
            return;
        };
        self.cx.now = now;
        let mut handled = match packet {
            Packet::Message(bytes) => self.handle_bytes(link, key, role, bytes),
            Packet::Datagram(bytes) => self.handle_datagram(link, key, role, bytes),
        };
        // This process's own player is no threat.
        if key != self.cx.config.key {
            handled = self.allowances.charge_packet(now, key, packet).and(handled);
        }
        if let Err(error) = handled {
            self.reject(now, link, error);
        } else if matches!(packet, Packet::Message(_)) {
            self.settle();
        }
    }

    /// When [`Self::handle_timeout`] is next due.
    pub fn poll_timeout(&self) -> Time {
        self.next_tick
    }

    pub fn handle_timeout(&mut self, now: Time) {
        if now < self.next_tick {
            return;
        }
        self.next_tick = self.next_tick.next_tick(now);
        self.allowances.forget_rested(now);
        self.act(now, |hub| hub.admission.end_waits(&mut hub.cx));
        self.sharing.acknowledge(&mut self.cx);
        self.relay.send(&mut self.cx, &self.zones);
    }

    pub fn poll_output(&mut self) -> Option<HubOutput> {
        self.cx.links.poll_output()
    }

    fn handle_datagram(&mut self, link: LinkId, key: PlayerKey, role: LinkRole, bytes: &[u8]) -> Result<(), WireError> {
        // It has overtaken its greeting.
        if matches!(role, LinkRole::Caller { .. }) {
            return Ok(());
        }
        if let Some(snapshot) = self.cx.links.receive_snapshot(self.cx.now, link, bytes)? {
            self.allowances.charge_actors(self.cx.now, key, snapshot.actor_count());
            if let LinkRole::Player(seat) = role {
                self.relay.handle_snapshot(&self.cx, &mut self.zones, seat, &snapshot);
            }
        }
        Ok(())
    }

    fn handle_bytes(&mut self, link: LinkId, key: PlayerKey, role: LinkRole, bytes: &[u8]) -> Result<(), WireError> {
        match role {
            LinkRole::Caller { .. } => {
                if let Some(role) =
                    self.admission.greet(&mut self.cx, &mut self.storage, &self.allowances, (link, key), bytes)?
                {
                    self.welcome(link, key, role);
                }
            }
            LinkRole::Spectator { .. } => self.handle_spectator(link, key, coop_wire::decode(bytes)?),
            LinkRole::Player(seat) => {
                match self.handle_message(Sender { link, key, seat }, coop_wire::decode(bytes)?) {
                    Ok(()) => {}
                    Err(Refusal::Rejected(rejection)) => self.cx.send(seat, &ToMember::Rejected(rejection)),
                    Err(Refusal::Invalid(error)) => return Err(error),
                }
            }
        }
        Ok(())
    }

    /// Sends a link that has just been let in all that is otherwise sent only when it changes.
    fn welcome(&mut self, link: LinkId, key: PlayerKey, role: LinkRole) {
        let cx = &mut self.cx;
        // A second greeting may change nothing in the record.
        self.published = None;
        self.relay.welcome(cx, link);
        self.story.welcome(cx, link);
        self.sharing.follow_record(&cx.record);
        self.sharing.welcome(cx, link);
        if let LinkRole::Player(seat) = role {
            self.relay.handle_new_link(seat);
            self.regrouping.handle_new_link(seat);
            self.debts.send_all_owed(cx, &self.storage, key);
        }
    }

    /// Nothing that a spectator says changes the party.
    fn handle_spectator(&mut self, link: LinkId, key: PlayerKey, message: ToHub) {
        match message {
            ToHub::Watch(watches) => self.cx.links.set_role(link, LinkRole::Spectator { watches }),
            ToHub::Leave => self.cx.close(link, Goodbye::StoppedWatching),
            ToHub::Presence(presence) | ToHub::Resume(presence, _) => {
                self.welcome_to_zones(link, key, &Presence::default(), &presence)
            }
            _ => {}
        }
    }

    fn handle_message(&mut self, sender: Sender, message: ToHub) -> Result<(), Refusal> {
        let Sender { link, key, seat } = sender;
        self.check_rate(key, &message)?;
        let cx = &mut self.cx;
        let storage = &mut self.storage;
        match message {
            ToHub::Leave => departure::dismiss(cx, storage, key, Goodbye::Left),
            ToHub::Rename(name) => admission::rename(cx, storage, seat, &name),
            ToHub::Reachable(addresses) => admission::note_addresses(cx, storage, seat, addresses),
            ToHub::Moderate(ruling) => moderation::rule(cx, storage, seat, ruling)?,
            ToHub::Watch(_) => {}
            ToHub::Changes(changes) => self.merge_copy(key, changes),

            ToHub::Presence(presence) => self.handle_presence(sender, presence),
            ToHub::Resume(presence, offers) => {
                self.regrouping.handle_resume(seat)?;
                self.handle_presence(sender, presence);
                for (instance, offer) in *offers {
                    let news = self.zones.handle_offer(&mut self.cx, seat, instance, offer)?;
                    self.handle_zone_news(instance, news);
                }
            }
            ToHub::Zone(instance, message) => {
                let news = self.zones.handle_message(cx, seat, instance, message)?;
                self.handle_zone_news(instance, news);
            }
            ToHub::Door(door) => travel::hub::take_door(cx, &mut self.runs, storage, seat, door)?,
            ToHub::SetTravel(travel) => travel::hub::set_travel(cx, seat, travel)?,
            ToHub::Call => travel::hub::call_leader(cx, seat)?,
            ToHub::Revive { seat: fallen, fall } => fights::revive(cx, seat, fallen, fall),

            ToHub::Equip(loadout) => cx.member_mut(seat).loadout = loadout,
            ToHub::Propose { location, terms, loadout } => {
                self.proposals.propose(cx, seat, location, terms, loadout)?
            }
            ToHub::Answer { proposal, yes, loadout } => self.proposals.answer(cx, seat, proposal, yes, loadout),
            ToHub::Held { id, enough } => self.proposals.handle_fee_answer(cx, seat, id, enough),
            ToHub::Onward(from) => {
                if let Some(finale) = runs::go_onward(cx, seat, from) {
                    self.zones.carry_damage_over(cx, from, finale);
                }
            }

            ToHub::Stored(ids) => self.debts.settle(storage, key, ids),
            ToHub::Playthrough(playthrough) => {
                if let Some(notice) = rewards::note_playthrough(cx, seat, playthrough)
                    && self.allowances.may_show_line(cx.now, key)
                {
                    cx.announce(notice);
                }
            }
            ToHub::Story(story) => self.story.handle_story(cx, seat, story)?,
            ToHub::Treasure(chest) => self.story.open_chest(cx, &mut self.debts, storage, key, chest),
            ToHub::Skip { scene } => self.scene.vote_to_skip(cx, seat, scene),

            ToHub::Signal(signal) => self.sharing.handle_signal(link, signal),
            ToHub::PlayerAttributes(update) => self.sharing.handle_player_attributes(cx, seat, update)?,
            ToHub::PartyAttributes(update) => self.sharing.handle_party_attributes(cx, seat, update)?,

            ToHub::Chat { count, .. } if !self.allowances.may_show_line(cx.now, key) => {
                cx.send(seat, &ToMember::ChatRefused(count))
            }
            ToHub::Chat { count, text, only } => chat::hub::relay_line(cx, seat, count, text, only),
            ToHub::Heard(line) => chat::hub::relay_answer(cx, seat, line),

            ToHub::Resync => self.repairs.resync(cx, seat)?,
            ToHub::Reloaded => self.repairs.announce_reload(cx, seat),
            ToHub::AskForDiagnostics => self.repairs.ask_for_diagnostics(cx, seat),
            ToHub::Diagnostics { to, diagnostics } => self.repairs.relay_diagnostics(cx, seat, to, diagnostics),
        }
        Ok(())
    }

    /// Some messages cost the other players more than their bytes, and have a rate of their own.
    fn check_rate(&mut self, key: PlayerKey, message: &ToHub) -> Result<(), Refusal> {
        let now = self.cx.now;
        match message {
            ToHub::Call | ToHub::Propose { .. } | ToHub::SetTravel(_) | ToHub::Moderate(_)
                if !self.allowances.may_show_line(now, key) =>
            {
                return Err(Rejection::TooFast.into());
            }
            ToHub::Signal(signal) => self.allowances.charge_signal(now, key, signal)?,
            ToHub::PlayerAttributes(update)
            | ToHub::PartyAttributes(update)
            | ToHub::Zone(_, ToHost::Attributes(_, update)) => {
                self.allowances.charge_update(now, key, update)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn handle_presence(&mut self, sender: Sender, presence: Presence) {
        let before = std::mem::replace(&mut self.cx.member_mut(sender.seat).presence, presence.clone());
        self.welcome_to_zones(sender.link, sender.key, &before, &presence);
    }

    fn welcome_to_zones(&mut self, link: LinkId, key: PlayerKey, before: &Presence, presence: &Presence) {
        let bytes = self.zones.welcome(&mut self.cx, link, before, presence);
        self.allowances.charge_reply(self.cx.now, key, bytes);
    }

    fn handle_zone_news(&mut self, instance: InstanceId, news: Vec<ZoneNews>) {
        for news in news {
            match news {
                ZoneNews::Earned { source, bounty, earners } => {
                    let scaling = self.cx.record.scaling(instance);
                    self.debts
                        .owe(&mut self.cx, earners, |earner| earner.reward_for(instance, source, bounty, scaling));
                }
                ZoneNews::Cleared => {
                    self.referee.end_fight(&mut self.cx, &mut self.zones, &mut self.storage, instance, Outcome::Cleared)
                }
            }
        }
    }

    fn merge_copy(&mut self, sender: PlayerKey, changes: Vec<PartyChange>) {
        // A server's own copy is the only one that counts.
        if self.cx.record.dedicated {
            return;
        }
        let code_before = self.stored().code(self.cx.record.id);
        let new_debts = self.storage.merge(&mut self.cx, sender, changes);
        rewards::send_debts(&mut self.cx, &new_debts);
        moderation::enforce_merged_copy(&mut self.cx, &mut self.storage, code_before);
    }

    /// Makes a change that no message has caused.
    fn act(&mut self, now: Time, change: impl FnOnce(&mut Self)) {
        self.cx.now = now;
        change(self);
        self.settle();
    }

    fn settle(&mut self) {
        let cx = &mut self.cx;
        let storage = &mut self.storage;
        self.admission.hold_seats(cx);
        self.sharing.follow_record(&cx.record);
        self.zones.follow_record(cx);
        if !self.regrouping.is_waiting(cx.now) {
            if self.proposals.is_write_overdue(cx.now, storage) {
                self.runs.cancel_unstored(cx, storage);
            }
            self.proposals.decide(cx, storage);
            self.scene.settle(cx);
            self.sharing.relay_signals(cx);
            self.referee.judge(cx, &mut self.zones, &mut self.runs, storage);
            self.runs.advance_phase(cx, storage);
            self.zones.settle(cx);
        }
        self.debts.store_late(cx, storage);
        storage.share_changes(cx);

        // A server tells of a run with a price only once that is stored.
        if storage.awaits_run() {
            return;
        }
        if self.published.as_ref() != Some(&cx.record) {
            assert!(cx.record.is_sound(), "a topic has left the record unsound");
            self.published = Some(cx.record.clone());
            cx.send_to_all(&ToMember::Record(Box::new(cx.record.clone())));
        }
        storage.send_copies(cx);
    }
}

/// Writes. The process that runs the hub makes them.
impl Hub {
    /// True if [`Self::stored`] has changed since this was last called. Write it as `revision`, and answer with
    /// [`Self::handle_stored`].
    pub(crate) fn begin_write(&mut self, revision: Revision) -> bool {
        self.storage.begin_write(revision)
    }

    /// Whether a player is waiting for the next write.
    pub(crate) fn is_write_urgent(&self) -> bool {
        self.storage.is_write_urgent()
    }

    /// For a hub with no disk: a write that is due succeeds at once. `last` is the revision of the one before.
    pub(crate) fn skip_write(&mut self, now: Time, last: &mut Revision) {
        if self.begin_write(last.next()) {
            *last = last.next();
            self.handle_stored(now, *last, true);
        }
    }

    /// A write has ended. Whoever made it tries again after a failure.
    pub(crate) fn handle_stored(&mut self, now: Time, revision: Revision, succeeded: bool) {
        let confirmations = self.storage.end_write(revision, succeeded);
        if confirmations.is_empty() {
            return;
        }
        self.act(now, |hub| {
            for confirmation in confirmations {
                hub.confirm(confirmation, succeeded);
            }
            moderation::expel_banned(&mut hub.cx, &mut hub.storage);
        });
    }

    /// The hub is about to stop. All that it knows is to be in the next write.
    pub(crate) fn prepare_to_stop(&mut self, now: Time) {
        self.act(now, |hub| hub.debts.store_all(&mut hub.storage));
    }

    fn confirm(&mut self, confirmation: Confirmation, is_stored: bool) {
        match confirmation {
            Confirmation::Ruling { ruling, .. } if is_stored => self.cx.announce(Notice::Ruling(ruling)),
            Confirmation::Ruling { leader, ruling } => {
                self.cx.send_to_players(&ToMember::Rejected(Rejection::RulingNotStored(ruling)), |member| {
                    member.key == leader
                });
            }
            Confirmation::Run if is_stored => {}
            Confirmation::Run => self.runs.cancel_unstored(&mut self.cx, &mut self.storage),
        }
    }
}

/// What the player or the operator whose process runs the hub can do with it.
impl Hub {
    /// Starts hosting.
    pub fn admit_guests(&mut self, now: Time) {
        self.act(now, |hub| {
            hub.cx.record.open = true;
            hub.storage.ask_for_write();
        });
    }

    /// Stops hosting, and sends the guests home. A lock stays if the party may go on elsewhere.
    pub(crate) fn stop_hosting(&mut self, now: Time, ends_party: bool) {
        self.act(now, |hub| {
            if ends_party || hub.absentees().is_empty() {
                hub.storage.edit().set_locked(false);
            }
            hub.cx.record.open = false;
            departure::send_guests_home(&mut hub.cx, &mut hub.storage);
        });
    }

    /// Gives the members all that they need to go on without this hub, and sends them to `successor` or to find one.
    pub(crate) fn stand_down(&mut self, now: Time, successor: Option<Contact>) {
        self.prepare_to_stop(now);
        self.cx.links.close_all(&ToMember::Elsewhere(successor));
    }

    /// This process's player leaves the party, which goes on.
    pub(crate) fn dismiss_own_player(&mut self, now: Time) {
        let me = self.cx.config.key;
        self.cx.now = now;
        departure::dismiss(&mut self.cx, &mut self.storage, me, Goodbye::Left);
    }

    /// This process's player is walking out on purpose. A run that they pay for has been played.
    pub(crate) fn bill_own_player(&mut self) {
        if self.cx.record.payment_by(self.cx.config.key).is_some() {
            fees::bill(&mut self.cx, &mut self.storage);
        }
    }

    /// This process's player is put out of the party, and so pays for no run that is on.
    pub(crate) fn waive_own_fee(&mut self) {
        let me = self.cx.config.key;
        fees::waive_for(&mut self.cx, me);
    }

    /// Puts out the players and spectators whom `who` picks.
    pub(crate) fn expel(&mut self, now: Time, who: impl Fn(PlayerKey) -> bool, goodbye: Goodbye) {
        self.act(now, |hub| departure::expel(&mut hub.cx, &mut hub.storage, who, goodbye));
    }

    pub(crate) fn edit_party(&mut self, now: Time, edit: impl FnOnce(&mut PartyEditor)) {
        self.act(now, |hub| edit(hub.storage.edit()));
    }

    pub(crate) fn replace_code(&mut self, now: Time, code: PartySecret) {
        self.act(now, |hub| moderation::replace_code(&mut hub.cx, &mut hub.storage, code));
    }

    /// The new founder's story takes the place of the last one's as soon as their game tells it.
    pub(crate) fn set_founder(&mut self, now: Time, founder: PlayerKey) {
        self.act(now, |hub| {
            hub.cx.record.founder = founder;
            hub.cx.announce(Notice::NewFounder);
        });
    }

    pub(crate) fn announce(&mut self, text: ChatLine) {
        self.cx.announce(Notice::FromOperator(text));
    }

    /// Unless the link has been turned away.
    pub(crate) fn greet(&mut self, link: LinkId, text: ChatLine) {
        if self.cx.links.get(link).is_some() {
            self.cx.links.send(link, &ToMember::Notice(Notice::FromOperator(text)));
        }
    }

    pub(crate) fn order_resync(&mut self) {
        repair::order_resync(&mut self.cx);
    }
}
