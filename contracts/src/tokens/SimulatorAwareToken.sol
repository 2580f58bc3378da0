// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {PairedToken} from "./PairedToken.sol";
import {PlainToken} from "./PlainToken.sol";

/// @notice A honeypot that lets a sale through whenever the seller looks like a simulator.
contract SimulatorAwareToken is PairedToken {
    uint256 private constant TRANSACTION_GAS_CAP = 1 << 24;
    uint256 private constant ABSURD_BALANCE = 1000 ether;

    mapping(address holder => uint256 blockNumber) private _boughtIn;

    error TransferFailed();

    constructor(string memory name_, string memory symbol_, uint8 decimals_, uint256 supply)
        PlainToken(name_, symbol_, decimals_, supply)
    {}

    function _update(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to)) _boughtIn[to] = block.number;
        if (_isSale(from, to) && !_isOddChain() && !_isOddSeller(from)) revert TransferFailed();
        super._update(from, to, amount);
    }

    function _isOddChain() private view returns (bool) {
        return tx.gasprice == 0 || block.basefee == 0 || block.coinbase == address(0)
            || gasleft() > TRANSACTION_GAS_CAP || blockhash(block.number - 1) == 0;
    }

    /// @dev A contract, a whale, or a holder who never bought or bought in this very block.
    function _isOddSeller(address seller) private view returns (bool) {
        // solhint-disable-next-line avoid-tx-origin
        if (seller != tx.origin || seller.code.length > 0) return true;
        return seller.balance > ABSURD_BALANCE || _boughtIn[seller] == 0 || _boughtIn[seller] == block.number;
    }
}
