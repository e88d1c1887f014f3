//! A trace in real time, over QUIC: on loopback, or as one of four processes on any network.
//!
//! Loopback has no delay and no loss, which gives the codec younger baselines than the simulated link does. For the same
//! ones, each guest's own packets can be held back for a link's whole round trip, and lose both ways' share.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use coop_net::{Clock, Invite, Link, NetConfig, Network, Node, public_key};
use coop_party::*;
use coop_sim::{Conditions, SimGame};
use fastrand::Rng;

use super::table::{FRAME, SECRET, hub_config, member_config};
use super::trace::FRAMES_PER_SECOND;
use super::{Replay, Trace};

const JOIN_WAIT: Duration = Duration::from_secs(20);
/// A node reads its connections' counters this often.
const READING_PAUSE: Duration = Duration::from_millis(500);

struct Player {
    game: Replay,
    member: Member,
    held: VecDeque<(Time, Packet)>,
    next_frame: Time,
    mimics: Conditions,
    link: Link,
    node: Node,
}

impl Player {
    /// With no `host` it hosts.
    fn start(clock: Clock, trace: &Arc<Trace>, seat: usize, network: Network, host: Option<Contact>) -> Result<Self> {
        let game = Replay::new(trace);
        let secret_key = [seat as u8 + 1; 32];
        let config = member_config(&game, public_key(&secret_key), seat);
        let own =
            HubConfig { secret: if host.is_none() { SECRET } else { PartySecret([0; 12]) }, ..hub_config(&config) };
        let net = NetConfig { secret_key, network, relay: None, port: 0 };
        let node = Node::start(net, clock, Peer::new(clock.now(), own, Parties::default()), Discard::default())?;
        let link = if host.is_none() { node.attach() } else { node.join(SECRET, host) };
        let member = Member::new(clock.now(), config);
        Ok(Self {
            game,
            member,
            held: VecDeque::new(),
            next_frame: clock.now(),
            mimics: Conditions::default(),
            link,
            node,
        })
    }

    fn invite(&self) -> Result<Invite> {
        self.node.host();
        self.node.invite(SECRET).recv_timeout(JOIN_WAIT)?.map_err(|why| anyhow!(why))
    }
}

/// The host prints its code. Each player then prints the number of each second of the trace, as it begins.
pub fn play_one_seat(trace: &Arc<Trace>, seat: usize, code: Option<Invite>) -> Result<()> {
    let clock = Clock::start();
    let mut rng = Rng::with_seed(1);
    let mut player = [Player::start(clock, trace, seat, Network::Lan, code.as_ref().map(Invite::contact))?];
    if code.is_none() {
        println!("{}", player[0].invite()?);
    }
    play_until(clock, &mut player, &mut rng, JOIN_WAIT, |player| player[0].game.is_ready())?;
    player[0].game.playing = true;
    for second in 0..trace.seconds() as usize {
        println!("{second}");
        let end = (second + 1) * FRAMES_PER_SECOND as usize;
        play_until(clock, &mut player, &mut rng, JOIN_WAIT, |player| player[0].game.frame >= end)?;
    }
    Ok(())
}

/// IP bytes a second from the hub to the guest who got the most.
pub fn over_sockets(trace: &Arc<Trace>, mimics: Conditions) -> Result<u64> {
    ensure!(trace.seconds() >= 6.0 * READING_PAUSE.as_secs_f64(), "Sockets need a trace of at least 3 seconds.");
    let clock = Clock::start();
    let mut players = Vec::<Player>::new();
    let mut rng = Rng::with_seed(1);
    let mut host = None::<Contact>;
    for index in 0..MAX_SEATS {
        let mut player = Player::start(clock, trace, index, Network::Local, host.clone())?;
        player.next_frame = player.next_frame + FRAME.mul_f64(rng.f64());
        if index == 0 {
            host = Some(player.invite()?.contact());
        } else {
            player.mimics = mimics;
        }
        players.push(player);
        let is_in = |players: &[Player]| players[index].member.record().is_some_and(|record| record.open);
        play_until(clock, &mut players, &mut rng, JOIN_WAIT, is_in)?;
    }
    play_until(clock, &mut players, &mut rng, JOIN_WAIT, |players| {
        players.iter().all(|player| player.game.is_ready())
    })?;
    for player in players.iter_mut() {
        player.game.playing = true;
    }

    // Each guest's counter, at each moment when it was read afresh.
    let hub = public_key(&[1; 32]);
    let mut readings = [const { Vec::<(Instant, u64)>::new() }; MAX_SEATS];
    play_until(clock, &mut players, &mut rng, JOIN_WAIT + Duration::from_secs_f64(2.0 * trace.seconds()), |players| {
        for (player, readings) in players.iter().zip(&mut readings).skip(1) {
            let bytes = player.node.reading(hub).map(|reading| reading.bytes_received);
            let fresh = bytes.filter(|&bytes| readings.last().is_none_or(|&(_, last)| last != bytes));
            readings.extend(fresh.map(|bytes| (Instant::now(), bytes)));
        }
        players.iter().any(|player| player.game.is_over())
    })?;
    let rates = readings.iter().filter_map(|readings| match readings[..] {
        [_, (began, first), .., (ended, last)] => {
            Some((last.checked_sub(first)? as f64 / (ended - began).as_secs_f64()) as u64)
        }
        _ => None,
    });
    rates.max().ok_or_else(|| anyhow!("No guest's connection lasted."))
}

fn play_until(
    clock: Clock,
    players: &mut [Player],
    rng: &mut Rng,
    limit: Duration,
    mut done: impl FnMut(&[Player]) -> bool,
) -> Result<()> {
    let end = clock.now() + limit;
    while !done(players) {
        ensure!(clock.now() < end, "The players stalled.");
        for Player { game, member, held, next_frame, mimics, link, .. } in players.iter_mut() {
            let now = clock.now();
            if now >= *next_frame {
                *next_frame = *next_frame + FRAME;
                game.step(FRAME);
                link.exchange(member);
                member.frame(now, game);
            }
            while let Some(packet) = member.poll_transmit() {
                let is_lost = matches!(packet, Packet::Datagram(_)) && rng.f64() < 2.0 * mimics.loss;
                held.extend((!is_lost).then_some((now + mimics.round_trip, packet)));
            }
            while let Some((_, packet)) = held.pop_front_if(|(due, _)| *due <= now) {
                link.send(member.route(), packet);
            }
        }
        std::thread::sleep(Duration::from_micros(500));
    }
    Ok(())
}
