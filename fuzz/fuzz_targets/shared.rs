//! Signals and attributes: from the wire, through a receiver, to a game's own types.

#![no_main]

use std::collections::BTreeMap;

use coop_wire::{ActorId, BootId, MAX_MESSAGE_BYTES, Stamp, Time};
use coop_zone::seam::{Attribute, Signal};
use coop_zone::{AttributeUpdate, Attributes, SignalMessage, SignalReceiver, Signals};
use libfuzzer_sys::arbitrary::{self, Arbitrary};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
enum Thing {
    Nothing,
    Words(String, Option<f32>),
    Lists(Vec<Vec<i64>>, BTreeMap<u8, char>),
}

impl Signal for Thing {
    const NAME: &'static str = "thing";
}

impl Attribute for Thing {
    const NAME: &'static str = "thing";
}

#[derive(Arbitrary, Debug)]
enum Step {
    Signal { from: u8, boot: u8, bytes: Bytes },
    Update(Bytes),
    Deliver { shown: Option<i32> },
}

/// A fuzzer would never guess the tag of `Thing`, so that is put in between.
#[derive(Arbitrary, Debug)]
struct Bytes(Vec<u8>, Vec<u8>);

impl Bytes {
    fn with_tag(&self) -> Vec<u8> {
        [&self.0, &blake3::hash(b"thing").as_bytes()[..4], &self.1].concat()
    }
}

libfuzzer_sys::fuzz_target!(|steps: Vec<Step>| {
    let mut receiver = SignalReceiver::default();
    let mut attributes = Attributes::default();
    for step in steps {
        match step {
            Step::Signal { from, boot, bytes } => {
                if let Ok(signal) = coop_wire::decode::<SignalMessage>(&bytes.with_tag()) {
                    receiver.handle_signal(Time::default(), from.into(), BootId(boot.into()), signal);
                }
            }
            Step::Update(bytes) => {
                if let Ok(update) = coop_wire::decode::<AttributeUpdate>(&bytes.with_tag()) {
                    attributes.apply(&update).ok();
                    attributes.get::<Thing>(None);
                    attributes.get::<Thing>(Some(ActorId(0)));
                }
            }
            Step::Deliver { shown } => {
                let mut signals = Signals::default();
                receiver.deliver(Time::default(), |_| shown.map(Stamp), &mut signals);
                signals.received::<Thing>().count();
            }
        }
    }
    // Whatever a hub has taken, it can give to a newcomer.
    let whole = coop_wire::encode(&attributes.as_update());
    assert!(whole.bytes().len() < MAX_MESSAGE_BYTES / 2);
    Attributes::default().apply(&coop_wire::decode(whole.bytes()).unwrap()).unwrap();
});
