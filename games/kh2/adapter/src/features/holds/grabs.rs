//! The owner's end of a grab: what a script does to a clone, or to the camera for it, goes to that clone's player.

use coop_client::{Audience, Report, Seat};

use super::{Capture, Handling, Held, friend_behind};
use crate::bodies::Mode;
use crate::context::Context;
use crate::features::calls::{Sent, Value};
use crate::features::{Feature, Hook, On};
use crate::fight::Mailbox;
use crate::game::script::{self, Arguments, Word};
use crate::game::script_calls::{ScriptCall, Use};
use crate::part::Part;
use crate::room::RoomEvent;

/// For one player in one frame.
const MAX_UNSENT: usize = 32;
/// A script that turns or places a held player in every frame is sent in every so many.
const FRAMES_PER_SIGNAL: u32 = 4;

#[derive(Default)]
struct State {
    unsent: Vec<(Seat, Sent)>,
    frames_since_sent: u32,
    /// The friend who was last shown a shot or a white-out, and so has to see its end.
    viewer: Option<Seat>,
    has_told_of_holds: bool,
}

#[derive(Default)]
pub(in crate::features) struct Grabs {
    mail: Mailbox<Handling>,
    to_onlookers: Mailbox<Capture>,
    state: Part<State>,
}

impl Feature for Grabs {
    fn subscribe(on: &mut On<Self>) {
        on.script_calls(ScriptCall::all_where(|usage| usage == Use::Hold), Self::hold);
        on.script_calls(ScriptCall::all_where(|usage| usage == Use::Camera), Self::camera);
        on.room(|this, _, event| {
            if event == RoomEvent::Leaving {
                this.state.take();
            }
        });
        on.report(Self::report);
    }
}

impl Grabs {
    fn hold(&self, hook: &Hook, call: ScriptCall, arguments: Arguments) -> u64 {
        let cx = hook.cx;
        let Some(sent) = read_if_an_enemys(cx, call, arguments) else {
            return hook.proceed();
        };
        if let (ScriptCall::Capture, &[Value::Enemy(grabber), Value::Player(victim), Value::Int(motion), _]) =
            (call, sent.values())
        {
            self.to_onlookers.post(cx, Audience::Zone, Capture { grabber, victim, motion });
        }
        let player =
            sent.values().iter().find_map(|&value| if let Value::Player(seat) = value { Some(seat) } else { None });
        let moves_everyone = call == ScriptCall::Place && cx.fight.get().rules.moves_everyone;
        match player {
            Some(_) if moves_everyone && cx.held_player().is_none() => self.move_everyone(cx, &sent, arguments),
            Some(seat) => self.send(cx, seat, sent),
            // A boss that had attached itself to a friend lets go.
            None if call == ScriptCall::Detach => {
                if let Some(seat) = cx.held_player().and_then(|held| friend_behind(cx, held)) {
                    self.send(cx, seat, sent);
                }
            }
            None => {}
        }
        hook.proceed()
    }

    /// Whoever stayed behind in the old arena would fall for good.
    fn move_everyone(&self, cx: Context, sent: &Sent, arguments: Arguments) {
        for friend in cx.bodies.get().companions() {
            self.send(cx, friend.seat, Sent::new(sent.call, [Value::Player(friend.seat), sent.values()[1]]));
        }
        if let Some(player) = cx.memory.player() {
            cx.run_script(sent.call, &[Word::actor(cx.memory, player), arguments.get(cx.memory, 1)]);
        }
    }

    /// A start is for one PC. An end is harmless on any, so it runs here too.
    fn camera(&self, hook: &Hook, call: ScriptCall, arguments: Arguments) -> u64 {
        let cx = hook.cx;
        let Some(sent) = read_if_an_enemys(cx, call, arguments) else {
            return hook.proceed();
        };
        let is_a_start = matches!(call, ScriptCall::StartShot | ScriptCall::WhiteOut);
        if is_a_start {
            self.state.edit().viewer = friend_behind(cx, cx.memory.scripts_player());
        }
        let viewer = self.state.get().viewer;
        if let Some(viewer) = viewer {
            self.send(cx, viewer, sent);
        }
        hook.proceed_unless(is_a_start && viewer.is_some())
    }

    /// A newer call of the same kind takes the place of the last.
    fn send(&self, cx: Context, seat: Seat, sent: Sent) {
        let unsent = &mut self.state.edit().unsent;
        if matches!(sent.call, ScriptCall::Place | ScriptCall::Face | ScriptCall::Push) {
            unsent.retain(|(other, older)| *other != seat || older.call != sent.call);
        }
        if seat != cx.party().seat && unsent.len() < MAX_UNSENT {
            unsent.push((seat, sent));
        }
    }

    fn report(&self, cx: Context, report: &mut Report) {
        self.to_onlookers.send(report);
        let mut state = self.state.edit();
        state.frames_since_sent += 1;
        if state.frames_since_sent < FRAMES_PER_SIGNAL {
            return;
        }
        let held = held_friends(cx);
        if held.is_empty() && state.unsent.is_empty() && !state.has_told_of_holds {
            return;
        }
        state.frames_since_sent = 0;
        state.has_told_of_holds = !held.is_empty();
        if let Some(zone) = report.zones.first_mut() {
            zone.set_attribute(&Held(held));
        }
        while let Some(&(seat, _)) = state.unsent.first() {
            let calls = state.unsent.extract_if(.., |(other, _)| *other == seat).map(|(_, sent)| sent).collect();
            self.mail.post(cx, Audience::Player(seat), Handling(calls));
        }
        self.mail.send(report);
    }
}

fn read_if_an_enemys(cx: Context, call: ScriptCall, arguments: Arguments) -> Option<Sent> {
    cx.enemies.get().find_even_dying(Mode::Owner, script::running_owner(cx.memory))?;
    let mut words = arguments.all(cx.memory, call);
    // These name a callback of the script's, which only this game has.
    if call == ScriptCall::Attach {
        words[4..].fill(Word::int(0));
    }
    Sent::read(cx, call, &words)
}

fn held_friends(cx: Context) -> Vec<(Seat, [f32; 3])> {
    let clones = cx.bodies.get().clones().filter(|_| cx.room.get().is_playing());
    let held = clones.filter(|clone| cx.holds.get().has(cx.memory, clone.actor));
    held.filter_map(|clone| Some((friend_behind(cx, clone.actor)?, clone.actor.position(cx.memory).into()))).collect()
}
