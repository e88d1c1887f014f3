//! Which certificates a relay may show: one that a public authority signed, or the one that its URL names.
//!
//! A relay only ever carries what the players have encrypted for each other, so a code that names a certificate
//! can make this process trust nothing with more than that.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use iroh_relay::tls::CaTlsConfig;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, Error, SignatureScheme};

use crate::Relay;
use crate::relay::pin_of;

const MAX_LEARNT: usize = 64;

/// The relays that codes and members have named, the latest first. iroh takes its verifier once, before any is known.
static LEARNT: Mutex<VecDeque<Relay>> = Mutex::new(VecDeque::new());

fn learnt() -> MutexGuard<'static, VecDeque<Relay>> {
    LEARNT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn learn(relay: &Relay) {
    let mut learnt = learnt();
    learnt.retain(|known| known != relay);
    learnt.push_front(relay.clone());
    learnt.truncate(MAX_LEARNT);
}

/// Trusts `own` for good, and the others while they are remembered.
pub(crate) fn tls(own: Option<Relay>) -> CaTlsConfig {
    CaTlsConfig::custom_server_cert_verifier(Arc::new(move |provider| {
        Ok(Arc::new(Verifier {
            own: own.clone(),
            authorities: CaTlsConfig::embedded().server_cert_verifier(provider)?,
        }))
    }))
}

#[derive(Debug)]
struct Verifier {
    own: Option<Relay>,
    authorities: Arc<dyn ServerCertVerifier>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let pin = Some(pin_of(certificate));
        let names_it =
            |relay: &Relay| relay.pin == pin && ServerName::try_from(relay.host()).is_ok_and(|it| it == *name);
        if self.own.iter().chain(learnt().iter()).any(names_it) {
            Ok(ServerCertVerified::assertion())
        } else {
            self.authorities.verify_server_cert(certificate, intermediates, name, ocsp, now)
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.authorities.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.authorities.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.authorities.supported_verify_schemes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_holds_for_one_certificate_at_one_host() {
        let relay = |host: &str| format!("https://{host}").parse::<Relay>().unwrap().pinned(host.as_bytes());
        let verifier =
            tls(Some(relay("own.example"))).server_cert_verifier(iroh_relay::tls::default_provider()).unwrap();
        let accepts = |host: &str, certificate: &str| {
            let name = ServerName::try_from(host).unwrap();
            verifier.verify_server_cert(&certificate.as_bytes().into(), &[], &name, &[], UnixTime::now()).is_ok()
        };
        assert!(accepts("own.example", "own.example") && !accepts("192.0.2.7", "192.0.2.7"));
        learn(&relay("192.0.2.7"));
        assert!(accepts("192.0.2.7", "192.0.2.7"));
        assert!(!accepts("own.example", "192.0.2.7") && !accepts("192.0.2.7", "own.example"));
    }
}
