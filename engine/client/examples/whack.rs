//! Whack-a-mole for two, with no window. Each mole's reward is stored once by each player.

use std::error::Error;
use std::time::{Duration, Instant};

use coop_client::*;

const MOLES: u8 = 5;

struct Whack {
    score: Vault<u32>,
    load: LoadId,
    moles: Vec<Enemy>,
    spawned: u8,
    events: Vec<ZoneEvent>,
}

impl Game for Whack {
    fn info(&self) -> GameInfo {
        let mut info = GameInfo::new("Whack", "1");
        info.home = Some(Location::default());
        info
    }

    fn observe(&mut self, report: &mut Report) {
        self.score.report(report);
        (report.safe, report.avatar) = (true, Some(Avatar::new(Pose::default(), Health { now: 1, max: 1 })));
        let lawn = report.add_zone(self.load, Location::default());
        lawn.enemies.extend(&self.moles);
        lawn.events.append(&mut self.events);
        (lawn.fighting, lawn.checkpoint) = (!self.moles.is_empty(), Blob::new([self.spawned]));
    }

    fn obey(&mut self, orders: &Orders) {
        orders.rewards.iter().for_each(|reward| self.score.collect(reward, |score| *score += 1));
        match orders.zones.first().filter(|_| orders.go_to.is_none()) {
            None => (self.load.0, self.moles, self.spawned) = (self.load.0 + 1, Vec::new(), 0),
            Some(lawn) => match lawn.role {
                Role::Owner { first_id } => self.run_moles(lawn, first_id, !orders.hold && !orders.puppets.is_empty()),
                Role::Mirror => {
                    self.moles.clone_from(&lawn.enemies);
                    self.events.extend(lawn.deaths.iter().map(|mole| ZoneEvent::Died { enemy: mole.id, bounty: None }));
                    self.spawned = lawn.checkpoint.and_then(|it| it.bytes().first().copied()).unwrap_or(self.spawned);
                }
                _ => {}
            },
        }
    }

    fn name_of(&self, location: Location) -> Option<String> {
        location.is_same_zone(Location::default()).then(|| "lawn".into())
    }

    fn inspect(&self) -> Inspection {
        let mut seen = Inspection::default();
        seen.zone = Some("lawn".into());
        seen.enemies.extend(self.moles.iter().map(|it| SeenEnemy::new(it.id, "mole", it.hp, it.pose.position)));
        seen
    }
}

impl Whack {
    /// Only the owner changes a mole. Every hit comes to it as a claim, its own too.
    fn run_moles(&mut self, lawn: &ZoneOrders, first_id: ActorId, may_spawn: bool) {
        for claim in &lawn.claims {
            let struck = self.moles.iter_mut().filter(|mole| mole.id == claim.hit.enemy);
            struck.for_each(|mole| mole.hp.now = mole.hp.now.saturating_sub(claim.hit.damage));
            self.events.push(ZoneEvent::Settled(claim.id));
        }
        let dead = self.moles.extract_if(.., |mole| mole.hp.now == 0);
        self.events.extend(dead.map(|mole| ZoneEvent::Died { enemy: mole.id, bounty: Some(Bounty::default()) }));
        if may_spawn && self.moles.is_empty() && self.spawned < MOLES {
            let hp = lawn.scaling.apply(Health { now: 1, max: 1 }, 20, false);
            self.moles.push(Enemy::new(ActorId(first_id.0 + u32::from(self.spawned)), 0, Pose::default(), hp));
            self.spawned += 1;
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (root, mut players) = (tempfile::tempdir()?, Vec::new());
    for name in ["Ash", "Birch"] {
        let (data, mut options) = (DataDir::open(&root.path().join(name))?, Options::new(Network::Local));
        let mut game = Whack { score: data.vault(1)?, load: LoadId(0), moles: vec![], spawned: 0, events: vec![] };
        options.name = Some(name.into());
        players.push((Session::open(data, options, &mut game)?, game));
    }
    players[0].0.host();
    let (start, mut stored) = (Instant::now(), 0);
    while stored < 2 * MOLES && start.elapsed() < Duration::from_secs(120) {
        for index in 0..2 {
            let (session, game) = &mut players[index];
            let swings = game.moles.iter().map(|mole| ZoneEvent::Hit { hit: Hit::new(mole.id, 1), applied: false });
            game.events.extend(swings);
            session.frame(game);
            while let Some(event) = players[index].0.poll_event() {
                println!("{}: {event}", players[index].0.name());
                match event {
                    Event::Invite { code, .. } => players[1].0.join(&code),
                    Event::Reward { .. } => stored += 1,
                    _ => {}
                }
            }
        }
        std::thread::sleep(Duration::from_millis(16));
    }
    assert!(players.iter().all(|(_, game)| *game.score.profile() == u32::from(MOLES)), "a mole did not pay both");
    Ok(())
}

#[test]
fn each_mole_pays_each_player_once() {
    main().unwrap();
}
