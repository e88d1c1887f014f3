//! Where our own code is wrong, the solo save and the game's unverified code are still left alone.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use kh2_adapter::Call;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use super::*;

/// Plants a panic wherever a line is logged.
struct PanickingLog;

impl Subscriber for PanickingLog {
    fn event(&self, _: &Event) {
        panic!("a planted panic");
    }

    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn a_panic_in_the_guard_still_turns_the_write_away_from_the_solo_save() {
    let pc = Pc::saved_solo();
    let guard = pc.plugin.save_guard();
    guard.arm().unwrap();
    // The guard logs that it cannot back the save up.
    fs::write(pc.folder.path().join("saves/backups"), "in the way").unwrap();
    let redirect = || catch_unwind(AssertUnwindSafe(|| guard.redirect(&pc.solo_file())));
    let target = tracing::subscriber::with_default(PanickingLog, redirect).unwrap().unwrap();
    assert!(target.starts_with(pc.folder.path().join("saves")));
    assert_eq!(guard.redirect(&pc.solo_file()), Some(target));
}

#[test]
fn a_function_that_did_not_verify_is_never_called() {
    let function = Function::InfoBar;
    let pc = Pc::start("", MODULE_NAME, |stand_in| {
        stand_in.native.write(stand_in.native.base() + u64::from(function.rva()), &[0xCC]);
    });
    pc.stand_in.planted_panic.set(Some(function));
    pc.plugin.kh2().on_hook(&pc.stand_in.machine(), function, Call::default());
    assert_eq!(pc.stand_in.planted_panic.get(), Some(function));
}
