//! The banks of script calls, as a plugin uses them.

use std::cell::RefCell;
use std::rc::Rc;

use kh2_standin::chapter::LAIR;
use kh2_standin::{BossMove, Command, Machine, Options};

use crate::rig::{Inside, Rig};

pub(crate) fn int(value: u32) -> u64 {
    0x544E_4940 << 32 | u64::from(value)
}

pub(crate) fn float(value: f32) -> u64 {
    0x544C_4640 << 32 | u64::from(value.to_bits())
}

impl Inside<'_> {
    fn entry(&self, bank: u64, index: u64) -> u64 {
        self.pointer(self.at(0x753490 + 8 * bank)) + 16 * index
    }

    /// A script argument for an actor, or for anything else that goes by handle.
    pub(crate) fn handle(&self, pointer: u64) -> u64 {
        0x5244_4140 << 32 | self.call("ptr_to_handle", &[pointer])
    }

    /// Makes a script call, and returns its first argument afterwards.
    pub(crate) fn script(&self, bank: u64, index: u64, arguments: &[u64]) -> u64 {
        let mut bytes: Vec<u8> = arguments.iter().flat_map(|argument| argument.to_le_bytes()).collect();
        bytes.resize(64, 0);
        let block = self.block(&bytes);
        self.call_address(self.pointer(self.entry(bank, index)), &[block]);
        self.pointer(block)
    }

    /// The attacker strikes the victim with the row of this id.
    pub(crate) fn strike(&self, attacker: u64, id: u32, victim: u64) {
        let attack = self.script(2, 10, &[self.handle(attacker), int(id), int(0), int(0)]);
        self.script(2, 17, &[attack, self.handle(victim), int(0), int(0)]);
        self.script(2, 13, &[attack]);
    }
}

impl Rig {
    /// Puts a function in the entry, which gets the old one's address and the arguments'.
    pub(crate) fn swap(&self, bank: u64, index: u64, function: impl Fn(&Inside, u64, u64) + 'static) {
        let inside = self.inside();
        let entry = inside.entry(bank, index);
        let old = inside.pointer(entry);
        let address = self.callback(move |inside, call| {
            function(inside, old, call.int[0]);
            0
        });
        inside.write(entry, &address.to_le_bytes());
    }

    /// Goes to the lair with a boss that waits for orders, and returns the boss.
    pub(crate) fn face_the_boss(&self) -> u64 {
        self.game.command(Command::Boss(BossMove::Wait));
        self.warp(LAIR);
        self.run(1).boss.unwrap().body.address
    }
}

#[test]
fn the_entries_have_the_published_flags_and_functions() {
    let rig = Rig::new();
    let inside = rig.inside();
    assert_eq!((inside.entry(1, 0), inside.entry(4, 0)), (inside.at(0x755370), inside.at(0x757250)));
    for (bank, index, flags) in [(0, 52, 3), (1, 87, 0x4000_0004), (2, 51, 5), (4, 11, 0), (6, 30, 7), (7, 14, 2)] {
        assert_eq!(inside.word(inside.entry(bank, index) + 8), flags, "{bank}/{index}");
    }
    assert_eq!(inside.pointer(inside.entry(4, 16)), inside.at(0x4334D0));
    assert_eq!(inside.read(inside.at(0x4334D0)), [0x8B, 0x09, 0xE9, 0x69, 0xFF, 0xF6, 0xFF]);
}

#[test]
fn a_plugin_in_an_entry_sees_each_call_with_its_thread() {
    let rig = Rig::new();
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = seen.clone();
    rig.swap(1, 211, move |inside, old, arguments| {
        let owner = inside.pointer(inside.pointer(inside.at(0x2A250B0)) + 0x60);
        let actor = inside.decode(inside.word(inside.decode(inside.word(arguments)) + 4));
        log.borrow_mut().push((owner, actor, inside.pointer(arguments + 8)));
        inside.call_address(old, &[arguments]);
    });
    let boss = rig.face_the_boss();
    assert_eq!(*seen.borrow(), [(boss, boss, int(10))]);
    assert_eq!(rig.status().boss.unwrap().states, 1 << 10);
}

#[test]
fn skipping_the_brain_stops_the_script_but_not_the_callbacks() {
    let rig = Rig::new();
    rig.hook("enemy_brain", |_, _| 0);
    let callers = Rc::new(RefCell::new(Vec::new()));
    let log = callers.clone();
    rig.hook("script_callback", move |inside, call| {
        log.borrow_mut().push((call.int[1], call.from));
        inside.original("script_callback", call)
    });
    let boss = rig.face_the_boss();
    rig.inside().strike(rig.player(), 8, boss);
    let mirror = rig.status().boss.unwrap();
    assert_eq!((mirror.floor, mirror.states, mirror.body.hp, mirror.staggers), (0, 0, 1780, 1));
    assert_eq!(*callers.borrow(), [(6, 0x41102C)]);
}

#[test]
fn an_effect_that_has_ended_fails_the_published_test() {
    for ended_effects_lose_part in [false, true] {
        let rig = Rig::with(Options { ended_effects_lose_part, ..Options::default() }, 60);
        let inside = rig.inside();
        let start = inside.script(1, 21, &[inside.handle(rig.player()), int(100), int(0), int(0)]);
        let effect = inside.decode(start as u32);
        let part = inside.pointer(effect + 0x30);
        let plays = || inside.word(effect + 0xC) & 0x1_0000 == 0 && inside.pointer(effect + 0x30) == part;
        inside.write(part, &5.0_f32.to_le_bytes());
        assert!(plays());
        assert_eq!(rig.status().script_effects, [[5.0, 0.0, 0.0]]);
        rig.run(1);
        assert!(!plays());
    }
}

#[test]
fn the_attack_list_shows_a_guard() {
    let rig = Rig::new();
    let inside = rig.inside();
    for (command, kind) in [(Command::Guard, 2), (Command::Reflect, 3)] {
        rig.play(command);
        let attack = inside.pointer(rig.native.base() + 0x2A24B40);
        assert_eq!(inside.decode(inside.word(attack + 0x10)), rig.player());
        assert_eq!((inside.read(inside.pointer(attack + 0x30) + 4), inside.word(attack + 0xC4)), ([kind], 0));
    }
    rig.play(Command::Idle);
    assert_eq!(inside.pointer(inside.at(0x2A24B40)), 0);
}

#[test]
fn chatter_keeps_its_rate_and_cleans_up() {
    let rig = Rig::new();
    rig.face_the_boss();
    let total = || rig.status().script_calls.values().sum::<u32>();
    let before = total();
    rig.game.command(Command::Chatter(5700));
    let loud = rig.run(1);
    assert!((5600..6000).contains(&(total() - before)));
    assert_eq!((loud.script_effects.len(), loud.script_attacks.len()), (4, 2));
    let quiet = rig.play(Command::Chatter(0));
    assert_eq!((quiet.script_effects.len(), quiet.script_attacks.len()), (1, 0));
}
