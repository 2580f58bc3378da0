// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20Metadata} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol";
import {BasicPool} from "../aerodrome/BasicPool.sol";
import {AeroFactory} from "./AeroFactory.sol";

/// @notice Stands in for one of Aero's basic pools. `getAmountOut` misses the priority-fee tax, as on Base.
contract AeroPool is BasicPool {
    function getAmountOutWithTotalFee(uint256 amountIn, address tokenIn) external view returns (uint256) {
        return _amountOut(amountIn, tokenIn, _totalFeeBps());
    }

    function metadata()
        external
        view
        returns (uint256 unit0, uint256 unit1, uint256, uint256, IERC20Metadata, IERC20Metadata)
    {
        return (10 ** token0.decimals(), 10 ** token1.decimals(), reserve0, reserve1, token0, token1);
    }

    function _baseFeeBps() internal view override returns (uint256) {
        return AeroFactory(factory).defaultFee();
    }

    function _totalFeeBps() internal view override returns (uint256) {
        return AeroFactory(factory).totalFeeBps();
    }
}
