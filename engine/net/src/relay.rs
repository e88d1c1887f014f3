//! A relay's URL, with what its fragment says: the hash of its certificate, and its UDP port.

use std::fmt;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;
use iroh::{RelayConfig, RelayMode, RelayUrl};
use iroh_relay::RelayQuicConfig;
use iroh_relay::defaults::DEFAULT_RELAY_QUIC_PORT;

/// It has to fit in a code, and in a member's addresses.
const MAX_URL_BYTES: usize = 400;

/// The start of a certificate's BLAKE3 hash.
pub(crate) type Pin = [u8; 20];

pub(crate) fn pin_of(certificate: &[u8]) -> Pin {
    std::array::from_fn(|index| blake3::hash(certificate).as_bytes()[index])
}

/// The address of a relay server. It parses from and prints as `https://HOST:PORT/#cert=HASH,udp=PORT`, where each part of the fragment is optional.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relay {
    /// With no fragment.
    pub(crate) url: RelayUrl,
    pub(crate) pin: Option<Pin>,
    udp_port: u16,
}

impl Relay {
    pub(crate) fn at(url: RelayUrl) -> Self {
        Self { url, pin: None, udp_port: Self::UDP_PORT }
    }

    /// Where a relay tells a player their outside address, unless its URL names another port.
    #[doc(hidden)]
    pub const UDP_PORT: u16 = DEFAULT_RELAY_QUIC_PORT;

    /// The same relay, trusted for showing this certificate (in DER), whoever signed it.
    #[doc(hidden)]
    pub fn pinned(self, certificate: &[u8]) -> Self {
        Self { pin: Some(pin_of(certificate)), ..self }
    }

    #[doc(hidden)]
    pub fn with_udp_port(self, udp_port: u16) -> Self {
        Self { udp_port, ..self }
    }

    /// Whether it is one of those that iroh's makers run.
    pub(crate) fn is_public(&self) -> bool {
        RelayMode::Default.relay_map().contains(&self.url)
    }

    pub(crate) fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    pub(crate) fn config(&self) -> RelayConfig {
        RelayConfig::new(self.url.clone(), Some(RelayQuicConfig::new(self.udp_port)))
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RelayUrlError {
    #[error("a relay's URL may have up to {MAX_URL_BYTES} characters")]
    TooLong,
    #[error("give a URL that starts with https:// or http://")]
    NotHttp,
    #[error("the part of the relay's URL after # is damaged; copy the whole URL again")]
    Damaged,
    #[error("a relay with a certificate needs https://")]
    CertificateWithoutTls,
}

impl FromStr for Relay {
    type Err = RelayUrlError;

    fn from_str(text: &str) -> Result<Self, RelayUrlError> {
        use RelayUrlError::*;
        if text.len() > MAX_URL_BYTES {
            return Err(TooLong);
        }
        let (url, fragment) = text.trim().split_once('#').unwrap_or((text.trim(), ""));
        let url = url.parse::<RelayUrl>().ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut relay = Self::at(url.ok_or(NotHttp)?);
        for part in fragment.split(',').filter(|part| !part.is_empty()) {
            match part.split_once('=').ok_or(Damaged)? {
                ("cert", hash) => {
                    let bytes = BASE32_NOPAD.decode(hash.to_ascii_uppercase().as_bytes()).map_err(|_| Damaged)?;
                    relay.pin = Some(bytes.try_into().map_err(|_| Damaged)?);
                }
                ("udp", port) => relay.udp_port = port.parse().map_err(|_| Damaged)?,
                _ => return Err(Damaged),
            }
        }
        if relay.pin.is_some() && relay.url.scheme() == "http" {
            return Err(CertificateWithoutTls);
        }
        Ok(relay)
    }
}

impl fmt::Display for Relay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cert = self.pin.map(|pin| format!("cert={}", BASE32_NOPAD.encode(&pin).to_lowercase()));
        let udp = (self.udp_port != Self::UDP_PORT).then(|| format!("udp={}", self.udp_port));
        let fragment = Vec::from_iter(cert.into_iter().chain(udp)).join(",");
        write!(f, "{}{}{fragment}", self.url, if fragment.is_empty() { "" } else { "#" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_reads_back_and_a_cut_off_one_is_refused() {
        let plain: Relay = " https://relay.example:7842 ".parse().unwrap();
        assert_eq!(plain.to_string(), "https://relay.example:7842/");
        let pinned = plain.clone().pinned(b"certificate");
        for relay in [plain.clone().with_udp_port(443), pinned.clone().with_udp_port(443), pinned.clone()] {
            assert_eq!((relay.to_string().parse(), &relay.url), (Ok(relay.clone()), &plain.url));
        }
        let text = pinned.to_string();
        for cut in text.find('#').unwrap() + 2..text.len() {
            assert_eq!(text[..cut].parse::<Relay>(), Err(RelayUrlError::Damaged));
        }
        assert!(text.replace("https", "http").parse::<Relay>().is_err());
    }
}
