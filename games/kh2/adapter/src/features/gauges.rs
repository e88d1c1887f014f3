//! Friends' HP and MP in the game's own party gauges.
//!
//! A gauge is lent a made-up actor that has only what a gauge reads. One that no friend needs shows the first companion.

use super::{Feature, Handles, Hook, On};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::functions::{GaugeBind, GaugeRedraw, GaugeUpdate, HudActor};
use crate::game::gauge::{self, Face, FaceStyle, Gauge};
use crate::game::memory::Memory;
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

/// A friend, as a gauge is to show them.
#[derive(Clone, Copy)]
struct Portrait {
    made_up: Actor,
    face: Face,
    is_player_class: bool,
    hp: u32,
}

/// A gauge that we have changed.
#[derive(Clone, Copy)]
struct Changed {
    face: Option<Face>,
    /// From before we made its face smaller.
    own_style: Option<FaceStyle>,
}

pub(super) struct Gauges {
    gauge_bind: GaugeBind,
    gauge_redraw: GaugeRedraw,
    /// The first friend has the first gauge.
    portraits: Part<[Option<Portrait>; gauge::COUNT]>,
    changed: Part<[Option<Changed>; gauge::COUNT]>,
}

impl Feature for Gauges {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<HudActor>(Self::hud_actor);
        on.hook::<GaugeUpdate>(Self::gauge_update);
        on.frame(Self::make_portraits);
        on.room(Self::follow_room);
    }
}

impl Gauges {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            gauge_bind: handles.get()?,
            gauge_redraw: handles.get()?,
            portraits: Part::default(),
            changed: Part::default(),
        })
    }

    /// Each room has a new HUD.
    fn follow_room(&self, _: Context, event: RoomEvent) {
        if matches!(event, RoomEvent::Arrived { .. }) {
            self.portraits.take();
            self.changed.take();
        }
    }

    fn make_portraits(&self, cx: Context) {
        let memory = cx.memory;
        let mut portraits = [None; gauge::COUNT];
        if cx.room.get().is_playing() && memory.first_actor().is_some() {
            let bodies = cx.bodies.get();
            let with_faces = bodies.shown().filter_map(|shown| Some((shown, Face::of(memory, shown.body.actor)?)));
            for (index, (shown, face)) in with_faces.take(gauge::COUNT).enumerate() {
                let made_up = gauge::made_up_actor(memory, index, face, &shown.avatar);
                let hp = made_up.hp(memory).now;
                portraits[index] = Some(Portrait { made_up, face, is_player_class: shown.body.is_clone(), hp });
            }
        }
        self.portraits.set(portraits);
    }

    /// Whom a gauge is to show. `None` leaves that to the game.
    fn lent_actor(&self, cx: Context, index: usize) -> Option<Actor> {
        let memory = cx.memory;
        // Given back now, it would be bound to a companion beside no player, which is a crash.
        if !gauge::shows_player(memory) {
            return self.changed.get()[index].map(|_| Actor::at(0));
        }
        let portraits = self.portraits.get();
        if portraits[0].is_none() || !cx.room.get().is_playing() || memory.is_in_event() {
            return None;
        }
        if let Some(portrait) = portraits[index] {
            return Some(portrait.made_up);
        }
        let is_real = |companion: &Actor| !companion.is_null() && !cx.bodies.get().drives(*companion);
        Some(gauge::companions(memory).into_iter().find(is_real).unwrap_or(Actor::at(0)))
    }

    fn hud_actor(&self, hook: &Hook, index: i32) -> u64 {
        let index = gauge::of_hud_index(index).filter(|_| gauge::is_gauge_code(hook.cx.memory, hook.caller()));
        match index.and_then(|index| self.lent_actor(hook.cx, index)) {
            Some(actor) => actor.address(),
            None => hook.proceed(),
        }
    }

    fn gauge_update(&self, hook: &Hook, gauge: Gauge) -> u64 {
        if let Some(index) = gauge.index(hook.cx.memory) {
            self.tend(hook.cx, gauge, index);
        }
        hook.proceed()
    }

    fn tend(&self, cx: Context, gauge: Gauge, index: usize) {
        let memory = cx.memory;
        let lent = self.lent_actor(cx, index);
        let changed = self.changed.get()[index];
        if lent.is_none() && changed.is_none() {
            return;
        }
        let portrait = self.portraits.get()[index].filter(|portrait| lent == Some(portrait.made_up));
        let face = portrait.map(|portrait| portrait.face);
        let is_as_wanted = lent == Some(gauge.actor(memory)) && changed.is_some_and(|changed| changed.face == face);
        if !is_as_wanted {
            let own_style = self.rebind(memory, gauge, changed, portrait);
            self.changed.edit()[index] = lent.map(|_| Changed { face, own_style });
        }
        if let Some(portrait) = portrait {
            gauge.show_hp(memory, portrait.hp);
        }
    }

    /// The gauge asks for its actor again. Returns the style to put back, if that has been changed.
    fn rebind(
        &self,
        memory: Memory,
        gauge: Gauge,
        changed: Option<Changed>,
        portrait: Option<Portrait>,
    ) -> Option<FaceStyle> {
        if let Some(own_style) = changed.and_then(|changed| changed.own_style) {
            gauge.set_face_style(memory, own_style);
        }
        self.gauge_bind.call(memory, gauge);
        self.gauge_redraw.call(memory, gauge);
        portrait.filter(|portrait| portrait.is_player_class)?;
        let own_style = gauge.face_style(memory);
        gauge.set_face_style(memory, own_style.for_a_player());
        Some(own_style)
    }
}
