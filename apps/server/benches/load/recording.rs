//! What many parties send on a made-up clock, to be replayed to a hall by itself. Members that ran between its turns
//! would empty the caches that a server has to itself.

use std::time::{Duration, Instant};

use coop_core::*;

use crate::rig::*;
use crate::{FRAME, SPAN};

const PASS: PartySecret = PartySecret([1; 12]);

/// What reached the hall in one frame.
struct Turn {
    now: Time,
    caller: Option<(LinkId, PlayerKey)>,
    packets: Vec<(LinkId, Packet)>,
}

impl Turn {
    fn play(&self, hall: &mut Hall, mut send: impl FnMut(LinkId, Packet)) {
        self.caller.inspect(|&(link, key)| hall.connect(self.now, link, key));
        self.packets.iter().for_each(|(link, packet)| hall.handle_packet(self.now, *link, packet));
        hall.handle_timeout(self.now);
        while let Some(output) = hall.poll_output() {
            if let HallOutput::Send(link, packet) = output {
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
    /// `measure` runs while the hall and all the members are still there.
    pub(crate) fn make<T>(parties: u32, measure: impl FnOnce() -> T) -> (Self, T) {
        let (mut hall, mut players, mut turns) = (new_hall(), Vec::<(Member, Herd)>::new(), Vec::new());
        let (mut now, start, mut bytes_sent) = (Time::default(), Time(FRAME * (3 * parties + 120)), 0);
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
            turn.play(&mut hall, |link, packet| {
                bytes_sent += packet.bytes().len();
                players[link.0 as usize].0.handle_delivery(now, Delivery::Packet(Route(0), packet));
            });
            turns.push(turn);
        }
        assert!(hall.parties().iter().all(|party| party.players.len() == 3 && party.bytes_out > 100_000));

        let playing = turns.split_off(turns.partition_point(|turn| turn.now < start));
        (Self { joining: turns, playing, bytes_sent }, measure())
    }

    /// The hall's time over [`SPAN`] of play. In `real_time` it waits for each turn, as a server does.
    pub(crate) fn replay(&self, real_time: bool) -> Duration {
        let (mut hall, mut bytes_sent) = (new_hall(), 0);
        let mut play = |turn: &Turn| turn.play(&mut hall, |_, packet| bytes_sent += packet.bytes().len());
        self.joining.iter().for_each(&mut play);
        let (start, mut spent) = (Instant::now(), Duration::ZERO);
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

fn new_hall() -> Hall {
    let seed = PartySecret([2; 12]);
    let config = HallConfig { key: PlayerKey([0; 32]), pass: PASS, seed, max_parties: 256 };
    Hall::new(Time::default(), config, Vec::new(), Default::default())
}
