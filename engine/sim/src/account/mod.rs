//! What each player should have, kept outside the engine.
//!
//! It is made of what the games were shown and the players were told, and of which links were up. It never reads a
//! stored party or a vault's receipts.

mod door;
mod fees;
mod knowledge;
mod purse;
mod rulings;
mod touch;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use coop_party::{ActorId, InstanceId, PartySecret, PlayerKey, RewardId, Time, kill_reward_id};
pub(crate) use door::{Decision, Verdict};

use self::door::Door;
use self::fees::Fees;
use self::knowledge::{Fact, Facts, Knowledge};
use self::purse::Purse;
use self::rulings::Pending;
use self::touch::Touch;
use crate::network::{Node, SERVER};
use crate::party::{SERVER_KEY, key};
use crate::witness::{Sight, paid_run};
use crate::{PlayerId, Sim, SimGame, Violation};

/// All that one end of a link knew has reached the other after this long, even at the worst loss.
pub(crate) const STEADY: Duration = Duration::from_secs(3);
const FOUNDER: PlayerKey = key(0);

/// A link that has been steady for a time.
struct Link {
    touch: Touch,
    began: Time,
    /// When the two ends knew what follows.
    noted: Time,
    hub_knew: Facts,
    player_knew: Facts,
}

/// Something that a hub will surely know, if a link stays steady.
struct Expected {
    fact: Fact,
    touch: Touch,
    due: Time,
    witness: PlayerId,
    /// For a kill.
    zone: Option<KillZone>,
}

struct KillZone {
    instance: InstanceId,
    /// An owner who has been replaced meanwhile may not have been believed.
    witness_role: (bool, usize),
    /// The debt is to this player's held seat.
    absent: Option<PlayerKey>,
}

/// The account's side of a backup.
#[derive(Clone)]
pub(crate) struct Statement {
    stored: Facts,
    paid: Vec<RewardId>,
}

#[derive(Default)]
pub(crate) struct Account {
    knowledge: Knowledge,
    door: Door,
    fees: Fees,
    purses: BTreeMap<PlayerKey, Purse>,
    /// Every kill that any game has shown, with those who had a seat then, as the first such game knew it.
    kills: BTreeMap<(InstanceId, ActorId), Vec<PlayerKey>>,
    /// Every chest that any game has shown open.
    chests: BTreeSet<(InstanceId, ActorId)>,
    links: BTreeMap<PlayerKey, Link>,
    /// The held seats that each player was shown at the last update. One that came since may have come after a kill.
    held: BTreeMap<PlayerKey, Vec<PlayerKey>>,
    expected: Vec<Expected>,
    pending: Vec<Pending>,
    /// Those whom some copy of the party may not count as members. Anyone else must always get back in.
    doubted: BTreeSet<PlayerKey>,
    /// Since when all players have been together, with room on their disks.
    whole_since: Option<Time>,
    confirmed: u64,
}

impl Account {
    /// For a party that all `players` have joined with `code`.
    pub(crate) fn open(players: impl Iterator<Item = PlayerKey>, code: PartySecret) -> Self {
        let mut account = Self { purses: players.map(|key| (key, Purse::default())).collect(), ..Self::default() };
        let first = account.door.ask(Decision::NewCode, account.knowledge.of(FOUNDER));
        account.door.note_code(first, code);
        for &machine in account.purses.keys().chain([&SERVER_KEY]) {
            account.knowledge.of(machine).possible.insert(Fact::Decision(first));
            account.knowledge.of(machine).learn_and_store(Fact::Decision(first));
        }
        account
    }

    /// Takes in all that has happened since the last call, which should be a moment ago.
    pub(crate) fn update<G: SimGame>(&mut self, sim: &mut Sim<G>) -> Result<(), Violation> {
        let paths = sim.network.take_paths();
        let machine = |node: Node| if node == SERVER { SERVER_KEY } else { key(sim.players[node].setup.key) };
        self.knowledge.spread(&Vec::from_iter(paths.into_iter().map(|(from, to)| (machine(from), machine(to)))));
        self.follow_links(sim);
        self.read_sights(sim)?;
        self.fees.note_server(sim.server.as_ref().map(|server| server.has_run_on()));
        self.follow_requests(sim);
        self.follow_expectations(sim);
        self.follow_disks(sim);
        self.follow_held_seats(sim);
        Ok(())
    }

    fn follow_held_seats<G: SimGame>(&mut self, sim: &Sim<G>) {
        self.held.clear();
        for id in sim.players() {
            let members = sim.member(id).record().into_iter().flat_map(|record| &record.members);
            self.held.insert(sim.key_of(id), members.filter(|it| !it.connected).map(|it| it.key).collect());
        }
    }

    fn follow_links<G: SimGame>(&mut self, sim: &Sim<G>) {
        let now = sim.time();
        let mut old = std::mem::take(&mut self.links);
        for id in sim.players() {
            let player = sim.key_of(id);
            let Some(touch) = sim.touch(id).filter(|_| self.purses.contains_key(&player)) else {
                continue;
            };
            let link = match old.remove(&player).filter(|link| link.touch == touch) {
                Some(link) if now - link.noted < STEADY => link,
                Some(link) => {
                    // A server believes no member's copy.
                    if touch.hub != SERVER_KEY {
                        self.knowledge.of(player).sure.extend(link.hub_knew);
                        self.knowledge.of(touch.hub).sure.extend(link.player_knew);
                    }
                    Link { began: link.began, ..self.new_link(now, player, touch) }
                }
                None => self.new_link(now, player, touch),
            };
            self.links.insert(player, link);
        }
    }

    fn new_link(&mut self, now: Time, player: PlayerKey, touch: Touch) -> Link {
        let hub_knew = self.knowledge.of(touch.hub).sure.clone();
        let player_knew = self.knowledge.of(player).sure.clone();
        Link { touch, began: now, noted: now, hub_knew, player_knew }
    }

    fn read_sights<G: SimGame>(&mut self, sim: &mut Sim<G>) -> Result<(), Violation> {
        let mut sights = Vec::new();
        for process in &mut sim.players {
            let own = process.witness.iter_mut().flat_map(|witness| witness.sights.drain(..));
            sights.extend(own.map(|sight| (PlayerId(process.id), sight)));
        }
        // One game is asked for the fee, and another may be the first to see its run.
        sights.sort_by_key(|(_, sight)| !matches!(sight, Sight::Fee { .. }));
        for (id, sight) in sights {
            let player = sim.key_of(id);
            match sight {
                Sight::Kill(instance, enemy) => self.note_kill(sim, id, instance, enemy),
                Sight::Chest(instance, chest) => _ = self.chests.insert((instance, chest)),
                Sight::Rewards { ordered, taken } => {
                    if let Some(purse) = self.purses.get_mut(&player) {
                        purse.note_payment(sim.name_of(id), &ordered, taken)?;
                    }
                }
                Sight::Fee { id, host } => self.fees.note_fee(id, player, host),
                Sight::Run { run, host } => self.fees.note_run(run, host),
                Sight::RunMayBeOver(run) => self.fees.note_possible_end(run),
                Sight::RunOver(run) => {
                    self.fees.note_possible_end(run);
                    self.expect(sim, id, Fact::RunOver(run), None);
                }
            }
        }
        Ok(())
    }

    fn note_kill<G: SimGame>(&mut self, sim: &Sim<G>, id: PlayerId, instance: InstanceId, enemy: ActorId) {
        let seated = self.kills.entry((instance, enemy)).or_insert_with(|| {
            let members = sim.member(id).record().into_iter().flat_map(|record| &record.members);
            members.map(|member| member.key).collect()
        });
        let player = sim.key_of(id);
        let Some(purse) = self.purses.get_mut(&player) else {
            return;
        };
        purse.note_kill(kill_reward_id(instance, enemy, player), sim.witness(id).frames_with_room);
        let mut absent = held_seats(sim, id, instance);
        absent.retain(|key| self.held.get(&player).is_some_and(|before| before.contains(key)));
        // A game that was cut off shows the kill late, and may still hold a seat for one who had left before it.
        absent.retain(|key| seated.contains(key));
        for absent in absent.into_iter().map(Some).chain([None]) {
            let earner = absent.unwrap_or(player);
            let debt = Fact::Debt(earner, kill_reward_id(instance, enemy, earner));
            let zone = KillZone { instance, witness_role: sim.players[id.0].diary.role_in(instance), absent };
            self.expect(sim, id, debt, Some(zone));
        }
    }

    /// `witness` has just seen `fact`, and so their hub has or soon will.
    fn expect<G: SimGame>(&mut self, sim: &Sim<G>, witness: PlayerId, fact: Fact, zone: Option<KillZone>) {
        // On a new link a game may still show what the last hub told it.
        let link = self.links.get(&sim.key_of(witness)).filter(|link| sim.time() - link.began >= STEADY / 3);
        if let Some(link) = link {
            self.expected.push(Expected { fact, touch: link.touch, due: sim.time() + STEADY, witness, zone });
        }
    }

    fn follow_expectations<G: SimGame>(&mut self, sim: &Sim<G>) {
        self.expected.retain(|it| {
            let is_steady = self.links.get(&sim.key_of(it.witness)).is_some_and(|link| link.touch == it.touch);
            is_steady && it.zone.as_ref().is_none_or(|zone| zone.is_unchanged(sim, it.witness))
        });
        for expected in self.expected.extract_if(.., |it| sim.time() >= it.due) {
            self.knowledge.of(expected.touch.hub).sure.insert(expected.fact);
        }
    }

    fn follow_disks<G: SimGame>(&mut self, sim: &Sim<G>) {
        let now = sim.time();
        let mut all_have_room = true;
        let players = sim.players().into_iter().map(|id| (sim.key_of(id), sim.players[id.0].disk.is_up_to_date()));
        let server = sim.server.as_ref().map(|server| (SERVER_KEY, server.disk.is_up_to_date()));
        for (machine, is_up_to_date) in players.chain(server) {
            if is_up_to_date {
                self.knowledge.of(machine).store();
            }
            all_have_room &= is_up_to_date;
        }
        if !self.are_together(self.purses.keys().copied()) || !self.pending.is_empty() {
            self.whole_since = None;
        } else if now - *self.whole_since.get_or_insert(now) >= STEADY * 2 && all_have_room {
            self.doubted.clear();
        }
    }

    /// The hub with which the founder has a steady link.
    pub(crate) fn founders_hub(&self) -> Option<PlayerKey> {
        self.links.get(&FOUNDER).map(|link| link.touch.hub)
    }

    pub(crate) fn are_together(&self, mut players: impl Iterator<Item = PlayerKey>) -> bool {
        let hub = self.founders_hub();
        hub.is_some() && players.all(|player| self.links.get(&player).map(|link| link.touch.hub) == hub)
    }

    /// Whether the founder's hub surely knows all that its players do.
    pub(crate) fn have_copies_met(&mut self) -> bool {
        let Some(hub) = self.founders_hub() else {
            return false;
        };
        let known = self.knowledge.of(hub).sure.clone();
        let mut guests = self.links.iter().filter(|(_, link)| link.touch.hub == hub);
        hub == SERVER_KEY || guests.all(|(&guest, _)| self.knowledge.of(guest).sure.is_subset(&known))
    }

    /// A leader is about to ask for the player's removal.
    pub(crate) fn note_removal(&mut self, player: PlayerKey) {
        self.doubt(player);
        self.fees.note_removal(player);
    }

    /// The player has left on purpose, or may have been removed.
    fn doubt(&mut self, player: PlayerKey) {
        self.doubted.insert(player);
        self.whole_since = None;
    }

    pub(crate) fn doubt_everyone(&mut self) {
        self.doubted.extend(self.purses.keys());
        self.whole_since = None;
    }

    /// Whether the player must get in, whatever the code and the lock.
    pub(crate) fn is_welcome(&self, player: PlayerKey) -> bool {
        player == FOUNDER || self.is_member(player)
    }

    /// Whether every copy of the party counts the player in, and so every hub looks for them.
    pub(crate) fn is_member(&self, player: PlayerKey) -> bool {
        !self.doubted.contains(&player) && !self.awaits_code()
    }

    /// The player is about to leave on purpose, or with `ends` to end the party that they host.
    pub(crate) fn note_leaving<G: SimGame>(&mut self, sim: &Sim<G>, id: PlayerId, ends: bool) {
        let player = sim.key_of(id);
        self.doubt(player);
        if ends {
            self.doubt_everyone();
        }
        if let Some(run) = sim.witness(id).hosted_run {
            self.fees.note_possible_end(run);
        }
        if let Some(run) = sim.member(id).record().and_then(paid_run) {
            self.fees.note_walking_out(player, run);
        }
        if self.doubted.len() < self.purses.len() {
            return;
        }
        // That may have been the last member, with whom a lock goes.
        let hub = sim.member(id).record().filter(|it| it.dedicated).map_or(player, |it| it.host);
        let hub = self.knowledge.of(hub);
        if self.door.verdict(Decision::Lock, hub) != Verdict::No {
            let unlock = Fact::Decision(self.door.ask(Decision::Unlock, hub));
            hub.possible.insert(unlock);
            if ends && sim.touch(id).is_some() && !sim.witness(id).disk_is_full {
                hub.sure.insert(unlock);
            }
        }
    }

    /// The player's process has ended. If it did so `cleanly`, it has finished what writes it could.
    pub(crate) fn note_exit<G: SimGame>(&mut self, sim: &Sim<G>, id: PlayerId, cleanly: bool) {
        let player = sim.key_of(id);
        let witness = sim.witness(id);
        if let Some(purse) = self.purses.get_mut(&player) {
            purse.note_exit(sim.game(id).rewards_stored(), witness.frames_with_room, cleanly && !witness.disk_is_full);
        }
        self.note_stop(player, sim.players[id.0].disk.is_up_to_date());
    }

    /// A player's process or the server's has ended, perhaps with all that it knew `stored`.
    pub(crate) fn note_stop(&mut self, machine: PlayerKey, stored: bool) {
        if stored {
            self.knowledge.of(machine).store();
        }
        self.knowledge.of(machine).forget();
        self.links.retain(|&player, link| player != machine && link.touch.hub != machine);
        if machine == SERVER_KEY {
            self.fees.note_server(None);
        }
    }

    /// For a backup of a machine whose profile has `rewards` on disk.
    pub(crate) fn statement(&mut self, machine: PlayerKey, rewards: u64) -> Statement {
        let paid = self.purses.get(&machine).map(|purse| purse.paid[..rewards as usize].to_vec());
        Statement { stored: self.knowledge.of(machine).stored.clone(), paid: paid.unwrap_or_default() }
    }

    /// A machine's copy of the party has been replaced by a backup.
    pub(crate) fn restore_party(&mut self, machine: PlayerKey, backup: &Statement) {
        self.knowledge.of(machine).restore(backup.stored.clone());
        self.doubt_everyone();
    }

    pub(crate) fn restore_profile(&mut self, player: PlayerKey, backup: &Statement) {
        if let Some(purse) = self.purses.get_mut(&player) {
            purse.restore(backup.paid.clone());
        }
        self.fees.note_restore(player);
    }

    /// Whether a ban or the lock holds at `hub`.
    pub(crate) fn verdict(&mut self, hub: PlayerKey, decision: Decision) -> Verdict {
        self.door.verdict(decision, self.knowledge.of(hub))
    }

    /// Each code that has been given out, and whether it works at `hub`.
    pub(crate) fn codes(&mut self, hub: PlayerKey) -> Vec<(PartySecret, Verdict)> {
        self.door.codes(self.knowledge.of(hub))
    }

    pub(crate) fn has_decisions(&self) -> bool {
        self.door.decisions_made() > 0
    }

    /// How many decisions were confirmed, and how many paid runs began.
    pub(crate) fn counts(&self) -> (u64, u64) {
        (self.confirmed, self.fees.runs() as u64)
    }

    /// Compares a player's profile, which has paid `fees`, with what it should be once all copies have met.
    pub(crate) fn audit<G: SimGame>(&mut self, sim: &Sim<G>, id: PlayerId, fees: i64) -> Result<(), Violation> {
        let player = sim.key_of(id);
        let who = sim.name_of(id);
        let hub = self.founders_hub().ok_or(Violation::FounderInNoParty)?;
        let facts = &self.knowledge.of(hub).sure;
        let purse = &self.purses[&player];
        let kills: BTreeMap<_, _> =
            self.kills.keys().map(|&(zone, enemy)| (kill_reward_id(zone, enemy, player), (zone, enemy))).collect();
        let label = |reward| kills.get(&reward).map(|(zone, enemy)| zone.label(*enemy)).unwrap_or_default();

        if let Some(reward) = purse.earned().find(|&it| !purse.has_had(it)) {
            return Err(Violation::KillUnpaid(who, label(reward)));
        }
        if let Some(&reward) = kills.keys().find(|&&it| facts.contains(&Fact::Debt(player, it)) && !purse.has_had(it)) {
            return Err(Violation::DebtUnpaid(who, label(reward)));
        }
        let others = purse.paid.iter().filter(|reward| !kills.contains_key(reward)).count();
        if others > self.chests.len() {
            return Err(Violation::MoreRewardsThanChests { who, rewards: others, chests: self.chests.len() });
        }
        let stored = sim.game(id).rewards_stored() as usize;
        if stored != purse.paid.len() {
            return Err(Violation::WrongRewardCount { who, counted: "has taken", expected: purse.paid.len(), stored });
        }
        let expected = self.fees.expected(player, facts, sim.member(id).record().and_then(paid_run));
        if !expected.contains(&fees) {
            return Err(Violation::WrongFees { who, paid: fees, expected });
        }
        Ok(())
    }
}

impl KillZone {
    fn is_unchanged<G: SimGame>(&self, sim: &Sim<G>, witness: PlayerId) -> bool {
        sim.players[witness.0].diary.role_in(self.instance) == self.witness_role
            && sim.member(witness).instance() == Some(self.instance)
            && self.absent.is_none_or(|absent| held_seats(sim, witness, self.instance).contains(&absent))
    }
}

/// Those whom a player is shown as away, with their seats held in `instance`.
fn held_seats<G: SimGame>(sim: &Sim<G>, id: PlayerId, instance: InstanceId) -> Vec<PlayerKey> {
    let members = sim.member(id).record().into_iter().flat_map(|record| &record.members);
    members.filter(|it| !it.connected && it.destination == instance).map(|it| it.key).collect()
}
