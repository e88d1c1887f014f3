//! Continue, Retry and Quit are the host's to choose for all, and Mickey stays away from a party.

use std::sync::Arc;
use std::time::Duration;

use coop_client::{Attribute, InstanceId, Report};
use serde::{Deserialize, Serialize};

use super::Guest;
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::game::functions::{GameOverChoice, MickeyMayCome, MissionChoice};
use crate::game::mission::{CONTINUE, Mission, QUIT, RETRY};
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

/// After this long at Game Over a guest may choose for themselves.
const CHOICE_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Choice {
    Continue,
    Retry,
    Quit,
}

/// The last that this player has made in a fight that their game ran.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Chosen(InstanceId, Choice);

impl Attribute for Chosen {
    const NAME: &'static str = "choice";
}

/// A guest's wait for the host's choice, after a failure that they share.
#[derive(Clone, Copy, Default, PartialEq)]
enum Wait {
    #[default]
    NotBegun,
    Since(Duration),
    Over,
}

#[derive(Default)]
struct State {
    wait: Wait,
    /// The host's choice, until it has been followed.
    hosts: Option<Chosen>,
}

pub(in crate::features) struct Defeat {
    game_over_choice: GameOverChoice,
    mission_choice: MissionChoice,
    guest: Arc<Guest>,
    own: Part<Option<Chosen>>,
    /// The last fight whose choice has been followed. A guest who loads before the host does is in it again.
    followed: Part<Option<InstanceId>>,
    state: Part<State>,
}

impl Feature for Defeat {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<GameOverChoice>(|this, hook, number| {
            this.choose(hook, (number == CONTINUE).then_some(Choice::Continue))
        });
        on.hook::<MissionChoice>(Self::mission_choice);
        on.hook::<MickeyMayCome>(Self::mickey_may_come);
        on.frame(Self::follow_host);
        on.room(Self::follow_room);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| {
            this.state.take();
            this.followed.take();
        });
    }
}

impl Defeat {
    pub(in crate::features) fn new(handles: &Handles, guest: Arc<Guest>) -> Result<Self, Unverified> {
        Ok(Self {
            game_over_choice: handles.get()?,
            mission_choice: handles.get()?,
            guest,
            own: Part::default(),
            followed: Part::default(),
            state: Part::default(),
        })
    }

    /// He would come on one PC only, and the others would wait for him to finish.
    fn mickey_may_come(&self, hook: &Hook, (): ()) -> u64 {
        let has_company = hook.cx.room.get().is_shared() && hook.cx.bodies.get().companions().next().is_some();
        hook.proceed_unless(has_company)
    }

    fn mission_choice(&self, hook: &Hook, number: u32) -> u64 {
        let choice = match number {
            RETRY => Some(Choice::Retry),
            QUIT => Some(Choice::Quit),
            _ => None,
        };
        self.choose(hook, choice)
    }

    /// A guest who has fallen alone chooses alone, and is then brought back to the fight.
    fn choose(&self, hook: &Hook, choice: Option<Choice>) -> u64 {
        let cx = hook.cx;
        let fight = *cx.fight.get();
        let Some(choice) = choice else {
            return hook.proceed();
        };
        let waits = matches!(self.state.get().wait, Wait::Since(_));
        if waits || (fight.host().is_some() && !cx.memory.is_game_over()) {
            cx.tell("The host chooses for everyone.");
            return 0;
        }
        if let Some(instance) = fight.instance.filter(|_| fight.is_run_here()) {
            self.own.set(Some(Chosen(instance, choice)));
        }
        hook.proceed()
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        if matches!(event, RoomEvent::Arrived { .. }) {
            self.state.take();
        }
    }

    fn report(&self, _: Context, report: &mut Report) {
        if let Some(chosen) = &*self.own.get() {
            report.set_player_attribute(chosen);
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let fight = *cx.fight.get();
        let failed_with = self.guest.failed_with();
        let Some((instance, host)) = failed_with.or(fight.instance.zip(fight.host())) else {
            return;
        };
        if *self.followed.get() == Some(instance) {
            return;
        }
        let mut state = self.state.edit();
        if state.hosts.is_none() && (cx.memory.is_game_over() || cx.memory.is_paused()) {
            state.hosts = orders.all.player_attribute(host).filter(|&Chosen(made_in, _)| made_in == instance);
        }
        let is_host_there = fight.instance == Some(instance)
            && orders.all.member(host).is_some_and(|member| member.connected)
            && orders.all.companions.iter().any(|companion| companion.seat == host);
        match state.wait {
            Wait::NotBegun if failed_with.is_some() => state.wait = Wait::Since(cx.now()),
            Wait::Since(since) if state.hosts.is_none() && (!is_host_there || cx.now() - since >= CHOICE_WAIT) => {
                state.wait = Wait::Over;
                cx.tell("The host has not chosen, so you may.");
            }
            _ => {}
        }
    }

    /// From the frame callback, as nothing else runs under these menus. A guest who has neither open is fetched by a warp.
    fn follow_host(&self, cx: Context) {
        let memory = cx.memory;
        let Some(Chosen(instance, choice)) = self.state.get().hosts else {
            return;
        };
        let has_that_menu = memory.shows_game_over_menu() || (choice != Choice::Continue && memory.is_paused());
        let is_possible = choice == Choice::Continue || Mission::exists(memory);
        if !has_that_menu || !is_possible || memory.has_pending_request() {
            return;
        }
        self.state.set(State { wait: Wait::Over, hosts: None });
        self.followed.set(Some(instance));
        cx.room.edit().note_story_move();
        match choice {
            Choice::Continue => self.game_over_choice.call(memory, CONTINUE),
            Choice::Retry => self.mission_choice.call(memory, RETRY),
            Choice::Quit => self.mission_choice.call(memory, QUIT),
        }
    }
}
