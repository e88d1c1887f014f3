//! Following the game from room to room.

use std::time::Duration;

use coop_client::{GameEvent, Travel};

use super::{Phase, RoomEvent, Scene};
use crate::context::Context;
use crate::fight::{self, Play};
use crate::game::field::Summon;
use crate::game::save;
use crate::game::story::Chapter;
use crate::place::Place;

/// With the gate open for this long after a request, the game has ignored it.
const IGNORED_REQUEST_FRAMES: u32 = 240;

/// Notices what no hook has told of: the room that we started in, a return to the title, a boss, a cutscene.
pub(crate) fn watch(cx: Context) {
    let is_open = cx.memory.gate_is_open();
    let phase = cx.room.get().phase;
    let is_request_ignored = cx.room.get().calm_frames >= IGNORED_REQUEST_FRAMES;
    if phase == Phase::Playing {
        let place = cx.room.get().place;
        fight::identify(cx, place);
    }
    // Game Over frees the actors with no load.
    if cx.memory.is_game_over() && cx.memory.first_actor().is_none() {
        cx.bodies.edit().forget_all();
        cx.enemies.edit().forget_actors();
    }
    match phase {
        Phase::Unknown if is_open => finish_load(cx),
        Phase::Leaving { .. } if is_open && is_request_ignored => finish_load(cx),
        Phase::Playing if !cx.memory.is_in_field() => leave(cx, None),
        Phase::Playing if must_stop_sharing(cx) => stop_sharing(cx),
        _ => {}
    }
    let mut room = cx.room.edit();
    room.calm_frames = if is_open { room.calm_frames.saturating_add(1) } else { 0 };
    if cx.is_at_title() {
        room.lingers = false;
        room.brings_summon = false;
    }
    drop(room);
    watch_scene(cx);
}

/// A room has been requested. If the party has `ordered` it, the party knows where the player is going.
pub(crate) fn leave(cx: Context, ordered: Option<Place>) {
    let party = cx.party();
    let draws_party = party.is_active && party.leads && party.travel == Travel::Together;
    let mut room = cx.room.edit();
    room.lingers = draws_party && ordered.is_none() && room.reported().is_some();
    if room.is_playing() {
        room.brings_summon = cx.memory.summon() != Summon::None;
    }
    room.phase = Phase::Leaving { ordered };
    room.calm_frames = 0;
    drop(room);

    // Every actor is forgotten, without a write. Only the clones are kept, as they need their guards to the end.
    cx.bodies.edit().forget_members();
    cx.enemies.edit().forget_actors();
    cx.announce(RoomEvent::Leaving);
}

/// The new room is ready.
pub(crate) fn arrive(cx: Context) {
    let party = cx.party();
    let mut place = cx.memory.place();
    cx.fight.take();
    fight::identify(cx, place);
    let mut room = cx.room.edit();
    let ordered = if let Phase::Leaving { ordered } = room.phase { ordered } else { None };
    let is_as_ordered = ordered.is_some_and(|ordered| ordered.matches(place));
    let is_news = party.is_active && !room.is_newcomer && !is_as_ordered && (party.leads || ordered.is_none());
    // The load after a cutscene or an ending is the leader's too.
    let follows = !party.leads && party.travel == Travel::Together && !room.is_moved_by_story();
    place.alone = is_news && party.leads && is_for_the_leader_alone(cx, place);
    tracing::info!("arrived at {place:?}, ordered to {ordered:?}");

    room.is_astray = ordered.is_none() && (room.is_newcomer || follows);
    let has_landed = room.last_place().is_some_and(Place::is_world_map);
    room.gathers = party.leads && !place.alone && (has_landed || cx.fight.get().is_story_fight);
    room.previous = room.last_place().filter(|old| !old.alone).or(room.previous);
    room.place = place;
    room.phase = Phase::Ready(cx.now());
    room.is_unannounced = is_news;
    room.lingers = false;
    room.waits = false;
    room.has_arrived = true;
    room.has_story_moved = false;
    room.stays_until = Duration::ZERO;
    room.scene = Scene::default();
    room.renew();
    drop(room);

    cx.enemies.take();
    cx.outbox.edit().zone_events.clear();
    cx.player.edit().note_arrival();
    cx.announce(RoomEvent::Arrived { missed: ordered.filter(|_| !is_as_ordered) });
}

pub(crate) fn finish_load(cx: Context) {
    if !matches!(cx.room.get().phase, Phase::Ready(_)) {
        arrive(cx);
    }
    cx.room.edit().phase = Phase::Playing;
    cx.announce(RoomEvent::Loaded);
}

fn must_stop_sharing(cx: Context) -> bool {
    let party = cx.party();
    let room = cx.room.get();
    let is_shared = party.is_active && !room.is_newcomer && room.is_shared();
    let is_alone = cx.bodies.get().companions().next().is_none();
    let is_ahead_of_the_story = !party.leads && is_alone && cx.fight.get().is_story_fight;
    let chose_this_room = party.leads || party.travel == Travel::Free;
    is_shared && chose_this_room && (is_for_the_leader_alone(cx, room.place) || is_ahead_of_the_story)
}

/// The leader plays on alone. Anyone else has got in by a door that looked ordinary, and steps back out.
fn stop_sharing(cx: Context) {
    let mut room = cx.room.edit();
    tracing::info!("{} is not shared from here", room.place);
    room.place.alone = true;
    let way_back = room.previous.filter(|back| !cx.party().leads && !back.matches(room.place));
    match way_back {
        Some(back) => {
            room.is_unannounced = false;
            cx.report(GameEvent::Door(back.location()));
            cx.tell("Only the leader can go on from here, so you step back.");
        }
        None => room.gather_party(),
    }
}

fn is_for_the_leader_alone(cx: Context, place: Place) -> bool {
    let fight = *cx.fight.get();
    let cannot_share = fight.is_story_fight && !fight::can_share_story_fights(cx);
    place.is_for_one() || cx.memory.has_special_body() || fight.rules.play == Play::Alone || cannot_share
}

fn watch_scene(cx: Context) {
    let mut room = cx.room.edit();
    let playing = cx.memory.playing_cutscene().filter(|_| room.is_playing());
    room.scene.note_frame(playing);
    if playing.is_some() {
        return;
    }
    if cx.is_at_title() {
        room.scene.abandon();
    } else if room.is_safe() && room.scene.end() {
        drop(room);
        cx.announce(RoomEvent::SceneEnded);
        retire_event_program(cx);
    }
}

/// Whoever loaded the room's old event program now would see the cutscene again, so the room goes by its new one.
fn retire_event_program(cx: Context) {
    let party = cx.party();
    if party.is_active && !party.leads {
        return;
    }
    let mut room = cx.room.edit();
    let programs = Chapter::read(cx.memory, save::working(cx.memory)).programs(room.place);
    if let Some([_, _, event]) = programs
        && event != room.place.event()
    {
        room.take_event_program(event);
        room.is_unannounced = party.is_active;
    }
}
