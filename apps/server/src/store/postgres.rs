//! Where a realm's PostgreSQL is, and how it is reached. The password is in nothing that can be printed.

use std::fmt;
use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use coop_disk::{DiskError, decode_text};
use sqlx::any::AnyConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions};
use sqlx::{AnyConnection, ConnectOptions, raw_sql};
use url::Url;

use super::error::StoreError;

/// A node that freezes inside a transaction must not keep its locks for longer than its lease.
const SESSION_SETTINGS: &str =
    "SET idle_in_transaction_session_timeout = '3s'; SET lock_timeout = '5s'; SET synchronous_commit = on";
const LISTEN_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct PostgresUrl {
    shown: Url,
    password: Option<String>,
}

impl PostgresUrl {
    /// Without a password in `text` or a file, the library reads `PGPASSWORD` and `.pgpass`.
    pub(crate) fn new(text: &str, password_file: Option<&Path>) -> Result<Self, StoreError> {
        let mut shown = Url::parse(text).map_err(|_| StoreError::NoPostgresUrl)?;
        if !["postgres", "postgresql"].contains(&shown.scheme()) {
            return Err(StoreError::NoPostgresUrl);
        }
        // A password with such a mark in it would be read as some other part, and shown.
        let has_stray_at = shown.path().contains('@') || shown.query_pairs().any(|(key, _)| key.contains('@'));
        if shown.fragment().is_some() || has_stray_at {
            return Err(StoreError::UnescapedPostgresUrl);
        }
        let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut password = shown.password().map(decoded);
        shown.set_password(None).ok();
        let mut settings = Vec::from_iter(shown.query_pairs().into_owned());
        for (_, value) in settings.extract_if(.., |(key, _)| key == "password") {
            password = Some(value);
        }
        shown.set_query(None);
        for (key, value) in settings {
            shown.query_pairs_mut().append_pair(&key, &value);
        }
        if let Some(path) = password_file {
            password = Some(read_password(path)?);
        }
        Ok(Self { shown, password })
    }

    pub(super) async fn connect(&self) -> sqlx::Result<AnyConnection> {
        let mut connection = AnyConnectOptions::from_url(&self.whole()?)?.disable_statement_logging().connect().await?;
        raw_sql(SESSION_SETTINGS).execute(&mut connection).await?;
        Ok(connection)
    }

    /// Calls `on_notice` with the text of each. It goes on through outages, and those in between are missed.
    pub(crate) async fn listen(&self, channel: &str, mut on_notice: impl AsyncFnMut(&str)) -> ! {
        loop {
            if let Ok(mut listener) = self.listener(channel).await {
                while let Ok(Some(notice)) = listener.try_recv().await {
                    on_notice(notice.payload()).await;
                }
            }
            tokio::time::sleep(LISTEN_PAUSE).await;
        }
    }

    async fn listener(&self, channel: &str) -> sqlx::Result<PgListener> {
        let options = PgConnectOptions::from_url(&self.whole()?)?.disable_statement_logging();
        let pool = PgPoolOptions::new().max_connections(1).max_lifetime(None).connect_with(options).await?;
        let mut listener = PgListener::connect_with(&pool).await?;
        listener.listen(channel).await?;
        Ok(listener)
    }

    /// Another machine must prove its name with TLS, unless the operator has chosen an `sslmode`.
    fn whole(&self) -> sqlx::Result<Url> {
        let options = PgConnectOptions::from_url(&self.shown)?;
        let host = options.get_host().trim_matches(['[', ']']);
        let has_setting = |names: &[&str]| self.shown.query_pairs().any(|(key, _)| names.contains(&&*key));
        let is_loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        let is_socket = options.get_socket().is_some() || host.starts_with('/');
        let is_on_this_machine = is_socket || (is_loopback && !has_setting(&["hostaddr"]));
        let has_chosen = has_setting(&["sslmode", "ssl-mode"]) || std::env::var_os("PGSSLMODE").is_some();

        let mut url = self.shown.clone();
        if !is_on_this_machine && !has_chosen {
            url.query_pairs_mut().append_pair("sslmode", "verify-full");
        }
        if let Some(password) = &self.password {
            url.query_pairs_mut().append_pair("password", password);
        }
        Ok(url)
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shown.fmt(f)
    }
}

/// Its first line.
fn read_password(path: &Path) -> Result<String, DiskError> {
    let bytes = std::fs::read(path).map_err(DiskError::io("read", path))?;
    let text = decode_text(&bytes).map_err(|_| DiskError::io("read", path)(std::io::Error::other("it is not text")))?;
    Ok(text.lines().next().unwrap_or_default().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(text: &str) -> PgConnectOptions {
        PgConnectOptions::from_url(&PostgresUrl::new(text, None).unwrap().whole().unwrap()).unwrap()
    }

    #[test]
    fn a_password_that_would_be_misread_is_refused() {
        for text in ["ash:p@ss#word@db/realm", "ash:p@ss/word@db/realm", "ash:p@ss?word@db", "db/realm?password=a#b"] {
            let url = PostgresUrl::new(&format!("postgres://{text}"), None);
            assert!(matches!(url, Err(StoreError::UnescapedPostgresUrl)), "{text}");
        }
    }

    #[test]
    fn a_password_is_used_and_never_shown() {
        for text in ["postgres://ash:s%40cret@db/realm", "postgres://ash@db/realm?password=s%40cret"] {
            let url = PostgresUrl::new(text, None).unwrap();
            assert_eq!(url.to_string(), "postgres://ash@db/realm");
            assert_eq!(options(text).to_url_lossy().password(), Some("s%40cret"));
        }
        let error = PostgresUrl::new("mysql://ash:secret@db/realm", None).err().unwrap();
        assert!(!error.to_string().contains("secret"));
    }

    #[test]
    fn a_password_file_from_notepad_is_read() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, Vec::from_iter("\u{feff}pass word\r\n".encode_utf16().flat_map(u16::to_le_bytes)))
            .unwrap();
        let url = PostgresUrl::new("postgres://db/realm", Some(file.path())).unwrap();
        assert_eq!(url.password.as_deref(), Some("pass word"));
    }

    #[test]
    fn only_this_machine_is_reached_without_a_checked_certificate() {
        let mode = |text| format!("{:?}", options(text).get_ssl_mode());
        for text in ["postgres://db.example/realm", "postgres://192.0.2.1/r", "postgres://localhost/r?host=db.example"]
        {
            assert_eq!(mode(text), "VerifyFull", "{text}");
        }
        for text in ["postgres://localhost/realm", "postgres://[::1]/realm", "postgres:///realm?host=/run/postgresql"] {
            assert_eq!(mode(text), "Prefer", "{text}");
        }
        assert_eq!(mode("postgres://db.example/realm?sslmode=disable"), "Disable");
    }
}
