//! The guest is plain QUIC, as iroh would at once open another path, and lose it only by chance.

use std::net::{Ipv4Addr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use iroh::endpoint::ConnectionError;
use noq::crypto::rustls::QuicClientConfig;
use noq::{ClientConfig, PathId, PathStatus, TransportConfig};
use rustls::client::AlwaysResolvesClientRawPublicKeys;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::ring;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::sign::CertifiedKey;
use rustls::{DigitallySignedStruct, Error, SignatureScheme};

use crate::endpoint::ALPN;
use crate::{NetConfig, Network};

/// What stands before the 32 bytes of an Ed25519 key in PKCS #8.
const KEY_HEADER: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";

#[derive(Debug)]
struct AnyHost;

impl ServerCertVerifier for AnyHost {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        unreachable!("QUIC has only TLS 1.3")
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }

    fn requires_raw_public_keys(&self) -> bool {
        true
    }
}

fn guest_config() -> ClientConfig {
    let key = ring::sign::any_eddsa_type(&[KEY_HEADER, &[2; 32]].concat().into()).unwrap();
    let public_key = key.public_key().unwrap().to_vec().into();
    let identity = AlwaysResolvesClientRawPublicKeys::new(CertifiedKey::new(vec![public_key], key).into());
    let mut tls = rustls::ClientConfig::builder_with_provider(iroh_relay::tls::default_provider())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .unwrap()
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AnyHost))
        .with_client_cert_resolver(Arc::new(identity));
    tls.alpn_protocols = vec![ALPN.to_vec()];

    let mut transport = TransportConfig::default();
    transport.max_concurrent_multipath_paths(2);
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).unwrap()));
    config.transport_config(transport.into());
    config
}

#[tokio::test]
async fn a_guest_who_leaves_the_only_path_for_a_dead_one_loses_the_link_and_the_host_lives() {
    let config = NetConfig { secret_key: [1; 32], network: Network::Local, relay: None, port: 0 };
    let host = config.bind().await.unwrap();
    let guest = noq::Endpoint::client((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    let call = guest.connect_with(guest_config(), host.bound_sockets()[0], "host").unwrap();
    let (guests_end, hosts_end) = tokio::join!(call, async { host.accept().await.unwrap().await });
    let (guests_end, hosts_end) = (guests_end.unwrap(), hosts_end.unwrap());
    // The ids for further paths come before this.
    hosts_end.send_datagram(vec![0].into()).unwrap();
    guests_end.read_datagram().await.unwrap();

    let dead_end = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let _never_open = guests_end.open_path(dead_end.local_addr().unwrap(), PathStatus::Available);
    guests_end.path(PathId::ZERO).unwrap().close().unwrap();

    let end = tokio::time::timeout(Duration::from_secs(60), hosts_end.closed()).await.unwrap();
    assert_eq!(end, ConnectionError::LocallyClosed);
}
