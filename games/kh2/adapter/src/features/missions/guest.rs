//! A guest's mission shows the host's counters, gauges and timer, and ends when and how the host's does.

use std::time::Duration;

use coop_client::{Audience, InstanceId, Orders, Seat};

use super::{Brake, Ending, LastWord, MOVE_WAIT, News, Reading, Rise};
use crate::bodies::Class;
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::fight::Mailbox;
use crate::game::functions::{MissionTask, SetCounter, SetMissionGauge};
use crate::game::mission::{Mission, SLOTS, Timer};
use crate::game::script::Arguments;
use crate::game::script_calls::{ScriptCall, Use};
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

/// In frames. A timer that is closer to the host's is left alone.
const TIMER_TOLERANCE: u32 = 15;
/// An ending waits this long for the last deaths to be shown, as those pay too.
const DEATHS_WAIT: Duration = Duration::from_secs(3);
/// The party waits this long for a guest's game to get to the ending. After that the guest is fetched without it.
const ENDING_WAIT: Duration = Duration::from_secs(15);

#[derive(Default)]
struct State {
    /// Whose mission this one follows. It stays when they have left the room.
    source: Option<(InstanceId, Seat)>,
    news: Option<News>,
    /// The last that was acted on.
    reading: Option<Reading>,
    /// As last set.
    gauges: [Option<f32>; SLOTS],
    brake: Brake,
    /// When the host's ending was heard of.
    heard_ending: Option<Duration>,
    has_deaths_to_show: bool,
    /// This game's own ending. It is played only if the fight becomes this game's.
    held: Option<Ending>,
    /// The mission that has been ended here, and how.
    ended: Option<(String, Ending)>,
}

pub(in crate::features) struct Guest {
    set_counter: SetCounter,
    set_gauge: SetMissionGauge,
    mail: Mailbox<Rise>,
    state: Part<State>,
    /// The last fight whose ending has been played here. A guest who loads before the host does is in it again.
    finished: Part<Option<InstanceId>>,
}

impl Feature for Guest {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<MissionTask>(Self::mission_task);
        on.script_calls(Ending::all_calls(), Self::hold_own_ending);
        on.script_calls(ScriptCall::all_where(|usage| usage == Use::Count), Self::drop_own_count);
        on.script_calls([ScriptCall::LockMission], Self::drop_own_lock);
        on.room(Self::follow_room);
        on.report(|this, _, report| this.mail.send(report));
        on.orders(Self::obey);
        // An ending that has been heard of is still played.
        on.leaving(|this| _ = this.state.edit().news.take_if(|news| news.ending.is_none()));
        on.leaving(|this| this.finished.set(None));
    }
}

/// Hearing from the host.
impl Guest {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            set_counter: handles.get()?,
            set_gauge: handles.get()?,
            mail: Mailbox::default(),
            state: Part::default(),
            finished: Part::default(),
        })
    }

    /// The fight and the host whose failure has been played here.
    pub(super) fn failed_with(&self) -> Option<(InstanceId, Seat)> {
        let state = self.state.get();
        state.source.filter(|_| state.ended.as_ref().is_some_and(|(_, ending)| ending.call == ScriptCall::Fail))
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        if matches!(event, RoomEvent::Arrived { .. }) {
            let state = self.state.take();
            if let Some((instance, _)) = state.source.filter(|_| state.ended.is_some()) {
                self.finished.set(Some(instance));
            }
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let fight = *cx.fight.get();
        let mut state = self.state.edit();
        if state.heard_ending.is_none() {
            // The room may pass to a third game before the first host's last word has come.
            let is_same_fight = state.source.is_some_and(|(instance, _)| Some(instance) == fight.instance);
            let is_over = orders.zone.is_some_and(|zone| zone.outcome.is_some());
            if !(is_same_fight && is_over) {
                state.source = fight.instance.zip(fight.host());
            }
            let source = state.source.filter(|&(instance, _)| Some(instance) != *self.finished.get());
            state.news = source.and_then(|(instance, host)| news_of(orders.all, instance, host));
        }
        state.has_deaths_to_show = orders.zone.is_some_and(|zone| !zone.deaths.is_empty());
        let has_ending = state.news.as_ref().is_some_and(|news| news.ending.is_some());
        let mut room = cx.room.edit();
        if has_ending && state.heard_ending.is_none() {
            state.heard_ending = Some(cx.now());
            room.stay_until(cx.now() + ENDING_WAIT);
        } else if state.ended.is_some() && !room.is_safe() && room.stays(cx.now()) {
            room.stay_until(cx.now() + MOVE_WAIT);
        }
    }
}

/// Its own script.
impl Guest {
    fn hold_own_ending(&self, hook: &Hook, call: ScriptCall, arguments: Arguments) -> u64 {
        let cx = hook.cx;
        if self.has_ended(cx) {
            return 0;
        }
        let is_held = self.follows_a_host(cx);
        if is_held {
            self.state.edit().held.get_or_insert(Ending::of(cx.memory, call, arguments));
        }
        hook.proceed_unless(is_held)
    }

    fn drop_own_count(&self, hook: &Hook, _: ScriptCall, _: Arguments) -> u64 {
        let has_news = self.state.get().news.is_some();
        hook.proceed_unless(has_news)
    }

    /// It would leave the player frozen for as long as the ending is held.
    fn drop_own_lock(&self, hook: &Hook, _: ScriptCall, _: Arguments) -> u64 {
        hook.proceed_unless(self.follows_a_host(hook.cx))
    }

    fn follows_a_host(&self, cx: Context) -> bool {
        cx.fight.get().host().is_some() || self.state.get().heard_ending.is_some()
    }

    /// A second ending would pay its bonus again.
    fn has_ended(&self, cx: Context) -> bool {
        let is_another = |name: &str| Mission::running(cx.memory).is_some_and(|it| it.name(cx.memory) != name);
        self.state.get().ended.as_ref().is_some_and(|(name, _)| !is_another(name))
    }
}

/// Following.
impl Guest {
    fn mission_task(&self, hook: &Hook, (): ()) -> u64 {
        let cx = hook.cx;
        let is_playing = cx.room.get().is_playing() && !cx.memory.is_game_over();
        // A second mission has begun in the same load.
        if is_playing && self.state.get().ended.is_some() && !self.has_ended(cx) {
            self.state.take();
        }
        let has_work = self.state.get().news.is_some() || self.state.get().held.is_some();
        if let Some(mission) = Mission::running(cx.memory).filter(|_| is_playing && has_work && !self.has_ended(cx)) {
            self.follow(cx, mission);
        }
        hook.proceed()
    }

    fn follow(&self, cx: Context, mission: Mission) {
        let name = mission.name(cx.memory);
        let news = self.state.get().news.clone().filter(|news| news.name == name);
        if let Some(news) = &news {
            self.set_values(cx, mission, news);
            self.set_timer(cx, news.timer);
        }
        let hosts = news.and_then(|news| news.ending).filter(|ending| ending.call.usage() == Use::Ending);
        let ending = match hosts {
            Some(ending) => Some(ending).filter(|&ending| self.is_due(cx, ending)),
            None => self.state.get().held.filter(|_| cx.fight.get().host().is_none()),
        };
        if let Some(ending) = ending {
            tracing::info!("ending {name} with {ending:?}");
            self.state.edit().ended = Some((name, ending));
            cx.room.edit().stay_until(cx.now() + MOVE_WAIT);
            ending.play(cx);
        }
    }

    fn is_due(&self, cx: Context, ending: Ending) -> bool {
        let state = self.state.get();
        let has_boss = cx.enemies.get().living().any(|enemy| enemy.class == Class::Boss);
        let is_behind = state.has_deaths_to_show || (ending.call == ScriptCall::BossDead && has_boss);
        !is_behind || state.heard_ending.is_some_and(|heard| cx.now() - heard >= DEATHS_WAIT)
    }

    /// The setters move the HUD, and raise the game's own signals for empty and full.
    fn set_values(&self, cx: Context, mission: Mission, news: &News) {
        let memory = cx.memory;
        for (slot, (own, hosts)) in (0..).zip(mission.counters(memory).into_iter().zip(news.counters)) {
            if let Some((_, hosts)) = own.zip(hosts).filter(|(own, hosts)| own != hosts) {
                self.set_counter.call(memory, hosts, slot);
            }
        }
        let last_set = self.state.get().gauges;
        for (slot, (own, hosts)) in (0..).zip(mission.gauges(memory).into_iter().zip(news.gauges)) {
            let Some((own, hosts)) = own.zip(hosts).filter(|(own, hosts)| own != hosts && hosts.is_finite()) else {
                continue;
            };
            let amount = last_set[usize::from(slot)].map_or(0.0, |last| own - last);
            if amount > 0.0 && cx.fight.get().rules.guests_fill_gauges {
                self.mail.post(cx, Audience::Owner, Rise { slot, amount });
            }
            self.set_gauge.call(memory, hosts, slot.into());
        }
        self.state.edit().gauges = mission.gauges(memory);
    }

    fn set_timer(&self, cx: Context, reading: Option<Reading>) {
        let memory = cx.memory;
        let mut state = self.state.edit();
        state.brake.apply(memory, reading.map_or(100, |reading| reading.stretch));
        let is_new = std::mem::replace(&mut state.reading, reading) != reading;
        if let Some((timer, hosts)) = Timer::running(memory).zip(reading).filter(|_| is_new)
            && timer.duration(memory) == hosts.duration
            && timer.counts_down(memory) == hosts.counts_down
            && timer.elapsed(memory).abs_diff(hosts.elapsed) > TIMER_TOLERANCE
        {
            timer.set_elapsed(memory, hosts.elapsed);
        }
    }
}

fn news_of(orders: &Orders, instance: InstanceId, host: Seat) -> Option<News> {
    let current = orders.player_attribute::<News>(host).filter(|news| news.instance == instance);
    current
        .or_else(|| orders.player_attribute(host).map(|LastWord(news)| news).filter(|news| news.instance == instance))
}
