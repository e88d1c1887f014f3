//! Games that contradict something that we have inferred.

use kh2_standin::Flaw;

use super::*;

fn off_after_a_walk(pc: &mut Pc) -> Vec<&'static str> {
    pc.play(Command::Idle);
    pc.play(Command::Warp([4, 0x0A, 0, 0, 0, 0]));
    pc.play(Command::WalkTo([-500.0, 0.0]));
    let is_inferred = |it: &Capability| pc.view.capabilities.why_off(*it).is_some_and(|why| why.contains("inferred"));
    Capability::ALL.into_iter().filter(is_inferred).map(Capability::name).collect()
}

fn start(options: Options) -> Pc {
    Pc::with_a_save_file_and(tempfile::tempdir().unwrap(), options, TRUSTED)
}

#[test]
fn the_game_as_published_loses_nothing_at_any_frame_rate() {
    for frames_a_second in [10, 30, 60, 240] {
        let mut pc = start(Options::default());
        pc.step = Duration::from_secs(1) / frames_a_second;
        for _ in 0..3 {
            assert_eq!(off_after_a_walk(&mut pc), [""; 0], "{frames_a_second}");
        }
    }
}

#[test]
fn each_contradiction_turns_its_capability_off_in_solo_play_and_says_what_was_seen() {
    for (flaw, capability, seen) in [
        (Flaw::VelocityPerSecond, Capability::Momentum, "where their velocity adds up to"),
        (Flaw::MembersBeforeRoom, Capability::Bodies, "members before its room"),
        (Flaw::OtherItemKinds, Capability::Gifts, "is of magic's kind"),
    ] {
        let mut pc = start(Options { flaw: Some(flaw), ..Options::default() });
        assert_eq!(off_after_a_walk(&mut pc), [capability.name()]);
        assert!(pc.view.capabilities.why_off(capability).unwrap().contains(seen));
        assert!(pc.says(&format!("is now off: {}.", capability.title())));
    }
}

#[test]
fn an_actor_where_we_may_not_write_turns_co_op_off() {
    let mut pc = start(Options { flaw: Some(Flaw::ActorInAnotherHeap), ..Options::default() });
    pc.play(Command::Idle);
    assert!(pc.view.capabilities.why_off(Capability::Base).unwrap().contains("outside the game's own data"));
}

#[test]
fn a_save_block_that_is_not_where_we_look_is_never_written_to() {
    const WORKING_SAVE: u64 = 0x9A_98B0;
    let mut pc = start(Options::default());
    pc.stand_in.frame(FRAME);
    assert!(pc.stand_in.native.write(pc.stand_in.native.base() + WORKING_SAVE, b"????"));
    assert_eq!(off_after_a_walk(&mut pc), ["story"]);
}
