//! What a test has found of each capability.

use std::fmt;

use crate::Capability;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It was put to work, and the game showed the result.
    Worked,
    /// It takes a real friend, a boss or a scene to try. What it goes by is in the game as published.
    LooksRight,
    Failed,
    NotTried,
    /// It was off before the test began.
    Off,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub capability: Capability,
    pub verdict: Verdict,
    /// What was seen, or why nothing was.
    pub detail: String,
}

/// One for each capability.
#[derive(Clone, Debug, PartialEq)]
pub struct TestResults(pub(super) Vec<Finding>);

impl TestResults {
    pub fn with(&self, verdict: Verdict) -> impl Iterator<Item = &Finding> {
        self.0.iter().filter(move |finding| finding.verdict == verdict)
    }

    pub fn summary(&self) -> String {
        let failed = Vec::from_iter(self.with(Verdict::Failed).map(|finding| finding.capability.title()));
        let untested = self.with(Verdict::NotTried).count() + self.with(Verdict::Off).count();
        if !failed.is_empty() {
            format!("The test is over. This did not work: {}. Please send us a report.", failed.join(", "))
        } else if untested > 0 {
            format!(
                "The test is over. Nothing failed, but we could test only {} of co-op's {} parts.",
                self.0.len() - untested,
                self.0.len()
            )
        } else {
            let [worked, others] = [Verdict::Worked, Verdict::LooksRight].map(|verdict| self.with(verdict).count());
            format!(
                "The test is over, and nothing failed. {worked} parts of co-op worked, and the other {others} look right."
            )
        }
    }
}

impl fmt::Display for TestResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "kh2coop {}. {}", env!("CARGO_PKG_VERSION"), self.summary())?;
        for Finding { capability, verdict, detail } in &self.0 {
            let verdict = match verdict {
                Verdict::Worked => "worked",
                Verdict::LooksRight => "looks right",
                Verdict::Failed => "FAILED",
                Verdict::NotTried => "not tried",
                Verdict::Off => "off",
            };
            writeln!(f, "{}: {verdict}. {detail}", capability.name())?;
        }
        Ok(())
    }
}
