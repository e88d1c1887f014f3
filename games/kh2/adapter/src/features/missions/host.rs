//! The game that runs a mission says how it stands.

use coop_client::{Report, ZoneEvent};

use super::{Brake, Ending, LastWord, MOVE_WAIT, News, Reading, Rise};
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::fight::Mailbox;
use crate::game::functions::{MissionTask, SetMissionGauge};
use crate::game::mission::{Mission, SLOTS, Timer};
use crate::game::script::Arguments;
use crate::game::script_calls::ScriptCall;
use crate::part::Part;
use crate::verify::Unverified;

/// The timer is told this often, in frames. The guests' own run in between.
const TIMER_INTERVAL: u32 = 30;
/// No one pickup is worth more.
const LARGEST_RISE: f32 = 100.0;

pub(in crate::features) struct Host {
    set_gauge: SetMissionGauge,
    mail: Mailbox<Rise>,
    news: Part<Option<News>>,
    last_word: Part<Option<LastWord>>,
    brake: Part<Brake>,
    /// What guests have picked up, by gauge.
    rises: Part<[f32; SLOTS]>,
}

impl Feature for Host {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<MissionTask>(Self::mission_task);
        on.script_calls(Ending::all_calls(), Self::end);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.news.set(None));
    }
}

impl Host {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            set_gauge: handles.get()?,
            mail: Mailbox::default(),
            news: Part::default(),
            last_word: Part::default(),
            brake: Part::default(),
            rises: Part::default(),
        })
    }

    fn report(&self, _: Context, report: &mut Report) {
        if let Some(news) = &*self.news.get() {
            report.set_player_attribute(news);
        }
        if let Some(last_word) = &*self.last_word.get() {
            report.set_player_attribute(last_word);
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        for (_, Rise { slot, amount }) in self.mail.received(cx, orders.all) {
            if let Some(rise) = self.rises.edit().get_mut(usize::from(slot))
                && cx.fight.get().rules.guests_fill_gauges
                && (0.0..=LARGEST_RISE).contains(&amount)
            {
                *rise += amount;
            }
        }
    }

    fn mission_task(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let rises = self.rises.take();
        let Some(mission) = own_mission(cx) else {
            return result;
        };
        for (slot, (level, rise)) in (0..).zip(mission.gauges(cx.memory).into_iter().zip(rises)) {
            if let Some(level) = level.filter(|_| rise > 0.0) {
                self.set_gauge.call(cx.memory, level + rise, slot);
            }
        }
        self.brake.edit().apply(cx.memory, cx.grown(cx.choices.growth.timers));
        self.update_news(cx, mission);
        result
    }

    fn end(&self, hook: &Hook, call: ScriptCall, arguments: Arguments) -> u64 {
        let cx = hook.cx;
        if let Some(mission) = own_mission(cx) {
            self.update_news(cx, mission);
            if let Some(news) = &mut *self.news.edit() {
                news.ending.get_or_insert(Ending::of(cx.memory, call, arguments));
                self.last_word.set(Some(LastWord(news.clone())));
            }
            cx.room.edit().note_story_move();
            cx.room.edit().stay_until(cx.now() + MOVE_WAIT);
            if call != ScriptCall::Fail && cx.fight.get().is_story_fight {
                cx.report_in_zone(ZoneEvent::Cleared);
            }
        }
        hook.proceed()
    }

    fn update_news(&self, cx: Context, mission: Mission) {
        let memory = cx.memory;
        let Some(instance) = cx.fight.get().instance else {
            return;
        };
        let mut news = self.news.edit();
        news.take_if(|old| old.instance != instance || (old.ending.is_some() && old.name != mission.name(memory)));
        let news = news.get_or_insert_with(|| {
            let name = mission.name(memory);
            News { instance, name, counters: [None; SLOTS], gauges: [None; SLOTS], timer: None, ending: None }
        });
        news.counters = mission.counters(memory);
        news.gauges = mission.gauges(memory);
        let reading = Timer::running(memory).map(|timer| Reading {
            duration: timer.duration(memory),
            counts_down: timer.counts_down(memory),
            elapsed: timer.elapsed(memory),
            stretch: cx.grown(cx.choices.growth.timers),
        });
        let is_recent =
            news.timer.zip(reading).is_some_and(|(old, new)| old.elapsed.abs_diff(new.elapsed) < TIMER_INTERVAL);
        if !is_recent {
            news.timer = reading;
        }
    }
}

fn own_mission(cx: Context) -> Option<Mission> {
    Mission::running(cx.memory).filter(|_| cx.fight.get().is_run_here() && cx.room.get().is_playing())
}
