//! Any pasted text, and any bytes behind a valid checksum.

#![no_main]

use coop_net::Invite;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sealed = [bytes, &blake3::hash(bytes).as_bytes()[..4]].concat();
    let code = format!("kh2coop-{}", data_encoding::BASE32_NOPAD.encode(&sealed));
    for invite in [String::from_utf8_lossy(bytes).into(), code].iter().flat_map(|text: &String| text.parse::<Invite>())
    {
        assert_eq!(invite.to_string().parse().as_ref(), Ok(&invite));
        invite.contact();
    }
});
