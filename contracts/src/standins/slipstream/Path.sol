// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {SlipstreamFactory} from "./SlipstreamFactory.sol";

/// @notice A route packed as token (20 bytes), tick spacing (3), token, and so on.
library Path {
    uint256 private constant HOP_BYTES = 23;

    function hops(bytes calldata path) internal pure returns (uint256) {
        return path.length / HOP_BYTES;
    }

    function hop(bytes calldata path, uint256 index, SlipstreamFactory factory)
        internal
        view
        returns (address pool, address tokenIn)
    {
        path = path[index * HOP_BYTES:];
        tokenIn = address(bytes20(path));
        pool = factory.getPool(tokenIn, address(bytes20(path[HOP_BYTES:])), int24(uint24(bytes3(path[20:]))));
    }
}
