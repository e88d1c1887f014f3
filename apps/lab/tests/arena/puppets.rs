//! How closely a puppet follows its owner.

use coop_sim::Conditions;
use kh2coop_lab::puppet_accuracy;

use crate::stage::ms;

#[test]
fn a_puppet_is_within_ten_centimetres_at_a_fixed_delay_of_at_most_200_ms() {
    for seed in 0..8 {
        let accuracy = puppet_accuracy(seed, Conditions::new(100, 2)).unwrap();
        assert!(accuracy.delay <= ms(200) && accuracy.mean_error < 10.0, "seed {seed}: {accuracy:?}");
    }
}

#[test]
fn the_buffer_grows_with_jitter_and_only_then() {
    let calm = puppet_accuracy(1, Conditions::new(100, 0)).unwrap();
    let jittery = puppet_accuracy(1, Conditions { jitter: ms(40), ..Conditions::new(100, 0) }).unwrap();
    assert!(
        jittery.delay > calm.delay + ms(30) && jittery.mean_error < 10.0 && calm.mean_error < 2.0,
        "{calm:?}, {jittery:?}"
    );
}
