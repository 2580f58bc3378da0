//! Has the node use each role and policy against a holder, and reports what worked.

use alloy::primitives::{Address, U256};

use super::{
    super::{
        FindingKind::{self, Freeze, Mint, Pause, Seize},
        Purpose,
        Severity::{Caution, Controlled},
        Status,
        context::Context,
        history::History,
        powers::{Power, SMALL_MINT_BPS},
        search::Harm,
        section::{Section, Topic},
    },
    issuer::{Issuer, MAX_LEADS, Move, leader},
    rules::Rules,
    script::{Run, Script},
    standard::{INTERSECTION, Scope},
    trade::{Outing, spender},
};
use crate::{
    amount::{portion_down, share_bps},
    chain::{ChainError, Host, Tx},
    sim::{Gap, Persona},
    text::{count, grouped, percent, short_address},
    token::erc20,
    venue::Pool,
};

/// A holder, for the powers to be used on.
struct Stage<'a> {
    script: Script,
    holder: Address,
    held: U256,
    /// Where the holder can sell. Without one, the way out is a transfer.
    pool: Option<&'a Pool>,
}

impl<H: Host> Context<'_, H> {
    pub(super) async fn b20_powers(
        &self,
        rules: &Rules,
        outing: Option<&Outing>,
        history: &Result<History, ChainError>,
    ) -> Section {
        let (leads, unlisted) = self.leads(rules, history);
        let issuer = match self.chain.settle(|reads| Issuer::read(reads, rules, &leads)).await {
            Ok(Some(issuer)) => issuer,
            Ok(None) => {
                return Section::unknown(Topic::Powers, &"The endpoint did not say who holds its roles.");
            }
            Err(error) => return Section::unknown(Topic::Powers, &error),
        };
        let (powers, untried) = match self.demonstrate(&issuer, outing).await {
            Ok((powers, true)) => (powers, None),
            Ok((powers, false)) => {
                (powers, Some("No holder could move it at all, so stopping one could not be tried.".into()))
            }
            Err(gap) => (Vec::new(), Some(format!("Its roles could not be tried. {gap}"))),
        };
        let severity = |power: &Power| if power.abandoned { Caution } else { power.harm.severity };
        // A role that fails today may work once a cap, a pause or a policy has changed.
        let is_dormant = issuer.is_present() && powers.iter().all(|power| severity(power) < Controlled);
        let is_novel = rules.policies.iter().any(|policy| policy.kind() > INTERSECTION);
        let is_hooked = outing.is_some_and(|outing| outing.trial.position.market.pool.hook().is_some());
        let doubts = [
            (is_dormant, "It has a role or a policy's admin whose full power could not be shown."),
            (
                issuer.has_deputies,
                "It has a role of its own that can grant others, whose holders were not sought.",
            ),
            (is_novel, "It has a kind of policy that Capo does not know."),
            (is_hooked, "The functions of its pool's hook were not tried."),
        ];
        let doubt = doubts.into_iter().find(|&(applies, _)| applies).map(|(_, doubt)| doubt.into());
        let mut section = match (untried.or(unlisted).or(doubt), powers.len()) {
            (Some(gap), _) => Section::unknown(Topic::Powers, &gap),
            (None, 0) => {
                let summary =
                    "No account is left with a role or a policy that stops a sale or takes from a holder.";
                Section::new(Topic::Powers, Status::Pass, summary)
            }
            (None, proved) => {
                let summary =
                    format!("{} proved by making the calls on the node.", count(proved as u64, "power"));
                Section::new(Topic::Powers, Status::Warn, &summary)
            }
        };
        section = section.fact("Transfers", if rules.paused { "paused" } else { "not paused" });
        for &(role, holder) in &issuer.roles {
            section = section.account(role.name(), holder);
        }
        for policy in &rules.policies {
            section = match policy.admin {
                Some(admin) => {
                    section.fact_about(policy.scope.name(), format!("Its admin is {admin}"), admin)
                }
                None => section.fact(policy.scope.name(), "It has no admin"),
            };
        }
        powers.iter().fold(section, |section, power| power.add_to(section, severity(power)))
    }

    /// Accounts that may hold a role or a balance, and why a role's holder might not be among them.
    fn leads(&self, rules: &Rules, history: &Result<History, ChainError>) -> (Vec<Address>, Option<String>) {
        let known = history.as_ref().ok();
        let grantees = known.map_or(&[][..], |history| &history.grantees);
        let mut candidates = grantees.to_vec();
        candidates.extend(rules.policies.iter().filter_map(|policy| policy.admin));
        candidates.extend(self.markets.first().map(|market| market.pool.address));
        candidates.extend(known.iter().flat_map(|history| &history.suspects));
        let mut leads = Vec::new();
        for candidate in candidates {
            leads.extend((leads.len() < MAX_LEADS && !leads.contains(&candidate)).then_some(candidate));
        }
        let why = match history {
            Err(error) => format!("Only logs list them. {error}"),
            Ok(History { complete: false, from_block, .. }) => {
                format!("Its logs could be read only from block {}.", grouped(&from_block.to_string()))
            }
            Ok(_) if grantees.iter().any(|grantee| !leads.contains(grantee)) => {
                "Roles were granted to more accounts than Capo asks about.".into()
            }
            Ok(_) => return (leads, None),
        };
        (leads, Some(format!("Not every holder of a role may have been found. {why}")))
    }

    /// The powers that worked, and whether the holder had a way out to lose.
    async fn demonstrate(
        &self,
        issuer: &Issuer<'_>,
        outing: Option<&Outing>,
    ) -> Result<(Vec<Power>, bool), Gap> {
        let stage = self.b20_stage(issuer, outing);
        let moves = moves(issuer, &stage);
        let mut scripts: Vec<Script> =
            moves.iter().map(|(kind, calls)| self.test(&stage, *kind, calls)).collect();
        scripts.push(self.test(&stage, Pause, &Vec::new()));
        let mut runs = self.play(scripts).await?;
        let has_outlet = runs.pop().is_some_and(|undisturbed| undisturbed.success().is_some());
        let tried = moves
            .iter()
            .zip(&runs)
            .filter(|((kind, _), run)| run.powers_worked() && (has_outlet || matches!(kind, Mint | Seize)));
        let harms =
            tried.filter_map(|((kind, calls), run)| self.harm(issuer.rules, &stage, *kind, calls, run));
        Ok((self.identify_all(harms.collect()).await?, has_outlet))
    }

    /// The buyer or, where nobody could buy, the largest holder known.
    fn b20_stage<'a>(&self, issuer: &Issuer<'_>, outing: Option<&'a Outing>) -> Stage<'a> {
        let buyer = self.trader.wallet;
        let Some(Outing { bought, trial, .. }) = outing else {
            let (holder, held) =
                Some(issuer.richest).filter(|(_, held)| !held.is_zero()).unwrap_or((buyer, U256::ZERO));
            return Stage { script: Script::funding(buyer, U256::ZERO), holder, held, pool: None };
        };
        let pool = trial.exit.is_out().then_some(&trial.position.market.pool);
        Stage { script: bought.clone(), holder: buyer, held: trial.position.purchase.received, pool }
    }

    /// The calls, and whatever shows their effect.
    fn test(&self, stage: &Stage<'_>, kind: FindingKind, calls: &Move) -> Script {
        let (token, holder) = (self.token.address, stage.holder);
        let mut script = stage.script.clone();
        for (sender, tx) in calls {
            script = script.sending(Purpose::Power, *sender, std::slice::from_ref(tx));
        }
        match (kind, stage.pool) {
            (Mint, _) => script.watching(&[(token, leader(calls))]),
            (Seize, _) => script.watching(&[(token, holder)]),
            (_, Some(pool)) => self.swap(script, Purpose::Test, holder, pool, token, stage.held),
            (_, None) => {
                let gift = erc20::transferCall { to: self.lab.persona(Persona::Friend), amount: stage.held };
                script.sending(Purpose::Test, holder, &[Tx::call(token, &gift)]).watching(&[(token, holder)])
            }
        }
    }

    fn harm(
        &self,
        rules: &Rules,
        stage: &Stage<'_>,
        kind: FindingKind,
        calls: &Move,
        run: &Run,
    ) -> Option<Harm> {
        let (token, mut severity) = (self.token, Controlled);
        let noun = if stage.pool.is_some() { "sale" } else { "transfer" };
        let (mut ability, effect) = match kind {
            Mint => {
                let created =
                    Some(run.gain((token.address, leader(calls)))).filter(|units| !units.is_zero())?;
                if created < portion_down(rules.supply, SMALL_MINT_BPS as u32) {
                    severity = Caution;
                }
                ("create new tokens".to_owned(), format!("{} appear.", token.amount(created)))
            }
            Seize => {
                let lost = Some(run.loss((token.address, stage.holder))).filter(|units| !units.is_zero())?;
                let share = percent(share_bps(lost, stage.held));
                let effect =
                    format!("The holder loses {share} of its balance without having agreed to anything.");
                ("take or destroy a holder's tokens".into(), effect)
            }
            _ if run.success().is_some() => return None,
            Freeze => {
                (format!("block a chosen holder's {noun}s"), format!("The holder's {noun} then fails."))
            }
            _ => (
                format!("stop every {noun}"),
                format!("The holder's {noun} then fails, by a rule for everyone."),
            ),
        };
        if let Some((partner, _)) = calls.iter().find(|(sender, _)| *sender != leader(calls)) {
            ability += &format!(", together with {}", short_address(*partner));
        }
        Some(Harm { kind, severity, size: 0, ability, effect, proof: run.proof() })
    }
}

/// Everything that the issuer could do to the holder, each with the harm that it should cause.
fn moves(issuer: &Issuer<'_>, stage: &Stage<'_>) -> Vec<(FindingKind, Move)> {
    let mut groups = vec![
        (Mint, issuer.mints()),
        (Pause, issuer.pauses()),
        (Freeze, issuer.rejections(Scope::Sender, stage.holder)),
        (Seize, issuer.seizures(stage.holder, stage.held)),
    ];
    match stage.pool {
        Some(pool) => groups.extend([
            (Pause, issuer.rejections(Scope::Receiver, pool.address)),
            (Pause, issuer.rejections(Scope::Executor, spender(pool))),
        ]),
        None => groups.push((Freeze, issuer.rejections(Scope::Executor, stage.holder))),
    }
    groups.into_iter().flat_map(|(kind, moves)| moves.into_iter().map(move |calls| (kind, calls))).collect()
}
