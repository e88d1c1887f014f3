//! Every script call that is watched, made or sent to another PC: its bank and index, its arguments, and what it does.
//!
//! A peer can name no other. The counts are from OpenKH's list, and are checked against the game's own entries. A call
//! whose arguments cannot be told is left out. One that is named by its number has a purpose that we know only roughly.

use serde::{Deserialize, Serialize};

pub(crate) const MAX_ARGUMENTS: usize = 6;

/// Of an argument or an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Int,
    /// A float, or a number that may be one.
    Number,
    Vector,
    /// Of a camera shot.
    Name,
    Actor,
    /// Which of the two is not published, so it goes by what the script has passed.
    ActorOrNumber,
    /// An actor's status record.
    Status,
    Effect,
    Attack,
    Light,
    Vacuum,
    /// It has a meaning only on its own PC, so the call is never sent.
    Local,
}

impl Type {
    /// A script makes it, keeps it and ends it.
    pub(crate) fn is_made(self) -> bool {
        matches!(self, Self::Effect | Self::Attack | Self::Light | Self::Vacuum)
    }
}

/// What becomes of a call in a shared fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    /// Guests replay it. `Manner` says which calls need sending.
    Shown(Manner),
    /// The same, and a mirror's own is dropped, as it would undo or double the host's.
    Decided(Manner),
    /// It is replayed when the mission's own script makes it too.
    Barrier,
    /// On a clone, it is sent to that clone's player.
    Hold,
    /// It is for the player whom the script is after, on their own PC.
    Camera,
    /// The same, for a reaction command.
    Offer,
    /// The host's counters and gauges stand in for a guest's.
    Count,
    /// The host's is replayed, and a guest's own is held.
    Ending,
    /// One feature has a use of its own for it.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    /// Each call counts. One that answers with something that [is made](Type::is_made) has made it.
    Event,
    /// The last call of its family counts, among those whose first so many arguments are the same.
    Sets(ScriptCall, usize),
    /// It ends what its first argument names.
    Ends,
}

macro_rules! script_calls {
    ($($name:ident = $bank:literal/$index:literal ($($argument:ident),*) $(-> $answer:ident)?: $use:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub(crate) enum ScriptCall { $($name),* }

        impl ScriptCall {
            /// In the order of their discriminants.
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            /// Its bank, and its index in that.
            pub(crate) fn number(self) -> (u8, u16) {
                match self { $(Self::$name => ($bank, $index)),* }
            }

            pub(crate) fn arguments(self) -> &'static [Type] {
                match self { $(Self::$name => &[$(Type::$argument),*]),* }
            }

            pub(crate) fn answer(self) -> Option<Type> {
                let answers: &[Type] = match self { $(Self::$name => &[$(Type::$answer)?]),* };
                answers.first().copied()
            }

            pub(crate) fn usage(self) -> Use {
                use {Manner::*, ScriptCall::*, Use::*};
                match self { $(Self::$name => $use),* }
            }
        }
    };
}

script_calls! {
    // How an actor looks.
    Hide = 1/133 (Actor): Shown(Sets(Hide, 1));
    Show = 1/134 (Actor): Shown(Sets(Hide, 1));
    SinkIntoFloor = 1/104 (Actor): Shown(Sets(SinkIntoFloor, 1));
    RiseFromFloor = 1/105 (Actor): Shown(Sets(SinkIntoFloor, 1));
    HideShadow = 6/45 (Actor): Shown(Sets(HideShadow, 1));
    ShowShadow = 6/64 (Actor): Shown(Sets(HideShadow, 1));
    FadeOut = 1/19 (Actor, Number): Shown(Sets(FadeOut, 1));
    FadeIn = 1/20 (Actor, Number): Shown(Sets(FadeOut, 1));
    ShowPart = 1/108 (Actor, Int): Shown(Sets(ShowPart, 2));
    HidePart = 1/109 (Actor, Int): Shown(Sets(ShowPart, 2));
    StartStealth = 1/194 (Actor, Number): Shown(Sets(StartStealth, 1));
    EndStealth = 1/195 (Actor, Number): Shown(Sets(StartStealth, 1));
    StartTexture = 1/85 (Actor, Int): Shown(Sets(StartTexture, 2));
    StopTexture = 1/86 (Actor, Int): Shown(Sets(StartTexture, 2));
    MotionSpeed = 1/107 (Actor, Number): Shown(Sets(MotionSpeed, 1));
    FadeTexture = 1/125 (Actor, Number, Number, Number): Shown(Sets(FadeTexture, 1));
    Scissoring = 6/65 (Actor, Number): Shown(Sets(Scissoring, 1));

    // Whether a hit lands on it, what that does, and which reaction commands show.
    SetFlag = 1/70 (Actor, Int): Decided(Sets(SetFlag, 2));
    ClearFlag = 1/71 (Actor, Int): Decided(Sets(SetFlag, 2));
    SetState = 1/211 (Actor, Int): Decided(Sets(SetState, 2));
    ClearState = 1/212 (Actor, Int): Decided(Sets(SetState, 2));
    EnableCollision = 1/52 (Actor, Int): Decided(Sets(EnableCollision, 2));
    DisableCollision = 1/53 (Actor, Int): Decided(Sets(EnableCollision, 2));
    ResetCollision = 1/54 (Actor, Int): Decided(Sets(EnableCollision, 2));
    SetTeam = 1/38 (Actor, Int): Decided(Sets(SetTeam, 1));
    ElementRate = 1/311 (Status, Int, Number): Decided(Sets(ElementRate, 2));
    NewStatus = 2/9 (Actor, Int, Int): Shown(Sets(NewStatus, 1));
    CopyStatus = 2/95 (Actor, Int): Shown(Sets(NewStatus, 1));
    StopEnemies = 7/0 (Actor): Decided(Sets(StopEnemies, 0));
    ResumeEnemies = 7/1 (Actor): Decided(Sets(StopEnemies, 0));

    // Effects.
    StartEffect = 1/21 (Actor, Int, Int, Int) -> Effect: Shown(Event);
    StartBoundEffect = 1/87 (Actor, Int, Int, Int) -> Effect: Shown(Event);
    StartEffectAt = 1/22 (Actor, Int, Vector, Int, Int) -> Effect: Shown(Event);
    StartEffectOn = 1/149 (Actor, Int, Actor, Int, Int) -> Effect: Shown(Event);
    EffectPosition = 0/38 (Effect, Vector): Shown(Sets(EffectPosition, 1));
    EffectScale = 0/39 (Effect, Vector): Shown(Sets(EffectScale, 1));
    EffectRotation = 0/40 (Effect, Vector): Shown(Sets(EffectRotation, 1));
    EffectDirection = 0/41 (Effect, Vector): Shown(Sets(EffectDirection, 1));
    EffectColour = 0/67 (Effect, Vector): Shown(Sets(EffectColour, 1));
    PauseEffect = 0/66 (Effect, Int): Shown(Sets(PauseEffect, 1));
    EndEffectLoop = 0/44 (Effect): Shown(Sets(EndEffectLoop, 1));
    FadeEffect = 0/52 (Effect, Number, Number): Shown(Sets(FadeEffect, 1));
    KillEffect = 0/51 (Effect): Shown(Ends);
    EndAndKillEffect = 0/85 (Effect): Shown(Ends);
    EndEffectsOf = 1/349 (Actor): Shown(Event);

    // Attacks. A projectile is one of these and an effect, moved in every frame.
    MakeAttack = 2/10 (Actor, Int, Int, Int) -> Attack: Shown(Event);
    AttackRadius = 2/11 (Attack, Number, Number): Shown(Sets(AttackRadius, 1));
    AttackPosition = 2/12 (Attack, Vector): Shown(Sets(AttackPosition, 1));
    AttackReaction = 2/51 (Attack, ActorOrNumber, ActorOrNumber, Number, Number): Shown(Sets(AttackReaction, 1));
    ReactionOffset = 7/14 (Attack, Vector): Shown(Sets(ReactionOffset, 1));
    FreeAttack = 2/13 (Attack): Shown(Ends);
    Strike = 2/17 (Attack, Actor, Int, Int): Other;
    IsReaction = 2/8 (Local) -> Int: Other;

    // The room.
    HideRoomPart = 1/36 (Int): Shown(Sets(HideRoomPart, 1));
    ShowRoomPart = 1/37 (Int): Shown(Sets(HideRoomPart, 1));
    ScrollSpeed = 1/159 (Number): Shown(Sets(ScrollSpeed, 0));
    Belt = 1/158 (Vector): Shown(Sets(Belt, 0));
    RoomAnimationSpeed = 1/326 (Number): Shown(Sets(RoomAnimationSpeed, 0));
    CloseCurtain = 1/350 (): Shown(Sets(CloseCurtain, 0));
    OpenCurtain = 1/351 (): Shown(Sets(CloseCurtain, 0));
    MakeLight = 1/181 (Int) -> Light: Shown(Event);
    LightFlag = 1/182 (Light, Int): Shown(Sets(LightFlag, 2));
    LightColour = 1/183 (Light, Number, Number, Number, Number): Shown(Sets(LightColour, 1));
    FadeLight = 1/184 (Light, Number): Shown(Ends);
    FadeLightIn = 1/251 (Light, Number): Shown(Sets(FadeLightIn, 1));
    FogNear = 1/257 (Light, Number): Shown(Sets(FogNear, 1));
    FogFar = 1/258 (Light, Number): Shown(Sets(FogFar, 1));
    FogLeast = 1/259 (Light, Number): Shown(Sets(FogLeast, 1));
    FogMost = 1/260 (Light, Number): Shown(Sets(FogMost, 1));
    RaiseBarrier = 1/46 (): Barrier;
    DropBarrier = 1/47 (): Barrier;

    // Vacuums. Each game's own pulls its own player.
    MakeVacuum = 2/77 (Vector, Number) -> Vacuum: Shown(Event);
    EndVacuum = 2/78 (Vacuum): Shown(Ends);
    VacuumIgnores = 2/79 (Vacuum, Int): Shown(Sets(VacuumIgnores, 2));
    VacuumPosition = 2/80 (Vacuum, Vector): Shown(Sets(VacuumPosition, 1));
    VacuumSpeed = 2/81 (Vacuum, Number, Number, Number): Shown(Sets(VacuumSpeed, 1));
    VacuumSpin = 2/82 (Vacuum, Number): Shown(Sets(VacuumSpin, 1));
    VacuumNearRange = 2/83 (Vacuum, Number): Shown(Sets(VacuumNearRange, 1));
    VacuumFallOff = 2/84 (Vacuum, Number): Shown(Sets(VacuumFallOff, 1));

    // Prizes and sounds.
    ScatterPrize = 1/92 (Actor, Int): Decided(Event);
    ScatterMoralePrize = 1/226 (Actor, Int): Decided(Event);
    ScatterClusters = 1/278 (Actor, Int): Decided(Event);
    ClustersAppear = 1/279 (Vector, Int): Decided(Event);
    PrizeAppears = 6/1 (Vector, Int): Decided(Event);
    PrizesAppear = 1/342 (Vector, Int, Int): Decided(Event);
    XaldinsPrizesAppear = 1/363 (Vector, Int): Decided(Event);
    Sound1x262 = 1/262 (Actor, Number, Number): Decided(Event);
    Sound1x318 = 1/318 (Actor, Number): Decided(Event);

    // A mission's HUD, as a boss sets it up.
    MissionMessage = 4/4 (Int): Shown(Sets(MissionMessage, 0));
    RestartTimer = 4/7 (Number, Number): Shown(Sets(RestartTimer, 0));
    PauseTimer = 4/13 (): Shown(Sets(PauseTimer, 0));
    ResumeTimer = 4/24 (): Shown(Sets(PauseTimer, 0));
    ShowHud = 4/14 (): Shown(Sets(ShowHud, 0));
    HideHud = 4/15 (): Shown(Sets(ShowHud, 0));
    SetUpTimer = 4/17 (Number, Number, Number, Number): Shown(Sets(SetUpTimer, 0));
    SetUpCounter = 4/18 (Number, Number, Number, Number): Shown(Sets(SetUpCounter, 4));
    SetUpGauge = 4/19 (Number, Number, Number, Number): Shown(Sets(SetUpGauge, 4));
    SetWatch = 4/39 (Number, Number): Shown(Sets(SetWatch, 2));
    DisableCounter = 4/44 (Number): Shown(Sets(DisableCounter, 1));
    DisableWatch = 4/45 (Number): Shown(Sets(DisableWatch, 1));
    WarningSound = 4/46 (Number, Number): Shown(Sets(WarningSound, 2));
    TimerWarning = 4/47 (Number): Shown(Sets(TimerWarning, 1));
    DisableTimer = 4/49 (Number): Shown(Sets(DisableTimer, 1));
    CounterWarning = 4/50 (Number): Shown(Sets(CounterWarning, 1));
    GaugeWarning = 4/57 (Number, Number): Shown(Sets(GaugeWarning, 2));
    EndCounterWarning = 4/58 (Number): Shown(Sets(CounterWarning, 1));

    // A mission's course.
    SetCount = 4/5 (Local, Local): Count;
    AddCount = 4/41 (Local, Local): Count;
    IncrementCount = 4/6 (Local): Count;
    DecrementCount = 4/20 (Local): Count;
    SetGauge = 4/8 (Local, Local): Count;
    AddGauge = 4/9 (Local, Local): Count;
    SetGaugeRatio = 4/10 (Local, Local): Count;
    Complete = 4/3 (Int): Ending;
    BossDead = 4/16 (Int): Ending;
    Exit = 4/22 (Int): Ending;
    Fail = 4/11 (): Ending;
    LockMission = 4/54 (): Other;
    Leave = 1/209 (Actor): Other;

    // Grabs.
    Capture = 1/29 (Actor, Actor, Int, Number) -> Number: Hold;
    Attach = 1/18 (Actor, Actor, Int, Int, Int, Int): Hold;
    Detach = 1/102 (Actor): Hold;
    Idle = 1/74 (Actor): Hold;
    Face = 1/79 (Actor, Vector): Hold;
    Place = 1/148 (Actor, Vector): Hold;
    FallMotion = 1/179 (Actor, Int): Hold;
    LandMotion = 1/180 (Actor, Int): Hold;
    Push = 1/146 (Actor, Vector, Number): Hold;
    Jump = 1/55 (Actor, Vector, Int, Number, Int): Hold;
    SystemJump = 1/128 (Actor, Number): Hold;
    MoveToSpace = 1/220 (Actor, Number, Int): Hold;
    Stick = 1/113 (Actor) -> Vector: Other;
    IsButtonHeld = 0/80 (Int) -> Int: Other;
    IsButtonPressed = 0/81 (Int) -> Int: Other;
    HookActor = 1/112 (Actor, Local, Local): Other;
    StartShot = 1/157 (Actor, Name, Actor): Camera;
    EndShot = 1/223 (Number): Camera;
    ResetCamera = 1/295 (): Camera;
    WhiteOut = 0/31 (Number): Camera;
    WhiteIn = 0/32 (Number): Camera;
    OfferOnce = 1/165 (Int, Int, Actor, Int): Offer;
    OfferFour = 1/237 (Int, Int, Int, Int, Actor): Offer;
}

impl ScriptCall {
    pub(crate) fn all_where(is_wanted: impl Fn(Use) -> bool) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |call| is_wanted(call.usage()))
    }

    /// `None` unless every guest replays it.
    pub(crate) fn manner(self) -> Option<Manner> {
        match self.usage() {
            Use::Shown(manner) | Use::Decided(manner) => Some(manner),
            Use::Barrier => Some(Manner::Sets(Self::RaiseBarrier, 0)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_entry_is_listed_twice() {
        let numbers = BTreeSet::from_iter(ScriptCall::ALL.iter().map(|call| call.number()));
        assert_eq!(numbers.len(), ScriptCall::ALL.len());
    }

    #[test]
    fn a_family_agrees_on_what_it_sets() {
        for &call in ScriptCall::ALL {
            assert!(call.arguments().len() <= MAX_ARGUMENTS, "{call:?}");
            if let Some(Manner::Sets(head, keys)) = call.manner() {
                assert_eq!(head.manner(), call.manner(), "{call:?}");
                assert_eq!(head.arguments()[..keys], call.arguments()[..keys], "{call:?}");
            }
        }
    }
}
