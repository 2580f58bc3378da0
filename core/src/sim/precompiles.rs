//! Base's precompiles, but for those whose cryptography would add a fifth to the browser's download.
//!
//! revm's own entry points all go through one trait object, which links every curve. So the inputs of the
//! ones that tokens use are read here, and the arithmetic is still revm's.

use std::sync::LazyLock;

use alloy::primitives::{Address, B256, B512, Bytes, U256, map::AddressSet};
use revm::{
    context::{Cfg, ContextTr},
    handler::{PrecompileProvider, precompile_output_to_interpreter_result},
    interpreter::{CallInputs, InterpreterResult},
    precompile::{
        Crypto, DefaultCrypto, EthPrecompileOutput, EthPrecompileResult, PrecompileHalt, PrecompileOutput,
        calc_linear_cost, identity, modexp, secp256k1, u64_to_address,
        utilities::{left_pad_vec_be, right_pad, right_pad_vec},
    },
    primitives::eip7823::INPUT_SIZE_LIMIT,
};

type Function = fn(&[u8], u64) -> EthPrecompileResult;

fn present(address: Address) -> Option<Function> {
    match number(address)? {
        0x01 => Some(ecrecover),
        0x02 => Some(sha256),
        0x04 => Some(identity::identity_run),
        0x05 => Some(modexp),
        _ => None,
    }
}

/// The name of the precompile at `address`, if it is one that is left out.
pub(super) fn left_out(address: Address) -> Option<&'static str> {
    match number(address)? {
        0x03 => Some("RIPEMD-160"),
        0x06..=0x08 => Some("BN254"),
        0x09 => Some("BLAKE2"),
        0x0a => Some("KZG"),
        0x0b..=0x11 => Some("BLS12-381"),
        0x100 => Some("P-256"),
        _ => None,
    }
}

fn number(address: Address) -> Option<u16> {
    (address[..18] == [0; 18]).then(|| u16::from_be_bytes([address[18], address[19]]))
}

pub(super) struct Precompiles;

impl<CTX: ContextTr> PrecompileProvider<CTX> for Precompiles {
    type Output = InterpreterResult;

    fn set_spec(&mut self, _: <CTX::Cfg as Cfg>::Spec) -> bool {
        false
    }

    fn run(&mut self, context: &mut CTX, inputs: &CallInputs) -> Result<Option<InterpreterResult>, String> {
        Ok(present(inputs.bytecode_address).map(|function| {
            let result = function(&inputs.input.as_bytes(context), inputs.gas_limit);
            let output = PrecompileOutput::from_eth_result(result, inputs.reservoir);
            precompile_output_to_interpreter_result(output, inputs.gas_limit)
        }))
    }

    /// All of them, since a token can tell a warm address by the gas that it costs.
    fn warm_addresses(&self) -> &AddressSet {
        static ALL: LazyLock<AddressSet> = LazyLock::new(|| {
            let exists = |&address: &Address| present(address).is_some() || left_out(address).is_some();
            (1..=0x100).map(u64_to_address).filter(exists).collect()
        });
        &ALL
    }
}

fn charge(
    gas: u64,
    limit: u64,
    output: impl FnOnce() -> Result<Bytes, PrecompileHalt>,
) -> EthPrecompileResult {
    if gas > limit {
        return Err(PrecompileHalt::OutOfGas);
    }
    Ok(EthPrecompileOutput::new(gas, output()?))
}

fn ecrecover(input: &[u8], gas_limit: u64) -> EthPrecompileResult {
    let input = right_pad::<128>(input);
    let (hash, signature) = (B256::from_slice(&input[..32]), B512::from_slice(&input[64..]));
    charge(3_000, gas_limit, || {
        let signer = match u8::try_from(U256::from_be_slice(&input[32..64])) {
            Ok(v @ (27 | 28)) => secp256k1::ecrecover(&signature, v - 27, &hash).ok(),
            _ => None,
        };
        Ok(signer.map(Bytes::from).unwrap_or_default())
    })
}

fn sha256(input: &[u8], gas_limit: u64) -> EthPrecompileResult {
    charge(calc_linear_cost(input.len(), 60, 12), gas_limit, || Ok(DefaultCrypto.sha256(input).into()))
}

fn modexp(input: &[u8], gas_limit: u64) -> EthPrecompileResult {
    let header = right_pad::<96>(input);
    let length = |index: usize| {
        let length = usize::try_from(U256::from_be_slice(&header[32 * index..][..32])).ok();
        length.filter(|&length| length <= INPUT_SIZE_LIMIT).ok_or(PrecompileHalt::ModexpEip7823LimitSize)
    };
    let (base_len, exponent_len, modulus_len) = (length(0)?, length(1)?, length(2)?);
    let numbers = right_pad_vec(input.get(96..).unwrap_or_default(), base_len + exponent_len + modulus_len);
    let (base, rest) = numbers.split_at(base_len);
    let (exponent, modulus) = rest.split_at(exponent_len);

    let leading = U256::from_be_slice(&exponent[..exponent_len.min(32)]);
    let gas = modexp::osaka_gas_calc(base_len as u64, exponent_len as u64, modulus_len as u64, &leading);
    charge(gas, gas_limit, || {
        let power = DefaultCrypto.modexp(base, exponent, modulus)?;
        Ok(left_pad_vec_be(&power, modulus_len).into_owned().into())
    })
}

#[cfg(test)]
mod tests {
    use proptest::{array::uniform3, collection::vec, prelude::*, sample::select};
    use revm::precompile::Precompiles as Reference;

    use super::*;

    /// Asserts the outcome, output and gas of revm's own version.
    fn agrees(number: u64, input: &[u8], gas_limit: u64) {
        let address = u64_to_address(number);
        let theirs = Reference::osaka().get(&address).unwrap().execute(input, gas_limit, 0).unwrap();
        let ours = PrecompileOutput::from_eth_result(present(address).unwrap()(input, gas_limit), 0);
        let [ours, theirs] = [ours, theirs].map(|output| {
            let result = precompile_output_to_interpreter_result(output, gas_limit);
            (result.is_ok(), result.gas.remaining(), result.output)
        });
        assert_eq!(ours, theirs);
    }

    #[test]
    fn each_precompile_is_present_or_named_as_left_out() {
        for address in (0..0x200).map(u64_to_address) {
            let roles = u8::from(present(address).is_some()) + u8::from(left_out(address).is_some());
            assert_eq!(roles, u8::from(Reference::osaka().contains(&address)), "{address}");
        }
    }

    proptest! {
        #[test]
        fn any_input_gets_revms_answer(number in select(&[1, 2, 4, 5][..]), input in vec(any::<u8>(), 0..200), gas in 0..4_000u64) {
            agrees(number, &input, gas);
        }

        #[test]
        fn signatures_recover_as_in_revm(v in 26..30u8, hash: [u8; 32], signature: [u8; 64]) {
            agrees(1, &[&hash[..], &[0; 31], &[v], &signature].concat(), 3_000);
        }

        #[test]
        fn powers_cost_and_give_what_they_do_in_revm(
            lengths in uniform3(prop_oneof![9 => 0..40u64, 1 => 1_024..1_026u64]),
            numbers in vec(any::<u8>(), 0..130),
            gas in 0..20_000u64,
        ) {
            let header = lengths.map(|length| U256::from(length).to_be_bytes::<32>());
            agrees(5, &[header.concat(), numbers].concat(), gas);
        }
    }
}
