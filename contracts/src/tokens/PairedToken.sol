// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IUniswapV2Factory} from "./IUniswapV2Factory.sol";
import {PlainToken} from "./PlainToken.sol";

/// @notice Opens its own Uniswap V2 pair with WETH, as most launches do, so that it can tell trades from transfers.
abstract contract PairedToken is PlainToken {
    IUniswapV2Factory private constant FACTORY =
        IUniswapV2Factory(0x8909Dc15e40173Ff4699343b6eB8132c65e18eC6);
    address private constant WETH = 0x4200000000000000000000000000000000000006;

    address public pair = FACTORY.createPair(address(this), WETH);
    /// @dev Exempt from every rule, so that it can add liquidity.
    address internal immutable _deployer = msg.sender;

    function _isBuy(address from, address to) internal view returns (bool) {
        return from != address(0) && from == pair && to != _deployer;
    }

    function _isSale(address from, address to) internal view returns (bool) {
        return from != address(0) && to == pair && from != _deployer;
    }
}
