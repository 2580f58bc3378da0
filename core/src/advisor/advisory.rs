//! An answer with its summary, as it is delivered.

use schemars::JsonSchema;
use serde::Serialize;

use super::{AdvisorError, Answer, Desk, Explain, Question, Sheet};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Advisory<T = Answer> {
    /// The tool that answered.
    pub kind: &'static str,
    /// The answer in a few sentences.
    pub summary: String,
    pub summary_by: Author,
    #[serde(flatten)]
    pub answer: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    Template,
    Model,
}

impl Question {
    pub async fn advise(&self, desk: &impl Desk) -> Result<Advisory, AdvisorError> {
        let answer = self.answer(desk).await?;
        let summary = answer.sheet().summary;
        Ok(Advisory { kind: self.kind().name(), summary, summary_by: Author::Template, answer })
    }
}

impl Explain for Advisory {
    fn sheet(&self) -> Sheet {
        Sheet { summary: self.summary.clone(), ..self.answer.sheet() }
    }
}
