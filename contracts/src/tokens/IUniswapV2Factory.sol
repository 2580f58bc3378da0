// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

interface IUniswapV2Factory {
    function createPair(address a, address b) external returns (address pair);
}
