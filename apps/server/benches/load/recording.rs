//! What many parties send on a made-up clock, to be replayed to a party server by itself. Members that ran between its turns
//! would empty the caches that a server has to itself.

use std::time::{Duration, Instant};

use coop_party::*;

use crate::rig::*;
use crate::{FRAME, SPAN};

const PASS: PartySecret = PartySecret([1; 12]);

/// What reached the party server in one frame.
struct Turn {
    now: Time,
    caller: Option<(LinkId, PlayerKey)>,
    packets: Vec<(LinkId, Packet)>,
}

impl Turn {
    fn play(&self, party_server: &mut PartyServer, mut send: impl FnMut(LinkId, Packet)) {
        self.caller.inspect(|&(link, key)| party_server.connect(self.now, link, key));
        for (link, packet) in &self.packets {
            party_server.handle_packet(self.now, *link, packet);
        }
        party_server.handle_timeout(self.now);
        while let Some(output) = party_server.poll_output() {
            if let ServerOutput::Send(link, packet) = output {
                send(link, packet);
            }
        }
    }
}

pub(crate) struct Recording {
    joining: Vec<Turn>,
    playing: Vec<Turn>,
    bytes_sent: usize,
}

impl Recording {
    /// `measure` runs while the party server and all the members are still there.
    pub(crate) fn make<T>(parties: u32, measure: impl FnOnce() -> T) -> (Self, T) {
        let mut party_server = new_hall();
        let mut players = Vec::<(Member, Herd)>::new();
        let mut turns = Vec::new();
        let mut now = Time::default();
        let start = Time(FRAME * (3 * parties + 120));
        let mut bytes_sent = 0;
        while now < start + SPAN {
            now = now + FRAME;
            let mut turn = Turn { now, caller: None, packets: Vec::new() };
            if let Some(number) = Some(players.len() as u32).filter(|&number| number < 3 * parties) {
                let secret = if number % 3 == 0 { PASS } else { players.last().unwrap().0.record().unwrap().code };
                turn.caller = Some((LinkId(number.into()), coop_net::public_key(&secret_key(number))));
                // No party repeats another's motion, which a branch predictor would learn by heart.
                let mut herd = Herd::new("a herd");
                herd.frames = number * 1999;
                players.push((member(number, "Player", &herd, secret), herd));
            }
            for (link, (member, game)) in (0..).zip(&mut players) {
                member.frame(now, game);
                turn.packets.extend(std::iter::from_fn(|| member.poll_transmit()).map(|packet| (LinkId(link), packet)));
            }
            turn.play(&mut party_server, |link, packet| {
                bytes_sent += packet.bytes().len();
                players[link.0 as usize].0.handle_delivery(now, Delivery::Packet(Route(0), packet));
            });
            turns.push(turn);
        }
        assert!(party_server.parties().iter().all(|party| party.players.len() == 3 && party.bytes_out > 100_000));

        let playing = turns.split_off(turns.partition_point(|turn| turn.now < start));
        (Self { joining: turns, playing, bytes_sent }, measure())
    }

    /// The party server's time over [`SPAN`] of play. In `real_time` it waits for each turn, as a server does.
    pub(crate) fn replay(&self, real_time: bool) -> Duration {
        let mut party_server = new_hall();
        let mut bytes_sent = 0;
        let mut play = |turn: &Turn| turn.play(&mut party_server, |_, packet| bytes_sent += packet.bytes().len());
        self.joining.iter().for_each(&mut play);
        let start = Instant::now();
        let mut spent = Duration::ZERO;
        for (frame, turn) in (0..).zip(&self.playing) {
            if real_time {
                std::thread::sleep((FRAME * frame).saturating_sub(start.elapsed()));
            }
            let began = Instant::now();
            play(turn);
            spent += began.elapsed();
        }
        assert_eq!(bytes_sent, self.bytes_sent);
        spent
    }
}

fn new_hall() -> PartyServer {
    let seed = PartySecret([2; 12]);
    let config = PartyServerConfig { key: PlayerKey([0; 32]), pass: PASS, seed, max_parties: 256, welcome: None };
    PartyServer::new(Time::default(), config, Vec::new(), Default::default())
}
