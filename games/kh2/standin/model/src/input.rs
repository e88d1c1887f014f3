//! The scripted hands on the pad, and the way from the raw pad to the game.

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::attacks::MELEE_RANGE;
use crate::layout::global::{INPUT, OPEN_MENU, PLAYER};
use crate::layout::{block, field_command, group, header, pad, scratch};
use crate::player::RUN_SPEED;
use crate::{Command, Game, functions, menus};

/// A press is down for this many reads of the pad, then up for as many.
const PRESS_READS: u32 = 3;
const STICK_CENTRE: f32 = 128.0;
const STICK_RANGE: f32 = 127.0;
const ARRIVED: f32 = 2.0;
/// The bit values of processed buttons are not published, so here they differ from the raw ones.
const PROCESSED_SHIFT: u32 = 20;

/// The menu entry that a press of Cross is aimed at. Moving the cursor there is not modelled.
#[derive(Clone, Copy)]
pub(crate) enum Cursor {
    Command(u16),
    Keyblade,
    /// Triangle is aimed at the chest with this bit.
    Chest(u16),
    /// The second entry of the title screen and of Game Over.
    Load,
}

#[derive(Clone, Copy, Default)]
enum Goal {
    #[default]
    Idle,
    Fight,
    WalkTo(Vec2),
    Door(usize),
}

struct Press {
    buttons: u16,
    cursor: Option<Cursor>,
    /// It is skipped unless one of these menus is open. With none, it is never skipped.
    only_in: &'static [u8],
}

#[derive(Default)]
pub(crate) struct Script {
    goal: Goal,
    held: u16,
    presses: VecDeque<Press>,
    /// Reads of the pad for which the first press has lasted.
    reads: u32,
    keyboard: (u16, Vec2),
}

impl Script {
    pub(crate) fn take_command(&mut self, command: Command) {
        let mut press = |buttons, cursor, only_in| self.presses.push_back(Press { buttons, cursor, only_in });
        match command {
            Command::Press(buttons) => press(buttons, None, &[]),
            Command::Pick(kind) => press(pad::CROSS, Some(Cursor::Command(kind)), &[]),
            Command::ChangeKeyblade => {
                press(pad::START, None, &[]);
                press(pad::CROSS, Some(Cursor::Keyblade), &[menus::MAIN]);
                press(pad::START, None, &[menus::MAIN, menus::PAUSE]);
            }
            Command::Save => {
                press(pad::TRIANGLE, None, &[]);
                press(pad::CROSS, None, &[menus::SAVE]);
                press(pad::CIRCLE, None, &[menus::SAVE]);
            }
            Command::Open(bit) => press(pad::TRIANGLE, Some(Cursor::Chest(bit)), &[]),
            Command::Load => {
                press(pad::CROSS, Some(Cursor::Load), &[]);
                press(pad::CROSS, None, &[menus::LOAD]);
            }
            Command::Hold(buttons) => self.held = buttons,
            Command::Idle => self.goal = Goal::Idle,
            Command::Fight => self.goal = Goal::Fight,
            Command::WalkTo(place) => self.goal = Goal::WalkTo(place.into()),
            Command::Door(index) => self.goal = Goal::Door(index),
            Command::Hurt(_)
            | Command::Warp(_)
            | Command::Truce(_)
            | Command::Slot(_)
            | Command::Autosave
            | Command::NewGame
            | Command::Quit
            | Command::Flag(_)
            | Command::Plant(_) => {}
        }
    }

    /// A place or a door means nothing in the next room.
    pub(crate) fn leave_room(&mut self) {
        if !matches!(self.goal, Goal::Fight) {
            self.goal = Goal::Idle;
        }
    }

    /// The buttons of the press that is under way. Its first read is up, so that Cross has an edge even in a fight.
    fn next_press(&mut self, menu: u8) -> Option<u16> {
        if self.reads == 2 * PRESS_READS {
            self.presses.pop_front();
            self.reads = 0;
        }
        while self.reads == 0
            && self.presses.front().is_some_and(|it| !it.only_in.is_empty() && !it.only_in.contains(&menu))
        {
            self.presses.pop_front();
        }
        let buttons = self.presses.front()?.buttons;
        let down = (1..=PRESS_READS).contains(&self.reads);
        self.reads += 1;
        Some(if down { buttons } else { 0 })
    }
}

impl Game {
    /// Adds a person's keys to the scripted pad. The stick is x to the right and y down, as on the raw pad, in -1..=1.
    pub fn set_keyboard_pad(&self, buttons: u16, left_stick: [f32; 2]) {
        self.script.borrow_mut().keyboard = (buttons, left_stick.into());
    }

    pub(crate) fn write_input(&self) {
        let input = self.address(scratch::INPUT);
        self.set_global(INPUT, input);
        self.set(input, pad::COUNT, 1);
        self.set(input, pad::RAW_STICKS, [STICK_CENTRE as u8; 4]);
    }

    /// The raw slot is read only after `input_collect` has returned, so that a plugin's edits count.
    pub(crate) fn input_task(&self) {
        let input = self.global(INPUT);
        self.call(functions::INPUT_COLLECT, &[input]);
        let processed = self.address(block::PAD_0);
        let held = u64::from(self.get(input, pad::RAW_BUTTONS)) << PROCESSED_SHIFT;
        let before = self.get(processed, pad::HELD);
        self.set(processed, pad::HELD, held);
        self.set(processed, pad::PRESSED, held & !before);
        self.set(processed, pad::RELEASED, before & !held);
        let axes = self.get(input, pad::RAW_STICKS).map(|raw| (f32::from(raw) - STICK_CENTRE) / STICK_RANGE);
        let [right_x, right_y, left_x, left_y] = axes;
        let stick = Vec3::new(left_x, -left_y, 0.0);
        self.set(processed, pad::CAMERA_STICK, Vec3::new(right_x, -right_y, 0.0));
        self.set(processed, pad::MOVE_STICK, stick);
        self.set(self.address(block::FIELD_COMMAND), field_command::STICK, stick);
    }

    pub(crate) fn pressed(&self, buttons: u16) -> bool {
        self.get(self.address(block::PAD_0), pad::PRESSED) & u64::from(buttons) << PROCESSED_SHIFT != 0
    }

    pub(crate) fn take_cursor(&self) -> Option<Cursor> {
        self.script.borrow_mut().presses.front_mut()?.cursor.take()
    }

    pub(crate) fn input_collect(&self, input: u64) {
        let (heading, attack) = self.pursue_goal();
        let menu = self.global(OPEN_MENU);
        let mut script = self.script.borrow_mut();
        let (keys, keyboard_stick) = script.keyboard;
        let buttons = script.next_press(menu).unwrap_or(attack) | script.held | keys;
        let stick = (Vec2::new(heading.x, -heading.y) + keyboard_stick).clamp_length_max(1.0);
        let axes = [0.0, 0.0, stick.x, stick.y];
        self.set(input, pad::RAW_BUTTONS, buttons);
        self.set(input, pad::RAW_STICKS, axes.map(|axis| (STICK_CENTRE + axis * STICK_RANGE).round() as u8));
    }

    /// The way to go, in x and z, and the buttons to fight with.
    fn pursue_goal(&self) -> (Vec2, u16) {
        let player = self.global(PLAYER);
        if !self.exists(player) || self.menu_is_open() || self.is_dead(player) {
            return (Vec2::ZERO, 0);
        }
        let here = self.position(player).xz();
        let goal = self.script.borrow().goal;
        let destination = match goal {
            Goal::Idle => None,
            Goal::WalkTo(place) => Some(place),
            Goal::Door(index) => {
                let door = self.regions(header::PLACED).get(index).copied();
                let ahead = door.filter(|&(centre, radius)| centre.distance(here) > radius / 2.0);
                if ahead.is_none() {
                    self.script.borrow_mut().goal = Goal::Idle;
                }
                ahead.map(|(centre, _)| centre)
            }
            Goal::Fight => match self.nearest_enemy(player).map(|enemy| self.position(enemy).xz()) {
                Some(enemy) if enemy.distance(here) <= MELEE_RANGE => {
                    let mash = self.tally.borrow().frames.is_multiple_of(2);
                    return (Vec2::ZERO, if mash { pad::CROSS } else { 0 });
                }
                Some(enemy) => Some(enemy),
                None => self.regions(header::ENEMIES).first().map(|&(centre, _)| centre),
            },
        };
        let offset = destination.map(|place| place - here).filter(|offset| offset.length() > ARRIVED);
        // Easing off over the last two frames keeps a long step from overshooting.
        (offset.unwrap_or_default().clamp_length_max(self.stride()) / self.stride(), 0)
    }

    fn stride(&self) -> f32 {
        2.0 * RUN_SPEED * self.step().max(1.0)
    }

    /// The centre and radius for each group of this type that is not done.
    fn regions(&self, kind: u8) -> Vec<(Vec2, f32)> {
        self.groups()
            .into_iter()
            .filter(|&group| self.group_type(group) == kind && !self.has(group, group::FLAGS, group::DONE))
            .filter_map(|group| self.region(group))
            .map(|(centre, radius)| (centre.xz(), radius))
            .collect()
    }
}
