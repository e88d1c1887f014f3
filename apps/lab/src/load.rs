//! `kh2coop-lab load`: a crowd in a realm. Each player has a key, a socket and a network thread of their own.

use std::f32::consts::TAU;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use arena_coop::ArenaRealm;
use arena_game::{Destination, HeroId, HeroMotion, Place, facing_of, forward};
use coop_disk::random;
use coop_net::{Clock, Invite, NetConfig, Network, Node, RealmCaller, Venue, public_key};
use coop_party::seam::{Avatar, GameInfo, Inspection, Location, Orders, Pose, Report};
use coop_party::{BootId, ChatLine, Discard, Event, Game, Health, HubConfig, LoadId, Name, PartySecret, Peer, Time};
use coop_realm::{PartyRequest, RealmGame, ToRealm, Visitor, VisitorConfig};
use fastrand::Rng;
use glam::Vec3;

use crate::pacer::Pacer;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);
/// A server takes only so many callers from one address at once.
const LOGINS_AT_ONCE: usize = 16;
const LOGIN_WAIT: Duration = Duration::from_secs(30);
/// Each player says a line this often, on average.
const CHAT_PAUSE: Duration = Duration::from_mins(1);
/// Bytes are counted over this long. The counters are read twice a second.
const WINDOW: Duration = Duration::from_secs(5);
const PARTY_SIZE: usize = 3;
/// A hero's run.
const SPEED: f32 = 560.0;

pub(crate) fn run(code: &Invite, count: u16, seconds: u32, json: bool) -> Result<()> {
    let players = walk(code, count, Duration::from_secs(seconds.into()), || {})?;
    print_result(&players, json);
    hang_up(players);
    Ok(())
}

/// One after another, their goodbyes would take minutes.
pub(crate) fn hang_up(links: impl IntoIterator<Item = impl Send>) {
    std::thread::scope(|scope| {
        for link in links {
            scope.spawn(move || drop(link));
        }
    });
}

/// `begin` is called once all have logged in.
pub(crate) fn walk(code: &Invite, count: u16, length: Duration, begin: impl FnOnce()) -> Result<Vec<Player>> {
    ensure!(code.venue == Venue::Realm, "That is a party's code. Give a realm's.");
    let clock = Clock::start();
    let mut players = Vec::new();
    let mut pacer = Pacer::new(clock);
    let mut play = |players: &mut Vec<Player>| {
        pacer.wait();
        players.iter_mut().for_each(|player| player.frame(clock.now()));
    };
    let batch = fastrand::u32(..1_000_000);
    let name_of = |number: usize| Name::shortened(&format!("Walker {batch}-{number}"));
    while players.len() < count.into() {
        for number in (players.len()..count.into()).take(LOGINS_AT_ONCE) {
            players.push(Player::log_in(clock, code, name_of(number))?);
        }
        let deadline = clock.now() + LOGIN_WAIT;
        while let Some(waiting) = players.iter().find(|player| !player.visitor.has_ever_logged_in()) {
            if let Some(why) = &waiting.dropped {
                bail!("A player was not let in. {why}");
            }
            ensure!(clock.now() < deadline, "A player's login was not answered.");
            play(&mut players);
        }
    }
    begin();
    let start = clock.now();
    players.iter_mut().for_each(|player| player.begin_measuring(start));
    for guest in (0..players.len()).filter(|number| number % PARTY_SIZE > 0) {
        players[guest - guest % PARTY_SIZE].visitor.request(ToRealm::Party(PartyRequest::Invite(name_of(guest))));
    }
    while clock.now() - start < length {
        play(&mut players);
    }
    Ok(players)
}

fn print_result(players: &[Player], json: bool) {
    let dropped = players.iter().filter(|player| player.dropped.is_some()).count();
    let stayed = players.len() - dropped;
    let in_parties = players.iter().filter(|player| player.visitor.standing().party.len() > 1).count();
    let bytes = p99(players.iter().flat_map(|player| &player.bytes_per_second));
    let chat = p99(players.iter().flat_map(|player| &player.chat_milliseconds));
    if json {
        let result = serde_json::json!({
            "players": stayed,
            "dropped": dropped,
            "in_parties": in_parties,
            "bytes_per_second_p99": bytes,
            "chat_ms_p99": chat,
        });
        println!("{result}");
    } else {
        let shown = |figure: Option<u64>| figure.map_or("not measured".into(), |figure| figure.to_string());
        println!("{stayed} players stayed, and {dropped} were dropped. {in_parties} ended in a party.");
        println!(
            "At p99, bytes a second to one player: {}. Milliseconds for a line of chat: {}.",
            shown(bytes),
            shown(chat)
        );
    }
}

fn p99<'a>(samples: impl Iterator<Item = &'a u64>) -> Option<u64> {
    let mut samples = Vec::from_iter(samples.map(|&sample| sample as f64));
    (!samples.is_empty()).then(|| kh2coop_lab::bench::percentile(&mut samples, 0.99) as u64)
}

/// A new player, with a network thread of their own. They have yet to call.
pub(crate) fn visit(clock: Clock, code: &Invite, name: Name) -> Result<(Node, Visitor)> {
    let secret_key = random();
    let key = public_key(&secret_key);
    let game = ArenaRealm.info();
    let own = PartySecret(random());
    let hub = HubConfig { game: game.clone(), rules: Default::default(), key, secret: own, boot: BootId(0), seed: own };
    let is_local = code.addresses.iter().all(|address| address.ip().is_loopback());
    let net =
        NetConfig { secret_key, network: if is_local { Network::Local } else { Network::Lan }, relay: None, port: 0 };
    let node = Node::start(net, clock, Peer::new(clock.now(), hub, Default::default()), Discard::default())?;
    let config = VisitorConfig {
        game,
        boot: BootId(fastrand::u32(..)),
        secret: code.secret,
        nodes: code.contacts(),
        name,
        proof: None,
    };
    Ok((node, Visitor::new(clock.now(), config)))
}

pub(crate) struct Player {
    // It hangs up before the thread ends.
    caller: RealmCaller,
    node: Node,
    visitor: Visitor,
    walker: Walker,
    /// Why, if so.
    dropped: Option<String>,
    next_line: Option<Time>,
    /// Of the counter of bytes that have arrived.
    last_reading: Option<u64>,
    window_start: Option<(Time, u64)>,
    bytes_per_second: Vec<u64>,
    /// From the speaker's frame to this listener's.
    chat_milliseconds: Vec<u64>,
}

impl Player {
    fn log_in(clock: Clock, code: &Invite, name: Name) -> Result<Self> {
        let (node, visitor) = visit(clock, code, name)?;
        Ok(Self {
            caller: RealmCaller::new(clock.now(), &node, &visitor),
            node,
            visitor,
            walker: Walker { rng: Rng::new(), body: None, loads: 0, goal: Vec3::ZERO, last_time: Duration::ZERO },
            dropped: None,
            next_line: None,
            last_reading: None,
            window_start: None,
            bytes_per_second: Vec::new(),
            chat_milliseconds: Vec::new(),
        })
    }

    fn begin_measuring(&mut self, now: Time) {
        self.next_line = Some(now + CHAT_PAUSE.mul_f32(self.walker.rng.f32()));
    }

    fn frame(&mut self, now: Time) {
        if self.dropped.is_some() {
            return;
        }
        if self.next_line.is_some_and(|due| now >= due) {
            self.next_line = Some(now + CHAT_PAUSE);
            let text = format!("Anyone for the rift? It is {}", now.0.as_millis());
            self.visitor.request(ToRealm::Say(ChatLine::shortened(&text)));
        }
        if self.visitor.is_invited() {
            self.visitor.request(ToRealm::Party(PartyRequest::AnswerInvitation(true)));
        }
        self.dropped = match self.caller.frame(now, &self.node, &mut self.visitor, &mut self.walker) {
            Err(error) => Some(error.to_string()),
            Ok(()) if self.caller.is_lost() && self.visitor.has_ever_logged_in() => Some("Its link was lost.".into()),
            Ok(()) => None,
        };
        while let Some(event) = self.visitor.poll_event() {
            if let Event::Chat { text, .. } = event
                && let Some(Ok(said)) = text.rsplit(' ').next().map(str::parse::<u64>)
            {
                self.chat_milliseconds.push((now.0.as_millis() as u64).saturating_sub(said));
            }
        }
        if self.next_line.is_some() {
            self.count_bytes(now);
        }
    }

    fn count_bytes(&mut self, now: Time) {
        let reading = self.node.reading(self.visitor.node().key).map(|reading| reading.bytes_received);
        let last = std::mem::replace(&mut self.last_reading, reading);
        // Only a reading that has just changed is known to be of this moment.
        let Some(bytes) = reading.filter(|_| last.is_some() && last != reading) else {
            return;
        };
        let (then, before) = *self.window_start.get_or_insert((now, bytes));
        if now - then >= WINDOW {
            self.bytes_per_second.push((bytes.saturating_sub(before) as f64 / (now - then).as_secs_f64()) as u64);
            self.window_start = Some((now, bytes));
        }
    }
}

/// It runs from one spot in the plaza to the next, and never rests.
struct Walker {
    rng: Rng,
    /// Once it has a seat.
    body: Option<Avatar>,
    loads: u32,
    goal: Vec3,
    last_time: Duration,
}

impl Game for Walker {
    fn info(&self) -> GameInfo {
        ArenaRealm.info()
    }

    fn observe(&mut self, report: &mut Report) {
        report.avatar = self.body;
        report.safe = true;
        report.add_zone(LoadId(self.loads), ArenaRealm.plaza());
    }

    fn obey(&mut self, orders: &Orders) {
        self.loads += u32::from(orders.go_to.is_some());
        let dt = (orders.time - std::mem::replace(&mut self.last_time, orders.time)).min(FRAME * 4).as_secs_f32();
        let entrance = || Destination::from(Place::Plaza).entrance(HeroId(orders.seat.index() as u8)).0;
        let from = orders.recall.or(self.body.map(|body| body.pose.position)).unwrap_or_else(entrance);
        if self.body.is_none() || from.distance(self.goal) < SPEED * dt {
            self.goal = forward(self.rng.f32() * TAU) * Place::Plaza.radius() * 0.9 * self.rng.f32().sqrt();
        }
        let velocity = (self.goal - from).normalize_or_zero() * SPEED;
        let pose = Pose::new(from + velocity * dt, facing_of(velocity));
        let mut body = Avatar::new(
            pose.playing(HeroMotion::Run as u16, orders.time.as_secs_f32(), 0),
            Health { now: 100, max: 100 },
        );
        body.velocity = velocity;
        body.character = orders.seat.index() as u16 % 3;
        self.body = Some(body);
    }

    fn name_of(&self, _location: Location) -> Option<String> {
        Some(Place::Plaza.name().into())
    }

    fn inspect(&self) -> Inspection {
        Inspection::default()
    }
}
