//! A script that holds a friend's clone reads that friend's stick and buttons, and not the owner's.

use coop_client::{Audience, Report, Seat, Signal};
use serde::{Deserialize, Serialize};

use super::friend_behind;
use crate::bodies::Mode;
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::fight::Mailbox;
use crate::game::functions::PointerToHandle;
use crate::game::input;
use crate::game::script::{self, Arguments, Word};
use crate::game::script_calls::ScriptCall;
use crate::part::Part;
use crate::verify::Unverified;

/// Nobody presses one button twice in so few.
const FRAMES_PER_SIGNAL: u32 = 4;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Pad {
    held: u64,
    /// Since the last signal.
    pressed: u64,
    /// Turned by its player's own camera.
    stick: [f32; 4],
}

impl Signal for Pad {
    const NAME: &'static str = "struggle";
}

/// What a held player has yet to send.
#[derive(Default)]
struct Unsent {
    pressed: u64,
    frames: u32,
}

pub(in crate::features) struct Struggle {
    pointer_to_handle: PointerToHandle,
    mail: Mailbox<Pad>,
    unsent: Part<Unsent>,
    /// In the owner's game: that of the friend who is held.
    friends: Part<Option<(Seat, Pad)>>,
}

impl Feature for Struggle {
    fn subscribe(on: &mut On<Self>) {
        on.script_calls([ScriptCall::IsButtonHeld, ScriptCall::IsButtonPressed], Self::button);
        on.script_calls([ScriptCall::Stick], Self::stick);
        on.report(Self::report);
        on.orders(Self::obey);
    }
}

impl Struggle {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            pointer_to_handle: handles.get()?,
            mail: Mailbox::default(),
            unsent: Part::default(),
            friends: Part::default(),
        })
    }

    fn report(&self, cx: Context, report: &mut Report) {
        let memory = cx.memory;
        let is_held = cx.player.get().is_grabbed() && cx.room.get().is_playing();
        let Some(player) = memory.player().filter(|_| is_held) else {
            return self.unsent.set(Unsent::default());
        };
        let (held, pressed) = input::processed_buttons(memory);
        let mut unsent = self.unsent.take();
        unsent.pressed |= pressed;
        unsent.frames += 1;
        if unsent.frames < FRAMES_PER_SIGNAL {
            return self.unsent.set(unsent);
        }
        let stick = cx.run_script(ScriptCall::Stick, &[Word::actor(memory, player)]);
        let stick = stick.map(|word| word.as_vector(memory)).unwrap_or_default();
        self.mail.post(cx, Audience::Owner, Pad { held, pressed: unsent.pressed, stick });
        self.mail.send(report);
    }

    /// A press counts for one frame.
    fn obey(&self, cx: Context, orders: FrameOrders) {
        let Some(seat) = held_friend(cx) else {
            return self.friends.set(None);
        };
        let mut pad = self.pad_of(seat);
        pad.pressed = 0;
        for (_, newer) in self.mail.received(cx, orders.all).filter(|&(from, _)| from == seat) {
            let is_a_stick = newer.stick.iter().all(|axis| (-2.0..=2.0).contains(axis));
            pad.held = newer.held;
            pad.pressed |= newer.pressed;
            pad.stick = if is_a_stick { newer.stick } else { [0.0; 4] };
        }
        self.friends.set(Some((seat, pad)));
    }

    fn button(&self, hook: &Hook, call: ScriptCall, arguments: Arguments) -> u64 {
        let memory = hook.cx.memory;
        let Some(pad) = self.pad_for_script(hook.cx) else {
            return hook.proceed();
        };
        let buttons = if call == ScriptCall::IsButtonHeld { pad.held } else { pad.pressed };
        let bit = arguments.get(memory, 0).as_int() as u32;
        let is_down = buttons.checked_shr(bit).is_some_and(|rest| rest & 1 == 1);
        arguments.answer(memory, Word::int(is_down.into()));
        0
    }

    fn stick(&self, hook: &Hook, _: ScriptCall, arguments: Arguments) -> u64 {
        let memory = hook.cx.memory;
        let asks_for_a_clones = hook.cx.bodies.get().is_clone(arguments.get(memory, 0).as_actor(memory));
        let Some(pad) = self.pad_for_script(hook.cx).filter(|_| asks_for_a_clones) else {
            return hook.proceed();
        };
        arguments.answer(memory, self.pointer_to_handle.vector(memory, pad.stick));
        0
    }

    /// `None` unless an enemy's script is running while a friend is held.
    fn pad_for_script(&self, cx: Context) -> Option<Pad> {
        cx.enemies.get().find(Mode::Owner, script::running_owner(cx.memory))?;
        Some(self.pad_of(held_friend(cx)?))
    }

    /// Nothing is pressed on it until they have sent it.
    fn pad_of(&self, seat: Seat) -> Pad {
        self.friends.get().filter(|&(held, _)| held == seat).map(|(_, pad)| pad).unwrap_or_default()
    }
}

fn held_friend(cx: Context) -> Option<Seat> {
    friend_behind(cx, cx.held_player().filter(|_| cx.room.get().is_playing())?)
}
