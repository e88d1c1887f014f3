//! One of the soak's players, and its own account: what it was told, and nothing that it has read from the realm.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use arena_coop::ArenaRealm;
use arena_game::Profile;
use coop_net::{Clock, Invite, Node, RealmCaller};
use coop_party::seam::{GameInfo, Inspection, Location, Orders, Report};
use coop_party::{ChatLine, Event, Game, Name, Reward, Time};
use coop_realm::{AccountRequest, PartyRequest, RealmGame, ToRealm, Visitor, VisitorStatus, parse_command};
use coop_sim::SimGame;
use fastrand::Rng;
use kh2coop_lab::SimArena;

use crate::load;

const SHARD_PRICE: u64 = 50;
/// In the plaza, between two things that a bot does.
const PAUSE: Duration = Duration::from_secs(4);

/// It notes each reward that it is shown.
struct Watched {
    game: SimArena,
    rewards: Vec<Reward>,
}

impl Game for Watched {
    fn info(&self) -> GameInfo {
        self.game.info()
    }

    fn observe(&mut self, report: &mut Report) {
        self.game.observe(report);
    }

    fn obey(&mut self, orders: &Orders) {
        self.rewards.extend(&orders.rewards);
        self.game.obey(orders);
    }

    fn name_of(&self, location: Location) -> Option<String> {
        self.game.name_of(location)
    }

    fn inspect(&self) -> Inspection {
        self.game.inspect()
    }
}

/// Of shards. A crash can take the answer to a request that it did not take.
#[derive(Clone, Copy, Default)]
struct Count {
    sure: u64,
    in_doubt: u64,
}

impl Count {
    fn allows(self, count: u64) -> bool {
        (self.sure..=self.sure + self.in_doubt).contains(&count)
    }
}

/// A reality that this bot has proposed. It may begin long after, from another node or when the database answers.
#[derive(Default)]
struct Reality {
    has_begun: bool,
    was_cut_off: bool,
    /// It was won or lost, or the bot got back into it, so its price may be gone even if it was cut off.
    may_have_ended: bool,
}

pub(crate) struct Bot {
    // It hangs up before the thread ends.
    caller: RealmCaller,
    node: Node,
    visitor: Visitor,
    game: Watched,
    name: String,
    rng: Rng,
    last_frame: Time,
    is_in_the_plaza: bool,
    next_act: Time,

    bought: Count,
    spent: Count,
    reality: Option<Reality>,
    runs_won: usize,
    last_linked: Time,
    /// From each lost link to the next login.
    absences: Vec<Duration>,
}

impl Bot {
    pub(crate) fn log_in(clock: Clock, code: &Invite, number: u16) -> Result<Self> {
        let name = format!("Bot {number}");
        let (node, visitor) = load::visit(clock, code, Name::shortened(&name))?;
        // A server takes only so many callers from one address at once.
        std::thread::sleep(Duration::from_millis(20));
        Ok(Self {
            caller: RealmCaller::new(clock.now(), &node, &visitor),
            node,
            visitor,
            game: Watched { game: SimArena::new(number.into()), rewards: Vec::new() },
            name,
            rng: Rng::with_seed(number.into()),
            last_frame: clock.now(),
            is_in_the_plaza: false,
            next_act: clock.now(),
            bought: Count::default(),
            spent: Count::default(),
            reality: None,
            runs_won: 0,
            last_linked: clock.now(),
            absences: Vec::new(),
        })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.is_in_the_plaza && self.is_linked()
    }

    pub(crate) fn into_link(self) -> (RealmCaller, Node) {
        (self.caller, self.node)
    }

    /// An error if it has been put out for good.
    pub(crate) fn frame(&mut self, now: Time, is_ending: bool) -> Result<()> {
        self.game.game.step((now - std::mem::replace(&mut self.last_frame, now)).min(Duration::from_millis(100)));
        self.caller.frame(now, &self.node, &mut self.visitor, &mut self.game).with_context(|| self.name.clone())?;
        while let Some(event) = self.visitor.poll_event() {
            self.note(now, event);
        }
        if !self.is_linked() {
            return Ok(());
        }
        self.last_linked = now;
        if self.visitor.owes_answer() {
            self.visitor.request(ToRealm::Party(PartyRequest::Answer(!is_ending)));
        }
        if now >= self.next_act {
            self.next_act = now + PAUSE.mul_f32(0.5 + self.rng.f32());
            match (is_ending, self.is_in_the_plaza) {
                (false, true) => self.act(),
                (true, true) => self.type_line("queue", "off"),
                (true, false) => self.type_line("go", "plaza"),
                (false, false) => {}
            }
        }
        Ok(())
    }

    pub(super) fn check(&self, stored: &Profile) -> Result<()> {
        let rewards = &self.game.rewards;
        let distinct = BTreeSet::from_iter(rewards.iter().map(|reward| reward.id));
        ensure!(distinct.len() == rewards.len(), "it was told of a reward twice");
        let start = ArenaRealm.new_character(None)?;
        let earned: Profile =
            serde_json::from_str(&rewards.iter().fold(start, |it, reward| ArenaRealm.collect(&it, reward)))?;
        let bought = earned.coins.saturating_sub(stored.coins) / SHARD_PRICE;
        let spent = (earned.shards + bought).checked_sub(stored.shards).context("it has shards from nowhere")?;
        let expected = Profile { coins: earned.coins - bought * SHARD_PRICE, shards: stored.shards, ..earned };
        ensure!(*stored == expected, "it has {stored:?}, and should have {expected:?}");
        ensure!(self.bought.allows(bought), "it has paid for {bought} shards, and bought {}", self.bought.sure);
        ensure!(self.spent.allows(spent), "it has paid for {spent} realities, and played {}", self.spent.sure);
        Ok(())
    }

    fn is_linked(&self) -> bool {
        *self.visitor.status() == VisitorStatus::LoggedIn
    }

    fn act(&mut self) {
        let standing = self.visitor.standing();
        let leads = standing.party.iter().any(|member| member.is_me && member.leads);
        let is_free =
            standing.proposal.is_none() && standing.queued_for.is_none() && standing.party.iter().all(|it| !it.on_run);
        let profile = self.game.game.arena.profile();
        if !is_free {
            return;
        }
        if profile.coins >= SHARD_PRICE && self.rng.bool() {
            self.bought.in_doubt += 1;
            self.visitor.request(ToRealm::Account(AccountRequest::Act(ChatLine::shortened("/buy shard"))));
        } else if standing.party.len() == 1 {
            self.type_line("queue", "rift");
        } else if self.rng.u8(..8) == 0 {
            self.type_line("part", "");
        } else if leads && profile.shards > 0 && self.rng.bool() {
            self.reality = Some(Reality::default());
            self.type_line("propose", "reality");
        } else if leads {
            self.type_line("propose", "arena");
        }
    }

    fn type_line(&mut self, word: &str, rest: &str) {
        self.visitor.request(parse_command(word, rest).expect("a realm has it").expect("it is typed well"));
    }

    fn note(&mut self, now: Time, event: Event) {
        match event {
            Event::LoggedIn { .. } if !self.game.rewards.is_empty() => {
                self.absences.push(now - self.last_linked);
                if let Some(reality) = &mut self.reality {
                    reality.was_cut_off = true;
                }
            }
            Event::Notice { message, .. } if message.starts_with("Bought") => {
                self.bought.in_doubt -= 1;
                self.bought.sure += 1;
            }
            Event::EncounterCleared { .. } | Event::Wiped => {
                self.runs_won += usize::from(event != Event::Wiped);
                if let Some(reality) = &mut self.reality {
                    reality.may_have_ended = true;
                }
            }
            Event::Proposal { name, .. } if name != self.name => self.forget_own_proposal(),
            Event::ZoneEntered { zone, .. } => self.note_zone(&zone),
            _ => {}
        }
    }

    fn forget_own_proposal(&mut self) {
        self.reality.take_if(|reality| !reality.has_begun);
    }

    fn note_zone(&mut self, zone: &str) {
        self.is_in_the_plaza = zone == "plaza";
        if !self.is_in_the_plaza && zone != "reality" {
            self.forget_own_proposal();
        }
        let Some(reality) = &mut self.reality else {
            return;
        };
        if zone == "reality" {
            reality.may_have_ended |= reality.was_cut_off && reality.has_begun;
            reality.was_cut_off &= reality.has_begun;
            reality.has_begun = true;
        } else if self.is_in_the_plaza && reality.has_begun {
            // One that was cut off before its end must cost nothing.
            self.spent.sure += u64::from(!reality.was_cut_off);
            self.spent.in_doubt += u64::from(reality.was_cut_off && reality.may_have_ended);
            self.reality = None;
        }
    }
}

pub(super) fn summary(bots: &[Bot]) -> String {
    let total = |count: fn(&Bot) -> u64| bots.iter().map(count).sum::<u64>();
    let rewards = total(|bot| bot.game.rewards.len() as u64);
    let wins = total(|bot| bot.runs_won as u64);
    let bought = total(|bot| bot.bought.sure);
    let unanswered = total(|bot| bot.bought.in_doubt);
    let realities = total(|bot| bot.spent.sure + bot.spent.in_doubt);
    let mut absences = Vec::from_iter(bots.iter().flat_map(|bot| &bot.absences));
    absences.sort_unstable();
    format!(
        "Rewards: {rewards}. Wins: {wins}. Shards bought: {bought}, and {unanswered} more unconfirmed. Realities: {realities}.\n\
         Lost links: {}. From noticing one to the next login: {:?} at the median, and {:?} at most.",
        absences.len(),
        absences.get(absences.len() / 2),
        absences.last()
    )
}
