//! A node and its visitors on a made-up clock. The database here lets everyone in, and keeps nothing.

use std::collections::BTreeSet;
use std::time::Duration;

use coop_party::seam::{Avatar, GameInfo, Inspection, Location, Orders, Pose, Price, Report, Terms};
use coop_party::{Contact, Event, Game, Health, LoadId};
use coop_wire::{Blob, BootId, Name};
use fastrand::Rng;
use glam::Vec3;

use super::*;
use crate::query::RunId;
use crate::{Character, Penalty};
use crate::{
    Contacts, Heard, Lease, LoginQuery, Mode, Offer, Reply, RewardCount, Sanction, Slot, Span, Visitor, VisitorConfig,
    VisitorStatus, parse_command,
};

const FRAME: Duration = Duration::from_micros(33_334);
const SECRET: PartySecret = PartySecret([7; 12]);
const TOP_SPEED: f32 = 1000.0;

struct Rules;

impl RealmGame for Rules {
    fn info(&self) -> GameInfo {
        let mut info = GameInfo::new("a walk", "1");
        info.top_speed = TOP_SPEED;
        info.plaza_bodies = Some(2);
        info
    }

    fn plaza(&self) -> Location {
        Location::new(Blob::new([1]))
    }

    fn new_character(&self, _archetype: Option<&str>) -> Result<String, crate::Objection> {
        unreachable!("only a database asks")
    }

    fn archetypes(&self) -> Vec<Name> {
        Vec::new()
    }

    fn describe(&self, _profile: &str) -> String {
        unreachable!("only a database asks")
    }

    fn modes(&self) -> Vec<Mode> {
        Vec::new()
    }

    fn offer(&self, _mode: &str, _tier: u8) -> Result<Offer, crate::Objection> {
        let mut terms = Terms::default();
        terms.price = Some(Blob::new([1]));
        Ok(Offer { location: Location::new(Blob::new([2])), terms, title: ChatLine::shortened("a stroll") })
    }

    fn pay(&self, profile: &str, _price: Price) -> Result<String, crate::Objection> {
        Ok(profile.into())
    }
}

/// It ignores a recall, as a modified game would.
#[derive(Default)]
struct Walk {
    position: Vec3,
    loads: u32,
    recalls: Vec<Vec3>,
    shown: Vec<Vec3>,
}

impl Game for Walk {
    fn info(&self) -> GameInfo {
        Rules.info()
    }

    fn observe(&mut self, report: &mut Report) {
        report.avatar = Some(Avatar::new(Pose::new(self.position, 0.0), Health { now: 1, max: 1 }));
        report.safe = true;
        report.add_zone(LoadId(self.loads), Rules.plaza());
    }

    fn obey(&mut self, orders: &Orders) {
        self.loads += u32::from(orders.go_to.is_some());
        self.recalls.extend(orders.recall);
        self.shown = orders.puppets.iter().map(|puppet| puppet.avatar.pose.position).collect();
    }

    fn name_of(&self, _location: Location) -> Option<String> {
        Some("plaza".into())
    }

    fn inspect(&self) -> Inspection {
        Inspection::default()
    }
}

struct Guest {
    visitor: Visitor,
    game: Walk,
    /// On their way to the node, with when they arrive.
    sent: Vec<(Time, Packet)>,
    received: Vec<Packet>,
    events: Vec<Event>,
}

struct Stage {
    now: Time,
    node: RealmNode,
    guests: Vec<Guest>,
    rng: Rng,
    /// Of datagrams to the node: the share that is lost, and the longest delay.
    loss: f32,
    delay: Duration,
    database_is_away: bool,
    /// For the next login.
    friends: BTreeSet<AccountId>,
    requests: Vec<(QueryId, Option<Heard>)>,
    /// Runs whose price the database has been asked to take.
    starts: Vec<(QueryId, RunId)>,
    recorded: Vec<Entry>,
}

impl Stage {
    fn with(names: &[&str]) -> Self {
        let config = NodeConfig {
            key: PlayerKey([0; 32]),
            boot: BootId(1),
            secret: SECRET,
            max_players: 1000,
            seed: 1,
            invite_only: false,
            welcome: None,
            is_shared: false,
        };
        let mut stage = Self {
            now: Time::default(),
            node: RealmNode::new(Time::default(), config, Arc::new(Rules)),
            guests: Vec::new(),
            rng: Rng::with_seed(1),
            loss: 0.0,
            delay: Duration::ZERO,
            database_is_away: false,
            friends: BTreeSet::new(),
            requests: Vec::new(),
            starts: Vec::new(),
            recorded: Vec::new(),
        };
        for (number, name) in (1..).zip(names) {
            stage.call(number, name, SECRET);
        }
        stage.play(15);
        stage
    }

    /// The key's number is the account's too.
    fn call(&mut self, number: u8, name: &str, secret: PartySecret) {
        let key = PlayerKey([number; 32]);
        self.node.connect(self.now, LinkId(self.guests.len() as u64), key, Some([127, 0, 0, 1].into()));
        let nodes = vec![Contact { key: PlayerKey([0; 32]), addresses: Default::default() }];
        let config = VisitorConfig {
            game: Rules.info(),
            boot: BootId(1),
            secret,
            nodes,
            name: Name::shortened(name),
            proof: None,
        };
        let visitor = Visitor::new(self.now, config);
        self.guests.push(Guest {
            visitor,
            game: Walk::default(),
            sent: Vec::new(),
            received: Vec::new(),
            events: Vec::new(),
        });
    }

    fn play(&mut self, frames: usize) {
        for _ in 0..frames {
            self.now = self.now + FRAME;
            for (link, guest) in (0..).map(LinkId).zip(&mut self.guests) {
                guest.visitor.frame(self.now, &mut guest.game);
                guest.events.extend(std::iter::from_fn(|| guest.visitor.poll_event()));
                while let Some(packet) = guest.visitor.poll_transmit() {
                    match packet {
                        Packet::Message(_) => guest.sent.push((self.now, packet)),
                        _ if self.rng.f32() < self.loss => {}
                        _ => guest.sent.push((self.now + self.delay.mul_f32(self.rng.f32()), packet)),
                    }
                }
                for (_, packet) in guest.sent.extract_if(.., |(due, _)| *due <= self.now) {
                    self.node.handle_packet(self.now, link, &packet);
                }
            }
            self.node.handle_timeout(self.now);
            self.deliver();
        }
    }

    fn deliver(&mut self) {
        while let Some(output) = self.node.poll_output() {
            match output {
                NodeOutput::Send(link, packet) => {
                    let guest = &mut self.guests[link.0 as usize];
                    guest.visitor.handle_packet(self.now, &packet);
                    guest.received.push(packet);
                }
                NodeOutput::Note(NodeNote::Ask(..)) if self.database_is_away => {}
                NodeOutput::Note(NodeNote::Ask(
                    id,
                    Query::LogIn(LoginQuery { as_newcomer: Some(refusal @ Refusal::WrongCode), .. }),
                )) => {
                    self.node.handle_answer(self.now, id, Answer::Refused(refusal));
                }
                NodeOutput::Note(NodeNote::Ask(id, Query::LogIn(LoginQuery { key, name, .. }))) => {
                    let account = Account {
                        lease: Lease { account: AccountId(key.0[0].into()), number: 1 },
                        name,
                        is_new: false,
                        character: Character {
                            description: ChatLine::shortened("a walker"),
                            profile: String::new(),
                            slot: Slot(1),
                            has_save: false,
                        },
                        contacts: Contacts { friends: std::mem::take(&mut self.friends), blocked: BTreeSet::new() },
                        mute: None,
                        is_moderator: false,
                        party: None,
                        rewards: RewardCount(0),
                        unheard_rewards: Vec::new(),
                    };
                    self.node.handle_answer(self.now, id, Answer::LoggedIn(account));
                }
                NodeOutput::Note(NodeNote::Ask(id, Query::Request { heard, .. })) => self.requests.push((id, heard)),
                NodeOutput::Note(NodeNote::Ask(id, Query::StartRun(Some(payment)))) => {
                    self.starts.push((id, payment.run))
                }
                NodeOutput::Note(NodeNote::Ask(id, Query::Record(entries))) => {
                    self.recorded.extend(entries);
                    self.node.handle_answer(self.now, id, Answer::Recorded(Vec::new()));
                }
                _ => {}
            }
        }
    }

    fn command(&mut self, guest: usize, word: &str, rest: &str) {
        self.guests[guest].visitor.request(parse_command(word, rest).unwrap().unwrap());
        self.play(2);
    }

    /// As the answer to some request of `guest`.
    fn change(&mut self, guest: usize, account: i64, change: Change) {
        self.command(guest, "friends", "");
        let done = Done { reply: Reply::Friends(Vec::new()), change: Some((AccountId(account), change)) };
        self.node.handle_answer(self.now, self.requests.pop().unwrap().0, Answer::Done(done));
        self.play(2);
    }

    fn plaza_sizes(&self) -> Vec<usize> {
        self.node.status().plazas.iter().map(|plaza| plaza.players.len()).collect()
    }

    fn heard(&self, guest: usize) -> Vec<String> {
        let chat = self.guests[guest].events.iter().filter(|event| matches!(event, Event::Chat { .. }));
        chat.map(Event::to_string).collect()
    }

    fn refusal(&self, guest: usize) -> Option<Refusal> {
        let VisitorStatus::Refused(refusal) = self.guests[guest].visitor.status() else {
            return None;
        };
        Some(refusal.clone())
    }
}

fn blocking(account: i64) -> Change {
    Change::Contacts(Contacts { blocked: [AccountId(account)].into(), ..Contacts::default() })
}

#[test]
fn a_leap_is_shown_to_nobody_and_its_maker_is_called_back() {
    let mut stage = Stage::with(&["Ash", "Birch"]);
    stage.play(45);
    stage.guests[0].game.position = Vec3::X * 20_000.0;
    for _ in 0..60 {
        stage.play(1);
        assert_eq!(stage.guests[1].game.shown, [Vec3::ZERO]);
    }
    assert_eq!(stage.guests[0].game.recalls[0], Vec3::ZERO);
}

#[test]
fn a_runner_near_top_speed_on_a_bad_link_is_never_called_back() {
    for seed in 0..20 {
        let mut stage = Stage::with(&["Ash", "Birch"]);
        stage.rng = Rng::with_seed(seed);
        stage.loss = 0.05;
        stage.delay = Duration::from_millis(200);
        for _ in 0..600 {
            stage.guests[0].game.position.x += 0.95 * TOP_SPEED * FRAME.as_secs_f32();
            stage.play(1);
        }
        stage.play(30);
        assert_eq!(stage.guests[0].game.recalls, [], "seed {seed}");
        assert!(stage.guests[1].game.shown[0].distance(stage.guests[0].game.position) < 2.0, "seed {seed}");
    }
}

#[test]
fn a_full_plaza_opens_another_copy_and_still_takes_a_friend() {
    let mut stage = Stage::with(&[]);
    for number in 1..=201 {
        stage.call(number, &format!("Walker {number}"), SECRET);
    }
    stage.play(1);
    assert_eq!(stage.plaza_sizes(), [200, 1]);
    for (number, friend, sizes) in [(202, 1, [201, 1]), (203, 201, [201, 2])] {
        stage.friends.insert(AccountId(friend));
        stage.call(number, &format!("Walker {number}"), SECRET);
        stage.play(1);
        assert_eq!(stage.plaza_sizes(), sizes);
    }
    stage.command(200, "say", "anyone?");
    assert_eq!((stage.heard(202).len(), stage.heard(0).len()), (1, 0));
}

#[test]
fn nobody_is_sent_the_key_of_another() {
    let mut stage = Stage::with(&["Ash", "Birch"]);
    stage.command(0, "tell", "birch hello");
    assert_eq!(stage.heard(1), ["Ash whispers: hello"]);
    for Packet::Message(bytes) | Packet::Datagram(bytes) in &stage.guests[1].received {
        assert!(!bytes.windows(8).any(|window| window == [1; 8]));
    }
}

#[test]
fn a_blocked_player_is_not_heard_and_cannot_tell() {
    let mut stage = Stage::with(&["Ash", "Birch", "Cedar"]);
    stage.change(1, 2, blocking(1));
    stage.command(0, "say", "one");
    stage.command(0, "tell", "Birch two");
    assert_eq!(stage.heard(0), ["Ash: one", "Ash whispers: two"]);
    assert_eq!(stage.heard(1), [""; 0]);
    assert_eq!(stage.heard(2), ["Ash: one"]);
}

#[test]
fn an_invitation_that_a_block_stops_looks_like_any_other_to_its_sender() {
    let mut stage = Stage::with(&["Ash", "Birch", "Cedar"]);
    stage.change(1, 2, blocking(1));
    for name in ["Birch", "Cedar"] {
        stage.command(0, "invite", name);
        stage.command(0, "invite", name);
        let waits = Event::error(Rejection::HasAnInvitation(Name::shortened(name)));
        assert_eq!(stage.guests[0].events.last(), Some(&waits));
    }
    assert_eq!([1, 2].map(|guest| stage.guests[guest].visitor.is_invited()), [false, true]);
}

#[test]
fn a_new_friendship_counts_for_both_at_once() {
    let mut stage = Stage::with(&["Ash", "Birch"]);
    let friends_of_ash = |stage: &Stage| stage.node.cx.players.of(AccountId(1)).unwrap().friends.len();
    stage.change(1, 2, Change::Contacts(Contacts { friends: [AccountId(1)].into(), ..Contacts::default() }));
    assert_eq!(friends_of_ash(&stage), 1);
    stage.change(1, 2, blocking(1));
    assert_eq!(friends_of_ash(&stage), 0);
}

#[test]
fn the_export_of_a_large_account_arrives_and_is_no_flood() {
    let mut stage = Stage::with(&["Ash"]);
    stage.command(0, "export", "");
    let file = Answer::File(crate::FileKind::Export, vec![b' '; 800_000]);
    stage.node.handle_answer(stage.now, stage.requests.pop().unwrap().0, file);
    stage.play(30);
    assert_eq!(stage.refusal(0), None);
    assert_eq!(stage.guests[0].visitor.take_file(crate::FileKind::Export).unwrap().len(), 800_000);
}

#[test]
fn a_block_keeps_a_player_out_of_a_party_in_which_a_seat_is_held() {
    let mut stage = Stage::with(&["Ash", "Birch", "Cedar"]);
    stage.change(1, 2, blocking(3));
    stage.command(0, "invite", "Birch");
    stage.command(1, "accept", "");
    stage.command(0, "post", "all welcome");
    stage.node.disconnect(stage.now, LinkId(1));
    stage.command(2, "apply", "Ash");
    assert_eq!(stage.guests[2].events.last(), Some(&Event::error(Rejection::NoRoomFor)));
}

#[test]
fn one_who_leaves_the_party_while_their_price_is_being_stored_gets_it_back_and_nobody_sets_out() {
    let mut stage = Stage::with(&["Ash", "Birch"]);
    for (guest, word, rest) in [(0, "invite", "Birch"), (1, "accept", ""), (0, "propose", "stroll"), (1, "yes", "")] {
        stage.command(guest, word, rest);
    }
    stage.command(0, "part", "");
    let (query, run) = stage.starts.pop().unwrap();
    stage.node.handle_answer(stage.now, query, Answer::Started(None));
    assert_eq!(stage.node.places.parties.adventures().count(), 0);
    stage.play(2);
    assert!(stage.recorded.contains(&Entry::FeeReturned(run)), "{:?}", stage.recorded);
}

#[test]
fn a_run_whose_players_have_all_gone_costs_its_price_only_while_its_node_lasts() {
    let mut stage = Stage::with(&["Ash"]);
    stage.command(0, "propose", "stroll");
    let (query, run) = stage.starts.pop().unwrap();
    stage.node.handle_answer(stage.now, query, Answer::Started(None));
    stage.play(15);
    stage.node.disconnect(stage.now, LinkId(0));
    stage.play(61 * 30);
    assert!(stage.recorded.contains(&Entry::FeeForfeited(run)), "{:?}", stage.recorded);
    assert!(!stage.recorded.iter().any(Entry::outlives_its_node));
}

#[test]
fn only_a_caller_with_the_code_is_told_how_many_are_in_the_realm() {
    let mut stage = Stage::with(&["Ash", "Birch"]);
    for (code, told) in [(SECRET, Some(2)), (PartySecret([8; 12]), None)] {
        stage.node.connect(stage.now, LinkId(9), PlayerKey([9; 32]), None);
        stage.node.handle_packet(stage.now, LinkId(9), &headcount::question(code));
        let answers = std::iter::from_fn(|| stage.node.poll_output()).filter_map(|output| match output {
            NodeOutput::Send(LinkId(9), Packet::Message(bytes)) => headcount::read_answer(&bytes),
            _ => None,
        });
        assert_eq!(answers.last(), told);
    }
}

#[test]
fn a_mute_ends_by_itself() {
    let mut stage = Stage::with(&["Ash", "Birch"]);
    let mute = Sanction { penalty: Penalty::Mute, lasts: Span::Minutes(1), reason: ChatLine::shortened("spam") };
    stage.change(1, 1, Change::Sanctioned(mute));
    stage.command(0, "say", "one");
    stage.command(0, "tell", "Birch two");
    let told = stage.guests[0].events.last().unwrap().to_string();
    assert_eq!(told, "That was not sent. You are muted for a minute. The reason: spam");
    stage.play(30 * 60);
    stage.command(0, "say", "three");
    assert_eq!(stage.heard(1), ["Ash: three"]);
}

#[test]
fn a_report_has_what_its_maker_heard_even_after_the_speaker_has_gone() {
    let mut stage = Stage::with(&["Ash", "Birch", "Cedar"]);
    stage.command(0, "say", "aloud");
    stage.command(0, "tell", "Cedar private");
    stage.command(0, "tell", "Birch rude");
    stage.node.disconnect(stage.now, LinkId(0));
    stage.command(1, "report", "Ash rudeness");
    let heard = stage.requests[0].1.as_ref().unwrap();
    assert_eq!(heard.from, AccountId(1));
    assert_eq!(heard.lines, ["aloud", "rude"].map(ChatLine::shortened));
}

#[test]
fn a_flood_of_chat_reaches_others_as_five_lines_even_across_logins() {
    let mut stage = Stage::with(&["Ash", "Birch"]);
    for _ in 0..8 {
        stage.command(0, "say", "buy gold");
    }
    stage.call(1, "Ash", SECRET);
    stage.play(2);
    assert_eq!(stage.refusal(0), Some(Refusal::TakenOver));
    stage.command(2, "say", "buy gold");
    assert_eq!(stage.heard(1).len(), 5);
    assert_eq!(stage.guests[2].events.last(), Some(&Event::error(Rejection::TooFast)));
}

#[test]
fn noise_costs_only_its_sender() {
    for seed in 0..200 {
        let mut stage = Stage::with(&["Ash", "Birch"]);
        let mut rng = Rng::with_seed(seed);
        for _ in 0..50 {
            let bytes =
                Vec::from_iter((0..rng.usize(1..40)).map(|_| if rng.bool() { rng.u8(..4) } else { rng.u8(..) }));
            let packet = if seed % 2 == 0 { Packet::Message(bytes) } else { Packet::Datagram(bytes) };
            stage.node.handle_packet(stage.now, LinkId(0), &packet);
        }
        stage.play(5);
        assert_eq!(stage.refusal(1), None);
        assert!(seed % 2 == 1 || matches!(stage.refusal(0), Some(Refusal::BadPacket(_))), "seed {seed}");
    }
}

#[test]
fn nobody_gets_in_with_a_wrong_code_or_without_the_database() {
    let mut stage = Stage::with(&["Ash"]);
    stage.call(2, "Birch", PartySecret([8; 12]));
    stage.play(1);
    stage.database_is_away = true;
    stage.call(3, "Cedar", SECRET);
    stage.play(30 * 11);
    assert_eq!(
        [0, 1, 2].map(|guest| stage.refusal(guest)),
        [None, Some(Refusal::WrongCode), Some(Refusal::DatabaseAway)]
    );
    assert_eq!(stage.plaza_sizes(), [1]);
}
