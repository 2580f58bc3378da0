// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {PairedToken} from "./PairedToken.sol";
import {PlainToken} from "./PlainToken.sol";

/// @notice Pays its deployer 5% of every buy and sale. Transfers between wallets are free.
contract TaxToken is PairedToken {
    uint256 private constant TAX_BPS = 500;
    uint256 private constant BPS = 10_000;

    constructor(string memory name_, string memory symbol_, uint8 decimals_, uint256 supply)
        PlainToken(name_, symbol_, decimals_, supply)
    {}

    function _update(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to) || _isSale(from, to)) {
            uint256 tax = amount * TAX_BPS / BPS;
            super._update(from, _deployer, tax);
            amount -= tax;
        }
        super._update(from, to, amount);
    }
}
