//! Who can stop a sale, or take a holder's value, shown by doing it.

mod describe;
mod funding;
mod judge;
mod obstacle;
mod opening;
mod stage;

use alloy::{
    hex,
    primitives::{Address, U256},
};

pub(super) use describe::{Power, strongest};
pub(super) use judge::SMALL_MINT_BPS;

use super::{
    ControllerKind, FindingKind, Purpose, Severity,
    context::Context,
    controller::{SUPERCHAIN_BRIDGE, identify, owner_of},
    fee_swap,
    history::History,
    proxy::{self, Hop},
    search::{Brief, Findings, Harm, Target, is_dead, search},
    section::{Section, Topic},
    trial::Position,
};
use crate::{
    chain::{Host, Tx},
    sim::{Gap, Persona, Sim, World},
};
use opening::Opening;
use stage::{Outlet, Stage};

/// Contracts besides the token whose functions are tried.
const MAX_DEPENDENCIES: usize = 5;
/// Calls that may be needed before a holder can move a token: a mint, say, and then two switches.
const MAX_OPENINGS: usize = 3;

/// A buyer's position, and whether it can be sold.
pub(super) type Holding<'a> = Option<(&'a Position, bool)>;

/// All that was learned about a token's powers.
pub(super) struct Inquiry {
    powers: Vec<Power>,
    findings: Findings,
    /// What `owner()` says.
    owner: Option<Address>,
    /// Other contracts that a transfer consults.
    dependencies: Vec<Address>,
    /// Whether any holder could part with tokens, so that stopping them could be tried.
    had_outlet: bool,
    roles_are_listed: bool,
}

impl<H: Host> Context<'_, H> {
    pub(super) async fn powers(
        &self,
        holding: Holding<'_>,
        hops: &[Hop],
        history: Option<&History>,
    ) -> Section {
        match self.inquire(holding, hops, history).await {
            Ok(inquiry) => inquiry.section(self.token),
            Err(gap) => Section::unknown(Topic::Powers, &gap),
        }
    }

    async fn inquire(
        &self,
        holding: Holding<'_>,
        hops: &[Hop],
        history: Option<&History>,
    ) -> Result<Inquiry, Gap> {
        let (lab, token) = (self.lab, self.token.address);
        let known_holders = history.map_or(&[][..], |history| &history.holders);
        let setup = |sim: Sim<'_>| {
            let stage = self.set_stage(&sim, holding, hops, known_holders);
            let wallet_harms = wallet_powers(&sim.at(&stage.world), &stage, hops);
            (owner_of(&sim, token), stage, wallet_harms)
        };
        let (owner, mut stage, mut harms) = lab.settle(&World::default(), setup).await?;

        let mut machinery = self.machinery();
        machinery.push(SUPERCHAIN_BRIDGE);
        let (targets, mut dependencies) = targets(&stage, hops, &machinery);
        let suspects = history.map(|history| history.suspects.clone()).unwrap_or_default();
        let brief = Brief { targets, suspects, machinery };
        let mut findings = search(lab, &stage, &brief).await?;
        for _ in 0..MAX_OPENINGS {
            if !stage.outlets.is_empty() {
                break;
            }
            let openings = lab.settle(&stage.world, |sim| opening::find(&sim, &stage, &findings)).await?;
            if openings.is_empty() {
                break;
            }
            for Opening { stage: opened, gate } in openings {
                harms.extend(findings.harms.into_iter().chain(gate));
                findings = search(lab, &opened, &brief).await?;
                stage = opened;
            }
        }
        harms.append(&mut findings.harms);

        let (powers, trusted) = self.attribute(&stage, &brief, harms).await?;
        dependencies.extend(trusted);
        let roles_are_listed = history.is_some_and(|history| history.lists_roles);
        Ok(Inquiry {
            powers,
            findings,
            owner,
            dependencies,
            had_outlet: !stage.outlets.is_empty(),
            roles_are_listed,
        })
    }

    fn set_stage(
        &self,
        sim: &Sim<'_>,
        holding: Holding<'_>,
        hops: &[Hop],
        known_holders: &[Address],
    ) -> Stage {
        let mut sim = match holding {
            Some((position, _)) => funding::buy(sim, position),
            None => funding::endow(sim, self.token, known_holders),
        };
        deploy_dead_end(&mut sim, self.token.address, hops);
        let set = |sim: &Sim<'_>| {
            let mut sim = sim.clone();
            sim.world.purpose = Purpose::Power;
            Stage::set(&sim, self.token, self.trader, holding)
        };
        let primed = holding
            .filter(|&(_, can_sell)| can_sell)
            .and_then(|(position, _)| fee_swap::prime(&sim, position));
        primed
            .map(|primed| set(&primed))
            .filter(|stage| !stage.outlets.is_empty())
            .unwrap_or_else(|| set(&sim))
    }

    /// Names the controller behind each harm. Where that is a contract of no known kind, such as a proxy's
    /// admin, its functions are searched in turn for the account that can make it act. If nobody is special
    /// to it, it holds no power and is given back as a contract that the token trusts.
    async fn attribute(
        &self,
        stage: &Stage,
        brief: &Brief,
        harms: Vec<Harm>,
    ) -> Result<(Vec<Power>, Vec<Address>), Gap> {
        let mut powers = self.identify_all(harms).await?;
        let (mut asked, mut trusted) = (Vec::new(), Vec::new());
        while let Some(relay) =
            powers.iter().find_map(|power| power.relay().filter(|relay| !asked.contains(relay)))
        {
            asked.push(relay);
            let mut stage = stage.clone();
            let wanted = powers.iter().find(|power| power.relay() == Some(relay));
            let witness = wanted.and_then(|power| power.harm.proof.witness(""));
            stage.values.payloads = witness.map(|witness| witness.calldata).into_iter().collect();
            stage.values.addresses.insert(0, self.token.address);
            let brief =
                Brief { targets: vec![Target { address: relay, delegates: Vec::new() }], ..brief.clone() };
            let findings = search(self.lab, &stage, &brief).await?;
            let mut relayed = self.identify_all(findings.harms).await?;
            relayed.iter_mut().for_each(|power| power.controller.via.insert(0, relay));
            powers.retain(|power| {
                power.relay() != Some(relay) || relayed.iter().all(|other| other.harm.kind != power.harm.kind)
            });
            if !findings.has_keepers
                && findings.gap.is_none()
                && powers.iter().any(|power| power.relay() == Some(relay) && power.controller.via.is_empty())
            {
                powers.retain(|power| power.relay() != Some(relay));
                trusted.push(relay);
            }
            // Where an owner or a role stands behind it, not finding the call proves nothing.
            for power in powers.iter_mut().filter(|power| power.relay() == Some(relay) && power.abandoned) {
                power.harm.severity = power.harm.severity.min(Severity::Caution);
            }
            powers.extend(relayed);
            if asked.len() == MAX_DEPENDENCIES {
                break;
            }
        }
        Ok((powers, trusted))
    }

    pub(super) async fn identify_all(&self, harms: Vec<Harm>) -> Result<Vec<Power>, Gap> {
        let stranger = self.lab.persona(Persona::Stranger);
        let harms = strongest(harms, stranger);
        let identify = |sim: Sim<'_>| {
            let power = |(actor, harm): &(Address, Harm)| {
                let controller = identify(&sim, *actor)?;
                let abandoned = controller.kind == ControllerKind::Contract
                    && owner_of(&sim, controller.address).is_some_and(is_dead);
                Some(Power { harm: harm.clone(), actor: *actor, controller, abandoned })
            };
            harms.iter().filter_map(power).collect()
        };
        self.lab.settle(&World::default(), identify).await
    }
}

/// Deploys a contract that refuses every call and all ETH, for a controller to point things at. It passes
/// for an upgrade, by naming the slot that the proxy uses when asked for `proxiableUUID()`.
/// If anyone but the buyer has the token run it as its own code, it wipes the buyer's balance.
fn deploy_dead_end(sim: &mut Sim<'_>, token: Address, hops: &[Hop]) {
    let buyer = sim.persona(Persona::Buyer);
    let balance = sim.balance_slots(token, buyer).first().map_or(U256::MAX, |&(_, key)| key);
    let logic = hops.iter().find_map(|hop| hop.slot).unwrap_or(proxy::EIP_1967_SLOT);
    let code = [
        &hex!(
            "6091 80 6009 5f 39 5f f3"                // return the 145 bytes that follow
            "5f 35 60e0 1c 6352d1902d 14 6069 57"     // unless the selector is proxiableUUID's,
            "30 73"                                   // or this runs as the token
        )[..],
        &token[..],
        &hex!("14 32 73"), // for someone other than the buyer,
        &buyer[..],
        &hex!("14 15 16 6044 57 5f 5f fd" "5b 5f 7f"), // revert
        &balance.to_be_bytes::<32>(),
        &hex!("55 00" "5b 7f"), // clear the balance
        &logic.to_be_bytes::<32>(),
        &hex!("5f 52 6020 5f f3"), // return the slot
    ];
    sim.send(sim.persona(Persona::Saboteur), &Tx { to: None, value: U256::ZERO, data: code.concat().into() });
}

/// The token and every contract of its own that the buyer's way out runs; and which of those are separate.
fn targets(stage: &Stage, hops: &[Hop], machinery: &[Address]) -> (Vec<Target>, Vec<Address>) {
    let token = stage.token.address;
    let hook = stage.pool.as_ref().and_then(|pool| pool.hook());
    let mut targets: Vec<Target> = [Some(token), hook]
        .into_iter()
        .flatten()
        .map(|address| Target { address, delegates: Vec::new() })
        .collect();
    targets[0]
        .delegates
        .extend(hops.iter().filter(|hop| hop.kind != proxy::Kind::Forwarder).map(|hop| hop.target));
    for frame in stage.receipts.iter().flat_map(|receipt| &receipt.frames) {
        match targets.iter().position(|target| target.address == frame.to) {
            Some(known) if frame.code != frame.to && !targets[known].delegates.contains(&frame.code) => {
                targets[known].delegates.push(frame.code);
            }
            Some(_) => {}
            None if frame.has_code
                && !machinery.contains(&frame.to)
                && targets.len() <= MAX_DEPENDENCIES
                && targets.iter().any(|target| target.address == frame.from) =>
            {
                targets.push(Target { address: frame.to, delegates: Vec::new() });
            }
            None => {}
        }
    }
    let part_of_proxy =
        |address: Address| hops.iter().any(|hop| hop.target == address || hop.asked == Some(address));
    let consulted = |address: Address| {
        let mut frames = stage.receipts.iter().flat_map(|receipt| &receipt.frames);
        frames.any(|frame| frame.from == token && frame.to == address && !frame.input.is_empty())
    };
    let others = targets.iter().skip(1).map(|target| target.address);
    let dependencies = others.filter(|&address| consulted(address) && !part_of_proxy(address)).collect();
    (targets, dependencies)
}

/// What a wallet can do by giving itself code: one that the sale pays, or one that is the token.
fn wallet_powers(sim: &Sim<'_>, stage: &Stage, hops: &[Hop]) -> Vec<Harm> {
    let Some(Outlet { way, buyer, .. }) = stage.outlets.first() else { return Vec::new() };
    let token = stage.token.address;
    let payments = stage.receipts.iter().flat_map(|receipt| &receipt.frames);
    let payees =
        payments.filter(|frame| !frame.value.is_zero() && !sim.is_persona(frame.to)).map(|frame| frame.to);
    let wallets = payees.filter(|&payee| {
        identify(sim, payee).is_some_and(|c| c.kind == ControllerKind::Wallet && c.via.is_empty())
    });
    let itself = hops.iter().any(|hop| hop.kind == proxy::Kind::Eip7702).then_some(token);
    let harm = |wallet: Address| {
        let mut sim = sim.clone();
        sim.delegate(wallet, sim.persona(Persona::DeadEnd));
        let (kind, ability, effect) = match wallet == token {
            true => (
                FindingKind::Upgrade,
                "replace its code, since the token is that wallet",
                "The token then refuses every call.",
            ),
            false => (
                FindingKind::Pause,
                "stop sales by refusing the fees that they pay it",
                "Once the wallet has code that refuses ETH, the buyer's sale fails.",
            ),
        };
        way.pass(&sim, token, stage.buyer, buyer.amount).0.is_none().then(|| Harm {
            kind,
            severity: Severity::Controlled,
            size: 0,
            ability: ability.into(),
            effect: effect.into(),
            proof: way.proof(&sim, token, stage.buyer, buyer.amount),
        })
    };
    wallets.filter(|wallet| !is_dead(*wallet)).take(4).chain(itself).filter_map(harm).collect()
}
