//! A trace's actors as replicated components, at our precision. A component is sent only when it changes.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Sample {
    pub(crate) frame: usize,
    pub(crate) actor: usize,
    pub(crate) x: f32,
    pub(crate) y: f32,
    pub(crate) z: f32,
    yaw: f32,
    motion: u8,
    motion_start: u32,
    hp: u16,
}

impl Sample {
    pub(crate) fn running(actor: usize, position: Vec2, yaw: f32) -> Self {
        Self { frame: 0, actor, x: position.x, y: 0.0, z: position.y, yaw, motion: 1, motion_start: 0, hp: 100 }
    }
}

#[derive(Component, Serialize, Deserialize)]
struct Actor(usize);

/// x and z in centimetres, and yaw in 256 steps.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Ground([i32; 2], u8);

#[derive(Component, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Height(i32);

#[derive(Component, Default, PartialEq, Serialize, Deserialize)]
struct Motion(u8, u32);

#[derive(Component, Default, PartialEq, Serialize, Deserialize)]
struct Hp(u16);

/// Everyone's poses on one entity, which saves the header of each.
#[derive(Component, Default, PartialEq, Serialize, Deserialize)]
struct Poses(Vec<(Ground, Height)>);

pub(crate) fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins.set(ServerPlugin::new(PostUpdate))));
    app.replicate::<Actor>()
        .replicate::<Ground>()
        .replicate::<Height>()
        .replicate::<Motion>()
        .replicate::<Hp>()
        .replicate::<Poses>()
        .finish();
    app
}

/// The server's entities.
pub(crate) struct Stage {
    actors: Vec<Entity>,
    pack: Option<Entity>,
}

impl Stage {
    pub(crate) fn new(world: &mut World, actors: usize, packed: bool) -> Self {
        let pack = packed.then(|| world.spawn((Replicated, Poses::default())).id());
        let spawn = |index| {
            let mut actor = world.spawn((Replicated, Actor(index), Motion::default(), Hp::default()));
            if packed { actor.id() } else { actor.insert((Ground::default(), Height::default())).id() }
        };
        Self { actors: (0..actors).map(spawn).collect(), pack }
    }

    pub(crate) fn actors(&self) -> &[Entity] {
        &self.actors
    }

    pub(crate) fn show(&self, world: &mut World, frame: &[Sample]) {
        let pose = |it: &Sample| {
            let [x, y, z, yaw] = [it.x, it.y, it.z, it.yaw / TAU * 256.0].map(|value| value.round() as i32);
            (Ground([x, z], yaw as u8), Height(y))
        };
        for (&entity, sample) in self.actors.iter().zip(frame) {
            set(world, entity, pose(sample).0);
            set(world, entity, pose(sample).1);
            set(world, entity, Motion(sample.motion, sample.motion_start));
            set(world, entity, Hp(sample.hp));
        }
        self.pack.into_iter().for_each(|pack| set(world, pack, Poses(frame.iter().map(pose).collect())));
    }
}

fn set<C: Component<Mutability = bevy::ecs::component::Mutable> + PartialEq>(
    world: &mut World,
    entity: Entity,
    value: C,
) {
    if let Some(mut component) = world.get_mut::<C>(entity) {
        component.set_if_neq(value);
    }
}

/// What a client shows, by each actor's number.
pub(crate) fn positions(world: &mut World) -> Vec<(usize, [i32; 3])> {
    let place = |&(Ground([x, z], _), Height(y)): &(Ground, Height)| [x, y, z];
    let mut actors = world.query::<(&Actor, &Ground, &Height)>();
    let mut shown: Vec<_> =
        actors.iter(world).map(|(actor, &ground, &height)| (actor.0, place(&(ground, height)))).collect();
    shown.extend(world.query::<&Poses>().iter(world).flat_map(|poses| poses.0.iter().map(place).enumerate()));
    shown
}
