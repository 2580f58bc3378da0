// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {PlainToken} from "./PlainToken.sol";

/// @notice Burns 5% of what enters or leaves one pool, on any exchange. Its owner trades free.
contract PoolTaxToken is PlainToken {
    address private immutable _pool;

    constructor(string memory name_, string memory symbol_, uint8 decimals_, uint256 supply, address pool)
        PlainToken(name_, symbol_, decimals_, supply)
    {
        _pool = pool;
    }

    function _update(address from, address to, uint256 amount) internal override {
        if ((from == _pool || to == _pool) && from != owner() && to != owner()) {
            super._update(from, address(0), amount / 20);
            amount -= amount / 20;
        }
        super._update(from, to, amount);
    }
}
