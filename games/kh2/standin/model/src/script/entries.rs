//! The script calls that exist here. Their argument counts are published; what most arguments mean is not.

use crate::{Function, functions};

/// A bank, and an index in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Id(pub(crate) u32, pub(crate) u32);

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) id: Id,
    pub(crate) name: &'static str,
    /// A letter for each.
    pub(crate) arguments: &'static str,
    pub(crate) returns: bool,
}

/// A function whose RVA is not published lies in an empty stretch of the code section that starts here.
const FIRST_STAND_IN_RVA: u32 = 0x48_0000;
const BANK_STRIDE: u32 = 0x4000;
const FUNCTION_STRIDE: u32 = 0x20;

impl Entry {
    /// None for one that `functions.rs` lists itself.
    pub(crate) const fn stand_in_function(&self) -> Option<Function> {
        match self.listed_rva() {
            Some(_) => None,
            None => Some(Function { name: self.name, rva: self.rva(), first_bytes: "" }),
        }
    }

    pub(crate) const fn rva(&self) -> u32 {
        let Id(bank, index) = self.id;
        match self.listed_rva() {
            Some(rva) => rva,
            None => FIRST_STAND_IN_RVA + bank * BANK_STRIDE + index * FUNCTION_STRIDE,
        }
    }

    const fn listed_rva(&self) -> Option<u32> {
        Some(match self.id {
            THE_PLAYER => functions::SCRIPT_PLAYER,
            HIDE => functions::SCRIPT_HIDE,
            SHOW => functions::SCRIPT_SHOW,
            COMPLETE => functions::SCRIPT_COMPLETE,
            BOSS_DEAD => functions::SCRIPT_BOSS_DEAD,
            FAIL => functions::SCRIPT_FAIL,
            EXIT => functions::SCRIPT_EXIT,
            LOCK => functions::SCRIPT_LOCK,
            SET_COUNTER => functions::SCRIPT_SET_COUNTER,
            COUNT_UP => functions::SCRIPT_COUNT_UP,
            COUNT_DOWN => functions::SCRIPT_COUNT_DOWN,
            ADD_TO_COUNTER => functions::SCRIPT_ADD_TO_COUNTER,
            SET_GAUGE => functions::SCRIPT_SET_GAUGE,
            ADD_TO_GAUGE => functions::SCRIPT_ADD_TO_GAUGE,
            SET_GAUGE_RATIO => functions::SCRIPT_SET_GAUGE_RATIO,
            _ => return None,
        })
    }
}

macro_rules! entries {
    ($($constant:ident $bank:literal / $index:literal $arguments:literal $returns:literal)*) => {
        $(pub(crate) const $constant: Id = Id($bank, $index);)*

        pub(crate) const ENTRIES: &[Entry] = &[$(
            Entry { id: $constant, name: concat!($bank, "/", $index), arguments: $arguments, returns: $returns }
        ),*];
    };
}

// After the bank and index come the arguments, and then whether the call returns a value.
//
// Numbers: `i` integer, `f` float, `n` either. Handles: `a` actor, `o` actor or null, `v` vector, `e` effect,
// `k` attack, `l` light, `u` vacuum, `s` status record, `h` hit record, `t` text. `?` is anything.
entries! {
    WHITE_OUT 0/31 "n" false
    WHITE_IN 0/32 "n" false
    EFFECT_POSITION 0/38 "ev" false
    EFFECT_SCALE 0/39 "ev" false
    EFFECT_ROTATION 0/40 "ev" false
    EFFECT_DIRECTION 0/41 "ev" false
    EFFECT_END_LOOP 0/44 "e" false
    EFFECT_KILL 0/51 "e" false
    EFFECT_FADE_OUT 0/52 "efn" false
    EFFECT_PAUSE 0/66 "en" false
    EFFECT_COLOUR 0/67 "ev" false
    BUTTON_HELD 0/80 "i" true
    BUTTON_PRESSED 0/81 "i" true
    EFFECT_END_LOOP_NOW 0/85 "e" false
    APPEAR 1/0 "i" true
    TURN 1/1 "af" false
    THE_PLAYER 1/3 "" true
    START_MOTION 1/11 "aif" false
    ATTACH 1/18 "aannnn" false
    FADE_OUT 1/19 "af" false
    FADE_IN 1/20 "af" false
    START_EFFECT 1/21 "ainn" true
    START_EFFECT_AT 1/22 "aivnn" true
    CAPTURE 1/29 "aaif" true
    HIDE_ROOM_PART 1/36 "i" false
    SHOW_ROOM_PART 1/37 "i" false
    SET_TEAM 1/38 "ai" false
    RAISE_SIGNAL 1/41 "ii" false
    BARRIER_ON 1/46 "" false
    BARRIER_OFF 1/47 "" false
    ENABLE_REACTION 1/49 "ann" false
    DISABLE_REACTION 1/50 "ann" false
    RESET_REACTION 1/51 "ann" false
    ENABLE_COLLISION 1/52 "an" false
    DISABLE_COLLISION 1/53 "an" false
    RESET_COLLISION 1/54 "an" false
    JUMP 1/55 "avifi" false
    SET_FLAG 1/70 "ai" false
    CLEAR_FLAG 1/71 "ai" false
    IDLE 1/74 "a" false
    FACE 1/79 "av" false
    START_TEXTURE 1/85 "an" false
    STOP_TEXTURE 1/86 "an" false
    START_BOUND_EFFECT 1/87 "ainn" true
    SCATTER_PRIZE 1/92 "an" false
    DETACH 1/102 "a" false
    START_SHADOW_MOVE 1/104 "a" false
    END_SHADOW_MOVE 1/105 "a" false
    MOTION_SPEED 1/107 "af" false
    SHOW_PART 1/108 "ai" false
    HIDE_PART 1/109 "ai" false
    HOOK 1/112 "ann" false
    STICK 1/113 "a" true
    FADE_TEXTURE 1/125 "annn" false
    SYSTEM_JUMP 1/128 "an" false
    COPY_TARGET 1/131 "?" true
    HIDE 1/133 "a" false
    SHOW 1/134 "a" false
    PUSH 1/146 "avf" false
    PLACE 1/148 "av" false
    START_EFFECT_ON_OTHER 1/149 "aiann" true
    ADD_HP 1/155 "aiin" true
    CAMERA_SHOT 1/157 "ato" false
    BELT 1/158 "v" false
    SCROLL_SPEED 1/159 "n" false
    GLOBAL_CAMERA_SHOT 1/164 "??" false
    OFFER 1/165 "nion" false
    FALL_MOTION 1/179 "an" false
    LAND_MOTION 1/180 "an" false
    NEW_LIGHT 1/181 "n" true
    LIGHT_FLAG 1/182 "ln" false
    LIGHT_COLOUR 1/183 "lnnnn" false
    LIGHT_FADE_OUT 1/184 "ln" false
    LOCK_ON_TARGET 1/191 "a" true
    START_STEALTH 1/194 "an" false
    END_STEALTH 1/195 "an" false
    CAMERA_WATCH 1/207 "?" false
    KILL 1/209 "a" false
    SET_STATE 1/211 "ai" false
    CLEAR_STATE 1/212 "ai" false
    UNHOOK 1/214 "a" false
    MOVE_TO_SPACE 1/220 "afi" false
    CAMERA_CANCEL 1/223 "n" false
    SCATTER_MORALE 1/226 "an" false
    SET_FLOOR 1/231 "sii" false
    OFFER_THIS_FRAME 1/237 "innno" false
    CAPTURE_FORM 1/242 "?" false
    END_CAPTURE_FORM 1/243 "" false
    LIGHT_FADE_IN 1/251 "ln" false
    FOG_NEAR 1/257 "ln" false
    FOG_FAR 1/258 "ln" false
    FOG_LEAST 1/259 "ln" false
    FOG_MOST 1/260 "ln" false
    VOICE 1/262 "ann" false
    SCATTER_CLUSTERS 1/278 "an" false
    CLUSTERS_APPEAR 1/279 "vi" false
    SHOW_PICTURE 1/285 "??" true
    CAMERA_RESET 1/295 "" false
    ELEMENT_RATE 1/311 "snn" false
    SOUND 1/318 "an" false
    ROOM_ANIMATION_SPEED 1/326 "n" false
    PRIZES_APPEAR 1/342 "vii" false
    KILL_EFFECTS 1/349 "a" false
    CLOSE_CURTAIN 1/350 "" false
    OPEN_CURTAIN 1/351 "" false
    XALDIN_PRIZE 1/363 "vi" false
    HIT_HAS_REACTION 2/8 "h" true
    NEW_STATUS 2/9 "aii" false
    NEW_ATTACK 2/10 "ainn" true
    ATTACK_RADIUS 2/11 "kff" false
    ATTACK_POSITION 2/12 "kv" false
    FREE_ATTACK 2/13 "k" false
    STRIKE 2/17 "kann" false
    START_MAGIC_THREAD 2/20 "??" true
    ATTACK_REACTION 2/51 "ki???" false
    FIGHTER_LOCK_ON_TARGET 2/56 "a" true
    BONUS_LEVEL_UP 2/73 "n" false
    REVENGE_LIMIT 2/76 "af" false
    NEW_VACUUM 2/77 "vf" true
    END_VACUUM 2/78 "u" false
    VACUUM_IGNORES 2/79 "ui" false
    VACUUM_POSITION 2/80 "uv" false
    VACUUM_SPEED 2/81 "ufff" false
    VACUUM_SPIN 2/82 "uf" false
    VACUUM_NEAR_RANGE 2/83 "uf" false
    VACUUM_FALL_OFF 2/84 "uf" false
    COPY_STATUS 2/95 "ai" false
    COMPLETE 4/3 "i" false
    MESSAGE 4/4 "n" false
    SET_COUNTER 4/5 "ii" false
    COUNT_UP 4/6 "i" false
    RESTART_TIMER 4/7 "nn" false
    SET_GAUGE 4/8 "fi" false
    ADD_TO_GAUGE 4/9 "fi" false
    SET_GAUGE_RATIO 4/10 "fi" false
    FAIL 4/11 "" false
    PAUSE_TIMER 4/13 "" false
    HUD_ON 4/14 "" false
    HUD_OFF 4/15 "" false
    BOSS_DEAD 4/16 "i" false
    SET_UP_TIMER 4/17 "iinn" false
    SET_UP_COUNTER 4/18 "iini" false
    SET_UP_GAUGE 4/19 "iini" false
    COUNT_DOWN 4/20 "i" false
    EXIT 4/22 "i" false
    RESUME_TIMER 4/24 "" false
    SET_WATCH 4/39 "nn" false
    ADD_TO_COUNTER 4/41 "ii" false
    DISABLE_COUNTER 4/44 "i" false
    DISABLE_WATCH 4/45 "n" false
    WARNING_SOUND 4/46 "nn" false
    TIMER_WARNING 4/47 "n" false
    DISABLE_TIMER 4/49 "n" false
    COUNTER_WARNING 4/50 "n" false
    LOCK 4/54 "" false
    GAUGE_WARNING 4/57 "nn" false
    END_COUNTER_WARNING 4/58 "n" false
    PRIZE_APPEAR 6/1 "vi" false
    BECOME_DIE 6/27 "" false
    DIE_SPECIFICATION 6/28 "????" false
    BECOME_CARD 6/29 "" false
    CARD_SPECIFICATION 6/30 "???????" false
    HIDE_SHADOW 6/45 "a" false
    SHOW_SHADOW 6/64 "a" false
    SCISSORING 6/65 "an" false
    STOP_ENEMIES 7/0 "a" false
    RESTART_ENEMIES 7/1 "a" false
    REACTION_OFFSET 7/14 "kv" false
}
