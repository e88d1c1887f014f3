//! Friends stand beside Sora in cutscenes.
//!
//! A scene has actors of its own, and no clone is in it. So the game is given a copy of the script in which Sora has a twin
//! for each friend.

use std::sync::OnceLock;

use super::{Feature, Handles, Hook, On};
use crate::Capability;
use crate::context::Context;
use crate::game::functions::{FindSceneActor, SceneAnimation, StartScene};
use crate::game::memory::Ptr;
use crate::game::object::ObjectRow;
use crate::game::scene_script::{self, Script, Twin};
use crate::game::script;
use crate::part::Part;
use crate::verify::Unverified;

/// The game reads a script until two more scenes have begun.
const BUFFERS: usize = 3;

/// Our copy of the script that is playing.
struct Rewritten {
    start: Ptr,
    /// Those that are not known to be missing.
    twins: Vec<Twin>,
}

pub(super) struct Twins {
    find_scene_actor: FindSceneActor,
    buffers: OnceLock<Ptr>,
    scripts_written: Part<usize>,
    playing: Part<Option<Rewritten>>,
}

impl Feature for Twins {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<StartScene>(Self::start_scene);
        on.hook::<SceneAnimation>(Self::scene_animation);
    }
}

impl Twins {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            find_scene_actor: handles.get()?,
            buffers: OnceLock::new(),
            scripts_written: Part::default(),
            playing: Part::default(),
        })
    }

    fn start_scene(&self, hook: &Hook, script: Ptr) -> u64 {
        let rewritten = self.rewrite(hook.cx, script);
        let start = rewritten.as_ref().map_or(script, |rewritten| rewritten.start);
        self.playing.set(rewritten);
        hook.proceed_with(0, start)
    }

    fn rewrite(&self, cx: Context, script: Ptr) -> Option<Rewritten> {
        let memory = cx.memory;
        let limit = if cx.has(Capability::SecondTwin) { 2 } else { 1 };
        let count = cx.bodies.get().companions().count().min(limit);
        // A scene that an actor's script starts is a boss's camera shot.
        if count == 0 || memory.place().is_for_one() || !script::running_owner(memory).is_null() {
            return None;
        }
        let is_soras = |object| {
            ObjectRow::find(memory, object).is_some_and(|row| scene_script::is_sora_or_his_weapon(&row.model(memory)))
        };
        let (bytes, twins) = Script::read(memory, script)?.with_twins(count, is_soras)?;

        let buffers = self.buffers.get_or_init(|| memory.allocate(BUFFERS * scene_script::MAX_BYTES));
        let mut written = self.scripts_written.edit();
        *written += 1;
        let start = buffers.plus((*written % BUFFERS * scene_script::MAX_BYTES) as u64);
        memory.write(start, &bytes);
        Some(Rewritten { start, twins })
    }

    /// The game may have refused to make a twin, and does not check before it animates one.
    fn scene_animation(&self, hook: &Hook, command: Ptr) -> u64 {
        let memory = hook.cx.memory;
        let Some(mut rewritten) = self.playing.take() else {
            return hook.proceed();
        };
        let mut is_cancelled = false;
        if let Some(offset) = command.offset_in(rewritten.start, scene_script::MAX_BYTES as u64) {
            let is_missing = |twin: &mut Twin| {
                twin.commands[0] < offset && self.find_scene_actor.call(memory, twin.id.into()).is_null()
            };
            for twin in rewritten.twins.extract_if(.., is_missing) {
                tracing::info!("the scene has no room for twin {}", twin.id);
                is_cancelled |= twin.commands.contains(&offset);
                for &command in &twin.commands {
                    scene_script::cancel(memory, rewritten.start.plus(command));
                }
            }
        }
        self.playing.set(Some(rewritten));
        hook.proceed_unless(is_cancelled)
    }
}
