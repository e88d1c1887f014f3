//! The scripted hands on the pad, and the way from the raw pad to the game.

use std::cell::RefCell;
use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::attacks::MELEE_RANGE;
use crate::commands::{self, choice_id, plain_id};
use crate::layout::global::{INPUT, OPEN_MENU, PLAYER};
use crate::layout::{block, field_command, group, header, pad, scratch};
use crate::memory::Field;
use crate::player::RUN_SPEED;
use crate::{Command, Game, functions, game_over, menus};

/// A press is down for this many reads of the pad, then up for as many.
const PRESS_READS: u32 = 3;
const STICK_CENTRE: f32 = 128.0;
const STICK_RANGE: f32 = 127.0;
const ARRIVED: f32 = 2.0;
/// The bit values of processed buttons are not published, so here they differ from the raw ones.
const PROCESSED_SHIFT: u32 = 20;
/// As a script names it.
pub(crate) const CIRCLE_BIT: i32 = (pad::CIRCLE.trailing_zeros() + PROCESSED_SHIFT) as i32;

/// The menu entry that a press of Cross is aimed at. Moving the cursor there is not modelled.
#[derive(Clone, Copy)]
pub(crate) enum Cursor {
    /// The command with this id.
    Command(u16),
    Attack,
    /// This Keyblade, or else whichever of the first two is not equipped.
    Keyblade(Option<u16>),
    /// Triangle is aimed at the shop.
    Shop,
    /// Triangle is aimed at the chest with this bit.
    Chest(u16),
    /// The second entry of the title screen and of Game Over.
    Load,
    /// Retry or Quit.
    MissionChoice(u32),
    /// The world that the World Map offers.
    Land,
}

#[derive(Clone, Copy, Default)]
enum Goal {
    #[default]
    Idle,
    Fight,
    WalkTo(Vec2),
    Door(usize),
    /// Stand, and hold these buttons.
    Defend(u16),
}

struct Press {
    buttons: u16,
    cursor: Option<Cursor>,
    /// It is skipped unless one of these menus is open. With none, it is never skipped.
    only_in: &'static [u8],
}

#[derive(Default)]
struct Script {
    goal: Goal,
    held: u16,
    /// Triangle is pressed whenever a reaction command is on offer.
    reacts: bool,
    presses: VecDeque<Press>,
    /// Reads of the pad for which the first press has lasted.
    reads: u32,
    keyboard: (u16, Vec2),
}

impl Script {
    fn queue(&mut self, command: Command) {
        let mut press = |buttons, cursor, only_in| self.presses.push_back(Press { buttons, cursor, only_in });
        let plain = |kind| Some(Cursor::Command(plain_id(kind)));
        let chosen = |kind, choice| Some(Cursor::Command(choice_id(kind, choice)));
        match command {
            Command::Press(buttons) => press(buttons, None, &[]),
            Command::Attack => press(pad::CROSS, Some(Cursor::Attack), &[]),
            Command::Pick(kind) => press(pad::CROSS, plain(kind), &[]),
            Command::Cast(spell) => press(pad::CROSS, chosen(commands::SPELL, spell), &[]),
            Command::Drive(form) => press(pad::CROSS, chosen(commands::DRIVE, form.into()), &[]),
            Command::UseItem(item) => press(pad::CROSS, chosen(commands::ITEM, item), &[]),
            Command::Revert => press(pad::CROSS, plain(commands::REVERT), &[]),
            Command::Summon => press(pad::CROSS, plain(commands::SUMMON), &[]),
            Command::Dismiss => press(pad::CROSS, plain(commands::DISMISS), &[]),
            Command::Limit => press(pad::CROSS, plain(commands::LIMITS[0]), &[]),
            Command::ChangeKeyblade => self.queue_keyblade(None),
            Command::Equip(item) => self.queue_keyblade(Some(item)),
            Command::Shop => {
                press(pad::TRIANGLE, Some(Cursor::Shop), &[]);
                press(pad::CROSS, None, &[menus::SHOP]);
                press(pad::CIRCLE, None, &[menus::SHOP]);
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
            Command::Continue => press(pad::CROSS, None, &[menus::PAUSE]),
            Command::Land => press(pad::CROSS, Some(Cursor::Land), &[]),
            Command::Retry => self.queue_mission_choice(game_over::RETRY),
            Command::QuitMission => self.queue_mission_choice(game_over::QUIT),
            Command::React => self.reacts = true,
            Command::Guard => self.goal = Goal::Defend(pad::SQUARE),
            Command::Reflect => self.goal = Goal::Defend(pad::SQUARE | pad::L1),
            Command::Idle => {
                self.goal = Goal::Idle;
                self.reacts = false;
            }
            Command::Fight => self.goal = Goal::Fight,
            Command::WalkTo(place) => self.goal = Goal::WalkTo(place.into()),
            Command::Door(index) => self.goal = Goal::Door(index),
            fixture => unreachable!("{fixture:?} does not use the pad, and the game routes it elsewhere"),
        }
    }

    fn queue_keyblade(&mut self, item: Option<u16>) {
        self.presses.extend([
            Press { buttons: pad::START, cursor: None, only_in: &[] },
            Press { buttons: pad::CROSS, cursor: Some(Cursor::Keyblade(item)), only_in: &[menus::MAIN] },
            Press { buttons: pad::START, cursor: None, only_in: &[menus::MAIN, menus::PAUSE] },
        ]);
    }

    fn queue_mission_choice(&mut self, choice: u32) {
        self.presses.extend([
            Press { buttons: pad::START, cursor: None, only_in: &[menus::NONE] },
            Press { buttons: pad::CROSS, cursor: Some(Cursor::MissionChoice(choice)), only_in: &[menus::PAUSE] },
            Press { buttons: pad::START, cursor: None, only_in: &[menus::PAUSE] },
        ]);
    }

    /// A place or a door means nothing in the next room.
    fn leave_room(&mut self) {
        if !matches!(self.goal, Goal::Fight | Goal::Defend(_)) {
            self.goal = Goal::Idle;
        }
    }

    /// The buttons of the press that is under way. Its first read is up, so that Cross has an edge even in a fight.
    fn next_press(&mut self, menu: u8, command_pending: bool) -> Option<u16> {
        if self.reads == 2 * PRESS_READS {
            self.presses.pop_front();
            self.reads = 0;
        }
        while self.reads == 0
            && self.presses.front().is_some_and(|it| !it.only_in.is_empty() && !it.only_in.contains(&menu))
        {
            self.presses.pop_front();
        }
        let Press { buttons, cursor, .. } = *self.presses.front()?;
        // The menu holds one command, so the next waits until the player has begun that one.
        if self.reads == 0 && command_pending && matches!(cursor, Some(Cursor::Command(_) | Cursor::Attack)) {
            return Some(0);
        }
        let down = (1..=PRESS_READS).contains(&self.reads);
        self.reads += 1;
        Some(if down { buttons } else { 0 })
    }
}

#[derive(Default)]
pub(crate) struct Input {
    script: RefCell<Script>,
}

impl Input {
    pub(crate) fn queue_command(&self, command: Command) {
        self.script.borrow_mut().queue(command);
    }

    pub(crate) fn forget_destination(&self) {
        self.script.borrow_mut().leave_room();
    }

    pub(crate) fn set_keyboard(&self, buttons: u16, left_stick: [f32; 2]) {
        self.script.borrow_mut().keyboard = (buttons, left_stick.into());
    }

    pub(crate) fn write_input(&self, game: &Game) {
        let input = game.address(scratch::INPUT);
        game.set_global(INPUT, input);
        game.set(input, pad::COUNT, 1);
        game.set(input, pad::RAW_STICKS, [STICK_CENTRE as u8; 4]);
    }

    /// The raw slot is read only after `input_collect` has returned, so that a plugin's edits count.
    pub(crate) fn task(&self, game: &Game) {
        let input = game.global(INPUT);
        game.call(functions::INPUT_COLLECT, &[input]);
        let processed = game.address(block::PAD_0);
        let held = u64::from(game.get(input, pad::RAW_BUTTONS)) << PROCESSED_SHIFT;
        let before = game.get(processed, pad::HELD);
        game.set(processed, pad::HELD, held);
        game.set(processed, pad::PRESSED, held & !before);
        game.set(processed, pad::RELEASED, before & !held);
        let axes = game.get(input, pad::RAW_STICKS).map(|raw| (f32::from(raw) - STICK_CENTRE) / STICK_RANGE);
        let [right_x, right_y, left_x, left_y] = axes;
        let stick = Vec3::new(left_x, -left_y, 0.0);
        game.set(processed, pad::CAMERA_STICK, Vec3::new(right_x, -right_y, 0.0));
        game.set(processed, pad::MOVE_STICK, stick);
        game.set(game.address(block::FIELD_COMMAND), field_command::STICK, stick);
    }

    pub(crate) fn pressed(&self, game: &Game, buttons: u16) -> bool {
        game.get(game.address(block::PAD_0), pad::PRESSED) & u64::from(buttons) << PROCESSED_SHIFT != 0
    }

    pub(crate) fn holds(&self, game: &Game, buttons: u16) -> bool {
        game.get(game.address(block::PAD_0), pad::HELD) & u64::from(buttons) << PROCESSED_SHIFT != 0
    }

    /// Of the processed pad's held or pressed buttons.
    pub(crate) fn has_bit(&self, game: &Game, buttons: Field<u64>, bit: i32) -> bool {
        game.get(game.address(block::PAD_0), buttons).wrapping_shr(bit as u32) & 1 == 1
    }

    pub(crate) fn stick(&self, game: &Game) -> Vec3 {
        game.get(game.address(block::PAD_0), pad::MOVE_STICK)
    }

    pub(crate) fn take_cursor(&self) -> Option<Cursor> {
        self.script.borrow_mut().presses.front_mut()?.cursor.take()
    }

    pub(crate) fn input_collect(&self, game: &Game, input: u64) {
        let (heading, attack) = self.pursue_goal(game);
        let menu = game.global(OPEN_MENU);
        let command_pending = game.get(game.address(block::FIELD_COMMAND), field_command::ID) != 0;
        let mut script = self.script.borrow_mut();
        let (keys, keyboard_stick) = script.keyboard;
        let reacts = script.reacts && game.reactions.on_offer().is_some() && game.tally.frames().is_multiple_of(2);
        let attack = if reacts { attack | pad::TRIANGLE } else { attack };
        let buttons =
            script.next_press(menu, command_pending && menu == menus::NONE).unwrap_or(attack) | script.held | keys;
        let stick = (Vec2::new(heading.x, -heading.y) + keyboard_stick).clamp_length_max(1.0);
        let axes = [0.0, 0.0, stick.x, stick.y];
        game.set(input, pad::RAW_BUTTONS, buttons);
        game.set(input, pad::RAW_STICKS, axes.map(|axis| (STICK_CENTRE + axis * STICK_RANGE).round() as u8));
    }

    /// The way to go, in x and z, and the buttons to fight with.
    fn pursue_goal(&self, game: &Game) -> (Vec2, u16) {
        let player = game.global(PLAYER);
        if !game.actors.exists(game, player) || game.menus.is_open(game) || game.actors.is_dead(game, player) {
            return (Vec2::ZERO, 0);
        }
        let here = game.actors.position(game, player).xz();
        let goal = self.script.borrow().goal;
        let destination = match goal {
            Goal::Idle => None,
            Goal::Defend(buttons) => return (Vec2::ZERO, buttons),
            Goal::WalkTo(place) => Some(place),
            Goal::Door(index) => {
                let door = self.regions(game, header::PLACED).get(index).copied();
                let ahead = door.filter(|&(centre, radius)| centre.distance(here) > radius / 2.0);
                if ahead.is_none() {
                    self.script.borrow_mut().goal = Goal::Idle;
                }
                ahead.map(|(centre, _)| centre)
            }
            Goal::Fight => {
                match game.actors.nearest_enemy(game, player).map(|enemy| game.actors.position(game, enemy).xz()) {
                    Some(enemy) if enemy.distance(here) <= MELEE_RANGE => {
                        let mash = game.tally.frames().is_multiple_of(2);
                        return (Vec2::ZERO, if mash { pad::CROSS } else { 0 });
                    }
                    Some(enemy) => Some(enemy),
                    None => self.regions(game, header::ENEMIES).first().map(|&(centre, _)| centre),
                }
            }
        };
        let offset = destination.map(|place| place - here).filter(|offset| offset.length() > ARRIVED);
        // Easing off over the last two frames keeps a long step from overshooting.
        (offset.unwrap_or_default().clamp_length_max(self.stride(game)) / self.stride(game), 0)
    }

    fn stride(&self, game: &Game) -> f32 {
        2.0 * RUN_SPEED * game.step().max(1.0)
    }

    /// The centre and radius for each group of this type that is not done.
    fn regions(&self, game: &Game, kind: u8) -> Vec<(Vec2, f32)> {
        game.groups
            .all(game)
            .into_iter()
            .filter(|&group| game.groups.group_type(game, group) == kind && !game.has(group, group::FLAGS, group::DONE))
            .filter_map(|group| game.groups.region(game, group))
            .map(|(centre, radius)| (centre.xz(), radius))
            .collect()
    }
}
