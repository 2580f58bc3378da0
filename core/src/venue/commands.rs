//! The call of the routers that take a list of commands: Uniswap's Universal Router and Aero's Metarouter.

use alloy::{
    primitives::{Address, Bytes, U256},
    sol,
    sol_types::SolValue,
};

use crate::chain::Tx;

sol! {
    function execute(bytes commands, bytes[] inputs, uint256 deadline);
}

#[derive(Default)]
pub(super) struct Commands {
    codes: Vec<u8>,
    inputs: Vec<Bytes>,
}

impl Commands {
    pub(super) fn push(&mut self, code: u8, input: Vec<u8>) {
        self.codes.push(code);
        self.inputs.push(input.into());
    }

    /// As the input of another command.
    pub(super) fn nested(self) -> Vec<u8> {
        (Bytes::from(self.codes), self.inputs).abi_encode_params()
    }

    pub(super) fn execute(self, router: Address, deadline: u64) -> Tx {
        let (commands, inputs) = (self.codes.into(), self.inputs);
        Tx::call(router, &executeCall { commands, inputs, deadline: U256::from(deadline) })
    }
}
