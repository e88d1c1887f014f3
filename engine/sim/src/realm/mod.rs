//! A realm's real node and real visitors, with real games.

mod database;
mod honest;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use coop_party::{BootId, Event, LinkId, PartySecret, PlayerKey, RewardId, ServerOutput, Time};
use coop_realm::{
    Name, NodeConfig, NodeNote, Query, QueryId, RealmGame, RealmNode, Visitor, VisitorConfig, VisitorStatus,
    parse_command,
};
use fastrand::Rng;

use self::database::Database;
pub use self::honest::{HonestRun, honest_run};
use crate::network::{Arrival, Network, SERVER};
use crate::{Conditions, Failure, SimGame};

const SECRET: PartySecret = PartySecret([7; 12]);
const FRAME: Duration = Duration::from_micros(16_667);
const COMMIT_TIME: Duration = Duration::from_millis(20);
const CALL_PAUSE: Duration = Duration::from_secs(1);

pub struct RealmPlayer<G> {
    pub game: G,
    pub visitor: Visitor,
    pub events: Vec<Event>,
    link: LinkId,
    next_frame: Time,
    last_call: Time,
}

pub struct RealmSim<G> {
    pub players: Vec<RealmPlayer<G>>,
    now: Time,
    rng: Rng,
    rules: Arc<dyn RealmGame>,
    network: Network,
    node: RealmNode,
    database: Database,
    /// Each with when it is answered.
    queries: VecDeque<(Time, QueryId, Query)>,
}

/// Setting the scene.
impl<G: SimGame> RealmSim<G> {
    pub fn new(seed: u64, rules: Arc<dyn RealmGame>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let now = Time::default();
        Self {
            players: Vec::new(),
            now,
            network: Network::new(rng.fork()),
            node: new_node(now, &mut rng, &rules),
            database: Database::new(rules.clone()),
            queries: VecDeque::new(),
            rng,
            rules,
        }
    }

    /// A player whose account has this `profile` logs in.
    pub fn add(&mut self, name: &str, game: G, profile: String, conditions: Conditions) {
        let index = self.players.len();
        let boot = BootId(self.rng.u32(..));
        let config = VisitorConfig {
            nodes: vec![coop_party::Contact { key: PlayerKey([0; 32]), addresses: Default::default() }],
            game: game.info(),
            boot,
            secret: SECRET,
            name: Name::shortened(name),
            proof: None,
        };
        self.database.add(key_of(index), profile);
        self.network.add(conditions);
        self.network.dial(self.now, (index, LinkId(0)), Some(SERVER));
        self.players.push(RealmPlayer {
            game,
            visitor: Visitor::new(self.now, config),
            events: Vec::new(),
            link: LinkId(0),
            next_frame: self.now + FRAME.mul_f64(self.rng.f64()),
            last_call: self.now,
        });
    }

    /// `line` is a realm's console command.
    pub fn command(&mut self, player: usize, line: &str) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let request = parse_command(&word[1..], rest).expect("a realm has this command").expect("it is typed well");
        self.players[player].visitor.request(request);
    }

    /// Nothing gets through for `span`. What was sent meanwhile then comes at once, if the link has lasted.
    pub fn stall(&mut self, player: usize, span: Duration) {
        self.network.cut(self.now, (player, SERVER), span, true);
        self.network.cut(self.now, (SERVER, player), span, true);
    }

    /// With no goodbye. Another starts at once, on the same database.
    pub fn kill_server(&mut self) {
        self.network.remove(self.now, SERVER, false);
        self.queries.clear();
        self.database.return_all_fees();
        self.node = new_node(self.now, &mut self.rng, &self.rules);
    }

    pub fn set_database_away(&mut self, is_away: bool) {
        self.database.is_away = is_away;
    }

    pub fn stored_profile(&self, player: usize) -> &str {
        self.database.profile(player)
    }

    pub fn stored_rewards(&self, player: usize) -> Vec<RewardId> {
        self.database.rewards(player).iter().map(|reward| reward.id).collect()
    }

    /// The player who has won each rated duel.
    pub fn stored_duels(&self) -> Vec<Option<usize>> {
        self.database.duels.iter().map(|winner| winner.map(|account| account.0 as usize)).collect()
    }

    pub fn failure(&self, message: impl ToString) -> Failure {
        Failure { at: self.now.0, message: message.to_string() }
    }
}

/// Playing.
impl<G: SimGame> RealmSim<G> {
    pub fn run_for(&mut self, span: Duration) {
        let end = self.now + span;
        while self.now < end {
            self.advance();
        }
    }

    /// `what` is for the failure, if it has not come about within `limit`.
    pub fn run_until(&mut self, what: &str, limit: Duration, is_done: impl Fn(&Self) -> bool) -> Result<(), Failure> {
        let deadline = self.now + limit;
        while !is_done(self) {
            if self.now > deadline {
                return Err(self.failure(format!("this did not come about: {what}")));
            }
            self.run_for(FRAME * 3);
        }
        Ok(())
    }

    fn advance(&mut self) {
        let frames = self.players.iter().map(|player| player.next_frame);
        let others = [self.network.next_arrival(), self.queries.front().map(|&(due, ..)| due)].into_iter().flatten();
        self.now = frames.chain(others).fold(self.node.poll_timeout(), Time::min).max(self.now);
        let now = self.now;

        while let Some(((process, link), arrival)) = self.network.receive(now) {
            match (self.players.get_mut(process), arrival) {
                (None, Arrival::Caller(caller)) => self.node.connect(now, link, key_of(caller), None),
                (None, Arrival::Packet(packet)) => self.node.handle_packet(now, link, &packet),
                (None, Arrival::Closed) => self.node.disconnect(now, link),
                (Some(player), Arrival::Packet(packet)) if link == player.link => {
                    player.visitor.handle_packet(now, &packet)
                }
                (Some(player), Arrival::Closed) if link == player.link => player.visitor.handle_link_loss(),
                (Some(_), _) => {}
            }
        }
        while let Some((_, id, query)) = self.queries.pop_front_if(|(due, ..)| *due <= now) {
            self.node.handle_answer(now, id, self.database.answer(query));
        }
        self.node.handle_timeout(now);
        while let Some(output) = self.node.poll_output() {
            match output {
                ServerOutput::Send(link, packet) => self.network.send(now, (SERVER, link), packet),
                ServerOutput::Close(link) => self.network.close(now, (SERVER, link)),
                ServerOutput::Note(NodeNote::Ask(id, query)) => self.queries.push_back((now + COMMIT_TIME, id, query)),
                ServerOutput::Note(_) => {}
            }
        }
        for (index, player) in self.players.iter_mut().enumerate().filter(|(_, player)| player.next_frame <= now) {
            player.frame(now, index, &mut self.network);
        }
    }
}

impl<G: SimGame> RealmPlayer<G> {
    /// The name of the zone that it has entered last.
    pub fn zone(&self) -> Option<&str> {
        self.events.iter().rev().find_map(|event| match event {
            Event::ZoneEntered { zone, .. } => Some(zone.as_str()),
            _ => None,
        })
    }

    /// The ids of those that it has been told of.
    pub fn rewards(&self) -> Vec<String> {
        let id = |event: &Event| if let Event::Reward { id, .. } = event { Some(id.to_string()) } else { None };
        self.events.iter().filter_map(id).collect()
    }

    fn frame(&mut self, now: Time, index: usize, network: &mut Network) {
        self.next_frame = now + FRAME;
        let is_lost = matches!(self.visitor.status(), VisitorStatus::Refused(why) if why.is_passing());
        if is_lost && now - self.last_call >= CALL_PAUSE {
            self.last_call = now;
            self.link.0 += 1;
            network.dial(now, (index, self.link), Some(SERVER));
            self.visitor.handle_new_link();
        }
        self.game.step(FRAME);
        self.visitor.frame(now, &mut self.game);
        self.events.extend(std::iter::from_fn(|| self.visitor.poll_event()));
        while let Some(packet) = self.visitor.poll_transmit() {
            network.send(now, (index, self.link), packet);
        }
    }
}

fn new_node(now: Time, rng: &mut Rng, rules: &Arc<dyn RealmGame>) -> RealmNode {
    let config = NodeConfig {
        key: PlayerKey([0; 32]),
        boot: BootId(rng.u32(..)),
        secret: SECRET,
        seed: rng.u64(..),
        max_players: 100,
        invite_only: false,
        welcome: None,
        is_shared: false,
    };
    RealmNode::new(now, config, rules.clone())
}

fn key_of(player: usize) -> PlayerKey {
    PlayerKey([player as u8 + 1; 32])
}
