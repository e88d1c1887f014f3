//! The real hub and four members on a made-up clock, with nothing else in the way of a stopwatch.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use coop_party::*;
use coop_sim::{Conditions, SimGame};
use fastrand::Rng;

use super::trace::FRAMES_PER_SECOND;
use super::{Replay, Trace};

pub const USUAL_LINK: Conditions =
    Conditions { round_trip: Duration::from_millis(100), jitter: Duration::ZERO, loss: 0.02, duplication: 0.0 };
pub(super) const SECRET: PartySecret = PartySecret([1; 12]);
pub(super) const FRAME: Duration = Duration::from_nanos(1_000_000_000 / FRAMES_PER_SECOND as u64);
/// What IP, UDP and QUIC add to a packet, with an acknowledgement riding along.
const PACKET_OVERHEAD: usize = 63;
/// A capped link drops datagrams when this much waits, as the transport does.
const QUEUE_BYTES: f64 = 4400.0;

pub(super) struct Player<G> {
    pub(super) game: G,
    pub(super) member: Member,
    pub(super) frame_length: Duration,
    pub(super) last_frame: Time,
    /// All that the hub has sent it, with each packet's overhead.
    pub(super) bytes: usize,
    /// The same for all that it has sent.
    pub(super) bytes_up: usize,
    mailbox: VecDeque<(Time, Packet)>,
    /// When the last message to it, and from it, arrives.
    last_messages: [Time; 2],
    /// When a capped link has sent all that waits, to it and from it.
    busy_until: [Time; 2],
}

/// A datagram as it arrived.
pub(super) struct Overheard {
    pub(super) at: Time,
    pub(super) player: usize,
    pub(super) to_hub: bool,
    pub(super) bytes: Vec<u8>,
}

/// Player 0 hosts, over a perfect link.
pub struct Table<G> {
    pub(super) now: Time,
    pub(super) players: Vec<Player<G>>,
    /// Bytes a second, from the hub to each guest.
    pub(super) cap: Option<u32>,
    /// Likewise, from each guest to the hub.
    pub(super) upload_cap: Option<u32>,
    /// While there is a list, what arrives is added to it.
    pub(super) overheard: Option<Vec<Overheard>>,
    /// How many microseconds each of the hub's ticks took.
    pub(super) ticks: Vec<f64>,
    /// Runs all of a member's work in each frame.
    pub meter: fn(&mut dyn FnMut()),
    hub: Hub,
    link: Conditions,
    rng: Rng,
    flying: BTreeMap<(Time, u64), (usize, bool, Packet)>,
    serial: u64,
}

pub(super) fn member_config(game: &dyn Game, key: PlayerKey, index: usize) -> MemberConfig {
    MemberConfig {
        game: game.info(),
        key,
        name: Name::new(["Ash", "Birch", "Cedar", "Elm"][index]).expect("these are short"),
        secret: SECRET,
        boot: BootId(0x9E37_79B9_u32.wrapping_mul(index as u32 + 1)),
        loadout: Default::default(),
        rules: Rules::default(),
        spectates: false,
    }
}

pub(super) fn hub_config(member: &MemberConfig) -> HubConfig {
    let MemberConfig { game, rules, key, secret, boot, .. } = member.clone();
    HubConfig { game, rules, key, secret, boot, seed: PartySecret([0; 12]) }
}

impl Table<Replay> {
    /// Returns at the trace's first frame, with everyone showing everyone.
    pub fn replaying(trace: &Arc<Trace>, seed: u64, link: Conditions) -> Result<Self> {
        let mut table = Self::new(seed, link, |_| Replay::new(trace))?;
        table.run_until("showing the trace", 10, |table| table.players.iter().all(|it| it.game.is_ready()))?;
        table.run_for(Duration::from_secs(1));
        for player in &mut table.players {
            player.game.playing = true;
            player.bytes = 0;
            player.bytes_up = 0;
        }
        table.ticks.clear();
        Ok(table)
    }

    pub fn is_over(&self) -> bool {
        self.players.iter().any(|player| player.game.is_over())
    }
}

impl<G: SimGame> Table<G> {
    /// Returns when all have their seats, in order.
    pub(super) fn new(seed: u64, link: Conditions, mut game: impl FnMut(u64) -> G) -> Result<Self> {
        let now = Time::default();
        let key = |index: usize| PlayerKey([index as u8; 32]);
        let mut hub = Hub::new(now, hub_config(&member_config(&game(0), key(0), 0)), StoredParty::default());
        hub.admit_guests(now);
        let (players, cap, upload_cap, ticks, flying, serial) = Default::default();
        let rng = Rng::with_seed(seed);
        let overheard = Some(Vec::new());
        let mut table = Self {
            now,
            players,
            cap,
            upload_cap,
            overheard,
            ticks,
            meter: |work| work(),
            hub,
            link,
            rng,
            flying,
            serial,
        };
        for index in 0..MAX_SEATS {
            let game = game(index as u64);
            let now = table.now;
            table.hub.connect(now, LinkId(index as u64), key(index));
            table.players.push(Player {
                member: Member::new(now, member_config(&game, key(index), index)),
                game,
                frame_length: FRAME,
                last_frame: now + FRAME.mul_f64(table.rng.f64()),
                bytes: 0,
                bytes_up: 0,
                mailbox: VecDeque::new(),
                last_messages: [now; 2],
                busy_until: [now; 2],
            });
            table.run_until("joining", 10, |it| it.players[index].member.me().is_some_and(|me| !me.is_loading()))?;
        }
        Ok(table)
    }

    pub fn run_for(&mut self, span: Duration) {
        let end = self.now + span;
        while self.now < end {
            self.frame();
        }
    }

    pub(super) fn run_until(&mut self, what: &str, seconds: u64, mut done: impl FnMut(&Self) -> bool) -> Result<()> {
        let end = self.now + Duration::from_secs(seconds);
        while !done(self) {
            ensure!(self.now < end, "{what} took more than {seconds} s");
            self.frame();
        }
        Ok(())
    }

    /// Keeps no more datagrams.
    pub fn stop_listening(&mut self) {
        self.overheard = None;
    }

    /// Runs up to and including the next frame of any game, and returns whose that was.
    pub fn frame(&mut self) -> usize {
        let frames = self.players.iter().enumerate().map(|(index, it)| (it.last_frame + it.frame_length, index));
        let (due, index) = frames.min().expect("there is a host");
        self.run_network(due);
        let now = due;
        let Player { game, member, mailbox, frame_length, last_frame, .. } = &mut self.players[index];
        self.now = now;
        *last_frame = now;
        game.step(*frame_length);
        member.stock(std::iter::repeat_with(|| Vec::with_capacity(MAX_DATAGRAM_BYTES)));
        (self.meter)(&mut || {
            for (at, packet) in mailbox.drain(..) {
                member.handle_delivery(at, Delivery::Packet(Route(0), packet));
            }
            member.frame(now, game);
        });
        if member.owes_answer() {
            member.request(Request::Answer(true));
        }
        while member.poll_event().is_some() {}
        while let Some(packet) = self.players[index].member.poll_transmit() {
            self.send(index, true, packet);
        }
        index
    }

    fn run_network(&mut self, until: Time) {
        loop {
            let tick = self.hub.poll_timeout();
            if let Some(first) = self.flying.first_entry().filter(|first| first.key().0 <= tick.min(until)) {
                let ((at, _), (player, to_hub, packet)) = first.remove_entry();
                self.now = at;
                if let (Some(overheard), Packet::Datagram(bytes)) = (&mut self.overheard, &packet) {
                    overheard.push(Overheard { at, player, to_hub, bytes: bytes.clone() });
                }
                if to_hub {
                    self.hub.handle_packet(at, LinkId(player as u64), &packet)
                } else {
                    self.players[player].mailbox.push_back((at, packet))
                }
            } else if tick <= until {
                let began = Instant::now();
                self.hub.handle_timeout(tick);
                self.ticks.push(began.elapsed().as_secs_f64() * 1e6);
                self.now = tick;
            } else {
                return;
            }
            while let Some(output) = self.hub.poll_output() {
                if let HubOutput::Send(link, packet) = output {
                    self.send(link.0 as usize, false, packet);
                }
            }
        }
    }

    fn send(&mut self, index: usize, to_hub: bool, packet: Packet) {
        let player = &mut self.players[index];
        let size = packet.bytes().len() + PACKET_OVERHEAD;
        let mut leaves = self.now;
        let link = if index == 0 { Conditions::default() } else { self.link };
        let is_message = matches!(packet, Packet::Message(_));
        if to_hub {
            player.bytes_up += size;
        } else {
            player.bytes += size;
        }
        let cap = if to_hub { self.upload_cap } else { self.cap };
        if let Some(cap) = cap.filter(|_| index > 0).map(f64::from) {
            let busy_until = &mut player.busy_until[usize::from(to_hub)];
            if !is_message && (*busy_until - self.now).as_secs_f64() * cap > QUEUE_BYTES {
                return;
            }
            leaves = (*busy_until).max(self.now) + Duration::from_secs_f64(size as f64 / cap);
            *busy_until = leaves;
        }
        let arrivals = if is_message {
            let last = &mut player.last_messages[usize::from(to_hub)];
            *last = link.message_arrival(leaves, &mut self.rng).max(*last);
            [Some(*last), None]
        } else {
            link.datagram_arrivals(leaves, &mut self.rng)
        };
        for at in arrivals.into_iter().flatten() {
            self.serial += 1;
            self.flying.insert((at, self.serial), (index, to_hub, packet.clone()));
        }
    }
}
