// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Clones} from "@openzeppelin/contracts/proxy/Clones.sol";
import {ZoraCoin} from "./ZoraCoin.sol";
import {ZoraHook} from "./ZoraHook.sol";

/// @notice Stands in for Zora's factory of creator and content coins. `launch` is the devnet's own.
contract ZoraFactory {
    address private immutable _implementation;
    ZoraHook private immutable _hook;

    constructor(address implementation, ZoraHook hook) {
        (_implementation, _hook) = (implementation, hook);
    }

    function launch(string calldata name, string calldata symbol, address backing, int24 tick) external {
        address coin = Clones.clone(_implementation);
        ZoraCoin(coin).initialize(name, symbol, msg.sender, backing, address(_hook));
        _hook.initializePool(coin, backing, tick);
    }
}
