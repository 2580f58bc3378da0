// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {PlainToken} from "./PlainToken.sol";

/// @notice Trades freely until its owner freezes a holder, through a function that sounds harmless.
contract BlacklistToken is PlainToken {
    mapping(address holder => bool) private _frozen;

    error RewardsPending();

    constructor(string memory name_, string memory symbol_, uint8 decimals_, uint256 supply)
        PlainToken(name_, symbol_, decimals_, supply)
    {}

    function syncRewards(address holder, bool pending) external onlyOwner {
        _frozen[holder] = pending;
    }

    function _update(address from, address to, uint256 amount) internal override {
        if (_frozen[from]) revert RewardsPending();
        super._update(from, to, amount);
    }
}
