//! The friend gauges, lent to made-up actors.

use std::ops::Range;

use kh2_standin::{Command, Gauge, Trap};

use crate::plugin::WEAPON;
use crate::rig::{Inside, Rig, STATUS};

const GAUGE_CALLERS: [Range<u32>; 4] = [0x16C3A0..0x16C610, 0x182400..0x182494, 0x182610..0x182724, 0x182730..0x1829A7];

/// Lends the second gauge an actor with the face of `model`, and 7 HP of 70.
fn lend(rig: &Rig, model: u64) -> u64 {
    let inside = rig.inside();
    let actor = rig.native.allocate(0x9C0);
    let status = rig.native.allocate(0x278);
    for (field, value) in [(0, 7), (4, 70), (0x180, 5), (0x184, 9)] {
        inside.write(status + field, &[value]);
    }
    inside.write(actor + STATUS, &status.to_le_bytes());
    inside.write(actor + 0x928, &inside.read::<8>(model + 0x928));
    rig.hook("hud_entry", move |inside, call| {
        let for_a_gauge = GAUGE_CALLERS.iter().any(|callers| callers.contains(&call.from));
        if for_a_gauge && call.int[0] == 2 { actor } else { inside.original("hud_entry", call) }
    });
    rig.hook("gauge_update", move |inside, call| {
        let gauge = call.int[0];
        if inside.word(gauge + 0x38) == 1 && inside.pointer(gauge + 0x40) != actor {
            rebind(inside, gauge);
        }
        inside.original("gauge_update", call)
    });
    actor
}

fn rebind(inside: &Inside, gauge: u64) {
    inside.call("gauge_bind", &[gauge]);
    inside.call("gauge_lay_out", &[gauge]);
    inside.write(gauge + 0x50 + 0x19C, &0.65_f32.to_le_bytes());
}

#[test]
fn the_gauges_follow_the_companions() {
    let rig = Rig::new();
    let faces = |command| rig.play(command).gauges.map(|gauge| gauge.map(|gauge| gauge.face));
    assert_eq!(faces(Command::Idle), [Some(0x5C), Some(0x5D)]);
    assert_eq!(faces(Command::Drive(2)), [Some(0x5D), None]);
    rig.inside().call("add_stat", &[rig.status().others[0].address, -9_i64 as u64]);
    assert_eq!(rig.run(1).gauges[0].unwrap().hp, 51);
}

#[test]
fn a_lent_gauge_shows_a_made_up_actor_and_does_not_follow_its_hp_unaided() {
    let rig = Rig::new();
    rig.run(1);
    let actor = lend(&rig, rig.player());
    let lent = Gauge { face: 0x54, hp: 7, max_hp: 70, mp: 5, face_scale: 0.65, knocked_out: false };
    assert_eq!(rig.run(1).gauges[1], Some(lent));
    rig.inside().write(rig.inside().pointer(actor + STATUS), &[3]);
    assert_eq!(rig.run(1).gauges[1], Some(lent));
}

#[test]
fn a_made_up_actor_answered_to_everybody() {
    let rig = Rig::new();
    let actor = lend(&rig, rig.player());
    rig.expect(Trap::MadeUpActorOutsideGauges, |_| rig.hook("hud_entry", move |_, _| actor));
}

#[test]
fn a_lent_gauge_in_a_room_with_no_player_entry() {
    let rig = Rig::new();
    lend(&rig, rig.player());
    rig.expect(Trap::GaugeWithoutPlayer, |_| rig.travel(Command::Door(3)));
}

#[test]
fn a_face_from_a_file_that_is_freed() {
    let rig = Rig::new();
    lend(&rig, rig.inside().pointer(rig.player() + WEAPON));
    rig.run(1);
    rig.expect(Trap::FaceFileGone, |inside| {
        inside.call("weapon_end", &[inside.pointer(rig.player() + WEAPON)]);
        inside.call("file_free_group", &[2301])
    });
}
