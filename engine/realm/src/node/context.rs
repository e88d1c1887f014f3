//! What every part of a node may use.

use std::collections::BTreeSet;
use std::sync::Arc;

use coop_party::seam::GameInfo;
use coop_party::{PartySecret, REWARDS_PER_MESSAGE, Reward, Seed};
use coop_wire::{BootId, ChatLine, InstanceId, PlayerKey, Term, Time};
use fastrand::Rng;

use super::links::Links;
use super::payroll::Payroll;
use super::peers::Peers;
use super::players::Players;
use crate::RealmGame;
use crate::mail::NodeId;
use crate::message::{RewardCount, ToVisitor};
use crate::query::AccountId;
use crate::reasons::Refusal;

pub struct NodeConfig {
    pub key: PlayerKey,
    pub boot: BootId,
    /// What the realm's code proves. Only a newcomer needs it.
    pub secret: PartySecret,
    /// For all that is left to chance.
    pub seed: u64,
    pub max_players: usize,
    /// A newcomer needs an invitation as well as the code.
    pub invite_only: bool,
    pub welcome: Option<ChatLine>,
    /// Other nodes may use its database.
    pub is_shared: bool,
}

impl NodeConfig {
    pub fn id(&self) -> NodeId {
        NodeId(self.boot.0.into())
    }
}

pub(super) struct Context {
    /// When the packet, the answer or the tick that is being handled came.
    pub(super) now: Time,
    pub(super) config: NodeConfig,
    pub(super) game: Arc<dyn RealmGame>,
    pub(super) info: GameInfo,
    pub(super) pace: f32,
    pub(super) seed: Seed,
    pub(super) rng: Rng,
    pub(super) links: Links,
    pub(super) players: Players,
    pub(super) payroll: Payroll,
    /// Those who may belong somewhere else than they are. The node sends them there.
    pub(super) unplaced: BTreeSet<AccountId>,
    /// Those whose links the node is to end, each with why.
    pub(super) sent_away: Vec<(AccountId, Refusal)>,
    pub(super) peers: Peers,
    /// It takes no new run, and passes its parties on.
    pub(super) is_draining: bool,
    last_serial: u32,
}

impl Context {
    pub(super) fn new(now: Time, config: NodeConfig, game: Arc<dyn RealmGame>) -> Self {
        let mut founders_report = Default::default();
        game.report_seed(&mut founders_report);
        Self {
            now,
            rng: Rng::with_seed(config.seed),
            links: Links::new(config.id()),
            peers: Peers::new(now, config.is_shared),
            config,
            info: game.info(),
            pace: game.pace(),
            seed: Seed::of(&founders_report),
            game,
            players: Players::default(),
            payroll: Payroll::default(),
            unplaced: BTreeSet::new(),
            sent_away: Vec::new(),
            is_draining: false,
            last_serial: 0,
        }
    }

    pub(super) fn next_serial(&mut self) -> u32 {
        self.last_serial += 1;
        self.last_serial
    }

    /// One that no other start has given.
    pub(super) fn next_id(&mut self) -> i64 {
        i64::from(self.config.boot.0 as i32) << 32 | i64::from(self.next_serial())
    }

    pub(super) fn next_instance(&mut self) -> InstanceId {
        InstanceId::new(Term::new(0, self.config.key, self.config.boot), self.next_serial())
    }

    /// Where a new zone for so many of this node's players belongs, if not here.
    pub(super) fn better_node_for(&self, players: usize) -> Option<NodeId> {
        let other = self.peers.least_busy(players)?;
        // They must not make that one the busier.
        let is_worth_it = other.bulletin.players + 2 * players < self.players.len();
        (is_worth_it || self.is_draining).then_some(other.id)
    }

    /// If they are online.
    pub(super) fn tell(&mut self, account: AccountId, message: &ToVisitor) {
        if let Some(link) = self.players.link_of(account) {
            self.links.send(link, message);
        }
    }

    /// `count` is how many the account has had, with these.
    pub(super) fn tell_rewards(&mut self, account: AccountId, rewards: &[Reward], count: RewardCount) {
        if let Some(player) = self.players.of_mut(account) {
            player.rewards_told = count;
        }
        let mut untold = rewards.len();
        for part in rewards.chunks(REWARDS_PER_MESSAGE) {
            untold -= part.len();
            self.tell(account, &ToVisitor::Paid(part.to_vec(), RewardCount(count.0 - untold as i64)));
        }
    }
}
