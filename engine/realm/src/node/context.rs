//! What every part of a node may use.

use std::collections::BTreeSet;
use std::sync::Arc;

use coop_party::seam::GameInfo;
use coop_party::{PartySecret, Reward, Seed};
use coop_wire::{BootId, ChatLine, InstanceId, PlayerKey, Term, Time};
use fastrand::Rng;

use super::links::Links;
use super::payroll::Payroll;
use super::players::Players;
use crate::RealmGame;
use crate::message::{RewardCount, ToVisitor};
use crate::query::AccountId;

const REWARDS_PER_MESSAGE: usize = 256;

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
    last_serial: u32,
}

impl Context {
    pub(super) fn new(now: Time, config: NodeConfig, game: Arc<dyn RealmGame>) -> Self {
        let mut founders_report = Default::default();
        game.report_seed(&mut founders_report);
        Self {
            now,
            rng: Rng::with_seed(config.seed),
            config,
            info: game.info(),
            pace: game.pace(),
            seed: Seed::of(&founders_report),
            game,
            links: Links::default(),
            players: Players::default(),
            payroll: Payroll::default(),
            unplaced: BTreeSet::new(),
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

    /// If they are online.
    pub(super) fn tell(&mut self, account: AccountId, message: &ToVisitor) {
        if let Some(link) = self.players.link_of(account) {
            self.links.send(link, message);
        }
    }

    /// `count` is how many the account has had, with these.
    pub(super) fn tell_rewards(&mut self, account: AccountId, rewards: &[Reward], count: RewardCount) {
        let mut untold = rewards.len();
        for part in rewards.chunks(REWARDS_PER_MESSAGE) {
            untold -= part.len();
            self.tell(account, &ToVisitor::Paid(part.to_vec(), RewardCount(count.0 - untold as i64)));
        }
    }
}
