//! One player's side of the party. It routes between the game, the hub and each topic.

mod request;
mod uplink;

use std::time::Duration;

use coop_wire::snapshot::MAX_LOADED_ZONES;
use coop_wire::{InstanceId, Packet, Time, WireError};
use coop_zone::Starvation;
pub use request::Request;
pub use uplink::{Delivery, LinkLoss, Route, Status};

use self::uplink::{LinkState, Uplink};
use crate::admission::{Roster, spectators};
use crate::chat::Chat;
use crate::context::{MemberConfig, MemberContext};
use crate::diagnostics::DiagnosticReport;
use crate::event::{Event, Share};
use crate::fights::{FightNews, Revival, RevivePrompt};
use crate::ids::Seat;
use crate::message::{GameSettings, Greeting, Hello, ToHub, ToMember, Way};
use crate::reasons::{Ending, Notice, Rejection};
use crate::record::{MemberRecord, PartyRecord};
use crate::repair::Reporter;
use crate::rewards::Earnings;
use crate::runs::Ballot;
use crate::scene::SceneWatcher;
use crate::seam::{Avatar, Game, GameEvent, Loadout, Orders, PartyMember, Phase, Report, Scaling};
use crate::sharing::Sharing;
use crate::story::StoryFollower;
use crate::travel::Traveller;
use crate::zones::{LoadedZones, StateStream};

/// A longer frame is a stall, and counts only for this much towards any wait.
pub const LONGEST_FRAME: Duration = Duration::from_millis(100);

/// Drive it with [`handle_delivery`](Self::handle_delivery) for all that has arrived, then
/// [`frame`](Self::frame), then drain [`poll_transmit`](Self::poll_transmit) and
/// [`poll_event`](Self::poll_event). It has no timers: its time passes in frames.
pub struct Member {
    cx: MemberContext,
    uplink: Uplink,
    /// `None` until the member is seated.
    record: Option<PartyRecord>,
    /// Of the last frame.
    report: Report,
    orders: Orders,
    last_frame: Time,

    roster: Roster,
    zones: LoadedZones,
    stream: StateStream,
    earnings: Earnings,
    traveller: Traveller,
    ballot: Ballot,
    fight_news: FightNews,
    revival: Revival,
    scene: SceneWatcher,
    story: StoryFollower,
    sharing: Sharing,
    chat: Chat,
    reporter: Reporter,
}

/// Starting and ending, and what leaves it.
impl Member {
    /// Starts to join: the greeting is ready to transmit.
    pub fn new(now: Time, config: MemberConfig) -> Self {
        let mut member = Self {
            uplink: Uplink::new(now),
            record: None,
            report: Report::default(),
            orders: Orders::default(),
            last_frame: now,
            roster: Roster::default(),
            zones: LoadedZones::new(config.boot),
            stream: StateStream::new(now),
            earnings: Earnings::new((!config.spectates).then_some(config.key)),
            traveller: Traveller::default(),
            ballot: Ballot::new(config.loadout),
            fight_news: FightNews::default(),
            revival: Revival::default(),
            scene: SceneWatcher::default(),
            story: StoryFollower::default(),
            sharing: Sharing::default(),
            chat: Chat::default(),
            reporter: Reporter::default(),
            cx: MemberContext::new(now, config),
        };
        member.report.loadout = member.cx.config.loadout;
        member.cx.transmit(greeting(&member.cx.config));
        member
    }

    /// The player is leaving the party. They are told of any chat that has not arrived.
    pub fn abandon(&mut self) {
        self.chat.give_up(&mut self.cx);
    }

    /// It is for the link of [`Self::route`].
    pub fn poll_transmit(&mut self) -> Option<Packet> {
        self.cx.poll_transmit()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.cx.poll_event()
    }

    /// A report that is complete, or as complete as it will get.
    pub fn poll_report(&mut self) -> Option<DiagnosticReport> {
        self.reporter.poll_report()
    }

    /// Takes what it needs of `blanks`, which have room for a datagram each. With those, steady play allocates nothing.
    pub fn stock(&mut self, blanks: impl Iterator<Item = Vec<u8>>) {
        self.stream.stock(blanks);
    }

    /// The first reason stands.
    fn end(&mut self, ending: Ending) {
        if !self.uplink.has_ended() {
            self.uplink.status = Status::Ended(ending);
            self.abandon();
        }
    }
}

/// From the game's report to its orders.
impl Member {
    /// Asks `game` what it shows and tells it what to do. Does nothing unless the member is seated.
    pub fn frame(&mut self, now: Time, game: &mut dyn Game) {
        if self.uplink.status != Status::Seated {
            return;
        }
        let dt = (now - self.last_frame).min(LONGEST_FRAME);
        self.last_frame = now;
        self.cx.now = now;

        self.report.clear();
        game.observe(&mut self.report);
        self.report.zones.truncate(MAX_LOADED_ZONES);
        self.take_report(game);
        self.play_zones(dt, game);
        self.order_player(dt, game);
        self.send_state(dt, game);

        game.obey(&self.orders);
        self.orders.commands.clear();
    }

    /// Takes all of the report but its zones.
    fn take_report(&mut self, game: &dyn Game) {
        // Before any door, so that those who follow have the story that lies behind it.
        self.story.publish(&mut self.cx, seated(&self.record), &self.report);
        if let Some(playthrough) = self.report.playthrough {
            self.earnings.note_playthrough(&mut self.cx, playthrough);
        }
        // The list goes back afterwards, to reuse its allocation.
        let mut events = std::mem::take(&mut self.report.events);
        for event in events.drain(..) {
            self.handle_game_event(event);
        }
        self.report.events = events;

        self.earnings.settle(&mut self.cx);
        self.ballot.frame(&mut self.cx, seated(&self.record), self.report.loadout, game);
        self.sharing.take_report(&mut self.cx, &mut self.report);
        self.follow_roster();
    }

    fn handle_game_event(&mut self, event: GameEvent) {
        match event {
            GameEvent::Door(location) => self.request(Request::Go(location)),
            GameEvent::Moved(location) => self.traveller.take_door(&mut self.cx, location, Way::Loaded),
            GameEvent::Propose(location) => {
                let record = seated(&self.record);
                let is_one_under_way = record.proposal.is_some() || record.phase == Phase::Run;
                self.request(if is_one_under_way { Request::Answer(true) } else { Request::Propose(location) });
            }
            GameEvent::Treasure(chest) => self.story.open_chest(&mut self.cx, chest, &self.orders),
            GameEvent::Stored { id, new } => {
                self.earnings.note_stored(id);
                if new {
                    self.cx.emit(Event::Reward { id: id.to_string() });
                }
            }
            GameEvent::Held { id, enough } => self.ballot.note_fee(&mut self.cx, id, enough),
            GameEvent::Onward => {
                if let Some(here) = self.zones.instance() {
                    self.cx.send(&ToHub::Onward(here));
                }
            }
            GameEvent::Announce(announcement) => self.cx.emit(Event::Game(announcement)),
            GameEvent::Notice(message) => self.cx.emit(Event::Notice { message }),
            GameEvent::Error(message) => self.cx.emit(Event::Error { message }),
        }
    }

    fn play_zones(&mut self, dt: Duration, game: &dyn Game) {
        let cx = &mut self.cx;
        let record = seated(&self.record);
        self.zones.follow_report(cx, &self.report, game);
        if self.traveller.is_answered(cx, record) {
            self.zones.join_instances(cx.now, record, &mut self.report);
        }
        self.zones.announce_arrival(cx, game);
        self.traveller.note_crossing(cx, &self.report);
        self.zones.send_presence(cx, &self.report);

        self.zones.order(cx, record, dt, &self.report, &mut self.orders);
        if self.uplink.state != LinkState::Adrift {
            self.zones.send_attributes(cx.now);
            self.sharing.send(cx, record, self.stream.is_congested());
        }
        self.zones.flush(cx, &mut self.earnings);
        self.fight_news.tell_pause(cx, paused_by(record, &self.orders));
        self.reporter.reload_if_need_be(cx, &mut self.zones);
    }

    /// Gives all orders but those of the zones.
    fn order_player(&mut self, dt: Duration, game: &dyn Game) {
        let cx = &mut self.cx;
        let record = seated(&self.record);
        let report = &self.report;
        let orders = &mut self.orders;
        let me = record.member(cx.seat);
        let presence = self.zones.presence();

        orders.time = cx.now.0;
        orders.solo = !record.open;
        orders.seat = cx.seat;
        orders.leads = record.leads(cx.seat);
        orders.founder = cx.config.key == record.founder;
        orders.travel = record.rules.travel;
        orders.get_up = presence.down && me.is_some_and(|me| me.last_revived_fall >= presence.falls);
        orders.fee = self.ballot.fee(cx, record);

        self.stream.order_puppets(cx, record, &self.zones, orders);
        let may_travel = report.safe && self.uplink.state == LinkState::Linked;
        self.traveller.order_travel(cx, record, &self.zones, may_travel, game, orders);
        self.traveller.order_recall(cx, record, &self.zones, report, orders);
        self.story.explain_trigger(cx, record, report);
        orders.scene = self.scene.frame(cx, record, self.zones.instance(), report);
        let fallen = orders.puppets.iter().filter(|it| record.member(it.seat).is_some_and(MemberRecord::is_down));
        let revived = self.revival.frame(dt, report, fallen, cx.config.game.revive_range);
        if let Some(ally) = revived.and_then(|seat| record.member(seat)) {
            cx.send(&ToHub::Revive { seat: ally.seat, fall: ally.presence.falls });
        }
        self.sharing.order(cx, record, |seat| self.stream.shown(seat), orders);
        self.earnings.order(orders);
        if cx.config.spectates {
            spectators::limit_orders(orders);
        }
        if !self.zones.has_deaths_to_play() {
            self.fight_news.tell_outcome(cx);
        }
    }

    fn send_state(&mut self, dt: Duration, game: &dyn Game) {
        self.stream.send(&mut self.cx, dt, &mut self.zones, &self.report);
        self.reporter.frame(&mut self.cx, seated(&self.record), &self.zones, &self.stream, game);
    }

    /// Tells the player who has come and gone, and which of their lines will now never arrive.
    fn follow_roster(&mut self) {
        let record = seated(&self.record);
        self.roster.update(&mut self.cx, record);
        if !self.roster.is_gathering() {
            self.chat.give_up_on_absent(&mut self.cx, record);
        }
    }
}

/// What the player asks for.
impl Member {
    /// A request that is turned down comes back as [`Event::Error`].
    pub fn request(&mut self, request: Request) {
        let result = if self.cx.config.spectates {
            self.request_as_spectator(&request)
        } else {
            self.request_as_player(request)
        };
        if let Err(rejection) = result {
            self.cx.reject(rejection);
        }
    }

    fn request_as_player(&mut self, request: Request) -> Result<(), Rejection> {
        let cx = &mut self.cx;
        match request {
            Request::Say(text) => self.chat.say(cx, self.record.as_ref(), text),
            Request::Rename(name) => {
                cx.config.name = name.clone();
                cx.send(&ToHub::Rename(name));
            }
            Request::Propose(location) => self.ballot.propose(location),
            Request::Answer(yes) => self.answer(yes)?,
            Request::Go(location) => self.traveller.take_door(cx, location, Way::Asked),
            Request::Visit(friend) => {
                self.traveller.visit(cx, self.record.as_ref().ok_or(Rejection::NoSuchFriend)?, friend)?
            }
            Request::SetTravel(travel) => cx.send(&ToHub::SetTravel(travel)),
            Request::Skip => self.scene.vote_to_skip(cx)?,
            Request::Call => cx.send(&ToHub::Call),
            Request::Resync => cx.send(&ToHub::Resync),
            Request::Report => self.reporter.ask_for_report(),
            Request::Moderate(ruling) => cx.send(&ToHub::Moderate(ruling)),
            Request::Command(command) => self.orders.commands.push(command),
        }
        Ok(())
    }

    fn request_as_spectator(&mut self, request: &Request) -> Result<(), Rejection> {
        let record = self.record.as_ref().ok_or(Rejection::NothingToWatch)?;
        let seat = match *request {
            Request::Visit(seat) => seat,
            Request::Go(place) => spectators::someone_at(record, place)?,
            _ => return Err(Rejection::IsSpectator),
        };
        spectators::watch(&mut self.cx, record, seat, false);
        Ok(())
    }

    fn answer(&mut self, yes: bool) -> Result<(), Rejection> {
        let record = self.record.as_ref().ok_or(Rejection::NoProposal)?;
        if let Some(proposal) = &record.proposal {
            self.ballot.answer(&mut self.cx, proposal, yes, self.report.loadout);
            return Ok(());
        }
        let may_join_run = yes && record.member(self.cx.seat).is_some_and(|me| !me.on_run);
        let place = record.place_of_run().filter(|_| may_join_run).ok_or(Rejection::NoProposal)?;
        self.traveller.take_door(&mut self.cx, place, Way::Asked);
        Ok(())
    }
}

/// What arrives from the hub.
impl Member {
    /// `arrived` is when it reached this process, which may be well before this frame.
    pub fn handle_delivery(&mut self, arrived: Time, delivery: Delivery) {
        if self.uplink.has_ended() {
            return;
        }
        self.cx.now = self.cx.now.max(arrived);
        match delivery {
            Delivery::Packet(route, packet) if route == self.uplink.route => {
                self.uplink.last_heard = self.uplink.last_heard.max(arrived);
                if let Err(error) = self.handle_packet(arrived, &packet) {
                    self.end(Ending::BadPacket(error));
                }
            }
            Delivery::Packet(..) => {}
            Delivery::Adrift(loss) => self.handle_link_loss(loss),
            Delivery::Routed(route) => self.handle_new_link(route),
            Delivery::Closed(ending) => self.end(ending),
            Delivery::NotHosting(ending) => self.cx.emit(Event::refused(ending.as_failure_to_host())),
            Delivery::WriteFailed(error) => self.cx.emit(Event::error(error)),
        }
    }

    fn handle_packet(&mut self, arrived: Time, packet: &Packet) -> Result<(), WireError> {
        match packet {
            Packet::Message(bytes) => self.handle_message(coop_wire::decode(bytes)?),
            Packet::Datagram(bytes) => self.stream.handle_datagram(arrived, bytes, &mut self.zones),
        }
    }

    fn handle_message(&mut self, message: ToMember) -> Result<(), WireError> {
        let cx = &mut self.cx;
        match message {
            ToMember::Incompatible(words) => self.end(Ending::Incompatible(words)),
            ToMember::Goodbye(goodbye) => self.end(Ending::Goodbye(goodbye)),
            ToMember::Record(record) => self.handle_record(*record)?,
            ToMember::Notice(notice) => cx.notify(notice),
            ToMember::Rejected(rejection) => cx.reject(rejection),

            ToMember::Zone(instance, message) => {
                if let Some(record) = &self.record {
                    self.zones.handle_message(cx, record, instance, message)?;
                    self.zones.flush(cx, &mut self.earnings);
                }
            }
            ToMember::FightEnded { outcome, damage } => {
                if let Some(record) = &self.record {
                    self.fight_news.handle_outcome(record, outcome, &damage);
                }
            }
            ToMember::RoundTrips(round_trips) => self.stream.handle_round_trips(round_trips),

            ToMember::Owed(rewards) => {
                for reward in rewards {
                    self.earnings.owe(reward);
                }
            }
            ToMember::Story(story) => self.story.handle_story(story, &mut self.orders),
            ToMember::Chests(chests) => self.story.handle_chests(chests, &mut self.orders),
            ToMember::Chest(chest) => self.story.handle_chest(chest, &mut self.orders),

            ToMember::Signal { from, boot, signal } => self.sharing.handle_signal(cx, from, boot, signal)?,
            ToMember::SignalsTaken(number) => self.sharing.handle_acknowledgement(number),
            ToMember::PlayerAttributes { of, boot, update } => {
                self.sharing.handle_player_attributes(of, boot, &update)?
            }
            ToMember::PartyAttributes(update) => self.sharing.handle_party_attributes(&update),

            ToMember::Chat { id, name, text } => self.chat.handle_line(cx, id, &name, &text),
            ToMember::Heard { by, count } => self.chat.handle_answer(by, count),
            ToMember::ChatRefused(count) => self.chat.handle_refusal(cx, count),

            ToMember::Resync => self.zones.reload_mirrors(),
            ToMember::DiagnosticsWanted { by } => self.reporter.handle_request(cx.now, by),
            ToMember::Diagnostics { from, diagnostics } => self.reporter.handle_diagnostics(from, *diagnostics),

            // The peer has dealt with these.
            ToMember::Changes(_)
            | ToMember::Stopping
            | ToMember::Elsewhere(_)
            | ToMember::Status(_)
            | ToMember::Probe(_)
            | ToMember::Headcount(_) => {}
        }
        Ok(())
    }

    fn handle_record(&mut self, record: PartyRecord) -> Result<(), WireError> {
        if !record.is_sound() {
            return Err(WireError::Malformed);
        }
        let is_from_new_link = self.uplink.state == LinkState::Rerouted;
        if self.cx.config.spectates {
            let watched = self.cx.seat;
            spectators::watch(&mut self.cx, &record, watched, is_from_new_link || self.record.is_none());
        } else if let Some(me) = record.member_with(self.cx.config.key).filter(|me| me.connected) {
            self.cx.seat = me.seat;
        } else {
            return Ok(());
        }
        self.uplink.status = Status::Seated;
        if is_from_new_link {
            self.handle_new_hub(&record);
        }

        let cx = &mut self.cx;
        let old = self.record.as_ref();
        self.traveller.handle_record(cx, &record);
        self.stream.handle_record(old, &record);
        self.zones.handle_record(cx.now, &record);
        self.ballot.handle_record(cx.now, old, &record);
        if let Some(old) = old {
            self.fight_news.handle_record(cx, old, &record);
        }
        self.orders.members = record.members.iter().map(|member| party_member(&record, member)).collect();
        self.record = Some(record);
        self.follow_roster();
        self.chat.repeat_missed(&mut self.cx, seated(&self.record));
        Ok(())
    }

    fn handle_link_loss(&mut self, loss: LinkLoss) {
        self.uplink.state = LinkState::Adrift;
        self.cx.log.note(self.cx.now, "The link to the hub is lost.");
        match loss {
            LinkLoss::Lost => self.cx.notify(Notice::LinkLost),
            LinkLoss::ServerStopped => self.cx.notify(Notice::ServerStopping),
            // Who hosts now is told in a moment.
            LinkLoss::HandedOver => {}
        }
    }

    /// Says again all that the last link may have lost.
    fn handle_new_link(&mut self, route: Route) {
        self.uplink.route = route;
        self.uplink.state = LinkState::Rerouted;
        let cx = &mut self.cx;
        cx.drop_unsent();
        self.stream.handle_new_link(cx.now);
        self.zones.handle_new_link(cx, self.uplink.last_heard);
        cx.send(&ToHub::Rename(cx.config.name.clone()));
        self.ballot.handle_new_link(cx);
        self.earnings.handle_new_link(cx);
        self.zones.flush(cx, &mut self.earnings);
        self.story.handle_new_link(cx);
        self.sharing.handle_new_link();
        self.chat.handle_new_link();
        self.reporter.handle_new_link();
    }

    /// Takes the first record on a new link, before it replaces the old.
    fn handle_new_hub(&mut self, record: &PartyRecord) {
        self.uplink.state = LinkState::Linked;
        let cx = &mut self.cx;
        self.zones.handle_new_hub(cx, record);
        self.traveller.handle_new_hub(cx, record);
        if let Some(old) = &self.record {
            self.roster.handle_new_link(cx.now, old.host);
            if old.proposal.is_some() && record.proposal.is_none() && record.run.is_none() {
                cx.notify(Notice::ProposalLost);
            }
        }
        cx.emit(Event::Joined);

        let has_other_host = self.record.as_ref().is_some_and(|old| old.host != record.host);
        match record.member_with(record.host).filter(|_| has_other_host) {
            Some(host) => {
                let notice = Notice::NewHost(host.name.clone());
                cx.log.note(cx.now, &notice.to_string());
                cx.notify(notice);
            }
            None => cx.log.note(cx.now, "The link is back."),
        }
    }
}

/// What it knows, for a HUD and for `/state`.
impl Member {
    pub fn status(&self) -> &Status {
        &self.uplink.status
    }

    pub fn route(&self) -> Route {
        self.uplink.route
    }

    /// Whether the player has a seat, and no link to the hub just now.
    pub fn is_adrift(&self) -> bool {
        self.uplink.state != LinkState::Linked
    }

    /// The party, once this member is seated.
    pub fn record(&self) -> Option<&PartyRecord> {
        self.record.as_ref()
    }

    /// This player's entry in the record, or for a spectator that of the player whom they watch.
    pub fn me(&self) -> Option<&MemberRecord> {
        self.record()?.member(self.cx.seat)
    }

    /// The name that the party knows this player by.
    pub fn name(&self) -> &str {
        let me = self.me().filter(|me| self.cx.is_me(me.seat));
        me.map_or(&self.cx.config.name, |me| &me.name).as_str()
    }

    /// For a spectator: whom they watch.
    pub fn watching(&self) -> Option<Seat> {
        self.cx.config.spectates.then_some(self.cx.seat)
    }

    /// Whether this player's process runs the hub.
    pub fn hosts(&self) -> bool {
        self.record().is_some_and(|record| record.host == self.cx.config.key)
    }

    /// The instance in which the player stands.
    pub fn instance(&self) -> Option<InstanceId> {
        self.zones.instance()
    }

    /// The newest word on a player's avatar, wherever they are.
    pub fn avatar(&self, seat: Seat) -> Option<Avatar> {
        if self.cx.is_me(seat) { self.report.avatar } else { self.stream.avatar(seat) }
    }

    /// What the game last said that the player brings.
    pub fn loadout(&self) -> Loadout {
        self.report.loadout
    }

    /// A player's round trip to the hub.
    pub fn ping(&self, seat: Seat) -> Duration {
        self.stream.round_trip(seat)
    }

    /// Of the puppets, since this member began.
    pub fn starvation(&self) -> Starvation {
        self.stream.starvation()
    }

    /// How much longer the open proposal waits for answers.
    pub fn proposal_wait(&self, now: Time) -> Duration {
        self.ballot.time_left(now)
    }

    /// Whether there is a proposal that this player has not answered.
    pub fn owes_answer(&self) -> bool {
        let proposal = self.record().and_then(|record| record.proposal.as_ref());
        proposal.is_some_and(|proposal| self.ballot.owes_answer(&self.cx, proposal))
    }

    /// The rules in force: those of the run if one is on, or else of the player's zone.
    pub fn scaling(&self) -> Scaling {
        let Some(record) = self.record() else {
            return Scaling::default();
        };
        let member = record.members.iter().find(|member| member.on_run).or(self.me());
        member.map(|member| record.scaling(member.destination)).unwrap_or_default()
    }

    /// Who dealt what in the last fight that ended.
    pub fn shares(&self) -> &[Share] {
        self.fight_news.shares()
    }

    pub fn revive_prompt(&self) -> Option<RevivePrompt> {
        self.revival.prompt()
    }

    /// Whether the player waits at a load barrier.
    pub fn is_held(&self) -> bool {
        self.orders.hold
    }

    /// Whom the fight in the player's zone waits for.
    pub fn paused_by(&self) -> Option<&MemberRecord> {
        paused_by(self.record()?, &self.orders)
    }

    /// Whether the leader's cutscene holds this player, and if so whether their game is showing it.
    pub fn watches_scene(&self) -> Option<bool> {
        self.orders.scene.map(|_| self.report.scene.is_some())
    }

    /// Whether the player stands where only the founder can move the story on.
    pub fn is_at_trigger(&self) -> bool {
        self.report.at_trigger
    }

    /// How many entries each of its tables holds, to show that none grows.
    pub fn table_sizes(&self) -> [usize; 4] {
        let [zones, in_zones] = self.zones.table_sizes();
        [zones, in_zones, self.record().map_or(0, |record| record.zones.len()), self.orders.rewards.len()]
    }
}

fn seated(record: &Option<PartyRecord>) -> &PartyRecord {
    record.as_ref().expect("a member is seated only by a record")
}

fn paused_by<'a>(record: &'a PartyRecord, orders: &Orders) -> Option<&'a MemberRecord> {
    let zone = orders.zones.first().filter(|zone| zone.paused)?;
    record.owner_of(zone.instance?)
}

fn party_member(record: &PartyRecord, member: &MemberRecord) -> PartyMember {
    PartyMember {
        seat: member.seat,
        key: member.key,
        name: member.name.to_string(),
        connected: member.connected,
        founder: member.key == record.founder,
        destination: record.location_of(member.destination),
    }
}

fn greeting(config: &MemberConfig) -> Packet {
    let game = &config.game;
    let settings = GameSettings {
        seats: game.seat_count() as u8,
        home: game.home,
        retry_after: game.retry_after,
        growth: game.growth,
        rules: config.rules,
    };
    let hello = Hello {
        secret: config.secret,
        identity: game.identity(),
        name: config.name.clone(),
        boot: config.boot,
        loadout: config.loadout,
        settings,
        spectates: config.spectates,
        resumes: false,
    };
    Greeting::Hello(hello).encode()
}
