// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {PairedToken} from "./PairedToken.sol";
import {PlainToken} from "./PlainToken.sol";

/// @notice Anyone can buy and transfer it. Only its deployer can sell.
contract HoneypotToken is PairedToken {
    constructor(string memory name_, string memory symbol_, uint8 decimals_, uint256 supply)
        PlainToken(name_, symbol_, decimals_, supply)
    {}

    function _update(address from, address to, uint256 amount) internal override {
        // Traps in the wild revert with a misleading string, and clients must be able to show one.
        // solhint-disable-next-line gas-custom-errors
        require(!_isSale(from, to), "Trading is not open yet");
        super._update(from, to, amount);
    }
}
