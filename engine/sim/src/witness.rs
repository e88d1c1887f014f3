//! What one player is shown and told, noted as it happens for the [account](crate::account).

use coop_party::seam::{Orders, Report, Role, ZoneEvent};
use coop_party::{ActorId, Blob, InstanceId, LoadId, Member, Outcome, PartyRecord, PlayerKey, RewardId, Route};

/// A run with a price. Its seed tells it from any other.
pub(crate) type RunId = Blob<16>;

pub(crate) enum Sight {
    /// The game showed a death with a bounty.
    Kill(InstanceId, ActorId),
    Chest(InstanceId, ActorId),
    /// The game was ordered these rewards, and its profile gained `taken`.
    Rewards {
        ordered: Vec<RewardId>,
        taken: u64,
    },
    /// The game was told to set a fee aside, under the hub of `host`.
    Fee {
        id: RewardId,
        host: PlayerKey,
    },
    /// A run is on, under the hub of `host`.
    Run {
        run: RunId,
        host: PlayerKey,
    },
    /// The hub that had told the player of this run has told them that it is over, and someone was in it.
    RunOver(RunId),
    /// It has been won, or the hub in this process has ended it. Perhaps nobody else will hear of that.
    RunMayBeOver(RunId),
}

#[derive(Default)]
pub(crate) struct Witness {
    pub(crate) sights: Vec<Sight>,
    /// The frames in which the game could write to its disk.
    pub(crate) frames_with_room: u64,
    pub(crate) disk_is_full: bool,
    /// The run that the hub in this process has on.
    pub(crate) hosted_run: Option<RunId>,
    /// The zones of the last orders.
    zones: Vec<(LoadId, InstanceId)>,
    fee: Option<RewardId>,
    host: Option<PlayerKey>,
    /// The run that the player was last told of, and on which link.
    run: Option<(RunId, Route)>,
    /// The last record had a connected player on the run.
    run_had_players: bool,
}

impl Witness {
    pub(crate) fn note_report(&mut self, report: &Report) {
        self.frames_with_room += u64::from(!self.disk_is_full);
        for zone in &report.zones {
            let Some(&(_, instance)) = self.zones.iter().find(|(load, _)| *load == zone.load) else {
                continue;
            };
            for event in &zone.events {
                match *event {
                    ZoneEvent::Died { enemy, bounty: Some(_) } => self.sights.push(Sight::Kill(instance, enemy)),
                    ZoneEvent::ChestOpened { chest, .. } => self.sights.push(Sight::Chest(instance, chest)),
                    _ => {}
                }
            }
        }
    }

    /// The game has obeyed `orders`, and has `taken` that many rewards in doing so.
    pub(crate) fn note_orders(&mut self, orders: &Orders, taken: u64) {
        let joined = orders.zones.iter().filter(|zone| zone.role != Role::Idle);
        self.zones.clear();
        self.zones.extend(joined.filter_map(|zone| Some((zone.load, zone.instance?))));

        // What a chest of the story gives is each game's own affair.
        let ordered: Vec<_> = orders.rewards.iter().filter(|it| it.chest.is_none()).map(|it| it.id).collect();
        if !ordered.is_empty() || taken > 0 {
            self.sights.push(Sight::Rewards { ordered, taken });
        }

        let fee = orders.fee.map(|fee| fee.id);
        if let (Some(id), Some(host)) = (fee, self.host)
            && fee != self.fee
        {
            self.sights.push(Sight::Fee { id, host });
        }
        self.fee = fee;
    }

    /// Call it after each delivery, so that a run that begins and ends within a stall is seen.
    pub(crate) fn note_member(&mut self, member: &Member) {
        let Some(record) = member.record().filter(|_| !member.is_adrift()) else {
            return;
        };
        self.host = Some(record.host);
        self.note_victory(record);
        let run = paid_run(record).map(|run| (run, member.route()));
        let has_players = record.members.iter().any(|it| it.connected && it.on_run);
        let had_players = std::mem::replace(&mut self.run_had_players, has_players);
        if run == self.run {
            return;
        }
        if let Some((last, _)) = self.run.filter(|&(_, route)| route == member.route() && had_players) {
            self.sights.push(Sight::RunOver(last));
        }
        if let Some((run, _)) = run {
            self.sights.push(Sight::Run { run, host: record.host });
        }
        self.run = run;
    }

    /// `record` is that of the party that this process hosts, if it does.
    pub(crate) fn note_hub(&mut self, record: Option<&PartyRecord>) {
        if let Some(record) = record {
            self.note_victory(record);
        }
        let run = record.and_then(paid_run);
        let last = std::mem::replace(&mut self.hosted_run, run);
        let Some(record) = record.filter(|_| run != last) else {
            return;
        };
        self.sights.extend(last.map(Sight::RunMayBeOver));
        self.sights.extend(run.map(|run| Sight::Run { run, host: record.host }));
    }

    fn note_victory(&mut self, record: &PartyRecord) {
        let mut runners = record.members.iter().filter(|it| it.on_run);
        let is_won = runners.any(|it| record.outcome_of(it.destination) == Some(Outcome::Cleared));
        if is_won && let Some(run) = paid_run(record) {
            self.sights.push(Sight::RunMayBeOver(run));
        }
    }
}

pub(crate) fn paid_run(record: &PartyRecord) -> Option<RunId> {
    record.run.filter(|run| run.terms.price.is_some()).map(|run| run.location.zone)
}
