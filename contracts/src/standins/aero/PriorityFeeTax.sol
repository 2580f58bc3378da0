// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Ownable} from "@openzeppelin/contracts/access/Ownable.sol";
import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";

/// @notice Aero's surcharge on a swap that pays a high priority fee. The rate and its slope are invented.
abstract contract PriorityFeeTax is Ownable(msg.sender) {
    uint256 private constant BASE_FEE_FACTOR = 10;
    uint256 private constant MAX_TAX_BPS = 1000;

    uint256 public minThreshold;
    uint256 public taxBpsPerGwei;

    function setPriorityFeeTax(uint256 minThreshold_, uint256 taxBpsPerGwei_) public onlyOwner {
        (minThreshold, taxBpsPerGwei) = (minThreshold_, taxBpsPerGwei_);
    }

    function priorityFeeTaxBps() public view returns (uint256) {
        uint256 threshold = Math.max(minThreshold, BASE_FEE_FACTOR * block.basefee);
        uint256 excess = Math.saturatingSub(tx.gasprice, block.basefee + threshold);
        return Math.min(Math.ceilDiv(excess * taxBpsPerGwei, 1 gwei), MAX_TAX_BPS);
    }
}
