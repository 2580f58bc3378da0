// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {ClankerHook} from "./ClankerHook.sol";
import {ClankerLocker} from "./ClankerLocker.sol";
import {ClankerToken} from "./ClankerToken.sol";

/// @notice Stands in for Clanker v4's factory. `launch` is the devnet's own, in place of `deployToken`.
contract ClankerFactory {
    struct DeploymentInfo {
        address token;
        address hook;
        address locker;
        address[] extensions;
    }

    uint256 private constant SUPPLY = 100_000_000_000e18;

    ClankerHook private immutable _hook;
    ClankerLocker private immutable _locker;
    mapping(address token => DeploymentInfo) private _deployments;

    constructor(ClankerHook hook, ClankerLocker locker) {
        (_hook, _locker) = (hook, locker);
    }

    function launch(string calldata name, string calldata symbol, address paired, int24 tick) external {
        ClankerToken token = new ClankerToken(name, symbol, SUPPLY, msg.sender);
        _deployments[address(token)] =
            DeploymentInfo(address(token), address(_hook), address(_locker), new address[](0));
        token.transfer(address(_locker), SUPPLY);
        _locker.placeLiquidity(_hook.initializePool(address(token), paired, tick), token, tick);
    }

    function tokenDeploymentInfo(address token) external view returns (DeploymentInfo memory) {
        return _deployments[token];
    }
}
